"""A combat from a log as a scenario, to try something else in."""

from protocol.referee.logs.findings import Exchange
from protocol.referee.questions.damage import DamageQuestion
from protocol.rules.combat import Combat
from protocol.rules.constraints import blocks_of, pairs_of
from protocol.rules.creature import Creature
from protocol.rules.scenario import Scenario
from protocol.rules.timing import REGULAR
from protocol.rules.trick import Trick
from protocol.text.keywords import EVASION, REQUIREMENT, RESTRICTION, read_ability


def scenario_at(exchange: Exchange) -> Scenario | None:
    """The board on which an answer was given, with that answer, legal or not. None if the log has no board for it."""
    question = exchange.question
    if question is None or (board := question.scenario) is None:
        return None
    if not isinstance(question, DamageQuestion) or not question.combat:
        pairs = pairs_of(exchange.verdict.blocks)
        return board.replace(blocks=blocks_of(pair for pair in pairs if set(pair) <= board.names.keys()))
    board = _from_here(board, question.combat)
    if not (exchange.response and question.combat.step):
        return board
    split = {id: damage for id, damage in exchange.split.items() if id in board.names}
    return board.replace(splits={question.combat.step: {question.legal.attacker: split}})


def _from_here(board: Scenario, combat: Combat) -> Scenario:
    """A damage step's board, changed so that neither the blocks are judged again nor a first strike dealt again."""
    dropped = () if board.legal_blocks.check(board.blocks).legal else (EVASION, RESTRICTION, REQUIREMENT)
    past_first_strike = combat.step == REGULAR
    fighting = [*combat.attackers, *filter(combat.present, combat.outcome.blocks)]

    def as_now(creature: Creature) -> Creature:
        kept = [phrase for phrase in creature.abilities if read_ability(phrase).ability.kind not in dropped]
        kept = [phrase for phrase in kept if not (past_first_strike and phrase in ("first strike", "double strike"))]
        strikes_only_first = creature.traits.first_strike and not creature.traits.double_strike
        has_struck = past_first_strike and creature.id in fighting and strikes_only_first
        return creature.replace(abilities=kept, power=0 if has_struck else creature.power)

    regained = [
        Trick(target=id, abilities=(phrase,))
        for id in (fighting if dropped else ())
        for phrase in board.creatures[id].abilities
        if read_ability(phrase).ability.prevents
    ]
    attackers, blockers = ([*map(as_now, side)] for side in (board.attackers, board.blockers))
    return board.replace(attackers=attackers, blockers=blockers, tricks=[*board.tricks, *regained])
