"""Cards in the JSON of Scryfall and of MTGJSON."""

from collections.abc import Iterable, Iterator
from typing import Any

from protocol.cards.card import Card, front
from protocol.cards.card_set import some
from protocol.errors import BadInput, quoted

_MAX_DEPTH = 8
_NOT_CARDS = frozenset(("token", "double_faced_token", "emblem", "art_series"))


def read_json_cards(documents: Iterable[Any], notes: list[str]) -> Iterator[Card]:
    """The cards in a card, a list, a set, or any run of these."""
    for document in documents:
        for entry in _entries(document, notes):
            try:
                card = _card(entry)
            except (AttributeError, LookupError, TypeError, OverflowError, ValueError):
                raise BadInput(f"a field of {quoted(str(entry['name']))} is missing or of the wrong type") from None
            if card:
                yield card


def _entries(document: Any, notes: list[str], depth: int = 0) -> Iterator[dict[str, Any]]:
    if depth > _MAX_DEPTH:
        raise BadInput("the JSON is nested too deeply")
    if isinstance(document, list):
        for each in document:
            yield from _entries(each, notes, depth + 1)
    elif isinstance(document, str):
        yield {"name": document}
    elif not isinstance(document, dict):
        raise BadInput("not Scryfall or MTGJSON cards: a card should be an object")
    elif "data" in document or "cards" in document:
        if document.get("has_more"):
            notes.append("This is one page of a longer Scryfall list.")
        inner: Any = document.get("cards", document.get("data"))
        by_key = isinstance(inner, dict) and "cards" not in inner  # MTGJSON's files of many sets, or of names
        yield from _entries(list(inner.values()) if by_key else inner, notes, depth + 1)
    elif document.get("name") and (len(document) == 1 or document.keys() & {"type_line", "card_faces", "type"}):
        yield document
    elif document.get("object") == "error":
        raise BadInput(f"it is an error from Scryfall: {str(document.get('details'))[:200]}")
    else:
        raise BadInput(
            f"not Scryfall or MTGJSON cards: one lacks a name or a type, and has {some(document)[:200] or 'no keys'}"
        )


def _card(entry: dict[str, Any]) -> Card | None:
    """The front face. Scryfall's top level merges both faces, so it only fills in what the face lacks."""
    if len(entry) == 1:
        return Card(front(entry["name"]), listed_only=True)
    face = entry["card_faces"][0] if entry.get("card_faces") else entry
    name = front(face.get("faceName") or face["name"])
    type_line = front(face.get("type_line") or face.get("type") or entry.get("type_line") or "")
    layout = entry.get("layout")
    if layout in _NOT_CARDS or type_line.startswith("Token") or (entry.get("side") or "a") != "a":
        return None
    if layout == "meld" and any(
        part["component"] == "meld_result" and part["name"] == name for part in entry.get("all_parts", ())
    ):
        return None
    if "creature" not in type_line.lower():
        return Card(name, type_line)
    colors = face.get("colors", entry.get("colors")) or ()
    values = (entry.get("cmc"), face.get("cmc"), entry.get("manaValue"), entry.get("convertedManaCost"))
    return Card(
        name,
        type_line,
        str(face.get("power", "")),
        str(face.get("toughness", "")),
        (face.get("oracle_text") or face.get("text") or "").strip(),
        "".join(color for color in "WUBRG" if color in colors),
        next((int(value) for value in values if value is not None), None),
        (entry.get("rarity") or "").lower(),
    )
