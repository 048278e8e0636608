"""What the workbench's views share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, ClassVar

from protocol.analysis.matchups import Matchups
from protocol.cards import Card, CardSet
from protocol.ui.markup import Markup, button, tag
from protocol.ui.workbench.charts import labelled

if TYPE_CHECKING:
    from protocol.ui.workbench.bench import Workbench

_matchups = lru_cache(maxsize=4)(Matchups)
"""So that weighting, or taking a filter off again, fights nothing anew."""


@dataclass(frozen=True, eq=False)
class Field:
    """The creatures that pass the filters, and how much each counts."""

    cards: CardSet
    weights: list[float]

    @cached_property
    def matchups(self) -> Matchups:
        return _matchups(self.cards.creatures)

    def weights_against(self, subject: Card) -> list[float]:
        """The weights when one card meets the rest. It does not meet itself."""
        return [weight * (card.name != subject.name) for card, weight in zip(self.cards, self.weights, strict=True)]


class View:
    """One question. Its own controls call `button(label, "do", name, ...)`, which reaches `on_<name>` here."""

    title: ClassVar[str]
    question: ClassVar[str]
    fights: ClassVar[bool] = True
    """Whether it needs creatures to match up."""

    def __init__(self, bench: Workbench) -> None:
        self.bench = bench

    def draw(self, live: bool) -> Markup:
        raise NotImplementedError

    def table(self) -> Iterator[Sequence[object]]:
        """The figures behind the picture, with a header first."""
        raise NotImplementedError

    def on_choose(self, setting: str, value: object) -> None:
        setattr(self, setting, value)

    def choices(self, setting: str, options: Sequence[object], live: bool, label: str) -> Markup:
        """Buttons that set one of this view's attributes."""
        chosen = getattr(self, setting)
        if not live:
            return tag("p.muted", f"{label}: {chosen}")
        chips = (
            button(each, "do", "choose", setting, each, look="chip", aria_pressed=each == chosen) for each in options
        )
        return labelled(label, chips)
