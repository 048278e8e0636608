import io
import json
import tracemalloc

import pytest
from hypothesis import given, settings

from protocol import BadInput
from protocol.cli import main
from protocol.referee import BlockQuestion, check_log, follow_log, read_question
from protocol.referee.logs.reopen import scenario_at
from tests.referee.logs import (
    APE,
    BEAR,
    BLOCKED,
    GAME,
    block,
    block_prompt,
    card,
    damage_prompt,
    damaged_logs,
    delta,
    judged,
    lines,
    prompt,
    response,
    split,
    state,
    without,
)

ASKED, THROUGH = damage_prompt(), split(bear=2, p1=2)
TOUGH = card("bear", "2/3")


def seen(bear=BEAR, seat="p0", fingerprint=None):
    return state(APE, bear, blocks=BLOCKED, seat=seat, fingerprint=fingerprint)


def grows(base="f1", fingerprint="f2", seat="p0"):
    return delta("p1", "bear", {"toughness": "3"}, base, fingerprint, seat)


def idles(base, fingerprint, seat="p0"):
    return delta("p1", "bear", {"foil": True}, base, fingerprint, seat)


def acts(type):
    return [prompt({"type": "chooseAction"}, 7), response("chooseAction", {"type": type}, 7)]


CUT = json.dumps(seen(TOUGH))[:200]
BROKEN = grows() | {"patch": {"gameView": {"players": {"$o": ["nobody"]}}}}


@pytest.mark.parametrize(
    ("before", "expected", "bad_lines"),
    [
        ([seen(TOUGH), seen()], "legal", []),
        ([seen(), seen(TOUGH, "p1")], "legal", []),
        ([seen(TOUGH, "p1")], "illegal", []),
        ([seen(TOUGH, None)], "illegal", []),
        ([seen(), *acts("pass")], "legal", []),
        ([seen(), *acts("damageAssignmentOrderDecision")], "legal", []),
        ([seen(), "{not json}"], "legal", [2]),
        ([seen(), '{"kind": "st'], "unknown", [2]),
        ([seen(), json.dumps(seen(TOUGH))[50:].replace("{", "")], "unknown", [2]),
        ([seen(), *acts("act")], "unknown", []),
        ([seen(), *acts("act"), seen(TOUGH, "p1")], "illegal", []),
        ([seen(), CUT], "unknown", [2]),
        ([CUT, seen()], "legal", [1]),
        ([seen(), json.dumps({"forPlayer": "p1"} | seen(seat="p1"))[:200]], "legal", [2]),
        ([seen(), "Server restarted"], "legal", [2]),
        ([seen(), '{"kind":"chat","text":"go'], "legal", [2]),
        ([seen(card("bear", damage="1"))], "unknown", [1]),
        ([seen(), {"kind": "state", "state": None, "forPlayer": "p0"}], "unknown", [2]),
        ([seen(fingerprint="f1"), grows()], "illegal", []),
        ([seen(), grows()], "illegal", []),
        ([seen(fingerprint="f1"), grows(), idles("f2", "f3")], "illegal", []),
        ([seen(fingerprint="f1"), seen(seat="p1", fingerprint="g1"), grows("g1", "g2", "p1")], "legal", []),
        ([seen(seat=None, fingerprint="f1"), seen(seat=None, fingerprint="g1"), grows(seat=None)], "illegal", []),
        ([seen(fingerprint="f1"), grows("f0"), idles("f2", "f3")], "unknown", [2]),
        ([seen(fingerprint="f1"), BROKEN, idles("f2", "f3")], "unknown", [2]),
        ([seen(fingerprint="f1"), BROKEN, seen(fingerprint="f3"), grows("f3", "f4")], "illegal", [2]),
        ([seen(fingerprint="f1"), seen(seat="p1", fingerprint="g1"), BROKEN], "unknown", [3]),
        ([seen(fingerprint="f1"), json.dumps(grows())[:60], idles("f2", "f3")], "unknown", [2, 3]),
        ([seen(), json.dumps(grows())[:60], idles("f2", "f3")], "unknown", [2, 3]),
        ([seen(fingerprint="f1"), CUT, grows()], "illegal", [2]),
        ([grows(), idles("f2", "f3")], "unknown", [1]),
    ],
)
def test_which_state_a_prompt_is_judged_on(before, expected, bad_lines):
    report = check_log(lines(*before, ASKED, THROUGH))
    assert [found.verdict.status for found in report.exchanges] == [expected]
    assert [found.line for found in report.problems] == bad_lines


