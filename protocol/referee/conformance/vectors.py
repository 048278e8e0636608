"""Conformance vectors: answers that another implementation can judge with nothing but a JSON parser.

The boards are small enough to try every answer on, legal or not. Nothing here knows a rule: we give each answer to
our engine, and write down what it makes of it.
"""

from collections.abc import Iterator
from copy import copy
from itertools import combinations_with_replacement, islice, product
from random import Random
from typing import Any

from protocol.referee.conformance.block_topics import block_topics
from protocol.referee.conformance.damage_topics import damage_topics
from protocol.referee.conformance.topics import Topic
from protocol.referee.engine import Engine
from protocol.referee.questions.blocks import BlockQuestion
from protocol.referee.questions.damage import DamageQuestion
from protocol.referee.states import DAMAGE_STEPS
from protocol.rules.creature import Creature
from protocol.rules.scenario import Scenario
from protocol.wire import DamageDecision, DeclareBlockers, Response
from protocol.wire.prompts import Output

_ABILITIES_TO_GAIN = ("first strike", "double strike", "trample", "deathtouch", "lifelink", "indestructible", "wither")
_RANDOM_ANSWERS = 4  # of each random combat


def topics() -> Iterator[Topic]:
    yield from block_topics()
    yield from damage_topics()


def vectors(seed: int = 0, combats: int = 0) -> Iterator[dict[str, Any]]:
    """Each topic's vectors, then some from as many more random `combats`. The same seed gives the same ones."""
    for topic in topics():
        random = Random(f"{seed} {topic.name}")
        trials = [list(_trials(Engine(board), topic)) for board in topic.boards]
        for _ in range(combats):
            found = list(islice(_trials(Engine(_varied(random.choice(topic.boards), random)), topic), 40))
            trials.append(random.sample(found, min(len(found), _RANDOM_ANSWERS)))
        for number, found in enumerate(trials, 1):
            for place, trial in enumerate(found, 1):
                yield {"name": f"{topic.name} #{number}.{place}", "topic": topic.name, "rule": topic.rule} | trial


def _trials(engine: Engine, topic: Topic) -> Iterator[dict[str, Any]]:
    """Every answer to the open prompt and, where a board is about damage, to the prompts that a legal one leads to."""
    question, board = engine.question, engine.scenario
    if question is None:
        return
    step = DAMAGE_STEPS.get(engine.state["state"]["gameView"]["step"], "blocks")
    scripted = _scripted(question, board, step)
    for output in [scripted] if scripted else _answers(question, board, topic.stray_answers):
        verdict = question.check(output.pairs)  # type: ignore[arg-type]
        response = Response.to(question.prompt.prompt_id, output)
        after = _after(engine, response) if verdict.legal else engine
        if not (scripted and after.question):
            outcome = _finished(after).outcome
            assert outcome
            yield {
                "board": board.replace(blocks=outcome.blocks, splits=outcome.splits).to_json(),
                "step": step,
                "state": engine.state,
                "prompt": {"kind": "prompt", "prompt": question.prompt.to_json()},
                "answer": response.to_json(),
                "verdict": verdict.status,
                "violations": [violation.to_json() for violation in verdict.violations],
                "outcome": outcome.to_json() if verdict.legal else None,
            }
        if verdict.legal and (board.blocks or not board.blockers):
            yield from _trials(after, topic)


def _scripted(question: BlockQuestion | DamageQuestion, board: Scenario, step: Any) -> Output | None:
    """The board's own answer, where it has one."""
    if isinstance(question, BlockQuestion):
        return question.respond(board.blocks).output if board.blocks or not board.blockers else None
    split = board.splits.get(step, {}).get(question.asked.attacker_id)
    return question.respond(split).output if split else None


def _answers(question: BlockQuestion | DamageQuestion, board: Scenario, strays: bool) -> Iterator[Output]:
    if isinstance(question, BlockQuestion):
        for pairs in _declarations(board, strays):
            yield DeclareBlockers.of(pairs)
    else:
        for split in _splits(question, board, strays):
            yield DamageDecision.of(split.items())


def _declarations(board: Scenario, strays: bool) -> Iterator[list[tuple[str, str]]]:
    """A stray one declares a blocker twice."""
    attackers, blockers = ([creature.id for creature in side] for side in (board.attackers, board.blockers))
    for targets in product([None, *attackers], repeat=len(blockers)):
        pairs = [(blocker, target) for blocker, target in zip(blockers, targets, strict=True) if target]
        if pairs or len(attackers) * len(blockers) > 1 or board.legal_blocks.has_requirements or strays:
            yield pairs
    for targets in combinations_with_replacement(attackers, 2) if strays else ():
        yield [(blockers[0], target) for target in targets if target]


def _splits(question: DamageQuestion, board: Scenario, strays: bool) -> Iterator[dict[str, int]]:
    """Strays are a legal split with a point too many, too few, or moved to someone who was not offered."""
    offered, total = question.asked.offered, question.asked.total_damage
    for points in combinations_with_replacement(offered, total):
        yield {id: points.count(id) for id in offered if id in points or id in question.asked.blocker_ids}
    if strays:
        legal = question.legal.filled({})
        first, last = offered[0], offered[-1]
        giver = next(id for id in reversed(offered) if legal[id])
        yield {first: total}  # with no entry for the others
        yield dict(reversed(legal.items()))
        yield {}
        yield legal | {last: legal[last] + 1}
        yield legal | {giver: legal[giver] - 1}
        yield {first: total + 1, last: -1}
        others = [board.defending_player.id, *(permanent.id for permanent in board.permanents)]
        others += [blocker.id for blocker in board.blockers]
        yield from (legal | {giver: legal[giver] - 1, other: 1} for other in others if other not in offered)


def _after(engine: Engine, response: Response) -> Engine:
    """A copy that has been given this answer."""
    fork = copy(engine)
    fork.transcript = [*engine.transcript]
    fork.receive(response)
    return fork


def _finished(engine: Engine) -> Engine:
    """A copy that has been played to the end, by the plainest legal answers."""
    while question := engine.question:
        if isinstance(question, BlockQuestion):
            engine = _after(engine, question.respond(question.legal.nearest({})))
        else:
            engine = _after(engine, question.respond(question.legal.filled({})))
    return engine


def _varied(board: Scenario, random: Random) -> Scenario:
    """The board with larger creatures, some of which gain an ability that changes damage but not who may block."""

    def grown(creature: Creature) -> Creature:
        gained = random.sample(_ABILITIES_TO_GAIN, random.randint(0, 2))
        return creature.replace(
            power=creature.power + random.randint(0, 2),
            toughness=creature.toughness + random.randint(0, 2),
            abilities=[*creature.abilities, *(phrase for phrase in gained if phrase not in creature.abilities)],
        )

    return board.replace(attackers=[*map(grown, board.attackers)], blockers=[*map(grown, board.blockers)], splits={})
