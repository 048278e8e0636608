import pytest

from protocol import BadInput, Scenario
from protocol.ui import AttackPuzzle, BlockPuzzle

BOARD = Scenario(["Giant 6/6", "Wolf 3/2"], ["Spider 2/4", "Asp 1/1 deathtouch"], life=4)


def test_only_a_best_block_solves_a_puzzle_and_the_answer_waits():
    puzzle = BlockPuzzle(BOARD)
    assert not puzzle.solved and "You lose the game" in puzzle.html
    puzzle.blocks = {"Spider": "Giant", "Asp": "Wolf"}
    assert not puzzle.solved and "You survive, but" in puzzle.html
    assert "Asp blocks Giant" not in puzzle.html + puzzle._repr_mimebundle_()[0]["text/html"]
    puzzle.act(puzzle.on_advise)
    assert "Asp blocks Giant" in puzzle.html
    puzzle.blocks = {"Spider": "Wolf", "Asp": "Giant"}
    assert puzzle.solved and "Solved" in puzzle.html


def test_a_block_as_good_as_the_solvers_solves_it_too():
    puzzle = BlockPuzzle(Scenario(["Wolf 3/2"], ["Ox 2/4", "Elk 2/5"]))
    for blocker in ("Ox", "Elk"):
        puzzle.blocks = {blocker: "Wolf"}
        assert puzzle.solved


def test_an_attack_is_judged_against_the_best_reply():
    puzzle = AttackPuzzle(Scenario(["Drake 2/2 flying", "Bear 2/2"], ["Elk 3/3"]))
    marks = []
    for id in ("a2", "a1", "a2"):
        puzzle.act(puzzle.on_toggle, id)
        marks.append(puzzle.solved)
    assert marks == [False, False, True]
    assert "Attack with" not in puzzle.html
    puzzle.act(puzzle.on_answer)
    assert "Attack with Drake." in puzzle.html


@pytest.mark.parametrize("puzzle", [BlockPuzzle, AttackPuzzle])
def test_a_puzzle_given_a_path_says_how_to_open_it(puzzle):
    with pytest.raises(BadInput, match=r"Scenario\.load"):
        puzzle("board.json")


def test_an_attack_that_the_rules_forbid_solves_nothing():
    puzzle = AttackPuzzle(Scenario(["Hothead 1/1 attacks each combat if able", "Idol 9/9 can't attack"], ["Elk 3/3"]))
    assert not puzzle.solved and "Hothead must attack" in puzzle.html
    puzzle.act(puzzle.on_toggle, "a2")
    assert puzzle.notice == "Idol cannot attack."
    puzzle.attackers = ["Hothead"]
    assert puzzle.solved


def test_a_lord_that_stays_home_still_counts():
    lord = {"name": "Chief", "power": 1, "toughness": 1, "text": "Other creatures you control get +2/+2."}
    puzzle = AttackPuzzle(Scenario([lord, "Bear 2/2"], ["Elk 3/3"]))
    puzzle.attackers = ["Bear"]
    assert puzzle.solved and not puzzle.notice


def test_an_attack_is_judged_with_its_own_targets():
    board = Scenario(["Teacher 3/3 mentor", "Pupil 1/1"], ["Elk 2/2"], choices={"Teacher": {"targets": ["Pupil"]}})
    puzzle = AttackPuzzle(board)
    puzzle.act(puzzle.on_toggle, "a1")
    assert "best reply" in puzzle.html
