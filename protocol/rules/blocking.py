"""Declaring blockers (509.1a-c).

A declaration is legal if each creature is untapped and blocks no more attackers than it may (509.1a), no restriction
is broken (509.1b), and no other declaration that breaks none would meet more requirements (509.1c).
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from protocol.errors import Budget, Undecided
from protocol.rules.board import Board
from protocol.rules.constraints import Blocked, Blocks, Constraints, Pairs, blocks_of, each_of, pairs_of
from protocol.rules.names import id_named
from protocol.rules.play.evasion import constraints_in, reasons_against
from protocol.rules.play.position import Position
from protocol.rules.search.counting import count_blocks
from protocol.rules.search.several import Pins, better_blocks
from protocol.rules.verdict import Verdict, Violation, listed

SEARCH_STEPS = 6_000_000  # a few seconds
SUGGESTION_STEPS = 200_000  # not long enough to notice


@dataclass(frozen=True)
class LegalBlocks(Constraints):
    """The legal declarations of a board or a prompt: check one, count them, iterate, or ask `in`."""

    names: Mapping[str, str] = field(default_factory=dict, repr=False)
    caveats: tuple[str, ...] = ()
    position: Position | None = field(default=None, repr=False, compare=False)
    bans: Mapping[tuple[str, str], str] = field(default_factory=dict, repr=False, compare=False)
    """By blocker and attacker, a reason against a block that the position does not show."""

    @classmethod
    def at(cls, position: Position) -> LegalBlocks:
        return cls(**vars(constraints_in(position)), names=position.names, position=position)

    @classmethod
    def on(cls, board: Board) -> LegalBlocks:
        """As the cards stand before anything triggers. `Scenario.legal_blocks` lets the triggers resolve first."""
        position = Position.at_start(board)
        for attacker in board.attackers:
            target = attacker.attacking or position.defending_player
            position.objects[attacker.id] = position.objects[attacker.id]._replace(attacking=target)
        return cls.at(position)

    @property
    def board(self) -> Board | None:
        return self.position.board if self.position else None

    def check(self, declaration: Blocks | Iterable[tuple[str, str]]) -> Verdict:
        """Judge blockers to attackers by name or id, or else as (blocker, attacker) pairs of ids."""
        pairs = self._by_id(declaration) if isinstance(declaration, Mapping) else list(declaration)
        violations = list(self._broken_restrictions(pairs))
        blocks = blocks_of(dict.fromkeys(pairs))
        possible = blocks_of(pair for pair in dict.fromkeys(pairs) if self._may_block(*pair))
        unknowns: tuple[str, ...] = ()
        better = suggestion = None
        try:
            better = self._meeting_more_than(possible)
        except Undecided as error:
            unknowns = (str(error),)
        if violations or better is not None:
            with suppress(Undecided):
                suggestion = self.nearest(blocks)
        if better is not None:
            violations += self._unmet_requirements(possible, suggestion or better)
        return Verdict("blocks", tuple(violations), unknowns, self.caveats, suggestion, blocks, self.names, self.board)

    def why_not(self, blocker: str, attacker: str) -> list[Violation]:
        """Why this creature cannot block this attacker, whatever the others do. Empty if it can."""
        if self._may_block(blocker, attacker):
            return []
        name, other = self._name(blocker), self._name(attacker)
        reasons = []
        if blocker not in self.blockers:
            reasons.append(("509.1a", f"{name} is not one of the creatures available to block."))
        if attacker not in self.attacks:
            reasons.append(("509.1a", f"{other} is not attacking, so {name} can't block it."))
        if self.position and not reasons:
            reasons = reasons_against(self.position, blocker, attacker)
        if ban := self.bans.get((blocker, attacker)):
            reasons.append(("509.1b", f"{name} can't block {other}: {ban}"))
        reasons = reasons or [("509.1b", f"{name} is not among the valid blockers for {other}.")]
        return [Violation(rule, message, (blocker, attacker)) for rule, message in reasons]

    def nearest(self, blocks: Blocks) -> Blocks:
        """A legal declaration with the fewest blockers changed; on a huge board, a close one."""
        nearest = self._fullest
        budget = Budget("the nearest block", steps=SUGGESTION_STEPS + 10 * len(self.blockers) * len(self.attacks))
        with suppress(Undecided):
            for closer in better_blocks(self, budget, meeting=self.required, near=blocks):
                nearest = closer
        return dict(nearest)

    def completion(self, pins: Pins, budget: Budget | None = None) -> Blocks | None:
        """A legal declaration in which the pinned blockers do as told (None stays home), if there is one."""
        return next(better_blocks(self, budget or self._budget(), meeting=self.required, pins=pins), None)

    @cached_property
    def required(self) -> int:
        """How many requirements every legal declaration meets."""
        return self.met_by(self._fullest)

    def count(self, seconds: float = 10) -> int:
        """The exact number of legal declarations. Raises `Undecided` if that takes longer than `seconds`."""
        budget = Budget("the number of legal blocks", seconds=seconds)
        if not self.capacity:
            return count_blocks(self, self.required, budget)
        number = 0
        for _ in self:
            budget.spend()
            number += 1
        return number

    def __contains__(self, blocks: Blocks) -> bool:
        return self._admits(blocks_of(self._by_id(blocks)))

    def __iter__(self) -> Iterator[Blocks]:
        """Each legal declaration, lazily. A choice is followed only if it leads to one."""
        pending: list[Iterator[tuple[Pins, Blocks]]] = [iter([({}, self._fullest)])]
        while pending:
            if not (branch := next(pending[-1], None)):
                pending.pop()
                continue
            pins, guess = branch
            witness = guess if self._admits(guess) else self.completion(pins)
            if witness is not None and len(pins) == len(self.blockers):
                yield {blocker: blocked for blocker, blocked in pins.items() if blocked}
            elif witness is not None:
                pending.append(self._branches(pins, witness))

    def _branches(self, pins: Pins, witness: Blocks) -> Iterator[tuple[Pins, Blocks]]:
        """Each way to pin the next blocker, with a guess at a legal declaration that goes with it."""
        blocker = self.blockers[len(pins)]
        others: dict[str, Blocked] = {other: blocked for other, blocked in witness.items() if other != blocker}
        for way in self.ways(blocker):
            yield {**pins, blocker: way}, others | {blocker: way} if way else others

    def _by_id(self, blocks: Blocks) -> Pairs:
        """Only a board knows every name, and so only it can call one a mistake."""
        pairs = pairs_of(blocks)
        return (
            [(id_named(one, self.names), id_named(other, self.names)) for one, other in pairs] if self.board else pairs
        )

    def _admits(self, blocks: Blocks) -> bool:
        return not any(self._broken_restrictions(pairs_of(blocks))) and self.met_by(blocks) == self.required

    def _broken_restrictions(self, pairs: Pairs) -> Iterator[Violation]:
        repeated = {blocker for (blocker, _), times in Counter(pairs).items() if times > 1}
        for blocker, times in Counter(blocker for blocker, _ in pairs).items():
            if times > (most := self.capacity.get(blocker, 1)) or blocker in repeated:
                limit = "a creature blocks one attacker, once" if most == 1 else f"it blocks {most} at most, once each"
                yield Violation("509.1a", f"{self._name(blocker)} is declared {times} times, but {limit}.", (blocker,))
        gangs: dict[str, list[str]] = {}
        for blocker, attacker in dict.fromkeys(pairs):
            yield from self.why_not(blocker, attacker)
            gangs.setdefault(attacker, []).append(blocker)
        for attacker, gang in gangs.items():
            attack, name, size = self.attacks.get(attacker), self._name(attacker), len(gang)
            if attack and size < attack.minimum:
                needs = "has menace and needs" if attack.minimum_rule == "702.111b" else "needs"
                message = f"{name} {needs} {attack.minimum} or more blockers, or none, but has {size}."
                yield Violation(attack.minimum_rule, message, (attacker, *gang))
            if attack and attack.maximum is not None and size > attack.maximum:
                message = f"{name} has {size} blockers, but can be blocked by {attack.maximum} at most."
                yield Violation("509.1b", message, (attacker, *gang))
        if self.lonely(blocks_of(pairs)):
            loner = pairs[0][0]
            yield Violation("509.1b", f"{self._name(loner)} can't block alone, and nothing else blocks.", (loner,))

    def _unmet_requirements(self, blocks: Blocks, better: Blocks) -> Iterator[Violation]:
        """The requirements that `better` meets and `blocks` does not."""
        score = f"This block meets {self.met_by(blocks)} of the requirements, and a block that meets"
        score += f" {self.met_by(better)} is possible."
        made, wanted = set(pairs_of(blocks)), pairs_of(better)
        for attacker, attack in self.attacks.items():
            name = self._name(attacker)
            gang = [blocker for blocker, its_attacker in wanted if its_attacker == attacker]
            absent = [blocker for blocker in gang if (blocker, attacker) not in made]
            who = listed([self._name(blocker) for blocker in absent])
            if attack.must_be_blocked and gang and not any(blocked == attacker for _, blocked in made):
                yield Violation("509.1c", f"{name} must be blocked, and {who} could do it. {score}", (attacker, *gang))
            if attack.lure and absent:
                message = f"Every creature that can block {name} has to, and {who} could. {score}"
                yield Violation("509.1c", message, (attacker, *absent))
            for blocker in filter(attack.called.__contains__, absent):
                message = f"{self._name(blocker)} has to block {name}, and could. {score}"
                yield Violation("509.1c", message, (blocker, attacker))
        for blocker, blocked in better.items():
            if blocker in self.must_block and blocker not in blocks:
                attacker = each_of(blocked)[0]
                message = f"{self._name(blocker)} has to block, and could block {self._name(attacker)}. {score}"
                yield Violation("509.1c", message, (blocker, attacker))

    def _meeting_more_than(self, blocks: Blocks) -> Blocks | None:
        """Any one better declaration settles the matter, so this stops at the first."""
        if not self.has_requirements:
            return None
        return next(better_blocks(self, self._budget(), meeting=self.met_by(blocks) + 1), None)

    @cached_property
    def _fullest(self) -> Blocks:
        return [*better_blocks(self, self._budget())][-1] if self.has_requirements else {}

    @staticmethod
    def _budget() -> Budget:
        return Budget("whether more blocking requirements could be met", steps=SEARCH_STEPS)

    def _may_block(self, blocker: str, attacker: str) -> bool:
        return attacker in self.attacks and blocker in self.attacks[attacker].able

    def _name(self, id: str) -> str:
        return self.names.get(id, id)
