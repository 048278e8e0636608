"""Conformance vectors: combats that another implementation can replay with nothing but a JSON parser.

For each topic, an ability or a general rule, we play random combats on our engine until one turns on that topic,
and write down each answer given in it. Nothing here knows a rule: a combat turns on an ability if it would have
gone otherwise without it, and on a rule if a verdict cites it.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count, islice
from random import Random
from typing import Any, NamedTuple

from protocol.referee.engine import Engine
from protocol.referee.logs.findings import Question
from protocol.referee.questions.blocks import BlockQuestion
from protocol.referee.questions.damage import DamageQuestion
from protocol.referee.states import state_of
from protocol.rules.fighter import FATAL_POISON
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import IllegalPlay, Verdict
from protocol.text.keywords import ABILITIES, DAMAGE, INERT, LANDS, TRIGGER, read_ability
from protocol.wire import BlockAssignment, DamageDecision, DeclareBlockers, PromptMessage, Response

# Abilities that give the topic's own something to act on.
_ATTACKERS_FOILS = ("flying", "trample", "trample", "menace", "protection from red", "protection from goblins")
_BLOCKERS_FOILS = ("reach", "flying", "first strike", "deathtouch")


class _Answer(NamedTuple):
    question: Question
    response: Response
    verdict: Verdict


class _Played(NamedTuple):
    board: Scenario
    """With the legal plays that were made."""
    answers: list[_Answer]
    outcome: Outcome


class _Topic(NamedTuple):
    name: str
    rule: str
    shows: Callable[[_Played], bool]
    phrase: str | None = None
    """An ability that some creature has."""
    rules: str = "current"
    tricks: bool = False


def vectors(seed: int = 0, combats: int = 2) -> Iterator[dict[str, Any]]:
    """The vectors of `combats` combats on each topic. The same seed gives the same vectors."""
    for topic in _topics():
        random = Random(f"{seed} {topic.name}")
        played = (_play(_board(topic, random), random) for _ in count())
        for number, combat in enumerate(islice(filter(topic.shows, played), combats), 1):
            for place, answer in enumerate(combat.answers, 1):
                heading = {"name": f"{topic.name} #{number}.{place}", "topic": topic.name, "rule": topic.rule}
                yield heading | _vector(combat, answer)


def _vector(combat: _Played, answer: _Answer) -> dict[str, Any]:
    question, response, verdict = answer
    position = question.combat if isinstance(question, DamageQuestion) else None
    return {
        "board": combat.board.to_json(),
        "step": position.step if position else "blocks",
        "state": state_of(position or combat.board).to_json(),
        "prompt": PromptMessage(prompt=question.prompt).to_json(),
        "answer": response.to_json(),
        "verdict": verdict.status,
        "violations": [violation.to_json() for violation in verdict.violations],
        "outcome": combat.outcome.to_json() if verdict.legal else None,
    }


def _topics() -> Iterator[_Topic]:
    for ability in ABILITIES:
        for phrase in ability.examples:
            inert = ability.kind == INERT or ability.traits == ("defender",)
            yield _Topic(phrase, ability.rule, bool if inert else partial(_turns_on, phrase), phrase)
    yield _Topic("who may block", "509.1a", partial(_cites, "509.1a"))
    yield _Topic("the total", "510.1a", partial(_cites, "510.1a"))
    yield _Topic("who may be assigned damage", "510.1c", partial(_cites, "510.1c"))
    yield _Topic("lethal damage before trample", "702.19b", partial(_cites, "702.19b"), "trample")
    yield _Topic("loyalty before the player", "702.19c", partial(_cites, "702.19c"), "trample over planeswalkers")
    yield _Topic("trample stops at a planeswalker", "702.19f", partial(_cites, "702.19f"), "trample")
    yield _Topic("the old damage order", "510.1c", _turns_on_order, rules="ordered")
    yield _Topic("a blocker leaves combat", "509.1h", _is_deserted, tricks=True)
    yield _Topic("a battle is damaged", "120.3h", partial(_is_damaged, "battle"))
    yield _Topic("a planeswalker is damaged", "120.3c", partial(_is_damaged, "planeswalker"))
    yield _Topic("a player loses", "704.5a", lambda played: min(played.outcome.life.values()) <= 0)
    yield _Topic("a player is poisoned", "704.5c", lambda played: played.outcome.poison >= FATAL_POISON, "infect")


def _cites(rule: str, played: _Played) -> bool:
    return any([each.rule for each in answer.verdict.violations] == [rule] for answer in played.answers)


def _turns_on(phrase: str, played: _Played) -> bool:
    board = played.board
    attackers, blockers = (
        [each.replace(abilities=[other for other in each.abilities if other != phrase]) for each in side]
        for side in (board.attackers, board.blockers)
    )
    without = board.replace(attackers=attackers, blockers=blockers)
    if read_ability(phrase).ability.kind in (DAMAGE, TRIGGER):
        try:
            return without.resolve().to_json() != played.outcome.to_json()
        except IllegalPlay:
            return True
    return any(
        isinstance(response.output, DeclareBlockers)
        and without.legal_blocks.check(response.output.pairs).legal != verdict.legal
        for _, response, verdict in played.answers
    )


def _turns_on_order(played: _Played) -> bool:
    return any(
        isinstance(question, DamageQuestion)
        and isinstance(response.output, DamageDecision)
        and not verdict.legal
        and dict(response.output.pairs) in replace(question.legal, ordered=False)
        for question, response, verdict in played.answers
    )


def _is_deserted(played: _Played) -> bool:
    return any(trick.target in played.board.blocks for trick in played.board.tricks)


def _is_damaged(kind: str, played: _Played) -> bool:
    return any(
        each.kind == kind and played.outcome.counters[each.id] < each.counters for each in played.board.permanents
    )


def _board(topic: _Topic, random: Random) -> Scenario:
    def creature(foils: tuple[str, ...]) -> dict[str, Any]:
        toughness = random.randint(1, 4)
        return {
            "power": random.randint(0, 6),
            "toughness": toughness,
            "abilities": random.sample(foils, random.random() < 0.35),
            "colors": random.sample("WUBRG", random.choice([0, 1, 1, 1, 2])),
            "types": ["Artifact"] * (random.random() < 0.2),
            "subtypes": random.sample(["Goblin", "Wall"], random.random() < 0.4),
            "damage": random.randrange(toughness) * (random.random() < 0.15),
        }

    attackers = [creature(_ATTACKERS_FOILS) for _ in range(random.randint(1, 2))]
    blockers = [creature(_BLOCKERS_FOILS) | {"tapped": random.random() < 0.06} for _ in range(random.randint(1, 3))]
    if topic.phrase:
        bearer = random.choice(blockers if topic.phrase == "defender" else random.choice([attackers, blockers]))
        bearer["abilities"] = [*dict.fromkeys([topic.phrase, *bearer["abilities"]])]
    permanents = []
    if random.random() < (0.8 if "702.19" in topic.rule and topic.rule != "702.19b" else 0.15):
        kind = random.choice(["planeswalker", "planeswalker", "battle"])
        permanents = [{"id": "p1", "kind": kind, "counters": random.randint(1, 4)}]
        attackers[0]["attacking"] = "p1"
    player = {
        "life": random.choice([4, 20, 20]),
        "poison": random.choice([0, 0, 0, 8]),
        "lands": random.sample(LANDS, 2 if "walk" in (topic.phrase or "") else 0),
    }
    tricks = [{"target": "b1", "remove": True}] * topic.tricks
    return Scenario(
        attackers, blockers, defendingPlayer=player, permanents=permanents, rules=topic.rules, tricks=tricks
    )


def _play(board: Scenario, random: Random) -> _Played:
    """Answer each prompt with an illegal guess, if a few tries find one, and then legally."""
    engine, answers = Engine(board), []
    while question := engine.question:
        guesses = (_guess(question, random) for _ in range(3))
        if wrong := next((each for each in guesses if not each.verdict.legal), None):
            answers.append(wrong)
        play: Any = random.choice(list(question.legal))
        answers.append(_Answer(question, question.respond(play), question.check(play)))
        engine.receive(answers[-1].response)
    outcome = engine.outcome
    assert outcome
    return _Played(board.replace(blocks=outcome.blocks, splits=outcome.splits), answers, outcome)


def _guess(question: Question, random: Random) -> _Answer:
    if isinstance(question, BlockQuestion):
        legal = question.legal
        blockers = [each for each in legal.blockers for _ in range(random.choices((0, 1, 2), (8, 11, 1))[0])]
        pairs = [(blocker, random.choice([*legal.attacks])) for blocker in blockers]
        output = DeclareBlockers(assignments=tuple(BlockAssignment(blocker_id=b, attacker_id=a) for b, a in pairs))
        return _Answer(question, Response.to(question.prompt.prompt_id, output), question.check(pairs))
    ids = [*question.asked.offered, *question.legal.barred]
    points = question.legal.total + random.choice([0, 0, 0, 0, -1, 1])
    split = dict.fromkeys(question.asked.blocker_ids, 0) | Counter(random.choices(ids, k=points))
    return _Answer(question, question.respond(split), question.check(split))
