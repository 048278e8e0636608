"""The grammar of card text, from `nouns` up to `lines`, and the ways into it."""

from typing import Any

from protocol.text import spelled_out
from protocol.text.abilities import Ability, Effects, Line, Unread, parts_of
from protocol.text.grammar.lines import restricted
from protocol.text.grammar.nouns import is_subtype
from protocol.text.grammar.pronouns import SAID, Said, read
from protocol.text.layout import MAX_LINE, lines_of, reminder_of, words_of
from protocol.text.matcher import TooHard, Unreadable
from protocol.text.qualities import looks_plural
from protocol.text.terms import Test


def read_permanent(text: str, name: str) -> tuple[Line, ...]:
    lines, level = [], None
    for line, applies in lines_of(text):
        if heading := None if applies else _read("level", line, name)[0]:
            level = heading
        lines.append(Line(line, ()) if heading else _read_line(line, name, applies or level))
    return tuple(lines)


def read_instant(text: str, name: str) -> Effects:
    """A later line may speak of an earlier one's target, so they are read as one."""
    paragraphs = [(line, applies) for line, applies in lines_of(text) if _read("casting", line, name)[0] is None]
    whole = "\n".join(line for line, _ in paragraphs)
    effects = _read("spell", whole, name)[0] if all(applies for _, applies in paragraphs) else None
    return (Unread(whole),) if effects is None else effects


def read_typed(phrase: str) -> tuple[Ability, ...] | None:
    """Keywords, or what a creature does with the creature left out: "can't attack or block"."""
    return _read("typed", phrase, "")[0]


def _read_line(line: str, name: str, applies: bool | Test | None) -> Line:
    """It `applies` always, at some level, or when we cannot tell."""
    abilities, said = _read("line" if isinstance(applies, bool | None) else "line of a level", line, name)
    if abilities is None:
        return Line(line, (Unread(line),))
    if applies is not True:
        return Line(line, restricted(abilities, applies or Unread(line)))
    keywords = (line for ability in abilities if isinstance(ability, str) for line in spelled_out(ability))
    return Line(line, abilities, sum((line.enters_with for line in keywords), said.enters_with))


def _read(symbol: str, line: str, name: str) -> tuple[Any, Said]:
    """The meaning, or None, and all that was said on the way. Only if some of it is unread do we try to leave less."""
    meaning, said = _read_as(symbol, Said(line), name)
    if symbol in ("line", "line of a level", "spell") and (meaning is None or Unread(line) in parts_of(meaning)):
        narrower = _read_as(symbol, Said(line, lenient=True), name)
        return (meaning, said) if narrower[0] is None else narrower
    return meaning, said


def _read_as(symbol: str, said: Said, name: str) -> tuple[Any, Said]:
    line = said.line
    if len(line) > MAX_LINE:
        return None, said
    with SAID.set(said._replace(names=_names(name), reminder=reminder_of(line))):
        try:
            return read(symbol, line), SAID.get()
        except Unreadable, TooHard, RecursionError:
            return None, said


def _names(name: str) -> tuple[tuple[str, ...], ...]:
    """In full, or by its first words: "Ash, the Red" is also "Ash". "A-Ash" and "Ash_SET" are printings of it."""
    words = words_of(name[:200].removeprefix("A-").partition("_")[0].partition(" // ")[0])
    starts = [words[:count] for count in range(1, len(words)) if words[count - 1][0].isupper()]
    starts = [start for start in starts if len(start) > 1 or (is_subtype(start[0]) and not _is_a_kind(start[0], words))]
    return tuple(tuple(map(str.lower, start)) for start in (words_of(name[:200]), words, *starts) if start)


def _is_a_kind(word: str, name: list[str]) -> bool:
    """ "Knights of Ash" does not go by "Knights", though "Atlas, the Tall" goes by "Atlas"."""
    return looks_plural(word) and name[1] not in (",", "the")
