"""Every defence worth considering on a board, and the exact result of a choice of them."""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from itertools import zip_longest
from typing import NamedTuple

from protocol.analysis.gangs import Defence, Listing, Members
from protocol.analysis.twins import Twins, twins_among
from protocol.errors import Budget, Undecided
from protocol.rules.best_split import Choice, choices
from protocol.rules.blocking import LegalBlocks
from protocol.rules.board import Board, Permanent
from protocol.rules.fight import NO_GANG, Fight, Line
from protocol.rules.fighter import FIRST, REGULAR, Fighter, Step

MOST_GANGS = 300_000
"""Listing stops after trying this many, which bounds its memory."""

Picks = Sequence[tuple[int, Defence]]
"""A block, as the gangs that it sets against kinds of attacker. The other attackers go unblocked."""

Listings = dict[tuple[str, Members, Members], Listing]
"""By attacker and the kinds that may and that must block it."""


class Front(NamedTuple):
    """One kind of attacker, with the defences against it. The first is to let it through."""

    attackers: Twins
    target: Permanent | None
    defences: list[Defence]


class Muster:
    """The gangs of a board, listed as far as the budget allows.

    `listings` carries work over between boards that differ only in who attacks. For `thorough`, see `Listing`.
    """

    def __init__(self, board: Board, budget: Budget, listings: Listings | None = None, *, thorough: bool = False):
        self.board, self.rules, self._budget = board, LegalBlocks.on(board), budget
        self.kinds = twins_among(board.blockers, neighbours_only=board.rules == "ordered")
        self._fighters = [Fighter.of(twins[0]) for twins in self.kinds]
        self._allowance = Budget("the best block", steps=MOST_GANGS)
        self.fronts = [Front(twins, board.target_of(twins[0]), []) for twins in twins_among(board.attackers)]
        self.complete = True
        """Whether each useful gang is either listed or put off."""
        try:
            self._listings = [
                self._listing(each, {} if listings is None else listings, thorough) for each in self.fronts
            ]
            lists = [listing.defences for listing in self._listings]
        except Undecided:
            self._listings, self.complete = [], False
            lists = [[Defence((), self.lines(front, (), (FIRST, REGULAR)), 0, 0)] for front in self.fronts]
        self.fronts = [front._replace(defences=each) for front, each in zip(self.fronts, lists, strict=True)]
        self._list()

    def lines(self, front: Front, members: Members, steps: Sequence[Step]) -> list[Line]:
        """A gang's lines if the game were to end after `steps`."""
        fight = self._fight(front, set(members), steps, Budget("the attacker's best split", steps=1_000_000))
        gang = reduce(fight.join, (fight.gang_of(self._fighters[kind]) for kind in members), NO_GANG)
        return fight.lines(gang, blocked=bool(members))

    def blocks(self, picks: Picks) -> dict[str, str]:
        """The picks as a declaration, with the earliest of any twins."""
        attackers = [iter(front.attackers) for front in self.fronts]
        blockers = [iter(twins) for twins in self.kinds]
        blocks = {}
        for front, defence in sorted(picks, key=lambda pick: (pick[0], pick[1].members)):
            attacker = next(attackers[front]).id
            blocks.update({next(blockers[kind]).id: attacker for kind in defence.members})
        return {blocker: blocks[blocker] for blocker in self.rules.blockers if blocker in blocks}

    def choices(self, picks: Picks, budget: Budget) -> list[Choice]:
        """What the attacker can make of the picks, if the game lasts through both steps."""
        chosen: list[list[Defence]] = [[] for _ in self.fronts]
        for place, defence in picks:
            chosen[place].append(defence)
        fights: dict[Permanent | None, dict[str, list[Line]]] = {}
        for front, picked in zip(self.fronts, chosen, strict=True):
            for attacker, defence in zip_longest(front.attackers, picked):
                fights.setdefault(front.target, {})[attacker.id] = (defence or front.defences[0]).lines
        defender = self.board.defending_player
        return choices(fights, defender.life, defender.poison, budget)

    def prospects(self) -> list[list[Defence]]:
        """For each front, stand-ins for the gangs that were put off."""
        return [list(listing.prospects()) for listing in self._listings]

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

    def _listing(self, front: Front, listings: Listings, thorough: bool) -> Listing:
        attacker = front.attackers[0].id
        able = tuple(kind for kind, options in enumerate(self._options) if attacker in options)
        forced = tuple(kind for kind in able if self._options[kind] == {attacker})
        if (key := (attacker, able, forced)) not in listings:
            fight = self._fight(front, able, (FIRST, REGULAR), self._budget)
            listings[key] = Listing(fight, self.rules, self.kinds, able, forced, thorough=thorough)
        return listings[key]

    def _list(self) -> bool:
        """The attackers take turns, so that each has its small gangs if time runs out. Half is left for a search."""
        growing = deque(listing for listing in self._listings if listing.bands)
        grew, time = bool(growing), self._budget.half()
        try:
            while growing:
                time.spend()
                listing = growing.popleft()
                self._allowance.spend(listing.grow())
                if listing.bands:
                    growing.append(listing)
        except Undecided:
            self.complete = False
        return grew

    @cached_property
    def _options(self) -> list[set[str | None]]:
        """What each kind of blocker may do; None is staying home. A lure can leave few choices."""
        rules, options = self.rules, []
        lured = any(attack.lure for attack in rules.attacks.values())
        for blocker in (twins[0].id for twins in self.kinds):
            picks: list[str | None] = [None, *rules.options(blocker)]
            if lured:
                samples = {pick and rules.attacks[pick]: pick for pick in picks}  # one of each sort of attacker
                completions = {sort: rules.completion({blocker: pick}, self._budget) for sort, pick in samples.items()}
                picks = [pick for pick in picks if completions[pick and rules.attacks[pick]] is not None]
            options.append(set(picks))
        return options

    def _fight(self, front: Front, kinds: Iterable[int], steps: Sequence[Step], budget: Budget) -> Fight:
        pool = [self._fighters[kind] for kind in kinds for _ in self.kinds[kind]]
        attacker, ordered = Fighter.of(front.attackers[0]), self.board.rules == "ordered"
        return Fight(attacker, pool, steps, budget, target=front.target, ordered=ordered, triggers=True)
