"""The base of everything that the grammar builds."""

from dataclasses import dataclass
from typing import dataclass_transform


@dataclass_transform(frozen_default=True)
class Value:
    """A dataclass that is never changed, which mypy holds us to.

    Every command imports some fifty of these. `@dataclass(frozen=True)` would compile six methods for each, which is a
    tenth of a command's start-up, so they share all but `__init__`.
    """

    __slots__ = ("_hash",)  # kept apart from the fields, since the rules look abilities up in caches at every move
    _hash: int

    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False, repr=False)

    def __eq__(self, other: object) -> bool:
        return self is other or (type(self) is type(other) and self.__dict__ == other.__dict__)

    def __hash__(self) -> int:
        try:
            return self._hash
        except AttributeError:
            self._hash = hash((*self.__dict__.values(),))
            return self._hash

    def __getstate__(self) -> dict[str, object]:
        """Without the hash, which would be wrong in another process."""
        return self.__dict__

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={part!r}" for name, part in self.__dict__.items())
        return f"{type(self).__name__}({fields})"
