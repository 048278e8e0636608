from pathlib import Path

import pytest
from hypothesis import assume, given, settings

from protocol import BadInput, Scenario
from protocol.ui import Replay
from protocol.ui.table.play import Play
from tests.referee.logs import APE, BEAR, BLOCKED, block, block_prompt, damage_prompt, damaged_logs, split, state

GAME = Path(__file__).parents[2] / "notebooks" / "game.log"


def test_the_findings_come_round_in_order():
    replay, seen = Replay(GAME), []
    for _ in range(5):
        seen.append((replay.exchange.turn, replay.exchange.verdict.status))
        replay.act(replay.on_finding)
    assert seen == [(3, "illegal"), (5, "illegal"), (7, "legal"), (9, "unknown"), (3, "illegal")]
    replay.act(replay.on_step, -1)
    assert replay.exchange is replay.report.exchanges[2]


def transcript(scenario):
    return Play(scenario).engine().transcript


def reopened(messages):
    """The table for the last answer."""
    replay = Replay(messages)
    replay.act(replay.on_show, len(replay.report.exchanges) - 1)
    replay.act(replay.on_experiment)
    assert replay.table.verdict.status == replay.exchange.verdict.status
    return replay.table


@pytest.mark.parametrize(
    "trick",
    [
        {"target": "Rhino", "power": 2},
        {"target": "Wall", "toughness": 1, "damage": 2},
        {"target": "Elk", "remove": True},
        {"target": "Rhino", "abilities": ["flying", "deathtouch"]},
        {"target": "Rhino", "abilities": ["protection from white"]},
    ],
)
def test_a_split_reopens_on_a_board_that_ends_as_the_combat_did(trick):
    scenario = Scenario(
        ["Rhino 3/3 double strike, trample", "Knight 2/2 first strike", "Ogre 3/3 flanking"],
        ["Wall 2/9 white", "Elk 3/4", "Imp 1/1"],
        blocks={"Wall": "Rhino", "Imp": "Rhino", "Elk": "Ogre"},
        splits={"firstStrike": {"Rhino": {"Wall": 3 + trick.get("power", 0)}}},
        tricks=[trick],
    )
    table, expected = reopened(transcript(scenario)), scenario.resolve()
    assert table.outcome.life == expected.life
    assert set(table.outcome.dead) == set(expected.dead) & table.scenario.creatures.keys()


def test_an_illegal_split_reopens_as_one():
    before = [state(APE, BEAR), block_prompt(["ape"], ["bear"]), block(*BLOCKED)]
    after = [state(APE, BEAR | {"toughness": "5"}, blocks=BLOCKED), damage_prompt(id=2), split(2, bear=2, p1=2)]
    table = reopened([*before, *after])
    assert table.verdict.status == "illegal"
    assert table.scenario.creatures["bear"].toughness == 5


def test_a_long_log_lists_a_page_of_answers():
    replay = Replay([message for id in range(200) for message in (damage_prompt(id=id), split(id, bear=4))])
    replay.act(replay.on_show, 100)
    assert replay.html.count("✓ split") == 48 and "Earlier" in replay.html and "Later" in replay.html


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(damaged_logs())
def test_any_log_that_opens_can_be_shown_and_tried(log):
    try:
        replay = Replay(log)
    except BadInput:
        assume(False)
    for place in range(len(replay.report.exchanges)):
        for action in ([replay.on_show, place], [replay.on_experiment], [replay.on_return]):
            replay.act(*action)
            assert not replay.notice
