"""The battlefield as combat begins, and who is about to attack."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from itertools import count
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from protocol.errors import BadInput, quoted, unknown
from protocol.rules.creature import Creature, Printed, split_list
from protocol.rules.drawn import Drawn
from protocol.rules.model import Amount, Model, Number, Positive, Text
from protocol.rules.names import id_named
from protocol.text.keywords import LANDS

MAX_CREATURES_A_SIDE = 500
FATAL_POISON = 10


def _read_land(word: str) -> str:
    if word.strip().lower() not in LANDS:
        raise unknown("basic land type", word, map(str.capitalize, LANDS))
    return word.strip().capitalize()


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


Lands = Annotated[
    tuple[Annotated[Text, AfterValidator(_read_land)], ...],
    Field(max_length=MAX_CREATURES_A_SIDE),
    BeforeValidator(split_list),
]
Side = Annotated[tuple[Creature, ...], Field(max_length=MAX_CREATURES_A_SIDE)]


class Player(Model):
    id: Text
    life: Number = 20
    poison: Amount = 0
    lands: Lands = Field((), description="One entry for each basic land")
    others: tuple[Printed, ...] = Field(
        (), max_length=MAX_CREATURES_A_SIDE, description="Their other permanents. A creature here stays out of combat"
    )


class AttackingPlayer(Player):
    id: Text = "player-0"


class DefendingPlayer(Player):
    id: Text = "player-1"


class Permanent(Model):
    """A planeswalker that the defending player controls, or a battle that they protect."""

    id: Text
    name: Text | None = None
    kind: Annotated[Literal["planeswalker", "battle"], BeforeValidator(_lower)]
    counters: Positive = Field(description="Loyalty or defense")


class Choices(Model):
    """What is decided for one permanent's abilities. What is left open gets its controller's best choice."""

    targets: tuple[Text, ...] | None = Field(None, max_length=100, description="For its trigger, in the text's order")
    accept: StrictBool | None = Field(None, description='For its "you may"')
    met: StrictBool = Field(False, description="Take as met its condition on a graveyard, a hand or the turn so far")
    ignore_unread: StrictBool = Field(False, description="Play it without the lines that cannot be read")


_NO_CHOICES = Choices.model_construct()


class Board(Drawn, Model):
    """Who attacks, who could block, and what is at stake."""

    attackers: Side = ()
    blockers: Side = Field((), description="All of the defending player's creatures, blocking or not")
    attacking_player: AttackingPlayer = Field(default_factory=AttackingPlayer)
    defending_player: DefendingPlayer = Field(default_factory=DefendingPlayer)
    permanents: tuple[Permanent, ...] = Field((), max_length=MAX_CREATURES_A_SIDE)
    choices: Mapping[Text, Choices] = Field(default_factory=dict, description="By the permanent that has the ability")
    rules: Annotated[Literal["current", "ordered"], BeforeValidator(_lower)] = Field(
        "current",
        description="`ordered` is the damage order of before November 2024, in the order of `blockers`",
    )

    @model_validator(mode="after")
    def _check_position(self) -> Self:
        things: tuple[Printed | Permanent | Player, ...] = (*self._cards, *self.permanents, *self.players)
        taken = Counter(thing.id for thing in things if thing.id)
        for id in (id for id, uses in taken.items() if uses > 1):
            raise BadInput(f"the id {quoted(id)} is used {taken[id]} times")
        self._respell_cards(partial(_with_id, set(taken)))
        if any(card.attached_to for card in self._cards) or any(attacker.attacking for attacker in self.attackers):
            self._respell_cards(self._pointing_by_id)
        self._respell(choices=self._by_id({id: self._aimed_by_id(choices) for id, choices in self.choices.items()}))
        for blocker in (blocker for blocker in self.blockers if blocker.attacking):
            raise BadInput(f"{self.names[blocker.id]} is among the blockers, so it cannot be attacking")
        if not any(card.text or card.counters for card in self._cards):  # which might keep anyone alive
            self._check_alive()
        return self

    def _check_alive(self) -> None:
        for player in self.players:
            if player.life < 1:
                raise BadInput(f"{self.names[player.id]}'s life should be at least 1, or they would have lost (704.5a)")
            if player.poison >= FATAL_POISON:
                raise BadInput(f"{self.names[player.id]} has ten poison counters, and would have lost (704.5c)")
        for card in self._cards:
            if card.toughness == 0:
                raise BadInput(f"{self.names[card.id]} has no toughness, and would have died (704.5f)")
            if card.toughness and card.damage >= card.toughness and "indestructible" not in card.abilities:
                raise BadInput(f"{self.names[card.id]} already has lethal damage, and would have died (704.5g)")

    def _respell_cards(self, respelled: Callable[[Any, str, int], Printed]) -> None:
        """`respelled` is given each card, the letter of its list, and its number there."""

        def each_of(cards: tuple[Printed, ...], letter: str) -> tuple[Printed, ...]:
            return tuple(respelled(card, letter, number) for number, card in enumerate(cards, 1))

        self._respell(attackers=each_of(self.attackers, "a"), blockers=each_of(self.blockers, "b"))
        for field, player, letter in zip(("attacking_player", "defending_player"), self.players, "xy", strict=True):
            if player.others:
                self._respell(**{field: player.model_copy(update={"others": each_of(player.others, letter)})})

    def _pointing_by_id(self, card: Printed, *_: object) -> Printed:
        if card.attached_to:
            card = card.model_copy(update={"attached_to": self.id_of(card.attached_to)})
        if isinstance(card, Creature) and card.attacking:
            targets = {id: self.names[id] for id in (self.defending_player.id, *(it.id for it in self.permanents))}
            target = id_named(card.attacking, targets, f"target for {self.names[card.id]}:")
            card = card.model_copy(update={"attacking": target})
        return card

    def _aimed_by_id(self, choices: Choices) -> Choices:
        return choices.model_copy(update={"targets": choices.targets and tuple(map(self.id_of, choices.targets))})

    def _by_id[Value](self, mapping: Mapping[str, Value]) -> dict[str, Value]:
        by_id: dict[str, Value] = {}
        for reference, value in mapping.items():
            if (id := self.id_of(reference)) in by_id:
                raise BadInput(f"{self.names.get(id, id)} is listed twice")
            by_id[id] = value
        return by_id

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """As `replace`: pydantic's own copy would keep what was cached about the old board."""
        return self.replace(**(update or {}))

    @property
    def players(self) -> tuple[Player, Player]:
        return self.attacking_player, self.defending_player

    @property
    def _cards(self) -> tuple[Printed, ...]:
        return *self.attackers, *self.blockers, *self.attacking_player.others, *self.defending_player.others

    @cached_property
    def creatures(self) -> Mapping[str, Creature]:
        """The attackers and the blockers, by id."""
        return {creature.id: creature for creature in (*self.attackers, *self.blockers)}

    @cached_property
    def cards(self) -> Mapping[str, Printed]:
        """The creatures and both players' `others`, by id."""
        return {card.id: card for card in self._cards}

    @cached_property
    def names(self) -> Mapping[str, str]:
        """What to call each card, permanent and player, by id. Namesakes carry their ids."""
        things: tuple[Printed | Permanent, ...] = (*self._cards, *self.permanents)
        uses = Counter(thing.name for thing in things)
        return {
            self.attacking_player.id: "the attacking player",
            self.defending_player.id: "the defending player",
        } | {
            thing.id: f"{thing.name} ({thing.id})" if thing.name and uses[thing.name] > 1 else thing.name or thing.id
            for thing in things
        }

    def id_of(self, reference: str) -> str:
        """The id for an id or a name. The tokens that a combat makes are token-1, token-2, ..."""
        made = re.fullmatch("token-[1-9][0-9]*", reference) and self._has_text
        return reference if made else id_named(reference, self.names)

    @property
    def _has_text(self) -> bool:
        return any(card.text for card in self._cards)

    def choices_of(self, id: str) -> Choices:
        return self.choices.get(id, _NO_CHOICES)

    @property
    def played_without(self) -> str:
        """What every result on this board has to be labelled with, if unread text is being ignored."""
        names = [self.names.get(id, id) for id, choices in self.choices.items() if choices.ignore_unread]
        return f"Played without the unread text of {', '.join(names)}." if names else ""

    def target_of(self, attacker: Creature) -> Permanent | None:
        """The permanent that a creature attacks; None for the defending player."""
        return next((permanent for permanent in self.permanents if permanent.id == attacker.attacking), None)

    def __str__(self) -> str:
        sides = (("Attackers", self.attackers), ("Blockers", self.blockers))
        lines = [f"{title}: {'; '.join(map(str, side)) or 'none'}" for title, side in sides]
        for player in (player for player in self.players if player.others):
            lines.append(f"Also with {self.names[player.id]}: {'; '.join(map(str, player.others))}")
        return "\n".join([*lines, f"Defending player: {self.defending_player.life} life"])


def _with_id(taken: set[str], card: Printed, letter: str, number: int) -> Printed:
    """Number a card by its position, or past it where something already has that id."""
    if card.id:
        return card
    taken.add(id := next(id for later in count(number) if (id := f"{letter}{later}") not in taken))
    return card.model_copy(update={"id": id})
