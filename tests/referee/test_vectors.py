"""The default vectors catch every planted bug, and pass the same program without one."""

import ast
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
from tests.referee import planted
from tests.referee.planted import Program

NEED_CARD_TEXT = {"508.1c", "508.1d", "615.12", "702.11b", "702.11d", "702.18a"}  # attacking, prevention, targeting


@pytest.fixture(scope="module")
def written():
    return json.loads(json.dumps(list(vectors())))


def planted_bugs():
    """From the source, so that one which no vector reaches is counted too."""
    for node in ast.walk(ast.parse(Path(planted.__file__).read_text(encoding="utf-8"))):
        match node:
            case ast.Call(ast.Name("bug") | ast.Attribute(attr="bug"), [ast.Constant(name)]):
                yield name
            case ast.Dict(keys):
                yield from (key.value for key in keys if isinstance(key, ast.Constant) and " " in key.value)


def passes(program, vector):
    return program.judge(vector) == (vector["verdict"], vector["outcome"])


def test_a_correct_program_passes_and_every_planted_bug_fails(written):
    bugs, caught = set(planted_bugs()), set()
    for vector in written:
        correct = Program(vector["board"])
        assert passes(correct, vector), vector["name"]
        bugs |= correct.met
        caught |= {bug for bug in correct.met - caught if not passes(Program(vector["board"], bug), vector)}
    assert caught == bugs and len(bugs) >= 200


def test_they_cover_every_ability_and_both_verdicts(written):
    assert len({vector["name"] for vector in written}) == len(written) <= 1500
    assert {vector["rule"] for vector in written} >= {
        row.rule for row in ABILITIES if not row.reminder
    } - NEED_CARD_TEXT
    cited = {violation["rule"] for vector in written for violation in vector["violations"]}
    barring = {keyword.rule for keyword in ABILITIES if keyword.kind in (EVASION, RESTRICTION, REQUIREMENT)}
    assert cited >= barring - NEED_CARD_TEXT - {"702.17b", "702.3b"}
    assert cited >= {"509.1a", "510.1a", "510.1c", "702.19b", "702.19c", "702.19f"}


def test_each_stands_alone(written):
    schema = Draft202012Validator(json_schema("Vector"))
    for place, vector in enumerate(written):
        [exchange] = check_log([vector["state"], vector["prompt"], vector["answer"]]).exchanges
        assert exchange.verdict.status == vector["verdict"] and not exchange.disagreements, vector["name"]
        assert vector["outcome"] == (Scenario.read(vector["board"]).resolve().to_json() if exchange.verdict else None)
        if place % 25 == 0:
            schema.validate(vector)
    assert not schema.is_valid(written[0] | {"verdict": "fine"})


def test_a_seed_adds_random_combats_that_are_right_and_repeat(written, tmp_path):
    path = tmp_path / "vectors.jsonl"
    assert main(["vectors", "--seed", "1", "--combats", "1", "-o", str(path)]) == 0
    more = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    fixed = {vector["name"] for vector in written}
    assert [vector for vector in more if vector["name"] in fixed] == written
    added = [vector for vector in more if vector["name"] not in fixed]
    assert all(passes(Program(vector["board"]), vector) for vector in added)
    for seed in (1, 2):
        first = next(vector for vector in vectors(seed, combats=1) if vector["name"] not in fixed)
        assert (first["board"] == added[0]["board"]) == (seed == 1)