def test_a_second_strike_needs_a_second_state():
    twice = state(card("ape", "4/4", ["Trample", "Double Strike"]), card("bear", "0/5"), blocks=BLOCKED)
    report = check_log([twice, ASKED, split(bear=4), damage_prompt(id=2), split(2, bear=1, p1=3)])
    assert [found.verdict.status for found in report.exchanges] == ["legal", "unknown"]
    report = check_log([seen(), ASKED, THROUGH, damage_prompt(id=2), split(2, bear=1, p1=3)])
    assert [found.verdict.status for found in report.exchanges] == ["legal", "illegal"]


def test_either_envelope_with_or_without_seats():
    flat = {"promptId": 1, "output": THROUGH["action"]["output"]}
    assert judged(seen(TOUGH, None)["state"], ASKED["prompt"], flat).verdict.status == "illegal"
    assert judged(seen(seat=None), without(ASKED, "forPlayer"), without(THROUGH, "fromPlayer")).verdict.legal


def test_seats_may_number_their_prompts_alike():
    assert judged(seen(), ASKED, prompt({"type": "chooseAction"}, 1, "p1"), THROUGH).verdict.legal


def test_an_answer_without_its_prompt_is_unknown_unless_it_is_negative():
    assert judged(seen(), json.dumps(ASKED)[:90], THROUGH).verdict.unknowns == ("The log does not have prompt 1.",)
    assert judged(split(bear=-1)).verdict.status == "illegal"


def test_a_malformed_answer_is_not_an_illegal_one():
    report = check_log([seen(), ASKED, split(bear="4"), THROUGH])
    assert [found.verdict.status for found in report.exchanges] == ["unknown", "legal"]
    [problem] = report.problems
    assert problem.line == 3 and "assignments[0].damage" in problem.message


ERROR = {"kind": "error", "error": {"code": "invalidShape", "message": "No.", "promptId": 1}}
CRASH = {"kind": "engineLog", "text": "game error: no"}
NEXT, OVER = prompt({"type": "chooseAction"}, 2), prompt({"type": "gameOver"}, 2)


@pytest.mark.parametrize(
    ("bear", "after", "kinds"),
    [
        (BEAR, [NEXT], []),
        (BEAR, [OVER], []),
        (BEAR, [ERROR], ["legalRefused"]),
        (BEAR, [ERROR | {"forPlayer": "p1"}], []),
        (BEAR, [CRASH, OVER], ["legalRefused"]),
        (TOUGH, [NEXT], ["illegalAccepted"]),
        (TOUGH, [state(APE, step="combatEnd")], ["illegalAccepted"]),
        (TOUGH, [ERROR, NEXT], []),
        (TOUGH, [damage_prompt(id=2)], []),
        (TOUGH, [CRASH, OVER], []),
        (TOUGH, [OVER], []),
        (TOUGH, [], []),
    ],
)
def test_the_reaction_is_reported_and_never_decides(bear, after, kinds):
    found = judged(seen(bear), ASKED, THROUGH, *after)
    assert found.verdict.legal == (bear is BEAR)
    assert [found.kind for found in found.disagreements] == kinds


def test_a_block_is_refused_by_a_new_prompt():
    again = block_prompt(["ape"], ["bear"], 2, error="Bear can't.")
    [refusal] = judged(state(APE, BEAR), block_prompt(["ape"], ["bear"]), block(*BLOCKED), again).disagreements
    assert refusal.kind == "legalRefused" and "Bear can't." in refusal.message
    blind = judged(block_prompt(["ape"], ["bear"]), block(*BLOCKED), again)
    assert blind.verdict.status == "unknown" and "Bear can't." in blind.verdict.unknowns[0] and not blind.disagreements


def test_a_refusal_that_the_old_order_explains_says_so():
    before = state(APE, BEAR, card("boar"), blocks=[*BLOCKED, ("boar", "ape")])
    [refusal] = judged(before, damage_prompt(blockers=["bear", "boar"]), split(boar=4), ERROR).disagreements
    assert "November 2024" in refusal.message


def test_memory_stays_flat_over_a_long_run_of_patches():
    def peak(patches):
        log = lines(seen(fingerprint="0"), *(idles(str(n), str(n + 1)) for n in range(patches)), ASKED, THROUGH)
        tracemalloc.start()
        assert [found.verdict.status for found in follow_log(log)] == ["legal"]
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(8_000) < 1.5 * peak(3_000)


@settings(derandomize=True, deadline=None, max_examples=500, database=None)
@given(damaged_logs())
def test_a_damaged_log_gives_a_report_or_a_clear_error(log):
    try:
        report = check_log(log)
    except BadInput as error:
        assert "not a log" in str(error)
        return
    assert len(json.loads(json.dumps(report.to_json()))["exchanges"]) == str(report).count(", prompt ") <= 3
    for exchange in report.exchanges:
        assert (scenario_at(exchange) is None) == (not exchange.question or not exchange.question.scenario)


