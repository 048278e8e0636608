"""A set or a cube: distinct cards, found by name."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from protocol.cards.card import BOOSTER, Card, key_of
from protocol.cards.overrides import Override, Overrides
from protocol.errors import BadInput, quoted, unknown
from protocol.rules.creature import Creature

MAX_CARDS = 200_000
MAX_PRINTINGS = 1_000_000


def some(names: Collection[str]) -> str:
    """The first few, for a note."""
    return ", ".join(list(names)[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")


@dataclass(frozen=True, repr=False)
class CardSet:
    """Distinct cards. Iterating gives the creature cards that are ready to fight; `cards["name"]` finds one."""

    name: str
    entries: Mapping[str, Card] = field(default_factory=dict)
    """Every card, creature or not, by `key_of` its name."""
    notes: tuple[str, ...] = ()
    """What was assumed or left out in reading it."""

    @classmethod
    def of(cls, name: str, cards: Iterable[Card], notes: Iterable[str] = ()) -> Self:
        """Keep the first of each name. `notes` may grow until `cards` runs out."""
        entries: dict[str, Card] = {}
        differing: dict[str, None] = {}
        for printings, card in enumerate(cards, 1):
            kept = entries.setdefault(key := key_of(card.name), card)
            if len(entries) > MAX_CARDS or printings > MAX_PRINTINGS:
                raise BadInput(f"too many cards: the limit is {MAX_CARDS:,}, in {MAX_PRINTINGS:,} printings")
            if (not card.listed_only, card.is_creature) > (not kept.listed_only, kept.is_creature):
                entries[key] = card
            elif card.is_creature and not card.listed_only and _body(card) != _body(kept):
                differing[kept.name] = None
        if differing:
            notes = (*notes, f"Different cards share a name, and the first of each was kept: {some(differing)}.")
        return cls(name, entries, tuple(notes))

    @classmethod
    def union(cls, parts: Sequence[CardSet]) -> CardSet:
        """Several files as one set."""
        if len(parts) == 1:
            return parts[0]
        cards = (card for part in parts for card in part.entries.values())
        notes = dict.fromkeys(note for part in parts for note in part.notes)
        return cls.of(" + ".join(part.name for part in parts), cards, notes)

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        """The creature cards that are ready to fight."""
        return tuple(card for card in self.entries.values() if card.is_creature and card.creature)

    @cached_property
    def creatures(self) -> tuple[Creature, ...]:
        """The same, as the rules see them."""
        return tuple(card.creature for card in self.cards if card.creature)

    @cached_property
    def skipped(self) -> tuple[Card, ...]:
        """The creature cards that wait for a size."""
        return tuple(card for card in self.entries.values() if card.is_creature and card.waiting)

    @cached_property
    def listed(self) -> tuple[str, ...]:
        """The names of the cards that still need a source."""
        wanted = (card for card in self.entries.values() if card.is_creature or not card.type_line)
        return tuple(card.name for card in wanted if card.listed_only)

    @cached_property
    def not_found(self) -> tuple[str, ...]:
        """Bare names that no source has, so that we cannot tell whether they are creatures."""
        return tuple(card.name for card in self.entries.values() if card.listed_only and not card.type_line)

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)

    def __getitem__(self, name: str) -> Card:
        card = self.entries.get(key_of(name))
        if card is None:
            raise unknown("card", name, (each.name for each in self.entries.values() if each.is_creature))
        if not card.is_creature:
            raise BadInput(f"{quoted(card.name)} is not known to be a creature")
        return card

    def __contains__(self, name: str) -> bool:
        return (card := self.entries.get(key_of(name))) is not None and card.is_creature

    def creature(self, name: str) -> Creature:
        """The card of that name, ready for a board."""
        card = self[name]
        if card.creature is None:
            raise BadInput(f"{quoted(card.name)} {card.waiting}")
        return card.creature

    def joined(self, *sources: CardSet) -> Self:
        """With each card that is only listed filled in from the first source that has it."""
        entries = dict(self.entries)
        for source in sources:
            for key, card in entries.items():
                if card.listed_only and (found := source.entries.get(key)) and not found.listed_only:
                    entries[key] = found
        return replace(self, entries=entries)

    def where(self, colors: str = "", rarities: Collection[str] = (), mana_values: Collection[int] = ()) -> Self:
        """The creatures that have any of these colors (C for none), rarities and mana values (7 for 7 and up)."""
        if not (colors or rarities or mana_values):
            return self
        if not set(colors.upper()) <= set("WUBRGC"):
            raise BadInput(f"{quoted(colors)} should be letters of WUBRGC, where C is colorless")

        def passes(card: Card) -> bool:
            return (
                (not colors or not set(card.actual_colors or "C").isdisjoint(colors.upper()))
                and (not rarities or card.rarity in rarities)
                and (not mana_values or card.place_on_curve in mana_values)
            )

        return replace(self, entries={key: card for key, card in self.entries.items() if passes(card)})

    def weights(self, cards: Iterable[Card] | None = None) -> list[float]:
        """How often a booster of this set holds each of its `cards`. An unknown rarity counts as the average."""
        counts = Counter(card.rarity for card in self.entries.values() if card.is_creature)
        known = {rarity: BOOSTER[rarity] / count for rarity, count in counts.items() if rarity in BOOSTER}
        average = sum(BOOSTER[rarity] for rarity in known) / sum(counts[rarity] for rarity in known) if known else 1
        return [known.get(card.rarity, average) for card in (self if cards is None else cards)]

    def change(self, name: str, **changes: Any) -> Self:
        """With one card changed, on top of any earlier change: `cards.change("Ooze", power=3, toughness=3)`."""
        override = (self[name].override or Override()).replace(**changes)
        return self.overridden(Overrides(overrides={name: override}))

    def overridden(self, overrides: Overrides) -> Self:
        """With these overrides in place of any that the same cards had. An empty one restores its card."""
        entries = dict(self.entries)
        for name, override in overrides.overrides.items():
            if name in self:
                entries[key_of(name)] = replace(self[name], override=None if override == Override() else override)
        strays = [name for name in overrides.overrides if name not in self]
        notes = (f"Overrides for creatures that are not here: {some(strays)}.",) if strays else ()
        return replace(self, entries=entries, notes=(*self.notes, *notes))

    def as_printed(self) -> Self:
        """Without the overrides, except on cards that would have no size."""
        printed = {key: replace(card, override=None) for key, card in self.entries.items() if card.override}
        sized = {key: card for key, card in printed.items() if card.creature}
        return replace(self, name=f"{self.name} as printed", entries={**self.entries, **sized})

    @property
    def overrides(self) -> Overrides:
        return Overrides(overrides={card.name: card.override for card in self.entries.values() if card.override})

    @cached_property
    def basis(self) -> str:
        """What a result on these cards rests on."""
        doubtful, waiting = sum(card.doubtful for card in self), len(self.skipped)
        parts = [f"{len(self):,} creature{'s' * (len(self) != 1)}"]
        if self:
            parts.append(f"{doubtful:,} ({doubtful / len(self):.0%}) with unmodelled text that may matter in combat")
        if waiting:
            parts.append(f"{waiting:,} more waiting for a size")
        if self.not_found:
            parts.append(f"names not found: {some(self.not_found)}")
        return "; ".join(parts)

    def __repr__(self) -> str:
        return "\n".join((f"{self.name}: {self.basis}", *self.notes))


def _body(card: Card) -> tuple[str, ...]:
    return card.power, card.toughness, card.text
