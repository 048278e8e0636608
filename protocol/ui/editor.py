"""Editing a board without code: the forms, and the scenario that each change gives."""

from typing import Any

from protocol.cards import CardSet
from protocol.errors import BadInput
from protocol.rules.creature import Creature, split_list
from protocol.rules.scenario import Scenario
from protocol.text.keywords import ABILITIES, LANDS
from protocol.text.qualities import COLORS
from protocol.ui.markup import Markup, action, button, menu, tag, whole_number

SIDES = ("attackers", "blockers")
MAX_SUGGESTED_CARDS = 1000

_COMMON_ABILITIES = split_list(
    "flying, reach, menace, first strike, double strike, trample, deathtouch, lifelink, indestructible"
)
_NUMBERS = ("power", "toughness", "damage", "value", "life", "poison", "counters")
_PLAYERS = ("attacking_player", "defending_player")


def read_creature(text: str, cards: CardSet) -> Creature:
    """A card's name, or else the shorthand."""
    if not text.strip():
        raise BadInput('Type a creature such as "3/2 menace", or a card\'s name.')
    if text in cards or not any(character.isdigit() or character == "/" for character in text):
        try:
            return cards.creature(text)
        except BadInput as error:
            raise BadInput(f'{error}\nA creature of your own needs a size, as in "Brute 3/2 menace".') from None
    return Creature.read(text)


def changed(scenario: Scenario, id: str, field: str, typed: Any) -> Scenario:
    """With one field of a creature, a permanent or a player set to what was typed. Splits go back to the best."""
    value = whole_number(typed, field) if field in _NUMBERS and (typed or field != "value") else typed
    if field in ("name", "value", "attacking") and not typed.strip():
        value = None
    for part in _PLAYERS:
        if (player := getattr(scenario, part)).id == id:
            return scenario.replace(**{part: player.replace(**{field: value})}, splits={})
    groups = {
        group: [each.replace(**{field: value}) if each.id == id else each for each in getattr(scenario, group)]
        for group in (*SIDES, "permanents")
    }
    return scenario.replace(**groups, splits={})


def toggled(scenario: Scenario, id: str, field: str, word: str) -> Scenario:
    """With an ability, a color or a land type taken away if it is there, and otherwise added."""
    words = getattr(scenario.creatures.get(id, scenario.defending_player), field)
    return changed(scenario, id, field, [each for each in words if each != word] if word in words else [*words, word])


def granted(scenario: Scenario, id: str, phrases: str) -> Scenario:
    return changed(scenario, id, "abilities", [*scenario.creatures[id].abilities, *split_list(phrases)])


def without(scenario: Scenario, id: str) -> Scenario:
    """With a creature or a permanent gone, and every play that named it."""
    attackers = [each.replace(attacking=None) if each.attacking == id else each for each in scenario.attackers]
    groups: dict[str, Any] = {"attackers": attackers, "blockers": scenario.blockers, "permanents": scenario.permanents}
    return scenario.replace(
        **{group: [each for each in members if each.id != id] for group, members in groups.items()},
        blocks={blocker: attacker for blocker, attacker in scenario.blocks.items() if id not in (blocker, attacker)},
        tricks=[trick for trick in scenario.tricks if trick.target != id],
        splits={},
    )


def with_permanent(scenario: Scenario, kind: str) -> Scenario:
    id = next(id for number in range(1, len(scenario.names) + 1) if (id := f"p{number}") not in scenario.names)
    permanent = {"id": id, "name": kind.capitalize(), "kind": kind, "counters": 3}
    return scenario.replace(permanents=[*scenario.permanents, permanent], splits={})


def draw_adders(cards: CardSet, lists: str) -> Markup:
    """`lists` makes the ids of the suggestion lists unique in the page."""
    forms = (
        tag(
            "form.row",
            tag("input.grow", name="text", list=f"{lists}-cards", placeholder=example, aria_label=f"New {side[:-1]}"),
            tag("button.button", f"Add {side[:-1]}"),
            data_action=action("add", side),
            autocomplete="off",
        )
        for side, example in zip(SIDES, ("3/2 menace, or a card's name", "Wall 0/4 white, reach"), strict=True)
    )
    options = (tag("option", value=card.name) for card in cards.cards[:MAX_SUGGESTED_CARDS])
    return tag("div.stack", forms, tag("datalist", options, id=f"{lists}-cards"))


