"""The JSON values in a file, one at a time, in flat memory.

JSON Lines, a JSON array and documents one after another are all values with punctuation between them, so one
reader serves, for logs and for card files.
"""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from protocol.archives import DamagedArchive, unpacked
from protocol.errors import BadInput

MAX_FILE_BYTES = 4_000_000_000

_CHUNK = 1 << 18
_LONGEST_LINE = 1 << 20
_NOT_PUNCTUATION = re.compile(r"[^\s,\[\]\ufeff]|\[{8}")  # so many brackets are no list of values
_DECODER = json.JSONDecoder()


class BadJson(BadInput):
    """The text at the stream's position is not a JSON value."""


def read_values(file: IO[bytes], limit: int) -> Iterator[Any]:
    """The items of a JSON array, or values one after another, each of at most `limit` characters."""
    stream = JsonStream(file, limit)
    try:
        while stream.find_value():
            yield stream.take_value()
    except BadJson as error:
        raise BadInput(f"line {stream.line}: {error}") from None
    except UnicodeDecodeError:
        raise BadInput("not UTF-8 text; save the file as UTF-8") from None
    if stream.archive_damage or stream.open_arrays:
        raise BadInput(stream.archive_damage or "not valid JSON: it ends too soon")


class JsonStream:
    """A position in some text, or in a binary file that may be compressed. `errors` is as for `bytes.decode`."""

    def __init__(self, source: IO[bytes] | str, limit: int, errors: str = "strict") -> None:
        self.line = 1
        self.indent = 0
        """Of the last value that began a line."""
        self.open_arrays = 0
        self.archive_damage = ""
        """Why the file ended early, if it did."""
        self._chunks = iter([source]) if isinstance(source, str) else _decoded(source, errors)
        self._limit = limit
        self._text, self._at = "", 0
        self._line_end = -1
        """The end of the last line that `peek_line` gave."""

    def find_value(self) -> str:
        """Move past punctuation, and return the character that follows it: none at the end of the file."""
        if self._text.startswith("\n{", self._at):  # the usual case, for speed
            self._at, self.line, self.indent = self._at + 1, self.line + 1, 0
            return "{"
        while not (match := _NOT_PUNCTUATION.search(self._text, self._at)):
            if not self._read_more():
                break
        punctuation = self._take(match.start() if match else len(self._text))
        self.open_arrays += punctuation.count("[") - punctuation.count("]")
        if "\n" in punctuation:
            self.indent = len(punctuation.rpartition("\n")[2])
        return match[0] if match else ""

    def take_value(self) -> Any:
        """Raises `BadJson`, and stays where it is, if no value starts here."""
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                ran_out = error.pos > len(self._text) - 12 or error.msg.startswith("Unterminated")
                if not (ran_out and self._read_more()):
                    cause = error.msg.removesuffix(" at").removesuffix(" starting")
                    raise BadJson(f"cut off, or not valid JSON ({cause})") from None
            except RecursionError:
                raise BadJson("the JSON is nested too deeply") from None
            except ValueError:
                raise BadJson("a number is too long") from None
            else:
                self._take(end)
                return value

    def peek_line(self) -> str:
        """The rest of the line, or the start of a very long one; nothing if this line has been given before."""
        if self._line_end >= self._at:
            return ""
        while (end := self._text.find("\n", self._at)) < 0 and len(self._text) - self._at < _LONGEST_LINE:
            if not self._read_more():
                break
        self._line_end = len(self._text) if end < 0 else end
        return self._text[self._at : self._line_end]

    def skip_line(self) -> None:
        """Move past what `peek_line` gave."""
        self._at = self._line_end

    def skip_to(self, pattern: str) -> str:
        """Move on to the next match, and return what lay before it."""
        search = re.compile(pattern).search
        while not (match := search(self._text, self._at + 1)) and self._read_more():
            pass
        return self._take(match.start() if match else len(self._text))

    def _take(self, end: int) -> str:
        taken, self._at = self._text[self._at : end], end
        self.line += taken.count("\n")
        return taken

    def _read_more(self) -> bool:
        """At least double what is in hand, so that trying again on a long value costs little."""
        pieces = [self._text[self._at :]]
        held = size = len(pieces[0])
        if held > self._limit:
            raise BadInput(f"line {self.line}: too long: the limit for one JSON value is {self._limit // 10**6} MB")
        try:
            while size <= min(2 * held, self._limit) and (piece := next(self._chunks, None)) is not None:
                pieces.append(piece)
                size += len(piece)
        except DamagedArchive as error:
            self.archive_damage = str(error)
        if size > held:
            self._text, self._line_end, self._at = "".join(pieces), self._line_end - self._at, 0
        return size > held


def _decoded(file: IO[bytes], errors: str) -> Iterator[str]:
    contents = unpacked(file)
    encoding = json.detect_encoding(contents.peek(4)[:4])
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(errors), translate=True)
    size = 0
    while block := contents.read1(_CHUNK):
        size += len(block)
        if size > MAX_FILE_BYTES:
            raise BadInput(f"too large: the limit is {MAX_FILE_BYTES // 10**9} GB")
        yield decoder.decode(block)
