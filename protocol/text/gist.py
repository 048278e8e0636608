"""What a line that the grammar gives no meaning could do to the legality of a block or a split, by its words alone.

A scenario has little use for this, since unread text leaves it with no answer. A real game nearly always has some in
play, and most of it is plainly about other things. A gist only ever casts doubt, so it errs towards saying too much.
The words themselves are in `grammar/hints.py`.
"""

from functools import lru_cache
from typing import NamedTuple

from protocol.text import read_as, spot
from protocol.text.abilities import Gain, Lose
from protocol.text.bearings import ANY_WAY, FORBIDDING
from protocol.text.bearings import Bearing as Bearing
from protocol.text.layout import MAX_LINE, reminder_of, without_reminder, words_of
from protocol.text.terms import Role


class Gist(NamedTuple):
    bearing: Bearing
    who: Role | None
    """The card itself or what it is attached to, where the words leave no room for anyone else."""
    on_attacker: bool
    on_blocker: bool
    expressible: bool
    """Whether a prompt has a field that would show it."""


@lru_cache(maxsize=4096)
def gist_of(line: str, name: str) -> tuple[Gist, ...]:
    words = without_reminder(line)
    if not read_as("name of a keyword", words):
        return _gist(words, name)
    return _gist(words, name, Role.SELF) or _gist(reminder_of(line), name, is_reminder=True)


@lru_cache(maxsize=4096)
def keyword_changes(line: str, name: str) -> tuple[Role | None, tuple[Gain | Lose, ...]]:
    """Whose keywords a line may change, where its words leave no room for anyone else, and how."""
    words = _effect_of(without_reminder(line))
    verbs, mentioned = spot("keyword change", words), spot("keyword mention", words)
    if verbs is None or mentioned is None:
        return None, (Gain(("flying", "trample")), Lose(None))
    keywords = tuple(dict.fromkeys(mentioned))
    changes = tuple(Gain(keywords) if verb == "gain" else Lose(keywords) for verb in dict.fromkeys(verbs) if keywords)
    return (_only_subject(words, name) if changes else None), changes


def lingers(text: str) -> bool:
    """Whether some text may have an effect that outlasts its card."""
    return _mentions("lingering", text)


def lasts(text: str) -> bool:
    """Whether that effect may outlast the turn too."""
    return _mentions("lasting", text)


def granted_in(line: str) -> str:
    """The words of the ability that a line grants in quotes, if it has just one; or else the whole line."""
    quotations = [word for word in words_of(line) if word.startswith('"')] if len(line) <= MAX_LINE else []
    return quotations[0].strip('"') if len(quotations) == 1 else line


@lru_cache(maxsize=4096)
def needs_using(line: str) -> bool:
    """Whether it does nothing until it is activated or triggered, by something other than an attack."""
    parts = read_as("occasion and effect", line)
    return bool(parts and not _mentions("of attacks", parts[0]))


def prices_blocks(line: str) -> bool:
    return _mentions("price of a block", line)


def speaks_of_blocks(line: str) -> bool:
    return _mentions("of blocks", without_reminder(line))


@lru_cache(maxsize=8192)
def _mentions(symbol: str, text: str) -> bool:
    """Or is too long to tell."""
    return (spotted := spot(symbol, text)) is None or any(spotted)


def _effect_of(words: str) -> str:
    return str((read_as("occasion and effect", words) or ("", words))[1])


def _only_subject(words: str, name: str) -> Role | None:
    subject = read_as("about one", words, name)
    return subject[0] if subject and not _mentions("someone else", subject[1]) else None


def _gist(words: str, name: str, who: Role | None = None, is_reminder: bool = False) -> tuple[Gist, ...]:
    words = _effect_of(words)
    if (spotted := spot("hint", words)) is None:
        return tuple(Gist(bearing, None, True, True, False) for bearing in Bearing)
    evasion = read_as("evasive keyword", words)
    hints = [FORBIDDING] * bool(evasion) + [hint for hint in spotted if hint and not (is_reminder and hint is ANY_WAY)]
    if not hints:
        return ()
    who = _only_subject(words, name) or who
    passive, active = evasion == "attacker" or _mentions("being blocked", words), _mentions("blocking", words)
    plain = not _mentions("beyond a prompt", words)
    gists = []
    for bearing, expressible in dict.fromkeys(way for hint in hints for way in hint.items()):
        either = bearing not in ANY_WAY or not who or passive == active
        whose = None if bearing is Bearing.CHANGES_LETHAL else who
        gists.append(Gist(bearing, whose, either or passive, either or active, expressible and plain))
    return tuple(gists)
