"""Looking ahead: what one attacker can make of the gang that blocks it.

Once blocks are declared, an attacker and its blockers affect the rest of the board only through life, poison
and the counters on what it attacks. A `Line` is one way for the attacker to play its fight through both damage
steps, summed up in those terms.

Trying every split would take too long, so we go blocker by blocker. A blocker has only a few *fates* (ignored,
killed at once, killed by the second strike...), each with a price in damage. Fates add up across a gang, as in
a knapsack. Damage left over is simply dumped on some blocker: more damage never leaves the attacker worse off.
That holds unless a creature has a negative value, and then we do try every amount.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from protocol.errors import Budget
from protocol.rules.board import Permanent
from protocol.rules.fighter import FIRST, NO_BLOW, REGULAR, Blow, Fighter, Step
from protocol.rules.splitting import Split

# What a line takes for granted about the permanent that it attacks, which other attackers may wear down too.
GONE_AFTER_FIRST, STANDS_AFTER_FIRST, GONE_AT_END = 1, 2, 4

_MOST_AMOUNTS, _STEPS_AN_AMOUNT = 20_000, 10

PLAYER = ""
"""The defending player, in a plan or a given split. No id is empty."""

Plan = tuple[()] | tuple["Plan", str, int]
"""The damage for each assignee in the coming step, as a linked list."""

Fate = tuple[int, int, int, int, int]
"""Damage spent in the first and in the regular step; flags; then the harm and the lifelink of the last blows."""
_SHORT_FIRST, _SHORT_REGULAR, _STILL_BLOCKING = 1, 2, 4


class Gang(NamedTuple):
    size: int
    first_blow: Blow
    """What its first strikers do to the attacker, which no split can change."""
    fates: dict[Fate, tuple[int, Plan]]
    """For each fate of the whole gang, the most value that the attacker can kill, and how."""


NO_GANG = Gang(0, NO_BLOW, {(0, 0, 0, 0, 0): (0, ())})


class Line(NamedTuple):
    """One way to play a fight, as changes to the defender's position."""

    material: int
    life: int
    poison: int
    first_life: int
    first_poison: int
    wear: int
    """Damage to the attacked permanent."""
    first_wear: int
    assumes: int
    dies: bool
    goes_past: bool
    plan: Plan

    @property
    def merits(self) -> tuple[int, ...]:
        """Everything of which the defender wants more, in a game that goes on."""
        material, life, poison, first_life, first_poison, wear, first_wear, assumes, _, _, _ = self
        return material, life, -poison, first_life, -first_poison, -wear, -first_wear, assumes, -assumes

    def needs_no_help(self, counters: int) -> bool:
        """Whether it is legal whatever other attackers do to the attacked permanent."""
        alone = assumption_holds(self.assumes, counters, self.first_wear, self.wear)
        return alone and not self.assumes & STANDS_AFTER_FIRST


