"""The abilities in a card's rules text.

A line gives an ability only if it says, with no condition or cost, that this creature has it: it is a list of
keywords, or a sentence such as "Rhino can't block." Every other line is handed back as unmodelled. A wrong
ability is worse than a missed one, so nothing is ever picked out of the middle of a sentence.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from typing import NamedTuple

from protocol.text.keywords import ABILITIES, IDENTITY, INERT, find_ability, tidy
from protocol.text.qualities import COLORS

MAX_LINE = 2000
"""Longer lines are left unread."""


class CardText(NamedTuple):
    abilities: tuple[str, ...]
    """Phrases of the ability table, in the card's order."""
    unmodelled: tuple[str, ...]
    """The rest, as the card words it."""


_MARKUP = re.compile(r"</?(?:[ibp]|em|strong|nospellcheck|kw-\w)>|\[/?[ib]\]|\{/?i\}|\*\*", re.I)
_LINE_BREAK = re.compile(r"<br ?/?>|</p>|\\n|[\r\n\v\u2028]|(?<![\d+]) \| ", re.I)
_REMINDER = re.compile(r"\((?!(?i:as long|while|until|unless|if|only|during|level)\b[^.()]*\))[^()]*\)")
# Some exports turn line breaks into spaces: "Flying When this creature dies, ..."
_SENTENCE_END = re.compile(
    r"(?<=\.) (?=[A-ZÀ-Þ~])| (?=When(?:ever)? |At the |This creature |Other |You may |As long as [^.]*,|\{[^.:]*:)"
)

# A line that was wrapped by hand ends, or the next one begins, in mid-sentence.
_DANGLES = re.compile(r"(?:,|\b(?:and|or|has|have|gains?|loses?|with|without|from|by))$", re.I)
_CONTINUES = re.compile(r"(?:and|or|as long|until|unless|if|while|except|by|this turn|during|alone)\b")

# What follows a level, a station threshold or another face's divider is not the creature's as it stands.
_SECTION = re.compile(
    r"(?:\[|(?:\{\w+\})+: )?(?:level|lv\.?|station) ?\d|\[?\d+(?:\+|[-–]\d+) ?(?:[]|]|$)|\d+/\d+$|"
    r"[-/\\=_]{2}|—+(?: |$)|[(\[]?back(?: side| face)?(?:[]):]|$)|transforms? into\b",
    re.I,
)
# Below the first line, a name with a size, or a type line, begins another face.
_FACE = re.compile(r"[\w ,'’-]{1,60} \(?\d+/\d+\)?$|(?:\w+ ){0,2}creature [—–-]+ [\w ]+$", re.I)
_BULLETS = ("•", "*", "-", "·", "+", "{P}")

_NEVER_STATIC = ("When ", "Whenever ", "At the ", "{")  # most lines, so it pays to pass them by
_SELF = ("this creature", "this permanent", "this card", "this", "cardname", "[cardname]", "~this~", "~", "@")
_MISSPELT_CANT = re.compile(r"\bcan(?: ?not|[‘`´]?t)\b")
_KEYWORD = re.compile(r"(?:protection|hexproof) from .+|[^\W\d][\w'!-]*(?: [\w'!+/-]+){0,2}(?: ?\{[^{}]*\})*")
_PROSE = re.compile(
    r"\b(?:ha(?:s|ve)|gains?|gets?|loses?|with(?:out)?|if|as|when(?:ever)?|while|until|unless|during|only|"
    r"choose|choice|your?|target|other|then|or|is|are|not?|it)\b"
)
_COSTED_KEYWORD = re.compile(r"[,;] (?=\w+ ?[—–])")
_MORE_QUALITIES = re.compile(r"(?:and )?from ")

# Wordings that the table spells differently, and those that say more than the table can hold.
_SYNONYMS = {
    **{f"{kind}{gap}strike": (f"{kind} strike",) for kind in ("first", "double") for gap in ("", "-")},
    "unblockable": ("can't be blocked",),
    "is unblockable": ("can't be blocked",),
    "can't block or be blocked": ("can't block", "can't be blocked"),
    "can only block creatures with flying": ("can block only creatures with flying",),
}
_HALF_MODELLED = {
    "attacks or blocks each combat if able": "blocks each combat if able",
    "can't attack or block alone": "can't block alone",
    "can't attack or block": "can't block",
}


