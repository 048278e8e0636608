"""The scenario that each edit gives. Hand-made splits last through an edit for as long as they are legal."""

from contextlib import suppress
from itertools import count
from typing import Any, Literal

from protocol.cards import CardSet
from protocol.errors import BadInput, CombatLabError
from protocol.rules.constraints import blocks_of, pairs_of
from protocol.rules.creature import Creature
from protocol.rules.model import Model
from protocol.rules.scenario import Scenario
from protocol.rules.timing import FIRST, REGULAR
from protocol.ui.card import distinct_abilities

type Side = Literal["attackers", "blockers"]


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


def read_creature(text: str, cards: CardSet) -> Creature:
    """A card's name, or else the shorthand."""
    if not text.strip():
        raise BadInput('Type a creature such as "3/2 menace", or a card\'s name.')
    if text in cards or not any(character.isdigit() or character == "/" for character in text):
        try:
            return cards.creature(text)
        except BadInput as error:
            raise BadInput(f'{error}\nA creature of your own needs a size, as in "Brute 3/2 menace".') from None
    creature = Creature.read(text)
    return creature.replace(abilities=distinct_abilities(creature))


def with_field(scenario: Scenario, id: str, field: str, value: object) -> Scenario:
    """With one field of a creature, a permanent or a player set."""

    def changed[Part: Model](part: Part, its_id: str) -> Part:
        return part.replace(**{field: value}) if its_id == id else part

    return edited(
        scenario,
        attackers=[changed(attacker, attacker.id) for attacker in scenario.attackers],
        blockers=[changed(blocker, blocker.id) for blocker in scenario.blockers],
        permanents=[changed(permanent, permanent.id) for permanent in scenario.permanents],
        attacking_player=changed(scenario.attacking_player, scenario.attacking_player.id),
        defending_player=changed(scenario.defending_player, scenario.defending_player.id),
    )


def with_word_toggled(scenario: Scenario, id: str, field: str, word: str) -> Scenario:
    """With an ability, a color or a land type taken away if it is there, and otherwise added."""
    words = dict(scenario.creatures.get(id, scenario.defending_player)).get(field, ())
    toggled = [other for other in words if other != word] if word in words else [*words, word]
    return with_field(scenario, id, field, toggled)


def with_abilities(scenario: Scenario, id: str, phrases: str) -> Scenario:
    creature = scenario.creatures[scenario.id_of(id)]
    gained = creature.replace(abilities=phrases).abilities
    granted = creature.replace(abilities=[*creature.abilities, *gained])
    return with_field(scenario, id, "abilities", distinct_abilities(granted))


def with_permanent(scenario: Scenario, kind: str) -> Scenario:
    id = next(id for number in count(1) if (id := f"p{number}") not in scenario.names)
    permanent = {"id": id, "name": kind.capitalize(), "kind": kind, "counters": 3}
    return edited(scenario, permanents=[*scenario.permanents, permanent])


def without(scenario: Scenario, id: str) -> Scenario:
    """With a creature or a permanent gone, and every play that named it."""
    attackers = [attacker for attacker in scenario.attackers if attacker.id != id]
    return edited(
        scenario,
        attackers=[
            attacker.replace(attacking=None) if attacker.attacking == id else attacker for attacker in attackers
        ],
        blockers=[blocker for blocker in scenario.blockers if blocker.id != id],
        permanents=[permanent for permanent in scenario.permanents if permanent.id != id],
        blocks=blocks_of(pair for pair in pairs_of(scenario.blocks) if id not in pair),
        tricks=[trick for trick in scenario.tricks if trick.target != id],
    )
