"""A game's own win check, which looks round the last move. Its bug: a run must be exactly five long."""

SIZE, WIN_LENGTH = 15, 5


def wins(board: list[str], row: int, column: int) -> bool:
    """Whether the stone at this place is part of a winning run."""

    def reach(down: int, right: int) -> int:
        r, c, count = row + down, column + right, 0
        while 0 <= r < SIZE and 0 <= c < SIZE and board[r][c] == board[row][column]:
            r, c, count = r + down, c + right, count + 1
        return count

    directions = [(0, 1), (1, 0), (1, 1), (1, -1)]
    return any(reach(down, right) + 1 + reach(-down, -right) == WIN_LENGTH for down, right in directions)


def winner(board: list[str]) -> str | None:
    """`X`, `O` or None."""
    stones = [(row, column) for row in range(SIZE) for column in range(SIZE) if board[row][column] != "."]
    return next((board[row][column] for row, column in stones if wins(board, row, column)), None)
