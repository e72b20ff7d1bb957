"""Hands any array of boards to the native half as flat int8 pieces."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import StrayCell

Result = TypeVar("Result")
Piece = tuple[NDArray[np.int8], int, tuple[int, ...], int | None]

# The cells in a piece. Python sees Ctrl-C between pieces, and a converted one takes a few bytes a cell.
IN_PLACE = 16 << 20
CONVERTED = 2 << 20
MAX_SIDE = 1024


class Boards:
    def __init__(self, boards: ArrayLike, symbols: Sequence[object], threads: int | None) -> None:
        """`symbols` are X, O and, unless the boards are full, the empty cell."""
        if np.ma.isMaskedArray(boards) and np.ma.is_masked(boards):
            raise ValueError("expected boards with no masked cells; fill them first")
        if any(one is other or one == other for at, one in enumerate(symbols) for other in symbols[:at]):
            raise ValueError(f"expected different symbols, found {symbols!r}")
        if threads is not None and operator.index(threads) < 1:
            raise ValueError(f"expected 1 or more threads, found {threads}")
        self.array: NDArray[Any] = np.asarray(boards)
        self.symbols, self.threads = symbols, threads
        # A column of lists, as from a Parquet file, comes as one object for each board.
        self.is_ragged = self.array.dtype == object and self.array.ndim == 1 and len(self.array) > 0
        shape = (len(self.array), *np.shape(self.array[0])) if self.is_ragged else self.array.shape
        self.shape = (0, 9) if shape == (0,) else shape
        self.side = math.isqrt(math.prod(self.shape[1:]))
        if self.shape[1:] not in [(self.side, self.side), (self.side**2,)] or not 2 <= self.side <= MAX_SIDE:
            raise ValueError(
                f"expected the shape (N, n, n) or (N, n²) with n from 2 to {MAX_SIDE}, found {shape}; "
                "the first axis counts boards, so put a single board in a list"
            )

    def __len__(self) -> int:
        return self.shape[0]

    def win_length(self, given: int | None) -> int:
        if given is None and self.side > 3:
            raise ValueError(f"{self.side}×{self.side} boards need a win_length: how many cells in a line win")
        length = self.side if given is None else operator.index(given)
        if not 2 <= length <= self.side:
            raise ValueError(f"expected a win_length from 2 to the boards' side {self.side}, found {length}")
        return length

    def map(self, work: Callable[[Piece], Result], most_cells: int = IN_PLACE) -> Iterator[tuple[slice, Result]]:
        """Each piece's boards, and what `work` makes of them."""
        numbers = tuple(symbol for symbol in self.symbols if isinstance(symbol, int) and -128 <= symbol < 128)
        in_place = self.array.dtype == np.int8 and self.array.flags.c_contiguous and len(numbers) == len(self.symbols)
        count = max(1, min(most_cells, IN_PLACE if in_place else CONVERTED) // self.side**2)
        for start in range(0, len(self), count):
            rows = slice(start, start + count)
            piece = self._stacked(rows) if self.is_ragged else self.array[rows]
            cells, symbols = (piece.reshape(-1), (*numbers, 0)[:3]) if in_place else (self._coded(piece), (1, 2, 3))
            try:
                yield rows, work((cells, self.side, symbols, self.threads))
            except StrayCell as stray:
                board, cell = stray.args
                value = np.ravel(piece[board])[cell : cell + 1].tolist()[0]
                place = f"board {start + board}, cell {cell} (row {cell // self.side}, column {cell % self.side})"
                raise ValueError(
                    f"expected one of the symbols {tuple(self.symbols)} in {place}, found {value!r}"
                ) from None

    def _stacked(self, rows: slice) -> NDArray[Any]:
        for index, board in enumerate(self.array[rows], rows.start):
            if np.shape(board) != self.shape[1:]:
                raise ValueError(f"expected the shape {self.shape[1:]} in board {index}, found {np.shape(board)}")
        return np.stack(list(self.array[rows]))

    def _coded(self, piece: NDArray[Any]) -> NDArray[np.int8]:
        """1, 2 or 3 for each symbol, and 0 for anything else."""
        cells = np.zeros(piece.shape, np.int8)
        for code, symbol in enumerate(self.symbols, 1):
            if piece.dtype.kind == "S" and isinstance(symbol, str):
                symbol = symbol.encode()
            # NaN is the one value that differs from itself.
            matches = piece != piece if symbol != symbol else piece == symbol
            cells += np.asarray(matches, bool).view(np.int8) * np.int8(code)
        return cells.reshape(-1)
