"""The widget that steps through the combats of a log."""

import zlib
from base64 import b64decode, b64encode
from io import BytesIO
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, Self

from traitlets import Instance

from protocol.errors import BadInput
from protocol.referee import DamageQuestion, Exchange, Log, LogReport, check_log, follow_log, scenario_at
from protocol.rules.model import Model
from protocol.rules.scenario import Scenario
from protocol.rules.timing import TITLES
from protocol.rules.verdict import sentence
from protocol.ui.actions import Progress, Task, button, upload_button
from protocol.ui.board import Table, laid_out
from protocol.ui.combat_table import CombatTable
from protocol.ui.exchange import draw_messages
from protocol.ui.markup import Markup, join, tag
from protocol.ui.panel import Panel
from protocol.ui.pictures import SIGNS, at_fault, draw_verdict

_PAGE = 48  # answers listed at once
_PROBLEMS_LISTED = 50
MAX_KEPT_LOG_BYTES = 5_000_000
MAX_KEPT_PACKED_BYTES = 300_000


class _Upload(Model):
    """A log that the user has opened, packed to be kept in the notebook."""

    name: str
    packed: str

    @classmethod
    def of(cls, name: str, content: bytes) -> Self | None:
        """None if it is too large to send to the page again with every change."""
        if len(content) > MAX_KEPT_LOG_BYTES or len(packed := zlib.compress(content)) > MAX_KEPT_PACKED_BYTES:
            return None
        return cls(name=name, packed=b64encode(packed).decode())

    def unpacked(self) -> bytes:
        try:
            return zlib.decompressobj().decompress(b64decode(self.packed), MAX_KEPT_LOG_BYTES)
        except ValueError, zlib.error:
            raise BadInput(f"{self.name} is damaged") from None


class _Work(Model):
    upload: _Upload | None = None
    table: Any = None


