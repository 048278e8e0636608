"""Playing a trick: casting an instant (601), activating an ability (602), or a bare change to one creature."""

from collections.abc import Iterator, Sequence

from protocol.errors import Unsettled
from protocol.rules.play.damage import deal_damage
from protocol.rules.play.effects import Resolution
from protocol.rules.play.game import Asked, Game
from protocol.rules.play.position import Aim, Characteristics, Context, GameObject, Happening, Lasting, Position
from protocol.rules.play.targets import Impossible, choose_targets
from protocol.rules.trick import Trick
from protocol.rules.verdict import listed, sentence
from protocol.text import assumes, casting_limits, read_spell, read_text
from protocol.text.abilities import Ability, Activated, Effects, Gain, Lose, Pump, Unread

_STEPS = {"beforeBlocks": "declare attackers", "afterBlocks": "declare blockers", "afterFirstStrike": "combat damage"}


def play_trick(game: Game, trick: Trick) -> None:
    position = game.position
    needed = (trick.target, trick.source, *(trick.targets or ()))
    if gone := [game.name(id) if id in position.names else id for id in needed if id and not position.present(id)]:
        game.tell("trick", f"{listed(gone)} is already gone, so the trick does nothing.", gone[0])
    elif trick.target:
        _change(game, trick, trick.target)
    elif trick.source:
        _activate(game, trick, trick.source)
    else:
        _cast(game, trick)


def aims_of(position: Position, trick: Trick, answers: Sequence[object] = ()) -> Iterator[tuple[Aim, ...]]:
    """What a trick with no `targets` yet could be aimed at, for each choice of its modes."""
    game = Game(position, answers)
    try:
        play_trick(game, trick)
    except Asked as asked:
        first, *others = asked.decision.options
        for option in (first, *others) if type(first) is int else (first,):
            yield from aims_of(position, trick, (*answers, option))
    else:
        yield game.position.aims[len(position.aims) :]


def _change(game: Game, trick: Trick, id: str) -> None:
    """Nobody casts it, so it targets nothing, and its damage comes from a source with no color or type."""
    game.tell("trick", trick.told(game.position.names), id, amount=trick.damage)
    changes = Pump(trick.power, trick.toughness), Lose(trick.loses), Gain(trick.abilities)
    game.position.lasting += (Lasting((id,), changes, Context(id, game.position.controller_of(id))),)
    game.changed()
    if trick.damage:
        source = game.add("trick", "the trick", GameObject("", Characteristics(), "elsewhere"))
        deal_damage(game, [Happening("noncombat damage", source, id, trick.damage)])
    if trick.remove:
        game.leave([id], "leave")


def _cast(game: Game, trick: Trick) -> None:
    assert trick.by and trick.text
    spell = GameObject(trick.by, Characteristics(colors=trick.colors, types=("instant",)), "stack")
    id = game.add("trick", trick.name or "the instant", spell)
    for limit, line in casting_limits(trick.text, trick.name):
        scope = game.scope(Context(id, trick.by, line))
        if not (_STEPS[game.position.phase] in limit.steps and scope.holds(limit.condition)):
            raise Impossible(sentence(f"{game.name(id)} can't be cast now: {line}"))
    _check_allowed(game, Happening("cast", trick.by, id))
    game.tell("trick", trick.told(game.position.names), id)
    if assumes(effects := read_spell(trick.text, trick.name)):
        game.tell("effect", f"For {game.name(id)}, we assume no kicker, and nothing from before this combat.", id)
    _put_on_stack(game, effects, Context(id, trick.by, trick.text), trick)
    game.announce([Happening("cast", trick.by, id)])


def _activate(game: Game, trick: Trick, id: str) -> None:
    position, name = game.position, game.name(id)
    abilities: list[tuple[Ability | None, str]] = [(text.ability, text.line) for text in game.now[id].whole_text]
    if trick.text:
        card = position.board.cards.get(id)
        lines = read_text(trick.text, card.name if card else None)
        abilities = [(ability, line.text) for line in lines for ability in line.abilities or [None]]
        _check_read(game, Context(id, "", trick.text), [ability for ability, _ in abilities])
    activated = [(ability, line) for ability, line in abilities if isinstance(ability, Activated)]
    if len(activated) != 1:
        raise Impossible(f'a trick from {name} needs the text of one activated ability, such as "{{1}}: Scry 1."')
    [(ability, line)] = activated
    context = Context(id, trick.by or position.controller_of(id), line)
    if context.controller != position.controller_of(id) and not ability.by_anyone:
        _check_read(game, context, ability.effects)
        raise Impossible(f"Only its controller can activate {name}'s ability: {line}")
    payment = Resolution(game, context)
    if (ability.once and (id, line) in position.spent) or not game.scope(context).holds(ability.condition):
        raise Impossible(f"{name}'s ability can't be activated now: {line}")
    _check_allowed(game, Happening("activate", context.controller, id))
    if not payment.can_do(ability.cost):
        raise Impossible(f"{name}'s cost can't be paid: {line}")
    position.spent |= {(id, line)}
    game.tell("trick", trick.told(position.names), id)
    _put_on_stack(game, ability.effects, context, trick)
    payment.carry_out(ability.cost)
    top, *rest = position.stack
    position.stack = (top._replace(context=top.context._replace(that=payment.context.that)), *rest)
    game.announce([Happening("activate", context.controller, id)])


def _check_allowed(game: Game, attempt: Happening) -> None:
    """601.3, 602.5."""
    for ban in game.replacements({attempt.verb}):
        if not game.replace(attempt, ban).amount:
            raise Impossible(f"{game.cause(ban.context)} forbids that trick: {ban.context.line}")


def _put_on_stack(game: Game, effects: Effects, context: Context, trick: Trick) -> None:
    """A trick that names no targets has none of those that are optional."""
    _check_read(game, context, effects if trick.targets else ())
    if not (entry := choose_targets(game, effects, context, trick.targets or ())):
        raise Impossible(f"{game.name(context.source)} has no legal target: {context.line}")
    game.position.stack = (entry, *game.position.stack)
    game.changed()


def _check_read(game: Game, context: Context, parts: Sequence[object]) -> None:
    """Targets and costs cannot be judged against text that is unread."""
    if unread := [context._replace(line=part.line).unread for part in parts if isinstance(part, Unread)]:
        raise Unsettled(unread, game.position.names)
