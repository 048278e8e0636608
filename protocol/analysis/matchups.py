"""How creatures fare against one another, one fight at a time.

`duels` says what a fight is, and playing each pair that way is what these results must equal. Two things make them come
sooner. If neither creature's text has to do with the other (see `bearing`), the blocking rules and the two *bodies*
decide, and each pair of bodies is fought once. Any other pair is played in full, once for all the pairs that are alike.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache, reduce
from itertools import batched, combinations_with_replacement
from random import Random
from typing import Literal, NamedTuple

from protocol.analysis.charted import Charted, Row, Table
from protocol.analysis.duels import ATTACKER_WORTH, UNKNOWN, Contender, result_of
from protocol.analysis.duels import Result as Result
from protocol.analysis.duels import lands_for as lands_for
from protocol.analysis.duels import staged as staged
from protocol.analysis.entrants import Entrant, entrant
from protocol.analysis.rehearsal import Body, Look
from protocol.errors import BadInput, Budget, Undecided
from protocol.rules.creature import Creature
from protocol.rules.play.evasion import barriers
from protocol.rules.play.position import Characteristics
from protocol.rules.play.targets import Impossible
from protocol.rules.search.fight import Fight, Gang
from protocol.rules.search.fighter import Fighter
from protocol.rules.timing import FIRST, REGULAR
from protocol.text.keywords import Traits, traits_of

MAX_CREATURES = 2000
SAMPLED_PAIRS = 60

_FIGHT_STEPS = 5000
_MOST_PLAYED = 2**18

Shares = Mapping[Result, float]
Role = Literal["Attacking", "Blocking"]
ROLES: tuple[Role, ...] = ("Attacking", "Blocking")


class DoubleBlock(NamedTuple):
    """Any creature of `first` with any of `second`, given by position. The two may be the same group."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    kills: bool
    """Whether the attacker dies, however it splits its damage."""
    lost: int
    """How many of the two blockers die."""


_played: dict[object, Result | None] = {}


def _fight(attacker: Body, blockers: Sequence[Body], steps: int) -> tuple[Fight, list[Gang]]:
    def fighter(body: Body, worth: int) -> Fighter:
        return Fighter(str(body), worth, Characteristics(), traits_of(body.abilities), *body[:3])

    pool = [fighter(body, 1) for body in blockers]
    budget = Budget("how these creatures fight", steps=steps)
    fight = Fight(fighter(attacker, ATTACKER_WORTH), pool, (FIRST, REGULAR), budget, triggers=True)
    return fight, [fight.gang_of(blocker) for blocker in pool]


def _deaths(fight: Fight, gang: Gang) -> tuple[bool, int]:
    """Whether the attacker dies, and how many blockers do."""
    best = min(fight.lines(gang, blocked=True), key=lambda line: line.material)
    return best.dies, ATTACKER_WORTH * best.dies - best.material


@lru_cache(maxsize=2**18)
def _clash(attacker: Body, blocker: Body) -> Result:
    try:
        fight, [gang] = _fight(attacker, [blocker], _FIGHT_STEPS)
        return Result.of(*_deaths(fight, gang))
    except Undecided:
        return Result.UNDECIDED


@lru_cache(maxsize=64)
def _double_clashes(attacker: Body, blockers: tuple[Body, ...]) -> list[tuple[bool, int]]:
    """The deaths for each pair of these bodies, in the order of `combinations_with_replacement`."""
    fight, gangs = _fight(attacker, blockers * 2, _FIGHT_STEPS * 1000)  # two copies of each
    return [_deaths(fight, fight.join(*pair)) for pair in combinations_with_replacement(gangs[: len(blockers)], 2)]


def _may_block(attacker: Look, blocker: Look, lands: frozenset[str]) -> bool:
    """Leaving aside how many others must block too."""
    choosy = attacker.traits.evasions or blocker.traits.limits
    return blocker.able and not (choosy and barriers(attacker.now, blocker.now, lands))


