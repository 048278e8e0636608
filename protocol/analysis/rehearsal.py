"""A contender's fight with a dummy, up to combat damage, which shows what its own text makes of it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from protocol.analysis.bearing import Bearing, own_condition
from protocol.analysis.duels import ATTACKER, FOE, Contender, is_lost, staged
from protocol.analysis.sides import Side
from protocol.errors import Undecided, Unsettled
from protocol.rules.creature import Creature
from protocol.rules.play.game import Decision
from protocol.rules.play.layers import abilities_in, characteristics, check_readable
from protocol.rules.play.position import Characteristics, Position, printed_on
from protocol.rules.play.scope import Scope
from protocol.rules.play.state import State
from protocol.rules.play.targets import Impossible
from protocol.rules.search.independence import are_known, is_plain
from protocol.text.abilities import Ability, Unread
from protocol.text.keywords import Traits
from protocol.text.qualities import has_quality

_DEADLY = ("first strike", "double strike", "deathtouch", "indestructible", "infect", "wither", "flanking")


class Body(NamedTuple):
    """All that decides what combat damage does."""

    power: int
    toughness: int
    damage: int
    abilities: tuple[str, ...]


class Look(NamedTuple):
    """A creature at one moment of its fight."""

    now: Characteristics
    traits: Traits
    body: Body
    able: bool
    """Whether it is still there to fight."""
    lost: bool

    @classmethod
    def of(cls, now: Characteristics, damage: int, able: bool, lost: bool = False) -> Look:
        deadly = tuple(sorted(phrase for phrase in now.abilities if phrase in _DEADLY))
        return cls(now, now.traits, Body(now.power, now.toughness, damage, deadly), able, lost)

    def body_against(self, other: Look) -> Body:
        """With no power, if the other has protection from it (702.16e)."""
        if other.traits.protections and any(has_quality(self.now, quality) for quality in other.traits.protections):
            return self.body._replace(power=0)
        return self.body


class Rehearsal:
    """An attacker meets `dummies` blockers. `choices` are the first few, each by its place among the options."""

    def __init__(
        self, contender: Contender, attacks: bool, bearing: Bearing, dummies: int, choices: tuple[int, ...]
    ) -> None:
        self._contender, self._attacks, self._bearing, self._choices = contender, attacks, bearing, choices
        self._positions: list[Position] = []
        self.possible = True
        """False if its tricks cannot be played on it."""
        self.tied_early = any(FOE in (trick.targets or ()) for trick in contender.tricks)
        self.tied_late = False
        """Whether a real opponent might make a difference: before damage, and from then on."""
        self.options: list[int] = []
        """At each choice, how many options the attacking player had."""
        self.looks: list[Look] = []
        """As combat begins, at the blocks, and just before damage. They stop where unread text comes into play."""
        with suppress(Unsettled):
            self.looks += self._play(dummies) if self._is_needed() else self._stand_still()

    def asleep(self, side: Side) -> frozenset[Ability]:
        """The abilities whose `own_condition` fails all through, if nothing resolves."""
        if len(self.looks) < 3 or not self._positions or self._positions[-1].resolved:
            return frozenset()
        holds: dict[Ability, bool] = defaultdict(bool)
        for position in self._positions:
            for text, context in abilities_in(position):
                condition = own_condition(text.ability, side)
                try:
                    holds[text.ability] |= Scope(position, characteristics(position), context).holds(condition)
                except Unsettled:
                    return frozenset()
        return frozenset(ability for ability, ever in holds.items() if not ever)

    def _is_needed(self) -> bool:
        creature = self._contender.creature
        if self._contender != Contender(creature) or creature.counters or any(self._bearing.working):
            return True
        return any(it.is_keyword or isinstance(it.ability, Unread) for it in printed_on(creature).whole_text)

    def _stand_still(self) -> list[Look]:
        creature = self._contender.creature
        now = printed_on(creature)
        self.tied_late = not are_known(now.abilities)
        return [Look.of(now, creature.damage, self._attacks or not creature.tapped)] * 3

    def _play(self, dummies: int) -> Iterator[Look]:
        dummy = Creature(power=0, toughness=1000)
        board = staged(self._contender, *[dummy] * dummies) if self._attacks else staged(dummy, self._contender)
        opening = Position.at_start(board)
        check_readable(opening)
        yield self._look(opening)
        try:
            state = self._until(State.start(board, board.tricks), "blocks")
            yield (declaring := self._look(state.position))
            if not state.over and ATTACKER in state.position.attackers and declaring.able:
                state = self._until(state.after(board.blocks), "damage", "split")
            yield self._look(state.position)
        except Impossible:
            self.possible = False
        except Undecided as error:
            self.tied_early |= not isinstance(error, Unsettled)

    def _until(self, state: State, *kinds: str) -> State:
        while (decision := state.decision) and decision.kind not in kinds:
            state = state.after([*decision.options][self._place_of_choice(decision, state.position)])
        return state

    def _place_of_choice(self, decision: Decision, position: Position) -> int:
        """The best may depend on the opponent, unless nothing that shapes the creature could offer a choice."""
        if not (decision.kind == "choice" and self._bearing.shaping):
            return 0
        made = len(self.options)
        self.options.append(len([*decision.options]) if decision.player == position.attacking_player else 0)
        if made < len(self._choices):
            return self._choices[made]
        self.tied_early = True
        return 0

    def _look(self, position: Position) -> Look:
        id = ATTACKER if self._attacks else "b1"
        thing = position.objects[id]
        self._positions.append(position)
        self.tied_early |= bool(position.losers)
        self.tied_late |= not is_plain(position, id)
        ready = position.present(id) and not thing.tapped
        able = thing.in_combat if self._attacks or position.blocks else ready
        return Look.of(characteristics(position)[id], thing.damage, able, is_lost(position, id))
