"""A combat in its damage step, rebuilt from a state and the prompt for one attacker."""

from collections.abc import Collection, Sequence

from protocol.errors import BadInput
from protocol.referee.questions.battlefield import Battlefield, has_type, is_creature, number
from protocol.referee.questions.doubts import Doubt
from protocol.rules.combat import Combat
from protocol.rules.creature import Creature
from protocol.rules.scenario import Scenario
from protocol.rules.timing import FIRST, REGULAR
from protocol.text.gist import Bearing
from protocol.wire import ChooseCombatDamageAssignment
from protocol.wire.view import COMBAT_DAMAGE


def position(
    asked: ChooseCombatDamageAssignment,
    field: Battlefield,
    doubts: Sequence[Doubt],
    blocked: Collection[str],
    *,
    trusting_prompt: bool,
) -> tuple[Scenario, Combat]:
    """The prompt fills in what the state lacks and, if `trusting_prompt`, overrules it.

    Sizes already show the block triggers, so the creatures are rebuilt without those abilities.
    """
    id = asked.attacker_id
    walkers = [each for each in asked.blocker_ids if _is_attacked(field, id, each)]
    gang = [each for each in dict.fromkeys(asked.blocker_ids) if each not in walkers]
    clues = (field.defender_of(id), *map(field.controller.get, asked.blocker_ids), asked.defender_id)
    defender = next(filter(None, clues), "the defending player")

    attackers = {
        each: field.creature(each, triggers=False, tapped=False, attacking=field.target_of(each, defender))
        for each, card in field.cards.items()
        if each == id or (card.is_attacking and field.defender_of(each) in (None, defender))
    }
    attackers[id] = _as_asked(attackers[id], asked, field, doubts, walkers, trusting_prompt)
    blocks = _blocks(field, attackers, id, gang, trusting_prompt)
    if attackers[id].attacking in blocks:
        raise BadInput("the attacked permanent is also a blocker")

    targets = {each.attacking for each in attackers.values()}
    idle = [each.id for each in field.controlled_by(defender) if is_creature(each) and each.id not in targets]
    blockers = [
        field.creature(each, triggers=False, tapped=field.cards[each].tapped and each not in blocks)
        for each in dict.fromkeys([*gang, *blocks, *idle])
    ]
    deserted = [each for each in attackers if each in blocked and each not in blocks.values()]
    departed = {f"gone-{place}": each for place, each in enumerate(deserted, 1)}
    blockers += [Creature(id=each, name="Departed blocker", power=0, toughness=1) for each in departed]
    rules = "ordered" if asked.damage_assignment_mode == "ordered" else "current"
    scenario = field.scenario(attackers, blockers, defender, departed, blocks=blocks | departed, rules=rules)
    return scenario, _combat(scenario, field, id)


def _is_attacked(field: Battlefield, attacker: str, id: str) -> bool:
    """Whether an entry of `blockerIds` is there as the planeswalker under attack, and not as a blocker."""
    card = field.cards[id]
    return id == field.cards[attacker].attack_target_id or (has_type(card, "planeswalker") and not is_creature(card))


def _as_asked(
    attacker: Creature,
    asked: ChooseCombatDamageAssignment,
    field: Battlefield,
    doubts: Sequence[Doubt],
    walkers: list[str],
    trusting_prompt: bool,
) -> Creature:
    card = field.cards[attacker.id]
    changes: dict[str, object] = {}
    if card.attack_target_id is None:
        changes["attacking"] = next((each for each in (*walkers, asked.defender_id) if each in field.cards), None)
    recounts = (each for each in doubts if each.bearing is Bearing.CHANGES_TOTAL and each.blockers is None)
    recounted = any(each.touches(attacker=card.id) for each in recounts)
    if trusting_prompt or recounted or number(card.power) is None:
        changes["power"] = asked.total_damage
    unlisted = card.keywords is None or card.visibility == "hidden"
    if trusting_prompt or unlisted:
        abilities = [each for each in attacker.abilities if each != "deathtouch" or not trusting_prompt]
        abilities += ["deathtouch"] * asked.attacker_has_deathtouch
        if unlisted and asked.defender_id is not None:
            abilities.append("trample over planeswalkers" if walkers else "trample")
        changes["abilities"] = abilities
    return attacker.replace(**changes) if changes else attacker


def _blocks(
    field: Battlefield, attackers: Collection[str], id: str, gang: list[str], trusting_prompt: bool
) -> dict[str, str]:
    """A creature that blocks several is counted against the attacker in question."""
    shown = [(each.blocker_id, each.attacker_id) for each in field.view.combat_assignments]
    shown = [(blocker, attacker) for blocker, attacker in shown if blocker in field.cards and attacker in attackers]
    own = gang if trusting_prompt or not shown else [blocker for blocker, attacker in shown if attacker == id]
    return {blocker: attacker for blocker, attacker in shown if attacker != id} | dict.fromkeys(own, id)


def _combat(scenario: Scenario, field: Battlefield, attacker: str) -> Combat:
    """Marked damage is put back in full: a scenario cannot hold a living creature with lethal damage."""
    combat = Combat.after_blocks(scenario, scenario.blocks, scenario.tricks)
    marked = {id: max(field.cards[id].damage or 0, 0) for id in scenario.creatures if id in field.cards}
    traits = scenario.creatures[attacker].traits
    first = field.step != COMBAT_DAMAGE if traits.double_strike else traits.first_strike
    return combat.skipping_to(FIRST if first else REGULAR, marked)
