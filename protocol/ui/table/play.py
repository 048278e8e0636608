"""What follows from the scenario on the table, and how each stage shows it."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from protocol.cards import CardSet
from protocol.cards.scryfall import Scryfall
from protocol.errors import CombatLabError
from protocol.referee import BlockQuestion, Engine
from protocol.rules.outcome import Outcome
from protocol.rules.play.position import printed_on
from protocol.rules.scenario import Scenario
from protocol.rules.timing import FIRST, Step
from protocol.rules.verdict import IllegalPlay
from protocol.ui.board import Table
from protocol.ui.choices import OnIgnore, draw_obstacle
from protocol.ui.declaration import Declaration
from protocol.ui.division import Division, divisions
from protocol.ui.markup import Markup, tag
from protocol.ui.pictures import at_fault, draw_account
from protocol.ui.table.aiming import Aiming


@dataclass(frozen=True)
class Play:
    """What follows from a scenario, each part worked out only when something shows it."""

    scenario: Scenario

    @cached_property
    def declaration(self) -> Declaration:
        return Declaration.on(self.scenario)

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is sure, without playing it, that no card has anything to choose."""
        scenario = self.scenario
        has_text = (card.text or printed_on(card).whole_text for card in scenario.cards.values())
        return not (scenario.tricks or scenario.choices or any(has_text))

    @cached_property
    def result(self) -> Outcome | CombatLabError:
        if self.is_plain and not self.scenario.splits and (preview := self.declaration.outcome):
            return preview
        try:
            return self.scenario.resolve()
        except CombatLabError as error:
            return error

    @cached_property
    def so_far(self) -> Outcome | None:
        """The outcome, or the position before the step that cannot be played. None if nothing can be."""
        if isinstance(self.result, Outcome):
            return self.result
        combat = self.declaration.opening
        with suppress(CombatLabError):
            combat = self.scenario.combat()
            if combat.step == FIRST:
                combat = combat.deal(self.scenario.splits.get(FIRST))
        return combat.outcome if combat else None

    @cached_property
    def divisions(self) -> dict[tuple[Step, str], Division] | CombatLabError:
        try:
            return {(step, split.question.legal.attacker): split for step, split in divisions(self.scenario)}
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

    def draw_position(
        self,
        click: Callable[[str], None] | None = None,
        picked: str | None = None,
        *,
        fights: Collection[str] | None = None,
        switches: Callable[[str], list[Markup]] | None = None,
    ) -> Markup:
        """The board, as far as the combat can be played. With `fights`, creatures that do not block are left out."""
        scenario = self.scenario
        flagged = at_fault(self.result.verdict) if isinstance(self.result, IllegalPlay) else ()
        return Table(
            self.declaration.question.legal,
            scenario.blocks,
            self.so_far,
            flagged,
            click,
            picked,
            bystanders=fights is None,
            fights=fights or (),
            switches=switches,
        ).draw()

    def draw_result(self, brief: bool, on_ignore: OnIgnore | None = None) -> Markup:
        if isinstance(self.result, Outcome):
            return tag("p.box", self.result.summary) if brief else draw_account(self.result)
        return draw_obstacle(self.result, self.scenario, on_ignore)


class Tabletop(Protocol):
    """What a stage needs of the widget."""

    picked: str | None

    @property
    def play(self) -> Play: ...
    @property
    def cards(self) -> CardSet: ...
    @property
    def scryfall(self) -> Scryfall: ...
    def draw_switches(self, id: str) -> list[Markup]: ...
    def put(self, scenario: Scenario) -> None: ...
    def on_lift(self, id: str | None, /) -> None: ...
    def on_ignore(self, ids: tuple[str, ...], /) -> None: ...
    def aim(self, aiming: Aiming) -> None: ...
    def reveal(self) -> None: ...
