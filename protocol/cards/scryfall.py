"""Fetching cards from Scryfall, within the rules of its API (https://scryfall.com/docs/api).

Nothing in the package calls this unless the user asks for it.
"""

import json
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlencode

from protocol.cards.card import Card, front
from protocol.cards.card_set import CardSet
from protocol.cards.json_cards import read_json_cards
from protocol.errors import BadInput, CombatLabError, quoted
from protocol.files import FilePath, save_text

SECONDS_BETWEEN_REQUESTS = 0.55  # at most two a second, with a margin
SECONDS_AFTER_429 = 30
CACHE_SECONDS = 24 * 60 * 60
BATCH = 75
MAX_RESULTS = 5000
MAX_REPLY_BYTES = 20_000_000

Progress = Callable[[str], object]


class Unavailable(CombatLabError):
    """Scryfall cannot be reached, or will not answer."""


class Scryfall:
    """A client. Replies are kept for 24 hours, so asking again is instant and works offline.

    Args:
        cache: A folder for the replies; by default, in the user's cache folder.
    """

    _not_before: ClassVar[dict[str, float]] = {}
    """When each server may next be asked, by any client."""

    def __init__(self, url: str = "https://api.scryfall.com", cache: FilePath | None = None) -> None:
        from platformdirs import user_cache_path
        from urllib3 import PoolManager

        self.url = url.rstrip("/")
        self.cache = Path(cache or user_cache_path("combatlab") / "scryfall")
        headers = {"User-Agent": f"CombatLab/{version('combatlab')}", "Accept": "application/json"}
        self._http = PoolManager(headers=headers, retries=False, timeout=20)

    def search(self, query: str, progress: Progress = print) -> CardSet:
        """The creatures of a set, by its code ("blb"), or the cards that match a query ("t:elf r:common")."""
        query = query.strip()
        if not query:
            raise BadInput("give a set code or a Scryfall query")
        asked = f"set:{query} type:creature" if re.fullmatch("[A-Za-z0-9]{2,6}", query) else query
        found: list[Any] = []
        for number in range(1, MAX_RESULTS):
            page = self._ask(f"/cards/search?{urlencode({'q': asked, 'page': number})}", None, progress)
            found += page["data"]
            total = page.get("total_cards", len(found))
            if max(total, len(found)) > MAX_RESULTS:
                raise BadInput(
                    f"{total:,} cards match; past {MAX_RESULTS:,}, load one of Scryfall's bulk files instead"
                )
            progress(f"Fetched {len(found)} of {total} cards")
            if not (page.get("has_more") and page["data"]):
                break
        if not found:
            raise BadInput(f"Scryfall has no cards for {quoted(asked)}")
        warnings = [f"Scryfall warns: {warning}" for warning in page.get("warnings") or ()]
        return CardSet.of(query, read_json_cards(found, []), warnings)

    def named(self, names: Iterable[str], progress: Progress = print) -> CardSet:
        """The cards of these names. Those that Scryfall does not have are in the result's `not_found`."""
        wanted = sorted(set(map(front, names)))  # it knows a card of two faces by one of them
        if len(wanted) > MAX_RESULTS:
            raise BadInput(f"past {MAX_RESULTS:,} names, use one of Scryfall's bulk files as the source instead")
        cards: list[Card] = []
        for start in range(0, len(wanted), BATCH):
            batch = wanted[start : start + BATCH]
            reply = self._ask("/cards/collection", {"identifiers": [{"name": name} for name in batch]}, progress)
            cards += read_json_cards((*reply["data"], *reply.get("not_found", ())), [])
            progress(f"Looked up {start + len(batch)} of {len(wanted)} names")
        return CardSet.of("Scryfall", cards)

    def _ask(self, path: str, body: object, progress: Progress) -> Any:
        saved = self.cache / f"{sha256(json.dumps([self.url, path, body]).encode()).hexdigest()}.json"
        with suppress(OSError, ValueError):
            if time.time() - saved.stat().st_mtime < CACHE_SECONDS:
                return json.loads(saved.read_bytes())
        status, reply = self._send(path, body, progress)
        if status == 429:
            status, reply = self._send(path, body, progress)
        if status == 404 and reply.get("code") == "not_found":
            return {"data": []}
        if status != 200 or not isinstance(reply.get("data"), list):
            details = str(reply.get("details", "the reply is not a list of cards"))[:300]
            raise (BadInput if status in (400, 422) else Unavailable)(f"Scryfall answered {status}: {details}")
        with suppress(OSError):  # a cache that cannot be written costs only time
            self.cache.mkdir(parents=True, exist_ok=True)
            save_text(saved, json.dumps(reply), overwrite=True)
        return reply

    def _send(self, path: str, body: object, progress: Progress) -> tuple[int, dict[str, Any]]:
        from urllib3.exceptions import HTTPError

        wait = self._not_before.get(self.url, 0) - time.monotonic()
        if wait > 4 * SECONDS_AFTER_429:
            raise Unavailable(f"Scryfall has asked us to stay away for another {wait / 60:.0f} minutes")
        if wait > 1:
            progress(f"Scryfall has asked us to slow down; waiting {wait:.0f} seconds")
        time.sleep(max(wait, 0))
        try:
            with self._http.request(
                "POST" if body else "GET", self.url + path, json=body, preload_content=False
            ) as response:
                data = response.read(MAX_REPLY_BYTES)
        except HTTPError:
            raise Unavailable("Scryfall cannot be reached: you may be offline. Card files load without it.") from None
        asked = response.headers.get("Retry-After", "")
        pause = max(SECONDS_AFTER_429, int(asked) if asked.isdecimal() else 0)
        self._not_before[self.url] = time.monotonic() + (pause if response.status == 429 else SECONDS_BETWEEN_REQUESTS)
        try:
            return response.status, dict(json.loads(data))
        except ValueError, TypeError, RecursionError:
            return response.status, {}
