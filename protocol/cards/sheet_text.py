"""A row's rules text, from all the cells that hold some of it."""

import re
from collections.abc import Iterator

from protocol.cards.card import Card, front
from protocol.cards.columns import Row, Table
from protocol.cards.fields import TICKS
from protocol.rules.card_text import read_text
from protocol.text.keywords import find_ability

_SAMPLE = 200
_AT_THE_START_OR_GAINED = r"(?:^|(?:\b(?:this(?: creature)?|it|cardname)|~) (?:gets \S+ and )?(?:gains|has) [^.\n]*)"


def whole_rows(table: Table) -> Iterator[Row]:
    """A row with nothing but rules text continues the one above it."""
    column, held = table.roles.get("text"), None
    for row in table.rows:
        if held and column is not None and row[column] and sum(map(bool, row)) == 1:
            held[column] = f"{held[column]}\n{row[column]}".strip()
            continue
        if held:
            yield held
        held = list(row)
    if held:
        yield held


class SheetText:
    """A column of keywords may give a card its abilities, or may only tag what the text is about.

    It is one of tags if it ever repeats an ability that the text gives. Then the text decides all that it mentions.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self.ticks = {each: table.header[each] for each in table.spare if find_ability(table.header[each].rstrip("?"))}
        self.beside = [*table.stray_abilities, *(each for role, each in table.roles.items() if role == "keywords")]
        self.are_tags = any(self._repeats(row) for row in table.rows[:_SAMPLE])

    def of(self, row: Row) -> str:
        """The front face's."""
        name, text, listed = self._cell(row, "name"), self._cell(row, "text"), self._keywords(row)
        if "//" in name + self._cell(row, "type") or "Transform" in listed:
            return front(text)  # its keywords would be those of both faces
        for more in (row[column] for column in self.table.more_text):
            if more and not self._is_covered(more, text, name):
                text = f"{text}\n{more}".strip()
        keywords = ", ".join(each for each in listed if not self._is_covered(each, text, name))
        return f"{keywords}\n{text}".strip()

    def passed_over(self, row: Row, card: Card) -> Iterator[str]:
        """The labels of the columns that name an ability which the row's card did not get."""
        for column in self.beside:
            if (named := read_text(row[column], "").abilities) and not set(named) <= set(card.abilities):
                yield self.table.labels[column]

    def _cell(self, row: Row, role: str) -> str:
        return row[self.table.roles[role]] if role in self.table.roles else ""

    def _keywords(self, row: Row) -> list[str]:
        listed = (each.strip("[]'\" ") for each in re.split("[,;\n]", self._cell(row, "keywords")))
        ticked = (header.rstrip("?") for column, header in self.ticks.items() if row[column].lower() in TICKS)
        return list({each.lower(): each for each in (*listed, *ticked) if each}.values())

    def _repeats(self, row: Row) -> bool:
        beside = "\n".join([*self._keywords(row), *(row[column] for column in self.table.more_text)])
        given = beside and set(read_text(self._cell(row, "text"), self._cell(row, "name")).abilities)
        return bool(given and given.intersection(read_text(beside, "").abilities))

    def _is_covered(self, words: str, text: str, name: str) -> bool:
        """Whether the text says the same, or says when the creature has it."""
        if words.lower() not in text.lower():
            return False
        text = text.replace(name.partition(",")[0] or "~", "~")
        before = "" if self.are_tags else _AT_THE_START_OR_GAINED
        return bool(re.search(rf"{before}(?<!\w){re.escape(words)}(?!\w)", text, re.IGNORECASE | re.MULTILINE))
