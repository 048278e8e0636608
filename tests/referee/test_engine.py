import json
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings, strategies

from protocol import BadInput, IllegalPlay, Scenario
from protocol.referee import BlockQuestion, Engine, check_log, read_question, state_of
from protocol.referee.conformance.match import Match
from protocol.wire import ErrorMessage, read_message
from tests.boards import DAMAGE, REQUIREMENTS, boards

CASES = Path(__file__).parents[1] / "cases"


def send(engine, play, judged):
    """Answer through real JSON, and note the engine's verdict."""
    question = engine.question
    replies = engine.receive(question.respond(play).dumps())
    refused = isinstance(replies[0], ErrorMessage) or bool(
        engine.prompt and getattr(engine.prompt.input, "error", None)
    )
    judged.append("illegal" if refused else "legal")
    return not refused


def assert_checks_clean(engine, judged):
    report = check_log(engine.dumps().encode())
    assert [exchange.verdict.status for exchange in report.exchanges] == judged, report
    assert not report.problems and not report.tally["disagreement"], report
    assert all(exchange.question.scenario for exchange in report.exchanges)


@pytest.mark.parametrize("name", ["rules", "forge", "disputed", "solver"])
def test_every_case_plays_as_the_rules_say_and_checks_clean(name):
    for line in (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines():
        scenario = Scenario.read(json.loads(line)["scenario"])
        engine, judged = Engine(scenario), []
        try:
            expected = scenario.resolve()
        except IllegalPlay:
            expected = None
        going = send(engine, scenario.blocks, judged)
        assert going == scenario.legal_blocks.check(scenario.blocks).legal
        while going and (question := engine.question):
            splits = (expected or scenario).splits.get(question.combat.step, {})
            going = send(engine, splits.get(question.asked.attacker_id, question.legal.filled({})), judged)
        if expected:
            assert engine.outcome.to_json() == expected.to_json()
        assert_checks_clean(engine, judged)


OVERRUN = ["trample over planeswalkers"] * 3 + ["trample", "double strike", "first strike", "deathtouch"]


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    boards(3, 4) | boards(3, 3, DAMAGE) | boards(4, 4, REQUIREMENTS) | boards(4, 2, OVERRUN),
    strategies.randoms(use_true_random=True),
)
def test_random_answers_get_the_same_verdict_from_engine_and_log(board, random):
    ids = [card["id"] for card in (*board["attackers"], *board["blockers"])]
    tricks = [{"remove": True}, {"damage": 1}, {"power": 2, "toughness": -1}, {"abilities": ["trample", "deathtouch"]}]
    board["tricks"] = [{"target": random.choice(ids), **trick} for trick in random.sample(tricks, random.randint(0, 2))]
    board["tricks"] += [{"target": card["id"], "remove": True} for card in board["permanents"] if random.random() < 0.2]
    engine, judged = Engine(Scenario.read(board)), []
    while question := engine.question:
        legal = question.legal
        if isinstance(question, BlockQuestion):
            guess = {id: random.choice([*legal.attacks]) for id in legal.blockers if random.random() < 0.7}
        else:
            points = random.choices(question.asked.offered, k=legal.total)
            guess = {id: points.count(id) for id in points}
        if not send(engine, guess, judged):
            assert send(engine, random.choice(list(islice(legal, 40))), judged)
    assert_checks_clean(engine, judged)


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(boards(3, 3))
def test_a_board_survives_the_wire(board):
    scenario = Scenario.read(board)
    question = read_question(BlockQuestion.on(scenario).prompt.dumps(), state_of(scenario).dumps())
    assert question.legal.attacks == scenario.legal_blocks.attacks
    assert not question.disagreements and not question.doubts
    for id, creature in scenario.creatures.items():
        untouched = {"value": None, "tapped": creature.tapped and id.startswith("b")}
        assert question.scenario.creatures[id] == creature.replace(**untouched)


@pytest.fixture
def engine():
    return Engine(Scenario(["Rhino 4/4 trample, menace"], ["Bear 2/2", "Elf 1/1"]))


@pytest.fixture
def splitting(engine):
    engine.receive(engine.question.respond({"b1": "a1", "b2": "a1"}))
    return engine


CONCEDE = {"kind": "directive", "directive": {"type": "concede"}}


def split(*entries, id=2):
    assignments = [{"assigneeId": assignee, "damage": damage} for assignee, damage in entries]
    return {"promptId": id, "output": {"type": "combatDamageAssignmentDecision", "assignments": assignments}}


def test_an_illegal_block_is_asked_for_again_with_the_reason(engine):
    [reply] = engine.receive(engine.question.respond({"b1": "a1"}))
    assert reply.prompt.prompt_id == 2 and "702.111b" in reply.prompt.input.error
    assert reply.for_player == "player-1"


