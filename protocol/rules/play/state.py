"""A combat as a game state: it says whose decision is next, lists the options, and plays one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

from protocol.errors import BadInput, Undecided
from protocol.rules.assignment import Assignment
from protocol.rules.blocking import LegalBlocks
from protocol.rules.board import Board
from protocol.rules.names import id_named
from protocol.rules.play.game import Decision
from protocol.rules.play.position import Position
from protocol.rules.play.steps import STAGES, advance
from protocol.rules.splitting import LegalSplits, Splits
from protocol.rules.timing import FIRST, REGULAR, Phase, Step
from protocol.rules.trick import Trick
from protocol.rules.verdict import IllegalPlay, Verdict


@dataclass(frozen=True, eq=False, repr=False)
class State:
    """Immutable: each play gives a new one."""

    position: Position
    _answers: Sequence[Any]
    """Those already given within the move that `position` is about to make."""
    _asked: Decision | None
    previous: Self | None = None
    proven: bool = field(default=True, kw_only=True)
    """False if some play that led here was meant to be the best, and is only the best found."""

    @classmethod
    def start(cls, board: Board, tricks: Iterable[Trick] = ()) -> Self:
        """At the first decision. The `tricks` are offered, in order, as their moments come."""
        return cls(*advance(Position.at_start(board, tricks)))

    @cached_property
    def decision(self) -> Decision | None:
        """What it waits for; None once the combat is over."""
        if self._asked and self._asked.kind == "blocks":
            return self._asked._replace(options=self.legal_blocks)
        return self._asked

    def awaits(self, kind: str) -> bool:
        return self._asked is not None and self._asked.kind == kind

    @property
    def opening(self) -> Phase | None:
        """The moment at which a trick could be played now, if the scenario has no more of its own for it."""
        is_open = self._asked and self._asked.kind == "trick" and None in self._asked.options
        return STAGES[self.position.stage][0] if is_open else None

    @property
    def over(self) -> bool:
        return self._asked is None

    def play(self, option: Any) -> Self:
        """Answer the decision. Raises `IllegalPlay` for a block or a split that the rules forbid."""
        if not (decision := self.decision):
            raise BadInput("the combat is over")
        if decision.kind == "blocks":
            verdict = self.legal_blocks.check(option)
            if verdict.status == "unknown":
                raise Undecided(verdict.unknowns[0])
            return self.after(_legal(verdict).blocks)
        if decision.kind == "split":
            assert decision.source
            return self.assign({decision.source: self.legal_splits(decision.source).by_id(option)})
        if decision.kind == "trick" and isinstance(option, Trick):
            return self.after(option.by_id(partial(id_named, names=self.position.names)))
        if option not in decision.options:
            raise BadInput(f"{option!r} is not among the options: {[*decision.options]}")
        return self.after(option)

    def after(self, option: Any) -> Self:
        """As `play`, for an option that is known to be legal."""
        if self._asked and self._asked.kind == "split":
            assert self._asked.source
            return self._with_splits({self._asked.source: option})
        if self.awaits("damage") and self.chosen:  # whoever was trusted to help may not have
            _legal(self.check({}))
        return self._then(*advance(self.position, (*self._answers, option)))

    def assign(self, splits: Splits) -> Self:
        """Choose some of this damage step's splits at once, by id, in any order."""
        _legal(self.check(splits))
        return self._with_splits(splits)

    def concede(self, player: str) -> Self:
        """The game ends where it stands (104.3a)."""
        return self._then(replace(self.position, losers=(player,), assignment=None), (), None)

    @cached_property
    def legal_blocks(self) -> LegalBlocks:
        return LegalBlocks.at(self.position)

    @property
    def step(self) -> Step | None:
        """The damage step whose damage is about to be dealt, if there is one."""
        if not self.position.assignment or self.over:
            return None
        return FIRST if self.position.phase == FIRST else REGULAR

    @property
    def due(self) -> list[str]:
        """The creatures that have more than one assignee in this step, and so are asked for a split."""
        return self.position.assignment.due if self.position.assignment else []

    @property
    def chosen(self) -> Splits:
        """The splits chosen so far in this step."""
        return self.position.splits[self.step] if self.step else {}

    def legal_splits(self, id: str, chosen: Splits | None = None) -> LegalSplits:
        """What a creature may do in this step, given the splits that are chosen for others, here or in `chosen`."""
        return self._assignment.legal_splits(id, {**self.chosen, **(chosen or {})})

    def check(self, splits: Splits) -> Verdict:
        """Judge some or all of this step's splits, by id, together with those already chosen."""
        position, violations = self.position, self._assignment.violations({**self.chosen, **splits})
        return Verdict("damage", violations, blocks=position.declared, names=position.names, board=position.board)

    @property
    def _assignment(self) -> Assignment:
        return self.position.assignment or Assignment({}, self.position.names)

    def _with_splits(self, splits: Splits) -> Self:
        if not self.step:
            return self
        position = replace(self.position, splits={**self.position.splits, self.step: {**self.chosen, **splits}})
        return self._then(*advance(position))

    def _then(self, position: Position, answers: Sequence[Any], asked: Decision | None) -> Self:
        return type(self)(position, answers, asked, self, proven=self.proven)


def _legal(verdict: Verdict) -> Verdict:
    if not verdict.legal:
        raise IllegalPlay(verdict)
    return verdict
