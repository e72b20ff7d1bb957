"""Solves Scaleable TicTacToe: reads one game, marks the winning path and prints the verdict."""

DIRECTIONS = {"-": (0, 1), "|": (1, 0), "\\": (1, 1), "/": (1, -1)}


def solve(board: list[list[str]], n: int, g: int) -> str:
    """Marks the winning path on the board, if there is one, and returns the verdict."""
    for row in range(n):
        for column in range(n):
            player = board[row][column]
            for mark, (down, right) in DIRECTIONS.items():
                path = [(row + down * step, column + right * step) for step in range(g)]
                if player != " " and all(r < n and 0 <= c < n and board[r][c] == player for r, c in path):
                    for r, c in path:
                        board[r][c] = mark
                    return f"The winner is {player}."
    return "The game isn't over yet!" if any(" " in cells for cells in board) else "The game ended in a draw!"


def main() -> None:
    n, g = map(int, input().split())
    board = [list(input().ljust(n)) for _ in range(n)]
    verdict = solve(board, n, g)
    print(*map("".join, board), verdict, sep="\n")


if __name__ == "__main__":
    main()
