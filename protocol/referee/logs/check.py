"""Refereeing a log: states go to `Seats`, prompts and answers to `Dialogue`, and what they find comes out."""

import io
import re
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import IO, Any, cast

from protocol.errors import BadInput
from protocol.files import FilePath
from protocol.referee.logs.dialogue import Dialogue
from protocol.referee.logs.findings import Exchange, LogReport, Problem
from protocol.referee.logs.seats import Seats
from protocol.wire import Malformed
from protocol.wire.envelopes import kind_of
from protocol.wire.message import values_of
from protocol.wire.stream import Damage, Entry, read_entries

Log = FilePath | bytes | IO[bytes] | Iterable[Any]

MAX_PROBLEMS = 10_000
_KIND = re.compile(r'"kind" ?: ?"(\w+)"')
_STATE_WORDS = re.compile(r'"(?:state|stateDelta|gameView|zones|toughness|patch|base|fingerprint)"')
_SEAT = re.compile(r'"forPlayer" ?: ?"([^"]*)"')


def check_log(log: Log) -> LogReport:
    """Judge every combat answer in a log: a path, a file's bytes, a binary file, or messages such as a transcript."""
    return LogReport(follow_log(log))


def follow_log(log: Log) -> Iterator[Exchange | Problem]:
    """As `check_log`, but one finding at a time and in flat memory."""
    if isinstance(log, str | PathLike):
        with Path(log).open("rb") as file:
            yield from Referee().follow(read_entries(file))
    elif isinstance(log, bytes):
        yield from Referee().follow(read_entries(io.BytesIO(log)))
    elif hasattr(log, "read"):
        yield from Referee().follow(read_entries(cast(IO[bytes], log)))
    else:
        yield from Referee().follow(entries_of(log))


def entries_of(messages: Iterable[Any]) -> Iterator[Entry | Damage]:
    """Messages in memory, numbered as the lines of a log would be."""
    for line, message in enumerate(messages, 1):
        try:
            data = values_of(message)
            yield Entry(line, data) if isinstance(data, dict) else Damage(line, "not a JSON object", "")
        except Malformed as error:
            yield Damage(line, str(error), str(message))


class Referee:
    """Follows one log."""

    def __init__(self) -> None:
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
        messages, problems, first = 0, 0, None
        for entry in entries:
            if isinstance(entry, Damage):
                self._lose(entry)
            elif (kind := kind_of(entry.data)) is None:
                self._problem(entry.line, "kind: missing, and the message is not a bare prompt, answer or state either")
            else:
                messages += 1
                self._take(kind, entry)
            for finding in self._found:
                if isinstance(finding, Problem):
                    problems, first = problems + 1, first or finding
                yield finding
            self._found.clear()
            if problems > MAX_PROBLEMS:
                raise BadInput(f"gave up after {MAX_PROBLEMS:,} lines that could not be used, the first being {first}")
        if first and not messages:
            raise BadInput(f"not a log of protocol messages ({first})")
        self.dialogue.end()
        yield from self._found

    def _take(self, kind: str, entry: Entry) -> None:
        try:
            if kind in self._takers:
                self._takers[kind](entry)
        except Malformed as error:
            self._problem(entry.line, f"{kind}: {error}")

    def _lose(self, damage: Damage) -> None:
        """Trust nothing that the lost message may have changed."""
        self._problem(damage.line, damage.reason)
        head = "".join(damage.text[:40].split())
        kinds = set(_KIND.findall(damage.text))
        if _STATE_WORDS.search(damage.text) or (head and '{"kind":"stateDelta'.startswith(head)):
            seat = _SEAT.search(damage.text) if len(kinds) == 1 else None
            self.seats.outdate(f"A state may have been lost on line {damage.line}.", lost=True, seat=seat and seat[1])
        if kinds & {"prompt", "response", "error"} or '"promptId"' in damage.text:
            self.dialogue.lose_message()

    def _problem(self, line: int, message: str) -> None:
        self._found.append(Problem(line, message.replace("\n", "; ")))