class Fight:
    """One attacker's side of a fight, to be tried against any gang drawn from `pool`.

    Args:
        steps: The damage steps to look through.
        target: The permanent attacked, with the counters that it has left (perhaps none).
        triggers: Whether block triggers have yet to resolve. If they have resolved, `pool` is the very gang.
        hold_back: Also consider sending less than this to the player in the first step when more could go.
            An attacker who will win anyway may gain by letting the second step happen.
        given: The split for the first of `steps`, if it is already chosen.
    """

    def __init__(
        self,
        attacker: Fighter,
        pool: Sequence[Fighter],
        steps: Sequence[Step],
        budget: Budget,
        *,
        target: Permanent | None = None,
        ordered: bool = False,
        triggers: bool = False,
        hold_back: int = 0,
        given: Split | None = None,
    ) -> None:
        self.attacker, self.steps, self.budget = attacker, steps, budget
        self.ordered, self.triggers, self.hold_back, self.given = ordered, triggers, hold_back, given
        self.worth = attacker.creature.worth
        self.exhaustive = self.worth < 0 or any(blocker.creature.worth < 0 for blocker in pool)
        self.overruns = overruns(attacker, target)
        self.target = None if target and self.overruns and not target.counters else target
        self.tramples = bool(attacker.traits.trample) and not (self.target and not self.target.counters)
        biggest = attacker.when_blocked(len(pool)) if triggers else attacker
        self.most_first, self.most_regular = self._assigns(biggest, FIRST), self._assigns(biggest, REGULAR)
        self.toughest = biggest.toughness
        # Once the gang is known, no blocker can be spared what the others could not possibly absorb.
        self.surplus = attacker.power - sum(blocker.toughness for blocker in pool)

    def gang_of(self, blocker: Fighter) -> Gang:
        """The fates of a single blocker."""
        attacker, id, worth = self.attacker, blocker.creature.id, blocker.creature.worth
        if self.triggers:
            blocker = blocker.when_blocking(attacker)
        if blocker.death:
            return Gang(1, NO_BLOW, {(0, 0, 0, 0, 0): (worth, ())})
        minds_lethal = self.tramples or self.ordered
        fates: dict[Fate, tuple[int, Plan]] = {}
        for first in self._amounts(blocker, FIRST, self.most_first):
            flags = _SHORT_FIRST if minds_lethal and self.most_first and first < blocker.lethal_from(attacker) else 0
            hurt = blocker.suffers(attacker.blow_at(blocker, first))
            if first and hurt.death:
                fates[first, 0, flags, 0, 0] = worth, ((), id, first)
                continue
            blow = hurt.blow_at(attacker, self._assigns(hurt, REGULAR))
            harm = self._harm(blow)
            flags |= _STILL_BLOCKING if self.exhaustive else 0
            for second in self._amounts(hurt, REGULAR, self.most_regular):
                short = minds_lethal and self.most_regular and second < hurt.lethal_from(attacker)
                dies = second and hurt.suffers(attacker.blow_at(hurt, second)).death
                plan = ((), id, first if FIRST in self.steps else second)
                fate = first, second, flags | (_SHORT_REGULAR if short else 0), harm, blow.lifelink
                fates[fate] = worth if dies else 0, plan
        return Gang(1, blocker.blow_at(attacker, self._assigns(blocker, FIRST)), fates)

    def join(self, gang: Gang, recruit: Gang) -> Gang:
        """A gang with one more blocker (from `gang_of`), who comes last in damage order."""
        self.budget.spend(len(gang.fates) * len(recruit.fates))
        most_first, most_regular, toughest, ordered = (
            self.most_first,
            self.most_regular,
            self.toughest,
            self.ordered,
        )
        fates: dict[Fate, tuple[int, Plan]] = {}
        for (first, second, flags, harm, gain), (killed, plan) in gang.fates.items():
            for (first2, second2, flags2, harm2, gain2), (killed2, plan2) in recruit.fates.items():
                if first + first2 > most_first or second + second2 > most_regular:
                    continue
                if ordered and ((first2 and flags & _SHORT_FIRST) or (second2 and flags & _SHORT_REGULAR)):
                    continue
                harm2 += harm
                harm2 = harm2 if harm2 < toughest else toughest
                fate = first + first2, second + second2, flags | flags2, harm2, gain + gain2
                killed2 += killed
                if fate not in fates or killed2 > fates[fate][0]:
                    fates[fate] = killed2, (plan, plan2[1], plan2[2]) if plan2 else plan
        first_blow = gang.first_blow
        if recruit.first_blow is not NO_BLOW:
            first_blow = first_blow.plus(recruit.first_blow)
        return Gang(gang.size + 1, first_blow, fates)

    def afflicts(self, gang: Gang) -> int:
        """The life that blocking costs before any damage (702.130a)."""
        return self.attacker.traits.afflict if gang.size and self.triggers else 0

    def lines(self, gang: Gang, *, blocked: bool) -> list[Line]:
        """Every way to play the fight that the attacker could have a reason to choose."""
        attacker = self.attacker.when_blocked(gang.size) if self.triggers else self.attacker
        wounded = attacker.suffers(gang.first_blow)
        felled = bool(wounded.death)
        first_power = self._assigns(attacker, FIRST)
        second_power = 0 if felled else self._assigns(wounded, REGULAR)
        opening = gang.first_blow.lifelink - self.afflicts(gang)
        passes = self.tramples or not blocked
        best: dict[tuple[int, int, int, int], tuple[int, bool, Plan]] = {}
        for (first, second, flags, harm, gain), (killed, plan) in gang.fates.items():
            first_left, second_left = first_power - first, second_power - second
            if first_left < 0 or second_left < 0:
                continue
            past_first = first_left if passes and not flags & _SHORT_FIRST else 0
            past_second = second_left if passes and not flags & _SHORT_REGULAR else 0
            if self.exhaustive and not _spends_all(gang, first_left - past_first, second_left - past_second, flags):
                continue
            dies = felled or bool(wounded.death_after(0, harm, 0))
            material = self.worth - killed if dies else -killed
            rest = opening if felled else opening + gain, past_first, past_second, flags & _STILL_BLOCKING
            if rest not in best or material < best[rest][0]:
                best[rest] = material, dies, plan

        lines: list[Line] = []
        for (life, past_first, past_second, flags), (material, dies, plan) in best.items():
            line = Line(material, life, 0, opening, 0, 0, 0, 0, dies, False, plan)
            if past_first or past_second:
                lines += self._going_past(line, past_first, past_second, gang.size > 0, flags)
            else:
                lines.append(line)
        return _worthwhile(lines)

    def may_ignore(self, recruit: Gang) -> bool:
        """Whether all that a blocker adds to a gang is its body and its blow in the regular step."""
        unwanted = any(killed < 0 for killed, _ in recruit.fates.values())
        if self.exhaustive and (self.worth < 0 or self.attacker.traits.rampage or unwanted):
            return False  # it might force damage where the attacker does not want it
        return recruit.first_blow is NO_BLOW and not any(gain for *_, gain in recruit.fates)

    def threat(self, recruit: Gang) -> Blow:
        """The most that a blocker could do to the attacker, over both steps."""
        harm, gain = max(fate[3:] for fate in recruit.fates)
        last = Blow(0, harm, 0, gain) if self.attacker.traits.indestructible else Blow(harm, 0, 0, gain)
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
        return Line(material, threat.lifelink, 0, threat.lifelink, 0, 0, 0, 0, False, False, ())

    def _facing(self, threat: Blow, lines: Sequence[Line]) -> list[Line]:
        doomed = self.attacker.death_after(threat.marks, threat.counters, threat.deathtouch)
        return [
            line if line.dies or not doomed else Line(line.material + self.worth, *line[1:8], True, False, line.plan)
            for line in lines
        ]

    def _going_past(self, line: Line, first: int, second: int, has_blockers: bool, flags: int) -> Iterator[Line]:
        """`line`, with the damage that gets past the blockers sent each way that it could go."""
        for first_wear, first_hit in self._destinations(first, FIRST, has_blockers):
            first_loss, first_poison = self.attacker.harm_to_player(first_hit)
            for wear, hit in self._destinations(second, REGULAR, has_blockers):
                loss, poison = self.attacker.harm_to_player(hit)
                assumes, plan = 0, line.plan
                if self.target:
                    assumes = GONE_AFTER_FIRST * (first_hit > 0) | GONE_AT_END * (hit > 0)
                    assumes |= STANDS_AFTER_FIRST * bool(wear and flags & _STILL_BLOCKING and FIRST in self.steps)
                    plan = (plan, self.target.id, first_wear if FIRST in self.steps else wear)
                yield Line(
                    line.material,
                    line.life - first_loss - loss,
                    first_poison + poison,
                    line.first_life - first_loss,
                    first_poison,
                    first_wear + wear,
                    first_wear,
                    assumes,
                    line.dies,
                    True,
                    (plan, PLAYER, first_hit if FIRST in self.steps else hit),
                )

    def _destinations(self, damage: int, step: Step, has_blockers: bool) -> list[tuple[int, int]]:
        """The ways to divide damage that is past the blockers, as (to the permanent, to the player)."""
        if self.given is not None and step == self.steps[0]:
            return [(self.given.get(self.target.id, 0) if self.target else 0, self.given.get(PLAYER, 0))]
        if not damage or (self.target and not self.overruns):
            return [(damage, 0)]
        held_back = self._each(0, min(self.hold_back, damage) if step == FIRST else 0)
        if not self.target:
            return [(0, hit) for hit in (damage, *(held_back if has_blockers and not self.exhaustive else ()))]
        hits = self._each(max(damage - self.target.counters, 0), damage + 1)
        return [(damage - hit, hit) for hit in (*hits, *held_back)]

    def _amounts(self, blocker: Fighter, step: Step, most: int) -> Iterable[int]:
        """The amounts of damage to a blocker that differ in ways that matter."""
        if not most:
            return (0,)
        if self.given is not None and step == self.steps[0]:
            return (self.given.get(blocker.creature.id, 0),)
        if self.exhaustive:
            return self._each(0, most + 1)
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


