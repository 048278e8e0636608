"""The base of every widget. Python draws and decides; `panel.js` shows the drawing and reports what the user does.

A subclass writes `draw`, with the controls of `actions.py`. If a user can make something in it, it also writes
`save_work` and `open_work`, from which come Undo and all that `keeping.py` does.

A repaint edits the page in place, matching elements by `data_key`, `data_action` or else position, so the focus,
half-typed text, open `details` and scroll positions all stay. Actions arrive in order, however fast they are made.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from time import perf_counter
from typing import Any, ClassVar

from anywidget import AnyWidget
from traitlets import Unicode

from protocol.errors import CombatLabError
from protocol.ui import keeping
from protocol.ui.actions import Handler, Offers, Progress, Task, button, offering
from protocol.ui.markup import STYLES, Markup, frame, join, still, stylesheet, tag
from protocol.ui.wording import in_players_words

SLICE_SECONDS = 0.06
"""How long a task runs before the page is told of its progress. With the drawing, a click has an answer in 0.1 s."""


class Panel(AnyWidget):
    """A widget that is drawn in Python. Set a subclass's state first, and call `super().__init__()` last."""

    styles: ClassVar[tuple[Path, ...]] = ()
    """A subclass's own CSS files. Their rules are nested inside the frame's, so `&` is the frame."""
    result: ClassVar[str | None] = None
    """The trait that holds what the user has chosen. Assigning to it redraws the widget."""

    _esm = Path(__file__).with_name("panel.js")
    html = Unicode().tag(sync=True)
    _acting = False

    def __init__(self) -> None:
        self.notice = ""
        """Why the last action failed, if it did."""
        self._set_aside = False
        self._outermost: Panel = self
        self._history = keeping.History(self)
        self._offers: Offers = {}
        self._task: Task | None = None
        self._progress: Progress | None = None
        self._upload: list[bytes] = []
        self._css = stylesheet((*STYLES, Path(__file__).with_name("controls.css"), *self.styles))
        with offering(self._offers):
            self._drawing = self.draw(live=True)
        super().__init__(html=str(self._framed()))
        self.on_msg(self._receive)
        if self.result:
            self.observe(self._follow_result, self.result)
        keeping.enrol(self)

    def draw(self, live: bool) -> Markup:
        """The whole widget. When not `live` it is a still picture, and has no controls."""
        raise NotImplementedError

    def save_work(self) -> Any:
        """All that the user has made, as JSON values. Each change in it is a step of Undo."""

    def open_work(self, work: Any) -> None:
        """Go back to what `save_work` gave, or raise `BadInput` and change nothing: it may come from any file."""

    def after(self, task: Task | None) -> Task | None:
        """What to run once an action's handler has returned `task`. A subclass may add slow work that `draw` needs."""
        return task

    def draw_undo(self) -> Markup:
        panel = self._outermost
        history = panel._history
        return join(
            button("Undo", panel.on_undo, enabled=bool(history.earlier)),
            button(
                "Start over",
                panel.on_start_over,
                enabled=history.work != history.start,
                title="Go back to what the cell's code makes",
            ),
        )

    def repaint(self) -> None:
        """Show and keep the present state. Every action ends with this; call it after a change from Python."""
        if self._outermost is not self:
            self._outermost.repaint()
        self._history.note()
        with self._noticing(), offering(self._offers):
            self._drawing = self.draw(live=True)
        self.html = str(self._framed())
        self._tell_host()

    def act[*Arguments](self, handler: Handler[*Arguments], /, *arguments: *Arguments) -> None:
        """Do what the user's click would. A failure becomes the `notice`, so change state only after what can fail."""
        self._begin(handler, *arguments)
        self._advance(inf)

    def embed[Inner: Panel](self, inner: Inner) -> Inner:
        """Take in a new widget that this one draws. Its work is for this one's `save_work` to include."""
        keeping.withdraw(inner)
        inner._outermost = self._outermost
        return inner

    def download(self, filename: str, text: str) -> None:
        """Have the browser save a file."""
        self._outermost.send({"download": filename, "text": text})

    def resume(self, place: keeping.Place, code: str, saved: object) -> None:
        """Take up the work that was kept for this widget's cell."""
        with self._noticing(), self._changing():
            self._set_aside = self._history.resume(place, code, saved)
        if self.notice:
            self.notice = (
                f"The work saved here cannot be opened: {self.notice}. It is kept until you change something here."
            )
        self.repaint()

    def on_undo(self) -> None:
        self._history.undo()

    def on_start_over(self) -> None:
        self.open_work(self._history.start)

    def on_dismiss(self) -> None:
        """Like any action, this clears the notice and cancels a task."""

    def notify_change(self, change: Any) -> None:
        """A click has no cell in which to show the failure of someone's observer, so that becomes the notice."""
        try:
            super().notify_change(change)
        except Exception as error:
            if not self._acting:
                raise
            self._outermost.notice = f"An observer of {change['name']} failed: {error!r}"

    def _tell_host(self) -> None:
        if news := self._history.news():
            news["picture"] = None
            with self._noticing():
                news["picture"] = self._picture()
            self.send({"keep": news})

    def _follow_result(self, _: object = None) -> None:
        if not (self._acting or self._outermost._acting):
            self.repaint()

    def _begin[*Arguments](self, handler: Handler[*Arguments], *arguments: *Arguments) -> None:
        self.notice, self._set_aside = "", False
        with self._noticing(), self._changing():
            cancelled, self._task, self._progress = self._task, None, None
            if cancelled:
                cancelled.close()
            self._task = self.after(handler(*arguments))

    def _advance(self, seconds: float) -> None:
        """Run the task, if there is one, for about so long, and show what has come of the action."""
        task, self._task, self._progress = self._task, None, None
        deadline = perf_counter() + seconds
        with self._noticing(), self._changing():
            for progress in task or ():
                if perf_counter() > deadline:
                    self._task, self._progress = task, progress
                    break
        self.repaint()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Several traits may change meanwhile, for one repaint and one step of Undo."""
        was_acting, self._acting = self._acting, True
        try:
            yield
        finally:
            self._acting = was_acting

    @contextmanager
    def _noticing(self) -> Iterator[None]:
        try:
            yield
        except (CombatLabError, OSError) as error:
            self.notice = in_players_words(str(error))
        except Exception as error:
            logging.getLogger(__name__).debug("An action failed", exc_info=True)
            self.notice = f"That failed, through a fault in Combat Lab: {error!r}"

    def _framed(self) -> Markup:
        """The script moves what is `beside` to just below the control that was last used."""
        with offering(self._offers):
            dismiss = button("×", self.on_dismiss, look="quiet", aria_label="Dismiss")
            notice = tag("div.notice", tag("p", self.notice), dismiss) if self.notice else None
            return frame(
                tag("div.beside", notice, role="alert", data_key="notice"),
                self._progress and self._draw_progress(self._progress),
                self._set_aside and self._draw_set_aside(),
                self._drawing,
            )

    def _draw_progress(self, progress: Progress) -> Markup:
        bar = tag("progress.grow", value=progress.done, max=progress.total, aria_label=progress.doing)
        cancel = button("Cancel", self.on_dismiss, data_key="cancel")
        return tag("div.box.row.beside", progress.doing, bar, cancel, data_key="progress")

    def _draw_set_aside(self) -> Markup:
        words = "The code has changed, so this starts afresh. Undo brings back what you had made."
        return tag("p.box.hint", words, data_key="set aside")

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """A file comes ahead of its action, in pieces that any server lets through."""
        if "piece" in message:
            self._upload[message["piece"] :] = map(bytes, buffers)
            return
        if "shown" in message:
            self._history.repeat()
            self._tell_host()
            return
        try:
            if "action" in message:
                given = [*message["given"], b"".join(self._upload)] if message.get("upload") else message["given"]
                self._upload = []
                self._begin(self._offers[message["action"]], *given)
            self._advance(SLICE_SECONDS)
        finally:
            self.send({"ticket": message["ticket"], "ok": not self.notice, "unfinished": self._task is not None})

    def _picture(self) -> str:
        return still(self.draw(live=False), styles=(*STYLES, *self.styles))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/html": self._picture()}, metadata

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"
