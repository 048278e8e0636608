"""What every message has in common."""

import json
import re
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, SerializerFunctionWrapHandler, ValidationError, model_serializer
from pydantic.alias_generators import to_camel

from protocol.errors import BadInput, explain
from protocol.files import parse_document

Id = Annotated[str, Field(strict=True)]
Int32 = Annotated[int, Field(strict=True, ge=-(2**31), lt=2**31)]
Count = Annotated[int, Field(strict=True, ge=0, lt=2**32)]

MAX_IDS = 2000
"""In any one list of a prompt or an answer."""

Ids = Annotated[tuple[Id, ...], Field(max_length=MAX_IDS)]

_TAGS = ("kind", "type")
_TAG_IN_PATH = re.compile(r"(?:(?<=input)|(?<=output))\.\w+(?=[.:])")  # pydantic names the member of a union


class Malformed(BadInput):
    """A message of the wrong shape, with the field at fault. A well-formed one can still be an illegal play."""


def _require_tags(schema: dict[str, Any]) -> None:
    """A tag has a default for Python's sake, but is always on the wire."""
    schema["required"] = [*dict.fromkeys([*filter(schema["properties"].get, _TAGS), *schema.get("required", ())])]


class Message(BaseModel):
    """camelCase on the wire and snake_case in Python. Unknown fields are kept, and absent ones stay absent."""

    model_config = ConfigDict(
        frozen=True,
        extra="allow",
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
        json_schema_extra=_require_tags,
    )

    nullable: ClassVar[tuple[str, ...]] = ()
    """The fields for which the published types have `null`, and not absence."""

    @classmethod
    def read(cls, data: object, *, keep_unknown: bool = True) -> Self:
        """Build one from JSON text or values, or raise `Malformed` naming the fields at fault."""
        try:
            return cls.model_validate(values_of(data), by_name=False, extra="allow" if keep_unknown else "ignore")
        except ValidationError as error:
            raise Malformed(_TAG_IN_PATH.sub("", explain(error))) from None

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def dumps(self, indent: int | None = 2) -> str:
        return json.dumps(self.to_json(), indent=indent)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.dumps())

    @model_serializer(mode="wrap")
    def _without_absentees(self, serialize: SerializerFunctionWrapHandler) -> Any:
        data = serialize(self)
        for name, field in type(self).model_fields.items():
            null = getattr(self, name) is None and field.alias not in self.nullable
            if name not in _TAGS and (null or name not in self.model_fields_set):
                data.pop(field.alias, None)
        return data


def values_of(message: object) -> Any:
    """A message as JSON values, whether it comes as those, as text or as a model."""
    if isinstance(message, Message):
        return message.to_json()
    try:
        return parse_document(message) if isinstance(message, str | bytes) else message
    except BadInput as error:
        raise Malformed(str(error)) from None
