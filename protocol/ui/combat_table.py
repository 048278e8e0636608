"""The widget for a whole combat: edit the board, block, play tricks, split the damage and see the outcome."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from traitlets import Instance

from protocol.cards import CardSet, load_cards, sample_set
from protocol.errors import BadInput, CombatLabError
from protocol.files import FilePath, parse_document
from protocol.referee import BlockQuestion, Engine
from protocol.rules.fighter import FIRST, Step
from protocol.rules.outcome import TITLES, Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import IllegalPlay, Verdict
from protocol.ui import editor, tricks
from protocol.ui.board import Table
from protocol.ui.declaration import BlockingPanel, Declaration
from protocol.ui.division import Division, divisions
from protocol.ui.exchange import draw_exchange
from protocol.ui.markup import Markup, button, join, tag, upload_button
from protocol.ui.pictures import at_fault, draw_account, draw_json, draw_verdict
from protocol.ui.share import draw_links, read_link
from protocol.wire import Response

STAGES = {"edit": "Edit", "block": "Block", "tricks": "Tricks", "damage": "Damage", "outcome": "Outcome"}


@dataclass(frozen=True)
class Play:
    """What follows from a scenario, each part worked out only when something shows it."""

    scenario: Scenario

    @cached_property
    def declaration(self) -> Declaration:
        return Declaration(BlockQuestion.on(self.scenario), self.scenario.blocks)

    @cached_property
    def result(self) -> Outcome | CombatLabError:
        try:
            return self.scenario.resolve()
        except CombatLabError as error:
            return error

    @cached_property
    def so_far(self) -> Outcome | None:
        """The outcome, or the position before the step that cannot be played. None if the blocks are illegal."""
        if isinstance(self.result, Outcome):
            return self.result
        combat = None
        with suppress(CombatLabError):
            combat = self.scenario.combat()
            if combat.step == FIRST:
                combat = combat.deal(self.scenario.splits.get(FIRST))
        return combat.outcome if combat else None

    @cached_property
    def divisions(self) -> dict[tuple[Step, str], Division] | CombatLabError:
        try:
            return {(step, each.question.legal.attacker): each for step, each in divisions(self.scenario)}
        except CombatLabError as error:
            return error

    def engine(self) -> Engine:
        """An engine that has been sent every answer."""
        engine, splits = Engine(self.scenario), self.scenario.resolve().splits
        if isinstance(engine.question, BlockQuestion):
            engine.receive(engine.question.respond(self.scenario.blocks))
        for step, division in divisions(self.scenario):
            engine.receive(division.question.respond(splits[step][division.question.legal.attacker]))
        return engine


class CombatTable(BlockingPanel):
    """A whole combat on one table, with no code: edit, block, play a trick, split, see the outcome, save and share.

    Args:
        board: The scenario to start from; by default an empty one.
        cards: The cards that can be added by name, or a card file; by default the invented set.
    """

    scenario = Instance(Scenario, help="Everything on the table. Assign to it, or `observe` it.")

    def __init__(self, board: Scenario | None = None, cards: CardSet | FilePath | None = None) -> None:
        if not isinstance(board, Scenario | None):
            raise BadInput("CombatTable takes a Scenario; to open a file, pass Scenario.load(path)")
        self.scenario = board or Scenario()
        self._cards = cards if cards is None or isinstance(cards, CardSet) else load_cards(cards)
        self._play, self._stage = Play(self.scenario), "block" if self.scenario.attackers else "edit"
        self._history: list[Scenario] = []
        self._sharing = False
        self._lists = f"combatlab-{id(self)}"
        super().__init__()
        self.observe(self._follow_scenario, "scenario")

    @cached_property
    def cards(self) -> CardSet:
        """The cards that can be added by name."""
        return sample_set() if self._cards is None else self._cards

    @property
    def verdict(self) -> Verdict:
        """On the blocks, and then on the splits."""
        return self.scenario.check()

    @property
    def outcome(self) -> Outcome | None:
        """None while a block or a split is illegal."""
        return self._play.result if isinstance(self._play.result, Outcome) else None

    @property
    def response(self) -> Response:
        """The wire message for the block on the board, legal or not."""
        return self._declaration.question.respond(self.scenario.blocks)

    @property
    def responses(self) -> list[Response]:
        """The block's message and then each split's, as far as the first step with an illegal one."""
        splits = self._play.divisions.values() if isinstance(self._play.divisions, dict) else ()
        return [self.response, *(each.question.respond(each.split) for each in splits)]

    @property
    def _declaration(self) -> Declaration:
        return self._play.declaration

    def lay_out(self, scenario: Scenario) -> None:
        """Put a scenario on the table, at the stage of its last play."""
        plays = {"damage": scenario.splits, "tricks": scenario.tricks, "block": scenario.attackers}
        self._stage, self._sharing, self._picked = next(filter(plays.get, plays), "edit"), False, None
        self.scenario = scenario

    def _declare(self, declaration: Declaration) -> None:
        if declaration.blocks != self.scenario.blocks:
            self.scenario = self.scenario.replace(blocks=declaration.blocks, splits={})

    def _follow_scenario(self, change: Any) -> None:
        self._history.append(change.old)
        self._play = Play(change.new)
        if self._picked not in change.new.names:
            self._picked = None
        if not self._acting:
            self.repaint()

    def on_undo(self) -> None:
        if self._history:
            self.scenario = self._history.pop()
            self._history.pop()  # undoing is not itself a step to undo

    def on_stage(self, stage: str) -> None:
        self._stage, self._picked = stage, None

    def on_save(self) -> None:
        self.download("scenario.json", self.scenario.dumps())

    def on_load(self, filename: str, content: bytes) -> None:
        try:
            self.lay_out(Scenario.read(parse_document(content)))
        except BadInput as error:
            raise BadInput(f"{filename}: {error}") from None

    def on_share(self) -> None:
        self._sharing = not self._sharing

    def on_link(self, fields: dict[str, str]) -> None:
        self.lay_out(read_link(fields["text"]))

    def on_sweep(self) -> None:
        self.scenario = Scenario()

    def on_transcript(self) -> None:
        self.download("combat.jsonl", self._play.engine().dumps())

    def on_add(self, side: str, fields: dict[str, str]) -> None:
        creatures = [*getattr(self.scenario, side), editor.read_creature(fields["text"], self.cards)]
        scenario = self.scenario.replace(**{side: creatures}, splits={})
        self._picked, self.scenario = getattr(scenario, side)[-1].id, scenario

    def on_set(self, id: str, field: str, typed: str | bool) -> None:
        self.scenario = editor.changed(self.scenario, id, field, typed)

    def on_toggle(self, id: str, field: str, word: str) -> None:
        self.scenario = editor.toggled(self.scenario, id, field, word)

    def on_grant(self, id: str, fields: dict[str, str]) -> None:
        self.scenario = editor.granted(self.scenario, id, fields["text"])

    def on_remove(self, id: str) -> None:
        self.scenario = editor.without(self.scenario, id)

    def on_permanent(self, kind: str) -> None:
        self.scenario = editor.with_permanent(self.scenario, kind)

    def on_rules(self, rules: str) -> None:
        self.scenario = self.scenario.replace(rules=rules)

    def on_trick(self, fields: dict[str, object]) -> None:
        trick = tricks.read_trick(self._target, fields)
        self.scenario = self.scenario.replace(tricks=[*self.scenario.tricks, trick], splits={})

    def on_untrick(self, place: int) -> None:
        played = self.scenario.tricks
        self.scenario = self.scenario.replace(tricks=played[:place] + played[place + 1 :], splits={})

    def on_split(self, key: tuple[Step, str], *edit: str) -> None:
        """A change in the first step sends the second back to the best splits, since it changes who is left."""
        step, attacker = key
        if isinstance(self._play.divisions, dict) and (division := self._play.divisions.get((step, attacker))):
            given = self.scenario.splits
            earlier = {FIRST: given[FIRST]} if FIRST in given else {}
            chosen = {**given.get(step, {}), attacker: division.edited(*edit).split}
            self.scenario = self.scenario.replace(splits=earlier | {step: chosen})

    @property
    def _target(self) -> str:
        return self._picked or next(iter(self.scenario.creatures), "")

    def draw(self, live: bool) -> Markup:
        if not live:
            return join(self._draw_position(), self._draw_result(brief=True))
        stages: dict[str, Callable[[], object]] = {
            "edit": self._draw_editing,
            "block": self._draw_blocking,
            "tricks": self._draw_tricks,
            "damage": self._draw_damage,
            "outcome": self._draw_outcome,
        }
        links = self._sharing and draw_links(self.scenario)
        return join(self._draw_toolbar(), links, tag("div.stack", stages[self._stage](), data_key=self._stage))

    def _draw_toolbar(self) -> Markup:
        tabs = (button(title, "stage", stage, aria_pressed=stage == self._stage) for stage, title in STAGES.items())
        undo = button("Undo", "undo", enabled=bool(self._history))
        share = button("Share", "share", aria_pressed=self._sharing)
        return tag(
            "div.row",
            tag("div.tabs", tabs, role="group", aria_label="Stage of combat"),
            tag("div.row.push", undo, button("Save", "save"), upload_button("Load", "load"), share),
        )

    def _draw_position(self, **options: Any) -> Markup:
        result, scenario = self._play.result, self.scenario
        flagged = at_fault(result.verdict) if isinstance(result, IllegalPlay) else ()
        return Table(scenario.legal_blocks, scenario.blocks, self._play.so_far, flagged, **options).draw()

    def _draw_result(self, brief: bool) -> Markup:
        result = self._play.result
        if isinstance(result, Outcome):
            return tag("p.box", result.summary) if brief else draw_account(result)
        return _draw_obstacle(result)

    def _draw_editing(self) -> Markup:
        scenario, creature = self.scenario, self.scenario.creatures.get(self._picked or "")
        card = creature and creature.name and creature.name in self.cards and self.cards[creature.name]
        left = (
            editor.draw_adders(self.cards, self._lists),
            editor.draw_creature_editor(scenario, creature, self._lists) if creature else None,
            not creature and bool(scenario.creatures) and tag("p.muted", "Click a card to change it."),
            (tag("p.muted", f"Not modelled: {line}") for line in (card.unmodelled if card else ())),
            bool(scenario.creatures) and tag("p", button("Empty the table", "sweep")),
        )
        result = bool(scenario.attackers) and tag("div", self._draw_result(brief=True), aria_live="polite")
        aside = bool(scenario.tricks) and tag("p.muted", "That result counts your tricks, which are not drawn here.")
        right = result, aside, editor.draw_players_editor(scenario)
        return join(
            Table(scenario.legal_blocks, scenario.blocks, click="lift", picked=self._picked).draw(),
            tag("div.columns", tag("div.stack", left), tag("div.stack", right)),
            editor.draw_ability_list(self._lists),
        )

    def _draw_blocking(self) -> Markup:
        later = bool(self.scenario.tricks or self.scenario.splits)
        aside = later and tag("p.muted", "This preview leaves out your tricks and splits. Outcome has them.")
        wire = draw_exchange(self._declaration.question, self.scenario.blocks, live=True)
        judgement = tag("div.stack", self._draw_judgement(live=True), aside)
        return join(self._draw_table(live=True), tag("div.columns", judgement, wire))

    def _draw_tricks(self) -> Markup:
        form = self._target and tricks.draw_trick_form(self.scenario, self._target, self._lists)
        told = tag("div.stack", tricks.draw_tricks(self.scenario), self._draw_result(brief=True), aria_live="polite")
        return join(
            self._draw_position(click="lift", picked=self._target),
            tag("div.columns", form, told),
            editor.draw_ability_list(self._lists),
        )

    def _draw_damage(self) -> Markup:
        due = self._play.divisions
        if not isinstance(due, dict):
            return join(self._draw_position(), _draw_obstacle(due))
        splits = [
            tag(
                "div.columns",
                tag("div.stack", tag("p.heading", TITLES[step]), each.draw(True, step, attacker)),
                draw_exchange(each.question, each.split, live=True),
                data_key=f"{step} {attacker}",
            )
            for (step, attacker), each in due.items()
        ]
        nothing = tag("p.muted", "No attacker has damage to divide: that takes two blockers, or one and trample.")
        position = self._draw_position(bystanders=False, fights={attacker for _, attacker in due})
        return join(position, splits or (nothing, self._draw_result(brief=True)))

    def _draw_outcome(self) -> Markup:
        wire = tag(
            "div.stack",
            draw_json("Responses", [each.to_json() for each in self.responses], live=True),
            tag("p", button("Save the wire log", "transcript", enabled=self.outcome is not None)),
        )
        return join(self._draw_position(), tag("div.columns", self._draw_result(brief=False), wire))


def _draw_obstacle(error: CombatLabError) -> Markup:
    """Why the combat cannot be played out."""
    return draw_verdict(error.verdict) if isinstance(error, IllegalPlay) else tag("p.box.verdict.unknown", str(error))
