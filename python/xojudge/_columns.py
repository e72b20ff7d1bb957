"""Takes a column of lists apart, one level at a time, whichever library holds it."""

import sys
from collections.abc import Callable, Mapping, Set, Sized
from itertools import chain
from operator import attrgetter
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
    return hasattr(type(rows), "columns")


def chunks(rows: Any) -> list[Any]:  # noqa: ANN401
    """A column of numbers that Arrow holds, as `ArrowColumn`s. Anything else is one chunk, for NumPy to convert."""
    if is_frame(rows) and len(rows.columns) == 1:
        rows = rows[getattr(rows, "column_names", rows.columns)[0]]
    if hasattr(rows, "iloc") and hasattr(getattr(rows, "dtype", None), "pyarrow_dtype"):
        rows = rows.array.__arrow_array__()
    # pandas offers the interface for its other columns too, but would have to convert them.
    has_interface = hasattr(rows, "__arrow_c_stream__") or hasattr(rows, "__arrow_c_array__")
    if not has_interface or is_frame(rows) or hasattr(rows, "iloc"):
        return [rows]
    # pyarrow gives NumPy wrong numbers for the nulls in a sliced list view.
    return arrow_chunks(rows) or [rows.to_pylist() if hasattr(rows, "to_pylist") else rows]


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
    """`map` and `chain` loop in C."""
    is_list = of_type(column, lambda kind: issubclass(kind, Sized) and not issubclass(kind, (str, bytes, Mapping, Set)))
    rows, lengths = column[is_list], np.zeros(len(column), np.uint32)
    lengths[is_list] = np.fromiter(map(len, rows), np.uint32)
    are_flat = set(map(type, rows)) == {np.ndarray} and set(map(attrgetter("ndim"), rows)) == {1}
    items = np.concatenate(list(rows)) if are_flat else np.fromiter(chain.from_iterable(rows), object)
    return Lists(lengths, np.flatnonzero(~is_list), items)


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
