"""How creatures fare against one another, one fight at a time.

Who may block whom is asked of the blocking rules for each pair. What damage then does depends only on each
creature's *body*: its size and its damage abilities. A set has far fewer bodies than cards, so each pair of
bodies is fought once, by the same look-ahead that finds an attacker's best split.

A fight is between creatures alone, with no life totals. The defending player has the basic lands of the
blocker's colors, and the attacker plays to survive first and to kill second.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from protocol.errors import BadInput, Budget, Undecided
from protocol.rules.blocking import barriers
from protocol.rules.creature import Creature
from protocol.rules.fight import Fight, Gang
from protocol.rules.fighter import FIRST, REGULAR, Fighter
from protocol.rules.scenario import Scenario
from protocol.text.keywords import DAMAGE, LANDS, TRIGGER, read_ability
from protocol.text.qualities import COLORS

MAX_CREATURES = 2000

_LAND_OF = dict(zip(COLORS.values(), LANDS, strict=True))
_ATTACKER_WORTH = 3  # more than two blockers, at 1 each
_FIGHT_STEPS = 5000
_ENDLESS_LIFE = 2**32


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
    UNDECIDED = "undecided"

    @property
    def reverse(self) -> "Result":
        """The same fight from the other side."""
        return _REVERSE.get(self, self)


_OPPOSITES = {Result.BEATS: Result.LOSES, Result.SLIPS: Result.MISSES, Result.STAYS: Result.UNATTACKED}
_REVERSE = _OPPOSITES | {other: one for one, other in _OPPOSITES.items()}


class DoubleBlock(NamedTuple):
    """Any creature of `first` with any of `second`, given by position. The two may be the same group."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    kills: bool
    """Whether the attacker dies, however it splits its damage."""
    lost: int
    """How many of the two blockers die."""


def lands_for(creatures: Iterable[Creature]) -> frozenset[str]:
    """The basic land types that it takes to play these creatures."""
    return frozenset(_LAND_OF[color] for creature in creatures for color in creature.colors)


def staged(attacker: Creature, *blockers: Creature) -> Scenario:
    """A fight as a scenario, with every blocker declared, legally or not."""
    return Scenario(
        [attacker.replace(id="a1", value=_ATTACKER_WORTH)],
        [blocker.replace(id=f"b{number}", value=1) for number, blocker in enumerate(blockers, 1)],
        defending_player={
            "lands": sorted(lands_for(blockers)),
            "life": min(max(20, 3 * attacker.power), _ENDLESS_LIFE),
        },
        blocks={f"b{number}": "a1" for number in range(1, len(blockers) + 1)},
    )


class _Entrant:
    """A creature, with what every one of its fights needs worked out once."""

    def __init__(self, creature: Creature) -> None:
        self.creature, self.traits, self.fighter = creature, creature.traits, Fighter.of(creature)
        self.lands = lands_for([creature])
        phrases = (phrase for phrase in creature.abilities if read_ability(phrase).ability.kind in (DAMAGE, TRIGGER))
        self.body = f"{creature.power}/{creature.toughness} {', '.join(sorted(phrases))}"
        self.guise = self.traits.evasions and (self.traits.evasions, creature.actual_colors, creature.power)
        """All that its evasion depends on."""

    def may_block(self, attacker: "_Entrant") -> bool:
        """Leaving aside how many others must block too."""
        choosy = attacker.traits.evasions or self.traits.limits
        return not (choosy and barriers(attacker.creature, self.creature, self.lands))

    def body_against(self, attacker: "_Entrant") -> str:
        shielded = self.traits.protections and self.fighter.prevents(attacker.fighter)
        return f"{self.body}, protection from everything" if shielded else self.body


@lru_cache(maxsize=8192)
def _stand_in(body: str, worth: int) -> Fighter:
    return Fighter.of(Creature.read(body).model_copy(update={"id": body, "value": worth}))


def _fight(attacker: str, blockers: Sequence[str], steps: int) -> tuple[Fight, list[Gang]]:
    pool = [_stand_in(body, 1) for body in blockers]
    budget = Budget("how these creatures fight", steps=steps)
    fight = Fight(_stand_in(attacker, _ATTACKER_WORTH), pool, (FIRST, REGULAR), budget, triggers=True)
    return fight, [fight.gang_of(blocker) for blocker in pool]


def _deaths(fight: Fight, gang: Gang) -> tuple[bool, int]:
    """Whether the attacker dies, and how many blockers do."""
    best = min(fight.lines(gang, blocked=True), key=lambda line: line.material)
    return best.dies, _ATTACKER_WORTH * best.dies - best.material


