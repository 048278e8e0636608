"""A declaration of blockers as a bare puzzle: ids, restrictions and requirements.

A full board and a `chooseBlockers` prompt both reduce to this, so one checker serves both.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations

type Blocked = str | tuple[str, ...]
"""What one creature blocks: an attacker, or several."""
type Blocks = Mapping[str, Blocked]
"""By blocker id."""
type Pairs = list[tuple[str, str]]
"""Each blocker with an attacker."""


def each_of(blocked: Blocked | None) -> tuple[str, ...]:
    return (blocked,) if isinstance(blocked, str) else tuple(blocked or ())


def pairs_of(blocks: Blocks) -> Pairs:
    return [(blocker, attacker) for blocker, blocked in blocks.items() for attacker in each_of(blocked)]


def blocks_of(pairs: Iterable[tuple[str, str]]) -> dict[str, Blocked]:
    blocks: dict[str, Blocked] = {}
    for blocker, attacker in pairs:
        blocks[blocker] = (*each_of(blocks[blocker]), attacker) if blocker in blocks else attacker
    return blocks


@dataclass(frozen=True)
class Attack:
    """What one attacker demands of its blockers. Attackers that compare equal are interchangeable.

    Each instance of an ability is a requirement of its own (509.1c), so they are counted.
    """

    able: frozenset[str]
    """The creatures that may block it, each taken on its own."""
    minimum: int = 1
    """Binds only if it is blocked at all."""
    maximum: int | None = None
    must_be_blocked: int = 0
    lure: int = 0
    minimum_rule: str = field(default="509.1b", compare=False)
    called: tuple[str, ...] = ()
    """The creatures that must block this one if able."""

    @property
    def most(self) -> int:
        """The largest gang that could block it."""
        most = len(self.able) if self.maximum is None else min(self.maximum, len(self.able))
        return most if most >= self.minimum else 0

    def allows(self, blockers: int) -> bool:
        return not blockers or (self.minimum <= blockers and (self.maximum is None or blockers <= self.maximum))

    def calls_on(self, blocker: str) -> int:
        """The requirements that this very creature block it."""
        return self.lure + self.called.count(blocker)


@dataclass(frozen=True)
class Constraints:
    attacks: Mapping[str, Attack]
    blockers: tuple[str, ...]
    must_block: Mapping[str, int] = field(default_factory=dict)
    not_alone: frozenset[str] = frozenset()
    capacity: Mapping[str, int] = field(default_factory=dict)
    """For each creature that may block several attackers, how many."""

    @property
    def has_requirements(self) -> bool:
        return bool(self.must_block) or any(it.must_be_blocked or it.lure or it.called for it in self.attacks.values())

    def options(self, blocker: str) -> list[str]:
        """The attackers that a creature may block, taken on its own."""
        return [attacker for attacker, attack in self.attacks.items() if blocker in attack.able]

    def ways(self, blocker: str) -> Iterator[Blocked | None]:
        """All that a creature may do, taken on its own: stay home, block one attacker, or perhaps several."""
        options = self.options(blocker)
        yield from (None, *options)
        for number in range(2, min(self.capacity.get(blocker, 1), len(options)) + 1):
            yield from combinations(options, number)

    def met_by_pair(self, blocker: str, attacker: str) -> int:
        """The requirements that a creature meets by blocking just this attacker, whoever else blocks."""
        return self.must_block.get(blocker, 0) + self.attacks[attacker].calls_on(blocker)

    def met_by(self, blocks: Blocks) -> int:
        """The number of requirements that a declaration meets (509.1c)."""
        pairs = pairs_of(blocks)
        met = sum(self.attacks[attacker].must_be_blocked for attacker in {attacker for _, attacker in pairs})
        met += sum(self.must_block.get(blocker, 0) for blocker in blocks)
        return met + sum(self.attacks[attacker].calls_on(blocker) for blocker, attacker in pairs)

    def lonely(self, blocks: Blocks) -> bool:
        """Whether the sole blocker of the whole declaration needs company (506.5)."""
        return len(blocks) == 1 and self.not_alone.issuperset(blocks)

    def wrong_sizes(self, blocks: Blocks) -> list[str]:
        """The attackers with too few or too many blockers."""
        sizes = Counter(attacker for _, attacker in pairs_of(blocks))
        return [attacker for attacker, size in sizes.items() if not self.attacks[attacker].allows(size)]
