"""Telling which column of a sheet holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from protocol.cards.card import key_of
from protocol.errors import BadInput, quoted, unknown
from protocol.rules.card_text import read_text

Row = Sequence[str]

#: What a column can hold, and the headers that say so, surest first. Headers are compared by letters and digits.
ROLES = {
    "name": "name cardname creaturename card cardtitle title creature",
    "size": "pt powertoughness powerandtoughness powtou powtough powtgh ptloyalty stats statline size",
    "power": "power pow pwr p attack atk",
    "toughness": "toughness tough toughn tou tgh t defense def",
    "text": "rulestext ruletext oracletext cardtext rules oracle text textbox abilitytext abilities ability "
    "effect effects rulestext1 rules1 text1 ability1 effect1 desc description",
    "keywords": "keywords keyword",
    "type": "typeline cardtype cardtypes type types fulltype maintype",
    "supertype": "supertype supertypes super",
    "subtype": "subtype subtypes creaturetype creaturetypes tribe race sub",
    "cost": "manacost castingcost cost mana mc",
    "manavalue": "manavalue mv cmc convertedmanacost",
    "color": "color colors colour colours",
    "rarity": "rarity rar",
    "side": "side face layout",
}
_RANKS = {header: (role, rank) for role, headers in ROLES.items() for rank, header in enumerate(headers.split())}
_MORE_TEXT = re.compile(r"abilities|ability|(?:ability|keyword|rules|text|rulestext|effect)\d")
_SECOND_FACE = re.compile(r"(?:name|type|pt|power)2")
_SIZE = r"[\d*]+ ?/ ?[\d*]+"
_TALLY = re.compile(r"count|quantity|qty|copies|number|rating|rank|picks|score|price|#|\bid\b", re.I)
_DECISIVE = ("name", "size", "power", "toughness", "text")
_HEADER_WITHIN = 50


class UnclearColumns(BadInput):
    """A sheet whose columns we cannot tell apart. Naming them with `columns` settles it."""

    def __init__(self, problem: str, table: Table) -> None:
        self.problem = problem
        self.found = table.labels
        self.guesses = {role: table.labels[column] for role, column in table.roles.items()}
        super().__init__(
            f"{problem}. The columns are: {', '.join(self.found[:40])}. Say which is which, as in "
            f'--column text=Desc or columns={{"text": "Desc"}}; the roles are {", ".join(ROLES)}'
        )


def _plain(header: str) -> str:
    """A header without its punctuation, or a remark in brackets. That of a back face's column stays apart."""
    return re.sub(r"^front\b|\bfront$|(?<=\w) ?\((?!back).*|[\W_]", "", key_of(header[:80].replace("//", "")))


