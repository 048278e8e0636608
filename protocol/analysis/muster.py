"""Every defence worth considering on a board, and the exact result of a choice of them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import zip_longest
from typing import NamedTuple

from protocol.analysis.gangs import Defence, Members, defences
from protocol.analysis.twins import Twins, twins_among
from protocol.errors import Budget, Undecided
from protocol.rules.best_split import Choice, choices
from protocol.rules.blocking import LegalBlocks
from protocol.rules.board import Board, Permanent
from protocol.rules.fight import NO_GANG, Fight, Line
from protocol.rules.fighter import FIRST, REGULAR, Fighter, Step

MOST_GANGS = 200_000

Picks = Sequence[tuple[int, Defence]]
"""A block, as the gangs that it sets against kinds of attacker. The other attackers go unblocked."""


class Front(NamedTuple):
    """One kind of attacker, with the defences against it. The first is to let it through."""

    attackers: Twins
    target: Permanent | None
    defences: list[Defence]


class Muster:
    """The gangs of a board, listed as far as the budget allows."""

    def __init__(self, board: Board, budget: Budget, known: dict[object, list[Defence]] | None = None) -> None:
        """`known` carries lists over between boards that differ only in who attacks."""
        self.board, self.rules, self.budget = board, LegalBlocks.on(board), budget
        self.kinds = twins_among(board.blockers, neighbours_only=board.rules == "ordered")
        self.fronts = [Front(each, board.target_of(each[0]), []) for each in twins_among(board.attackers)]
        self.complete = False
        known = {} if known is None else known
        try:
            self._list(known)
        except Undecided:
            for front in self.fronts:
                front.defences[:1] = front.defences[:1] or [
                    Defence((), self.lines(front, (), (FIRST, REGULAR)), 0, 0, True)
                ]

    def _list(self, known: dict[object, list[Defence]]) -> None:
        """Take turns among the attackers, so that each has its small gangs if time runs out."""
        unlisted: dict[object, tuple[Front, Iterator[Defence]]] = {}
        for front in self.fronts:
            attacker = front.attackers[0].id
            able = tuple(kind for kind, options in enumerate(self._options) if attacker in options)
            forced = tuple(kind for kind in able if self._options[kind] == {attacker})
            key = attacker, able, forced
            if key in known:
                front.defences.extend(known[key])
            else:
                fight = self._fight(front, able, (FIRST, REGULAR), self.budget)
                unlisted[key] = front, defences(fight, self.rules, self.kinds, able, forced)
        room = MOST_GANGS
        for turn in zip_longest(*(listing for _, listing in unlisted.values())):
            for (front, _), defence in zip(unlisted.values(), turn, strict=True):
                if defence:
                    front.defences.append(defence)
                    room -= 1
            if room < 0:
                return
        known.update((key, front.defences) for key, (front, _) in unlisted.items())
        self.complete = True

    @cached_property
    def _options(self) -> list[set[str | None]]:
        """What each kind of blocker may do; None is staying home. A lure can leave few choices."""
        rules, options = self.rules, []
        lured = any(attack.lure for attack in rules.attacks.values())
        for blocker in (twins[0].id for twins in self.kinds):
            picks: list[str | None] = [None, *rules.options(blocker)]
            if lured:
                alike = {pick and rules.attacks[pick]: pick for pick in picks}
                open_to = {
                    like for like, pick in alike.items() if rules.completion({blocker: pick}, self.budget) is not None
                }
                picks = [pick for pick in picks if (pick and rules.attacks[pick]) in open_to]
            options.append(set(picks))
        return options

    def _fight(self, front: Front, kinds: Iterable[int], steps: Sequence[Step], budget: Budget) -> Fight:
        pool = [fighter for kind in kinds for fighter in [self._fighters[kind]] * len(self.kinds[kind])]
        ordered = self.board.rules == "ordered"
        return Fight(
            Fighter.of(front.attackers[0]), pool, steps, budget, target=front.target, ordered=ordered, triggers=True
        )

    @cached_property
    def _fighters(self) -> list[Fighter]:
        return [Fighter.of(twins[0]) for twins in self.kinds]

    def lines(self, front: Front, members: Members, steps: Sequence[Step]) -> list[Line]:
        """A gang's lines if the game were to end after `steps`."""
        fight = self._fight(front, set(members), steps, Budget("one fight", steps=1_000_000))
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
            for attacker, each in zip_longest(front.attackers, picked):
                fights.setdefault(front.target, {})[attacker.id] = (each or front.defences[0]).lines
        defender = self.board.defending_player
        return choices(fights, defender.life, defender.poison, budget)
