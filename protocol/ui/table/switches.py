"""The controls that hang under a card: its condition, its "you may", its trigger's targets and its unread lines."""

from dataclasses import dataclass
from functools import lru_cache

from protocol.errors import BadInput
from protocol.rules.play.position import Aim, Ids
from protocol.rules.verdict import listed
from protocol.text import read_text
from protocol.text.abilities import Activated, Line, May, parts_of
from protocol.ui.actions import button, text_action
from protocol.ui.choices import with_choice
from protocol.ui.markup import Markup, menu, tag
from protocol.ui.table.aiming import Aiming, slots_of
from protocol.ui.table.changes import edited
from protocol.ui.table.play import Play, Tabletop

_ACCEPT = {"": None, "yes": True, "no": False}


@dataclass
class Switches:
    table: Tabletop

    def on_switch(self, id: str, field: str, value: bool | Ids | None) -> None:
        scenario = self.table.play.scenario
        self.table.put(edited(scenario, choices=with_choice(scenario, [id], **{field: value}).choices))

    def on_accept(self, id: str, answer: str) -> None:
        self.on_switch(id, "accept", _ACCEPT[answer])

    def on_targets(self, id: str) -> None:
        """The legal ones are found with the choice left open, since the present one may have become impossible."""
        play = Play(with_choice(self.table.play.scenario, [id], targets=None))
        name = play.scenario.names[id]
        if not (aims := _trigger_aims(play, id)):
            raise BadInput(f"{name} has nothing to target in this combat.")

        def then(targets: Ids) -> None:
            self.on_switch(id, "targets", targets)

        has_tokens = any(target not in play.scenario.names for aim in aims for target in aim.legal)
        seen = play.so_far if has_tokens else None  # which are not there as the combat begins
        self.table.aim(Aiming(f"Choose a target for {name}", aims[0].context.line, slots_of(aims), then, seen))

    def draw(self, id: str) -> list[Markup]:
        play = self.table.play
        if play.is_plain or not (card := play.scenario.cards.get(id)):
            return []
        choices, offers = play.scenario.choices_of(id), _offers(card.text, card.name)
        answers = [it.answer for it in play.so_far.position.answers if it.source == id] if play.so_far else []
        accepted = next((answer for answer in answers if isinstance(answer, bool)), None)
        mode = next((answer for answer in answers if type(answer) is int), None)
        controls = (
            ("unread" in offers or choices.ignore_unread)
            and self._toggle("Skip unread text", id, "ignore_unread", choices.ignore_unread),
            ("met" in offers or choices.met) and self._toggle("Condition met", id, "met", choices.met),
            ("may" in offers or accepted is not None or choices.accept is not None) and self._draw_may(id, accepted),
            mode is not None and tag("span.tie", f"best choice: {mode}"),
            self._draw_targets(id),
        )
        return [control for control in controls if control]

    def _toggle(self, label: str, id: str, field: str, on: bool) -> Markup:
        told = f"{label}: {self.table.play.scenario.names[id]}"
        return button(
            label, self.on_switch, id, field, not on, look="chip", aria_pressed=on, aria_label=told, data_key=field
        )

    def _draw_may(self, id: str, accepted: bool | None) -> Markup:
        given = self.table.play.scenario.choices_of(id).accept
        best = {None: "best", True: "best: yes", False: "best: no"}[accepted]
        chosen = next(word for word, value in _ACCEPT.items() if value is given)
        return menu("May", text_action(self.on_accept, id), {"": best, "yes": "yes", "no": "no"}, chosen)

    def _draw_targets(self, id: str) -> Markup | None:
        play = self.table.play
        given, aims = play.scenario.choices_of(id).targets, _trigger_aims(play, id)
        if given is None and not aims:
            return None
        names = play.so_far.names if play.so_far else play.scenario.names
        ids = [target for aim in aims for target in aim.ids] if given is None else given
        label = f"Target: {listed([names.get(target, target) for target in ids]) or 'none'}"
        reopen = button(
            "×", self.on_switch, id, "targets", None, look="chip", aria_label=f"Leave the target of {names[id]} open"
        )
        choose = button((label, given is None and tag("i", " (best)")), self.on_targets, id, look="chip.grow")
        return tag("div.aimed", choose, given is not None and reopen)


def _trigger_aims(play: Play, id: str) -> list[Aim]:
    """Those of the first time that one of its triggers takes targets."""
    aims = [aim for aim in play.so_far.position.aims if aim.context.source == id] if play.so_far else []
    aims = [aim for aim in aims if not _is_activated(aim.context.line, play.scenario.cards[id].name)]
    first: dict[object, Aim] = {}
    for aim in (aim for aim in aims if aim.context.line == aims[0].context.line):
        first.setdefault(aim.target, aim)
    return [*first.values()]


def _is_activated(line: str, name: str | None) -> bool:
    return any(isinstance(ability, Activated) for read in read_text(line, name) for ability in read.abilities)


@lru_cache(maxsize=4096)
def _offers(text: str, name: str | None) -> set[str]:
    """The switches that a card's own text calls for."""
    calls = ({"unread": line.unread, "met": line.has_switch, "may": _has_may(line)} for line in read_text(text, name))
    return {offer for call in calls for offer, is_called_for in call.items() if is_called_for}


def _has_may(line: Line) -> bool:
    return line.bears_on_combat and any(isinstance(part, May) and not part.must for part in parts_of(line.abilities))
