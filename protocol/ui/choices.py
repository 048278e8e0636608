"""Setting a scenario's `choices`, and the offer to play on without what cannot be read."""

from collections.abc import Callable, Iterable
from typing import Any

from protocol.errors import CombatLabError, Unsettled
from protocol.rules.board import Board, Choices
from protocol.rules.verdict import IllegalPlay, sentence
from protocol.ui.actions import button
from protocol.ui.markup import Markup, tag
from protocol.ui.pictures import draw_verdict

type OnIgnore = Callable[[tuple[str, ...]], None]
"""A widget's action that plays these cards without their unread lines."""


def with_choice[Some: Board](board: Some, ids: Iterable[str], **fields: Any) -> Some:
    chosen = {**board.choices, **{id: board.choices_of(id).replace(**fields) for id in ids}}
    return board.replace(choices={id: its for id, its in chosen.items() if its != Choices()})


def draw_obstacle(error: CombatLabError, board: Board | None = None, on_ignore: OnIgnore | None = None) -> Markup:
    """Why a combat cannot be played out."""
    if isinstance(error, IllegalPlay):
        return draw_verdict(error.verdict)
    return tag(
        "div.box.stack.verdict.unknown", tag("p", sentence(str(error))), offer_to_play_on(error, board, on_ignore)
    )


def offer_to_play_on(error: object, board: Board | None, on_ignore: OnIgnore | None) -> Markup | None:
    """A line may have been granted by another card, which is then the one to play without it."""
    if not (isinstance(error, Unsettled) and board and on_ignore):
        return None
    ids = tuple(
        card.id
        for card in board.cards.values()
        if not board.choices_of(card.id).ignore_unread
        if any(line.unread and line.text == text for line in card.lines for _, text in error.unread)
    )
    label = f"Play on without {'it' if len(error.unread) == 1 else 'them'}"
    return tag("p", button(label, on_ignore, ids, look="primary", data_once=True)) if ids else None