def test_a_pasted_prompt_in_any_wrapping():
    board, asked = state(APE, BEAR), block_prompt(["ape"], ["bear"])
    for pasted in (asked, asked["prompt"], asked["prompt"]["input"]):
        bare = read_question(json.dumps(pasted, indent=2))
        assert isinstance(bare, BlockQuestion) and bare.scenario is None
        for arguments in ([pasted, board], [[pasted, board["state"]]], [lines(board, pasted).decode()]):
            assert read_question(*arguments).scenario.creatures["ape"].abilities == ("trample",)
    with pytest.raises(BadInput, match="no chooseBlockers"):
        read_question(board)
    with pytest.raises(BadInput, match="totalDamage"):
        read_question(damage_prompt("4"))


def test_a_response_has_an_entry_for_every_blocker():
    question = read_question(damage_prompt(blockers=["bear", "boar"]))
    assert question.respond({"boar": 4, "p1": 0}).to_json() == without(split(bear=0, boar=4), "fromPlayer")


def test_an_answer_of_another_type_is_named_as_such():
    found = judged(block_prompt(["ape"], ["bear"]), response("chooseAction", {"type": "pass"}, seat="p1"))
    assert found.verdict.unknowns == (
        "The answer is malformed: it answers chooseAction, but prompt 1 is chooseBlockers",
    )


def test_the_command(tmp_path, capsys):
    files = {"game": lines(*GAME), "fine": lines(ASKED, THROUGH, CUT), "junk": b"<html>\n", "empty": b""}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    game, fine, junk, empty = (str(tmp_path / name) for name in files)

    assert main(["check", "--json", game, junk, fine, empty]) == 2
    reports = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert reports[0] == check_log(game).to_json()
    assert [found["verdict"] for found in reports[0]["exchanges"]] == ["legal", "illegal", "legal"]
    assert "line 1" in reports[1]["error"] and reports[2]["problems"][0]["line"] == 3 and "none" in reports[3]["error"]

    assert main(["check", fine]) == 0
    capsys.readouterr()
    assert main(["check", "--findings", game]) == 1
    first, second, summary = capsys.readouterr().out.splitlines()
    assert first == "line 7, prompt 2: illegal: Ape assigns 4 to the defending player"
    assert "Bear" in second and "702.19b" in second and summary.startswith("3 combat answers")


TEXT_IDS = [prompt(ASKED["prompt"]["input"], "1"), THROUGH | {"promptId": "1"}]
COPIED = "2026-08-21T10:00:00.000Z ← "


@pytest.mark.parametrize(
    ("messages", "status"),
    [
        ([], 2),
        ([{"kind": "Pod"}, {"action": "login"}], 2),
        ([{"event": "game_started"}], 2),
        (TEXT_IDS, 2),
        ([seen(), *TEXT_IDS], 2),
        ([seen(), ASKED], 2),
        ([seen(), THROUGH], 2),
        ([seen(), ASKED, split(bear="4")], 2),
        ([seen(), json.dumps(ASKED)[:130]], 2),
        ([seen(), damage_prompt(id=0), split(0, bear=4)], 2),
        ([seen(), COPIED + "{kind=prompt prompt=4:chooseBlockers}"], 2),
        ([seen(), ASKED, THROUGH, ERROR], 1),
        ([seen(), damage_prompt(5), split(bear=5)], 1),
        ([ASKED, THROUGH], 0),
        ([seen(), *acts("pass")], 0),
    ],
)
def test_a_log_passes_only_if_it_was_checked(messages, status, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines(*messages)), encoding="utf-8"))
    assert main(["check", "--json", "-"]) == status
    assert ("error" in json.loads(capsys.readouterr().out)) == (status == 2)


def test_an_absent_players_default_and_a_concession_answer_nothing():
    concession = {"kind": "directive", "directive": {"type": "concede"}}
    report = check_log([seen(), ASKED, split(0, p1=4), THROUGH, concession])
    assert [exchange.verdict.status for exchange in report.exchanges] == ["legal"] and not report.problems


@pytest.mark.parametrize("lost", [CUT + "… (5000 chars total)", "{type=StateUpdate state.kind=state}"])
def test_a_state_that_the_app_left_out_is_no_problem_but_is_missed(lost):
    report = check_log(
        lines(*(COPIED + text for text in (json.dumps(seen()), lost, *map(json.dumps, (ASKED, THROUGH)))))
    )
    assert [exchange.verdict.status for exchange in report.exchanges] == ["unknown"] and not report.problems
