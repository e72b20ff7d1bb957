#!/usr/bin/env python3
"""Plays whole random games in OpenSpiel, and holds xojudge to them: the command replays each game, and the
Python package analyses every position.

Needs `pip install ./python open_spiel`.
"""

import json
import random
import subprocess
import sys

import numpy as np
import pyspiel

import xojudge
from xojudge import Verdict

GAMES = 500


def audit(name: str, log: list[str], *rules: str) -> None:
    command = [sys.executable, "-m", "xojudge", "audit", "--json", "--moves=moves", "--label=result", *rules]
    report = json.loads(subprocess.run(command, input="\n".join(log), stdout=subprocess.PIPE, text=True).stdout)
    if not report["passed"] or any(cell["label"] != cell["verdict"] for cell in report["labels"]):
        raise SystemExit(f"{name}: the replay differs: {report}")


def compare(name: str, side: int, win_length: int) -> None:
    game, dice = pyspiel.load_game(name), random.Random(0)
    boards, verdicts, movers, log = [], [], [], []
    for _ in range(GAMES):
        state, board = game.new_initial_state(), [0] * side**2
        while not state.is_terminal():
            action = dice.choice(state.legal_actions())
            board[action] = 1 - 2 * state.current_player()
            state.apply_action(action)
            ended = {1: Verdict.X_WINS, -1: Verdict.O_WINS, 0: Verdict.DRAW}[round(state.returns()[0])]
            boards.append(board.copy())
            verdicts.append(ended if state.is_terminal() else Verdict.NOT_OVER)
            movers.append(0 if state.is_terminal() else 1 - 2 * state.current_player())
        log.append(json.dumps({"moves": state.history(), "result": ended.name.lower().replace("_", "-")}))
    audit(name, log, f"--size={side}", f"--win-length={win_length}")
    facts = xojudge.analyse(boards, win_length=win_length, first="x")
    agrees = (facts.verdict == verdicts) & (facts.to_move == movers) & facts.reachable
    if not agrees.all():
        raise SystemExit(f"{name}: they differ on\n{np.reshape(boards[agrees.argmin()], (side, side))}")
    print(f"{name}: {len(boards):,} positions and the results of {GAMES} games agree")


if __name__ == "__main__":
    compare("tic_tac_toe", 3, 3)
    for n, k in [(4, 3), (5, 4), (9, 5), (15, 5)]:
        compare(f"mnk(m={n},n={n},k={k})", n, k)
    compare("gomoku", 15, 5)
