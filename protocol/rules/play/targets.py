"""Choosing modes and targets (601.2b-c), and checking them again on resolution (608.2b)."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, takewhile

from protocol.errors import BadInput
from protocol.rules.play.damage import is_protected
from protocol.rules.play.game import Game
from protocol.rules.play.layers import abilities_in
from protocol.rules.play.position import Aim, Context, Happening, Ids, OnStack
from protocol.rules.verdict import listed
from protocol.text.abilities import (
    Activated,
    Effect,
    Effects,
    Gain,
    Impose,
    OneOf,
    Reflexive,
    Static,
    Triggered,
    parts_of,
)
from protocol.text.qualities import has_quality
from protocol.text.terms import Target, Those


class Impossible(BadInput):
    """A trick or a choice that the scenario gives, and that cannot be made in this line of play."""


def choose_targets(game: Game, effects: Effects, context: Context, given: Ids | None) -> OnStack | None:
    """An ability with its modes and targets chosen; None if it needs a target and there is none (603.3d).

    `given` are the scenario's targets, in the order of the text. Raises `Impossible` if they do not fit.
    """
    effects = tuple(_with_modes(game, effects, context))
    chosen: dict[Target, Ids] = {}
    for target in targets_in(effects):
        if target in context.targets:
            continue
        earlier = {id for ids in context.targets.values() for id in ids} if target.another else set()
        fitting = tuple(id for id in game.scope(context).who(Those(target.kind)) if _can_target(game, context, id))
        legal = [id for id in fitting if id not in earlier]
        if given or (given is not None and not target.least):
            ids = tuple(dict.fromkeys(takewhile(legal.__contains__, given[: target.most])))
            if len(ids) < target.least:
                raise _cannot_target(game, context, given[len(ids) :][:1] or given[-1:])
            given = given[len(ids) :]
        elif len(legal) < target.least:
            return None
        else:
            ids = game.choose(
                context.controller, context.source, context.line, subsets(legal, target.least, target.most)
            )
        chosen[target] = ids
        game.position.aims += (Aim(context, target, fitting, ids),)
        context = context._replace(targets={**context.targets, target: ids})
    if given and not has_later_targets(effects):
        raise _cannot_target(game, context, given)
    _announce(game, context, [*dict.fromkeys(id for ids in chosen.values() for id in ids)])
    return OnStack(effects, context, targets=tuple(chosen))


def choose_own_targets(game: Game, effects: Effects, context: Context) -> OnStack | None:
    """For a permanent's trigger, with the targets that the scenario's `choices` give it.

    They stand for one ability, and so bind no other of the permanent's, nor a later occasion that finds them gone.
    """
    position = game.position
    given = position.board.choices_of(context.source).targets
    if given is None or not (targets_in(effects) or any(isinstance(effect, OneOf) for effect in effects)):
        return choose_targets(game, effects, context, None)
    try:
        return choose_targets(game, effects, context, given)
    except Impossible:
        triggers = (text.ability for text in game.now[context.source].whole_text if isinstance(text.ability, Triggered))
        aimed = [trigger for trigger in triggers if any(isinstance(part, Target) for part in parts_of(trigger))]
        if len(aimed) <= 1 and all(map(position.present, given)):
            raise
        return choose_targets(game, effects, context, None)


def still_legal(game: Game, entry: OnStack) -> Context | None:
    """Its context, without the targets that have become illegal; None if all of them have."""
    context, scope = entry.context, game.scope(entry.context)
    aimed = {target: context.targets[target] for target in entry.targets}
    targets = {
        target: tuple(
            id
            for id in ids
            if game.position.present(id) and scope.holds(target.kind, id) and _can_target(game, context, id)
        )
        for target, ids in aimed.items()
    }
    if any(aimed.values()) and not any(targets.values()):
        return None
    return context._replace(targets={**context.targets, **targets})


def subsets(ids: Sequence[str], least: int, most: int) -> Iterator[Ids]:
    """The largest first."""
    for size in range(min(most, len(ids)), least - 1, -1):
        yield from combinations(ids, size)


@lru_cache(maxsize=1024)
def targets_in(effects: Effects) -> list[Target]:
    """In the order of the text, less those that are chosen later or by another ability."""
    delayed = [
        part.ability.effects for part in effects if isinstance(part, Impose) and isinstance(part.ability, Triggered)
    ]
    parts = parts_of((effects, *delayed), skipping=(Reflexive, OneOf, Triggered, Activated))
    return sorted({part: None for part in parts if isinstance(part, Target)}, key=lambda target: target.number)


def has_later_targets(effects: Effects) -> bool:
    return any(isinstance(part, Reflexive | OneOf) for part in parts_of(effects))


def _with_modes(game: Game, effects: Effects, context: Context) -> Iterator[Effect]:
    for effect in effects:
        if isinstance(effect, OneOf):
            scope = game.scope(context)
            playable = [
                number
                for number, mode in enumerate(effect.modes, 1)
                if all(len(scope.who(Those(target.kind))) >= target.least for target in targets_in(mode))
            ]
            yield from effect.modes[game.choose(context.controller, context.source, context.line, playable or [1]) - 1]
        else:
            yield effect


def _cannot_target(game: Game, context: Context, ids: Ids) -> Impossible:
    names = [game.position.names.get(id, id) for id in ids]
    return Impossible(f"{game.cause(context)} can't target {listed(names)}: {context.line}")


def _can_target(game: Game, context: Context, id: str) -> bool:
    """702.11b, 702.16b, 702.18a."""
    source, hostile = game.now[context.source], game.position.controller_of(id) != context.controller
    if id not in game.now:
        return not (hostile and _has_hexproof(game, id))
    now = game.now[id]
    if "shroud" in now.abilities or is_protected(now, source):
        return False
    qualities = (phrase.removeprefix("hexproof from ") for phrase in now.abilities if phrase.startswith("hexproof "))
    return not (hostile and ("hexproof" in now.abilities or any(has_quality(source, quality) for quality in qualities)))


def _has_hexproof(game: Game, player: str) -> bool:
    for (static, *_), context in abilities_in(game.position):
        if isinstance(static, Static) and Gain(("hexproof",)) in static.changes:
            scope = game.scope(context)
            if player in scope.who(static.who) and scope.holds(static.condition):
                return True
    return False


def _announce(game: Game, context: Context, targets: list[str]) -> None:
    position, player = game.position, context.controller
    verb = "target with spell" if position.objects[context.source].zone == "stack" else "target with ability"
    happenings = [Happening(verb, player, id) for id in targets]
    if any(position.controller_of(id) != player for id in targets):
        happenings.append(Happening("commit a crime", player))  # 700.13
    game.announce(happenings)
