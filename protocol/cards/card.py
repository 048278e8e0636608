"""The front face of one card, whatever file it came from."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from protocol.analysis.charted import Charted
from protocol.cards.fields import PERMANENT_TYPES, read_types
from protocol.cards.overrides import Override
from protocol.cards.text import as_printed, keywords_in, lines_in
from protocol.errors import BadInput
from protocol.rules.creature import Creature, Printed, bonus_of
from protocol.text import defines_size, enters_with, phrases_in, read_text
from protocol.text.abilities import Line
from protocol.text.keywords import read_ability

#: The places on the mana curve, and what they are called.
CURVE = {value: str(value) for value in range(7)} | {7: "7+"}

_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,9}")


@dataclass(frozen=True)
class Card(Charted):
    """A card as its file gives it. The text is read only when something asks for it."""

    name: str
    type_line: str = ""
    power: str = ""
    toughness: str = ""
    text: str = ""
    """All its rules text as printed, with reminder text, and a line for each paragraph."""
    colors: str = ""
    """Letters of WUBRG."""
    mana_value: int | None = None
    rarity: str = ""
    """A key of `BOOSTER`, or whatever else the file says."""
    listed_only: bool = False
    """The file names it, and leaves the rest to a card source."""
    size_doubt: str = ""
    """Why the file's size cannot be trusted."""
    override: Override | None = None
    size_is_a_date: bool = False
    """A spreadsheet saved it as one, and it could be read either way round."""

    @property
    def supertypes(self) -> tuple[str, ...]:
        return read_types(self.type_line).supertypes

    @property
    def types(self) -> tuple[str, ...]:
        return read_types(self.type_line).types

    @property
    def subtypes(self) -> tuple[str, ...]:
        return read_types(self.type_line).subtypes

    @property
    def is_creature(self) -> bool:
        return "Creature" in self.types

    def change(self, **changes: Any) -> Self:
        """With these changes on top of any earlier ones. New text brings its own abilities."""
        if "text" in changes:
            changes.setdefault("abilities", None)
        override = (self.override or Override()).replace(**changes)
        return replace(self, override=None if override == Override() else override)

    @property
    def place_on_curve(self) -> int | None:
        return None if self.mana_value is None else min(self.mana_value, max(CURVE))

    @property
    def actual_text(self) -> str:
        """After any override."""
        changed = self.override.text if self.override else None
        return self.text if changed is None else as_printed(changed, self.name)

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """Its text, with what each line means on the battlefield. A size that is given takes the place of a `*`."""
        lines = lines_in(self.actual_text, self.name)
        printed_size = _WHOLE_NUMBER.fullmatch(self.power) and _WHOLE_NUMBER.fullmatch(self.toughness)
        if printed_size or not self.override:
            return lines
        return tuple(line for line in lines if not defines_size(line))

    @property
    def abilities(self) -> tuple[str, ...]:
        """The keywords and stock phrases that it always has."""
        changed = self.override.abilities if self.override else None
        return keywords_in(self.actual_text, self.name) if changed is None else changed

    @property
    def unmodelled(self) -> tuple[str, ...]:
        """The lines that play no part in a fight: those that we cannot read, and those that cannot bear on one."""
        return tuple(line.text for line in self.lines if line.unread or not (line.bears_on_combat or line.enters_with))

    @cached_property
    def unread(self) -> tuple[str, ...]:
        """Of those, the ones that may matter in combat. A fight that one of them could change is unsettled."""
        return tuple(line.text for line in self.lines if line.unread and line.bears_on_combat)

    @property
    def doubtful(self) -> bool:
        return bool(self.unread)

    @property
    def creature(self) -> Creature | None:
        """The card on the battlefield, or None while it is `waiting`."""
        return self._reading if isinstance(self._reading, Creature) else None

    @property
    def actual_colors(self) -> str:
        """After devoid and any override."""
        return "".join(self.creature.actual_colors) if self.creature else self.colors

    @property
    def waiting(self) -> str:
        """Why it cannot fight yet; empty if it can."""
        return self._reading if isinstance(self._reading, str) else ""

    @property
    def permanent(self) -> Printed:
        """For a player's `others`: a creature, or such as an Aura, an Equipment or an anthem."""
        return self.creature or Printed.read(self._characteristics)

    @property
    def _written_out(self) -> str:
        return "\n".join(line.text for line in self.lines if not line.is_only_keywords)

    @cached_property
    def _within_text(self) -> list[str]:
        """The abilities that share a line with something else, and so stay there."""
        return [phrase for line in read_text(self._written_out, self.name) for phrase in phrases_in(line.abilities)]

    @property
    def _characteristics(self) -> dict[str, Any]:
        """Its lines of keywords become `abilities`, to which the rest of its text adds."""
        taken_away = [phrase for phrase in self._within_text if self.override and phrase not in self.abilities]
        return {
            "name": self.name,
            "abilities": [phrase for phrase in self.abilities if phrase not in self._within_text],
            "text": "\n".join([self._written_out, *(f"This creature loses {phrase}." for phrase in taken_away)]),
            "colors": self.colors,
            "supertypes": self.supertypes,
            "types": [kind for kind in self.types if kind in PERMANENT_TYPES and kind != "Creature"],
            "subtypes": self.subtypes,
            "counters": self._counters,
        }

    @property
    def _counters(self) -> dict[str, int]:
        """Those that it enters with. A keyword's come and go with the keyword."""
        counters = Counter(enters_with(self.actual_text, self.name))
        if self.override:
            counters -= _counters_from(keywords_in(self.actual_text, self.name))
            counters += _counters_from(self.abilities)
        return dict(counters)

    @cached_property
    def _reading(self) -> Creature | str:
        sizes = {"power": self.power, "toughness": self.toughness}
        fields = self._characteristics
        fields |= {key: int(size) for key, size in sizes.items() if _WHOLE_NUMBER.fullmatch(size)}
        bonus = dict(zip(sizes, _bonus(fields["counters"]), strict=True))
        if self.override:  # its size is the one on the battlefield, counters and all
            fields |= self.override.model_dump(exclude_none=True, include={"colors", "subtypes"})
            fields |= {key: size - bonus[key] for key in sizes if (size := getattr(self.override, key)) is not None}
        if not (fields.keys() >= sizes.keys() and fields["toughness"] + bonus["toughness"] > 0):
            return f"needs a size: {self._why_no_size()}"
        if fields["toughness"] < 0:
            fields |= {key: fields[key] + bonus[key] for key in sizes} | {"counters": {}}
        try:
            return Creature.read(fields)
        except BadInput as error:
            return str(error)

    def _why_no_size(self) -> str:
        if self.listed_only:
            return "the file has neither its size nor its text, and no card source has it"
        if self.power or self.toughness:
            return self.size_doubt or f"it is printed as {self.power or '?'}/{self.toughness or '?'}"
        return self.size_doubt or "the file gives none"

    def __str__(self) -> str:
        if not self.creature:
            return f"{self.name} ({self.waiting if self.is_creature else self.type_line})"
        power, toughness = size_of(self.creature)
        return f"{self.name} {power}/{toughness} {', '.join(self.abilities)}".strip()


def size_of(creature: Creature) -> tuple[int, int]:
    """Its power and toughness, with its counters."""
    power, toughness = _bonus(creature.counters)
    return creature.power + power, creature.toughness + toughness


def _counters_from(phrases: Iterable[str]) -> Counter[str]:
    return sum((Counter(enters_with(read_ability(phrase).reminder)) for phrase in phrases), Counter())


def _bonus(counters: Mapping[str, int]) -> tuple[int, int]:
    bonuses = [(bonus, number) for kind, number in counters.items() if (bonus := bonus_of(kind))]
    return sum(bonus[0] * number for bonus, number in bonuses), sum(bonus[1] * number for bonus, number in bonuses)
