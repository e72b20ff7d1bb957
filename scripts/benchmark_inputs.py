"""The files of `benchmark.py`. Most have about 300 MB."""

import json
import random
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

# Far more different rows than a branch predictor could learn.
POOL_BYTES = 6_000_000

# How a file is written decides how Linux caches it. Pieces this small are what a pipeline writes.
PIECE = 64 << 10

GOMOKU = "--size 15 --win-length 5"

dice = random.Random(0)

# A record of `judge --analyse`.
Analysed = dict[str, Any]


class Dataset(NamedTuple):
    record: Callable[[str, str], str]
    """Writes a board of X, O and dots, given its verdict."""
    side: int = 3
    size: int = 300_000_000
    ends: tuple[str, str] = ("", "")
    files: int = 1


class Positions(NamedTuple):
    record: Callable[[Analysed], str | None]
    """Writes a position of real play, or leaves it out."""
    source: str
    """A shell command that prints the positions."""


class Games(NamedTuple):
    line: Callable[[list[int]], str]
    """Writes a game of gomoku, given its cells' numbers."""
    size: int = 300_000_000


def cells(board: str, symbols: str, gap: str) -> str:
    spelling = dict(zip("XO.", symbols.split(","), strict=True))
    return gap.join(spelling[cell] for cell in board)


def letters(board: str, verdict: str) -> str:
    return f"{cells(board, 'x,o,b', ',')},{'positive' if verdict == 'x-wins' else 'negative'}\n"


def json_record(board: str) -> str:
    return f'{{"board": [{cells(board, "1,-1,0", ", ")}], "move": {dice.randrange(9)}}}'


def rows(board: str, side: int) -> str:
    return "\n".join(board[start : start + side] for start in range(0, side * side, side))


def with_policy(board: str) -> str:
    weights = [dice.random() * (cell == ".") for cell in board]
    policy = [round(weight / (sum(weights) or 1), 4) for weight in weights]
    numbers = [{"X": 1, "O": -1, ".": 0}[cell] for cell in board]
    return json.dumps({"board": numbers, "policy": policy, "value": dice.choice([-1, 0, 1])}) + "\n"


def with_optional_key(board: str) -> str:
    record = json_record(board)
    return (record if dice.random() < 0.5 else f'{record[:-1]}, "note": "opening {dice.randrange(99)}"}}') + "\n"


def in_any_order(board: str) -> str:
    members = [("board", board), ("game", dice.randrange(10**6)), ("ply", 4), ("move", 3), ("result", "win")]
    return json.dumps(dict(dice.sample(members, len(members)))) + "\n"


def with_note(board: str) -> str:
    note = dice.choice(["fine", '"a close game,\nwon at the end"', '"see\nabove"', "a blunder"])
    return f"{cells(board, 'x,o,b', ',')},{note}\n"


def mostly_invalid(board: str, verdict: str) -> str:
    row, typo = letters(board, verdict), 2 * dice.randrange(9)
    return row if dice.random() < 0.2 else f"{row[:typo]}?{row[typo + 1 :]}"


def with_move(position: Analysed, is_best: bool) -> str | None:
    """A row like those of `audited`, with a best move or with any other."""
    moves = [cell for cell in range(9) if (cell in (position["best"] or [])) == is_best]
    return f"{cells(position['board'], 'x,o,b', ',')},{dice.choice(moves)},{position['verdict']}\n" if moves else None


def played_on(position: Analysed) -> str | None:
    """Gives the winner a second line, and the loser as many more stones."""
    board, winner = list(position["board"]), position["verdict"][0].upper()
    rows = [row for row in range(0, 15, 2) if set(board[15 * row : 15 * row + 15]) == {"."}]
    if len(rows) < 2 or position["path"] is None:
        return None
    board[15 * rows[0] : 15 * rows[0] + 5] = winner * 5
    board[15 * rows[1] : 15 * rows[1] + 10] = ("O." if winner == "X" else "X.") * 5
    return "".join(board) + "\n"


TINY_POSITIONS = "xojudge gen play --games 30k | xojudge positions --moves moves | xojudge"
LAST_BOARDS = f"xojudge gen play {GOMOKU} --games 26k | xojudge --moves moves {GOMOKU}"

HEADER = (",".join(f"c{cell}" for cell in range(9)) + ",last\n", "")

