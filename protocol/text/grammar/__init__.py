"""The grammar of card text, from `nouns` up to `lines`, and the ways into it."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from protocol.text.abilities import Effects, Line, Unread, parts_of, phrases_in
from protocol.text.grammar import hints as hints  # which are asked for by name
from protocol.text.grammar.lines import restricted
from protocol.text.grammar.nouns import is_subtype
from protocol.text.grammar.pronouns import SAID, Names, Said, settled
from protocol.text.keywords import read_ability
from protocol.text.layout import MAX_LINE, lines_of, reminder_of, words_of, words_within
from protocol.text.matcher import Parse, TooHard, Unreadable
from protocol.text.qualities import looks_plural
from protocol.text.terms import Test

_CARRIES_ON = re.compile(r"^(?:It|If|You|Then|That|They|Activate)\b|[()]|\b(?:this turn|this combat|until)\b")


def read_permanent(text: str, name: str) -> tuple[Line, ...]:
    lines, level = [], None
    for line, applies in ((part, stands) for whole, stands in lines_of(text) for part in _apart(whole, name)):
        if heading := None if applies else read_as("level", line):
            level = heading
        lines.append(Line(line, ()) if heading else _read_line(line, _names_in(line, name), applies or level))
    return tuple(lines)


def _apart(line: str, name: str) -> tuple[str, ...]:
    """Keywords that have been run on after an ability are no part of its effect."""
    first, _, last = line.rpartition(". ")
    if not first or "\n" in line or '"' in line or _CARRIES_ON.search(last):
        return (line,)
    is_keywords = _read_line(last, _names_in(last, name), True).is_only_keywords
    is_swallowed = is_keywords and not phrases_in(_read_line(line, _names_in(line, name), True).abilities)
    return (f"{first}.", last) if is_swallowed else (line,)


def read_instant(text: str, name: str) -> Effects:
    """A later line may speak of an earlier one's target, so they are read as one."""
    paragraphs = [(line, applies) for line, applies in lines_of(text) if read_as("casting", line, name) is None]
    whole = "\n".join(line for line, _ in paragraphs)
    effects = read_as("spell", whole, name) if all(applies for _, applies in paragraphs) else None
    return (Unread(whole),) if effects is None else effects


def read_as(symbol: str, line: str, name: str = "") -> Any:
    return _read(symbol, line, _names(name))[0]


def spot(symbol: str, text: str, name: str = "") -> list[Any] | None:
    if len(text) <= MAX_LINE:
        with suppress(TooHard, RecursionError), SAID.set(Said(text, _names(name))):
            return [*Parse(words_within(text), SAID).spot(symbol)]
    return None


@lru_cache(maxsize=8192)
def _read_line(line: str, names: Names, applies: bool | Test | None) -> Line:
    """It `applies` always, at some level, or when we cannot tell."""
    abilities, said = _read("line" if isinstance(applies, bool | None) else "line of a level", line, names)
    if abilities is None:
        return Line(line, (Unread(line),))
    if applies is not True:
        return Line(line, restricted(abilities, applies or Unread(line)))
    reminders = "\n".join(read_ability(phrase).reminder for phrase in phrases_in(abilities))
    return Line(line, abilities, sum((line.enters_with for line in read_permanent(reminders, "")), said.enters_with))


def _read(symbol: str, line: str, names: Names) -> tuple[Any, Said]:
    """The meaning, or None, and all that was said on the way. Only if some of it is unread do we try to leave less."""
    meaning, said = None, Said(line)
    if len(line) > MAX_LINE:
        return meaning, said
    parse = Parse(words_of(line), SAID)
    with suppress(TooHard, RecursionError):
        for lenient in (False, True) if symbol in ("line", "line of a level", "spell") else (False,):
            with suppress(Unreadable), SAID.set(Said(line, names, reminder_of(line), lenient)):
                meaning, said = settled(parse.read(symbol)), SAID.get()
                if Unread(line) not in parts_of(meaning):
                    break
    return meaning, said


def _names_in(line: str, name: str) -> Names:
    """None for a line that cannot be naming its card, which is then read once for all the cards that have it."""
    names = _names(name)
    return names if any(re.split("[^a-z]", words[0])[0] in line.lower() for words in names) else ()


@lru_cache(maxsize=64)
def _names(name: str) -> Names:
    """In full, or by its first words: "Ash, the Red" is also "Ash". "A-Ash" and "Ash_SET" are printings of it."""
    words = words_of(name[:200].removeprefix("A-").partition("_")[0].partition(" // ")[0])
    starts = [words[:count] for count in range(1, len(words)) if words[count - 1][0].isupper()]
    starts = [start for start in starts if len(start) > 1 or (is_subtype(start[0]) and not _is_a_kind(start[0], words))]
    return tuple(tuple(map(str.lower, start)) for start in (words_of(name[:200]), words, *starts) if start)


def _is_a_kind(word: str, name: list[str]) -> bool:
    """ "Knights of Ash" does not go by "Knights", though "Atlas, the Tall" goes by "Atlas"."""
    return looks_plural(word) and name[1] not in (",", "the")
