"""A block as it is being built, for the block builder and the combat table."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from protocol.analysis.solver import Solution, best_block_from
from protocol.errors import CombatLabError, Unsettled
from protocol.referee import BlockQuestion
from protocol.rules.combat import Combat
from protocol.rules.constraints import Blocks, blocks_of, each_of, pairs_of
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.search.general import Given
from protocol.rules.trick import Trick
from protocol.rules.verdict import IllegalPlay, Verdict, describe_blocks, sentence
from protocol.ui.actions import action, button
from protocol.ui.board import Table, laid_out
from protocol.ui.choices import draw_obstacle, offer_to_play_on, with_choice
from protocol.ui.exchange import draw_exchange
from protocol.ui.markup import Markup, join, tag
from protocol.ui.panel import Panel
from protocol.ui.pictures import SIGNS, at_fault, draw_headline, draw_preview, draw_verdict, draw_violations
from protocol.wire import ChooseBlockers, Prompt

SOLVER_SECONDS = 1
OPENING_SECONDS = 2
"""For the one search that a widget makes as it opens."""


@dataclass(frozen=True)
class Declaration:
    """An answer to a `chooseBlockers` prompt, legal or not."""

    question: BlockQuestion
    blocks: Blocks = field(default_factory=dict)
    obstacle: CombatLabError | None = None
    """Why the combat cannot be played as far as its blocks. The `question` then only lays the board out."""

    opening: Combat | None = None
    """The combat as blockers are about to be declared, if it is ours to play."""

    @classmethod
    def on(cls, scenario: Scenario, *, foreseen: bool = True) -> Self:
        """What is left open before blocks is chosen to suit the scenario's if they are `foreseen`, and else blind."""
        try:
            start = Combat.start(scenario, _before_blocks(scenario)).until_choice_or_blocks()
            if not start.awaits("choice"):
                opening = start
            elif foreseen:
                opening = _keeping_legal(start, scenario.blocks)
            else:
                best = best_block_from(start, seconds=SOLVER_SECONDS)
                opening = replace(best.combat, proven=best.proven)
            return cls(BlockQuestion.on(scenario, at=opening), scenario.blocks, opening=opening)
        except CombatLabError as error:
            asked = ChooseBlockers(attackers=(), available_blocker_ids=())
            prompt = Prompt(prompt_id=1, deciding_player_id=scenario.defending_player.id, input=asked)
            return cls(BlockQuestion(prompt, asked, laid_out(scenario), scenario), scenario.blocks, obstacle=error)

    @property
    def ends_before_blocks(self) -> bool:
        return bool(self.opening and self.opening.over)

    @cached_property
    def verdict(self) -> Verdict:
        legal = self.question.legal
        blank = Verdict("blocks", blocks=self.blocks, names=legal.names, board=legal.board)
        if error := self.obstacle:
            return replace(blank, unknowns=(str(error),), unread=error.unread if isinstance(error, Unsettled) else ())
        return blank if self.ends_before_blocks else self.question.check(self.blocks)

    @cached_property
    def preview(self) -> Outcome | CombatLabError | None:
        """What would come of it against the best splits, with no tricks after blocks, or why that cannot be told."""
        scenario = self.question.scenario
        if self.obstacle or not scenario or self.verdict.status == "illegal":
            return self.obstacle
        try:
            if opening := self.opening:
                return (opening if opening.over else opening.after(self.blocks)).finish()
            outcome = Combat.after_blocks(scenario, self.blocks).finish()
            self.question.check_outlook(outcome)
            return outcome
        except CombatLabError as error:
            return error

    @property
    def outcome(self) -> Outcome | None:
        return self.preview if isinstance(self.preview, Outcome) else None

    def moved(self, blocker: str, attacker: str | None) -> Declaration:
        """With one blocker sent at an attacker, or home. One that can block several keeps as many as it can."""
        others = {other: its for other, its in self.blocks.items() if other != blocker}
        kept = [other for other in each_of(self.blocks.get(blocker)) if other != attacker]
        blocked = [*kept, attacker][-self.question.legal.capacity.get(blocker, 1) :] if attacker else []
        return replace(self, blocks=others | blocks_of((blocker, id) for id in blocked))

    def toggled(self, blocker: str, attacker: str) -> Declaration:
        """With one block made, or taken back."""
        pairs = pairs_of(self.blocks)
        if (blocker, attacker) not in pairs:
            return self.moved(blocker, attacker)
        return replace(self, blocks=blocks_of(pair for pair in pairs if pair != (blocker, attacker)))

    def draw_exchange(self, live: bool) -> Markup | None:
        """No engine would ask about a combat that does not reach its blocks."""
        return None if self.obstacle or self.ends_before_blocks else draw_exchange(self.question, self.blocks, live)


def _keeping_legal(start: Combat, blocks: Blocks) -> Combat:
    """The best choices among those that keep these blocks legal; if none does, the first way to choose."""
    try:
        return start.until_blocks(Given(blocks))
    except IllegalPlay:
        return next(start.ways_to_blocks())


def _before_blocks(scenario: Scenario) -> list[Trick]:
    return [trick for trick in scenario.tricks if trick.when == "beforeBlocks"]


