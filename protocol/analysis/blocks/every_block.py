"""The best blocks for any mechanic: play each legal one out with the general search."""

from collections.abc import Iterable, Iterator

from protocol.analysis.blocks.search import BlockSearch, Found
from protocol.errors import Budget
from protocol.rules.combat import Combat
from protocol.rules.constraints import Blocked, Blocks
from protocol.rules.score import Score
from protocol.rules.search.general import Search

ANY_LOSS = Score(True, -(2**63), 0, 0)
"""Below every score that survives, and above every other."""


class EveryBlock(BlockSearch):
    """A good block found early cuts the others short, and is what we have if time runs out. So `guesses` go first."""

    def __init__(
        self, combat: Combat, budget: Budget, keep: int, enough: Score | None, guesses: Iterable[Blocks]
    ) -> None:
        super().__init__(combat, budget, keep, enough)
        self._guesses = [blocks for blocks in guesses if blocks in combat.legal_blocks]

    def surviving(self, min_life: int = 1) -> None:
        self._through(min_life)

    def losing(self) -> None:
        self._through(None)

    def _through(self, min_life: int | None) -> None:
        tried: set[frozenset[tuple[str, Blocked]]] = set()
        for blocks in self._candidates():
            if (key := frozenset(blocks.items())) not in tried:
                tried.add(key)
                self._try(blocks, min_life)
            if self.satisfied:
                return
            if not self.budget.has_time:
                self.proven = False
                return

    def _candidates(self) -> Iterator[Blocks]:
        """The guesses; then whatever is one change from the best so far, while that helps; and then all."""
        legal, climbed = self.combat.legal_blocks, None
        yield from self._guesses
        while self.found and self.found[0] is not climbed:
            climbed = self.found[0]
            for blocker in legal.blockers:
                others: dict[str, Blocked] = {id: it for id, it in climbed.blocks.items() if id != blocker}
                nearby = (others | {blocker: way} if way else others for way in legal.ways(blocker))
                yield from filter(legal.__contains__, nearby)
        yield from [{}] if self.combat.over else legal

    def _try(self, blocks: Blocks, min_life: int | None) -> None:
        floor = self.to_beat or (min_life and ANY_LOSS) or None
        blocked = self.combat if self.combat.over else self.combat.after(blocks)
        end = Search(budget=self.budget).end_of(blocked, floor)
        score = Score.of(end.position)
        if not end.proven:  # the attacker might do better, so this score is not to be trusted
            self.proven = False
        elif not (floor and score <= floor) and all(score != found.score for found in self.found):
            life = self._assured_life(blocked) if score.survives else score.life
            if not min_life or life >= min_life:
                ordered = {id: blocks[id] for id in self.combat.legal_blocks.blockers if id in blocks}
                self.offer(Found(score, life, ordered))

    def _assured_life(self, blocked: Combat) -> int:
        end = Search(merit=lambda score: score._replace(material=0)).end_of(blocked)
        self.proven &= end.proven
        return Score.of(end.position).life
