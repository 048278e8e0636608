"""Cards in JSON: Scryfall's, MTGJSON's, Magic Set Editor's export, Draftmancer's, and what scripts write."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from protocol.cards.columns import role_of
from protocol.cards.formats.name_lists import read_names
from protocol.cards.records import BACK_FACE, TOKEN, Record
from protocol.errors import BadInput

DRAFTMANCER = re.compile(r"^[ \t]*\[(?:CustomCards|Settings|Layouts)\]", re.M | re.I)

_MAX_DEPTH = 8
_HOLDERS = ("data", "cards", "commander", "mainBoard", "sideBoard", "tokens")
_NOT_CARDS = {"token": TOKEN, "double_faced_token": TOKEN, "emblem": "an emblem", "art_series": "an art card"}
_SECTION = re.compile(r"^[ \t]*\[([^\W\d].*)\][ \t]*$", re.M)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+")|,(?=\s*+[]}])')


def read_json(value: Any, notes: list[str], key: str = "", depth: int = 0) -> Iterator[Record]:
    """The cards in a card, a list, a set, or a file of many of these. `key` names a card that has no name."""
    if depth > _MAX_DEPTH:
        raise BadInput("the JSON is nested too deeply")
    parts: Iterable[tuple[str, Any]] = ()
    if isinstance(value, str):
        yield Record({"name": value})
    elif isinstance(value, list):
        parts = ((key, item) for item in value)
    elif not isinstance(value, dict):
        raise BadInput("not cards in JSON: a card should be an object or a name")
    elif value.get("object") == "error":
        raise BadInput(f"it is an error from Scryfall: {str(value.get('details'))[:200]}")
    elif "card_faces" in value or "type_line" in value:  # asked first, since bulk files hold nothing else
        yield _front_face(value, key)
    elif _is_holder(value):
        parts = (("", value[holder]) for holder in _HOLDERS if isinstance(value.get(holder), list | dict))
        if value.get("has_more"):
            notes.append("This is one page of a longer Scryfall list.")
    elif _is_card(value):
        yield _front_face(value, key)
    else:
        parts = ((name, part) for name, part in value.items() if _has_objects(part))
    for name, part in parts:
        records = read_json(part, notes, name, depth + 1)
        of_tokens = isinstance(value, dict) and part is value.get("tokens")
        yield from (record._replace(left_out=TOKEN) for record in records) if of_tokens else records


def _is_holder(value: dict[str, Any]) -> bool:
    return any(isinstance(value.get(holder), list | dict) for holder in ("data", "cards", "mainBoard"))


def _has_objects(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(item, dict) for item in value))


def _is_card(value: dict[str, Any]) -> bool:
    """Rather than a set with its details, or cards keyed by their names."""
    own = [label for label, part in value.items() if not _has_objects(part)]
    if any(role_of(label) in ("type", "power", "size") for label in own):
        return True
    return bool(own) and all(map(_is_a_detail, value.values()))


def _is_a_detail(part: Any) -> bool:
    """Such as a card's pictures by language: it holds nothing that could be a card."""
    if isinstance(part, dict):
        return not any(role_of(label) or _has_objects(inner) for label, inner in part.items())
    return not _has_objects(part)


def _front_face(entry: dict[str, Any], key: str) -> Record:
    """Scryfall's top level merges both faces, so it only fills in what the face lacks."""
    faces = entry.get("card_faces")
    fields = entry | faces[0] if isinstance(faces, list) and faces and isinstance(faces[0], dict) else entry
    if "faceName" in fields:
        fields["name"] = fields["faceName"]
    elif key and "name" not in map(role_of, fields):
        fields["name"] = key
    if "oracle_text" in fields or "text" in fields or "side" in fields:
        fields.pop("keywords", None)  # they are those of both faces, and of abilities that it only grants
    return Record(fields, _NOT_CARDS.get(str(entry.get("layout"))) or (BACK_FACE if _is_back(fields) else ""))


def _is_back(entry: dict[str, Any]) -> bool:
    """MTGJSON gives each face an entry of its own, as Scryfall does the result of a meld."""
    if entry.get("side"):
        return entry["side"] in ("b", "c", "d", "e")
    if entry.get("layout") == "meld":
        parts = entry.get("all_parts")
        melded = [part.get("name") for part in parts if _is_meld_result(part)] if isinstance(parts, list) else []
        return entry.get("name") in melded if melded else not (entry.get("mana_cost") or entry.get("manaCost"))
    names = entry.get("names")  # before version 4
    return isinstance(names, list) and entry.get("name") in names[1:]


def _is_meld_result(part: object) -> bool:
    return isinstance(part, dict) and part.get("component") == "meld_result"


def read_draftmancer(text: str, notes: list[str]) -> Iterator[Record]:
    """Its custom cards, then the names in its slots. Its JSON may have comments, and commas before a bracket."""
    _, *sections = _SECTION.split("\n".join(line for line in text.splitlines() if not line.lstrip().startswith("#")))
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title.lower() == "customcards":
            try:
                cards = json.loads(_STRING_OR_LAST_COMMA.sub(r"\1", body), strict=False)
            except (ValueError, RecursionError) as error:
                raise BadInput(f"the [CustomCards] section is not valid JSON: {error}") from None
            yield from read_json(cards, notes)
        elif title.lower() not in ("settings", "layouts"):
            yield from read_names(body)
