"""A case as a packing problem: a column for each gang, and its score as one number."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations, zip_longest
from operator import mul
from typing import NamedTuple

from protocol.analysis.cases import Case, Outlook
from protocol.analysis.gangs import Defence
from protocol.analysis.muster import Muster
from protocol.analysis.packing import TIE_BREAK
from protocol.analysis.simplex import Column
from protocol.errors import Budget
from protocol.rules.best_split import Score
from protocol.rules.board import Permanent
from protocol.rules.fight import Line


class Packing(NamedTuple):
    """A case in numbers. The rows are the kinds of blocker, the kinds of attacker, and the limits that can bind."""

    columns: list[Column]
    room: list[int]
    unit: int
    least: int
    """No packing gains less."""
    gain_of: Callable[[Score], int]
    picks: dict[tuple[int, ...], tuple[int, Defence]]
    """By a column's items."""


def as_packings(
    muster: Muster, case: Case, budget: Budget, prospects: Sequence[Sequence[Defence]] = ()
) -> Iterator[Packing]:
    """One packing for each set of permanents to write off, from the listed gangs and any `prospects`."""
    outlooks = []
    for front, more in zip_longest(muster.fronts, prospects):
        budget.spend()
        outlooks.append([(each, case.outlook(front, each)) for each in chain(front.defences, more or ())])
    attacked = list(dict.fromkeys(front.target for front in muster.fronts if front.target))
    for lost in chain.from_iterable(combinations(attacked, size) for size in range(len(attacked) + 1)):
        yield _packing(muster, outlooks, case.limits, lost)


def _packing(
    muster: Muster, outlooks: list[list[tuple[Defence, Outlook]]], limits: tuple[int, ...], lost: Sequence[Permanent]
) -> Packing:
    """Gains and loads count from the block in which nobody blocks."""
    sizes = [len(front.attackers) for front in muster.fronts]
    room = [*map(len, muster.kinds), *sizes]
    hopes, loads = [], []  # by front, then by what is counted, then by gang
    for front, listed in zip(muster.fronts, outlooks, strict=True):
        merit = partial(_merit, front.target not in lost)
        lines = [max(each.hopes, key=merit) if len(each.hopes) > 1 else each.hopes[0] for _, each in listed]
        hopes.append([*zip(*map(merit, lines), strict=True)])
        loads.append([*zip(*[(*each.loads, -defence.requirements) for defence, each in listed], strict=True)])

    binding = []
    for counted, limit in enumerate((*limits, -muster.rules.required)):
        amounts = [each[counted] for each in loads]
        if amounts and _total(sizes, map(max, amounts)) > limit:
            binding.append((len(room), amounts))
            room.append(limit - _total(sizes, [each[0] for each in amounts]))

    # One number ranks as a score does if each part outweighs all that the lesser parts could add up to.
    most_material, most_life, most_poison = (
        _total(sizes, [max(map(abs, each[counted])) for each in hopes]) for counted in range(3)
    )
    per_life = 2 * most_poison + 1
    unit = round(2 * (most_life + 1) * per_life / TIE_BREAK)

    def gain(material: int, life: int, poison_avoided: int) -> int:
        return material * unit + life * per_life + poison_avoided

    columns, picks, idle_gain = [], {}, 0
    for place, listed in enumerate(outlooks):
        owner, gains = len(muster.kinds) + place, [*map(gain, *hopes[place])]
        idle_gain += gains[0] * sizes[place]
        rows = [(row, amounts[place]) for row, amounts in binding]
        for gang, (defence, _) in enumerate(listed[1:], 1):
            items, more = (owner, *defence.members), []
            for row, each in rows:
                if each[gang] != each[0]:
                    more.append((row, each[gang] - each[0]))
            columns.append(Column(gains[gang] - gains[0], items, tuple(more)))
            picks[items] = place, defence

    defender = muster.board.defending_player
    start = idle_gain + gain(-sum(each.counters for each in lost), defender.life, -defender.poison)

    def gain_of(score: Score) -> int:
        life = min(score.life, defender.life + most_life + 1)  # more than any hope must not pass for material
        return gain(score.material, life, score.poison_avoided) - start

    return Packing(columns, room, unit, -(2 * most_material + 1) * unit, gain_of, picks)


def _merit(worn: bool, line: Line) -> tuple[int, int, int]:
    return line.material - line.wear * worn, line.life, -line.poison


def _total(sizes: Sequence[int], amounts: Iterable[int]) -> int:
    return sum(map(mul, sizes, amounts))
