"""How often random boards stall: no attack gains anything, or even trades evenly, against the best blocks."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import hypot, sqrt
from random import Random
from typing import NamedTuple

from protocol.analysis.attacks import stalled
from protocol.analysis.duels import lands_for
from protocol.analysis.matchups import is_settled
from protocol.errors import BadInput, Undecided
from protocol.rules.creature import Creature
from protocol.rules.scenario import Scenario

SECONDS_A_BOARD = 2

_Z = 1.96  # for 95%


class Stalls(NamedTuple):
    """A count of boards."""

    boards: int = 0
    stalled: int = 0
    unproven: int = 0
    """Boards that the solver could not settle: in time, or for text that it cannot read."""
    example: Scenario | None = None
    """The latest stalled board."""

    @property
    def rate(self) -> float:
        """The share of the settled boards that stalled."""
        return self.stalled / max(self.boards - self.unproven, 1)

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% confidence interval, widened so that the unproven boards could go either way."""
        return _wilson(self.stalled, self.boards)[0], _wilson(self.stalled + self.unproven, self.boards)[1]

    def lead_over(self, other: "Stalls") -> tuple[float, float]:
        """A 95% confidence interval for this rate less the other's, by Newcombe's method."""
        (low, high), (other_low, other_high), lead = self.interval, other.interval, self.rate - other.rate
        below, above = hypot(self.rate - low, other_high - other.rate), hypot(high - self.rate, other.rate - other_low)
        return lead - below, lead + above

    def __repr__(self) -> str:
        low, high = self.interval
        unproven = f", {self.unproven} unproven" if self.unproven else ""
        return f"{self.rate:.0%} of {self.boards} boards stall (95% interval {low:.0%} to {high:.0%}{unproven})"


def _wilson(hits: int, trials: int) -> tuple[float, float]:
    if not trials:
        return 0, 1
    middle, spread = hits + _Z**2 / 2, _Z * sqrt(hits * (trials - hits) / trials + _Z**2 / 4)
    return max((middle - spread) / (trials + _Z**2), 0), min((middle + spread) / (trials + _Z**2), 1)


def random_board(creatures: Sequence[Creature], weights: Sequence[float], size: int, random: Random) -> Scenario:
    """`size` creatures a side at 20 life. Each side keeps to two colors, or to those of its first card."""

    def side() -> list[Creature]:
        drawn: list[Creature] = []
        colors: set[str] = set()
        for _ in range(size):
            room = max(len(colors), 2) if drawn else 5
            odds = [
                weight * (len(colors.union(creature.colors)) <= room)
                for creature, weight in zip(creatures, weights, strict=True)
            ]
            drawn += random.choices(creatures, odds)
            colors.update(drawn[-1].colors)
        return drawn

    attackers, blockers = side(), side()
    return Scenario(
        attackers,
        blockers,
        attacking_player={"lands": sorted(lands_for(attackers))},
        defending_player={"lands": sorted(lands_for(blockers))},
    )


def _with_even_trades_as_gains(board: Scenario) -> Scenario:
    """The solver looks for a gain. So each blocker gets a sliver more value, too little to outweigh a real point."""
    scale = len(board.blockers) + 1
    return board.replace(
        attackers=[attacker.replace(value=scale * attacker.worth) for attacker in board.attackers],
        blockers=[blocker.replace(value=scale * blocker.worth + 1) for blocker in board.blockers],
    )


def count_stalls(
    creatures: Sequence[Creature], weights: Sequence[float] | None = None, *, size: int = 4, seed: int = 0
) -> Iterator[Stalls]:
    """The running count after each of an endless series of boards. The same seed gives the same boards.

    Creatures whose fights are unsettled are not dealt.
    """
    weights = [
        weight * is_settled(card) for card, weight in zip(creatures, weights or [1] * len(creatures), strict=True)
    ]
    if not any(weights):
        raise BadInput("there are no creatures with settled fights to deal boards from")
    random, tally = Random(seed), Stalls()
    for boards in count(1):
        board = random_board(creatures, weights, size, random)
        try:
            verdict = stalled(_with_even_trades_as_gains(board), seconds=SECONDS_A_BOARD)
        except Undecided:
            verdict = None
        example = board if verdict else tally.example
        tally = Stalls(boards, tally.stalled + bool(verdict), tally.unproven + (verdict is None), example)
        yield tally
