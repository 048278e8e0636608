"""The state that each seat last saw, and whether it is still current."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from protocol.errors import quoted
from protocol.wire import GameView, Malformed, State, apply_patch
from protocol.wire.envelopes import dig
from protocol.wire.stream import Entry

MAX_SEATS = 16


@dataclass
class Snapshot:
    """A state, parsed no sooner than it is needed."""

    entry: Entry
    seat: str | None
    fingerprint: Any
    outdated: str = ""
    """Why it may no longer be the board."""
    patchable: bool = True
    """Whether it is sure to be the last state that its seat was sent."""
    _view: GameView | None = None

    @property
    def state(self) -> Any:
        if self.entry.unparsed:
            self.entry = Entry(self.entry.line, self.entry.whole())
        return self.entry.data.get("state", self.entry.data)

    def view(self) -> GameView:
        """Raises `Malformed`. Hands, libraries and graveyards go unread."""
        if self._view is None:
            state, zones = self.state, dig(self.state, "gameView", "zones")
            if isinstance(zones, list):
                zones = [zone if dig(zone, "zone") in ("battlefield", "command", None) else _UNREAD for zone in zones]
                state = {"gameView": state["gameView"] | {"zones": zones}}
            self._view = State.read(state if isinstance(state, dict) else {}).game_view
        return self._view


_UNREAD = {"zone": "unread", "ownerId": ""}


class Seats:
    def __init__(self) -> None:
        self._last: dict[str | None, Snapshot] = {}
        """Least recent first."""
        self._unaddressed: deque[Snapshot] = deque(maxlen=4)
        """With no `forPlayer`, only fingerprints tell one seat's patches from another's."""

    def take_state(self, entry: Entry) -> None:
        self._keep(Snapshot(entry, seat_of(entry.data), entry.data.get("fingerprint")))

    def take_delta(self, entry: Entry) -> None:
        """Raises `Malformed` for a patch that does not apply, except where an earlier one already did not."""
        seat, base = seat_of(entry.data), entry.data.get("base")
        own = self._last.get(seat) or self._last.get(None)
        sources = (own, *reversed(self._unaddressed))
        source = next((each for each in sources if each and base is not None and each.fingerprint == base), None)
        if not source and own and not own.patchable:
            own.outdated = own.outdated or f"The patch on line {entry.line} could not be applied."
            if own.fingerprint is _BROKEN:
                return
        elif not source and own and None in (base, own.fingerprint):
            source = own
        try:
            if not source:
                raise Malformed(f"the patch is for a state, {quoted(str(base))}, that is not this seat's last")
            if not isinstance(entry.data.get("patch"), dict):
                raise Malformed("patch: should be an object")
            state = apply_patch(source.state, entry.data["patch"])
        except Malformed:
            why = f"The patch on line {entry.line} could not be applied."
            self._keep(Snapshot(own.entry if own else Entry(entry.line, _NOTHING), seat, _BROKEN, why, False))
            raise
        self._keep(Snapshot(Entry(entry.line, {"state": state}), seat, entry.data.get("fingerprint")))

    def outdate(self, why: str, *, lost: bool = False, seat: str | None = None) -> None:
        """Something happened that no state shows yet; or a state or a patch was `lost`, for one seat if we know it."""
        for snapshot in self._last.values():
            if seat is None or snapshot.seat in (seat, None):
                snapshot.outdated = snapshot.outdated or why
                snapshot.patchable &= not lost

    def candidates(self, seat: str | None) -> Iterator[Snapshot]:
        """Current states before outdated ones, and the seat's own first: the battlefield is the same for all."""
        newest_first = [each for each in reversed(self._last.values()) if each.entry.data is not _NOTHING]
        return iter(sorted(newest_first, key=lambda each: (bool(each.outdated), each.seat not in (seat, None))))

    def _keep(self, snapshot: Snapshot) -> None:
        self._last.pop(snapshot.seat, None)
        self._last[snapshot.seat] = snapshot
        if len(self._last) > MAX_SEATS:
            del self._last[next(iter(self._last))]
        if snapshot.seat is None:
            self._unaddressed.append(snapshot)


_BROKEN = object()
_NOTHING: dict[str, Any] = {}


def seat_of(message: dict[str, Any], key: str = "forPlayer") -> str | None:
    seat = message.get(key)
    return seat if isinstance(seat, str) else None
