"""Cards in the JSON of Scryfall and of MTGJSON."""

from collections.abc import Iterable, Iterator
from typing import Any

from protocol.cards.card import Card, front
from protocol.cards.card_set import some
from protocol.cards.fields import is_token, read_mana_value, read_number
from protocol.errors import BadInput, quoted

_MAX_DEPTH = 8
_NOT_CARDS = frozenset(("token", "double_faced_token", "emblem", "art_series"))
_DECK_PARTS = ("commander", "mainBoard", "sideBoard")
_TEXT_KEYS = ("oracle_text", "text", "oracleText", "rules_text", "rulesText", "rules", "desc")


def read_json_cards(documents: Iterable[Any], notes: list[str]) -> Iterator[Card]:
    """The cards in a card, a list, a set, or any run of these."""
    for document in documents:
        for entry in _entries(document, notes):
            try:
                card = _card(entry)
            except AttributeError, LookupError, TypeError, ValueError:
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
    elif "mainBoard" in document:
        yield from _entries([document.get(key) or [] for key in _DECK_PARTS], notes, depth + 1)
    elif holder := next((key for key in ("cards", "data") if key in document), None):
        if document.get("has_more"):
            notes.append("This is one page of a longer Scryfall list.")
        yield from _entries(document[holder], notes, depth + 1)
    elif document.get("name") and (len(document) == 1 or document.keys() & {"type_line", "card_faces", "type"}):
        yield document
    elif document and all(isinstance(each, dict | list if depth else dict) for each in document.values()):
        yield from _entries(list(document.values()), notes, depth + 1)  # MTGJSON's files of many sets, or of names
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
    if entry.get("layout") in _NOT_CARDS or is_token("", type_line) or _is_back(entry, name):
        return None
    if "creature" not in type_line.lower():
        return Card(name, type_line)
    colors = face.get("colors", entry.get("colors")) or ()
    values = (entry.get("cmc"), face.get("cmc"), entry.get("manaValue"), entry.get("convertedManaCost"))
    return Card(
        name,
        type_line,
        read_number("" if face.get("power") is None else str(face["power"])),
        read_number("" if face.get("toughness") is None else str(face["toughness"])),
        _text(face),
        "".join(color for color in "WUBRG" if color in colors),
        next((read_mana_value(str(value)) for value in values if value is not None), None),
        (entry.get("rarity") or "").lower(),
    )


def _text(face: dict[str, Any]) -> str:
    """Lists stand in only for a card with no field of text, since MTGJSON's keywords are those of both faces."""
    if "side" in face or face.keys() & _TEXT_KEYS:
        parts = [next(filter(None, map(face.get, _TEXT_KEYS)), "")]
    else:
        parts = [face[key] for key in ("keywords", "abilities") if face.get(key)]
    return "\n".join(each if isinstance(each, str) else "\n".join(each) for each in parts).strip()


def _is_back(entry: dict[str, Any], name: str) -> bool:
    """MTGJSON gives each face an entry of its own, as Scryfall does the result of a meld."""
    if entry.get("side"):
        return bool(entry["side"] != "a")
    meld = entry.get("layout") == "meld"
    if entry.get("names"):  # before version 4
        return not entry.get("manaCost") if meld else name != entry["names"][0]
    parts = entry.get("all_parts", ()) if meld else ()
    return any(part["component"] == "meld_result" and part["name"] == name for part in parts)
