"""The attacker's best splits: one line from each fight, chosen together.

The attacker minimises the defender's `Score`. Fights are tied by life and poison after each step (a game that
ends in the first step has no second) and by the permanents that several of them attack.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from protocol.errors import Budget
from protocol.rules.board import Permanent
from protocol.rules.fight import Line, Plan, assumption_holds
from protocol.rules.fighter import loses


class Score(NamedTuple):
    """How a combat went for the defender, who wants the greatest. Compared in this order."""

    survives: bool
    material: int
    """The value of dead attackers, less that of dead blockers, less each loyalty or defense counter lost."""
    life: int
    poison_avoided: int
    """Minus the poison counters."""


class Choice(NamedTuple):
    """Lines for some fights, added up. Life and poison are the defender's totals."""

    material: int
    life: int
    poison: int
    first_life: int
    first_poison: int
    plans: tuple[tuple[str, Plan], ...]

    @property
    def ends_early(self) -> bool:
        return loses(self.first_life, self.first_poison)

    @property
    def score(self) -> Score:
        return Score(not loses(self.life, self.poison), self.material, self.life, -self.poison)


Fronts = Mapping[Permanent | None, Mapping[str, Sequence[Line]]]
"""The lines of each attacker, grouped by what it attacks."""


def choices(fronts: Fronts, life: int, poison: int, budget: Budget) -> list[Choice]:
    """The attacker's best choice for each way in which life and poison could end up."""
    totals = [Choice(0, life, poison, life, poison, ())]
    for permanent, fights in fronts.items():
        totals = list(_through_front(totals, permanent.counters if permanent else 0, fights, budget))
    return totals


def _through_front(
    starts: list[Choice], counters: int, fights: Mapping[str, Sequence[Line]], budget: Budget
) -> Iterator[Choice]:
    totals = {(*start[1:5], 0, 0, 0): start for start in sorted(starts, key=lambda start: -start.material)}
    for attacker, lines in fights.items():
        budget.spend(4 * len(totals) * len(lines))
        before, totals = totals, {}
        for (*_, wear, first_wear, assumes), total in before.items():
            for line in lines:
                material = total.material + line.material
                vitals = (
                    total.life + line.life,
                    total.poison + line.poison,
                    total.first_life + line.first_life,
                    total.first_poison + line.first_poison,
                )
                worn = min(wear + line.wear, counters), min(first_wear + line.first_wear, counters)
                key = (*vitals, *worn, assumes | line.assumes)
                if key not in totals or material < totals[key].material:
                    totals[key] = Choice(material, *vitals, (*total.plans, (attacker, line.plan)))
    for (*_, wear, first_wear, assumes), total in totals.items():
        if assumption_holds(assumes, counters, first_wear, wear):
            yield total._replace(material=total.material - wear)


def amounts_in(plan: Plan) -> dict[str, int]:
    amounts = {}
    while plan:
        plan, id, amounts[id] = plan
    return amounts
