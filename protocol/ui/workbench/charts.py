"""The workbench's drawings. Each result has a sign and a word as well as a color."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from protocol.analysis.matchups import Result, Shares
from protocol.cards import Card, CardSet
from protocol.cards.card import size_of
from protocol.rules.creature import Creature
from protocol.text.qualities import COLORS
from protocol.ui.actions import Action
from protocol.ui.markup import Markup, join, tag

STYLE = Path(__file__).with_name("workbench.css")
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
    Result.UNSETTLED: Look("?", "#d9c9ec"),
    Result.UNDECIDED: Look("…", "#b79ad6"),
}

_AGAINST_PAIRS = {
    Result.BEATS: "it survives, and kills one or both",
    Result.SLIPS: "no legal block",
    Result.TRADES: "it dies, and kills one or both",
    Result.BOUNCES: "none dies",
    Result.LOSES: "it dies, and kills neither",
}


def themed(*children: object) -> Markup:
    """The element that the stylesheet applies in, which gives it the colors of `LOOKS`."""
    colors = ((result.name.lower(), look) for result, look in LOOKS.items())
    palette = "".join(f"--{name}:{look.fill};--on-{name}:{look.ink};" for name, look in colors)
    return tag("div.stack.workbench", children, style=palette)


def basis(cards: CardSet, weighted: bool) -> Markup:
    """What the figures rest on."""
    starred = (
        any(card.doubtful for card in cards) and " A star marks such text. A fight that it could change is unsettled."
    )
    return tag("p.muted.basis", f"Rests on {cards.basis}{', weighted by rarity' * weighted}.", starred)


def painted(result: Result) -> str:
    """The classes of something in a result's color."""
    return f"result.{result.name.lower()}"


def sign(result: Result) -> Markup:
    return tag(f"span.sign.{painted(result)}", LOOKS[result].sign, aria_hidden=True)


def legend(results: Iterable[Result], words: Mapping[Result, str] | None = None) -> Markup:
    return tag(
        "p.row.legend", (tag("span", sign(result), " ", (words or {}).get(result, result)) for result in results)
    )


def percent(share: float | None) -> str:
    """Never 0% or 100% for something that is only nearly so."""
    if share is None:
        return "?"
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 0.999999 else f"{share:.0%}"


def bar(shares: Shares, words: Mapping[Result, str] | None = None) -> Markup:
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


def pairs_bar(shares: Shares) -> Markup:
    """An attacker's results against two blockers."""
    return join(bar(shares, _AGAINST_PAIRS), legend(shares, _AGAINST_PAIRS))


def heat(share: float | None, *more: object, **attributes: object) -> Markup:
    """A table cell that is darker for a greater share. The middle tones, on which no text reads well, are skipped."""
    known = share or 0
    depth = 4 + 64 * known if known < 0.6 else 76 + 60 * (known - 0.6)
    look = f"td.heat{'.deep' * (known >= 0.6)}"
    return tag(look, tag("b", percent(share)), more, style=f"--depth:{depth:.0f}%", **attributes)


def pips(colors: Iterable[str]) -> Markup:
    return join(
        tag(f"span.dot.{COLOR_NAMES[color].lower() if color != 'C' else 'plain'}", color, title=COLOR_NAMES[color])
        for color in colors
    )


def size(creature: Creature | None) -> str:
    return "{}/{}".format(*size_of(creature)) if creature else "?/?"


@lru_cache(maxsize=4096)
def name(creature: Creature | None) -> Markup:
    """A creature's name and size, starred if it has unread text that may matter."""
    assert creature
    doubtful = any(line.unread and line.bears_on_combat for line in creature.lines)
    return join(tag("span", creature.name, doubtful and "*"), " ", tag("b", size(creature)))


def unmodelled(card: Card) -> Markup:
    """The lines that play no part, starred if they are unread and may matter."""
    return join(tag("p", "* ", line) if line in card.unread else tag("p.muted", line) for line in card.unmodelled)


def unread(lines: Sequence[str]) -> Markup | None:
    starred = (tag("p", "* ", line) for line in lines)
    return tag("div.unmodelled", tag("p.heading", "We cannot read"), starred) if lines else None


def change(was: Result, now: Result, count: int) -> Markup:
    """The heading for some fights that flip."""
    return join(sign(was), f" {was} → ", sign(now), f" {now} ", tag("span.share", f"{count:,}"))


def before_and_after(bars: Mapping[str, Shares]) -> Markup:
    return tag("div.bars", ((tag("span", label), bar(shares)) for label, shares in bars.items()))


def options(cards: Iterable[Card]) -> list[tuple[str, str]]:
    """Cards for a `select`, in order of name and with their sizes."""
    return sorted({(card.name, f"{card.name} {size(card.creature)}") for card in cards})


def rung(label: object, share: float | None, *more: object, best: bool = False) -> Markup:
    """One line of a bar chart."""
    meter = tag("span.meter", tag("span", style=f"width:{100 * (share or 0):.1f}%"), aria_hidden=True)
    return tag(f"div.rung{'.best' * best}", tag("span", label), meter, tag("span", percent(share)), more)


def name_tag(label: object, clicked: Action | None) -> Markup:
    """Something small that may be clicked."""
    return tag("button.tag", label, type="button", data_action=clicked) if clicked else tag("span.tag", label)


def group(heading: object, tags: Iterable[Markup], count: int, *, opened: bool = False, key: str) -> Markup:
    """A heading that unfolds into at most `MOST_NAMED` of `count` tags."""
    shown = islice(tags, MOST_NAMED)
    more = count > MOST_NAMED and tag("span.muted", f"and {count - MOST_NAMED} more, in the table")
    return tag("details.group", tag("summary", heading), tag("div.tags", shown, more), open=opened, data_key=key)


def grid(
    corner: object, columns: Iterable[object], rows: Iterable[tuple[object, Iterable[Markup]]], look: str
) -> Markup:
    """A table with headings along its top and its side."""
    head = tag("tr", tag("td.corner", corner), (tag("th", column, scope="col") for column in columns))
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
