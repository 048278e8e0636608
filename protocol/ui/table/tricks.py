"""The Tricks stage: instants, activated abilities and bare changes, at any of the three moments."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from protocol.errors import BadInput, CombatLabError
from protocol.rules.combat import Combat
from protocol.rules.play.position import Ids
from protocol.rules.scenario import Scenario
from protocol.rules.timing import Moment
from protocol.rules.trick import Trick
from protocol.text.layout import without_reminder
from protocol.ui.actions import button, form_action, text_action
from protocol.ui.markup import Markup, join, menu, tag, whole_number
from protocol.ui.pictures import tell_tricks
from protocol.ui.table.aiming import Aiming
from protocol.ui.table.card_form import CardForm, card_from, draw_suggestions
from protocol.ui.table.changes import edited
from protocol.ui.table.inspector import ability_field
from protocol.ui.table.instants import activated_lines, activating, casting, combat_at, slots_for, why_not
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
_MOMENTS: dict[Moment, str] = {
    "beforeBlocks": "Before blocks",
    "afterBlocks": "After blocks",
    "afterFirstStrike": "After first strike",
}
_WRITTEN = "Rising Surf {G}\nInstant\nTarget creature gets +3/+3 until end of turn."


@dataclass
class TricksStage:
    table: Tabletop
    when: Moment = "afterBlocks"
    by_defender: bool = False

    def __post_init__(self) -> None:
        self.form = CardForm(self.table, lambda written, _: self.on_cast({"text": written}))

    @property
    def scenario(self) -> Scenario:
        return self.table.play.scenario

    @property
    def target(self) -> str:
        return self.table.picked or next(iter(self.scenario.creatures), "")

    def on_moment(self, when: Moment) -> None:
        self.when = when

    def on_caster(self, by_defender: bool) -> None:
        self.by_defender = by_defender

    def on_cast(self, fields: dict[str, str]) -> None:
        card = card_from(fields["text"], self.table.cards)
        self._aim(casting(card, self.scenario.players[self.by_defender].id, self.when), card.name or "the instant")

    def on_activate(self, id: str, line: str) -> None:
        self._aim(activating(self.scenario, id, line, self.when), self.scenario.names.get(id, id))

    def _aim(self, trick: Trick, name: str) -> None:
        def then(targets: Ids) -> None:
            self._play(trick.replace(targets=targets or None))

        combat = combat_at(self.scenario, self.when)
        slots = slots_for(combat.position, trick)
        self.table.aim(Aiming(f"Choose a target for {name}", trick.text, slots, then, combat.outcome))

    def _play(self, trick: Trick) -> None:
        in_order = sorted([*self.scenario.tricks, trick], key=lambda played: [*_MOMENTS].index(played.when))
        self.table.put(edited(self.scenario, tricks=in_order))

    def on_trick(self, fields: Mapping[str, object]) -> None:
        """From a ready-made trick's fields, or the form's."""
        typed = {key: value for key, value in fields.items() if value}
        given = typed | {key: whole_number(str(typed[key]), key) for key in _NUMBERS if key in typed}
        if not any(given.values()):
            raise BadInput("Give the trick something to do: a number or an ability.")
        self._play(Trick.read({"target": self.target, "when": self.when, **given}))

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
        try:
            combat = combat_at(self.scenario, self.when)
        except CombatLabError:  # which the result tells
            combat = None
        moments = (button(title, self.on_moment, at, aria_pressed=at == self.when) for at, title in _MOMENTS.items())
        forms = self._draw_instant(), self.target and self._draw_form()
        return join(
            tag("div.row", tag("div.tabs", moments, role="group", aria_label="When the next trick is played")),
            play.draw_position(self.table.on_lift, self.target, switches=partial(self._draw_abilities, combat)),
            tag("div.columns", tag("div.stack", forms), told),
        )

    def _draw_abilities(self, combat: Combat | None, id: str) -> list[Markup]:
        controls = self.table.draw_switches(id)
        if combat:
            for line in activated_lines(combat.position, id):
                why = why_not(combat.position, activating(self.scenario, id, line, self.when))
                label, state = f"▶ {without_reminder(line)}", {"title": why or None, "data_once": True}
                controls.append(button(label, self.on_activate, id, line, look="chip", enabled=not why, **state))
        return controls

    def _draw_instant(self) -> Markup:
        names = f"combatlab-instants-{id(self.table)}"
        casters = (
            button(label, self.on_caster, it, look="chip", aria_pressed=it == self.by_defender)
            for it, label in ((False, "by the attacker"), (True, "by the defender"))
        )
        written = self.form.draw("An instant, written out", _WRITTEN, {"cast": "Cast it"})
        return tag(
            "div.box.stack",
            tag("div.row", tag("p.heading", "An instant"), casters),
            tag(
                "form.row",
                tag("input.grow", name="text", list=names, placeholder="Its name", aria_label="Instant"),
                tag("button.button.primary", "Cast"),
                data_action=form_action(self.on_cast),
                autocomplete="off",
            ),
            draw_suggestions(names, (card for card in self.table.cards.others if "Instant" in card.types)),
            tag("details", tag("summary", "Type, paste or look up an instant"), written),
        )

    def _draw_form(self) -> Markup:
        scenario = self.scenario
        ids = (*scenario.cards, *(permanent.id for permanent in scenario.permanents))
        targets = menu("Target", text_action(self.table.on_lift), {id: scenario.names[id] for id in ids}, self.target)
        ready_made = (
            button(label, self.on_trick, fields, look="chip", data_once=True) for label, fields in _READY_MADE.items()
        )
        numbers = (
            tag("label", label, tag("input", type="number", name=key, placeholder=0)) for key, label in _NUMBERS.items()
        )
        gains = ability_field(self.table, name="abilities", placeholder="Gains…", aria_label="Gains")
        loses = ability_field(self.table, name="loses", placeholder="Loses…", aria_label="Loses")
        return tag(
            "div.box.stack",
            tag("p.heading", "A bare change"),
            tag("div.row", targets, tag("span.muted", "or click a card")),
            tag("div.row", ready_made),
            tag(
                "form.stack",
                tag("div.row", numbers),
                tag("div.row", gains, loses, tag("button.button.primary", "Play the trick")),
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
        none = tag("p.muted", "None yet. Those of each moment resolve in order.")
        return tag("div.box.stack", tag("p.heading", "Tricks played"), rows or none)
