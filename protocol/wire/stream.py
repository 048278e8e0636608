"""The messages in a log, one at a time, in flat memory.

JSON Lines, a JSON array and documents one after another are all objects with punctuation between them, so one
reader serves. After damage it picks up again at the next line or envelope that starts a message.

Most of a log is states that no combat needs. A state on a line of its own is checked for syntax, seat and
turn without building any Python objects, at a third of the cost, and is parsed only if it is asked for.
"""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any, Literal, NamedTuple, NotRequired

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from protocol.archives import DamagedArchive, unpacked
from protocol.errors import BadInput

MAX_MESSAGE_CHARACTERS = 16_000_000
MAX_LOG_BYTES = 4_000_000_000

_CHUNK = 1 << 18
_NOT_PUNCTUATION = re.compile(r"[^\s,\[\]\ufeff]|\[{8}")  # so many brackets are damage
_ENVELOPE = r'\{\s{0,40}"kind" ?: ?"(?:state|stateDelta|prompt|response|error)"'
_DECODER = json.JSONDecoder()


class _ViewHead(TypedDict, total=False):
    turn: int


class _BodyHead(TypedDict, total=False):
    gameView: _ViewHead


class _StateHead(TypedDict):
    kind: Literal["state"]
    forPlayer: NotRequired[str]
    fingerprint: NotRequired[str]
    state: NotRequired[_BodyHead]


_read_state_head = TypeAdapter(_StateHead).validator.validate_json


class Entry(NamedTuple):
    line: int
    data: dict[str, Any]
    unparsed: str = ""
    """For a state, perhaps its text; `data` then holds only the envelope's own fields, and the turn."""

    def whole(self) -> dict[str, Any]:
        return json.loads(self.unparsed) if self.unparsed else self.data


class Damage(NamedTuple):
    """A stretch of a log that is not a message."""

    line: int
    reason: str
    text: str


def read_entries(source: IO[bytes] | str) -> Iterator[Entry | Damage]:
    """The messages in some text, or in a binary file that may be gzipped."""
    return iter(_Reader(iter([source]) if isinstance(source, str) else _chunks(source)))


def _chunks(file: IO[bytes]) -> Iterator[str]:
    stream = unpacked(file)
    encoding = json.detect_encoding(stream.peek(4)[:4])
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), translate=True)
    size = 0
    while block := stream.read1(_CHUNK):
        size += len(block)
        if size > MAX_LOG_BYTES:
            raise BadInput(f"too large: the limit is {MAX_LOG_BYTES // 10**9} GB")
        yield decoder.decode(block)


class _Reader:
    def __init__(self, chunks: Iterator[str]) -> None:
        self.chunks = chunks
        self.text, self.at, self.line = "", 0, 1
        self.indent = 0
        """Of the last message that began a line."""
        self.line_end = -1
        """The next newline, or the end of the text; stale once it is behind `at`."""
        self.fault = ""

    def __iter__(self) -> Iterator[Entry | Damage]:
        while self._find_message():
            yield self._state_line() or self._document()
        if self.fault:
            yield Damage(self.line, self.fault, "")

    def _find_message(self) -> bool:
        while not (match := _NOT_PUNCTUATION.search(self.text, self.at)):
            if not self._read_more():
                return False
        start = match.start()
        if (newline := self.text.rfind("\n", self.at, start)) >= 0:
            self.indent = start - newline - 1
            self.line += self.text.count("\n", self.at, start)
        self.at = start
        return True

    def _state_line(self) -> Entry | None:
        if self.line_end >= self.at:  # the line holds several messages, so the first try settled it
            return None
        while (end := self.text.find("\n", self.at)) < 0 and len(self.text) - self.at < 4 * _CHUNK:
            if not self._read_more():
                break
        self.line_end = len(self.text) if end < 0 else end
        line = self.text[self.at : self.line_end].rstrip(", ")
        if '"state"' not in line:
            return None
        try:
            head = _read_state_head(line)
        except ValidationError:
            return None
        self.at = self.line_end
        return Entry(self.line, head, line)

    def _document(self) -> Entry | Damage:
        if self.text[self.at] != "{":
            return self._skip("not a JSON object", r"\n")
        while True:
            try:
                data, end = _DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                ran_out = error.pos > len(self.text) - 12 or error.msg.startswith("Unterminated")
                if ran_out and self._read_more():
                    continue
                reason = f"cut off, or not valid JSON ({error.msg.removesuffix(' at').removesuffix(' starting')})"
            except RecursionError:
                reason = "the JSON is nested too deeply"
            except ValueError:
                reason = "a number is too long"
            else:
                entry = Entry(self.line, data)
                self._take(end)
                return entry
            return self._skip(reason, rf"\n(?=\[|[ \t]{{0,{min(self.indent, 99)}}}\{{)|\n(?=[^\s\]}}\"])")

    def _skip(self, reason: str, boundary: str) -> Damage:
        """Go on to the next `boundary` or envelope."""
        pattern = re.compile(f"{boundary}|{_ENVELOPE}")
        while not (match := pattern.search(self.text, self.at + 1)) and self._read_more():
            pass
        line = self.line
        return Damage(line, reason, self._take(match.start() if match else len(self.text)))

    def _take(self, end: int) -> str:
        taken, self.at = self.text[self.at : end], end
        self.line += taken.count("\n")
        return taken

    def _read_more(self) -> bool:
        """At least double what is in hand, so that trying again on a long message costs little."""
        pieces = [self.text[self.at :]]
        held = size = len(pieces[0])
        if held > MAX_MESSAGE_CHARACTERS:
            raise BadInput(
                f"line {self.line}: too long: the limit for one message is {MAX_MESSAGE_CHARACTERS // 10**6} MB"
            )
        try:
            while size <= 2 * held and (piece := next(self.chunks, None)) is not None:
                pieces.append(piece)
                size += len(piece)
        except DamagedArchive as error:
            self.fault = str(error)
        if size > held:
            self.text, self.line_end, self.at = "".join(pieces), self.line_end - self.at, 0
        return size > held
