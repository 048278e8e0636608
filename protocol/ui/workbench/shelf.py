"""The sets that are loaded, and the ways of loading more."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from protocol.cards import CardSet, UnclearColumns, read_cards
from protocol.cards.columns import ROLES
from protocol.cards.fields import DATED, DateOrder
from protocol.cards.scryfall import Scryfall
from protocol.cards.sheets import COLUMNS_READ, SheetOptions
from protocol.errors import BadInput
from protocol.ui.markup import Markup, action, button, join, tag, upload_button
from protocol.ui.workbench import charts

IN_BROWSER = sys.platform == "emscripten"
"""On the site, where nothing may call another host."""


class Upload(NamedTuple):
    """A file that is kept until a question about it is answered."""

    filename: str
    data: bytes
    purpose: str
    options: SheetOptions
    unclear: UnclearColumns | None = None
    """The question, unless it is which way round its dates are."""


class Shelf:
    """Its controls call `button(label, "shelf", name, ...)`, which reaches `on_<name>` here."""

    def __init__(self, sets: Iterable[CardSet], scryfall: Scryfall | None, repaint: Callable[[], None]) -> None:
        self.sets: dict[str, CardSet] = {}
        self.sources: list[CardSet] = []
        self.pending: Upload | None = None
        self.progress = ""
        self.news: list[str] = []
        """What was assumed or left out in the last upload."""
        self._scryfall, self._repaint = scryfall, repaint
        for cards in sets:
            self.put(cards)
        self.name = next(iter(self.sets))

    @property
    def current(self) -> CardSet:
        return self.sets[self.name]

    def update(self, cards: CardSet) -> None:
        self.sets[self.name] = cards

    def put(self, cards: CardSet) -> None:
        """Add a set and turn to it. An earlier set of its name stays, to be compared with it."""
        names = (f"{cards.name} ({number})" if number > 1 else cards.name for number in range(1, len(self.sets) + 2))
        self.name = next(name for name in names if name not in self.sets)
        self.update(replace(cards, name=self.name))
        self._join()

    def _join(self) -> None:
        for name, cards in self.sets.items():
            if cards.listed:
                self.sets[name] = cards.joined(*self.sources, *self.sets.values())

    def on_turn(self, name: str) -> None:
        self.name, self.news = name, []

    def on_upload(self, purpose: str, filename: str, data: bytes) -> None:
        """`purpose` is to "open" the file as a set, to "add" it to this one, or to use it as a "source"."""
        self._read(Upload(filename, data, purpose, SheetOptions()))

    def on_columns(self, form: dict[str, str]) -> None:
        assert self.pending
        self._read(self.pending._replace(options=SheetOptions(form)))

    def on_dates(self, order: DateOrder | None) -> None:
        assert self.pending
        self._read(self.pending._replace(options=replace(self.pending.options, dates=order)), ask=False)

    def on_cancel(self) -> None:
        self.pending, self.news = None, []

    def _read(self, upload: Upload, ask: bool = True) -> None:
        try:
            cards = read_cards(upload.data, PurePath(upload.filename).stem, upload.options)
        except UnclearColumns as error:
            self.pending = upload._replace(unclear=error)
            return
        except BadInput as error:
            raise BadInput(f"{upload.filename}: {error}") from None
        if ask and any(DATED in card.size_doubt for card in cards.entries.values()):
            self.pending = upload._replace(unclear=None)
            return
        self.pending = None
        self.news = [note for note in cards.notes if not note.startswith(COLUMNS_READ)]
        if upload.purpose == "open":
            self.put(cards)
        elif upload.purpose == "add":
            self.update(replace(CardSet.union([self.current, cards]), name=self.name))
        else:
            self.sources.append(cards)
        self._join()

    def on_search(self, form: dict[str, str]) -> None:
        self.put(self._fetch(lambda client: client.search(form["query"], self._report)))

    def on_look_up(self) -> None:
        self.sources.append(self._fetch(lambda client: client.named(self.current.listed, self._report)))
        self._join()

    def _fetch(self, request: Callable[[Scryfall], CardSet]) -> CardSet:
        self._report("Asking Scryfall")
        try:
            return request(self._scryfall or Scryfall())
        finally:
            self.progress = ""

    def _report(self, progress: str) -> None:
        self.progress = progress
        self._repaint()

    def draw(self) -> Markup:
        query = tag(
            "input", name="query", placeholder="Scryfall set code or query", aria_label="Scryfall set code or query"
        )
        return join(
            tag(
                "div.row",
                charts.select(
                    "Set", ((name, name) for name in self.sets), self.name, data_action=action("shelf", "turn")
                ),
                upload_button("Open a card file", "shelf", "upload", "open", look="primary"),
                upload_button("Add files to this set", "shelf", "upload", "add", multiple=True),
                tag("span.muted.push", "Your files stay in this browser.")
                if IN_BROWSER
                else tag(
                    "form.row.entry.fetch", query, tag("button.button", "Fetch"), data_action=action("shelf", "search")
                ),
            ),
            self.progress and tag("p.row", tag("progress", aria_label="Fetching"), self.progress, role="status"),
            self.pending and _question(self.pending),
            bool(self.news) and _news(self.news),
            bool(self.current.listed) and self._source_wanted(),
        )

    def _source_wanted(self) -> Markup:
        return tag(
            "div.box.row.ask",
            tag("p", f"Cards that are only named, with no size or text yet: {len(self.current.listed):,}."),
            upload_button("Load a card source", "shelf", "upload", "source", multiple=True),
            not IN_BROWSER and button("Look them up on Scryfall", "shelf", "look_up"),
        )


def _news(notes: list[str]) -> Markup:
    told = tag("div.basis", (tag("p", note) for note in notes))
    return tag("div.box.row.ask", told, button("OK", "shelf", "cancel"), role="status")


def _question(upload: Upload) -> Markup:
    cancel = button("Cancel", "shelf", "cancel")
    if not upload.unclear:
        return tag(
            "div.box.stack.ask",
            tag(
                "p",
                tag("b", upload.filename),
                " has sizes that the spreadsheet saved as dates. What did you type for 2 March?",
            ),
            tag(
                "div.row",
                button("3/2, month first", "shelf", "dates", "month-first"),
                button("2/3, day first", "shelf", "dates", "day-first"),
                button("Leave those cards waiting", "shelf", "dates", None),
                cancel,
            ),
        )
    options = (("", "none"), *((label, label) for label in upload.unclear.found))
    guesses = upload.unclear.guesses
    pickers = (
        tag(
            "label",
            role.capitalize().replace("Manavalue", "Mana value").replace("Size", "P/T"),
            charts.select(f"Column for {role}", options, guesses.get(role, ""), name=role),
        )
        for role in ROLES
    )
    return tag(
        "form.box.stack.ask",
        tag("p", "In ", tag("b", upload.filename), f", {upload.unclear.problem}. Which column is which?"),
        tag("div.pickers", pickers),
        tag("div.row", tag("button.button.primary", "Read the sheet"), cancel),
        data_action=action("shelf", "columns"),
    )
