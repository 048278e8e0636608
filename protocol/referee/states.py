"""A combat under way, as the state message that an engine would send."""

from typing import Any

from protocol.referee.keywords import printed, spelled
from protocol.rules.combat import Combat
from protocol.rules.play.layers import characteristics
from protocol.rules.play.position import Position
from protocol.rules.scenario import Scenario
from protocol.rules.timing import FIRST, REGULAR, Step
from protocol.wire import StateMessage, published
from protocol.wire.view import COMBAT_DAMAGE, DECLARE_BLOCKERS, FIRST_STRIKE_DAMAGE

_COUNTER_NAMES = {"+1/+1": "P1P1", "-1/-1": "M1M1"}
_STEPS = {FIRST: FIRST_STRIKE_DAMAGE, REGULAR: COMBAT_DAMAGE, None: "combatEnd"}
DAMAGE_STEPS: dict[str | None, Step] = {FIRST_STRIKE_DAMAGE: FIRST, COMBAT_DAMAGE: REGULAR}
"""A scenario's word for each, by a state's."""


def state_of(at: Scenario | Combat, conceded: str | None = None) -> StateMessage:
    """A scenario's state is that before blocks. `conceded` is the player, if any, who has ended the game there."""
    combat = at.declaring if isinstance(at, Scenario) else at
    outcome, position = combat.outcome, combat.position
    attacker, defender = position.attacking_player, position.defending_player
    losers = (conceded,) if conceded else position.losers
    winner = position.opponent_of(conceded) if conceded else outcome.winner

    def player(id: str, name: str) -> dict[str, Any]:
        status = "conceded" if id == conceded else "lost" if id in losers else "playing"
        vitals = {"life": position.life[id], "counters": {"poison": position.poison[id]}}
        return published.PLAYER | {"id": id, "name": name, "status": status} | vitals

    view = published.GAME_VIEW | {
        "gameId": "combatlab",
        "step": DECLARE_BLOCKERS if combat.awaits("blocks") else _STEPS[combat.step],
        "activePlayerId": attacker,
        "priorityPlayerId": attacker,
        "players": [player(attacker, "Attacker"), player(defender, "Defender")],
        "zones": [_battlefield(position, attacker), _battlefield(position, defender)],
        "combatAssignments": [
            {"blockerId": blocker, "attackerId": id} for id in combat.attackers for blocker in combat.gangs.get(id, ())
        ],
        "gameOver": bool(losers),
        "winnerId": winner,
    }
    return StateMessage.read({"state": {"gameView": view}})


def _battlefield(position: Position, player: str) -> dict[str, Any]:
    """A battle stands with its protector, where a client looks for what can be attacked."""
    attackable = {permanent.id for permanent in position.board.permanents}
    cards = [
        _card(position, id) | {"controllerId": player, "ownerId": player}
        for id, permanent in position.permanents()
        if player == (position.defending_player if id in attackable else permanent.controller)
    ]
    return published.ZONE | {"ownerId": player, "cards": cards, "count": len(cards)}


def _card(position: Position, id: str) -> dict[str, Any]:
    """As it stands: its size and keywords already show every effect."""
    thing, now, printed_card = position.objects[id], characteristics(position)[id], position.board.cards.get(id)
    lines = [*map(printed, printed_card.abilities), printed_card.text] if printed_card else []
    gained = (phrase for phrase in now.abilities if phrase not in thing.printed.abilities)
    card = published.VISIBLE_CARD | {
        "id": id,
        "identity": published.IDENTITY | {"name": _name(position, id), "isToken": thing.token},
        "types": [*dict.fromkeys(map(str.capitalize, now.types))],
        "subtypes": [*map(str.capitalize, now.subtypes)],
        "supertypes": [*map(str.capitalize, now.supertypes)],
        "color": "".join(now.colors),
        "keywords": [*map(spelled, now.abilities)],
        "text": "\n".join(filter(None, (*lines, *map(printed, gained)))),
        "counters": {_COUNTER_NAMES.get(kind, kind.capitalize()): number for kind, number in thing.counters.items()},
        "tapped": thing.tapped,
        "attachedTo": thing.attached_to,
    }
    if "creature" in now.types:
        card |= {"power": str(now.power), "toughness": str(now.toughness), "damage": thing.damage}
    if thing.attacking:
        card |= {"isAttacking": True, "attackingPlayerId": position.defending_player, "attackTargetId": thing.attacking}
    return card


def _name(position: Position, id: str) -> str:
    """Without the id that tells namesakes apart, and empty if it has none."""
    name = position.names[id]
    return "" if name == id else name.removesuffix(f" ({id})")
