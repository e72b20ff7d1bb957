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
from ._boards import CONVERTED, Boards
from ._games import Games
from ._options import check_threads, counted, sign, variant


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


class Tactics(NamedTuple):
    """What `tactics` finds, with a row of n² cells for each board."""

    wins: NDArray[np.bool_]
    """Where the player to move wins at once."""
    blocks: NDArray[np.bool_]
    """Where the opponent would win at once."""


class Replay(NamedTuple):
    """What `replay` finds, with an entry for each game."""

    boards: NDArray[np.int8]
    """N × n × n, of 1 for X, -1 for O and 0: the board as far as the moves were legal."""
    verdict: NDArray[np.uint8]
    """`INVALID` for an illegal game."""
    illegal_at: NDArray[np.int32]
    """The index of the first illegal move, or -1 for a legal game. It is 0 for a null game."""


def judge(
    boards: ArrayLike,
    *,
    win_length: int | None = None,
    overlines: bool = True,
    symbols: Sequence[object] = (1, -1, 0),
    threads: int | None = None,
) -> NDArray[np.uint8]:
    """Judges boards of the shape (N, n, n) or (N, n²), and returns a `Verdict` value for each.

    `symbols` are X, O and an empty cell. `win_length` is needed above 3×3. With `overlines=False` a longer
    run does not win, as in standard gomoku. A board on which both players have a line is `INVALID`.

    >>> judge([list("xxxoo...."), list("xo.......")], symbols="xo.").tolist() == [Verdict.X_WINS, Verdict.NOT_OVER]
    True
    """
    source = Boards(boards, counted(symbols, 3), threads)
    rules, verdicts = source.variant(win_length, overlines), np.empty(len(source), np.uint8)
    for rows, found in source.map(lambda piece: _native.judge(piece, rules)):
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
    source = Boards(boards, counted(symbols, 2), threads)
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
    overlines: bool = True,
    symbols: Sequence[object] = (1, -1, 0),
    threads: int | None = None,
) -> Analysis:
    """Judges boards, and says whether a game leads to each, who moves, and where perfect play goes.

    `first` is who starts; by default either may have. `to_move` is who moves when both have as many
    marks; by default `first`, or else X.

    >>> analyse([[1, 0, 0, 0, 0, 0, 0, 0, 0]]).best[0].nonzero()[0].tolist()
    [4]
    """
    source = Boards(boards, counted(symbols, 3), threads)
    rules, count, turns = source.variant(win_length, overlines), len(source), (sign(first), sign(to_move))
    is_solved = rules[:2] == (3, 3)
    facts = Analysis(
        np.empty(count, np.uint8),
        np.empty(count, np.bool_),
        np.empty(count, np.int8),
        np.empty(count, np.int8) if is_solved else None,
        np.empty((count, 9), np.bool_) if is_solved else None,
    )
    for rows, found in source.map(lambda piece: _native.analyse(piece, rules, turns), 2 * CONVERTED):
        table = found.reshape(-1, 13)
        for column, values in zip(facts, [*table.T[:4], table[:, 4:]], strict=True):
            if column is not None:
                column[rows] = values
    return facts


def tactics(
    boards: ArrayLike,
    *,
    first: Literal["x", "o"] | None = None,
    to_move: Literal["x", "o"] | None = None,
    win_length: int | None = None,
    overlines: bool = True,
    symbols: Sequence[object] = (1, -1, 0),
    threads: int | None = None,
) -> Tactics:
    """Finds the cells where the player to move wins at once, and those where the opponent would.

    The options are `analyse`'s. A board has no such cells if its game is over, or if it is unreachable.

    >>> [cells[0].nonzero()[0].tolist() for cells in tactics([[1, 1, 0, -1, -1, 0, 0, 0, 0]])]
    [[2], [5]]
    """
    source = Boards(boards, counted(symbols, 3), threads)
    rules, turns, cells = source.variant(win_length, overlines), (sign(first), sign(to_move)), source.side**2
    wins, blocks = (np.empty((len(source), cells), np.bool_) for _ in range(2))
    for rows, found in source.map(lambda piece: _native.tactics(piece, rules, turns), 2 * CONVERTED):
        wins[rows], blocks[rows] = (flags.reshape(-1, cells) for flags in found)
    return Tactics(wins, blocks)


