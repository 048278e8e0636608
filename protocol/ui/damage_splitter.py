"""The widget that answers `chooseCombatDamageAssignment`."""

from dataclasses import replace
from typing import Any

from protocol.errors import BadInput
from protocol.referee import DamageQuestion
from protocol.rules.blocking import LegalBlocks
from protocol.rules.constraints import Attack
from protocol.rules.fighter import Step
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.splitting import Split
from protocol.rules.verdict import Verdict
from protocol.ui.board import Table, draw_board
from protocol.ui.division import Division, divisions
from protocol.ui.exchange import draw_exchange, draw_paste_box, read_pasted
from protocol.ui.markup import Markup, join, tag
from protocol.ui.panel import Panel
from protocol.wire import Prompt, Response


class DamageSplitter(Panel):
    """Divide one attacker's damage, and see the verdict, who would die and the wire response.

    Args:
        source: A scenario with its blocks, or a `chooseCombatDamageAssignment` prompt as JSON text, a dict or
            a wire model.
        state: With a prompt, the state message before it. Without one, lethal damage is not known.
        attacker: With a scenario, whose damage, by id or name; by default the first that has a choice.
        step: With a scenario, "firstStrike" or "regular"; by default the first in which it has a choice.
    """

    def __init__(
        self, source: Scenario | Any, state: Any = None, *, attacker: str | None = None, step: Step | None = None
    ) -> None:
        if isinstance(source, Scenario):
            self._division = _find_division(source, attacker and source.id_of(attacker), step)
        else:
            self._division = Division(read_pasted(DamageQuestion, source, state), pasted=True)
        super().__init__()

    @property
    def split(self) -> dict[str, int]:
        """Damage by assignee id. Assign to it to fill the rows; with a board, names will do."""
        return {each.id: 0 for each in self._division.question.legal.assignees} | dict(self._division.split)

    @split.setter
    def split(self, split: Split) -> None:
        board = self._division.question.scenario
        by_id = {board.id_of(assignee) if board else assignee: amount for assignee, amount in split.items()}
        self._division.question.respond(by_id)  # refuses what is not a wire amount, before anything changes
        self._division = replace(self._division, split=by_id)
        self.repaint()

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

    def on_split(self, _: object, *edit: str) -> None:
        self._division = self._division.edited(*edit)

    def on_paste(self, fields: dict[str, str]) -> None:
        self._division = Division(read_pasted(DamageQuestion, fields["text"]), pasted=True)

    def draw(self, live: bool) -> Markup:
        now = self._division
        doubts = (tag("p.muted", each) for each in now.question.disagreements)
        wire = tag("div.stack", draw_exchange(now.question, now.split, live), live and draw_paste_box())
        return join(self._draw_fight(), tag("div.columns", tag("div.stack", now.draw(live), doubts), wire))

    def _draw_fight(self) -> Markup:
        """The attackers and the blockers that are in combat. A bare prompt tells of one fight only."""
        legal, combat = self._division.question.legal, self._division.question.combat
        if combat:
            position = self.outcome or combat.outcome
            everyone = LegalBlocks.on(position.board)
            return Table(everyone, position.blocks, position, bystanders=False, fights=[legal.attacker]).draw()
        gang = tuple(each.id for each in legal.assignees if each.kind == "blocker")
        fight = LegalBlocks({legal.attacker: Attack(frozenset(gang))}, gang, names=legal.names)
        return draw_board(fight, dict.fromkeys(gang, legal.attacker))


def _find_division(scenario: Scenario, attacker: str | None, step: Step | None) -> Division:
    """It starts from the scenario's own split, or else from nothing."""
    for its_step, division in divisions(scenario):
        id = division.question.legal.attacker
        if attacker in (None, id) and step in (None, its_step):
            given = scenario.splits.get(its_step, {})
            return Division(division.question, given.get(id, {}), {each: given[each] for each in given if each != id})
    who = f"{scenario.names[attacker]} has no" if attacker else "No attacker has"
    raise BadInput(
        f"{who} damage to divide{f' in the step {step}' if step else ''}: "
        "that takes two blockers, or one and trample. Give the scenario `blocks`."
    )
