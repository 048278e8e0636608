"""One attacker against its blockers, played by the rules. This is what a matchup means.

Each player has 20 life or more, one basic land of each of their creatures' colors, and nothing else. The blockers block
whenever they may. Where text leaves a choice, the attacker plays first to slip past, then to survive, and then to kill.
"""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from protocol.errors import Budget, Undecided, Unsettled
from protocol.rules.combat import Combat
from protocol.rules.creature import Creature, Printed
from protocol.rules.play.layers import characteristics, check_readable
from protocol.rules.play.position import Position
from protocol.rules.play.state import State
from protocol.rules.play.steps import advance
from protocol.rules.scenario import Scenario
from protocol.rules.score import Score
from protocol.rules.search.general import Search
from protocol.rules.trick import Trick
from protocol.text.abilities import parts_of
from protocol.text.keywords import LANDS
from protocol.text.qualities import COLORS
from protocol.text.terms import Stat

ATTACKER = "a1"
ATTACKER_WORTH = 3  # more than two blockers, at 1 each
ITSELF, FOE = "itself", "foe"
"""What a `Contender`'s cards and tricks call it, and the creature that it fights."""

_LAND_OF = dict(zip(COLORS.values(), LANDS, strict=True))
_PLAYERS = "player-0", "player-1"
_ENDLESS_LIFE = 2**32
_STEPS = 100_000


class Result(StrEnum):
    """How a fight goes for one of the two creatures in it."""

    BEATS = "beats"
    SLIPS = "slips past"
    TRADES = "trades with"
    BOUNCES = "bounces off"
    MISSES = "can't block"
    LOSES = "loses to"
    STAYS = "can't attack"
    UNATTACKED = "is never attacked by"
    UNSETTLED = "unsettled"
    UNDECIDED = "undecided"

    @property
    def reverse(self) -> Result:
        """The same fight from the other side."""
        return _REVERSE.get(self, self)

    @property
    def merit(self) -> int:
        """Greater is better, among those that are known."""
        return _MERIT[self]

    def or_better(self, other: Result) -> Result:
        """The result for a player who may choose between the two."""
        return max(self, other, key=_MERIT.__getitem__)

    @staticmethod
    def of(dies: bool, kills: int) -> Result:
        if dies:
            return Result.TRADES if kills else Result.LOSES
        return Result.BEATS if kills else Result.BOUNCES


_OPPOSITES = {Result.BEATS: Result.LOSES, Result.SLIPS: Result.MISSES, Result.STAYS: Result.UNATTACKED}
_REVERSE = _OPPOSITES | {other: one for one, other in _OPPOSITES.items()}

_FROM_WORST = "LOSES MISSES STAYS TRADES BOUNCES UNATTACKED SLIPS BEATS UNDECIDED UNSETTLED"
_MERIT = {Result[name]: merit for merit, name in enumerate(_FROM_WORST.split())}
"""The better of two results is unknown if either is, so that no share counts only the wins among them."""

UNKNOWN = (Result.UNSETTLED, Result.UNDECIDED)
"""For text that we cannot read, and for more cases than we can go through."""


class Contender(NamedTuple):
    """A creature, with whatever is brought to its fight on its account."""

    creature: Creature
    met: bool = False
    """Whether the conditions that a scenario does not show are taken as met."""
    beside: tuple[Printed, ...] = ()
    tricks: tuple[Trick, ...] = ()
    hostile: bool = False
    """Whether `beside` and `tricks` are the opponent's."""

    @classmethod
    def of(cls, given: Creature | Contender) -> Contender:
        return given if isinstance(given, Contender) else cls(given)


def lands_for(creatures: Iterable[Creature]) -> frozenset[str]:
    """The basic land types that it takes to play these creatures."""
    return frozenset(_LAND_OF[color] for creature in creatures for color in creature.colors)


