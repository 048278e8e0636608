"""The widget for a whole combat: edit the board, block, play tricks, split the damage and see the outcome."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal

from traitlets import Instance

from protocol.cards import CardSet, load_cards, sample_set
from protocol.cards.scryfall import Scryfall
from protocol.errors import BadInput
from protocol.files import FilePath, parse_document
from protocol.referee import BlockQuestion
from protocol.rules.model import Model
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import Verdict
from protocol.ui.actions import button, form_action, upload_button
from protocol.ui.block_builder import BlockBuilder
from protocol.ui.damage_splitter import DamageSplitter
from protocol.ui.declaration import BlockingPanel, Declaration
from protocol.ui.exchange import draw_paste_form, read_pasted
from protocol.ui.markup import Markup, join, tag
from protocol.ui.pictures import draw_json
from protocol.ui.share import draw_links, read_link
from protocol.ui.table.aiming import Aiming
from protocol.ui.table.changes import edited
from protocol.ui.table.damage import DamageStage
from protocol.ui.table.editor import EditStage
from protocol.ui.table.play import Play
from protocol.ui.table.pointer import Pointer
from protocol.ui.table.switches import Switches
from protocol.ui.table.tricks import TricksStage
from protocol.wire import Response

type Stage = Literal["edit", "block", "tricks", "damage", "outcome"]
type Drawer = Literal["share", "paste"]

STAGES: tuple[Stage, ...] = ("edit", "block", "tricks", "damage", "outcome")


class _Pasted(Model):
    text: str
    work: Any
    """The work of the widget that answers it."""


class _Work(Model):
    scenario: dict[str, Any]
    pasted: _Pasted | None = None


class CombatTable(BlockingPanel):
    """A whole combat on one table, with no code: edit, block, play a trick, split, see the outcome, save and share.

    Args:
        board: The scenario to start from; by default an empty one.
        cards: The cards that can be added by name, or a card file; by default the invented set.
        scryfall: The client for looking a card up, which is done only when the user asks.
    """

    result = "scenario"
    scenario = Instance(Scenario, help="Everything on the table. Assign to it, `observe` or link it.")

    def __init__(
        self, board: Scenario | None = None, cards: CardSet | FilePath | None = None, scryfall: Scryfall | None = None
    ) -> None:
        if not isinstance(board, Scenario | None):
            raise BadInput("CombatTable takes a Scenario; to open a file, pass Scenario.load(path)")
        self.scenario = board or Scenario()
        self._cards = cards if cards is None or isinstance(cards, CardSet) else load_cards(cards)
        self._play = Play(self.scenario)
        self.stage: Stage = "block" if self.scenario.attackers else "edit"
        self._drawer: Drawer | None = None
        self._reveals = 0
        self._pasted = ""
        self.answering: BlockBuilder | DamageSplitter | None = None
        """The widget that stands in for the table while a pasted prompt is open."""
        self.edit, self.tricks, self.damage = EditStage(self), TricksStage(self), DamageStage(self)
        self.switches, self.pointer, self._scryfall = Switches(self), Pointer(self), scryfall
        super().__init__()

    @cached_property
    def cards(self) -> CardSet:
        """The cards that can be added by name."""
        return sample_set() if self._cards is None else self._cards

    @cached_property
    def scryfall(self) -> Scryfall:
        return self._scryfall or Scryfall()

    @property
    def verdict(self) -> Verdict:
        """On the blocks, and then on the splits."""
        return self._declaration.verdict if self._declaration.obstacle else self.scenario.check()

    @property
    def outcome(self) -> Outcome | None:
        """None while a play is illegal or impossible, or the outcome turns on unread text."""
        return self.play.result if isinstance(self.play.result, Outcome) else None

    @property
    def response(self) -> Response:
        """The wire message for the block on the board, legal or not."""
        return self._declaration.question.respond(self.scenario.blocks)

    @property
    def responses(self) -> list[Response]:
        """The block's message and then each split's, as far as the first step with an illegal one."""
        splits = self.play.divisions.values() if isinstance(self.play.divisions, dict) else ()
        if self._declaration.obstacle or self._declaration.ends_before_blocks:
            return []
        return [self.response, *(division.question.respond(division.split) for division in splits)]

    @property
    def play(self) -> Play:
        if self._play.scenario is not self.scenario:
            self._play = Play(self.scenario)
        return self._play

    def lay_out(self, scenario: Scenario) -> None:
        """Put a scenario on the table, at the stage of its last play, or of its block if that is illegal."""
        self.stage, self._drawer, self.picked, self.answering = _last_stage(scenario), None, None, None
        with self._changing():
            self.scenario = scenario
        self._follow_result()

    def put(self, scenario: Scenario) -> None:
        """Change the scenario, and stay at this stage."""
        self.scenario = scenario

    def aim(self, aiming: Aiming) -> None:
        self.pointer.ask(aiming)

    def reveal(self) -> None:
        """Scroll the top of the table into view."""
        self._reveals += 1

    def save_work(self) -> dict[str, Any]:
        work: dict[str, Any] = {"scenario": self.scenario.to_json()}
        if self.answering:
            work["pasted"] = {"text": self._pasted, "work": self.answering.save_work()}
        return work

    def open_work(self, work: Any) -> None:
        kept = _Work.read(work)
        scenario, answering = Scenario.read(kept.scenario), None
        if kept.pasted:
            answering = self._widget_for(kept.pasted.text)
            answering.open_work(kept.pasted.work)
            self._pasted = kept.pasted.text
        self.answering, self.scenario = answering, scenario

    def on_stage(self, stage: Stage) -> None:
        self.stage, self.picked = stage, None
        self.pointer.on_call_off()

    def on_drawer(self, drawer: Drawer) -> None:
        self._drawer = None if drawer == self._drawer else drawer

    def on_save(self) -> None:
        self.download("scenario.json", self.scenario.dumps())

    def on_load(self, filename: str, content: bytes) -> None:
        try:
            self.lay_out(Scenario.read(parse_document(content)))
        except BadInput as error:
            raise BadInput(f"{filename}: {error}") from None

    def on_link(self, fields: dict[str, str]) -> None:
        self.lay_out(read_link(fields["text"]))

    def on_paste(self, fields: dict[str, str]) -> None:
        self.answering, self._pasted, self._drawer = self._widget_for(fields["text"]), fields["text"], None

    def on_leave_prompt(self) -> None:
        self.answering = None

    def on_transcript(self) -> None:
        self.download("combat.jsonl", self.play.engine().dumps())

    def _widget_for(self, pasted: str) -> BlockBuilder | DamageSplitter:
        """A prompt is judged by what its engine has said, and may have no board, so it is not made a scenario."""
        if isinstance(read_pasted(pasted), BlockQuestion):
            return self.embed(BlockBuilder(pasted))
        return self.embed(DamageSplitter(pasted))

    @property
    def _declaration(self) -> Declaration:
        return self.play.declaration

    def _declare(self, declaration: Declaration) -> None:
        if declaration.blocks != self.scenario.blocks:
            self.scenario = edited(self.scenario, blocks=declaration.blocks)

    def draw(self, live: bool) -> Markup:
        if (
            self.picked
            and self.picked not in self.scenario.names
            and self.picked not in self._declaration.question.legal.names
        ):
            self.picked = None
        if self.answering:
            back = live and tag("div.row", button("← Back to your board", self.on_leave_prompt))
            return tag("div.stack", back, self.answering.draw(live), data_key="prompt")
        if not live:
            return join(self.play.draw_position(), self.play.draw_result(brief=True))
        stages: dict[Stage, Callable[[], Markup]] = {
            "edit": self.edit.draw,
            "block": self._draw_blocking,
            "tricks": self.tricks.draw,
            "damage": self.damage.draw,
            "outcome": self._draw_outcome,
        }
        return join(
            self._draw_toolbar(),
            self._drawer == "share" and draw_links(self.scenario, form_action(self.on_link)),
            self._drawer == "paste" and tag("div.box.stack", draw_paste_form(form_action(self.on_paste))),
            tag("div.stack", self.pointer.draw() or stages[self.stage](), data_key=self.stage),
        )

    def draw_switches(self, id: str) -> list[Markup]:
        return self.switches.draw(id)

    def _draw_toolbar(self) -> Markup:
        tabs = (button(stage.title(), self.on_stage, stage, aria_pressed=stage == self.stage) for stage in STAGES)
        tools = (
            self.draw_undo(),
            button("Save", self.on_save, data_once=True),
            upload_button("Load", self.on_load),
            button("Share", self.on_drawer, "share", aria_pressed=self._drawer == "share"),
            button("Paste a prompt", self.on_drawer, "paste", aria_pressed=self._drawer == "paste"),
        )
        return tag(
            "div.row",
            tag("div.tabs", tabs, role="group", aria_label="Stage of combat"),
            tag("div.row.push", tools),
            data_reveal=self._reveals,
        )

    def _draw_blocking(self) -> Markup:
        later = bool(self.scenario.splits) or any(trick.when != "beforeBlocks" for trick in self.scenario.tricks)
        aside = later and tag("p.muted", "This preview leaves out your tricks and splits. Outcome has them.")
        wire = self._declaration.draw_exchange(live=True)
        judgement = tag("div.stack", self._draw_judgement(live=True), aside)
        return join(self._draw_table(live=True, switches=self.draw_switches), tag("div.columns", judgement, wire))

    def _draw_outcome(self) -> Markup:
        wire = tag(
            "div.stack",
            draw_json("Responses", [response.to_json() for response in self.responses], live=True),
            tag("p", button("Save the wire log", self.on_transcript, enabled=self.outcome is not None)),
        )
        return join(
            self.play.draw_position(switches=self.draw_switches),
            tag("div.columns", self.play.draw_result(brief=False, on_ignore=self.on_ignore), wire),
        )


def _last_stage(scenario: Scenario) -> Stage:
    if not scenario.attackers:
        return "edit"
    if Declaration.on(scenario).verdict.status == "illegal":
        return "block"
    return "damage" if scenario.splits else "tricks" if scenario.tricks else "block"
