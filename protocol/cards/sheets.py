"""Cards from the rows of a spreadsheet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from protocol.cards import fields
from protocol.cards.card import Card, front
from protocol.cards.card_set import some
from protocol.cards.columns import Row, Table
from protocol.cards.fields import DateOrder, Size
from protocol.cards.name_lists import read_names
from protocol.cards.sheet_text import SheetText, whole_rows
from protocol.errors import BadInput, quoted, unknown

COLUMNS_READ = "Columns read"
"""How the one note that every sheet has begins."""

_CARD_TYPE = re.compile(
    r"\b(?:creature|artifact|enchant(?:ment)?|land|planeswalker|battle|instant|sorcery|spell|emblem|"
    r"aura|equipment|saga|spacecraft|vehicle)s?\b",
    re.I,
)
_SUMMARY = re.compile(r"(?:(?:grand |sub)?totals?|sum|average|avg|mean|median|count):?", re.I)
_VESSEL = re.compile(r"vehicle|spacecraft", re.I)
_BACK = re.compile(r"\bback\b|^b$", re.I)
_TOKENS = ("token", "tokens")
_NIGHTBOUND = re.compile(r"(?:^|, )nightbound\b", re.I | re.M)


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
        plausible = {title: table for title, table in plausible.items() if title.strip().lower() not in _TOKENS}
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
    remarks = {f"{COLUMNS_READ}: {used}.": None}
    texts = SheetText(table)
    if table.has_sizes and table.roles.keys().isdisjoint(("text", "keywords")) and not (texts.ticks or table.more_text):
        remarks["There is no column of rules text, so no creature has abilities."] = None
    left_out: dict[str, list[str]] = defaultdict(list)
    passed_over: dict[str, list[str]] = defaultdict(list)
    unnamed, heading = 0, ""
    for row in whole_rows(table):
        if len(filled := list(filter(None, row))) == 1:
            heading = filled[0].lower().rstrip(":")
        cells = {role: row[column] for role, column in table.roles.items()}
        card = _card(cells, texts.of(row), options.dates, not table.has_sizes)
        sized = card.power or card.toughness or card.size_doubt
        typed = _CARD_TYPE.search(card.type_line)
        if fields.is_token(card.name, card.type_line, card.rarity, cells.get("side", "")) or (
            sized and not card.mana_value and (heading in _TOKENS or _marked_as_token(table, row))
        ):
            left_out["tokens"].append(card.name)
        elif _is_back(card, cells.get("side", "")):
            left_out["back faces"].append(card.name)
        elif table.has_sizes and not typed and (not sized or _SUMMARY.fullmatch(card.name)):
            left_out["totals, or as having neither a card type nor a size"].append(card.name)
        elif card.name or sized:
            if sized and not typed:
                remarks["Rows with a size and no card type were taken for creatures."] = None
                card = replace(card, type_line=f"Creature {card.type_line}")
            if not card.name:
                remarks['Rows with a size and no name are called "Unnamed 1" and so on.'] = None
                card = replace(card, name=f"Unnamed {(unnamed := unnamed + 1)}")
            if card.power and card.toughness and not card.is_creature and not _VESSEL.search(card.type_line):
                left_out["having a size, but a type that is not creature"].append(card.name)
            for label in texts.passed_over(row, card) if card.is_creature else ():
                passed_over[label].append(card.name)
            yield card
    for label, names in passed_over.items():
        remarks[f"The abilities under {quoted(label)} were not given to {some(names)}."] = None
    for reason, names in left_out.items():
        if any(names):
            remarks[f"Rows left out as {reason}: {some(list(filter(None, names)))}."] = None
    notes += [remark for remark in remarks if remark not in notes]


def _is_back(card: Card, side: str) -> bool:
    """Only a back face has nightbound without daybound."""
    nocturnal = _NIGHTBOUND.search(card.text) and "daybound" not in card.text.lower() and not card.mana_value
    return bool(_BACK.search(side) or card.name.lower().endswith("(back)") or nocturnal)


def _marked_as_token(table: Table, row: Row) -> bool:
    """By a column that has no role. Cards that only make tokens get such marks too, but they have a cost."""
    marks = ((table.header[column].lower().rstrip("?"), row[column].lower()) for column in table.spare)
    return any(cell == "token" or (header in ("token", "is token") and cell in fields.TICKS) for header, cell in marks)


def _card(cells: Mapping[str, str], text: str, dates: DateOrder | None, listed_only: bool) -> Card:
    size = _size(cells, dates)
    colors, mana_value = fields.read_cost(cells.get("cost", ""))
    stated = fields.read_mana_value(cells.get("manavalue", ""))
    return Card(
        " ".join(front(cells["name"]).split()),
        " ".join(filter(None, (front(cells.get(role, "")) for role in ("supertype", "type", "subtype")))),
        size.power,
        size.toughness,
        text,
        colors or fields.read_colors(cells.get("color", "")),
        mana_value if stated is None else stated,
        fields.read_rarity(cells.get("rarity", "")),
        listed_only,
        size.doubt,
    )


def _size(cells: Mapping[str, str], dates: DateOrder | None) -> Size:
    power, toughness = (fields.read_number(cells.get(role, "")) for role in ("power", "toughness"))
    if power and toughness:
        return Size("", "") if power.lower() == "n/a" else Size(power, toughness)
    together = fields.read_size(cells.get("size") or cells.get("power", ""), dates)
    return together if together.power or not (power or toughness) else Size(power, toughness)
