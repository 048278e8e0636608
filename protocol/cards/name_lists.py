"""Lists of names, as cube sites and game clients export them."""

import re
from collections.abc import Iterator

from protocol.cards.card import Card, front
from protocol.errors import BadInput

_HEADING = re.compile(
    r"(?:#|//|name=|layout \w+:).*|\[\w+\]|"
    r"(?:deck|main ?(?:board|deck)?|sideboard|maybeboard|commander|companion|about|(?:card ?)?name|card|"
    r"creatures?|spells|lands|instants|sorceries|artifacts|enchantments|planeswalkers)(?: \(\d+\))?:?",
    re.I,
)
_BEFORE = re.compile(r"(?:SB: *|[-*•] )?(?:\d{1,3}(?:[.)]| ?x)? +)?(?:\[\w+(?::\w+)?\] *)?", re.I)
_AFTER = re.compile(r"(?: (?:\(\w{2,6}\)(?: |$)|[\[<#]|\*[A-Z]+\*|x\d+$)|\|).*")
_CONTROL = re.compile(r"[\x00-\x1f]")
_MAX_LINE = 300


def read_names(text: str) -> Iterator[Card]:
    """One card a line. In "4 Rhino (ABC) 12 *F*", the count, set, number and finish are dropped."""
    previous = ""
    for line in text.splitlines():
        line = " ".join(line.split()).rstrip(",;")
        if len(line) > _MAX_LINE or _CONTROL.search(line):
            raise BadInput("not a card file: it is not JSON, Cockatrice XML, a sheet with a header, or a list of names")
        if line.startswith('"') and line.endswith('"'):  # a sheet of one column
            line = line[1:-1].replace('""', '"')
        deck_title = previous == "About" and line.startswith("Name ")
        if line and not deck_title and not _HEADING.fullmatch(line):
            name = _AFTER.sub("", _BEFORE.sub("", line, count=1))
            yield Card(front(name.replace(" / ", " // ")) or line, listed_only=True)
        previous = line
