"""`read`, the command, and the examples in the docstrings."""

import doctest
import gzip
import importlib.metadata
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import xojudge
from xojudge import _api

BOARD = [[1, 1, 1], [-1, -1, 0], [0, 0, 0]]


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, **options):
        (tmp_path / "games").write_bytes(gzip.compress(text.encode()))
        return xojudge.read(tmp_path / "games", **options)

    return write_and_read


def test_every_format_and_option(read):
    for text in ["3 3\nXXX\nOO\n\n", "id,board\n1,XXXOO....\n", '{"board":"XXXOO...."}\n', "XXX\nOO.\n...\n"]:
        assert read(text).tolist() == [BOARD]
    for columns in ["b..j", "2-10", (2, 10)]:
        assert read("a,b,c,d,e,f,g,h,i,j\n2,1,1,1,2,2,0,0,0,0\n", symbols=(1, 2, 0), columns=columns).tolist() == [
            BOARD
        ]
    assert read("1,101010110\n", input_format="complete").tolist() == [[[1, -1, 1], [-1, 1, -1], [1, 1, -1]]]
    assert read("0\n").shape == (0, 3, 3)


def test_the_separator_and_the_header(read):
    assert read("XO.......:b\nXXXOO....:1\n", separator=":", header=1, columns=1).tolist() == [BOARD]
    for separator in ["\t", "tab"]:
        assert read("7\tXXXOO....\n", separator=separator, header="none").tolist() == [BOARD]
    for options in [{"header": 0}, {"header": "first"}, {"separator": "::"}, {"separator": '"'}]:
        with pytest.raises(ValueError, match=next(iter(options))):
            read("XXXOO....\n", **options)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's named pipes")
@pytest.mark.parametrize("sent", [None, b"", b"XO.......\n" * 5000], ids=["no writer", "silent", "paused"])
def test_a_signal_ends_the_wait_for_a_pipe_and_no_reader_stays(tmp_path, sent):
    os.mkfifo(pipe := tmp_path / "pipe")
    if sent is not None:
        os.write(writer := os.open(pipe, os.O_RDWR), sent)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    # As polars does with Ctrl-C, this has the system go on with a call that the signal broke into.
    signal.siginterrupt(signal.SIGALRM, False)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    with pytest.raises(KeyboardInterrupt):
        xojudge.read(pipe)
    if sent is not None:
        os.close(writer)
    threading.Thread(target=pipe.write_text, args=["XXXOO....\n"]).start()
    assert xojudge.read(pipe).tolist() == [BOARD]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's named pipes")
@pytest.mark.parametrize(
    "program",
    [
        # A call through PyDLL keeps the interpreter's lock, and this write cannot end unless the reading goes on.
        """
def write(text=b"XO.......\\n" * 500_000):
    pipe = os.open("pipe", os.O_WRONLY)
    time.sleep(0.2)
    ctypes.PyDLL(None).write(pipe, text, len(text))
    os.close(pipe)
threading.Thread(target=write).start()
assert len(read("pipe")) == 500_000
""",
        """
os.open("pipe", os.O_RDWR)
for _ in range(50):
    threading.Thread(target=read, args=["pipe"], daemon=True).start()
    time.sleep(0.002)
""",
    ],
    ids=["beside a thread that keeps the lock", "on daemon threads at the exit"],
)
def test_reading_needs_no_turn_in_the_interpreter(tmp_path, program):
    os.mkfifo(tmp_path / "pipe")
    imports = "import ctypes, os, threading, time; from xojudge import read"
    subprocess.run([sys.executable, "-c", imports + program], cwd=tmp_path, timeout=60, check=True)


def test_boards_are_read_whoever_has_won(read):
    assert read("XXXOOO...\n" * 50).shape == (50, 3, 3)
    assert read("XXXXOOOO........\n").shape == (1, 4, 4)


def test_faults_and_doubts(read, tmp_path):
    with pytest.raises(ValueError, match=r"games:51:3: expected x, o or an empty cell, found `\?`"):
        read("XXXOOO...\n" * 50 + "XO?......\n")
    with pytest.raises(ValueError, match="games:5:1: expected boards of one size"):
        read("3 3\n\n\n\n4 3\n\n\n\n\n")
    with pytest.raises(ValueError, match="input_format"):
        read("", input_format="csv")
    with pytest.raises(FileNotFoundError):
        xojudge.read(tmp_path / "absent")
    with pytest.warns(UserWarning, match="--columns 2-10"):
        read("x,x,x,o,o,,,,,\n")


def test_the_command_is_installed():
    command = Path(sys.executable).with_name("xojudge")
    done = subprocess.run([command], input="XXXOO....\nXO?......\n", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "The winner is X.\n")
    assert xojudge.__version__ in subprocess.check_output([command, "--version"], text=True)


def test_each_run_in_one_process_has_its_own_arguments():
    program = """if True:
        import subprocess
        from xojudge._native import run_command_line
        for words in ["--version", "gen complete --games 1", "--bad", "test complete -- true", "test play -- true"]:
            child = subprocess.Popen(["sleep", "60"])
            print("status", run_command_line(["xojudge", *words.split()]), child.poll(), flush=True)
            child.kill()
    """
    lines = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.splitlines()
    assert [line for line in lines if line.startswith(("status", "Repeat"))] == [
        *["status 0 None", "status 0 None", "status 2 None"],
        *[
            "Repeat: xojudge test complete -- true",
            "status 1 None",
            "Repeat: xojudge test play -- true",
            "status 1 None",
        ],
    ]


def test_the_wheel_describes_itself():
    package, root = importlib.metadata.distribution("xojudge"), Path(__file__).parents[2]
    assert "xojudge.replay" in package.read_text("METADATA") and package.metadata.get_all("Classifier")
    for name in ["LICENSE-MIT", "LICENSE-APACHE"]:
        assert package.read_text(f"licenses/{name}") == (root / name).read_text()
    assert "-linux_" not in package.read_text("WHEEL")


def test_the_readmes_example_runs():
    assert doctest.testfile("../README.md") == (0, 4)


@pytest.mark.parametrize("module", [xojudge, _api])
def test_the_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted > 0 and failed == 0
