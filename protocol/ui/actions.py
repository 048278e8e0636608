"""Controls, and the methods that they call.

A control names a bound method and its arguments, which mypy checks against each other. The page is given only a
token for them, so a browser can ask for nothing that was not drawn.

| Markup | Calls |
|---|---|
| `button("Pick", self.on_pick, id)`, or `data_action=action(self.on_pick, id)` | `on_pick(id)` on a click |
| ... with `data_once=True` | the same, but a double click counts as one |
| `data_action=text_action(...)` on an input, select or textarea | the method with the text last, on a change |
| ... with `data_live=True` | the same on every keystroke |
| `data_action=tick_action(...)` on a checkbox | the method with a bool last |
| `data_action=form_action(...)` on a form | the method with its named fields last; they clear unless that fails |
| `data_action=file_action(...)` on a file input | the method with the name and the bytes last, once for each file |
| `data_drag=text`, let go over `data_drop=text_action(...)` | the method with that text last |
| `data_escape=action(...)` | the method, on Escape anywhere inside |
| `data_copy=text` | nothing: the script copies the text |
| `data_reveal=text`, on one element at most | nothing: it is scrolled into view when an action brings a new text |
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from hashlib import blake2s
from types import MethodType
from typing import NamedTuple, NewType

from protocol.ui.markup import Markup, tag


class Progress(NamedTuple):
    """What a long action yields as it goes. Between yields the widget shows a bar, and can be cancelled."""

    doing: str
    done: float
    total: float


type Task = Generator[Progress]
type Handler[*Arguments] = Callable[[*Arguments], Task | None]
type Offers = dict[str, Callable[..., Task | None]]

Action = NewType("Action", str)

_offers: ContextVar[Offers] = ContextVar("offers")


@contextmanager
def offering(offers: Offers) -> Iterator[None]:
    """Add to `offers` each action that is drawn meanwhile, by its token."""
    with _offers.set(offers):
        yield


def _offer(handler: Callable[..., Task | None], arguments: tuple[object, ...]) -> Action:
    """The same call has the same token in every drawing, which is how a repaint knows a control again."""
    if not isinstance(handler, MethodType):
        raise TypeError(f"an action is a bound method, not {handler!r}")
    call = f"{id(handler.__self__)} {handler.__qualname__} {arguments!r}"
    token = blake2s(call.encode(), digest_size=8).hexdigest()
    _offers.get({})[token] = partial(handler, *arguments)
    return Action(token)


def action[*Arguments](handler: Handler[*Arguments], /, *arguments: *Arguments) -> Action:
    return _offer(handler, arguments)


def text_action[*Arguments](handler: Handler[*Arguments, str], /, *arguments: *Arguments) -> Action:
    return _offer(handler, arguments)


def tick_action[*Arguments](handler: Handler[*Arguments, bool], /, *arguments: *Arguments) -> Action:
    return _offer(handler, arguments)


def form_action[*Arguments](handler: Handler[*Arguments, dict[str, str]], /, *arguments: *Arguments) -> Action:
    return _offer(handler, arguments)


def file_action[*Arguments](handler: Handler[*Arguments, str, bytes], /, *arguments: *Arguments) -> Action:
    return _offer(handler, arguments)


def button[*Arguments](
    label: object,
    handler: Handler[*Arguments],
    /,
    *arguments: *Arguments,
    look: str = "",
    enabled: bool = True,
    **attributes: object,
) -> Markup:
    """A button for an action. `look` is "primary", "chip" or "quiet". A disabled one can still hold the focus."""
    state = {"data_action": _offer(handler, arguments), "aria_disabled": None if enabled else True}
    return tag(f"button.button.{look}", label, type="button", **state, **attributes)


def upload_button[*Arguments](
    label: str,
    handler: Handler[*Arguments, str, bytes],
    /,
    *arguments: *Arguments,
    look: str = "",
    multiple: bool = False,
) -> Markup:
    chooser = tag("input", type="file", multiple=multiple, data_action=_offer(handler, arguments))
    return tag(f"label.button.{look}", label, chooser)
