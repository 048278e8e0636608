"""What every kind of card file is turned into, before anything decides what its fields mean."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

TOKEN, BACK_FACE = "a token", "a back face"

DateOrder = Literal["month-first", "day-first"]


class Record(NamedTuple):
    """One row of a file: the front face's values, under the file's own labels."""

    fields: Mapping[str, Any]
    left_out: str = ""
    """Why it is not a card, where only the format can tell."""

    def cell(self, label: str) -> str:
        """A field as text. A list has a line for each item."""
        value = self.fields.get(label)
        if isinstance(value, str):
            return value.strip()
        if isinstance(value, list):
            return "\n".join(str(item) for item in value if isinstance(item, str | int))
        return "" if value is None or isinstance(value, dict) else str(value)


class LeftOut(NamedTuple):
    """A row of a file that gave no creature."""

    name: str
    reason: str


@dataclass(frozen=True)
class CardFile:
    """A file, and what it cannot always say for itself. Keeping it lets the user change that afterwards."""

    name: str
    contents: Path | bytes = field(repr=False)
    columns: Mapping[str, str] = field(default_factory=dict)
    """The user's choice of a column for some roles: its header, "column C", or "" for none."""
    dates: DateOrder | None = None
    """How to read a size that a spreadsheet saved as a date."""
    sheet: str | None = None
    """The one sheet of a workbook to read."""


class Layout(NamedTuple):
    """The columns that a file has, and the one that was taken for each role."""

    file: CardFile
    labels: tuple[str, ...]
    roles: Mapping[str, str]

    def __str__(self) -> str:
        return ", ".join(f'{role} = "{label}"' for role, label in self.roles.items())
