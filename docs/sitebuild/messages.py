"""The message reference: for each wire model its fields, a sample, and its TypeScript and Rust."""

import re
from collections.abc import Iterator
from html import escape
from textwrap import indent

from pydantic.json_schema import models_json_schema

from protocol import Scenario, wire
from protocol.referee import Engine
from protocol.wire import Message
from protocol.wire.envelopes import MESSAGES
from sitebuild import shapes
from sitebuild.tables import table

SECTIONS: dict[str, list[type[Message]]] = {
    "Declaring blockers": [wire.ChooseBlockers, wire.DeclareBlockers],
    "Assigning damage": [wire.ChooseCombatDamageAssignment, wire.DamageDecision],
    "Envelopes": [wire.PromptMessage, wire.Response, wire.FlatResponse, wire.Directive, wire.ErrorMessage],
    "Game state": [wire.StateMessage, wire.StateDelta],
}


def schemas() -> dict[str, shapes.Schema]:
    """Every wire model's, by name."""
    roots = {*MESSAGES.values(), *(model for models in SECTIONS.values() for model in models)}
    definitions: dict[str, shapes.Schema] = models_json_schema([(model, "validation") for model in roots])[1]["$defs"]
    return definitions


def samples() -> dict[str, Message]:
    """One of each model, by name, from a combat that our engine plays."""
    engine = Engine(Scenario(["Rhino 4/4 green, trample"], ["Bear 2/2 green"]))
    for answer in ({"b1": "a1"}, {"b1": 2, "player-1": 2}):
        assert engine.question
        response = engine.question.respond(answer)  # type: ignore[arg-type]
        engine.receive(response.model_copy(update={"prompt_id": 99}))
        engine.receive(response)
    flat = wire.FlatResponse(prompt_id=response.prompt_id, output=response.output)
    patch = {"gameView": {"players": {"$k": {"player-1": {"life": 18}}}}}
    delta = wire.StateDelta(base="state-1", fingerprint="state-2", patch=patch)
    concession = wire.Directive(directive=wire.Concession())
    found: dict[str, Message] = {}
    for message in (*map(wire.read_message, engine.dumps().splitlines()), flat, delta, concession):
        if getattr(message, "prompt_id", None) != 99:
            found = {type(part).__name__: part for part in _parts(message)} | found
    return found


def _parts(value: object) -> Iterator[Message]:
    if isinstance(value, Message):
        yield value
        value = tuple(getattr(value, name) for name in type(value).model_fields)
    for each in value if isinstance(value, tuple) else ():
        yield from _parts(each)


def messages() -> Iterator[str]:
    models, examples, written = schemas(), samples(), set[str]()
    enums = set[str]()
    for title, roots in SECTIONS.items():
        yield f"## {title}"
        pending = [model.__name__ for model in roots]
        while pending:
            if (name := pending.pop(0)) in written:
                continue
            written.add(name)
            model = models[name]
            new_enums = [each for each in shapes.rust_enums(model) if each not in enums]
            enums.update(new_enums)
            yield from (f"### {name}", model["description"])
            yield _tab("Fields", table("Field | Type | Meaning", (_row(each) for each in shapes.fields_of(model))))
            if name in examples:
                yield _tab("JSON", f"```json\n{examples[name].dumps()}\n```")
            yield _tab("TypeScript", f"```typescript\n{shapes.typescript(model)}\n```")
            yield _tab("Rust", "```rust\n" + "\n\n".join([shapes.rust(model), *new_enums]) + "\n```")
            pending[:0] = re.findall(r"#/\$defs/(\w+)", str(model))


def _tab(title: str, content: str) -> str:
    return f'=== "{title}"\n\n{indent(content, "    ")}'


def _row(field: shapes.Field) -> tuple[str, str, str]:
    type = escape(shapes.typescript_type(field.schema), quote=False).replace(" | ", " or ")
    linked = re.sub(r"\b(?!Record)[A-Z]\w+", lambda name: f"[{name[0]}](#{name[0].lower()})", type)
    return (
        f"`{field.name}`",
        linked.replace("[]", r"\[\]") + ("" if field.required else ", *optional*"),
        field.description,
    )
