"""The form in which a card is typed, pasted, or looked up on Scryfall."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from protocol.cards import Card, CardSet
from protocol.cards.written import read_card, write_card
from protocol.errors import BadInput
from protocol.ui.actions import form_action
from protocol.ui.markup import Markup, tag
from protocol.ui.table.play import Tabletop

MAX_SUGGESTED_CARDS = 1000

_LOOK_UP = "look up"


def card_from(written: str, cards: CardSet) -> Card:
    """A card written out, or the name of one in a set."""
    if not (written := written.strip()):
        raise BadInput("Type a card, or a card's name.")
    if "\n" in written or " | " in written:
        return read_card(written)
    try:
        return cards.entry(written)
    except BadInput as error:
        raise BadInput(f"{error}\nFor a real card, look it up on Scryfall, or write it out.") from None


def draw_suggestions(id: str, cards: Iterable[Card]) -> Markup:
    return tag("datalist", [tag("option", value=card.name) for card in [*cards][:MAX_SUGGESTED_CARDS]], id=id)


@dataclass
class CardForm:
    table: Tabletop
    use: Callable[[str, str], None]
    """Is given what was written, and the key of the button that was pressed."""
    found: str = ""
    """The last card that was looked up, written out for the user to read or change before it is used."""

    def on_submit(self, fields: dict[str, str]) -> None:
        written = fields["card"].strip()
        if fields["to"] == _LOOK_UP:
            self.found = write_card(self.table.scryfall.card(next(iter(written.splitlines()), "")))
        else:
            self.use(written, fields["to"])
            self.found = ""

    def draw(self, label: str, example: str, buttons: Mapping[str, str]) -> Markup:
        submit = (tag("button.button", words, name="to", value=key) for key, words in buttons.items())
        hint = "Sends the name on the first line to scryfall.com"
        return tag(
            "form.stack",
            tag("textarea", self.found, name="card", rows=5, placeholder=example, aria_label=label, spellcheck="false"),
            tag(
                "div.row",
                submit,
                tag("button.button.push", "Look up on Scryfall", name="to", value=_LOOK_UP, title=hint),
            ),
            data_action=form_action(self.on_submit),
        )
