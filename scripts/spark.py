#!/usr/bin/env python3
"""Generates, counts and audits games on a Spark cluster, with one xojudge process per file.

    spark-submit scripts/spark.py gen scaleable /data/games --games 100000000 --files 50
    spark-submit scripts/spark.py stats /data/games
    spark-submit scripts/spark.py audit /data/positions --passed /data/clean -- --move move --tactics

Every executor needs xojudge, and the folders at the same paths as the driver. Arguments after `--`
go to xojudge. The exit status is xojudge's: 0, 1 if something is wrong, 2 if the run failed.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from pyspark.sql import SparkSession

Report = dict[str, Any]
Run = subprocess.CompletedProcess[str]
Result = TypeVar("Result")


class RunError(Exception):
    """The run could not finish."""


def run(xojudge: str, arguments: list[str]) -> Run:
    return subprocess.run([xojudge, *arguments], capture_output=True, encoding="utf-8", check=False)


def has_finished(done: Run) -> bool:
    """Status 1 only says that something was found wrong."""
    return done.returncode in (0, 1)


def failure(done: Run) -> RunError:
    return RunError(done.stderr.removeprefix("error: ").rstrip() or f"xojudge ended with status {done.returncode}")


def first_lines(xojudge: str, part: Path) -> list[bytes] | None:
    """A quotation of each of up to two lines that are no comments, or `None` if the part is damaged.

    Python cannot read zstd. xojudge can, and it copies any line that it is told to take for a list of moves.
    """
    options = ["--input-format=moves", "--notation=cell", "--keep-going", "--output-format=append", "--threads=1"]
    with subprocess.Popen([xojudge, "judge", *options, part], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as copy:
        assert copy.stdout and copy.stderr
        lines = list(islice(copy.stdout, 1, 3))
        copy.stdout.close()
        has_no_lines = re.match(rb".*: expected games, found (none|an empty input)\n", copy.stderr.read())
    return lines if copy.returncode in (0, 1) or has_no_lines else None


def on_executors(spark: SparkSession, work: Callable[[Any], Result], jobs: list[Any]) -> list[Result]:
    results: list[Result] = spark.sparkContext.parallelize(jobs, len(jobs)).map(work).collect()
    return results


def reports(spark: SparkSession, xojudge: str, parts: list[Path], runs: list[Run]) -> list[Report]:
    """Leaves out the parts with no rows, which Spark writes empty or with only the others' header."""
    were_read = [has_finished(done) for done in runs]
    if not all(were_read):
        starts = on_executors(spark, partial(first_lines, xojudge), parts)
        headers = [lines[:1] for lines, was_read in zip(starts, were_read, strict=True) if lines and was_read]
        for done, lines, was_read in zip(runs, starts, were_read, strict=True):
            if not was_read and lines not in [[], *headers]:
                raise failure(done)
    if not any(were_read):
        raise failure(runs[0])
    sys.stderr.writelines(done.stderr for done in runs if has_finished(done))
    return [json.loads(done.stdout) for done in runs if has_finished(done)]


