"""A change made after blocks and before damage."""

from pydantic import Field, StrictBool

from protocol.rules.creature import Phrases
from protocol.rules.model import Amount, Model, Number, Text
from protocol.rules.verdict import listed


class Trick(Model):
    """What a spell or an ability does to one creature. A permanent can be damaged or removed too."""

    target: Text
    power: Number = Field(0, description="Added")
    toughness: Number = Field(0, description="Added")
    abilities: Phrases = Field((), description="Gained")
    damage: Amount = Field(0, description="Dealt, by a source with no color or type")
    remove: StrictBool = Field(False, description="It leaves combat, without dying")

    @property
    def effect(self) -> str:
        """As a predicate: "gets +2/+2 and gains trample"."""
        effects = (
            (self.power or self.toughness, f"gets {self.power:+}/{self.toughness:+}"),
            (self.abilities, f"gains {listed(self.abilities)}"),
            (self.damage, f"is dealt {self.damage} damage"),
            (self.remove, "is removed from combat"),
        )
        return listed([effect for applies, effect in effects if applies]) or "is unchanged"
