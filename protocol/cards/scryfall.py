"""Fetching cards from Scryfall, within the rules of its API (https://scryfall.com/docs/api).

Nothing in the package calls this unless the user asks for it.
"""

import json
import re
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, NamedTuple
from urllib.parse import urlencode

from protocol import __version__
from protocol.cards.card import Card
from protocol.cards.card_set import CardSet
from protocol.cards.fields import front
from protocol.cards.formats.json_cards import read_json
from protocol.cards.reading import read_records
from protocol.cards.records import CardFile
from protocol.errors import BadInput, CombatLabError, quoted
from protocol.files import FilePath, save_text

SECONDS_BETWEEN_REQUESTS = 0.55  # at most two a second, with a margin
SECONDS_AFTER_429 = 30
SECONDS_TO_ANSWER = 10
CACHE_SECONDS = 24 * 60 * 60
BATCH = 75
MAX_RESULTS = 5000
MAX_REPLY_BYTES = 20_000_000

IN_BROWSER = sys.platform == "emscripten"

Progress = Callable[[str], object]

_NO_ANSWER = "Scryfall does not answer: you may be offline. Card files load without it."


class _Reply(NamedTuple):
    status: int
    retry_after: str
    body: str | bytes


class Unavailable(CombatLabError):
    """Scryfall cannot be reached, or will not answer."""


class _SlowDown(Unavailable):
    def __init__(self, seconds: float) -> None:
        wait = f"{seconds / 60:.0f} minutes" if seconds > 120 else f"{seconds:.0f} seconds"
        super().__init__(f"Scryfall has asked us to slow down (429); try again in {wait}")


class Step(NamedTuple):
    """How far a request has got. Whoever stops asking for steps has cancelled it."""

    told: str
    share: float
    cards: CardSet | None = None
    """In the last step."""


class Scryfall:
    """A client. Replies are kept for 24 hours, so asking again is instant and works offline.

    Args:
        cache: A folder for the replies; by default, in the user's cache folder.
    """

    _not_before: ClassVar[dict[str, float]] = {}
    """When each server may next be asked, by any client."""

    def __init__(self, url: str = "https://api.scryfall.com", cache: FilePath | None = None) -> None:
        self.url = url.rstrip("/")
        self.cache = Path(cache) if cache else _usual_cache()

    def card(self, name: str) -> Card:
        """The card of exactly this name, in any case. Someone is waiting, so a 429 is reported and not sat out."""
        if not front(name):
            raise BadInput("give a card's name")
        reply = self._ask(f"/cards/named?{urlencode({'exact': front(name)})}")
        for card in _cards(name, reply["data"]).entries.values():
            return card
        raise BadInput(f"Scryfall has no card called {quoted(name)}")

    def search(self, query: str, progress: Progress = print) -> CardSet:
        """The creatures of a set, by its code ("blb"), or the cards that match a query ("t:elf r:common")."""
        return _finished(self.pages(query), progress)

    def named(self, names: Iterable[str], progress: Progress = print) -> CardSet:
        """The cards of these names. Those that Scryfall does not have are in the result's `not_found`."""
        return _finished(self.batches(names), progress)

    def pages(self, query: str) -> Iterator[Step]:
        """`search`, a step at a time."""
        query = query.strip()
        if not query:
            raise BadInput("give a set code or a Scryfall query")
        asked = f"set:{query} type:creature" if re.fullmatch("[A-Za-z0-9]{2,6}", query) else query
        found: list[Any] = []
        for number in range(1, MAX_RESULTS):
            page = yield from self._ask_patiently(f"/cards/search?{urlencode({'q': asked, 'page': number})}")
            found += page["data"]
            total = page.get("total_cards", len(found))
            if max(total, len(found)) > MAX_RESULTS:
                raise BadInput(f"{total:,} cards match; past {MAX_RESULTS:,}, load one of Scryfall's bulk files")
            if not (page.get("has_more") and page["data"]):
                break
            yield Step(f"Fetched {len(found)} of {total} cards", len(found) / max(total, 1))
        if not found:
            raise BadInput(f"Scryfall has no cards for {quoted(asked)}")
        warnings = [f"Scryfall warns: {warning}" for warning in page.get("warnings") or ()]
        yield Step(f"Fetched {len(found)} of {total} cards", 1, _cards(query, found, warnings))

    def batches(self, names: Iterable[str]) -> Iterator[Step]:
        """`named`, a step at a time."""
        wanted = sorted(set(map(front, names)))  # it knows a card of two faces by one of them
        if len(wanted) > MAX_RESULTS:
            raise BadInput(f"past {MAX_RESULTS:,} names, use one of Scryfall's bulk files as the source instead")
        found: list[Any] = []
        for start in range(0, len(wanted), BATCH):
            if start:
                yield Step(f"Looked up {start} of {len(wanted)} names", start / len(wanted))
            identifiers = [{"name": name} for name in wanted[start : start + BATCH]]
            reply = yield from self._ask_patiently("/cards/collection", {"identifiers": identifiers})
            found += (*reply["data"], *reply.get("not_found", ()))
        yield Step(f"Looked up {len(wanted)} of {len(wanted)} names", 1, _cards("Scryfall", found))

    def _ask_patiently(self, path: str, body: object = None) -> Generator[Step, None, Any]:
        """Sit out one 429, a second at a time."""
        try:
            return self._ask(path, body)
        except _SlowDown:
            if (wait := self._wait()) > 4 * SECONDS_AFTER_429:
                raise
        while (left := self._wait()) > 0:
            yield Step(f"Scryfall has asked us to slow down; waiting {wait:.0f} seconds", 1 - left / wait)
            time.sleep(min(left, 1))
        return self._ask(path, body)

    def _wait(self) -> float:
        return max(self._not_before.get(self.url, 0) - time.monotonic(), 0)

    def _ask(self, path: str, body: object = None) -> Any:
        """A list of cards."""
        saved = self.cache / f"{sha256(json.dumps([self.url, path, body]).encode()).hexdigest()}.json"
        with suppress(OSError, ValueError):
            if time.time() - saved.stat().st_mtime < CACHE_SECONDS:
                return json.loads(saved.read_bytes())
        status, reply = self._send(path, body)
        if status == 404 and reply.get("code") == "not_found":
            return {"data": []}
        if reply.get("object") == "card":
            reply = {"data": [reply]}
        if status != 200 or not isinstance(reply.get("data"), list):
            details = str(reply.get("details", "the reply is not a list of cards"))[:300]
            raise (BadInput if status in (400, 422) else Unavailable)(f"Scryfall answered {status}: {details}")
        with suppress(OSError):  # a cache that cannot be written costs only time
            self.cache.mkdir(parents=True, exist_ok=True)
            save_text(saved, json.dumps(reply), overwrite=True)
        return reply

    def _send(self, path: str, body: object) -> tuple[int, dict[str, Any]]:
        if (wait := self._wait()) > 1:
            raise _SlowDown(wait)
        time.sleep(wait)
        reply = (_request_in_browser if IN_BROWSER else _request)("POST" if body else "GET", self.url + path, body)
        pause = max(SECONDS_AFTER_429, int(reply.retry_after) if reply.retry_after.isdecimal() else 0)
        self._not_before[self.url] = time.monotonic() + (pause if reply.status == 429 else SECONDS_BETWEEN_REQUESTS)
        if reply.status == 429:
            raise _SlowDown(pause)
        try:
            return reply.status, dict(json.loads(reply.body))
        except ValueError, TypeError, RecursionError:
            return reply.status, {}