def read_text(text: str, name: str) -> CardText:
    """Sort the rules text of the creature called `name` into what we model and what we do not."""
    abilities: list[str] = []
    unmodelled: list[str] = []
    for line, applies in _lines(text):
        readable = applies and len(line) <= MAX_LINE and not line.startswith(_NEVER_STATIC)
        found, rest = _read_line(line, name) if readable else ((), (line,))
        abilities += found
        unmodelled += rest
    return CardText(tuple(abilities), tuple(unmodelled))


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each paragraph, and whether it stands by itself rather than under a level or among modes."""
    lines: list[str] = []
    for piece in _LINE_BREAK.split(unescape(text)):
        if piece := " ".join(_MARKUP.sub("", piece).split()):
            if lines and len(lines[-1]) < MAX_LINE and (_unfinished(lines[-1]) or _CONTINUES.match(piece)):
                lines[-1] += f" {piece}"
            else:
                lines.append(piece)
    applies, previous = True, ""
    for line in lines:
        unmarked_modes = previous.endswith(("—", "–", "-", ":", "hoose one.")) and not line.startswith(_BULLETS)
        other_face = previous and (" // " in previous or _FACE.match(line))
        applies = applies and not (unmarked_modes or other_face or _SECTION.match(line))
        previous = line
        yield line, applies


def _unfinished(line: str) -> bool:
    quotes = line.count('"') + line.count("“") + line.count("”")
    return quotes % 2 == 1 or line.count("(") > line.count(")") or bool(_DANGLES.search(line[-8:]))


def _without_reminders(line: str) -> str:
    return " ".join(_REMINDER.sub("", line).split()).replace(" ,", ",") if "(" in line else line


def _read_line(line: str, name: str) -> CardText:
    """Read sentences from the start of a line for as long as they give abilities."""
    sentences = _SENTENCE_END.split(bare) if (bare := _without_reminders(line)) else []
    if ". " in name and name in bare:  # "Mr. Mime"
        sentences = [bare]
    abilities: list[str] = []
    unmodelled: list[str] = []
    for index, sentence in enumerate(sentences):
        found, rest = _read_statement(sentence, name) or _read_keywords(sentence)
        if not found:
            unmodelled.append(" ".join(sentences[index:]) if index else line)
            break
        abilities += found
        unmodelled += rest
    return CardText(tuple(abilities), tuple(unmodelled))


def _read_statement(sentence: str, name: str) -> CardText | None:
    """A sentence about the creature, which may go by its name, the start of its name, or "this creature"."""
    words = _MISSPELT_CANT.sub("can't", tidy(sentence))
    if words.startswith("all creatures able to block ") and words.endswith(" do so"):
        lured_by = words.removeprefix("all creatures able to block ").removesuffix(" do so")
        return CardText(("all creatures able to block this creature do so",), ()) if lured_by in _names(name) else None
    subject = next((each for each in _names(name) if words.startswith(f"{each} ")), None)
    if not subject:
        return None
    predicate = words[len(subject) + 1 :]
    if predicate in _HALF_MODELLED:
        return CardText((_HALF_MODELLED[predicate],), (sentence,))
    if predicate.startswith("has "):
        found, rest = _read_keywords(predicate.removeprefix("has "))
        return None if rest else CardText(found, ())
    clauses = [_phrases(clause) if " " in clause else () for clause in predicate.split(" and ")]
    if all(clauses) and predicate.startswith(("can", "must", "blocks", "is ")):
        return CardText(sum(clauses, ()), ())
    return None


@lru_cache(maxsize=16)
def _names(name: str) -> tuple[str, ...]:
    """What a card may call itself, longest first."""
    words = tidy(name[:200]).removeprefix("a-").partition("_")[0].split()  # "A-Rhino", "Rhino_SET"
    starts = (" ".join(words[:count]).rstrip(",") for count in range(len(words), 0, -1))
    return (tidy(name), *starts, *_SELF)


def _phrases(words: str) -> tuple[str, ...]:
    if instance := find_ability(words):
        return (instance.phrase,)
    return _SYNONYMS.get(tidy(words), ())


@lru_cache(maxsize=4096)
def _read_keywords(sentence: str) -> CardText:
    """A list of keywords, some perhaps unknown to us. One item that is not a keyword spoils the list."""
    listing, *costed = _COSTED_KEYWORD.split(sentence, maxsplit=1)  # "Flying, ward—Pay 2 life."
    abilities: list[str] = []
    unmodelled: list[str] = []
    keyword = ""
    for item in re.split("[,;|] ?(?:and )?| (?:and|[&/]) ", listing.removesuffix(".")):
        if more := _MORE_QUALITIES.match(item):  # "protection from red and from green"
            item = f"{keyword} from {item[more.end() :]}"
        elif keyword.lower() == "protection" and item.lower() in COLORS:  # "protection from red and green"
            item = f"{keyword} from {item}"
        keyword, words = item.partition(" ")[0], tidy(item)
        run_together = [_phrases(each) for each in re.split(" (?=[A-Z])", item)]  # "First strike Haste"
        if phrases := _phrases(item) or (sum(run_together, ()) if all(run_together) else ()):
            abilities += phrases
        elif _KEYWORD.fullmatch(words) and (" from " in words or not _PROSE.search(words)):
            unmodelled.append(item)
        elif words:
            return CardText((), (sentence,))
    return CardText(tuple(abilities), (*unmodelled, *costed))


_TABLE_WORDS = "|".join(
    re.sub(" ?[A-Z]+", "", ability.phrase) for ability in ABILITIES if ability.kind not in (INERT, IDENTITY)
)
_COMBAT_WORDS = re.compile(
    r"block|attack|combat|\bgets? [+−-]|[+−-][\dx]+/[+−-][\dx]+|\b(?:power|toughness)\b|prevent|regenerat|"
    r"(?:would|is|be|was) (?:be )?dealt?\b|deals damage|damage (?:that|to it)|would die|(?:lose|win) the game|"
    r"life total|(?:can't|would) (?:gain|lose|get)|los(?:es?|t) all|becomes? an? |is (?:all colors|colorless|every)|"
    rf"{_TABLE_WORDS}"
)
_PEACEFUL_KEYWORDS = re.compile(
    r"(?:affinity|blitz|cascade|channel|convoke|\w*cycling|dash|delve|disturb|dredge|echo|embalm|emerge|encore|"
    r"escape|eternalize|evoke|exploit|extort|flash|foretell|gift|haste|hexproof|improvise|\w*kicker|madness|"
    r"offspring|partner|plot|shroud|soulshift|spectacle|suspend|unearth|vigilance|ward|warp)\b"
)
# Only its occasion is a fight. What it does is to cards, mana or life, unless the rest of the line says more.
_PEACEFUL_TRIGGER = re.compile(
    r"(?:[\w' ]+ — )?(?:when.{,80}? (?:attacks?|blocks|deals? combat damage to (?:a player|an opponent))|"
    r"at the beginning of combat on your turn), "
    r"(?:you (?:may )?|each opponent |defending player )?"
    r"(?:draw|discard|scry|surveil|mill|add|investigate|look at the top|(?:gain|lose)s? \w+ life)\b(?P<rest>.*)"
)
_TOUCHES_THE_BOARD = re.compile(r"creature|permanent|battlefield|target|damage|counter|token|cast|\bit\b")
# These pick out a creature or a card, and do nothing to it.
_DESCRIPTION = re.compile(r"(?:you control|card|spell) with(?:out)? (?:flying|defender|power \d+ or \w+)")


@lru_cache(maxsize=4096)
def may_matter_in_combat(line: str) -> bool:
    """Whether an unmodelled line could change who may block or what damage does. It errs towards yes."""
    words = tidy(line)
    bare = _without_reminders(words)
    if _PEACEFUL_KEYWORDS.match(bare) and (len(bare.split()) <= 3 or not _COMBAT_WORDS.search(bare)):
        return False
    unexplained_keyword = bare == words and bool(_KEYWORD.fullmatch(bare)) and not line.endswith(".")
    if (trigger := _PEACEFUL_TRIGGER.fullmatch(bare)) and not _TOUCHES_THE_BOARD.search(trigger["rest"]):
        words = trigger["rest"]
    return unexplained_keyword or bool(_COMBAT_WORDS.search(_DESCRIPTION.sub("", words)))
