"""Every field that the published types (`@manabrew/protocol` 5.11) require, with a value that says nothing.

Our models ask for far less, so as to read what real engines send. What we write is filled in from here, and the
schema that authors test their own messages against requires all of it.
"""

from typing import Any


def _all(value: object, names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), value)


IDENTITY = _all("", "name setCode cardNumber") | {"isToken": False}
VISIBLE_CARD = {
    "id": "",
    "visibility": "visible",
    "identity": IDENTITY,
    **_all("", "controllerId ownerId color manaCost text"),
    **_all(None, "power toughness"),
    **_all(0, "cmc damage"),
    **_all((), "types subtypes supertypes keywords classLevels sagaChapters choices attachmentIds mergedCardIds"),
    "counters": {},
    **_all(False, "tapped isAttacking isCrewed summoningSick isCopy isDoubleFaced isTransformed isFaceDown isBestowed"),
    **_all(False, "phasedOut exerted isRingBearer isMadnessExiled isPlotted isWarpExiled foil wouldDieInCombat"),
}
ZONE = {"zone": "battlefield", "ownerId": "", "cards": (), "count": 0}
PLAYER = {
    **_all("", "id name"),
    "status": "playing",
    "maxHandSize": 7,
    "maxLandPlaysPerTurn": 1,
    **_all(0, "life landsPlayedThisTurn cardsDrawnThisTurn damagePrevention extraTurnCount ringLevel speed"),
    **_all(False, "isHuman unlimitedHandSize unlimitedLandPlays isExtraTurn hasCityBlessing hasEnduringStory"),
    "playerKeywords": (),
    **_all({}, "counters manaPool commanderCasts commanderDamage"),
}
GAME_VIEW = {
    **_all("", "gameId step activePlayerId priorityPlayerId"),
    "turn": 1,
    **_all((), "players zones combatAssignments stack"),
    "gameOver": False,
    **_all(None, "winnerId monarchId initiativeHolderId"),
    "dayTime": "neither",
}
