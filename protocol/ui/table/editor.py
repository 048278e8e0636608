"""The Edit stage: a board is built without code."""

from dataclasses import dataclass

from protocol.rules.creature import Printed
from protocol.rules.scenario import Scenario
from protocol.text.keywords import LANDS
from protocol.ui.actions import button, form_action, text_action
from protocol.ui.board import Table, laid_out
from protocol.ui.markup import Markup, join, menu, tag
from protocol.ui.table import changes
from protocol.ui.table.card_form import CardForm, card_from, draw_suggestions
from protocol.ui.table.changes import Side
from protocol.ui.table.fields import Fields
from protocol.ui.table.inspector import Inspector

_EXAMPLES: dict[Side, str] = {"attackers": "3/2 menace, or a card's name", "blockers": "Wall 0/4 white, reach"}
_WRITTEN = "Reef Captain {2}{W}\nCreature — Merfolk Soldier\nOther creatures you control get +1/+1.\n2/2"
_RULES = {"current": "current: any division", "ordered": "ordered: as before November 2024"}


@dataclass
class EditStage(Fields):
    def __post_init__(self) -> None:
        self.inspector, self.form = Inspector(self.table), CardForm(self.table, self._add_written)

    def on_add(self, side: Side, fields: dict[str, str]) -> None:
        self._add(side, changes.read_permanent(fields["text"], self.table.cards))

    def _add_written(self, written: str, to: str) -> None:
        side: Side = "attackers" if to == "attackers" else "blockers"
        self._add(side, changes.permanent_of(card_from(written, self.table.cards)))

    def _add(self, side: Side, card: Printed) -> None:
        """An Aura or an Equipment asks at once what it goes on."""
        added = changes.with_card(self.scenario, side, card)
        [id] = added.cards.keys() - self.scenario.cards.keys()
        self.table.picked = id
        self.table.put(added)
        if card.power is None and changes.can_attach(card) and added.creatures:
            self.inspector.on_attach(id)

    def on_permanent(self, kind: str) -> None:
        self.table.put(changes.with_permanent(self.scenario, kind))

    def on_rules(self, rules: str) -> None:
        self.table.put(changes.edited(self.scenario, rules=rules))

    def on_empty(self) -> None:
        self.table.put(Scenario())
        self.table.reveal()

    def draw(self) -> Markup:
        scenario, picked = self.scenario, self.table.picked
        card = scenario.cards.get(picked or "")
        buttons = {"attackers": "Add for the attacker", "blockers": "Add for the defender"}
        written = self.form.draw("A card, written out", _WRITTEN, buttons)
        left = (
            self._draw_adders(),
            tag("details", tag("summary", "Type, paste or look up a card"), written),
            card and self.inspector.draw(card),
            not card and bool(scenario.cards) and tag("p.muted", "Click a card to change it."),
            bool(scenario.cards) and tag("p", button("Empty the table", self.on_empty, data_once=True)),
        )
        right = (
            bool(scenario.attackers)
            and tag("div", self.table.play.draw_result(brief=True, on_ignore=self.table.on_ignore), aria_live="polite"),
            bool(scenario.tricks) and tag("p.muted", "That result counts your tricks, which are not drawn here."),
            self._draw_players(),
        )
        return join(
            Table(
                laid_out(scenario),
                scenario.blocks,
                click=self.table.on_lift,
                picked=picked,
                switches=self.table.draw_switches,
            ).draw(),
            tag("div.columns", tag("div.stack", left), tag("div.stack", right)),
        )

    def _draw_adders(self) -> Markup:
        names = f"combatlab-cards-{id(self.table)}"
        forms = (
            tag(
                "form.row",
                tag("input.grow", name="text", list=names, placeholder=example, aria_label=f"New {side[:-1]}"),
                tag("button.button", f"Add {side[:-1]}"),
                data_action=form_action(self.on_add, side),
                autocomplete="off",
            )
            for side, example in _EXAMPLES.items()
        )
        cards = self.table.cards
        beside = (card for card in cards.others if {"Artifact", "Enchantment"}.intersection(card.types))
        return tag("div.stack", forms, draw_suggestions(names, (*cards.cards, *beside)))

    def _draw_players(self) -> Markup:
        scenario = self.scenario
        attacker, defender = scenario.attacking_player, scenario.defending_player
        permanents = (
            tag(
                "div.row.permanent",
                self.text(permanent.kind.capitalize(), permanent.id, "name", permanent.name),
                self.number("Counters", permanent.id, "counters", permanent.counters),
                button(
                    "×",
                    self.on_remove,
                    permanent.id,
                    look="quiet",
                    aria_label=f"Remove {scenario.names[permanent.id]}",
                    data_once=True,
                ),
                data_key=permanent.id,
            )
            for permanent in scenario.permanents
        )
        lands = (self.chip(land, defender.id, "lands", land, defender.lands) for land in map(str.capitalize, LANDS))
        add = (button(f"Add a {kind}", self.on_permanent, kind, data_once=True) for kind in ("planeswalker", "battle"))
        return tag(
            "div.box.stack",
            tag("p.heading", "Defending player"),
            tag(
                "div.row",
                self.number("Life", defender.id, "life", defender.life),
                self.number("Poison", defender.id, "poison", defender.poison),
            ),
            tag("div.row", lands),
            self.text("Lands", defender.id, "lands", ", ".join(defender.lands), placeholder="Island, Island"),
            permanents,
            tag("div.row", add),
            tag("p.heading", "Attacking player"),
            self.number("Attacker's life", attacker.id, "life", attacker.life),
            self.number("Attacker's poison", attacker.id, "poison", attacker.poison),
            self.text(
                "Attacker's lands", attacker.id, "lands", ", ".join(attacker.lands), placeholder="Forest, Forest"
            ),
            menu("Damage rules", text_action(self.on_rules), _RULES, scenario.rules),
        )
