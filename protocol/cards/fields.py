"""Names, types, sizes, costs, colors and rarities as people type them."""

import re
from calendar import month_abbr
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from protocol.cards.records import DateOrder
from protocol.text.qualities import COLORS

TICKS = ("true", "yes", "y", "x", "1", "✓", "✔")
#: How many cards of each rarity a booster holds, roughly.
BOOSTER = {"common": 10, "uncommon": 3, "rare": 0.875, "mythic": 0.125}
SUPERTYPES = ("Legendary", "Snow", "Basic", "World")
PERMANENT_TYPES = ("Artifact", "Enchantment", "Land", "Planeswalker", "Battle", "Kindred", "Tribal", "Creature")
CARD_TYPES = (*PERMANENT_TYPES, "Instant", "Sorcery")

_ACCENTS = re.compile("[\u0300-\u036f]")
_TYPE_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_CREATURE = re.compile(r"(?<!enchant )(?<!non-)\bcreatures?\b|^summon\b", re.I)
_SYMBOL = re.compile(r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]|(?:[0-9]{1,6}(?:\.0+)?|[A-Z])(?:/[A-Z])*")
_NUMBER = re.compile(r"(-?[0-9]{1,9})(?:[.,]0+)?(?:[eE]\+?0+)?")
_MONTHS = {name.lower(): number for number, name in enumerate(month_abbr) if name}
_DATES = (
    re.compile(r"\d{4}[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?:[ t].*)?"),
    re.compile(r"(?P<day>\d\d?)[-. /]+(?P<month>[a-z]{3})[a-z]*(?:[-. /]+\d+)?"),
    re.compile(r"(?P<month>[a-z]{3})[a-z]*[-. /]+(?P<day>\d\d?)(?:,? \d{4})?"),
)


class Size(NamedTuple):
    power: str
    toughness: str
    doubt: str = ""
    dated: bool = False
    """It was saved as a date that could be read either way round."""


class Types(NamedTuple):
    supertypes: tuple[str, ...]
    types: tuple[str, ...]
    subtypes: tuple[str, ...]


def front(text: str) -> str:
    """The front face's part of a name, cost, size or type line that covers both faces."""
    return text.partition("//")[0].strip()


def key_of(name: str) -> str:
    """What a card is looked up by: its front face's name, however that is cased, accented or spaced."""
    if not name.isascii():
        name = _ACCENTS.sub("", normalize("NFKD", name)).replace("’", "'").replace("‘", "'")
    return " ".join(front(name).casefold().split())


@lru_cache(maxsize=4096)
def read_types(type_line: str) -> Types:
    """The words of a type line, with or without its dash. Any that we do not know is a subtype."""
    words = dict.fromkeys(word.capitalize() for word in _TYPE_WORD.findall(_CREATURE.sub("Creature", type_line)))
    if not _CREATURE.search(type_line):
        words.pop("Creature", None)  # "Enchant creature"
    return Types(
        tuple(word for word in words if word in SUPERTYPES),
        tuple(word for word in words if word in CARD_TYPES),
        tuple(word for word in words if word not in SUPERTYPES + CARD_TYPES),
    )


@lru_cache(maxsize=4096)
def read_number(cell: str) -> str:
    """A power or a toughness without what spreadsheets add. Anything but a number is left as it is."""
    cell = normalize("NFKC", front(cell)).strip("'=\" ").replace("−", "-")
    number = _NUMBER.fullmatch(cell)
    return str(int(number[1])) if number else cell.strip("-–—")


@lru_cache(maxsize=4096)
def read_size(cell: str, dates: DateOrder | None = None) -> Size:
    """A cell such as "3/2", which a spreadsheet may have taken for a date."""
    cell = normalize("NFKC", front(cell)).strip("'=\"()[] ")
    for pattern in _DATES:
        if (date := pattern.fullmatch(cell.lower())) and (date["month"].isdigit() or date["month"] in _MONTHS):
            month, day = str(_MONTHS.get(date["month"]) or int(date["month"])), str(int(date["day"]))
            if dates or month == day:
                return Size(day, month) if dates == "day-first" else Size(month, day)
            readings = f"{month}/{day} month first or {day}/{month} day first"
            return Size("", "", f"it was saved as a date, which is {readings}", dated=True)
    parts = re.split(r"[/\\⁄]", cell)
    if len(parts) == 3 and re.fullmatch(r"(?:20)?\d\d", parts[2]):  # a date, but still in the order typed
        parts.pop()
    if len(parts) == 2 and cell.lower() != "n/a":
        return Size(read_number(parts[0]), read_number(parts[1]))
    return Size("", "", f'"{cell[:40]}" is not power/toughness' if re.search(r"[\d*]", cell) else "")


@lru_cache(maxsize=4096)
def read_cost(cost: str) -> tuple[str, int | None]:
    """The colors and the mana value (202.2, 202.3) of a cost such as "{2}{W/U}" or "3ww"."""
    cost = front(cost).upper()
    if re.search("[AD-FH-OQTV]", cost):  # a word, such as "none"
        return "", None
    symbols = _SYMBOL.findall(cost)
    value = 0
    for symbol in symbols:
        number = re.search("[0-9]{1,6}", symbol)
        value += int(number[0]) if number else symbol.strip("{}()[]") not in ("X", "Y", "Z")
    return "".join(letter for letter in COLORS.values() if letter in cost), value if symbols else None


@lru_cache(maxsize=256)
def read_mana_value(cell: str) -> int | None:
    number = _NUMBER.fullmatch(cell.strip())
    return max(int(number[1]), 0) if number else None


@lru_cache(maxsize=4096)
def read_colors(cell: str) -> str:
    """The colors in "WU", "W/U" or "White, Blue"; none for such labels as "Gold"."""
    letters = "".join(
        COLORS.get(word, word.upper()) for word in re.findall("[a-z]+", front(cell).lower()) if word != "and"
    )
    return "".join(color for color in COLORS.values() if color in letters) if set(letters) <= set("WUBRG") else ""


@lru_cache(maxsize=256)
def read_rarity(cell: str) -> str:
    word = normalize("NFKC", cell).strip().lower()
    if word in ("t", "mr"):
        return "token" if word == "t" else "mythic"
    return next((rarity for rarity in BOOSTER if word and (rarity.startswith(word) or word.startswith(rarity))), word)