@lru_cache(maxsize=2**18)
def _clash(attacker: str, blocker: str) -> Result:
    try:
        fight, [gang] = _fight(attacker, [blocker], _FIGHT_STEPS)
        dies, kills = _deaths(fight, gang)
    except Undecided:
        return Result.UNDECIDED
    return (Result.TRADES if kills else Result.LOSES) if dies else Result.BEATS if kills else Result.BOUNCES


def _duel(attacker: _Entrant, blocker: _Entrant) -> Result:
    if attacker.traits.defender:
        return Result.STAYS
    if attacker.traits.minimum_blockers > 1 or blocker.traits.not_alone or not blocker.may_block(attacker):
        return Result.SLIPS
    return _clash(attacker.body, blocker.body_against(attacker))


class Matchups:
    """A field of creatures to fight against. Every list of results is in the order of `creatures`.

    For example:

        >>> field = Matchups([Creature.read("Bear 2/2"), Creature.read("Wall 0/4")])
        >>> [str(result) for result in field.attacking(Creature.read("3/2"))]
        ['trades with', 'bounces off']
    """

    def __init__(self, creatures: Iterable[Creature]) -> None:
        self.creatures = tuple(creatures)
        if len(self.creatures) > MAX_CREATURES:
            raise BadInput(
                f"{len(self.creatures):,} creatures are too many to match up: the limit is {MAX_CREATURES:,}"
            )
        self._field = [_Entrant(creature) for creature in self.creatures]
        self._particular = [
            position
            for position, each in enumerate(self._field)
            if each.traits.limits or each.traits.protections or each.traits.not_alone
        ]
        self._clashes: dict[str, list[Result]] = {}
        self._evaded: dict[object, list[int]] = {}

    def attacking(self, creature: Creature) -> list[Result]:
        """How it fares when each of the field blocks it alone."""
        attacker = _Entrant(creature)
        if attacker.traits.defender or attacker.traits.minimum_blockers > 1:
            return [_duel(attacker, blocker) for blocker in self._field]
        if attacker.body not in self._clashes:
            self._clashes[attacker.body] = [_clash(attacker.body, blocker.body) for blocker in self._field]
        row = self._clashes[attacker.body].copy()
        for position in self._evaded_by(attacker):
            row[position] = Result.SLIPS
        for position in self._particular:
            row[position] = _duel(attacker, self._field[position])
        return row

    def _evaded_by(self, attacker: _Entrant) -> list[int]:
        """Shared among attackers of one guise, so not to be trusted for the blockers that are particular."""
        if attacker.guise not in self._evaded:
            self._evaded[attacker.guise] = [at for at, each in enumerate(self._field) if not each.may_block(attacker)]
        return self._evaded[attacker.guise]

    def blocking(self, creature: Creature) -> list[Result]:
        """How it fares when it alone blocks each of the field."""
        blocker = _Entrant(creature)
        return [_duel(attacker, blocker).reverse for attacker in self._field]

    @cached_property
    def matrix(self) -> list[list[Result]]:
        """A row for each attacker and a column for each blocker, with the attacker's result."""
        return [self.attacking(creature) for creature in self.creatures]

    def able_to_block(self, creature: Creature) -> list[bool]:
        """Whether each of the field could block it, given enough company."""
        attacker = _Entrant(creature)
        able = [True] * len(self._field)
        for position in self._evaded_by(attacker):
            able[position] = False
        for position in self._particular:
            able[position] = self._field[position].may_block(attacker)
        return able

    def double_blocks(self, creature: Creature) -> Iterator[DoubleBlock]:
        """Every legal block of it by two of the field, two copies of one card included."""
        attacker = _Entrant(creature)
        traits = attacker.traits
        if traits.defender or not traits.minimum_blockers <= 2 <= (traits.maximum_blockers or 2):
            return
        groups: dict[str, list[int]] = {}
        for position, blocker in enumerate(self._field):
            if blocker.may_block(attacker):
                groups.setdefault(blocker.body_against(attacker), []).append(position)
        fight, gangs = _fight(attacker.body, [*groups, *groups], _FIGHT_STEPS * 1000)  # two copies of each
        recruits = zip(map(tuple, groups.values()), gangs, strict=False)
        for (first, one), (second, other) in combinations_with_replacement(recruits, 2):
            yield DoubleBlock(first, second, *_deaths(fight, fight.join(one, other)))


def shares(results: Iterable[Result], weights: Iterable[float]) -> dict[Result, float]:
    """Each result's share of the fights that can happen, in the order of `Result`."""
    totals = dict.fromkeys(Result, 0.0)
    for result, weight in zip(results, weights, strict=True):
        totals[result] += weight
    del totals[Result.UNATTACKED]
    whole = sum(totals.values())
    return {result: total / whole for result, total in totals.items() if total}
