"""The battlefield once attackers are declared."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from protocol.errors import BadInput, quoted, unknown
from protocol.rules.creature import Creature, split_list
from protocol.rules.drawn import Drawn
from protocol.rules.fighter import FATAL_POISON, Fighter
from protocol.rules.model import Amount, Model, Positive, Text
from protocol.text.keywords import LANDS

MAX_CREATURES_A_SIDE = 500


def _read_land(word: str) -> str:
    if word.lower() not in LANDS:
        raise unknown("basic land type", word, map(str.capitalize, LANDS))
    return word.capitalize()


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


Lands = Annotated[tuple[Annotated[Text, AfterValidator(_read_land)], ...], BeforeValidator(split_list)]
Side = Annotated[tuple[Creature, ...], Field(max_length=MAX_CREATURES_A_SIDE)]


class AttackingPlayer(Model):
    id: Text = "player-0"
    life: Positive = 20


class DefendingPlayer(Model):
    id: Text = "player-1"
    life: Positive = 20
    poison: Amount = Field(0, lt=FATAL_POISON)
    lands: Lands = Field((), description="Basic land types, for landwalk")


class Permanent(Model):
    """A planeswalker that the defending player controls, or a battle that they protect."""

    id: Text
    name: Text | None = None
    kind: Annotated[Literal["planeswalker", "battle"], BeforeValidator(_lower)]
    counters: Positive = Field(description="Loyalty or defense")


class Board(Drawn, Model):
    """Who attacks, who could block, and what is at stake."""

    attackers: Side = ()
    blockers: Side = Field((), description="All of the defending player's creatures, blocking or not")
    attacking_player: AttackingPlayer = Field(default_factory=AttackingPlayer)
    defending_player: DefendingPlayer = Field(default_factory=DefendingPlayer)
    permanents: tuple[Permanent, ...] = Field((), max_length=MAX_CREATURES_A_SIDE)
    rules: Annotated[Literal["current", "ordered"], BeforeValidator(_lower)] = Field(
        "current",
        description="`ordered` is the damage order of before November 2024, in the order of `blockers`",
    )

    @field_validator("attackers", "blockers")
    @classmethod
    def _give_ids(cls, side: tuple[Creature, ...], info: ValidationInfo) -> tuple[Creature, ...]:
        """Number by position, or past it where a creature already has that id."""
        letter, taken, numbered = str(info.field_name)[0], {creature.id for creature in side}, []
        for number, creature in enumerate(side, 1):
            if not creature.id:
                while f"{letter}{number}" in taken:
                    number += 1
                creature = creature.model_copy(update={"id": f"{letter}{number}"})
                taken.add(creature.id)
            numbered.append(creature)
        return tuple(numbered)

    @model_validator(mode="after")
    def _check_position(self) -> Self:
        everyone: tuple[Creature | Permanent | AttackingPlayer | DefendingPlayer, ...]
        everyone = (
            *self.attackers,
            *self.blockers,
            *self.permanents,
            self.attacking_player,
            self.defending_player,
        )
        [(commonest, uses)] = Counter(each.id for each in everyone).most_common(1)
        if uses > 1:
            raise BadInput(f"the id {quoted(commonest)} is used {uses} times")
        vars(self).update(attackers=tuple(map(self._aimed_by_id, self.attackers)))  # frozen only once it is built
        for blocker in self.blockers:
            if blocker.attacking:
                raise BadInput(f"{self.names[blocker.id]} is among the blockers, so it cannot be attacking")
        for creature in self.creatures.values():
            if creature.damage and Fighter.of(creature).death:
                raise BadInput(f"{self.names[creature.id]} already has lethal damage, and would have died (704.5g)")
        return self

    def _aimed_by_id(self, attacker: Creature) -> Creature:
        if (target := attacker.attacking) is None:
            return attacker
        ids = [self.defending_player.id, *(permanent.id for permanent in self.permanents)]
        if target in ids:
            return attacker
        names = {self.names[id]: id for id in ids[1:]}
        if found := next((id for name, id in names.items() if name.casefold() == target.casefold()), None):
            return attacker.model_copy(update={"attacking": found})
        raise unknown(f"target for {self.names[attacker.id]}:", target, [*ids, *names])

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """As `replace`: pydantic's own copy would keep what was cached about the old board."""
        return self.replace(**(update or {}))

    @cached_property
    def creatures(self) -> Mapping[str, Creature]:
        """Both sides, by id."""
        return {creature.id: creature for creature in (*self.attackers, *self.blockers)}

    @cached_property
    def names(self) -> Mapping[str, str]:
        """What to call each creature, permanent and player, by id. Namesakes carry their ids."""
        things: tuple[Creature | Permanent, ...] = (*self.attackers, *self.blockers, *self.permanents)
        uses = Counter(thing.name for thing in things)
        return {
            self.attacking_player.id: "the attacking player",
            self.defending_player.id: "the defending player",
        } | {
            thing.id: f"{thing.name} ({thing.id})" if thing.name and uses[thing.name] > 1 else thing.name or thing.id
            for thing in things
        }

    def id_of(self, reference: str) -> str:
        """The id for an id or a name."""
        if reference in self.names:
            return reference
        wanted = reference.casefold()
        found = [id for id, name in self.names.items() if wanted in (id.casefold(), name.casefold())]
        found = found or [id for id, each in self.creatures.items() if (each.name or "").casefold() == wanted]
        if len(found) > 1:
            raise BadInput(f"{quoted(reference)} could be {' or '.join(found[:5])}; use the id")
        if not found:
            raise unknown("id or name", reference, [*self.names, *map(self.names.__getitem__, self.creatures)])
        return found[0]

    def target_of(self, attacker: Creature) -> Permanent | None:
        """The permanent that a creature attacks; None for the defending player."""
        return next((permanent for permanent in self.permanents if permanent.id == attacker.attacking), None)

    def __str__(self) -> str:
        sides = (("Attackers", self.attackers), ("Blockers", self.blockers))
        lines = [f"{title}: {'; '.join(map(str, side)) or 'none'}" for title, side in sides]
        return "\n".join([*lines, f"Defending player: {self.defending_player.life} life"])
