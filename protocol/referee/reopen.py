"""A combat from a log as a scenario, to try something else in."""

from collections.abc import Sequence
from contextlib import suppress

from protocol.errors import CombatLabError
from protocol.referee.damage import DamageQuestion
from protocol.referee.findings import Exchange
from protocol.rules.fighter import Step
from protocol.rules.scenario import Scenario
from protocol.rules.splitting import Split


def scenario_at(exchange: Exchange, exchanges: Sequence[Exchange]) -> Scenario | None:
    """The combat's board with its plays up to this answer, legal or not. None if the log has no board for it.

    A split is put on the board as it stood before blocks, if that leads to the same question. If it does not,
    something happened in between, and the board is taken from the damage step.
    """
    question = exchange.question
    if question is None or (board := question.scenario) is None:
        return None
    if not isinstance(question, DamageQuestion) or not question.combat:
        blocks = exchange.verdict.blocks.items()
        return board.replace(
            blocks={blocker: attacker for blocker, attacker in blocks if {blocker, attacker} <= board.names.keys()}
        )
    earlier = [each for each in exchanges if each.combat == exchange.combat and each.line < exchange.line]
    played = [*(each for each in earlier if each.verdict.status != "illegal"), exchange]
    declared = next((each for each in reversed(earlier) if each.type == "chooseBlockers"), None)
    if before := declared and scenario_at(declared, ()):
        with suppress(CombatLabError):
            before = _with_splits(before, played)
            then = before.legal_splits(question.legal.attacker, question.combat.step)
            if (then.total, set(then.assignees)) == (question.legal.total, set(question.legal.assignees)):
                return before
    return _with_splits(board, [exchange])


def _with_splits(board: Scenario, exchanges: Sequence[Exchange]) -> Scenario:
    splits: dict[Step, dict[str, Split]] = {}
    for each in exchanges:
        question = each.question
        if isinstance(question, DamageQuestion) and each.response and question.combat and question.combat.step:
            split = {id: damage for id, damage in each.split.items() if id in board.names}
            splits.setdefault(question.combat.step, {})[question.legal.attacker] = split
    return board.replace(splits=splits)
