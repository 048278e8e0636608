"""A case as a packing problem: a column for each gang, and its score as one number."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations, zip_longest
from operator import mul
from typing import NamedTuple

from protocol.analysis.blocks.cases import Case, Estimate
from protocol.analysis.blocks.gangs import Defence
from protocol.analysis.blocks.lineup import Lineup
from protocol.analysis.packing.branching import TIE_BREAK
from protocol.analysis.packing.simplex import Column
from protocol.errors import Budget
from protocol.rules.score import Score
from protocol.rules.search.fight import Attacked, Line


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
    lineup: Lineup, case: Case, budget: Budget, stand_ins: Sequence[Sequence[Defence]] = ()
) -> Iterator[Packing]:
    """One packing for each set of permanents to write off, from the listed gangs and any `stand_ins`."""
    estimates = []
    for attacker, more in zip_longest(lineup.attacker_kinds, stand_ins):
        budget.spend()
        estimates.append(
            [(defence, case.estimate(attacker, defence)) for defence in chain(attacker.defences, more or ())]
        )
    attacked = list(dict.fromkeys(attacker.target for attacker in lineup.attacker_kinds if attacker.target))
    for lost in chain.from_iterable(combinations(attacked, size) for size in range(len(attacked) + 1)):
        yield _packing(lineup, estimates, case.limits, lost)


def _packing(
    lineup: Lineup, estimates: list[list[tuple[Defence, Estimate]]], limits: tuple[int, ...], lost: Sequence[Attacked]
) -> Packing:
    """Gains and loads count from the block in which nobody blocks."""
    sizes = [len(attacker.twins) for attacker in lineup.attacker_kinds]
    room = [*map(len, lineup.blocker_kinds), *sizes]
    bounds, loads = [], []  # by attacker, then by what is counted, then by gang
    for attacker, listed in zip(lineup.attacker_kinds, estimates, strict=True):
        merit = partial(_merit, attacker.target not in lost)
        lines = [
            max(estimate.bounds, key=merit) if len(estimate.bounds) > 1 else estimate.bounds[0]
            for _, estimate in listed
        ]
        bounds.append([*zip(*map(merit, lines), strict=True)])
        loads.append([*zip(*[(*estimate.loads, -defence.requirements) for defence, estimate in listed], strict=True)])

    binding = []
    for counted, limit in enumerate((*limits, -lineup.rules.required)):
        amounts = [by_count[counted] for by_count in loads]
        if amounts and _total(sizes, map(max, amounts)) > limit:
            binding.append((len(room), amounts))
            room.append(limit - _total(sizes, [by_gang[0] for by_gang in amounts]))

    # One number ranks as a score does if each part outweighs all that the lesser parts could add up to.
    most_material, most_life, most_poison = (
        _total(sizes, [max(map(abs, by_count[counted])) for by_count in bounds]) for counted in range(3)
    )
    per_life = 2 * most_poison + 1
    unit = round(2 * (most_life + 1) * per_life / TIE_BREAK)

    def gain(material: int, life: int, poison_avoided: int) -> int:
        return material * unit + life * per_life + poison_avoided

    columns, picks, idle_gain = [], {}, 0
    for place, listed in enumerate(estimates):
        owner, gains = len(lineup.blocker_kinds) + place, [*map(gain, *bounds[place])]
        idle_gain += gains[0] * sizes[place]
        rows = [(row, amounts[place]) for row, amounts in binding]
        for gang, (defence, _) in enumerate(listed[1:], 1):
            items, more = (owner, *defence.members), []
            for row, by_gang in rows:
                if by_gang[gang] != by_gang[0]:
                    more.append((row, by_gang[gang] - by_gang[0]))
            columns.append(Column(gains[gang] - gains[0], items, tuple(more)))
            picks[items] = place, defence

    so_far = lineup.fights.so_far
    start = idle_gain + gain(so_far.material - sum(it.counters for it in lost), so_far.life, so_far.poison_avoided)

    def gain_of(score: Score) -> int:
        life = min(score.life, so_far.life + most_life + 1)  # more than any bound must not pass for material
        return gain(score.material, life, score.poison_avoided) - start

    return Packing(columns, room, unit, -(2 * most_material + 1) * unit, gain_of, picks)


def _merit(worn: bool, line: Line) -> tuple[int, int, int]:
    return line.material - line.wear.in_all * worn, line.life, -line.poison


def _total(sizes: Sequence[int], amounts: Iterable[int]) -> int:
    return sum(map(mul, sizes, amounts))
