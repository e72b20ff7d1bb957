"""`replay`, `tactics` and `edge_cases`, against OpenSpiel and against trying every cell."""

import json
import multiprocessing
import random
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyspiel
import pytest

import xojudge
from xojudge import Verdict

# Each list, its verdict, its first illegal move, and the moves that are on its board.
GAMES = [
    ([0, 3, 1, 4, 2], Verdict.X_WINS, -1, [0, 3, 1, 4, 2]),
    ([], Verdict.NOT_OVER, -1, []),
    ([4, 0, -1, -1], Verdict.NOT_OVER, -1, [4, 0]),
    ([4, 0, None, -1, None], Verdict.NOT_OVER, -1, [4, 0]),
    ([4, 0, 8, 2, 1, 7, 6, 3, 5], Verdict.DRAW, -1, [4, 0, 8, 2, 1, 7, 6, 3, 5]),
    ([4, -1, 0], Verdict.INVALID, 2, [4]),
    ([None, None, 0], Verdict.INVALID, 2, []),
    ([4, 9, 0], Verdict.INVALID, 1, [4]),
    ([4, -2], Verdict.INVALID, 1, [4]),
    ([4, 0, 4], Verdict.INVALID, 2, [4, 0]),
    ([0, 3, 1, 4, 2, 5], Verdict.INVALID, 5, [0, 3, 1, 4, 2]),
    (None, Verdict.INVALID, 0, []),
]
LISTS = [game[0] for game in GAMES]
PADDED = [moves + [None] * (9 - len(moves)) for moves in LISTS[:-1]]
FLOATS = np.array(PADDED, float)
ARRAY = np.nan_to_num(FLOATS, nan=-1).astype(np.int64)


def board_after(moves, side=3, first=1):
    board = np.zeros(side * side, np.int8)
    board[moves[::2]], board[moves[1::2]] = first, -first
    return board.reshape(side, side)


def assert_are_the_games(found, count):
    _, verdicts, illegal_at, legal = zip(*GAMES[:count], strict=True)
    assert (found.verdict.tolist(), found.illegal_at.tolist()) == (list(verdicts), list(illegal_at))
    assert np.array_equal(found.boards, [board_after(moves) for moves in legal])
    assert [array.dtype for array in found] == [np.int8, np.uint8, np.int32]


@pytest.mark.parametrize(
    "moves",
    [
        LISTS,
        tuple(None if moves is None else tuple(moves) for moves in LISTS),
        [moves and [pd.NA if cell is None else np.int8(cell) for cell in moves] for moves in LISTS],
        pd.Series(LISTS),
        pd.Series(LISTS, range(len(LISTS), 0, -1)).where(lambda games: games.notna(), np.nan),
        pd.Series(LISTS, dtype=pd.ArrowDtype(pa.list_(pa.int16()))),
        pd.DataFrame({"moves": LISTS}),
        pa.array(LISTS).to_pandas(),
        *[pl.Series(LISTS, dtype=pl.List(kind)) for kind in [pl.Int8, pl.Int64, pl.Float32]],
        pl.concat([pl.Series([[8], *LISTS[:3]]), pl.Series(LISTS[3:], dtype=pl.List(pl.Int64))], rechunk=False)[1:],
        pl.DataFrame({"moves": pl.Series(LISTS)}),
        pl.Series([[8] * 9, *PADDED, None], dtype=pl.Array(pl.Int32, 9))[1:],
        *[pa.array([[8], *LISTS], kind(pa.int32()))[1:] for kind in [pa.list_, pa.large_list, pa.list_view]],
        pa.array([[8] * 9, *PADDED, None], pa.list_(pa.int8(), 9))[1:],
        pa.chunked_array([LISTS[:2], [], LISTS[2:]], pa.list_(pa.int64())),
        pa.table({"moves": LISTS}),
        *[ARRAY.astype(kind) for kind in ["i1", "i2", ">i4", "i8", "f2", ">f8", object]],
        FLOATS,
        np.asfortranarray(ARRAY),
        np.pad(ARRAY, [(0, 0), (0, 2000)], constant_values=-1),
        np.ma.masked_equal(ARRAY, -1).astype(np.uint8),
        list(np.ma.masked_equal(ARRAY, -1).astype(np.uint8)),
        pd.DataFrame(FLOATS).astype("Int8"),
        pl.DataFrame(PADDED, orient="row"),
    ],
    ids=lambda moves: type(moves).__name__,
)
def test_each_way_to_hold_games(moves):
    assert_are_the_games(xojudge.replay(moves), len(moves))


