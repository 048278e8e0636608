"""Cards from the rows of a spreadsheet."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from protocol.cards import fields
from protocol.cards.card import Card, front
from protocol.cards.card_set import some
from protocol.cards.columns import Row, Table
from protocol.cards.fields import DateOrder, Size
from protocol.cards.name_lists import read_names
from protocol.errors import BadInput, quoted, unknown

_CARD_TYPE = re.compile(
    r"\b(?:creature|artifact|enchant(?:ment)?|land|planeswalker|battle|instant|sorcery|spell|emblem|"
    r"aura|equipment|saga|spacecraft|vehicle)s?\b",
    re.I,
)
_SUMMARY = re.compile(r"(?:(?:grand |sub)?totals?|sum|average|avg|mean|median|count):?", re.I)
_TOKEN = re.compile(r"\btokens?\b", re.I)


@dataclass(frozen=True)
class SheetOptions:
    """What a sheet cannot always say for itself."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """A header for each role that needs one."""
    dates: DateOrder | None = None
    """How to read a size that a spreadsheet saved as a date."""
    sheet: str | None = None
    """The one sheet of a workbook to read."""


def read_workbook(sheets: Mapping[str, list[Row]], options: SheetOptions, notes: list[str]) -> Iterator[Card]:
    """Every sheet that holds cards. Those of names alone count only where none has sizes."""
    if options.sheet is not None:
        if options.sheet not in sheets:
            raise unknown("sheet", options.sheet, sheets)
        sheets = {options.sheet: sheets[options.sheet]}
    tables = {title: Table(rows, options.columns) for title, rows in sheets.items() if rows}
    if not tables:
        raise BadInput("the workbook is empty")
    plausible = {title: table for title, table in tables.items() if table.clarity > 1 or len(tables) == 1}
    if len(plausible) > 1:
        plausible = {
            title: table for title, table in plausible.items() if title.strip().lower() not in ("token", "tokens")
        }
    sized = {title: table for title, table in plausible.items() if table.has_sizes and "name" in table.roles}
    wanted = sized or plausible or dict([max(tables.items(), key=lambda each: len(each[1].all_rows))])
    if len(tables) > 1:
        notes.append(f"Sheets read: {', '.join(map(quoted, wanted))}.")
    if unread := [quoted(title) for title in tables if title not in wanted]:
        notes.append(f"Sheets left out, as tokens or as having no names with sizes: {', '.join(unread)}.")
    for table in wanted.values():
        if len(table.header) == 1:
            yield from read_names("\n".join(row[0] for row in table.all_rows))
        else:
            yield from read_table(table, options, notes)


def read_table(table: Table, options: SheetOptions, notes: list[str]) -> Iterator[Card]:
    table.check()
    used = ", ".join(f"{role} = {quoted(table.labels[column])}" for role, column in table.roles.items())
    remarks = {f"Columns read: {used}.": None}
    if table.has_sizes and "text" not in table.roles:
        remarks["There is no column of rules text, so no creature has abilities."] = None
    unnamed, passed_over = 0, list[str]()
    for row in table.rows:
        cells = {role: row[column] for role, column in table.roles.items()}
        size = _size(cells, options.dates)
        type_line = " ".join(filter(None, (front(cells.get(role, "")) for role in ("supertype", "type", "subtype"))))
        rarity = fields.read_rarity(cells.get("rarity", ""))
        name, side = " ".join(front(cells["name"]).split()), cells.get("side", "").lower()
        if _TOKEN.search(f"{type_line} {rarity} {side}") or name.lower().endswith(" token") or side in ("back", "b"):
            continue
        if table.has_sizes and not _CARD_TYPE.search(type_line):
            if not any(size) or _SUMMARY.fullmatch(name):
                passed_over += filter(None, [name])
                continue
            remarks["Rows with a size and no card type were taken for creatures."] = None
            type_line = f"Creature {type_line}"
        if not name and any(size):
            remarks['Rows with a size and no name are called "Unnamed 1" and so on.'] = None
            name = f"Unnamed {(unnamed := unnamed + 1)}"
        if name:
            colors, mana_value = fields.read_cost(cells.get("cost", ""))
            stated = fields.read_mana_value(cells.get("manavalue", ""))
            yield Card(
                name,
                type_line,
                size.power,
                size.toughness,
                _text(cells, [row[column] for column in table.more_text]),
                colors or fields.read_colors(cells.get("color", "")),
                mana_value if stated is None else stated,
                rarity,
                listed_only=not table.has_sizes,
                size_doubt=size.doubt,
            )
    if passed_over:
        remarks[f"Rows left out, as totals or as having neither a card type nor a size: {some(passed_over)}."] = None
    notes += [remark for remark in remarks if remark not in notes]


def _size(cells: Mapping[str, str], dates: DateOrder | None) -> Size:
    power, toughness = (fields.read_number(cells.get(role, "")) for role in ("power", "toughness"))
    if power and toughness:
        return Size("", "") if power.lower() == "n/a" else Size(power, toughness)
    together = fields.read_size(cells.get("size") or cells.get("power", ""), dates)
    return together if together.power or not (power or toughness) else Size(power, toughness)


def _text(cells: Mapping[str, str], extras: list[str]) -> str:
    """The front face's text. Keywords from other columns are added unless the text already speaks of them."""
    text = cells.get("text", "")
    mentioned = text.lower()
    if "//" in cells["name"] + cells.get("type", ""):
        text = front(text)
    for extra in filter(None, extras):
        items = [item.strip() for item in re.split("[,;]", extra)]
        fresh = [item for item in items if item.lower() not in mentioned]
        text = f"{extra if fresh == items else ', '.join(fresh)}\n{text}"
    return text.strip()
