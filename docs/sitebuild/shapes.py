"""A wire model's JSON Schema, written as TypeScript and as Rust."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic.alias_generators import to_snake

Schema = dict[str, Any]


class Field(NamedTuple):
    name: str
    schema: Schema
    required: bool
    description: str


def fields_of(model: Schema) -> Iterator[Field]:
    """A field that may be None is one that may be absent: we never write null."""
    for name, schema in model["properties"].items():
        [present] = (each for each in schema.get("anyOf", [schema]) if each.get("type") != "null")
        yield Field(name, present, name in model.get("required", ()), schema.get("description", ""))


def typescript_type(schema: Schema) -> str:
    match schema:
        case {"$ref": reference}:
            return str(reference).rpartition("/")[2]
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"oneOf": options}:
            return " | ".join(map(typescript_type, options))
        case {"type": "array"}:
            return f"{typescript_type(schema['items'])}[]"
        case {"type": "object", "additionalProperties": values}:
            return f"Record<string, {typescript_type({} if values is True else values)}>"
    return {"string": "string", "integer": "number", "boolean": "boolean", None: "unknown"}[schema.get("type")]


def typescript(model: Schema) -> str:
    lines = (
        f"  {each.name}{'' if each.required else '?'}: {typescript_type(each.schema)};" for each in fields_of(model)
    )
    return "\n".join([f"interface {model['title']} {{", *lines, "}"])


def _rust_type(name: str, schema: Schema) -> str:
    match schema:
        case {"$ref": _}:
            return typescript_type(schema)
        case {"oneOf": _}:
            return name.capitalize()
        case {"type": "array"}:
            return f"Vec<{_rust_type(name, schema['items'])}>"
        case {"type": "object", "additionalProperties": values}:
            return f"HashMap<String, {_rust_type(name, {} if values is True else values)}>"
        case {"type": "integer"}:
            return "u32" if schema["minimum"] >= 0 else "i32"
    return {"string": "String", "boolean": "bool", None: "serde_json::Value"}[schema.get("type")]


_DERIVE = "#[derive(Serialize, Deserialize)]"


def rust(model: Schema) -> str:
    """A struct. Its `type`, if that is a tag, is left to the enum that holds it."""
    options, lines = 'rename_all = "camelCase"', []
    for name, schema, required, _ in fields_of(model):
        member, type = "r#type" if name == "type" else to_snake(name), _rust_type(name, schema)
        if "const" in schema:
            options += f', tag = "kind", rename = "{schema["const"]}"' * (name == "kind")
        elif required:
            lines += [f"    pub {member}: {type},"]
        else:
            lines += ['    #[serde(default, skip_serializing_if = "Option::is_none")]']
            lines += [f"    pub {member}: Option<{type}>,"]
    return "\n".join([_DERIVE, f"#[serde({options})]", f"pub struct {model['title']} {{", *lines, "}"])


def rust_enums(model: Schema) -> Iterator[str]:
    """One for each field that holds a choice of models."""
    for name, schema, _, _ in fields_of(model):
        if choice := schema.get("discriminator"):
            lines = [_DERIVE, f'#[serde(tag = "{choice["propertyName"]}")]', f"pub enum {_rust_type(name, schema)} {{"]
            for tag, reference in choice["mapping"].items():
                variant = typescript_type({"$ref": reference})
                lines += [f'    #[serde(rename = "{tag}")]', f"    {variant}({variant}),"]
            yield "\n".join([*lines, "}"])