def test_no_number_wraps_round_onto_the_board():
    for moves in [
        *[np.array([[4, cell]]) for cell in [256, 1 << 16, 1 << 32, -(1 << 63), 0.5, 1e30, np.inf]],
        *[np.array([[4, np.iinfo(kind).max]], kind) for kind in ["u1", "u2", "u4", "u8"]],
        pl.Series([[4, 255, None]], dtype=pl.List(pl.UInt8)),
        [[4, 10**30]],
    ]:
        assert xojudge.replay(moves).illegal_at.tolist() == [1]


def test_no_games_and_no_moves():
    for moves in [
        [],
        np.empty((0, 9)),
        pl.Series([], dtype=pl.List(pl.Int8)),
        pa.chunked_array([], pa.list_(pa.int8())),
    ]:
        assert xojudge.replay(moves, size=4, win_length=3).boards.shape == (0, 4, 4)
    for moves in [[[], []], np.empty((2, 0), int), pl.Series([[], []]), pa.array([[None], []])]:
        assert xojudge.replay(moves).verdict.tolist() == [Verdict.NOT_OVER] * 2
    for moves in [[None, None], pl.Series([None, None]), pa.array([None, None]), pd.Series([np.nan] * 2)]:
        assert xojudge.replay(moves).verdict.tolist() == [Verdict.INVALID] * 2


def test_who_starts_and_whether_overlines_win():
    moves, rules = [0, 10, 1, 14, 3, 20, 2], {"size": 5, "win_length": 3}
    games = xojudge.replay([moves], first="o", **rules)
    assert games.verdict[0] == Verdict.O_WINS and np.array_equal(games.boards[0], board_after(moves, 5, -1))
    assert xojudge.replay([moves], overlines=False, **rules).verdict[0] == Verdict.NOT_OVER
    assert xojudge.judge(games.boards, win_length=3, overlines=False)[0] == Verdict.NOT_OVER
    assert xojudge.analyse(games.boards, win_length=3, overlines=False).to_move[0] == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: xojudge.replay([4, 0, 8]), "game 0, found 4; .* single game"),
        (lambda: xojudge.replay(np.arange(5)), "single game"),
        (lambda: xojudge.replay(pl.Series([4, 0])), "single game"),
        (lambda: xojudge.replay(pd.Series([[4], "4 0 8"])), "game 1, found '4 0 8'"),
        (lambda: xojudge.replay([[4], [], [0, "h8"]]), "game 2, move 1, found 'h8'"),
        (lambda: xojudge.replay([[[1, 1]]]), "game 0, move 0, .* row \\* size \\+ column"),
        (lambda: xojudge.replay(pl.Series([[], [[1, 1]]])), "game 1, move 0, .* row \\* size \\+ column"),
        (lambda: xojudge.replay(np.ones((2, 9), bool)), "found True"),
        (lambda: xojudge.replay(np.zeros((2, 9, 2))), r"\(N, L\), found \(2, 9, 2\)"),
        (lambda: xojudge.replay(None), "found None"),
        (lambda: xojudge.replay([], size=15), "need a win_length"),
        (lambda: xojudge.replay([], size=1025, win_length=5), "size from 2 to 1024"),
        (lambda: xojudge.replay([], first="y"), "player"),
        (lambda: xojudge.replay([], overlines="no"), "overlines"),
        (lambda: xojudge.replay([], threads=0), "threads"),
        (lambda: xojudge.edge_cases(4, 5), "win_length"),
    ],
)
def test_each_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("name", "side", "length"),
    [("tic_tac_toe", 3, 3), ("gomoku", 15, 5), ("mnk(m=4,n=4,k=3)", 4, 3), ("mnk(m=9,n=9,k=5)", 9, 5)],
)
def test_open_spiel_agrees(name, side, length):
    """Its games are whole, cut short, or have one more move, which it may or may not allow."""
    game, dice, lists, expected, movers = pyspiel.load_game(name), random.Random(0), [], [], []
    for _ in range(3000):
        state, moves = game.new_initial_state(), dice.sample(range(side**2), side**2)
        for cell in moves[: dice.choice([side**2, dice.randrange(side**2)])]:
            if not state.is_terminal():
                state.apply_action(cell)
        moves, illegal_at = state.history() + [dice.randrange(side**2 + 1)] * dice.randrange(2), -1
        for cell in moves[len(state.history()) :]:
            if cell in state.legal_actions():
                state.apply_action(cell)
            else:
                illegal_at = len(moves) - 1
        verdict = {1: Verdict.X_WINS, -1: Verdict.O_WINS, 0: Verdict.DRAW}[round(state.returns()[0])]
        verdict = Verdict.INVALID if illegal_at >= 0 else verdict if state.is_terminal() else Verdict.NOT_OVER
        lists.append(moves)
        expected.append((board_after(state.history(), side), verdict, illegal_at))
        movers.append(0 if state.is_terminal() else 1 - 2 * state.current_player())
    boards, verdicts, _ = columns = list(zip(*expected, strict=True))
    assert len(set(verdicts)) >= 4
    for moves in [lists, pl.Series(lists), np.array([moves + [-1] * (side**2 + 1 - len(moves)) for moves in lists])]:
        assert all(map(np.array_equal, xojudge.replay(moves, size=side, win_length=length), columns))

    facts = xojudge.analyse(boards, win_length=length, first="x")
    assert facts.reachable.all() and facts.to_move.tolist() == movers
    options = f"--input-format moves --size {side} --win-length {length} --keep-going --output-format jsonl".split()
    text = "\n".join(map(str, lists))
    done = subprocess.run([sys.executable, "-m", "xojudge", *options], input=text, capture_output=True, text=True)
    names = [json.loads(line)["verdict"].upper().replace("-", "_") for line in done.stdout.splitlines()]
    assert names == [verdict.name for verdict in verdicts]


