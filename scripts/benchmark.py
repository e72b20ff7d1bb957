#!/usr/bin/env python3
"""Time the whole program beside a baseline, and print the tables of docs/performance.md.

Each figure is the median of alternating runs on a cached file, on two threads, with the output going
to /dev/null. Needs cargo, bash, GNU time, gzip and zstd, and under 2 GB of disk. It installs its peers
and the Python package into a virtual environment of its own.
"""

import argparse
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmark_inputs import GOMOKU, INPUTS, make

ROOT = Path(__file__).resolve().parent.parent
XO = "xojudge judge -j 2"
NUMBERS = "--symbols 1,-1,0"


class Row(NamedTuple):
    """`@name` in a command stands for one of the inputs."""

    name: str
    command: str
    baseline: str
    repeats: int = 1
    """Runs per timing, for a command that takes about a millisecond."""


def beside_wc(name: str, file: str, options: str = "") -> Row:
    return Row(name, f"{XO} {options} @{file}", f"wc -l @{file}")


def check(file: str, answers: str) -> str:
    return f"xojudge check -j 2 @{file} @{file}.{answers}"


BESIDE_WC = [
    beside_wc("Nine columns of letters and a label", "letters"),
    beside_wc("Nine columns of numbers and a move", "numbers", NUMBERS),
    beside_wc("The same with `append`", "numbers", f"{NUMBERS} --output-format append"),
    beside_wc("One field with spaces for empty cells", "spaces"),
    beside_wc("Quoted cells", "quoted"),
    beside_wc("Blank cells, semicolons and CRLF", "blanks"),
    beside_wc("A list of numbers in a quoted field", "list", NUMBERS),
    beside_wc("4×4 as columns", "4-columns", "--win-length 4"),
    beside_wc("4×4 as one field", "4-field", "--win-length 4"),
    beside_wc("15×15 as columns", "15-columns", "--win-length 5"),
    beside_wc("15×15 as columns of numbers", "15-numbers", f"{NUMBERS} --win-length 5"),
    beside_wc("15×15 as one field", "15-field", "--win-length 5"),
    beside_wc("JSON Lines with a list", "jsonl", NUMBERS),
    beside_wc("A JSON array on one line", "json", NUMBERS),
    beside_wc("JSON Lines with `\\n` between the board's rows", "json-rows"),
    beside_wc("JSON Lines with a policy list", "json-policy", NUMBERS),
    beside_wc("JSON Lines with an optional key", "json-optional", NUMBERS),
    beside_wc("JSON Lines with keys in any order", "json-shuffled"),
    beside_wc("Grids of 3×3", "grids"),
    beside_wc("Grids of 15×15", "15-grids", "--win-length 5"),
    beside_wc("Aligned numbers", "aligned", NUMBERS),
    beside_wc("Notes with line breaks", "notes"),
    beside_wc("100×100 as columns", "100-columns", "--win-length 5"),
    beside_wc("Letters that change after the sample", "respelled"),
    beside_wc("Quotes that start after the sample", "requoted"),
    beside_wc("Four rows in five invalid, `--keep-going`", "invalid", "--keep-going"),
    beside_wc("Games of 3×3, JSON Lines", "3-games", "--moves moves"),
    beside_wc("Games of 15×15, JSON Lines", "15-games", f"--moves moves {GOMOKU}"),
    beside_wc(
        "Games of 15×15, the same with `--no-overlines`", "15-games-exact", f"--moves moves {GOMOKU} --no-overlines"
    ),
    beside_wc("Games of 15×15, pairs in JSON Lines", "15-pairs", f"--moves moves {GOMOKU}"),
    beside_wc("Games of 15×15, letters", "15-letters", f"--input-format moves {GOMOKU}"),
    beside_wc("Games of 15×15, a column for each move", "15-move-columns", f"--moves 1-225 {GOMOKU}"),
    beside_wc("Games of 15×15, numbers such as `4.0`", "15-floats", f"--moves moves {GOMOKU}"),
    beside_wc("Scaleable, n 3 to 12", "mix"),
    beside_wc("Scaleable, CRLF", "mix-crlf"),
    beside_wc("Scaleable, lower case with dots", "mix-dots"),
    beside_wc("Scaleable, trailing spaces stripped", "mix-stripped"),
    beside_wc("Scaleable, 3×3 only", "3x3"),
    beside_wc("Scaleable, n 15 to 40", "15-40"),
    beside_wc("Scaleable, n 1024, g 1024", "1024"),
    beside_wc("Complete, canonical", "complete"),
    beside_wc("Complete, CRLF", "complete-crlf"),
    beside_wc("Complete, a board per line", "complete-boards"),
]

