from pathlib import Path

from hypothesis import assume, given, settings

from protocol import BadInput
from protocol.ui import Replay
from tests.referee.logs import APE, BEAR, BLOCKED, block, block_prompt, damage_prompt, damaged_logs, split, state

GAME = Path(__file__).parents[2] / "notebooks" / "game.log"


def test_the_findings_come_round_in_order():
    replay, seen = Replay(GAME), []
    for _ in range(5):
        seen.append((replay.exchange.turn, replay.exchange.verdict.status))
        replay.act("finding")
    assert seen == [(3, "illegal"), (5, "illegal"), (7, "legal"), (9, "unknown"), (3, "illegal")]
    replay.act("step", -1)
    assert replay.exchange is replay.report.exchanges[2]


def test_a_split_reopens_on_the_board_that_it_was_asked_on():
    before = [
        state(APE | {"keywords": ["Trample", "Flanking"]}, BEAR),
        block_prompt(["ape"], ["bear"]),
        block(*BLOCKED),
    ]
    for toughness, abilities, status in [("1", ("trample", "flanking"), "legal"), ("5", ("trample",), "illegal")]:
        replay = Replay(
            [
                *before,
                state(APE, BEAR | {"toughness": toughness}, blocks=BLOCKED),
                damage_prompt(id=2),
                split(2, bear=1, p1=3),
            ]
        )
        replay.act("show", 1)
        replay.act("experiment")
        assert replay.table.scenario.creatures["ape"].abilities == abilities
        assert replay.table.verdict.status == replay.exchange.verdict.status == status


def test_a_long_log_lists_a_page_of_answers():
    replay = Replay([message for id in range(200) for message in (damage_prompt(id=id), split(id, bear=4))])
    replay.act("show", 100)
    assert replay.html.count("✓ split") == 48 and "Earlier" in replay.html and "Later" in replay.html


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(damaged_logs())
def test_any_log_that_opens_can_be_shown_and_tried(log):
    try:
        replay = Replay(log)
    except BadInput:
        assume(False)
    for place in range(len(replay.report.exchanges)):
        for action in (["show", place], ["experiment"], ["return"]):
            replay.act(*action)
            assert not replay.notice
