//! Reads a file's boards into an array.

use std::ops::ControlFlow;
use std::path::PathBuf;

use numpy::IntoPyArray;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use xojudge::{Cell, Error, Fault, HeaderLine, InputFormat, Options, Separator};

use crate::Array;
use crate::interrupt::{Interruptible, until_signal};

/// The command's options, from a dictionary. `columns` are numbers, and `titles` any other way to name them.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ReadOptions {
    symbols: Option<[String; 3]>,
    columns: Option<(usize, usize)>,
    titles: Option<String>,
    input_format: Option<String>,
    separator: Option<String>,
    header: Option<String>,
}

impl ReadOptions {
    fn into_options(self) -> PyResult<Options> {
        let expected =
            |what: &str, found: &str| PyValueError::new_err(format!("expected {what}, found '{found}'"));
        let mut options = Options::default();
        (options.symbols, options.column_titles) = (self.symbols, self.titles);
        options.columns = self.columns.map(|(first, last)| first..=last);
        options.input_format = match self.input_format.as_deref() {
            None | Some("auto") => None,
            Some("complete") => Some(InputFormat::Complete),
            Some("scaleable" | "scalable") => Some(InputFormat::Scaleable),
            Some("table") => Some(InputFormat::Table),
            Some("json") => Some(InputFormat::Json),
            Some("grid") => Some(InputFormat::Grid),
            Some(other) => {
                return Err(expected("complete, scaleable, table, json or grid as input_format", other));
            }
        };
        options.separator = match self.separator.as_deref() {
            None => None,
            Some("tab" | "\\t") => Some(Separator::Byte(b'\t')),
            Some("space" | " ") => Some(Separator::Spaces),
            Some("none") => Some(Separator::None),
            Some(text) if text.len() == 1 => Some(Separator::Byte(text.as_bytes()[0])),
            Some(other) => {
                return Err(expected("one ASCII character, 'tab', 'space' or 'none' as separator", other));
            }
        };
        options.header = match self.header.as_deref() {
            None => None,
            Some("none") => Some(HeaderLine::None),
            Some(line) => Some(HeaderLine::At(
                line.parse().map_err(|_| expected("a line's number, from 1, or 'none' as header", line))?,
            )),
        };
        Ok(options)
    }
}

/// All cells as 1, -1 and 0, the boards' side, and the warnings.
#[pyfunction]
pub fn read(
    py: Python<'_>,
    path: PathBuf,
    reading: ReadOptions,
) -> PyResult<(Array<'_, i8>, usize, Vec<String>)> {
    let (options, name) = (reading.into_options()?, path.display().to_string());
    let named = |message: String| message.replacen("<input>", &name, 1);
    let describe = |fault: &Fault| {
        named(fault.to_string()) + &fault.hint().map(|hint| format!("\nhint: {hint}")).unwrap_or_default()
    };

    let (mut cells, mut side, mut misfit) = (Vec::new(), None, None);
    let summary = until_signal(py, |interrupt| {
        let file = Interruptible::open(&path, interrupt).map_err(|cause| os_error(&cause, &name))?;
        PyResult::Ok(xojudge::read_boards(file, &options, |line, board| {
            let (first, found) = (*side.get_or_insert(board.side()), board.side());
            if found != first {
                let sizes = format!("{first}×{first} and {found}×{found}");
                misfit = Some(format!("{name}:{line}:1: expected boards of one size, found {sizes}"));
            }
            cells.extend(
                board.cells().iter().map(|&cell| i8::from(cell == Cell::X) - i8::from(cell == Cell::O)),
            );
            if misfit.is_some() || interrupt.has_come() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }))
    });
    let summary = summary??.map_err(|error| match &error {
        Error::Input(fault) => PyValueError::new_err(describe(fault)),
        Error::Read { cause, .. } if cause.raw_os_error().is_some() => os_error(cause, &name),
        _ => PyValueError::new_err(named(error.to_string())),
    })?;
    misfit.map_or(Ok(()), |message| Err(PyValueError::new_err(message)))?;
    Ok((cells.into_pyarray(py), side.unwrap_or(3), summary.warnings.iter().map(describe).collect()))
}

/// With the error's number, Python picks the subclass, such as `FileNotFoundError`.
fn os_error(cause: &std::io::Error, name: &str) -> PyErr {
    PyOSError::new_err((cause.raw_os_error().unwrap_or(0), cause.to_string(), name.to_owned()))
}
