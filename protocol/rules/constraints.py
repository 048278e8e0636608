"""A declaration of blockers as a bare puzzle: ids, restrictions and requirements.

A full board and a `chooseBlockers` prompt both reduce to this, so one checker serves both.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

Blocks = Mapping[str, str]
"""Blocker id to attacker id."""


@dataclass(frozen=True)
class Attack:
    """What one attacker demands of its blockers. Attackers that compare equal are interchangeable."""

    able: frozenset[str]
    """The creatures that may block it, each taken on its own."""
    minimum: int = 1
    """Binds only if it is blocked at all."""
    maximum: int | None = None
    must_be_blocked: bool = False
    lure: bool = False
    minimum_rule: str = field(default="509.1b", compare=False)

    @property
    def most(self) -> int:
        """The largest gang that could block it."""
        most = len(self.able) if self.maximum is None else min(self.maximum, len(self.able))
        return most if most >= self.minimum else 0

    def allows(self, blockers: int) -> bool:
        return not blockers or (self.minimum <= blockers and (self.maximum is None or blockers <= self.maximum))


@dataclass(frozen=True)
class Constraints:
    attacks: Mapping[str, Attack]
    blockers: tuple[str, ...]
    must_block: frozenset[str] = frozenset()
    not_alone: frozenset[str] = frozenset()

    @property
    def has_requirements(self) -> bool:
        return bool(self.must_block) or any(each.must_be_blocked or each.lure for each in self.attacks.values())

    def options(self, blocker: str) -> list[str]:
        """The attackers that a creature may block, taken on its own."""
        return [attacker for attacker, attack in self.attacks.items() if blocker in attack.able]

    def met_by_pair(self, blocker: str, attacker: str) -> int:
        """The requirements that one block meets whoever else blocks."""
        return (blocker in self.must_block) + self.attacks[attacker].lure

    def met_by(self, blocks: Blocks) -> int:
        """The number of requirements that a declaration meets (509.1c)."""
        blocked = sum(self.attacks[attacker].must_be_blocked for attacker in set(blocks.values()))
        return blocked + sum(self.met_by_pair(*pair) for pair in blocks.items())

    def lonely(self, blocks: Blocks) -> bool:
        """Whether the sole blocker of the whole declaration needs company (506.5)."""
        return len(blocks) == 1 and self.not_alone.issuperset(blocks)

    def wrong_sizes(self, blocks: Blocks) -> list[str]:
        """The attackers with too few or too many blockers."""
        sizes = Counter(blocks.values())
        return [attacker for attacker, size in sizes.items() if not self.attacks[attacker].allows(size)]
