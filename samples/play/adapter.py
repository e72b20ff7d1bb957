import sys

from game import winner

for cells in sys.stdin.read().split():
    won = winner([cells[at : at + 15] for at in range(0, 225, 15)])
    print(f"{won.lower()}-wins" if won else "not-over" if "." in cells else "draw")
