"""A contender in one role, with what all its fights need worked out once, by playing it against a dummy."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from protocol.analysis.bearing import bearing_of
from protocol.analysis.duels import ATTACKER, FOE, Contender, is_lost, lands_for, staged
from protocol.errors import Undecided, Unsettled
from protocol.rules.creature import Creature, Printed
from protocol.rules.play.layers import characteristics, check_readable
from protocol.rules.play.position import Characteristics, Position, printed_on
from protocol.rules.play.state import State
from protocol.rules.play.targets import Impossible
from protocol.rules.search.independence import are_known, is_plain
from protocol.rules.trick import Trick
from protocol.text import read_spell, read_text
from protocol.text.abilities import Ability, Activated, Effects
from protocol.text.keywords import Traits
from protocol.text.qualities import has_quality

_DEADLY = ("first strike", "double strike", "deathtouch", "indestructible", "infect", "wither", "flanking")
_IDLE = {
    True: ("haste", "vigilance", "lifelink", "trample", "reach", "can't block"),
    False: ("haste", "vigilance", "lifelink", "trample", "reach", "flying", "menace", "defender"),
}
"""The keywords that change no attacker's fight, and no blocker's, unless something asks about them or watches."""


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
        self.bearing = bearing = bearing_of(abilities, tricks, attacks, contender.hostile)
        self.watches, self.does = bearing.watches, bearing.does
        aims_away = any(FOE in (trick.targets or ()) for trick in contender.tricks)
        self.entangled = aims_away or bearing.entangled
        """Whether each of its fights has to be played by the rules."""
        self.possible = True
        """False if its tricks cannot be played on it."""
        looks: list[Look] = []
        with suppress(Unsettled):
            looks += self._rehearse(dummies)
        self.opening, self.declaring, self.striking = (*looks, None, None, None)[:3]

    def _rehearse(self, dummies: int) -> Iterator[Look]:
        creature = self.contender.creature
        now = printed_on(creature)
        if self.contender == Contender(creature) and not (creature.counters or now.whole_text):
            self.entangled |= not are_known(now.abilities)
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
            self.entangled |= not isinstance(error, Unsettled)

    def _until(self, state: State, *kinds: str) -> State:
        """A choice may depend on the opponent, unless nothing that shapes the creature could offer one."""
        while (decision := state.decision) and decision.kind not in kinds:
            self.entangled |= decision.kind == "choice" and bool(self.bearing.shaping)
            state = state.after(next(iter(decision.options)))
        return state

    def _look(self, position: Position) -> Look:
        id = ATTACKER if self.attacks else "b1"
        thing = position.objects[id]
        self.entangled |= not is_plain(position, id) or bool(position.losers)
        ready = position.present(id) and not thing.tapped
        able = thing.in_combat if self.attacks or position.blocks else ready
        return Look.of(characteristics(position)[id], thing.damage, able, is_lost(position, id))

    def meets_plainly(self, other: Entrant) -> bool:
        """Whether the two looks tell how their fight goes."""
        if self.entangled or other.entangled:
            return False
        return self.watches.isdisjoint(other.does) and other.watches.isdisjoint(self.does)

    def likeness(self, other: Entrant) -> tuple[object, ...]:
        """All of it that can matter in a fight with `other`, so that creatures which are alike share one playing."""
        creature, words, their_words = self.contender.creature, self.bearing.words, other.bearing.words
        if words is None or their_words is None:
            asked: object = creature.colors, self._described
        else:
            asked = self._described & (words | their_words)
        stirred = self.entangled or self.watches & (self.does | other.does) or other.watches & self.does
        return self._essences[bool(stirred)], asked

    @cached_property
    def _described(self) -> frozenset[str]:
        creature = self.contender.creature
        printed = printed_on(creature)
        return frozenset((*printed.type_line, *printed.abilities))

    @cached_property
    def _essences(self) -> tuple[str, str]:
        """Without and with the text that only something else can set off. A string is hashed only once."""
        creature, *brought = self.contender
        phrases = sorted(it for it in _abilities_of(creature) if isinstance(it, str))
        deciding = [phrase for phrase in phrases if phrase not in _IDLE[self.attacks]]
        state = creature.power, creature.toughness, creature.damage, creature.tapped, creature.token, creature.counters
        common = state, brought, self.opening is None
        return repr((common, deciding, self.bearing.shaping)), repr((common, phrases, self.bearing.working))


entrant = lru_cache(maxsize=2**14)(Entrant)


def _abilities_of(card: Printed) -> Iterator[Ability]:
    yield from (*card.abilities, *card.counters)
    yield from (ability for line in card.lines for ability in line.abilities)


def _effects_of(trick: Trick) -> Effects:
    if not trick.source:
        return read_spell(trick.text, trick.name)
    abilities = (ability for line in read_text(trick.text, trick.name) for ability in line.abilities)
    return tuple(effect for it in abilities if isinstance(it, Activated) for effect in (*it.cost, *it.effects))
