"""The choice of a block, divided into cases in which its score is a sum.

Given the blocks, each attacker's fight is independent but for a few sums. So a block packs gangs, and its score
adds up over them, once we fix the two things that do not add up. Each way to fix them is a *case*:

- when the game ends, if it does. The sums of life and poison become limits;
- for each permanent, whether it is lost whole or loses just the damage that it takes.

A case scores a gang by a *hope*: a result that the attacker can surely hold the defender to. That is exact
unless the attacker's best line depends on its other fights, and the search checks each block that it finds.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from protocol.analysis.gangs import Defence
from protocol.analysis.muster import Front, Muster
from protocol.rules.fight import Line
from protocol.rules.fighter import FATAL_POISON, FIRST


class Outlook(NamedTuple):
    """One gang in one case."""

    hopes: Sequence[Line]
    """The defender fares no better than in the best of these."""
    loads: tuple[int, ...]


class Case(NamedTuple):
    outlook: Callable[[Front, Defence], Outlook]
    limits: tuple[int, ...]
    """The most that the gangs' loads may add up to."""


def surviving(muster: Muster, min_life: int) -> Case:
    """The defender is alive after each step, and ends with `min_life` or more, whatever the attacker does."""

    def outlook(front: Front, defence: Defence) -> Outlook:
        lines = _playable(front, defence.lines)
        if len(lines) == 1:
            [line] = lines
            return Outlook(lines, (defence.afflicted, -line.first_life, -line.life, line.poison))
        best = min(lines, key=lambda line: (line.material - line.wear, line.life, -line.poison))
        first_loss, loss, poison = zip(*((-line.first_life, -line.life, line.poison) for line in lines), strict=True)
        return Outlook((best,), (defence.afflicted, max(first_loss), max(loss), max(poison)))

    life, poison = _room(muster)
    return Case(outlook, (life, life, life + 1 - min_life, poison))


def may_end_early(muster: Muster) -> bool:
    """Whether some block, useful or not, might end the game before the last step.

    Only a block trigger can make a blocked attacker hurt the player more than an unblocked one.
    """
    traits = [attacker.traits for attacker in muster.board.attackers]
    return any(each.afflict or each.bushido or each.rampage for each in traits) or any(losing_early(muster))


def losing_early(muster: Muster) -> Iterator[Case]:
    """The game ends before the last step: to afflict, or to life or poison in the first step."""
    life, poison = _room(muster)

    def to_afflict(front: Front, defence: Defence) -> Outlook:
        return Outlook(muster.lines(front, defence.members, ()), (-defence.afflicted,))

    def to_first_strike(aim: Callable[[Line], int], front: Front, defence: Defence) -> Outlook:
        lines = muster.lines(front, defence.members, (FIRST,))
        return Outlook(_winning(front, lines, aim), (defence.afflicted, min(map(aim, lines))))

    def most(harm: Callable[[Defence, Line], int]) -> int:
        worst = (max(harm(each, line) for each in front.defences for line in each.lines) for front in muster.fronts)
        return sum(len(front.attackers) * each for front, each in zip(muster.fronts, worst, strict=True))

    if most(lambda defence, _: defence.afflicted) > life:
        yield Case(to_afflict, (-life - 1,))
    if most(lambda _, line: -line.first_life) > life:
        yield Case(partial(to_first_strike, _life), (life, -life - 1))
    if most(lambda _, line: line.first_poison) > poison:
        yield Case(partial(to_first_strike, _poison), (life, -poison - 1))


def losing_late(muster: Muster) -> Case:
    """The attacker wins, and cannot do so before the last step."""

    def outlook(front: Front, defence: Defence) -> Outlook:
        lines = _playable(front, defence.lines)
        loads = defence.afflicted, max(-line.first_life for line in lines), max(line.first_poison for line in lines)
        return Outlook(_winning(front, defence.lines, _life, _poison), loads)

    life, poison = _room(muster)
    return Case(outlook, (life, life, poison))


def _life(line: Line) -> int:
    return line.life


def _poison(line: Line) -> int:
    return -line.poison


def _winning(front: Front, lines: Sequence[Line], *aims: Callable[[Line], int]) -> Sequence[Line]:
    """Going all out for life or for poison wins if anything does; but at a permanent, any line may be needed."""
    return lines if front.target else [min(lines, key=lambda line: (aim(line), *line.merits)) for aim in aims]


def _room(muster: Muster) -> tuple[int, int]:
    """The life that the defender can lose, and the poison that they can take, and live."""
    defender = muster.board.defending_player
    return defender.life - 1, FATAL_POISON - 1 - defender.poison


def _playable(front: Front, lines: list[Line]) -> list[Line]:
    target = front.target
    return [line for line in lines if line.needs_no_help(target.counters)] if target else lines
