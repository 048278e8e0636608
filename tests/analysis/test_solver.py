import json
from dataclasses import replace
from functools import partial
from itertools import combinations, count
from math import inf
from random import Random
from unittest.mock import ANY, patch

import pytest
from hypothesis import assume, given, settings, strategies

from protocol import Scenario, Unsettled
from protocol.analysis.attacks import best_attack, is_lethal, stalled
from protocol.analysis.solver import best_block, best_blocks, frontier
from protocol.cli import main
from protocol.ui import Frontier
from tests import brute_force
from tests.boards import DAMAGE, REQUIREMENTS, boards, limited_board

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
small = boards(3, 3) | boards(2, 3, DAMAGE) | boards(3, 3, DAMAGE + REQUIREMENTS)
RACE = Scenario(["Giant 6/6", "Ogre 3/3"], ["Elk 3/4"], life=10)


def best_score(board):
    return max(brute_force.Game(board, blocks).score() for blocks in brute_force.legal_blocks(board))


def least_life(game, steps=(True, False)):
    """What the defender is sure to keep; 0 if they might lose."""
    if game.over() or not steps:
        return 0 if game.over() else game.life
    return min(least_life(game.after(splits, steps[0]), steps[1:]) for splits in game.all_splits(steps[0]))


@seeded
@given(small)
def test_the_best_block_and_its_runners_up(board):
    scenario, legal = Scenario.read(board), brute_force.legal_blocks(board)
    best, ranked = best_block(scenario), best_blocks(scenario, 3)
    assert best.proven
    assert best.score == best.outcome.score == ranked[0].score == best_score(board)
    assert is_lethal(scenario) is not best.score.survives
    assert [each.score for each in ranked] == sorted((each.score for each in ranked), reverse=True)
    assert all(each.blocks in legal and each.score == brute_force.Game(board, each.blocks).score() for each in ranked)


@seeded
@given(small, strategies.integers(1, 8))
def test_the_frontier_and_a_life_total_to_keep(board, min_life):
    games = [brute_force.Game(board, blocks) for blocks in brute_force.legal_blocks(board)]
    results = [(life, game.score()) for game in games if (life := least_life(game))]
    points = {(life, score[1]) for life, score in results}
    unbeaten = [p for p in points if not any(q != p and q[0] >= p[0] and q[1] >= p[1] for q in points)]
    scenario = Scenario.read(board)
    assert [(each.assured_life, each.score.material) for each in frontier(scenario)] == sorted(unbeaten)
    safe = [score for life, score in results if life >= min_life]
    assert best_block(scenario, min_life=min_life).score == (max(safe) if safe else best_score(board))


@settings(seeded, max_examples=60)
@given(boards(3, 2) | boards(4, 2, DAMAGE))
def test_the_best_attack(board):
    able = [each for each in board["attackers"] if "defender" not in each["abilities"]]
    attacks = [list(sent) for size in range(len(able) + 1) for sent in combinations(able, size)]
    score, size = min((best_score(board | {"attackers": sent}), len(sent)) for sent in attacks)
    attack = best_attack(Scenario.read(board))
    assert (attack.proven, attack.reply.score, len(attack.attackers)) == (True, score, size)
    assert stalled(Scenario.read(board)) is (size == 0)


def test_boards_that_need_branching_agree_with_trying_every_block():
    for seed in range(5):
        board = Scenario.read(limited_board(Random(seed), 4))
        assert best_block(board).score == max(board.resolve(blocks).score for blocks in board.legal_blocks)


@seeded
@given(boards(2, 5, DAMAGE) | boards(3, 5))
def test_putting_gangs_off_changes_no_answer(board):
    def answers(patience):
        with patch("protocol.analysis.blocks.gangs.PATIENCE", patience):
            points = [(each.assured_life, each.score.material) for each in frontier(scenario)]
            return best_block(scenario).score, is_lethal(scenario), points

    scenario = Scenario.read(board)
    assume(all(creature.worth >= 0 for creature in scenario.creatures.values()))  # or no gangs are listed
    assert answers(0) == answers(inf)


@pytest.mark.parametrize(
    ("seed", "material", "life"),
    [(389, 92, 9), (502, 92, 33), (232, 82, 37)],
    ids=["a 7/7 deathtouch trampler", "a poor first dive", "blockers of use only in pairs"],
)
def test_hard_boards_of_twenty_a_side(seed, material, life):
    best = best_block(Scenario.read(limited_board(Random(seed), 20)), seconds=inf)
    assert (best.proven, best.score.material, best.score.life) == (True, material, life)


def test_a_fight_with_too_many_splits_is_given_up_however_long_the_budget():
    board = Scenario(["3000/3000 double strike, trample"], ["1/1800", "2/1700", "3/1500"])
    assert not best_block(board, seconds=inf).proven


def test_blockers_of_negative_value_are_worth_losing():
    assert best_block(Scenario(["5/3 double strike"], ["-2/1", "-2/1"])).score.material == 2


def test_a_swarm():
    best = best_block(Scenario(["2/2"] * 50, ["1/1"] * 50, life=45))
    assert best.proven
    assert best.score[:3] == (True, -12, 1)  # 28 must be blocked: 22 by pairs that trade, and 6 by one


def test_out_of_time_gives_a_legal_block_and_no_proof():
    board = Scenario(["3/3 must be blocked if able", "2/2"], ["2/2", "1/1"])
    best = best_block(board, seconds=0)
    assert not best.proven
    assert best.blocks in board.legal_blocks
    assert is_lethal(board, seconds=0) is None
    assert not best_attack(board, seconds=0).proven
    assert [point.proven for point in frontier(board, seconds=0)] == [False]


