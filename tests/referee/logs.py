"""Small logs in the shape that Forge writes, with invented cards."""

import copy
import json

from hypothesis import strategies

from protocol.referee import check_log


def card(id, size="2/2", keywords=(), text="", **fields):
    """An id that starts with `a` is an attacker's."""
    power, toughness = size.split("/")
    return {
        "id": id,
        "identity": {"name": id.capitalize()},
        "color": "G",
        "types": ["Creature"],
        "power": power,
        "toughness": toughness,
        "damage": 0,
        "keywords": list(keywords),
        "text": text,
        "isAttacking": id.startswith("a"),
        "controllerId": "p0" if id.startswith("a") else "p1",
    } | fields


def permanent(id, kind, text="", controller="p1", **fields):
    return {
        "id": id,
        "identity": {"name": id.capitalize()},
        "types": [kind],
        "keywords": [],
        "text": text,
        "controllerId": controller,
    } | fields


def without(message, *keys):
    return {key: value for key, value in message.items() if key not in keys}


def state(*cards, blocks=None, seat=None, fingerprint=None, **fields):
    """With `blocks`, a state of the damage step."""
    view = {
        "turn": 3,
        "step": "combatDeclareBlockers" if blocks is None else "combatDamage",
        "players": [{"id": "p0", "life": 20}, {"id": "p1", "life": 20}],
        "zones": [
            {
                "zone": "battlefield",
                "ownerId": owner,
                "cards": [c for c in cards if c.get("controllerId", "p1") == owner],
            }
            for owner in ("p0", "p1")
        ],
        "combatAssignments": [{"blockerId": blocker, "attackerId": attacker} for blocker, attacker in blocks or ()],
    }
    envelope = {"forPlayer": seat, "fingerprint": fingerprint}
    return {"kind": "state", "state": {"gameView": view | fields}} | {k: v for k, v in envelope.items() if v}


def delta(owner, id, change, base, fingerprint, seat=None):
    patch = {"gameView": {"zones": {"$k": {f"battlefield/{owner}": {"cards": {"$k": {id: change}}}}}}}
    return {"kind": "stateDelta", "base": base, "fingerprint": fingerprint, "patch": patch} | (
        {"forPlayer": seat} if seat else {}
    )


def prompt(input, id=1, seat="p0"):
    return {"kind": "prompt", "prompt": {"promptId": id, "decidingPlayerId": seat, "input": input}, "forPlayer": seat}


def block_prompt(attackers, blockers, id=1, entry_of=None, **fields):
    """Every blocker is offered for every attacker, unless `entry_of` says otherwise."""
    entry = {"validBlockerIds": list(blockers), "minBlockers": 1, "mustBeBlocked": False}
    entries = [{"attackerId": attacker} | entry | (entry_of or {}).get(attacker, {}) for attacker in attackers]
    return prompt(
        {"type": "chooseBlockers", "attackers": entries, "availableBlockerIds": list(blockers)} | fields, id, "p1"
    )


def damage_prompt(total=4, blockers=("bear",), id=1, **fields):
    asked = {
        "type": "chooseCombatDamageAssignment",
        "attackerId": "ape",
        "blockerIds": list(blockers),
        "defenderId": "p1",
    }
    asked |= {"totalDamage": total, "attackerHasDeathtouch": False} | fields
    return prompt({key: value for key, value in asked.items() if value is not None}, id)


def response(type, output, id=1, seat="p0"):
    return {"kind": "response", "fromPlayer": seat, "promptId": id, "action": {"type": type, "output": output}}


def block(*pairs, id=1):
    assignments = [{"blockerId": blocker, "attackerId": attacker} for blocker, attacker in pairs]
    return response("chooseBlockers", {"type": "declareBlockers", "assignments": assignments}, id, "p1")


def split(id=1, **amounts):
    assignments = [{"assigneeId": assignee, "damage": damage} for assignee, damage in amounts.items()]
    return response(
        "chooseCombatDamageAssignment", {"type": "combatDamageAssignmentDecision", "assignments": assignments}, id
    )


def lines(*messages):
    """Text stands for a line as it is."""
    return "".join(f"{message if isinstance(message, str) else json.dumps(message)}\n" for message in messages).encode(
        errors="replace"
    )


def judged(*messages):
    [exchange] = check_log(lines(*messages)).exchanges
    return exchange


APE, BEAR = card("ape", "4/4", ["Trample"], "Trample"), card("bear")
BLOCKED = [("bear", "ape")]

GAME = [
    state(APE, BEAR, permanent("aura", "Enchantment", "Enchanted creature can't block.", attachedTo="ape"), seat="p1"),
    block_prompt(["ape"], ["bear"], blockerAssignmentLimits=[{"blockerId": "bear", "maxAssignments": 1}]),
    block(("bear", "ape")),
    state(
        APE | {"attackTargetId": "p1"},
        BEAR,
        permanent("sage", "Planeswalker", counters={"Loyalty": 2}),
        blocks=BLOCKED,
        seat="p0",
        fingerprint="f1",
    ),
    delta("p1", "bear", {"damage": 1}, "f1", "f2", "p0"),
    damage_prompt(id=2),
    split(2, bear=0, p1=4),
    {"kind": "error", "error": {"code": "invalidShape", "message": "No.", "promptId": 2}},
    split(2, bear=1, p1=3),
]

_WORDS = (
    "$v $d $k $o id zone ownerId ape bear sage p0 p1 battlefield/p1 state prompt response stateDelta * -1 0".split()
)
_words = strategies.sampled_from([*_WORDS, "", "\ud800", "x" * 300, "9" * 10, "Creature", "Menace", "hidden"])
_scalars = strategies.sampled_from([None, True, False, 0, 1, 2, -1, 2.0, 2**31 - 1, 2**70, float("nan")]) | _words
json_values = strategies.recursive(
    _scalars,
    lambda inner: strategies.lists(inner, max_size=3) | strategies.dictionaries(_words, inner, max_size=3),
    max_leaves=8,
)
"""Any JSON, leaning towards the words of patches and logs."""


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


@strategies.composite
def damaged_logs(draw):
    """The bytes of `GAME` with some values replaced or removed, and perhaps some bytes too."""
    random, messages = draw(strategies.randoms(use_true_random=True)), json.loads(json.dumps(GAME))
    for value in draw(strategies.lists(json_values, max_size=4)):
        holder, key = random.choice(list(_places(messages)))
        if random.random() < 0.4:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(value)
    data = random.choice([lines(*messages), json.dumps(messages, indent=random.choice([None, 1])).encode()])
    if random.random() < 0.3:
        start = random.randrange(len(data))
        data = data[:start] + draw(strategies.binary(max_size=4)) + data[start + random.choice([0, 1, 50]) :]
    return data
