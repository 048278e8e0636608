"""Who assigns combat damage in a step, how much, and to whom it may go (510.1, 510.4)."""

from typing import Literal

from protocol.rules.assignment import Assignment
from protocol.rules.play.game import Game
from protocol.rules.play.position import COUNTER_OF, Characteristics
from protocol.rules.splitting import Assignee, LegalSplits
from protocol.rules.timing import FIRST, Step


def strikes_first(creature: Characteristics) -> bool:
    return bool(creature.traits.first_strike or creature.traits.double_strike)


def assignment_for(game: Game, step: Step) -> Assignment:
    """Attackers first, then blockers."""
    position, gangs = game.position, game.position.gangs
    options = {id: _attacker(game, step, id, gangs.get(id)) for id in position.attackers}
    options |= {id: _blocker(game, step, id) for id, blocker in position.permanents() if blocker.blocking}
    return Assignment(options, position.names)


def _total(game: Game, step: Step, id: str) -> int:
    """The second step is for those that were not in the first, and those that have double strike now."""
    now, was_first = game.now[id], id in game.position.first_strikers
    strikes = was_first if step == FIRST else not was_first or now.traits.double_strike
    return max(now.toughness if now.traits.by_toughness else now.power, 0) if strikes else 0


def _attacker(game: Game, step: Step, id: str, gang: list[str] | None) -> LegalSplits:
    position, traits, total = game.position, game.now[id].traits, _total(game, step, id)
    player, target = position.defending_player, position.objects[id].attacking
    assert target
    if gang is not None and total and traits.as_though_unblocked and _ignores_blockers(game, id):
        gang = None
    assignees = [_creature(game, id, blocker) for blocker in gang or ()]
    barred = {
        blocker: ("510.1c", "that blocker has left combat")
        for blocker, attacker in (position.blocks or () if gang is not None else ())
        if attacker == id and blocker not in (gang or ())
    }
    if gang is not None and not traits.trample:
        barred[target] = "510.1c", "it is blocked, and has no trample"
    elif target == player:
        assignees.append(Assignee(player, "player"))
    else:
        kind: Literal["planeswalker", "battle"] = "battle" if "battle" in game.now[target].types else "planeswalker"
        overruns = kind == "planeswalker" and traits.over_planeswalkers
        if position.present(target):
            counters = position.objects[target].counters[COUNTER_OF[kind]]
            assignees.append(Assignee(target, kind, counters if overruns else None, needs=counters))
        if overruns:
            assignees.append(Assignee(player, "player"))
        else:
            rule = "510.1b" if not traits.trample else "702.19f" if kind == "planeswalker" else "702.19b"
            barred[player] = rule, f"it is attacking {game.name(target)}"
    return _options(game, id, total, assignees, barred)


def _blocker(game: Game, step: Step, id: str) -> LegalSplits:
    """510.1d."""
    objects = game.position.objects
    attackers = [attacker for attacker in objects[id].blocking if objects[attacker].in_combat]
    return _options(game, id, _total(game, step, id), [_creature(game, id, other) for other in attackers], {})


def _options(
    game: Game, id: str, total: int, assignees: list[Assignee], barred: dict[str, tuple[str, str]]
) -> LegalSplits:
    deathtouch, ordered = bool(game.now[id].traits.deathtouch), game.position.board.rules == "ordered"
    return LegalSplits(
        id, total, tuple(assignees) if total else (), deathtouch, ordered, game.position.names, (), barred
    )


def _creature(game: Game, source: str, id: str) -> Assignee:
    """What counts as lethal when assigning, whether or not it would kill (702.19b, 702.2c)."""
    left = max(game.now[id].toughness - game.position.objects[id].damage, 0)
    return Assignee(id, "blocker", min(left, 1) if game.now[source].traits.deathtouch else left, needs=left)


def _ignores_blockers(game: Game, id: str) -> bool:
    given = game.position.board.choices_of(id).accept
    question = "Assign its damage as though it weren't blocked?"
    return game.choose(game.position.attacking_player, id, question, (True, False)) if given is None else given
