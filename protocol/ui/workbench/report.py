"""The workbench's pictures without the workbench: in one HTML file to hand on, and under a notebook's cell."""

from protocol.analysis.matchups import Matchups
from protocol.cards import Card, CardSet, Ranking
from protocol.ui.actions import Task
from protocol.ui.card import card as draw_card
from protocol.ui.markup import STYLES, Markup, frame, still, style_element, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.card_list import CardList
from protocol.ui.workbench.evasion import Evasion
from protocol.ui.workbench.magic_size import MagicSize
from protocol.ui.workbench.matrix import draw_matchups
from protocol.ui.workbench.rankings import PAGE, Rankings, draw_standings
from protocol.ui.workbench.shelf import Shelf
from protocol.ui.workbench.stalls import BOARDS_A_RUN, StallRate
from protocol.ui.workbench.study import Study
from protocol.ui.workbench.view import View

_STYLES = (*STYLES, charts.STYLE)
_PAGE_STYLE = Markup(
    "body { margin: 0 auto; padding: 8px 20px 40px; max-width: calc(var(--sets) * 1080px); color: #1d2429;"
    " font: 15px/1.45 system-ui, sans-serif; print-color-adjust: exact }"
    " h2 { margin: 36px 0 10px }"
    " .sets { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(560px, 100%), 1fr)); gap: 16px }"
)


class Report:
    """A set's rankings, magic sizes, evasion and stalls, with a second set alongside if there is one.

    Args:
        weighted: Count each card as often as boosters hold it.
        boards: How many random boards to deal for each set.
    """

    def __init__(
        self, cards: CardSet, other: CardSet | None = None, *, weighted: bool = False, boards: int = BOARDS_A_RUN
    ) -> None:
        sets = [cards] if other is None else [cards, other]
        self._studies = [Study(Shelf(sets)) for _ in sets]
        self._names = list(self._studies[0].shelf.sets)
        for study, name in zip(self._studies, self._names, strict=True):
            study.shelf.on_turn(name)
            study.weighted = weighted
        self._rankings = [Rankings(study) for study in self._studies]
        self._sizes = [MagicSize(study) for study in self._studies]
        self._evasion = [Evasion(study) for study in self._studies]
        self._stalls = StallRate(self._studies[0])
        self._stalls.rival = self._names[-1]
        self._work = self._prepare(boards)

    def prepare(self) -> Task:
        """Do the slow part a step at a time. `html` does whatever is left of it."""
        return self._work

    def _prepare(self, boards: int) -> Task:
        for rankings in self._rankings:
            rankings.all_shown = True
            if not rankings.obstacle():
                yield from rankings.prepare()
        for view in (*self._sizes, *self._evasion):
            if not view.obstacle():
                yield from view.prepare()
        yield from self._stalls.on_deal(boards)

    def html(self) -> str:
        """A whole page, with no script, that loads nothing."""
        list(self._work)
        lists = [CardList(study) for study in self._studies]
        for view in lists:
            view.kind.value = "unsettled or waiting"
            view.cards_shown, view.left_out_shown = len(view.study.cards.entries), len(view.study.cards.left_out)
        sections = self._rankings, self._sizes, self._evasion, [self._stalls], lists
        title = f"{' and '.join(self._names)}: combat report"
        viewport = Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">')
        head = tag("head", viewport, tag("title", title), tag("style", _PAGE_STYLE), style_element(_STYLES))
        summaries = (
            tag("div.box", tag("b", study.cards.name), charts.basis(study.cards, study.weighted))
            for study in self._studies
        )
        body = tag(
            "main",
            tag("h1", title),
            tag("div.sets", (frame(charts.themed(summary)) for summary in summaries)),
            ((tag("h2", views[0].question), tag("div.sets", map(self._draw, views))) for views in sections),
        )
        return (
            f"<!doctype html>\n{tag('html', head, tag('body', body, style=f'--sets:{len(self._names)}'), lang='en')}\n"
        )

    def _draw(self, view: View) -> Markup:
        named = len(self._names) > 1 and view is not self._stalls and tag("p.question", view.study.cards.name)
        obstacle = view.obstacle()
        return frame(charts.themed(tag("div.box.stack", named, tag("p", obstacle) if obstacle else view.draw(False))))


def picture(thing: object) -> str:
    """A card, a set, its matchups or its ranking, as HTML that needs no script and no other file."""
    match thing:
        case Card():
            lines = (tag("p", line) for line in thing.actual_text.splitlines())
            waiting = thing.is_creature and thing.waiting and tag("p.waiting", f"It {thing.waiting}.")
            unread = thing.is_creature and charts.unread(thing.unread)
            words = tag("div.stack.tight", tag("b", thing.type_line), lines, waiting, unread)
            drawing = tag("div.split.portrait-first", tag("div.portrait", draw_card(thing.creature, thing.name)), words)
        case CardSet():
            rows = CardList(Study(Shelf([thing]))).draw(live=False)
            drawing = tag("div.stack", tag("p", tag("b", thing.name), f": {thing.basis}"), rows)
        case Matchups():
            drawing = draw_matchups(thing)
        case Ranking():
            left = len(thing.standings) - PAGE
            drawing = tag("div.stack", draw_standings(thing.standings[:PAGE]), left > 0 and tag("p", f"{left:,} more"))
        case _:
            raise TypeError(f"cannot draw a {type(thing).__name__}")
    return still(charts.themed(tag("div.box", drawing)), styles=_STYLES)
