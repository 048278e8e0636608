"""Choosing things by clicking them on the board: a trigger's or a trick's targets, or what an Aura goes on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from protocol.rules.outcome import Outcome
from protocol.rules.play.position import Aim, Ids


class Slot(NamedTuple):
    """One thing to choose, such as "up to two target creatures"."""

    legal: Ids
    least: int = 1
    most: int = 1
    another: bool = False


def slots_of(aims: Iterable[Aim]) -> tuple[Slot, ...]:
    return tuple(Slot(aim.legal, aim.target.least, aim.target.most, aim.target.another) for aim in aims)


@dataclass(frozen=True)
class Aiming:
    """A question part-way through its answer. Once no `slots` are left, `then` is given all that was chosen."""

    title: str
    words: str
    slots: tuple[Slot, ...]
    then: Callable[[Ids], None]
    seen: Outcome | None = None
    """The combat at the moment of asking, if that is not its start."""
    earlier: Ids = ()
    chosen: Ids = ()
    """For the first slot."""

    @property
    def legal(self) -> Ids:
        slot = self.slots[0]
        return tuple(id for id in slot.legal if id not in self.chosen and not (slot.another and id in self.earlier))

    @property
    def may_stop(self) -> bool:
        return len(self.chosen) >= self.slots[0].least

    def choosing(self, id: str) -> Self:
        more = replace(self, chosen=(*self.chosen, id))
        return more.moving_on() if len(more.chosen) == self.slots[0].most else more

    def moving_on(self) -> Self:
        return replace(self, slots=self.slots[1:], earlier=self.earlier + self.chosen, chosen=())
