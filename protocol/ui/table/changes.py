"""The scenario that each edit gives. Hand-made splits last through an edit for as long as they are legal."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from typing import Any, Literal

from protocol.cards import Card, CardSet
from protocol.cards.fields import PERMANENT_TYPES, key_of
from protocol.cards.text import as_printed
from protocol.errors import BadInput, CombatLabError
from protocol.rules.board import Player
from protocol.rules.constraints import blocks_of, pairs_of
from protocol.rules.creature import Creature, Printed
from protocol.rules.model import Model
from protocol.rules.scenario import Scenario
from protocol.rules.timing import FIRST, REGULAR
from protocol.text.abilities import Create, parts_of
from protocol.ui.card import distinct_abilities

type Side = Literal["attackers", "blockers"]

_POINTERS = ("attacking", "attached_to")
_PLAYER: dict[Side, str] = {"attackers": "attacking_player", "blockers": "defending_player"}


def edited(scenario: Scenario, **fields: Any) -> Scenario:
    """With some fields replaced. A split that this makes illegal goes back to the attacker's best."""
    result = scenario.replace(**fields, splits={})
    for step in (FIRST, REGULAR):
        for attacker, split in scenario.splits.get(step, {}).items():
            with suppress(CombatLabError):
                given = {assignee: amount for assignee, amount in split.items() if amount}
                kept = {**result.splits, step: {**result.splits.get(step, {}), attacker: given}}
                candidate = result.replace(splits=kept)
                candidate.resolve()
                result = candidate
    return result


def read_permanent(text: str, cards: CardSet) -> Printed:
    """A card's name, or else the shorthand."""
    if not text.strip():
        raise BadInput('Type a creature such as "3/2 menace", or a card\'s name.')
    if key_of(text) in cards.entries or not any(character.isdigit() or character == "/" for character in text):
        try:
            card = cards.entry(text)
        except BadInput as error:
            raise BadInput(f'{error}\nA creature of your own needs a size, as in "Brute 3/2 menace".') from None
        return permanent_of(card)
    creature = Creature.read(text)
    return creature.replace(abilities=distinct_abilities(creature))


def permanent_of(card: Card) -> Printed:
    """With its text, and the counters that it enters with."""
    name = card.name or "That card"
    if not set(card.types).intersection(PERMANENT_TYPES):
        raise BadInput(f"{name} is not a permanent. An instant is played under Tricks.")
    if card.is_creature and card.waiting:
        raise BadInput(f"{name} {card.waiting}. Write it out with the size that it has in this combat.")
    return card.permanent.replace(name=card.name or None)


def can_attach(card: Printed) -> bool:
    return bool(card.attached_to or {"aura", "equipment", "role"}.intersection(map(str.lower, card.subtypes)))


def with_card(scenario: Scenario, side: Side, card: Printed) -> Scenario:
    """A creature joins that side's fight, and any other permanent goes beside it."""
    if isinstance(card, Creature):
        return edited(scenario, **{side: [*getattr(scenario, side), card]})
    player = getattr(scenario, _PLAYER[side])
    return edited(scenario, **{_PLAYER[side]: player.replace(others=[*player.others, card])})


def with_bench_toggled(scenario: Scenario, id: str) -> Scenario:
    """With a creature moved from the fight to its player's other permanents, or back."""
    card, fields = scenario.cards[id], dict[str, Any]()
    printed = {name: value for name, value in card if name in Printed.model_fields}
    for side, seat in _PLAYER.items():
        fighting, player = getattr(scenario, side), getattr(scenario, seat)
        if card in fighting:
            fields = {side: _less(fighting, id), seat: player.replace(others=[*player.others, printed])}
        elif card in player.others:
            fields = {side: [*fighting, printed], seat: player.replace(others=_less(player.others, id))}
    return edited(scenario, **fields, blocks=blocks_of(pair for pair in pairs_of(scenario.blocks) if id not in pair))


