"""The Tricks stage: changes made after blocks and before damage."""

from collections.abc import Mapping
from dataclasses import dataclass

from protocol.errors import BadInput
from protocol.rules.scenario import Scenario
from protocol.rules.trick import Trick
from protocol.ui.actions import button, form_action, text_action
from protocol.ui.markup import Markup, join, menu, tag, whole_number
from protocol.ui.pictures import tell_tricks
from protocol.ui.table.changes import edited
from protocol.ui.table.editor import ability_field
from protocol.ui.table.play import Tabletop

_READY_MADE: dict[str, dict[str, object]] = {
    "+2/+2": {"power": 2, "toughness": 2},
    "−2/−2": {"power": -2, "toughness": -2},
    "first strike": {"abilities": "first strike"},
    "trample": {"abilities": "trample"},
    "deathtouch": {"abilities": "deathtouch"},
    "3 damage": {"damage": 3},
    "remove it": {"remove": True},
}
_NUMBERS = {"power": "+Power", "toughness": "+Toughness", "damage": "Damage"}


@dataclass
class TricksStage:
    table: Tabletop

    @property
    def scenario(self) -> Scenario:
        return self.table.play.scenario

    @property
    def target(self) -> str:
        return self.table.picked or next(iter(self.scenario.creatures), "")

    def on_trick(self, fields: Mapping[str, object]) -> None:
        """From a ready-made trick's fields, or the form's."""
        typed = {key: value for key, value in fields.items() if value}
        given = typed | {key: whole_number(str(typed[key]), key) for key in _NUMBERS if key in typed}
        if not any(given.values()):
            raise BadInput("Give the trick something to do: a number or an ability.")
        trick = Trick.read({"target": self.target, **given})
        self.table.put(edited(self.scenario, tricks=[*self.scenario.tricks, trick]))

    def on_take_back(self, place: int) -> None:
        played = self.scenario.tricks
        self.table.put(edited(self.scenario, tricks=played[:place] + played[place + 1 :]))

    def draw(self) -> Markup:
        play = self.table.play
        told = tag(
            "div.stack",
            self._draw_played(),
            play.draw_result(brief=True, on_ignore=self.table.on_ignore),
            aria_live="polite",
        )
        return join(
            play.draw_position(self.table.on_lift, self.target),
            tag("div.columns", self.target and self._draw_form(), told),
        )

    def _draw_form(self) -> Markup:
        scenario = self.scenario
        ids = (*scenario.creatures, *(permanent.id for permanent in scenario.permanents))
        targets = menu("Target", text_action(self.table.on_lift), {id: scenario.names[id] for id in ids}, self.target)
        ready_made = (
            button(label, self.on_trick, fields, look="chip", data_once=True) for label, fields in _READY_MADE.items()
        )
        numbers = (
            tag("label", label, tag("input", type="number", name=key, placeholder=0)) for key, label in _NUMBERS.items()
        )
        gains = ability_field(self.table, name="abilities", placeholder="Gains…", aria_label="Gains")
        return tag(
            "div.box.stack",
            tag("div.row", targets, tag("span.muted", "or click a card")),
            tag("div.row", ready_made),
            tag(
                "form.stack",
                tag("div.row", numbers),
                tag("div.row", gains, tag("button.button.primary", "Play the trick")),
                data_action=form_action(self.on_trick),
                autocomplete="off",
            ),
        )

    def _draw_played(self) -> Markup:
        rows = [
            tag(
                "div.row",
                told,
                button(
                    "Take back", self.on_take_back, place, look="push", aria_label=f"Take back: {told}", data_once=True
                ),
            )
            for place, told in enumerate(tell_tricks(self.scenario))
        ]
        none = tag("p.muted", "None yet. They resolve in order, after blocks and before damage.")
        return tag("div.box.stack", tag("p.heading", "Tricks played"), rows or none)
