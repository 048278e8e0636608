"""Which cards are too good for their cost."""

from collections.abc import Iterator, Sequence

from protocol.analysis.charted import Row
from protocol.cards import CardSet, Ranking
from protocol.cards.ranking import Standing, fight_all
from protocol.ui.actions import Action, Progress, Task, action, button
from protocol.ui.markup import Markup, join, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import Study
from protocol.ui.workbench.view import Choice, View

PAGE = 25

_WIDEST_LEAD = 0.4
_METHOD = (
    "Score is the share of its settled fights that a creature wins, attacking and blocking, with a trade or a bounce "
    "as half. Lead is that less the median of its mana value. Menace attacks into pairs of blockers. "
    "At best is the score with its conditions met and each pump used once. "
    "A card whose own unread text unsettles many of its fights is not ranked."
)


class Rankings(View):
    title = "Rankings"
    question = "Which cards are too good for their cost?"
    weighs = True

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.order = Choice("First", ("too good", "too weak", "cheapest"))
        self.all_shown = False
        self._ranked: tuple[CardSet, bool, Ranking] | None = None

    @property
    def opponents(self) -> CardSet:
        return self.study.cards

    def prepare(self) -> Task:
        cards, weighted, fought = self.study.cards, self.study.weighted, []
        if self._ranked and self._ranked[0] is cards and self._ranked[1] == weighted:
            return
        for standing in fight_all(cards, weighted):
            fought.append(standing)
            yield Progress("Ranking", len(fought), len(cards))
        self._ranked = cards, weighted, Ranking.ranked(fought)

    def on_show_all(self) -> None:
        self.all_shown = True

    def _standings(self) -> list[Standing]:
        """Those that pass the filters, in the chosen order."""
        list(self.prepare())
        assert self._ranked
        standings = list(self._ranked[2].only(self.study.field.cards).standings)
        if self.order.value == "too weak":
            standings.sort(key=lambda standing: (standing.lead is None, standing.lead or 0))
        elif self.order.value == "cheapest":
            standings.sort(key=lambda standing: (standing.card.mana_value is None, standing.card.place_on_curve or 0))
        return standings

    def draw(self, live: bool) -> Markup:
        standings = self._standings()
        shown = standings if self.all_shown else standings[:PAGE]
        opens = [action(self.study.on_study, standing.card.name) if live else None for standing in shown]
        left = len(standings) - len(shown)
        more = tag("p.row", f"{left:,} more", live and button("Show all", self.on_show_all))
        hint = live and tag("p.muted", "The filters choose the rows. Each card still fights the whole set.")
        return tag("div.stack", live and self.order.draw(live), draw_standings(shown, opens), left > 0 and more, hint)

    def table(self) -> Iterator[Row]:
        return Ranking(tuple(self._standings())).table()


def draw_standings(standings: Sequence[Standing], opens: Sequence[Action | None] = ()) -> Markup:
    """A row for each, whose name does what `opens` has for it."""

    def row(standing: Standing, opened: Action | None) -> Markup:
        card, ranked = standing.card, standing.lead is not None
        cells = (
            join(charts.pips(card.actual_colors or "C"), " ", charts.name_tag(charts.name(card.creature), opened)),
            "?" if card.mana_value is None else card.mana_value,
            f"{standing.rank} of {standing.peers}" if ranked else "",
            _draw_lead(standing.lead),
            tag("b", charts.percent(standing.score)) if ranked else "",
            standing.at_best is not None and charts.percent(standing.at_best),
            charts.bar(standing.attacking),
            charts.bar(standing.blocking),
        )
        return tag("tr", (tag("td", cell) for cell in cells), data_key=card.name)

    titles = ("Card", "Mana", "Rank", "Lead", "Score", "At best", "Attacking", "Blocking")
    head = tag("thead", tag("tr", (tag("th", title, scope="col") for title in titles)))
    body = tag("tbody", map(row, standings, opens or [None] * len(standings), strict=True))
    present = {result for standing in standings for result in (*standing.attacking, *standing.blocking)}
    return tag(
        "div.stack",
        charts.legend(result for result in charts.LOOKS if result in present),
        charts.scrolling(tag("table.ranks", head, body), "Rankings"),
        tag("p.muted.small", _METHOD),
    )


def _draw_lead(lead: float | None) -> Markup:
    """A bar to the right of a middle line if it is ahead, and to the left if it is behind."""
    if lead is None:
        return tag("span.muted", "unsettled")
    length = 50 * min(abs(lead) / _WIDEST_LEAD, 1)
    bar = tag("span.ahead" if lead > 0 else "span.behind", style=f"width:{length:.0f}%")
    points = round(100 * lead)
    return tag("span.lead", tag("b", f"{points:+}" if points else 0), tag("span.gauge", bar, aria_hidden=True))
