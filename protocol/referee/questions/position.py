"""A combat in its damage step, rebuilt from a state and the prompt for one attacker."""

from collections.abc import Collection, Sequence

from protocol.errors import BadInput
from protocol.referee.questions.battlefield import Battlefield, is_creature, number
from protocol.referee.questions.doubts import Doubt
from protocol.rules.combat import Combat
from protocol.rules.creature import Creature
from protocol.rules.scenario import Scenario
from protocol.rules.timing import FIRST, REGULAR
from protocol.text.gist import Bearing
from protocol.wire import ChooseCombatDamageAssignment
from protocol.wire.view import COMBAT_DAMAGE


def rebuild_combat(
    asked: ChooseCombatDamageAssignment,
    state: Battlefield,
    doubts: Sequence[Doubt],
    blocked: Collection[str],
    *,
    trusting_prompt: bool,
) -> tuple[Scenario, Combat]:
    """The prompt fills in what the state lacks and, if `trusting_prompt`, overrules it.

    Sizes already show the block triggers, so the creatures are rebuilt without those abilities.
    """
    attacker = asked.attacker_id
    walkers = [id for id in asked.blocker_ids if _is_attacked(state, attacker, id)]
    gang = [id for id in dict.fromkeys(asked.blocker_ids) if id not in walkers]
    clues = (state.defender_of(attacker), *map(state.controller.get, asked.blocker_ids), asked.defender_id)
    defender = next(filter(None, clues), "the defending player")

    attackers = {
        id: state.creature(id, triggers=False, tapped=False, attacking=state.target_of(id, defender))
        for id, card in state.cards.items()
        if id == attacker or (card.is_attacking and state.defender_of(id) in (None, defender))
    }
    attackers[attacker] = _as_asked(attackers[attacker], asked, state, doubts, walkers, trusting_prompt)
    blocks = _blocks(state, attackers, attacker, gang, trusting_prompt)
    if attackers[attacker].attacking in blocks:
        raise BadInput("the attacked permanent is also a blocker")

    targets = {creature.attacking for creature in attackers.values()}
    idle = [card.id for card in state.controlled_by(defender) if is_creature(card) and card.id not in targets]
    blockers = [
        state.creature(id, triggers=False, tapped=state.cards[id].tapped and id not in blocks)
        for id in dict.fromkeys([*gang, *blocks, *idle])
    ]
    deserted = [id for id in attackers if id in blocked and id not in blocks.values()]
    departed = {f"gone-{place}": id for place, id in enumerate(deserted, 1)}
    blockers += [Creature(id=id, name="Departed blocker", power=0, toughness=1) for id in departed]
    rules = "ordered" if asked.damage_assignment_mode == "ordered" else "current"
    scenario = state.scenario(attackers, blockers, defender, departed, blocks=blocks | departed, rules=rules)
    return scenario, _combat(scenario, state, attacker)


def _is_attacked(state: Battlefield, attacker: str, id: str) -> bool:
    """Whether an entry of `blockerIds` is there as the planeswalker under attack, and not as a blocker."""
    card = state.cards[id]
    return id == state.cards[attacker].attack_target_id or (card.has_type("planeswalker") and not is_creature(card))


def _as_asked(
    attacker: Creature,
    asked: ChooseCombatDamageAssignment,
    state: Battlefield,
    doubts: Sequence[Doubt],
    walkers: list[str],
    trusting_prompt: bool,
) -> Creature:
    card = state.cards[attacker.id]
    changes: dict[str, object] = {}
    if card.attack_target_id is None:
        changes["attacking"] = next((id for id in (*walkers, asked.defender_id) if id in state.cards), None)
    recounts = (doubt for doubt in doubts if doubt.bearing is Bearing.CHANGES_TOTAL and doubt.blockers is None)
    recounted = any(doubt.touches(attacker=card.id) for doubt in recounts)
    if trusting_prompt or recounted or number(card.power) is None:
        changes["power"] = asked.total_damage
    unlisted = card.keywords is None or card.is_hidden
    if trusting_prompt or unlisted:
        abilities = [phrase for phrase in attacker.abilities if phrase != "deathtouch" or not trusting_prompt]
        abilities += ["deathtouch"] * asked.attacker_has_deathtouch
        if unlisted and asked.defender_id is not None:
            abilities.append("trample over planeswalkers" if walkers else "trample")
        changes["abilities"] = abilities
    return attacker.replace(**changes) if changes else attacker


def _blocks(
    state: Battlefield, attackers: Collection[str], attacker: str, gang: list[str], trusting_prompt: bool
) -> dict[str, str]:
    """A creature that blocks several is counted against the attacker in question."""
    shown = [(blocker, id) for blocker, id in state.blocks if blocker in state.cards and id in attackers]
    own = gang if trusting_prompt or not shown else [blocker for blocker, id in shown if id == attacker]
    return {blocker: id for blocker, id in shown if id != attacker} | dict.fromkeys(own, attacker)


def _combat(scenario: Scenario, state: Battlefield, attacker: str) -> Combat:
    """Marked damage is put back in full: a scenario cannot hold a living creature with lethal damage."""
    combat = Combat.after_blocks(scenario, scenario.blocks, scenario.tricks)
    marked = {id: max(state.cards[id].damage or 0, 0) for id in scenario.creatures if id in state.cards}
    traits = scenario.creatures[attacker].traits
    first = state.step != COMBAT_DAMAGE if traits.double_strike else traits.first_strike
    return combat.skipping_to(FIRST if first else REGULAR, marked)
