"""The part of `benchmark.py` that needs other packages: polars, DuckDB and Numba, on two threads.

The peers are timed inside their running process, and the command from its start.
"""

import ctypes
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

os.environ["POLARS_MAX_THREADS"] = os.environ["NUMBA_NUM_THREADS"] = "2"

import duckdb
import numba
import numpy as np
import polars as pl
from numpy.typing import NDArray

import xojudge
from xojudge import Verdict

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
RESULTS = ["x-wins", "o-wins", "not-over", "draw"]
Symbols = tuple[str, str, str] | tuple[int, int, int]
Replay = Callable[..., tuple[NDArray[np.uint8], NDArray[np.int32]]]


def stats(*arguments: str) -> dict[str, int]:
    report = json.loads(subprocess.check_output(["xojudge", "stats", "--json", "-j", "2", *arguments]))
    return {name: games for name, games in report["verdicts"].items() if games}


def with_xojudge(file: str, symbols: Symbols) -> dict[str, int]:
    return stats("--symbols", ",".join(map(str, symbols)), file)


def with_polars(file: str, symbols: Symbols) -> dict[str, int]:
    def wins(player: str | int) -> Any:  # noqa: ANN401
        return pl.any_horizontal(pl.all_horizontal(pl.col(f"c{cell}") == player for cell in line) for line in LINES)

    is_open = pl.any_horizontal(pl.col(f"c{cell}") == symbols[2] for cell in range(9))
    verdict = pl.when(wins(symbols[0])).then(0).when(wins(symbols[1])).then(1).when(is_open).then(2).otherwise(3)
    counts = pl.scan_csv(file).group_by(verdict.alias("verdict")).len().collect(engine="streaming")
    return {RESULTS[code]: games for code, games in counts.iter_rows()}


def with_duckdb(file: str, symbols: Symbols) -> dict[str, int]:
    x, o = (
        " or ".join("(" + " and ".join(f"c{cell} = {player!r}" for cell in line) + ")" for line in LINES)
        for player in symbols[:2]
    )
    is_open = " or ".join(f"c{cell} = {symbols[2]!r}" for cell in range(9))
    verdict = f"case when {x} then 'x-wins' when {o} then 'o-wins' when {is_open} then 'not-over' else 'draw' end"
    query = f"select {verdict}, count(*) from read_csv('{file}') group by 1"
    with duckdb.connect(config={"threads": 2}) as database:
        database.execute("set enable_progress_bar = false")
        return dict(database.execute(query).fetchall())


def loop(boards: NDArray[np.int8], length: int) -> NDArray[np.uint8]:
    side, verdicts = boards.shape[1], np.empty(len(boards), np.uint8)
    for index in numba.prange(len(boards)):
        board, x_wins, o_wins, is_open = boards[index], False, False, False
        for row in range(side):
            for column in range(side):
                player = board[row, column]
                if player == 0:
                    is_open = True
                    continue
                for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
                    if row + down * (length - 1) < side and 0 <= column + right * (length - 1) < side:
                        step = 1
                        while step < length and board[row + down * step, column + right * step] == player:
                            step += 1
                        if step == length:
                            x_wins, o_wins = x_wins or player == 1, o_wins or player == -1
        verdicts[index] = 6 if x_wins and o_wins else 0 if x_wins else 1 if o_wins else 5 if is_open else 4
    return verdicts


