"""A tab of the workbench, and the parts that several tabs draw."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from protocol.analysis.charted import Table
from protocol.analysis.duels import ATTACKER, play
from protocol.analysis.matchups import MAX_CREATURES, Result, Role, Shares, rate
from protocol.cards import Card, CardSet
from protocol.errors import Undecided
from protocol.rules.outcome import Outcome
from protocol.rules.play.targets import Impossible
from protocol.rules.scenario import Scenario
from protocol.ui.actions import Progress, Task, action, button, text_action
from protocol.ui.board import draw_board
from protocol.ui.card import card as draw_card
from protocol.ui.markup import Markup, join, tag
from protocol.ui.pictures import at_fault, draw_account, draw_verdict
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import CHOSEN, Study

#: The results that count towards each measure of a creature.
MEASURES = {
    "kills and survives": (Result.BEATS,),
    "survives": (Result.BEATS, Result.BOUNCES, Result.SLIPS, Result.MISSES),
    "kills": (Result.BEATS, Result.TRADES),
}


def measured(shares: Shares, measure: str) -> float | None:
    return rate(shares, *MEASURES[measure])


class Choice[Option]:
    """One of a tab's settings, drawn as a row of buttons. The first option is the default."""

    def __init__(self, label: str, options: Sequence[Option]) -> None:
        self.label, self.options, self.value = label, options, options[0]

    def on_choose(self, option: Option) -> None:
        self.value = option

    def draw(self, live: bool) -> Markup:
        if not live:
            return tag("p.muted", f"{self.label}: {self.value}")
        chips = (
            button(option, self.on_choose, option, look="chip", aria_pressed=option == self.value)
            for option in self.options
        )
        return charts.labelled(self.label, chips)


class View(Table):
    """One question, with a picture and a table that answer it."""

    title: ClassVar[str]
    question: ClassVar[str]
    fights: ClassVar[bool] = True
    """Whether it needs creatures to match up."""
    weighs: ClassVar[bool] = False
    """Whether its table has shares, which depend on the filters and the weighting."""

    def __init__(self, study: Study) -> None:
        self.study = study

    @property
    def opponents(self) -> CardSet:
        return self.study.field.cards

    def obstacle(self) -> str:
        """Why it has nothing to draw, if so."""
        if not self.fights:
            return ""
        if not self.study.cards:
            return "No creature is ready to fight. The Cards tab says why."
        if not self.study.field.cards:
            return "No creature passes these filters."
        if (count := len(self.opponents)) > MAX_CREATURES:
            return f"{count:,} creatures are too many to match up: the limit is {MAX_CREATURES:,}."
        return ""

    def prepare(self) -> Task:
        """Do the slow part of `draw` a step at a time, so that it can be watched and cancelled."""
        yield from ()

    def fight_all(self) -> Task:
        matchups = self.study.field.matchups
        for done, creature in enumerate(matchups.creatures):
            yield Progress("Fighting", done, len(matchups.creatures))
            matchups.attacking(creature)

    def draw(self, live: bool) -> Markup:
        raise NotImplementedError

    def draw_so_far(self, live: bool) -> Markup | None:
        """What there is to show before `prepare` has finished."""

    def card_tag(self, label: object, name: str, live: bool) -> Markup:
        """A tag that leads to this card's own tab."""
        return charts.name_tag(label, action(self.study.on_study, name) if live else None)

    def fight_tag(self, label: object, names: Iterable[str], live: bool) -> Markup:
        return charts.name_tag(label, action(self.study.on_fight, *names) if live else None)

    def opponent_tags(self, cards: Iterable[Card], role: Role, live: bool) -> Iterator[Markup]:
        """Tags that open each card's fight with the chosen one."""
        for card in cards:
            pair = (CHOSEN, card.name) if role == "Attacking" else (card.name, CHOSEN)
            yield self.fight_tag(charts.name(card.creature), pair, live)

    def draw_chosen(self, card: Card, live: bool, *more: object) -> Markup:
        """The card, the means to choose another, and what of it is unread."""
        options = charts.options([self.study.chosen, *self.study.field.cards])
        picker = live and charts.select("Card", options, card.name, data_action=text_action(self.study.on_pick))
        portrait = tag("div.portrait", draw_card(card.creature))
        return tag("div.stack.side", picker, portrait, more, charts.unread(card.unread))

    def draw_fight(self, live: bool) -> Markup | None:
        """The open fight on the board, played out by the rules."""
        study = self.study
        if not (scenario := study.scenario):
            return None
        saving = button("Save as a scenario", study.on_save_fight), button("Close", study.on_fight)
        controls = live and (tag("span.push"), saving)
        return tag(
            "div.stack.fight",
            tag("div.row", tag("p.heading", "The fight"), controls),
            tag("div.columns", _draw_played(scenario)),
            data_key="fight",
            data_reveal=" / ".join(study.fight),
        )


def _draw_played(scenario: Scenario) -> Markup:
    try:
        end = play(scenario)
    except (Undecided, Impossible) as error:
        return join(draw_board(scenario, scenario.blocks), tag("p.box", str(error)))
    if not end:
        return tag("p", f"{scenario.names[ATTACKER]} can't attack.")
    unblocked = end.previous if end.position.blocks is None else None
    if unblocked and ATTACKER in end.attackers:
        verdict = unblocked.legal_blocks.check(scenario.blocks)
        return join(draw_board(scenario, scenario.blocks, flagged=at_fault(verdict)), draw_verdict(verdict))
    outcome = Outcome((unblocked or end).position)
    return join(draw_board(scenario, outcome=outcome), draw_account(outcome))