def _duel(attacker: Entrant, blocker: Entrant) -> Result:
    result: Result | None
    if not ((attacker.opening and blocker.opening) or attacker.bearing.rewrites or blocker.bearing.rewrites):
        result = Result.UNSETTLED
    elif not attacker.early.is_clear_of(blocker.early):
        result = _by_best_way(attacker, blocker) or _by_the_rules(attacker, blocker, blocked=False)
    elif attacker.possible and blocker.possible:
        blocked = attacker.strikes and blocker.strikes
        result = _by_looks(attacker, blocker) or _by_the_rules(attacker, blocker, blocked=blocked)
    else:
        result = None
    return result or _duel(_unaided(attacker), _unaided(blocker))


def _unaided(one: Entrant) -> Entrant:
    """For a fight in which its tricks cannot be played."""
    return entrant(one.contender._replace(tricks=()), one.attacks)


def _by_best_way(attacker: Entrant, blocker: Entrant) -> Result | None:
    """For an attacker whose choices touch only its own side. None unless looks decide, however it chooses."""
    results = []
    for way in attacker.ways:
        is_clear = way.strikes and blocker.possible and way.early.is_clear_of(blocker.early)
        if not (result := is_clear and _by_looks(way, blocker)):
            return None
        results.append(result)
    best = reduce(Result.or_better, results)
    return Result.SLIPS if Result.SLIPS in results and best not in UNKNOWN else best


def _by_looks(attacker: Entrant, blocker: Entrant) -> Result | None:
    """None if text has a say once damage is dealt."""
    if attacker.opening and blocker.opening and not attacker.opening.traits.may_attack:
        return Result.STAYS
    one, other = attacker.declaring, blocker.declaring
    if not (one and other):
        return Result.UNSETTLED
    is_clear = attacker.whole.is_clear_of(blocker.whole)
    if other.lost or not one.able:
        return Result.of(one.lost, other.lost) if is_clear else None
    if one.traits.minimum_blockers > 1 or other.traits.not_alone or not _may_block(one, other, blocker.lands):
        return Result.SLIPS
    one, other = attacker.striking, blocker.striking
    if not (one and other):
        return Result.UNSETTLED
    if not (one.able and other.able):
        return Result.of(one.lost, other.lost) if is_clear and not one.traits.flanking else None
    result = _clash(one.body_against(other), other.body_against(one))
    if is_clear:
        return result
    ours = attacker.surviving if result in (Result.BEATS, Result.BOUNCES) else attacker.whole
    theirs = blocker.surviving if result in (Result.LOSES, Result.BOUNCES) else blocker.whole
    return result if ours.is_clear_of(theirs) else None


