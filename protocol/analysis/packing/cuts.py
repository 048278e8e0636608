"""Rows that every packing obeys, but a fractional answer does not (zero-half cuts).

Three blockers that are of use only in pairs can make three half pairs, but only one whole one. Such a limit comes
from adding up some rows, halving, and rounding down. The simplex suggests the rows, but *any* rows give a true
limit, and it is worked out in whole numbers.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from protocol.analysis.packing.simplex import Basis, Column

_CLEARLY = 0.1
_AT_A_TIME = 2


class Cut(NamedTuple):
    rows: frozenset[int]
    room: int

    def load(self, column: Column) -> int:
        rows = self.rows
        units = len([row for row in column.items if row in rows])
        return (units + sum([amount for row, amount in column.loads if row in rows])) // 2


def cuts(basis: Basis, used: Mapping[Column, float], room: Sequence[int]) -> list[Cut]:
    """A few that the `used` amounts break: those that they break by most, with the fewest rows."""
    strengths = {}
    for place, amount in enumerate(basis.amounts):
        if _CLEARLY < amount % 1 < 1 - _CLEARLY:
            rows = frozenset(row for row, entries in enumerate(basis.inverse) if round(2 * entries[place]) % 2)
            cut = Cut(rows, sum(room[row] for row in rows) // 2)
            if (excess := sum(cut.load(column) * times for column, times in used.items()) - cut.room) > _CLEARLY:
                strengths[cut] = excess / (2 + len(rows))
    return sorted(strengths, key=strengths.__getitem__, reverse=True)[:_AT_A_TIME]
