"""Rules text as a card prints it, whatever markup and shorthand its file uses; and what we can play of it."""

import re
from html import unescape
from typing import NamedTuple

from protocol.rules.card_text import may_matter_in_combat, read_text

_MARKUP = re.compile(r"</?(?:[ibpu]|em|strong|nospellcheck|kw-\w)>|\[/?[ib]\]|\{/?i\}|\*\*", re.I)
_LINE_BREAK = re.compile(r"<br ?/?>|</p>|\\n|[\r\n\v\u2028]|(?<![\d+]) \| ", re.I)
_OWN_NAME = re.compile(r"\[cardname\]|\{(?:cardname|name)\}|~this~|\b(?:cardname|legendname)\b|~|(?<!\S)@(?!\w)", re.I)
_UNTIDY = re.compile(r"[<\[*\\|~@&\r\v\u2028\t\xa0]|\{[/icn]|NAME|[Cc]ard[Nn]ame|  |\s\n|\n\s|[^.)]\n|\n[a-z]")

# A line that was wrapped by hand ends, or the next one begins, in mid-sentence.
_DANGLES = re.compile(r"(?:,|\b(?:and|or|has|have|gains?|loses?|with|without|from|by))$", re.I)
_CONTINUES = re.compile(r"(?:and|or|as long|until|unless|if|while|except|by|this turn|during|alone)\b")
_LONGEST_JOINED = 2000


class Understood(NamedTuple):
    abilities: tuple[str, ...]
    """Those that the card always has."""
    unmodelled: tuple[str, ...]
    """The lines that no result takes into account."""


def understand(text: str, name: str = "") -> Understood:
    """The one place where card files meet the reader of English."""
    return Understood(*read_text(text, name))


def may_matter(line: str) -> bool:
    """Whether an unmodelled line could change a combat."""
    return may_matter_in_combat(line)


def as_printed(text: str, name: str) -> str:
    """A line for each paragraph, with no markup, and the card's name where a sheet has CARDNAME or ~."""
    if not _UNTIDY.search(text):  # as in nearly all of a bulk file
        return text.strip()
    lines: list[str] = []
    for piece in _LINE_BREAK.split(unescape(text)):
        if piece := " ".join(_OWN_NAME.sub(lambda _: name, _MARKUP.sub("", piece)).split()):
            if lines and len(lines[-1]) < _LONGEST_JOINED and (_is_unfinished(lines[-1]) or _CONTINUES.match(piece)):
                lines[-1] += f" {piece}"
            else:
                lines.append(piece)
    return "\n".join(lines)


def _is_unfinished(line: str) -> bool:
    quotes = line.count('"') + line.count("“") + line.count("”")
    return quotes % 2 == 1 or line.count("(") > line.count(")") or bool(_DANGLES.search(line[-8:]))
