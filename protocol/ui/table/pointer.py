"""The table while it asks for a target: what can be chosen is lit, and a click chooses it."""

from dataclasses import dataclass

from protocol.rules.scenario import Scenario
from protocol.rules.verdict import listed, sentence
from protocol.ui.actions import action, button
from protocol.ui.board import Table, laid_out
from protocol.ui.markup import Markup, join, tag
from protocol.ui.table.aiming import Aiming
from protocol.ui.table.play import Tabletop


@dataclass
class Pointer:
    table: Tabletop
    _asked: tuple[Scenario, Aiming] | None = None

    @property
    def aiming(self) -> Aiming | None:
        """Any change to the board calls it off."""
        return self._asked[1] if self._asked and self._asked[0] is self.table.play.scenario else None

    def ask(self, aiming: Aiming) -> None:
        """Or act on the answer, once there is nothing left to ask."""
        if aiming.slots:
            self._asked = self.table.play.scenario, aiming
            self.table.reveal()
        else:
            aiming.then(aiming.earlier)
            self._asked = None

    def on_aim(self, id: str) -> None:
        if self.aiming and id in self.aiming.legal:
            self.ask(self.aiming.choosing(id))

    def on_enough(self) -> None:
        if self.aiming and self.aiming.may_stop:
            self.ask(self.aiming.moving_on())

    def on_call_off(self) -> None:
        self._asked = None

    def draw(self) -> Markup | None:
        if not (aiming := self.aiming):
            return None
        scenario, seen = self.table.play.scenario, aiming.seen
        names = seen.names if seen else scenario.names
        chosen = [names[id] for id in aiming.earlier + aiming.chosen]
        drawn = {*scenario.cards, *(id for id, it in (seen.position.objects if seen else {}).items() if it.token)}
        undrawn = (button(sentence(names[id]), self.on_aim, id) for id in aiming.legal if id not in drawn)
        question = tag(
            "div.box.stack.hint",
            tag("p", tag("b", aiming.title, ". "), aiming.words),
            tag(
                "div.row",
                bool(chosen) and f"So far: {listed(chosen)}.",
                undrawn,
                aiming.may_stop and button("No more" if aiming.chosen else "No target", self.on_enough),
                button("Cancel", self.on_call_off, look="push"),
            ),
            role="status",
        )
        blocks = seen.blocks if seen else scenario.blocks
        table = Table(laid_out(scenario), blocks, seen, click=self.on_aim, aimable=aiming.legal)
        return tag("div.stack", join(question, table.draw()), data_escape=action(self.on_call_off))
