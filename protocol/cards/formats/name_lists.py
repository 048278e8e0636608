"""Lists of names, as cube sites and game clients export them."""

import re
from collections.abc import Iterator

from protocol.cards.fields import front
from protocol.cards.records import Record
from protocol.errors import BadInput

_HEADING = re.compile(
    r"(?:#|//|name=|layout \w+:).*|\[[^][]+\]|"
    r"(?:deck|main ?(?:board|deck)?|sideboard|maybeboard|commander|companion|about|(?:card ?)?name|card|"
    r"creatures?|spells|lands|instants|sorceries|artifacts|enchantments|planeswalkers)(?: \(\d+\))?:?",
    re.I,
)
_BEFORE = re.compile(r"(?:SB: *|[-*•] )?(?:\d{1,3}(?:[.)]| ?x)? +)?(?:\[\w+(?::\w+)?\] *)?", re.I)
_AFTER = re.compile(r"(?: (?:\(\w{2,6}\)(?: |$)|[\[<#]|\*[A-Z]+\*|x\d+$)|\|).*")
_CUBE_TUTOR = re.compile(r'^("[^\n]+?"),"[A-Z_]+","[A-Z_]+","\d+".*', re.M)
_CONTROL = re.compile(r"[\x00-\x1f]")
_MAX_LINE = 300


def without_cube_tutor_columns(text: str) -> str:
    """CubeTutor's export has no header, and nothing that we need but the names in its first column."""
    return _CUBE_TUTOR.sub(r"\1", text) if _CUBE_TUTOR.match(text) else text


def read_names(text: str) -> Iterator[Record]:
    """One card a line. In "4 Rhino (ABC) 12 *F*", the count, set, number and finish are dropped."""
    previous = ""
    for line in text.splitlines():
        line = " ".join(line.split()).rstrip(",;")
        if len(line) > _MAX_LINE or _CONTROL.search(line):
            raise BadInput("not a card file: it is not JSON, XML, a set, a sheet with a header, or a list of names")
        if line.startswith('"') and line.endswith('"'):  # a sheet of one column
            line = line[1:-1].replace('""', '"')
        deck_title = previous == "About" and line.startswith("Name ")
        if line and not deck_title and not _HEADING.fullmatch(line):
            name = _AFTER.sub("", _BEFORE.sub("", line, count=1))
            yield Record({"name": front(name.replace(" / ", " // ")) or line})
        previous = line
