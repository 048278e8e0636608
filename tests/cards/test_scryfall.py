"""The Scryfall client, against a server on the loopback address. Time is simulated."""

import json
import os
import socket
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

from protocol.cards import read_cards, scryfall
from protocol.cards.scryfall import Scryfall, Unavailable
from protocol.errors import BadInput
from protocol.ui import Workbench


def card(name):
    return {"name": name, "type_line": "Creature — Eel", "power": "2", "toughness": "2"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query = parse_qs(urlsplit(self.path).query)
        if "exact" in query:
            return self.answer(query["exact"][0], card(query["exact"][0].title()) | {"object": "card"})
        page = int(query["page"][0])
        return self.answer(query["q"][0], {"data": [card(f"Eel {page}")], "total_cards": 3, "has_more": page < 3})

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["identifiers"]
        found = [card(each["name"]) for each in asked if each["name"] != "Nobody"]
        self.answer(asked, {"data": found, "not_found": [each for each in asked if each["name"] == "Nobody"]})

    def answer(self, asked, reply):
        self.server.requests.append(SimpleNamespace(asked=asked, headers=self.headers, at=self.server.now))
        status, reply, headers = self.server.script.pop(0) if self.server.script else (200, reply, {})
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:

        def sleep(seconds):
            server.now += seconds

        server.requests, server.script, server.now = [], [], 0
        server.client = lambda: Scryfall(f"http://127.0.0.1:{server.server_port}", tmp_path)
        monkeypatch.setattr(
            scryfall, "time", SimpleNamespace(time=time.time, monotonic=lambda: server.now, sleep=sleep)
        )
        monkeypatch.setattr(Scryfall, "_not_before", {})
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture(params=["offline", "hanging"])
def unanswered(request, monkeypatch, tmp_path):
    """A client whose server refuses the connection, or takes it and says nothing."""
    monkeypatch.setattr(scryfall, "SECONDS_TO_ANSWER", 0.1)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if request.param == "hanging":
            silent.listen()
        yield Scryfall(f"http://127.0.0.1:{silent.getsockname()[1]}", tmp_path)


def test_a_set_is_fetched_page_by_page(server):
    progress = []
    assert [each.name for each in server.client().search("slt", progress.append)] == ["Eel 1", "Eel 2", "Eel 3"]
    assert progress[-1] == "Fetched 3 of 3 cards"
    for request in server.requests:
        assert request.asked == "set:slt type:creature"
        assert request.headers["User-Agent"].startswith("CombatLab/")
        assert request.headers["Accept"] == "application/json"


def test_two_requests_a_second_across_clients(server):
    server.client().search("t:eel & page=9")
    server.client().named(["Eel"])
    assert server.requests[0].asked == "t:eel & page=9"
    assert [later.at - earlier.at >= 0.5 for earlier, later in pairwise(server.requests)] == [True] * 3


def test_names_go_in_batches(server):
    cards = server.client().named([*(f"Eel {number} // Ray" for number in range(160)), "Nobody", "Nobody"])
    assert [len(request.asked) for request in server.requests] == [75, 75, 11]
    assert server.requests[0].headers["Content-Type"] == "application/json"
    assert server.requests[0].headers["User-Agent"].startswith("CombatLab/")
    assert (len(cards), cards.not_found) == (160, ("Nobody",))


def test_replies_are_kept_for_a_day(server, tmp_path):
    for hours, requests in ((0, 1), (23, 1), (25, 2)):
        for file in tmp_path.iterdir():
            os.utime(file, (time.time() - hours * 3600,) * 2)
        assert len(server.client().named(["Eel"])) == 1
        assert len(server.requests) == requests


@pytest.mark.parametrize(("headers", "wait"), [({}, 30), ({"Retry-After": "60"}, 60)])
def test_backing_off(server, headers, wait):
    server.script, progress = [(429, {}, headers)], []
    assert len(server.client().named(["Eel"], progress.append)) == 1
    assert [request.at for request in server.requests] == [0, wait]
    assert f"waiting {wait} seconds" in progress[0]


@pytest.mark.parametrize(
    ("script", "error", "cause"),
    [
        ([(429, {"details": "Slow down."}, {})] * 2, Unavailable, "slow down .429.; try again in 30 seconds"),
        ([(429, {}, {"Retry-After": "3600"})], Unavailable, "60 minutes"),
        ([(404, {"code": "not_found"}, {})], BadInput, "no cards for"),
        ([(400, {"details": "Bad syntax."}, {})], BadInput, "Bad syntax"),
        ([(200, "<html>", {})], Unavailable, "not a list of cards"),
        ([(302, {}, {"Location": "/elsewhere"})], Unavailable, "302"),
        ([(200, {"data": [], "total_cards": 30000}, {})], BadInput, "bulk files"),
    ],
)
def test_refusals_are_not_pressed_or_kept(server, script, error, cause, tmp_path):
    server.script = list(script)
    with pytest.raises(error, match=cause):
        server.client().search("slt")
    assert len(server.requests) == len(script)
    assert script[0][0] == 200 or not list(tmp_path.iterdir())


def test_one_card_by_name(server):
    for _ in range(2):
        assert str(server.client().card("eel & ray // back")) == "Eel & Ray 2/2"
    assert [request.asked for request in server.requests] == ["eel & ray"]


def test_a_name_with_no_match(server):
    server.script = [(404, {"code": "not_found"}, {})]
    with pytest.raises(BadInput, match='no card called "Nobody"'):
        server.client().card("Nobody")


def test_one_card_does_not_sit_out_a_429_or_ask_again_within_it(server):
    server.script = [(429, {}, {})]
    for _ in range(2):
        with pytest.raises(Unavailable, match="try again in 30 seconds"):
            server.client().card("Eel")
    assert (len(server.requests), server.now) == (1, 0)


def test_offline_or_hanging(unanswered):
    with pytest.raises(Unavailable, match="does not answer"):
        unanswered.card("Eel")


def test_from_the_workbench(server):
    bench = Workbench(read_cards(b"Ray\nNobody", "cube"), scryfall=server.client())
    assert not server.requests
    bench.act(bench.loader.on_look_up)
    assert (len(bench.cards), bench.cards.not_found) == (1, ("Nobody",))
    bench.act(bench.loader.on_search, {"query": "slt"})
    assert (bench.cards.name, len(bench.cards)) == ("slt", 3)
    assert next(bench.loader.on_search({"query": "slt"})).doing == "Fetched 1 of 3 cards"
