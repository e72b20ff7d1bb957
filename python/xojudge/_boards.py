"""Hands any array or column of boards to the native half as flat int8 pieces."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _columns
from ._columns import Column
from ._native import ArrowColumn, StrayCell
from ._options import MAX_SIDE, check_different, check_threads, variant

Result = TypeVar("Result")
Piece = tuple[NDArray[np.int8], tuple[int, ...], int | None]

# The cells in a piece. Python sees Ctrl-C between pieces, and a converted one takes a few bytes a cell.
IN_PLACE = 16 << 20
CONVERTED = 2 << 20

# What a converted piece has for each symbol. No two of them add up to the third.
CODES = (1, 2, 4)

NA_STAND_IN = np.array(object())


class Boards:
    def __init__(self, boards: object, symbols: Sequence[object], threads: int | None) -> None:
        """`symbols` are X, O and, unless the boards are full, the empty cell."""
        if isinstance(boards, np.ma.MaskedArray) and np.ma.is_masked(boards):
            raise ValueError("expected boards with no masked cells; fill them first")
        check_different(symbols)
        check_threads(threads)
        self.symbols, self.threads = symbols, threads
        # A view keeps its shape, whatever another thread does to the array's.
        self.chunks: list[Column] = [
            chunk if isinstance(chunk, ArrowColumn) else np.asarray(chunk).view() for chunk in _columns.chunks(boards)
        ]
        self.shape = _shape(self.chunks)
        self.side = 3 if self.shape == (0,) else _side(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def variant(self, win_length: int | None, overlines: bool) -> tuple[int, int, bool]:
        """Checks the rules against the boards, and warns if those may have been taken wrongly."""
        count, side = len(self), self.side
        # The rows of one 9×9 board are nine boards of 3×3 as well. A column's rows are surely boards.
        if getattr(self.chunks[0], "shape", None) == (count, count):
            warnings.warn(
                f"the shape {self.shape} is taken for {count} boards of {side}×{side}; if it is one {count}×{count} "
                f"board, put it in a list, and otherwise give it the shape {(count, side, side)}",
                stacklevel=3,
            )
        # An empty list shows no side, so any win length fits it.
        return variant(max(side, win_length or 0) if self.shape == (0,) else side, win_length, overlines)

    def map(self, work: Callable[[Piece], Result], most_cells: int = IN_PLACE) -> Iterator[tuple[slice, Result]]:
        """Each piece's boards, and what `work` makes of them."""
        start = 0
        for chunk in self.chunks:
            is_in_place = isinstance(chunk, np.ndarray) and self._is_native(chunk)
            count = max(1, min(most_cells, IN_PLACE if is_in_place else CONVERTED) // self.side**2)
            for at in range(0, len(chunk), count):
                piece = self._unnested(chunk[at : at + count], start)
                try:
                    result = work(self._piece(piece))
                except StrayCell:
                    # Another thread may be changing the array, so only a copy can show what is wrong.
                    result = self._work_or_explain(work, piece.copy(), start)
                yield slice(start, start + len(piece)), result
                start += len(piece)

    def _work_or_explain(self, work: Callable[[Piece], Result], piece: NDArray[Any], start: int) -> Result:
        try:
            return work(self._piece(piece))
        except StrayCell as stray:
            board, cell = stray.args
            value = np.ravel(piece[board])[cell : cell + 1].tolist()[0]
            place = f"board {start + board}, cell {cell} (row {cell // self.side}, column {cell % self.side})"
            raise ValueError(f"expected one of the symbols {tuple(self.symbols)} in {place}, found {value!r}") from None

    def _unnested(self, rows: Column, start: int) -> NDArray[Any]:
        """The boards as one array, even if each is a list, or a list of lists."""
        count = len(rows)
        if isinstance(rows, np.ndarray) and rows.ndim == len(self.shape):
            return rows
        for length in self.shape[1:]:
            lengths, lacking, items = _columns.lists(rows)
            is_wrong = lengths != length
            is_wrong[lacking] = True
            if is_wrong.any():
                at = is_wrong.argmax()
                found = "a null or a single value" if at in lacking else f"a list of {lengths[at]}"
                board = start + at // (len(rows) // count)
                raise ValueError(f"expected the shape {self.shape[1:]} in board {board}, found {found}")
            rows = items
        return _columns.values(rows, np.float32("nan")).reshape(count, *self.shape[1:])

    def _is_native(self, cells: NDArray[Any]) -> bool:
        are_bytes = all(isinstance(symbol, int) and -128 <= symbol < 128 for symbol in self.symbols)
        return are_bytes and cells.dtype == np.int8 and cells.flags.c_contiguous

    def _piece(self, cells: NDArray[Any]) -> Piece:
        if self._is_native(cells):
            numbers = [symbol for symbol in self.symbols if isinstance(symbol, int)]
            return cells.reshape(-1), (*numbers, 0)[:3], self.threads
        try:
            coded = _coded(cells, self.symbols)
        except TypeError:
            # pandas' NA will not say whether it equals anything. Looking for it first would slow all other objects.
            coded = _coded(np.where(_columns.of_type(cells, _columns.is_na), NA_STAND_IN, cells), self.symbols)
        return coded.reshape(-1), CODES, self.threads


def _coded(cells: NDArray[Any], symbols: Sequence[object]) -> NDArray[np.int8]:
    """Each symbol's code, and 0 for anything else."""
    coded = np.zeros(cells.shape, np.int8)
    for code, matches in zip(CODES, _matches(cells, symbols), strict=False):
        coded += np.asarray(matches, bool).view(np.int8) * np.int8(code)
    return coded


def _matches(cells: NDArray[Any], symbols: Sequence[object]) -> Iterator[NDArray[np.bool_]]:
    """For each symbol, the cells that hold it."""
    for symbol in symbols:
        # NaN is the one value that differs from itself. It is also what a null becomes among numbers.
        if _columns.is_na(type(symbol)):
            yield (cells == NA_STAND_IN) | (cells == np.array(None)) | (cells != cells)
        elif symbol != symbol or (symbol is None and cells.dtype.kind == "f"):
            yield cells != cells
        elif isinstance(symbol, str) and isinstance(cells.flat[0], bytes):
            yield (cells == symbol.encode()) | (cells == symbol)
        else:
            yield cells == symbol


def _shape(chunks: Sequence[Column]) -> tuple[int, ...]:
    """That of all boards. Where they are lists, the first stands for all."""
    rows = chunks[0]
    if isinstance(rows, np.ndarray) and (rows.dtype != object or rows.ndim == 0 or rows.size == 0):
        return rows.shape
    shape, rows = [sum(map(len, chunks))], next(filter(len, chunks), rows)
    while len(rows) > 0 and len(shape) < 5 and (first := _columns.lists(rows[:1])).lacking.size == 0:
        shape, rows = [*shape, int(first.lengths[0])], first.items
    return tuple(shape)


def _side(shape: tuple[int, ...]) -> int:
    side = math.isqrt(math.prod(shape[1:]))
    if shape[1:] in [(side, side), (side**2,)] and 2 <= side <= MAX_SIDE:
        return side
    message = f"expected the shape (N, n, n) or (N, n²) with n from 2 to {MAX_SIDE}, found {shape}"
    if len(shape) == 3 and shape[1] != shape[2]:
        message += f"; boards must be square, and these are {shape[1]}×{shape[2]}"
    elif len(shape) == 2 and shape[0] != shape[1] != side**2:
        message += f"; boards must be square, and {shape[1]} cells make no square: pass no other columns"
    elif len(shape) in (1, 2):
        message += "; the first axis counts boards, so put a single board in a list"
        message += ", split text into cells, and leave out missing boards" if len(shape) == 1 else ""
    elif not shape:
        message += "; this is no array or column, so collect or convert it first"
    raise ValueError(message)
