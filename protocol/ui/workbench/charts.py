"""The workbench's drawings. Each result has a sign and a word as well as a color."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from protocol.analysis.matchups import Result
from protocol.cards import Card
from protocol.rules.creature import Creature
from protocol.text.qualities import COLORS
from protocol.ui.markup import Markup, action, join, tag

COLOR_NAMES = {letter: word.capitalize() for word, letter in COLORS.items()} | {"C": "Colorless"}
MOST_NAMED = 60
"""A list of cards stops here; the table has them all."""


class Look(NamedTuple):
    sign: str
    fill: str
    ink: str = "#14181b"


LOOKS = {
    Result.BEATS: Look("▲", "#174a86", "#fff"),
    Result.SLIPS: Look("»", "#8fc6ee"),
    Result.TRADES: Look("×", "#f2c14e"),
    Result.BOUNCES: Look("○", "#e1e5e8"),
    Result.MISSES: Look("«", "#f4b9a4"),
    Result.LOSES: Look("▼", "#bf4a22", "#fff"),
    Result.STAYS: Look("–", "#98a1a8"),
    Result.UNATTACKED: Look("–", "#98a1a8"),
    Result.UNDECIDED: Look("?", "#b79ad6"),
}


def palette() -> str:
    """A style attribute that gives the stylesheet the colors of `LOOKS`."""
    return "".join(
        f"--{each.name.lower()}:{look.fill};--on-{each.name.lower()}:{look.ink};" for each, look in LOOKS.items()
    )


def painted(result: Result) -> str:
    """The classes of something in a result's color."""
    return f"result.{result.name.lower()}"


def sign(result: Result) -> Markup:
    return tag(f"span.sign.{painted(result)}", LOOKS[result].sign, aria_hidden=True)


def legend(results: Iterable[Result], words: Mapping[Result, str] | None = None) -> Markup:
    return tag("p.row.legend", (tag("span", sign(each), " ", (words or {}).get(each, each)) for each in results))


def percent(share: float) -> str:
    """Never 0% or 100% for something that is only nearly so."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 0.999999 else f"{share:.0%}"


def bar(shares: Mapping[Result, float], words: Mapping[Result, str] | None = None) -> Markup:
    """Shares of a whole, side by side. The stylesheet hides the labels that do not fit."""
    told = {result: f"{(words or {}).get(result, result)} {percent(share)}" for result, share in shares.items()}
    parts = (
        tag(
            f"span.{painted(result)}",
            tag("i", LOOKS[result].sign),
            tag("b", f" {percent(share)}"),
            style=f"flex:{100 * share:.2f}",
            title=told[result],
        )
        for result, share in shares.items()
    )
    return tag("div.shares", parts, role="img", aria_label=", ".join(told.values()) or "no fights")


def heat(share: float, *children: object, **attributes: object) -> Markup:
    """A table cell that is darker for a greater share. The middle tones, on which no text reads well, are skipped."""
    depth = 4 + 64 * share if share < 0.6 else 76 + 60 * (share - 0.6)
    return tag(f"td.heat{'.deep' * (share >= 0.6)}", children, style=f"--depth:{depth:.0f}%", **attributes)


def pips(colors: Iterable[str]) -> Markup:
    return join(
        tag(f"span.dot.{COLOR_NAMES[each].lower() if each != 'C' else 'plain'}", each, title=COLOR_NAMES[each])
        for each in colors
    )


def size(creature: Creature | None) -> str:
    return f"{creature.power}/{creature.toughness}" if creature else "?/?"


def name(card: Card) -> Markup:
    """A card's name and size, starred if its unmodelled text may matter."""
    return join(tag("span", card.name, card.doubtful and "*"), " ", tag("b", size(card.creature)))


def options(cards: Iterable[Card]) -> list[tuple[str, str]]:
    """Cards for a `select`, in order of name and with their sizes."""
    return sorted({(card.name, f"{card.name} {size(card.creature)}") for card in cards})


def rung(label: object, share: float, *more: object, best: bool = False) -> Markup:
    """One line of a bar chart."""
    meter = tag("span.meter", tag("span", style=f"width:{100 * share:.1f}%"), aria_hidden=True)
    return tag(f"div.rung{'.best' * best}", tag("span", label), meter, tag("span", percent(share)), more)


def name_tag(label: object, live: bool, act: str, *arguments: object) -> Markup:
    """Something small that may be clicked."""
    if not live:
        return tag("span.tag", label)
    return tag("button.tag", label, type="button", data_action=action(act, *arguments))


def group(heading: object, tags: Iterable[Markup], count: int, *, opened: bool = False, key: str) -> Markup:
    """A heading that unfolds into at most `MOST_NAMED` of `count` tags."""
    shown = islice(tags, MOST_NAMED)
    more = count > MOST_NAMED and tag("span.muted", f"and {count - MOST_NAMED} more, in the table")
    return tag("details.group", tag("summary", heading), tag("div.tags", shown, more), open=opened, data_key=key)


def grid(
    corner: object, columns: Iterable[object], rows: Iterable[tuple[object, Iterable[Markup]]], look: str
) -> Markup:
    """A table with headings along its top and its side."""
    head = tag("tr", tag("td.corner", corner), (tag("th", each, scope="col") for each in columns))
    body = (tag("tr", tag("th", heading, scope="row"), cells) for heading, cells in rows)
    return scrolling(tag(f"table.grid.{look}", tag("thead", head), tag("tbody", body)), "Chart")


def plain_table(rows: Sequence[Sequence[object]]) -> Markup:
    head = tag("tr", (tag("th", cell, scope="col") for cell in rows[0]))
    body = (tag("tr", (tag("td", cell) for cell in row)) for row in rows[1:])
    return scrolling(tag("table.figures", tag("thead", head), tag("tbody", body)), "Table")


def labelled(label: str, controls: Iterable[Markup]) -> Markup:
    return tag("div.row", tag("span.heading", label), controls, role="group", aria_label=label)


def scrolling(content: Markup, label: str) -> Markup:
    return tag("div.scroll", content, tabindex=0, role="group", aria_label=label)


def select(label: str, pairs: Iterable[tuple[object, object]], chosen: object, **attributes: object) -> Markup:
    """A drop-down list of (value, text) pairs."""
    items = (tag("option", text, value=value, selected=value == chosen) for value, text in pairs)
    return tag("select", items, aria_label=label, **attributes)
