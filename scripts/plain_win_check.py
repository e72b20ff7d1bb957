"""The benchmark's solver for `xojudge test play` on gomoku. It tries a line at every place, as a first draft does."""

import sys

SIZE, WIN_LENGTH = 15, 5


def has_won(cells: str, player: str) -> bool:
    def holds(row: int, column: int) -> bool:
        return row < SIZE and 0 <= column < SIZE and cells[row * SIZE + column] == player

    return any(
        all(holds(row + down * step, column + right * step) for step in range(WIN_LENGTH))
        for row in range(SIZE)
        for column in range(SIZE)
        for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]
    )


if __name__ == "__main__":
    for cells in sys.stdin.read().split():
        ending = "not-over" if "." in cells else "draw"
        print("x-wins" if has_won(cells, "X") else "o-wins" if has_won(cells, "O") else ending)
