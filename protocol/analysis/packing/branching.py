"""Set packing with side constraints, by branch and bound.

Prices from the linear relaxation bound each branch, and rule out the columns that lose too much at those
prices. Most boards need no branching at all: the relaxation's answer is already whole. Where it is not, `cuts`
come first. The branch that could gain the most units goes next, and among equals the newest.
"""

from bisect import insort
from collections.abc import Callable, Iterator, Sequence
from math import ceil, floor, inf
from typing import NamedTuple

from protocol.analysis.packing.cuts import cuts
from protocol.analysis.packing.simplex import Column, relax
from protocol.errors import Budget

TIE_BREAK = 1 / 16
_SLIVER = 1e-3
_MOST_CUTS = 20


class _Node(NamedTuple):
    columns: list[Column]
    room: list[int]
    taken: tuple[Column, ...]
    bound: float


def packings(
    columns: Sequence[Column], room: Sequence[int], unit: int, to_beat: Callable[[], int], budget: Budget
) -> Iterator[tuple[Column, ...]]:
    """Every packing that fits `room` and gains more than `to_beat()`, which may rise as they come.

    A column's first item is its *owner*, of which it uses one unit. A packing may come more than once.
    Every gain, and every packing's total, is a whole number of `unit`s plus a tie-break within `TIE_BREAK`
    of one. So a bound of 14.5 units means 14 at most, which a row of its own tells the relaxation.
    """
    most, penalty = _scale(columns, room, unit)
    units_row = len(room)
    nodes = [_Node(list(columns), list(room), (), inf)]
    while nodes:
        node = nodes.pop()
        if node.bound <= to_beat():
            continue
        likely = 3 * len(node.room) if node.bound < inf else 0  # a parent passes its columns on, likeliest first
        relaxed = relax(node.columns, node.room, most, penalty, budget, likely)
        gained = sum(column.gain for column in node.taken)
        bound = gained + floor(relaxed.bound)
        if bound <= to_beat():
            continue
        used = {node.columns[index]: amount for index, amount in relaxed.amounts.items() if amount > _SLIVER}
        whole = [column for column, amount in used.items() for _ in range(int(amount + _SLIVER))]
        if min(_after(whole, node.room), default=0) >= 0 and gained + sum(column.gain for column in whole) > to_beat():
            yield (*node.taken, *whole)
        if bound <= to_beat():
            continue

        hopeful = [node.columns[index] for index in relaxed.hopeful(to_beat() - gained)]
        node = _Node(hopeful, list(node.room), node.taken, bound)
        units = floor(relaxed.bound / unit + TIE_BREAK)
        if len(node.room) == units_row:
            children = [_with_row(node, lambda column: round(column.gain / unit), units)]
        else:
            found = cuts(relaxed.basis, used, node.room) if len(node.room) <= units_row + _MOST_CUTS else []
            node.room[units_row] = min(node.room[units_row], units)
            for cut in found:
                node = _with_row(node, cut.load, cut.room)
            children = [node] if found else _split_by_gain(node, used) or _split_by_column(node, used)
        for child in children:
            insort(nodes, child, key=lambda waiting: round(waiting.bound / unit))


def hopeful_columns(
    columns: Sequence[Column], room: Sequence[int], unit: int, to_beat: int, budget: Budget
) -> list[Column]:
    """Those that the relaxation cannot rule out of a packing which gains more than `to_beat`."""
    return [columns[index] for index in relax(columns, room, *_scale(columns, room, unit), budget).hopeful(to_beat)]


def _scale(columns: Sequence[Column], room: Sequence[int], unit: int) -> tuple[int, float]:
    """The most columns in a packing, and a penalty far above what they could gain."""
    most = sum(room[owner] for owner in {column.items[0] for column in columns})
    return most, 100.0 * (unit + most * max((abs(column.gain) for column in columns), default=0))


def _with_row(node: _Node, load_of: Callable[[Column], int], room: int) -> _Node:
    row = len(node.room)
    columns = [
        Column(column.gain, column.items, (*column.loads, (row, load))) if (load := load_of(column)) else column
        for column in node.columns
    ]
    return node._replace(columns=columns, room=[*node.room, room])


def _split_by_gain(node: _Node, used: dict[Column, float]) -> list[_Node]:
    """An owner whose columns of some gain or more are used in part: from here on, one of them or none."""
    torn = []
    for column in used:
        owner = column.items[0]
        if node.room[owner] == 1:
            rivals = [rival for rival in used if rival.items[0] == owner]
            amount = sum(used[rival] for rival in rivals if rival.gain >= column.gain)
            if _SLIVER < amount < 1 - _SLIVER:
                gap = column.gain - max([rival.gain for rival in rivals if rival.gain < column.gain], default=0)
                torn.append((min(amount, 1 - amount) * abs(gap), owner, column.gain))
    if not torn:
        return []
    _, owner, gain = max(torn)
    below = [column for column in node.columns if column.items[0] != owner or column.gain < gain]
    above = [column for column in node.columns if column.items[0] != owner or column.gain >= gain]
    # The new row is overfull until one of them is taken.
    return [
        node._replace(columns=below),
        _with_row(node._replace(columns=above), lambda column: -(column.items[0] == owner), -1),
    ]


def _split_by_column(node: _Node, used: dict[Column, float]) -> list[_Node]:
    """One column is taken at least so many times, or fewer."""
    if not node.columns:
        return []
    open_to = [column for column in used if column in node.columns] or node.columns[:1]
    chosen = max(open_to, key=lambda column: (used.get(column, 0) + _SLIVER) % 1)  # the largest fraction
    times = max(ceil(used.get(chosen, 0) - _SLIVER), 1)
    others = [column for column in node.columns if column is not chosen]
    if times == 1:
        children = [node._replace(columns=others)]
    else:
        capped = chosen._replace(items=(*chosen.items, len(node.room)))  # a new row holds its allowance
        children = [node._replace(columns=[capped, *others], room=[*node.room, times - 1])]
    room = _after([chosen] * times, node.room)
    if all(room[item] >= 0 for item in chosen.items):
        fitting = [
            column for column in node.columns if all(column.items.count(item) <= room[item] for item in column.items)
        ]
        children.append(_Node(fitting, room, (*node.taken, *[chosen] * times), node.bound))
    return children


def _after(columns: Sequence[Column], room: Sequence[int]) -> list[int]:
    left = list(room)
    for _, items, loads in columns:
        for row in items:
            left[row] -= 1
        for row, amount in loads:
            left[row] -= amount
    return left
