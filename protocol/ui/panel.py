"""The base of every widget. Python draws and decides; `panel.js` shows the drawing and reports what the user does.

A subclass writes `draw`, and an `on_<name>` method for each action that its markup names:

| Markup | Calls |
|---|---|
| `button("Undo", "undo")`, or `data_action=action("pick", id)` on anything | `on_pick(id)` on a click |
| `data_action` on an input, select or textarea | the same with its text (a checkbox: a bool) last, on a change |
| ... with `data_live=True` | the same on every keystroke |
| `data_action` on a form | the same with a dict of its named fields last; they clear if that succeeds |
| `data_action` on a file input | the same with the file's name and bytes last, once for each file |
| `data_drag=id`, let go over `data_drop=action("drop", place)` | `on_drop(place, id)` |
| `data_escape=action("cancel")` | `on_cancel()` on Escape anywhere inside |
| `data_copy=text` | nothing: the script copies the text |
| `data_reveal=text`, on one element at most | nothing: it is scrolled into view when an action brings a new text |

A repaint edits the page in place, matching elements by `data_key`, `data_action` or else position, so the focus,
half-typed text, open `details` and scroll positions all stay. Actions arrive in order, however fast they are made.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from anywidget import AnyWidget
from traitlets import Unicode

from protocol.errors import CombatLabError
from protocol.ui.markup import STYLES, Markup, button, frame, still, stylesheet, tag


class Panel(AnyWidget):
    """A widget that is drawn in Python. Set a subclass's state first, and call `super().__init__()` last."""

    styles: ClassVar[tuple[Path, ...]] = ()
    """A subclass's own CSS files. Their rules are nested inside the frame's, so `&` is the frame."""

    _esm = Path(__file__).with_name("panel.js")
    html = Unicode().tag(sync=True)

    def __init__(self) -> None:
        self.notice = ""
        """Why the last action failed, if it did."""
        self._acting, self._drawing = False, self.draw(live=True)
        self._upload: list[bytes] = []
        self._css = stylesheet((*STYLES, Path(__file__).with_name("controls.css"), *self.styles))
        super().__init__(html=self._framed())
        self.on_msg(self._receive)

    def draw(self, live: bool) -> Markup:
        """The whole widget. When not `live` it is a still picture, and has no controls."""
        raise NotImplementedError

    def repaint(self) -> None:
        """Show the present state. Every action ends with this; call it to show progress, or a change from Python."""
        self._drawing = self.draw(live=True)
        self.html = self._framed()

    def act(self, name: str, *arguments: Any) -> None:
        """Do what the user's click would. A failure becomes the `notice`, so change state only after what can fail."""
        self.notice, self._acting = "", True
        with self._noticing():
            getattr(self, f"on_{name}")(*arguments)
        self._acting = False
        with self._noticing():
            self._drawing = self.draw(live=True)
        self.html = self._framed()

    def download(self, filename: str, text: str) -> None:
        """Have the browser save a file."""
        self.send({"download": filename, "text": text})

    def on_dismiss(self) -> None:
        """Like any action, this clears the notice."""

    @contextmanager
    def _noticing(self) -> Iterator[None]:
        try:
            yield
        except (CombatLabError, OSError) as error:
            self.notice = str(error)
        except Exception as error:
            logging.getLogger(__name__).debug("An action failed", exc_info=True)
            self.notice = f"That failed, through a fault in Combat Lab: {error!r}"

    def _framed(self) -> str:
        dismiss = button("×", "dismiss", look="quiet", aria_label="Dismiss")
        notice = tag("div.notice", tag("p", self.notice), dismiss) if self.notice else None
        return str(frame(self._drawing, tag("div", notice, role="alert", data_key="notice")))

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """A file comes ahead of its action, in pieces that any server lets through."""
        if "piece" in message:
            self._upload[message["piece"] :] = map(bytes, buffers)
            return
        file, self._upload = [b"".join(self._upload)] if message.get("upload") else [], []
        try:
            self.act(*message["action"], *file)
        finally:
            self.send({"done": message.get("ticket"), "ok": not self.notice})

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/html": still(self.draw(live=False), styles=(*STYLES, *self.styles))}, metadata

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"
