"""Rules text as a card prints it, whatever markup and shorthand its file uses."""

import re
from functools import lru_cache

from protocol.text import phrases_in, read_as, read_text
from protocol.text.abilities import Line, Unread
from protocol.text.keywords import find_ability
from protocol.text.layout import is_unfinished, lines_of

_OWN_NAME = re.compile(r"\[cardname\]|\{(?:cardname|name)\}|~this~|\b(?:cardname|legendname)\b|~|(?<!\S)@(?!\w)", re.I)
_UNTIDY = re.compile(r"[<\[*\\|~@&\r\v\u2028\t\xa0]|\{[/icn]|NAME|[Cc]ard[Nn]ame|  |\s\n|\n\s|\n[a-z]")


def as_printed(text: str, name: str) -> str:
    """A line for each paragraph, with no markup, and the card's name where a sheet has CARDNAME or ~."""
    if not (_UNTIDY.search(text) or any(map(is_unfinished, text.split("\n")[:-1]))):  # as in nearly all of a bulk file
        return text.strip()
    return "\n".join(_OWN_NAME.sub(lambda _: name, line) for line, _ in lines_of(text))


@lru_cache(maxsize=8192)
def lines_in(text: str, name: str = "") -> tuple[Line, ...]:
    """As the grammar reads them, but a sheet may list abilities as the shorthand does: "Flying, can't block"."""
    return tuple(_as_a_list(line) if line.abilities == (Unread(line.text),) else line for line in read_text(text, name))


def _as_a_list(line: Line) -> Line:
    """A list with a keyword that we do not know stays unread, but the card has the others all the same."""
    phrases: list[str] = []
    unknown = False
    for item in re.split(r" *[,;|] *|\. +| [/&] ", line.text):
        if found := find_ability(item):
            phrases.append(found.phrase)
        elif phrases and (not item or read_as("name of a keyword", item)):
            unknown = True
        else:
            return line
    return Line(line.text, (*phrases, *line.abilities * unknown))


def keywords_in(text: str, name: str = "") -> tuple[str, ...]:
    """The phrases of the keyword table that a card with this text always has."""
    return tuple(phrase for line in lines_in(text, name) for phrase in phrases_in(line.abilities))


def reads_as_rules(text: str) -> bool:
    """Whether the grammar makes sense of some line of it."""
    if " " not in text:  # as in an id or an address, of which a JSON card has dozens
        return bool(find_ability(text))
    return any(line.abilities and not line.unread for line in lines_in(text))
