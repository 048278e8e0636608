"""The widget itself: the shelf, the filters, the tabs, and the fight that is open."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf
from pathlib import Path
from typing import Any, Self

from protocol.analysis.matchups import MAX_CREATURES, staged
from protocol.cards import Card, CardSet, load_cards, sample_set
from protocol.cards.card import BOOSTER, CURVE
from protocol.cards.export import to_csv
from protocol.cards.scryfall import Scryfall
from protocol.errors import Undecided, unknown
from protocol.files import FilePath
from protocol.rules.creature import Creature
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import IllegalPlay
from protocol.ui.board import draw_board
from protocol.ui.markup import Markup, action, button, join, tag
from protocol.ui.panel import Panel
from protocol.ui.pictures import at_fault, draw_account, draw_verdict
from protocol.ui.workbench import charts
from protocol.ui.workbench.card_list import CardList
from protocol.ui.workbench.evasion import Evasion
from protocol.ui.workbench.magic_size import MagicSize
from protocol.ui.workbench.matrix import Matrix
from protocol.ui.workbench.one_card import OneCard
from protocol.ui.workbench.shelf import Shelf
from protocol.ui.workbench.stalls import StallRate
from protocol.ui.workbench.view import Field, View
from protocol.ui.workbench.what_if import WhatIf

TABLE_ROWS, TABLE_COLUMNS = 100, 12
"""How much of a table is shown; its CSV file has all of it."""


class Workbench(Panel):
    """Load cards and see how they fight.

    Args:
        sets: Card sets or card files; by default, the invented set. The first is shown.
        view: The tab to open: "one card", "what if", "magic size", "matrix", "evasion", "stalls" or "cards".
        card: The card to start with.
        scryfall: A client to use instead of the usual one.
    """

    styles = (Path(__file__).with_name("workbench.css"),)

    def __init__(
        self, *sets: CardSet | FilePath, view: str = "one card", card: str = "", scryfall: Scryfall | None = None
    ) -> None:
        loaded = [each if isinstance(each, CardSet) else load_cards(each) for each in sets]
        self.shelf = Shelf(loaded or [sample_set()], scryfall, self.repaint)
        self.filters: dict[str, set[Any]] = {"colors": set(), "rarities": set(), "mana_values": set()}
        self.weighted = self.table_shown = False
        self.fight: tuple[str, ...] = ()
        """The names of the open fight's attacker and blockers. An empty one stands for the chosen card."""
        self._chosen = card and str(self.cards.creature(card).name)
        self._field: tuple[CardSet, Field] | None = None
        self._what_if, self._stalls = WhatIf(self), StallRate(self)
        tabs = OneCard(self), self._what_if, MagicSize(self), Matrix(self), Evasion(self), self._stalls, CardList(self)
        self.views: dict[str, View] = {each.title.lower(): each for each in tabs}
        self.on_view(view)
        super().__init__()

    @property
    def cards(self) -> CardSet:
        """The set that is shown, with its overrides."""
        return self.shelf.current

    @property
    def scenario(self) -> Scenario | None:
        """The fight that is open, to take further in a `CombatTable`."""
        if not self.fight or not all(
            name in self.cards and self.cards[name].creature for name in filter(None, self.fight)
        ):
            return None
        return staged(*(self.cards.creature(name) if name else self.contender for name in self.fight))

    def table(self) -> Iterator[Sequence[object]]:
        """The figures behind the open tab, with a header first."""
        return self.view.table()

    def what_if(self, **changes: Any) -> Self:
        """Try a change on the chosen card: `bench.what_if(toughness=3)`."""
        self._what_if.draft = self.standing, self.standing.replace(**changes)
        self.act("view", "what if")
        return self

    def deal(self, boards: int = 200) -> Self:
        """Deal random boards for the first two sets, and count those that stall."""
        self._stalls.rival = self._stalls.rival or next(
            (name for name in self.shelf.sets if name != self.shelf.name), ""
        )
        self.on_view("stalls")
        self.act("do", "run", boards, inf)
        return self

    def override(self, name: str, **changes: Any) -> None:
        self.shelf.update(self.cards.change(name, **changes))

    @property
    def field(self) -> Field:
        if not self._field or self._field[0] is not self.cards:
            self._field = self.cards, self.field_of(self.cards)
        return self._field[1]

    def field_of(self, whole: CardSet) -> Field:
        filters = self.filters
        cards = whole.where("".join(filters["colors"]), filters["rarities"], filters["mana_values"])
        return Field(cards, whole.weights(cards) if self.weighted else [1] * len(cards))

    @property
    def subject(self) -> Card:
        """The chosen card. Until there is one, a middling card of the set."""
        if self._chosen not in self.cards or self.cards[self._chosen].waiting:
            self._chosen = str(
                min(self.field.cards.creatures, key=lambda each: abs(each.power - 3) + abs(each.toughness - 3)).name
            )
        return self.cards[self._chosen]

    @property
    def standing(self) -> Creature:
        """The chosen card as the set has it."""
        return self.cards.creature(self.subject.name)

    @property
    def contender(self) -> Creature:
        """The chosen card as the open tab fights it."""
        return self._what_if.changed if self.view is self._what_if else self.standing

    def on_view(self, title: str) -> None:
        if title.lower() not in self.views:
            raise unknown("view", title, self.views)
        self.view, self.fight = self.views[title.lower()], ()

    def on_do(self, name: str, *arguments: Any) -> None:
        getattr(self.view, f"on_{name}")(*arguments)

    def on_shelf(self, name: str, *arguments: Any) -> None:
        before = self.shelf.name
        getattr(self.shelf, f"on_{name}")(*arguments)
        if self.shelf.name != before:
            self._what_if.draft, self.fight = None, ()

    def on_pick(self, name: str) -> None:
        self._chosen = name

    def on_study(self, name: str) -> None:
        self.on_pick(name)
        self.on_view("one card")

    def on_fight(self, *names: str) -> None:
        self.fight = names

    def on_filter(self, kind: str, value: object) -> None:
        self.filters[kind] ^= {value}
        self._field = None

    def on_weigh(self) -> None:
        self.weighted, self._field = not self.weighted, None

    def on_table(self) -> None:
        self.table_shown = not self.table_shown

    def on_export(self) -> None:
        self.download(f"{self.cards.name} {self.view.title.lower()}.csv", to_csv(self.table()))

    def on_save_fight(self) -> None:
        if scenario := self.scenario:
            self.download("fight.json", scenario.dumps())

    def draw(self, live: bool) -> Markup:
        obstacle = self._obstacle()
        tabs = (
            tag("button", view.title, type="button", data_action=action("view", title), aria_pressed=view is self.view)
            for title, view in self.views.items()
        )
        body = tag(
            "div.box.stack.answer",
            live and self._draw_filters(),
            tag("p.question", not live and f"{self.cards.name}: ", self.view.question),
            tag("div", tag("p.finding", obstacle) if obstacle else self.view.draw(live), data_key=self.view.title),
            self._draw_footer(live and not obstacle),
        )
        tab_bar = live and tag("div.questions", tabs, role="group", aria_label="Question")
        return tag(
            "div.stack.workbench",
            live and self.shelf.draw(),
            tag("div", tab_bar, body, data_key="body"),
            style=charts.palette(),
        )

    def _obstacle(self) -> str:
        count = len(self.field.cards)
        if not self.view.fights or 0 < count <= MAX_CREATURES:
            return ""
        if count:
            return f"{count:,} creatures are too many to match up. Filter them down to {MAX_CREATURES:,}."
        if self.cards:
            return "No creature passes these filters."
        return "No creature is ready to fight. The Cards tab says why."

    def _draw_filters(self) -> Markup:
        def chip(kind: str, value: object, label: str, told: str) -> Markup:
            on = value in self.filters[kind]
            return button(label, "filter", kind, value, look="chip", aria_pressed=on, aria_label=told, title=told)

        groups = {
            "Color": (chip("colors", letter, letter, word) for letter, word in charts.COLOR_NAMES.items()),
            "Rarity": (chip("rarities", each, each[0].upper(), each.capitalize()) for each in BOOSTER),
            "Mana": (chip("mana_values", value, label, f"Mana value {label}") for value, label in CURVE.items()),
        }
        hint = "Count each card as often as boosters hold it"
        weigh = button("Weight by rarity", "weigh", look="chip", aria_pressed=self.weighted, title=hint)
        return tag("div.row.wide.filters", (charts.labelled(*each) for each in groups.items()), weigh)

    def _draw_footer(self, with_table: bool) -> Markup:
        weighted = ", weighted by rarity" if self.weighted else ""
        basis = tag("p.muted.basis", f"Rests on {self.field.cards.basis}{weighted}. A star marks such text.")
        if not with_table:
            return tag("div.row.footer", basis)
        toggle = button("Table", "table", aria_pressed=self.table_shown)
        table = None
        if self.table_shown:
            rows = list(islice(self.table(), TABLE_ROWS + 2))
            cut = len(rows) > TABLE_ROWS + 1 or len(rows[0]) > TABLE_COLUMNS
            shown = charts.plain_table([row[:TABLE_COLUMNS] for row in rows[: TABLE_ROWS + 1]])
            table = shown, cut and tag("p.muted", "This is the start of the table. The CSV file has all of it.")
        return join(tag("div.row.footer", basis, toggle, button("Export CSV", "export")), table)

    def draw_fight(self, live: bool) -> Markup | None:
        """The open fight on the board, played out by the rules."""
        if not (scenario := self.scenario):
            return None
        [attacker] = scenario.attackers
        try:
            if attacker.traits.defender:
                played = tag("p", f"{attacker.name} has defender, and does not attack.")
            else:
                outcome = scenario.resolve()
                played = join(draw_board(scenario, outcome=outcome), draw_account(outcome))
        except IllegalPlay as error:
            played = join(
                draw_board(scenario, scenario.blocks, flagged=at_fault(error.verdict)), draw_verdict(error.verdict)
            )
        except Undecided as error:
            played = tag("p", str(error))
        controls = live and (tag("span.push"), button("Save as a scenario", "save_fight"), button("Close", "fight"))
        return tag(
            "div.stack.fight",
            tag("div.row", tag("p.heading", "The fight"), controls),
            tag("div.columns", played),
            data_key="fight",
            data_reveal=" / ".join(self.fight),
        )
