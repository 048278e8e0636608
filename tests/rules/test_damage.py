from itertools import islice
from math import comb

import pytest

from protocol import IllegalPlay, Scenario
from protocol.rules.splitting import Assignee, LegalSplits

HUGE = 2**31 - 1


def fight(attacker, *blockers, **more):
    return Scenario([attacker], blockers, blocks={f"b{n}": "a1" for n in range(1, len(blockers) + 1)}, **more)


@pytest.mark.parametrize(
    ("attacker", "trick", "dead", "life"),
    [
        ("3/3", {"target": "b1", "remove": True}, (), 20),
        ("3/3 trample", {"target": "b1", "remove": True}, (), 17),
        ("3/3 trample", {"target": "b1", "damage": 2}, ("a1", "b1"), 18),
        ("3/3 trample", {"target": "b1", "damage": 3}, ("b1",), 17),
        ("3/3", {"target": "b1", "toughness": -3}, ("b1",), 20),
        ("3/3", {"target": "a1", "power": 2, "toughness": 2, "abilities": ["trample"]}, ("b1",), 18),
        ("3/3", {"target": "a1", "abilities": ["first strike"]}, ("b1",), 20),
        ("3/3", {"target": "a1", "abilities": ["flying", "flanking"]}, ("a1", "b1"), 20),
        ("3/3", {"target": "a1", "remove": True}, (), 20),
        ("3/3", {"target": "b1", "abilities": ["protection from everything"], "damage": 3}, ("a1",), 20),
        ("3/3 bushido 1", {"target": "a1", "damage": 3, "abilities": ["first strike"]}, ("b1",), 20),
    ],
)
def test_tricks(attacker, trick, dead, life):
    outcome = fight(attacker, "3/3", tricks=[trick]).resolve()
    assert (outcome.dead, outcome.life["player-1"]) == (dead, life)


def test_a_later_trick_cannot_save_what_has_died():
    tricks = [{"target": "b1", "damage": 2}, {"target": "b1", "toughness": 5}]
    assert fight("1/1", "2/2", tricks=tricks).resolve().dead == ("b1",)


def test_the_old_damage_order_is_an_option():
    board = fight("4/4", "Wall 0/3", "Elf 1/1", splits={"regular": {"a1": {"Wall": 2, "Elf": 2}}})
    assert board.check().legal
    [violation] = board.replace(rules="ordered").check().violations
    assert (violation.rule, violation.creatures) == ("510.1c", ("a1", "b1"))


def test_a_negative_amount_is_one_violation():
    verdict = fight("4/4", "0/3", "1/1").check(splits={"regular": {"a1": {"b1": 5, "b2": -1}}})
    assert [each.rule for each in verdict.violations] == ["510.1a"]


def test_damage_in_a_step_that_does_not_happen():
    with pytest.raises(IllegalPlay, match="no damage in this step"):
        fight("2/2", "2/2").resolve(splits={"firstStrike": {"a1": {"b1": 2}}})


def test_a_huge_power():
    board = fight(f"{HUGE}/{HUGE} trample, double strike", "2/2", "1/1000000", life=HUGE)
    assert board.resolve().life["player-1"] == 1_000_002 - HUGE
    splits = board.legal_splits("a1")
    assert splits.count() == HUGE + 1 + comb(HUGE - 1_000_003 + 2, 2)
    assert all(split in splits for split in islice(splits, 3))


def test_the_best_split_does_not_count_on_power_that_first_strike_takes_away():
    board = fight("5/5 trample", "2/1 first strike, wither", "0/3")
    assert board.resolve().splits["regular"]["a1"]["player-1"] == 0


def test_a_best_split_too_hard_to_find_is_the_best_found_and_says_so():
    outcome = fight(f"{HUGE}/5 first strike, wither", f"{HUGE}/{HUGE}", f"1/{HUGE}").resolve()
    assert outcome.dead == ("b1",)
    assert not outcome.proven and outcome.to_json()["proven"] is False and "not proven" in outcome.summary


@pytest.mark.parametrize(
    ("deathtouch", "split", "status"),
    [
        (False, {"b": 4}, "legal"),
        (False, {"b": 2, "p": 2}, "unknown"),
        (False, {"b": 2, "p": 3}, "illegal"),
        (True, {"b": 1, "p": 3}, "legal"),
        (True, {"p": 4}, "unknown"),
    ],
)
def test_without_toughness_only_what_depends_on_it_is_unknown(deathtouch, split, status):
    splits = LegalSplits("a", 4, (Assignee("b", "blocker"), Assignee("p", "player")), deathtouch)
    assert splits.check(split).status == status


def test_an_outcome_tells_who_dealt_what_and_why_each_died():
    outcome = fight("Knight 2/2 first strike, flanking, lifelink", "Asp 2/4 deathtouch").resolve()
    assert str(outcome).splitlines() == [
        "Blocks: Asp blocks Knight.",
        "Block triggers",
        "  Asp gets -1/-1 from Knight's flanking. (702.25a)",
        "First-strike damage",
        "  Knight deals 2 to Asp.",
        "  The attacking player gains 2 life from Knight's lifelink. (702.15b)",
        "Combat damage",
        "  Asp deals 1 to Knight.",
        "  Knight dies: it was dealt damage by a source with deathtouch. (704.5h)",
        "Dead: Knight. Attacking player's life: 20 to 22.",
    ]


def test_the_account_says_why_an_indestructible_blocker_lives():
    assert "b1 has lethal damage, but is indestructible. (702.12b)" in str(
        fight("5/5 trample", "2/2 indestructible").resolve()
    )


def test_a_battle_has_its_own_rules():
    siege = {"id": "siege", "kind": "battle", "counters": 3}
    board = Scenario([{"power": 5, "toughness": 5, "abilities": ["trample"], "attacking": "siege"}], permanents=[siege])
    assert board.resolve().events[-1].rule == "704.5v"
    [violation] = board.check(splits={"regular": {"a1": {"siege": 3, "player-1": 2}}}).violations
    assert violation.rule == "702.19b"


def test_the_summary_tells_of_what_dead_leaves_out():
    raid = "Whenever this creature attacks, create a 1/1 red Imp creature token that's tapped and attacking."
    board = Scenario([{"power": 2, "toughness": 2, "text": raid}], ["0/4", "2/2"], blocks={"b2": "token-1"})
    summary = board.replace(tricks=[{"target": "b1", "remove": True}]).resolve().summary
    assert summary.startswith("Dead: nobody. New tokens that died: Imp token. Gone without dying: b1.")
