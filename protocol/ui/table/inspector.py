"""The box in which the picked card is changed."""

from dataclasses import dataclass

from protocol.errors import BadInput
from protocol.rules.creature import Creature, Printed
from protocol.rules.play.position import Ids
from protocol.text.keywords import ABILITIES
from protocol.text.qualities import COLORS
from protocol.ui.actions import button, form_action, text_action, tick_action
from protocol.ui.markup import Markup, join, menu, tag, whole_number
from protocol.ui.table import changes
from protocol.ui.table.aiming import Aiming, Slot
from protocol.ui.table.fields import Fields
from protocol.ui.table.play import Tabletop

_COMMON_ABILITIES = (
    "flying",
    "reach",
    "menace",
    "first strike",
    "double strike",
    "trample",
    "deathtouch",
    "lifelink",
    "indestructible",
)
_COMMON_COUNTERS = ("+1/+1", "-1/-1")


@dataclass
class Inspector(Fields):
    def on_grant(self, id: str, fields: dict[str, str]) -> None:
        self.table.put(changes.with_abilities(self.scenario, id, fields["text"]))

    def on_text(self, id: str, typed: str) -> None:
        self.table.put(changes.with_text(self.scenario, id, typed))

    def on_counters(self, id: str, kind: str, typed: str) -> None:
        self.table.put(changes.with_counters(self.scenario, id, kind, whole_number(typed or "0", "counters")))

    def on_add_counter(self, id: str, fields: dict[str, str]) -> None:
        if not (kind := fields["kind"].strip().lower().replace("−", "-").removesuffix(" counter")):
            raise BadInput('Type a kind of counter, such as "shield".')
        self.on_counters(id, kind, str(self.scenario.cards[id].counters.get(kind, 0) + 1))

    def on_bench(self, id: str) -> None:
        self.table.put(changes.with_bench_toggled(self.scenario, id))

    def on_attach(self, id: str) -> None:
        scenario = self.scenario
        hosts = tuple(card.id for card in scenario.cards.values() if card.power is not None and card.id != id)
        if not hosts:
            raise BadInput("There is no creature to attach it to.")

        def then(chosen: Ids) -> None:
            self.on_set(id, "attached_to", chosen[0])

        self.table.aim(Aiming(f"Choose what {scenario.names[id]} goes on", "", (Slot(hosts),), then))

    def draw(self, card: Printed) -> Markup:
        id = card.id
        remove = button("Remove", self.on_remove, id, look="push", data_once=True)
        text = tag("textarea", card.text, rows=3, placeholder="As printed", data_action=text_action(self.on_text, id))
        return tag(
            "div.box.stack",
            tag("div.row", self.text("Name", id, "name", card.name), remove),
            changes.can_attach(card) and self._draw_attachment(card),
            card.power is not None and self._draw_size_and_abilities(card),
            tag("label.above", "Text", text),
            self._draw_counters(card),
            tag("div.row", (self.chip(word, id, "colors", letter, card.colors) for word, letter in COLORS.items())),
            tag(
                "div.row",
                self.text("Types", id, "types", ", ".join(card.types), placeholder="Artifact"),
                self.text("Subtypes", id, "subtypes", ", ".join(card.subtypes), placeholder="Goblin"),
            ),
            card.power is not None and self._draw_stance(card),
            role="group",
            aria_label=f"Edit {self.scenario.names[id]}",
            data_key=id,
        )

    def _draw_attachment(self, card: Printed) -> Markup:
        host = card.attached_to
        return tag(
            "div.row",
            f"On {self.scenario.names.get(host, host)}" if host else "Not attached",
            button("Attach to…", self.on_attach, card.id),
            button("Detach", self.on_set, card.id, "attached_to", "", enabled=bool(host)),
        )

    def _draw_size_and_abilities(self, card: Printed) -> Markup:
        id, abilities = card.id, dict.fromkeys((*_COMMON_ABILITIES, *card.abilities))
        other = ability_field(self.table, name="text", placeholder="toxic 2", aria_label="Other ability")
        grant = form_action(self.on_grant, id)
        return join(
            tag(
                "div.row",
                self.number("Power", id, "power", card.power),
                self.number("Toughness", id, "toughness", card.toughness),
                self.number("Damage", id, "damage", card.damage),
            ),
            tag("div.row", (self.chip(word, id, "abilities", word, card.abilities) for word in abilities)),
            tag("form.row", other, tag("button.button", "Add ability"), data_action=grant, autocomplete="off"),
        )

    def _draw_counters(self, card: Printed) -> Markup:
        def number(kind: str) -> Markup:
            change = text_action(self.on_counters, card.id, kind)
            field = tag("input", type="number", min=0, value=card.counters.get(kind, 0), data_action=change)
            return tag("label", f"{kind} counters", field, data_key=kind)

        kinds = dict.fromkeys((*(_COMMON_COUNTERS if card.power is not None else ()), *card.counters))
        other = tag("input.grow", name="kind", placeholder="shield", aria_label="Other counter")
        add = form_action(self.on_add_counter, card.id)
        return join(
            bool(kinds) and tag("div.row", map(number, kinds)),
            tag("form.row", other, tag("button.button", "Add counter"), data_action=add, autocomplete="off"),
        )

    def _draw_stance(self, card: Printed) -> Markup:
        """What an attacker attacks or whether another creature is tapped, and whether it is in the fight."""
        scenario, id = self.scenario, card.id
        if isinstance(card, Creature) and card in scenario.attackers:
            targets = {"": "the player"} | {target.id: scenario.names[target.id] for target in scenario.permanents}
            stance = menu("Attacks", text_action(self.on_set, id, "attacking"), targets, card.attacking or "")
        else:
            tap = tick_action(self.on_set, id, "tapped")
            stance = tag("label", tag("input", type="checkbox", checked=card.tapped, data_action=tap), "Tapped")
        return tag(
            "div.row",
            stance,
            self.number("Value", id, "value", card.value, placeholder=card.worth),
            button("Stays out of combat", self.on_bench, id, look="chip", aria_pressed=id not in scenario.creatures),
        )


def ability_field(table: Tabletop, **attributes: object) -> Markup:
    """A text field that suggests abilities."""
    examples = f"combatlab-abilities-{id(table)}-{attributes['name']}"
    options = (tag("option", value=example) for keyword in ABILITIES for example in keyword.examples)
    return join(tag("input.grow", list=examples, **attributes), tag("datalist", options, id=examples))
