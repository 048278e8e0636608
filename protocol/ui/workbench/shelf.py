"""The sets that are loaded, and the form in which a notebook keeps them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from protocol.cards import Card, CardSet, Override, Overrides, sample_set
from protocol.cards.records import LeftOut
from protocol.errors import BadInput, explain


class _SavedCards(BaseModel, defer_build=True):
    cards: list[Card]
    dropped: list[LeftOut]
    notes: list[str]


class _SavedSet(BaseModel, defer_build=True):
    name: str
    printed: int | dict[str, Any]
    """Its `_SavedCards`; or, if the cell's code gave it, its place among those sets."""
    overrides: dict[str, Override]


class _SavedShelf(BaseModel, defer_build=True):
    version: Literal[1]
    sets: list[_SavedSet]


class Shelf:
    """Sets by name, one of which is shown."""

    def __init__(self, given: Sequence[CardSet]) -> None:
        self.sets: dict[str, CardSet] = {}
        self._sources: list[CardSet] = []
        self._printed: dict[str, Any] = {}
        """Each set's saved form. An override leaves that as it is, so a click never saves every card again."""
        self._seen: list[tuple[Any, CardSet]] = []
        """Each saved form with its set, which knows its file. So after Undo its columns can still be changed."""
        for place, cards in enumerate(given):
            self._store(self._free_name(cards.name), cards.joined(*filter(_is_a_source, given)), place)
        self.name = next(iter(self.sets))

    @property
    def current(self) -> CardSet:
        return self.sets[self.name]

    def on_turn(self, name: str) -> None:
        self.name = name

    def override(self, overrides: Overrides) -> None:
        self.sets[self.name] = self.current.overridden(overrides)

    def keep(self, card: Card) -> None:
        """Give a card of the shown set the override that this one has."""
        self.override(Overrides(overrides={card.name: card.override or Override()}))

    def add(self, cards: CardSet) -> None:
        """Add a set and turn to it. An earlier set of its name stays, to be compared with it."""
        self.put(self._free_name(cards.name), cards)

    def put(self, name: str, cards: CardSet) -> None:
        """Turn to these cards, in place of any set of that name."""
        self.name = name
        self._store(name, cards)
        self.look_up()

    def look_up(self, *sources: CardSet) -> None:
        """Fill in the cards that are only named, from these sources, earlier ones, and the other sets."""
        self._sources += sources
        for name, cards in self.sets.items():
            joined = cards.joined(*self._sources, *filter(_is_a_source, self.sets.values())) if cards.listed else cards
            if joined.listed != cards.listed:
                self._store(name, joined)

    def _free_name(self, name: str) -> str:
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
        return next(name for name in names if name not in self.sets)

    def _store(self, name: str, cards: CardSet, printed: Any = None) -> None:
        if printed is None:
            entries = list(_without_overrides(cards).entries.values())
            saved = _SavedCards.model_construct(cards=entries, dropped=list(cards.dropped), notes=list(cards.notes))
            printed = saved.model_dump(mode="json", exclude_defaults=True)
        self.sets[name], self._printed[name] = replace(cards, name=name), printed
        self._seen.append((printed, cards))

    def save(self) -> dict[str, Any]:
        sets = [
            {"name": name, "printed": self._printed[name]} | cards.overrides.model_dump(mode="json", exclude_none=True)
            for name, cards in self.sets.items()
        ]
        return {"version": 1, "sets": sets}

    def open(self, work: Any) -> None:
        """Go back to what `save` gave, and turn to any set that this brings."""
        try:
            saved = _SavedShelf.model_validate(work).sets
            sets = {part.name: self._opened(part) for part in saved}
        except ValidationError as error:
            raise BadInput(explain(error)) from None
        if not sets:
            raise BadInput("it has no sets")
        if brought := [name for name in sets if name not in self.sets or self.name not in sets]:
            self.name = brought[-1]
        self.sets, self._printed = sets, {part.name: part.printed for part in saved}

    def _opened(self, saved: _SavedSet) -> CardSet:
        cards = next((cards for printed, cards in reversed(self._seen) if printed == saved.printed), None)
        if cards is None:
            if isinstance(saved.printed, int):
                raise BadInput(f"the cell's code no longer gives the set {saved.name}")
            stored = _SavedCards.model_validate(saved.printed)
            cards = CardSet.of(saved.name, [*stored.cards, *stored.dropped], stored.notes)
        return replace(_without_overrides(cards), name=saved.name).overridden(Overrides(overrides=saved.overrides))


def _without_overrides(cards: CardSet) -> CardSet:
    return cards.overridden(Overrides(overrides=dict.fromkeys(cards.overrides.overrides, Override())))


def _is_a_source(cards: CardSet) -> bool:
    """The invented set is not: a name that it shares with someone's list is a coincidence."""
    return cards.entries.keys() != sample_set().entries.keys()
