"""A tab of the workbench, and the parts that several tabs draw."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from protocol.analysis.charted import Table
from protocol.analysis.matchups import MAX_CREATURES, Result, Shares, rate
from protocol.cards import Card, CardSet
from protocol.errors import Undecided
from protocol.rules.verdict import IllegalPlay
from protocol.ui.actions import action, button, text_action
from protocol.ui.board import draw_board
from protocol.ui.card import card as draw_card
from protocol.ui.markup import Markup, join, tag
from protocol.ui.pictures import at_fault, draw_account, draw_verdict
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import CHOSEN, Role, Study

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

    def draw(self, live: bool) -> Markup:
        raise NotImplementedError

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
        """The card, the means to choose another, and what of it is not modelled."""
        options = charts.options([self.study.chosen, *self.study.field.cards])
        picker = live and charts.select("Card", options, card.name, data_action=text_action(self.study.on_pick))
        unmodelled = bool(card.unmodelled) and tag(
            "div.unmodelled", tag("p.heading", "Not modelled"), charts.unmodelled(card)
        )
        return tag("div.stack.side", picker, tag("div.portrait", draw_card(card.creature)), more, unmodelled)

    def draw_fight(self, live: bool) -> Markup | None:
        """The open fight on the board, played out by the rules."""
        study = self.study
        if not (scenario := study.scenario):
            return None
        [attacker] = scenario.attackers
        doubtful = {card.name: card for card in study.fighters if card.doubtful}
        try:
            if doubtful:
                lines = ((tag("b", name), charts.unmodelled(card)) for name, card in doubtful.items())
                why = tag("div.box.stack.tight", tag("p.finding", "Unsettled, by text that we cannot play."), lines)
                played = join(draw_board(scenario, scenario.blocks), why)
            elif attacker.traits.defender:
                played = tag("p", f"{attacker.name} has defender, and does not attack.")
            else:
                outcome = scenario.resolve()
                played = join(draw_board(scenario, outcome=outcome), draw_account(outcome))
        except IllegalPlay as error:
            verdict = error.verdict
            played = join(draw_board(scenario, scenario.blocks, flagged=at_fault(verdict)), draw_verdict(verdict))
        except Undecided as error:
            played = tag("p", str(error))
        save = not doubtful and button("Save as a scenario", study.on_save_fight)
        controls = live and (tag("span.push"), save, button("Close", study.on_fight))
        return tag(
            "div.stack.fight",
            tag("div.row", tag("p.heading", "The fight"), controls),
            tag("div.columns", played),
            data_key="fight",
            data_reveal=" / ".join(study.fight),
        )
