"""What one attacker can make of the gang that blocks it, where fights are independent.

An attacker and its blockers then affect the rest of the board only through life, poison and the counters on what it
attacks. A `Line` is one way for the attacker to play its fight through both damage steps, summed up in those terms.

Trying every split would take too long, so we go blocker by blocker. A blocker can come to only a few results (ignored,
killed at once, killed by the second strike...), each at a price in damage. Results add up across a gang, as in a
knapsack. Damage left over is simply put on some blocker: more damage never leaves the attacker worse off.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

from protocol.errors import Budget
from protocol.rules.search.fighter import NO_BLOW, Blow, Fighter
from protocol.rules.splitting import Split
from protocol.rules.timing import FIRST, REGULAR, Step

_MOST_AMOUNTS, _STEPS_AN_AMOUNT = 20_000, 10

PLAYER = ""
"""The defending player, in a plan or a given split. No id is empty."""

type Plan = tuple[()] | tuple[Plan, str, int]
"""The damage for each assignee in the coming step. It is a linked list, so that gangs can share their beginnings."""


class Attacked(NamedTuple):
    """A planeswalker or a battle, with the counters that still stand in the way: none if it has left."""

    id: str
    kind: str
    counters: int


class Result(NamedTuple):
    """What the attacker spends on some blockers, and what they are left able to do in the regular step."""

    first: int = 0
    regular: int = 0
    short_in_first: bool = False
    """Whether one of them lacks lethal damage, so that none may go past."""
    short_in_regular: bool = False
    harm: int = 0
    lifelink: int = 0


class Gang(NamedTuple):
    size: int
    first_blow: Blow
    """What its first strikers do to the attacker, which no split can change."""
    results: dict[Result, tuple[int, Plan]]
    """With each, the most value that the attacker can kill, and how."""


NO_GANG = Gang(0, NO_BLOW, {Result(): (0, ())})


class Wear(NamedTuple):
    """Damage to an attacked permanent. Going past it takes for granted that all its attackers together wear it out."""

    in_all: int = 0
    in_first: int = 0
    passed_in_first: bool = False
    passed_in_regular: bool = False

    def plus(self, other: Wear, counters: int) -> Wear:
        return Wear(
            min(self.in_all + other.in_all, counters),
            min(self.in_first + other.in_first, counters),
            self.passed_in_first or other.passed_in_first,
            self.passed_in_regular or other.passed_in_regular,
        )

    def bears_out(self, counters: int) -> bool:
        too_soon = self.passed_in_first and self.in_first < counters
        return not (too_soon or (self.passed_in_regular and self.in_all < counters))


NO_WEAR = Wear()


class Line(NamedTuple):
    """One way to play a fight, as changes to the defender's position: in all, and by the end of the first step."""

    material: int
    life: int
    first_life: int
    dies: bool = False
    """Whether the attacker does."""
    plan: Plan = ()
    poison: int = 0
    first_poison: int = 0
    wear: Wear = NO_WEAR
    goes_past: bool = False

    @property
    def merits(self) -> tuple[int, ...]:
        """Everything of which the defender wants more, in a game that goes on. Unlike assumptions do not compare."""
        wear, assumed = self.wear, self.wear.passed_in_first + 2 * self.wear.passed_in_regular
        vitals = self.life, -self.poison, self.first_life, -self.first_poison
        return self.material, *vitals, -wear.in_all, -wear.in_first, assumed, -assumed


