"""The ways of bringing cards onto the shelf, and the questions that a file may raise."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Literal, NamedTuple

from protocol.cards import CardSet, UnclearColumns
from protocol.cards.columns import ROLES
from protocol.cards.loading import read_file
from protocol.cards.records import CardFile, DateOrder, Layout
from protocol.cards.scryfall import IN_BROWSER, Scryfall, Step
from protocol.errors import BadInput
from protocol.ui.actions import Progress, Task, button, form_action, text_action, upload_button
from protocol.ui.markup import Markup, join, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.shelf import Shelf

Purpose = Literal["open", "add", "source", "read again"]

_ROLE_NAMES = {"manavalue": "Mana value", "size": "P/T"}


class Upload(NamedTuple):
    filename: str
    file: CardFile
    purpose: Purpose
    into: str
    """The set that was shown when it was chosen."""


class Question(NamedTuple):
    upload: Upload
    layout: Layout | None = None
    """The columns to choose among. With none, the question is which way round the file's dates are."""
    problem: str = ""


class Loader:
    """Several files may come at once, so each has its own line of `news`, and its question waits its turn."""

    def __init__(self, shelf: Shelf, scryfall: Scryfall | None) -> None:
        self.shelf, self._scryfall = shelf, scryfall
        self.questions: list[Question] = []
        self.news: list[Markup] = []

    def on_upload(self, purpose: Purpose, filename: str, data: bytes) -> None:
        if purpose == "open":
            self.news = []
        self._read(Upload(filename, CardFile(PurePath(filename).stem, data), purpose, self.shelf.name))

    def on_change_columns(self, table: int) -> None:
        layout = self.shelf.current.layouts[table]
        self.questions.insert(0, Question(Upload(layout.file.name, layout.file, "read again", self.shelf.name), layout))

    def on_columns(self, form: dict[str, str]) -> None:
        upload = self.questions.pop(0).upload
        self._read(upload._replace(file=replace(upload.file, columns=form)))

    def on_dates(self, order: DateOrder | None) -> None:
        upload = self.questions.pop(0).upload
        self._read(upload._replace(file=replace(upload.file, dates=order)), dates_asked=True)

    def on_cancel(self) -> None:
        self.questions.pop(0)

    def on_dismiss(self) -> None:
        self.news = []

    def _read(self, upload: Upload, dates_asked: bool = False) -> None:
        try:
            cards = read_file(upload.file)
        except UnclearColumns as error:
            self.questions.append(Question(upload, error.layout, error.problem))
        except BadInput as error:
            self.news.append(tag("p.waiting", tag("b", upload.filename), f" was not read: {error}."))
        else:
            if not dates_asked and any(card.size_is_a_date for card in cards.entries.values()):
                self.questions.append(Question(upload))
            else:
                self._shelve(upload, cards)

    def _shelve(self, upload: Upload, cards: CardSet) -> None:
        earlier = self.shelf.sets.get(upload.into)
        if upload.purpose == "source":
            self.shelf.look_up(cards)
        elif upload.purpose == "open" or earlier is None:
            self.shelf.add(cards)
            cards = self.shelf.current
        elif upload.purpose == "add":
            self.shelf.put(upload.into, CardSet.union([earlier, cards]))
        else:
            parts = [cards if file.contents is upload.file.contents else read_file(file) for file in _files(earlier)]
            self.shelf.put(upload.into, CardSet.union(parts).overridden(earlier.overrides))
        counts = f"{len(cards):,} ready to fight, {len(cards.skipped):,} waiting, {len(cards.left_out):,} left out."
        self.news.append(tag("p", tag("b", upload.filename), f": {counts} ", " ".join(cards.notes)))

    def on_search(self, form: dict[str, str]) -> Task:
        return _fetch((self._scryfall or Scryfall()).pages(form["query"]), self.shelf.add)

    def on_look_up(self) -> Task:
        return _fetch((self._scryfall or Scryfall()).batches(self.shelf.current.listed), self.shelf.look_up)

    def draw(self) -> Markup:
        shelf, hint = self.shelf, "Scryfall set code or query"
        names = ((name, name) for name in shelf.sets)
        query = tag("input", name="query", placeholder=hint, aria_label=hint)
        news = tag("div.basis", self.news), button("OK", self.on_dismiss)
        return join(
            tag(
                "div.row",
                charts.select("Set", names, shelf.name, data_action=text_action(shelf.on_turn)),
                upload_button("Open a card file", self.on_upload, "open", look="primary"),
                upload_button("Add files to this set", self.on_upload, "add", multiple=True),
                tag("span.muted.push", "Your files stay in this browser.")
                if IN_BROWSER
                else tag(
                    "form.row.entry.fetch",
                    query,
                    tag("button.button", "Fetch"),
                    data_action=form_action(self.on_search),
                ),
            ),
            bool(self.news) and tag("div.box.row.ask", news, role="status"),
            bool(self.questions) and self._draw_question(self.questions[0]),
            bool(shelf.current.listed) and self._draw_source_wanted(),
        )

    def _draw_source_wanted(self) -> Markup:
        return tag(
            "div.box.row.ask",
            tag("p", f"Cards that are only named, with no size or text yet: {len(self.shelf.current.listed):,}."),
            upload_button("Load a card source", self.on_upload, "source", multiple=True),
            not IN_BROWSER and button("Look them up on Scryfall", self.on_look_up),
        )

    def _draw_question(self, question: Question) -> Markup:
        filename, layout = tag("b", question.upload.filename), question.layout
        later = ", ".join(waiting.upload.filename for waiting in self.questions[1:])
        closing = button("Cancel", self.on_cancel), bool(later) and tag("span.muted", f"Next: {later}")
        if layout is None:
            orders: dict[str, DateOrder | None] = {
                "3/2, month first": "month-first",
                "2/3, day first": "day-first",
                "Leave those cards waiting": None,
            }
            return tag(
                "div.box.stack.ask",
                tag("p", filename, " has sizes that the spreadsheet saved as dates. What did you type for 2 March?"),
                tag("div.row", (button(label, self.on_dates, order) for label, order in orders.items()), closing),
            )
        return tag(
            "form.box.stack.ask",
            tag("p", "In ", filename, question.problem and f", {question.problem}", ". Which column is which?"),
            tag("div.pickers", _pickers(layout)),
            tag("div.row", tag("button.button.primary", "Read the file"), closing),
            data_action=form_action(self.on_columns),
            data_key=f"columns of {question.upload.filename}",
            data_reveal=question.upload.filename,
        )


def _pickers(layout: Layout) -> Iterator[Markup]:
    options = (("", "none"), *((label, label) for label in layout.labels))
    for role in ROLES:
        picker = charts.select(f"Column for {role}", options, layout.roles.get(role, ""), name=role)
        yield tag("label", _ROLE_NAMES.get(role, role.capitalize()), picker)


def _files(cards: CardSet) -> list[CardFile]:
    """Each once, though a workbook has a layout for each of its sheets."""
    return list({id(layout.file): layout.file for layout in cards.layouts}.values())


def _fetch(steps: Iterator[Step], take: Callable[[CardSet], None]) -> Task:
    for told, share, cards in steps:
        if cards is None:
            yield Progress(told, share, 1)
        else:
            take(cards)
