"""The front face of one card, whatever file it came from."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from protocol.cards.overrides import Override
from protocol.errors import BadInput
from protocol.rules.card_text import CardText, may_matter_in_combat, read_text
from protocol.rules.creature import Creature

#: How many cards of each rarity a booster holds, roughly.
BOOSTER = {"common": 10, "uncommon": 3, "rare": 0.875, "mythic": 0.125}
#: The places on the mana curve, and what they are called.
CURVE = {value: str(value) for value in range(7)} | {7: "7+"}

_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,9}")
_TYPE_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_TYPES_THAT_FIGHT = ("Artifact", "Enchantment", "Land", "Planeswalker", "Battle", "Kindred", "Tribal")
_NOT_SUBTYPES = {*_TYPES_THAT_FIGHT, "Creature", "Legendary", "Snow", "Basic", "World"}
_CREATURE = re.compile(r"(?<!enchant )(?<!non-)\bcreatures?\b", re.I)
_ACCENTS = re.compile("[\u0300-\u036f]")


def front(text: str) -> str:
    """The front face's part of a name, cost, size or type line that covers both faces."""
    return text.partition("//")[0].strip()


def key_of(name: str) -> str:
    """What a card is looked up by: its front face's name, however that is cased, accented or spaced."""
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).replace("’", "'").replace("‘", "'")
    return " ".join(front(name).casefold().split())


@dataclass(frozen=True)
class Card:
    """A card as its file gives it. The text is read only when something asks for it."""

    name: str
    type_line: str = ""
    power: str = ""
    toughness: str = ""
    text: str = ""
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

    @property
    def is_creature(self) -> bool:
        return bool(_CREATURE.search(self.type_line))

    @property
    def place_on_curve(self) -> int | None:
        return None if self.mana_value is None else min(self.mana_value, max(CURVE))

    @cached_property
    def _text(self) -> CardText:
        return read_text(self.text, self.name)

    @property
    def abilities(self) -> tuple[str, ...]:
        changed = self.override.abilities if self.override else None
        return self._text.abilities if changed is None else changed

    @property
    def unmodelled(self) -> tuple[str, ...]:
        """The lines of its text that no result takes into account."""
        return self._text.unmodelled

    @cached_property
    def doubtful(self) -> bool:
        """Whether any unmodelled line may matter in combat."""
        return any(map(may_matter_in_combat, self.unmodelled))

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
            fields |= self.override.model_dump(exclude_none=True)
        if "power" not in fields or fields.get("toughness", 0) < 1:
            return f"needs a size: {self._why_no_size()}"
        words = [word[0].upper() + word[1:].lower() for word in _TYPE_WORD.findall(self.type_line)]
        printed = {
            "name": self.name,
            "abilities": self.abilities,
            "colors": self.colors,
            "types": [word for word in words if word in _TYPES_THAT_FIGHT],
            "subtypes": [word for word in words if word not in _NOT_SUBTYPES],
        }
        try:
            return Creature.read(printed | fields)
        except BadInput as error:
            return str(error)

    def _why_no_size(self) -> str:
        if self.listed_only:
            return "the file only names it, and no card source has it"
        if self.power or self.toughness:
            return self.size_doubt or f"it is printed as {self.power or '?'}/{self.toughness or '?'}"
        return self.size_doubt or "the file gives none"

    def __str__(self) -> str:
        return str(self.creature or f"{self.name} ({self.waiting})")
