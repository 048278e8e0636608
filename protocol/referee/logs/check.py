"""Refereeing a log: states go to `Seats`, prompts and answers to `Dialogue`, and what they find comes out."""

import io
import re
from collections.abc import Iterable, Iterator
from os import PathLike
from typing import IO, Any, cast

from protocol.errors import BadInput
from protocol.files import FilePath, open_file
from protocol.referee.logs.dialogue import Dialogue
from protocol.referee.logs.entries import Damage, Entry, entries_of, read_entries
from protocol.referee.logs.findings import Exchange, LogReport, NothingJudged, Problem
from protocol.referee.logs.seats import Seats
from protocol.wire import Malformed
from protocol.wire.envelopes import kind_of

Log = FilePath | bytes | IO[bytes] | Iterable[Any]

MAX_PROBLEMS = 10_000
_TELLTALE_KEYS = frozenset(("state", "gameView", "patch", "prompt", "promptId"))
"""Other JSON has a `kind` or an `action` too. A log of this protocol has one of these."""
_KIND = re.compile(r'"kind" ?: ?"(\w+)"')
_STATE_WORDS = re.compile(r'"(?:state|stateDelta|gameView|zones|toughness|patch|base|fingerprint)"')
_SEAT = re.compile(r'"forPlayer" ?: ?"([^"]*)"')


def check_log(log: Log) -> LogReport:
    """Judge every combat answer in a log: a path, a file's bytes, a binary file, or messages such as a transcript."""
    return LogReport(follow_log(log))


def follow_log(log: Log) -> Iterator[Exchange | Problem]:
    """As `check_log`, but one finding at a time and in flat memory."""
    referee = Referee()
    yield from referee.follow(_entries(log))
    if referee.dialogue.first_combat_line and not referee.dialogue.has_judged:
        reason = "it has combat messages, but no answer that could be judged against its prompt"
        cause = f" ({referee.first_problem})" if referee.first_problem else ""
        yield NothingJudged(referee.dialogue.first_combat_line, reason + cause)
    elif not referee.has_messages:
        raise BadInput(f"not a log of protocol messages ({referee.first_problem or 'there are none in it'})")


def _entries(log: Log) -> Iterator[Entry | Damage]:
    if isinstance(log, str | PathLike):
        with open_file(log) as file:
            yield from read_entries(file)
    elif isinstance(log, bytes):
        yield from read_entries(io.BytesIO(log))
    elif hasattr(log, "read"):
        yield from read_entries(cast(IO[bytes], log))
    else:
        yield from entries_of(log)


class Referee:
    """Follows one log."""

    def __init__(self) -> None:
        self.has_messages = False
        self.first_problem: Problem | None = None
        self._problems = 0
        self._found: list[Exchange | Problem] = []
        self.seats = Seats(self._problem)
        self.dialogue = Dialogue(self.seats, self._found.append)
        self._takers = {
            "state": self.seats.take_state,
            "stateDelta": self.seats.take_delta,
            "prompt": self.dialogue.take_prompt,
            "response": self.dialogue.take_response,
            **dict.fromkeys(("error", "fatal", "engineLog"), self.dialogue.take_error),
        }

    def follow(self, entries: Iterable[Entry | Damage]) -> Iterator[Exchange | Problem]:
        for entry in entries:
            if isinstance(entry, Damage):
                self._lose(entry)
            else:
                self._take(entry)
            if self._found:
                yield from self._found
                self._found.clear()
        self.dialogue.end()
        yield from self._found

    def _take(self, entry: Entry) -> None:
        kind = kind_of(entry.data)
        if kind is None:
            self._problem(entry.line, "kind: missing, and the message is not a bare prompt, answer or state either")
        elif kind in self._takers:
            try:
                self._takers[kind](entry)
            except Malformed as error:
                self._problem(entry.line, f"{kind}: {error}")
            else:
                self.has_messages = self.has_messages or not _TELLTALE_KEYS.isdisjoint(entry.data)

    def _lose(self, damage: Damage) -> None:
        """Trust nothing that the lost message may have changed."""
        if damage.reason:
            self._problem(damage.line, damage.reason)
        head = "".join(damage.text[:40].split())
        kinds = set(_KIND.findall(damage.text))
        if _STATE_WORDS.search(damage.text) or (head and '{"kind":"stateDelta'.startswith(head)):
            seat = _SEAT.search(damage.text) if len(kinds) == 1 else None
            self.seats.outdate(f"A state may have been lost on line {damage.line}.", lost=True, seat=seat and seat[1])
        if kinds & {"prompt", "response", "error"} or '"promptId"' in damage.text:
            self.dialogue.lose_message(damage)

    def _problem(self, line: int, message: str) -> None:
        problem = Problem(line, message.replace("\n", "; "))
        self._found.append(problem)
        self.first_problem = self.first_problem or problem
        self._problems += 1
        if self._problems > MAX_PROBLEMS:
            raise BadInput(
                f"gave up after {MAX_PROBLEMS:,} lines that could not be used, the first being {self.first_problem}"
            )
