from os import PathLike
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

__all__ = ["VERSION", "StrayCell", "analyse", "judge", "judge_complete", "read", "run_command_line"]

_Piece: TypeAlias = tuple[NDArray[np.int8], int, tuple[int, ...], int | None]

VERSION: str

class StrayCell(ValueError): ...

def judge(piece: _Piece, win_length: int) -> NDArray[np.uint8]: ...
def judge_complete(piece: _Piece, at_least_one: bool) -> NDArray[np.uint8]: ...
def analyse(piece: _Piece, win_length: int, first: int, to_move: int) -> NDArray[np.int8]: ...
def read(
    path: str | PathLike[str],
    symbols: list[str] | None,
    columns: tuple[int, int] | None,
    titles: str | None,
    input_format: str | None,
) -> tuple[NDArray[np.int8], int, list[str]]: ...
def run_command_line(args: list[str]) -> int: ...
