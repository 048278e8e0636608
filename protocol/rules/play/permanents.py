"""What effects do to permanents whole: making, moving, tapping and attaching them (701)."""

from collections.abc import Sequence
from itertools import takewhile

from protocol.rules.play.game import Game
from protocol.rules.play.position import Characteristics, Context, GameObject, Happening, Ids, InForce, OnStack
from protocol.rules.play.scope import Scope
from protocol.rules.play.wording import number_of
from protocol.text.abilities import Create
from protocol.text.qualities import COLORS
from protocol.text.terms import Role

TOKEN = "token"

_DEPARTURES = {"exile": "exiles", "bounce": "returns to hand", "put in library": "puts in a library"}


def do_to(game: Game, context: Context, verb: str, ids: Ids) -> None:
    """The verbs of `abilities.Do`."""
    position = game.position
    if verb in _DEPARTURES and any(_is_in_graveyard(game, id) for id in ids):
        position.perhaps |= {"leave graveyard"}  # it does if the ability can follow it there (400.7)
    ids = tuple(id for id in ids if position.present(id) and (id in position.life) == (verb in ("win", "lose")))
    match verb:
        case "destroy" | "bury":
            doomed = [id for id in ids if _is_destroyed(game, id, regenerable=verb == "destroy")]
            _put_in_graveyard(game, context, doomed, "destroys", "701.8a")
        case "sacrifice":
            game.announce([Happening("sacrifice", position.controller_of(id), id) for id in ids])
            _put_in_graveyard(game, context, ids, "sacrifices", "701.21a")
        case "exile" | "bounce" | "put in library":
            _tell(game, context, _DEPARTURES[verb], ids)
            game.leave(ids, verb)
        case "tap":
            _tell(game, context, "taps", game.tap(ids))
        case "untap":
            stunned = [id for id in ids if position.objects[id].tapped and position.objects[id].counters.get("stun")]
            for id in stunned:  # 122.1d
                game.put_counters(context.controller, id, "stun", -1)
            _tell(game, context, "untaps", game.tap((id for id in ids if id not in stunned), tapped=False))
        case "regenerate":
            for id in ids:
                game.update(id, regenerations=position.objects[id].regenerations + 1)
            _tell(game, context, "puts a regeneration shield on", ids)
        case "remove from combat":
            for id in ids:
                game.remove_from_combat(id)
            _tell(game, context, "takes out of combat", ids)
        case "win" | "lose":
            position.losers = tuple(map(position.opponent_of, ids)) if verb == "win" else ids
            for player in position.losers:
                game.tell(
                    "defeat", f"{game.name(player)} loses the game to {game.cause(context)}.", player, rule="104.3e"
                )


def create_tokens(game: Game, scope: Scope, create: Create, hosts: Ids | None) -> list[str]:
    """They are numbered token-1, token-2, ... One that is made attached is made for each of `hosts`."""
    position, context = game.position, scope.context
    colors = tuple(COLORS[color] for color in create.colors if color in COLORS)
    size = scope.amount(create.power), scope.amount(create.toughness)
    printed = Characteristics(*size, colors=colors, types=create.types, subtypes=create.subtypes)
    printed = printed.gaining(create.abilities, context.line)
    name = f"{' '.join(create.subtypes).title() or 'A'} token"
    made = []
    for player in map(position.controller_of, scope.who(create.who)):
        attacks = create.attacking and player == position.attacking_player
        token = GameObject(player, printed, token=True, tapped=create.tapped)
        token = token._replace(attacking=position.defending_player) if attacks else token
        for host in (None,) if hosts is None else hosts:
            number = game.replaced(Happening("create", player, amount=max(scope.amount(create.amount), 0)))
            made += [game.add(TOKEN, name, token._replace(attached_to=host)) for _ in range(number)]
    if made:
        game.tell(
            "trigger",
            f"{game.cause(context)} creates {number_of(len(made), name)}.",
            made[0],
            context.source,
            rule="111.2",
        )
    game.announce(
        [
            *(Happening("create", position.controller_of(id), id) for id in made),
            *(Happening("enter", id) for id in made),
            *(Happening("attach", id, host) for id in made if (host := position.objects[id].attached_to)),
        ]
    )
    return made