@pytest.mark.parametrize(
    ("response", "player", "code", "words"),
    [
        (split(("b1", 4), id=1), None, "stalePrompt", "2"),
        (split(("b1", 4), id=0), None, "stalePrompt", "absent player"),
        ({"kind": "directive", "directive": {"type": "undo"}}, None, "invalidShape", "concede"),
        (CONCEDE, "player-7", "wrongPlayer", "player-0 or player-1"),
        (split(("b1", 4)), "player-1", "wrongPlayer", "player-0"),
        (split(("b1", 4)) | {"fromPlayer": "player-1"}, None, "wrongPlayer", "player-0"),
        ({"promptId": 2, "output": {"type": "declareBlockers", "assignments": []}}, None, "wrongPromptType", ""),
        ({"promptId": 2, "action": {"type": "chooseAction", "output": {"type": "pass"}}}, None, "wrongPromptType", ""),
        (split(("b1", "4")), None, "invalidShape", "output.assignments[0].damage"),
        (split(("b1", 4), id="2"), None, "invalidShape", "promptId"),
        ("{", None, "invalidShape", "JSON"),
        ([], None, "invalidShape", "object"),
        (split(("b1", 2), ("player-1", 2)), None, "invalidShape", "702.19b"),
        (split(("b1", 4), ("a9", 0)), None, "invalidShape", "did not offer a9"),
        (split(("b1", 2), ("b1", 2)), None, "invalidShape", "2 times"),
        (split(("b1", 5), ("b2", -1)), None, "invalidShape", "negative"),
    ],
)
def test_a_refused_answer_changes_nothing(splitting, response, player, code, words):
    before = splitting.prompt
    reply, again = splitting.receive(response, player)
    assert again.prompt == before and again.for_player == "player-0"
    assert reply.error.code == code and words in reply.error.message
    assert splitting.prompt == before and splitting.outcome is None
    splitting.receive(split(("b1", 2), ("b2", 1), ("player-1", 1)))
    assert splitting.outcome.dead == ("b1", "b2") and splitting.outcome.life["player-1"] == 19
    report = check_log(splitting.transcript)
    assert report.exchanges[-1].verdict.legal and not report.tally["disagreement"]


def test_nothing_is_open_after_the_outcome(splitting):
    splitting.receive(split(("b1", 4)))
    assert splitting.prompt is None
    assert splitting.receive(split(("b1", 4)))[0].error.code == "stalePrompt"
    assert [read_message(message).to_json() for message in splitting.transcript] == splitting.transcript


@pytest.mark.parametrize(("sender", "winner"), [(None, "player-1"), ("player-0", "player-1"), ("player-1", "player-0")])
def test_either_player_may_concede_and_no_damage_is_dealt(splitting, sender, winner):
    [reply] = splitting.receive(CONCEDE, sender)
    view = reply.state.game_view
    assert view.game_over and view.winner_id == splitting.outcome.winner == winner
    assert [player.status == "conceded" for player in view.players] == [player.id != winner for player in view.players]
    assert splitting.prompt is None and not splitting.outcome.dead
    assert splitting.receive(CONCEDE, winner) == [] and splitting.outcome.winner == winner
    assert not check_log(splitting.transcript).problems


def test_a_concession_before_blocks_and_a_message_of_an_unknown_kind(engine):
    assert engine.receive({"kind": "chat", "text": "hello"}) == [] and engine.prompt.prompt_id == 1
    engine.receive(CONCEDE)
    assert engine.outcome.winner == "player-0" and engine.outcome.life["player-1"] == 20


def test_an_answer_may_use_names(engine):
    by_name = {"Bear": "Rhino", "elf": "a1"}
    assert engine.question.check(by_name).legal and not engine.question.check(by_name.items()).legal
    assert engine.question.respond(by_name) == engine.question.respond({"b1": "a1", "b2": "a1"})
    engine.receive(engine.question.respond(by_name))
    assert engine.question.check({"Bear": 3, "Elf": 1}).legal
    assert engine.question.respond({"Elf": 4}).output.pairs == [("b1", 0), ("b2", 4)]
    with pytest.raises(BadInput, match="twice"):
        engine.question.respond({"Elf": 3, "b2": 1})
    with pytest.raises(BadInput, match="could be b1 or b2"):
        BlockQuestion.on(Scenario(["Rhino 4/4"], ["Bear 2/2", "Bear 2/2"])).respond({"Bear": "Rhino"})


def test_a_power_that_the_wire_cannot_carry_is_refused_by_name():
    engine = Engine(Scenario([f"{2**31}/1 trample"], ["1/1"]))
    with pytest.raises(BadInput, match="totalDamage"):
        engine.receive(engine.question.respond({"b1": "a1"}))
    assert engine.prompt.prompt_id == 1


def test_a_match_keeps_both_blocks_of_a_creature_that_blocks_two():
    wall = {"power": 0, "toughness": 4, "text": "This creature can block any number of creatures."}
    board = Scenario(["Imp 1/1", "Elf 1/1"], [wall])
    answer = Engine(board).question.respond({"b1": ("a1", "a2")}).dumps(None)
    result = Match(SimpleNamespace(send=lambda message: None, read_line=lambda: answer)).play(board)
    assert result.board.blocks == result.outcome.blocks == {"b1": ("a1", "a2")}
