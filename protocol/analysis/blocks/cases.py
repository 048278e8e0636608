"""The choice of a block, divided into cases in which its score is a sum.

Given the blocks, each attacker's fight is independent but for a few sums. So a block packs gangs, and its score
adds up over them, once we fix the two things that do not add up. Each way to fix them is a *case*:

- when the game ends, if it does. The sums of life and poison become limits;
- for each permanent, whether it is lost whole or loses just the damage that it takes.

A case scores a gang by a *bound*: a result that the attacker can surely hold the defender to. That is exact
unless the attacker's best line depends on its other fights, and the search checks each block that it finds.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from protocol.analysis.blocks.gangs import Defence
from protocol.analysis.blocks.lineup import AttackerKind, Lineup
from protocol.rules.board import FATAL_POISON
from protocol.rules.search.fight import Line
from protocol.rules.timing import FIRST


class Estimate(NamedTuple):
    """One gang in one case."""

    bounds: Sequence[Line]
    """The defender fares no better than in the best of these."""
    loads: tuple[int, ...]


class Case(NamedTuple):
    estimate: Callable[[AttackerKind, Defence], Estimate]
    limits: tuple[int, ...]
    """The most that the gangs' loads may add up to."""


def surviving(lineup: Lineup, min_life: int) -> Case:
    """The defender is alive after each step, and ends with `min_life` or more, whatever the attacker does."""

    def estimate(attacker: AttackerKind, defence: Defence) -> Estimate:
        lines = _playable(attacker, defence.lines)
        if len(lines) == 1:
            [line] = lines
            return Estimate(lines, (defence.afflicted, -line.first_life, -line.life, line.poison))
        best = min(lines, key=lambda line: (line.material - line.wear.in_all, line.life, -line.poison))
        first_loss, loss, poison = zip(*((-line.first_life, -line.life, line.poison) for line in lines), strict=True)
        return Estimate((best,), (defence.afflicted, max(first_loss), max(loss), max(poison)))

    life, poison = _room(lineup)
    return Case(estimate, (life, life, life + 1 - min_life, poison))


def may_end_early(lineup: Lineup) -> bool:
    """Whether some block, useful or not, might end the game before the last step.

    Only a block trigger can make a blocked attacker hurt the player more than an unblocked one.
    """
    traits = [attacker.traits for attacker in lineup.fights.attackers]
    return any(it.afflict or it.bushido or it.rampage for it in traits) or any(losing_early(lineup))


def losing_early(lineup: Lineup) -> Iterator[Case]:
    """The game ends before the last step: to afflict, or to life or poison in the first step."""
    life, poison = _room(lineup)

    def to_afflict(attacker: AttackerKind, defence: Defence) -> Estimate:
        return Estimate(lineup.lines(attacker, defence.members, ()), (-defence.afflicted,))

    def to_first_strike(aim: Callable[[Line], int], attacker: AttackerKind, defence: Defence) -> Estimate:
        lines = lineup.lines(attacker, defence.members, (FIRST,))
        return Estimate(_winning(attacker, lines, aim), (defence.afflicted, min(map(aim, lines))))

    def most(harm: Callable[[Defence, Line], int]) -> int:
        worst = (
            max(harm(defence, line) for defence in attacker.defences for line in defence.lines)
            for attacker in lineup.attacker_kinds
        )
        return sum(len(attacker.twins) * harmed for attacker, harmed in zip(lineup.attacker_kinds, worst, strict=True))

    if most(lambda defence, _: defence.afflicted) > life:
        yield Case(to_afflict, (-life - 1,))
    if most(lambda _, line: -line.first_life) > life:
        yield Case(partial(to_first_strike, _life), (life, -life - 1))
    if most(lambda _, line: line.first_poison) > poison:
        yield Case(partial(to_first_strike, _poison), (life, -poison - 1))


def losing_late(lineup: Lineup) -> Case:
    """The attacker wins, and cannot do so before the last step."""

    def estimate(attacker: AttackerKind, defence: Defence) -> Estimate:
        lines = _playable(attacker, defence.lines)
        loads = defence.afflicted, max(-line.first_life for line in lines), max(line.first_poison for line in lines)
        return Estimate(_winning(attacker, defence.lines, _life, _poison), loads)

    life, poison = _room(lineup)
    return Case(estimate, (life, life, poison))


def _life(line: Line) -> int:
    return line.life


def _poison(line: Line) -> int:
    return -line.poison


def _winning(attacker: AttackerKind, lines: Sequence[Line], *aims: Callable[[Line], int]) -> Sequence[Line]:
    """Going all out for life or for poison wins if anything does; but at a permanent, any line may be needed."""
    return lines if attacker.target else [min(lines, key=lambda line: (aim(line), *line.merits)) for aim in aims]


def _room(lineup: Lineup) -> tuple[int, int]:
    """The life that the defender can lose, and the poison that they can take, and live."""
    so_far = lineup.fights.so_far
    return so_far.life - 1, FATAL_POISON - 1 + so_far.poison_avoided


def _playable(attacker: AttackerKind, lines: list[Line]) -> list[Line]:
    """Those that are legal whatever other attackers do to the attacked permanent."""
    target = attacker.target
    return [line for line in lines if line.wear.bears_out(target.counters)] if target else lines
