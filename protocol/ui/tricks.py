"""Playing tricks on the combat table: the form, and the trick that it gives."""

from protocol.errors import BadInput
from protocol.rules.scenario import Scenario
from protocol.rules.trick import Trick
from protocol.ui.markup import Markup, action, button, menu, tag, whole_number
from protocol.ui.pictures import tell_tricks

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


def read_trick(target: str, fields: dict[str, object]) -> Trick:
    """From a ready-made trick's fields, or the form's."""
    given = {key: whole_number(str(value), key) if key in _NUMBERS else value for key, value in fields.items() if value}
    if not any(given.values()):
        raise BadInput("Give the trick something to do: a number or an ability.")
    return Trick.read({"target": target, **given})


def draw_trick_form(scenario: Scenario, target: str, lists: str) -> Markup:
    targets = {id: scenario.names[id] for id in (*scenario.creatures, *(each.id for each in scenario.permanents))}
    numbers = (
        tag("label", label, tag("input", type="number", name=key, placeholder=0)) for key, label in _NUMBERS.items()
    )
    gains = tag("input.grow", name="abilities", list=f"{lists}-abilities", placeholder="Gains…", aria_label="Gains")
    return tag(
        "div.box.stack",
        tag("div.row", menu("Target", action("lift"), targets, target), tag("span.muted", "or click a card")),
        tag("div.row", (button(label, "trick", fields, look="chip") for label, fields in _READY_MADE.items())),
        tag(
            "form.stack",
            tag("div.row", numbers),
            tag("div.row", gains, tag("button.button.primary", "Play the trick")),
            data_action=action("trick"),
            autocomplete="off",
        ),
    )


def draw_tricks(scenario: Scenario) -> Markup:
    rows = [
        tag("div.row", text, button("Take back", "untrick", place, look="push", aria_label=f"Take back: {text}"))
        for place, text in enumerate(tell_tricks(scenario))
    ]
    none = tag("p.muted", "None yet. They resolve in order, after blocks and before damage.")
    return tag("div.box.stack", tag("p.heading", "Tricks played"), rows or none)