class BlockingPanel(Panel):
    """A widget on which blocks are made: pick a creature and then one across the table, or drag a blocker."""

    picked: str | None = None
    _advising = False
    _solved: tuple[object, Solution | CombatLabError] | None = None

    @property
    def _declaration(self) -> Declaration:
        raise NotImplementedError

    def _declare(self, declaration: Declaration) -> None:
        """Make this the present declaration."""
        raise NotImplementedError

    def put(self, scenario: Scenario) -> None:
        """Make this the board."""
        raise NotImplementedError

    def on_ignore(self, ids: tuple[str, ...]) -> None:
        if scenario := self._declaration.question.scenario:
            self.put(with_choice(scenario, ids, ignore_unread=True))

    def on_pick(self, id: str) -> None:
        legal, picked = self._declaration.question.legal, self.picked
        self.picked = None if id == picked else id
        for blocker, attacker in ((picked, id), (id, picked)) if picked else ():
            if blocker in legal.blockers and attacker in legal.attacks:
                self.picked = None
                self._declare(self._declaration.toggled(blocker, attacker))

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

    def _draw_table(self, live: bool, switches: Callable[[str], list[Markup]] | None = None) -> Markup:
        now = self._declaration
        position = now.outcome or (now.opening.outcome if now.opening else None)
        table = Table(now.question.legal, now.blocks, position, at_fault(now.verdict), certain=not now.obstacle)
        if not live:
            return tag("div", table.draw())
        table = replace(table, click=self.on_pick, picked=self.picked, blocking=self, switches=switches)
        escape = action(self.on_lift, None) if self.picked else None
        return tag("div", self._draw_headline(), table.draw(), data_escape=escape)

    def _draw_headline(self) -> Markup:
        now = self._declaration
        verdict, preview = now.verdict, now.preview
        reasons = (*(sentence(violation.message) for violation in verdict.violations), *verdict.unknowns)
        gist = next(iter(reasons), preview.summary if isinstance(preview, Outcome) else str(preview or ""))
        status = f"{SIGNS[verdict.status]} {verdict.status.capitalize()}"
        return draw_headline(verdict.status, "Over before blocks" if now.ends_before_blocks else status, gist)

    def _draw_judgement(self, live: bool, *more_buttons: Markup) -> Markup:
        """The verdict and what would come of the block, with the buttons that go with them."""
        now = self._declaration
        preview = now.outcome and draw_preview(now.outcome, pasted=bool(now.question.state))
        if isinstance(now.preview, CombatLabError):
            offer = offer_to_play_on(now.preview, now.question.scenario, self.on_ignore if live else None)
            preview = join(not now.obstacle and tag("p", sentence(str(now.preview))), offer)
        judgement = draw_verdict(now.verdict, preview, (tag("p.muted", doubt) for doubt in now.question.disagreements))
        if now.ends_before_blocks:
            judgement = tag("div.box.stack", tag("p", tag("b", "The combat is over before blocks.")), preview)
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
        if not picked or picked not in (*legal.attacks, *legal.blockers):
            return tag("p.muted", "Click a blocker and then an attacker, or drag one to the other.")
        is_attacker = picked in legal.attacks
        pairs = [(id, picked) for id in legal.blockers] if is_attacker else [(picked, id) for id in legal.attacks]
        pairs = [] if self._declaration.obstacle else pairs
        reasons = {reason.message: reason for pair in pairs for reason in legal.why_not(*pair)}
        name = tag("b", legal.names.get(picked, picked))
        return tag(
            "div.box.stack.hint",
            tag("p", ("Choose who blocks ", name, ".") if is_attacker else ("Choose what ", name, " blocks.")),
            (most := legal.capacity.get(picked, 1)) > 1
            and tag("p", f"It can block {most} attackers: pick it for each."),
            bool(reasons) and tag("ul", draw_violations(reasons.values())),
        )

    def _draw_advice(self, board: Scenario) -> Markup:
        best, now = self._best_block(board), self._declaration
        if isinstance(best, CombatLabError):
            return draw_obstacle(best, board, None if isinstance(now.preview, Unsettled) else self.on_ignore)
        played = best.blocks == now.blocks
        return tag(
            "div.box.stack",
            tag("p.heading", "The best block" if best.proven else "The best block found in time, not proven best"),
            tag("p", tag("b", describe_blocks(best.blocks, best.outcome.names)), ". ", best.outcome.summary),
            now.outcome and not played and tag("p", best.given_up_by(now.outcome)),
            tag("p", button("Put it on the board", self.on_block, best.blocks, enabled=not played, data_key="best")),
        )

    def _best_block(self, scenario: Scenario) -> Solution | CombatLabError:
        """Solved once for a board, however its blocks change."""
        board = scenario.replace(blocks={}, tricks=_before_blocks(scenario), splits={})
        question = self._declaration.question
        if not self._solved or self._solved[0] != (board, question.state):
            try:
                question.check_outlook()
                best = best_block_from(board.start(), seconds=SOLVER_SECONDS)
                self._solved = (board, question.state), replace(best, proven=best.proven and best.outcome.proven)
            except CombatLabError as error:
                self._solved = (board, question.state), error
        return self._solved[1]