def replay_loop(
    moves: NDArray[np.integer[Any]], ends: NDArray[np.int64], side: int, length: int, boards: NDArray[np.int8]
) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """Does what `xojudge.replay` does, and draws the `boards` if there are any.

    It looks only at the lines through each move, and only once a win is possible. Its board has a border, so no
    index needs a test. That board is shared by many games, and cleared by taking their moves back.
    """
    count, cells, piece = len(ends), side * side, 4096
    verdicts, illegal_at = np.empty(count, np.uint8), np.empty(count, np.int32)
    places = np.array([(cell // side + 1) * (side + 1) + cell % side + 1 for cell in range(cells)])
    for first in numba.prange((count + piece - 1) // piece):
        board = np.zeros((side + 3) * (side + 1), np.int8)
        for game in range(first * piece, min(count, (first + 1) * piece)):
            start, verdict, played, fault, player = ends[game - 1] if game else 0, 5, 0, -1, 1
            for at in range(ends[game] - start):
                cell = moves[start + at]
                if cell == -1:
                    continue
                if verdict != 5 or at != played or not 0 <= cell < cells or board[places[cell]]:
                    verdict, fault = 6, at
                    break
                place, played = places[cell], played + 1
                board[place] = player
                if played >= 2 * length - 1:
                    for step in (1, side, side + 1, side + 2):
                        before, after = place - step, place + step
                        while board[before] == player:
                            before -= step
                        while board[after] == player:
                            after += step
                        if after - before > length * step:
                            verdict = 0 if player == 1 else 1
                player = -player
            for at in range(start, start + played):
                if len(boards):
                    boards[game, moves[at]] = board[places[moves[at]]]
                board[places[moves[at]]] = 0
            verdicts[game], illegal_at[game] = 4 if verdict == 5 and played == cells else verdict, fault
    return verdicts, illegal_at


def replay_with_numba(replay: Replay, games: NDArray[Any] | pl.Series, side: int) -> tuple[NDArray[Any], ...]:
    boards = np.zeros((len(games), side * side), np.int8)
    return boards.reshape(-1, side, side), *replay(*flattened(games), side, min(side, 5), boards)


def flattened(games: NDArray[Any] | pl.Series) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """All moves, and where each game's end."""
    if isinstance(games, np.ndarray):
        return games.reshape(-1), np.arange(1, len(games) + 1) * games.shape[1]
    return games.explode().to_numpy(), games.list.len().cast(pl.Int64).cum_sum().to_numpy()


def replay_with_polars(replay: Replay, file: str, side: int) -> dict[str, int]:
    if file.endswith("letters"):
        move = pl.element()
        column = move.str.head(1).replace_strict({chr(97 + index): index for index in range(side)})
        cell = (side - move.str.slice(1).cast(pl.Int32)) * side + column
        lines = pl.scan_csv(file, has_header=False, new_columns=["moves"])
        games = lines.select(pl.col("moves").str.extract_all("[a-z][0-9]+").list.eval(cell.cast(pl.Int32)))
    else:
        games = pl.scan_ndjson(file, schema={"moves": pl.List(pl.Int32)})
    moves = flattened(games.collect(engine="streaming")["moves"])
    counts = np.bincount(replay(*moves, side, min(side, 5), np.empty((0, 0), np.int8))[0])
    return {Verdict(code).name.lower().replace("_", "-"): int(count) for code, count in enumerate(counts) if count}


def extra_memory(way: Callable[[], tuple[NDArray[Any], ...]]) -> float:
    """By how many megabytes the resident size rises during a call, less the size of the result."""

    def kilobytes(key: str) -> int:
        return int(Path("/proc/self/status").read_text().split(key)[1].split()[0])

    # Memory that was freed earlier would otherwise be used again, and not be counted.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before, result = kilobytes("VmRSS:"), way()
    return ((kilobytes("VmHWM:") - before) * 1024 - sum(array.nbytes for array in result)) / 1e6


def print_replays(replay: Replay, runs: int) -> None:
    print("\n| games in memory | `xojudge.replay` | Numba ÷ xojudge | memory beyond the result |\n|---|---|---|---|")
    for side, count in [(3, 4_000_000), (15, 400_000)]:
        column = pl.read_ndjson(f"{side}-games", schema={"moves": pl.List(pl.Int64)}, n_rows=count)["moves"]
        array = np.full((count, side * side), -1)
        array[np.arange(side * side) < column.list.len().to_numpy()[:, None]] = column.explode().to_numpy()
        sources = {"int16 array": array.astype(np.int16), "int64 array": array, "polars column": column}
        for name, games in sources.items():
            ours = partial(xojudge.replay, games, size=side, win_length=min(side, 5), threads=2)
            ways: list[Callable[[], Any]] = [ours, partial(replay_with_numba, replay, games, side)]
            # polars gives memory back in its own time, which can hide the rise in one call.
            memory = max(extra_memory(ours) for _ in range(runs))
            print_row(f"{count:,} of {side}×{side}, {name}", ways, runs, f"{memory:.0f} MB")


def print_row(name: str, ways: list[Callable[[], Any]], runs: int, *more: str) -> None:
    """xojudge's way is the first. The first round checks the results, and warms up."""
    ours, *others = (way() for way in ways)
    for other in others:
        np.testing.assert_equal(ours, other, f"{name}: the results differ")
    times: list[list[float]] = [[] for _ in ways]
    for _ in range(runs):
        for way, taken in zip(ways, times, strict=True):
            start = time.perf_counter()
            way()
            taken.append(time.perf_counter() - start)
    own, *peers = map(statistics.median, times)
    print(
        "|",
        " | ".join([name, f"{own * 1000:.0f} ms", *(f"{peer / own:.1f}" for peer in peers), *more]),
        "|",
        flush=True,
    )


def main() -> None:
    runs = min(int(sys.argv[1]), 5)
    print(
        f"\n| counting verdicts | xojudge | polars {pl.__version__} ÷ xojudge | DuckDB {duckdb.__version__} ÷ xojudge |"
    )
    print("|---|---|---|---|")
    tables: list[tuple[str, Symbols]] = [("letters", ("x", "o", "b")), ("numbers", (1, -1, 0))]
    for file, symbols in tables:
        ways: list[Callable[[], Any]] = [
            partial(way, file, symbols) for way in (with_xojudge, with_polars, with_duckdb)
        ]
        print_row(f"Nine columns of {file}", ways, runs)

    print("\n| replaying games | xojudge | polars and Numba ÷ xojudge |\n|---|---|---|")
    replay = numba.njit(parallel=True)(replay_loop)
    for name, file, side, place in [
        ("3×3, JSON Lines", "3-games", 3, "--moves=moves"),
        ("15×15, JSON Lines", "15-games", 15, "--moves=moves"),
        ("15×15, letters", "15-letters", 15, "--input-format=moves"),
    ]:
        ours = partial(stats, place, f"--size={side}", f"--win-length={min(side, 5)}", file)
        print_row(name, [ours, partial(replay_with_polars, replay, file, side)], runs)

    print(f"\n| random int8 boards | `xojudge.judge` | Numba {numba.__version__} ÷ xojudge |\n|---|---|---|")
    with_numba = numba.njit(parallel=True)(loop)
    for count, side, length in [(10_000_000, 3, 3), (400_000, 15, 5)]:
        boards = np.random.default_rng(0).integers(-1, 2, (count, side, side), np.int8)
        ways = [partial(xojudge.judge, boards, win_length=length, threads=2), partial(with_numba, boards, length)]
        print_row(f"{count:,} of {side}×{side}, g {length}", ways, runs)
    print_replays(replay, runs)


if __name__ == "__main__":
    main()
