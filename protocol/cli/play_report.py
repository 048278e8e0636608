"""What `combatlab play` says: what was illegal, and what the legal plays gave up against the best."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from protocol.analysis.solver import best_block
from protocol.cli.report import FINE, ILLEGAL, UNREADABLE
from protocol.errors import BadInput, Undecided
from protocol.referee.conformance.match import CONCEDED, Result
from protocol.rules.scenario import Scenario
from protocol.rules.score import Score
from protocol.ui.share import share_link

_SECONDS_FOR_BEST_BLOCK = 2


class GivenUp(NamedTuple):
    """What a play cost its player against the best one. The first figure that is not zero is positive."""

    games: int
    material: int
    life: int
    poison: int

    @classmethod
    def between(cls, higher: Score, lower: Score) -> Self:
        return cls(*(high - low for high, low in zip(higher, lower, strict=True)))


@dataclass
class Played:
    """One board's result, or the reason that it has none."""

    name: str
    topic: str
    result: Result | None = None
    error: str = ""
    given_up: dict[str, GivenUp] = field(default_factory=dict)
    """By `blocks` and `splits`, where the program chose them and the best is known."""

    @classmethod
    def of(cls, name: str, topic: str, result: Result) -> Self:
        played = cls(name, topic, result)
        if result.outcome and CONCEDED not in result.caveats:
            board = result.board.replace(splits={})
            with suppress(Undecided):
                if result.chose_splits:
                    played.given_up["splits"] = GivenUp.between(result.outcome.score, board.resolve().score)
                if result.chose_blocks:
                    foreseeable = board.replace(tricks=[])
                    if (best := best_block(foreseeable, seconds=_SECONDS_FOR_BEST_BLOCK)).proven:
                        played.given_up["blocks"] = GivenUp.between(best.score, foreseeable.resolve().score)
        return played

    @property
    def status(self) -> int:
        return UNREADABLE if not self.result else FINE if self.result.outcome else ILLEGAL

    def to_json(self) -> dict[str, Any]:
        result = self.result
        if not result:
            return {"name": self.name, "error": self.error}
        data: dict[str, Any] = {"name": self.name, "topic": self.topic, "legal": bool(result.outcome)}
        if result.outcome:
            data["outcome"] = result.outcome.to_json()
            data["gaveUp"] = {play: cost._asdict() for play, cost in self.given_up.items()}
        else:
            data["violations"] = [violation.to_json() for violation in result.violations]
            data |= {"malformed": result.malformed or None, "link": _link(result.board)}
        return data | {"caveats": sorted(result.caveats)}


def summary(played: Sequence[Played]) -> str:
    by_topic: dict[str, list[Played]] = defaultdict(list)
    for board in played:
        if board.result:
            by_topic[board.topic].append(board)
    lines = [line for topic, boards in by_topic.items() for line in _topic_lines(topic, boards)]
    return "\n".join([*lines, *[""] * bool(lines), *_totals(played)])


def _topic_lines(topic: str, boards: list[Played]) -> Iterator[str]:
    failed = [board for board in boards if board.status == ILLEGAL]
    worse = sum(any(map(any, board.given_up.values())) for board in boards)
    counts = f"{len(boards) - len(failed)} of {len(boards)} legal" + f", {worse} short of the best" * bool(worse)
    yield f"{'FAIL' if failed else 'ok  '}  {topic}: {counts}"
    for board in failed:
        assert board.result
        for reason in board.result.violations or [board.result.malformed]:
            yield f"        {board.name}: {reason}"
        if link := _link(board.result.board):
            yield f"        {link}"


def _totals(played: Sequence[Played]) -> Iterator[str]:
    results = [board.result for board in played if board.result]
    illegal, malformed = sum(bool(r.violations) for r in results), sum(bool(r.malformed) for r in results)
    legal = len(results) - illegal - malformed
    yield f"Played {len(results)} of {len(played)}: {legal} legal, {illegal} illegal, {malformed} malformed."
    for play in ("blocks", "splits"):
        if costs := [board.given_up[play] for board in played if play in board.given_up]:
            yield f"Its {play} were the best on {sum(not any(cost) for cost in costs)} of {len(costs)}.{_losses(costs)}"
    yield from sorted({caveat for result in results for caveat in result.caveats})
    if illegal + malformed and not os.environ.get("COMBATLAB_PLAYGROUND"):
        yield "To see a failure, paste its link under Share on any combat table."
    first_with: dict[str, str] = {}
    for board in played:
        first_with.setdefault(board.error, board.name)
    yield from (f"Error, first on {name}: {error}" for error, name in first_with.items() if error)


def _losses(costs: list[GivenUp]) -> str:
    """Each board counts under the first thing that it gave up, as the score does."""
    totals = dict.fromkeys(GivenUp._fields, 0)
    for cost in filter(any, costs):
        what, amount = next((what, amount) for what, amount in cost._asdict().items() if amount)
        totals[what] += amount
    losses = ", ".join(f"{what} {amount}" for what, amount in totals.items() if amount)
    return losses and f" Given up on the others: {losses}."


def _link(board: Scenario) -> str | None:
    with suppress(BadInput):  # too large for a link
        return share_link(board, os.environ.get("COMBATLAB_PLAYGROUND", ""))
    return None
