"""What happens whenever a player would get priority (117.5): state-based actions, then triggers, one at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from protocol.rules.play.damage import is_protected, lethal_rule
from protocol.rules.play.effects import count_resolution, finish_replacements, resolve
from protocol.rules.play.game import Game
from protocol.rules.play.layers import check_readable
from protocol.rules.play.position import COUNTER_OF, Characteristics, Context, GameObject, OnStack, loses
from protocol.rules.play.targets import choose_own_targets, still_legal
from protocol.rules.verdict import listed
from protocol.text.abilities import Create, Pump, PutCounters, Triggered, parts_of
from protocol.text.keywords import read_ability
from protocol.text.terms import Stat, Those


def settle(game: Game) -> None:
    """Perform state-based actions until none applies (704.3), and then stack what has triggered."""
    position = game.position
    while not position.checked:
        finish_replacements(game)
        check_readable(position)
        _tell_static_changes(game)
        position.checked = True
        _state_based_actions(game)
        if position.losers:
            return
    _stack_triggers(game)


def resolve_next(game: Game) -> None:
    """The scenario format has the four block triggers resolve as one, with no state-based actions between them."""
    position = game.position
    while True:
        entry, position.stack = position.stack[0], position.stack[1:]
        _resolve(game, entry)
        if position.waiting or not (
            position.stack and _is_block_trigger(entry) and _is_block_trigger(position.stack[0])
        ):
            return


def _is_block_trigger(entry: OnStack) -> bool:
    return entry.context.is_keyword and read_ability(entry.context.line).ability.triggers is not None


def _resolve(game: Game, entry: OnStack) -> None:
    source = entry.context.source
    count_resolution(game, entry.context)
    if not (context := still_legal(game, entry)):
        game.tell("effect", f"{game.cause(entry.context)} has no target left.", source, rule="608.2b")
    elif not entry.trigger or game.scope(context).holds(entry.trigger.condition):
        resolve(game, entry.effects, context)
    if game.position.objects[source].zone == "stack":
        game.update(source, zone="graveyard")


def _stack_triggers(game: Game) -> None:
    """The attacking player's go on first, so the defender's resolve first (603.3b); each player's in board order.

    Of one permanent's, those that make tokens resolve first, so that the others count them.
    """
    position = game.position
    waiting, position.waiting = position.waiting, ()
    order = {id: place for place, id in enumerate(position.objects)} if waiting else {}
    in_order = sorted(waiting, key=lambda it: (order[it.context.source], Create not in _made_of(it.ability)))
    for player in (position.attacking_player, position.defending_player):
        stacked = []
        for trigger, context in in_order:
            assert isinstance(trigger, Triggered)
            triggers = context.controller == player and _triggers(game, trigger, context)
            if triggers and (entry := choose_own_targets(game, trigger.effects, context)):
                stacked.append(entry._replace(trigger=trigger))
        position.stack = (*stacked, *position.stack)
        _tell_order(game, stacked)


@lru_cache(maxsize=4096)
def _made_of(trigger: Triggered) -> frozenset[type]:
    """The kinds of effect and of term in what it does."""
    return frozenset(map(type, parts_of(trigger.effects)))


def _tell_order(game: Game, stacked: Sequence[OnStack]) -> None:
    """Say so where a trigger measures or counts what a later one changes, since its player could swap them."""
    measures: OnStack | None = None
    counts: OnStack | None = None
    for entry in stacked:
        assert entry.trigger
        kinds = _made_of(entry.trigger)
        earlier = counts if Create in kinds else measures if kinds & {Pump, PutCounters} else None
        if earlier and earlier.context.line != entry.context.line:
            first, second = game.cause(earlier.context), game.cause(entry.context)
            message = f"{first} resolves before {second}, as listed; their controller could choose the other order."
            game.tell("effect", message, earlier.context.source, rule="603.3b")
            return
        measures = measures or (entry if Stat in kinds else None)
        counts = counts or (entry if Those in kinds else None)


def _triggers(game: Game, trigger: Triggered, context: Context) -> bool:
    use = context.source, context.line
    if (trigger.once and use in game.position.spent) or not game.scope(context).holds(trigger.condition):
        return False
    if trigger.once:
        game.position.spent |= {use}
    return True


def _state_based_actions(game: Game) -> None:
    position, now = game.position, game.now
    doomed = [(id, fate) for id, permanent in position.permanents() if (fate := _fate(game, id, permanent, now[id]))]
    doomed += [(id, ("gives way to another legend of its name", "704.5j")) for id in _surplus_legends(game, doomed)]
    dying = []
    for id, (reason, rule) in doomed:
        count_resolution(game, Context(id, position.controller_of(id)))
        if rule == "704.5n":
            game.update(id, attached_to=None)
        elif not (rule in ("704.5g", "704.5h") and game.regenerates(id)) and game.would_die(id):
            dying.append(id)
            game.tell("death", f"{game.name(id)} {reason}.", id, rule=rule)
    game.leave(dying, "die")
    position.checked &= not doomed

    for id, permanent in list(position.permanents()):
        if permanent.in_combat and "creature" not in now[id].types:  # 506.4
            game.remove_from_combat(id)
        elif permanent.deathtouched:  # it counts only until the next check
            position.objects[id] = permanent._replace(deathtouched=False)
        if permanent.counters and (pairs := min(permanent.counters.get(kind, 0) for kind in _OPPOSITES)):  # 704.5q
            game.update(
                id, counters={**permanent.counters, **{kind: permanent.counters[kind] - pairs for kind in _OPPOSITES}}
            )
    for player, life in position.life.items():
        if loses(life, position.poison[player]):
            position.losers += (player,)
            cause, rule = (f"{life} life", "704.5a") if life <= 0 else (f"{position.poison[player]} poison", "704.5c")
            game.tell("defeat", f"{game.name(player)} loses the game with {cause}.", player, rule=rule)


_OPPOSITES = ("+1/+1", "-1/-1")


def _surplus_legends(game: Game, doomed: Sequence[tuple[str, object]]) -> Iterator[str]:
    """Of the legendary permanents that share a name and a controller, all but the one that is kept."""
    position, namesakes = game.position, defaultdict[tuple[str, str], list[str]](list)
    for id, permanent in position.permanents():
        if "legendary" in game.now[id].supertypes and (card := position.board.cards.get(id)) and card.name:
            namesakes[permanent.controller, card.name].append(id)
    for (player, name), ids in namesakes.items():
        kept = game.choose(player, ids[0], f"Keep which {name}?", combinations(ids, 1))
        yield from (id for id in ids if id not in kept and id not in dict(doomed))


def _fate(game: Game, id: str, permanent: GameObject, now: Characteristics) -> tuple[str, str] | None:
    """The state-based action that applies to a permanent, as a predicate and a rule."""
    if "creature" in now.types:
        if now.toughness <= 0:
            return f"dies: its toughness is {now.toughness}", "704.5f"
        if (rule := lethal_rule(permanent, now)) and not now.traits.indestructible:
            if rule == "704.5h":
                return "dies: it was dealt damage by a source with deathtouch", rule
            return f"dies: it has {permanent.damage} damage and {now.toughness} toughness", rule
    for kind, rule in (("planeswalker", "704.5i"), ("battle", "704.5v")):
        if kind in now.types and permanent.counters.get(COUNTER_OF[kind]) == 0:
            return f"has no {COUNTER_OF[kind]} left", rule
    if host := permanent.attached_to:
        position = game.position
        if host == id or not position.present(host) or (host in game.now and is_protected(game.now[host], now)):
            return ("has nothing to enchant", "704.5m") if "aura" in now.subtypes else ("falls off", "704.5n")
        if "role" in now.subtypes:
            *_, newest = (
                other
                for other, role in position.permanents()
                if (role.attached_to, role.controller) == (host, permanent.controller)
                and "role" in game.now[other].subtypes
            )
            if newest != id:
                return "gives way to a newer Role", "704.5z"
    return None


def _tell_static_changes(game: Game) -> None:
    """Say what static abilities make of each creature, whenever other ones do."""
    position, now = game.position, game.now
    before, position.last_checked = position.last_checked, now
    for id, creature in now.items():
        causes = before[id].changed_by if id in before else ()
        if creature.changed_by != causes and "creature" in creature.types and position.present(id):
            size = f"{creature.power}/{creature.toughness}"
            has = f" with {listed([*dict.fromkeys(creature.abilities)])}" if creature.abilities else ""
            gained = [
                "its own text" if cause == id else game.name(cause)
                for cause in creature.changed_by
                if cause not in causes
            ]
            lost = [
                "its own text" if cause == id else game.name(cause)
                for cause in causes
                if cause not in creature.changed_by
            ]
            why = f"because of {listed(gained)}" if gained else f"without {listed(lost)}"
            game.tell("effect", f"{game.name(id)} is {size}{has}, {why}.", id, rule="611.3a")
