"""A creature as a scenario describes it, in full or in one line."""

import re
from itertools import chain
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool

from protocol.errors import BadInput, quoted, unknown
from protocol.rules.model import Amount, Model, Number, Positive, Text
from protocol.text.keywords import Traits, find_ability, read_ability, tidy, traits_of
from protocol.text.qualities import COLORS

_SIZE = re.compile(r"(?<!\S)([+-]?[0-9]{1,10}) ?/ ?([+-]?[0-9]{1,10})(?![^\s,;:])")
_CARD_TYPES = ("Artifact", "Enchantment", "Land", "Planeswalker", "Battle", "Kindred", "Tribal", "Creature")


def split_list(value: Any) -> Any:
    """Let a list be typed as one string, with commas or semicolons."""
    return [part.strip() for part in re.split("[,;\n]", value) if part.strip()] if isinstance(value, str) else value


def _read_colors(value: Any) -> Any:
    words = split_list(value)
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        return value
    letters: set[str] = set()
    for word in words:
        spelled = COLORS.get(word.lower(), word.upper())
        if not set(spelled) <= set(COLORS.values()):
            raise unknown("color", word, [*COLORS, *COLORS.values()])
        letters.update(spelled)
    return tuple(letter for letter in COLORS.values() if letter in letters)


def _read_type(word: str) -> str:
    if word.capitalize() not in _CARD_TYPES:
        raise unknown("card type", word, _CARD_TYPES)
    return word.capitalize()


Phrase = Annotated[Text, AfterValidator(lambda phrase: read_ability(phrase).phrase)]
Phrases = Annotated[tuple[Phrase, ...], Field(max_length=100), BeforeValidator(split_list)]
Words = Annotated[tuple[Text, ...], BeforeValidator(split_list)]
Colors = Annotated[tuple[Literal["W", "U", "B", "R", "G"], ...], BeforeValidator(_read_colors)]
CardTypes = Annotated[tuple[Annotated[Text, AfterValidator(_read_type)], ...], BeforeValidator(split_list)]


class Creature(Model):
    """A creature on the battlefield. `Creature.read("Rhino 4/4 green, trample")` takes the shorthand."""

    id: str = Field("", max_length=200, description="By default a1, a2, ... or b1, b2, ..., by position")
    name: str | None = Field(None, max_length=200)
    power: Number = Field(description="Current power; may be zero or negative")
    toughness: Positive = Field(description="Current toughness")
    abilities: Phrases = Field((), description="Phrases as a card prints them, without the card's name")
    colors: Colors = ()
    types: CardTypes = Field((), description="Card types besides Creature")
    subtypes: Words = ()
    damage: Amount = Field(0, description="Damage already marked")
    tapped: StrictBool = Field(False, description="A tapped creature cannot block")
    value: Number | None = Field(None, description="What losing it costs; by default power plus toughness")
    attacking: Text | None = Field(None, description="The permanent it attacks; by default the defending player")

    @classmethod
    def _expand(cls, data: Any) -> Any:
        return read_shorthand(data) if isinstance(data, str) else data

    @property
    def traits(self) -> Traits:
        return traits_of(self.abilities)

    @property
    def worth(self) -> int:
        """What losing it costs."""
        return self.power + self.toughness if self.value is None else self.value

    @property
    def actual_colors(self) -> tuple[str, ...]:
        return () if self.traits.devoid else self.colors

    @property
    def type_line(self) -> tuple[str, ...]:
        return "Creature", *self.types, *self.subtypes

    def __str__(self) -> str:
        return f"{self.name or self.id} {self.power}/{self.toughness} {', '.join(self.abilities)}".strip()


def _is_attribute(word: str) -> bool:
    return word == "tapped" or word in COLORS or word.capitalize() in _CARD_TYPES or bool(find_ability(word))


def _run_together(text: str) -> list[str]:
    """The items in "red flying and first strike". Only those of a word or two can go without commas."""
    items = re.findall(r"\S+ strike|\S+ [0-9]+|\S+", tidy(text))
    items = [item for item in items if item != "and"]
    return items if all(map(_is_attribute, items)) else [tidy(text)]


def read_shorthand(line: str) -> dict[str, Any]:
    """The fields of a line such as "Rhino 4/4 green, trample".

    The name is optional. Among the abilities may stand colors, "artifact", "enchantment" and "tapped".
    """
    size = _SIZE.search(line)
    if not size:
        raise BadInput(f'{quoted(line)} has no power/toughness; write it as "Rhino 4/4 trample"')
    fields: dict[str, Any] = {"power": int(size[1]), "toughness": int(size[2])}
    if name := line[: size.start()].strip().rstrip(",:"):
        fields["name"] = name
    for word in chain.from_iterable(map(_run_together, split_list(line[size.end() :].lstrip(":")))):
        if word == "tapped":
            fields["tapped"] = True
        else:
            key = "colors" if word in COLORS else "types" if word.capitalize() in _CARD_TYPES else "abilities"
            fields.setdefault(key, []).append(word)
    return fields
