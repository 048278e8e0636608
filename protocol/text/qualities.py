"""The kinds of creature that an ability can name: "red", "artifacts", "Elves", "black creatures"."""

import re
from functools import lru_cache
from typing import Protocol


class Described(Protocol):
    """What a keyword may ask of a creature, whether as it is printed or as it stands."""

    @property
    def power(self) -> int: ...
    @property
    def abilities(self) -> tuple[str, ...]: ...
    @property
    def actual_colors(self) -> tuple[str, ...]: ...
    @property
    def type_line(self) -> tuple[str, ...]: ...


COLORS = {"white": "W", "blue": "U", "black": "B", "red": "R", "green": "G"}

_COLOR_COUNTS = {
    "colorless": range(1),
    "monocolored": range(1, 2),
    "multicolored": range(2, 6),
    "each color": range(1, 6),
    "all colors": range(1, 6),
    "everything": range(6),
}

COLOR_WORDS = frozenset((*COLORS, "colorless", "monocolored", "multicolored"))

_IRREGULAR_PLURALS = {"mouse": "mice", "ox": "oxen", "cyclops": "cyclopes", "child": "children"}
_OWN_PLURALS = (
    "aetherborn|astartes|azra|bison|djinn|efreet|eldrazi|elk|equipment|kavu|kithkin|kor|leonin|llama|metathran|"
    "myr|naga|ninja|phelddagrif|samurai|sheep|slith|squid|surrakar|thalakos|vedalken|zubera|[a-z]*folk|[a-z]*fish"
)
_LATIN_PLURALS = "fungi|homunculi|octopi|pegasi"

# Plurals that name something other than a type, and so something that a board does not record.
_NOT_TYPES = "attackers|blockers|colors|commanders|opponents|outlaws|permanents|players|sources|spells|tokens"

# A changeling has every creature type, which these are not.
_NOT_CREATURE_TYPES = frozenset(
    "artifacts battles enchantments instants lands planeswalkers sorceries "
    "auras clues curses equipment foods roles sagas shrines treasures vehicles "
    "plains islands swamps mountains forests caves deserts gates basic legendary snow".split()
)

_ODD_PLURALS = "|".join((_OWN_PLURALS, _LATIN_PLURALS, *_IRREGULAR_PLURALS.values()))
_PLURAL = rf"(?!(?:{_NOT_TYPES}|non\S*)$)(?:[a-z][a-z'-]*s|{_ODD_PLURALS})"
_COLOR = "|".join(COLOR_WORDS)

#: What may follow "protection from".
QUALITY = "|".join((*COLORS, *_COLOR_COUNTS, _PLURAL))
#: What may follow "can't be blocked by".
KIND = (
    rf"(?:{_COLOR}|artifact|enchantment) creatures"
    rf"|creatures with (?:flying or reach|flying|reach|defender|haste|horsemanship|shadow)|{_PLURAL}"
)


def has_quality(creature: Described, quality: str) -> bool:
    """Whether the creature is of a `QUALITY` or a `KIND`."""
    if quality.startswith("creatures with "):
        return any(keyword in creature.abilities for keyword in quality.removeprefix("creatures with ").split(" or "))
    quality = quality.removesuffix(" creatures")
    colors = creature.actual_colors
    if quality in COLORS:
        return COLORS[quality] in colors
    if quality in _COLOR_COUNTS:
        return len(colors) in _COLOR_COUNTS[quality]
    if any(quality in _spellings(name) for name in creature.type_line):
        return True
    return "changeling" in creature.abilities and is_creature_type(quality)


def is_creature_type(word: str) -> bool:
    """Whether a type, singular or plural, is one that a changeling has."""
    return _NOT_CREATURE_TYPES.isdisjoint(_spellings(word))


@lru_cache(maxsize=4096)
def _spellings(type_name: str) -> frozenset[str]:
    """A type's name and every way in which English might make a plural of it."""
    word = type_name.lower()
    endings = (("", "s"), ("", "es"), ("f", "ves"), ("y", "ies"), ("us", "i"))
    plurals = (word.removesuffix(old) + new for old, new in endings if word.endswith(old))
    return frozenset((word, _IRREGULAR_PLURALS.get(word, word), *plurals))


def looks_plural(word: str) -> bool:
    return bool(re.fullmatch(_PLURAL, word.lower()))


def singulars(word: str) -> tuple[str, ...]:
    """What a type's name could be in the singular, the likeliest first. It may be singular already."""
    for singular, plural in _IRREGULAR_PLURALS.items():
        if word in (singular, plural):
            return (singular,)
    if re.fullmatch(_LATIN_PLURALS, word):
        return (word.removesuffix("i") + "us",)
    if re.fullmatch(rf"{_OWN_PLURALS}|plains|.*(?:[^s]|ss|us)", word):
        return (word,)
    endings = (("ves", "f"), ("ies", "y"), ("(?:(?<=[xo])|(?<=[cs]h|[su]s))es", ""), ("s", ""), ("(?<=[aio])s", "s"))
    return tuple(re.sub(f"{old}$", new, word) for old, new in endings if re.search(f"{old}$", word))
