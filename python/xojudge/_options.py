"""Checks the options that the functions share."""

import operator
from collections.abc import Sequence

import numpy as np

from ._columns import is_na

MAX_SIDE = 1024


def variant(side: int, win_length: int | None, overlines: bool) -> tuple[int, int, bool]:
    if not 2 <= operator.index(side) <= MAX_SIDE:
        raise ValueError(f"expected a size from 2 to {MAX_SIDE}, found {side}")
    if win_length is None and side > 3:
        raise ValueError(f"{side}×{side} boards need a win_length: how many cells in a line win")
    length = operator.index(side if win_length is None else win_length)
    if not 2 <= length <= side:
        raise ValueError(f"expected a win_length from 2 to the boards' side {side}, found {length}")
    if overlines not in (True, False):
        raise ValueError(f"expected True or False as overlines, found {overlines!r}")
    return operator.index(side), length, bool(overlines)


def check_threads(threads: int | None) -> None:
    if threads is not None and operator.index(threads) < 1:
        raise ValueError(f"expected 1 or more threads, found {threads}")


def counted(symbols: Sequence[object], count: int) -> list[object]:
    if len(symbols) != count:
        raise ValueError(
            f"expected symbols for {'X, O and an empty cell' if count == 3 else 'X and O'}, found {symbols!r}"
        )
    return [symbol.item() if isinstance(symbol, np.generic) else symbol for symbol in symbols]


def check_different(symbols: Sequence[object]) -> None:
    # pandas' NA will not say whether it equals anything.
    values = [type(symbol) if is_na(type(symbol)) else symbol for symbol in symbols]
    if any(value in values[:at] for at, value in enumerate(values)):
        raise ValueError(f"expected different symbols, found {symbols!r}")


def sign(player: str | None) -> int:
    if player not in (None, "x", "o", "X", "O"):
        raise ValueError(f"expected the player 'x' or 'o', found {player!r}")
    return 0 if player is None else 1 if player in "xX" else -1