def draw_ability_list(lists: str) -> Markup:
    options = (tag("option", value=example) for ability in ABILITIES for example in ability.examples)
    return tag("datalist", options, id=f"{lists}-abilities")


def draw_creature_editor(scenario: Scenario, creature: Creature, lists: str) -> Markup:
    id, abilities = creature.id, dict.fromkeys((*_COMMON_ABILITIES, *creature.abilities))
    targets = {"": "the player"} | {each.id: scenario.names[each.id] for each in scenario.permanents}
    if creature in scenario.attackers:
        stance = menu("Attacks", action("set", id, "attacking"), targets, creature.attacking or "")
    else:
        tapped = tag("input", type="checkbox", checked=creature.tapped, data_action=action("set", id, "tapped"))
        stance = tag("label", tapped, "Tapped")
    grant = tag("input.grow", name="text", list=f"{lists}-abilities", placeholder="toxic 2", aria_label="Other ability")
    return tag(
        "div.box.stack",
        tag("div.row", _field("Name", id, "name", creature.name), button("Remove", "remove", id, look="push")),
        tag("div.row", (_field(key.capitalize(), id, key, getattr(creature, key)) for key in _NUMBERS[:3])),
        tag("div.row", (_chip(each, id, "abilities", each, creature.abilities) for each in abilities)),
        tag(
            "form.row", grant, tag("button.button", "Add ability"), data_action=action("grant", id), autocomplete="off"
        ),
        tag("div.row", (_chip(word, id, "colors", letter, creature.colors) for word, letter in COLORS.items())),
        tag(
            "div.row",
            _field("Types", id, "types", ", ".join(creature.types), placeholder="Artifact"),
            _field("Subtypes", id, "subtypes", ", ".join(creature.subtypes), placeholder="Goblin"),
        ),
        tag("div.row", stance, _field("Value", id, "value", creature.value, placeholder=creature.worth)),
        role="group",
        aria_label=f"Edit {scenario.names[id]}",
        data_key=id,
    )


def draw_players_editor(scenario: Scenario) -> Markup:
    attacker, defender = scenario.attacking_player, scenario.defending_player
    permanents = (
        tag(
            "div.row.permanent",
            _field(each.kind.capitalize(), each.id, "name", each.name),
            _field("Counters", each.id, "counters", each.counters),
            button("×", "remove", each.id, look="quiet", aria_label=f"Remove {scenario.names[each.id]}"),
            data_key=each.id,
        )
        for each in scenario.permanents
    )
    rules = {"current": "current: any division", "ordered": "ordered: as before November 2024"}
    lands = (_chip(land, defender.id, "lands", land, defender.lands) for land in map(str.capitalize, LANDS))
    return tag(
        "div.box.stack",
        tag("p.heading", "Defending player"),
        tag(
            "div.row",
            _field("Life", defender.id, "life", defender.life),
            _field("Poison", defender.id, "poison", defender.poison),
        ),
        tag("div.row", lands),
        permanents,
        tag("div.row", (button(f"Add a {kind}", "permanent", kind) for kind in ("planeswalker", "battle"))),
        tag("p.heading", "Attacking player"),
        _field("Attacker's life", attacker.id, "life", attacker.life),
        menu("Damage rules", action("rules"), rules, scenario.rules),
    )


def _field(label: str, id: str, field: str, value: object, **attributes: object) -> Markup:
    kind, shown = "number" if field in _NUMBERS else "text", "" if value is None else value
    return tag("label", label, tag("input", type=kind, value=shown, data_action=action("set", id, field), **attributes))


def _chip(label: str, id: str, field: str, word: str, present: tuple[str, ...]) -> Markup:
    return button(label, "toggle", id, field, word, look="chip", aria_pressed=word in present)
