"""What was read from the file, and the designer's overrides."""

from collections.abc import Iterator, Sequence

from protocol.cards import Card, Override, Overrides
from protocol.cards.fields import read_size
from protocol.errors import BadInput, quoted
from protocol.files import parse_document
from protocol.rules.card_text import may_matter_in_combat
from protocol.ui.markup import Markup, action, button, join, tag, upload_button, whole_number
from protocol.ui.workbench import charts
from protocol.ui.workbench.view import View

PAGE = 40
KINDS = ("all", "waiting for a size", "text may matter", "overridden")


class CardList(View):
    title = "Cards"
    question = "What was read, and what was not?"
    fights = False

    kind = KINDS[0]
    search = ""
    shown = PAGE

    def on_size(self, name: str, form: dict[str, str]) -> None:
        power, toughness, _ = read_size(form["size"])
        if not (power and toughness):
            raise BadInput(f"{quoted(form['size'])} is not a size such as 3/2")
        self.bench.override(name, power=whole_number(power, "power"), toughness=whole_number(toughness, "toughness"))

    def on_restore(self, name: str) -> None:
        self._apply(Overrides(overrides={name: Override()}))

    def on_load(self, _: str, data: bytes) -> None:
        self._apply(Overrides.read(parse_document(data)))

    def on_save(self) -> None:
        cards = self.bench.cards
        self.bench.download(f"{cards.name} overrides.json", cards.overrides.dumps())

    def _apply(self, overrides: Overrides) -> None:
        self.bench.shelf.update(self.bench.cards.overridden(overrides))

    def _cards(self) -> list[Card]:
        """Those that wait come first."""
        cards, wanted = self.bench.field.cards, self.search.casefold()
        return [
            card
            for card in (*cards.skipped, *cards)
            if (True, card.waiting, card.doubtful, card.override)[KINDS.index(self.kind)]
            and wanted in f"{card.name}\n{card.text}".casefold()
        ]

    def draw(self, live: bool) -> Markup:
        whole, cards = self.bench.cards, self._cards()
        search = tag(
            "input",
            type="search",
            value=self.search,
            placeholder="Name or text",
            aria_label="Search",
            data_action=action("do", "choose", "search"),
            data_live=True,
        )
        files = tag(
            "div.row",
            search,
            tag("span.push"),
            upload_button("Load overrides", "do", "load"),
            button("Save overrides", "do", "save", enabled=bool(whole.overrides.overrides)),
        )
        missing = bool(whole.not_found) and charts.group(
            f"Names not found: {len(whole.not_found)}",
            (tag("span.tag", name) for name in whole.not_found),
            len(whole.not_found),
            key="missing",
        )
        head = tag("tr", (tag("th", each, scope="col") for each in ("Card", "Size", "Abilities", "Not modelled")))
        rows = (self._row(card, live) for card in cards[: self.shown])
        left = len(cards) - self.shown
        return tag(
            "div.stack",
            (tag("p.muted", note) for note in whole.notes),
            missing,
            self.choices("kind", KINDS, live, "Show"),
            live and files,
            charts.scrolling(tag("table.cards", tag("thead", head), tag("tbody", rows)), "Cards"),
            not cards and tag("p.muted", "No creature fits."),
            left > 0
            and tag(
                "p.row", f"{left:,} more", live and button("Show more", "do", "choose", "shown", self.shown + 2 * PAGE)
            ),
        )

    def _row(self, card: Card, live: bool) -> Markup:
        if card.creature:
            title = charts.name_tag(card.name, live, "study", card.name)
            restore = live and button(
                "Restore", "do", "restore", card.name, look="chip", aria_label=f"Restore {card.name}"
            )
            size = join(tag("b", charts.size(card.creature)), card.override and (" overridden ", restore))
        else:
            entry = tag("input", name="size", placeholder="P/T", size=4, aria_label=f"Size of {card.name}")
            form = tag("form.row", entry, tag("button.button", "Set"), data_action=action("do", "size", card.name))
            title, size = (
                tag("b", card.name),
                join(live and form, tag("p.waiting", card.waiting[0].upper(), card.waiting[1:])),
            )
        text = (
            tag("p" if may_matter_in_combat(line) else "p.muted", may_matter_in_combat(line) and "* ", line)
            for line in card.unmodelled
        )
        cells = ((charts.pips(card.actual_colors or "C"), " ", title), size, ", ".join(card.abilities), text)
        return tag("tr", (tag("td", cell) for cell in cells), data_key=card.name)

    def table(self) -> Iterator[Sequence[object]]:
        yield "Name", "Power", "Toughness", "Colors", "Mana value", "Rarity", "Abilities", "Not modelled", "Waiting"
        for card in self._cards():
            size = (card.creature.power, card.creature.toughness) if card.creature else (card.power, card.toughness)
            text = ", ".join(card.abilities), "\n".join(card.unmodelled)
            yield card.name, *size, card.actual_colors, card.mana_value, card.rarity, *text, card.waiting
        yield from ((name, *[""] * 7, "not found") for name in self.bench.cards.not_found)
