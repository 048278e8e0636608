"""A contender in one role, with what all its fights need worked out once: its `bearing`, and its `rehearsal`."""

from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from math import prod

from protocol.analysis.bearing import Reach, bearing_of
from protocol.analysis.duels import Contender, lands_for
from protocol.analysis.rehearsal import Look, Rehearsal
from protocol.analysis.sides import Side, mourns
from protocol.rules.creature import Creature, Printed
from protocol.rules.play.position import printed_on
from protocol.rules.trick import Trick
from protocol.text import read_spell, read_text
from protocol.text.abilities import Ability, Activated, Effects
from protocol.text.keywords import ABILITIES, EVASION, RESTRICTION, read_ability
from protocol.text.qualities import COLORS

_AIRBORNE = frozenset(("flying", "reach"))
_IDLE = frozenset(("reach", "haste", "vigilance", "lifelink", "trample", "prowess"))
"""The keywords that change nothing, unless something asks about them or watches."""
_ONLY_FOR_ATTACKING = frozenset(("flying", "menace", "defender", "can't attack", "can't be blocked"))
_UNTIL_BLOCKED = frozenset(it.phrase for it in ABILITIES if it.kind in (EVASION, RESTRICTION) and not it.prevents)
_MOST_WAYS = 8


class Entrant:
    """`opening`, `declaring` and `striking` are the looks of its rehearsal; None once unread text comes into play."""

    def __init__(self, contender: Contender, attacks: bool, dummies: int = 1, choices: tuple[int, ...] = ()) -> None:
        self.contender, self.attacks, self._choices = contender, attacks, choices
        self.lands = lands_for([contender.creature])
        cards = contender.creature, *contender.beside
        abilities = tuple(ability for card in cards for ability in _abilities_of(card))
        tricks = tuple(effect for trick in contender.tricks for effect in _effects_of(trick))
        side = Side(attacks, contender.hostile, alone=not contender.beside)
        bearing = partial(bearing_of, abilities, tricks, side)
        self.bearing = awake = bearing()
        self.minds_lands = awake.words is None or not awake.words.isdisjoint(("land", "permanent"))

        rehearsal = Rehearsal(contender, attacks, awake, dummies, choices)
        self.possible, self._options = rehearsal.possible, rehearsal.options
        self.opening, self.declaring, self.striking = (*rehearsal.looks, None, None, None)[:3]
        self.strikes = bool(self.striking and self.striking.able)

        if awake.early.entangled and (asleep := rehearsal.asleep(side)):
            bearing = partial(bearing, asleep=asleep)
            awake = bearing()
        surviving = bearing(survives=True) if any(map(mourns, awake.working)) else awake
        marks, tied = _marks_on(contender.creature), rehearsal.tied_early or rehearsal.tied_late
        self.early = _own(awake.early, marks, rehearsal.tied_early)
        self.whole = _own(awake.whole, marks, tied)
        self.surviving = _own(surviving.whole, marks, tied)
        """In place of `whole`, for a fight that it lives through."""

    @cached_property
    def ways(self) -> list[Entrant]:
        """An attacker, once for each way to make its choices before damage, if those are few and its own affair."""
        unmade = self._options[len(self._choices) :]
        if self.bearing.early.entangled or not (self.attacks and unmade and 0 < prod(self._options) <= _MOST_WAYS):
            return [self]
        chosen = (Entrant(self.contender, True, choices=(*self._choices, place)) for place in range(unmade[0]))
        return [way for one in chosen for way in one.ways]

    def likeness(self, other: Entrant, *, blocked: bool) -> tuple[object, ...]:
        """All of it that can matter against `other`, so that creatures which are alike share one playing.

        With `blocked`, their looks have shown that the block is made, and all that comes before damage.
        """
        ours, theirs = self.whole, other.whole
        stirred = (
            ours.entangled or self.bearing.stirs_itself or ours.watches & theirs.does or theirs.watches & ours.does
        )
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
        if words is None:
            return creature.colors, self._described
        return self._described & (words if asker is self else words - asker.bearing.own_words)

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


def _own(reach: Reach, marks: frozenset[str], tied: bool) -> Reach:
    return Reach(reach.watches, reach.does | marks, reach.entangled or tied)


def _marks_on(creature: Creature) -> frozenset[str]:
    """Its types, colors and keywords. "Toxic 2" counts as "toxic" too."""
    printed = printed_on(creature)
    phrases = (phrase.split() for phrase in (*printed.abilities, *creature.counters))
    keywords = (" ".join(words[:end]) for words in phrases for end in range(1, len(words) + 1))
    colors = (word for word, letter in COLORS.items() if letter in printed.colors)
    return frozenset((*printed.type_line, *colors, *keywords))


def _abilities_of(card: Printed) -> Iterator[Ability]:
    yield from (*card.abilities, *card.counters)
    yield from (ability for line in card.lines for ability in line.abilities)


def _effects_of(trick: Trick) -> Effects:
    if not trick.source:
        return read_spell(trick.text, trick.name)
    abilities = (ability for line in read_text(trick.text, trick.name) for ability in line.abilities)
    return tuple(effect for it in abilities if isinstance(it, Activated) for effect in (*it.cost, *it.effects))
