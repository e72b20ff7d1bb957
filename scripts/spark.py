#!/usr/bin/env python3
"""Generates and counts games on a Spark cluster, with one xojudge process per file.

    spark-submit scripts/spark.py gen scaleable /data/games --games 100000000 --files 50
    spark-submit scripts/spark.py stats /data/games

Every executor needs xojudge, and the folder at the same path as the driver. Arguments after `--`
go to xojudge, as in `-- --seed 7` or `-- --keep-going`.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from pyspark.sql import SparkSession


def run(command: list[str]) -> str:
    """Returns the output of xojudge. Status 1 is a finished run that counted invalid games."""
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        raise RuntimeError(f"xojudge ended with status {result.returncode}: {result.stderr}")
    sys.stderr.write(result.stderr)
    return result.stdout


def slices(puzzle: str, folder: Path, games: int, files: int) -> list[list[str]]:
    """The arguments that make each file. In order of name, the files hold one seed's stream."""
    # An empty Scaleable file is no valid input, so there are never more files than games.
    files = min(files, games)
    starts = [games * part // files for part in range(files + 1)]
    return [
        ["gen", puzzle, f"--skip={start}", f"--games={end - start}", f"--output={folder}/part-{part:05}.zst"]
        for part, (start, end) in enumerate(pairwise(starts))
    ]


def add_up(reports: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """Joins reports of `xojudge stats --json` into one of the same shape."""
    totals: Counter[str] = Counter()
    sizes: dict[tuple[int, int], Counter[str]] = {}
    for report in reports:
        totals.update(report["verdicts"])
        for size in report["sizes"]:
            sizes.setdefault((size["n"], size["g"]), Counter()).update(size["verdicts"])

    def counts(verdicts: Counter[str]) -> dict[str, Any]:
        return {"games": sum(verdicts.values()), "verdicts": verdicts}

    return {**counts(totals), "sizes": [{"n": n, "g": g, **counts(sizes[n, g])} for n, g in sorted(sizes)]}


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--xojudge", default="xojudge", help="the program's path on the executors")
    commands = parser.add_subparsers(dest="command", required=True)
    gen = commands.add_parser("gen", help="fill an empty folder with slices of one stream")
    gen.add_argument("puzzle", choices=["complete", "scaleable"])
    gen.add_argument("folder", type=Path)
    gen.add_argument("--games", type=int, required=True)
    gen.add_argument("--files", type=int, default=16)
    commands.add_parser("stats", help="count the verdicts in a folder").add_argument("folder", type=Path)
    options = parser.parse_args(arguments)
    if options.command == "gen" and min(options.games, options.files) < 1:
        parser.error("--games and --files must be 1 or more")
    return options


def main() -> int:
    split = [*sys.argv, "--"].index("--")
    options, passed_on = parse_arguments(sys.argv[1:split]), sys.argv[split + 1 :]
    folder = options.folder.resolve()
    # Spark and Hadoop leave markers such as _SUCCESS and .crc files beside their output.
    files = sorted(path for path in folder.glob("[!._]*") if path.is_file())
    if options.command == "gen":
        if files:
            sys.exit(f"error: {folder} holds files already, which would be counted with the new ones")
        folder.mkdir(parents=True, exist_ok=True)
        jobs = slices(options.puzzle, folder, options.games, options.files)
    elif files:
        jobs = [["stats", "--json", str(path)] for path in files]
    else:
        sys.exit(f"error: {folder} holds no files")

    with SparkSession.builder.appName("xojudge").getOrCreate() as spark:
        threads = spark.sparkContext.getConf().get("spark.task.cpus", "1")
        commands = [[options.xojudge, *job, f"--threads={threads}", *passed_on] for job in jobs]
        outputs = spark.sparkContext.parallelize(commands, len(commands)).map(run).collect()
    if options.command == "gen":
        return 0
    report = add_up(map(json.loads, outputs))
    print(json.dumps(report, separators=(",", ":")))
    return 1 if report["verdicts"]["invalid"] else 0


if __name__ == "__main__":
    sys.exit(main())
