"""What the engine did with an answer, held against the verdict on it."""

import re
from dataclasses import replace
from typing import Any

from protocol.referee.logs.findings import Disagreement, Exchange
from protocol.referee.logs.seats import seat_of
from protocol.referee.questions.damage import DamageQuestion
from protocol.wire import GameView


def refusal_in(message: dict[str, Any], prompt_id: int, seat: str | None) -> str | None:
    """The words with which a message refuses the answer to a prompt, if it does.

    Forge has no error for an illegal split: it logs an exception and ends the game.
    """
    error = message["error"] if isinstance(message.get("error"), dict) else message
    text = str(error.get("message") or error.get("text") or error.get("code") or error.get("error") or "")
    ours = error.get("promptId") in (None, prompt_id) and seat_of(message) in (None, seat)
    return text if ours and (message["kind"] != "engineLog" or re.search("error|exception", text, re.I)) else None


def moved_on(old: GameView | None, new: GameView | None) -> bool:
    """Whether a later state shows the game going on."""
    if not old or not new or new.game_over:
        return False
    return (old.step, old.combat_assignments) != (new.step, new.combat_assignments)


def accepted(exchange: Exchange) -> Exchange:
    if exchange.verdict.status != "illegal":
        return exchange
    return _disputed(exchange, Disagreement("illegalAccepted", "The engine went on, though the answer is illegal."))


def refused(exchange: Exchange, reason: str) -> Exchange:
    """A block judged without its board is no ground for faulting the engine, which saw a board where we did not."""
    verdict = exchange.verdict
    if verdict.status == "illegal":
        return exchange
    if verdict.status == "unknown":
        return exchange.with_caveat(f'The engine refused it: "{reason[:300]}"')
    if exchange.type == "chooseBlockers" and not (exchange.question and exchange.question.scenario):
        why = f'The prompt allows this block, but the engine, which knows the board, refused it: "{reason[:300]}"'
        return replace(exchange, verdict=replace(verdict, unknowns=(why,)))
    message = f'The engine refused a legal answer: "{reason[:300]}"'
    question, split = exchange.question, exchange.split.items()
    if isinstance(question, DamageQuestion) and replace(question.legal, ordered=True).check(split).violations:
        message += " It would be illegal under the damage order of before November 2024."
    return _disputed(exchange, Disagreement("legalRefused", message))


def _disputed(exchange: Exchange, disagreement: Disagreement) -> Exchange:
    return replace(exchange, disagreements=(*exchange.disagreements, disagreement))
