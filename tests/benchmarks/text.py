"""Boards with card text: those of the file that `COMBATLAB_COMBATS` names, or else random ones with invented text.

The file is JSON Lines, with a `scenario` on each line.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from random import Random

from protocol import IllegalPlay, Scenario, Unsettled
from protocol.text import read_text
from tests.benchmarks.timing import Row, spread, timed
from tests.boards import board_with_text


def boards_with_text(number):
    random = Random()
    if path := os.environ.get("COMBATLAB_COMBATS"):
        lines = Path(path).read_bytes().splitlines()
        return [Scenario.read(json.loads(line)["scenario"]) for line in random.sample(lines, min(number, len(lines)))]
    return [Scenario.read(board_with_text(random, 3, 3)) for _ in range(number)]


def run():
    boards = boards_with_text(500)
    cards = {(card.text, card.name) for board in boards for card in board.cards.values() if card.text}
    yield Row("Read a card's text", spread([timed(read_text, *card)[0] for card in cards]))
    resolves, solves = [], []
    for board in boards:
        with suppress(IllegalPlay, Unsettled):
            resolves.append(timed(board.resolve)[0])
        with suppress(Unsettled):
            solves.append(board.best_block(seconds=1))
    yield Row("Resolve", spread(resolves))
    proven = f"{sum(best.proven for best in solves)} of {len(solves)} proven in 1 s"
    unsettled = f"{len(boards) - len(solves)} more unsettled"
    yield Row("Best block", f"{spread([best.seconds for best in solves])}; {proven}, and {unsettled}")
