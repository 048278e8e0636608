"""Every attacker against every blocker: a map of the whole, and a magnified part that can be clicked."""

import struct
import zlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import Any

from protocol.analysis.charted import Row
from protocol.analysis.matchups import Matchups
from protocol.cards.card import size_of
from protocol.cards.export import matrix_rows
from protocol.ui.actions import Task, action, button, text_action
from protocol.ui.markup import Markup, join, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import Field, Study
from protocol.ui.workbench.view import Choice, View

WINDOW = 16
"""How many cards a side are magnified."""
MOST_TILES = 20
ORDERS = ("size", "color", "mana value", "name")

_PALETTE_INDEX = {result: index for index, result in enumerate(charts.LOOKS)}


@lru_cache(maxsize=4)
def _ordered(field: Field, order: str) -> tuple[int, ...]:
    """The field's positions, sorted. Cards of one size stay together, so that like results form patches."""

    def key(position: int) -> tuple[object, ...]:
        card, creature = field.cards.cards[position], field.cards.creatures[position]
        colors = creature.actual_colors
        first = {
            "color": (len(colors) or 6, ["WUBRG".index(color) for color in colors]),
            "mana value": card.mana_value or 0,
            "name": card.name.casefold(),
        }
        return first.get(order, 0), sum(size_of(creature)), size_of(creature), creature.abilities

    return tuple(sorted(range(len(field.cards)), key=key))


@lru_cache(maxsize=4)
def _overview(matchups: Matchups, positions: tuple[int, ...]) -> tuple[str, Markup]:
    """The matrix as the address of a PNG with a pixel for each fight, and a legend of the results in it."""
    matrix = matchups.matrix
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
    return f"data:image/png;base64,{b64encode(png).decode()}", charts.legend(present)


def _draw_map(matchups: Matchups, positions: tuple[int, ...], *overlays: object) -> Markup:
    picture, legend = _overview(matchups, positions)
    told = f"All {len(positions)} by {len(positions)} matchups; the table has the same in words"
    return join(tag("div.map", tag("img", src=picture, alt=told), overlays), legend)


def _draw_cells(matchups: Matchups, rows: Sequence[int], columns: Sequence[int], study: Study | None = None) -> Markup:
    """With a `study`, each cell opens its fight there."""
    creatures = matchups.creatures

    def cell(row: int, column: int) -> Markup:
        result, pair = matchups.matrix[row][column], (str(creatures[row].name), str(creatures[column].name))
        look, sign = f"td.{charts.painted(result)}", charts.LOOKS[result].sign
        if not study:
            return tag(look, sign, title=result)
        told = f"{pair[0]} {result} {pair[1]}"
        opens = tag(
            "button", sign, type="button", title=told, aria_label=told, data_action=action(study.on_fight, *pair)
        )
        return tag(f"{look}{'.open' * (pair == study.fight)}", opens)

    return charts.grid(
        "Attacker ↓ Blocker →",
        (tag("span", charts.name(creatures[column])) for column in columns),
        ((tag("span", charts.name(creatures[row])), (cell(row, column) for column in columns)) for row in rows),
        "matrix",
    )


def draw_matchups(matchups: Matchups) -> Markup:
    """The map in the creatures' own order, beside its first rows and columns."""
    if not (positions := tuple(range(len(matchups.creatures)))):
        return tag("p", "There are no creatures to match up.")
    first = positions[:WINDOW]
    return tag(
        "div.split.map-first", tag("div.stack", _draw_map(matchups, positions)), _draw_cells(matchups, first, first)
    )


class Matrix(View):
    title = "Matrix"
    question = "How does each attacker (a row) fare against each blocker (a column)?"

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.order = Choice("Sorted by", ORDERS)
        self.corner: tuple[int, int] | None = None
        """The first row and column that are magnified; at first, those in the middle."""

    @property
    def _positions(self) -> tuple[int, ...]:
        return _ordered(self.study.field, self.order.value)

    def _corner(self) -> list[int]:
        last = max(len(self._positions) - WINDOW, 0)
        return [min(max(start, 0), last) for start in self.corner or (last // 2, last // 2)]

    def prepare(self) -> Task:
        return self.fight_all()

    def on_magnify(self, row: int, column: int) -> None:
        self.corner = row, column

    def on_pan(self, down: int, right: int) -> None:
        row, column = self._corner()
        self.corner = row + down * WINDOW, column + right * WINDOW

    def on_find(self, name: str) -> None:
        """Bring a card's row into view."""
        names = [self.study.field.cards.cards[position].name for position in self._positions]
        if name in names:
            self.corner = names.index(name), self._corner()[1]

    def draw(self, live: bool) -> Markup:
        matchups, positions = self.study.field.matchups, self._positions
        top, left, side = (100 * cells / len(positions) for cells in (*self._corner(), min(WINDOW, len(positions))))
        lens = tag("span.lens", style=f"top:{top:.2f}%;left:{left:.2f}%;width:{side:.2f}%;height:{side:.2f}%")
        rows, columns = (positions[start : start + WINDOW] for start in self._corner())
        whole = _draw_map(matchups, positions, lens, live and self._draw_tiles()), live and self._draw_controls()
        part = _draw_cells(matchups, rows, columns, self.study if live else None), self.draw_fight(live)
        return tag(
            "div.stack",
            self.order.draw(live),
            tag("div.split.map-first", tag("div.stack", whole), tag("div.stack", part)),
        )

    def _draw_controls(self) -> Markup:
        arrows = (("←", "left", 0, -1), ("↑", "up", -1, 0), ("↓", "down", 1, 0), ("→", "right", 0, 1))
        pad = (button(arrow, self.on_pan, down, right, aria_label=f"Move {way}") for arrow, way, down, right in arrows)
        names = (("", "Find an attacker…"), *charts.options(self.study.field.cards))
        return join(
            tag("div.row", pad),
            charts.select("Find an attacker", names, "", data_action=text_action(self.on_find)),
            tag("p.muted", "Click the map to magnify a part, and a cell to open its fight."),
        )

    def _draw_tiles(self) -> Markup:
        count = len(self._positions)
        tiles = min(ceil(2 * count / WINDOW), MOST_TILES)
        starts = [round((tile + 0.5) * count / tiles - WINDOW / 2) for tile in range(tiles)]
        targets = (tag("span", data_action=action(self.on_magnify, row, column)) for row in starts for column in starts)
        return tag("div.tiles", targets, style=f"--tiles:{tiles}")

    def table(self) -> Iterator[Row]:
        field = self.study.field
        return matrix_rows(field.cards, field.matchups.matrix)

    def records(self) -> list[dict[str, Any]]:
        return self.study.field.matchups.records()
