"""Arrays of every kind are judged as a plain judge would."""

import itertools
import multiprocessing
import signal
import sys
import threading
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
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
NESTED = ALL.reshape(-1, 3, 3).tolist()
WITH_NULLS = np.where(ALL == 0, None, ALL).reshape(-1, 3, 3).tolist()
LETTERS = np.array([None, "x", "o"])[ALL]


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
        (pd.Series(np.array(list(".xo"), "S1")[ALL].tolist()), "xo."),
        *[(column(NESTED), (1, -1, 0)) for column in [pd.Series, pl.Series, pa.array]],
        *[(frame({"board": NESTED}), (1, -1, 0)) for frame in [pd.DataFrame, pl.DataFrame, pa.table]],
        (pd.Series(list(ALL.reshape(-1, 3, 3))), (1, -1, 0)),
        (pa.array(NESTED).to_pandas(), (1, -1, 0)),
        (pa.array(NESTED).to_pandas().tolist(), (1, -1, 0)),
        (pa.array(NESTED).to_pandas(types_mapper=pd.ArrowDtype), (1, -1, 0)),
        (pa.chunked_array([[], NESTED[-1:] + NESTED[:7], NESTED[7:]], pa.array(NESTED).type)[1:], (1, -1, 0)),
        (pl.Series(ALL.reshape(-1, 3, 3)), (1, -1, 0)),
        (pl.Series(np.array(list(".xo"))[NESTED].tolist()), "xo."),
        *[(pl.Series(WITH_NULLS), (1, -1, null)) for null in [None, np.nan]],
        (pa.array(WITH_NULLS).to_pandas(types_mapper=pd.ArrowDtype), (1, -1, pd.NA)),
        (pd.DataFrame(ALL).astype("Int8").replace(0, pd.NA), (1, -1, pd.NA)),
        *[(pd.DataFrame(LETTERS).astype(kind), ("x", "o", pd.NA)) for kind in ["string", "category"]],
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


def test_no_boards_of_a_larger_size():
    for boards in [[], *[pl.Series([], dtype=kind) for kind in [pl.Array(pl.Int8, (15, 15)), pl.List(pl.Int8)]]]:
        assert xojudge.judge(boards, win_length=5).shape == (0,)
    assert xojudge.tactics(pl.Series([], dtype=pl.Array(pl.Int8, 225)), win_length=5).wins.shape == (0, 225)


class OwnBoard:
    def __init__(self, cells):
        self.cells = cells

    def __array__(self, *_, **__):
        return self.cells


@pytest.mark.parametrize("kind", [pd.DataFrame, lambda cells: pl.DataFrame(cells, orient="row"), OwnBoard, memoryview])
def test_each_object_in_a_column_is_converted_as_numpy_would(kind):
    column = np.fromiter([kind(np.array([[1, 1, 0], [-1, -1, 0], [0, 0, 0]]))], object)
    assert xojudge.analyse(column).best[0].nonzero()[0].tolist() == [2]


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
        (lambda: xojudge.judge(pl.Series(["xxxoo...."]), symbols="xo."), "split text"),
        (lambda: xojudge.judge(pl.LazyFrame({"board": NESTED[:1]})), "collect"),
        (lambda: xojudge.judge(np.zeros((1, 2, 8))), "must be square, and these are 2×8"),
        (lambda: xojudge.judge(np.zeros((5, 42))), "must be square, and 42 cells"),
        (lambda: xojudge.judge(pl.Series(np.zeros((5, 6, 7)).tolist())), "must be square, and these are 6×7"),
        (lambda: xojudge.judge(pl.Series([NESTED[0], [[0] * 3, [0] * 2, [0] * 4]])), "board 1, found a list of 2"),
        (lambda: xojudge.judge(pd.Series([NESTED[0], NESTED[0], [0] * 3])), "board 2"),
        (lambda: xojudge.judge(pa.array([NESTED[0], None])), "board 1"),
        (lambda: xojudge.judge(pd.Series([None, NESTED[0]])), "missing"),
        (lambda: xojudge.judge(pd.Series([[0] * 9, [[0, 0]] * 9])), "board 1"),
        (lambda: xojudge.judge(pl.Series([[0] * 9, [[0] * 3] * 3], dtype=pl.Object)), "board 1"),
        (lambda: xojudge.judge(pd.DataFrame([[0] * 9, [0, None] + [0] * 7], dtype="Int8")), "board 1, cell 1 .*<NA>"),
        (lambda: xojudge.judge([[0] * 8 + [pd.NA]], symbols=(1, np.nan, 0)), "board 0, cell 8 .*<NA>"),
        (lambda: xojudge.judge(ALL, symbols=(1, pd.NA, pd.NA)), "different"),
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


@pytest.mark.parametrize("side", [4, 9, 16, 25])
@pytest.mark.parametrize("function", [xojudge.judge, xojudge.analyse, xojudge.tactics])
def test_one_board_that_is_taken_for_many_gets_a_warning(side, function):
    board, root = np.zeros((side, side), np.int8), round(side**0.5)
    with pytest.warns(UserWarning, match=rf"in a list, .* \({side}, {root}, {root}\)") as caught:
        function(board, win_length=2)
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        function([board], win_length=2), function(board.reshape(side, root, root), win_length=2)


@pytest.mark.parametrize("kind", [np.int8, np.int64])
def test_a_cell_that_another_thread_changes_spoils_no_other_board(kind):
    boards, is_over = np.zeros((100_000, 9), kind), threading.Event()

    def change():
        while not is_over.is_set():
            # NumPy lets go of the interpreter's lock for this, and it writes the cell over and over.
            np.lib.stride_tricks.as_strided(boards[7], (100_000,), (0,))[:] = values

    values, thread = np.resize(np.array([5, 0], kind), 100_000), threading.Thread(target=change)
    thread.start()
    try:
        for _ in range(600):
            try:
                assert (xojudge.judge(boards, threads=1) == Verdict.NOT_OVER).all()
            except ValueError as error:
                assert str(error).endswith("board 7, cell 0 (row 0, column 0), found 5")
    finally:
        is_over.set()
        thread.join()


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_call_after_fork():
    boards = np.tile(ALL, (30, 1))
    verdicts = xojudge.judge(boards, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert (pool.apply_async(xojudge.judge, [boards], {"threads": 2}).get(60) == verdicts).all()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer signal")
@pytest.mark.parametrize(
    "call",
    [
        lambda: xojudge.judge(np.broadcast_to(np.int8(0), (10**6, 1000, 1000)), win_length=5),
        lambda: xojudge.replay(np.broadcast_to(np.int8(-1), (10**6, 10**6))),
        lambda: xojudge.edge_cases(1024, 5),
    ],
)
def test_a_signal_ends_a_long_call(call):
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    with pytest.raises(KeyboardInterrupt):
        call()
