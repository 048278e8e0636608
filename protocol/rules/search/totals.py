"""One line from each fight, added up.

Fights are tied by life and poison after each step (a game that ends in the first step has no second) and by the
permanents that several of them attack. For each way in which those could end up, only the best material is kept.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from protocol.errors import Budget
from protocol.rules.play.position import loses
from protocol.rules.score import Score
from protocol.rules.search.fight import Attacked, Line, Plan, Wear


class Vitals(NamedTuple):
    """The defender's, at the end and after the first step."""

    life: int
    poison: int
    first_life: int
    first_poison: int


class Total(NamedTuple):
    material: int
    vitals: Vitals
    plans: tuple[tuple[str, Plan], ...]
    """By attacker."""

    @property
    def ends_early(self) -> bool:
        return loses(self.vitals.first_life, self.vitals.first_poison)

    @property
    def score(self) -> Score:
        life, poison = self.vitals.life, self.vitals.poison
        return Score(not loses(life, poison), self.material, life, -poison)


def totals(so_far: Score, lines: Mapping[Attacked | None, Mapping[str, Sequence[Line]]], budget: Budget) -> list[Total]:
    """`lines` has those of each attacker, grouped by what it attacks."""
    life, poison = so_far.life, -so_far.poison_avoided
    reached = [Total(so_far.material, Vitals(life, poison, life, poison), ())]
    for target, fights in lines.items():
        reached = list(_adding(reached, target.counters if target else 0, fights, budget))
    return reached


def _adding(
    starts: list[Total], counters: int, fights: Mapping[str, Sequence[Line]], budget: Budget
) -> Iterator[Total]:
    """Add the fights of all who attack one permanent, or the player."""
    reached = {(start.vitals, Wear()): start for start in sorted(starts, key=lambda start: -start.material)}
    for attacker, lines in fights.items():
        budget.spend(4 * len(reached) * len(lines))
        before, reached = reached, {}
        for ((life, poison, first_life, first_poison), wear), total in before.items():
            for line in lines:
                material = total.material + line.material
                vitals = Vitals(
                    life + line.life,
                    poison + line.poison,
                    first_life + line.first_life,
                    first_poison + line.first_poison,
                )
                key = vitals, wear.plus(line.wear, counters) if counters else wear
                if key not in reached or material < reached[key].material:
                    reached[key] = Total(material, vitals, (*total.plans, (attacker, line.plan)))
    for (_, wear), total in reached.items():
        if wear.bears_out(counters):
            yield total._replace(material=total.material - wear.in_all)
