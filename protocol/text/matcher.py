"""Matches words against rules that are written as templates, and works out what they mean.

In a template, `<name>` is a blank for another symbol, `[...]` is optional, `(a|b)` is a choice, `~` is the card
itself, and `...` stands for any words of the same sentence. A rule's meaning is a value, or a function of its blanks
(None for one left out).
A meaning may refuse, by raising `Unreadable`; the next rule that covers the same words is then tried.

No library serves. Earley (lark) takes tens of milliseconds a line, card text is not LALR, and combinators (parsy) never
come back to a choice that once succeeded, which "artifact or creature gets..." needs at every turn.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

MAX_STEPS = 20_000
"""The most work that one line may take. The longest real lines take a quarter of this."""

_BLANK = re.compile(r"<([a-z ]+)>")
_PUNCTUATION = re.compile(r"\.\.\.|[,.:]|'s\b")
_INNERMOST_CHOICE = re.compile(r"\(([^][()]*)\)|\[([^][()]*)\]")


class Unreadable(Exception):
    """These words do not mean what this rule would make of them."""


class TooHard(Exception):
    """The line has used up `MAX_STEPS`."""


class Rule(NamedTuple):
    rank: int
    meaning: Any
    blanks: int
    filled: tuple[int | None, ...]
    """For each symbol of one wording, the blank that it fills. `...` and `~` fill none."""


@dataclass(slots=True)
class Branch:
    """A place in the tree of a symbol's wordings, which share their beginnings."""

    words: dict[str, Branch] = field(default_factory=dict)
    symbols: dict[str, Branch] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)


@dataclass
class Symbol:
    """A part of speech. Of the rules that cover the same words, the first that does not refuse wins."""

    about: str
    rules: dict[str, Any]

    @cached_property
    def tree(self) -> Branch:
        root = Branch()
        for rank, (template, meaning) in enumerate(self.rules.items()):
            names = _BLANK.findall(template)
            for wording in wordings(template):
                branch, filled = root, []
                for word in wording:
                    if word in ("...", "~") or word[0] == "<":
                        blank = int(word[1:]) if word[0] == "<" else None
                        filled.append(blank)
                        branch = branch.symbols.setdefault(word if blank is None else names[blank], Branch())
                    else:
                        branch = branch.words.setdefault(word, Branch())
                branch.rules.append(Rule(rank, meaning, len(names), tuple(filled)))
        return root


class Terminal(NamedTuple):
    """A part of speech that no template could list."""

    about: str
    ends: Callable[[Sequence[str], int], Iterable[int]]
    """Given the words and a start, each place at which it could end."""
    meaning: Callable[[str], Any] = str


GRAMMAR: dict[str, Symbol | Terminal] = {}


def define(name: str, about: str, rules: dict[str, Any]) -> None:
    GRAMMAR[name] = Symbol(about, rules)


