import json

from hypothesis import given, settings, strategies

from protocol import Scenario
from protocol.rules.combat import Combat
from tests import brute_force
from tests.boards import DAMAGE, REQUIREMENTS, boards

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
randoms = strategies.randoms(use_true_random=True)


def changes(one, other):
    return sum(one.get(blocker) != other.get(blocker) for blocker in one | other)


def nonzero(splits):
    return sorted((id, target, amount) for id in splits for target, amount in splits[id].items() if amount)


@seeded
@given(boards(3, 4) | boards(4, 4, REQUIREMENTS + REQUIREMENTS[:3]), randoms)
def test_checking_counting_and_listing_blocks(board, random):
    expected, rules = brute_force.legal_blocks(board), Scenario.read(board).legal_blocks
    assert rules.count() == len(expected)
    assert sorted(sorted(each.items()) for each in rules) == sorted(sorted(each.items()) for each in expected)
    for blocks in [random.choice(expected), *random.choices(list(brute_force.declarations(board)), k=8)]:
        verdict = rules.check(blocks)
        assert verdict.status == ("legal" if blocks in expected else "illegal")
        assert (blocks in rules) == verdict.legal
        if not verdict.legal:
            assert verdict.suggestion in expected
            assert changes(verdict.suggestion, blocks) == min(changes(each, blocks) for each in expected)


@settings(seeded, max_examples=500)
@given(boards(3, 3, DAMAGE) | boards(1, 4, DAMAGE), randoms)
def test_the_default_split_is_the_attackers_best(board, random):
    blocks = random.choice(brute_force.legal_blocks(board))
    assert Scenario.read(board).resolve(blocks).score == brute_force.Game(board, blocks).score()


@seeded
@given(boards(3, 3, [*DAMAGE, *["trample over planeswalkers"] * 6]), randoms)
def test_choosing_one_attacker_at_a_time_reaches_exactly_the_legal_splits(board, random):
    blocks = random.choice(brute_force.legal_blocks(board))
    game, combat = brute_force.Game(board, blocks), Combat.after_blocks(Scenario.read(board), blocks)
    while combat.step:
        reached = [{}]
        for attacker in combat.attackers:
            options = [(chosen, combat.legal_splits(attacker, chosen)) for chosen in reached]
            assert all(each.count() == len(list(each)) > 0 for _, each in options)
            assert all(split in each for _, each in options for split in each)
            reached = [chosen | {attacker: split} for chosen, each in options for split in each]
        expected = sorted(map(nonzero, game.all_splits(combat.step == "firstStrike")))
        assert sorted(map(nonzero, reached)) == expected

        anyhow = {}
        for attacker in combat.attackers:
            options = combat.legal_splits(attacker)
            anyhow[attacker] = random.choice([*brute_force.shares(options.total, [x.id for x in options.assignees])])
        assert combat.check(anyhow).legal == (nonzero(anyhow) in expected)

        splits = random.choice(reached)
        game, combat = game.after(splits, combat.step == "firstStrike"), combat.deal(splits)
        assert combat.outcome.score == game.score(steps=())


@seeded
@given(boards(), randoms)
def test_a_scenario_survives_a_trip_through_json(board, random):
    scenario = Scenario.read(board | {"blocks": random.choice(brute_force.legal_blocks(board))})
    scenario = scenario.replace(tricks=[{"target": "a1", "power": 1, "abilities": ["trample"]}])
    scenario = scenario.replace(splits=scenario.resolve().splits)
    copy = Scenario.read(json.loads(scenario.dumps()))
    assert copy == scenario
    assert copy.resolve().to_json() == scenario.resolve().to_json()