def return_to_battlefield(
    game: Game, context: Context, ids: Ids, tapped: bool, counters: Sequence[tuple[str, int]]
) -> list[str]:
    """Each comes back as a new object (400.7); a token never does (111.8)."""
    position = game.position
    cards = [
        id for id in ids if id in position.board.cards and not (position.present(id) or position.objects[id].token)
    ]
    for id in cards:
        if _may_have_left_graveyard(game, id):
            raise game.scope(context).unsettled("returns a card that may have left the graveyard")
        for other, attachment in list(position.permanents()):
            if attachment.attached_to == id:
                game.update(other, attached_to=other)  # an illegal attachment, for state-based actions to undo
        _part_with_the_past(game, id)
        position.objects[id] = GameObject(position.objects[id].controller, position.objects[id].printed, tapped=tapped)
        game.changed()
        game.changed()
        enters_with = [counter for line in position.board.cards[id].lines for counter in line.enters_with]
        for kind, number in (*enters_with, *counters):
            game.put_counters(context.controller, id, kind, number)
    _tell(game, context, "returns to the battlefield", cards)
    game.announce([Happening("enter", id) for id in cards])
    return cards


def _is_in_graveyard(game: Game, id: str) -> bool:
    card = game.position.objects.get(id)
    return card is not None and card.zone == "graveyard" and not card.token


def _may_have_left_graveyard(game: Game, id: str) -> bool:
    """We do not track which cards are taken from a graveyard, only that some are."""
    position = game.position
    since = takewhile(lambda it: (it.verb, it.subject) != ("die", id), reversed(position.happened))
    taken = any((it.verb, it.subject) == ("leave graveyard", position.controller_of(id)) for it in since)
    return _is_in_graveyard(game, id) and (taken or "leave graveyard" in position.perhaps)


def _part_with_the_past(game: Game, id: str) -> None:
    """Whatever is still to happen to a card that is coming back speaks of the object that it was."""
    position = game.position
    was = game.add("former", game.name(id), position.objects[id]._replace(zone="elsewhere"))

    def former(ids: Ids) -> Ids:
        return tuple(was if other == id else other for other in ids)

    def looking_back[Entry: (OnStack, InForce)](entry: Entry) -> Entry:
        old = entry.context
        return entry._replace(
            context=old._replace(
                subject=former(old.subject),
                object=former(old.object),
                that=former(old.that),
                targets={target: former(ids) for target, ids in old.targets.items()},
                remembered={role: former(ids) for role, ids in {Role.SELF: (old.source,), **old.remembered}.items()},
            )
        )

    position.stack = tuple(map(looking_back, position.stack))
    position.waiting = tuple(map(looking_back, position.waiting))
    position.imposed = tuple(map(looking_back, position.imposed))


def attach(game: Game, ids: Ids, host: str) -> None:
    moved = [id for id in ids if game.position.objects[id].attached_to != host]
    for id in moved:
        game.update(id, attached_to=host)
        game.tell("effect", f"{game.name(id)} is attached to {game.name(host)}.", host, id, rule="701.3a")
    game.announce([Happening("attach", id, host) for id in moved])


def _is_destroyed(game: Game, id: str, *, regenerable: bool) -> bool:
    permanent = game.position.objects[id]
    if game.now[id].traits.indestructible:
        game.tell("survival", f"{game.name(id)} is indestructible.", id, rule="702.12b")
        return False
    if permanent.counters.get("shield"):
        game.put_counters(permanent.controller, id, "shield", -1)
        game.tell("survival", f"{game.name(id)} loses a shield counter, and is not destroyed.", id, rule="122.1c")
        return False
    return not (regenerable and game.regenerates(id))


def _put_in_graveyard(game: Game, context: Context, ids: Sequence[str], verb: str, rule: str) -> None:
    dying = [id for id in ids if game.would_die(id)]
    for id in dying:
        victim = "itself" if id == context.source else game.name(id)
        game.tell("death", f"{game.cause(context)} {verb} {victim}.", id, context.source, rule=rule)
    game.leave(dying, "die")


def _tell(game: Game, context: Context, verb: str, ids: Sequence[str]) -> None:
    for id in ids:
        victim = "itself" if id == context.source else game.name(id)
        first, _, rest = verb.partition(" ")
        predicate = f"{verb} {victim}" if verb.endswith(" on") else f"{first} {victim} {rest}".strip()
        game.tell("effect", f"{game.cause(context)} {predicate}.", id, context.source, rule=context.rule or "608.2c")
