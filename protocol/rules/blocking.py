"""Declaring blockers (509.1a-c).

A declaration is legal if each creature blocks one attacker and is untapped (509.1a), no restriction is broken
(509.1b), and no other declaration that breaks none would meet more requirements (509.1c).
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from protocol.errors import Budget, Undecided
from protocol.rules.board import Board
from protocol.rules.constraints import Attack, Blocks, Constraints
from protocol.rules.counting import count_blocks
from protocol.rules.creature import Creature
from protocol.rules.requirements import Pins, better_blocks
from protocol.rules.verdict import Verdict, Violation, listed
from protocol.text.keywords import Instance, Pair

SEARCH_STEPS = 6_000_000  # a few seconds
SUGGESTION_STEPS = 200_000  # not long enough to notice


def barriers(attacker: Creature, blocker: Creature, lands: frozenset[str]) -> list[tuple[Creature, Instance]]:
    """Each ability that keeps this blocker from this attacker, with the creature that has it."""
    tests = [(attacker, each, each.ability.evades) for each in attacker.traits.evasions]
    tests += [(blocker, each, each.ability.shuns) for each in blocker.traits.limits]
    return [(owner, each) for owner, each, bars in tests if bars and bars(Pair(attacker, blocker, lands, each.word))]


def _lands(board: Board) -> frozenset[str]:
    return frozenset(map(str.lower, board.defending_player.lands))


@dataclass(frozen=True)
class LegalBlocks(Constraints):
    """The legal declarations of a board or a prompt: check one, count them, iterate, or ask `in`."""

    names: Mapping[str, str] = field(default_factory=dict, repr=False)
    caveats: tuple[str, ...] = ()
    board: Board | None = field(default=None, repr=False, compare=False)

    @classmethod
    def on(cls, board: Board) -> "LegalBlocks":
        lands = _lands(board)
        untapped = [blocker for blocker in board.blockers if not blocker.tapped]
        choosy = {blocker.id for blocker in untapped if blocker.traits.limits}
        attacks = {}
        for attacker in board.attackers:
            traits = attacker.traits
            able = frozenset(
                blocker.id
                for blocker in untapped
                if not ((traits.evasions or blocker.id in choosy) and barriers(attacker, blocker, lands))
            )
            attacks[attacker.id] = Attack(
                able,
                traits.minimum_blockers,
                traits.maximum_blockers,
                bool(traits.must_be_blocked),
                bool(traits.lure),
                traits.minimum_rule,
            )
        return cls(
            attacks,
            tuple(blocker.id for blocker in board.blockers),
            frozenset(blocker.id for blocker in untapped if blocker.traits.must_block),
            frozenset(blocker.id for blocker in untapped if blocker.traits.not_alone),
            board.names,
            board=board,
        )

    def check(self, declaration: Blocks | Iterable[tuple[str, str]]) -> Verdict:
        """Judge a declaration, given as a mapping or as (blocker, attacker) pairs."""
        pairs = list(declaration.items() if isinstance(declaration, Mapping) else declaration)
        violations = list(self._broken_restrictions(pairs))
        blocks = dict(pairs)
        possible = {blocker: attacker for blocker, attacker in pairs if self._may_block(blocker, attacker)}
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
        if self.board and not reasons:
            creatures = self.board.creatures
            if creatures[blocker].tapped:
                reasons.append(("509.1a", f"{name} is tapped, so it can't block."))
            for owner, each in barriers(creatures[attacker], creatures[blocker], _lands(self.board)):
                phrase = f'"{each.phrase}"' if each.ability.rule == "509.1b" else each.phrase
                because = f"{self._name(owner.id)} has {phrase}, so {each.summary}"
                reasons.append((each.ability.rule, f"{name} can't block {other}: {because}."))
        reasons = reasons or [("509.1b", f"{name} is not among the valid blockers for {other}.")]
        return [Violation(rule, message, (blocker, attacker)) for rule, message in reasons]

    def nearest(self, blocks: Blocks) -> dict[str, str]:
        """A legal declaration with the fewest blockers changed; on a huge board, a close one."""
        nearest = self._fullest
        budget = Budget("the nearest block", steps=SUGGESTION_STEPS + 10 * len(self.blockers) * len(self.attacks))
        with suppress(Undecided):
            for closer in better_blocks(self, budget, meeting=self.required, near=blocks):
                nearest = closer
        return dict(nearest)

    def completion(self, pins: Pins, budget: Budget | None = None) -> dict[str, str] | None:
        """A legal declaration in which the pinned blockers do as told (None stays home), if there is one."""
        return next(better_blocks(self, budget or self._budget(), meeting=self.required, pins=pins), None)

    @cached_property
    def required(self) -> int:
        """How many requirements every legal declaration meets."""
        return self.met_by(self._fullest)

    def count(self, seconds: float = 10) -> int:
        """The exact number of legal declarations. Raises `Undecided` if that takes longer than `seconds`."""
        budget = Budget("the number of legal blocks", seconds=seconds)
        return count_blocks(self, self.required, budget)

    def __contains__(self, blocks: Blocks) -> bool:
        if self.board:
            blocks = {self.board.id_of(blocker): self.board.id_of(attacker) for blocker, attacker in blocks.items()}
        return self._admits(blocks)

    def __iter__(self) -> Iterator[dict[str, str]]:
        """Each legal declaration, lazily. A choice is followed only if it leads to one."""
        pending: list[tuple[Pins, dict[str, str]]] = [({}, self._fullest)]
        while pending:
            pins, guess = pending.pop()
            witness = guess if self._admits(guess) else self.completion(pins)
            if witness is not None and len(pins) == len(self.blockers):
                yield {blocker: attacker for blocker, attacker in pins.items() if attacker}
            elif witness is not None:
                blocker = self.blockers[len(pins)]
                others = {each: attacker for each, attacker in witness.items() if each != blocker}
                pending += [
                    ({**pins, blocker: attacker}, others | {blocker: attacker} if attacker else others)
                    for attacker in reversed([None, *self.options(blocker)])
                ]

    def _admits(self, blocks: Blocks) -> bool:
        return not any(self._broken_restrictions(list(blocks.items()))) and self.met_by(blocks) == self.required

    def _broken_restrictions(self, pairs: list[tuple[str, str]]) -> Iterator[Violation]:
        for blocker, times in Counter(blocker for blocker, _ in pairs).items():
            if times > 1:
                message = f"{self._name(blocker)} is declared {times} times, but a creature blocks one attacker, once."
                yield Violation("509.1a", message, (blocker,))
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
        if self.lonely(dict(pairs)):
            loner = pairs[0][0]
            yield Violation("509.1b", f"{self._name(loner)} can't block alone, and nothing else blocks.", (loner,))

    def _unmet_requirements(self, blocks: Blocks, better: Blocks) -> Iterator[Violation]:
        """The requirements that `better` meets and `blocks` does not."""
        score = f"This block meets {self.met_by(blocks)} of the requirements, and a block that meets"
        score += f" {self.met_by(better)} is possible."
        for attacker, attack in self.attacks.items():
            name = self._name(attacker)
            gang = [blocker for blocker in better if better[blocker] == attacker]
            absent = [blocker for blocker in gang if blocks.get(blocker) != attacker]
            who = listed([self._name(blocker) for blocker in absent])
            if attack.must_be_blocked and gang and attacker not in blocks.values():
                yield Violation("509.1c", f"{name} must be blocked, and {who} could do it. {score}", (attacker, *gang))
            if attack.lure and absent:
                message = f"Every creature that can block {name} has to, and {who} could. {score}"
                yield Violation("509.1c", message, (attacker, *absent))
        for blocker, attacker in better.items():
            if blocker in self.must_block and blocker not in blocks:
                message = f"{self._name(blocker)} has to block, and could block {self._name(attacker)}. {score}"
                yield Violation("509.1c", message, (blocker, attacker))

    def _meeting_more_than(self, blocks: Blocks) -> dict[str, str] | None:
        """Any one better declaration settles the matter, so this stops at the first."""
        if not self.has_requirements:
            return None
        return next(better_blocks(self, self._budget(), meeting=self.met_by(blocks) + 1), None)

    @cached_property
    def _fullest(self) -> dict[str, str]:
        return [*better_blocks(self, self._budget())][-1] if self.has_requirements else {}

    @staticmethod
    def _budget() -> Budget:
        return Budget("whether more blocking requirements could be met", steps=SEARCH_STEPS)

    def _may_block(self, blocker: str, attacker: str) -> bool:
        return attacker in self.attacks and blocker in self.attacks[attacker].able

    def _name(self, id: str) -> str:
        return self.names.get(id, id)
