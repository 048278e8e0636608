"""Telling which field of a file's records is the name, the size or the text, or else asking.

A field's label decides its role. Its values only ever raise a doubt, and a doubt becomes a question to the user.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from protocol.cards.fields import key_of, read_types
from protocol.cards.records import CardFile, Layout, Record
from protocol.cards.text import keywords_in, reads_as_rules
from protocol.errors import BadInput, quoted, unknown

#: What a column can hold, and the labels that say so, surest first. Labels are compared by letters and digits.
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
    "color": "color colors colour colours cardcolor",
    "rarity": "rarity rar",
    "side": "side face layout shape",
}
SIZE_ROLES = frozenset(("size", "power", "toughness"))
SIZE = r"[\d*]+ ?/ ?[\d*]+"

_RANKS = {label: (rank, role) for role, labels in ROLES.items() for rank, label in enumerate(labels.split())}
_MORE_TEXT = re.compile(r"abilities|ability|specialtext|(?:ability|keyword|rules|text|rulestext|effect)\d")
_SECOND_FACE = re.compile(r"(?:name|cardname|type|pt|power)2")
_NEVER_RULES = re.compile(r"flavou?r|original|printed|artist|ur[il]|link", re.I)
_TALLY = re.compile(r"count|quantity|qty|copies|number|rating|rank|picks|score|price|#|\bid\b", re.I)
_DECISIVE = ("name", "size", "power", "toughness", "text")
_ENOUGH_CELLS, _ENOUGH_TO_READ = 200, 50


class UnclearColumns(BadInput):
    """A file whose columns we cannot tell apart. Naming them with `columns` settles it."""

    def __init__(self, problem: str, layout: Layout) -> None:
        self.problem, self.layout = problem, layout
        super().__init__(
            f"{problem}. The columns are: {', '.join(layout.labels[:40])}. Say which is which, as in "
            f'--column text=Desc or columns={{"text": "Desc"}}; the roles are {", ".join(ROLES)}'
        )


@lru_cache(maxsize=4096)
def plain(label: str) -> str:
    """A label without its punctuation, or a remark in brackets. That of a back face's column stays apart."""
    return re.sub(r"^front\b|\bfront$|(?<=\w) ?\((?!back).*|[\W_]", "", key_of(label[:80].replace("//", "")))


def role_of(label: str) -> str:
    return _RANKS.get(plain(label), (0, ""))[1]


