import gzip
import io
import json
import lzma
from compression import zstd

import pytest

from protocol import BadInput, json_stream
from protocol.json_stream import read_values
from protocol.referee.logs.entries import Damage, read_entries
from tests.referee.logs import GAME, lines

MESSAGES = [*GAME, {"kind": "chat", "text": 'Ælfred: {"kind": "state"} ]\u2028'}]
LINES = [json.dumps(message, ensure_ascii=False) for message in MESSAGES]
PRETTY = [json.dumps(message, indent=2) for message in MESSAGES]
FORMS = {
    "lines": "\n".join(LINES) + "\n",
    "no last newline": "\n".join(LINES),
    "CRLF and empty lines": "\r\n\r\n".join(LINES),
    "CR": "\r".join(LINES),
    "back to back": "".join(LINES),
    "array": json.dumps(MESSAGES),
    "array of lines": "[\n" + ",\n".join(LINES) + "\n]",
    "pretty array": json.dumps(MESSAGES, indent=4),
    "pretty documents": "\n".join(PRETTY),
    "sorted keys": "\n".join(json.dumps(message, sort_keys=True) for message in MESSAGES),
}


@pytest.fixture(params=[7, 1 << 18], autouse=True)
def chunk(request, monkeypatch):
    """Small chunks put a boundary inside everything."""
    monkeypatch.setattr(json_stream, "_CHUNK", request.param)


def read(data):
    entries = list(read_entries(io.BytesIO(data)))
    damaged = [entry.line for entry in entries if isinstance(entry, Damage)]
    return [entry.whole() for entry in entries if not isinstance(entry, Damage)], damaged


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, zstd.compress, lzma.compress])
def test_every_form_reads_alike(form, encoding, pack):
    assert read(pack(FORMS[form].encode(encoding))) == (MESSAGES, [])


def test_a_message_is_numbered_by_its_first_line():
    entries = list(read_entries("\n\n".join(PRETTY[:2])))
    assert [entry.line for entry in entries] == [1, PRETTY[0].count("\n") + 3]
    assert read(b"{}\r\rjunk\r\njunk") == ([{}], [3, 4])


@pytest.mark.parametrize("documents", [LINES, PRETTY])
@pytest.mark.parametrize("glue", ["\n", ""])
def test_a_message_cut_anywhere_costs_only_itself(documents, glue):
    for end in range(1, len(documents[3]), 13):
        text = "\n".join([*documents[:3], documents[3][:end] + glue + documents[4], *documents[5:]])
        line = "\n".join(documents[:3]).count("\n") + 2
        assert read(text.encode()) == (MESSAGES[:3] + MESSAGES[4:], [line]), end


@pytest.mark.parametrize(
    "bad",
    [
        "hello",
        "42",
        "null",
        "[" * 5000,
        '{"a":' * 5000,
        '{"a":' + "9" * 5000 + "}",
        LINES[0].replace(":", ";", 9),
        "{'a': 1}",
        "[INFO] hello",
    ],
)
def test_each_bad_line_is_reported_and_the_rest_read(bad):
    assert read(lines(LINES[0], bad, bad, LINES[1])) == (MESSAGES[:2], [2, 3])


def test_a_truncated_archive_gives_what_it_has():
    packed = gzip.compress(lines(*MESSAGES))
    messages, damaged = read(packed[: len(packed) * 9 // 10])
    assert len(messages) >= 3 and messages == MESSAGES[: len(messages)] and set(damaged) == {len(messages) + 1}
    for end in (2, 5, 12):
        assert read(packed[:end]) == ([], [1])


class Endless(io.RawIOBase):
    def __init__(self, start, filler):
        self.start, self.filler = io.BytesIO(start), filler

    def read(self, size):
        return self.start.read(size) or self.filler * size


@pytest.mark.parametrize(
    ("start", "filler"), [(b'{"kind":"', b"x"), (b"junk", b"x"), (b"    ", b" "), (b"{}\n\n", b"\n")]
)
def test_an_endless_line_is_refused(start, filler, monkeypatch):
    monkeypatch.setattr("protocol.referee.logs.entries.MAX_MESSAGE_CHARACTERS", 10_000)
    with pytest.raises(BadInput, match="too long"):
        list(read_entries(Endless(start, filler)))


def test_an_archive_that_expands_without_bound_is_refused(monkeypatch):
    monkeypatch.setattr("protocol.archives.FREE_BYTES", 10_000)
    with pytest.raises(BadInput, match="expands"):
        read(gzip.compress(b"{}\n" * 100_000))


def framed(message):
    if message["kind"] == "response":
        return {"type": "BroadcastState", "state": message}
    return {"type": "StateUpdate", "from_player": "host", "state": message}


def test_a_relay_capture():
    captured = [{"ts": "2026-08-21T10:00:00.000Z", "from": "host", "envelope": message} for message in GAME]
    packed = zstd.compress(lines({"event": "game_started"}, *captured, {"event": "game_ended"}))
    assert read(packed) == (GAME, [])
    assert read(packed[:-9])[1] == [1]


def test_websocket_frames_alone_and_in_a_har_file():
    frames = [{"type": "RoomUpdate", "room": {}}, *map(framed, GAME)]
    assert read(lines(*frames)) == read(json.dumps(frames, indent=1, sort_keys=True).encode()) == (GAME, [])
    socket = {"_webSocketMessages": [{"type": "receive", "opcode": 1, "data": json.dumps(frame)} for frame in frames]}
    assert read(json.dumps({"log": {"entries": [{"request": {}}, socket]}}, indent=2).encode()) == (GAME, [])


def test_the_apps_copied_log_gives_each_whole_message_once():
    state, prompt, answer = (json.dumps(framed(message)) for message in GAME[:3])
    copied = [
        '← {"type":"AuthResult"}',
        f"← {state[:200]}… (5000 chars total)",
        f"← {prompt}",
        f"B← {prompt}",
        f"B→ {answer}",
        f"← {answer.replace('BroadcastState', 'StateUpdate')}",
        f"⚙ {json.dumps(GAME[3])}",
        "← {type=StateUpdate from_player=host state.kind=state}",
    ]
    assert read(lines(*(f"2026-08-21T10:00:00.000Z {line}" for line in copied))) == (GAME[1:4], [2, 8])


def test_values_of_any_type_are_read_strictly():
    assert list(read_values(io.BytesIO(b'["Eel", {"a": [1]}]\n["Crab"]'), 100)) == ["Eel", {"a": [1]}, "Crab"]
    for data, words in [(b'["Eel"', "ends too soon"), (b'[{},\n{"a": }]', "line 2: cut off"), (b'["\xe9l"]', "UTF-8")]:
        with pytest.raises(BadInput, match=words):
            list(read_values(io.BytesIO(data), 100))
