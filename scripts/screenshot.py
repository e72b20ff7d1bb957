#!/usr/bin/env python3
"""Run a few commands and draw their real output as docs/terminal.svg, for the README."""

import os
import re
import subprocess
from collections.abc import Iterator
from html import escape
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMANDS = [
    "xojudge gen complete --games 50M | xojudge stats",
    "xojudge audit --move move --max-shown 2 samples/table/planted.csv",
    "xojudge test scaleable -- python3 samples/solvers/buggy.py",
]
BACKGROUND, FOREGROUND, FAINT = "#1d2027", "#d8dee9", "#7f8898"
COLOURS = {31: "#f07178", 32: "#a3d977", 33: "#ebcb8b", 35: "#d4a0f0", 36: "#6fd0e0"}
BOLD, DIM, INVERT = 1, 2, 7
CELL_WIDTH, LINE_HEIGHT, MARGIN = 8.43, 17, 16


def transcript() -> str:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    path = f"{ROOT / 'target/release'}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": path, "HOME": str(Path.home()), "CLICOLOR_FORCE": "1"}
    sessions = []
    for command in COMMANDS:
        run = subprocess.run(command, shell=True, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True)
        if run.returncode > 1:
            raise SystemExit(f"failed: {command}")
        sessions.append(f"\x1b[32m$\x1b[0m \x1b[1m{command}\x1b[0m\n{run.stdout}")
    return "\n".join(sessions)


def spans(line: str) -> Iterator[tuple[int, str, set[int]]]:
    """Each stretch of text, with its column and the style codes in force."""
    column, codes = 0, set[int]()
    for index, part in enumerate(re.split(r"\x1b\[([\d;]*)m", line)):
        if index % 2:
            codes = set() if part in ("", "0") else codes | {int(code) for code in part.split(";")}
        elif part:
            yield column, part, codes
            column += len(part)


def draw(row: int, column: int, text: str, codes: set[int]) -> str:
    colour = next((COLOURS[code] for code in codes if code in COLOURS), FAINT if DIM in codes else FOREGROUND)
    x, y, width = MARGIN + column * CELL_WIDTH, MARGIN + row * LINE_HEIGHT, len(text) * CELL_WIDTH
    box = f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{LINE_HEIGHT}" fill="{colour}"/>'
    fill, weight = BACKGROUND if INVERT in codes else colour, ' font-weight="bold"' * (BOLD in codes)
    # A set length keeps the columns straight in whatever font the reader has.
    place = f'x="{x:.1f}" y="{y + 13}" textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs"'
    return box * (INVERT in codes) + f'<text {place} fill="{fill}"{weight}>{escape(text)}</text>\n'


def main() -> None:
    lines = [list(spans(line)) for line in transcript().splitlines()]
    columns = max(column + len(text) for line in lines for column, text, _ in line)
    width, height = round(2 * MARGIN + columns * CELL_WIDTH), 2 * MARGIN + len(lines) * LINE_HEIGHT
    (ROOT / "docs/terminal.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-size="14" '
        'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" xml:space="preserve" style="white-space:pre">\n'
        f'<rect width="100%" height="100%" rx="8" fill="{BACKGROUND}"/>\n'
        + "".join(draw(row, *span) for row, line in enumerate(lines) for span in line)
        + "</svg>\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