def replay(
    moves: ArrayLike | Sequence[Sequence[float | None] | None],
    *,
    size: int = 3,
    win_length: int | None = None,
    first: Literal["x", "o"] = "x",
    overlines: bool = True,
    threads: int | None = None,
) -> Replay:
    """Plays whole games, whose moves are cells' numbers from 0, in reading order.

    `moves` is an array (N, L), a list of lists, or a pandas, polars or Arrow column of lists. A list may end in
    padding, which is -1 or a missing value. A game is `INVALID` if it is null, or has a move that is off the
    board, on a taken cell, after the end or after padding.

    >>> games = replay([[0, 3, 1, 4, 2], [4, 0, 4], []])
    >>> [Verdict(verdict).name for verdict in games.verdict], games.illegal_at.tolist()
    (['X_WINS', 'INVALID', 'NOT_OVER'], [-1, 2, -1])
    """
    check_threads(threads)
    rules, starter = variant(size, win_length, overlines), sign(first)
    source = Games(moves, rules[0])
    count = len(source)
    games = Replay(np.empty((count, size, size), np.int8), np.empty(count, np.uint8), np.empty(count, np.int32))
    for rows, parts in source.pieces():
        results = (games.boards[rows].reshape(-1), games.verdict[rows], games.illegal_at[rows])
        _native.replay([(part.moves, part.lengths) for part in parts], rules, starter, threads, results)
        nulls = np.concatenate([part.nulls for part in parts])
        games.boards[nulls], games.verdict[nulls], games.illegal_at[nulls] = 0, Verdict.INVALID, 0
    return games


def edge_cases(size: int = 3, win_length: int | None = None, *, overlines: bool = True) -> NDArray[np.int8]:
    """The built-in boards of `xojudge test play`, as (N, n, n) of 1, -1 and 0, those with fewest stones first.

    A game with X first leads to every one. They may change between releases.

    >>> edge_cases().shape
    (5478, 3, 3)
    """
    return _native.edge_cases(variant(size, win_length, overlines)).reshape(-1, size, size)


def read(
    path: str | os.PathLike[str],
    *,
    symbols: Sequence[object] | None = None,
    columns: int | str | tuple[int, int] | None = None,
    input_format: str | None = None,
    separator: str | None = None,
    header: int | Literal["none"] | None = None,
) -> NDArray[np.int8]:
    """Reads any file of boards that the command reads, as an array (N, n, n) of 1 for X, -1 for O and 0.

    The options are the command's. `columns` is a number from 1, a range such as "2-10" or (2, 10), or
    titles. `header` is a line's number from 1, or "none". What is `None` is detected. A bad file raises
    `ValueError`, and doubts about one are warnings.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "games.csv").write_text("id,board\\n1,XO.......\\n")
    ...     read(pathlib.Path(folder, "games.csv"))[0, 0].tolist()
    [1, -1, 0]
    """
    if isinstance(symbols, str) and "," in symbols:
        symbols = symbols.split(",")
    spellings = None if symbols is None else [str(symbol) for symbol in counted(symbols, 3)]
    named = None if columns is None else "-".join(map(str, columns)) if isinstance(columns, tuple) else str(columns)
    numbers = re.fullmatch(r"(\d{1,18})(?:-(\d{1,18}))?", named or "")
    positions = (int(numbers[1]), int(numbers[2] or numbers[1])) if numbers else None
    reading = {
        "symbols": spellings,
        "columns": positions,
        "titles": None if numbers else named,
        "input_format": input_format,
        "separator": separator,
        "header": None if header is None else str(header),
    }
    cells, side, doubts = _native.read(path, reading)
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return cells.reshape(-1, side, side)
