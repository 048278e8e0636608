"""Tables for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from protocol.analysis.charted import Row
from protocol.analysis.matchups import Result
from protocol.cards.card_set import CardSet

_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV. Text that a spreadsheet would run as a formula is led by an apostrophe, and so stays text."""
    text = io.StringIO()
    text.write("\ufeff")  # or Excel misreads accents
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def matrix_rows(cards: CardSet, matrix: Iterable[Iterable[Result]]) -> Iterator[Row]:
    """A header of blockers, then a row for each attacker."""
    yield "Attacker", *(card.name for card in cards)
    for card, row in zip(cards, matrix, strict=True):
        yield card.name, *row
