"""The ways in which a request can fail, and the wording that they share."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from math import inf
from time import perf_counter
from typing import NamedTuple

from pydantic import ValidationError

LONGEST_STRIDE = 1_000_000
"""The most steps that a search may take without a look at the clock."""

_PLAIN_WORDS = {
    "Input should": "should",
    "Tuple should": "should",
    " after validation": "",
    "a valid tuple": "a list",
    "a valid dictionary": "an object",
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
}


class CombatLabError(Exception):
    """The base of every error that is meant for a user; its text says what is wrong."""


class BadInput(CombatLabError, ValueError):
    """A file, message or phrase that cannot be read. It says nothing about whether a play is legal."""


class Undecided(CombatLabError):
    """A question that we cannot settle, as one too hard for its budget. We say so rather than guess."""


class UnreadLine(NamedTuple):
    id: str
    """Of the card that has it."""
    line: str


class Unsettled(Undecided):
    """The answer could turn on a line of text that we cannot read, or on a coin or a hidden card."""

    def __init__(self, unread: Iterable[UnreadLine], names: Mapping[str, str], reason: str = "cannot be read") -> None:
        self.unread, self.names, self.reason = tuple(dict.fromkeys(unread)), names, reason
        super().__init__(self.unread, names, reason)

    def __str__(self) -> str:
        lines = (f'{self.names.get(id, id)}\'s line "{line}" {self.reason}.' for id, line in self.unread)
        return " ".join(("We cannot tell.", *lines))


def quoted(text: str) -> str:
    """A user's text for a message, cut short if it is long."""
    return f'"{text}"' if len(text) <= 80 else f'"{text[:77]}..."'


def unknown(what: str, word: str, known: Iterable[str], advice: str = "") -> BadInput:
    """The error for a word that we do not know, naming the nearest that we do. `advice` follows if none is close."""
    spellings = {option.lower(): option for option in known}
    hint = ""
    for nearest in get_close_matches(word[:80].lower(), spellings, n=1, cutoff=0):
        close = get_close_matches(word[:80].lower(), [nearest], cutoff=0.6)
        name = quoted(spellings[nearest])
        hint = f"; did you mean {name}?" if close else f"; the nearest known one is {name}{advice and '. '}{advice}"
    return BadInput(f"unknown {what} {quoted(word)}{hint}")


def explain(error: ValidationError) -> str:
    """Pydantic's findings as plain sentences, each led by the path of its field."""
    findings = []
    for finding in error.errors()[:8]:
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in finding["loc"])
        message = finding["msg"].removeprefix("Value error, ")
        for theirs, ours in _PLAIN_WORDS.items() if finding["type"] != "value_error" else ():
            message = message.replace(theirs, ours)
        findings.append(f"{path.lstrip('.')}: {message}" if path else message)
    return "\n".join(findings)


class Budget:
    """An allowance for a search that is hard in the worst case: in steps, which repeat exactly, or seconds."""

    def __init__(self, question: str, *, steps: float = inf, seconds: float = inf) -> None:
        self.question = question
        self.steps = steps
        self.deadline = perf_counter() + seconds

    def share(self, fraction: float) -> Budget:
        """Part of the time that is left, for a first stage that must leave some to the second."""
        return Budget(self.question, seconds=(self.deadline - perf_counter()) * fraction)

    @property
    def has_time(self) -> bool:
        return perf_counter() <= self.deadline

    def spend(self, steps: float = 1) -> None:
        """Pay for work before doing it."""
        self.steps -= steps
        if self.steps < 0 or steps > LONGEST_STRIDE or perf_counter() > self.deadline:
            raise Undecided(f"We could not decide {self.question}: there are too many possibilities.")
