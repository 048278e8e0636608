from random import Random

import pytest

from tests.fuzz import SEEDS, run


@pytest.mark.parametrize("target", SEEDS, ids=lambda target: target.__name__)
def test_mutated_input_is_read_or_refused_clearly(target):
    random, seeds = Random(0), [seed.encode() for seed in SEEDS[target]]
    target(seeds[0])
    for _ in range(300):
        seed, donor = random.choice(seeds), random.choice(seeds)
        cut, start = random.randrange(len(seed)), random.randrange(len(donor))
        insert = random.choice([donor[start : start + random.randrange(12)], random.randbytes(1)])
        run(target, seed[:cut] + insert + seed[cut + random.randrange(6) :])
