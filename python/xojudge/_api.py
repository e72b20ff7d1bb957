"""The package's public items."""

import enum
import os
import re
import warnings
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import CONVERTED, Boards


class Verdict(enum.IntEnum):
    """The state of a game. `BOTH_WIN` and `NO_ONE_WINS` belong to the Complete puzzle."""

    X_WINS = 0
    O_WINS = 1
    BOTH_WIN = 2
    NO_ONE_WINS = 3
    DRAW = 4
    NOT_OVER = 5
    INVALID = 6


class Analysis(NamedTuple):
    """What `analyse` finds, with an entry for each board."""

    verdict: NDArray[np.uint8]
    reachable: NDArray[np.bool_]
    to_move: NDArray[np.int8]
    """1 for X and -1 for O; 0 if the game is over or the position is unreachable."""
    value: NDArray[np.int8] | None
    """The result of perfect play for X: 1, 0 or -1; 0 if unreachable. Only for 3×3 with three in a line."""
    best: NDArray[np.bool_] | None
    """N × 9: the moves that keep that value."""


def judge(
    boards: ArrayLike,
    *,
    win_length: int | None = None,
    symbols: Sequence[object] = (1, -1, 0),
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """Judges boards of the shape (N, n, n) or (N, n²), and returns a `Verdict` value for each.

    `symbols` are X, O and an empty cell. `win_length` is needed above 3×3. A board on which both
    players have a line is `INVALID`.

    >>> judge([list("xxxoo...."), list("xo.......")], symbols="xo.").tolist() == [Verdict.X_WINS, Verdict.NOT_OVER]
    True
    """
    source = Boards(boards, _counted(symbols, 3), threads)
    length, verdicts = source.win_length(win_length), np.empty(len(source), np.uint8)
    for rows, found in source.map(lambda piece: _native.judge(piece, length)):
        verdicts[rows] = found
    return verdicts


def judge_complete(
    boards: ArrayLike,
    *,
    rules: Literal["exactly-one", "at-least-one"] = "exactly-one",
    symbols: Sequence[object] = (1, 0),
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """Judges full 3×3 boards as the Complete puzzle does, where by default two lines are no win.

    >>> Verdict(judge_complete([[1, 1, 1, 0, 0, 0, 1, 0, 1]])[0]).name
    'BOTH_WIN'
    """
    if rules not in ("exactly-one", "at-least-one"):
        raise ValueError(f"expected the rules 'exactly-one' or 'at-least-one', found {rules!r}")
    source = Boards(boards, _counted(symbols, 2), threads)
    if source.side != 3:
        raise ValueError(f"expected 3×3 boards, found {source.side}×{source.side}")
    verdicts = np.empty(len(source), np.uint8)
    for rows, found in source.map(lambda piece: _native.judge_complete(piece, rules == "at-least-one")):
        verdicts[rows] = found
    return verdicts


def analyse(
    boards: ArrayLike,
    *,
    first: Literal["x", "o"] | None = None,
    to_move: Literal["x", "o"] | None = None,
    win_length: int | None = None,
    symbols: Sequence[object] = (1, -1, 0),
    threads: int | None = None,
) -> Analysis:
    """Judges boards, and says whether a game leads to each, who moves, and where perfect play goes.

    `first` is who starts; by default either may have. `to_move` is who moves when both have as many
    marks; by default `first`, or else X.

    >>> analyse([[1, 0, 0, 0, 0, 0, 0, 0, 0]]).best[0].nonzero()[0].tolist()
    [4]
    """
    source = Boards(boards, _counted(symbols, 3), threads)
    length, count, turns = source.win_length(win_length), len(source), (_sign(first), _sign(to_move))
    is_solved = source.side == length == 3
    facts = Analysis(
        np.empty(count, np.uint8),
        np.empty(count, np.bool_),
        np.empty(count, np.int8),
        np.empty(count, np.int8) if is_solved else None,
        np.empty((count, 9), np.bool_) if is_solved else None,
    )
    for rows, found in source.map(lambda piece: _native.analyse(piece, length, *turns), 2 * CONVERTED):
        table = found.reshape(-1, 13)
        for column, values in zip(facts, [*table.T[:4], table[:, 4:]], strict=True):
            if column is not None:
                column[rows] = values
    return facts


def read(
    path: str | os.PathLike[str],
    *,
    symbols: Sequence[object] | None = None,
    columns: int | str | tuple[int, int] | None = None,
    input_format: str | None = None,
) -> NDArray[np.int8]:
    """Reads any file that the command reads, as an array (N, n, n) of 1 for X, -1 for O and 0.

    The options are the command's. `columns` is a number from 1, a range such as "2-10" or (2, 10), or
    titles. A bad file raises `ValueError`, and doubts about one are warnings.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "games.csv").write_text("id,board\\n1,XO.......\\n")
    ...     read(pathlib.Path(folder, "games.csv"))[0, 0].tolist()
    [1, -1, 0]
    """
    if isinstance(symbols, str) and "," in symbols:
        symbols = symbols.split(",")
    spellings = None if symbols is None else [str(symbol) for symbol in _counted(symbols, 3)]
    named = None if columns is None else "-".join(map(str, columns)) if isinstance(columns, tuple) else str(columns)
    numbers = re.fullmatch(r"(\d{1,18})(?:-(\d{1,18}))?", named or "")
    positions = (int(numbers[1]), int(numbers[2] or numbers[1])) if numbers else None
    cells, side, doubts = _native.read(path, spellings, positions, None if numbers else named, input_format)
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return cells.reshape(-1, side, side)


def _counted(symbols: Sequence[object], count: int) -> list[object]:
    if len(symbols) != count:
        raise ValueError(
            f"expected symbols for {'X, O and an empty cell' if count == 3 else 'X and O'}, found {symbols!r}"
        )
    return [symbol.item() if isinstance(symbol, np.generic) else symbol for symbol in symbols]


def _sign(player: str | None) -> int:
    if player not in (None, "x", "o", "X", "O"):
        raise ValueError(f"expected the player 'x' or 'o', found {player!r}")
    return 0 if player is None else 1 if player in "xX" else -1
