"""Card text as people save it, into lines; and a line into its words and its reminder text."""

import re
from collections.abc import Iterator
from html import unescape

MAX_LINE = 2000
"""Longer lines are left unread."""

_MARKUP = re.compile(r"</?(?:[ibp]|em|strong|nospellcheck|kw-\w)>|\[/?[ib]\]|\{/?i\}|\*\*", re.I)
_LINE_BREAK = re.compile(r"<br ?/?>|</p>|\\n|[\r\n\v\u2028]|(?<![\d+]) \| ", re.I)
# Some exports turn line breaks into spaces, so that a second ability follows the first one's full stop.
_NEXT_ABILITY = re.compile(
    r"(?<=[.)]) (?=When(?:ever)? |At the beginning |As long as |Other |\{[^.:\"“]{,80}:)"
    r"(?![^.]{,300}\b(?:this (?:turn|way|combat)|you do|next|that (?:creature|token|card|player|mana|spell|combat))\b)"
    r"(?!When (?:it|they)\b|Other [^.]{,300}\buntil\b|As long as (?:it|they|[^.]{,300}\binstead)\b)"
)

# A line that was wrapped by hand ends, or the next one begins, in mid-sentence.
_DANGLES = re.compile(r"(?:,|\b(?:and|or|has|have|gains?|loses?|with|without|from|by))$", re.I)
_CONTINUES = re.compile(r"(?:and|or|as long|until|unless|if|while|except|by|this turn|during|alone)\b")

# What follows a level, a station threshold or another face's divider is not the card's as it stands.
_SECTION = re.compile(
    r"(?:\[|(?:\{[\w/]+\})+: )?(?:level|lv\.?|station) ?\d|\[?\d+(?:\+|[-–]\d+) ?(?:[]|]|$)|\d+/\d+$|"
    r"[-/\\=_]{2}|—+(?: |$)|[(\[]?back(?: side| face)?(?:[]):]|$)|transforms? into\b",
    re.I,
)
# Below the first line, a name with a size, or a type line, begins another face.
_FACE = re.compile(r"[\w ,'’-]{1,60} \(?\d+/\d+\)?$|(?:\w+ ){0,2}creature [—–-]+ [\w ]+$", re.I)
_BULLET = re.compile(r"^(?:[•·] ?|[*+-] )", re.M)
_DIE_RESULT = re.compile(r"\d+(?:[—–-]\d+|\+| or less)? \|")
_OPENS_MODES = ("—", "–", "-", ":", "hoose one.")

_REMINDER = re.compile(r" ?\((?!(?i:as long|while|until|unless|if|only|during|level)\b[^.()]*\))([^()]*)\)")
_SPELLINGS = str.maketrans({"’": "'", "‘": "'", "`": "'", "´": "'", "“": '"', "”": '"', "−": "-", "–": "—", ";": ","})
_RESPELLINGS = (
    (re.compile(r"\b([Cc])an(?: ?not|t)\b"), r"\1an't"),
    (re.compile(r"\b(first|double)-?strike\b", re.I), r"\1 strike"),
    (re.compile(r"colour"), "color"),
    (re.compile('""'), '"'),
    (re.compile(r"\[cardname\]|~this~", re.I), "~"),
    (re.compile(r"—(?=[\dX]+/)|(?<=\d/)—"), "-"),
    (re.compile(r"^\[([+-]?\w+)\]:"), r"\1:"),
    (re.compile(r" --? "), " — "),
    (re.compile(r" [&/] "), " and "),
    (re.compile(r"\bhis or her\b"), "their"),
    (re.compile(r"\bhe or she\b"), "they"),
    (re.compile(r"\bhis\b|\bher(?= (?:power|toughness|owner|controller))"), "its"),
    (re.compile(r"\b(?:him|her)self\b"), "itself"),
    (re.compile(r"\b([Yy]ou|[Tt]hey)'re\b"), r"\1 are"),
    (re.compile(r"\b([Yy]ou|[Tt]hey)'ve\b"), r"\1 have"),
    # A quotation swallows the stop or the comma of the sentence around it.
    (re.compile(r'\."(?= [A-Z]|\n|$)'), '.".'),
    (re.compile(r',"'), '.",'),
)
_WORD = re.compile(r"\"[^\"]*\"|(?:\{[^{} ]*\})+|'s\b|[\w+/-]+(?:'(?!s\b)\w*)?|\S")


def lines_of(text: str) -> Iterator[tuple[str, bool]]:
    """Each line with its modes, and whether it stands by itself rather than under a level or on another face."""
    lines: list[str] = []
    for piece in _LINE_BREAK.split(unescape(text)):
        if not (piece := " ".join(_MARKUP.sub("", piece).split())):
            continue
        if lines and len(lines[-1]) < MAX_LINE and _is_a_mode(piece, lines[-1]):
            lines[-1] += f"\n{piece}"
        elif lines and len(lines[-1]) < MAX_LINE and (is_unfinished(lines[-1]) or _CONTINUES.match(piece)):
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    applies, previous = True, ""
    for line in lines:
        other_face = previous and (" // " in previous or _FACE.match(line))
        applies = applies and not (previous.endswith(_OPENS_MODES) or other_face or _SECTION.match(line))
        previous = line
        yield from ((ability, applies) for ability in _abilities_in(line))


def words_of(line: str) -> list[str]:
    """Without its reminder text. A quotation is one word, and so is a mana cost."""
    line = without_reminder(_BULLET.sub("• ", line)).translate(_SPELLINGS).strip().removeprefix("• ")
    for pattern, spelling in _RESPELLINGS:
        line = pattern.sub(spelling, line)
    return _WORD.findall(line)


def words_within(text: str) -> list[str]:
    """With those of its reminder text, and a quotation's one by one."""
    parts = " ".join(text.replace("(", " ").replace(")", " ").translate(_SPELLINGS).split()).split('"')
    return [word for part in parts for word in ('"', *words_of(part))][1:]


def without_reminder(line: str) -> str:
    return _REMINDER.sub("", line)


def reminder_of(line: str) -> str:
    return " ".join(_REMINDER.findall(line))


def _is_a_mode(piece: str, line: str) -> bool:
    """Or a row in the table of a die's results."""
    if _DIE_RESULT.match(piece):
        return "roll" in line.lower()
    return bool(_BULLET.match(piece)) and (line.endswith(_OPENS_MODES) or "choose" in line.lower())


def is_unfinished(line: str) -> bool:
    return _is_open(line) or bool(_DANGLES.search(line[-8:]))


def _is_open(words: str) -> bool:
    """Whether they end within a quotation or a bracket."""
    return sum(map(words.count, '"“”')) % 2 == 1 or words.count("(") > words.count(")")


def _abilities_in(line: str) -> Iterator[str]:
    start = 0
    for gap in _NEXT_ABILITY.finditer(line) if len(line) <= MAX_LINE and "\n" not in line else ():
        if not _is_open(line[: gap.start()]):
            yield line[start : gap.start()]
            start = gap.end()
    yield line[start:]