def test_what_a_block_gives_up():
    best = best_block(RACE)
    assert best.given_up_by(RACE.resolve({"Elk": "Giant"})) == (
        "Against the best block, this one costs 13 material, and keeps 3 more life. "
        "It loses Elk. It fails to kill Ogre."
    )
    assert best.given_up_by(best.outcome) == "This block is as good as the best block."


def test_clicking_a_point_puts_its_block_on_the_board():
    chart = Frontier(RACE)
    assert "Ogre, blocked by Elk" in chart.html
    chart.act(chart.on_choose, 1)
    assert "Giant, blocked by Elk" in chart.html
    assert "3 more life for 13 material" in chart.html


def test_the_command_ignores_plays_and_takes_options(tmp_path, capsys):
    path = tmp_path / "race.json"
    path.write_text(json.dumps(RACE.to_json() | {"blocks": {"nobody": "a1"}}), encoding="utf-8")
    assert main(["solve", "--json", "--min-life", "5", "--frontier", "--attack", str(path)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["legalBlocks"], result["best"]["blocks"], result["attack"]["attackers"]) == (3, {"b1": "a1"}, ["a1"])
    assert [point["life"] for point in result["frontier"]] == [4, 7]
    assert main(["solve", "--min-life", "9", str(path)]) == 0
    assert "No block keeps 9 life." in capsys.readouterr().out


def test_out_of_time_an_attack_is_the_best_found_and_never_none():
    crowd = [f"{power}/{toughness}" for power in range(1, 5) for toughness in range(1, 5)]
    board = Scenario([*crowd, "Imp 2/1 can't be blocked"], [f"5/{toughness}" for toughness in range(5, 9)])
    with patch("protocol.errors.perf_counter", partial(next, count(step=0.001))):
        attack = best_attack(board, seconds=5)
    assert not attack.proven and board.id_of("Imp") in attack.attackers
    assert "No attack gains" not in str(best_attack(board, seconds=0))


def test_the_best_attack_counts_a_lord_at_home_and_sends_what_must_attack():
    lord = {"name": "Lord", "power": 1, "toughness": 1, "text": "Other creatures you control get +2/+2."}
    assert best_attack(Scenario([lord, "Cub 2/2"], ["Elk 3/3"])).attackers == ("a2",)
    assert best_attack(Scenario(["1/1 attacks each combat if able", "1/1 can't attack"], ["3/3"])).attackers == ("a1",)


def test_the_attacker_chooses_a_target_before_the_best_block():
    raider = {
        "power": 3,
        "toughness": 3,
        "text": "Whenever this creature attacks, target creature can't block this turn.",
    }
    best = Scenario([raider], ["Mouse 1/1", "Bull 5/5"], life=3).best_block()
    assert (best.proven, best.blocks, best.outcome.dead) == (True, {"b1": "a1"}, ("b1",))


def test_settled_text_takes_the_shortcut():
    anthem = {"types": ["Enchantment"], "text": "Creatures you control get +1/+1."}
    board = limited_board(Random(0), 14) | {"attackingPlayer": {"others": [anthem]}}
    board["attackers"][0]["text"] = "Whenever this creature attacks, it gets +2/+0 until end of turn."
    board["blockers"][0]["text"] = "When this creature enters, draw a card.\n{1}: Scry 1."
    assert best_block(Scenario.read(board), seconds=inf).proven  # trying each of 15**14 blocks would never end


def test_unread_text_that_could_change_the_best_block_gives_none():
    blocker = {"power": 1, "toughness": 1, "text": "Whenever this creature blocks, gyre and gimble."}
    for question in (best_block, is_lethal, frontier, best_attack):
        with pytest.raises(Unsettled, match="gyre and gimble"):
            question(Scenario(["3/3"], [blocker], life=3))
    assert best_block(Scenario(["3/3 flying"], [blocker])).proven


def test_advice_says_that_tricks_were_left_out(tmp_path, capsys):
    board = Scenario(["Ram 3/3"], ["Elk 4/4"], tricks=[{"target": "Ram", "power": 3, "toughness": 3}])
    assert "tricks left out" in str(board.best_block())
    board.save(tmp_path / "tricks.json")
    main(["solve", str(tmp_path / "tricks.json")])
    assert "tricks are left out" in capsys.readouterr().out


def test_an_unproven_block_is_an_answer(tmp_path, capsys):
    Scenario.read(limited_board(Random(0), 8)).save(tmp_path / "board.json")
    assert main(["solve", "--json", "--seconds", "1e-9", str(tmp_path / "board.json")]) == 0
    assert json.loads(capsys.readouterr().out)["proven"] is False


def test_the_best_attack_chooses_its_own_targets():
    board = Scenario(["Teacher 3/3 mentor", "Pupil 1/1"], ["Elk 2/2"], choices={"Teacher": {"targets": ["Pupil"]}})
    assert best_attack(board).proven


@pytest.mark.parametrize("seed", range(6))
def test_trying_old_replies_changes_no_attack(seed):
    board = Scenario.read(limited_board(Random(seed), 5))
    with patch("protocol.analysis.blocks.replies._plain_fights", lambda _: None):
        searched = best_attack(board)
    assert best_attack(board) == replace(searched, reply=ANY)
