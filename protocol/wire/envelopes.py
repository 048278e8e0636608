"""The envelopes that carry prompts, answers, states and errors."""

from typing import Any, Literal, Self

from pydantic import Field, StrictStr, model_validator

from protocol.wire.message import Count, Id, Malformed, Message, values_of
from protocol.wire.prompts import PROMPT_ANSWERED_BY, Input, Output, PromptType
from protocol.wire.view import State

ErrorCode = Literal[
    "stalePrompt", "wrongPlayer", "wrongPromptType", "unknownActionId", "cancelNotAllowed", "invalidShape"
]

ABSENT_PLAYER = 0
"""The `promptId` of an engine's own default for a player who has gone. It never answers a prompt."""

_FOR_PLAYER = "The seat that it is meant for; added by a relay"
_FROM_PLAYER = "The seat that sent it; added by a relay"


class Prompt(Message):
    """A question for one player."""

    prompt_id: Count = Field(description="The answer repeats it")
    deciding_player_id: Id | None = None
    input: Input


class PromptMessage(Message):
    """A prompt as an engine sends it."""

    kind: Literal["prompt"] = "prompt"
    prompt: Prompt
    for_player: Id | None = Field(None, description=_FOR_PLAYER)


class Action(Message):
    """An answer, labelled with the type of its prompt."""

    type: PromptType
    output: Output

    @model_validator(mode="after")
    def _check_type(self) -> Self:
        if PROMPT_ANSWERED_BY[self.output.type] != self.type:
            raise ValueError(f"an output of type {self.output.type} does not answer {self.type}")
        return self


class Response(Message):
    """An answer as a client sends it."""

    kind: Literal["response"] = "response"
    prompt_id: Count
    action: Action
    from_player: Id | None = Field(None, description=_FROM_PLAYER)

    @classmethod
    def to(cls, prompt_id: int, output: Output) -> Self:
        return cls(prompt_id=prompt_id, action=Action(type=PROMPT_ANSWERED_BY[output.type], output=output))

    @property
    def output(self) -> Output:
        return self.action.output


class FlatResponse(Message):
    """An answer as the chooseBlockers page shows it. Read it, but send the nested form: this one ends a Forge game."""

    prompt_id: Count
    output: Output
    from_player: Id | None = Field(None, description=_FROM_PLAYER)

    def nested(self) -> Response:
        return Response.to(self.prompt_id, self.output).model_copy(update={"from_player": self.from_player})


class Concession(Message):
    """The sender loses the game."""

    type: Literal["concede"] = "concede"


class Directive(Message):
    """What a client may send at any time, whatever prompt is open."""

    kind: Literal["directive"] = "directive"
    directive: Concession
    from_player: Id | None = Field(None, description=_FROM_PLAYER)


class ProtocolError(Message):
    """Why a message was refused. The prompt stays open, and is sent again."""

    code: ErrorCode
    message: StrictStr
    prompt_id: Count | None = None


class ErrorMessage(Message):
    """An error as an engine sends it."""

    kind: Literal["error"] = "error"
    error: ProtocolError
    for_player: Id | None = Field(None, description=_FOR_PLAYER)


class StateMessage(Message):
    """A whole state."""

    kind: Literal["state"] = "state"
    state: State
    fingerprint: StrictStr | None = Field(None, description="What a later patch gives as its `base`")
    for_player: Id | None = Field(None, description=_FOR_PLAYER)


class StateDelta(Message):
    """A change to the same seat's last state."""

    kind: Literal["stateDelta"] = "stateDelta"
    base: StrictStr = Field(description="The fingerprint of the state that it applies to")
    fingerprint: StrictStr = Field(description="The fingerprint of the result")
    patch: dict[str, Any]
    for_player: Id | None = Field(None, description=_FOR_PLAYER)


MESSAGES: dict[str, type[Message]] = {
    "prompt": PromptMessage,
    "response": Response,
    "directive": Directive,
    "state": StateMessage,
    "stateDelta": StateDelta,
    "error": ErrorMessage,
}
_BARE: dict[str, tuple[str, type[Message]]] = {
    "input": ("prompt", Prompt),
    "action": ("response", Response),
    "output": ("response", FlatResponse),
    "gameView": ("state", State),
}
"""With no envelope, the key that gives a message away."""


def kind_of(message: dict[str, Any]) -> str | None:
    """The `kind` that a message has, or would have if it were in an envelope."""
    if isinstance(kind := message.get("kind"), str):
        return kind
    return next((kind for key, (kind, _) in _BARE.items() if key in message), None)


def read_message(message: object) -> Message:
    """Any message of combat, from JSON text or values, as the model that writes it back unchanged."""
    data = values_of(message)
    if not isinstance(data, dict):
        raise Malformed("a message should be a JSON object")
    bare = next((model for key, (_, model) in _BARE.items() if key in data), None)
    if model := bare or MESSAGES.get(kind_of(data) or ""):
        return model.read(data)
    raise Malformed(f"kind: should be one of {', '.join(MESSAGES)}")


def read_response(message: dict[str, Any]) -> Response:
    """A response in either envelope, as a nested one."""
    flat = "output" in message and "action" not in message
    return FlatResponse.read(message).nested() if flat else Response.read(message)


def prompt_in(message: dict[str, Any]) -> dict[str, Any]:
    """The body of a prompt that has not been validated, in its envelope or bare."""
    body = message.get("prompt", message)
    return body if isinstance(body, dict) else {}


def answered_type(response: dict[str, Any]) -> str | None:
    """The type of prompt that a response, not yet validated, says that it answers."""
    if isinstance(label := dig(response, "action", "type"), str):
        return label
    return PROMPT_ANSWERED_BY.get(str(dig(response, "action", "output", "type") or dig(response, "output", "type")))


def dig(data: Any, *keys: str) -> Any:
    """A value deep in a message that has not been validated, or None."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data
