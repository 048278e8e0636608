"""A card on the battlefield as a scenario describes it, in full or in one line."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from protocol.errors import BadInput, quoted, unknown
from protocol.rules.model import Amount, Model, Number, Text, for_people
from protocol.text import read_phrases, read_text
from protocol.text.abilities import Line
from protocol.text.keywords import Traits, find_ability, tidy, traits_of
from protocol.text.qualities import COLORS

LONGEST_TEXT = 5000

_SIZE = re.compile(r"(?<!\S)([+-]?[0-9]{1,10}) ?/ ?([+-]?[0-9]{1,10})(?![^\s,;:])")
_ENGINE_COUNTERS = {"p1p1": "+1/+1", "m1m1": "-1/-1"}
_ACTIVE_COUNTERS = (
    *("+1/+1", "-1/-1", "shield", "stun", "finality", "flying", "first strike", "double strike", "deathtouch"),
    *("hexproof", "indestructible", "lifelink", "menace", "reach", "trample", "vigilance"),
)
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


def _read_abilities(phrases: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(chain.from_iterable(map(read_phrases, phrases)))


def _read_counter(word: str) -> str:
    """Any word may name a counter, and most do nothing. So a near miss of one that does something is refused."""
    kind = re.sub(r" counters?$| ?(/) ?", r"\1", tidy(word).replace("−", "-"))
    kind = _ENGINE_COUNTERS.get(kind, kind)
    near = get_close_matches(kind, _ACTIVE_COUNTERS, n=1, cutoff=0.85)
    if ("/" in kind and not bonus_of(kind)) or (near and kind not in near and not bonus_of(kind)):
        raise unknown("counter", word, _ACTIVE_COUNTERS)
    return kind


def _read_counters(counters: Mapping[str, int]) -> Mapping[str, int]:
    tidied = {_read_counter(kind): number for kind, number in counters.items()}
    if len(tidied) < len(counters):
        raise BadInput("one kind of counter is listed twice")
    return tidied


@lru_cache(maxsize=256)
def bonus_of(counter: str) -> tuple[int, int] | None:
    """What a counter such as +1/+1 adds to power and toughness (122.1a)."""
    size = re.fullmatch(r"([+-][0-9]{1,3})/([+-][0-9]{1,3})", counter)
    return (int(size[1]), int(size[2])) if size else None


Phrases = Annotated[
    tuple[Text, ...], Field(max_length=100), BeforeValidator(split_list), AfterValidator(_read_abilities)
]
Words = Annotated[tuple[Text, ...], Field(max_length=100), BeforeValidator(split_list)]
Colors = Annotated[tuple[Literal["W", "U", "B", "R", "G"], ...], BeforeValidator(_read_colors)]
CardTypes = Annotated[tuple[Annotated[Text, AfterValidator(_read_type)], ...], BeforeValidator(split_list)]
RulesText = Annotated[str, Field(max_length=LONGEST_TEXT)]
Counters = Annotated[Mapping[Text, Amount], Field(max_length=100), AfterValidator(_read_counters)]


class Printed(Model):
    """Any permanent: a creature if it has a size, and otherwise such as an Aura, an Equipment or an anthem."""

    id: str = Field("", max_length=200, description="By default a1, a2, ..., b1, ... or x1, ..., by position")
    name: str | None = Field(None, max_length=200)
    power: Number | None = Field(None, description="Its own, before counters and text; may be zero or negative")
    toughness: Amount | None = Field(None, description="Its own, before counters and text")
    abilities: Phrases = Field((), description="Phrases as a card prints them, without the card's name")
    text: RulesText = Field("", description="Rules text as printed, which adds to `abilities`")
    colors: Colors = ()
    supertypes: Words = ()
    types: CardTypes = Field((), description="Card types besides Creature")
    subtypes: Words = ()
    counters: Counters = Field(default_factory=dict, description='By kind, such as "+1/+1", "flying" or "shield"')
    damage: Amount = Field(0, description="Damage already marked")
    tapped: StrictBool = Field(False, description="As combat begins. A tapped creature cannot block")
    token: StrictBool = False
    attached_to: Text | None = Field(None, description="What it enchants or equips")
    value: Number | None = Field(None, description="What losing it costs; by default its size with its counters")

    @for_people
    def __init__(self, shorthand: str = "", /, **fields: Any) -> None:
        super().__init__(**(read_shorthand(shorthand) if shorthand else {}) | fields)

    @classmethod
    def _expand(cls, data: Any) -> Any:
        return read_shorthand(data) if isinstance(data, str) else data

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if (self.power is None) != (self.toughness is None) or ("Creature" in self.types and self.power is None):
            raise BadInput("a creature needs both a power and a toughness")
        return self

    @property
    def lines(self) -> tuple[Line, ...]:
        """Its text, line by line, with what each means."""
        return read_text(self.text, self.name) if self.text else ()

    @property
    def worth(self) -> int:
        """What losing it costs."""
        if self.value is not None:
            return self.value
        bonuses = (sum(bonus_of(kind) or ()) * number for kind, number in self.counters.items())
        return (self.power or 0) + (self.toughness or 0) + sum(bonuses)

    def __hash__(self) -> int:
        return hash((self.id, self.name, self.power, self.toughness, self.abilities, self.text))

    def __str__(self) -> str:
        size = "" if self.power is None else f"{self.power}/{self.toughness}"
        counters = (f"{number} {kind} counter{'s' * (number != 1)}" for kind, number in self.counters.items())
        text = self.text and f'"{" / ".join(self.text.splitlines())}"'
        return " ".join(filter(None, (self.name or self.id, size, ", ".join((*self.abilities, *counters)), text)))


class Creature(Printed):
    """A creature on the battlefield. `Creature("Rhino 4/4 green, trample")` takes the shorthand."""

    power: Number = Field(description="Its own, before counters and text; may be zero or negative")
    toughness: Amount = Field(description="Its own, before counters and text")
    attacking: Text | None = Field(None, description="The permanent it attacks; by default the defending player")

    if TYPE_CHECKING:  # else a type checker assumes one without the shorthand

        def __init__(self, shorthand: str = "", /, **fields: Any) -> None: ...

    @property
    def traits(self) -> Traits:
        """Of its `abilities` alone. Text counts only in a combat."""
        return traits_of(self.abilities)

    @property
    def actual_colors(self) -> tuple[str, ...]:
        return () if self.traits.devoid else self.colors

    @property
    def type_line(self) -> tuple[str, ...]:
        return "Creature", *self.supertypes, *self.types, *self.subtypes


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