# A text is a shell command that prints the file, in which `@name` stands for another input.
INPUTS: dict[str, str | Dataset | Positions | Games] = {
    "letters": Dataset(letters, ends=HEADER),
    "letters-small": Dataset(letters, size=150_000_000),
    "letters-large": Dataset(letters, size=1_500_000_000),
    "tables": Dataset(letters, ends=HEADER, files=1000),
    "numbers": Dataset(lambda board, _: f"{cells(board, '1,-1,0', ',')},{dice.randrange(9)}\n", ends=HEADER),
    "audited": Dataset(lambda board, verdict: f"{cells(board, 'x,o,b', ',')},{dice.randrange(9)},{verdict}\n"),
    "perfect": Positions(lambda position: with_move(position, is_best=True), TINY_POSITIONS),
    "blundered": Positions(lambda position: with_move(position, is_best=False), TINY_POSITIONS),
    "15-won": Positions(lambda position: position["board"] + "\n", LAST_BOARDS),
    "15-played-on": Positions(played_on, LAST_BOARDS),
    "spaces": Dataset(lambda board, _: f"{board.replace('.', ' ')},{dice.randrange(9)}\n"),
    "quoted": Dataset(lambda board, verdict: '"' + cells(board, "x,o,b", '","') + f'","{verdict}"\n'),
    "blanks": Dataset(lambda board, _: f"{dice.randrange(10**6)};{cells(board, 'X,O,', ';')}\r\n"),
    "list": Dataset(lambda board, _: f'"[{cells(board, "1,-1,0", ", ")}]",{dice.randrange(9)}\n'),
    "4-columns": Dataset(lambda board, _: cells(board, "x,o,b", ",") + "\n", side=4),
    "4-field": Dataset(lambda board, _: board + "\n", side=4),
    "15-columns": Dataset(lambda board, _: cells(board, "x,o,b", ",") + "\n", side=15),
    "15-numbers": Dataset(lambda board, _: cells(board, "1,-1,0", ",") + "\n", side=15),
    "15-field": Dataset(lambda board, _: board + "\n", side=15),
    "jsonl": Dataset(lambda board, _: json_record(board) + "\n"),
    "json": Dataset(lambda board, _: ", " + json_record(board), ends=("[" + json_record("XO......."), "]")),
    "json-rows": Dataset(lambda board, _: json.dumps({"board": rows(board, 3), "move": dice.randrange(9)}) + "\n"),
    "json-policy": Dataset(lambda board, _: with_policy(board)),
    "json-optional": Dataset(lambda board, _: with_optional_key(board)),
    "json-shuffled": Dataset(lambda board, _: in_any_order(board), size=60_000_000),
    "grids": Dataset(lambda board, _: rows(board, 3) + "\n\n"),
    "15-grids": Dataset(lambda board, _: rows(board, 15) + "\n\n", side=15),
    "aligned": Dataset(lambda board, _: f"{cells(board, ' 1,-1, 0', ' ')} {dice.randrange(1000):4}\n"),
    "notes": Dataset(lambda board, _: with_note(board), ends=HEADER),
    "100-columns": Dataset(lambda board, _: cells(board, "x,o,b", ",") + "\n", side=100),
    "respelled": "head -n 200000 @letters; tail -n +200001 @letters | tr xob XO.",
    "requoted": "head -n 200000 @letters; cat @quoted",
    "invalid": Dataset(mostly_invalid, ends=(HEADER[0] + letters("XO.......", "") * 1000, "")),
    "3-games": "xojudge gen play --games 6700k | cat",
    "15-games": f"xojudge gen play {GOMOKU} --games 1400k | cat",
    "15-games-small": f"xojudge gen play {GOMOKU} --games 700k | cat",
    "15-games-large": f"xojudge gen play {GOMOKU} --games 7000k | cat",
    "15-games-exact": f"xojudge gen play {GOMOKU} --no-overlines --games 1400k | cat",
    "15-letters": Games(lambda moves: "".join(f"{chr(97 + cell % 15)}{15 - cell // 15}" for cell in moves)),
    "15-pairs": Games(lambda moves: json.dumps({"moves": [divmod(cell, 15) for cell in moves]})),
    "15-move-columns": Games(lambda moves: ",".join(map(str, moves + [-1] * (225 - len(moves))))),
    "15-floats": Games(lambda moves: json.dumps({"moves": [float(cell) for cell in moves]}), size=60_000_000),
    "3-few": "xojudge gen play --games 1200k",
    "3-few.positions": "xojudge positions --moves moves @3-few | cat",
    "15-few": f"xojudge gen play {GOMOKU} --games 23k",
    "15-few.positions": f"xojudge positions --moves moves {GOMOKU} @15-few | cat",
    "mix": "xojudge gen scaleable --games 4M",
    "mix-small": "xojudge gen scaleable --games 2M",
    "mix-large": "xojudge gen scaleable --games 20M",
    "mix-crlf": r"sed 's/$/\r/' @mix",
    "mix-dots": "sed '/[0-9]/!y/XO /xo./' @mix",
    "mix-stripped": "sed 's/ *$//' @mix",
    "mix.ans": "xojudge @mix | cat",
    "mix.crlf": r"sed 's/$/\r/' @mix.ans",
    "mix.stripped": "sed 's/ *$//' @mix.ans",
    "mix.zst": "zstd -c @mix",
    "mix-frames.zst": "xojudge gen scaleable --games 4M -o frames.zst && cat frames.zst && rm frames.zst",
    "mix-pzstd.zst": "pzstd -q -c @mix",
    "mix-1M": "xojudge gen scaleable --games 1M",
    "mix-1M.jsonl": "xojudge --output-format jsonl @mix-1M | cat",
    "mix.gz": "gzip -1 -c @mix-1M",
    "3x3": "xojudge gen scaleable --games 19M --size 3",
    "15-40": "xojudge gen scaleable --games 360k --size 15-40",
    "1024": "xojudge gen scaleable --games 290 --size 1024 --win-length 1024",
    "complete": "xojudge gen complete --games 17M",
    "complete-crlf": r"xojudge gen complete --games 11M | sed 's/$/\r/'",
    "complete-boards": "echo 17000000; xojudge --output-format csv @complete | tail -n +2 | cut -d, -f6 | tr XO 10",
    "complete-bad": "sed '4500~4500s/./?/' @complete",
    "complete.ans": "xojudge @complete | cat",
    "complete.crlf": r"sed 's/$/\r/' @complete.ans",
    "few": "xojudge gen complete --games 3M",
    "few.jsonl": "xojudge --output-format jsonl @few | cat",
    "one-game": "xojudge gen scaleable --games 1",
}


