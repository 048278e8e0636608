"""A creature at its best: with its conditions met, and each of its pumps activated once where that helps."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from protocol.analysis.duels import ITSELF, Contender, Result
from protocol.analysis.entrants import entrant
from protocol.analysis.matchups import Matchups, Role, Shares, needs_company, score, shares
from protocol.rules.creature import Creature
from protocol.rules.timing import Moment
from protocol.rules.trick import Trick
from protocol.text.abilities import Activated, Apply, Do, Line, PutCounters, parts_of

_MOMENTS: tuple[Moment, ...] = ("beforeBlocks", "afterBlocks")


@lru_cache(maxsize=4096)
def at_its_best(creature: Creature, role: Role) -> Contender | None:
    """None if it has no switch or pump that changes it in this role."""
    attacks, printed = role == "Attacking", Contender(creature)

    def is_changed(before: Contender, after: Contender) -> bool:
        was, now = entrant(before, attacks), entrant(after, attacks)
        if not (now.possible and now.striking and now.striking.able):
            return now.possible and after.met and not before.met and was.striking != now.striking
        return now.whole.entangled or (was.opening, was.declaring, was.striking) != (
            now.opening,
            now.declaring,
            now.striking,
        )

    best = printed._replace(met=any(line.has_switch and line.bears_on_combat for line in creature.lines))
    for line in filter(_is_a_pump, creature.lines):
        for when, targets in product(_MOMENTS, ((ITSELF,), ())):
            pump = Trick(name=creature.name, text=line.text, source=ITSELF, targets=targets, when=when)
            if is_changed(best, pumped := best._replace(tricks=(*best.tricks, pump))):
                best = pumped
                break
    return best if best != printed and is_changed(printed, best) else None


def _is_a_pump(line: Line) -> bool:
    match line.abilities:
        case [Activated(effects=effects)] if not line.unread:
            parts = parts_of(effects)
            return any(
                isinstance(it, Apply | PutCounters) or (isinstance(it, Do) and it.verb == "regenerate") for it in parts
            )
    return False


def best_results(field: Matchups, creature: Creature, role: Role) -> list[Result] | None:
    """Against each of the field, the better of how it fares as printed and at its best."""
    if not (best := at_its_best(creature, role)):
        return None
    return list(map(Result.or_better, field.results(creature, role), field.results(best, role), strict=True))


def best_shares(field: Matchups, creature: Creature, role: Role, weights: Sequence[float]) -> Shares | None:
    if not (best := at_its_best(creature, role)):
        return None
    if role == "Attacking" and (needs_company(creature) or needs_company(best)):
        found = (field.shares(contender, role, weights) for contender in (best, creature))
        return max(found, key=lambda it: 1 if (known := score(it)) is None else known)
    return shares(best_results(field, creature, role) or (), weights)
