"""The widget that steps through the combats of a log."""

from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from protocol.errors import BadInput
from protocol.referee import DamageQuestion, Exchange, Log, LogReport, check_log, scenario_at
from protocol.rules.outcome import TITLES
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import sentence
from protocol.ui.board import Table
from protocol.ui.combat_table import CombatTable
from protocol.ui.markup import Markup, action, button, join, tag
from protocol.ui.panel import Panel
from protocol.ui.pictures import SIGNS, at_fault, draw_json, draw_verdict

_PAGE = 48  # answers listed at once
_PROBLEMS_LISTED = 50


class Replay(Panel):
    """Step through a log's combats on the board, jump to the findings, and try something else in any of them.

    Args:
        log: A path, a file's bytes, messages such as an engine's transcript, or a report. With none, upload one.
    """

    styles = (*CombatTable.styles, Path(__file__).with_name("replay.css"))

    def __init__(self, log: Log | LogReport = ()) -> None:
        self.table: CombatTable | None = None
        """The combat table, while a combat is open in it."""
        self._open(log, Path(log).name if isinstance(log, str | PathLike) else "")
        super().__init__()

    @property
    def exchange(self) -> Exchange | None:
        """The answer on show."""
        return self.report.exchanges[self._place] if self.report.exchanges else None

    @property
    def scenario(self) -> Scenario | None:
        """The combat on show, or as it stands in the combat table."""
        if self.table:
            return self.table.scenario
        return scenario_at(self.exchange, self.report.exchanges) if self.exchange else None

    def _open(self, log: Log | LogReport, name: str) -> None:
        """Start at the first finding, which is what the log was opened for."""
        self.report = log if isinstance(log, LogReport) else check_log(log)
        self._name = name
        self._findings = [place for place, each in enumerate(self.report.exchanges) if each.is_finding]
        self._place = next(iter(self._findings), 0)

    def act(self, name: str, *arguments: Any) -> None:
        if self.table is None or hasattr(self, f"on_{name}"):
            return super().act(name, *arguments)
        self.table.act(name, *arguments)
        self.notice = self.table.notice
        return self.repaint()

    def on_upload(self, filename: str, content: bytes) -> None:
        try:
            self._open(content, filename)
        except BadInput as error:
            raise BadInput(f"{filename}: {error}") from None

    def on_show(self, place: int) -> None:
        if 0 <= place < len(self.report.exchanges):
            self._place = place

    def on_step(self, by: int) -> None:
        self.on_show(self._place + by)

    def on_finding(self) -> None:
        """The next one, and after the last the first."""
        self._place = next((each for each in self._findings if each > self._place), [*self._findings, self._place][0])

    def on_experiment(self) -> None:
        if not self.table and (scenario := self.scenario):
            self.table = CombatTable(scenario)
            self.table.send = self.send  # it has no view of its own to download through
            if self.exchange and self.exchange.type != "chooseBlockers":
                self.table.act("stage", "damage")

    def on_return(self) -> None:
        if self.table:
            self.table.close()
        self.table = None

    def draw(self, live: bool) -> Markup:
        if self.table:
            note = tag("span.muted", "The table plays only the abilities on the cards that it shows.")
            back = tag("div.row", button("← Back to the log", "return"), note)
            return tag("div.stack", live and back, self.table.draw(live), data_key="table")
        exchange = self.exchange
        return join(
            self._draw_summary(live),
            exchange and (live and self._draw_controls(exchange), _draw_exchange(exchange, live)),
            self._draw_problems(),
        )

    def _draw_summary(self, live: bool) -> Markup:
        opened = self._name or self.report.findings
        words = str(self.report.tally) if opened else "Open a log: JSON Lines or a JSON array, plain or gzipped."
        upload = tag("label.button.push", "Open a log", tag("input", type="file", data_action=action("upload")))
        return tag("div.row", tag("p.grow", self._name and (tag("b", self._name), " · "), words), live and upload)

    def _draw_controls(self, exchange: Exchange) -> Markup:
        exchanges, start = self.report.exchanges, self._place - self._place % _PAGE
        listed = groupby(
            enumerate(exchanges[start : start + _PAGE], start), lambda each: (each[1].combat, each[1].turn)
        )
        combats = (
            tag(
                "div",
                tag("p.heading", f"Turn {turn}" if turn else f"Combat {combat}" if combat else "No prompt"),
                tag("div.row", (self._draw_stop(*each) for each in answers)),
            )
            for (combat, turn), answers in listed
        )
        later = len(exchanges) > start + _PAGE
        return join(
            tag(
                "div.row.timeline",
                start > 0 and button("Earlier", "show", start - 1, look="quiet"),
                combats,
                later and button("Later", "show", start + _PAGE, look="quiet"),
                role="group",
                aria_label="The answers in the log",
            ),
            tag(
                "div.row",
                button("Previous", "step", -1, enabled=self._place > 0),
                button("Next", "step", 1, enabled=self._place + 1 < len(exchanges)),
                button("Next finding", "finding", enabled=any(each != self._place for each in self._findings)),
                tag("span.muted", f"{self._place + 1} of {len(exchanges)}"),
                button(
                    "Try it in the combat table",
                    "experiment",
                    look="primary.push",
                    enabled=bool(exchange.question and exchange.question.scenario),
                ),
            ),
        )

    def _draw_stop(self, place: int, exchange: Exchange) -> Markup:
        status, what = exchange.verdict.status, "block" if exchange.type == "chooseBlockers" else "split"
        disputed = bool(exchange.disagreements)
        label = f"Prompt {exchange.prompt_id}: {status} {what}" + ", on which the engine disagrees" * disputed
        face = f"{SIGNS[status]} {what}" + " !" * disputed
        return button(
            face, "show", place, look=status, aria_pressed=place == self._place, aria_label=label, title=label
        )

    def _draw_problems(self) -> Markup | None:
        problems = self.report.problems
        lines = [tag("li", str(problem)) for problem in problems[:_PROBLEMS_LISTED]]
        more = len(problems) > len(lines) and tag("p.muted", "combatlab check lists the rest.")
        heading = tag("p.status", "Lines that could not be used")
        return tag("div.box.stack.verdict.unknown", heading, tag("ul", lines), more) if lines else None


