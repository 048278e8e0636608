"""JSON Schema for the messages and the scenario file, generated from the models that read them, and for a vector."""

from types import NoneType
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from protocol.errors import unknown
from protocol.rules.scenario import Scenario
from protocol.wire import FlatResponse, Prompt, published
from protocol.wire.envelopes import MESSAGES
from protocol.wire.prompts import PROMPT_ANSWERED_BY

_MESSAGES: tuple[type[BaseModel], ...] = (*MESSAGES.values(), Prompt, FlatResponse)
_PUBLISHED: dict[str, dict[str, Any]] = {
    "Prompt": {"decidingPlayerId": ""},
    "BlockableAttacker": {"mustBeBlocked": False},
    "GameView": published.GAME_VIEW,
    "Player": published.PLAYER,
    "Zone": published.ZONE,
    "Card": published.VISIBLE_CARD,
    "Identity": published.IDENTITY,
}
_JSON_TYPES = {
    str: "string",
    int: "number",
    bool: "boolean",
    tuple: "array",
    dict: "object",
    NoneType: ["string", "null"],
}


class _Plain(GenerateJsonSchema):
    """Nothing that trips a strict validator or clutters generated code."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def tagged_union_schema(self, schema: core_schema.TaggedUnionSchema) -> JsonSchemaValue:
        return {"oneOf": super().tagged_union_schema(schema)["oneOf"]}


def json_schema(root: str = "Message") -> dict[str, Any]:
    """Every definition, in a document that validates the one named `root`: by default, any message of combat."""
    models: list[type[BaseModel]] = [*_MESSAGES, Scenario]
    _, schema = models_json_schema([(model, "validation") for model in models], schema_generator=_Plain)
    definitions = schema["$defs"]
    definitions["Message"] = {
        "title": "Message",
        "description": "Any message of combat.",
        "anyOf": [_reference(model.__name__) for model in _MESSAGES],
    }
    definitions["Action"]["allOf"] = [
        {"if": _has("type", {"const": prompt}), "then": _has("output", _has("type", {"const": answer}))}
        for answer, prompt in PROMPT_ANSWERED_BY.items()
    ]
    _require_what_is_published(definitions)
    scenario = definitions["Scenario"]
    scenario["description"] = "A scenario file: a board, and the plays made on it."
    shorthand = {"type": "string", "description": 'A creature in one line: "Rhino 4/4 double strike, trample"'}
    for side in ("attackers", "blockers"):
        scenario["properties"][side]["items"] = {"anyOf": [_reference("Creature"), shorthand]}
    definitions |= _VECTOR_DEFINITIONS
    name = next((name for name in definitions if name.lower() == root.lower()), None)
    if name is None:
        raise unknown("definition", root, definitions)
    return {
        "$schema": _Plain.schema_dialect,
        "title": f"Combat Lab {name}",
        "allOf": [_reference(name)],
        "$defs": definitions,
    }


def _require_what_is_published(definitions: dict[str, Any]) -> None:
    """Our models read leniently. An author's own messages have to satisfy stricter readers than ours."""
    for name, fields in _PUBLISHED.items():
        model = definitions[name]
        for key, neutral in fields.items():
            field = model["properties"].setdefault(key, {"type": _JSON_TYPES[type(neutral)]})
            field.pop("default", None)
            if neutral is not None and "anyOf" in field:
                [not_null] = (choice for choice in field.pop("anyOf") if choice != {"type": "null"})
                field.update(not_null)
        model["required"] = [*dict.fromkeys([*model.get("required", ()), *fields])]
    card = definitions["Card"]
    card["properties"]["visibility"]["enum"] = ["visible", "hidden"]
    card["if"], card["else"] = _has("visibility", {"const": "hidden"}), {"required": card["required"]}
    card["required"] = ["id", "visibility"]


def _reference(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


def _has(key: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": {key: schema}}


def _record(description: str, **properties: Any) -> dict[str, Any]:
    return {"type": "object", "description": description, "properties": properties, "required": [*properties]}


def _text(description: str) -> dict[str, str]:
    return {"type": "string", "description": description}


_IDS = {"type": "array", "items": {"type": "string"}}
_NUMBER_BY_ID = {"type": "object", "additionalProperties": {"type": "integer"}}
_VECTOR_DEFINITIONS = {
    "Vector": _record(
        "One answer to one prompt, and what the rules make of it.",
        name=_text("Unique, such as `menace #1.2`: the second answer on the first board about menace"),
        topic=_text("What the board is about"),
        rule=_text("The topic's number in the Comprehensive Rules"),
        board=_reference("Scenario"),
        step={"enum": ["blocks", "firstStrike", "regular"]},
        state=_reference("StateMessage"),
        prompt=_reference("PromptMessage"),
        answer=_reference("Response"),
        verdict={"enum": ["legal", "illegal"]},
        violations={"type": "array", "items": _reference("Violation")},
        outcome={"anyOf": [_reference("Outcome"), {"type": "null"}]},
    ),
    "Violation": _record(
        "A broken rule.", rule=_text("Its number"), message=_text("In words, which may change"), creatures=_IDS
    ),
    "Outcome": _record(
        "How things stand once all of a board's plays are made.",
        dead=_IDS,
        life=_NUMBER_BY_ID,
        poison={"type": "integer", "description": "The defending player's"},
        counters=_NUMBER_BY_ID,
        winner={"type": ["string", "null"]},
    ),
}