def slices(kind: str, folder: Path, games: int, files: int) -> list[list[str]]:
    """The arguments that make each file. In order of name, the files hold one seed's stream."""
    # An empty Scaleable file is no valid input, so there are never more files than games.
    files = min(files, games)
    starts = [games * part // files for part in range(files + 1)]
    return [
        ["gen", kind, f"--skip={start}", f"--games={end - start}", f"--output={folder}/part-{part:05}.zst"]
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
    report["checked"] = all_checked([part["checked"] for part in parts])
    report["inputs"] = [each for part in parts for each in part["inputs"]]
    return report | {"failures": [failure for part in parts for failure in part["failures"]][:max_shown]}


def all_checked(parts: list[list[str]]) -> list[str]:
    """A check counts if any part had it. But labels need every part, and best moves every part that has moves."""
    doubted = {"labels" for names in parts if "labels" not in names}
    doubted |= {"best-moves" for names in parts if "legal-moves" in names and "best-moves" not in names}
    order = ["positions", "labels", "values", "legal-moves", "best-moves", "tactics"]
    return [name for name in order if name not in doubted and any(name in names for names in parts)]


def local_folder(name: str) -> Path:
    address = urlsplit(name)
    if address.scheme == "file" and address.netloc in ("", "localhost"):
        return Path(unquote(address.path))
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]+:/", name):
        raise argparse.ArgumentTypeError("xojudge reads only mounted folders; mount this storage on every executor")
    return Path(name).resolve()


def parse_arguments(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """The script's own options, and those for xojudge."""
    split = [*arguments, "--"].index("--")
    reporting = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    reporting.add_argument("--max-shown", type=int, default=10)
    for option, rows in [("--passed", "with no finding"), ("--failed", "with a finding")]:
        reporting.add_argument(option, type=local_folder, metavar="FOLDER", help=f"write each part's rows {rows} there")

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--xojudge", default="xojudge", help="the program's path on the executors")
    commands = parser.add_subparsers(dest="command", required=True)
    gen = commands.add_parser("gen", help="fill an empty folder with slices of one stream")
    gen.add_argument("kind", choices=["complete", "scaleable", "play"])
    gen.add_argument("--games", type=int, required=True)
    gen.add_argument("--files", type=int, default=16)
    stats = commands.add_parser("stats", help="count the verdicts in a folder")
    audit = commands.add_parser("audit", help="audit the datasets in a folder", parents=[reporting])
    for command in (gen, stats, audit):
        command.add_argument("folder", type=local_folder)

    options, passed_on = parser.parse_args(arguments[:split]), arguments[split + 1 :]
    if options.command == "gen" and min(options.games, options.files) < 1:
        parser.error("--games and --files must be 1 or more")
    if options.command == "audit":
        # Passed on as they are, these would have every task write over one file.
        options, passed_on = reporting.parse_known_args(passed_on, options)
        if any(word.split("=")[0] == "--junit" for word in passed_on):
            parser.error("--junit is for one process, and every part would write over its file")
    return options, passed_on


def parts_in(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The files that Spark would read, in order of name. It puts partitions in subfolders, which may be links."""
    if folder.resolve() in above:
        raise RunError(f"{folder} is a link to a folder that holds it")
    for path in sorted(folder.iterdir()):
        # Markers such as _SUCCESS, checksums, and files that are still being copied. `_split=train` is a partition.
        if re.fullmatch(r"\..*|_[^=]*|.*\._COPYING_", path.name, re.DOTALL):
            continue
        yield from parts_in(path, (*above, folder.resolve())) if path.is_dir() else [path]


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A place for the parts of a folder, which Spark does not read. They are moved out only if all goes well."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(parts_in(folder)):
        raise RunError(f"{folder} holds files already, which would be counted with the new ones")
    stage = folder / f"_xojudge-{uuid.uuid4().hex}"
    stage.mkdir()
    try:
        yield stage
        for part in list(parts_in(stage)):
            place = folder / part.relative_to(stage)
            place.parent.mkdir(parents=True, exist_ok=True)
            part.rename(place)
    finally:
        shutil.rmtree(stage)


def examine(options: argparse.Namespace, passed_on: list[str]) -> int:
    """Runs `stats` or `audit` on each part, and prints the sum of their reports."""
    folder, parts = options.folder, list(parts_in(options.folder))
    if not parts:
        raise RunError(f"{folder} holds no files")
    outputs = {name: path for name in ("passed", "failed") if (path := getattr(options, name, None))}
    for name, output in outputs.items():
        others = [folder, *(other for key, other in outputs.items() if key != name)]
        if any(output.resolve().is_relative_to(other.resolve()) for other in others):
            raise RunError(f"--{name} needs a folder of its own, outside the others")

    with ExitStack() as stack:
        stages = {name: stack.enter_context(staged(output)) for name, output in outputs.items()}
        shown = [f"--max-shown={options.max_shown}"] if options.command == "audit" else []
        jobs = [[options.command, "--json", *shown, str(part)] for part in parts]
        for name, stage in stages.items():
            for job, part in zip(jobs, parts, strict=True):
                copy = stage / part.relative_to(folder)
                copy.parent.mkdir(parents=True, exist_ok=True)
                job.append(f"--{name}={copy}")
        with SparkSession.builder.appName("xojudge").getOrCreate() as spark:
            runs = run_all(spark, options.xojudge, jobs, passed_on)
            found = reports(spark, options.xojudge, parts, runs)
        report = add_up_audits(found, options.max_shown) if options.command == "audit" else add_up_stats(found)
    print(json.dumps(report, separators=(",", ":")))
    return max(done.returncode for done in runs if has_finished(done))


def generate(options: argparse.Namespace, passed_on: list[str]) -> int:
    with staged(options.folder) as stage, SparkSession.builder.appName("xojudge").getOrCreate() as spark:
        runs = run_all(spark, options.xojudge, slices(options.kind, stage, options.games, options.files), passed_on)
        if failed := [done for done in runs if done.returncode != 0]:
            raise failure(failed[0])
    return 0


def run_all(spark: SparkSession, xojudge: str, jobs: list[list[str]], passed_on: list[str]) -> list[Run]:
    threads = spark.sparkContext.getConf().get("spark.task.cpus", "1")
    return on_executors(spark, partial(run, xojudge), [[*job, f"--threads={threads}", *passed_on] for job in jobs])


def main() -> int:
    options, passed_on = parse_arguments(sys.argv[1:])
    return (generate if options.command == "gen" else examine)(options, passed_on)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Exception as error:  # Python's own status of 1 would mean a finished run.
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