OTHERS = [
    Row("`jsonl` of Complete ÷ `wc -l` on that", f"{XO} --output-format jsonl @few", "wc -l @few.jsonl"),
    Row("`jsonl` of Scaleable ÷ `wc -l` on that", f"{XO} --output-format jsonl @mix-1M", "wc -l @mix-1M.jsonl"),
    Row("`check` of Complete with CRLF ÷ exact", check("complete", "crlf"), check("complete", "ans")),
    Row("`check` of Scaleable with CRLF ÷ exact", check("mix", "crlf"), check("mix", "ans")),
    Row("`check` of Scaleable, stripped ÷ exact", check("mix", "stripped"), check("mix", "ans")),
    Row("`check` of Scaleable ÷ `judge` into `cmp`", check("mix", "ans"), f"{XO} @mix | cmp - @mix.ans"),
    Row("1,000 tables of 1,000 rows ÷ `wc -l`", f"{XO} @tables/*", "wc -l @tables/*"),
    Row("Complete with a bad cell in every 9 KB ÷ clean", f"{XO} --keep-going @complete-bad", f"{XO} @complete"),
    Row("`stats` ÷ `judge`, Scaleable", "xojudge stats -j 2 @mix", f"{XO} @mix"),
    Row("`gen scaleable` ÷ `judge`", "xojudge gen scaleable --games 4M -j 2", f"{XO} @mix"),
    Row(
        "Games of 3×3: `audit` of a label ÷ `judge`",
        "xojudge audit -j 2 --moves moves --label result @3-games",
        f"{XO} --moves moves @3-games",
    ),
    Row("Games of 3×3: `gen play` ÷ `wc -l` on that", "xojudge gen play --games 6700k -j 2", "wc -l @3-games"),
    Row(
        "Games of 15×15: `gen play` ÷ `wc -l` on that",
        f"xojudge gen play {GOMOKU} --games 1400k -j 2",
        "wc -l @15-games",
    ),
    Row(
        "Games of 3×3: `positions` ÷ `wc -l` on that",
        "xojudge positions -j 2 --moves moves @3-few",
        "wc -l @3-few.positions",
    ),
    Row(
        "Games of 15×15: `positions` ÷ `wc -l` on that",
        f"xojudge positions -j 2 --moves moves {GOMOKU} @15-few",
        "wc -l @15-few.positions",
    ),
    Row("Scaleable, `--kernel scalar` ÷ `auto`", f"{XO} --kernel scalar @mix", f"{XO} @mix"),
    Row("Scaleable, zstd ÷ `zstd -dc`", f"{XO} @mix.zst", "zstd -dc @mix.zst"),
    Row("Scaleable, zstd in `gen`'s frames ÷ in one", f"{XO} @mix-frames.zst", f"{XO} @mix.zst"),
    Row("Scaleable, zstd in `pzstd`'s frames ÷ in one", f"{XO} @mix-pzstd.zst", f"{XO} @mix.zst"),
    Row("Scaleable, gzip ÷ `gzip -dc`", f"{XO} @mix.gz", "gzip -dc @mix.gz"),
    Row("Scaleable ÷ a plain solver in Rust", f"{XO} @mix-1M", "plain_solver < @mix-1M"),
    Row("Complete ÷ a plain solver in Rust", f"{XO} @few", "plain_solver < @few"),
    Row("One game ÷ `cat`", "xojudge @one-game", "cat @one-game", repeats=100),
]

AUDIT = "xojudge audit -j 2"
APPEND = f"{XO} --output-format append"
LABEL_AND_MOVE = f"{AUDIT} --label 11 --move 10"
GOMOKU_MOVES = f"{AUDIT} --win-length 5 --move move @15-few.positions"

