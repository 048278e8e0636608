"""The attacker's questions: is this attack lethal, and which attack is best?

These look at one combat only. What staying home is worth on the next turn does not count.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from time import perf_counter

from protocol.analysis.muster import Listings, Muster
from protocol.analysis.search import Search
from protocol.analysis.solver import SECONDS, Solution
from protocol.analysis.twins import twins_among
from protocol.errors import Budget
from protocol.rules.best_split import Score
from protocol.rules.board import Board
from protocol.rules.combat import Combat
from protocol.rules.creature import Creature
from protocol.rules.verdict import listed


@dataclass(frozen=True, repr=False)
class BestAttack:
    """The attackers to send, and the defender's best reply to them."""

    attackers: tuple[str, ...]
    reply: Solution
    proven: bool

    def __repr__(self) -> str:
        names = listed([self.reply.board.names[id] for id in self.attackers], most=12)
        advice = f"Attack with {names}. The best reply: {self.reply}." if names else "No attack gains anything."
        return f"{advice} This weighs this combat only{'' if self.proven else ', and is not proven'}."


def is_lethal(board: Board, *, seconds: float = SECONDS) -> bool | None:
    """Whether the attack wins through every legal block; None if time ran out first."""
    budget = Budget("whether the attack is lethal", seconds=seconds)
    any_survival = Score(True, -(2**63), 0, 0)
    search = Search(Muster(board, budget), budget, enough=any_survival)
    search.surviving()
    return False if search.found else search.proven or None


def best_attack(board: Board, *, seconds: float = SECONDS) -> BestAttack:
    """Which of the board's attackers to send, each at its stated target, against the best blocks.

    Among equals it sends the fewest. Creatures with defender stay home.
    """
    *_, best = _better_attacks(board, seconds)
    return best


def stalled(board: Board, *, seconds: float = SECONDS) -> bool | None:
    """Whether no attack gains anything against the best blocks; None if time ran out first."""
    best = next(_better_attacks(board, seconds))
    return False if best.attackers else best.proven or None


def _better_attacks(board: Board, seconds: float) -> Iterator[BestAttack]:
    """Each attack that is sure to beat those before it and staying home; then the last again, with its proof."""
    start, budget = perf_counter(), Budget("the best attack", seconds=seconds)
    peace = Board.read({field: getattr(board, field) for field in Board.model_fields} | {"attackers": ()})
    score = Combat.after_blocks(peace, {}).finish().score
    best = BestAttack((), Solution(peace, {}, score, score.life, True, 0), proven=False)
    listings: Listings = {}
    for attackers in _attacks(board):
        muster = Muster(peace.replace(attackers=attackers), budget, listings)
        # One reply as good as the last attack's refutes this attack; it takes a better one if this sends fewer.
        score = best.reply.score
        fewer = len(attackers) < len(best.attackers)
        search = Search(muster, budget, enough=score._replace(poison_avoided=score.poison_avoided + fewer))
        search.surviving()
        if not search.found:
            search.losing()
        if not search.proven:
            break
        if not search.satisfied:
            [found] = search.found
            reply = Solution(muster.board, found.blocks, found.score, found.assured_life, True, perf_counter() - start)
            best = BestAttack(tuple(attacker.id for attacker in attackers), reply, proven=False)
            yield best
    else:
        best = replace(best, proven=True)
    yield best


def _attacks(board: Board) -> Iterator[list[Creature]]:
    """Every attack but the empty one, up to twins. Those that keep the last few creatures home come first."""
    kinds = twins_among(attacker for attacker in board.attackers if not attacker.traits.defender)
    kinds = sorted(kinds, key=lambda twins: (not twins[0].traits.evasions, -twins[0].toughness))
    for numbers in product(*(range(len(twins), -1, -1) for twins in kinds)):
        sent = {twin.id for twins, number in zip(kinds, numbers, strict=True) for twin in twins[:number]}
        if sent:
            yield [attacker for attacker in board.attackers if attacker.id in sent]
