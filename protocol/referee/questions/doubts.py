"""Something that we do not know or do not model, and that could change a verdict.

Each doubt says which way it could push and which creatures it touches, so that it spoils only the verdicts that
depend on it.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from protocol.rules.constraints import Attack, Pairs
from protocol.text.gist import Bearing


class Doubt(NamedTuple):
    bearing: Bearing
    reason: str
    attackers: frozenset[str] | None = None
    blockers: frozenset[str] | None = None
    """It touches the blocks between these attackers and these blockers. None is everyone."""
    unless: Callable[[Pairs], bool] = lambda pairs: False
    """For `FORBIDS`, the declarations that it is known to allow."""
    most: int | None = None
    """For `BLOCKS_SEVERAL`, how many, if that is known."""

    @property
    def pairs(self) -> Iterator[tuple[str | None, str | None]]:
        return product(self.blockers or [None], self.attackers or [None])

    def touches(self, blocker: str | None = None, attacker: str | None = None) -> bool:
        return (blocker is None or self.blockers is None or blocker in self.blockers) and (
            attacker is None or self.attackers is None or attacker in self.attackers
        )


def fits(attack: Attack, attacker: str, pairs: Pairs) -> bool:
    """Whether a declaration gives an attacker a number of blockers that `attack` allows."""
    return attack.allows(sum(blocked == attacker for _, blocked in pairs))
