from itertools import product
from random import Random

from protocol.analysis.packing.branching import packings
from protocol.analysis.packing.cuts import cuts
from protocol.analysis.packing.simplex import Column, relax
from protocol.errors import Budget

UNIT = 1000


def test_three_blockers_make_only_one_pair():
    room = [1] * 6
    pairs = [Column(2, (3, 0, 1)), Column(2, (4, 1, 2)), Column(2, (5, 0, 2))]
    relaxed = relax(pairs, room, 3, 1000, Budget(""))
    assert round(relaxed.bound) == 3
    [cut] = cuts(relaxed.basis, {pairs[index]: amount for index, amount in relaxed.amounts.items()}, room)
    assert ([cut.load(pair) for pair in pairs], cut.room) == ([1, 1, 1], 1)


def test_the_best_packing_is_that_of_trying_them_all():
    for seed in range(150):
        random = Random(seed)
        room = [*random.choices((1, 1, 2), k=6), 1, 1, 1, 1, random.randint(-4, 3)]
        choices = [
            [
                Column(
                    random.randint(-1, 4) * UNIT + random.randint(-9, 9),
                    (owner, *sorted(random.sample(range(6), random.randint(1, 3)))),
                    ((10, random.randint(-3, 2)),),
                )
                for _ in range(4)
            ]
            for owner in range(6, 10)
        ]
        every = ([*filter(None, picks)] for picks in product(*([None, *each] for each in choices)))
        expected = max((gain(each) for each in every if fits(each, room)), default=-9 * UNIT)
        assert best_gain([column for each in choices for column in each], room) == expected


def best_gain(columns, room):
    best = -9 * UNIT
    for packing in packings(columns, room, UNIT, lambda: best, Budget("")):  # noqa: B023
        assert fits(packing, room)
        best = gain(packing)
    return best


def gain(packing):
    return sum(column.gain for column in packing)


def fits(packing, room):
    uses = [use for column in packing for use in (*((row, 1) for row in column.items), *column.loads)]
    return all(sum(amount for row, amount in uses if row == each) <= limit for each, limit in enumerate(room))
