"""The Edit stage: a board is built without code."""

from dataclasses import dataclass

from protocol.cards import CardSet
from protocol.rules.creature import Creature
from protocol.rules.scenario import Scenario
from protocol.text.keywords import ABILITIES, LANDS
from protocol.text.qualities import COLORS
from protocol.ui.actions import button, form_action, text_action, tick_action
from protocol.ui.board import Table, laid_out
from protocol.ui.markup import Markup, join, menu, tag, whole_number
from protocol.ui.table import changes
from protocol.ui.table.changes import Side
from protocol.ui.table.play import Tabletop

MAX_SUGGESTED_CARDS = 1000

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
_EXAMPLES: dict[Side, str] = {"attackers": "3/2 menace, or a card's name", "blockers": "Wall 0/4 white, reach"}
_RULES = {"current": "current: any division", "ordered": "ordered: as before November 2024"}
_MAY_BE_BLANK = ("name", "value", "attacking")


@dataclass
class EditStage:
    table: Tabletop

    @property
    def scenario(self) -> Scenario:
        return self.table.play.scenario

    def on_add(self, side: Side, fields: dict[str, str]) -> None:
        creature = changes.read_creature(fields["text"], self.table.cards)
        added = changes.edited(self.scenario, **{side: [*dict(self.scenario)[side], creature]})
        self.table.picked = dict(added)[side][-1].id
        self.table.put(added)

    def on_set(self, id: str, field: str, typed: str | bool) -> None:
        blank = field in _MAY_BE_BLANK and not str(typed).strip()
        self.table.put(changes.with_field(self.scenario, id, field, None if blank else typed))

    def on_set_number(self, id: str, field: str, typed: str) -> None:
        blank = field in _MAY_BE_BLANK and not typed.strip()
        self.table.put(changes.with_field(self.scenario, id, field, None if blank else whole_number(typed, field)))

    def on_toggle(self, id: str, field: str, word: str) -> None:
        self.table.put(changes.with_word_toggled(self.scenario, id, field, word))

    def on_grant(self, id: str, fields: dict[str, str]) -> None:
        self.table.put(changes.with_abilities(self.scenario, id, fields["text"]))

    def on_remove(self, id: str) -> None:
        self.table.put(changes.without(self.scenario, id))

    def on_permanent(self, kind: str) -> None:
        self.table.put(changes.with_permanent(self.scenario, kind))

    def on_rules(self, rules: str) -> None:
        self.table.put(changes.edited(self.scenario, rules=rules))

    def on_empty(self) -> None:
        self.table.put(Scenario())
        self.table.reveal()

    def draw(self) -> Markup:
        scenario, picked = self.scenario, self.table.picked
        creature = scenario.creatures.get(picked or "")
        left = (
            self._draw_adders(self.table.cards),
            creature and (self._draw_creature(creature), self._draw_unmodelled(creature.name or "")),
            not creature and bool(scenario.creatures) and tag("p.muted", "Click a card to change it."),
            bool(scenario.creatures) and tag("p", button("Empty the table", self.on_empty, data_once=True)),
        )
        right = (
            bool(scenario.attackers)
            and tag("div", self.table.play.draw_result(brief=True, on_ignore=self.table.on_ignore), aria_live="polite"),
            bool(scenario.tricks) and tag("p.muted", "That result counts your tricks, which are not drawn here."),
            self._draw_players(),
        )
        return join(
            Table(laid_out(scenario), scenario.blocks, click=self.table.on_lift, picked=picked).draw(),
            tag("div.columns", tag("div.stack", left), tag("div.stack", right)),
        )

    def _draw_adders(self, cards: CardSet) -> Markup:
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
        options = (tag("option", value=card.name) for card in cards.cards[:MAX_SUGGESTED_CARDS])
        return tag("div.stack", forms, tag("datalist", options, id=names))

    def _draw_unmodelled(self, name: str) -> list[Markup]:
        cards = self.table.cards
        return [tag("p.muted", f"Not modelled: {line}") for line in (cards[name].unmodelled if name in cards else ())]

    def _draw_creature(self, creature: Creature) -> Markup:
        id, abilities = creature.id, dict.fromkeys((*_COMMON_ABILITIES, *creature.abilities))
        remove = button("Remove", self.on_remove, id, look="push", data_once=True)
        other = ability_field(self.table, name="text", placeholder="toxic 2", aria_label="Other ability")
        grant = form_action(self.on_grant, id)
        return tag(
            "div.box.stack",
            tag("div.row", self._text("Name", id, "name", creature.name), remove),
            tag(
                "div.row",
                self._number("Power", id, "power", creature.power),
                self._number("Toughness", id, "toughness", creature.toughness),
                self._number("Damage", id, "damage", creature.damage),
            ),
            tag("div.row", (self._chip(word, id, "abilities", word, creature.abilities) for word in abilities)),
            tag("form.row", other, tag("button.button", "Add ability"), data_action=grant, autocomplete="off"),
            tag(
                "div.row", (self._chip(word, id, "colors", letter, creature.colors) for word, letter in COLORS.items())
            ),
            tag(
                "div.row",
                self._text("Types", id, "types", ", ".join(creature.types), placeholder="Artifact"),
                self._text("Subtypes", id, "subtypes", ", ".join(creature.subtypes), placeholder="Goblin"),
            ),
            tag(
                "div.row",
                self._draw_stance(creature),
                self._number("Value", id, "value", creature.value, placeholder=creature.worth),
            ),
            role="group",
            aria_label=f"Edit {self.scenario.names[id]}",
            data_key=id,
        )

    def _draw_stance(self, creature: Creature) -> Markup:
        """What an attacker attacks, or whether a blocker is tapped."""
        scenario = self.scenario
        if creature in scenario.attackers:
            targets = {"": "the player"} | {target.id: scenario.names[target.id] for target in scenario.permanents}
            return menu(
                "Attacks", text_action(self.on_set, creature.id, "attacking"), targets, creature.attacking or ""
            )
        tap = tick_action(self.on_set, creature.id, "tapped")
        return tag("label", tag("input", type="checkbox", checked=creature.tapped, data_action=tap), "Tapped")

    def _draw_players(self) -> Markup:
        scenario = self.scenario
        attacker, defender = scenario.attacking_player, scenario.defending_player
        permanents = (
            tag(
                "div.row.permanent",
                self._text(permanent.kind.capitalize(), permanent.id, "name", permanent.name),
                self._number("Counters", permanent.id, "counters", permanent.counters),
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
        lands = (self._chip(land, defender.id, "lands", land, defender.lands) for land in map(str.capitalize, LANDS))
        add = (button(f"Add a {kind}", self.on_permanent, kind, data_once=True) for kind in ("planeswalker", "battle"))
        return tag(
            "div.box.stack",
            tag("p.heading", "Defending player"),
            tag(
                "div.row",
                self._number("Life", defender.id, "life", defender.life),
                self._number("Poison", defender.id, "poison", defender.poison),
            ),
            tag("div.row", lands),
            permanents,
            tag("div.row", add),
            tag("p.heading", "Attacking player"),
            self._number("Attacker's life", attacker.id, "life", attacker.life),
            menu("Damage rules", text_action(self.on_rules), _RULES, scenario.rules),
        )

    def _text(self, label: str, id: str, field: str, value: str | None, placeholder: str | None = None) -> Markup:
        change = text_action(self.on_set, id, field)
        return tag("label", label, tag("input", type="text", value=value, placeholder=placeholder, data_action=change))

    def _number(self, label: str, id: str, field: str, value: int | None, placeholder: int | None = None) -> Markup:
        change = text_action(self.on_set_number, id, field)
        return tag(
            "label", label, tag("input", type="number", value=value, placeholder=placeholder, data_action=change)
        )

    def _chip(self, label: str, id: str, field: str, word: str, present: tuple[str, ...]) -> Markup:
        return button(label, self.on_toggle, id, field, word, look="chip", aria_pressed=word in present)


def ability_field(table: Tabletop, **attributes: object) -> Markup:
    """A text field that suggests abilities."""
    examples = f"combatlab-abilities-{id(table)}"
    options = (tag("option", value=example) for keyword in ABILITIES for example in keyword.examples)
    return join(tag("input.grow", list=examples, **attributes), tag("datalist", options, id=examples))
