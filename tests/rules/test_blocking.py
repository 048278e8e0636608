from itertools import islice

import pytest

from protocol import Scenario, Undecided
from protocol.rules import blocking

MUST, LURE = "must be blocked if able", "all creatures able to block this creature do so"


def test_a_verdict_lists_every_violation_with_its_creatures():
    board = Scenario(["Imp 1/1 flying, fear", "Brute 3/2 menace", f"Ox 2/2 {MUST}"], ["Bear 2/2 tapped", "Wall 0/4"])
    verdict = board.check({"Bear": "Imp", "Wall": "Brute"})
    assert [(each.rule, each.creatures) for each in verdict.violations] == [
        ("509.1a", ("b1", "a1")),
        ("702.9b", ("b1", "a1")),
        ("702.36b", ("b1", "a1")),
        ("702.111b", ("a2", "b2")),
        ("509.1c", ("a3", "b2")),
    ]
    assert verdict.suggestion == {"b2": "a3"}


def test_one_blocker_cannot_be_declared_twice():
    verdict = Scenario(["1/1", "1/1"], ["2/2"]).legal_blocks.check([("b1", "a1"), ("b1", "a2")])
    assert [each.rule for each in verdict.violations] == ["509.1a"]


@pytest.mark.parametrize(
    ("ability", "blocker", "legal"),
    [
        ("protection from Elves", {"subtypes": ["Elf"]}, False),
        ("protection from werewolves", {"subtypes": ["Wolf"]}, True),
        ("protection from mice", {"subtypes": ["Mouse"]}, False),
        ("protection from merfolk", {"subtypes": ["Merfolk"]}, False),
        ("protection from faeries", {"subtypes": ["Faerie"]}, False),
        ("protection from goblins", {"abilities": ["changeling"]}, False),
        ("protection from artifacts", {"abilities": ["changeling"]}, True),
        ("protection from red", {"colors": ["R"], "abilities": ["devoid"]}, True),
        ("can't be blocked by artifact creatures", {"types": ["Artifact"]}, False),
        ("can't be blocked by artifact creatures", {"abilities": ["changeling"]}, True),
        ("can't be blocked except by walls", {"subtypes": ["Wall"]}, True),
        ("can't be blocked except by creatures with flying", {"abilities": ["reach"]}, False),
    ],
)
def test_kinds_of_creature(ability, blocker, legal):
    assert Scenario([f"2/2 {ability}"], [{"power": 1, "toughness": 1} | blocker]).check({"b1": "a1"}).legal == legal


@pytest.mark.parametrize("size", [30, 200])
def test_requirements_with_menace_on_a_large_board(size):
    """Odd numbers with and without shadow: each side of the divide leaves one blocker over."""
    attackers = [f"2/2 menace, {MUST}", f"2/2 menace, shadow, {MUST}"] * (size // 2)
    board = Scenario(attackers, ["1/1 shadow"] * 7 + ["1/1"] * (size - 7))
    verdict = board.check({})
    assert verdict.status == "illegal"
    assert len(set(verdict.suggestion.values())) == size // 2 - 1
    assert board.check(verdict.suggestion).legal


def test_a_search_out_of_budget_says_unknown(monkeypatch):
    monkeypatch.setattr(blocking, "SEARCH_STEPS", 3)
    board = Scenario([f"2/2 menace, {LURE}"], ["1/1"] * 3)
    assert board.check({}).status == "unknown"
    with pytest.raises(Undecided, match="could not decide"):
        board.resolve()


def test_huge_collections_are_counted_and_listed_lazily():
    assert Scenario(["1/1"] * 50, ["1/1"] * 50).legal_blocks.count() == 51**50
    lured = Scenario(["1/1"] * 29 + [f"1/1 {LURE}"], ["1/1"] * 30).legal_blocks
    assert list(islice(lured, 2)) == [{f"b{number}": "a30" for number in range(1, 31)}]


def test_each_instance_of_a_lure_is_a_requirement():
    lure = "all creatures able to block this creature do so"
    board = Scenario([f"2/2 {lure}, {lure}", f"2/2 {lure}"], ["1/1"])
    assert [*board.legal_blocks] == [{"b1": "a1"}]
