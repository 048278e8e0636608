"""Our engine against someone else's client, which plays both seats: one board after another, with no I/O here."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from protocol.errors import BadInput, quoted
from protocol.referee.engine import Engine
from protocol.referee.questions.blocks import BlockQuestion
from protocol.referee.questions.damage import DamageQuestion
from protocol.referee.states import DAMAGE_STEPS
from protocol.rules.constraints import blocks_of
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import Violation
from protocol.wire import DeclareBlockers, ErrorMessage, Malformed
from protocol.wire.envelopes import kind_of, read_response
from protocol.wire.message import values_of
from protocol.wire.prompts import Output

FLAT_FORM = "It answered in the flat form {promptId, output}, which ends a Forge game. Nest the output under `action`."
CONCEDED = "It conceded, so the rest of the combat went untested."


class Client(Protocol):
    def send(self, message: dict[str, Any]) -> None: ...

    def read_line(self) -> str: ...


@dataclass
class Result:
    """How one board went. It ends at the first answer that is illegal or malformed."""

    board: Scenario
    """With the client's plays, the illegal one included where a scenario can hold it."""
    outcome: Outcome | None = None
    violations: tuple[Violation, ...] = ()
    malformed: str = ""
    caveats: set[str] = field(default_factory=set)
    chose_blocks: bool = False
    chose_splits: bool = False


class Match:
    def __init__(self, client: Client) -> None:
        self.transcript: list[Any] = []
        """A log of every board, with the engine's refusals."""
        self._client = client
        self._next_prompt_id = 1
        self._overdue: set[int] = set()
        """Prompts for which the client printed something else. Their answers may still come."""

    def play(self, board: Scenario, *, keep_blocks: bool = False) -> Result:
        """With `keep_blocks`, the board's own blocks stand if they lead to a split, so that it is sure to be asked."""
        engine = Engine(board, self._next_prompt_id)
        result, sent = Result(board.replace(blocks={}, splits={})), 0
        if keep_blocks and board.blocks and isinstance(engine.question, BlockQuestion):
            replies = engine.receive(engine.question.respond(board.blocks))
            if engine.question:
                result.board, sent = board.replace(splits={}), len(engine.transcript) - len(replies)
            else:
                engine = Engine(board, self._next_prompt_id)
        try:
            while not (result.violations or result.malformed):
                for message in engine.transcript[sent:]:
                    self._client.send(message)
                if engine.question is None:
                    break
                sent = len(engine.transcript) + 1  # the client is not sent its own answer
                self._take_answer(engine, engine.question, result)
        finally:
            self.transcript += engine.transcript
            self._next_prompt_id = engine.last_prompt_id + 1
        result.outcome = engine.outcome
        return result

    def _take_answer(self, engine: Engine, question: BlockQuestion | DamageQuestion, result: Result) -> None:
        line, data = self._next_message()
        kind = kind_of(data)
        if kind not in ("response", "directive"):
            self._overdue.add(question.prompt.prompt_id)
            result.malformed = f"It printed {quoted(line)}, which is no response. Send other output to standard error."
            return
        step = engine.state["state"]["gameView"]["step"]
        [first, *_] = engine.receive(data)
        if isinstance(first, ErrorMessage) and "violations" not in first.error.to_json():
            result.malformed = f"{first.error.code}: {first.error.message}".replace("\n", "; ")
        elif kind == "directive":
            result.caveats.add(CONCEDED)
        else:
            result.caveats |= set() if "action" in data else {FLAT_FORM}
            _note_play(read_response(data).output, question, step, result)

    def _next_message(self) -> tuple[str, dict[str, Any]]:
        """The next line that is not a late answer, and its JSON object if it is one."""
        while True:
            line = self._client.read_line()
            try:
                data = values_of(line)
            except Malformed:
                data = None
            if not isinstance(data, dict):
                return line, {}
            id = data.get("promptId")
            if not (isinstance(id, int) and id in self._overdue):
                return line, data
            self._overdue.remove(id)


def _note_play(output: Output, question: BlockQuestion | DamageQuestion, step: str | None, result: Result) -> None:
    plays: dict[str, Any]
    if isinstance(output, DeclareBlockers):
        assert isinstance(question, BlockQuestion)
        result.chose_blocks, result.violations = True, question.check(output.pairs).violations
        plays = {"blocks": blocks_of(dict.fromkeys(output.pairs))}
    else:
        assert isinstance(question, DamageQuestion)
        result.chose_splits, result.violations = True, question.check(output.pairs).violations
        splits, key = result.board.splits, DAMAGE_STEPS[step]
        plays = {"splits": {**splits, key: {**splits.get(key, {}), question.asked.attacker_id: dict(output.pairs)}}}
    with suppress(BadInput):  # an id that is not on the board
        result.board = result.board.replace(**plays)
