"""What a line that the grammar gives no meaning could do to the legality of a block or a split, by its words alone.

A scenario has no use for this, since unread text leaves it with no answer. A real game nearly always has some in play,
and most of it is plainly about other things. A gist only ever casts doubt, so it errs towards saying too much.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from protocol.text.keywords import tidy
from protocol.text.layout import MAX_LINE, reminder_of, words_of
from protocol.text.terms import Role


class Bearing(Enum):
    """The ways in which text can bear on legality."""

    FORBIDS = auto()
    """A block that looks legal may not be."""
    PERMITS = auto()
    """A creature may be able to block an attacker that it seems unable to."""
    BLOCKS_TAPPED = auto()
    """A tapped creature may be able to block."""
    BLOCKS_SEVERAL = auto()
    """A creature may be able to block several attackers."""
    LOSES_ABILITIES = auto()
    """A restriction or a requirement that a creature prints may be gone."""
    MUST_BLOCK = auto()
    """A creature may have to block something."""
    MUST_BE_BLOCKED = auto()
    """An attacker may have to be blocked by something."""
    LURES = auto()
    """Some particular block may be required."""
    ASSIGNS_FREELY = auto()
    """An attacker may be free of the need for lethal damage."""
    CHANGES_TOTAL = auto()
    """An attacker may assign an amount other than its power."""
    CHANGES_LETHAL = auto()
    """Lethal damage may not follow from toughness."""


class Gist(NamedTuple):
    bearing: Bearing
    who: Role | None
    """The card itself or what it is attached to, where the words leave no room for anyone else."""
    on_attacker: bool
    on_blocker: bool
    expressible: bool
    """Whether a prompt has a field that would show it."""


_LURE = r"able to block[^.]*do so"
_EVASION = r"^(?:protection\b|landwalk\b|[\w -]+walk$)"
_ANY_WAY = (Bearing.FORBIDS, Bearing.PERMITS, Bearing.BLOCKS_TAPPED, Bearing.BLOCKS_SEVERAL, Bearing.LURES)

# In order: a wording is struck out once it is recognised, and the last row is for whatever is left.
_WORDINGS: list[tuple[str, tuple[Bearing, ...]]] = [
    (r"los(?:es?|t) all (?:other )?abilities|as though [^.]*menace", (Bearing.LOSES_ABILITIES,)),
    (r"block (?:as though (?:it|they) (?:was|were) un|while (?:it 's |it is )?)tapped", (Bearing.BLOCKS_TAPPED,)),
    (r"lethal damage[^.]*(?:determined|rather than)", (Bearing.CHANGES_LETHAL,)),
    (r"\bassigns? combat damage equal to", (Bearing.CHANGES_TOTAL,)),
    (r"\bassign[^.]*|\bbanding\b|\bbands with\b", (Bearing.ASSIGNS_FREELY,)),
    (r"\b(?:no more than|only) [^.]* can block", (Bearing.FORBIDS,)),
    (r"can block (?:an additional|any number|up to|\w+ additional)", (Bearing.BLOCKS_SEVERAL,)),
    (r"\b(?:can|may) (?:block|be blocked)\b(?! only)", (Bearing.PERMITS,)),
    (r"\bblocks? (?:each|this) (?:combat|turn) if able", (Bearing.MUST_BLOCK,)),
    (r"must be blocked (?:(?:each|this) (?:combat|turn) )?if able", (Bearing.MUST_BE_BLOCKED,)),
    (_LURE, (Bearing.LURES,)),
    (r"must (?:be )?block[^.]*|\bblocks?\b[^.]*if able|\bprovoke\b", (Bearing.LURES,)),
    (r"(?:can't|can only)[^.]*\bblock(?:ed)?\b|can (?:block|be blocked) only|unblockable", (Bearing.FORBIDS,)),
    (rf"\b(?:suspect|detain)\b|^(?:decayed|unleash|space sculptor)|{_EVASION}", (Bearing.FORBIDS,)),
    (r"declare blockers step|blockers (?:are|have been) declared", ()),  # only a time
    (r"\bblock(?:ers?)?\b", _ANY_WAY),
]
_TOKENS_OWN = re.compile(r'(?<=token)s? with [^".]*"[^"]*"')
_OCCASION = re.compile(r'^(?:[^.—"]{1,40} — )?(?:(?:when|whenever|at)\b[^,]*,|[^".]*:)')
_SUBJECT = re.compile(
    r"(?:[^.—]{1,40} — )?(?:(?:if|as long as|during) (?:(?!block)[^,])*, )?"
    r"(?:(this (?:creature|permanent|token|vehicle)|~)|(?:enchanted|equipped) (?:creature|permanent))"
)
_SOMEONE_ELSE = re.compile(
    r'\btarget\b|"|\. \w|^(?:and|\'s) |\b(?:and|each|that) (?:\S+ ){0,2}creatures? (?!with base)'
)
_LASTS = re.compile(r"next turn|for as long as|\b(?:suspect|detain|perpetually)\b", re.IGNORECASE)
_LINGERS = re.compile(rf"this (?:turn|combat)|end of (?:turn|combat)|{_LASTS.pattern}", re.IGNORECASE)


@lru_cache(maxsize=4096)
def gist_of(line: str, name: str) -> tuple[Gist, ...]:
    words = _plain(line, name)
    if len(words.split()) > 2:
        return _gist(words, _WORDINGS, bool(re.match(rf"{_EVASION}|bands with", words)))
    reminder = _plain(reminder_of(line), name)  # so few words are a keyword, which that may explain
    return _gist(words, _WORDINGS, True) or _gist(reminder, _WORDINGS[:-1], False)


def lingers(text: str) -> bool:
    """Whether some text may have an effect that outlasts its card."""
    return bool(_LINGERS.search(text[:MAX_LINE]))


def lasts(text: str) -> bool:
    """Whether that effect may outlast the turn too."""
    return bool(_LASTS.search(text[:MAX_LINE]))


def granted_in(line: str) -> str:
    """The words of the ability that a line grants in quotes, if it has just one; or else the whole line."""
    quotations = [word for word in words_of(line[:MAX_LINE]) if word.startswith('"')]
    return quotations[0].strip('"') if len(quotations) == 1 else line


def needs_using(line: str) -> bool:
    """Whether it does nothing until it is activated or triggered, by something other than an attack."""
    occasion = _OCCASION.match(_plain(line, ""))
    return bool(occasion and "attack" not in occasion[0])


def speaks_of_blocks(line: str) -> bool:
    return "block" in _plain(line, "")


def _plain(line: str, name: str) -> str:
    """Without reminder text, and with ~ for the card's name."""
    words = tidy(" ".join(words_of(line[:MAX_LINE]))).replace(" .", ".").strip()
    for alias in filter(None, (" ".join(words_of(tidy(each))) for each in (name, name.partition(",")[0]))):
        words = re.sub(rf"(?<!\w){re.escape(alias)}(?!\w)", "~", words)
    return words


def _gist(words: str, wordings: list[tuple[str, tuple[Bearing, ...]]], is_keyword: bool) -> tuple[Gist, ...]:
    words = _OCCASION.sub("", _TOKENS_OWN.sub("", words)).strip()
    who = Role.SELF if is_keyword else None
    if (subject := _SUBJECT.match(words)) and not _SOMEONE_ELSE.search(words[subject.end() :].lstrip()):
        who = Role.SELF if subject[1] else Role.ATTACHED
    passive, active = re.search(rf"be blocked|unblockable|provoke|{_EVASION}", words), re.search(r"\bblocks?\b", words)
    plain = not re.search(r"unless[^.]* pays?\b|block alone|no more than", words)  # no field can say these
    gists = []
    for pattern, bearings in wordings:
        words, found = re.subn(pattern, " ", words)
        for bearing in bearings if found else ():
            expressible = plain and (bearing in (Bearing.FORBIDS, Bearing.MUST_BE_BLOCKED) or pattern == _LURE)
            either = bearing not in _ANY_WAY or not who
            sides = either or bool(passive or not active), either or bool(active or not passive)
            gists.append(Gist(bearing, None if bearing is Bearing.CHANGES_LETHAL else who, *sides, expressible))
    return tuple(gists)
