from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "VERSION",
    "ArrowColumn",
    "StrayCell",
    "analyse",
    "arrow_chunks",
    "edge_cases",
    "judge",
    "judge_complete",
    "read",
    "replay",
    "run_command_line",
    "tactics",
]

_Piece: TypeAlias = tuple[NDArray[np.int8], tuple[int, ...], int | None]
_VariantParts: TypeAlias = tuple[int, int, bool]

VERSION: str

class StrayCell(ValueError): ...

@final
class ArrowColumn:
    def __len__(self) -> int: ...
    def __getitem__(self, rows: slice, /) -> ArrowColumn: ...
    def nulls(self) -> NDArray[np.bool_] | None: ...
    def lists(self) -> tuple[NDArray[np.uint32], ArrowColumn] | None: ...
    def item_count(self) -> int: ...
    def numbers(self) -> NDArray[Any]: ...

def arrow_chunks(column: object) -> list[ArrowColumn] | None: ...
def judge(piece: _Piece, variant: _VariantParts) -> NDArray[np.uint8]: ...
def judge_complete(piece: _Piece, at_least_one: bool) -> NDArray[np.uint8]: ...
def analyse(piece: _Piece, variant: _VariantParts, players: tuple[int, int]) -> NDArray[np.int8]: ...
def tactics(
    piece: _Piece, variant: _VariantParts, players: tuple[int, int]
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]: ...
def edge_cases(variant: _VariantParts) -> NDArray[np.int8]: ...
def replay(
    parts: Sequence[tuple[NDArray[np.integer[Any]], NDArray[np.uint32]]],
    variant: _VariantParts,
    first: int,
    threads: int | None,
    results: tuple[NDArray[np.int8], NDArray[np.uint8], NDArray[np.int32]],
) -> None: ...
def read(path: str | PathLike[str], reading: Mapping[str, object]) -> tuple[NDArray[np.int8], int, list[str]]: ...
def run_command_line(args: list[str]) -> int: ...
