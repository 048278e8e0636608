"""A block as it is being built, for the block builder and the combat table."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from protocol.analysis.solver import Solution, best_block
from protocol.errors import Undecided
from protocol.referee import BlockQuestion
from protocol.rules.combat import Combat
from protocol.rules.constraints import Blocks
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import Verdict, describe_blocks, sentence
from protocol.ui.actions import action, button
from protocol.ui.board import Table
from protocol.ui.markup import Markup, tag
from protocol.ui.panel import Panel
from protocol.ui.pictures import SIGNS, at_fault, draw_preview, draw_verdict, draw_violations

SOLVER_SECONDS = 1


@dataclass(frozen=True)
class Declaration:
    """An answer to a `chooseBlockers` prompt, legal or not."""

    question: BlockQuestion
    blocks: Blocks = field(default_factory=dict)
    pasted: bool = False
    """Whether the board was read from an engine's state, whose cards may have text that we do not model."""

    @cached_property
    def verdict(self) -> Verdict:
        return self.question.check(self.blocks)

    @cached_property
    def outcome(self) -> Outcome | None:
        """What would come of it against the attacker's best splits, with no tricks, if that can be told."""
        if self.question.scenario and self.verdict.status != "illegal":
            with suppress(Undecided):
                return Combat.after_blocks(self.question.scenario, self.blocks).finish()
        return None

    def moved(self, blocker: str, attacker: str | None) -> Declaration:
        """With one blocker sent at an attacker, or home."""
        others = {each: its for each, its in self.blocks.items() if each != blocker}
        return replace(self, blocks=others | {blocker: attacker} if attacker else others)


class BlockingPanel(Panel):
    """A widget on which blocks are made: pick a creature and then one across the table, or drag a blocker."""

    picked: str | None = None
    _advising = False
    _solved: tuple[Scenario, Solution | None] | None = None

    @property
    def _declaration(self) -> Declaration:
        raise NotImplementedError

    def _declare(self, declaration: Declaration) -> None:
        """Make this the present declaration."""
        raise NotImplementedError

    def on_pick(self, id: str) -> None:
        attackers, picked = self._declaration.question.legal.attacks, self.picked
        if picked is None or (picked in attackers) == (id in attackers):
            self.picked = None if id == picked else id
        else:
            blocker, attacker = (picked, id) if id in attackers else (id, picked)
            self.on_drop(None if self._declaration.blocks.get(blocker) == attacker else attacker, blocker)

    def on_lift(self, id: str | None) -> None:
        self.picked = id

    def on_drop(self, attacker: str | None, blocker: str) -> None:
        self.picked = None
        self._declare(self._declaration.moved(blocker, attacker))

    def on_block(self, blocks: Blocks) -> None:
        self.picked = None
        self._declare(replace(self._declaration, blocks=blocks))

    def on_clear(self) -> None:
        self.on_block({})

    def on_fix(self) -> None:
        if (suggestion := self._declaration.verdict.suggestion) is not None:
            self.on_block(suggestion)

    def on_advise(self) -> None:
        self._advising = not self._advising

    def _draw_table(self, live: bool) -> Markup:
        now = self._declaration
        table = Table(now.question.legal, now.blocks, now.outcome, at_fault(now.verdict))
        if not live:
            return tag("div", table.draw())
        table = replace(table, click=self.on_pick, picked=self.picked, blocking=self)
        escape = action(self.on_lift, None) if self.picked else None
        return tag("div", self._draw_headline(), table.draw(), data_escape=escape)

    def _draw_headline(self) -> Markup:
        """The verdict in one line over the table, since on a laptop's screen the whole of it is below the fold."""
        verdict, outcome = self._declaration.verdict, self._declaration.outcome
        reasons = (*(sentence(each.message) for each in verdict.violations), *verdict.unknowns)
        gist = next(iter(reasons), outcome.summary if outcome else "")
        status = f"{SIGNS[verdict.status]} {verdict.status.capitalize()}"
        return tag(f"div.headline.{verdict.status}", data_status=status, data_gist=gist, aria_hidden=True)

    def _draw_judgement(self, live: bool, *more_buttons: Markup) -> Markup:
        """The verdict and what would come of the block, with the buttons that go with them."""
        now = self._declaration
        preview = now.outcome and draw_preview(now.outcome, now.pasted)
        judgement = draw_verdict(now.verdict, preview, (tag("p.muted", each) for each in now.question.disagreements))
        if not live:
            return judgement
        buttons = (
            button("Fix it for me", self.on_fix, look="primary", enabled=now.verdict.suggestion is not None),
            now.question.scenario and button("Show the best block", self.on_advise, aria_pressed=self._advising),
            button("Clear", self.on_clear, enabled=bool(now.blocks)),
        )
        advice = self._advising and now.question.scenario and self._draw_advice(now.question.scenario)
        told = tag("div.stack", self._draw_hint(), judgement, advice, aria_live="polite")
        return tag("div.stack", tag("div.row", buttons, more_buttons), told)

    def _draw_hint(self) -> Markup:
        legal, picked = self._declaration.question.legal, self.picked
        if picked is None:
            return tag("p.muted", "Click a blocker and then an attacker, or drag one to the other.")
        is_attacker = picked in legal.attacks
        pairs = [(id, picked) for id in legal.blockers] if is_attacker else [(picked, id) for id in legal.attacks]
        reasons = {reason.message: reason for pair in pairs for reason in legal.why_not(*pair)}
        name = tag("b", legal.names.get(picked, picked))
        return tag(
            "div.box.stack.hint",
            tag("p", ("Choose who blocks ", name, ".") if is_attacker else ("Choose what ", name, " blocks.")),
            bool(reasons) and tag("ul", draw_violations(reasons.values())),
        )

    def _draw_advice(self, board: Scenario) -> Markup:
        best, now = self._best_block(board), self._declaration
        if best is None:
            return tag("p.box", "This board has too many possibilities to find the best block.")
        played = best.blocks == now.blocks
        return tag(
            "div.box.stack",
            tag("p.heading", "The best block" if best.proven else "The best block found in time, not proven best"),
            tag("p", tag("b", describe_blocks(best.blocks, board.names)), ". ", best.outcome.summary),
            now.outcome and not played and tag("p", best.given_up_by(now.outcome)),
            tag("p", button("Put it on the board", self.on_block, best.blocks, enabled=not played, data_key="best")),
        )

    def _best_block(self, scenario: Scenario) -> Solution | None:
        """Solved once for a board, however its blocks change."""
        board = scenario.replace(blocks={}, tricks=(), splits={})
        if not self._solved or self._solved[0] != board:
            self._solved = board, None
            with suppress(Undecided):
                self._solved = board, best_block(board, seconds=SOLVER_SECONDS)
        return self._solved[1]