AUDITS = [
    Row("Audit of a label and a move ÷ `judge`", f"{LABEL_AND_MOVE} @audited", f"{XO} @audited"),
    Row("Audit of positions ÷ `judge`", f"{AUDIT} @audited", f"{XO} @audited"),
    Row("Audit with `--passed` ÷ `append`", f"{AUDIT} --passed /dev/null @audited", f"{APPEND} @audited"),
    Row(
        "Audit of a label and a move with `--passed` ÷ `append`",
        f"{LABEL_AND_MOVE} --passed /dev/null @audited",
        f"{APPEND} @audited",
    ),
    Row("Audit with a finding in every row ÷ with none", f"{LABEL_AND_MOVE} @blundered", f"{LABEL_AND_MOVE} @perfect"),
    Row(
        "Audit with a finding in every row ÷ with none, with `--failed`",
        f"{LABEL_AND_MOVE} --failed /dev/null @blundered",
        f"{LABEL_AND_MOVE} --failed /dev/null @perfect",
    ),
    Row("Audit of moves on 15×15 ÷ `judge`", GOMOKU_MOVES, f"{XO} --win-length 5 @15-few.positions"),
    Row("Audit of moves on 15×15 with `--tactics` ÷ without", f"{GOMOKU_MOVES} --tactics", GOMOKU_MOVES),
    Row(
        "Audit of 15×15 with `--passed` ÷ `append`",
        f"{GOMOKU_MOVES} --passed /dev/null",
        f"{APPEND} --win-length 5 @15-few.positions",
    ),
    Row(
        "Audit of 15×15 where all games went on after a win ÷ none",
        f"{AUDIT} --win-length 5 @15-played-on",
        f"{AUDIT} --win-length 5 @15-won",
    ),
    *[
        Row(f"`append --analyse` ÷ `append`, {name}", f"{APPEND} --analyse {file}", f"{APPEND} {file}")
        for name, file in [
            ("3×3", "@audited"),
            ("4×4", "--win-length 4 @4-field"),
            ("15×15, all won", "--win-length 5 @15-won"),
        ]
    ],
]

PLAY = f"xojudge test play -j 2 {GOMOKU}"
AS_SOLVER = "sh -c 'xojudge --win-length 5 --output-format csv | tail -n +2 | cut -d, -f7'"

WIN_CHECKS = [
    Row(
        f"Win check: xojudge as the solver ÷ {name}",
        f"{PLAY} -- {AS_SOLVER}",
        f"{PLAY} {rule} -- {shlex.join([sys.executable, str(ROOT / script)])}",
    )
    for name, rule, script in [
        ("Python that tries every place", "", "scripts/plain_win_check.py"),
        ("Python that looks round each stone", "--no-overlines", "samples/play/adapter.py"),
    ]
] + [
    Row(
        "Win check: `gen play --edge-cases`, 100×100 ÷ 15×15",
        "xojudge gen play --edge-cases --size 100 --win-length 5",
        f"xojudge gen play --edge-cases {GOMOKU}",
    )
]

# MEASURE goes before the process whose memory counts.
TENFOLD = [
    Row(
        f"{name}, ten times the size{how}",
        command.replace("FILE", f"@{file}-large") + options,
        command.replace("FILE", f"@{file}-small") + options,
    )
    for name, file, options in [
        ("Table", "letters", ""),
        ("Scaleable", "mix", ""),
        ("Games of 15×15", "15-games", f" --moves moves {GOMOKU}"),
    ]
    for how, command in [("", f"MEASURE {XO} FILE"), (", from a pipe", f"cat FILE | MEASURE {XO}")]
] + [
    Row(
        f"Games of 15×15: `{name}`, ten times the size",
        command.replace("COUNT", f"{count}0k"),
        command.replace("COUNT", f"{count}k"),
    )
    for name, count, command in [
        ("gen play", 140, f"xojudge gen play {GOMOKU} --games COUNT -j 2"),
        (
            "positions",
            14,
            f"xojudge gen play {GOMOKU} --games COUNT | MEASURE xojudge positions -j 2 --moves moves {GOMOKU}",
        ),
    ]
]


def prepared(*commands: str) -> list[str]:
    """Makes the inputs that `commands` name, deletes all others, and puts the file names in."""

    def needs(command: str) -> list[str]:
        return [each for name in re.findall(r"@([\w.-]+)", command) for each in [*needs(str(INPUTS[name])), name]]

    needed = needs(" ".join(commands))
    for name in INPUTS.keys() - needed:
        shutil.rmtree(name) if Path(name).is_dir() else Path(name).unlink(missing_ok=True)
    for name in needed:
        if not Path(name).exists():
            make(name)
    return [command.replace("@", "") for command in commands]


def words_of(command: str) -> list[str]:
    if "|" in command or "<" in command:
        return ["bash", "-o", "pipefail", "-c", command]
    return [
        str(path) for word in shlex.split(command) for path in (sorted(Path().glob(word)) if "*" in word else [word])
    ]