def _finished(steps: Iterator[Step], progress: Progress) -> CardSet:
    told = ""
    for step in steps:
        if step.told != told:
            progress(told := step.told)
    assert step.cards is not None
    return step.cards


def _cards(name: str, found: list[Any], notes: Iterable[str] = ()) -> CardSet:
    return CardSet.of(name, read_records(read_json(found, []), CardFile(name, b""), [], []), notes)


def _usual_cache() -> Path:
    if IN_BROWSER:  # its files last as long as the page
        return Path.home() / "scryfall"
    from platformdirs import user_cache_path

    return user_cache_path("combatlab") / "scryfall"


def _request(method: str, url: str, body: object) -> _Reply:
    from urllib3 import PoolManager
    from urllib3.exceptions import HTTPError

    headers = {"User-Agent": f"CombatLab/{__version__}", "Accept": "application/json"}
    try:
        with PoolManager(headers=headers, retries=False, timeout=SECONDS_TO_ANSWER) as pool:
            response = pool.request(method, url, json=body, preload_content=False)
            return _Reply(response.status, response.headers.get("Retry-After", ""), response.read(MAX_REPLY_BYTES))
    except HTTPError:
        raise Unavailable(_NO_ANSWER) from None


def _request_in_browser(method: str, url: str, body: object) -> _Reply:
    """Pyodide has no sockets. It runs in a worker, where a request may block and still time out."""
    request = import_module("js").XMLHttpRequest.new()
    request.open(method, url, False)
    request.timeout = 1000 * SECONDS_TO_ANSWER
    request.setRequestHeader("Accept", "application/json")
    if body:
        request.setRequestHeader("Content-Type", "application/json")
    try:
        request.send(json.dumps(body) if body else None)
    except import_module("pyodide.ffi").JsException:
        raise Unavailable(_NO_ANSWER) from None
    return _Reply(request.status, request.getResponseHeader("Retry-After") or "", request.responseText)
