"""The engine's side of one combat, as a state machine with no I/O.

    chooseBlockers --legal--> chooseCombatDamageAssignment, for each that is due --> outcome
       ^      |                     ^      |
       +------+ illegal:            +------+ illegal: an `invalidShape` error,
       a new prompt with `error`             then the same prompt again

No error code means "against the rules", and the damage prompt has no `error` field. Of the codes that exist,
`invalidShape` is the one that tells a client to change its answer and send it again. Every error is followed by the
open prompt, as the specification's conformance page demands.
"""

import json
from typing import Any

from protocol.errors import Undecided
from protocol.referee.questions.blocks import BlockQuestion
from protocol.referee.questions.damage import DamageQuestion
from protocol.referee.states import state_of
from protocol.rules.combat import Combat
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import Verdict
from protocol.wire import DeclareBlockers, Directive, ErrorMessage, Malformed, Message, Prompt, PromptMessage, Response
from protocol.wire.envelopes import ABSENT_PLAYER, ErrorCode, answered_type, kind_of, read_response
from protocol.wire.message import values_of


class Engine:
    """Asks for a scenario's blocks and splits, and plays its tricks. A refused answer changes nothing in the combat.

    >>> engine = Engine(Scenario(["Rhino 4/4"], ["Bear 2/2"]))
    >>> replies = engine.receive(engine.question.respond({"b1": "a1"}))
    >>> engine.outcome.dead
    ('b1',)
    """

    def __init__(self, scenario: Scenario, first_prompt_id: int = 1) -> None:
        self.scenario = scenario
        self.question: BlockQuestion | DamageQuestion | None = None
        """What is being asked, until the combat is over."""
        self.outcome: Outcome | None = None
        self.transcript: list[Any] = []
        """Every message sent or received, as JSON values."""
        self.state: dict[str, Any] = {}
        """The last state message that was sent."""
        self._combat = scenario.declaring
        self.last_prompt_id = first_prompt_id - 1
        self._record(self._go_on(self._combat))

    @property
    def prompt(self) -> Prompt | None:
        """The open prompt."""
        return self.question.prompt if self.question else None

    def receive(self, response: object, player: str | None = None) -> list[Message]:
        """Take a response or a concession, as a model, JSON text or JSON values, and return the messages sent in reply.

        The sender is `player`, or else the message's `fromPlayer`; with neither, it is whoever was asked. A message
        of another kind is ignored. Raises `Undecided`, and changes nothing, if a block is too hard to judge.
        """
        try:
            data = values_of(response)
            if not isinstance(data, dict):
                raise Malformed("a response should be a JSON object")
        except Malformed as error:
            text = response.decode(errors="replace") if isinstance(response, bytes) else str(response)
            return self._record(self._refuse("invalidShape", str(error), {}), {"kind": "unreadable", "text": text})
        data = data if player is None else data | {"fromPlayer": player}
        return self._record(self._replies_to(data), data)

    def dumps(self) -> str:
        """The transcript as JSON Lines, which `combatlab check` reads."""
        return "".join(f"{json.dumps(message)}\n" for message in self.transcript)

    def _record(self, replies: list[Message], *received: Any) -> list[Message]:
        sent = [reply.to_json() for reply in replies]
        self.transcript += [*received, *sent]
        self.state = next((message for message in sent if message["kind"] == "state"), self.state)
        return replies

    def _replies_to(self, data: dict[str, Any]) -> list[Message]:
        kind = kind_of(data)
        if kind not in (None, "response", "directive"):
            return []
        if kind != "directive" and (refusal := self._misdirected(data)):
            return refusal
        try:
            message = Directive.read(data) if kind == "directive" else read_response(data)
        except Malformed as error:
            return self._refuse("invalidShape", str(error), data)
        return self._concede(message.from_player, data) if isinstance(message, Directive) else self._play(message, data)

    def _misdirected(self, data: dict[str, Any]) -> list[Message]:
        """The refusal of a response that is not for the open prompt, whatever its shape."""
        prompt, id, sender = self.prompt, data.get("promptId"), data.get("fromPlayer")
        if prompt is None:
            return self._refuse("stalePrompt", "The combat is over, and no prompt is open.", data)
        if type(id) is int and id != prompt.prompt_id:
            reserved = "Id 0 stands for an absent player, and answers nothing. " if id == ABSENT_PLAYER else ""
            return self._refuse("stalePrompt", f"{reserved}The open prompt is {prompt.prompt_id}.", data)
        if sender not in (None, prompt.deciding_player_id):
            return self._refuse("wrongPlayer", f"The open prompt is for {prompt.deciding_player_id}.", data)
        if answered_type(data) not in (None, prompt.input.type):
            return self._refuse("wrongPromptType", f"The open prompt is {prompt.input.type}.", data)
        return []

    def _refuse(self, code: ErrorCode, message: str, refused: dict[str, Any], **more: object) -> list[Message]:
        id, sender = refused.get("promptId"), refused.get("fromPlayer")
        error = {"code": code, "message": message, "promptId": id if type(id) is int and 0 <= id < 2**32 else None}
        seat = sender if isinstance(sender, str) else self.prompt and self.prompt.deciding_player_id
        return [ErrorMessage.read({"error": error | more, "forPlayer": seat}), *self._open_prompt()]

    def _open_prompt(self) -> list[Message]:
        return [PromptMessage(prompt=self.prompt, for_player=self.prompt.deciding_player_id)] if self.prompt else []

    def _play(self, response: Response, data: dict[str, Any]) -> list[Message]:
        question, output = self.question, response.output
        if isinstance(output, DeclareBlockers):
            assert isinstance(question, BlockQuestion)
            verdict = question.check(output.pairs)
            if verdict.status == "unknown":
                raise Undecided(verdict.unknowns[0])
            if not verdict.legal:
                return self._ask(BlockQuestion.on(self.scenario, self.last_prompt_id + 1, _reasons(verdict)))
            return self._go_on(self._combat.after(verdict.blocks))
        assert isinstance(question, DamageQuestion) and question.combat
        if not (verdict := question.check(output.pairs)):
            violations = [violation.to_json() for violation in verdict.violations]
            return self._refuse("invalidShape", _reasons(verdict), data, violations=violations)
        return self._go_on(self._combat.after(dict(output.pairs)))

    def _go_on(self, combat: Combat) -> list[Message]:
        """Play on to what the protocol has a prompt for, or to the end. Other choices get their player's best."""
        combat = combat.until(lambda later: later.awaits("blocks") or later.awaits("split"))
        self._combat, id = combat, self.last_prompt_id + 1
        states = [] if combat.chosen else [state_of(combat)]
        if not combat.decision:
            self.question, self.outcome = None, combat.outcome
            return [*states]
        if source := combat.decision.source:
            return self._ask(DamageQuestion.on(combat, source, prompt_id=id), *states)
        return self._ask(BlockQuestion.on(self.scenario, id), *states)

    def _concede(self, sender: str | None, data: dict[str, Any]) -> list[Message]:
        """The game ends where it stands."""
        players = (self.scenario.attacking_player.id, self.scenario.defending_player.id)
        loser = sender or (self.prompt and self.prompt.deciding_player_id)
        if self._combat.position.losers:
            return []
        if not loser or loser not in players:
            return self._refuse("wrongPlayer", f"A concession has to come from {' or '.join(players)}.", data)
        state = state_of(self._combat, conceded=loser)
        self._combat = self._combat.concede(loser)
        self.question, self.outcome = None, self._combat.outcome
        return [state]

    def _ask(self, question: BlockQuestion | DamageQuestion, *states: Message) -> list[Message]:
        self.question, self.last_prompt_id = question, question.prompt.prompt_id
        return [*states, *self._open_prompt()]


def _reasons(verdict: Verdict) -> str:
    return " ".join(map(str, verdict.violations))
