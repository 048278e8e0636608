"""The front face of one card, whatever file it came from."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from protocol.analysis.charted import Charted
from protocol.analysis.matchups import PartlyRead
from protocol.cards.fields import PERMANENT_TYPES, read_types
from protocol.cards.overrides import Override
from protocol.cards.text import Understood, as_printed, may_matter, understand
from protocol.errors import BadInput
from protocol.rules.creature import Creature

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
    size_is_a_date: bool = False
    """A spreadsheet saved it as one, and it could be read either way round."""
    override: Override | None = None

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
    def _understood(self) -> Understood:
        return understand(self.actual_text, self.name)

    @property
    def abilities(self) -> tuple[str, ...]:
        changed = self.override.abilities if self.override else None
        return self._understood.abilities if changed is None else changed

    @property
    def unmodelled(self) -> tuple[str, ...]:
        """The lines of its text that no result takes into account."""
        return self._understood.unmodelled

    @cached_property
    def doubtful(self) -> bool:
        """Whether any unmodelled line may matter in combat, which leaves its fights unsettled."""
        return any(map(may_matter, self.unmodelled))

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

    @cached_property
    def _reading(self) -> Creature | str:
        sizes = {"power": self.power, "toughness": self.toughness}
        fields: dict[str, Any] = {key: int(size) for key, size in sizes.items() if _WHOLE_NUMBER.fullmatch(size)}
        if self.override:
            fields |= self.override.model_dump(exclude_none=True, exclude={"text"})
        if "power" not in fields or fields.get("toughness", 0) < 1:
            return f"needs a size: {self._why_no_size()}"
        printed = {
            "name": self.name,
            "abilities": self.abilities,
            "colors": self.colors,
            "types": [kind for kind in self.types if kind in PERMANENT_TYPES and kind != "Creature"],
            "subtypes": self.subtypes,
        }
        try:
            return (PartlyRead if self.doubtful else Creature).read(printed | fields)
        except BadInput as error:
            return str(error)

    def _why_no_size(self) -> str:
        if self.listed_only:
            return "the file has neither its size nor its text, and no card source has it"
        if self.power or self.toughness:
            return self.size_doubt or f"it is printed as {self.power or '?'}/{self.toughness or '?'}"
        return self.size_doubt or "the file gives none"

    def __str__(self) -> str:
        return str(self.creature or f"{self.name} ({self.waiting if self.is_creature else self.type_line})")
