"""What a user has made in a widget: its Undo, and the record by which it outlives the kernel.

A widget belongs to the cell that made it. When its work changes it sends a record to its host, which stores that
with the cell: JupyterLab in the cell's metadata (`jupyterlab/extension.js`), the site in the browser. Each time
the cell has run, the host hands its records to `resume`. Notebook tests and the site's build are not hosts, so
they see only what the code makes.

A record is data only. Records of every version must keep opening.
"""

import json
from collections import Counter
from collections.abc import Mapping
from hashlib import sha256
from typing import Any, Literal, NamedTuple, Protocol

from IPython import get_ipython
from pydantic import BaseModel, ValidationError

from protocol.errors import BadInput

KEPT_UNDO_STEPS = 20
KEPT_UNDO_CHARACTERS = 200_000


class Record(BaseModel, defer_build=True):
    version: Literal[1]
    origin: str
    """A digest of the cell's code and of what that code made. Work resumes only where it began."""
    work: Any = None
    """None if it is what the code made. JupyterLite saves a null by leaving its key out, so none may be required."""
    earlier: list[Any]
    """The steps for Undo, oldest first."""


class Place(NamedTuple):
    cell: str
    name: str
    """Which of the cell's widgets, such as "CombatTable 1"."""


class Widget(Protocol):
    def save_work(self) -> Any: ...
    def open_work(self, work: Any) -> None: ...
    def resume(self, place: Place, code: str, saved: object) -> None: ...


_unplaced: list[Widget] = []
"""The widgets that the running cell has made."""
_owners: dict[Place, History] = {}
_latest: dict[Place, dict[str, Any] | None] = {}
"""What was last sent. The host's copy lags behind it if a page was reloaded without saving."""


class History:
    """One widget's work, from what the code made to what is there now."""

    def __init__(self, widget: Widget) -> None:
        self._widget = widget
        self.start = self.work = widget.save_work()
        self.earlier: list[Any] = []
        self._place: Place | None = None
        self._origin = ""
        self._unsent = False

    def note(self) -> None:
        """Make a step of whatever has changed."""
        if (work := self._widget.save_work()) != self.work:
            self.earlier.append(self.work)
            self.work, self._unsent = work, True

    def undo(self) -> None:
        if self.earlier:
            self._unsent = True
            self._open(self.earlier.pop())

    def resume(self, place: Place, code: str, saved: object) -> bool:
        """Take up a record. True if the code has changed since, so that the record's work waits behind Undo."""
        self.start = self.work = self._widget.save_work()
        self.earlier, self._unsent = [], False
        self._place, _owners[place] = place, self
        self._origin = sha256(json.dumps([code.strip(), self.start], sort_keys=True).encode()).hexdigest()[:16]
        if (saved := _latest.get(place, saved)) is None:
            return False
        try:
            record = Record.model_validate(saved)
        except ValidationError:
            raise BadInput("it is damaged, or from a later release of Combat Lab") from None
        set_aside = record.work is not None and record.origin != self._origin
        if set_aside:
            record.earlier.append(record.work)
        elif record.work is not None:
            self._open(record.work)
        self.earlier, self._unsent = record.earlier, True
        return set_aside

    def repeat(self) -> None:
        """Have the last news told again, to a page that may have been reloaded without saving it."""
        self._unsent |= self._place in _latest

    def news(self) -> dict[str, Any] | None:
        """What the host has yet to be told, if anything. A widget whose cell has run again has no more say."""
        if not (self._unsent and self._place and _owners.get(self._place) is self):
            return None
        self._unsent = False
        work = None if self.work == self.start else self.work
        record = Record(version=1, origin=self._origin, work=work, earlier=self._steps_to_keep())
        _latest[self._place] = dict(record) if work is not None or self.earlier else None
        return {"cell": self._place.cell, "name": self._place.name, "record": _latest[self._place]}

    def _open(self, work: Any) -> None:
        self._widget.open_work(work)
        self.work = self._widget.save_work()

    def _steps_to_keep(self) -> list[Any]:
        """The last step is kept whatever its size, since it may be all that is left of someone's work."""
        kept: list[Any] = []
        characters = 0
        for work in reversed(self.earlier[-KEPT_UNDO_STEPS:]):
            characters += len(json.dumps(work))
            if kept and characters > KEPT_UNDO_CHARACTERS:
                break
            kept.insert(0, work)
        return kept


def enrol(widget: Widget) -> None:
    """Count a new widget as the running cell's."""
    _unplaced.append(widget)


def withdraw(widget: Widget) -> None:
    """Leave out a widget that has just been made as part of another."""
    _unplaced.remove(widget)


def resume(cell: str, code: str, saved: Mapping[str, object]) -> None:
    """Give the widgets that a cell has just made the records that were `saved` for it, by name."""
    widgets, counts = _unplaced.copy(), Counter[str]()
    _unplaced.clear()
    for widget in widgets:
        kind = type(widget).__name__
        counts[kind] += 1
        name = f"{kind} {counts[kind]}"
        widget.resume(Place(cell, name), code, saved.get(name))


def _follow_cells(shell: Any) -> None:
    """JupyterLab sends a cell's id and metadata along with its code. Tools that only run notebooks send neither."""

    def after_cell(result: Any) -> None:
        metadata = shell.kernel.get_parent().get("metadata", {})
        if result and "cellId" in metadata:
            # JupyterLite's kernel hands over null as an object of its own.
            saved = json.loads(json.dumps(metadata.get("combatlab"), default=lambda _: None))
            resume(metadata["cellId"], result.info.raw_cell, saved if isinstance(saved, Mapping) else {})

    shell.events.register("pre_run_cell", lambda _: _unplaced.clear())
    shell.events.register("post_run_cell", after_cell)


if hasattr(_shell := get_ipython(), "kernel"):
    _follow_cells(_shell)
