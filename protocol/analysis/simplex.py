"""Linear programming, just enough to put prices on a packing: the revised simplex method.

No solver library runs in the browser, and at these sizes calling one costs more than this does. Rounding
cannot make a proof wrong: *any* prices give a true bound, and `relax` works its bound out from them afresh.
"""

from collections.abc import Sequence
from operator import add, mul
from typing import NamedTuple

from protocol.errors import Budget

_NOISE = 1e-12
_MOST_PASSES = 100


class Column(NamedTuple):
    """Something that may be taken any number of times."""

    gain: int
    items: tuple[int, ...]
    """The rows of which it uses one unit, once for each unit."""
    loads: tuple[tuple[int, int], ...] = ()
    """Other rows that it uses, and how much of each. A negative amount makes room."""


class Relaxation(NamedTuple):
    bound: float
    """No packing gains more."""
    losses: list[float]
    """For each column, how far below the bound a packing falls by taking it."""
    amounts: dict[int, float]
    """How much of each column is taken, by index."""
    basis: "Basis"

    def hopeful(self, to_beat: int) -> list[int]:
        """The indices of the columns that could be in a packing which gains more than `to_beat`, likeliest first."""
        spare = self.bound - (to_beat + 1)
        return sorted([index for index, loss in enumerate(self.losses) if loss <= spare], key=self.losses.__getitem__)


def relax(columns: Sequence[Column], room: Sequence[int], most: int, penalty: float, budget: Budget) -> Relaxation:
    """The best packing of at most `most` columns, if they could be taken in fractions.

    A row with negative room may be left overfull, at `penalty` a unit, so that there is always an answer.
    """
    basis = Basis(room, penalty)
    candidates = [*columns, *(Column(0, (row,)) for row in range(len(room)))]  # the latter leave a unit unused
    for _ in range(_MOST_PASSES):
        budget.spend()
        prices = basis.prices.copy()
        losses = _losses(candidates, prices)
        noise = _NOISE * (1 + sum(map(abs, map(mul, prices, room))) + sum(prices))
        gainful = sorted([index for index, loss in enumerate(losses) if loss < -100 * noise], key=losses.__getitem__)
        if not gainful:
            break
        for index in gainful[: 4 * len(room)]:
            [loss] = _losses((candidates[index],), basis.prices)
            if loss < 0.7 * losses[index]:  # most of its appeal has outlasted the swaps before it
                basis.swap_in(index, candidates[index], loss)
    if min(prices, default=0) < -noise:
        prices = [max(price, 0) for price in prices]
        losses = _losses(columns, prices)
    losses = losses[: len(columns)]
    bound = sum(map(mul, prices, room)) + (most + len(room)) * (noise - min(0, min(losses, default=0)))
    taken = zip(basis.members, basis.amounts, strict=True)
    return Relaxation(bound, losses, {index: amount for index, amount in taken if 0 <= index < len(columns)}, basis)


def _losses(columns: Sequence[Column], prices: Sequence[float]) -> list[float]:
    losses = []
    for gain, items, loads in columns:
        loss: float = -gain
        for row in items:
            loss += prices[row]
        for row, amount in loads:
            loss += prices[row] * amount
        losses.append(loss)
    return losses


class Basis:
    """The columns now in use, one for each row; at first, only each row's slack or overflow."""

    def __init__(self, room: Sequence[int], penalty: float) -> None:
        size = len(room)
        self.members = [-1] * size
        self.prices = [penalty if each < 0 else 0.0 for each in room]
        self.amounts = [abs(each) + 1e-6 * (1 + row * 0.618 % 1) for row, each in enumerate(room)]  # no ties: no cycles
        self.inverse = [[0.0] * size for _ in room]  # by column
        for row, each in enumerate(room):
            self.inverse[row][row] = -1.0 if each < 0 else 1.0

    def swap_in(self, index: int, column: Column, loss: float) -> None:
        inverse, amounts = self.inverse, self.amounts
        direction = inverse[column.items[0]]
        for row in column.items[1:]:
            direction = list(map(add, direction, inverse[row]))
        for row, load in column.loads:
            direction = [each + load * other for each, other in zip(direction, inverse[row], strict=True)]
        moved = [(row, each) for row, each in enumerate(direction) if each]
        blocking = [(amounts[row] / each, row) for row, each in moved if each > 1e-7]
        if not blocking:
            return
        step, leaving = min(blocking)
        pivot = direction[leaving]
        for row, each in moved:
            amounts[row] -= step * each
        amounts[leaving], self.members[leaving] = step, index
        for place, entries in enumerate(inverse):
            if entries[leaving]:
                factor = entries[leaving] / pivot
                for row, each in moved:
                    entry = entries[row] - factor * each
                    entries[row] = 0.0 if -_NOISE < entry < _NOISE else entry
                entries[leaving] = factor
                self.prices[place] -= loss * factor
