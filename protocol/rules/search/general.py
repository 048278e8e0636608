"""The best line of play from any state, for any mechanic: minimax over its decisions, with alpha-beta pruning.

It knows only that a `State` has options and ends with a `Score`. Two things are particular to scenarios. Plays that
are given are the only option at their decision, and a line in which they would be illegal is no line at all. And an
attacker who can win in the first-strike step does, even if a later win would score better.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from protocol.errors import Budget, Undecided
from protocol.rules.assignment import Assignment
from protocol.rules.constraints import Blocks, pairs_of
from protocol.rules.play.position import Position
from protocol.rules.play.state import State
from protocol.rules.play.targets import Impossible
from protocol.rules.score import Score
from protocol.rules.search.shortcut import best_splits
from protocol.rules.splitting import LegalSplits, Splits
from protocol.rules.timing import FIRST, REGULAR, Step
from protocol.rules.verdict import IllegalPlay

STEPS = 10_000_000  # a few seconds
_STEPS_A_PERMANENT = 250
_DEEPEST = 200
"""In choices, one within another. Python's own limit is near."""


class Given(NamedTuple):
    """The plays that a scenario has made, by id."""

    blocks: Blocks | None = None
    splits: Mapping[Step, Splits] = {}


class Search:
    """`proven` stays true until some option goes untried. From then on, each decision gets its first option."""

    def __init__(
        self,
        given: Given | None = None,
        budget: Budget | None = None,
        *,
        merit: Callable[[Score], Score] = lambda score: score,
        shortcut: bool = True,
    ) -> None:
        self.given, self.merit, self.shortcut = given or Given(), merit, shortcut
        self.budget = budget or Budget("the best line of play", steps=STEPS)
        self.proven = True

    def end_of[S: State](self, state: S, floor: Score | None = None) -> S:
        """The end of the best line. If the attacker can hold the defender to `floor`, of any line that does so."""
        try:
            end = self._best(state, floor, None, 0)
        except IllegalPlay, Impossible:
            if self.proven:
                raise
            raise Undecided("We could not decide whether these plays are legal: there are too many lines.") from None
        return end if self.proven else replace(end, proven=False)

    def forced[S: State](self, state: S) -> S | None:
        """The next state, if the given plays leave nothing to choose."""
        if state.step:
            self._check_skipped_step(state)
            given = self.given.splits.get(state.step, {})
            if pending := {id: split for id, split in given.items() if id not in state.chosen}:
                return state.assign(pending)
        if state.awaits("blocks"):
            return None if self.given.blocks is None else state.play(pairs_of(self.given.blocks))
        assert state.decision
        return state.after(*state.decision.options) if state.decision.kind in ("trick", "damage") else None

    def score(self, position: Position) -> Score:
        return Score.of(position)

    def _best[S: State](self, state: S, floor: Score | None, ceiling: Score | None, depth: int) -> S:
        while not state.over:
            if following := self.forced(state) or self._by_shortcut(state):
                state = following
            elif self.proven and depth < _DEEPEST:
                return self._best_option(state, floor, ceiling, depth + 1)
            else:
                self.proven, state = False, state.after(next(iter(_options(state))))
        return state

    def _best_option[S: State](self, state: S, floor: Score | None, ceiling: Score | None, depth: int) -> S:
        """Elsewhere the defender is sure of `floor`, and the attacker of `ceiling`."""
        assert state.decision
        defending = state.decision.player == state.position.defending_player
        hurried = state.step == FIRST and not defending

        def merit(end: S) -> tuple[bool, Score]:
            return not (hurried and _won_by_first_strike(end)), self.merit(self.score(end.position))

        best, refusals = None, list[IllegalPlay | Impossible]()
        for option in _options(state):
            if hurried:  # among wins it does not go by the score, so only bounds that rule out a win still hold
                floor, ceiling = (bound if bound and bound.survives else None for bound in (floor, ceiling))
            if not self._affords(state) and (best or refusals):
                break
            try:
                end = self._best(state.after(option), floor, ceiling, depth)
            except (IllegalPlay, Impossible) as refusal:
                refusals.append(refusal)
                continue
            best = (max if defending else min)(best or end, end, key=merit)
            _, score = merit(best)
            if defending:
                floor = max(floor or score, score)
            else:
                ceiling = min(ceiling or score, score)
            if floor and ceiling and ceiling <= floor:
                break
        if best is None:  # the refusal that came latest in the combat is the nearest miss
            raise max(refusals, key=lambda it: isinstance(it, IllegalPlay) and it.verdict.stage == "damage")
        return best

    def _by_shortcut[S: State](self, state: S) -> S | None:
        if not (self.shortcut and self.proven and state.awaits("split")):
            return None
        try:
            splits = best_splits(state, self.given.splits, self.merit, self.budget)
        except Undecided:
            self.proven = False
            return None
        return None if splits is None else state.assign(splits)

    def _affords(self, state: State) -> bool:
        try:
            self.budget.spend(_STEPS_A_PERMANENT * len(state.position.objects))
        except Undecided:
            self.proven = False
        return self.proven

    def _check_skipped_step(self, state: State) -> None:
        """Nobody assigns damage in a first-strike step that does not happen."""
        skipped = state.step == REGULAR and FIRST not in state.position.splits and self.given.splits.get(FIRST)
        if skipped and (violations := Assignment({}, state.position.names).violations(skipped)):
            raise IllegalPlay(replace(state.check({}), violations=violations))


def _options(state: State) -> Iterable[Any]:
    """The likeliest first, which prunes the most and is what we fall back on."""
    assert state.decision
    options = state.decision.options
    if isinstance(options, LegalSplits) and options.check((plain := options.filled({})).items()):
        return chain([plain], (split for split in options if split != plain))
    return options


def _won_by_first_strike(end: State) -> bool:
    return end.position.phase == FIRST and end.position.defending_player in end.position.losers
