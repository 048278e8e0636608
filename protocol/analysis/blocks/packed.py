"""The best blocks where fights are independent: pack the useful gangs, and check each block that comes of it."""

from collections.abc import Iterable
from functools import partial

from protocol.analysis.blocks.cases import Case, losing_early, losing_late, may_end_early, surviving
from protocol.analysis.blocks.columns import Packing, as_packings
from protocol.analysis.blocks.lineup import Lineup, Picks
from protocol.analysis.blocks.search import BlockSearch, Found
from protocol.analysis.packing.branching import hopeful_columns, packings
from protocol.errors import Budget, Undecided
from protocol.rules.combat import Combat
from protocol.rules.score import Score


class Packed(BlockSearch):
    def __init__(self, combat: Combat, budget: Budget, keep: int, enough: Score | None, lineup: Lineup) -> None:
        super().__init__(combat, budget, keep, enough)
        self.lineup = lineup

    def surviving(self, min_life: int = 1) -> None:
        case = surviving(self.lineup, min_life)
        self._through([case], min_life)
        if self._take_up_promising(case):
            self._through([case], min_life)

    def losing(self) -> None:
        self.lineup.take_up_all()
        self._through([losing_late(self.lineup), *losing_early(self.lineup)], None)
        if self.proven and not self.satisfied and may_end_early(self.lineup):
            self.lineup = Lineup(self.lineup.fights, self.lineup.rules, self.budget, thorough=True)
            self._through([losing_late(self.lineup), *losing_early(self.lineup)], None)

    def _through(self, cases: Iterable[Case], min_life: int | None) -> None:
        self.proven &= self.lineup.complete
        try:
            for case in cases:
                for packing in as_packings(self.lineup, case, self.budget):
                    self._within(packing, min_life)
                    if self.satisfied:
                        return
        except Undecided:
            self.proven = False

    def _take_up_promising(self, case: Case) -> bool:
        """List on from each gang that was put off and might beat what we have. Says whether there was one."""
        grew = False
        try:
            while self.proven and not self.satisfied and any(stand_ins := self.lineup.stand_ins()):
                picks = [
                    packing.picks[column.items]
                    for packing in as_packings(self.lineup, case, self.budget, stand_ins)
                    for column in hopeful_columns(
                        packing.columns, packing.room, packing.unit, self._to_beat(packing), self.budget
                    )
                ]
                if not self.lineup.take_up(picks):
                    break
                grew = True
                self.proven &= self.lineup.complete
        except Undecided:
            self.proven = False
        return grew

    def _to_beat(self, packing: Packing) -> int:
        return packing.gain_of(self.to_beat) if self.to_beat else packing.least - 1

    def _within(self, packing: Packing, min_life: int | None) -> None:
        to_beat = partial(self._to_beat, packing)
        rows = len(self.lineup.blocker_kinds) + len(self.lineup.attacker_kinds)
        for columns in packings(packing.columns, packing.room, packing.unit, to_beat, self.budget):
            picks = [packing.picks[tuple(row for row in column.items if row < rows)] for column in columns]
            if found := self._judge(picks, min_life):
                self.offer(found)
                if self.satisfied:
                    return

    def _judge(self, picks: Picks, min_life: int | None) -> Found | None:
        """What the rules make of a block, if it is legal and keeps the life asked for."""
        lineup = self.lineup
        blocks = lineup.blocks(picks)
        if lineup.rules.lonely(blocks):
            return None
        if min_life is None:
            return self.played(blocks)
        totals = lineup.totals(picks, self.budget)
        score, assured_life = min(total.score for total in totals), min(total.vitals.life for total in totals)
        if not score.survives or assured_life < min_life or any(total.ends_early for total in totals):
            return None
        return Found(score, assured_life, blocks)
