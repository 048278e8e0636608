"""Opening a card file, and telling its kind from what is in it."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import IO, Any

from protocol.archives import unpacked
from protocol.cards.card import Card
from protocol.cards.card_set import CardSet
from protocol.cards.fields import DateOrder
from protocol.cards.grids import read_csv, read_xlsx
from protocol.cards.json_cards import read_json_cards
from protocol.cards.name_lists import read_names
from protocol.cards.sheets import SheetOptions, read_table, read_workbook
from protocol.errors import BadInput
from protocol.files import FilePath

MAX_WHOLE_BYTES = 64_000_000
"""For whatever is read whole: a sheet, a list, an XML file, or one JSON object."""
MAX_LINES = 1_100_000

_JSON_START = re.compile(r'\{\s*["}]|\[\s*[]["{]')
_BETWEEN_VALUES = re.compile(r"[\s,]*")


def load_cards(
    *paths: FilePath,
    sources: Iterable[CardSet | FilePath] = (),
    columns: Mapping[str, str] | None = None,
    dates: DateOrder | None = None,
    sheet: str | None = None,
) -> CardSet:
    """The cards in one or more files, as one set.

    Args:
        sources: Where to look up the cards of a cube export or a list of names.
        columns: For a sheet with unusual headers, the header for each role: `{"text": "What it does"}`.
        dates: How to read a size that a spreadsheet saved as a date.
        sheet: The one sheet of a workbook to read.
    """
    parts = []
    for path in map(Path, paths):
        with path.open("rb") as file:
            parts.append(read_cards(file, path.stem, SheetOptions(columns or {}, dates, sheet)))
    found_in = (source if isinstance(source, CardSet) else load_cards(source) for source in sources)
    return CardSet.union(parts).joined(*found_in)


@cache
def sample_set() -> CardSet:
    """Saltmarsh, the invented set that comes with the package."""
    return replace(load_cards(Path(__file__).with_name("saltmarsh.csv")), name="Saltmarsh", notes=())


def read_cards(file: IO[bytes] | bytes, name: str, options: SheetOptions | None = None) -> CardSet:
    """The cards in the bytes of a file."""
    notes: list[str] = []
    contents = unpacked(io.BytesIO(file) if isinstance(file, bytes) else file)
    cards = CardSet.of(name, _read(contents, options or SheetOptions(), notes), notes)
    if not cards.entries:
        raise BadInput("there are no cards in it")
    return cards


def _read(file: io.BufferedReader, options: SheetOptions, notes: list[str]) -> Iterator[Card]:
    head = file.peek()[:4096]
    encoding = json.detect_encoding(head)
    start = head.decode(encoding, "replace").lstrip()
    if head.startswith(b"PK\x03\x04"):
        return read_workbook(read_xlsx(_whole(file), notes), options, notes)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput("this is an old or password-protected Excel file; save it as xlsx or CSV")
    if _JSON_START.match(start):
        return read_json_cards(_json_values(io.TextIOWrapper(file, encoding)), notes)
    if re.match(r"<[?!]|<\w+\s*>|<cockatrice", start):
        from protocol.cards.cockatrice import read_cockatrice

        return read_cockatrice(io.BytesIO(_whole(file).lstrip()))
    text = _decoded(_whole(file))
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise BadInput(f"too large: the limit for a sheet or a list is {MAX_LINES:,} lines")
    table = read_csv(text, options.columns)
    return read_table(table, options, notes) if table else read_names(text)


def _whole(file: IO[bytes]) -> bytes:
    data = file.read(MAX_WHOLE_BYTES + 1)
    if len(data) > MAX_WHOLE_BYTES:
        raise BadInput(f"too large: the limit is {MAX_WHOLE_BYTES // 10**6} MB, except for a JSON list of cards")
    return data


def _decoded(data: bytes) -> str:
    """Text as spreadsheets save it: UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100)
    text = max(readings, key=lambda each: each.encoding == "utf_8", default=None)  # valid UTF-8 is never a guess
    if text is None:
        raise BadInput("not text that we can read; save it as CSV UTF-8")
    return str(text)


def _json_values(text: IO[str]) -> Iterator[Any]:
    """The items of a JSON array, or values one after another, without holding a whole bulk file in memory."""
    decode = json.JSONDecoder().raw_decode
    buffer, at, offset, depth = "", 0, 0, 0
    problem = "it ends too soon"
    while True:
        if len(buffer) - at > MAX_WHOLE_BYTES:
            raise BadInput(f"one JSON value is malformed, or is past the limit of {MAX_WHOLE_BYTES // 10**6} MB")
        try:
            more = text.read(min(2**20 + 3 * (len(buffer) - at), MAX_WHOLE_BYTES))
        except UnicodeDecodeError:
            raise BadInput("not UTF-8 text; save the file as UTF-8") from None
        if not more:
            if depth or at < len(buffer):
                raise BadInput(f"not valid JSON: {problem}")
            return
        buffer, offset, at, problem = buffer[at:] + more, offset + at, 0, "it ends too soon"
        while (at := _BETWEEN_VALUES.match(buffer, at).end()) < len(buffer):  # type: ignore[union-attr]
            if buffer[at] == "[]"[depth]:
                at, depth = at + 1, 1 - depth
                continue
            try:
                value, at = decode(buffer, at)
            except json.JSONDecodeError as error:  # or else the value goes on past the buffer
                problem = f"{error.msg.removesuffix(' at')} at character {offset + error.pos:,}"
                break
            except RecursionError, ValueError:
                raise BadInput("the JSON is nested too deeply, or holds an endless number") from None
            yield value
