"""`scripts/spark.py` gives what one xojudge process would, on folders as Hadoop and Spark leave them."""

import gzip
import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from pyspark.sql import SparkSession

XOJUDGE = str(Path(sys.executable).with_name("xojudge"))
SCRIPT = Path(__file__).parents[2] / "scripts/spark.py"
GOMOKU = ["--size=15", "--win-length=5"]

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")


@pytest.fixture(scope="module")
def spark():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        # The script ends its session, and starting one takes seconds.
        patch.setattr(SparkSession, "__exit__", lambda *_: None)
        session = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
        yield session
        session.stop()


@pytest.fixture
def script(spark, monkeypatch, capsys):
    """Gives the status, and the report or the error."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", [str(SCRIPT), "--xojudge", XOJUDGE, *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            runpy.run_path(str(SCRIPT), run_name="__main__")
        printed = capsys.readouterr()
        return ending.value.code, json.loads(printed.out) if printed.out else printed.err

    return run


def xojudge(*arguments, text=None):
    return subprocess.run([XOJUDGE, *map(str, arguments)], input=text, stdout=subprocess.PIPE, text=True).stdout


def one_audit(parts, options):
    report = json.loads(xojudge("audit", "--json", *options, *parts))
    return {key: value for key, value in report.items() if key not in ("distinct", "pattern")}


def write(path, text):
    pack = {".gz": gzip.compress, ".zst": lambda text: pa.compress(text, "zstd", asbytes=True)}.get(path.suffix, bytes)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pack(text.encode()))
    return path


def test_games_with_labels(script, tmp_path):
    assert script("gen", "play", tmp_path, "--games=300", "--files=3", "--", *GOMOKU)[0] == 0
    write(tmp_path / "part-9", '{"moves":[4,4],"result":"draw"}\n{"moves":[4],"result":"x-wins"}\n')
    parts, options = sorted(tmp_path.iterdir()), ["--moves=moves", *GOMOKU, "--label=result"]
    expected = one_audit(parts, options)
    assert script("audit", tmp_path, "--", *options) == (1, expected)
    assert (expected["games"], expected["wrong"]) == (302, 2)
    options = ["--moves=moves", *GOMOKU, "--keep-going"]
    assert script("stats", tmp_path, "--", *options) == (1, json.loads(xojudge("stats", "--json", *options, *parts)))


@pytest.mark.parametrize("size", [["--size=3"], GOMOKU])
def test_positions_with_tactics_and_their_good_rows(script, tmp_path, size):
    games = xojudge("gen", "play", "--games=200", *size)
    header, *rows = xojudge("positions", "--moves=moves", *size, text=games).splitlines(keepends=True)
    folder, unreachable = tmp_path / "in", "0,0," + "XXO.X".ljust(len(rows[0].split(",")[2]), ".") + ",x,3,draw\n"
    (folder / "_split=train").mkdir(parents=True)
    (folder / "day=2").symlink_to(write(tmp_path / "elsewhere/part-0.csv", header + "".join(rows[1::3])).parent)
    parts = [
        write(folder / "_split=train/part-0.csv.gz", header + "".join(rows[::3])),
        folder / "day=2/part-0.csv",
        write(folder / "part-0.csv.zst", header + "".join(rows[2::3])),
        write(folder / "part-1.csv", header + unreachable),
    ]
    for name in ["part-2.csv", "part-3.csv.gz", "part-4.csv.zst"]:
        write(folder / name, header), write(folder / f"empty-{name}", "")
    for name in ["_SUCCESS", ".part-0.csv.crc", "part-5.csv._COPYING_", "_temporary/0/part-6.csv"]:
        write(folder / name, "?")

    options = ["--move=move", "--tactics", "--value=result", "--allow=value", *size]
    expected = one_audit(parts, options)
    assert expected["tactics"]["missed-win"] > 0 and "tactics" in expected["checked"]
    found = script("audit", folder, "--passed", tmp_path / "good", "--", *options, "--failed", tmp_path / "bad")
    assert found == (1, expected)

    status, good = script("audit", tmp_path / "good", "--", *options)
    assert (status, good["games"]) == (0, expected["games"] - expected["wrong"])
    assert script("audit", tmp_path / "bad", "--", *options)[1]["games"] == expected["wrong"]
    written = sorted(path.relative_to(tmp_path / "good") for path in (tmp_path / "good").rglob("*") if path.is_file())
    assert written == [part.relative_to(folder) for part in parts]


WIDE = "7," + "." * 225


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("id,board\n" + WIDE, "XO?......\n"),
        ("id,board\n" + WIDE, "id,board\nnothing,here\n"),
        ("id,board\n" + WIDE, "\nid,board\nnothing,here\n"),
        (WIDE, WIDE[:200]),
        (WIDE, "PAR1\x15\x04\x15\0\0\0PAR1"),
    ],
)
def test_a_part_that_cannot_be_read_fails_the_run_and_changes_no_file(script, tmp_path, good, bad):
    write(tmp_path / "in/part-0.csv", good + "\n"), write(tmp_path / "in/part-1.csv.zst", bad)
    of_another_job = write(tmp_path / "good/_temporary/part-0.csv", "")
    status, error = script("audit", tmp_path / "in", "--passed", tmp_path / "good", "--", *GOMOKU)
    assert status == 2 and "part-1.csv.zst:" in error
    assert sorted((tmp_path / "good").rglob("*")) == [of_another_job.parent, of_another_job]


def test_folders_and_options_that_would_lose_rows_are_refused(script, tmp_path):
    folder = write(tmp_path / "in/part-0.csv", "XO.......\n").parent
    for options, message in [
        (["--passed", folder / "good"], "a folder of its own"),
        (["--passed", tmp_path / "both", "--failed", tmp_path / "both"], "a folder of its own"),
        (["--passed", tmp_path], "holds files already"),
        (["--", "--junit=report.xml"], "write over"),
    ]:
        status, error = script("audit", folder, *options)
        assert status == 2 and message in error
    (folder / "again").symlink_to(folder)
    assert "is a link to a folder that holds it" in script("audit", folder)[1]
