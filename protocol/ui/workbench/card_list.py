"""What was read from the file and what was not, and the designer's overrides."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from protocol.analysis.charted import Row
from protocol.cards import Card, Overrides
from protocol.cards.fields import read_size
from protocol.cards.records import LeftOut
from protocol.errors import BadInput, quoted
from protocol.files import parse_document
from protocol.ui.actions import button, form_action, text_action, upload_button
from protocol.ui.markup import Markup, join, tag, whole_number
from protocol.ui.workbench import charts
from protocol.ui.workbench.loader import Loader
from protocol.ui.workbench.study import Study
from protocol.ui.workbench.view import Choice, View

PAGE, NEXT_PAGE = 40, 400

_KINDS: dict[str, Callable[[Card], object]] = {
    "all": lambda card: True,
    "waiting for a size": lambda card: card.waiting,
    "unsettled or waiting": lambda card: card.doubtful or card.waiting,
    "overridden": lambda card: card.override,
}


class CardList(View):
    title = "Cards"
    question = "What was read, and what was not?"
    fights = False

    def __init__(self, study: Study, loader: Loader | None = None) -> None:
        super().__init__(study)
        self.loader = loader
        self.kind = Choice("Show", list(_KINDS))
        self.search = ""
        self.cards_shown, self.left_out_shown = PAGE, NEXT_PAGE

    def on_size(self, name: str, form: dict[str, str]) -> None:
        size = read_size(form["size"])
        if not (size.power and size.toughness):
            raise BadInput(f"{quoted(form['size'])} is not a size such as 3/2")
        power, toughness = whole_number(size.power, "power"), whole_number(size.toughness, "toughness")
        self.study.shelf.keep(self.study.cards[name].change(power=power, toughness=toughness))

    def on_restore(self, name: str) -> None:
        self.study.shelf.keep(replace(self.study.cards[name], override=None))

    def on_load(self, filename: str, data: bytes) -> None:
        try:
            self.study.shelf.override(Overrides.read(parse_document(data)))
        except BadInput as error:
            raise BadInput(f"{filename}: {error}") from None

    def on_save(self) -> None:
        cards = self.study.cards
        self.study.download(f"{cards.name} overrides.json", cards.overrides.dumps())

    def on_search(self, text: str) -> None:
        self.search = text

    def on_more_cards(self) -> None:
        self.cards_shown += NEXT_PAGE

    def on_more_left_out(self) -> None:
        self.left_out_shown += NEXT_PAGE

    def _matches(self, *texts: str) -> bool:
        return self.search.casefold() in "\n".join(texts).casefold()

    def draw(self, live: bool) -> Markup:
        whole, filtered = self.study.cards, self.study.field.cards
        wanted = filter(_KINDS[self.kind.value], (*filtered.skipped, *filtered))
        cards = [card for card in wanted if self._matches(card.name, card.actual_text)]
        titles = ("Card", "Size", "Abilities", "Not modelled")
        head = tag("thead", tag("tr", (tag("th", title, scope="col") for title in titles)))
        body = tag("tbody", (self._draw_row(card, live) for card in cards[: self.cards_shown]))
        return tag(
            "div.stack",
            (tag("p.muted", note) for note in whole.notes),
            live and self._draw_layouts(),
            self._draw_left_out([row for row in whole.left_out if self._matches(*row)], live),
            self.kind.draw(live) if live or self.kind.value != "all" else None,
            live and self._draw_files(),
            charts.scrolling(tag("table.cards", head, body), "Cards"),
            not cards and tag("p.muted", "No creature fits."),
            _draw_more(len(cards) - self.cards_shown, live and button("Show more", self.on_more_cards)),
        )

    def _draw_layouts(self) -> Iterator[Markup]:
        for table, layout in enumerate(self.study.cards.layouts):
            if self.loader and len(layout.labels) > 1:
                change = button("Change columns", self.loader.on_change_columns, table, look="chip")
                yield tag("p.muted.small", f"Read from {layout.file.name}: {layout}. ", change)

    def _draw_left_out(self, rows: list[LeftOut], live: bool) -> Markup | None:
        if not rows:
            return None
        table = charts.plain_table([("Row", "Why it was left out"), *rows[: self.left_out_shown]])
        more = _draw_more(len(rows) - self.left_out_shown, live and button("Show more", self.on_more_left_out))
        return tag("details", tag("summary", f"Rows left out: {len(rows):,}"), table, more, data_key="left out")

    def _draw_files(self) -> Markup:
        typed = {"data_action": text_action(self.on_search), "data_live": True}
        return tag(
            "div.row",
            tag("input", type="search", value=self.search, placeholder="Name or text", aria_label="Search", **typed),
            tag("span.push"),
            upload_button("Load overrides", self.on_load),
            button("Save overrides", self.on_save, enabled=bool(self.study.cards.overrides.overrides)),
        )

    def _draw_row(self, card: Card, live: bool) -> Markup:
        name = card.name
        if card.creature:
            title = self.card_tag(name, name, live)
            restore = live and button("Restore", self.on_restore, name, look="chip", aria_label=f"Restore {name}")
            size = join(tag("b", charts.size(card.creature)), card.override and (" overridden ", restore))
        else:
            title = tag("b", name)
            entry = tag("input", name="size", placeholder="P/T", size=4, aria_label=f"Size of {name}")
            form = tag("form.row", entry, tag("button.button", "Set"), data_action=form_action(self.on_size, name))
            size = join(live and form, tag("p.waiting", card.waiting[0].upper(), card.waiting[1:]))
        colors = charts.pips(card.actual_colors or "C")
        cells = (colors, " ", title), size, ", ".join(card.abilities), charts.unmodelled(card)
        return tag("tr", (tag("td", cell) for cell in cells), data_key=name)

    def table(self) -> Iterator[Row]:
        return self.study.cards.table()


def _draw_more(left: int, control: object) -> Markup | None:
    return tag("p.row", f"{left:,} more", control) if left > 0 else None
