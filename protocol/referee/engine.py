"""The engine's side of one combat, as a state machine with no I/O.

    chooseBlockers --legal--> chooseCombatDamageAssignment, for each that is due --> outcome
       ^      |                     ^      |
       +------+ illegal:            +------+ illegal: an `invalidShape` error,
       a new prompt with `error`             and the same prompt stays open

No error code means "against the rules", and the damage prompt has no `error` field. Of the codes that exist,
`invalidShape` is the one that tells a client to change its answer and send it again.
"""

import json
from typing import Any

from protocol.errors import Undecided
from protocol.referee.questions.blocks import BlockQuestion
from protocol.referee.questions.damage import DamageQuestion
from protocol.referee.states import state_of
from protocol.rules.combat import Combat, Splits
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import Verdict
from protocol.wire import DeclareBlockers, ErrorMessage, Malformed, Message, Prompt, PromptMessage, Response
from protocol.wire.envelopes import ErrorCode, answered_type, read_response
from protocol.wire.message import values_of


class Engine:
    """Asks for a scenario's blocks and splits, and plays its tricks. A refused answer changes nothing in the combat.

    >>> engine = Engine(Scenario(["Rhino 4/4"], ["Bear 2/2"]))
    >>> replies = engine.receive(engine.question.respond({"b1": "a1"}))
    >>> engine.outcome.dead
    ('b1',)
    """

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.question: BlockQuestion | DamageQuestion | None = None
        """What is being asked, until the combat is over."""
        self.outcome: Outcome | None = None
        self.transcript: list[Any] = []
        """Every message sent or received, as JSON values."""
        self._chosen: Splits = {}
        self._prompts = 0
        self._record(self._ask(BlockQuestion.on(scenario), state_of(scenario)))

    @property
    def prompt(self) -> Prompt | None:
        """The open prompt."""
        return self.question.prompt if self.question else None

    def receive(self, response: object, player: str | None = None) -> list[Message]:
        """Take a response, as a model, JSON text or JSON values, and return the messages sent in reply.

        The sender is `player`, or else the response's `fromPlayer`; with neither, it is whoever was asked.
        Raises `Undecided`, and changes nothing, if a block is too hard to judge.
        """
        try:
            data = values_of(response)
        except Malformed as error:
            unread = response.decode(errors="replace") if isinstance(response, bytes) else response
            return self._record([_error("invalidShape", str(error), {})], {"kind": "unreadable", "text": unread})
        if not isinstance(data, dict):
            refusal = [_error("invalidShape", "a response should be a JSON object", {})]
            return self._record(refusal, {"kind": "unreadable", "text": repr(data)})
        data = data if player is None else data | {"fromPlayer": player}
        try:
            answer = None if (refusal := self._misdirected(data)) else read_response(data)
        except Malformed as error:
            answer, refusal = None, [_error("invalidShape", str(error), data)]
        return self._record(self._play(answer, data) if answer else refusal, data)

    def dumps(self) -> str:
        """The transcript as JSON Lines, which `combatlab check` reads."""
        return "".join(f"{json.dumps(message)}\n" for message in self.transcript)

    def _record(self, replies: list[Message], *received: Any) -> list[Message]:
        self.transcript += [*received, *(reply.to_json() for reply in replies)]
        return replies

    def _misdirected(self, data: dict[str, Any]) -> list[Message]:
        """The error for a response that is not for the open prompt, whatever its shape."""
        prompt, id, sender = self.prompt, data.get("promptId"), data.get("fromPlayer")
        if prompt is None:
            return [_error("stalePrompt", "The combat is over, and no prompt is open.", data)]
        if type(id) is int and id != prompt.prompt_id:
            return [_error("stalePrompt", f"The open prompt is {prompt.prompt_id}.", data)]
        if sender not in (None, prompt.deciding_player_id):
            return [_error("wrongPlayer", f"The open prompt is for {prompt.deciding_player_id}.", data)]
        if answered_type(data) not in (None, prompt.input.type):
            return [_error("wrongPromptType", f"The open prompt is {prompt.input.type}.", data)]
        return []

    def _play(self, response: Response, data: dict[str, Any]) -> list[Message]:
        question, output = self.question, response.output
        if isinstance(output, DeclareBlockers):
            assert isinstance(question, BlockQuestion)
            verdict = question.check(output.pairs)
            if verdict.status == "unknown":
                raise Undecided(verdict.unknowns[0])
            if not verdict.legal:
                return self._ask(BlockQuestion.on(self.scenario, self._prompts + 1, _reasons(verdict)))
            return self._go_on(Combat.after_blocks(self.scenario, verdict.blocks, self.scenario.tricks), {})
        assert isinstance(question, DamageQuestion) and question.combat
        if not (verdict := question.check(output.pairs)):
            violations = [violation.to_json() for violation in verdict.violations]
            return [_error("invalidShape", _reasons(verdict), data, violations=violations)]
        return self._go_on(question.combat, {**self._chosen, question.asked.attacker_id: dict(output.pairs)})

    def _go_on(self, combat: Combat, chosen: Splits) -> list[Message]:
        """Deal damage until a split is due or the combat is over."""
        while combat.step:
            if attacker := next((id for id in combat.due if id not in chosen), None):
                question = DamageQuestion.on(combat, attacker, chosen, self._prompts + 1)
                states = [] if chosen else [state_of(combat)]
                self._chosen = chosen
                return self._ask(question, *states)
            combat, chosen = combat.deal(chosen), {}
        state = state_of(combat)
        self.question, self.outcome = None, combat.outcome
        return [state]

    def _ask(self, question: BlockQuestion | DamageQuestion, *states: Message) -> list[Message]:
        self.question, self._prompts = question, question.prompt.prompt_id
        return [*states, PromptMessage(prompt=question.prompt, for_player=question.prompt.deciding_player_id)]


def _reasons(verdict: Verdict) -> str:
    return " ".join(map(str, verdict.violations))


def _error(code: ErrorCode, message: str, refused: dict[str, Any], **more: object) -> Message:
    id, sender = refused.get("promptId"), refused.get("fromPlayer")
    error = {"code": code, "message": message, "promptId": id if type(id) is int and 0 <= id < 2**32 else None}
    return ErrorMessage.read({"error": error | more, "forPlayer": sender if isinstance(sender, str) else None})
