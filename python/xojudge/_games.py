"""Hands any array or column of games to the native half, as lists of integers that lie end to end."""

import numbers
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _columns
from ._columns import Column
from ._native import ArrowColumn

# A part is some games that are converted at once. It has at most so many moves, and its boards so many cells.
PART_LIMIT = 1 << 20
# A piece is some parts that are replayed at once, and Python sees Ctrl-C between pieces. It ends at so many cells of
# its boards, or bytes of converted moves.
PIECE_CELLS = 16 << 20
PIECE_BYTES = 8 << 20

PADDING, OFF_BOARD = np.int8(-1), np.int8(-2)


class Part(NamedTuple):
    moves: NDArray[np.integer[Any]]
    lengths: NDArray[np.uint32]
    nulls: NDArray[np.intp]
    """The indexes of its null games, among all games."""


class Games:
    def __init__(self, moves: object, side: int) -> None:
        self.chunks = _columns.chunks(moves)
        # Lists and frames are converted later, a part at a time.
        if not (isinstance(self.chunks[0], ArrowColumn | list | tuple) or _columns.is_frame(self.chunks[0])):
            rows = self.chunks[0]
            self.chunks = [(rows if np.ma.isMaskedArray(rows) else np.asarray(rows)).view()]
        shape = getattr(self.chunks[0], "shape", (0,))
        if len(shape) not in (1, 2):
            raise ValueError(f"expected a list of moves for each game, or the shape (N, L), found {shape or moves!r}")
        self.cells = max(side**2, *shape[1:], 0)

    def __len__(self) -> int:
        return sum(map(len, self.chunks))

    def pieces(self) -> Iterator[tuple[slice, list[Part]]]:
        """Each piece's games, and its parts, whose moves have one type."""
        start, stop, converted = 0, 0, 0
        parts: list[Part] = []
        for rows in self._slices():
            part = self._part(rows, stop)
            is_full = (stop - start) * self.cells >= PIECE_CELLS or converted >= PIECE_BYTES
            if parts and (is_full or part.moves.dtype != parts[0].moves.dtype):
                yield slice(start, stop), parts
                start, converted, parts = stop, 0, []
            parts.append(part)
            stop += len(rows)
            converted += 0 if self._is_in_place(part.moves) else part.moves.nbytes
        if parts:
            yield slice(start, stop), parts

    def _is_in_place(self, moves: NDArray[Any]) -> bool:
        source = self.chunks[0]
        owner: object = moves.base
        return np.may_share_memory(moves, source) if isinstance(source, np.ndarray) else isinstance(owner, ArrowColumn)

    def _slices(self) -> Iterator[Column]:
        count = max(1, PART_LIMIT // self.cells)
        for chunk in self.chunks:
            for at in range(0, len(chunk), count):
                rows = getattr(chunk, "iloc", chunk)[at : at + count]
                if isinstance(rows, list | tuple):
                    rows = np.fromiter(rows, object)
                yield from _short_enough(np.asarray(rows) if _columns.is_frame(rows) else rows)

    def _part(self, rows: Column, start: int) -> Part:
        lengths, lacking, items = _columns.lists(rows)
        if lacking.size > 0 and not (isinstance(rows, ArrowColumn) and rows.lists()):
            _expect_nulls(_columns.values(rows, np.float32("nan"))[lacking], start + lacking)
        if isinstance(items, ArrowColumn) and len(items) > 0 and items.lists():
            raise _not_a_move("a list", 0, lengths, start)
        moves = _columns.values(items, PADDING) if len(items) > 0 else np.empty(0, np.int64)
        if moves.dtype.kind not in "iuf":
            moves = _numbers(moves.astype(object, copy=False), lengths, start)
        if moves.dtype.kind == "f":
            with np.errstate(invalid="ignore"):
                whole = moves.astype(np.int32)
            moves = np.where(whole == moves, whole, np.where(np.isnan(moves), PADDING, OFF_BOARD))
        return Part(np.require(moves, moves.dtype.newbyteorder("="), ("C", "A")), lengths, start + lacking)


def _short_enough(rows: Column) -> Iterator[Column]:
    """Padding can make lists far longer than their boards."""
    if len(rows) == 1 or _columns.item_count(rows) <= PART_LIMIT:
        yield rows
    else:
        yield from _short_enough(rows[: len(rows) // 2])
        yield from _short_enough(rows[len(rows) // 2 :])


def _expect_nulls(values: NDArray[Any], games: NDArray[np.intp]) -> None:
    """For the games that hold no list."""
    for game, value in zip(games, values.tolist(), strict=True):
        if not (_is_null(type(value)) or value != value):
            raise ValueError(
                f"expected a list of moves in game {game}, found {value!r}; the first axis counts games, "
                "so put a single game in a list, and split text into numbers"
            )


def _is_null(kind: type) -> bool:
    return kind is type(None) or _columns.is_na(kind)


def _numbers(moves: NDArray[Any], lengths: NDArray[np.uint32], start: int) -> NDArray[np.float64]:
    """Objects as floats, with NaN for the missing ones."""
    is_number = _columns.of_type(moves, lambda kind: kind is not bool and issubclass(kind, numbers.Real))
    if not is_number.all() and (is_stray := ~is_number & ~_columns.of_type(moves, _is_null)).any():
        at = int(is_stray.argmax())
        raise _not_a_move(repr(moves[at]), at, lengths, start)
    floats = np.full(len(moves), np.nan)
    floats[is_number] = moves[is_number]
    return floats


def _not_a_move(found: str, at: int, lengths: NDArray[np.uint32], start: int) -> ValueError:
    """For the item at this index of the lists that have these `lengths`."""
    game = int(np.searchsorted(np.cumsum(lengths), at, "right"))
    return ValueError(
        f"expected a cell's number in game {start + game}, move {at - int(lengths[:game].sum())}, found {found}; "
        "the number is row * size + column"
    )
