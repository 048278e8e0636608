"""Scenarios, verdicts and outcomes as still pictures, and the parts of them that widgets reuse."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from protocol.rules.board import Board
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import Verdict, Violation, describe_blocks, sentence
from protocol.ui.board import draw_board
from protocol.ui.markup import Markup, copy_button, join, still, tag

SIGNS = {"legal": "✓", "illegal": "✕", "unknown": "?"}

_WHEN = {"beforeBlocks": "Before blocks:", "afterFirstStrike": "After first strike:"}
_JSON_KEY = re.compile(r'("(?:[^"\\]|\\.)*")(:?)')
_FLAT_JSON = re.compile(r"([\[{])\n ++((?:[^\n\[\]{}]++\n *+)++)([\]}])")
_JSON_LINE = 56


def picture(thing: object) -> str:
    """A board, a verdict or an outcome as HTML that needs no script and no other file."""
    match thing:
        case Verdict():
            table = thing.board and draw_board(thing.board, thing.blocks, flagged=at_fault(thing))
            return still(table, draw_verdict(thing))
        case Outcome():
            return still(draw_board(thing.board, outcome=thing), draw_account(thing))
        case Scenario():
            tricks = [tag("li", told) for told in tell_tricks(thing)]
            planned = bool(tricks) and tag("div.box.account", tag("p.heading", "Tricks"), tag("ol", tricks))
            return still(draw_board(thing, thing.blocks), planned)
        case Board():
            return still(draw_board(thing))
    raise TypeError(f"cannot draw a {type(thing).__name__}")


def tell_tricks(scenario: Scenario) -> list[str]:
    return [
        " ".join(filter(None, (_WHEN.get(trick.when), trick.told(scenario.names), trick.text and f"“{trick.text}”")))
        for trick in scenario.tricks
    ]


def at_fault(verdict: Verdict) -> set[str]:
    return {id for violation in verdict.violations for id in violation.creatures}


def rule(number: str) -> Markup:
    """A rule's number. A page may find these by `data-rule`, to explain or link them."""
    return tag("span.rule", number, data_rule=number)


def draw_violations(violations: Iterable[Violation]) -> list[Markup]:
    """List items."""
    return [tag("li", sentence(violation.message), " ", rule(violation.rule)) for violation in violations]


def draw_verdict(verdict: Verdict, *more: object) -> Markup:
    """The verdict and all its reasons, then anything `more`, or else what text it leaves out."""
    reasons = [*draw_violations(verdict.violations), *(tag("li", unknown) for unknown in verdict.unknowns)]
    following = join(more) or (
        verdict.board and verdict.board.played_without and tag("p", verdict.board.played_without)
    )
    nearest = None if verdict.suggestion is None else describe_blocks(verdict.suggestion, verdict.names)
    return tag(
        f"div.box.stack.verdict.{verdict.status}",
        tag("p.status", tag("span", SIGNS[verdict.status], " ", aria_hidden=True), verdict.title),
        bool(reasons) and tag("ul", reasons),
        nearest and tag("p", f"A legal block close to it: {nearest}."),
        following,
        (tag("p.muted", caveat) for caveat in verdict.caveats),
    )


def draw_headline(tone: str, status: str, gist: str) -> Markup:
    """A verdict in one line over the table, since on a laptop's screen the whole of it is below the fold."""
    return tag(f"div.headline.{tone}", data_status=status, data_gist=gist, aria_hidden=True)


def draw_preview(outcome: Outcome, *, pasted: bool) -> Markup:
    doubt = pasted and tag("span.muted", " (Barring an earlier effect that the state does not show.)")
    return tag("p", outcome.summary, doubt)


def draw_account(outcome: Outcome) -> Markup:
    """Who dealt what and why each creature died, step by step."""
    steps = (
        tag(
            "div",
            tag("p.heading", title),
            tag("ol", (tag(f"li.{e.kind}", sentence(e.message), e.rule and (" ", rule(e.rule))) for e in events)),
        )
        for title, events in outcome.steps.items()
    )
    return tag("div.box.stack.account", tag("div.columns", steps), tag("p", tag("b", outcome.summary)))


def draw_json(title: str, message: Any, *, live: bool) -> Markup:
    """A JSON value under a title, with a copy button if `live`."""
    text, marked = _formatted(json.dumps(message, indent=2, ensure_ascii=False))
    return tag(
        "div.stack.wire",
        tag("p.heading", title),
        live and copy_button("Copy", text, aria_label=f"Copy: {title}"),
        tag("pre", marked, tabindex=0, role="group", aria_label=title),
        data_key=title,
    )


@lru_cache(maxsize=8)  # a prompt stays the same from click to click
def _formatted(indented: str) -> tuple[str, Markup]:
    """As text, and with its keys in bold."""
    text = _FLAT_JSON.sub(_on_one_line, indented)
    pieces = _JSON_KEY.split(text)  # what comes before a string, the string, and the colon if it is a key
    strings = (
        (tag("b", string) if colon else string, colon, after)
        for string, colon, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True)
    )
    return text, join(pieces[0], strings)


def _on_one_line(flat: re.Match[str]) -> str:
    """An array or object with nothing nested in it, on one line if it is short."""
    line = flat[1] + re.sub(r"\n +", " ", flat[2]).rstrip() + flat[3]
    return line if len(line) <= _JSON_LINE else flat[0]
