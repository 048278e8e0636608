import json
from pathlib import Path

from jsonschema import Draft202012Validator

from protocol.cli import main
from protocol.referee.conformance.schema import json_schema
from tests.referee.logs import GAME, split
from tests.wire.test_messages import BLOCK, EXAMPLES, SPLIT

MESSAGE, SCENARIO = Draft202012Validator(json_schema()), Draft202012Validator(json_schema("Scenario"))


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


def test_the_command_never_overwrites_unasked(tmp_path, capsys):
    path = tmp_path / "out.json"
    path.touch()
    assert main(["schema", "-o", str(path)]) == 2 and "already exists" in capsys.readouterr().err
    assert main(["schema", "-o", str(path), "--overwrite"]) == 0
    assert json.loads(path.read_text(encoding="utf-8")) == json_schema()
    assert main(["schema", "senario"]) == 2 and "Scenario" in capsys.readouterr().err
