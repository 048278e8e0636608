"""A spell, an activated ability or a bare change, made in the course of a combat."""

from collections.abc import Callable, Mapping
from typing import Self

from pydantic import Field, StrictBool, model_validator

from protocol.errors import BadInput
from protocol.rules.creature import Colors, Phrases, RulesText
from protocol.rules.model import Amount, Model, Number, Text
from protocol.rules.timing import Moment
from protocol.rules.verdict import listed, sentence


class Trick(Model):
    """Either a change to one `target`, or `text`: an instant cast `by` a player, or an ability of `source`."""

    target: Text | None = Field(None, description="A creature. A permanent can be damaged or removed too")
    power: Number = Field(0, description="Added")
    toughness: Number = Field(0, description="Added")
    abilities: Phrases = Field((), description="Gained")
    loses: Phrases = Field((), description="Abilities lost")
    damage: Amount = Field(0, description="Dealt, by a source with no color or type")
    remove: StrictBool = Field(False, description="It leaves combat, without dying")

    name: Text | None = None
    text: RulesText = Field("", description="An instant's text, or the line of an activated ability")
    by: Text | None = Field(None, description="The player who casts it")
    source: Text | None = Field(None, description="The permanent whose ability it is")
    colors: Colors = ()
    targets: tuple[Text, ...] | None = Field(None, max_length=100, description="In the order of the text")

    when: Moment = "afterBlocks"

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        changes = self.power or self.toughness or self.abilities or self.loses or self.damage or self.remove
        if self.text or self.source:
            if self.target or changes:
                raise BadInput("a trick with `text` has `targets`, and no `target` or change of its own")
            if not (self.by or self.source):
                raise BadInput("a trick with `text` needs `by`, the player who casts it, or its ability's `source`")
        elif not self.target or self.targets:
            raise BadInput("a trick needs one `target`, or else `text`")
        return self

    def by_id(self, id_of: Callable[[str], str]) -> Self:
        """With ids in place of any names."""
        named = {"target": self.target, "by": self.by, "source": self.source}
        ids = {field: id_of(name) for field, name in named.items() if name}
        return self.model_copy(update={**ids, "targets": self.targets and tuple(map(id_of, self.targets))})

    def told(self, names: Mapping[str, str]) -> str:
        """As a sentence, once it has ids: "Bear gets +2/+2."."""
        target, by, source = (names.get(id or "", id) for id in (self.target, self.by, self.source))
        aimed = f", targeting {listed([names.get(id, id) for id in self.targets])}" if self.targets else ""
        if source:
            return f"{source}'s ability is activated{aimed}."
        return f"{target} {self.effect}." if target else sentence(f"{by} casts {self.name or 'an instant'}{aimed}.")

    @property
    def effect(self) -> str:
        """What it does to its `target`, as a predicate: "gets +2/+2 and gains trample"."""
        effects = (
            (self.power or self.toughness, f"gets {self.power:+}/{self.toughness:+}"),
            (self.abilities, f"gains {listed(self.abilities)}"),
            (self.loses, f"loses {listed(self.loses)}"),
            (self.damage, f"is dealt {self.damage} damage"),
            (self.remove, "is removed from combat"),
        )
        return listed([effect for applies, effect in effects if applies]) or "is unchanged"