def with_text(scenario: Scenario, id: str, text: str) -> Scenario:
    """What was chosen for the old text, or played from it, goes with it."""
    choices = {other: its for other, its in scenario.choices.items() if other != id}
    bare = edited(scenario, choices=choices, tricks=[trick for trick in scenario.tricks if trick.source != id])
    return with_field(bare, id, "text", as_printed(text, scenario.cards[id].name or "this creature"))


def with_counters(scenario: Scenario, id: str, kind: str, number: int) -> Scenario:
    counters = {**scenario.cards[id].counters, kind: number}
    return with_field(scenario, id, "counters", {kind: number for kind, number in counters.items() if number})


def with_field(scenario: Scenario, id: str, field: str, value: object) -> Scenario:
    """With one field of a card, a permanent or a player set."""

    def changed[Part: Model](part: Part, its_id: str) -> Part:
        return part.replace(**{field: value}) if its_id == id else part

    def seat(player: Player) -> Player:
        return changed(player, player.id).replace(others=[changed(other, other.id) for other in player.others])

    return edited(
        scenario,
        attackers=[changed(attacker, attacker.id) for attacker in scenario.attackers],
        blockers=[changed(blocker, blocker.id) for blocker in scenario.blockers],
        permanents=[changed(permanent, permanent.id) for permanent in scenario.permanents],
        attacking_player=seat(scenario.attacking_player),
        defending_player=seat(scenario.defending_player),
    )


def with_word_toggled(scenario: Scenario, id: str, field: str, word: str) -> Scenario:
    """With an ability, a color or a land type taken away if it is there, and otherwise added."""
    words = dict(scenario.cards.get(id, scenario.defending_player)).get(field, ())
    toggled = [other for other in words if other != word] if word in words else [*words, word]
    return with_field(scenario, id, field, toggled)


def with_abilities(scenario: Scenario, id: str, phrases: str) -> Scenario:
    creature = scenario.cards[scenario.id_of(id)]
    gained = creature.replace(abilities=phrases).abilities
    granted = creature.replace(abilities=[*creature.abilities, *gained])
    return with_field(scenario, id, "abilities", distinct_abilities(granted))


def with_permanent(scenario: Scenario, kind: str) -> Scenario:
    id = next(id for number in count(1) if (id := f"p{number}") not in scenario.names)
    permanent = {"id": id, "name": kind.capitalize(), "kind": kind, "counters": 3}
    return edited(scenario, permanents=[*scenario.permanents, permanent])


def without(scenario: Scenario, id: str) -> Scenario:
    """With a card or a permanent gone, and every play that named it or its tokens. What was on it is detached."""
    lines = scenario.cards[id].lines if id in scenario.cards else ()
    makes_tokens = any(isinstance(part, Create) for line in lines for part in parts_of(line.abilities))

    def is_gone(*ids: str | None) -> bool:
        return id in ids or (makes_tokens and any(other and other not in scenario.names for other in ids))

    def left(cards: Iterable[Printed]) -> list[Printed]:
        return [
            card.replace(**{field: None for field, value in card if field in _POINTERS and value == id})
            for card in _less(cards, id)
        ]

    attacker, defender = scenario.players
    return edited(
        scenario,
        attackers=left(scenario.attackers),
        blockers=left(scenario.blockers),
        attacking_player=attacker.replace(others=left(attacker.others)),
        defending_player=defender.replace(others=left(defender.others)),
        permanents=[permanent for permanent in scenario.permanents if permanent.id != id],
        choices={
            other: its.replace(targets=None) if is_gone(*its.targets or ()) else its
            for other, its in scenario.choices.items()
            if not is_gone(other)
        },
        blocks=blocks_of(pair for pair in pairs_of(scenario.blocks) if not is_gone(*pair)),
        tricks=[trick for trick in scenario.tricks if not is_gone(trick.target, trick.source, *trick.targets or ())],
    )


def _less(cards: Iterable[Printed], id: str) -> list[Printed]:
    return [card for card in cards if card.id != id]