def seconds(command: str, repeats: int = 1) -> float:
    words = words_of(command)
    program = shutil.which(words[0]) or words[0]
    to_null = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    for _ in range(repeats):
        status = os.waitpid(os.posix_spawn(program, words, os.environ, file_actions=to_null), 0)[1]
        # Status 1 is a finished run that found something wrong, which some rows are meant to.
        is_wrong = re.search("--keep-going|--tactics|audit -j.*(audited|blundered|played-on)", command) is not None
        if os.waitstatus_to_exitcode(status) != is_wrong:
            raise SystemExit(f"failed: {command}")
    return (time.perf_counter() - start) / repeats


def medians(commands: list[str], runs: int, repeats: int = 1) -> list[float]:
    # The first round only warms the cache.
    rounds = [[seconds(command.replace("MEASURE ", ""), repeats) for command in commands] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def peak_megabytes(command: str) -> str:
    seconds((command if "MEASURE" in command else f"MEASURE {command}").replace("MEASURE", "env time -f %M -o peak"))
    return f"{int(Path('peak').read_text().split()[-1]) * 1024 / 1e6:.0f} MB"


def ratio(own: float, other: float) -> str:
    return f"{own / other:.2f}" if own / other >= 0.1 else f"1/{other / own:.0f}"


def as_rival(command: str, rival: Path | None) -> str | None:
    """The same command for another build of xojudge, if there is one, and it knows the options."""
    if rival is None:
        return None
    command = re.sub(r"(?<!/)\bxojudge ", f"{rival} ", command)
    trial = subprocess.run(
        words_of(command.replace("MEASURE ", "")), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    return command if trial.returncode < 2 else None


def print_beside_wc(rows: list[Row], runs: int, rival: Path | None) -> None:
    has_avx2 = subprocess.run(["xojudge", "gen", "complete", "--kernel", "avx2"], capture_output=True).returncode == 0
    titles = ["input", "time ÷ `wc -l`", "with `--kernel avx2`", "the other build", "`wc -l`", "peak memory"]
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")
    for row in rows:
        command, baseline = prepared(row.command, row.baseline)
        commands = [command, f"{command} --kernel avx2" if has_avx2 else None, as_rival(command, rival)]
        other, *times = medians([baseline, *filter(None, commands)], runs)
        ratios = [ratio(times.pop(0), other) if each else "" for each in commands]
        print(f"| {row.name} | {' | '.join(ratios)} | {other * 1000:.0f} ms | {peak_megabytes(command)} |")


def print_others(rows: list[Row], runs: int, rival: Path | None) -> None:
    print("\n| run | ratio | time ÷ the other build's | baseline | peak memory |\n|---|---|---|---|---|")
    for row in rows:
        command, baseline = prepared(row.command, row.baseline)
        own, other, *rivals = medians([command, baseline, *filter(None, [as_rival(command, rival)])], runs, row.repeats)
        ratios = f"{ratio(own, other)} | {ratio(own, rivals[0]) if rivals else ''}"
        print(f"| {row.name} | {ratios} | {other * 1000:.3g} ms | {peak_megabytes(command)} |")


def print_peers(environment: Path, runs: int) -> None:
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    packages = ["polars", "duckdb", "numba", str(ROOT / "python")]
    subprocess.run(
        [environment / "bin/pip", "install", "--quiet", "--disable-pip-version-check", *packages], check=True
    )
    prepared("@letters @numbers @3-games @15-games @15-letters")
    subprocess.run([environment / "bin/python", ROOT / "scripts/benchmark_peers.py", str(runs)], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for the rows to run, or `peers`")
    parser.add_argument("--runs", type=int, default=11, help="timings per command (default 11)")
    parser.add_argument("--dir", type=Path, help="where to make the inputs (default: cargo's target folder)")
    parser.add_argument("--against", type=Path, metavar="BINARY", help="another build, to time in the same runs")
    args = parser.parse_args()
    rival = args.against.resolve() if args.against else None

    subprocess.run(["cargo", "build", "--release", "--locked", "--bins", "--examples"], cwd=ROOT, check=True)
    target = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
    os.environ["PATH"] = os.pathsep.join([f"{target}/release", f"{target}/release/examples", os.environ["PATH"]])
    with tempfile.TemporaryDirectory(prefix="benchmark-", dir=(args.dir or target).resolve()) as folder:
        os.chdir(folder)
        for print_table, all_rows in [
            (print_beside_wc, BESIDE_WC),
            (print_others, OTHERS + AUDITS + WIN_CHECKS + TENFOLD),
        ]:
            if rows := [row for row in all_rows if re.search(args.only, row.name)]:
                print_table(rows, args.runs, rival)
        if re.search(args.only, "peers"):
            sys.stdout.flush()
            print_peers(target / "benchmark-peers", args.runs)


if __name__ == "__main__":
    main()
