"""A board, or a combat under way, as the state message that an engine would send."""

from itertools import count
from typing import Any

from protocol.referee.keywords import printed, spelled
from protocol.rules.board import Board
from protocol.rules.combat import Combat
from protocol.rules.fighter import FIRST, REGULAR, Fighter
from protocol.wire import StateMessage
from protocol.wire.view import COMBAT_DAMAGE, DECLARE_BLOCKERS, FIRST_STRIKE_DAMAGE

COUNTER_OF = {"planeswalker": "Loyalty", "battle": "Defense"}
_STEPS = {FIRST: FIRST_STRIKE_DAMAGE, REGULAR: COMBAT_DAMAGE, None: "combatEnd"}


def state_of(position: Board | Combat) -> StateMessage:
    """A board's state is that before blocks; a combat's, that before its next damage step."""
    combat = Combat.after_blocks(position, {}) if isinstance(position, Board) else position
    outcome, board = combat.outcome, combat.outcome.board
    attacker, defender = board.attacking_player.id, board.defending_player.id
    attackers = [
        _creature(outcome.fighters[id])
        | {
            "isAttacking": True,
            "attackingPlayerId": defender,
            "attackTargetId": board.creatures[id].attacking or defender,
        }
        for id in combat.attackers
    ]
    defenders = [_creature(outcome.fighters[each.id]) for each in board.blockers if combat.present(each.id)]
    defenders += [
        _card(each.id, each.name, each.kind.capitalize(), counters={COUNTER_OF[each.kind]: outcome.counters[each.id]})
        for each in board.permanents
        if combat.present(each.id)
    ]
    spare_ids = (id for number in count(1) if (id := f"land-{number}") not in board.names)
    defenders += [_card(next(spare_ids), land, "Land", subtypes=[land]) for land in board.defending_player.lands]
    view = {
        "turn": 1,
        "step": DECLARE_BLOCKERS if isinstance(position, Board) else _STEPS[combat.step],
        "activePlayerId": attacker,
        "players": [
            {"id": attacker, "life": outcome.life[attacker]},
            {"id": defender, "life": outcome.life[defender], "counters": {"poison": outcome.poison}},
        ],
        "zones": [
            {"zone": "battlefield", "ownerId": owner, "cards": [card | {"controllerId": owner} for card in cards]}
            for owner, cards in ((attacker, attackers), (defender, defenders))
        ],
        "combatAssignments": [
            {"blockerId": blocker, "attackerId": id} for id in combat.attackers for blocker in combat.gangs.get(id, ())
        ],
        "gameOver": outcome.winner is not None,
        "winnerId": outcome.winner,
    }
    return StateMessage.read({"state": {"gameView": view}})


def _creature(fighter: Fighter) -> dict[str, Any]:
    creature = fighter.creature
    return _card(
        creature.id,
        creature.name,
        *dict.fromkeys((*creature.types, "Creature")),
        subtypes=creature.subtypes,
        color="".join(creature.colors),
        power=str(fighter.power),
        toughness=str(fighter.toughness),
        damage=fighter.damage,
        keywords=[*map(spelled, creature.abilities)],
        text="\n".join(map(printed, creature.abilities)),
        tapped=creature.tapped,
        isAttacking=False,
    )


def _card(id: str, name: str | None, *types: str, **fields: Any) -> dict[str, Any]:
    return {"id": id, "identity": {"name": name or ""}, "types": types, "text": ""} | fields
