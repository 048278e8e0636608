"""The search for the best blocks on one board."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from protocol.analysis.cases import Case, losing_early, losing_late, may_end_early, surviving
from protocol.analysis.columns import Packing, as_packings
from protocol.analysis.muster import Muster, Picks
from protocol.analysis.packing import hopeful_columns, packings
from protocol.errors import Budget, Undecided
from protocol.rules.best_split import Score
from protocol.rules.combat import Combat


class Found(NamedTuple):
    score: Score
    assured_life: int
    """The least life that any split would leave."""
    blocks: dict[str, str]


class Search:
    """Keeps the `keep` best blocks seen so far. `proven` stays true until something is left unsearched."""

    def __init__(self, muster: Muster, budget: Budget, *, keep: int = 1, enough: Score | None = None) -> None:
        """The search stops early at a block that scores `enough`."""
        self.muster, self.budget, self.keep, self.enough = muster, budget, keep, enough
        self.found: list[Found] = []
        self._finished = True

    @property
    def proven(self) -> bool:
        return self._finished and self.muster.complete

    @property
    def satisfied(self) -> bool:
        return bool(self.found and self.enough and self.found[0].score >= self.enough)

    def surviving(self, min_life: int = 1) -> None:
        """Search the blocks that keep `min_life` whatever the attacker does."""
        case = surviving(self.muster, min_life)
        self._through([case], min_life)
        if self._take_up_prospects(case):
            self._through([case], min_life)

    def losing(self) -> None:
        """Search all blocks, on a board where none survives."""
        self.muster.take_up_all()
        self._through([losing_late(self.muster), *losing_early(self.muster)], None)
        if self.proven and not self.satisfied and may_end_early(self.muster):
            self.muster = Muster(self.muster.board, self.budget, thorough=True)
            self._through([losing_late(self.muster), *losing_early(self.muster)], None)

    def _through(self, cases: Iterable[Case], min_life: int | None) -> None:
        try:
            for case in cases:
                for packing in as_packings(self.muster, case, self.budget):
                    self._within(packing, min_life)
                    if self.satisfied:
                        return
        except Undecided:
            self._finished = False

    def _take_up_prospects(self, case: Case) -> bool:
        """List on from each gang that was put off and might beat what we have. Says whether there was one."""
        grew = False
        try:
            while self.proven and not self.satisfied and any(prospects := self.muster.prospects()):
                picks = [
                    packing.picks[column.items]
                    for packing in as_packings(self.muster, case, self.budget, prospects)
                    for column in hopeful_columns(
                        packing.columns, packing.room, packing.unit, self._to_beat(packing), self.budget
                    )
                ]
                if not self.muster.take_up(picks):
                    break
                grew = True
        except Undecided:
            self._finished = False
        return grew

    def _to_beat(self, packing: Packing) -> int:
        return packing.gain_of(self.found[-1].score) if len(self.found) == self.keep else packing.least - 1

    def _within(self, packing: Packing, min_life: int | None) -> None:
        to_beat = partial(self._to_beat, packing)
        rows = len(self.muster.kinds) + len(self.muster.fronts)
        for columns in packings(packing.columns, packing.room, packing.unit, to_beat, self.budget):
            picks = [packing.picks[tuple(row for row in column.items if row < rows)] for column in columns]
            found = self._judge(picks, min_life)
            if found and found not in self.found:
                self.found = sorted([*self.found, found], key=lambda each: each.score, reverse=True)[: self.keep]
                if self.satisfied:
                    return

    def _judge(self, picks: Picks, min_life: int | None) -> Found | None:
        """What the rules make of a block, if it is legal and keeps the life asked for."""
        muster = self.muster
        blocks = muster.blocks(picks)
        if muster.rules.lonely(blocks):
            return None
        if min_life is None:
            score = Combat.after_blocks(muster.board, blocks).finish().score
            return Found(score, score.life, blocks)
        choices = muster.choices(picks, self.budget)
        score, assured_life = min(choice.score for choice in choices), min(choice.life for choice in choices)
        if not score.survives or assured_life < min_life or any(choice.ends_early for choice in choices):
            return None
        return Found(score, assured_life, blocks)
