"""The best block, its runners-up, and what each point of life costs.

"Best" is the greatest `Score` against the attacker's best splits and choices. Nobody plays a trick or activates an
ability. Where text that cannot be read could change the answer, each function here raises `Undecided`.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from time import perf_counter

from protocol.analysis.blocks.question import Question, best_reply
from protocol.analysis.blocks.search import Found
from protocol.errors import BadInput, Budget
from protocol.rules.board import Board
from protocol.rules.combat import Combat
from protocol.rules.constraints import Blocks
from protocol.rules.drawn import Drawn
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.score import Score
from protocol.rules.verdict import describe_blocks, listed

SECONDS = 10.0


@dataclass(frozen=True, repr=False)
class Solution(Drawn):
    """A block, and how it fares against the attacker's best splits."""

    board: Board
    blocks: Blocks
    score: Score
    assured_life: int
    """The least life that any split would leave: lower than `score.life` if the attacker prefers a kill."""
    proven: bool
    """False if time ran out, so that there may be a better one."""
    seconds: float = field(compare=False)
    combat: Combat = field(compare=False)
    """As blockers are about to be declared, after each player's best choices."""

    @cached_property
    def outcome(self) -> Outcome:
        return (self.combat if self.combat.over else self.combat.after(self.blocks)).finish()

    def given_up_by(self, other: Outcome) -> str:
        """What the block that led to `other` gives up against this one, in words."""
        best, score = self.score, other.score
        rival = "the best block" if self.proven else "the best block found"
        if score >= best:
            return f"This block is as good as {rival}."
        if best.survives and not score.survives:
            return f"This block loses the game, and {rival} survives at {best.life} life."
        differences = (
            (score.material - best.material, "material"),
            (score.life - best.life, "life"),
        )
        costs = [f"{-amount} {what}" for amount, what in differences if amount < 0]
        gains = [f"{amount} more {what}" for amount, what in differences if amount > 0]
        if (poison := best.poison_avoided - score.poison_avoided) > 0:
            costs.append(f"{poison} more poison")
        words = [f"Against {rival}, this one costs {listed(costs)}{f', and keeps {listed(gains)}' if gains else ''}."]
        for side, these, those, verb in (
            (self.board.blockers, other.dead, self.outcome.dead, "loses"),
            (self.board.attackers, self.outcome.dead, other.dead, "fails to kill"),
        ):
            if names := [self.board.names[card.id] for card in side if card.id in these and card.id not in those]:
                words.append(f"It {verb} {listed(names)}.")
        return " ".join(words)

    def __str__(self) -> str:
        fate = f"life {self.score.life}" if self.score.survives else "the defending player loses"
        doubt = "" if self.proven else "; not proven"
        doubt += "; its tricks left out" if isinstance(self.board, Scenario) and self.board.tricks else ""
        blocks = describe_blocks(self.blocks, self.combat.position.names)
        return f"{blocks} (material {self.score.material:+}, {fate}{doubt})"

    def _repr_html_(self) -> str:
        return replace(self.outcome, proven=self.proven and self.outcome.proven)._repr_html_()


def best_block(board: Board, *, min_life: int = 1, seconds: float = SECONDS) -> Solution:
    """The defender's best block; after `seconds`, the best found so far, marked unproven.

    With `min_life`, the best of those that keep that much whatever the attacker does. If none does, it is the best
    block outright: see its `assured_life`.
    """
    return best_blocks(board, 1, min_life=min_life, seconds=seconds)[0]


def best_block_from(combat: Combat, *, seconds: float = SECONDS) -> Solution:
    """As `best_block`, for a combat that is under way and has yet to see its blocks."""
    asking = _Asking(combat.position.board, seconds, combat)
    search = asking.question.search(keep=1)
    return asking.solution(search.best(1)[0], search.proven)


def best_blocks(board: Board, count: int = 5, *, min_life: int = 1, seconds: float = SECONDS) -> list[Solution]:
    """The best block and its runners-up, best first.

    Left out are blocks that only swap identical creatures or add a blocker to no purpose, and losing blocks
    where some block survives.
    """
    if count < 1:
        raise BadInput("ask for one block or more")
    asking = _Asking(board, seconds)
    search = asking.question.search(keep=count)
    return [asking.solution(found, search.proven) for found in search.best(max(min_life, 1))]


def frontier(board: Board, *, seconds: float = SECONDS) -> list[Solution]:
    """The blocks that no other beats in both material and assured life, from the most material to the most life.

    It is empty if no block survives. If time runs out, its last point is unproven and later ones may be missing.
    """
    asking = _Asking(board, seconds)
    points: list[Solution] = []
    while True:
        search = asking.question.search()
        search.surviving(points[-1].assured_life + 1 if points else 1)
        if not search.found:
            if not search.proven:
                points[-1:] = [
                    replace(points[-1], proven=False) if points else asking.solution(search.best()[0], False)
                ]
            return points
        point = asking.solution(search.found[0], search.proven)
        points = [*(earlier for earlier in points if earlier.score.material > point.score.material), point]


def declaring(board: Board, budget: Budget, start: Combat | None = None) -> tuple[Question, bool]:
    """The defender's question after each player's best choices before it, and whether those are proven best."""
    combat, proven = (start or Combat.start(board)).until_choice_or_blocks(), True
    if combat.awaits("choice"):
        combat, _, proven = best_reply(combat, budget.share(0.8))
    return Question(combat, budget), proven


class _Asking:
    def __init__(self, board: Board, seconds: float, start: Combat | None = None) -> None:
        self.board, self.start = board, perf_counter()
        self.question, self.proven = declaring(board, Budget("the best block", seconds=seconds), start)

    def solution(self, found: Found, proven: bool) -> Solution:
        proven, seconds = proven and self.proven, perf_counter() - self.start
        return Solution(
            self.board, found.blocks, found.score, found.assured_life, proven, seconds, self.question.combat
        )
