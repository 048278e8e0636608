"""509.1c: the most requirements that can be met without breaking a restriction.

Were it not for minimums ("two blockers or none") and "can't block alone", this would be an assignment
problem: seat each blocker at an attacker or at home. So we solve that easier problem, paying for a
must-be-blocked attacker in instalments, one for each blocker of its minimum. If the answer happens to obey
every restriction, it is the best. If not, it still bounds the best, sending the offenders home gives
something to beat, and we branch on what it broke: the attacker gets its full minimum or nobody; the lone
blocker gets company or stays home.

The same search finds the legal block nearest to a given one, with closeness as a tie-break.
"""

from collections.abc import Iterator, Mapping
from math import lcm
from typing import NamedTuple

from protocol.errors import Budget
from protocol.rules.constraints import Constraints
from protocol.rules.search.matching import best_seating

type Seating = Mapping[str, str]
"""Each blocker's one attacker."""
type Pins = Mapping[str, str | None]
"""Blockers whose choice is already made; None stays home."""


class _Branch(NamedTuple):
    pins: Pins
    manned: frozenset[str] = frozenset()  # attackers that get their minimum
    ignored: frozenset[str] = frozenset()  # attackers that get nobody
    drafted: frozenset[str] = frozenset()  # blockers that block something


def better_seatings(
    rules: Constraints, budget: Budget, meeting: int, near: Seating | None, pins: Pins
) -> Iterator[dict[str, str]]:
    """As `several.better_blocks`, where each creature blocks one attacker at most."""

    def kept(blocks: Seating) -> int:
        return 0 if near is None else sum(blocks.get(blocker) == near.get(blocker) for blocker in rules.blockers)

    everyone = len(rules.blockers) if near is not None else 0
    best = (meeting, -1.0)
    branches = [(_Branch(pins), (float("inf"), 0))]
    while branches:
        branch, bound = branches.pop()
        if bound <= best or not (relaxed := _relax(rules, branch, near, budget)):
            continue
        blocks, met, part_met = relaxed
        bound = (met, everyone if part_met else kept(blocks))
        undermanned = rules.wrong_sizes(blocks)
        repaired = {blocker: attacker for blocker, attacker in blocks.items() if attacker not in undermanned}
        obeys = not rules.lonely(repaired) and all(repaired.get(blocker) == pin for blocker, pin in branch.pins.items())
        withdraws = 0.5 if near and undermanned else 0  # on a tie, a user's gang is completed, not sent home
        merit = rules.met_by(repaired), kept(repaired) - withdraws
        if obeys and merit > best:
            best = merit
            yield repaired
        if undermanned:
            branches += [(child, bound) for child in _man_or_ignore(rules, branch, undermanned[0], near)]
        elif rules.lonely(blocks):
            branches += [(child, bound) for child in _join_or_bench(rules, branch, *blocks)]


def _man_or_ignore(rules: Constraints, branch: _Branch, attacker: str, near: Seating | None) -> list[_Branch]:
    """Manning an attacker's twin in its place would be no different, so twins are ignored together."""
    distinct = {*(near or {}).values(), *branch.pins.values(), *branch.manned}
    twins = {attacker}
    if attacker not in distinct:
        twins |= {other for other, attack in rules.attacks.items() if attack == rules.attacks[attacker]} - distinct
    return [
        branch._replace(ignored=branch.ignored | twins),
        branch._replace(manned=branch.manned | {attacker}),
    ]


def _join_or_bench(rules: Constraints, branch: _Branch, loner: str) -> list[_Branch]:
    others = (other for other in reversed(rules.blockers) if other != loner)
    joined = [branch._replace(drafted=frozenset((loner, other))) for other in others]
    return joined if loner in branch.pins else [branch._replace(pins={**branch.pins, loner: None}), *joined]


def _relax(
    rules: Constraints, branch: _Branch, near: Seating | None, budget: Budget
) -> tuple[dict[str, str], int, int] | None:
    """The best seating, the requirements it meets, and the fraction of one more; None if there is none."""
    attacks = {id: attack for id, attack in rules.attacks.items() if attack.most and id not in branch.ignored}
    whole = lcm(*(attack.minimum for attack in attacks.values())) * (len(rules.blockers) + 1)
    heaviest = max((it.must_be_blocked + it.lure + len(it.called) for it in attacks.values()), default=0)
    forced = whole * ((heaviest + 2) * (len(rules.blockers) + 1) + sum(rules.must_block.values()))  # outweighs all else

    seats: list[str | None] = []
    bonuses: dict[str, dict[int, int]] = {id: {} for id in attacks}
    unlimited = {id for id, attack in attacks.items() if attack.most == len(attack.able)}
    for id, attack in attacks.items():
        bonus = whole * attack.must_be_blocked // attack.minimum + forced * (id in branch.manned)
        for place in range((attack.minimum if bonus else 0) if id in unlimited else attack.most):
            bonuses[id][len(seats)] = bonus if place < attack.minimum else 0
            seats.append(id)

    gains = []
    for blocker in rules.blockers:
        pinned = blocker in branch.pins
        pin = branch.pins.get(blocker)
        stays = near is not None and blocker not in near
        own_gain = -forced * (len(seats) + 2) if pin or blocker in branch.drafted else int(stays)
        own_seat: str | None = None
        choices = {}
        for id, attack in attacks.items():
            if blocker in attack.able and (not pinned or pin == id):
                gain = whole * rules.met_by_pair(blocker, id) + (near is not None and near.get(blocker) == id)
                for seat, bonus in bonuses[id].items():
                    choices[seat] = gain + bonus
                if id in unlimited and gain > own_gain:
                    own_gain, own_seat = gain, id
        budget.spend(len(attacks) + 1)
        gains.append(choices | {len(seats): own_gain})
        seats.append(own_seat)

    seating = best_seating(gains, budget)
    blocks = {blocker: at for blocker, seat in zip(rules.blockers, seating, strict=True) if (at := seats[seat])}
    total = sum(choices[seat] for choices, seat in zip(gains, seating, strict=True))
    total -= forced * sum(rules.attacks[id].minimum for id in branch.manned)
    if total < 0:
        return None
    return blocks, total // whole, total % whole // (len(rules.blockers) + 1)
