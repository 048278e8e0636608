import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from protocol import Scenario
from protocol.cli import main
from protocol.referee import check_log
from protocol.referee.conformance.schema import json_schema
from protocol.referee.conformance.vectors import vectors
from protocol.text.keywords import ABILITIES, EVASION, REQUIREMENT, RESTRICTION
from tests.referee.logs import GAME, split
from tests.wire.test_messages import BLOCK, EXAMPLES, SPLIT

MESSAGE, SCENARIO = Draft202012Validator(json_schema()), Draft202012Validator(json_schema("Scenario"))


@pytest.fixture(scope="module")
def written():
    return json.loads(json.dumps(list(vectors(combats=1))))


def test_the_schema_takes_good_messages_and_no_others():
    Draft202012Validator.check_schema(json_schema())
    for message in (*EXAMPLES, *(message for message in GAME if message["kind"] != "state")):
        MESSAGE.validate(message)
    untagged = BLOCK | {"output": {"assignments": []}}
    mislabelled = SPLIT | {"action": SPLIT["action"] | {"type": "chooseBlockers"}}
    for message in ({}, split(bear="2"), split(bear=2.5), split(bear=True), split(id=-1), untagged, mislabelled):
        assert not MESSAGE.is_valid(message)


def test_the_schema_takes_scenario_files_and_no_misspelt_key():
    for line in (Path(__file__).parents[1] / "cases" / "rules.jsonl").read_text(encoding="utf-8").splitlines():
        SCENARIO.validate(json.loads(line)["scenario"])
    SCENARIO.validate({"attackers": ["Rhino 4/4 trample"]})
    assert not SCENARIO.is_valid({"attackers": [{"power": 1, "toughness": 1, "abilites": []}]})


def test_vectors_cover_every_ability_and_both_verdicts(written):
    assert {each["rule"] for each in written if each["verdict"] == "legal"} >= {each.rule for each in ABILITIES}
    cited = {violation["rule"] for each in written for violation in each["violations"]}
    barring = {each.rule for each in ABILITIES if each.kind in (EVASION, RESTRICTION, REQUIREMENT)}
    assert cited >= barring - {"702.17b", "702.3b"} | {"509.1a", "510.1a", "510.1c", "702.19b", "702.19c", "702.19f"}
    assert len({each["name"] for each in written}) == len(written)


def test_each_vector_stands_alone(written):
    for place, vector in enumerate(written):
        messages = [vector["state"], vector["prompt"], vector["answer"]]
        [exchange] = check_log(messages).exchanges
        assert exchange.verdict.status == vector["verdict"] and not exchange.disagreements
        assert vector["outcome"] == (Scenario.read(vector["board"]).resolve().to_json() if exchange.verdict else None)
        if place % 10 == 0:
            SCENARIO.validate(vector["board"])
            assert all(map(MESSAGE.is_valid, messages))


def test_the_commands_repeat_themselves_and_never_overwrite_unasked(written, tmp_path, capsys):
    path = tmp_path / "out.json"
    assert main(["vectors", "--combats", "1", "-o", str(path)]) == 0
    assert [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()] == written
    assert next(vectors(seed=1)) != written[0]
    assert main(["schema", "-o", str(path)]) == 2 and "already exists" in capsys.readouterr().err
    assert main(["schema", "-o", str(path), "--overwrite"]) == 0
    assert json.loads(path.read_text(encoding="utf-8")) == json_schema()
    assert main(["schema", "senario"]) == 2 and "Scenario" in capsys.readouterr().err
