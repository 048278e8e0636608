"""The steps of combat in order (506.1), and the one loop that walks them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from protocol.rules.constraints import pairs_of
from protocol.rules.play.damage import deal_damage
from protocol.rules.play.effects import finish_replacements
from protocol.rules.play.game import Asked, Decision, Game
from protocol.rules.play.position import Happening, Position
from protocol.rules.play.stack import resolve_next, settle
from protocol.rules.play.strikes import assignment_for, strikes_first
from protocol.rules.play.tricks import play_trick
from protocol.rules.timing import FIRST, REGULAR, Moment, Phase, Step


def advance(position: Position, answers: Sequence[Any] = ()) -> tuple[Position, Sequence[Any], Decision | None]:
    """Play on to the next decision, or to the end. `answers` are for the move that `position` is about to make.

    Gives the position before the move that asks, the answers that this move has had, and what it asks.
    """
    while not position.losers and position.phase != "over":
        game = Game(position, answers)
        try:
            if not position.checked or position.waiting:
                settle(game)
            elif position.stack:
                resolve_next(game)
            else:
                game.position.phase, take_place = STAGES[position.stage]
                game.position.stage += 1
                take_place(game)
                finish_replacements(game)
        except Asked as asked:
            return position, answers, asked.decision
        position, answers = game.position, ()
    return position, (), None


def opening_of(step: Step) -> int:
    """The place in `STAGES` at which a damage step begins."""
    return [phase for phase, _ in STAGES].index(step)


def _begin(game: Game) -> None:
    game.announce([Happening("begin combat", game.position.attacking_player)])


def _declare_attackers(game: Game) -> None:
    """508.1. The board says who attacks, and of those only one that is no longer an untapped creature stays home."""
    position = game.position
    attacks = {
        attacker.id: attacker.attacking or position.defending_player
        for attacker in position.board.attackers
        if position.present(attacker.id) and attacker.id not in position.dead
        if "creature" in game.now[attacker.id].types and (attacker.tapped or not position.objects[attacker.id].tapped)
    }
    for id in attacks:
        if game.now[id].changed_by and not game.now[id].traits.may_attack:
            message = f"{game.name(id)} could not be declared as an attacker, but the board says that it attacks."
            game.tell("effect", message, id, rule="508.1c")
    attacks |= dict.fromkeys(_tokens_that_attack(game), position.defending_player)
    tapping = [id for id in attacks if "vigilance" not in game.now[id].abilities]
    for id, target in attacks.items():
        game.update(id, attacking=target)
    game.tap(tapping)
    game.announce([Happening("attack", *attack) for attack in attacks.items()])


def _tokens_that_attack(game: Game) -> Iterator[str]:
    """The board cannot speak for those made as combat began. With haste they may attack, or must (508.1d)."""
    position, player = game.position, game.position.attacking_player
    for id, token in position.permanents():
        if token.token and id not in position.board.names and token.controller == player and not token.tapped:
            now, question = game.now[id], f"Attack with {game.name(id)}?"
            able = "creature" in now.types and "haste" in now.abilities and now.traits.may_attack
            if able and (now.traits.must_attack or game.choose(player, id, question, (True, False))):
                game.tell("effect", f"{game.name(id)} has haste, and attacks.", id, rule="508.1")
                yield id


def _declare_blockers(game: Game) -> None:
    """509.1g-h. `State` lists the options, and has checked the answer."""
    position = game.position
    order = {id: place for place, id in enumerate(position.objects)}
    pairs = pairs_of(game.ask(Decision("blocks", position.defending_player, ())))
    position.blocks = tuple(sorted(pairs, key=lambda pair: (order[pair[0]], order[pair[1]])))
    game.changed()
    for blocker, attacker in position.blocks:
        game.update(blocker, blocking=(*position.objects[blocker].blocking, attacker))
        game.update(attacker, blocked=True)
    unblocked = [Happening("go unblocked", id) for id in position.attackers if not position.objects[id].blocked]
    game.announce([*(Happening("block", *pair) for pair in position.blocks), *unblocked])


def _tricks(moment: Moment, game: Game) -> None:
    position = game.position
    place = next((place for place, trick in enumerate(position.tricks) if trick.when == moment), None)
    planned = None if place is None else position.tricks[place]
    if moment == "afterFirstStrike" and not (position.first_strikers or planned):
        return
    if trick := game.ask(Decision("trick", (planned and planned.by) or position.attacking_player, (planned,))):
        position.stage -= 1  # there may be another
        if place is not None and trick == planned:
            position.tricks = position.tricks[:place] + position.tricks[place + 1 :]
        play_trick(game, trick)


def _open_damage_step(step: Step, game: Game) -> None:
    position = game.position
    if step == FIRST:
        fighting = (id for id, creature in position.permanents() if creature.in_combat)
        position.first_strikers = frozenset(id for id in fighting if strikes_first(game.now[id]))
    if step == REGULAR or position.first_strikers:
        position.assignment = assignment_for(game, step)
        position.splits = {**position.splits, step: {}}


def _deal_combat_damage(step: Step, game: Game) -> None:
    """510.1, 510.2. `State.assign` puts each split in the position as it is chosen."""
    position = game.position
    if not (assignment := position.assignment):
        return
    chosen = position.splits[step]
    for id in assignment.due:
        if id not in chosen:
            raise Asked(Decision("split", position.controller_of(id), assignment.legal_splits(id, chosen), id))
    game.ask(Decision("damage", position.attacking_player, (None,)))
    splits = assignment.completed(chosen)
    recorded = {id: split for id, split in splits.items() if len(split) > 1 or position.objects[id].attacking}
    position.assignment, position.splits = None, {**position.splits, step: recorded}
    deal_damage(game, [Happening("combat damage", id, *blow) for id, split in splits.items() for blow in split.items()])


def _end(game: Game) -> None:
    game.announce([Happening("end combat", game.position.attacking_player)])


STAGES: Sequence[tuple[Phase, Callable[[Game], None]]] = (
    ("beginning", _begin),
    ("attack", _declare_attackers),
    ("beforeBlocks", partial(_tricks, "beforeBlocks")),
    ("blocks", _declare_blockers),
    ("afterBlocks", partial(_tricks, "afterBlocks")),
    (FIRST, partial(_open_damage_step, FIRST)),
    (FIRST, partial(_deal_combat_damage, FIRST)),
    ("afterFirstStrike", partial(_tricks, "afterFirstStrike")),
    (REGULAR, partial(_open_damage_step, REGULAR)),
    (REGULAR, partial(_deal_combat_damage, REGULAR)),
    ("end", _end),
    ("over", lambda _: None),
)
