#!/usr/bin/env python3
"""Generates, counts and audits games on a Spark cluster, with one xojudge process per file.

    spark-submit scripts/spark.py gen scaleable /data/games --games 100000000 --files 50
    spark-submit scripts/spark.py stats /data/games
    spark-submit scripts/spark.py audit /data/games -- --move move

Every executor needs xojudge, and the folder at the same path as the driver. Arguments after `--`
go to xojudge. The exit status is xojudge's: 0, 1 if something is wrong, 2 if the run failed.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import subprocess
import sys
from collections import Counter
from itertools import islice, pairwise
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from pyspark.sql import SparkSession

Report = dict[str, Any]
Run = subprocess.CompletedProcess[str]


class RunError(Exception):
    """The run could not finish."""


def run(command: list[str]) -> Run:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def first_lines(path: Path) -> list[bytes]:
    """Up to two lines, and no more than the start of each."""
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        return list(islice(iter(lambda: file.readline(1 << 20), b""), 2))


def reports(files: list[Path], runs: list[Run]) -> list[Report]:
    """Leaves out the parts with no rows, which Spark writes empty or with only the others' header."""
    headers = {first_lines(file)[0] for file, done in zip(files, runs, strict=True) if done.returncode in (0, 1)}
    found = []
    for file, done in zip(files, runs, strict=True):
        if done.returncode in (0, 1):
            sys.stderr.write(done.stderr)
            found.append(json.loads(done.stdout))
        elif "found an empty input" not in done.stderr and first_lines(file) not in [[line] for line in headers]:
            raise RunError(done.stderr.removeprefix("error: ").rstrip())
    if not found:
        raise RunError("no file holds any games")
    return found


def slices(puzzle: str, folder: Path, games: int, files: int) -> list[list[str]]:
    """The arguments that make each file. In order of name, the files hold one seed's stream."""
    # An empty Scaleable file is no valid input, so there are never more files than games.
    files = min(files, games)
    starts = [games * part // files for part in range(files + 1)]
    return [
        ["gen", puzzle, f"--skip={start}", f"--games={end - start}", f"--output={folder}/part-{part:05}.zst"]
        for part, (start, end) in enumerate(pairwise(starts))
    ]


def add_up_stats(parts: list[Report]) -> Report:
    """Joins reports of `xojudge stats --json` into one of the same shape."""
    totals: Counter[str] = Counter()
    sizes: dict[tuple[int, int], Counter[str]] = {}
    for report in parts:
        totals.update(report["verdicts"])
        for size in report["sizes"]:
            sizes.setdefault((size["n"], size["g"]), Counter()).update(size["verdicts"])

    def counts(verdicts: Counter[str]) -> Report:
        return {"games": sum(verdicts.values()), "verdicts": verdicts}

    return {**counts(totals), "sizes": [{"n": n, "g": g, **counts(sizes[n, g])} for n, g in sorted(sizes)]}


def add_up_audits(parts: list[Report], max_shown: int) -> Report:
    """The same for `xojudge audit --json`. Distinct boards and a pattern cannot be added up."""
    report: Report = {"passed": all(part["passed"] for part in parts)}
    report |= {key: sum(part[key] for part in parts) for key in ("games", "wrong")}
    for key in ("verdicts", "unreachable", "values", "moves", "tactics"):
        if key in parts[0]:
            report[key] = {name: sum(part[key][name] for part in parts) for name in parts[0][key]}
    if "labels" in parts[0]:
        labels: Counter[tuple[str, str]] = Counter()
        for cell in (cell for part in parts for cell in part["labels"]):
            labels[cell["label"], cell["verdict"]] += cell["games"]
        report["labels"] = [{"label": key[0], "verdict": key[1], "games": labels[key]} for key in sorted(labels)]
    # Values count as checked if any were, and the rest only if all were.
    longest = max((part["checked"] for part in parts), key=lambda names: ("values" in names, len(names)))
    report["checked"] = [name for name in longest if name == "values" or all(name in part["checked"] for part in parts)]
    report["inputs"] = [each for part in parts for each in part["inputs"]]
    return report | {"failures": [failure for part in parts for failure in part["failures"]][:max_shown]}


def local_folder(name: str) -> Path:
    address = urlsplit(name)
    if address.scheme == "file" and address.netloc in ("", "localhost"):
        return Path(unquote(address.path))
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]+:/", name):
        raise argparse.ArgumentTypeError("xojudge reads only mounted folders; mount this storage on every executor")
    return Path(name).resolve()


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--xojudge", default="xojudge", help="the program's path on the executors")
    commands = parser.add_subparsers(dest="command", required=True)
    gen = commands.add_parser("gen", help="fill an empty folder with slices of one stream")
    gen.add_argument("puzzle", choices=["complete", "scaleable"])
    gen.add_argument("folder", type=local_folder)
    gen.add_argument("--games", type=int, required=True)
    gen.add_argument("--files", type=int, default=16)
    commands.add_parser("stats", help="count the verdicts in a folder").add_argument("folder", type=local_folder)
    audit = commands.add_parser("audit", help="audit the datasets in a folder")
    audit.add_argument("folder", type=local_folder)
    audit.add_argument("--max-shown", type=int, default=10)
    options = parser.parse_args(arguments)
    if options.command == "gen" and min(options.games, options.files) < 1:
        parser.error("--games and --files must be 1 or more")
    return options


def data_files(folder: Path) -> list[Path]:
    """Spark puts partitions in subfolders, and markers such as _SUCCESS and .crc files beside them."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return [path for path in paths if not any(part.startswith((".", "_")) for part in path.relative_to(folder).parts)]


def main() -> int:
    split = [*sys.argv, "--"].index("--")
    options, passed_on = parse_arguments(sys.argv[1:split]), sys.argv[split + 1 :]
    folder, files = options.folder, data_files(options.folder)
    if options.command == "gen":
        if files:
            raise RunError(f"{folder} holds files already, which would be counted with the new ones")
        folder.mkdir(parents=True, exist_ok=True)
        jobs = slices(options.puzzle, folder, options.games, options.files)
    elif files:
        shown = [f"--max-shown={options.max_shown}"] if options.command == "audit" else []
        jobs = [[options.command, "--json", *shown, str(path)] for path in files]
    else:
        raise RunError(f"{folder} holds no files")

    with SparkSession.builder.appName("xojudge").getOrCreate() as spark:
        threads = spark.sparkContext.getConf().get("spark.task.cpus", "1")
        commands = [[options.xojudge, *job, f"--threads={threads}", *passed_on] for job in jobs]
        runs: list[Run] = spark.sparkContext.parallelize(commands, len(commands)).map(run).collect()
    if options.command == "gen":
        if failed := [done for done in runs if done.returncode != 0]:
            raise RunError(failed[0].stderr.removeprefix("error: ").rstrip())
        return 0
    parts = reports(files, runs)
    report = add_up_audits(parts, options.max_shown) if options.command == "audit" else add_up_stats(parts)
    print(json.dumps(report, separators=(",", ":")))
    return max(done.returncode for done in runs if done.returncode in (0, 1))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Exception as error:  # Python's own status of 1 would mean a finished run.
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
