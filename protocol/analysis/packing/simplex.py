"""Linear programming, just enough to put prices on a packing: the revised simplex method.

HiGHS would do, but it needs numpy, which would double what the site downloads, and PyPI has no WebAssembly wheel of
it. Rounding cannot make a proof wrong: *any* prices give a true bound, and `relax` works one out from them afresh.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from operator import add, mul
from typing import NamedTuple

from protocol.errors import Budget

_NOISE = 1e-12
_MOST_PASSES = 100
_HEAD_PASSES = 4
_WORTH_A_SWAP = 1e-3


class Column(NamedTuple):
    """Something that may be taken any number of times."""

    gain: int
    items: tuple[int, ...]
    """The rows of which it uses one unit, once for each unit."""
    loads: tuple[tuple[int, int], ...] = ()
    """Other rows that it uses, and how much of each. A negative amount makes room."""


_Candidate = tuple[float, tuple[int, ...], tuple[tuple[int, int], ...]]
"""A column as the inner loop reads it fastest: a plain tuple, with its gain negated."""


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


def relax(
    columns: Sequence[Column], room: Sequence[int], most: int, penalty: float, budget: Budget, likely: int = 0
) -> Relaxation:
    """The best packing of at most `most` columns, if they could be taken in fractions.

    A row with negative room may be left overfull, at `penalty` a unit, so that there is always an answer.
    The first `likely` columns get a head start, which saves passes over them all.
    """
    basis = Basis(room, penalty)
    candidates: list[_Candidate] = [(-float(gain), items, loads) for gain, items, loads in columns]
    candidates += [(0.0, (row,), ()) for row in range(len(room))]  # these leave a unit unused
    head = [*range(min(likely, len(columns))), *range(len(columns), len(candidates))]
    for index in head * _HEAD_PASSES if likely else ():
        [loss] = _losses([candidates[index]], basis.prices)
        if loss < -_WORTH_A_SWAP:
            basis.swap_in(index, candidates[index], loss)
    for _ in range(_MOST_PASSES):
        budget.spend()
        prices = basis.prices.copy()
        losses = list(_losses(candidates, prices))
        noise = _NOISE * (1 + sum(map(abs, map(mul, prices, room))) + sum(prices))
        tolerance = -100 * noise
        gainful = sorted([index for index, loss in enumerate(losses) if loss < tolerance], key=losses.__getitem__)
        if not gainful:
            break
        del gainful[4 * len(room) :]
        for index, loss in zip(gainful, _losses(map(candidates.__getitem__, gainful), basis.prices), strict=True):
            if loss < 0.6 * losses[index]:  # most of its appeal has outlasted the swaps before it
                basis.swap_in(index, candidates[index], loss)
    if min(prices, default=0) < -noise:
        prices = [max(price, 0) for price in prices]
        losses = list(_losses(candidates, prices))
    losses = losses[: len(columns)]
    bound = sum(map(mul, prices, room)) + (most + len(room)) * (noise - min(0, min(losses, default=0)))
    taken = zip(basis.members, basis.amounts, strict=True)
    return Relaxation(bound, losses, {index: amount for index, amount in taken if 0 <= index < len(columns)}, basis)


def _losses(candidates: Iterable[_Candidate], prices: Sequence[float]) -> Iterator[float]:
    """Each at the prices as they stand when it is asked for."""
    for loss, items, loads in candidates:
        for row in items:
            loss += prices[row]
        for row, amount in loads:
            loss += prices[row] * amount
        yield loss


class Basis:
    """The columns now in use, one for each row; at first, only each row's slack or overflow."""

    def __init__(self, room: Sequence[int], penalty: float) -> None:
        size = len(room)
        self.members = [-1] * size
        self.prices = [penalty if left < 0 else 0.0 for left in room]
        self.amounts = [abs(left) + 1e-6 * (1 + row * 0.618 % 1) for row, left in enumerate(room)]  # no ties: no cycles
        self.inverse = [[0.0] * size for _ in room]  # by column
        for row, left in enumerate(room):
            self.inverse[row][row] = -1.0 if left < 0 else 1.0

    def swap_in(self, index: int, candidate: _Candidate, loss: float) -> None:
        inverse, amounts, prices = self.inverse, self.amounts, self.prices
        _, items, loads = candidate
        direction: Iterable[float] = inverse[items[0]]
        for row in items[1:]:
            direction = map(add, direction, inverse[row])
        for row, load in loads:
            direction = map(add, direction, map(mul, inverse[row], repeat(float(load))))
        moved = [(row, rate) for row, rate in enumerate(direction) if rate]
        blocking = [(amounts[row] / rate, row, rate) for row, rate in moved if rate > 1e-7]
        if not blocking:
            return
        step, leaving, pivot = min(blocking)
        for row, rate in moved:
            amounts[row] -= step * rate
        amounts[leaving], self.members[leaving] = step, index
        for place, entries in enumerate(inverse):
            if entries[leaving]:
                factor = entries[leaving] / pivot
                for row, rate in moved:
                    entry = entries[row] - factor * rate
                    entries[row] = entry if entry * entry > 1e-24 else 0.0  # noise would fill it up
                entries[leaving] = factor
                prices[place] -= loss * factor