def column_letter(column: int) -> str:
    return (column_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class Columns:
    """The roles of a file's fields, as told from a sample of its records."""

    def __init__(self, sample: Sequence[Record], file: CardFile) -> None:
        self.sample = sample
        self.labels = tuple(dict.fromkeys(label for record in sample for label in record.fields))
        self.chosen = {role: label and self._find(label) for role, label in file.columns.items()}
        for role in self.chosen.keys() - ROLES.keys():
            raise unknown("column role", role, ROLES)
        self._cells = lru_cache(None)(self._find_cells)
        self._roles = lru_cache(4096)(self._find_roles)
        self.roles = self._roles(self.labels)
        self.layout = Layout(file, self.labels, self.roles)
        used = {label for record in sample for label in self.roles_in(record).values()}
        self.spare = [label for label in self.labels if label not in used]

    def roles_in(self, record: Record) -> Mapping[str, str]:
        """The label for each role. A sheet's rows all agree, but JSON objects need not have the same keys."""
        return self._roles(tuple(record.fields))

    def _find_roles(self, labels: Iterable[str]) -> dict[str, str]:
        """An empty column gives way to one that is filled in."""
        roles = {role: label for role, label in self.chosen.items() if label and label in labels}
        known = [label for label in labels if role_of(label) and label not in roles.values()]
        for label in sorted(known, key=lambda label: (not self._cells(label), _RANKS[plain(label)])):
            if self.chosen.get(role_of(label)) != "":
                roles.setdefault(role_of(label), label)
        return {role: roles[role] for role in ROLES if role in roles}

    def _find(self, wanted: str) -> str:
        if wanted in self.labels:
            return wanted
        for column, label in enumerate(self.labels):
            if plain(wanted) in (plain(label), f"column{column_letter(column).lower()}"):
                return label
        raise unknown("column", wanted, self.labels)

    def _find_cells(self, label: str) -> list[str]:
        return [cell for record in self.sample if (cell := record.cell(label))][:_ENOUGH_CELLS]

    @cached_property
    def _spare_in_front(self) -> list[str]:
        """Not another face's: those labelled "back", or "Text 2" beside a "Name 2"."""
        two_faces = any(_SECOND_FACE.fullmatch(plain(label)) for label in self.labels)
        other = re.compile(r"(?<![a-z])back(?![a-z])" + (r"|2\W*$" if two_faces else ""), re.I)
        return [label for label in self.spare if not other.search(label)]

    @cached_property
    def more_text(self) -> list[str]:
        """Columns such as "Ability 2", which add to the rules text."""
        return [
            label
            for label in self._spare_in_front
            if _MORE_TEXT.fullmatch(plain(label)) or (plain(label) == "evasion" and _are_rules(self._cells(label)))
        ]

    @cached_property
    def ticks(self) -> list[str]:
        """Columns that are headed with an ability."""
        return [label for label in self.spare if keywords_in(label.rstrip("?"))]

    @cached_property
    def stray_rules(self) -> list[str]:
        """The columns that hold what looks like rules text, and are not read."""
        unread = (label for label in self._spare_in_front if label not in self.more_text)
        return [label for label in unread if not _NEVER_RULES.search(label) and _are_rules(self._cells(label))]

    @property
    def has_sizes(self) -> bool:
        return not SIZE_ROLES.isdisjoint(self.roles)

    def check(self) -> None:
        """Raise `UnclearColumns` rather than read the file in a way that its own values put in doubt."""
        if problem := self._missing() or self._twins() or self._unread_text():
            raise UnclearColumns(problem, self.layout)

    def _missing(self) -> str:
        roles = self.roles
        if "name" not in roles:
            return "no column is headed as the card's name"
        if "size" in roles or ("power" in roles and "toughness" in roles):
            return ""
        types = [read_types(cell).types for cell in self._cells(roles.get("type", ""))]
        if types and all(kinds and "Creature" not in kinds for kinds in types):
            return ""
        if "power" in roles and any("/" in cell for cell in self._cells(roles["power"])):
            return ""
        if self.has_sizes:
            return f"no column is headed as {'toughness' if 'power' in roles else 'power'}"
        if "size" not in self.chosen and (self._spare_like(SIZE) or self._spare_like(r"1?\d|\*") > 1):
            return "no column is headed as power and toughness"
        return ""

    def _spare_like(self, pattern: str) -> int:
        """How many unused columns are mostly like this."""
        columns = (self._cells(label) for label in self.spare if not _TALLY.search(label))
        return sum(2 * sum(bool(re.fullmatch(pattern, cell)) for cell in cells) > len(cells) for cells in columns)

    def _twins(self) -> str:
        for role, label in self.roles.items():
            for other in self.spare if role in _DECISIVE and role not in self.chosen else ():
                if plain(other) == plain(label) and self._cells(other) not in ([], self._cells(label)):
                    return f"{quoted(label)} and {quoted(other)} are both headed as the {role}"
        return ""

    def _unread_text(self) -> str:
        for label in self.stray_rules if self.has_sizes and "text" not in self.chosen else ():
            beside = (record for record in self.sample if label in record.fields)
            if not _are_rules(record.cell(self.roles_in(record).get("text", "")) for record in beside):
                return f"{quoted(label)} holds abilities, but is not headed as rules text"
        return ""


def _are_rules(cells: Iterable[str]) -> bool:
    return any(reads_as_rules(cell[:500]) for cell in islice(dict.fromkeys(filter(None, cells)), _ENOUGH_TO_READ))
