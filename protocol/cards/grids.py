"""Rows of text from CSV and xlsx files."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from itertools import islice
from typing import Any
from zipfile import ZipFile

from protocol.cards.columns import Row, Table
from protocol.errors import BadInput

MAX_COLUMNS = 256
MAX_CELLS = 3_000_000
MAX_UNPACKED_BYTES = 50_000_000

_COUNTED = re.compile(r"\d+x?\t[^\t\n]+(?:\n|$)")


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


def read_csv(text: str, columns: Mapping[str, str]) -> Table | None:
    """The table in `text`, by whichever separator gives the clearest header. None if it is a plain list."""

    def rows(separator: str, end: int | None = None) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text[:end], newline=""), delimiter=separator, skipinitialspace=True)

    def sample(separator: str) -> Table:
        top = [row[:MAX_COLUMNS] for row in islice(rows(separator, 100_000), 200) if any(row)]
        return Table(top or [[]], columns)

    def merit(table: Table) -> tuple[int, int]:
        """The roles that the header names, and the number of cells that nearly every row has."""
        return table.clarity, sorted(map(len, table.all_rows))[len(table.all_rows) // 4]

    try:
        separator, top = max(((each, sample(each)) for each in "|;,\t"), key=lambda each: merit(each[1]))
        clarity, width = merit(top)
        if clarity < 2 and (width < (3 if separator == "," else 2) or _COUNTED.match(text)):  # names have commas
            return None
        _refuse_open_quote(text, separator)
        body, last = rows(separator), len(top.all_rows[top.header_at]) - 1
        if top.roles.get("text") == last:  # typed by hand, it may hold separators without quotation marks
            body = ([*row[:last], f"{separator} ".join(filter(None, row[last:]))] for row in body)
        return Table(filled, columns) if (filled := _filled(body)) else None
    except csv.Error as error:
        raise BadInput(f"cannot be read as CSV: {error}") from None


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


def read_xlsx(data: bytes, notes: list[str]) -> dict[str, list[Row]]:
    """The rows of each visible sheet, by title."""
    from openpyxl import load_workbook

    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise BadInput(f"too large: a workbook may unpack to {MAX_UNPACKED_BYTES // 10**6} MB at most")
        with warnings.catch_warnings(action="ignore"):  # about styles and charts, which we do not read
            sheets = {}
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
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
