"""The part of a game view that combat needs.

Real states omit fields that the published types require, so nearly all are optional here. Where it matters
that a fact is missing, the field is None rather than a default.
"""

from functools import cache
from typing import Any

from pydantic import Field, StrictBool, StrictStr, model_validator
from pydantic.json_schema import SkipJsonSchema

from protocol.wire.message import Id, Int32, Message
from protocol.wire.prompts import BlockAssignment

DECLARE_ATTACKERS = "combatDeclareAttackers"
DECLARE_BLOCKERS = "combatDeclareBlockers"
FIRST_STRIKE_DAMAGE = "combatFirstStrikeDamage"
COMBAT_DAMAGE = "combatDamage"

SPENT_ZONES = ("graveyard", "exile")

Size = StrictStr | SkipJsonSchema[Int32] | None
"""A string on the wire. A number cannot be mistaken, so it is read too."""


class _Part(Message):
    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        """Many languages write an empty list as null."""
        if not isinstance(data, dict) or None not in data.values():
            return data
        never_null = _never_null(cls)
        return {key: value for key, value in data.items() if value is not None or key not in never_null}


@cache
def _never_null(model: type[Message]) -> set[str | None]:
    return {field.alias for field in model.model_fields.values()}.difference(model.nullable)


class Identity(_Part):
    """Which card this is."""

    name: StrictStr = ""


class Card(_Part):
    """A card as one seat sees it. A hidden one has only its id."""

    nullable = ("power", "toughness")

    id: Id
    visibility: StrictStr = Field("visible", description="`visible` or `hidden`")
    identity: Identity | None = None
    plain_name: SkipJsonSchema[Any] = Field(None, alias="name")
    controller_id: Id | None = None
    color: StrictStr | None = Field(None, description="Letters of WUBRG")
    types: tuple[StrictStr, ...] | None = None
    subtypes: tuple[StrictStr, ...] = ()
    power: Size = Field(None, description="Current power, as a string")
    toughness: Size = Field(None, description="Current toughness, as a string")
    damage: Int32 | None = Field(None, description="Damage already marked")
    keywords: tuple[StrictStr, ...] | None = Field(None, description="Current, in Forge's spelling: `Toxic:2`")
    text: StrictStr | None = Field(None, description="Printed rules text")
    counters: dict[str, Int32] = Field(default_factory=dict, description="By kind, such as `Loyalty`")
    tapped: StrictBool = False
    is_attacking: StrictBool | None = None
    attacking_player_id: Id | None = Field(None, description="The defending player, for an attacker")
    attack_target_id: Id | None = Field(None, description="The player or permanent that it attacks")
    attached_to: Id | None = None
    attachment_ids: tuple[Id, ...] = ()
    is_face_down: StrictBool = False
    is_ring_bearer: StrictBool = False
    phased_out: StrictBool = False

    @property
    def name(self) -> str:
        """Its identity's or, in a state that is written more plainly, its own."""
        name = self.identity.name if self.identity else self.plain_name
        return name if isinstance(name, str) else ""

    @property
    def is_hidden(self) -> bool:
        return self.visibility == "hidden"

    @property
    def omits_keywords_or_text(self) -> bool:
        return not self.is_hidden and None in (self.keywords, self.text)

    @property
    def shows_no_abilities(self) -> bool:
        return self.is_hidden or (self.keywords is None and self.text is None)

    def has_type(self, kind: str) -> bool:
        return kind.lower() in map(str.lower, self.types or ())


class Zone(_Part):
    """One player's part of a zone."""

    zone: StrictStr = Field(description="Combat reads `battlefield`, `command`, `graveyard` and `exile`")
    owner_id: Id
    cards: tuple[Card, ...] = ()


class Player(_Part):
    """A player's totals."""

    id: Id
    life: Int32 | None = None
    counters: dict[str, Int32] = Field(default_factory=dict, description="By kind, such as `poison`")


class GameView(_Part):
    """The game as one seat sees it."""

    nullable = ("winnerId",)

    turn: Int32 | None = None
    step: StrictStr | None = Field(None, description="Such as `combatDeclareBlockers` or `combatDamage`")
    active_player_id: Id | None = None
    players: tuple[Player, ...] = ()
    zones: tuple[Zone, ...] = ()
    combat_assignments: tuple[BlockAssignment, ...] = Field((), description="The blocks, once they are declared")
    stack: tuple[Any, ...] = ()
    game_over: StrictBool = False
    winner_id: Id | None = None


class State(_Part):
    """The body of a state message, and what a patch applies to."""

    game_view: GameView
