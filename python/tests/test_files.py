"""`read`, the command, and the examples in the docstrings."""

import doctest
import gzip
import subprocess
import sys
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


@pytest.mark.parametrize("module", [xojudge, _api])
def test_the_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted > 0 and failed == 0