class Fight:
    """One attacker's side of a fight, to be tried against any gang drawn from `pool`.

    Args:
        steps: The damage steps to look through.
        triggers: Whether block triggers have yet to resolve. If they have resolved, `pool` is the very gang.
        given: The splits that are already chosen.
    """

    def __init__(
        self,
        attacker: Fighter,
        pool: Sequence[Fighter],
        steps: Sequence[Step],
        budget: Budget,
        *,
        target: Attacked | None = None,
        ordered: bool = False,
        triggers: bool = False,
        given: Mapping[Step, Split] | None = None,
    ) -> None:
        self.attacker, self.steps, self.budget = attacker, steps, budget
        self.ordered, self.triggers, self.given = ordered, triggers, given or {}
        self.overruns = bool(target and target.kind == "planeswalker" and attacker.traits.over_planeswalkers)
        self.target = None if target and self.overruns and not target.counters else target
        self.tramples = bool(attacker.traits.trample) and not (self.target and not self.target.counters)
        biggest = attacker.when_blocked(len(pool)) if triggers else attacker
        self.most_first, self.most_regular = self._assigns(biggest, FIRST), self._assigns(biggest, REGULAR)
        self.toughest = biggest.toughness
        # Once the gang is known, no blocker can be spared what the others could not possibly absorb.
        self.surplus = attacker.power - sum(blocker.toughness for blocker in pool)

    def gang_of(self, blocker: Fighter) -> Gang:
        """The results for a single blocker."""
        attacker, id, worth = self.attacker, blocker.id, blocker.worth
        if self.triggers:
            blocker = blocker.when_blocking(attacker)
        if blocker.dies:
            return Gang(1, NO_BLOW, {Result(): (worth, ())})
        minds_lethal = self.tramples or self.ordered
        results: dict[Result, tuple[int, Plan]] = {}
        for first in self._amounts(blocker, FIRST, self.most_first):
            short = minds_lethal and self.most_first > 0 and first < blocker.lethal_from(attacker)
            hurt = blocker.suffers(attacker.blow_at(blocker, first))
            if first and hurt.dies:
                results[Result(first, short_in_first=short)] = worth, ((), id, first)
                continue
            blow = hurt.blow_at(attacker, self._assigns(hurt, REGULAR))
            for second in self._amounts(hurt, REGULAR, self.most_regular):
                still_short = minds_lethal and self.most_regular > 0 and second < hurt.lethal_from(attacker)
                dies = second and hurt.suffers(attacker.blow_at(hurt, second)).dies
                clears_the_way = minds_lethal and not (short and still_short)
                if first and results and not (dies or clears_the_way or attacker.traits.wither):
                    continue  # a wound that comes to nothing is spare damage
                result = Result(first, second, short, still_short, self._harm(blow), blow.lifelink)
                results[result] = worth if dies else 0, ((), id, first if FIRST in self.steps else second)
        return Gang(1, blocker.blow_at(attacker, self._assigns(blocker, FIRST)), results)

    def join(self, gang: Gang, recruit: Gang) -> Gang:
        """A gang with one more blocker (from `gang_of`), who comes last in damage order."""
        self.budget.spend(len(gang.results) * len(recruit.results))
        most_first, most_regular, toughest = self.most_first, self.most_regular, self.toughest
        results: dict[Result, tuple[int, Plan]] = {}
        for (first, second, short, still_short, harm, lifelink), (killed, plan) in gang.results.items():
            for more, (more_killed, its_plan) in recruit.results.items():
                if first + more.first > most_first or second + more.regular > most_regular:
                    continue
                if self.ordered and ((short and more.first) or (still_short and more.regular)):
                    continue
                result = Result(
                    first + more.first,
                    second + more.regular,
                    short or more.short_in_first,
                    still_short or more.short_in_regular,
                    min(harm + more.harm, toughest),
                    lifelink + more.lifelink,
                )
                if result not in results or killed + more_killed > results[result][0]:
                    results[result] = killed + more_killed, (plan, its_plan[1], its_plan[2]) if its_plan else plan
        first_blow = gang.first_blow if recruit.first_blow is NO_BLOW else gang.first_blow.plus(recruit.first_blow)
        return Gang(gang.size + 1, first_blow, results)

    def afflicts(self, gang: Gang) -> int:
        """The life that blocking costs before any damage (702.130a)."""
        return self.attacker.traits.afflict if gang.size and self.triggers else 0

    def lines(self, gang: Gang, *, blocked: bool) -> list[Line]:
        """Every way to play the fight that the attacker could have a reason to choose."""
        attacker = self.attacker.when_blocked(gang.size) if self.triggers else self.attacker
        wounded = attacker.suffers(gang.first_blow)
        felled = wounded.dies
        first_power = self._assigns(attacker, FIRST)
        second_power = 0 if felled else self._assigns(wounded, REGULAR)
        opening = gang.first_blow.lifelink - self.afflicts(gang)
        passes = self.tramples or not blocked
        best: dict[tuple[int, int, int], Line] = {}  # by the life gained, and the damage that goes past in each step
        for (first, second, short, still_short, harm, lifelink), (killed, plan) in gang.results.items():
            if first > first_power or second > second_power:
                continue
            past_first = first_power - first if passes and not short else 0
            past_second = second_power - second if passes and not still_short else 0
            dies = felled or wounded.dies_of(0, harm, 0)
            material, life = attacker.worth * dies - killed, opening if felled else opening + lifelink
            key = life, past_first, past_second
            if key not in best or material < best[key].material:
                best[key] = Line(material, life, opening, dies, plan)

        lines: list[Line] = []
        for (_, past_first, past_second), line in best.items():
            lines += self._going_past(line, past_first, past_second) if past_first or past_second else (line,)
        return _worthwhile(lines)

    def may_ignore(self, recruit: Gang) -> bool:
        """Whether all that a blocker adds to a gang is its body and its blow in the regular step."""
        return recruit.first_blow is NO_BLOW and not any(result.lifelink for result in recruit.results)

    def threat(self, recruit: Gang) -> Blow:
        """The most that a blocker could do to the attacker, over both steps."""
        harm, lifelink = max((result.harm, result.lifelink) for result in recruit.results)
        last = Blow(0, harm, 0, lifelink) if self.attacker.traits.indestructible else Blow(harm, 0, 0, lifelink)
        return recruit.first_blow.plus(last)

    def repeatable(self, lines: Sequence[Line], threat: Blow) -> list[Line]:
        """Those of a gang's lines that the attacker could also play against any larger gang, at their worst for it.

        The newcomers are blockers that it `may_ignore`; `threat` is theirs and the gang's together.
        """
        if self.attacker.traits.rampage and threat.lifelink:
            return []  # a newcomer might keep it alive for a lifelinker to hit
        return self._facing(threat, [line for line in lines if not line.goes_past])

    def at_worst(self, lines: Sequence[Line], threat: Blow) -> Line:
        """The least that the attacker gets from any such larger gang: the same kills, and no damage past it."""
        material = min(line.material for line in self._facing(threat, lines))
        return Line(material, life=threat.lifelink, first_life=threat.lifelink)

    def _facing(self, threat: Blow, lines: Sequence[Line]) -> list[Line]:
        doomed = self.attacker.dies_of(threat.marks, threat.counters, threat.deathtouch)
        return [
            line._replace(material=line.material + self.attacker.worth, dies=True) if doomed and not line.dies else line
            for line in lines
        ]

    def _going_past(self, line: Line, first: int, second: int) -> Iterator[Line]:
        """`line`, with the damage that gets past the blockers sent each way that it could go."""
        for first_wear, first_hit in self._destinations(first, FIRST):
            first_loss, first_poison = self.attacker.harm_to_player(first_hit)
            for second_wear, hit in self._destinations(second, REGULAR):
                loss, poison = self.attacker.harm_to_player(hit)
                wear, plan = NO_WEAR, line.plan
                if self.target:
                    wear = Wear(first_wear + second_wear, first_wear, first_hit > 0, hit > 0)
                    plan = plan, self.target.id, first_wear if FIRST in self.steps else second_wear
                yield Line(
                    line.material,
                    life=line.life - first_loss - loss,
                    first_life=line.first_life - first_loss,
                    dies=line.dies,
                    plan=(plan, PLAYER, first_hit if FIRST in self.steps else hit),
                    poison=first_poison + poison,
                    first_poison=first_poison,
                    wear=wear,
                    goes_past=True,
                )

    def _destinations(self, damage: int, step: Step) -> list[tuple[int, int]]:
        """The ways to divide damage that is past the blockers, as (to the permanent, to the player)."""
        if (given := self.given.get(step)) is not None:
            return [(given.get(self.target.id, 0) if self.target else 0, given.get(PLAYER, 0))]
        if not (self.target and self.overruns):
            return [(damage, 0) if self.target else (0, damage)]
        return [(damage - hit, hit) for hit in self._each(max(damage - self.target.counters, 0), damage + 1)]

    def _amounts(self, blocker: Fighter, step: Step, most: int) -> Iterable[int]:
        """The amounts of damage to a blocker that differ in ways that matter."""
        if not most:
            return (0,)
        if step in self.given:
            return (self.given[step].get(blocker.id, 0),)
        lethal, withers = blocker.lethal_from(self.attacker), self.attacker.traits.wither
        unavoidable = self.surplus + blocker.toughness if step == self.steps[0] and not self.triggers else 0
        least = max(min(lethal, unavoidable), 0)
        if step == FIRST and REGULAR in self.steps and (withers or self.most_regular):
            survives_lethal = blocker.traits.indestructible and not blocker.prevents(self.attacker)
            return self._each(least, min(most, blocker.toughness if survives_lethal else lethal) + 1)
        thresholds = (lethal, blocker.toughness) if withers else (lethal,)
        return (least, *(amount for amount in thresholds if least < amount <= most))

    def _harm(self, blow: Blow) -> int:
        """A regular-step blow as the -1/-1 counters that would be as deadly. By then only death matters."""
        if self.attacker.traits.indestructible:
            return blow.counters
        return self.toughest if blow.deathtouch else blow.marks + blow.counters

    def _each(self, start: int, stop: int) -> range:
        """A range of amounts, paid for before anyone loops over it."""
        if stop > start:
            self.budget.spend(_STEPS_AN_AMOUNT * (stop - start) if stop - start < _MOST_AMOUNTS else inf)
        return range(start, stop)

    def _assigns(self, fighter: Fighter, step: Step) -> int:
        return fighter.assigns(step) if step in self.steps else 0


def amounts_in(plan: Plan) -> dict[str, int]:
    amounts = {}
    while plan:
        plan, id, amount = plan
        amounts[id] = amount
    return amounts


def _worthwhile(lines: list[Line]) -> list[Line]:
    """Drop each line that another beats in material, life and poison and matches in everything else."""
    if len(lines) == 1:
        return lines
    kept: dict[tuple[int, int, Wear], list[Line]] = {}
    for line in sorted(lines, key=lambda line: (line.material, line.life, -line.poison)):
        rivals = kept.setdefault((line.first_life, line.first_poison, line.wear), [])
        if not any(rival.life <= line.life and rival.poison >= line.poison for rival in rivals):
            rivals.append(line)
    return [line for rivals in kept.values() for line in rivals]
