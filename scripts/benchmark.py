#!/usr/bin/env python3
"""Time the whole program beside a baseline, and print the tables of docs/performance.md.

Each figure is the median of alternating runs on a cached file, on two threads, with the output going
to /dev/null. Needs cargo, bash, GNU time, gzip and zstd, and about 2 GB of disk and of memory.
"""

import argparse
import os
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
XO = "xojudge judge -j 2"
BOARDS = "xojudge --output-format csv | tail -n +2 | cut -d, -f6"

# Each input, and the shell command that prints it. `@name` stands for another input.
INPUTS = {
    "complete": "xojudge gen complete --games 50M",
    "complete-4MiB": "dd if=@complete bs=4M status=none",
    "complete-5M": "xojudge gen complete --games 5M",
    "complete-30M": "xojudge gen complete --games 30M",
    "complete-30M.ans": "xojudge @complete-30M",
    "complete-crlf": r"sed 's/$/\r/' @complete-30M",
    "complete-boards": f"echo 50000000; cat @complete | {BOARDS} | tr XO 10",
    "mix": "xojudge gen scaleable --games 10M",
    "mix-4MiB": "dd if=@mix bs=4M status=none",
    "mix-1M": "xojudge gen scaleable --games 1M",
    "mix-5M": "xojudge gen scaleable --games 5M",
    "mix-5M.ans": "xojudge @mix-5M",
    "mix-crlf": r"sed 's/$/\r/' @mix",
    "mix-stripped": "sed 's/ *$//' @mix",
    "mix.zst": "zstd -c @mix-5M",
    "mix.gz": "gzip -c @mix-1M",
    "complete.zst": "zstd -c @complete-30M",
    "complete.gz": "gzip -c @complete-5M",
    "3x3": "xojudge gen scaleable --games 30M --size 3",
    "15-40": "xojudge gen scaleable --games 1M --size 15-40",
    "1024-3": "xojudge gen scaleable --games 400 --size 1024 --win-length 3",
    "1024-1024": "xojudge gen scaleable --games 400 --size 1024 --win-length 1024",
    "table": f"xojudge gen scaleable --games 20M --size 3 | {BOARDS}"
    " | tr XO. xob | fold -w 1 | paste -d, - - - - - - - - -",
    "table-labelled": "xojudge --output-format append @table",
    "one-game": "xojudge gen scaleable --games 1",
}


class Row(NamedTuple):
    name: str
    command: str
    baseline: str
    repeats: int = 1
    """Runs per timing, for a command that takes about a millisecond."""


def beside_wc(name: str, file: str, options: str = "") -> Row:
    return Row(name, f"{XO} {options} @{file}", f"wc -l @{file}")


def beside_cmp(name: str, file: str) -> Row:
    return Row(name, f"xojudge check -j 2 @{file} @{file}.ans", f"{XO} @{file} | cmp - @{file}.ans")


TABLES = {
    "wc -l": [
        beside_wc("Complete, 50 M games", "complete"),
        beside_wc("Complete, written in 4 MiB pieces", "complete-4MiB"),
        beside_wc("Complete, `--no-mmap`", "complete", "--no-mmap"),
        beside_wc("Complete, `--kernel avx2`", "complete", "--kernel avx2"),
        beside_wc("Complete, `--kernel scalar`", "complete", "--kernel scalar"),
        beside_wc("Complete, CRLF, 30 M games", "complete-crlf"),
        beside_wc("Complete, CRLF, `--kernel avx2`", "complete-crlf", "--kernel avx2"),
        beside_wc("Complete, CRLF, `--kernel scalar`", "complete-crlf", "--kernel scalar"),
        beside_wc("Complete, a board per line, 50 M games", "complete-boards"),
        beside_wc("Scaleable, n 3 to 12, 10 M games", "mix"),
        beside_wc("Scaleable, written in 4 MiB pieces", "mix-4MiB"),
        beside_wc("Scaleable, `--no-mmap`", "mix", "--no-mmap"),
        beside_wc("Scaleable, `--kernel avx2`", "mix", "--kernel avx2"),
        beside_wc("Scaleable, `--kernel scalar`", "mix", "--kernel scalar"),
        beside_wc("Scaleable, CRLF", "mix-crlf"),
        beside_wc("Scaleable, trailing spaces stripped", "mix-stripped"),
        beside_wc("Scaleable, 3×3 only, 30 M games", "3x3"),
        beside_wc("Scaleable, n 15 to 40, 1 M games", "15-40"),
        beside_wc("Scaleable, n 1024, g 3, 400 games", "1024-3"),
        beside_wc("Scaleable, n 1024, g 1024, 400 games", "1024-1024"),
        beside_wc("Table of nine columns, 20 M rows", "table"),
        beside_wc("Table of nine columns and a label", "table-labelled"),
    ],
    "the plain solver": [
        Row("Complete, 5 M games", f"{XO} @complete-5M", "plain_solver < @complete-5M"),
        Row("Scaleable, 1 M games", f"{XO} @mix-1M", "plain_solver < @mix-1M"),
    ],
    "the baseline": [
        Row("Complete, 50 M games ÷ 5 M games", f"{XO} @complete", f"{XO} @complete-5M"),
        Row("Scaleable, 10 M games ÷ 1 M games", f"{XO} @mix", f"{XO} @mix-1M"),
        Row("Complete, zstd ÷ `zstd -dc`", f"{XO} @complete.zst", "zstd -dc @complete.zst"),
        Row("Scaleable, zstd ÷ `zstd -dc`", f"{XO} @mix.zst", "zstd -dc @mix.zst"),
        Row("Complete, gzip ÷ `gzip -dc`", f"{XO} @complete.gz", "gzip -dc @complete.gz"),
        Row("Scaleable, gzip ÷ `gzip -dc`", f"{XO} @mix.gz", "gzip -dc @mix.gz"),
        Row(
            "`stats` on four gzip files, two threads ÷ one",
            "xojudge stats -j 2" + " @mix.gz" * 4,
            "xojudge stats -j 1" + " @mix.gz" * 4,
        ),
        Row("One game ÷ `cat`", "xojudge @one-game", "cat @one-game", repeats=100),
        beside_cmp("`check`, Complete, 30 M games ÷ `judge` into `cmp`", "complete-30M"),
        beside_cmp("`check`, Scaleable, 5 M games ÷ `judge` into `cmp`", "mix-5M"),
        Row("`stats` ÷ `judge`, Complete", "xojudge stats -j 2 @complete", f"{XO} @complete"),
        Row("`stats` ÷ `judge`, Scaleable", "xojudge stats -j 2 @mix", f"{XO} @mix"),
        Row("`stats` ÷ `judge`, table", "xojudge stats -j 2 @table", f"{XO} @table"),
        Row("`gen complete` ÷ `judge`", f"{INPUTS['complete']} -j 2", f"{XO} @complete"),
        Row("`gen scaleable` ÷ `judge`", f"{INPUTS['mix']} -j 2", f"{XO} @mix"),
    ],
}

