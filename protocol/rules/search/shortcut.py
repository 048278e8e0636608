"""The shortcut for a combat whose fights are independent: the position as bare numbers, and its best splits.

It gives the same score as the general search, which a property test holds it to, and does so for gangs of hundreds.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from protocol.errors import Budget
from protocol.rules.play.layers import characteristics
from protocol.rules.play.position import COUNTER_OF, Position
from protocol.rules.play.state import State
from protocol.rules.score import Score
from protocol.rules.search.fight import NO_GANG, PLAYER, Attacked, Fight, Line, amounts_in
from protocol.rules.search.fighter import Fighter
from protocol.rules.search.independence import are_independent
from protocol.rules.search.totals import Total, totals
from protocol.rules.splitting import LegalSplits, Split, Splits
from protocol.rules.timing import FIRST, REGULAR, Step


@dataclass(frozen=True)
class Fights:
    attackers: Sequence[Fighter]
    blockers: Sequence[Fighter]
    targets: Mapping[str, Attacked]
    """By attacker, for those that attack a permanent."""
    so_far: Score
    ordered: bool

    @classmethod
    def at(cls, position: Position, blockers: Iterable[str]) -> Fights:
        now, attackers = characteristics(position), position.attackers
        permanents = {
            it.id: Attacked(
                it.id, it.kind, position.present(it.id) * position.objects[it.id].counters[COUNTER_OF[it.kind]]
            )
            for it in position.board.permanents
        }

        def fighter(id: str) -> Fighter:
            worth = position.board.cards[id].worth if id in position.board.cards else 0
            looks = now[id]._replace(text=(), changed_by=())
            return Fighter(id, worth, looks, looks.traits, looks.power, looks.toughness, position.objects[id].damage)

        return cls(
            [*map(fighter, attackers)],
            [*map(fighter, blockers)],
            {id: permanents[target] for id in attackers if (target := position.objects[id].attacking) in permanents},
            Score.of(position),
            position.board.rules == "ordered",
        )


def best_splits(
    state: State, given: Mapping[Step, Splits], merit: Callable[[Score], Score], budget: Budget
) -> Splits | None:
    """The attacker's best for each split that is still open in this step; None if the shortcut does not apply."""
    position, step = state.position, state.step
    blockers = [id for id, blocker in position.permanents() if blocker.blocking]
    if not (step and are_independent(position, frozenset((*position.attackers, *blockers)))):
        return None
    fights, open_splits = Fights.at(position, blockers), [id for id in state.due if id not in state.chosen]
    if not all(_strikes_as_printed(position, fighter) for fighter in (*fights.attackers, *fights.blockers)):
        return None
    later = given.get(REGULAR, {}) if step == FIRST else {}
    if any(id in open_splits or id in fights.targets for id in later):
        return None  # what is chosen now decides whether those are legal
    assert position.assignment
    now = {id: split for id, split in position.assignment.completed(state.chosen).items() if id not in open_splits}

    def tried(known: Mapping[Step, Splits]) -> list[Total]:
        return totals(fights.so_far, _lines(fights, position, known, budget), budget)

    # If there is no way to play the later splits they are illegal, which will come out when their step does.
    candidates = (tried({FIRST: now, REGULAR: later}) or tried({FIRST: now, REGULAR: {}})) if step == FIRST else []
    if any(total.ends_early for total in candidates):
        candidates = [total for total in tried({FIRST: now}) if total.ends_early]
    if not (candidates := candidates or tried({step: now})):
        return None
    plans = dict(min(candidates, key=lambda total: merit(total.score)).plans)
    return {
        id: _with_spare_damage(
            position.assignment.alone[id],
            {assignee or position.defending_player: amount for assignee, amount in amounts_in(plans[id]).items()},
        )
        for id in open_splits
    }


def _strikes_as_printed(position: Position, fighter: Fighter) -> bool:
    """False if it has gained or lost first strike since the first step began (510.4)."""
    return fighter.strikes(FIRST) == (fighter.id in position.first_strikers)


def _lines(
    fights: Fights, position: Position, known: Mapping[Step, Splits], budget: Budget
) -> dict[Attacked | None, dict[str, list[Line]]]:
    """Each attacker's lines through the steps of `known`, keeping to the splits in it."""
    blockers, gangs = {blocker.id: blocker for blocker in fights.blockers}, position.gangs
    lines: dict[Attacked | None, dict[str, list[Line]]] = {}
    for attacker in fights.attackers:
        id, target = attacker.id, fights.targets.get(attacker.id)
        members = [blockers[blocker] for blocker in gangs.get(id, ())]
        given = {
            step: {PLAYER if to == position.defending_player else to: amount for to, amount in splits[id].items()}
            for step, splits in known.items()
            if id in splits
        }
        fight = Fight(attacker, members, [*known], budget, target=target, ordered=fights.ordered, given=given)
        gang = reduce(fight.join, map(fight.gang_of, members), NO_GANG)
        lines.setdefault(target, {})[id] = fight.lines(gang, blocked=id in gangs)
    return lines


def _with_spare_damage(options: LegalSplits, planned: Split) -> Split:
    """A plan leaves out the damage that it has no use for, which goes on the blockers."""
    blockers = tuple(assignee for assignee in options.assignees if assignee.kind == "blocker")
    beyond = {assignee.id: planned.get(assignee.id, 0) for assignee in options.assignees[len(blockers) :]}
    return replace(options, total=options.total - sum(beyond.values()), assignees=blockers).filled(planned) | beyond
