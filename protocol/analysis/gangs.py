"""The gangs worth setting against one attacker.

A gang is *useful* unless some part of it would do at least as well. Gangs grow one blocker at a time, and stop
growing once no larger one could be useful: when the attacker could ignore every newcomer and still hold the
defender to what a part of the gang gets.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate
from operator import ge
from typing import NamedTuple

from protocol.analysis.twins import Twins
from protocol.rules.constraints import Constraints
from protocol.rules.fight import NO_GANG, Fight, Gang, Line
from protocol.rules.fighter import NO_BLOW, Blow, Fighter

Members = tuple[int, ...]
"""The kind of each blocker in a gang, as a place in the list of twins."""

Merits = tuple[tuple[int, ...], ...]
"""For each line of a fight, everything of which the defender wants more."""


class Defence(NamedTuple):
    """A gang, and what the attacker can make of it."""

    members: Members
    lines: list[Line]
    requirements: int
    afflicted: int


class _Recruit(NamedTuple):
    kind: int
    gang: Gang
    threat: Blow
    requirements: int
    forced: bool
    ignorable: bool


class _Band(NamedTuple):
    """A gang that may yet grow, by the recruits from `start` on."""

    members: Members
    gang: Gang
    threat: Blow
    requirements: int
    start: int


def defences(
    fight: Fight,
    rules: Constraints,
    kinds: Sequence[Twins],
    able: Collection[int],
    forced: Collection[int],
    *,
    thorough: bool = False,
) -> Iterator[Defence | None]:
    """No block at all; then the useful gangs of the `able` kinds that include all the `forced`, smallest first.

    Each useless gang gives None, so that several listings can take turns. In a game that is lost anyway, losing
    sooner can save creatures, so a `thorough` listing stops only where newcomers change nothing at all.
    """
    attack = rules.attacks[fight.attacker.creature.id]
    recruits = _recruits(fight, rules, kinds, able, forced)
    reserves = [*accumulate((recruit.threat for recruit in reversed(recruits)), Blow.plus, initial=NO_BLOW)][::-1]
    past_forced = max((place for place, recruit in enumerate(recruits, 1) if recruit.forced), default=0)
    past_special = max((place for place, recruit in enumerate(recruits, 1) if not recruit.ignorable), default=0)
    spare = set() if fight.ordered else {recruit.kind for recruit in recruits if recruit.ignorable}
    # A gang stands in for larger ones only if that could not leave a creature blocking alone that must not.
    enough = 2 if rules.not_alone else 0

    unblocked = Defence((), fight.lines(NO_GANG, blocked=False), 0, 0)
    yield unblocked
    # For each gang, the merits of its useful parts, itself included.
    rivals = {unblocked.members: frozenset(() if enough else (_merits(unblocked.lines, 0, 0),))}
    is_beaten = cache(_is_beaten)
    closed: set[Members] = set()  # gangs to which no blocker that can be ignored adds anything
    bands = deque([_Band((), NO_GANG, NO_BLOW, 0, 0)] if attack.most else [])
    while bands:
        band = bands.popleft()
        for start, recruit in _next_recruits(recruits, band.start):
            members = (*band.members, recruit.kind)
            size = len(members)
            parts = [members[:place] + members[place + 1 :] for place in range(size)]
            if any(part in closed and kind in spare for part, kind in zip(parts, members, strict=True)):
                closed.add(members)
                continue
            gang, threat = fight.join(band.gang, recruit.gang), band.threat.plus(recruit.threat)
            requirements = band.requirements + recruit.requirements
            known = frozenset[Merits]().union(*[rivals.get(part, ()) for part in parts])
            grows = size < attack.most

            if start >= past_forced and size >= attack.minimum:
                lines = fight.lines(gang, blocked=True)
                met, afflicted = requirements + attack.must_be_blocked, fight.afflicts(gang)
                merits = _merits(lines, met, afflicted)
                useful = thorough or not is_beaten(merits, known)
                yield Defence(members, lines, met, afflicted) if useful else None
                if useful and size >= enough:
                    known |= {merits}
                repeats = fight.repeatable(lines, threat.plus(reserves[start]))
                settled = repeats == lines or (not thorough and is_beaten(_merits(repeats, met, afflicted), known))
                if settled and size >= enough:
                    grows &= start < past_special
                    if all(line.dies for line in repeats):
                        closed.add(members)
            rivals[members] = known
            if grows:
                bands.append(_Band(members, gang, threat, requirements, start))


def _next_recruits(recruits: list[_Recruit], start: int) -> Iterator[tuple[int, _Recruit]]:
    """Each recruit that could come next, and the place after it: no twin twice, and none past a forced one."""
    for place in range(start, len(recruits)):
        if place == start or recruits[place] is not recruits[place - 1]:
            yield place + 1, recruits[place]
        if recruits[place].forced:
            return


def _recruits(
    fight: Fight, rules: Constraints, kinds: Sequence[Twins], able: Collection[int], forced: Collection[int]
) -> list[_Recruit]:
    """One for each blocker: in damage order if there is one, and otherwise those that matter most first."""
    recruits = []
    for kind in able:
        blocker = kinds[kind][0]
        gang = fight.gang_of(Fighter.of(blocker))
        requirements = rules.met_by_pair(blocker.id, fight.attacker.creature.id)
        ignorable = not requirements and kind not in forced and fight.may_ignore(gang)
        recruit = _Recruit(kind, gang, fight.threat(gang), requirements, kind in forced, ignorable)
        recruits += [recruit] * len(kinds[kind])
    if not fight.ordered:
        recruits.sort(key=lambda each: (not each.forced, each.ignorable, -each.threat.deathtouch, -each.threat.marks))
    return recruits


def _merits(lines: list[Line], requirements: int, afflicted: int) -> Merits:
    return tuple([(requirements, -afflicted, *line.merits) for line in lines])


def _is_beaten(merits: Merits, rivals: frozenset[Merits]) -> bool:
    """Whether the attacker can do at least as much against this gang as whatever it can do against some rival."""
    return any(all(any(all(map(ge, theirs, ours)) for ours in merits) for theirs in rival) for rival in rivals)
