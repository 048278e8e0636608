"""The Damage stage: every split of the combat, in both steps."""

from dataclasses import dataclass

from protocol.rules.constraints import each_of
from protocol.rules.timing import FIRST, TITLES, Step
from protocol.ui.choices import draw_obstacle
from protocol.ui.division import Verb
from protocol.ui.exchange import draw_exchange
from protocol.ui.markup import Markup, join, tag
from protocol.ui.table.play import Tabletop


@dataclass
class DamageStage:
    table: Tabletop

    def on_split(self, step: Step | None, attacker: str, verb: Verb, id: str = "", typed: str = "") -> None:
        """A change in the first step sends the second back to the best splits, since it changes who is left."""
        play = self.table.play
        if step and isinstance(play.divisions, dict) and (division := play.divisions.get((step, attacker))):
            given = play.scenario.splits
            earlier = {FIRST: given[FIRST]} if FIRST in given else {}
            chosen = {**given.get(step, {}), attacker: division.edited(verb, id, typed).split}
            self.table.put(play.scenario.replace(splits=earlier | {step: chosen}))

    def draw(self) -> Markup:
        play = self.table.play
        if not isinstance(play.divisions, dict):
            return join(play.draw_position(), draw_obstacle(play.divisions, play.scenario, self.table.on_ignore))
        splits = [
            tag(
                "div.columns",
                tag("div.stack", tag("p.heading", TITLES[step]), division.draw(self.on_split, step)),
                draw_exchange(division.question, division.split, live=True),
                data_key=f"{step} {attacker}",
            )
            for (step, attacker), division in play.divisions.items()
        ]
        nothing = tag("p.muted", "No attacker has damage to divide: that takes two blockers, or one and trample.")
        blocks = play.scenario.blocks
        position = play.draw_position(fights={it for _, id in play.divisions for it in each_of(blocks.get(id, id))})
        return join(position, splits or (nothing, play.draw_result(brief=True, on_ignore=self.table.on_ignore)))
