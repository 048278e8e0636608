"""Every attacker against every blocker: a map of the whole, and a magnified part that can be clicked."""

import struct
import zlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil

from protocol.analysis.matchups import Result
from protocol.cards.export import matrix_rows
from protocol.ui.markup import Markup, action, button, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.view import Field, View

WINDOW = 16
"""How many cards a side are magnified."""
MOST_TILES = 20
ORDERS = ("size", "color", "mana value", "name")

_PALETTE_INDEX = {result: index for index, result in enumerate(charts.LOOKS)}


@lru_cache(maxsize=4)
def _ordered(field: Field, order: str) -> list[int]:
    """The field's positions, sorted. Cards of one size stay together, so that like results form patches."""

    def key(position: int) -> tuple[object, ...]:
        card, creature = field.cards.cards[position], field.cards.creatures[position]
        colors = creature.actual_colors
        first = {
            "color": (len(colors) or 6, ["WUBRG".index(each) for each in colors]),
            "mana value": card.mana_value or 0,
            "name": card.name.casefold(),
        }
        return first.get(order, 0), creature.power + creature.toughness, creature.power, creature.abilities

    return sorted(range(len(field.cards)), key=key)


@lru_cache(maxsize=4)
def _overview(field: Field, order: str) -> tuple[str, list[Result]]:
    """The matrix as the address of a PNG with a pixel for each fight, and the results that are in it."""
    positions, matrix = _ordered(field, order), field.matchups.matrix
    index = _PALETTE_INDEX.__getitem__
    rows = [bytes(map(index, map(matrix[row].__getitem__, positions))) for row in positions]
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", len(rows), len(rows), 8, 3, 0, 0, 0),
        b"PLTE" + bytes.fromhex("".join(look.fill[1:] for look in charts.LOOKS.values())),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)),
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    png = b"\x89PNG\r\n\x1a\n" + b"".join(framed)
    present = [result for result in _PALETTE_INDEX if any(index(result) in row for row in rows)]
    return f"data:image/png;base64,{b64encode(png).decode()}", present


class Matrix(View):
    title = "Matrix"
    question = "How does each attacker (a row) fare against each blocker (a column)?"

    order = ORDERS[0]
    corner: Sequence[int] | None = None
    """The first row and column that are magnified; at first, those in the middle."""

    def _corner(self) -> list[int]:
        last = max(len(self.bench.field.cards) - WINDOW, 0)
        return [min(max(start, 0), last) for start in self.corner or (last // 2, last // 2)]

    def on_pan(self, down: int, right: int) -> None:
        row, column = self._corner()
        self.corner = row + down * WINDOW, column + right * WINDOW

    def on_find(self, name: str) -> None:
        """Bring a card's row into view."""
        field = self.bench.field
        names = [field.cards.cards[position].name for position in _ordered(field, self.order)]
        if name in names:
            self.corner = names.index(name), self._corner()[1]

    def draw(self, live: bool) -> Markup:
        picture, present = _overview(self.bench.field, self.order)
        arrows = (("←", "left", 0, -1), ("↑", "up", -1, 0), ("↓", "down", 1, 0), ("→", "right", 0, 1))
        pad = (button(arrow, "do", "pan", *way, aria_label=f"Move {word}") for arrow, word, *way in arrows)
        names = (("", "Find an attacker…"), *charts.options(self.bench.field.cards))
        finder = live and charts.select("Find an attacker", names, "", data_action=action("do", "find"))
        hint = live and tag("p.muted", "Click the map to magnify a part, and a cell to open its fight.")
        side = tag(
            "div.stack", self._map(picture, live), charts.legend(present), live and tag("div.row", pad), finder, hint
        )
        return tag(
            "div.stack",
            self.choices("order", ORDERS, live, "Sorted by"),
            tag("div.split.map-first", side, tag("div.stack", self._magnified(live), self.bench.draw_fight(live))),
        )

    def _map(self, picture: str, live: bool) -> Markup:
        count = len(self.bench.field.cards)
        tiles = min(ceil(2 * count / WINDOW), MOST_TILES)
        starts = [round((tile + 0.5) * count / tiles - WINDOW / 2) for tile in range(tiles)]
        targets = (
            tag("span", data_action=action("do", "choose", "corner", [row, column]))
            for row in starts
            for column in starts
        )
        top, left, side = (100 * each / count for each in (*self._corner(), min(WINDOW, count)))
        return tag(
            "div.map",
            tag("img", src=picture, alt=f"All {count} by {count} matchups; the table has the same in words"),
            tag("span.lens", style=f"top:{top:.2f}%;left:{left:.2f}%;width:{side:.2f}%;height:{side:.2f}%"),
            live and tag("div.tiles", targets, style=f"--tiles:{tiles}"),
        )

    def _magnified(self, live: bool) -> Markup:
        field = self.bench.field
        cards, matrix = field.cards.cards, field.matchups.matrix
        rows, columns = (_ordered(field, self.order)[start : start + WINDOW] for start in self._corner())

        def cell(row: int, column: int) -> Markup:
            result, pair = matrix[row][column], (cards[row].name, cards[column].name)
            look, sign = f"td.{charts.painted(result)}", charts.LOOKS[result].sign
            if not live:
                return tag(look, sign, title=result)
            told = f"{pair[0]} {result} {pair[1]}"
            opens = tag("button", sign, type="button", title=told, aria_label=told, data_action=action("fight", *pair))
            return tag(f"{look}{'.open' * (pair == self.bench.fight)}", opens)

        return charts.grid(
            "Attacker ↓ Blocker →",
            (tag("span", charts.name(cards[column])) for column in columns),
            ((tag("span", charts.name(cards[row])), (cell(row, column) for column in columns)) for row in rows),
            "matrix",
        )

    def table(self) -> Iterator[Sequence[object]]:
        field = self.bench.field
        yield from matrix_rows(field.cards, field.matchups.matrix)
