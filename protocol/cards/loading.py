"""Opening a card file, and telling its kind from what is in it."""

import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path, PurePath, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from protocol.archives import unpacked
from protocol.cards.card_set import CardSet, some
from protocol.cards.formats.json_cards import DRAFTMANCER, read_draftmancer, read_json
from protocol.cards.formats.mse import MSE_START, read_mse
from protocol.cards.formats.name_lists import without_cube_tutor_columns
from protocol.cards.formats.sheets import read_csv, read_xlsx
from protocol.cards.reading import read_records
from protocol.cards.records import CardFile, DateOrder, Layout, Record
from protocol.errors import BadInput, quoted
from protocol.files import FilePath, open_file
from protocol.json_stream import read_values

MAX_WHOLE_BYTES = 64_000_000
"""For whatever is read whole: a sheet, a list, a set, an XML file, or one JSON value."""
MAX_UNZIPPED_BYTES = 50_000_000
MAX_LINES = 1_100_000

_ZIP = b"PK\x03\x04"
_JSON_START = re.compile(r'\{\s*["}]|\[\s*[]["{]')
_XML_START = re.compile(r"<[?!]|<\w+\s*>|<cockatrice|<Deck")
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "this is an old or password-protected Excel file; save it as xlsx or CSV",
    b"BZh91AY": "it is compressed with bzip2; unpack it first",
    b"7z\xbc\xaf": "it is a 7-Zip archive; unpack it first",
    _ZIP: "it is a zip file inside another archive; unpack it first",
}

Tables = Iterator[Iterable[Record]]
"""A workbook has a table on each sheet, and any other file has one."""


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
        columns: For a file with unusual headers or keys, the one for each role: `{"text": "What it does"}`.
        dates: How to read a size that a spreadsheet saved as a date.
        sheet: The one sheet of a workbook to read.
    """
    files = (CardFile(_title(path), path, columns or {}, dates, sheet) for path in map(Path, paths))
    found_in = (source if isinstance(source, CardSet) else load_cards(source) for source in sources)
    return CardSet.union([read_file(file) for file in files]).joined(*found_in)


@cache
def sample_set() -> CardSet:
    """Saltmarsh, the invented set that comes with the package."""
    return replace(load_cards(Path(__file__).with_name("saltmarsh.csv")), name="Saltmarsh", layouts=())


def read_cards(
    file: IO[bytes] | bytes,
    name: str,
    *,
    columns: Mapping[str, str] | None = None,
    dates: DateOrder | None = None,
    sheet: str | None = None,
) -> CardSet:
    """The cards in the bytes of a file. The options are those of `load_cards`."""
    return read_file(CardFile(name, file if isinstance(file, bytes) else file.read(), columns or {}, dates, sheet))


def read_file(file: CardFile) -> CardSet:
    notes: list[str] = []
    layouts: list[Layout] = []
    rows = chain.from_iterable(read_records(table, file, notes, layouts) for table in _tables(file, notes))
    cards = CardSet.of(file.name, rows)
    if not cards.entries:
        left_out = some([f"{quoted(name)} ({reason})" for name, reason in cards.left_out])
        raise BadInput("there are no cards in it" + (left_out and f", only {left_out}"))
    return replace(cards, notes=tuple(dict.fromkeys((*notes, *cards.notes))), layouts=tuple(layouts))


def _title(path: PurePath) -> str:
    return (path.parent.stem if path.name == "set" else "") or path.stem


def _tables(file: CardFile, notes: list[str]) -> Tables:
    path = file.contents
    if isinstance(path, Path) and path.is_dir() and not (path := path / "set").is_file():
        raise BadInput('it is a folder, and has no Magic Set Editor file called "set"')

    def beside(name: str) -> IO[bytes]:
        if isinstance(path, bytes):
            raise BadInput("this set keeps each card in a file of its own: zip its folder, and open that")
        return (path.parent / name).open("rb")

    with io.BytesIO(path) if isinstance(path, bytes) else open_file(path) as packed:
        contents = unpacked(packed)
        if contents.peek().startswith(_ZIP):
            yield from _zipped(packed if packed.seekable() else io.BytesIO(_whole(contents)), file, notes)
        else:
            yield _records(contents, beside, file, notes)


def _zipped(contents: IO[bytes], file: CardFile, notes: list[str]) -> Tables:
    """A workbook, a Magic Set Editor set, or any one card file."""
    try:
        archive = ZipFile(contents)
        members = [member for member in archive.infolist() if not member.filename.startswith("__MACOSX")]
        names = [member.filename for member in members if not member.is_dir()]
        main = [name for name in names if PurePosixPath(name).name == "set"] or names
        unzipped = 0

        def count(name: str) -> None:
            """A set's pictures are never unzipped, and so do not count."""
            nonlocal unzipped
            if (unzipped := unzipped + archive.getinfo(name).file_size) > MAX_UNZIPPED_BYTES:
                raise BadInput(f"too large: a zip file may unpack to {MAX_UNZIPPED_BYTES // 10**6} MB at most")

        def opened(name: str) -> IO[bytes]:
            count(name := str(PurePosixPath(main[0]).parent / name))
            return archive.open(name)

        if any(name.startswith("xl/") for name in names):
            for name in names:
                count(name)
            yield from read_xlsx(contents, file, notes)
        elif "content.xml" in names:
            raise BadInput("this is an OpenDocument file; save it as xlsx or CSV")
        elif len(main) == 1:
            yield list(_records(unpacked(opened(PurePosixPath(main[0]).name)), opened, file, notes))
        else:
            raise BadInput(f"it is a zip file of {len(names)} files ({some(names)}); unpack it, and open those")
    except (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError) as error:
        raise BadInput(f"it is a zip or xlsx file that is damaged, incomplete or locked ({error})") from None


def _records(
    contents: io.BufferedReader, beside: Callable[[str], IO[bytes]], file: CardFile, notes: list[str]
) -> Iterator[Record]:
    head = contents.peek()[:4096]
    for signature, problem in _NOT_READ.items():
        if head.startswith(signature):
            raise BadInput(problem)
    start = head.decode(json.detect_encoding(head), "replace").lstrip()
    if _JSON_START.match(start):
        return chain.from_iterable(read_json(value, notes) for value in read_values(contents, MAX_WHOLE_BYTES))
    if _XML_START.match(start):
        from protocol.cards.formats.xml_cards import read_xml  # few need it, and it is slow to import

        return read_xml(io.BytesIO(_whole(contents).lstrip()))

    def included(name: str) -> str:
        if re.search(r"[/\\:\0]", name):
            raise BadInput(f"the set includes {quoted(name)}, which is not one of its own files")
        with beside(name) as other:
            return _text(other)

    text = _text(contents)
    if MSE_START.match(start):
        return read_mse(text, included)
    if DRAFTMANCER.search(text):
        return read_draftmancer(text, notes)
    return read_csv(without_cube_tutor_columns(text), file.columns)


def _whole(file: IO[bytes]) -> bytes:
    data = file.read(MAX_WHOLE_BYTES + 1)
    if len(data) > MAX_WHOLE_BYTES:
        raise BadInput(f"too large: the limit is {MAX_WHOLE_BYTES // 10**6} MB, except for a JSON list of cards")
    return data


def _text(file: IO[bytes]) -> str:
    from charset_normalizer import from_bytes

    decoded = from_bytes(_whole(file), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best()
    if decoded is None:
        raise BadInput("not text that we can read; save it as UTF-8")
    text = str(decoded)
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise BadInput(f"too large: the limit for a sheet or a list is {MAX_LINES:,} lines")
    return text
