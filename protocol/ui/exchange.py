"""The wire's side of a widget: the prompt and its live response, and a box to paste another prompt into."""

import json
from typing import Any, Self

from protocol.errors import BadInput
from protocol.referee import BlockQuestion, DamageQuestion, Question, read_question
from protocol.rules.model import Model
from protocol.rules.scenario import Scenario
from protocol.ui.actions import Action
from protocol.ui.markup import Markup, join, tag
from protocol.ui.pictures import draw_json
from protocol.wire.message import Message


class Source(Model):
    """What a widget was opened on, in a form that can be kept: a scenario, or a prompt and perhaps its state."""

    scenario: dict[str, Any] | None = None
    prompt: Any = None
    state: Any = None

    @classmethod
    def of(cls, source: Scenario | Any, state: Any = None) -> Self:
        if isinstance(source, Scenario):
            return cls.read({"scenario": source.to_json()})
        return cls.read({"prompt": _plain(source), "state": _plain(state)})

    def question[Kind: (BlockQuestion, DamageQuestion)](self, kind: type[Kind]) -> Kind:
        """The prompt, which has to be of this kind."""
        question = read_pasted(self.prompt, self.state)
        if not isinstance(question, kind):
            widget = "BlockBuilder" if isinstance(question, BlockQuestion) else "DamageSplitter"
            raise BadInput(f"That is a {question.prompt.input.type} prompt; open it in a {widget} or a CombatTable.")
        return question

    def to_json(self) -> dict[str, Any]:
        return {field: value for field, value in self if value is not None}


def _plain(source: Any) -> Any:
    """Messages as JSON text or values."""
    match source:
        case Message():
            return source.to_json()
        case bytes():
            return source.decode(json.detect_encoding(source), errors="replace")
        case list() | tuple():
            return [_plain(message) for message in source]
    return source


def read_pasted(prompt: Any, state: Any = None) -> Question:
    try:
        return read_question(prompt, state)
    except BadInput as error:
        raise BadInput(f"{error}\nPaste both together: the state message, and the prompt that follows it.") from None


def draw_exchange[Kind: (BlockQuestion, DamageQuestion)](question: Kind, answer: Any, live: bool) -> Markup:
    return tag("div.stack", draw_messages(question.prompt, question.respond(answer), live))


def draw_messages(prompt: Message | None, response: Message | None, live: bool) -> Markup:
    asked = live and prompt and draw_json("Prompt", prompt.to_json(), live=live)
    return join(
        response and draw_json("Response", response.to_json(), live=live),
        asked and tag("details", tag("summary", "The prompt that it answers"), asked),
    )


def draw_paste_form(on_paste: Action) -> Markup:
    label = "A prompt as JSON, alone or after a state message"
    return tag(
        "form.stack",
        tag("textarea", name="text", rows=5, placeholder=label, aria_label=label, spellcheck="false"),
        tag("p", tag("button.button", "Open")),
        data_action=on_paste,
    )


def draw_paste_box(on_paste: Action) -> Markup:
    return tag("details", tag("summary", "Paste a prompt"), draw_paste_form(on_paste))
