"""What both searches for the best block have in common."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from protocol.errors import Budget
from protocol.rules.combat import Combat
from protocol.rules.constraints import Blocks
from protocol.rules.score import Score


class Found(NamedTuple):
    score: Score
    assured_life: int
    """The least life that any split would leave."""
    blocks: Blocks


class BlockSearch(ABC):
    """Keeps the `keep` best blocks seen so far, and stops early at one that scores `enough`."""

    def __init__(self, combat: Combat, budget: Budget, keep: int, enough: Score | None) -> None:
        self.combat, self.budget, self.keep, self.enough = combat, budget, keep, enough
        self.found: list[Found] = []
        self.proven = True
        """Until something is left unsearched."""

    @abstractmethod
    def surviving(self, min_life: int = 1) -> None:
        """Search the blocks that keep `min_life` whatever the attacker does."""

    @abstractmethod
    def losing(self) -> None:
        """Search all blocks, on a board where none survives."""

    def best(self, min_life: int = 1) -> list[Found]:
        """Those that keep `min_life`, or else those that survive, or else any. Never empty."""
        self.surviving(min_life)
        if min_life > 1 and not self.found:
            self.surviving()
        if not self.found:
            self.losing()
        return self.found or [self.played(self.combat.legal_blocks.nearest({}))]

    def played(self, blocks: Blocks) -> Found:
        """For a block that loses or is a last resort, and so assures no more life than it ends with."""
        outcome = (self.combat if self.combat.over else self.combat.after(blocks)).finish()
        self.proven &= outcome.proven
        return Found(outcome.score, outcome.score.life, blocks)

    @property
    def satisfied(self) -> bool:
        return bool(self.found and self.enough and self.found[0].score >= self.enough)

    @property
    def to_beat(self) -> Score | None:
        return self.found[-1].score if len(self.found) == self.keep else None

    def offer(self, found: Found) -> None:
        if found not in self.found:
            self.found = sorted([*self.found, found], key=lambda it: it.score, reverse=True)[: self.keep]
