"""The boards behind the vectors and `combatlab play`, grouped by what they test, and short ways to write one."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from protocol.rules.creature import Creature
from protocol.rules.scenario import Scenario

Side = str | Creature | Sequence[str | Creature]
"""One creature, or several."""


class Topic(NamedTuple):
    name: str
    rule: str
    boards: list[Scenario]
    """One with `blocks` is about the damage that follows them; one without is about every way to block."""
    stray_answers: bool = False
    """Whether to try answers that the prompt itself rules out, such as a wrong total."""


def board(attackers: Side, blockers: Side = (), **fields: Any) -> Scenario:
    return Scenario(_creatures(attackers), _creatures(blockers), **fields)


def blocked(attackers: Side, blockers: Side, **fields: Any) -> Scenario:
    """Every blocker blocks the first attacker."""
    return board(attackers, blockers, blocks={f"b{n + 1}": "a1" for n in range(len(_creatures(blockers)))}, **fields)


def either_side(one: str | Creature, other: str | Creature) -> list[Scenario]:
    """Each of two creatures blocks the other, since engines have separate code for attackers and blockers."""
    return [blocked(one, other), blocked(other, one)]


def against(attacker: str | Creature, *blockers: str | Creature, **fields: Any) -> list[Scenario]:
    """A board for each blocker, alone against this attacker."""
    return [board(attacker, blocker, **fields) for blocker in blockers]


def creature(shorthand: str, **fields: Any) -> Creature:
    """With fields that shorthand has no words for."""
    return Creature.read(shorthand).replace(**fields)


def attacking(shorthand: str) -> Creature:
    """A creature that attacks the board's permanent."""
    return creature(shorthand, attacking="p1")


def planeswalker(loyalty: int) -> list[dict[str, Any]]:
    return [{"id": "p1", "kind": "planeswalker", "counters": loyalty}]


def battle(defense: int) -> list[dict[str, Any]]:
    return [{"id": "p1", "kind": "battle", "counters": defense}]


def _creatures(side: Side) -> list[str | Creature]:
    return [side] if isinstance(side, str | Creature) else list(side)
