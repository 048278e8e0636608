"""The gangs worth setting against one attacker.

A gang is *useful* unless some part of it would do at least as well. Gangs grow one blocker at a time, and stop
growing once no larger one could be useful: when the attacker could ignore every newcomer and still hold the
defender to what a part of the gang gets.

Against some attackers nearly every gang is useful: each blocker stops one more point of a deathtouch trampler's
damage. So a long listing puts its growing gangs off, and the search takes up those that could matter.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import accumulate
from math import inf
from operator import ge
from typing import NamedTuple

from protocol.rules.constraints import Constraints
from protocol.rules.search.fight import NO_GANG, Fight, Gang, Line
from protocol.rules.search.fighter import NO_BLOW, Blow, Fighter

PATIENCE = 300
"""With this many gangs listed against one attacker, the larger ones are put off."""

Twins = tuple[Fighter, ...]
"""Creatures that are interchangeable."""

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


class _Growing(NamedTuple):
    """A gang that may yet grow, by the recruits from `start` on."""

    members: Members
    gang: Gang
    threat: Blow
    requirements: int
    start: int
    so_far: Defence | None
    """What it does as it stands, if that bounds what it could do with more recruits."""


class Listing:
    """No block at all; then the useful gangs of the `able` kinds that include all the `forced`, smallest first.

    In a game that is lost anyway, losing sooner can save creatures, so a `thorough` listing stops only where
    newcomers change nothing at all.
    """

    def __init__(
        self,
        fight: Fight,
        rules: Constraints,
        kinds: Sequence[Twins],
        able: Collection[int],
        forced: Collection[int],
        *,
        thorough: bool = False,
    ) -> None:
        self._fight, self._attack, self._thorough = fight, rules.attacks[fight.attacker.id], thorough
        self._recruits = recruits = _recruits(fight, rules, kinds, able, forced)
        self._reserves = [*accumulate((recruit.threat for recruit in reversed(recruits)), Blow.plus, initial=NO_BLOW)][
            ::-1
        ]
        self._past_forced = max((place for place, recruit in enumerate(recruits, 1) if recruit.forced), default=0)
        self._past_special = max(
            (place for place, recruit in enumerate(recruits, 1) if not recruit.ignorable), default=0
        )
        self._spare = set() if fight.ordered else {recruit.kind for recruit in recruits if recruit.ignorable}
        # A gang stands in for larger ones only if that could not leave a creature blocking alone that must not.
        self._enough = 2 if rules.not_alone else 0

        unblocked = Defence((), fight.lines(NO_GANG, blocked=False), 0, 0)
        self.defences = [unblocked]
        self.growing = deque([_Growing((), NO_GANG, NO_BLOW, 0, 0, None)] if self._attack.most else [])
        self.put_off: dict[Members, _Growing] = {}
        self._patience = inf if thorough else PATIENCE
        self._rivals = {unblocked.members: frozenset(() if self._enough else (_merits(unblocked.lines, 0, 0),))}
        """For each gang, the merits of its useful parts, itself included."""
        self._closed: set[Members] = set()
        """Gangs to which no blocker that can be ignored adds anything."""
        self._is_beaten = cache(_is_beaten)

    def stand_ins(self) -> Iterator[Defence]:
        """For each gang that was put off, a defence at least as good as any that it could grow into."""
        for smaller in self.put_off.values():
            assert smaller.so_far
            threat = smaller.threat.plus(self._reserves[smaller.start])
            yield smaller.so_far._replace(lines=[self._fight.at_worst(smaller.so_far.lines, threat)])

    def take_up(self, members: Members) -> None:
        """Let a gang that was put off grow by one."""
        self.growing.append(self.put_off.pop(members)._replace(so_far=None))

    def take_up_all(self) -> None:
        self._patience = inf
        for members in list(self.put_off):
            self.take_up(members)

    def grow(self) -> int:
        """Try each recruit with the next growing gang, or put it off. Gives the number of gangs tried."""
        smaller = self.growing.popleft()
        if smaller.so_far and len(self.defences) > self._patience:
            self.put_off[smaller.members] = smaller
            return 0
        recruits = list(_next_recruits(self._recruits, smaller.start))
        for start, recruit in recruits:
            self._try(smaller, recruit, start)
        return len(recruits)

    def _try(self, smaller: _Growing, recruit: _Recruit, start: int) -> None:
        fight, attack, thorough, closed = self._fight, self._attack, self._thorough, self._closed
        members = (*smaller.members, recruit.kind)
        size = len(members)
        parts = [members[:place] + members[place + 1 :] for place in range(size)]
        if any(part in closed and kind in self._spare for part, kind in zip(parts, members, strict=True)):
            closed.add(members)
            return
        gang, threat = fight.join(smaller.gang, recruit.gang), smaller.threat.plus(recruit.threat)
        requirements = smaller.requirements + recruit.requirements
        known = frozenset[Merits]().union(*[self._rivals.get(part, ()) for part in parts])
        grows, only_spares_left, defence = size < attack.most, start >= self._past_special, None

        if start >= self._past_forced and size >= attack.minimum:
            lines = fight.lines(gang, blocked=True)
            met, afflicted = requirements + attack.must_be_blocked, fight.afflicts(gang)
            defence, merits = Defence(members, lines, met, afflicted), _merits(lines, met, afflicted)
            if thorough or not self._is_beaten(merits, known):
                self.defences.append(defence)
                if size >= self._enough:
                    known |= {merits}
            repeats = fight.repeatable(lines, threat.plus(self._reserves[start]))
            settled = repeats == lines or (not thorough and self._is_beaten(_merits(repeats, met, afflicted), known))
            if settled and size >= self._enough:
                grows &= not only_spares_left
                if all(line.dies for line in repeats):
                    closed.add(members)
        self._rivals[members] = known
        if grows and start < len(self._recruits):
            self.growing.append(
                _Growing(members, gang, threat, requirements, start, defence if only_spares_left else None)
            )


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
        gang = fight.gang_of(blocker)
        requirements = rules.met_by_pair(blocker.id, fight.attacker.id)
        ignorable = not requirements and kind not in forced and fight.may_ignore(gang)
        recruit = _Recruit(kind, gang, fight.threat(gang), requirements, kind in forced, ignorable)
        recruits += [recruit] * len(kinds[kind])
    if not fight.ordered:
        recruits.sort(key=lambda it: (not it.forced, it.ignorable, -it.threat.deathtouch, -it.threat.marks))
    return recruits


def _merits(lines: list[Line], requirements: int, afflicted: int) -> Merits:
    return tuple([(requirements, -afflicted, *line.merits) for line in lines])


def _is_beaten(merits: Merits, rivals: frozenset[Merits]) -> bool:
    """Whether the attacker can do at least as much against this gang as whatever it can do against some rival."""
    return any(all(any(all(map(ge, theirs, ours)) for ours in merits) for theirs in rival) for rival in rivals)
