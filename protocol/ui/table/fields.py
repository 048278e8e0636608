"""Controls that each set one field of a card, a permanent or a player."""

from dataclasses import dataclass

from protocol.rules.scenario import Scenario
from protocol.ui.actions import button, text_action
from protocol.ui.markup import Markup, tag, whole_number
from protocol.ui.table import changes
from protocol.ui.table.play import Tabletop

_MAY_BE_BLANK = ("name", "value", "attacking", "attached_to")


@dataclass
class Fields:
    table: Tabletop

    @property
    def scenario(self) -> Scenario:
        return self.table.play.scenario

    def on_set(self, id: str, field: str, typed: str | bool) -> None:
        blank = field in _MAY_BE_BLANK and not str(typed).strip()
        self.table.put(changes.with_field(self.scenario, id, field, None if blank else typed))

    def on_set_number(self, id: str, field: str, typed: str) -> None:
        blank = field in _MAY_BE_BLANK and not typed.strip()
        self.table.put(changes.with_field(self.scenario, id, field, None if blank else whole_number(typed, field)))

    def on_toggle(self, id: str, field: str, word: str) -> None:
        self.table.put(changes.with_word_toggled(self.scenario, id, field, word))

    def on_remove(self, id: str) -> None:
        self.table.put(changes.without(self.scenario, id))

    def text(self, label: str, id: str, field: str, value: str | None, placeholder: str | None = None) -> Markup:
        change = text_action(self.on_set, id, field)
        return tag("label", label, tag("input", type="text", value=value, placeholder=placeholder, data_action=change))

    def number(self, label: str, id: str, field: str, value: int | None, placeholder: int | None = None) -> Markup:
        change = text_action(self.on_set_number, id, field)
        return tag(
            "label", label, tag("input", type="number", value=value, placeholder=placeholder, data_action=change)
        )

    def chip(self, label: str, id: str, field: str, word: str, present: tuple[str, ...]) -> Markup:
        return button(label, self.on_toggle, id, field, word, look="chip", aria_pressed=word in present)
