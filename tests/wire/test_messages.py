import json

import pytest
from pydantic import ValidationError

from protocol import IllegalPlay
from protocol.wire import BlockableAttacker, DamageAssignment, FlatResponse, Malformed, Prompt, Response, read_message

# The four examples of the Manabrew specification (CC-BY-4.0).
ATTACKER = {"attackerId": "bf-3", "validBlockerIds": ["bf-7", "bf-8"], "minBlockers": 1, "mustBeBlocked": False}
BLOCK_PROMPT = {
    "promptId": 9,
    "decidingPlayerId": "player-1",
    "input": {
        "type": "chooseBlockers",
        "attackers": [ATTACKER, ATTACKER | {"attackerId": "bf-4", "minBlockers": 2}],
        "availableBlockerIds": ["bf-7", "bf-8"],
    },
}
BLOCK = {
    "promptId": 9,
    "output": {"type": "declareBlockers", "assignments": [{"blockerId": "bf-7", "attackerId": "bf-3"}]},
}
DAMAGE_PROMPT = {
    "promptId": 13,
    "decidingPlayerId": "player-0",
    "input": {
        "type": "chooseCombatDamageAssignment",
        "attackerId": "bf-3",
        "blockerIds": ["bf-7"],
        "defenderId": "player-1",
        "totalDamage": 4,
        "attackerHasDeathtouch": False,
    },
}
SPLIT = {
    "kind": "response",
    "promptId": 13,
    "action": {
        "type": "chooseCombatDamageAssignment",
        "output": {
            "type": "combatDamageAssignmentDecision",
            "assignments": [{"assigneeId": "bf-7", "damage": 2}, {"assigneeId": "player-1", "damage": 2}],
        },
    },
}
EXAMPLES = [BLOCK_PROMPT, BLOCK, DAMAGE_PROMPT, SPLIT]


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_examples_write_back_unchanged(example):
    assert read_message(json.dumps(example)).dumps(None) == json.dumps(example)


def test_unknown_fields_are_kept_and_absent_ones_left_out():
    extended = BLOCK_PROMPT | {"sourceCard": None, "input": BLOCK_PROMPT["input"] | {"hints": [{"a": None}]}}
    assert Prompt.read(extended).to_json() == extended
    built = BlockableAttacker(attacker_id="a", valid_blocker_ids=[], min_blockers=1, max_blockers=None)
    assert built.to_json() == {"attackerId": "a", "validBlockerIds": [], "minBlockers": 1}


def test_a_flat_answer_is_sent_nested():
    nested = {"kind": "response", "promptId": 9, "action": {"type": "chooseBlockers", "output": BLOCK["output"]}}
    assert FlatResponse.read(BLOCK).nested().to_json() == nested


@pytest.mark.parametrize("damage", ["2", 2.5, 2.0, True, None, 2**31])
def test_damage_is_never_coerced(damage):
    with pytest.raises(Malformed, match=r"^damage: ") as raised:
        DamageAssignment.read({"assigneeId": "b", "damage": damage})
    assert not isinstance(raised.value, IllegalPlay)


@pytest.mark.parametrize(
    ("message", "field"),
    [
        (BLOCK_PROMPT | {"promptId": -1}, "promptId"),
        (BLOCK_PROMPT | {"promptId": 2**32}, "promptId"),
        ({"prompt_id": 9, "input": BLOCK_PROMPT["input"]}, "promptId"),
        (BLOCK_PROMPT | {"input": BLOCK_PROMPT["input"] | {"availableBlockerIds": "bf-7"}}, "availableBlockerIds"),
        (
            BLOCK_PROMPT | {"input": BLOCK_PROMPT["input"] | {"attackers": [ATTACKER | {"mustBeBlocked": 0}]}},
            r"attackers\[0\].mustBeBlocked",
        ),
        (SPLIT | {"action": SPLIT["action"] | {"type": "chooseBlockers"}}, "action: .* does not answer"),
        ({"kind": "error", "error": {"code": "illegal", "message": ""}}, "error.code"),
        ({"kind": "chat"}, "kind"),
        ("[1", "JSON"),
    ],
)
def test_a_malformed_message_names_the_field(message, field):
    with pytest.raises(Malformed, match=field):
        read_message(message)


def test_messages_are_frozen():
    with pytest.raises(ValidationError, match="frozen"):
        Response.read(SPLIT).prompt_id = 1
