"""The widget itself: the shelf, the filters and the tabs."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Self

from traitlets import Instance

from protocol.analysis.charted import Row, Table
from protocol.cards import CardSet, load_cards, sample_set
from protocol.cards.card import CURVE
from protocol.cards.export import to_csv
from protocol.cards.fields import BOOSTER
from protocol.cards.scryfall import Scryfall
from protocol.errors import unknown
from protocol.files import FilePath
from protocol.rules.scenario import Scenario
from protocol.ui.actions import Task, action, button
from protocol.ui.markup import Markup, join, tag
from protocol.ui.panel import Panel
from protocol.ui.workbench import charts
from protocol.ui.workbench.card_list import CardList
from protocol.ui.workbench.evasion import Evasion
from protocol.ui.workbench.loader import Loader
from protocol.ui.workbench.magic_size import MagicSize
from protocol.ui.workbench.matrix import Matrix
from protocol.ui.workbench.one_card import OneCard
from protocol.ui.workbench.rankings import Rankings
from protocol.ui.workbench.report import Report
from protocol.ui.workbench.shelf import Shelf
from protocol.ui.workbench.stalls import StallRate
from protocol.ui.workbench.study import Study
from protocol.ui.workbench.tricks import SMALL_SET, Tricks
from protocol.ui.workbench.view import View
from protocol.ui.workbench.what_if import WhatIf

TABLE_ROWS, TABLE_COLUMNS = 100, 16
"""How much of a table is shown; its CSV file has all of it."""


class Workbench(Panel, Table):
    """Load cards and see how they fight.

    Args:
        sets: Card sets or card files; by default, the invented set. The first is shown.
        view: The tab to open: "one card", "what if", "rankings", "tricks", "magic size", "matrix", "evasion", "stalls"
            or "cards".
        card: The card to start with: in "tricks", the trick.
        scryfall: A client to use instead of the usual one.
    """

    styles = (charts.STYLE,)

    cards = Instance(CardSet)
    """The set that is shown, with its overrides. Observe it or link it; assigning a set shows that one."""

    def __init__(
        self, *sets: CardSet | FilePath, view: str = "one card", card: str = "", scryfall: Scryfall | None = None
    ) -> None:
        self.shelf = Shelf(
            [given if isinstance(given, CardSet) else load_cards(given) for given in sets or [sample_set()]]
        )
        self.loader = Loader(self.shelf, scryfall)
        self.study = study = Study(self.shelf, self.download)
        self.stalls = StallRate(study)
        fights = (
            OneCard(study),
            WhatIf(study),
            Rankings(study),
            Tricks(study),
            MagicSize(study),
            Matrix(study),
            Evasion(study),
        )
        self.views: dict[str, View] = {
            tab.title.lower(): tab for tab in (*fights, self.stalls, CardList(study, self.loader))
        }
        if view.lower() not in self.views:
            raise unknown("view", view, self.views)
        study.on_tab(view.lower())
        if isinstance(self.view, Tricks):
            self.view.on_pick(card and study.cards.entry(card).name)
            if card and self.view.name not in study.boosts:
                raise unknown("trick, Aura, Equipment or lord", card, study.boosts)
        else:
            study.on_pick(card and str(study.cards.creature(card).name))
        self.table_shown = self._preparing = self._cancelling = False
        if isinstance(self.view, Tricks) and not self.view.obstacle() and len(study.cards) > SMALL_SET:
            self._preparing = True  # so that the cell ends soon; the set's other tricks wait for "Go on"
            list(self.view.try_it())
        self.cards = study.cards
        super().__init__()
        self.observe(self._follow_cards, "cards")

    @property
    def view(self) -> View:
        """The tab that is open."""
        return self.views[self.study.tab]

    @property
    def scenario(self) -> Scenario | None:
        """The fight that is open, to take further in a `CombatTable`."""
        return self.study.scenario

    def table(self) -> Iterator[Row]:
        """The figures behind the open tab, with a header first. Shares come with the settings that they rest on."""
        rows = self.view.table()
        if not self.view.weighs:
            yield from rows
            return
        chosen = {kind: sorted(map(str, values)) for kind, values in self.study.filters.items() if values}
        filters = "; ".join(f"{kind} {', '.join(values)}" for kind, values in chosen.items())
        yield *next(rows), "Weighted by rarity", "Filters"
        yield from ((*row, self.study.weighted, filters) for row in rows)

    def records(self) -> list[dict[str, Any]]:
        """The same as a dict for each row, ready for a data frame. The matrix has a row for each pair."""
        return super().records() if self.view.weighs else self.view.records()

    def what_if(self, **changes: Any) -> Self:
        """Try a change on the chosen card: `bench.what_if(toughness=3)`, or `text="Flying"`."""
        self.study.on_discard()
        self.study.try_out(**changes)
        self.act(self.study.on_tab, "what if")
        return self

    def deal(self, boards: int = 200) -> Self:
        """Deal random boards for the first two sets, and count those that stall."""
        others = (name for name in self.shelf.sets if name != self.shelf.name)
        self.stalls.rival = self.stalls.rival or next(others, "")
        self.study.on_tab("stalls")
        self.act(self.stalls.on_deal, boards)
        return self

    def override(self, name: str, **changes: Any) -> None:
        """Change a card of the set that is shown."""
        self.shelf.override(self.shelf.current.change(name, **changes).overrides)
        self.repaint()

    def save_work(self) -> Any:
        return self.shelf.save()

    def open_work(self, work: Any) -> None:
        self.shelf.open(work)

    def repaint(self) -> None:
        self.cards = self.shelf.current
        super().repaint()

    def _follow_cards(self, _: object) -> None:
        if self.cards is not self.shelf.current:
            self.shelf.put(self.cards.name, self.cards)
            self.repaint()

    def after(self, task: Task | None) -> Task:
        yield from task or ()
        if self._cancelling:
            self._cancelling = False
            return
        self._preparing = True
        if not self.view.obstacle():
            yield from self.view.prepare()
        self._preparing = False

    def on_dismiss(self) -> None:
        self._cancelling = True

    def on_go_on(self) -> None:
        """Like any action, this has the open tab prepared."""

    def on_table(self) -> None:
        self.table_shown = not self.table_shown

    def on_export(self) -> None:
        self.download(f"{self.cards.name} {self.study.tab}.csv", to_csv(self.table()))

    def on_report(self) -> Task:
        report = Report(self.cards, self.stalls.rival_set, weighted=self.study.weighted)
        yield from report.prepare()
        self.download(f"{self.cards.name} report.html", report.html())

    def draw(self, live: bool) -> Markup:
        view = self.view
        answer: object
        if obstacle := view.obstacle():
            answer = tag("p.finding", obstacle)
        elif self._preparing:
            waiting = tag("p.finding", "The fights are not finished. ", live and button("Go on", self.on_go_on))
            answer = tag("div.stack", view.draw_so_far(live), not (live and self._progress) and waiting)
        else:
            answer = view.draw(live)
        tabs = (
            tag(
                "button", tab.title, type="button", data_action=action(self.study.on_tab, key), aria_pressed=tab is view
            )
            for key, tab in self.views.items()
        )
        body = tag(
            "div.box.stack.answer",
            live and self._draw_filters(),
            tag("p.question", not live and f"{self.shelf.name}: ", view.question),
            tag("div", answer, data_key=view.title),
            self._draw_footer(live and not (obstacle or self._preparing)),
        )
        tab_bar = live and tag("div.questions", tabs, role="group", aria_label="Question")
        controls = live and (self.loader.draw(), self._draw_tools())
        return charts.themed(controls, tag("div", tab_bar, body, data_key="body"))

    def _draw_tools(self) -> Markup:
        label = f"Save a report{', with both sets' * (self.stalls.rival_set is not None)}"
        report = button(label, self.on_report, title="One HTML file: rankings, magic sizes, evasion and stalls")
        return tag("div.row", self.stalls.draw_rivals(), report, tag("span.push"), self.draw_undo(), data_key="tools")

    def _draw_filters(self) -> Markup:
        study = self.study

        def chip(kind: str, value: object, label: str, told: str) -> Markup:
            on = value in study.filters[kind]
            return button(
                label, study.on_filter, kind, value, look="chip", aria_pressed=on, aria_label=told, title=told
            )

        groups = {
            "Color": (chip("colors", letter, letter, word) for letter, word in charts.COLOR_NAMES.items()),
            "Rarity": (chip("rarities", rarity, rarity[0].upper(), rarity.capitalize()) for rarity in BOOSTER),
            "Mana": (chip("mana values", value, label, f"Mana value {label}") for value, label in CURVE.items()),
        }
        hint = "Count each card as often as boosters hold it"
        weigh = button("Weight by rarity", study.on_weigh, look="chip", aria_pressed=study.weighted, title=hint)
        return tag("div.row.wide.filters", (charts.labelled(label, chips) for label, chips in groups.items()), weigh)

    def _draw_footer(self, with_table: bool) -> Markup:
        basis = charts.basis(self.view.opponents, self.study.weighted)
        if not with_table:
            return tag("div.row.footer", basis)
        toggle = button("Table", self.on_table, aria_pressed=self.table_shown)
        table = None
        if self.table_shown:
            rows = list(islice(self.table(), TABLE_ROWS + 2))
            cut = len(rows) > TABLE_ROWS + 1 or len(rows[0]) > TABLE_COLUMNS
            shown = charts.plain_table([row[:TABLE_COLUMNS] for row in rows[: TABLE_ROWS + 1]])
            table = shown, cut and tag("p.muted", "This is the start of the table. The CSV file has all of it.")
        return join(tag("div.row.footer", basis, toggle, button("Export CSV", self.on_export)), table)
