"""A set or a cube: distinct cards, found by name."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from protocol.analysis.charted import Charted, Row, Table
from protocol.cards.card import Card, size_of
from protocol.cards.fields import BOOSTER, key_of, read_rarity
from protocol.cards.overrides import Override, Overrides
from protocol.cards.records import Layout, LeftOut
from protocol.errors import BadInput, quoted, unknown
from protocol.rules.creature import Creature
from protocol.text.layout import without_reminder

MAX_CARDS = 200_000
MAX_PRINTINGS = 1_000_000


def some(names: Collection[str]) -> str:
    """The first few, for a note."""
    return ", ".join(list(names)[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")


@dataclass(frozen=True, repr=False)
class CardSet(Charted, Table):
    """Distinct cards. Iterating gives the creature cards that are ready to fight; `cards["name"]` finds one."""

    name: str
    entries: Mapping[str, Card] = field(default_factory=dict)
    """Every card, creature or not, by `key_of` its name."""
    notes: tuple[str, ...] = ()
    """What was assumed in reading it."""
    dropped: tuple[LeftOut, ...] = ()
    """The rows of its files that are not among `entries`."""
    layouts: tuple[Layout, ...] = ()
    """Which column was taken for what, in each table of its files."""

    @classmethod
    def of(cls, name: str, cards: Iterable[Card | LeftOut], notes: Iterable[str] = ()) -> Self:
        """Keep the first card of each name, unless a later one says more."""
        entries: dict[str, Card] = {}
        dropped: list[LeftOut] = []
        namesakes: dict[str, None] = {}
        for printings, row in enumerate(cards, 1):
            if len(entries) >= MAX_CARDS or printings > MAX_PRINTINGS:
                raise BadInput(f"too many cards: the limit is {MAX_CARDS:,}, in {MAX_PRINTINGS:,} printings")
            if isinstance(row, LeftOut):
                dropped.append(row)
            elif (key := key_of(row.name)) not in entries:
                entries[key] = row
            else:
                kept, other = sorted((entries[key], row), key=lambda card: (card.listed_only, not card.is_creature))
                entries[key] = kept
                if other.listed_only or _face(other) == _face(kept):
                    dropped.append(LeftOut(other.name, "it repeats another row"))
                else:
                    dropped.append(LeftOut(other.name, "a different card has the same name; rename one to keep both"))
                    namesakes[kept.name] = None
        if namesakes:
            notes = (*notes, f"Different cards share a name, and only one of each was kept: {some(namesakes)}.")
        return cls(name, entries, tuple(notes), tuple(dropped))

    @classmethod
    def union(cls, parts: Sequence[CardSet]) -> CardSet:
        """Several files as one set."""
        if len(parts) == 1:
            return parts[0]
        rows: list[Card | LeftOut] = [card for part in parts for card in part.entries.values()]
        rows += (row for part in parts for row in part.dropped)
        notes = dict.fromkeys(note for part in parts for note in part.notes)
        whole = cls.of(" + ".join(part.name for part in parts), rows, notes)
        return replace(whole, layouts=tuple(layout for part in parts for layout in part.layouts))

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
    def others(self) -> tuple[Card, ...]:
        """The instants, auras, equipment and other cards that are not creatures."""
        return tuple(card for card in self.entries.values() if card.type_line and not card.is_creature)

    @cached_property
    def left_out(self) -> tuple[LeftOut, ...]:
        """Every row of its files that is neither among `cards` nor `skipped`, and why."""
        return (
            *(LeftOut(name, "only a name, which no card source has") for name in self.not_found),
            *(LeftOut(card.name, f"not a creature: {card.type_line}") for card in self.others),
            *self.dropped,
        )

    def table(self) -> Iterator[Row]:
        """A row for each row of its files."""
        about = "Type", "Power", "Toughness", "Colors", "Mana value", "Rarity", "Text", "Abilities", "Not modelled"
        yield "Name", "Status", "Reason", *about, "May matter"
        for card in (*self.cards, *self.skipped):
            size = size_of(card.creature) if card.creature else (None, None)
            facts = card.type_line, *size, card.actual_colors, card.mana_value, card.rarity
            text = card.actual_text, ", ".join(card.abilities), "\n".join(card.unmodelled), card.doubtful
            yield card.name, "waiting" if card.waiting else "creature", card.waiting, *facts, *text
        for name, reason in self.left_out:
            yield name, "left out", reason, *[None] * (len(about) + 1)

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

    def entry(self, name: str) -> Card:
        """The card of that name, creature or not."""
        if (card := self.entries.get(key_of(name))) is None:
            raise unknown("card", name, (card.name for card in self.entries.values()))
        return card

    def __getitem__(self, name: str) -> Card:
        if not (card := self.entry(name)).is_creature:
            raise BadInput(f"{quoted(card.name)} is not known to be a creature")
        return card

    def __contains__(self, name: str) -> bool:
        return (card := self.entries.get(key_of(name))) is not None and card.is_creature

    def creature(self, name: str) -> Creature:
        """The card of that name, with its text and the counters that it enters with, ready for a board."""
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
        known = {*BOOSTER, *(card.rarity for card in self.entries.values() if card.rarity)}
        rarities = [read_rarity(rarity) for rarity in ([rarities] if isinstance(rarities, str) else rarities) if rarity]
        for rarity in set(rarities) - known:
            raise unknown("rarity", rarity, known)

        def passes(card: Card) -> bool:
            return (
                (not colors or not set(card.actual_colors or "C").isdisjoint(colors.upper()))
                and (not rarities or card.rarity in rarities)
                and (not mana_values or card.place_on_curve in mana_values)
            )

        return replace(self, entries={key: card for key, card in self.entries.items() if passes(card)}, dropped=())

    def weights(self, cards: Iterable[Card] | None = None) -> list[float]:
        """How often a booster of this set holds each of its `cards`. An unknown rarity counts as the average."""
        counts = Counter(card.rarity for card in self.entries.values() if card.is_creature)
        known = {rarity: BOOSTER[rarity] / count for rarity, count in counts.items() if rarity in BOOSTER}
        average = sum(BOOSTER[rarity] for rarity in known) / sum(counts[rarity] for rarity in known) if known else 1
        return [known.get(card.rarity, average) for card in (self if cards is None else cards)]

    def change(self, name: str, **changes: Any) -> Self:
        """With one card changed, on top of any earlier change: `cards.change("Ooze", power=3, toughness=3)`."""
        return replace(self, entries={**self.entries, key_of(name): self.entry(name).change(**changes)})

    def overridden(self, overrides: Overrides) -> Self:
        """With these overrides in place of any that the same cards had. An empty one restores its card."""
        entries = dict(self.entries)
        for name, override in overrides.overrides.items():
            if (key := key_of(name)) in entries:
                entries[key] = replace(entries[key], override=None if override == Override() else override)
        strays = [name for name in overrides.overrides if key_of(name) not in entries]
        notes = (f"Overrides for cards that are not here: {some(strays)}.",) if strays else ()
        return replace(self, entries=entries, notes=(*self.notes, *notes))

    def as_printed(self) -> Self:
        """Without the overrides, except on cards that would have no size."""
        printed = {key: replace(card, override=None) for key, card in self.entries.items() if card.override}
        sized = {key: card for key, card in printed.items() if card.creature or not card.is_creature}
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
            parts.append(f"{len(self.not_found):,} not found: {some(self.not_found)}")
        return "; ".join(parts)

    def __repr__(self) -> str:
        return "\n".join((f"{self.name}: {self.basis}", *self.notes))


def _face(card: Card) -> tuple[object, ...]:
    """What two printings of one card agree on. Their reminder text may differ."""
    return card.power, card.toughness, card.mana_value, card.colors, without_reminder(card.text).split()
