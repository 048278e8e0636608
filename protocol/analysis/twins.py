"""A board's creatures, with identical ones taken together."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from protocol.rules.creature import Creature

Twins = tuple[Creature, ...]


def _likeness(creature: Creature) -> tuple[object, ...]:
    return tuple(value for field, value in vars(creature).items() if field not in ("id", "name"))


def twins_among(creatures: Iterable[Creature], *, neighbours_only: bool = False) -> Sequence[Twins]:
    """Creatures that differ only in id and name. Under a damage order, only neighbours are interchangeable."""
    if neighbours_only:
        return [tuple(run) for _, run in groupby(creatures, _likeness)]
    groups: dict[tuple[object, ...], list[Creature]] = {}
    for creature in creatures:
        groups.setdefault(_likeness(creature), []).append(creature)
    return [tuple(group) for group in groups.values()]
