"""The gangs worth setting against one attacker.

Gangs grow one blocker at a time, and stop growing once the fight is sealed: when no further blocker could
change it. Of those listed, a gang is *useful* unless some part of it would do at least as well.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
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
    useful: bool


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
    fight: Fight, rules: Constraints, kinds: Sequence[Twins], able: Collection[int], forced: Collection[int]
) -> Iterator[Defence]:
    """No block at all; then the gangs of the `able` kinds that include all of the `forced`, smallest first."""
    attack = rules.attacks[fight.attacker.creature.id]
    recruits = _recruits(fight, rules, kinds, able, forced)
    reserves = [*accumulate((recruit.threat for recruit in reversed(recruits)), Blow.plus, initial=NO_BLOW)][::-1]
    past_forced = max((place for place, recruit in enumerate(recruits, 1) if recruit.forced), default=0)
    past_special = max((place for place, recruit in enumerate(recruits, 1) if not recruit.ignorable), default=0)
    spare = set() if fight.ordered else {recruit.kind for recruit in recruits if recruit.ignorable}
    # A gang stands in for larger ones only if that could not leave a creature blocking alone that must not.
    enough = 2 if rules.not_alone else 0

    unblocked = Defence((), fight.lines(NO_GANG, blocked=False), 0, 0, True)
    yield unblocked
    rivals = {unblocked.members: frozenset(() if enough else (_merits(unblocked.lines, 0, 0),))}
    overkill: set[Members] = set()  # gangs that kill the attacker and stop all its damage, whatever it does
    bands = deque([_Band((), NO_GANG, NO_BLOW, 0, 0)] if attack.most else [])
    while bands:
        band = bands.popleft()
        for start, recruit in _next_recruits(recruits, band.start):
            members = (*band.members, recruit.kind)
            size = len(members)
            parts = [members[:place] + members[place + 1 :] for place in range(size)]
            if any(part in overkill and kind in spare for part, kind in zip(parts, members, strict=True)):
                overkill.add(members)
                continue
            gang, threat = fight.join(band.gang, recruit.gang), band.threat.plus(recruit.threat)
            requirements = band.requirements + recruit.requirements
            known = frozenset[Merits]().union(*[rivals.get(part, ()) for part in parts])
            grows = size < attack.most

            if start >= past_forced and size >= attack.minimum:
                lines = fight.lines(gang, blocked=True)
                met, afflicted = requirements + attack.must_be_blocked, fight.afflicts(gang)
                merits = _merits(lines, met, afflicted)
                useful = merits not in known and not any(_outdoes(rival, merits) for rival in known)
                yield Defence(members, lines, met, afflicted, useful)
                if size >= enough and useful:
                    known |= {merits}
                if size >= enough and fight.is_sealed(lines, threat.plus(reserves[start])):
                    grows &= start < past_special
                    if all(line.dies for line in lines):
                        overkill.add(members)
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
        recruits += [_Recruit(kind, gang, fight.threat(gang), requirements, kind in forced, ignorable)] * len(
            kinds[kind]
        )
    if not fight.ordered:
        recruits.sort(key=lambda each: (not each.forced, each.ignorable, -each.threat.deathtouch, -each.threat.marks))
    return recruits


def _merits(lines: list[Line], requirements: int, afflicted: int) -> Merits:
    return tuple([(requirements, -afflicted, *line.merits) for line in lines])


def _outdoes(part: Merits, whole: Merits) -> bool:
    """Whatever the attacker can do against the part, it can do at least as much against the whole."""
    return all(any(all(map(ge, ours, theirs)) for theirs in whole) for ours in part)
