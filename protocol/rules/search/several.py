"""509.1c where some creature may block several attackers.

Each way in which such creatures could block is tried in turn. A stand-in is pinned to each attacker that they block,
which leaves the ordinary problem of `requirements`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from protocol.errors import Budget, Undecided
from protocol.rules.constraints import Blocked, Blocks, Constraints, blocks_of, each_of
from protocol.rules.search.requirements import better_seatings

type Pins = Mapping[str, Blocked | None]
"""Blockers whose choice is already made; None stays home."""


def better_blocks(
    rules: Constraints, budget: Budget, *, meeting: int = 0, near: Blocks | None = None, pins: Pins | None = None
) -> Iterator[Blocks]:
    """Ever better declarations that obey every restriction and meet at least `meeting` requirements.

    The last meets the most requirements and, among such, changes the fewest blockers from `near`.
    """
    near_one = None if near is None else {blocker: each_of(blocked)[0] for blocker, blocked in near.items()}
    best = meeting, -1
    for all_pins in _pinning([*rules.capacity], rules, pins or {}):
        budget.spend(len(rules.attacks))
        simpler, simple_pins, owners = _with_stand_ins(rules, all_pins)
        for seating in better_seatings(simpler, budget, best[0], near_one, simple_pins):
            blocks = blocks_of((owners.get(blocker, blocker), attacker) for blocker, attacker in seating.items())
            if rules.lonely(blocks):  # the stand-ins kept each other company
                raise Undecided("We could not decide for a creature that blocks several, and can't block alone.")
            kept = 0 if near is None else sum(blocks.get(blocker) == near.get(blocker) for blocker in rules.blockers)
            if not rules.capacity or (rules.met_by(blocks), kept) > best:
                best = rules.met_by(blocks), kept
                yield blocks


def _pinning(blockers: list[str], rules: Constraints, pins: Pins) -> Iterator[Pins]:
    """`pins`, with each way for the blockers to be pinned too."""
    if unpinned := [blocker for blocker in blockers if blocker not in pins]:
        for way in rules.ways(unpinned[0]):
            yield from _pinning(unpinned[1:], rules, {**pins, unpinned[0]: way})
    else:
        yield pins


def _with_stand_ins(rules: Constraints, pins: Pins) -> tuple[Constraints, dict[str, str | None], dict[str, str]]:
    """Constraints and pins in which each creature blocks one attacker at most, and whom each stand-in stands for."""
    attacks, simple_pins, owners = dict(rules.attacks), dict[str, str | None](), {}
    for blocker, blocked in pins.items():
        simple_pins[blocker], *more = each_of(blocked) or [None]
        for attacker in filter(None, more):
            stand_in, attack = f"{blocker}\0{attacker}", attacks[attacker]
            called = attack.called + (stand_in,) * attack.called.count(blocker)
            attacks[attacker] = replace(attack, able=attack.able | {stand_in}, called=called)
            simple_pins[stand_in], owners[stand_in] = attacker, blocker
    return Constraints(attacks, (*rules.blockers, *owners), rules.must_block, rules.not_alone), simple_pins, owners