def overruns(attacker: Fighter, target: Permanent | None) -> bool:
    """Whether damage may go on from the attacked permanent to the player (702.19c)."""
    return bool(target and target.kind == "planeswalker" and attacker.traits.over_planeswalkers)


def _spends_all(gang: Gang, first_left: int, second_left: int, flags: int) -> bool:
    """510.1a: damage may be left unassigned only when no blocker remains to take it."""
    if second_left and flags & _STILL_BLOCKING:
        return False
    return not first_left or not any(first or its_flags & _STILL_BLOCKING for first, _, its_flags, *_ in gang.fates)


def _worthwhile(lines: list[Line]) -> list[Line]:
    """Drop each line that another beats in material, life and poison and matches in everything else."""
    if len(lines) == 1:
        return lines
    kept: dict[tuple[int, ...], list[Line]] = {}
    for line in sorted(lines, key=lambda line: (line.material, line.life, -line.poison)):
        rivals = kept.setdefault(line[3:8], [])
        if not any(rival.life <= line.life and rival.poison >= line.poison for rival in rivals):
            rivals.append(line)
    return [line for rivals in kept.values() for line in rivals]


def assumption_holds(assumes: int, counters: int, first_wear: int, wear: int) -> bool:
    """Whether the damage that a permanent gets from everyone bears out what some lines assumed."""
    untrue = GONE_AFTER_FIRST if first_wear < counters else STANDS_AFTER_FIRST
    return not assumes & (untrue | (GONE_AT_END if wear < counters else 0))
