"""A contender in one role, with what all its fights need worked out once, by playing it against a dummy."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from protocol.analysis.bearing import Reach, bearing_of, own_condition
from protocol.analysis.duels import ATTACKER, FOE, Contender, is_lost, lands_for, staged
from protocol.errors import Undecided, Unsettled
from protocol.rules.creature import Creature, Printed
from protocol.rules.play.layers import abilities_in, characteristics, check_readable
from protocol.rules.play.position import Characteristics, Position, printed_on
from protocol.rules.play.scope import Scope
from protocol.rules.play.state import State
from protocol.rules.play.targets import Impossible
from protocol.rules.search.independence import are_known, is_plain
from protocol.rules.trick import Trick
from protocol.text import read_spell, read_text
from protocol.text.abilities import Ability, Activated, Effects
from protocol.text.keywords import ABILITIES, EVASION, RESTRICTION, Traits, read_ability
from protocol.text.qualities import has_quality

_DEADLY = ("first strike", "double strike", "deathtouch", "indestructible", "infect", "wither", "flanking")
_AIRBORNE = frozenset(("flying", "reach"))
_IDLE = frozenset(("reach", "haste", "vigilance", "lifelink", "trample", "prowess"))
"""The keywords that change nothing, unless something asks about them or watches."""
_ONLY_FOR_ATTACKING = frozenset(("flying", "menace", "defender", "can't attack", "can't be blocked"))
_UNTIL_BLOCKED = frozenset(it.phrase for it in ABILITIES if it.kind in (EVASION, RESTRICTION) and not it.prevents)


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


class Entrant:
    """`opening`, `declaring` and `striking` are how it looks as combat begins, at the blocks and just before damage.

    From the moment at which unread text comes into play, they are None. An attacker meets `dummies` blockers.
    """

    def __init__(self, contender: Contender, attacks: bool, dummies: int = 1) -> None:
        self.contender, self.attacks = contender, attacks
        self.lands = lands_for([contender.creature])
        cards = contender.creature, *contender.beside
        abilities = tuple(ability for card in cards for ability in _abilities_of(card))
        tricks = tuple(effect for trick in contender.tricks for effect in _effects_of(trick))
        bearing = partial(bearing_of, abilities, tricks, attacks, contender.hostile)
        self.bearing = bearing()
        self.possible = True
        """False if its tricks cannot be played on it."""
        self._tied = self._tied_early = any(FOE in (trick.targets or ()) for trick in contender.tricks)
        self._positions: list[Position] = []
        looks: list[Look] = []
        with suppress(Unsettled):
            looks += self._rehearse(dummies)
        self.opening, self.declaring, self.striking = (*looks, None, None, None)[:3]
        if asleep := self._asleep():
            bearing = partial(bearing, asleep=asleep)
        self._positions.clear()
        self.early = _tied(bearing().early, self._tied_early)
        self.whole = _tied(bearing().whole, self._tied)
        self.surviving = _tied(bearing(survives=True).whole, self._tied)
        """In place of `whole`, for a fight that it lives through."""
        words = self.bearing.words
        self.minds_lands = words is None or not words.isdisjoint(("land", "permanent"))

    def _entangle(self, *, early: bool) -> None:
        self._tied = True
        self._tied_early |= early

    def _asleep(self) -> frozenset[Ability]:
        """The abilities whose `own_condition` fails all through a rehearsal in which nothing resolves."""
        if not (self.bearing.early.entangled and self.striking and self._positions) or self._positions[-1].resolved:
            return frozenset()
        holds: dict[Ability, bool] = defaultdict(bool)
        for position in self._positions:
            for text, context in abilities_in(position):
                condition = own_condition(text.ability, self.attacks, self.contender.hostile)
                try:
                    holds[text.ability] |= Scope(position, characteristics(position), context).holds(condition)
                except Unsettled:
                    return frozenset()
        return frozenset(ability for ability, ever in holds.items() if not ever)

    def _rehearse(self, dummies: int) -> Iterator[Look]:
        creature = self.contender.creature
        now = printed_on(creature)
        if self.contender == Contender(creature) and not (creature.counters or now.whole_text):
            if not are_known(now.abilities):
                self._entangle(early=False)
            yield from [Look.of(now, creature.damage, self.attacks or not creature.tapped)] * 3
            return
        dummy = Creature(power=0, toughness=1000)
        board = staged(self.contender, *[dummy] * dummies) if self.attacks else staged(dummy, self.contender)
        opening = Position.at_start(board)
        check_readable(opening)
        yield self._look(opening)
        try:
            state = self._until(State.start(board, board.tricks), "blocks")
            yield self._look(state.position)
            if not state.over and ATTACKER in state.position.attackers and self._look(state.position).able:
                state = self._until(state.after(board.blocks), "damage", "split")
            yield self._look(state.position)
        except Impossible:
            self.possible = False
        except Undecided as error:
            if not isinstance(error, Unsettled):
                self._entangle(early=True)

    def _until(self, state: State, *kinds: str) -> State:
        """A choice may depend on the opponent, unless nothing that shapes the creature could offer one."""
        while (decision := state.decision) and decision.kind not in kinds:
            if decision.kind == "choice" and self.bearing.shaping:
                self._entangle(early=True)
            state = state.after(next(iter(decision.options)))
        return state

    def _look(self, position: Position) -> Look:
        id = ATTACKER if self.attacks else "b1"
        thing = position.objects[id]
        self._positions.append(position)
        if position.losers or not is_plain(position, id):
            self._entangle(early=bool(position.losers))
        ready = position.present(id) and not thing.tapped
        able = thing.in_combat if self.attacks or position.blocks else ready
        return Look.of(characteristics(position)[id], thing.damage, able, is_lost(position, id))

    def likeness(self, other: Entrant, *, blocked: bool) -> tuple[object, ...]:
        """All of it that can matter against `other`, so that creatures which are alike share one playing.

        With `blocked`, their looks have shown that the block is made, and all that comes before damage.
        """
        ours, theirs = self.whole, other.whole
        stirred = ours.entangled or ours.watches & (ours.does | theirs.does) or theirs.watches & ours.does
        look = self.striking if blocked else self._constant_look
        if stirred or (other.bearing.rewrites and self.bearing.shaping) or not (look and self.bearing.steady):
            return self._essence, self._seen_by(other), self._seen_by(self)
        idle = _IDLE | (_UNTIL_BLOCKED if blocked else frozenset() if self.attacks else _ONLY_FOR_ATTACKING)
        flies = not self.attacks and not blocked and other.may_fly
        phrases = (
            it
            for it in look.now.abilities
            if read_ability(it).ability.phrase not in idle or (flies and it in _AIRBORNE)
        )
        asked = self._seen_by(other), other.bearing.words and other.bearing.words.intersection(look.now.abilities)
        colored = self.bearing.words is None and self._seen_by(self)
        return look.body, look.able, frozenset(phrases), asked, colored, self._state

    def _seen_by(self, asker: Entrant) -> object:
        creature, words = self.contender.creature, asker.bearing.words
        return (creature.colors, self._described) if words is None else self._described & words

    @cached_property
    def may_fly(self) -> bool:
        return "flying" in self._essence

    @cached_property
    def _constant_look(self) -> Look | None:
        looks = {look and (look.body, look.now.abilities) for look in (self.opening, self.declaring, self.striking)}
        return self.declaring if len(looks) == 1 and not self.contender.tricks else None

    @cached_property
    def _described(self) -> frozenset[str]:
        printed = printed_on(self.contender.creature)
        return frozenset((*printed.type_line, *printed.abilities))

    @cached_property
    def _state(self) -> str:
        """As a string, which is hashed only once."""
        creature, *brought = self.contender
        return repr((creature.tapped, creature.token, creature.counters, brought))

    @cached_property
    def _essence(self) -> str:
        creature = self.contender.creature
        phrases = sorted(it for it in _abilities_of(creature) if isinstance(it, str))
        size = creature.power, creature.toughness, creature.damage
        lands = self.minds_lands and sorted(self.lands)
        return repr((size, self._state, phrases, lands, self.bearing.working, self.opening is None))


entrant = lru_cache(maxsize=2**14)(Entrant)


def _tied(reach: Reach, tied: bool) -> Reach:
    return reach._replace(entangled=True) if tied else reach


def _abilities_of(card: Printed) -> Iterator[Ability]:
    yield from (*card.abilities, *card.counters)
    yield from (ability for line in card.lines for ability in line.abilities)


def _effects_of(trick: Trick) -> Effects:
    if not trick.source:
        return read_spell(trick.text, trick.name)
    abilities = (ability for line in read_text(trick.text, trick.name) for ability in line.abilities)
    return tuple(effect for it in abilities if isinstance(it, Activated) for effect in (*it.cost, *it.effects))
