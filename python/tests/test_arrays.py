"""Arrays of every kind are judged as a plain judge would."""

import itertools
import multiprocessing
import signal
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import xojudge
from xojudge import Verdict

ALL = np.array(list(itertools.product([1, -1, 0], repeat=9)), np.int8)


def lines(board, player, length):
    side = len(board)
    return sum(
        all(
            0 <= c + right * at < side and r + down * at < side and board[r + down * at][c + right * at] == player
            for at in range(length)
        )
        for r, c, (down, right) in itertools.product(range(side), range(side), [(0, 1), (1, 0), (1, 1), (1, -1)])
    )


def plain(board, length):
    x, o = lines(board, 1, length), lines(board, -1, length)
    if x or o:
        return Verdict.INVALID if x and o else Verdict.X_WINS if x else Verdict.O_WINS
    return Verdict.NOT_OVER if any(0 in row for row in board) else Verdict.DRAW


EXPECTED = [plain(board, 3) for board in ALL.reshape(-1, 3, 3).tolist()]


@pytest.mark.parametrize("threads", [None, 1, 3])
def test_every_small_board(threads):
    assert xojudge.judge(np.tile(ALL, (100, 1)), threads=threads).tolist() == EXPECTED * 100


@pytest.mark.parametrize(("side", "length"), [(2, 2), (4, 3), (8, 4), (9, 5), (15, 5), (33, 6)])
def test_larger_boards(side, length):
    boards = np.random.default_rng(side).integers(-1, 2, (60, side, side), np.int8)
    assert xojudge.judge(boards, win_length=length).tolist() == [plain(board, length) for board in boards.tolist()]


@pytest.mark.parametrize(
    ("boards", "symbols"),
    [
        *[(ALL.astype(kind), (1, -1, 0)) for kind in ["i2", ">i4", "i8", "f2", ">f4", "f8", object]],
        *[((ALL % 3).astype(kind), (1, 2, 0)) for kind in ["u1", "u8", "i1"]],
        *[(np.array(list(".xo"), kind)[ALL], "xo.") for kind in ["U1", "S1", object]],
        (np.where(ALL == 0, np.nan, ALL), (1, -1, np.nan)),
        (np.asfortranarray(ALL), (1, -1, 0)),
        (np.repeat(ALL, 2, axis=1)[:, ::2], (1, -1, 0)),
        (ALL.reshape(-1, 3, 3)[:, ::-1], (1, -1, 0)),
        (ALL.tolist(), (1, -1, 0)),
        (pd.DataFrame(ALL), (1, -1, 0)),
        (pd.Series(list(ALL)), (1, -1, 0)),
    ],
)
def test_each_type_and_layout(boards, symbols):
    verdicts = xojudge.judge(boards, symbols=symbols)
    assert verdicts.dtype == np.uint8 and verdicts.tolist() == EXPECTED


def test_no_array_is_copied_whole(tmp_path):
    np.save(tmp_path / "boards.npy", np.zeros((4_000_000, 9), np.int8))
    for boards in [np.load(tmp_path / "boards.npy", mmap_mode="r"), np.zeros((4_000_000, 9), np.float32)]:
        tracemalloc.start()
        assert (xojudge.judge(boards) == Verdict.NOT_OVER).all()
        assert tracemalloc.get_traced_memory()[1] < 20e6
        tracemalloc.stop()


def test_no_boards():
    for boards in [[], np.empty((0, 9)), np.empty((0, 3, 3), np.int8)]:
        assert xojudge.judge(boards).shape == xojudge.judge_complete(boards).shape == (0,)
        assert xojudge.analyse(boards).best.shape == (0, 9)


def test_complete_boards():
    boards = np.array(list(itertools.product([1, 0], repeat=9)))
    counts = [(lines(board, 1, 3), lines(board, 0, 3)) for board in boards.reshape(-1, 3, 3).tolist()]
    verdicts = {(1, 0): Verdict.X_WINS, (0, 1): Verdict.O_WINS, (1, 1): Verdict.BOTH_WIN}
    for kind in [np.int8, bool]:
        assert xojudge.judge_complete(boards.astype(kind)).tolist() == [
            verdicts.get(pair, Verdict.NO_ONE_WINS) for pair in counts
        ]
    ordinary = [verdicts.get((min(x, 1), min(o, 1)), Verdict.NO_ONE_WINS) for x, o in counts]
    assert xojudge.judge_complete(boards, rules="at-least-one").tolist() == ordinary


def test_analysis_has_the_known_figures():
    facts = xojudge.analyse(ALL, first="x")
    assert facts.verdict.tolist() == EXPECTED and xojudge.analyse(ALL).reachable.sum() == 8533
    assert [(facts.value[facts.reachable] == value).sum() for value in (1, -1, 0)] == [2936, 1474, 1068]
    assert (facts.best.any(axis=1) == (facts.to_move != 0)).all() and not facts.best[ALL != 0].any()
    larger = xojudge.analyse(np.zeros((1, 16)), win_length=3, to_move="o")
    assert (larger.to_move.tolist(), larger.value, larger.best) == ([-1], None, None)


@pytest.mark.parametrize("kind", [np.int8, np.int64, np.float32])
def test_a_stray_value_is_placed(kind):
    boards = np.zeros((2_000_000, 3, 3), kind)
    boards[1_999_998, 1, 2] = 7
    with pytest.raises(ValueError, match=r"board 1999998, cell 5 \(row 1, column 2\), found 7"):
        xojudge.judge(boards)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: xojudge.judge(np.zeros(9)), "first axis"),
        (lambda: xojudge.judge(np.zeros((3, 3))), "shape"),
        (lambda: xojudge.judge(np.zeros((1, 2, 8))), "shape"),
        (lambda: xojudge.judge(pd.Series([[0] * 9, [0] * 4])), "board 1"),
        (lambda: xojudge.judge(np.zeros((1, 16))), "need a win_length"),
        (lambda: xojudge.judge(ALL, win_length=4), "from 2 to"),
        (lambda: xojudge.judge(ALL, symbols=(1, 1.0, 0)), "different"),
        (lambda: xojudge.judge(ALL, symbols=(1, 0)), "empty cell"),
        (lambda: xojudge.judge(ALL, threads=0), "threads"),
        (lambda: xojudge.judge([[257] * 9]), "found 257"),
        (lambda: xojudge.judge([[0.5] * 9]), "found 0.5"),
        (lambda: xojudge.judge(np.ma.masked_equal(ALL, 0)), "masked"),
        (lambda: xojudge.judge_complete(ALL), "found -1"),
        (lambda: xojudge.judge_complete(np.zeros((1, 16))), "3×3"),
        (lambda: xojudge.judge_complete(ALL, rules="any"), "rules"),
        (lambda: xojudge.analyse(ALL, first="y"), "player"),
    ],
)
def test_each_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_call_after_fork():
    boards = np.tile(ALL, (30, 1))
    verdicts = xojudge.judge(boards, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert (pool.apply_async(xojudge.judge, [boards], {"threads": 2}).get(60) == verdicts).all()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer signal")
def test_a_signal_ends_a_long_call():
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    with pytest.raises(KeyboardInterrupt):
        xojudge.judge(np.broadcast_to(np.int8(0), (10**6, 1000, 1000)), win_length=5)