def wins_at(board, cell, player, length, overlines):
    def run(row, column, down, right):
        is_own = 0 <= row + down < len(board) > column + right >= 0 and board[row + down][column + right] == player
        return 1 + run(row + down, column + right, down, right) if is_own else 0

    place = divmod(cell, len(board))
    runs = [run(*place, *step) + 1 + run(*place, -step[0], -step[1]) for step in [(0, 1), (1, 0), (1, 1), (1, -1)]]
    return board[place[0]][place[1]] == 0 and (length in runs or (overlines and max(runs) > length))


@pytest.mark.parametrize(
    ("side", "length", "options"),
    [(3, 3, {}), (3, 3, {"first": "o"}), (4, 3, {"to_move": "o"}), (7, 4, {"overlines": False}), (15, 5, {})],
)
def test_tactics_are_those_found_by_trying_every_cell(side, length, options):
    boards = xojudge.edge_cases(side, length)[:: side // 3]
    boards = np.concatenate([boards, -boards, abs(boards)])[:: side // 3]
    found = xojudge.tactics(boards, win_length=length, **options)
    movers = xojudge.analyse(boards, win_length=length, **options).to_move.tolist()
    for cells, sign in [(found.wins, 1), (found.blocks, -1)]:
        rules = (length, options.get("overlines", True))
        assert cells.dtype == bool and cells.any()
        assert cells.tolist() == [
            [mover != 0 and wins_at(board, cell, sign * mover, *rules) for cell in range(side**2)]
            for board, mover in zip(boards.tolist(), movers, strict=True)
        ]


@pytest.mark.parametrize(("side", "length", "overlines"), [(3, 3, True), (9, 5, True), (9, 5, False)])
def test_edge_cases_are_the_commands_with_fewest_stones_first(side, length, overlines):
    options = [f"--size={side}", f"--win-length={length}", *["--no-overlines"] * (not overlines)]
    lines = subprocess.check_output([sys.executable, "-m", "xojudge", "gen", "play", "--edge-cases", *options])
    texts = sorted((json.loads(line)["board"] for line in lines.splitlines()), key=lambda text: -text.count("."))
    boards = xojudge.edge_cases(side, length, overlines=overlines)
    assert boards.dtype == np.int8 and boards.shape[1:] == (side, side)
    assert ["".join(".XO"[cell] for cell in board.flat) for board in boards] == texts


def test_many_games_take_little_memory_beyond_their_result():
    array = np.tile(ARRAY, (300_000, 1))
    for moves in [array, array.astype(np.float32), np.asfortranarray(array), pl.Series(array).arr.to_list()]:
        tracemalloc.start()
        found = xojudge.replay(moves)
        assert tracemalloc.get_traced_memory()[1] - sum(result.nbytes for result in found) < 64e6
        tracemalloc.stop()
        assert all((result.reshape(300_000, -1) == result[: len(ARRAY)].ravel()).all() for result in found)


def test_nor_do_lists_with_much_padding():
    lists = [[0, 3, 1, 4, 2] + [None] * 95] * 60_000
    for moves in [lists, pa.array(lists), pa.array(lists).to_pandas()]:
        tracemalloc.start()
        assert (xojudge.replay(moves).verdict == Verdict.X_WINS).all()
        assert tracemalloc.get_traced_memory()[1] < 64e6
        tracemalloc.stop()


COLUMN = pl.Series(LISTS * 10_000)


def replay_the_column():
    return xojudge.replay(COLUMN, threads=2).verdict


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_polars_column_after_fork():
    verdicts = replay_the_column()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert (pool.apply_async(replay_the_column).get(60) == verdicts).all()
