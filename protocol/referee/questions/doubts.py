"""Something that we do not know or do not model, and that could change a verdict.

Each doubt says which way it could push and which creatures it touches, so that it spoils only the verdicts that
depend on it.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from protocol.rules.constraints import Attack

Pairs = Sequence[tuple[str, str]]
"""A declaration as (blocker, attacker), with any repeats."""


class Effect(Enum):
    FORBIDS = auto()
    """A block that looks legal may not be."""
    PERMITS = auto()
    """A creature may be able to block an attacker that it seems unable to."""
    BLOCKS_TAPPED = auto()
    """A tapped creature may be able to block."""
    BLOCKS_SEVERAL = auto()
    """A creature may be able to block several attackers."""
    LOSES_ABILITIES = auto()
    """A restriction or a requirement that a creature prints may be gone."""
    MUST_BLOCK = auto()
    """A creature may have to block something."""
    MUST_BE_BLOCKED = auto()
    """An attacker may have to be blocked by something."""
    LURES = auto()
    """Some particular block may be required."""
    ASSIGNS_FREELY = auto()
    """An attacker may be free of the need for lethal damage."""
    CHANGES_TOTAL = auto()
    """An attacker may assign an amount other than its power."""
    CHANGES_LETHAL = auto()
    """Lethal damage may not follow from toughness."""


class Doubt(NamedTuple):
    effect: Effect
    reason: str
    attackers: frozenset[str] | None = None
    blockers: frozenset[str] | None = None
    """It touches the blocks between these attackers and these blockers. None is everyone."""
    unless: Callable[[Pairs], bool] = lambda pairs: False
    """For `FORBIDS`, the declarations that it is known to allow."""
    most: int | None = None
    """For `BLOCKS_SEVERAL`, how many, if that is known."""

    def touches(self, blocker: str | None = None, attacker: str | None = None) -> bool:
        return (blocker is None or self.blockers is None or blocker in self.blockers) and (
            attacker is None or self.attackers is None or attacker in self.attackers
        )


def fits(attack: Attack, attacker: str, pairs: Pairs) -> bool:
    """Whether a declaration gives an attacker a number of blockers that `attack` allows."""
    return attack.allows(sum(blocked == attacker for _, blocked in pairs))
