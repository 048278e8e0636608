"""The messages in a log, taken out of whatever carried them.

| Carrier | Holds a message as |
|---|---|
| A relay's capture | `{ts, from, envelope}`, between lines of `{event}` |
| A WebSocket frame | `{type: "StateUpdate" or "BroadcastState", state}`, among the lobby's frames of other types |
| A browser's HAR file | Such frames, as text |
| The app's copied log | `TIME ← text`, where a long text is cut short, and some are only described |

After damage, reading picks up again at the next line or envelope that starts a message.

Most of a log is states that no combat needs. A state on a line of its own is checked for syntax, seat and
turn without building any Python objects, at a third of the cost, and is parsed only if it is asked for.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

from pydantic_core import SchemaValidator, ValidationError, core_schema, from_json

from protocol.json_stream import BadJson, JsonStream
from protocol.wire import Malformed
from protocol.wire.envelopes import dig
from protocol.wire.message import values_of

MAX_MESSAGE_CHARACTERS = 16_000_000

_ENVELOPE = r'\{\s{0,40}"kind" ?: ?"(?:state|stateDelta|prompt|response|error)"'
_FRAMES = ("StateUpdate", "BroadcastState")
_COPIED_LINE = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z (?P<channel>\S{1,8}) (?P<text>.*)")
_DESCRIBED_KIND = re.compile(r"[{ .]kind=(\w+)")


class Entry(NamedTuple):
    line: int
    data: dict[str, Any]
    unparsed: str = ""
    """For a state, perhaps its text; `data` then holds only the envelope's own fields, and the turn."""

    def whole(self) -> dict[str, Any]:
        return _envelope_in(from_json(self.unparsed)) if self.unparsed else self.data


class Damage(NamedTuple):
    """A stretch of a log that is not a whole message."""

    line: int
    reason: str
    """Empty where the log leaves a message out by design."""
    text: str


def read_entries(source: IO[bytes] | str) -> Iterator[Entry | Damage]:
    """The messages in some text, or in a binary file that may be compressed."""
    stream, copied = JsonStream(source, MAX_MESSAGE_CHARACTERS, errors="replace"), _CopiedLog()
    while first := stream.find_value():
        line, text = stream.line, stream.peek_line()
        if head := _state_head(text):
            stream.skip_line()
            yield Entry(line, head, text.rstrip(", "))
        elif (data := _object_on(text)) is not None:
            stream.skip_line()
            yield from _unwrapped(line, data)
        elif first == "{":
            try:
                yield from _unwrapped(line, stream.take_value())
            except BadJson as error:
                next_message = rf"\n(?=\[|[ \t]{{0,{min(stream.indent, 99)}}}\{{)|\n(?=[^\s\]}}\"])"
                yield Damage(line, str(error), stream.skip_to(f"{next_message}|{_ENVELOPE}"))
        elif match := _COPIED_LINE.match(text):
            stream.skip_line()
            yield from copied.entries(line, match["channel"], match["text"])
        else:
            yield Damage(line, "not a JSON object", stream.skip_to(rf"\n|{_ENVELOPE}"))
    if stream.archive_damage:
        yield Damage(stream.line, stream.archive_damage, "")


def entries_of(messages: Iterable[Any]) -> Iterator[Entry | Damage]:
    """Messages in memory, numbered as the lines of a log would be."""
    for line, message in enumerate(messages, 1):
        try:
            data = values_of(message)
        except Malformed as error:
            yield Damage(line, str(error), str(message))
        else:
            yield from _unwrapped(line, data) if isinstance(data, dict) else [Damage(line, "not a JSON object", "")]


def _object_on(line: str) -> dict[str, Any] | None:
    """The usual case, by a faster parser than the stream's."""
    try:
        return from_json(line, cache_strings="keys") if line.startswith("{") and line.endswith("}") else None
    except ValueError:
        return None


def _unwrapped(line: int, data: dict[str, Any]) -> Iterable[Entry | Damage]:
    if "kind" in data:
        return [Entry(line, data)]
    if isinstance(requests := dig(data, "log", "entries"), list):
        return entries_of(_frames_in(requests))
    envelope = _envelope_in(data)
    return [] if envelope is data and _is_housekeeping(data) else [Entry(line, envelope)]


def _envelope_in(data: dict[str, Any]) -> dict[str, Any]:
    envelope = data.get("state" if data.get("type") in _FRAMES else "envelope")
    return envelope if isinstance(envelope, dict) else data


def _is_housekeeping(data: dict[str, Any]) -> bool:
    """A capture's first or last line, or a frame about the lobby. Those alone have a `type` with a capital."""
    kind = data.get("type")
    return "event" in data or (isinstance(kind, str) and kind[:1].isupper() and kind not in _FRAMES)


def _frames_in(requests: list[Any]) -> Iterator[Any]:
    for request in requests:
        if isinstance(frames := dig(request, "_webSocketMessages"), list):
            yield from (dig(frame, "data") for frame in frames)


class _CopiedLog:
    """The app writes down the traffic of its engine and its bots as well as its own, so a message may recur."""

    def __init__(self) -> None:
        self._recent: deque[tuple[str, dict[str, Any]]] = deque(maxlen=16)

    def entries(self, line: int, channel: str, text: str) -> Iterator[Entry | Damage]:
        try:
            data = values_of(text)
        except Malformed:
            described = "".join(f'"kind":"{kind}"' for kind in _DESCRIBED_KIND.findall(text))
            yield Damage(line, "", text + described)
            return
        envelope = _envelope_in(data) if isinstance(data, dict) else {}
        if "kind" in envelope and not any(seen == envelope and where != channel for where, seen in self._recent):
            self._recent.append((channel, envelope))
            yield Entry(line, envelope)


def _fields(required: dict[str, Any], **optional: Any) -> core_schema.CoreSchema:
    return core_schema.typed_dict_schema(
        {
            name: core_schema.typed_dict_field(schema, required=name in required)
            for name, schema in (required | optional).items()
        }
    )


_STATE = _fields(
    {"kind": core_schema.literal_schema(["state"])},
    forPlayer=core_schema.str_schema(),
    fingerprint=core_schema.str_schema(),
    state=_fields({}, gameView=_fields({}, turn=core_schema.int_schema())),
)
_BARE_STATE = SchemaValidator(_STATE)
_CAPTURED_STATE = SchemaValidator(_fields({"envelope": _STATE}))
_FRAMED_STATE = SchemaValidator(_fields({"type": core_schema.literal_schema([*_FRAMES]), "state": _STATE}))


def _state_head(line: str) -> dict[str, Any] | None:
    """The envelope's own fields and the turn, if the line is a whole state and nothing else."""
    if '"gameView"' not in line or '"stateDelta"' in line[:200]:
        return None
    validator = _BARE_STATE
    if line.startswith('{"type"'):
        validator = _FRAMED_STATE
    elif '"envelope"' in line[:200]:
        validator = _CAPTURED_STATE
    try:
        return _envelope_in(validator.validate_json(line.rstrip(", ")))
    except ValidationError:
        return None
