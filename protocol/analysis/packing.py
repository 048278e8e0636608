"""Set packing with side constraints, by branch and bound.

Prices from the linear relaxation bound each branch, and rule out the columns that lose too much at those
prices. Most boards need no branching at all: the relaxation's answer is already whole.
"""

from collections.abc import Callable, Iterator, Sequence
from math import ceil, floor, inf
from typing import NamedTuple

from protocol.analysis.simplex import Column, relax
from protocol.errors import Budget

TIE_BREAK = 1 / 16
_SLIVER = 1e-3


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
    most = sum(room[owner] for owner in {column.items[0] for column in columns})
    penalty = 100.0 * (unit + most * max((abs(column.gain) for column in columns), default=0))
    units_row = len(room)
    nodes = [_Node(list(columns), list(room), (), inf)]
    while nodes:
        node = nodes.pop()
        if node.bound <= to_beat():
            continue
        relaxed = relax(node.columns, node.room, most, penalty, budget)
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

        spare = relaxed.bound - (to_beat() + 1 - gained)
        hopeful = sorted((loss, index) for index, loss in enumerate(relaxed.losses) if loss <= spare)
        node = _Node([node.columns[index] for _, index in hopeful], list(node.room), node.taken, bound)
        units = floor(relaxed.bound / unit + TIE_BREAK)
        if len(node.room) == units_row:
            counted = [
                each._replace(loads=(*each.loads, (units_row, round(each.gain / unit)))) for each in node.columns
            ]
            nodes.append(node._replace(columns=counted, room=[*node.room, units]))
        else:
            node.room[units_row] = min(node.room[units_row], units)
            nodes += _split_by_gain(node, used) or _split_by_column(node, used)


def _split_by_gain(node: _Node, used: dict[Column, float]) -> list[_Node]:
    """An owner whose columns of some gain or more are used in part: from here on, one of them or none."""
    torn = []
    for column in used:
        owner = column.items[0]
        if node.room[owner] == 1:
            rivals = [each for each in used if each.items[0] == owner]
            amount = sum(used[each] for each in rivals if each.gain >= column.gain)
            if _SLIVER < amount < 1 - _SLIVER:
                gap = column.gain - max([each.gain for each in rivals if each.gain < column.gain], default=0)
                torn.append((min(amount, 1 - amount) * abs(gap), owner, column.gain))
    if not torn:
        return []
    _, owner, gain = max(torn)
    below = [column for column in node.columns if column.items[0] != owner or column.gain < gain]
    above = [  # a new row, overfull until one of them is taken
        column._replace(loads=(*column.loads, (len(node.room), -1))) if column.items[0] == owner else column
        for column in node.columns
        if column.items[0] != owner or column.gain >= gain
    ]
    return [node._replace(columns=below), node._replace(columns=above, room=[*node.room, -1])]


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
        fitting = [each for each in node.columns if all(each.items.count(item) <= room[item] for item in each.items)]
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
