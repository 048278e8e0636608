"""How creatures fare against one another, one fight at a time.

Who may block whom is asked of the blocking rules for each pair. What damage then does depends only on each
creature's *body*: its size, its marked damage and its damage abilities. A set has far fewer bodies than cards, so each
pair of bodies is fought once, by the same look-ahead that finds an attacker's best split.

A fight is between creatures alone, with no life totals. The defending player has the basic lands of the
blocker's colors, and the attacker plays to survive first and to kill second. A fight that unread text could change is
*unsettled*, and is never counted as known.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from protocol.analysis.charted import Charted, Row, Table
from protocol.errors import BadInput, Budget, Undecided
from protocol.rules.creature import Creature
from protocol.rules.play.evasion import barriers
from protocol.rules.scenario import Scenario
from protocol.rules.search.fight import Fight, Gang
from protocol.rules.search.fighter import Fighter
from protocol.rules.search.independence import are_known
from protocol.rules.timing import FIRST, REGULAR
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
    UNSETTLED = "unsettled"
    UNDECIDED = "undecided"

    @property
    def reverse(self) -> "Result":
        """The same fight from the other side."""
        return _REVERSE.get(self, self)


_OPPOSITES = {Result.BEATS: Result.LOSES, Result.SLIPS: Result.MISSES, Result.STAYS: Result.UNATTACKED}
_REVERSE = _OPPOSITES | {other: one for one, other in _OPPOSITES.items()}


UNKNOWN = (Result.UNSETTLED, Result.UNDECIDED)
"""For text that we cannot play, and for more cases than we can go through."""

Shares = Mapping[Result, float]


class PartlyRead(Creature):
    """A creature whose card has further text that may matter in combat."""


def is_settled(creature: Creature) -> bool:
    return not isinstance(creature, PartlyRead) and are_known(creature.abilities)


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


class _Body(NamedTuple):
    power: int
    toughness: int
    damage: int
    abilities: tuple[str, ...]


class _Entrant:
    """A creature, with what every one of its fights needs worked out once."""

    def __init__(self, creature: Creature) -> None:
        self.creature, self.fighter = creature, Fighter.of(creature)
        self.traits = traits = creature.traits
        self.settled = is_settled(creature)
        self.lands = lands_for([creature])
        phrases = (phrase for phrase in creature.abilities if read_ability(phrase).ability.kind in (DAMAGE, TRIGGER))
        self.body = _Body(creature.power, creature.toughness, creature.damage, tuple(sorted(phrases)))
        self.evasion = traits.evasions and (traits.evasions, creature.actual_colors, creature.power)
        """All that decides whether a plain blocker may block it."""
        self.is_plain_blocker = self.settled and not (
            traits.limits or traits.protections or traits.not_alone or creature.tapped
        )

    def may_block(self, attacker: "_Entrant") -> bool:
        """Leaving aside how many others must block too."""
        choosy = attacker.traits.evasions or self.traits.limits
        return not (self.creature.tapped or (choosy and barriers(attacker.creature, self.creature, self.lands)))

    def body_against(self, attacker: "_Entrant") -> _Body:
        if self.traits.protections and self.fighter.prevents(attacker.fighter):
            return self.body._replace(abilities=(*self.body.abilities, "protection from everything"))
        return self.body


@lru_cache(maxsize=8192)
def _stand_in(body: _Body, worth: int) -> Fighter:
    return Fighter.of(Creature(**body._asdict()).model_copy(update={"id": str(body), "value": worth}))


def _fight(attacker: _Body, blockers: Sequence[_Body], steps: int) -> tuple[Fight, list[Gang]]:
    pool = [_stand_in(body, 1) for body in blockers]
    budget = Budget("how these creatures fight", steps=steps)
    fight = Fight(_stand_in(attacker, _ATTACKER_WORTH), pool, (FIRST, REGULAR), budget, triggers=True)
    return fight, [fight.gang_of(blocker) for blocker in pool]


def _deaths(fight: Fight, gang: Gang) -> tuple[bool, int]:
    """Whether the attacker dies, and how many blockers do."""
    best = min(fight.lines(gang, blocked=True), key=lambda line: line.material)
    return best.dies, _ATTACKER_WORTH * best.dies - best.material


@lru_cache(maxsize=2**18)
def _clash(attacker: _Body, blocker: _Body) -> Result:
    try:
        fight, [gang] = _fight(attacker, [blocker], _FIGHT_STEPS)
        dies, kills = _deaths(fight, gang)
    except Undecided:
        return Result.UNDECIDED
    return _result(dies, kills)


@lru_cache(maxsize=64)
def _double_clashes(attacker: _Body, blockers: tuple[_Body, ...]) -> list[tuple[bool, int]]:
    """The deaths for each pair of these bodies, in the order of `combinations_with_replacement`."""
    fight, gangs = _fight(attacker, blockers * 2, _FIGHT_STEPS * 1000)  # two copies of each
    return [_deaths(fight, fight.join(*pair)) for pair in combinations_with_replacement(gangs[: len(blockers)], 2)]


def _result(dies: bool, kills: int) -> Result:
    if dies:
        return Result.TRADES if kills else Result.LOSES
    return Result.BEATS if kills else Result.BOUNCES


def _duel(attacker: _Entrant, blocker: _Entrant) -> Result:
    if attacker.settled and attacker.traits.defender:
        return Result.STAYS
    if not (attacker.settled and blocker.settled):
        return Result.UNSETTLED
    if attacker.traits.minimum_blockers > 1 or blocker.traits.not_alone or not blocker.may_block(attacker):
        return Result.SLIPS
    return _clash(attacker.body, blocker.body_against(attacker))


class Matchups(Charted, Table):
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
        self._particular = [at for at, blocker in enumerate(self._field) if not blocker.is_plain_blocker]
        self._clashes: dict[_Body, list[Result]] = {}
        self._evaded: dict[object, list[int]] = {}

    def attacking(self, creature: Creature) -> list[Result]:
        """How it fares when each of the field blocks it alone."""
        attacker = _Entrant(creature)
        if attacker.traits.defender or attacker.traits.minimum_blockers > 1 or not attacker.settled:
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
        """Shared among attackers of one evasion, so to be trusted only for plain blockers."""
        if attacker.evasion not in self._evaded:
            blockers = enumerate(self._field)
            self._evaded[attacker.evasion] = [at for at, blocker in blockers if not blocker.may_block(attacker)]
        return self._evaded[attacker.evasion]

    def blocking(self, creature: Creature) -> list[Result]:
        """How it fares when it alone blocks each of the field."""
        blocker = _Entrant(creature)
        return [_duel(attacker, blocker).reverse for attacker in self._field]

    @cached_property
    def matrix(self) -> list[list[Result]]:
        """A row for each attacker and a column for each blocker, with the attacker's result."""
        return [self.attacking(creature) for creature in self.creatures]

    def table(self) -> Iterator[Row]:
        """A row for each pair."""
        yield "Attacker", "Blocker", "Result"
        names = [creature.name or str(creature).strip() for creature in self.creatures]
        for attacker, row in zip(names, self.matrix, strict=True):
            yield from ((attacker, blocker, result.value) for blocker, result in zip(names, row, strict=True))

    def able_to_block(self, creature: Creature) -> list[bool | None]:
        """Whether each of the field could block it, given enough company. None where that is unsettled."""
        attacker = _Entrant(creature)
        if not attacker.settled:
            return [None] * len(self._field)
        able: list[bool | None] = [True] * len(self._field)
        for position in self._evaded_by(attacker):
            able[position] = False
        for position in self._particular:
            blocker = self._field[position]
            able[position] = blocker.may_block(attacker) if blocker.settled else None
        return able

    def double_blocks(self, creature: Creature) -> list[DoubleBlock]:
        """Every legal and settled block of it by two of the field, two copies of one card included."""
        attacker = _Entrant(creature)
        traits = attacker.traits
        takes_two = traits.minimum_blockers <= 2 <= (traits.maximum_blockers or 2)
        if traits.defender or not takes_two or not attacker.settled:
            return []
        groups: dict[_Body, list[int]] = {}
        for position, blocker in enumerate(self._field):
            if blocker.settled and blocker.may_block(attacker):
                groups.setdefault(blocker.body_against(attacker), []).append(position)
        pairs = combinations_with_replacement(map(tuple, groups.values()), 2)
        deaths = _double_clashes(attacker.body, tuple(groups))
        return [DoubleBlock(*pair, *died) for pair, died in zip(pairs, deaths, strict=True)]

    def against_pairs(self, creature: Creature, weights: Sequence[float]) -> Shares:
        """How it fares when two of the field, drawn by `weights`, block it together."""
        if not is_settled(creature):
            return {Result.UNSETTLED: 1}
        try:
            blocks = self.double_blocks(creature)
        except Undecided:
            return {Result.UNDECIDED: 1}
        weight_of = cache(lambda group: sum(weights[position] for position in group))
        odds: dict[Result, float] = defaultdict(float)
        for first, second, dies, kills in blocks:
            odds[_result(dies, kills)] += weight_of(first) * weight_of(second) * (1 if first is second else 2)
        settled = sum(weight for weight, blocker in zip(weights, self._field, strict=True) if blocker.settled)
        odds[Result.SLIPS] = round(settled**2 - sum(odds.values()), 6)
        odds[Result.UNSETTLED] = round(sum(weights) ** 2 - settled**2, 6)
        return shares(odds.keys(), odds.values())

    def attack_shares(self, creature: Creature, weights: Sequence[float]) -> Shares:
        """How it fares against the fewest blockers that may block it: for menace, pairs. We try no more than two."""
        fewest = 1 if creature.traits.defender else creature.traits.minimum_blockers
        if fewest <= 1:
            return shares(self.attacking(creature), weights)
        return self.against_pairs(creature, weights) if fewest == 2 else {Result.UNDECIDED: 1}


def shares(results: Iterable[Result], weights: Iterable[float]) -> dict[Result, float]:
    """Each result's share of the fights that can happen, in the order of `Result`."""
    totals = dict.fromkeys(Result, 0.0)
    for result, weight in zip(results, weights, strict=True):
        totals[result] += weight
    del totals[Result.UNATTACKED]
    whole = sum(totals.values())
    return {result: total / whole for result, total in totals.items() if total}


def rate(found: Shares, *results: Result) -> float | None:
    """The share of these results among the fights that are known; None if none is."""
    known = sum(share for result, share in found.items() if result not in UNKNOWN)
    return sum(found.get(result, 0) for result in results) / known if known else None
