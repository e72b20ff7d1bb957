"""The part of `benchmark.py` that needs other packages: polars, DuckDB and Numba, on two threads.

The peers are timed inside their running process, and the command from its start.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

os.environ["POLARS_MAX_THREADS"] = os.environ["NUMBA_NUM_THREADS"] = "2"

import duckdb
import numba
import numpy as np
import polars as pl
from numpy.typing import NDArray

import xojudge

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
RESULTS = ["x-wins", "o-wins", "not-over", "draw", "invalid"]
Symbols = tuple[str, str, str] | tuple[int, int, int]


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


def replay_loop(cells: NDArray[np.int32], ends: NDArray[np.int64], side: int, length: int) -> NDArray[np.uint8]:
    """Each game's index in `RESULTS`. A board is cleared by taking its moves back, and is shared by many games."""
    results, piece = np.empty(len(ends), np.uint8), 4096
    for first in numba.prange((len(ends) + piece - 1) // piece):
        board = np.zeros(side * side, np.int8)
        for game in range(first * piece, min(len(ends), (first + 1) * piece)):
            start, result, played = ends[game - 1] if game else 0, 2, 0
            for cell in cells[start : ends[game]]:
                if result != 2 or not 0 <= cell < side * side or board[cell]:
                    result = 4
                    break
                board[cell], played = 1 + played % 2, played + 1
                for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
                    run = 1
                    for sign in (1, -1):
                        row, column = cell // side + sign * down, cell % side + sign * right
                        while 0 <= row < side and 0 <= column < side and board[row * side + column] == board[cell]:
                            run, row, column = run + 1, row + sign * down, column + sign * right
                    if run >= length:
                        result = board[cell] - 1
            for cell in cells[start : start + played]:
                board[cell] = 0
            results[game] = 3 if result == 2 and played == side * side else result
    return results


def replay_with_polars(replay: Callable[..., NDArray[np.uint8]], file: str, side: int) -> dict[str, int]:
    if file.endswith("letters"):
        move = pl.element()
        column = move.str.head(1).replace_strict({chr(97 + index): index for index in range(side)})
        cell = (side - move.str.slice(1).cast(pl.Int32)) * side + column
        lines = pl.scan_csv(file, has_header=False, new_columns=["moves"])
        games = lines.select(pl.col("moves").str.extract_all("[a-z][0-9]+").list.eval(cell.cast(pl.Int32)))
    else:
        games = pl.scan_ndjson(file, schema={"moves": pl.List(pl.Int32)})
    moves = games.collect(engine="streaming")["moves"]
    ends = moves.list.len().cast(pl.Int64).cum_sum().to_numpy()
    counts = np.bincount(replay(moves.explode().to_numpy(), ends, side, min(side, 5)))
    return {RESULTS[code]: int(count) for code, count in enumerate(counts) if count}


def print_row(name: str, ways: list[Callable[[], Any]], runs: int) -> None:
    """xojudge's way is the first. The first round checks the results, and warms up."""
    ours, *others = (way() for way in ways)
    if not all(np.all(ours == other) for other in others):
        raise SystemExit(f"{name}: the results differ")
    times: list[list[float]] = [[] for _ in ways]
    for _ in range(runs):
        for way, taken in zip(ways, times, strict=True):
            start = time.perf_counter()
            way()
            taken.append(time.perf_counter() - start)
    own, *peers = map(statistics.median, times)
    print(f"| {name} | {own * 1000:.0f} ms | {' | '.join(f'{peer / own:.1f}' for peer in peers)} |", flush=True)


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


if __name__ == "__main__":
    main()