def _draw_exchange(exchange: Exchange, live: bool) -> Markup:
    question, response, verdict = exchange.question, exchange.response, exchange.verdict
    disagreements = [tag("li", each.message) for each in exchange.disagreements]
    judgement = (
        tag("p", tag("b", f"Line {exchange.line}, prompt {exchange.prompt_id}: "), exchange.play, "."),
        draw_verdict(verdict),
        bool(disagreements)
        and tag("div.box.stack.verdict.unknown", tag("p.status", "! The engine disagrees"), tag("ul", disagreements)),
    )
    wire = (
        _draw_amounts(exchange),
        response and draw_json("Response", response.to_json(), live=live),
        live
        and question
        and tag(
            "details",
            tag("summary", "The prompt that it answers"),
            draw_json("Prompt", question.prompt.to_json(), live=live),
        ),
    )
    return join(
        _draw_board(exchange),
        tag("div.columns", tag("div.stack", judgement, aria_live="polite"), tag("div.stack", wire)),
    )


def _draw_board(exchange: Exchange) -> Markup | None:
    question, flagged = exchange.question, at_fault(exchange.verdict)
    if not isinstance(question, DamageQuestion):
        return Table(question.legal, exchange.verdict.blocks, flagged=flagged).draw() if question else None
    board = question.scenario
    return Table(board.legal_blocks, board.blocks, flagged=flagged, bystanders=False).draw() if board else None


def _draw_amounts(exchange: Exchange) -> Markup | None:
    """A split beside what was lethal."""
    question = exchange.question
    if not isinstance(question, DamageQuestion) or not exchange.response:
        return None
    legal, amounts = question.legal, exchange.split
    step = TITLES[(question.combat and question.combat.step) or "regular"]
    rows = (
        (
            sentence(legal.names.get(each.id, each.id)),
            "?" if each.kind == "blocker" and each.lethal is None else each.lethal,
            amounts.get(each.id, 0),
        )
        for each in legal.assignees
    )
    head = tag("tr", (tag("th", title, scope="col") for title in (f"{step}: {legal.total}", "Lethal", "Assigned")))
    return tag("div.box", tag("table.amounts", head, (tag("tr", (tag("td", cell) for cell in row)) for row in rows)))