def shell(command: str) -> str:
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command], stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def make(name: str) -> None:
    recipe = INPUTS[name]
    if isinstance(recipe, str):
        shell(f"({recipe.replace('@', '')}) > {name} && sync")
        return
    if isinstance(recipe, Positions):
        lines = shell(f"{recipe.source} --analyse --output-format jsonl").splitlines()
        write(name, [record for line in lines if (record := recipe.record(json.loads(line)))], 300_000_000)
        return
    if isinstance(recipe, Games):
        lines = shell(f"xojudge gen play {GOMOKU} --games 50k").splitlines()
        write(name, [recipe.line(json.loads(line)["moves"]) + "\n" for line in lines], recipe.size)
        return
    options = f"--size {recipe.side} --win-length {min(recipe.side, 5)} --games {POOL_BYTES // recipe.side**2 // 3}"
    games = [
        line.split(",") for line in shell(f"xojudge gen scaleable {options} | xojudge --output-format csv").split()
    ]
    records = [recipe.record(game[5], game[6]) for game in games[1:]]
    if recipe.files > 1:
        Path(name).mkdir()
        for number in range(recipe.files):
            Path(name, str(number)).write_text(recipe.ends[0] + "".join(dice.choices(records, k=1000)))
        return
    write(name, records, recipe.size, recipe.ends)


def write(name: str, records: list[str], size: int, ends: tuple[str, str] = ("", "")) -> None:
    """Repeats the records until the file has about `size` bytes."""
    pool = "".join(records).encode()
    with Path(name).open("wb", buffering=0) as file:
        file.write(ends[0].encode())
        for _ in range(round(size / len(pool))):
            for start in range(0, len(pool), PIECE):
                file.write(pool[start : start + PIECE])
        file.write(ends[1].encode())
    shell("sync")