def define_predicate(name: str, about: str, rules: dict[str, Any]) -> None:
    """Define words that wait for their subject. Each meaning takes that first, and then its blanks."""

    def waiting(meaning: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *blanks: lambda subject: meaning(subject, *blanks)

    define(name, about, {template: waiting(meaning) for template, meaning in rules.items()})


def define_word(
    name: str, about: str, fits: str | Callable[[str], object], meaning: Callable[[str], Any] = str
) -> None:
    """Define one word, by a pattern or a test."""
    test = re.compile(fits).fullmatch if isinstance(fits, str) else fits
    GRAMMAR[name] = Terminal(about, lambda words, at: (at + 1,) if at < len(words) and test(words[at]) else (), meaning)


def define_run(name: str, about: str, *, without: Iterable[str] = (), only: Iterable[str] = ()) -> None:
    """Define any run of words, by those that it lacks or by all that it may have."""
    barred, allowed = frozenset(without), frozenset(only)

    def ends(words: Sequence[str], start: int) -> Iterator[int]:
        for place in range(start, len(words)):
            word = words[place].lower()
            if word in barred or (allowed and word not in allowed):
                return
            yield place + 1

    GRAMMAR[name] = Terminal(about, ends)


define_run("...", "Any words of one sentence", without=".•")


def wordings(template: str) -> Iterator[list[str]]:
    """Every way to say a template, with its blanks as `<0`, `<1`..."""
    numbers = count()
    pending = [_PUNCTUATION.sub(r" \g<0> ", _BLANK.sub(lambda _: f" <{next(numbers)} ", template))]
    seen = set()
    while pending:
        text = pending.pop()
        if choice := _INNERMOST_CHOICE.search(text):
            options = (choice[1] or f"{choice[2]}|").split("|")
            fresh = [text[: choice.start()] + option + text[choice.end() :] for option in options]
            pending += [wording for wording in fresh if wording not in seen]
            seen.update(fresh)
        else:
            yield text.split()


type Span = tuple[str, int, int]
"""A symbol, and the words that it covers."""


class Parse:
    """All the ways to match one run of words. Meanings are worked out afterwards, from left to right.

    They may keep what has been said so far in `memory`, which is put back when a rule refuses.
    """

    def __init__(self, words: Sequence[str], memory: ContextVar[Any]) -> None:
        self.words = words
        self.lower = [*(word.lower() for word in words), ""]
        self.memory = memory
        self.steps = 0
        self.chart: dict[tuple[str, int], dict[int, list[tuple[Rule, tuple[Span, ...]]]]] = {}

    def read(self, name: str) -> Any:
        """What all the words mean as that symbol."""
        if len(self.words) not in self._matches(name, 0):
            raise Unreadable
        return self._meaning(name, 0, len(self.words))

    def spot(self, name: str) -> Iterator[Any]:
        """What a symbol means wherever it stands, but for matches within those of an earlier rule or longer ones."""
        matches = (
            (min(rule.rank for rule, _ in ways), start - end, start, end)
            for start in range(len(self.words))
            for end, ways in self._matches(name, start).items()
        )
        covered: set[int] = set()
        for _, _, start, end in sorted(matches):
            if not covered.issuperset(range(start, end)):
                with suppress(Unreadable):
                    yield self._meaning(name, start, end)
                    covered.update(range(start, end))

    def _step(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise TooHard

    def _matches(self, name: str, start: int) -> dict[int, list[tuple[Rule, tuple[Span, ...]]]]:
        """The matches of a symbol from `start`, by where they end."""
        if (found := self.chart.get((name, start))) is not None:
            return found
        found = self.chart[name, start] = {}
        symbol = GRAMMAR[name]
        if isinstance(symbol, Terminal):
            for end in symbol.ends(self.words, start):
                found[end] = []
            return found
        pending: list[tuple[Branch, int, tuple[Span, ...]]] = [(symbol.tree, start, ())]
        while pending:
            self._step()
            branch, place, spans = pending.pop()
            for rule in branch.rules:
                found.setdefault(place, []).append((rule, spans))
            if onward := branch.words.get(self.lower[place]):
                pending.append((onward, place + 1, spans))
            for inner, onward in branch.symbols.items():
                for end in self._matches(inner, place):
                    if onward.rules or onward.symbols or self.lower[end] in onward.words:
                        pending.append((onward, end, (*spans, (inner, place, end))))
        return found

    def _meaning(self, name: str, start: int, end: int) -> Any:
        symbol = GRAMMAR[name]
        if isinstance(symbol, Terminal):
            return symbol.meaning(" ".join(self.words[start:end]))
        before = self.memory.get()
        for rule, spans in sorted(self.chart[name, start][end], key=_preference):
            self._step()
            blanks = [None] * rule.blanks
            try:
                for blank, span in zip(rule.filled, spans, strict=True):
                    if blank is not None:
                        blanks[blank] = self._meaning(*span)
                return rule.meaning(*blanks) if callable(rule.meaning) else rule.meaning
            except Unreadable:
                self.memory.set(before)
        raise Unreadable


def _preference(match: tuple[Rule, tuple[Span, ...]]) -> tuple[int, list[int]]:
    """The earlier rule, and within one rule the longer first blank."""
    rule, spans = match
    return rule.rank, [-end for _, _, end in spans]
