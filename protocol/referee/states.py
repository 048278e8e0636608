"""A board, or a combat under way, as the state message that an engine would send."""

from itertools import count
from typing import Any

from protocol.referee.keywords import printed, spelled
from protocol.rules.board import Board
from protocol.rules.combat import Combat
from protocol.rules.fighter import FIRST, REGULAR, Fighter, Step
from protocol.wire import StateMessage, published
from protocol.wire.view import COMBAT_DAMAGE, DECLARE_BLOCKERS, FIRST_STRIKE_DAMAGE

COUNTER_OF = {"planeswalker": "Loyalty", "battle": "Defense"}
_STEPS = {FIRST: FIRST_STRIKE_DAMAGE, REGULAR: COMBAT_DAMAGE, None: "combatEnd"}
DAMAGE_STEPS: dict[str | None, Step] = {FIRST_STRIKE_DAMAGE: FIRST, COMBAT_DAMAGE: REGULAR}
"""A scenario's word for each, by a state's."""


def state_of(position: Board | Combat, conceded: str | None = None) -> StateMessage:
    """A board's state is that before blocks; a combat's, that before its next damage step.

    `conceded` is the player, if any, who has ended the game there.
    """
    combat = Combat.after_blocks(position, {}) if isinstance(position, Board) else position
    outcome, board = combat.outcome, combat.outcome.board
    attacker, defender = board.attacking_player.id, board.defending_player.id
    winner = {attacker: defender, defender: attacker}[conceded] if conceded else outcome.winner

    def player(id: str, name: str, **fields: Any) -> dict[str, Any]:
        status = "conceded" if id == conceded else "playing" if winner in (None, id) else "lost"
        return published.PLAYER | {"id": id, "name": name, "status": status, "life": outcome.life[id]} | fields

    view = published.GAME_VIEW | {
        "gameId": "combatlab",
        "step": DECLARE_BLOCKERS if isinstance(position, Board) else _STEPS[combat.step],
        "activePlayerId": attacker,
        "priorityPlayerId": attacker,
        "players": [player(attacker, "Attacker"), player(defender, "Defender", counters={"poison": outcome.poison})],
        "zones": [_battlefield(attacker, _attacking_side(combat)), _battlefield(defender, _defending_side(combat))],
        "combatAssignments": [
            {"blockerId": blocker, "attackerId": id} for id in combat.attackers for blocker in combat.gangs.get(id, ())
        ],
        "gameOver": winner is not None,
        "winnerId": winner,
    }
    return StateMessage.read({"state": {"gameView": view}})


def _battlefield(owner: str, cards: list[dict[str, Any]]) -> dict[str, Any]:
    owned = [card | {"controllerId": owner, "ownerId": owner} for card in cards]
    return published.ZONE | {"ownerId": owner, "cards": owned, "count": len(owned)}


def _attacking_side(combat: Combat) -> list[dict[str, Any]]:
    board = combat.outcome.board
    defender = board.defending_player.id
    return [
        _creature(combat.outcome.fighters[id])
        | {
            "isAttacking": True,
            "attackingPlayerId": defender,
            "attackTargetId": board.creatures[id].attacking or defender,
        }
        for id in combat.attackers
    ]


def _defending_side(combat: Combat) -> list[dict[str, Any]]:
    outcome, board = combat.outcome, combat.outcome.board
    cards = [_creature(outcome.fighters[blocker.id]) for blocker in board.blockers if combat.present(blocker.id)]
    for permanent in board.permanents:
        if combat.present(permanent.id):
            counters = {COUNTER_OF[permanent.kind]: outcome.counters[permanent.id]}
            cards.append(_card(permanent.id, permanent.name, permanent.kind.capitalize(), counters=counters))
    spare_ids = (id for number in count(1) if (id := f"land-{number}") not in board.names)
    return cards + [_card(next(spare_ids), land, "Land", subtypes=[land]) for land in board.defending_player.lands]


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
    )


def _card(id: str, name: str | None, *types: str, **fields: Any) -> dict[str, Any]:
    identity = published.IDENTITY | {"name": name or ""}
    return published.VISIBLE_CARD | {"id": id, "identity": identity, "types": types} | fields
