"""Abilities as a state spells them, which is Forge's way: `Toxic:2`, `Landwalk:Island`, `CARDNAME can't block.`"""

from functools import lru_cache

from protocol.text import read_text
from protocol.text.abilities import Line, Unread
from protocol.text.keywords import LANDS, find_ability, read_ability

_OVER_PLANESWALKERS = "trample over planeswalkers"


def is_keyword(phrase: str) -> bool:
    """Whether a state lists the ability among a card's `keywords`, where others may show only in its text."""
    return read_ability(phrase).ability.rule.startswith("702.") and not phrase.startswith("can ")


def spelled(phrase: str) -> str:
    """One of our phrases as an entry of `keywords`."""
    ability, _, word = read_ability(phrase)
    if not is_keyword(phrase):
        return printed(phrase).replace("This creature", "CARDNAME").replace("this creature", "CARDNAME")
    if phrase == _OVER_PLANESWALKERS:
        return "Trample:Planeswalker"
    if word in LANDS and not ability.prevents:
        return f"Landwalk:{word.capitalize()}"
    return phrase.capitalize() if ability.prevents else phrase.title().replace(" ", ":" if word else " ")


def printed(phrase: str) -> str:
    """One of our phrases as a line of rules text."""
    if is_keyword(phrase):
        return phrase.capitalize()
    return f"{phrase.capitalize()}." if "this creature" in phrase else f"This creature {phrase}."


@lru_cache(maxsize=4096)
def read_keyword(keyword: str) -> tuple[Line, ...]:
    """What an entry of `keywords` means."""
    head, *details = keyword.lower().split(":")
    if not details or not head.isalpha():
        return read_text(keyword, "CARDNAME")
    if head == "protection":
        phrases = [f"protection from {quality}" for quality in _qualities(*details)]
    else:
        forms = {"landwalk": f"{details[0]}walk", "trample": f"trample over {details[0]}s"}
        phrases = [forms.get(head, f"{head} {details[0]}")]
    found = next(filter(None, map(find_ability, phrases)), None)
    words = " ".join([head, *details])
    if not found and any(not line.abilities for line in (*read_text(head), *read_text(words))):
        return (Line(words, ()),)
    return (Line(words, (found.phrase if found else Unread(words),)),)


def _qualities(selector: str, *description: str) -> list[str]:
    """What `Artifact`, `Card.Red` or `Card.MultiColor:multicolored` may stand for."""
    if description:
        return [description[0], description[0].replace(" creatures", "s")]
    bare = selector.removeprefix("card.")
    return [bare, f"{bare}ed"] if bare != selector else [bare, f"{bare}s"]
