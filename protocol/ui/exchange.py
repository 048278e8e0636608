"""The wire's side of a widget: the prompt and its live response, and a box to paste another prompt into."""

from typing import Any

from protocol.errors import BadInput
from protocol.referee import BlockQuestion, DamageQuestion, read_question
from protocol.ui.markup import Markup, action, tag
from protocol.ui.pictures import draw_json


def read_pasted[Question: (BlockQuestion, DamageQuestion)](
    kind: type[Question], pasted: Any, state: Any = None
) -> Question:
    question = read_question(pasted, state)
    if not isinstance(question, kind):
        widget = "BlockBuilder" if isinstance(question, BlockQuestion) else "DamageSplitter"
        raise BadInput(f"That is a {question.prompt.input.type} prompt; open it in a {widget}.")
    return question


def draw_exchange[Question: (BlockQuestion, DamageQuestion)](question: Question, answer: Any, live: bool) -> Markup:
    prompt = draw_json("Prompt", question.prompt.to_json(), live=live)
    return tag(
        "div.stack",
        draw_json("Response", question.respond(answer).to_json(), live=live),
        live and tag("details", tag("summary", "The prompt that it answers"), prompt),
    )


def draw_paste_box() -> Markup:
    label = "A prompt as JSON, alone or after a state message"
    form = tag(
        "form.stack",
        tag("textarea", name="text", rows=5, placeholder=label, aria_label=label, spellcheck="false"),
        tag("p", tag("button.button", "Open")),
        data_action=action("paste"),
    )
    return tag("details", tag("summary", "Paste a prompt"), form)
