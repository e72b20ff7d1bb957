"""What `append` writes is loaded by the library that wrote its input, with each value under its own title."""

import io
import json
import subprocess
import sys

import arff
import pandas as pd
import polars as pl
import pytest
import scipy.io.arff

BOARDS = ["XXXOO....", "XO.......", "XX......."]
ADDED = {
    "verdict": ["x-wins", "not-over", "not-over"],
    "to_move": [None, "x", None],
    "value": ["x-wins", "x-wins", None],
    "best": [None, "3 4 6", None],
}
CELLS = {f"c{cell}": [board[cell] for board in BOARDS] for cell in range(9)}
OTHERS = {"note": ["it's, a", 'say "x"', "ok"], "last": ["a", "b", None]}
TABLES = [{"board": BOARDS, **OTHERS}, {"pos": BOARDS}, {"turn": ["o", "x", "o"], **CELLS}, {**OTHERS, **CELLS}]


def append(text, *options):
    command = [sys.executable, "-m", "xojudge", "--output-format", "append", *options]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def assert_holds(loaded, table):
    expected = table | ADDED
    assert {title: [None if pd.isna(value) else value for value in loaded[title]] for title in expected} == expected


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("index", [{"index": False}, {}, {"index_label": False}])
def test_pandas(table, separator, index):
    text = pd.DataFrame(table).to_csv(sep=separator, **index)
    assert_holds(
        pd.read_csv(io.StringIO(append(text, "--analyse", "--strict", "--separator", separator)), sep=separator), table
    )


@pytest.mark.parametrize("table", TABLES)
def test_polars(table):
    frame = pl.DataFrame(table)
    assert_holds(pl.read_csv(append(frame.write_csv(), "--analyse", "--strict").encode()), table)
    loaded = pl.read_ndjson(append(frame.write_ndjson(), "--analyse", "--strict").encode()).to_dict(as_series=False)
    assert_holds(loaded | {"best": [best and " ".join(map(str, best)) for best in loaded["best"]]}, table)


@pytest.mark.parametrize("table", TABLES)
def test_liac_arff(table):
    rows = [list(row) for row in zip(*table.values(), strict=True)]
    text = arff.dumps({"relation": "games", "attributes": [(title, "STRING") for title in table], "data": rows})
    loaded = arff.loads(append(text, "--analyse", "--strict"))
    assert_holds(pd.DataFrame(loaded["data"], columns=[title for title, _ in loaded["attributes"]]), table)


def test_scipy_arff():
    rows = [list(board) for board in BOARDS]
    text = arff.dumps({"relation": "games", "attributes": [(title, list("XO.")) for title in CELLS], "data": rows})
    loaded, _ = scipy.io.arff.loadarff(io.StringIO(append(text, "--strict")))
    assert [verdict.decode() for verdict in loaded["verdict"]] == ADDED["verdict"]


def test_json_with_nan():
    record = json.loads(append(json.dumps({"board": BOARDS[0], "score": float("-inf")}), "--strict"))
    assert record == {"board": BOARDS[0], "score": float("-inf"), "verdict": "x-wins"}
