"""What the parts of a scenario file have in common."""

from collections.abc import Callable, Mapping
from numbers import Integral
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from protocol.errors import BadInput, explain, unknown


def _plain_int(value: Any) -> Any:
    """Such as numpy's integers. True is still refused."""
    return value if isinstance(value, int) or not isinstance(value, Integral) else int(value)


Number = Annotated[int, Field(strict=True, ge=-(2**32), le=2**32), BeforeValidator(_plain_int)]
Amount = Annotated[Number, Field(ge=0)]
Positive = Annotated[Number, Field(ge=1)]
Text = Annotated[str, Field(min_length=1, max_length=200)]


def for_people[Init: Callable[..., None]](init: Init) -> Init:
    """Marks an `__init__` that pydantic need not go through, so that a nested error keeps its whole path."""
    vars(init)["__pydantic_base_init__"] = True
    return init


class Model(BaseModel):
    """Frozen, camelCase in the file, and helpful about misspelt keys."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    @for_people
    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise BadInput(explain(error)) from None

    @classmethod
    def read(cls, data: object) -> Self:
        """Build one from JSON values, or raise `BadInput` naming the fields at fault."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise BadInput(explain(error)) from None

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed, checked as a new one would be."""
        return self.read({name: getattr(self, name) for name in type(self).model_fields} | changes)

    def _respell(self, **fields: Any) -> None:
        """For a validator that puts ids in place of names: a model is frozen only once it is built."""
        vars(self).update(fields)

    @classmethod
    def _expand(cls, data: Any) -> Any:
        """Spell out whatever shorthand the model allows."""
        return data

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        data = cls._expand(data)
        if isinstance(data, Mapping):
            if strange := data.keys() - cls.model_fields.keys():
                keys = [to_camel(name) for name in cls.model_fields]
                for key in sorted(map(str, strange.difference(keys))):
                    raise unknown("key", key, keys)
        elif not isinstance(data, cls):
            raise BadInput(f"should be an object, not {'null' if data is None else type(data).__name__}")
        return data
