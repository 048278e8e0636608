"""The widget that answers `chooseCombatDamageAssignment`."""

from dataclasses import replace
from typing import Any

from traitlets import Dict, validate

from protocol.errors import BadInput, CombatLabError, Undecided
from protocol.referee import DamageQuestion
from protocol.rules.blocking import LegalBlocks
from protocol.rules.constraints import Attack, each_of
from protocol.rules.model import Model
from protocol.rules.outcome import Outcome
from protocol.rules.play.targets import Impossible
from protocol.rules.scenario import Scenario
from protocol.rules.splitting import Split
from protocol.rules.timing import Step
from protocol.rules.verdict import Verdict
from protocol.ui.actions import form_action
from protocol.ui.board import Table, draw_board, laid_out
from protocol.ui.choices import draw_obstacle, with_choice
from protocol.ui.division import Division, Verb, divisions
from protocol.ui.exchange import Source, draw_exchange, draw_paste_box
from protocol.ui.markup import Markup, join, tag
from protocol.ui.panel import Panel
from protocol.wire import Prompt, Response


class _Work(Model):
    source: Source
    attacker: str | None = None
    step: Step | None = None
    split: dict[str, int]


class DamageSplitter(Panel):
    """Divide one attacker's damage, and see the verdict, who would die and the wire response.

    Args:
        source: A scenario with its blocks, or a `chooseCombatDamageAssignment` prompt as JSON text, a dict or
            a wire model.
        state: With a prompt, the state message before it. Without one, lethal damage is not known.
        attacker: With a scenario, whose damage, by id or name; by default the first that has a choice.
        step: With a scenario, "firstStrike" or "regular"; by default the first in which it has a choice.
    """

    result = "split"
    split = Dict(help="Damage by assignee id. Assign to it (with a board, names will do), `observe` or link it.")

    def __init__(
        self, source: Scenario | Any, state: Any = None, *, attacker: str | None = None, step: Step | None = None
    ) -> None:
        self._open(Source.of(source, state), attacker, step)
        super().__init__()

    @property
    def prompt(self) -> Prompt:
        return self._division.question.prompt

    @property
    def response(self) -> Response:
        """The wire message for the split in the rows, legal or not."""
        return self._division.question.respond(self._division.split)

    @property
    def verdict(self) -> Verdict:
        return self._division.verdict

    @property
    def outcome(self) -> Outcome | None:
        """The position after this damage step; None if the split is illegal, or there is no board."""
        return self._division.outcome

    def save_work(self) -> dict[str, Any]:
        source = self._source.to_json()
        return {"source": source, "attacker": self._attacker, "step": self._step, "split": dict(self.split)}

    def open_work(self, work: Any) -> None:
        kept = _Work.read(work)
        self._open(kept.source, kept.attacker, kept.step, kept.split)

    def on_split(self, _step: Step | None, _attacker: str, verb: Verb, id: str, typed: str) -> None:
        self.split = dict(self._division.edited(verb, id, typed).split)

    def on_ignore(self, ids: tuple[str, ...]) -> None:
        scenario = with_choice(Scenario.read(self._source.scenario), ids, ignore_unread=True)
        self._open(Source.of(scenario), self._attacker, self._step, self.split or None)

    def on_paste(self, fields: dict[str, str]) -> None:
        self._open(Source.of(fields["text"]))

    def _open(
        self, source: Source, attacker: str | None = None, step: Step | None = None, split: Split | None = None
    ) -> None:
        division: Division | CombatLabError
        if source.scenario is None:
            division = Division(source.question(DamageQuestion))
        else:
            scenario = Scenario.read(source.scenario)
            try:
                division = _find_division(scenario, attacker and scenario.id_of(attacker), step)
            except (Undecided, Impossible) as error:
                division = error
        rows = {}
        if isinstance(division, Division):
            rows = _rows(division.question, division.split if split is None else split)
        self._source, self._attacker, self._step, self._divided = source, attacker, step, division
        self.split = rows

    @validate("split")
    def _read_split(self, proposal: Any) -> dict[str, int]:
        if isinstance(self._divided, Division):
            return _rows(self._divided.question, proposal.value)
        if proposal.value:
            raise self._divided
        return {}

    @property
    def _division(self) -> Division:
        if isinstance(self._divided, CombatLabError):
            raise self._divided
        if self._divided.split != self.split:
            self._divided = replace(self._divided, split=dict(self.split))
        return self._divided

    def draw(self, live: bool) -> Markup:
        on_ignore = self.on_ignore if live else None
        if isinstance(self._divided, CombatLabError):
            scenario = Scenario.read(self._source.scenario)
            return join(draw_board(scenario, scenario.blocks), draw_obstacle(self._divided, scenario, on_ignore))
        now = self._division
        rows = now.draw(self.on_split if live else None)
        doubts = (tag("p.muted", doubt) for doubt in now.question.disagreements)
        why = now.obstacle and draw_obstacle(now.obstacle, now.question.scenario, on_ignore)
        undo = live and tag("div.row", self.draw_undo())
        paste = live and draw_paste_box(form_action(self.on_paste))
        wire = tag("div.stack", draw_exchange(now.question, now.split, live), paste)
        return join(self._draw_fight(), tag("div.columns", tag("div.stack", rows, why, doubts, undo), wire))

    def _draw_fight(self) -> Markup:
        """The attackers and the blockers that are in combat. A bare prompt tells of one fight only."""
        legal, combat = self._division.question.legal, self._division.question.combat
        if combat:
            position = self.outcome or combat.outcome
            everyone = laid_out(position.board)
            fights = each_of(position.blocks.get(legal.attacker, legal.attacker))
            return Table(everyone, position.blocks, position, bystanders=False, fights=fights).draw()
        gang = tuple(assignee.id for assignee in legal.assignees if assignee.kind == "blocker")
        fight = LegalBlocks({legal.attacker: Attack(frozenset(gang))}, gang, names=legal.names)
        return draw_board(fight, dict.fromkeys(gang, legal.attacker))


def _rows(question: DamageQuestion, split: Split) -> dict[str, int]:
    """A split by id, with an amount for every assignee."""
    board, rows = question.scenario, {assignee.id: 0 for assignee in question.legal.assignees}
    for assignee, amount in split.items():
        rows[board.id_of(assignee) if board and assignee not in rows else assignee] = amount
    question.respond(rows)  # refuses what is not a wire amount
    return rows


def _find_division(scenario: Scenario, attacker: str | None, step: Step | None) -> Division:
    """It starts from the scenario's own split, or else from nothing."""
    for its_step, division in divisions(scenario):
        id = division.question.legal.attacker
        if attacker in (None, id) and step in (None, its_step):
            given = scenario.splits.get(its_step, {})
            others = {other: split for other, split in given.items() if other != id}
            return Division(division.question, given.get(id, {}), others)
    if scenario.combat().position.blocks is None:
        raise Impossible(
            f"The combat is over before blocks, so there is no damage to divide. {scenario.resolve().summary}"
        )
    who = f"{scenario.names[attacker]} has no" if attacker else "No attacker has"
    raise BadInput(
        f"{who} damage to divide{f' in the step {step}' if step else ''}: "
        "that takes two blockers, or one and trample. Give the scenario `blocks`."
    )