def _by_the_rules(attacker: Entrant, blocker: Entrant, *, blocked: bool) -> Result | None:
    """None if a trick cannot be played."""
    pair = blocked, attacker.likeness(blocker, blocked=blocked), blocker.likeness(attacker, blocked=blocked)
    if pair not in _played:
        if len(_played) > _MOST_PLAYED:
            _played.clear()
        try:
            lands = attacker.minds_lands or blocker.minds_lands
            _played[pair] = result_of(staged(attacker.contender, blocker.contender, lands=lands))
        except Impossible:
            _played[pair] = None
    return _played[pair]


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
        self._row = lru_cache(2 * len(self.creatures) + 256)(lambda _: list[Result]())
        """An entrant's results so far."""

    @cached_property
    def _attackers(self) -> list[Entrant]:
        return [entrant(Contender(creature), True) for creature in self.creatures]

    @cached_property
    def _blockers(self) -> list[Entrant]:
        return [entrant(Contender(creature), False) for creature in self.creatures]

    def fight(self, creature: Creature | Contender, role: Role) -> Iterator[int]:
        """Work out what is left of its `results`, a fight at a time, with the number that are done."""
        one = entrant(Contender.of(creature), role == "Attacking")
        row, opponents = self._row(one), self._blockers if one.attacks else self._attackers
        while (done := len(row)) < len(opponents):
            row.append(_duel(one, opponents[done]) if one.attacks else _duel(opponents[done], one).reverse)
            yield done + 1

    def results(self, creature: Creature | Contender, role: Role) -> list[Result]:
        list(self.fight(creature, role))
        return self._row(entrant(Contender.of(creature), role == "Attacking")).copy()

    def attacking(self, creature: Creature | Contender) -> list[Result]:
        """How it fares when each of the field blocks it alone."""
        return self.results(creature, "Attacking")

    def blocking(self, creature: Creature | Contender) -> list[Result]:
        """How it fares when it alone blocks each of the field."""
        return self.results(creature, "Blocking")

    @cached_property
    def matrix(self) -> list[list[Result]]:
        """A row for each attacker and a column for each blocker, with the attacker's result."""
        return [self.attacking(creature) for creature in self.creatures]

    def table(self) -> Iterator[Row]:
        """A row for each pair."""
        yield "Attacker", "Blocker", "Result"
        names = [creature.name or str(creature) for creature in self.creatures]
        for attacker, row in zip(names, self.matrix, strict=True):
            yield from ((attacker, blocker, result.value) for blocker, result in zip(names, row, strict=True))

    def able_to_block(self, creature: Creature) -> list[bool | None]:
        """Whether each of the field could block it, given enough company. None where that is not known."""
        attacker = entrant(Contender(creature), True)

        def able(blocker: Entrant, alone: Result) -> bool | None:
            one, other = attacker.declaring, blocker.declaring
            if one and other and attacker.early.is_clear_of(blocker.early):
                return _may_block(one, other, blocker.lands)
            needs_company = one and other and (one.traits.minimum_blockers > 1 or other.traits.not_alone)
            return None if alone in UNKNOWN or needs_company else alone is not Result.SLIPS

        return list(map(able, self._blockers, self.attacking(creature), strict=True))

    @cached_property
    def _sociable(self) -> dict[int, tuple[Entrant, Look, Look]]:
        """The blockers that look the same beside any other, by position, with how they look."""
        done = frozenset[str]().union(*(blocker.whole.does for blocker in self._blockers))
        return {
            position: (blocker, blocker.declaring, blocker.striking)
            for position, blocker in enumerate(self._blockers)
            if blocker.declaring and blocker.striking and blocker.striking.able == blocker.declaring.able
            if blocker.bearing.is_solitary and blocker.whole.watches.isdisjoint(done)
        }

    def _partners(self, attacker: Entrant) -> dict[int, Body | None]:
        """The blockers of which any two can be judged by their looks, each with its body if it may block."""
        declaring, striking = attacker.declaring, attacker.striking
        if not (declaring and striking and striking.able and attacker.possible):
            return {}
        traits = declaring.traits
        takes_two = traits.minimum_blockers <= 2 <= (traits.maximum_blockers or 2)
        partners: dict[int, Body | None] = {}
        for position, (blocker, before, ready) in self._sociable.items():
            if attacker.whole.is_clear_of(blocker.whole):
                body = ready.body_against(striking)
                if striking.body_against(ready) != striking.body:
                    body = body._replace(abilities=(*body.abilities, "protection from everything"))
                partners[position] = body if takes_two and _may_block(declaring, before, blocker.lands) else None
        return partners

    def double_blocks(self, creature: Creature | Contender) -> list[DoubleBlock]:
        """Its legal blocks by two of the field, two copies of one card included.

        Those in which text ties the three together, or is unread, are left out.
        """
        attacker = entrant(Contender.of(creature), True, 2)
        groups: dict[Body, list[int]] = defaultdict(list)
        for position, body in self._partners(attacker).items():
            if body:
                groups[body].append(position)
        if not (attacker.striking and attacker.opening and attacker.opening.traits.may_attack):
            return []
        pairs = combinations_with_replacement(map(tuple, groups.values()), 2)
        deaths = _double_clashes(attacker.striking.body, tuple(groups))
        return [DoubleBlock(*pair, *died) for pair, died in zip(pairs, deaths, strict=True)]

    def against_pairs(self, creature: Creature | Contender, weights: Sequence[float]) -> Shares:
        """How it fares when two of the field, drawn by `weights`, block it together. The pairs left out are unknown."""
        attacker = entrant(Contender.of(creature), True, 2)
        if not attacker.striking:
            return {Result.UNSETTLED: 1}
        try:
            blocks = self.double_blocks(creature)
        except Undecided:
            return {Result.UNDECIDED: 1}
        weight_of = cache(lambda group: sum(weights[position] for position in group))
        odds: dict[Result, float] = defaultdict(float)
        for first, second, dies, kills in blocks:
            odds[Result.of(dies, kills)] += weight_of(first) * weight_of(second) * (1 if first is second else 2)
        judged = weight_of(tuple(self._partners(attacker))) ** 2
        read = weight_of(tuple(position for position, blocker in enumerate(self._blockers) if blocker.striking)) ** 2
        odds[Result.SLIPS] = round(judged - sum(odds.values()), 6)
        odds[Result.UNDECIDED] = round(read - judged, 6)
        odds[Result.UNSETTLED] = round(sum(weights) ** 2 - read, 6)
        return shares(odds.keys(), odds.values())

    def shares(self, creature: Creature | Contender, role: Role, weights: Sequence[float]) -> Shares:
        """How it fares in a role. It attacks into the fewest that may block it: for menace, pairs, and no more.

        If text leaves most pairs out of `against_pairs`, a seeded sample of all the pairs is played instead.
        """
        traits = role == "Attacking" and attacking_traits(creature)
        if not traits or traits.minimum_blockers <= 1:
            return shares(self.results(creature, role), weights)
        if traits.minimum_blockers > 2:
            return {Result.UNDECIDED: 1}
        if (found := self.against_pairs(creature, weights)).get(Result.UNDECIDED, 0) <= 0.5:
            return found
        drawn = Random(0).choices(self.creatures, weights, k=2 * SAMPLED_PAIRS)
        return shares(_against_each(Contender.of(creature), tuple(drawn)), [1] * SAMPLED_PAIRS)


