"""The only reader of English: a card's text into the abilities that `protocol.rules` plays.

The grammar loads when there is first some text to read, so a board of plain keywords never pays for it.
"""

from collections import Counter
from functools import lru_cache
from typing import Any

from protocol.text.abilities import Ability, CastingLimit, Effects, Line, SetSize, Static, parts_of
from protocol.text.abilities import phrases_in as phrases_in
from protocol.text.keywords import find_ability, read_ability
from protocol.text.layout import lines_of
from protocol.text.terms import ANYTHING, InGraveyard, Role, Switch


@lru_cache(maxsize=8192)
def read_text(text: str, name: str | None = None) -> tuple[Line, ...]:
    """The lines of the permanent called `name`, each with what it means."""
    if not text.strip():
        return ()
    from protocol.text import grammar

    return grammar.read_permanent(text, name or "")


@lru_cache(maxsize=1024)
def read_spell(text: str, name: str | None = None) -> Effects:
    """What the instant called `name` does. If a line cannot be read, that is one `Unread` effect."""
    from protocol.text import grammar

    return grammar.read_instant(text, name or "")


@lru_cache(maxsize=1024)
def casting_limits(text: str, name: str | None = None) -> tuple[tuple[CastingLimit, str], ...]:
    """When the instant called `name` may be cast, with each line that says so."""
    return tuple((limit, line) for line, _ in lines_of(text) if (limit := read_as("casting limit", line, name or "")))


def read_as(symbol: str, line: str, name: str = "") -> Any:
    """What a whole line means as a symbol of the grammar, or None."""
    from protocol.text import grammar

    return grammar.read_as(symbol, line, name)


def spot(symbol: str, text: str, name: str = "") -> list[Any] | None:
    """What a symbol means wherever it stands in a text, be that in quotes or brackets. None if we cannot tell."""
    from protocol.text import grammar

    return grammar.spot(symbol, text, name)


@lru_cache(maxsize=4096)
def read_phrases(phrase: str) -> tuple[str, ...]:
    """An ability as someone types it, in phrases of the keyword table. One with no bearing on combat gives none."""
    if instance := find_ability(phrase):
        return (instance.phrase,)
    abilities = read_as("typed", phrase)
    if abilities is not None and len(phrases := phrases_in(abilities)) >= len(abilities):
        return phrases
    return (read_ability(phrase).phrase,)


@lru_cache(maxsize=4096)
def meaning_of(phrase: str) -> tuple[Ability, ...]:
    """The abilities that a phrase of the keyword table stands for. Most stand for none: they are in its `Traits`."""
    keyword, _, word = instance = read_ability(phrase)
    if keyword.triggers:
        return (keyword.triggers(int(word or 1)),)
    return tuple(ability for line in read_text(instance.reminder) for ability in line.abilities)


def enters_with(text: str, name: str | None = None) -> dict[str, int]:
    """The counters, by kind, that a permanent always enters with."""
    counters = Counter[str]()
    for line in read_text(text, name):
        counters.update(dict(line.enters_with))
    return dict(counters)


@lru_cache(maxsize=8192)
def lines_that_assume(text: str, name: str | None = None) -> tuple[str, ...]:
    """The lines that could bear on a combat, and ask about what a scenario does not show, such as a graveyard."""
    return tuple(line.text for line in read_text(text, name) if line.bears_on_combat and assumes(line.abilities))


@lru_cache(maxsize=8192)
def assumes(meaning: tuple[Ability, ...] | Effects) -> bool:
    """Whether it asks about what a scenario does not show."""
    return any(isinstance(part, Switch | InGraveyard) for part in parts_of(meaning))


def defines_size(line: Line) -> bool:
    """Whether it says what a `*` stands for, even where what it counts is beyond the grammar."""
    match line.abilities:
        case [Static(Role.SELF, [SetSize()], condition)]:
            return condition == ANYTHING
    return line.unread and bool(spot("size definition", line.text))


@lru_cache(maxsize=8192)
def implied_types(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The types and subtypes that go without saying: only an Aura has enchant, and only an Equipment has equip."""
    giveaways = _giveaways(text)
    if giveaways & {"aura", "aura for no creature"}:
        return ("enchantment",), ("aura",)
    return (("artifact",), ("equipment",)) if "equipment" in giveaways else ((), ())


def enchants_no_creature(text: str) -> bool:
    """Whether it is the text of an Aura for a land, a player or the like (702.5a)."""
    return "aura for no creature" in _giveaways(text)


def _giveaways(text: str) -> set[str | None]:
    return {read_as("giveaway", line) for line in text.splitlines()}
