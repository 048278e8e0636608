"""A combat from a log as a scenario, to try something else in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from protocol.errors import CombatLabError
from protocol.referee.logs.findings import Exchange
from protocol.referee.questions.damage import DamageQuestion
from protocol.rules.combat import Combat
from protocol.rules.constraints import blocks_of, pairs_of
from protocol.rules.creature import Creature
from protocol.rules.scenario import Scenario
from protocol.rules.timing import FIRST, REGULAR
from protocol.rules.trick import Trick
from protocol.text.keywords import DAMAGE, EVASION, REQUIREMENT, RESTRICTION, read_ability


def scenario_at(exchange: Exchange, exchanges: Sequence[Exchange]) -> Scenario | None:
    """The combat's board with its plays up to this answer, legal or not. None if the log has no board for it.

    A split is put on the board as it stood before blocks, with tricks for whatever changed after them. If that
    does not lead to the position in the log, the board is taken from the damage step.
    """
    question = exchange.question
    if question is None or (board := question.scenario) is None:
        return None
    if not isinstance(question, DamageQuestion) or not question.combat:
        pairs = pairs_of(exchange.verdict.blocks)
        return board.replace(blocks=blocks_of(pair for pair in pairs if set(pair) <= board.names.keys()))
    earlier = [each for each in exchanges if each.combat == exchange.combat and each.line < exchange.line]
    declared = next((each for each in reversed(earlier) if each.type == "chooseBlockers"), None)
    if played := declared and scenario_at(declared, ()):
        with suppress(CombatLabError):
            for each in (*(each for each in earlier if each.verdict.status != "illegal"), exchange):
                played = _with_split(_with_tricks(played, each), each)
            if _position(_reached(played, question.combat)) == _position(question.combat):
                return played
    return _with_split(_from_here(board, question.combat), exchange)


def _combat_of(exchange: Exchange) -> Combat | None:
    return exchange.question.combat if isinstance(exchange.question, DamageQuestion) else None


def _with_split(board: Scenario, exchange: Exchange) -> Scenario:
    combat = _combat_of(exchange)
    if not (isinstance(exchange.question, DamageQuestion) and exchange.response and combat and combat.step):
        return board
    split = {id: damage for id, damage in exchange.split.items() if id in board.names}
    step = {**board.splits.get(combat.step, {}), exchange.question.legal.attacker: split}
    return board.replace(splits={**board.splits, combat.step: step})


def _with_tricks(board: Scenario, exchange: Exchange) -> Scenario:
    """Sizes and abilities go first, since they change the damage that the first step accounts for."""
    if seen := _combat_of(exchange):
        for guess in (_pumps, _blows):
            board = board.replace(tricks=[*board.tricks, *guess(_fighting(_reached(board, seen)), _fighting(seen))])
    return board


def _pumps(expected: dict[str, Creature], seen: dict[str, Creature]) -> Iterator[Trick]:
    for id in filter(seen.__contains__, expected):
        power, toughness = seen[id].power - expected[id].power, seen[id].toughness - expected[id].toughness
        gained = sorted(_abilities(seen[id]) - _abilities(expected[id]))
        if power or toughness or gained:
            yield Trick(target=id, power=power, toughness=toughness, abilities=tuple(gained))


def _blows(expected: dict[str, Creature], seen: dict[str, Creature]) -> Iterator[Trick]:
    for id, fighter in expected.items():
        if id not in seen:
            yield Trick(target=id, remove=True)
        elif seen[id].damage > fighter.damage:
            yield Trick(target=id, damage=seen[id].damage - fighter.damage)


def _reached(board: Scenario, seen: Combat) -> Combat:
    """The board's own position before the step that `seen` is at."""
    combat = board.combat()
    return combat.deal(board.splits.get(FIRST)) if (combat.step, seen.step) == (FIRST, REGULAR) else combat


def _position(combat: Combat) -> object:
    """All that the rest of the combat depends on."""
    outcome = combat.outcome
    fighters = {
        id: (each.power, each.toughness, each.damage, _abilities(each)) for id, each in _fighting(combat).items()
    }
    counters = {id: count for id, count in outcome.counters.items() if combat.present(id)}
    return combat.step, fighters, counters, outcome.life[outcome.board.defending_player.id], outcome.poison


def _fighting(combat: Combat) -> dict[str, Creature]:
    ids = (*combat.attackers, *filter(combat.present, combat.outcome.blocks))
    return {id: combat.outcome.fighters[id] for id in ids}


def _abilities(fighter: Creature) -> set[str]:
    """Those that bear on damage."""
    instances = map(read_ability, fighter.abilities)
    return {each.phrase for each in instances if each.ability.kind == DAMAGE or each.ability.prevents}


def _from_here(board: Scenario, combat: Combat) -> Scenario:
    """A damage step's board, changed so that neither the blocks are judged again nor a first strike dealt again."""
    dropped = () if board.legal_blocks.check(board.blocks).legal else (EVASION, RESTRICTION, REQUIREMENT)
    over, fighting = combat.step == REGULAR, _fighting(combat)

    def as_now(creature: Creature) -> Creature:
        kept = [each for each in creature.abilities if read_ability(each).ability.kind not in dropped]
        kept = [each for each in kept if not (over and each in ("first strike", "double strike"))]
        has_struck = (
            over and creature.id in fighting and creature.traits.first_strike and not creature.traits.double_strike
        )
        return creature.replace(abilities=kept, power=0 if has_struck else creature.power)

    regained = [
        Trick(target=id, abilities=(phrase,))
        for id in (fighting if dropped else ())
        for phrase in board.creatures[id].abilities
        if read_ability(phrase).ability.prevents
    ]
    attackers, blockers = ([*map(as_now, side)] for side in (board.attackers, board.blockers))
    return board.replace(attackers=attackers, blockers=blockers, tricks=[*board.tricks, *regained])