def _letter(column: int) -> str:
    return (_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


@dataclass(frozen=True)
class Table:
    """Rows under a header, which may have a title above it.

    Args:
        chosen: The user's own choice of a column for some roles: its header, "column C", or "" for none.
    """

    all_rows: Sequence[Row]
    chosen: Mapping[str, str]

    def _score(self, row: Row) -> int:
        headers = set(map(_plain, row))
        roles = {_RANKS[header][0] for header in headers if header in _RANKS}
        names_among_others = "name" in headers and len(headers) > 1 and not any(cell.endswith(":") for cell in row)
        return (
            len(roles) + names_among_others + sum(_plain(label) in headers for label in self.chosen.values() if label)
        )

    @cached_property
    def header_at(self) -> int:
        """The row that names the most roles, or else the first of the fullest; -1 if that is already a card."""
        top = self.all_rows[:_HEADER_WITHIN]
        scores = [self._score(row) for row in top]
        if max(scores) < 2:
            scores = [sum(map(bool, row)) for row in top]
            if any(re.fullmatch(_SIZE, cell) for cell in top[scores.index(max(scores))]):
                return -1
        return scores.index(max(scores))

    @property
    def clarity(self) -> int:
        """How many roles the header names."""
        return self._score(self.header)

    @cached_property
    def header(self) -> Row:
        row = self.all_rows[self.header_at] if self.header_at >= 0 else []
        return [*row, *[""] * (max(map(len, self.all_rows)) - len(row))]

    @cached_property
    def rows(self) -> list[Row]:
        """Those below the header, leaving out repeats of it."""
        width = len(self.header)
        padded = ([*row, *[""] * (width - len(row))] for row in self.all_rows[self.header_at + 1 :])
        return [row for row in padded if row != self.header]

    @cached_property
    def labels(self) -> list[str]:
        """What to call each column: its header, or its letter where that is blank or repeated."""
        plain = list(map(_plain, self.header))
        return [
            " ".join(header.split())[:80] if name and plain.count(name) == 1 else f"column {_letter(column)}"
            for column, (header, name) in enumerate(zip(self.header, plain, strict=True))
        ]

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows if row[column]]

    @cached_property
    def roles(self) -> dict[str, int]:
        """The column for each role that has one. An empty column gives way to one that is filled in."""
        roles = {role: self._find(role, label) for role, label in self.chosen.items() if label}
        candidates = sorted(
            (not self.cells(column), _RANKS[header][::-1], column)
            for column, header in enumerate(map(_plain, self.header))
            if header in _RANKS and column not in roles.values()
        )
        for _, (_, role), column in candidates:
            if role not in self.chosen:
                roles.setdefault(role, column)
        return roles

    def _find(self, role: str, label: str) -> int:
        if role not in ROLES:
            raise unknown("column role", role, ROLES)
        for column, own in enumerate(self.labels):
            if _plain(label) in (_plain(own), f"column{_letter(column).lower()}"):
                return column
        raise unknown("column", label, self.labels)

    @cached_property
    def spare(self) -> list[int]:
        return [column for column in range(len(self.header)) if column not in self.roles.values()]

    @cached_property
    def _front(self) -> dict[int, str]:
        """The spare columns, but for another face's: those headed "back", or "Text 2" beside a "Name 2"."""
        headers = list(map(_plain, self.header))
        other = re.compile(r"\bback\b|2\W*$" if any(map(_SECOND_FACE.fullmatch, headers)) else r"\bback\b", re.I)
        return {each: headers[each] for each in self.spare if not other.search(self.header[each])}

    @cached_property
    def more_text(self) -> list[int]:
        """Columns such as "Ability 2", which add to the rules text."""
        return [
            column
            for column, header in self._front.items()
            if _MORE_TEXT.fullmatch(header) or (header == "evasion" and self.gives_abilities(column))
        ]

    @cached_property
    def stray_abilities(self) -> list[int]:
        """The columns that name abilities, and are not read."""
        return [each for each in self._front if each not in self.more_text and self.gives_abilities(each)]

    def gives_abilities(self, column: int) -> bool:
        return any(read_text(cell, "").abilities for cell in self.cells(column)[:200])

    @property
    def has_sizes(self) -> bool:
        return not self.roles.keys().isdisjoint(("size", "power", "toughness"))

    def check(self) -> None:
        """Raise `UnclearColumns` rather than read the sheet in a way that its own cells put in doubt."""
        if problem := self._missing() or self._twins() or self._stray_text():
            raise UnclearColumns(problem, self)

    def _missing(self) -> str:
        roles = self.roles
        if "name" not in roles:
            return "no column is headed as the card's name"
        if "size" in roles or ("power" in roles and "toughness" in roles):
            return ""
        if "power" in roles and any("/" in cell for cell in self.cells(roles["power"])):
            return ""
        if self.has_sizes:
            return f"no column is headed as {'toughness' if 'power' in roles else 'power'}"
        if "size" not in self.chosen and (self._spare_like(_SIZE) or self._spare_like(r"1?\d|\*") > 1):
            return "no column is headed as power and toughness"
        return ""

    def _spare_like(self, pattern: str) -> int:
        """How many unused columns are mostly like this."""
        columns = (self.cells(column)[:200] for column in self.spare if not _TALLY.search(self.header[column]))
        return sum(2 * sum(bool(re.fullmatch(pattern, cell)) for cell in cells) > len(cells) for cells in columns)

    def _twins(self) -> str:
        for role, column in self.roles.items():
            for other in self.spare if role in _DECISIVE and role not in self.chosen else ():
                same_header = _plain(self.header[other]) == _plain(self.header[column])
                if same_header and self.cells(other) not in ([], self.cells(column)):
                    return (
                        f"{self.labels[column]} and {self.labels[other]} are both headed {quoted(self.header[other])}"
                    )
        return ""

    def _stray_text(self) -> str:
        used = [*self.more_text, *(self.roles[role] for role in ("text", "keywords") if role in self.roles)]
        if self.has_sizes and "text" not in self.chosen and not any(map(self.gives_abilities, used)):
            for column in self.stray_abilities:
                return f"{quoted(self.labels[column])} holds abilities, but is not headed as rules text"
        return ""
