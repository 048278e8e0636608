"""From records to cards: the one way in, whatever the kind of file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from protocol.cards import fields
from protocol.cards.card import Card
from protocol.cards.card_set import some
from protocol.cards.columns import SIZE_ROLES, Columns
from protocol.cards.fields import TICKS, Size, front
from protocol.cards.records import BACK_FACE, TOKEN, CardFile, Layout, LeftOut, Record
from protocol.cards.text import as_printed, keywords_in
from protocol.errors import quoted
from protocol.text import spot

SAMPLE = 1000
"""How many records are held to tell the columns from. The rest stream past."""

_IMPLIES_A_TYPE = re.compile(r"\b(?:enchant|spell|emblem|aura|equipment|saga|spacecraft|vehicle)s?\b", re.I)
_SUMMARY = re.compile(r"(?:(?:grand |sub)?totals?|sum|average|avg|mean|median|count):?", re.I)
_TOKEN = re.compile(r"\btokens?\b", re.I)
_BACK = re.compile(r"\bback\b|^b$", re.I)
_NIGHTBOUND = re.compile(r"(?:^|, )nightbound\b", re.I | re.M)


def read_records(
    records: Iterable[Record], file: CardFile, notes: list[str], layouts: list[Layout]
) -> Iterator[Card | LeftOut]:
    """A card, or the reason why not, for each record. What was assumed is added to `notes` and `layouts`."""
    records = iter(records)
    if not (sample := list(islice(records, SAMPLE))):
        return
    columns = Columns(sample, file)
    columns.check()
    layouts.append(columns.layout)
    reader = _Reader(columns, file)
    yield from map(reader.read, _whole(chain(sample, records), columns))
    notes += reader.notes()


def _whole(records: Iterator[Record], columns: Columns) -> Iterator[Record]:
    """A row with nothing but rules text continues the one above it."""
    label, held = columns.roles.get("text", ""), next(records)
    for record in records:
        if _filled(record, at_most=1) == [label]:
            held = held._replace(fields={**held.fields, label: f"{held.cell(label)}\n{record.cell(label)}"})
        else:
            yield held
            held = record
    yield held


def _filled(record: Record, at_most: int) -> list[str]:
    """The labels of the fields that hold anything, as far as the first one too many."""
    return list(islice(filter(record.fields.get, record.fields), at_most + 1))


class _Reader:
    """Reads one table's records in order, and remembers what it assumed."""

    def __init__(self, columns: Columns, file: CardFile) -> None:
        self.columns, self.dates = columns, file.dates
        self.under_tokens = False
        """Whether the last heading was "Tokens"."""
        self.unnamed = 0
        self.untyped: list[str] = []
        self.denied: dict[str, list[str]] = defaultdict(list)
        """By column, the cards that did not get an ability which it names."""
        self.beside_text = [*columns.stray_rules, *filter(None, [columns.roles.get("keywords")])]
        self.keywords_are_tags = any(map(self._repeats_its_text, columns.sample[:200]))
        """If keywords ever repeat the text, they only say what it is about, and it decides all that it mentions."""

    def read(self, record: Record) -> Card | LeftOut:
        if len(record.fields) > 1 and len(filled := _filled(record, at_most=1)) == 1:
            self.under_tokens = record.cell(filled[0]).lower().rstrip(":") in ("token", "tokens")
        cells = self._cells(record)
        size, type_line = self._size(cells), _type_line(cells)
        sized = bool(size.power or size.toughness or size.doubt)
        typed = bool(fields.read_types(type_line).types or _IMPLIES_A_TYPE.search(type_line))
        name = " ".join(front(cells.get("name", "")).split())
        if not name and (sized or typed):
            self.unnamed += 1
            name = f"Unnamed {self.unnamed}"
        colors, mana_value = fields.read_cost(cells.get("cost", ""))
        stated_value = fields.read_mana_value(cells.get("manavalue", ""))
        text = as_printed(self._text(record, cells), name)
        is_spell_with_text = typed and text and "Creature" not in fields.read_types(type_line).types
        card = Card(
            name=name,
            type_line=f"Creature {type_line}".strip() if sized and not typed else type_line,
            power=size.power,
            toughness=size.toughness,
            text=text,
            colors=colors or fields.read_colors(cells.get("color", "")),
            mana_value=mana_value if stated_value is None else stated_value,
            rarity=fields.read_rarity(cells.get("rarity", "")),
            listed_only=SIZE_ROLES.isdisjoint(cells) and not is_spell_with_text,
            size_doubt=size.doubt,
            size_is_a_date=size.dated,
        )
        if reason := record.left_out or self._why_not_a_card(card, record, cells.get("side", ""), sized, typed):
            return LeftOut(name or next(filter(None, map(record.cell, record.fields)), "")[:80], reason)
        if sized and not typed:
            self.untyped.append(name)
        for label in self.beside_text if card.is_creature else ():
            if not set(keywords_in(record.cell(label).replace(", ", "\n"))) <= set(card.abilities):
                self.denied[label].append(name)
        return card

    def notes(self) -> Iterator[str]:
        columns = self.columns
        has_text = columns.roles.keys() & {"text", "keywords"} or columns.ticks or columns.more_text
        if columns.has_sizes and not has_text:
            yield "There is no column of rules text, so no creature has abilities."
        if self.untyped:
            yield "Rows with a size and no card type were taken for creatures."
        if self.unnamed:
            yield 'Cards with no name are called "Unnamed 1" and so on.'
        for label, names in self.denied.items():
            yield f"The abilities under {quoted(label)} were not given to {some(names)}."

    def _cells(self, record: Record) -> dict[str, str]:
        return {role: record.cell(label) for role, label in self.columns.roles_in(record).items()}

    def _size(self, cells: Mapping[str, str]) -> Size:
        power, toughness = fields.read_number(cells.get("power", "")), fields.read_number(cells.get("toughness", ""))
        if power and toughness:
            return Size("", "") if power.lower() == "n/a" else Size(power, toughness)
        together = fields.read_size(cells.get("size") or cells.get("power", ""), self.dates)
        return together if together.power or together.dated or not (power or toughness) else Size(power, toughness)

    def _why_not_a_card(self, card: Card, record: Record, side: str, sized: bool, typed: bool) -> str:
        name = card.name.lower()
        if name.endswith((" token", "(token)")) or _TOKEN.search(f"{card.type_line} {card.rarity} {side}"):
            return TOKEN
        # Cards that only make tokens get such marks too, but they have a cost.
        if sized and not card.mana_value and (self.under_tokens or self._is_marked_as_token(record)):
            return TOKEN
        only_by_night = not card.mana_value and _NIGHTBOUND.search(card.text) and "daybound" not in card.text.lower()
        if only_by_night or _BACK.search(side) or name.endswith("(back)"):
            return BACK_FACE
        if not typed and sized and _SUMMARY.fullmatch(name):
            return "a total"
        if not (typed or sized or (name and card.listed_only)):
            return "it has neither a card type nor a size"
        return ""

    def _is_marked_as_token(self, record: Record) -> bool:
        marks = ((label.lower().rstrip("?"), record.cell(label).lower()) for label in self.columns.spare)
        return any(cell == "token" or (label in ("token", "is token") and cell in TICKS) for label, cell in marks)

    def _text(self, record: Record, cells: Mapping[str, str]) -> str:
        """The front face's, from all the fields that hold some of it."""
        name, text, keywords = cells.get("name", ""), cells.get("text", ""), self._keywords(record, cells)
        if "//" in name or "//" in cells.get("type", "") or "Transform" in keywords:
            return front(text)  # its keywords would be those of both faces
        for more in map(record.cell, self.columns.more_text):
            if more and not self._is_covered(more, text, name):
                text = f"{text}\n{more}".strip()
        added = "\n".join(keyword for keyword in keywords if not self._is_covered(keyword, text, name))
        return f"{added}\n{text}" if added else text

    def _keywords(self, record: Record, cells: Mapping[str, str]) -> list[str]:
        if not (cells.get("keywords") or self.columns.ticks):
            return []
        listed = (keyword.strip("[]'\" ") for keyword in re.split("[,;\n]", cells.get("keywords", "")))
        ticked = (label.rstrip("?") for label in self.columns.ticks if record.cell(label).lower() in TICKS)
        return list({keyword.lower(): keyword for keyword in (*listed, *ticked) if keyword}.values())

    def _repeats_its_text(self, record: Record) -> bool:
        cells = self._cells(record)
        beside = "\n".join([*self._keywords(record, cells), *map(record.cell, self.columns.more_text)])
        given = beside and set(keywords_in(cells.get("text", ""), cells.get("name", "")))
        return bool(given and given.intersection(keywords_in(beside)))

    def _is_covered(self, words: str, text: str, name: str) -> bool:
        """Whether the text says the same, or says when the creature has it."""
        if words.lower() not in text.lower():
            return False
        text = text.replace(name.partition(",")[0] or "~", "~")
        word = re.compile(rf"(?<!\w){re.escape(words)}(?!\w)", re.IGNORECASE)
        if self.keywords_are_tags:
            return bool(word.search(text))
        lines = text.splitlines()
        gains = (gain for line in lines for gain in spot("own gain", line) or ())
        return any(map(word.match, lines)) or any(map(word.search, gains))


def _type_line(cells: Mapping[str, str]) -> str:
    """Some files give the whole line, and its parts as well."""
    before, line, after = (" ".join(front(cells.get(role, "")).split()) for role in ("supertype", "type", "subtype"))
    if before not in line:
        line = f"{before} {line}".strip()
    return line if after in line.partition(" ")[2] else f"{line} — {after}"
