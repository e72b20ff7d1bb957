//! Shows a column of lists to NumPy with no copy of its numbers, from any library that has Arrow's interface.
//!
//! Those libraries' own functions would copy a column of many chunks, which takes longer than replaying it.

use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::ArrayStreamReader;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{
    Array as _, ArrayRef, GenericListArray, OffsetSizeTrait, downcast_integer_array, make_array,
};
use arrow_schema::{ArrowError, DataType};
use numpy::ndarray::ArrayView1;
use numpy::{Element, IntoPyArray, PyArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PySlice};

use crate::Array;

/// One chunk of a column of numbers, or of lists of them at any depth.
#[pyclass(frozen)]
pub struct ArrowColumn(ArrayRef);

/// `None` if the column holds anything else, or has no chunks.
#[pyfunction]
pub fn arrow_chunks(column: &Bound<'_, PyAny>) -> PyResult<Option<Vec<ArrowColumn>>> {
    // A type that Arrow does not define, such as polars' 128-bit integer, cannot be imported.
    let chunks = import(column)?.unwrap_or_default();
    let is_wanted = chunks.first().is_some_and(|chunk| holds_numbers(chunk.data_type()));
    Ok(is_wanted.then(|| chunks.into_iter().map(ArrowColumn).collect()))
}

fn import(column: &Bound<'_, PyAny>) -> PyResult<Result<Vec<ArrayRef>, ArrowError>> {
    if column.hasattr("__arrow_c_stream__")? {
        // `None` asks for no other schema. polars 1.3 does not let it be left out.
        let stream = column.call_method1("__arrow_c_stream__", (None::<()>,))?.cast_into::<PyCapsule>()?;
        let stream = stream.pointer_checked(Some(c"arrow_array_stream"))?.cast().as_ptr();
        // SAFETY: a capsule of that name holds a stream, which may be moved out of it.
        return Ok(unsafe { ArrayStreamReader::from_raw(stream) }.and_then(Iterator::collect));
    }
    let (schema, array): (Bound<'_, PyCapsule>, Bound<'_, PyCapsule>) =
        column.call_method0("__arrow_c_array__")?.extract()?;
    let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
    let array = array.pointer_checked(Some(c"arrow_array"))?.cast().as_ptr();
    // SAFETY: capsules of those names hold a schema and its array, and they live to the end of this function.
    let data = unsafe { from_ffi(FFI_ArrowArray::from_raw(array), schema.as_ref()) };
    Ok(data.map(|data| vec![make_array(data)]))
}

fn holds_numbers(kind: &DataType) -> bool {
    match kind {
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            holds_numbers(item.data_type())
        }
        _ => kind.is_integer() || matches!(kind, DataType::Float32 | DataType::Float64),
    }
}

#[pymethods]
impl ArrowColumn {
    fn __len__(&self) -> usize {
        self.0.len()
    }

    /// The slice's step is not read.
    fn __getitem__(&self, rows: &Bound<'_, PySlice>) -> PyResult<Self> {
        let rows = rows.indices(self.0.len() as isize)?;
        Ok(Self(self.0.slice(rows.start as usize, (rows.stop - rows.start).max(0) as usize)))
    }

    /// Which rows are null, if any is.
    fn nulls<'py>(&self, py: Python<'py>) -> Option<Array<'py, bool>> {
        let nulls = self.0.nulls().filter(|nulls| nulls.null_count() > 0)?;
        Some(Vec::from_iter(nulls.iter().map(|is_valid| !is_valid)).into_pyarray(py))
    }

    /// Each list's length, and all their items end to end; or `None` for numbers. A null list may have items too.
    fn lists<'py>(&self, py: Python<'py>) -> Option<(Array<'py, u32>, Self)> {
        let lengths = match self.0.data_type() {
            DataType::List(_) => {
                self.0.as_list::<i32>().offsets().lengths().map(|length| length as u32).collect()
            }
            DataType::LargeList(_) => {
                self.0.as_list::<i64>().offsets().lengths().map(|length| length as u32).collect()
            }
            _ => vec![self.0.as_fixed_size_list_opt()?.value_length() as u32; self.0.len()],
        };
        Some((lengths.into_pyarray(py), Self(self.items()?)))
    }

    /// How many items all its lists have, or 0 for a column of numbers.
    fn item_count(&self) -> usize {
        self.items().map_or(0, |items| items.len())
    }

    /// A view of a column of numbers, which must not be written to. A null may be any number.
    fn numbers<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        fn view<'py, T: Element>(numbers: &[T], owner: &Bound<'py, ArrowColumn>) -> Bound<'py, PyAny> {
            // SAFETY: the numbers are the owner's, which is frozen, and which the view keeps alive.
            unsafe { PyArray1::borrow_from_array(&ArrayView1::from(numbers), owner.clone().into_any()) }
                .into_any()
        }
        let column = &this.get().0;
        Ok(downcast_integer_array!(
            column => view(column.values(), this),
            DataType::Float32 => view(column.as_primitive::<Float32Type>().values(), this),
            DataType::Float64 => view(column.as_primitive::<Float64Type>().values(), this),
            _ => return Err(PyTypeError::new_err("expected numbers, found lists")),
        ))
    }
}

impl ArrowColumn {
    fn items(&self) -> Option<ArrayRef> {
        // A slice of a column still has the items of the whole.
        fn own<Offset: OffsetSizeTrait>(lists: &GenericListArray<Offset>) -> ArrayRef {
            let [start, end] = [0, lists.len()].map(|row| lists.offsets()[row].as_usize());
            lists.values().slice(start, end - start)
        }
        match self.0.data_type() {
            DataType::List(_) => Some(own(self.0.as_list::<i32>())),
            DataType::LargeList(_) => Some(own(self.0.as_list::<i64>())),
            _ => Some(self.0.as_fixed_size_list_opt()?.values().clone()),
        }
    }
}
