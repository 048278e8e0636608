"""Every defence worth considering on a board, and the exact result of a choice of them."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, reduce
from itertools import groupby, zip_longest
from typing import NamedTuple

from protocol.analysis.blocks.gangs import Defence, Listing, Members, Twins
from protocol.errors import Budget, Undecided
from protocol.rules.blocking import LegalBlocks
from protocol.rules.search.fight import NO_GANG, Attacked, Fight, Line
from protocol.rules.search.fighter import Fighter
from protocol.rules.search.shortcut import Fights
from protocol.rules.search.totals import Total, totals
from protocol.rules.timing import FIRST, REGULAR, Step

MOST_GANGS = 300_000
"""Listing stops after trying this many, which bounds its memory."""

Picks = Sequence[tuple[int, Defence]]
"""A block, as the gangs that it sets against kinds of attacker. The other attackers go unblocked."""

Listings = dict[Hashable, Listing]
"""By all that a listing depends on."""


def twins_among[One](creatures: Iterable[One], likeness: Callable[[One], Hashable]) -> list[tuple[One, ...]]:
    groups: dict[Hashable, list[One]] = {}
    for creature in creatures:
        groups.setdefault(likeness(creature), []).append(creature)
    return [*map(tuple, groups.values())]


class AttackerKind(NamedTuple):
    """One kind of attacker, with the defences against it. The first is to let it through."""

    twins: Twins
    target: Attacked | None
    defences: list[Defence]


class Lineup:
    """The gangs of a board, listed as far as the budget allows.

    `listings` carries work over between boards that differ only in who attacks. For `thorough`, see `Listing`.
    """

    def __init__(
        self,
        fights: Fights,
        rules: LegalBlocks,
        budget: Budget,
        listings: Listings | None = None,
        *,
        thorough: bool = False,
    ) -> None:
        self.fights, self.rules, self._budget = fights, rules, budget
        if fights.ordered:  # only neighbours in the damage order are interchangeable
            self.blocker_kinds = [tuple(run) for _, run in groupby(fights.blockers, self._as_blocker)]
        else:
            self.blocker_kinds = twins_among(fights.blockers, self._as_blocker)
        self._allowance = Budget("the best block", steps=MOST_GANGS)
        self.attacker_kinds = [
            AttackerKind(twins, fights.targets.get(twins[0].id), [])
            for twins in twins_among(fights.attackers, self._as_attacker)
        ]
        self.complete = True
        """Whether each useful gang is either listed or put off."""
        try:
            self._listings = [
                self._listing(attacker, {} if listings is None else listings, thorough)
                for attacker in self.attacker_kinds
            ]
            lists = [listing.defences for listing in self._listings]
        except Undecided:
            self._listings, self.complete = [], False
            lists = [
                [Defence((), self.lines(attacker, (), (FIRST, REGULAR)), 0, 0)] for attacker in self.attacker_kinds
            ]
        self.attacker_kinds = [
            attacker._replace(defences=defences) for attacker, defences in zip(self.attacker_kinds, lists, strict=True)
        ]
        self._list()

    def lines(self, attacker: AttackerKind, members: Members, steps: Sequence[Step]) -> list[Line]:
        """A gang's lines if the game were to end after `steps`."""
        fight = self._fight(attacker, set(members), steps, Budget("the attacker's best split", steps=1_000_000))
        gang = reduce(fight.join, (fight.gang_of(self.blocker_kinds[kind][0]) for kind in members), NO_GANG)
        return fight.lines(gang, blocked=bool(members))

    def blocks(self, picks: Picks) -> dict[str, str]:
        """The picks as a declaration, with the earliest of any twins."""
        attackers = [iter(attacker.twins) for attacker in self.attacker_kinds]
        blockers = [iter(twins) for twins in self.blocker_kinds]
        blocks = {}
        for place, defence in sorted(picks, key=lambda pick: (pick[0], pick[1].members)):
            id = next(attackers[place]).id
            blocks.update({next(blockers[kind]).id: id for kind in defence.members})
        return {blocker: blocks[blocker] for blocker in self.rules.blockers if blocker in blocks}

    def totals(self, picks: Picks, budget: Budget) -> list[Total]:
        """What the attacker can make of the picks, if the game lasts through both steps."""
        chosen: list[list[Defence]] = [[] for _ in self.attacker_kinds]
        for place, defence in picks:
            chosen[place].append(defence)
        fights: dict[Attacked | None, dict[str, list[Line]]] = {}
        for attacker, picked in zip(self.attacker_kinds, chosen, strict=True):
            for twin, defence in zip_longest(attacker.twins, picked):
                fights.setdefault(attacker.target, {})[twin.id] = (defence or attacker.defences[0]).lines
        return totals(self.fights.so_far, fights, budget)

    def stand_ins(self) -> list[list[Defence]]:
        """For each attacker, stand-ins for the gangs that were put off."""
        return [list(listing.stand_ins()) for listing in self._listings]

    def take_up(self, picks: Picks) -> bool:
        """List further from those of the picks that were put off. Says whether there were any."""
        for place, defence in picks:
            if defence.members in self._listings[place].put_off:
                self._listings[place].take_up(defence.members)
        return self._list()

    def take_up_all(self) -> None:
        for listing in self._listings:
            listing.take_up_all()
        self._list()

    def _listing(self, attacker: AttackerKind, listings: Listings, thorough: bool) -> Listing:
        fighter = attacker.twins[0]
        able = tuple(kind for kind, options in enumerate(self._options) if fighter.id in options)
        forced = tuple(kind for kind in able if self._options[kind] == {fighter.id})
        if (key := (fighter.id, self._as_attacker(fighter), able, forced, self._defenders)) not in listings:
            fight = self._fight(attacker, able, (FIRST, REGULAR), self._budget)
            listings[key] = Listing(fight, self.rules, self.blocker_kinds, able, forced, thorough=thorough)
        return listings[key]

    def _list(self) -> bool:
        """The attackers take turns, so that each has its small gangs if time runs out. Half is left for a search."""
        growing = deque(listing for listing in self._listings if listing.growing)
        grew, time = bool(growing), self._budget.share(0.5)
        try:
            while growing:
                time.spend()
                listing = growing.popleft()
                self._allowance.spend(listing.grow())
                if listing.growing:
                    growing.append(listing)
        except Undecided:
            self.complete = False
        return grew

    @cached_property
    def _options(self) -> list[set[str | None]]:
        """What each kind of blocker may do; None is staying home. A lure can leave few choices."""
        rules, options = self.rules, []
        lured = any(attack.lure or attack.called for attack in rules.attacks.values())
        for blocker in (twins[0].id for twins in self.blocker_kinds):
            picks: list[str | None] = [None, *rules.options(blocker)]
            if lured:
                samples = {pick and rules.attacks[pick]: pick for pick in picks}  # one of each sort of attacker
                completions = {sort: rules.completion({blocker: pick}, self._budget) for sort, pick in samples.items()}
                picks = [pick for pick in picks if completions[pick and rules.attacks[pick]] is not None]
            options.append(set(picks))
        return options

    def _fight(self, attacker: AttackerKind, kinds: Iterable[int], steps: Sequence[Step], budget: Budget) -> Fight:
        pool = [self.blocker_kinds[kind][0] for kind in kinds for _ in self.blocker_kinds[kind]]
        fighter, ordered = attacker.twins[0], self.fights.ordered
        return Fight(fighter, pool, steps, budget, target=attacker.target, ordered=ordered, triggers=True)

    @cached_property
    def _defenders(self) -> Hashable:
        kinds = tuple((twins[0].id, len(twins), twins[0].likeness) for twins in self.blocker_kinds)
        return kinds, self.rules.not_alone, tuple(self.rules.must_block.items())

    def _as_attacker(self, fighter: Fighter) -> Hashable:
        return fighter.likeness, self.fights.targets.get(fighter.id), self.rules.attacks[fighter.id]

    def _as_blocker(self, fighter: Fighter) -> Hashable:
        rules, id = self.rules, fighter.id
        duties = tuple(attack.calls_on(id) if id in attack.able else None for attack in rules.attacks.values())
        return fighter.likeness, duties, rules.must_block.get(id), id in rules.not_alone
