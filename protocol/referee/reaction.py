"""What the engine did with an answer, held against the verdict on it."""

from dataclasses import replace

from protocol.referee.damage import DamageQuestion
from protocol.referee.findings import Disagreement, Exchange
from protocol.wire import DamageDecision


def accepted(exchange: Exchange) -> Exchange:
    if exchange.verdict.status != "illegal":
        return exchange
    return _disputed(exchange, Disagreement("illegalAccepted", "The engine went on, though the answer is illegal."))


def refused(exchange: Exchange, reason: str) -> Exchange:
    """A block judged without its board is no ground for faulting the engine."""
    if not exchange.verdict.legal:
        return exchange
    if exchange.type == "chooseBlockers" and not (exchange.question and exchange.question.scenario):
        return exchange.with_caveat(f'The engine, which knows the board, refused it: "{reason[:300]}"')
    message = f'The engine refused a legal answer: "{reason[:300]}"'
    if _breaks_old_order(exchange):
        message += " It would be illegal under the damage order of before November 2024."
    return _disputed(exchange, Disagreement("legalRefused", message))


def _disputed(exchange: Exchange, disagreement: Disagreement) -> Exchange:
    return replace(exchange, disagreements=(*exchange.disagreements, disagreement))


def _breaks_old_order(exchange: Exchange) -> bool:
    question, output = exchange.question, exchange.response and exchange.response.output
    if isinstance(question, DamageQuestion) and isinstance(output, DamageDecision):
        return bool(replace(question.legal, ordered=True).check(dict(output.pairs)).violations)
    return False
