"""Takes a column of lists apart, one level at a time, whichever library holds it."""

import sys
from collections.abc import Callable, Mapping, Set, Sized
from itertools import chain
from operator import attrgetter, length_hint
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import ArrowColumn, arrow_chunks

# The first axis of an array counts its rows. A row may be an object that is a list.
Column: TypeAlias = NDArray[Any] | ArrowColumn


class Lists(NamedTuple):
    lengths: NDArray[np.uint32]
    lacking: NDArray[np.intp]
    """The indexes of the rows that hold no list."""
    items: Column
    """Those of all rows, end to end."""


def is_frame(rows: object) -> bool:
    return all(hasattr(type(rows), name) for name in ("columns", "shape", "__getitem__"))


def chunks(rows: Any) -> list[Any]:  # noqa: ANN401
    """A column of numbers that Arrow holds, as `ArrowColumn`s. Anything else is one chunk, for NumPy to convert."""
    if isinstance(rows, np.ndarray):
        return [rows]
    # Old pyarrow has tables that NumPy would take for a list of their columns.
    if is_frame(rows) and not hasattr(rows, "__array__"):
        raise ValueError(f"expected a frame that NumPy can read, found a {type(rows).__name__}; upgrade its library")
    if is_frame(rows) and len(rows.columns) == 1:
        rows = rows[getattr(rows, "column_names", rows.columns)[0]]
    if hasattr(rows, "iloc") and hasattr(getattr(rows, "dtype", None), "pyarrow_dtype"):
        rows = rows.array.__arrow_array__()
    if type(rows).__module__.startswith("polars.series"):
        rows = _sound_polars(rows)
    # pandas offers the interface for its other columns too, but would have to convert them.
    has_interface = hasattr(rows, "__arrow_c_stream__") or hasattr(rows, "__arrow_c_array__")
    if not has_interface or is_frame(rows) or hasattr(rows, "iloc") or (isinstance(rows, Sized) and len(rows) == 0):
        return [rows]
    # pyarrow gives NumPy wrong numbers for the nulls in a sliced list view.
    return arrow_chunks(rows) or [rows.to_pylist() if "list_view" in str(getattr(rows, "type", "")) else rows]


def _sound_polars(column: Any) -> Any:  # noqa: ANN401
    """Older polars gives wrong rows for a slice: before 1.3 of any lists, and later of arrays that have a null."""
    kind = type(column.dtype).__name__
    if not hasattr(column, "__arrow_c_stream__"):
        return column.to_list() if kind == "List" or column.null_count() > 0 else column
    return column.arr.to_list() if kind == "Array" and column.null_count() > 0 else column


def item_count(column: Column) -> int:
    """How many items `lists` would give, at far less cost."""
    if isinstance(column, ArrowColumn):
        return column.item_count()
    return sum(map(length_hint, column)) if column.ndim == 1 and column.dtype == object else column.size


def lists(column: Column) -> Lists:
    count, none = len(column), np.empty(0, np.intp)
    if isinstance(column, ArrowColumn):
        if unpacked := column.lists():
            nulls = column.nulls()
            return Lists(unpacked[0], none if nulls is None else np.flatnonzero(nulls), unpacked[1])
    elif column.ndim > 1:
        items = column.reshape(count * column.shape[1], *column.shape[2:])
        return Lists(np.full(count, column.shape[1], np.uint32), none, items)
    elif column.dtype == object:
        return _lists_of_objects(column)
    return Lists(np.zeros(count, np.uint32), np.arange(count), none)


def _lists_of_objects(column: NDArray[Any]) -> Lists:
    """It is written with `map` and `chain`, whose loops run in C and not in Python."""
    is_list = of_type(column, _is_list)
    rows, lengths = list(column[is_list]), np.zeros(len(column), np.uint32)
    kinds = set(map(type, rows))
    if kinds <= {list, tuple}:
        items = np.fromiter(chain.from_iterable(rows), object)
    else:
        convert, join = (
            (np.ma.asarray, np.ma.concatenate) if np.ma.MaskedArray in kinds else (np.asarray, np.concatenate)
        )
        rows = list(map(convert, rows))
        # If their items differ in shape, the next level says where.
        are_alike = len({shape[1:] for shape in set(map(attrgetter("shape"), rows))}) == 1
        items = join(rows) if are_alike else np.fromiter(chain.from_iterable(rows), object)
    lengths[is_list] = np.fromiter(map(len, rows), np.uint32)
    return Lists(lengths, np.flatnonzero(~is_list), items)


def _is_list(kind: type) -> bool:
    is_sequence = issubclass(kind, Sized) or hasattr(kind, "__array__")
    return is_sequence and not issubclass(kind, str | bytes | Mapping | Set | np.generic)


def values(column: Column, null: np.generic) -> NDArray[Any]:
    """A column that holds no lists, with `null` for Arrow's nulls and for masked values."""
    if isinstance(column, ArrowColumn):
        numbers, nulls = column.numbers(), column.nulls()
        return numbers if nulls is None else np.where(nulls, null, numbers)
    return np.where(np.ma.getmask(column), null, column) if np.ma.is_masked(column) else np.asarray(column)


def of_type(objects: NDArray[Any], test: Callable[[type], bool]) -> NDArray[np.bool_]:
    """Which of the objects have a type that passes the test."""
    answers = {kind: test(kind) for kind in set(map(type, objects.flat))}
    if len(set(answers.values())) < 2:
        return np.full(objects.shape, any(answers.values()))
    return np.fromiter(map(answers.__getitem__, map(type, objects.flat)), bool).reshape(objects.shape)


def is_na(kind: type) -> bool:
    """Whether it is the type of pandas' `NA`, which cannot be met unless pandas is loaded."""
    return "pandas" in sys.modules and kind is type(sys.modules["pandas"].NA)
