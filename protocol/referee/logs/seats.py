"""The state that each seat last saw, and whether it is still current."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from protocol.errors import quoted
from protocol.referee.logs.entries import Entry
from protocol.text.gist import lasts, lingers
from protocol.wire import GameView, Malformed, State, apply_patch
from protocol.wire.envelopes import dig
from protocol.wire.view import SPENT_ZONES

MAX_SEATS = 16

_UNREAD = {"zone": "unread", "ownerId": ""}
_BROKEN = object()  # the fingerprint of a state that a patch failed on
_NOTHING: dict[str, Any] = {}  # that state, if there was none


@dataclass(slots=True)
class Snapshot:
    """A state, parsed no sooner than it is needed."""

    entry: Entry
    seat: str | None
    fingerprint: Any
    outdated: str = ""
    """Why it may no longer be the board."""
    patchable: bool = True
    """Whether it is sure to be the last state that its seat was sent."""
    view: GameView | None = None
    """None until a prompt needs it, and if it is malformed."""
    read: bool = False
    turn: Any = None
    turn_before: Entry | None = None
    """The last state of an earlier turn."""

    @property
    def line(self) -> int:
        return self.entry.line

    @property
    def state(self) -> Any:
        if self.entry.unparsed:
            self.entry = Entry(self.line, self.entry.whole())
        return _body(self.entry.data)


class Seats:
    def __init__(self, complain: Callable[[int, str], None]) -> None:
        self._complain = complain
        """Told of the line of each state that is needed and turns out malformed."""
        self._last: dict[str | None, Snapshot] = {}
        """Least recent first."""
        self._unaddressed: deque[Snapshot] = deque(maxlen=4)
        """With no `forPlayer`, only fingerprints tell one seat's patches from another's."""
        self._latest: Snapshot | None = None

    def take_state(self, entry: Entry) -> None:
        self._keep(Snapshot(entry, seat_of(entry.data), entry.data.get("fingerprint")))

    def take_delta(self, entry: Entry) -> None:
        """Raises `Malformed` for the first patch of a run that does not apply; a whole state ends the run."""
        seat, base, patch = seat_of(entry.data), entry.data.get("base"), entry.data.get("patch")
        own = self._last.get(seat) or self._last.get(None)
        source = self._source(own, base)
        try:
            if not source:
                raise Malformed(f"the patch is for a state, {quoted(str(base))}, that is not this seat's last")
            if not isinstance(patch, dict):
                raise Malformed("patch: should be an object")
            patched = Entry(entry.line, {"state": apply_patch(source.state, patch)})
            self._keep(Snapshot(patched, seat, entry.data.get("fingerprint")))
        except Malformed:
            if not own or own.fingerprint is not _BROKEN:
                why = f"The patch on line {entry.line} could not be applied."
                self._keep(Snapshot(own.entry if own else Entry(entry.line, _NOTHING), seat, _BROKEN, why, False))
                raise

    def outdate(self, why: str, *, lost: bool = False, seat: str | None = None) -> None:
        """Something happened that no state shows yet; or a state or a patch was `lost`, for one seat if we know it."""
        for snapshot in [last for last in self._last.values() if seat is None or last.seat in (seat, None)]:
            snapshot.outdated = snapshot.outdated or why
            snapshot.patchable &= not lost
            self._last[snapshot.seat] = self._last.pop(snapshot.seat)

    def candidates(self, seat: str | None) -> Iterator[Snapshot]:
        """The seat's own state and, since all see one battlefield, any that is newer. Current ones come first."""
        found: list[Snapshot] = []
        for snapshot in reversed(self._last.values()):
            if snapshot.seat in (seat, None):
                found.insert(0, snapshot)
                break
            found.append(snapshot)
        found.sort(key=lambda snapshot: bool(snapshot.outdated))
        return (self._read(snapshot) for snapshot in found if snapshot.entry.data is not _NOTHING)

    def _source(self, own: Snapshot | None, base: Any) -> Snapshot | None:
        """The state that a patch is for."""
        for snapshot in (own, *reversed(self._unaddressed)) if base is not None else ():
            if snapshot and snapshot.fingerprint == base:
                return snapshot
        return own if own and own.patchable and None in (base, own.fingerprint) else None

    def _read(self, snapshot: Snapshot) -> Snapshot:
        if not snapshot.read:
            snapshot.read = True
            try:
                snapshot.view = _view_of(snapshot.state, snapshot.turn_before)
            except Malformed as error:
                snapshot.outdated = f"The state on line {snapshot.line} is malformed."
                self._complain(snapshot.line, f"state: {error}")
        return snapshot

    def _keep(self, snapshot: Snapshot) -> None:
        snapshot.turn = dig(_body(snapshot.entry.data), "gameView", "turn")
        snapshot.turn_before = _turn_before(snapshot, self._latest) if self._latest else None
        self._latest = snapshot
        self._last.pop(snapshot.seat, None)
        self._last[snapshot.seat] = snapshot
        if len(self._last) > MAX_SEATS:
            del self._last[next(iter(self._last))]
        if snapshot.seat is None:
            self._unaddressed.append(snapshot)


def _body(message: dict[str, Any]) -> Any:
    return message.get("state", message)


def _turn_before(snapshot: Snapshot, previous: Snapshot) -> Entry | None:
    """A turn that goes backwards is another game's."""
    then, now = previous.turn, snapshot.turn
    if then == now:
        return previous.turn_before
    return previous.entry if type(then) is type(now) is int and then < now else None


def _view_of(state: Any, turn_before: Entry | None) -> GameView:
    """Hands and libraries go unread, and so do the spent cards that cannot be affecting this turn."""
    if isinstance(zones := dig(state, "gameView", "zones"), list):
        spent = _lingering(state)
        for key in _lingering(_body(turn_before.whole())) if spent and turn_before else ():
            if key in spent and not lasts(spent[key]["text"]):
                del spent[key]
        zones = [zone if dig(zone, "zone") in ("battlefield", "command", None) else _UNREAD for zone in zones]
        zones += [{"zone": zone, "ownerId": owner, "cards": [card]} for (zone, owner, _), card in spent.items()]
        state = {"gameView": state["gameView"] | {"zones": zones}}
    return State.read(state if isinstance(state, dict) else {}, keep_unknown=False).game_view


def _lingering(state: Any) -> dict[tuple[str, str, str], Any]:
    """The cards in graveyards and exile whose effects may outlast them, by zone, owner and id."""

    def items(value: Any) -> list[Any]:
        return value if isinstance(value, list) else []

    return {
        (zone["zone"], str(zone.get("ownerId")), str(card.get("id"))): card
        for zone in items(dig(state, "gameView", "zones"))
        if dig(zone, "zone") in SPENT_ZONES
        for card in items(zone.get("cards"))
        if isinstance(text := dig(card, "text"), str) and lingers(text)
    }


def seat_of(message: dict[str, Any], key: str = "forPlayer") -> str | None:
    seat = message.get(key)
    return seat if isinstance(seat, str) else None