@lru_cache(maxsize=256)
def _against_each(attacker: Contender, blockers: tuple[Creature, ...]) -> list[Result]:
    def result(pair: tuple[Creature, ...]) -> Result:
        try:
            return result_of(staged(attacker, *pair))
        except Impossible:
            return result_of(staged(attacker._replace(tricks=()), *pair))

    return list(map(result, batched(blockers, 2, strict=True)))


def attacking_traits(creature: Creature | Contender) -> Traits | None:
    """As it comes to be blocked, with what its own text gives it. None if it can't attack, or that is not known."""
    attacker = entrant(Contender.of(creature), True)
    if attacker.opening and attacker.declaring and attacker.opening.traits.may_attack:
        return attacker.declaring.traits
    return None


def needs_company(creature: Creature | Contender) -> bool:
    """Whether it attacks, and no creature may block it alone."""
    traits = attacking_traits(creature)
    return bool(traits and traits.minimum_blockers > 1)


def is_settled(creature: Creature) -> bool:
    """False if unread text comes into its fights before damage, whatever it meets."""
    return all(entrant(Contender(creature), attacks).striking for attacks in (True, False))


def keeps_to_itself(creature: Creature) -> bool:
    """Whether it is settled, and its text leaves the other side alone. Its fights are then quick to judge."""
    return is_settled(creature) and not any(entrant(Contender(creature), it).whole.entangled for it in (True, False))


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


def score(found: Shares) -> float | None:
    """The share of the known fights that are won, by a kill or by slipping past. A trade or a bounce is half."""
    wins, draws = rate(found, Result.BEATS, Result.SLIPS), rate(found, Result.TRADES, Result.BOUNCES)
    return None if wins is None or draws is None else wins + draws / 2
