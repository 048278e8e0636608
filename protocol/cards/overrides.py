"""A designer's changes to cards, kept in a file apart from the cards themselves."""

import json
from collections.abc import Mapping
from typing import Self

from pydantic import Field

from protocol.files import FilePath, read_document, save_text
from protocol.rules.creature import Colors, Phrases, Words
from protocol.rules.model import Model, Number, Positive, Text


class Override(Model):
    """What to use in place of a card's own values. Whatever is left out stays as printed."""

    power: Number | None = None
    toughness: Positive | None = None
    abilities: Phrases | None = Field(None, description="All of its abilities, not only the new ones")
    text: str | None = Field(None, max_length=10_000, description="Its whole rules text, in another wording")
    colors: Colors | None = None
    subtypes: Words | None = None


class Overrides(Model):
    """The overrides file: `{"overrides": {"Ooze": {"power": 3, "toughness": 3}}}`."""

    overrides: Mapping[Text, Override]

    @classmethod
    def load(cls, path: FilePath) -> Self:
        return cls.read(read_document(path))

    def dumps(self) -> str:
        return json.dumps(self.model_dump(mode="json", exclude_none=True), indent=2, ensure_ascii=False) + "\n"

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        save_text(path, self.dumps(), overwrite=overwrite)
