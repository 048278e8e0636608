"""Checking and resolving, from Python and from the command line, on fresh random boards.

The boards draw on every ability, requirements included. "Check" judges an empty declaration on a new board, with
the search for the nearest legal one; "resolve" plays that one out with the attacker's best splits. Medians.
"""

import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from protocol import Scenario
from tests.benchmarks.timing import Row, median_seconds, shown, spread, timed
from tests.boards import limited_board, random_board


def python(*arguments):
    return median_seconds(lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True))


def run():
    random = Random()
    for size, boards in ((3, 200), (30, 100), (300, 10)):
        checks, resolves = [], []
        for _ in range(boards):
            board = Scenario.read(random_board(random, size, size))
            seconds, verdict = timed(board.check)
            checks.append(seconds)
            resolves.append(timed(board.resolve, verdict.suggestion))
        unproven = sum(not outcome.proven for _, outcome in resolves)
        yield Row(f"Check a block, {size} a side", spread(checks))
        note = f", {unproven} of {boards} unproven" if unproven else ""
        yield Row(f"Resolve, {size} a side", spread([seconds for seconds, _ in resolves]) + note)
    small, huge = (
        Scenario([f"{n}/4 trample"], ["2/2", "0/4"], blocks={"b1": "a1", "b2": "a1"}) for n in (7, 2**31 - 1)
    )
    ours, baseline = (shown(median_seconds(board.resolve, 101)) for board in (huge, small))
    yield Row("Resolve a trampler of power 2,147,483,647", ours, f"{baseline} at power 7")

    bare = python("-c", "from pydantic import BaseModel")
    with TemporaryDirectory() as folder:
        Scenario.read(limited_board(random, 8)).save(path := Path(folder, "board.json"))
        for command in ("resolve", "solve"):
            seconds = python("-c", "from protocol.cli import main; main()", command, str(path))
            yield Row(
                f"`combatlab {command}`, 8 a side, with start-up", shown(seconds), f"{shown(bare)} to import pydantic"
            )