def staged(attacker: Creature | Contender, *blockers: Creature | Contender, lands: bool = True) -> Scenario:
    """A fight as a scenario, with every blocker declared, legally or not. It is quicker to play without `lands`."""
    contenders = {ATTACKER: Contender.of(attacker)}
    contenders |= {f"b{number}": Contender.of(blocker) for number, blocker in enumerate(blockers, 1)}
    creatures: list[Creature] = []
    others: tuple[list[Printed], list[Printed]] = [], []
    tricks: list[Trick] = []
    for id, contender in contenders.items():
        blocks = id != ATTACKER
        ids, side = {ITSELF: id, FOE: ATTACKER if blocks else "b1"}, blocks ^ contender.hostile
        creatures.append(contender.creature.model_copy(update={"id": id, "value": 1 if blocks else ATTACKER_WORTH}))
        for card in contender.beside:
            others[side].append(card.model_copy(update={"attached_to": card.attached_to and id, "value": 0}))
        tricks += (trick.by_id(ids.__getitem__).model_copy(update={"by": _PLAYERS[side]}) for trick in contender.tricks)
    life = _life_against(creatures[0], [*creatures, *others[0], *others[1]])
    ours, theirs = (sorted(lands_for(side)) if lands else () for side in (creatures[:1], creatures[1:]))
    return Scenario(
        creatures[:1],
        creatures[1:],
        attacking_player={"lands": ours, "others": others[0]},
        defending_player={"lands": theirs, "others": others[1], "life": life},
        choices={id: {"met": True} for id, contender in contenders.items() if contender.met},
        blocks={id: ATTACKER for id in contenders if id != ATTACKER},
        tricks=tricks,
    )


def _life_against(attacker: Creature, cards: Iterable[Printed]) -> int:
    """Enough that a trampler does not end the game in mid-fight, unless some card could tell that from 20."""
    enough = min(3 * attacker.power, _ENDLESS_LIFE)
    parts = (part for card in cards for line in card.lines for part in parts_of(line.abilities))
    return 20 if enough <= 20 or any(isinstance(part, Stat) and part.what == "life" for part in parts) else enough


class _BlockingIfAble(Search):
    """Choices need not keep the block legal, as they must in a scenario. A defender who cannot block gives up."""

    def forced[S: State](self, state: S) -> S | None:
        if not state.awaits("blocks"):
            return super().forced(state)
        blocks: dict[str, Any] = {blocker.id: ATTACKER for blocker in state.position.board.blockers}
        if ATTACKER in state.position.attackers and blocks in state.legal_blocks:
            return state.after(blocks)
        return state.concede(state.position.defending_player)

    def score(self, position: Position) -> Score:
        """Exile counts as death."""
        lost = frozenset(id for id in position.board.creatures if is_lost(position, id))
        return Score.of(position if lost <= position.dead else replace(position, dead=position.dead | lost))


def play(scenario: Scenario) -> Combat | None:
    """The end of a `staged` fight; None if the attacker can't attack. With no block made, it ends at the blocks."""
    opening = Position.at_start(scenario, scenario.tricks)
    check_readable(opening)
    if not characteristics(opening)[ATTACKER].traits.may_attack:
        return None
    search = _BlockingIfAble(budget=Budget("how these creatures fight", steps=_STEPS))
    end = search.end_of(Combat(*advance(opening)))
    if not end.proven:
        raise Undecided("We could not decide how these creatures fight: there are too many possibilities.")
    return end


def is_lost(position: Position, id: str) -> bool:
    """Whether a creature has died, or is in exile."""
    exiles = (happening.subject for happening in position.happened if happening.verb == "exile")
    return id in position.dead or (not position.present(id) and id in exiles)


def result_of(scenario: Scenario) -> Result:
    """How a `staged` fight goes for the attacker."""
    try:
        if not (end := play(scenario)):
            return Result.STAYS
    except Unsettled:
        return Result.UNSETTLED
    except Undecided:
        return Result.UNDECIDED
    position = end.position
    kills = sum(is_lost(position, blocker.id) for blocker in scenario.blockers)
    if position.blocks is None and ATTACKER in position.attackers and not kills:
        return Result.SLIPS
    return Result.of(is_lost(position, ATTACKER), kills)