# How the input arrives and the output leaves. MEASURE goes before the process to measure.
PLUMBING = {
    "file": f"MEASURE {XO} FULL",
    "a tenth of the size": f"MEASURE {XO} TENTH",
    "from a pipe": f"cat FULL | MEASURE {XO}",
    "into a reader that stalls": f"MEASURE {XO} FULL | (sleep 2; cat)",
}


def shell(command: str) -> None:
    subprocess.run(["bash", "-o", "pipefail", "-c", command], stdout=subprocess.DEVNULL, check=True)


def inputs_of(command: str) -> list[str]:
    """The inputs that `command` names, each after those that it is made from."""
    return [each for name in re.findall(r"@(\S+)", command) for each in [*inputs_of(INPUTS[name]), name]]


def with_inputs(*commands: str) -> list[str]:
    """Make the inputs that `commands` name, and put their file names in."""
    needed = inputs_of(" ".join(commands))
    # All the inputs together would take 20 GB of the page cache.
    for name in INPUTS.keys() - needed:
        Path(name).unlink(missing_ok=True)
    for name in needed:
        if not Path(name).exists():
            shell(f"({INPUTS[name].replace('@', '')}) > {name} && sync")
    return [command.replace("@", "") for command in commands]


def seconds(command: str, repeats: int) -> float:
    needs_shell = "|" in command or "<" in command
    words = ["bash", "-o", "pipefail", "-c", command] if needs_shell else shlex.split(command)
    to_null = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    program = subprocess.check_output(["which", words[0]], text=True).strip()
    start = time.perf_counter()
    for _ in range(repeats):
        if os.waitpid(os.posix_spawn(program, words, os.environ, file_actions=to_null), 0)[1] != 0:
            raise SystemExit(f"failed: {command}")
    return (time.perf_counter() - start) / repeats


def peak_megabytes(command: str) -> str:
    shell(command.replace("MEASURE", "command time -f %M -o peak"))
    return f"{int(Path('peak').read_text()) * 1024 / 1e6:.0f} MB"


def measure(row: Row, runs: int) -> str:
    command, baseline = with_inputs(row.command, row.baseline)
    # The first pair only warms the cache.
    pairs = [(seconds(command, row.repeats), seconds(baseline, row.repeats)) for _ in range(runs + 1)][1:]
    own, other = (statistics.median(times) for times in zip(*pairs, strict=True))
    times = f"{own * 1000:.3g} ms ÷ {other * 1000:.3g} ms" if other < 0.01 else f"{own:.3f} s ÷ {other:.3f} s"
    ratio = f"{own / other:.2f}" if own / other >= 0.1 else f"1/{other / own:.0f}"
    return f"| {row.name} | {ratio} | {times} | {peak_megabytes('MEASURE ' + command)} |"


def print_tables(only: str, runs: int) -> None:
    for baseline, all_rows in TABLES.items():
        if rows := [row for row in all_rows if re.search(only, row.name)]:
            print(f"\n| run | time ÷ {baseline} | medians | peak memory |\n|---|---|---|---|")
            for row in rows:
                print(measure(row, runs), flush=True)
    if re.search(only, "peak memory"):
        print("\n| peak memory | Complete | Scaleable |\n|---|---|---|")
        for name, command in PLUMBING.items():
            sizes = [("@complete", "@complete-5M"), ("@mix", "@mix-1M")]
            commands = with_inputs(*(command.replace("FULL", full).replace("TENTH", tenth) for full, tenth in sizes))
            print(f"| {name} | {' | '.join(map(peak_megabytes, commands))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression for the rows to run")
    parser.add_argument("--runs", type=int, default=11, help="timings per command (default 11)")
    parser.add_argument("--dir", type=Path, help="where to make the inputs (default: cargo's target folder)")
    args = parser.parse_args()

    subprocess.run(["cargo", "build", "--release", "--locked", "--bins", "--examples"], cwd=ROOT, check=True)
    target = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
    os.environ["PATH"] = os.pathsep.join([f"{target}/release", f"{target}/release/examples", os.environ["PATH"]])
    with tempfile.TemporaryDirectory(prefix="benchmark-", dir=(args.dir or target).resolve()) as folder:
        os.chdir(folder)
        print_tables(args.only, args.runs)


if __name__ == "__main__":
    main()
