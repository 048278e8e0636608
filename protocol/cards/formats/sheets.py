"""CSV and xlsx files: rows under a header, which may have a title above it."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import islice, zip_longest
from typing import IO, Any

from protocol.cards.columns import SIZE, SIZE_ROLES, column_letter, plain, role_of
from protocol.cards.formats.name_lists import read_names
from protocol.cards.records import TOKEN, CardFile, Record
from protocol.errors import BadInput, quoted, unknown

MAX_COLUMNS = 256
MAX_CELLS = 3_000_000

Row = Sequence[str]

_HEADER_WITHIN = 50
_COUNTED = re.compile(r"\d+x?\t[^\t\n]+(?:\n|$)")


class _Sheet:
    """Rows, and which of them is the header."""

    def __init__(self, rows: Sequence[Row], chosen: Mapping[str, str]) -> None:
        self.rows = rows
        top = rows[:_HEADER_WITHIN]
        scores = [_clarity(row, chosen) for row in top]
        self.clarity = max(scores)
        if self.clarity < 2:  # then it is the first of the fullest rows, unless that is already a card
            scores = [sum(map(bool, row)) for row in top]
        at = scores.index(max(scores))
        headless = self.clarity < 2 and any(re.fullmatch(SIZE, cell) for cell in top[at])
        self.header, self.body = ([], rows) if headless else (top[at], rows[at + 1 :])
        self.roles = [role_of(cell) for cell in self.header]

    @property
    def has_cards(self) -> bool:
        return "name" in self.roles and not SIZE_ROLES.isdisjoint(self.roles)

    def records(self, left_out: str = "") -> Iterator[Record]:
        """A column whose header is blank or repeated is told apart by its letter."""
        width = max(map(len, self.rows))
        if width == 1:
            yield from read_names("\n".join(row[0] for row in self.rows))
            return
        headers = [" ".join(cell.split())[:80] for cell in self.header] + [""] * (width - len(self.header))
        labels = []
        for at, header in enumerate(headers):
            letter = f"column {column_letter(at)}"
            labels.append(letter if not header else f"{header} ({letter})" if headers.count(header) > 1 else header)
        for row in self.body:
            if row != self.header:
                yield Record(dict(zip_longest(labels, row, fillvalue="")), left_out)


def _clarity(row: Row, chosen: Mapping[str, str]) -> int:
    """How much a row looks like a header: mostly, how many roles it names."""
    headers = set(map(plain, row))
    name_among_others = "name" in headers and len(headers) > 1 and not any(cell.endswith(":") for cell in row)
    named_by_user = sum(plain(label) in headers for label in chosen.values() if label)
    return len(set(filter(None, map(role_of, row)))) + name_among_others + named_by_user


def _filled(rows: Iterable[Iterable[str]]) -> list[Row]:
    """The rows that hold anything, without the blanks at their ends."""
    kept: list[Row] = []
    width = 0
    for cells in rows:
        row = [cell.strip() for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            kept.append(row)
            width = max(width, len(row))
            if width > MAX_COLUMNS or width * len(kept) > MAX_CELLS:
                raise BadInput(f"too large: the limit for a sheet is {MAX_COLUMNS} columns and {MAX_CELLS:,} cells")
    return kept


def read_csv(text: str, chosen: Mapping[str, str]) -> Iterator[Record]:
    """The rows in `text`, by whichever separator gives the clearest header. With none, it is a list of names."""

    def rows(separator: str, end: int | None = None) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text[:end], newline=""), delimiter=separator, skipinitialspace=True)

    def sample(separator: str) -> _Sheet:
        top = [row[:MAX_COLUMNS] for row in islice(rows(separator, 100_000), 200) if any(row)]
        return _Sheet(top or [[]], chosen)

    def merit(separator: str) -> tuple[int, int]:
        """The roles that the header names, and the number of cells that nearly every row has."""
        top = sample(separator)
        return top.clarity, sorted(map(len, top.rows))[len(top.rows) // 4]

    try:
        separator = max("|;,\t", key=merit)
        clarity, width = merit(separator)
        body, roles = rows(separator), sample(separator).roles
        narrow = width < (3 if separator == "," and "size" not in roles else 2)  # names have commas
        if clarity < 2 and (narrow or _COUNTED.match(text)):
            return read_names(text)
        _refuse_open_quote(text, separator)
        if roles[-1:] == ["text"]:  # typed by hand, it may hold separators without quotation marks
            last = len(roles) - 1
            body = ([*row[:last], f"{separator} ".join(filter(None, row[last:]))] for row in body)
        return _Sheet(filled, chosen).records() if (filled := _filled(body)) else iter(())
    except csv.Error as error:
        raise BadInput(f"cannot be read as CSV: {error}") from None


def read_xlsx(contents: IO[bytes], file: CardFile, notes: list[str]) -> Iterator[Iterator[Record]]:
    """Every sheet that holds cards. Those of names alone count only where none has sizes."""
    found = _worksheets(contents, notes)
    if file.sheet is not None:
        if file.sheet not in found:
            raise unknown("sheet", file.sheet, found)
        found = {file.sheet: found[file.sheet]}
    sheets = {title: _Sheet(rows, file.columns) for title, rows in found.items() if rows}
    if not sheets:
        raise BadInput("the workbook is empty")
    headed = [title for title, sheet in sheets.items() if sheet.clarity > 1]
    longest = max(sheets, key=lambda title: len(sheets[title].rows))
    wanted = [title for title in headed if sheets[title].has_cards] or headed or [longest]
    if len(sheets) > 1:
        notes.append(f"Sheets read: {', '.join(map(quoted, wanted))}.")
    if unread := [quoted(title) for title in sheets if title not in wanted]:
        notes.append(f"Sheets left out, as having no names with sizes: {', '.join(unread)}.")
    for title in wanted:
        of_tokens = len(wanted) > 1 and title.strip().lower() in ("token", "tokens")
        yield sheets[title].records(TOKEN if of_tokens else "")


def _refuse_open_quote(text: str, separator: str) -> None:
    """A quotation mark that is not closed would swallow the cards below it, as far as the next one."""
    lines = io.StringIO(re.sub('" +', '"', text), newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            if next(reader, None) is None:
                return
        except csv.Error as error:
            if reader.line_num > line or "end of data" in str(error):
                raise BadInput(f"line {line} opens a quotation mark that is never closed") from None


def _worksheets(file: IO[bytes], notes: list[str]) -> dict[str, list[Row]]:
    """The rows of each visible sheet, by title."""
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and charts, which we do not read
            sheets = {}
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs state them wrongly
                    sheets[sheet.title] = _filled(_worksheet_rows(sheet.rows))
                else:
                    notes.append(f'The hidden sheet "{sheet.title}" was left out.')
            return sheets
    except BadInput:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged file sets off
        raise BadInput(f"cannot be read as an xlsx workbook ({str(error)[:120]}); save it as xlsx or CSV") from None


def _worksheet_rows(rows: Iterable[tuple[Any, ...]]) -> Iterator[Iterable[str]]:
    """A few bytes can stand for a great many empty cells, so these count too."""
    spanned = 0
    for row in rows:
        if (spanned := spanned + len(row) + 10) > 10 * MAX_CELLS:
            raise BadInput("too large: a sheet spans too many cells; delete its empty rows and columns")
        yield map(_shown, row[:MAX_COLUMNS])


def _shown(cell: Any) -> str:
    """A cell's text. A "3/2" that became a date is given back where its format still tells the order."""
    value = cell.value
    if not isinstance(value, date):
        return "" if value is None else str(value).replace("_x000D_", "")
    if order := re.fullmatch(r"(mm?\\?/dd?|dd?\\?/mm?)(?:;@)?", cell.number_format.lower()):
        return f"{value.month}/{value.day}" if order[0][0] == "m" else f"{value.day}/{value.month}"
    return f"{value:%Y-%m-%d}"