class Replay(Panel):
    """Step through a log's combats on the board, jump to the findings, and try something else in any of them.

    Args:
        log: A path, a file's bytes, messages such as an engine's transcript, or a report. With none, upload one.
    """

    styles = (*CombatTable.styles, Path(__file__).with_name("replay.css"))
    exchange = Instance(Exchange, allow_none=True, read_only=True, help="The answer on show. `observe` or link it.")

    def __init__(self, log: Log | LogReport | None = None) -> None:
        self.table: CombatTable | None = None
        """The combat table, while a combat is open in it."""
        log = LogReport(()) if log is None else log
        self._given = log if isinstance(log, LogReport) else check_log(log)
        self._given_name = Path(log).name if isinstance(log, str | PathLike) else ""
        self._uploaded: _Upload | None = None
        self._open(self._given, self._given_name)
        super().__init__()

    @property
    def scenario(self) -> Scenario | None:
        """The combat on show, or as it stands in the combat table."""
        if self.table:
            return self.table.scenario
        return scenario_at(self.exchange) if self.exchange else None

    def save_work(self) -> dict[str, Any]:
        return {"upload": self._uploaded and dict(self._uploaded), "table": self.table and self.table.save_work()}

    def open_work(self, work: Any) -> None:
        kept, table = _Work.read(work), None
        if kept.table is not None:
            table = self.embed(CombatTable())
            table.open_work(kept.table)
            table.on_stage(self.table.stage if self.table else "block")
        if not kept.upload and self._uploaded:
            self._open(self._given, self._given_name)
        elif kept.upload and kept.upload != self._uploaded:
            self._open(check_log(kept.upload.unpacked()), kept.upload.name)
        self._uploaded, self.table = kept.upload, table

    def _open(self, report: LogReport, name: str) -> None:
        """Start at the first finding, which is what the log was opened for."""
        self.report, self._name = report, name
        self._findings = [place for place, exchange in enumerate(report.exchanges) if exchange.is_finding]
        self._place = next(iter(self._findings), 0)
        self.set_trait("exchange", report.exchanges[self._place] if report.exchanges else None)

    def on_upload(self, filename: str, content: bytes) -> Task:
        file, findings = BytesIO(content), []
        try:
            for finding in follow_log(file):
                findings.append(finding)
                yield Progress(f"Checking {filename}", file.tell(), len(content))
        except BadInput as error:
            raise BadInput(f"{filename}: {error}") from None
        self._open(LogReport(findings), filename)
        self._uploaded = _Upload.of(filename, content)

    def on_show(self, place: int) -> None:
        if 0 <= place < len(self.report.exchanges):
            self._place = place
            self.set_trait("exchange", self.report.exchanges[place])

    def on_step(self, by: int) -> None:
        self.on_show(self._place + by)

    def on_finding(self) -> None:
        """The next one, and after the last the first."""
        later = [place for place in self._findings if place > self._place]
        self.on_show([*later, *self._findings, self._place][0])

    def on_experiment(self) -> None:
        if not self.table and (scenario := self.scenario):
            self.table = self.embed(CombatTable(scenario))
            if self.exchange and self.exchange.type != "chooseBlockers":
                self.table.on_stage("damage")

    def on_return(self) -> None:
        self.table = None

    def draw(self, live: bool) -> Markup:
        if self.table:
            note = tag("span.muted", "The table plays only what it shows: the log's cards may have more text.")
            back = tag("div.row", button("← Back to the log", self.on_return), note)
            return tag("div.stack", live and back, self.table.draw(live), data_key="table")
        exchange = self.exchange
        return join(
            self._draw_summary(live),
            exchange and (live and self._draw_controls(exchange), _draw_exchange(exchange, live)),
            self._draw_problems(),
        )

    def _draw_summary(self, live: bool) -> Markup:
        opened = self._name or self.report.findings
        words = str(self.report.tally) if opened else "Open a log: JSON messages, a relay capture or WebSocket frames."
        tools = live and tag("div.row.push", self.draw_undo(), upload_button("Open a log", self.on_upload))
        unkept = live and self.report is not self._given and not self._uploaded
        return join(
            tag("div.row", tag("p.grow", self._name and (tag("b", self._name), " · "), words), tools),
            unkept and tag("p.muted", "This log is too large to keep in the notebook: open it again next time."),
        )

    def _draw_controls(self, exchange: Exchange) -> Markup:
        exchanges, start = self.report.exchanges, self._place - self._place % _PAGE
        listed = groupby(
            enumerate(exchanges[start : start + _PAGE], start), lambda stop: (stop[1].combat, stop[1].turn)
        )
        combats = (
            tag(
                "div",
                tag("p.heading", f"Turn {turn}" if turn else f"Combat {combat}" if combat else "No prompt"),
                tag("div.row", (self._draw_stop(*stop) for stop in answers)),
            )
            for (combat, turn), answers in listed
        )
        later = len(exchanges) > start + _PAGE
        return join(
            tag(
                "div.row.timeline",
                start > 0 and button("Earlier", self.on_show, start - 1, look="quiet"),
                combats,
                later and button("Later", self.on_show, start + _PAGE, look="quiet"),
                role="group",
                aria_label="The answers in the log",
            ),
            tag(
                "div.row",
                button("Previous", self.on_step, -1, enabled=self._place > 0),
                button("Next", self.on_step, 1, enabled=self._place + 1 < len(exchanges)),
                button("Next finding", self.on_finding, enabled=any(place != self._place for place in self._findings)),
                tag("span.muted", f"{self._place + 1} of {len(exchanges)}"),
                button(
                    "Try it in the combat table",
                    self.on_experiment,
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
            face, self.on_show, place, look=status, aria_pressed=place == self._place, aria_label=label, title=label
        )

    def _draw_problems(self) -> Markup | None:
        problems = self.report.problems
        lines = [tag("li", str(problem)) for problem in problems[:_PROBLEMS_LISTED]]
        more = len(problems) > len(lines) and tag("p.muted", "combatlab check lists the rest.")
        heading = tag("p.status", "Lines that could not be used")
        return tag("div.box.stack.verdict.unknown", heading, tag("ul", lines), more) if lines else None


def _draw_exchange(exchange: Exchange, live: bool) -> Markup:
    question, response, verdict = exchange.question, exchange.response, exchange.verdict
    disagreements = [tag("li", disagreement.message) for disagreement in exchange.disagreements]
    judgement = (
        tag("p", tag("b", f"Line {exchange.line}, prompt {exchange.prompt_id}: "), exchange.play, "."),
        draw_verdict(verdict),
        bool(disagreements)
        and tag("div.box.stack.verdict.unknown", tag("p.status", "! The engine disagrees"), tag("ul", disagreements)),
    )
    wire = _draw_amounts(exchange), draw_messages(question.prompt if question else None, response, live)
    return join(
        _draw_board(exchange),
        tag("div.columns", tag("div.stack", judgement, aria_live="polite"), tag("div.stack", wire)),
    )


def _draw_board(exchange: Exchange) -> Markup | None:
    question, flagged = exchange.question, at_fault(exchange.verdict)
    if not isinstance(question, DamageQuestion):
        return Table(question.legal, exchange.verdict.blocks, flagged=flagged).draw() if question else None
    board = question.scenario
    return Table(laid_out(board), board.blocks, flagged=flagged, bystanders=False).draw() if board else None


def _draw_amounts(exchange: Exchange) -> Markup | None:
    """A split beside what was lethal."""
    question = exchange.question
    if not isinstance(question, DamageQuestion) or not exchange.response:
        return None
    legal, amounts = question.legal, exchange.split
    step = TITLES[(question.combat and question.combat.step) or "regular"]
    rows = (
        (
            sentence(legal.names.get(assignee.id, assignee.id)),
            "?" if assignee.kind == "blocker" and assignee.lethal is None else assignee.lethal,
            amounts.get(assignee.id, 0),
        )
        for assignee in legal.assignees
    )
    head = tag("tr", (tag("th", title, scope="col") for title in (f"{step}: {legal.total}", "Lethal", "Assigned")))
    return tag("div.box", tag("table.amounts", head, (tag("tr", (tag("td", cell) for cell in row)) for row in rows)))
