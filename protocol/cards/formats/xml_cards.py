"""Cockatrice's card databases (versions 3 and 4) and decks, and Magic Online's decks."""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from protocol.cards.fields import read_mana_value
from protocol.cards.records import BACK_FACE, TOKEN, Record
from protocol.errors import BadInput

MAX_DEPTH = 20

_ROOTS = ("cockatrice_carddatabase", "cockatrice_deck", "cards", "Deck")
_OTHER_HALF = re.compile(r"^[ \t]*-{3,}[ \t]*$.*", re.M | re.S)


def read_xml(file: IO[bytes]) -> Iterator[Record]:
    """Not every file gives sides. Then a card with no cost is a back face if it has a mana value, or a front."""
    records = [_record(element) for element in _cards(file)]
    with_costs = [record for record in records if record.cell("manacost")]
    tied = {name for record in with_costs for name in record.cell("related").splitlines()}
    for record in records:
        if not (record.left_out or record.cell("side") or record.cell("manacost")):
            has_a_front = record.cell("name") in tied or record.cell("reverse-related") or record.cell("attach")
            if has_a_front or (with_costs and read_mana_value(record.cell("cmc"))):
                record = record._replace(left_out=BACK_FACE)
        yield record


def _cards(file: IO[bytes]) -> Iterator[Element]:
    depth = 0
    try:
        for event, element in iterparse(file, ("start", "end")):
            if not depth and element.tag not in _ROOTS:
                raise BadInput(f"not a Cockatrice or Magic Online file: it starts with <{element.tag[:40]}>")
            depth += 1 if event == "start" else -1
            if depth > MAX_DEPTH:
                raise BadInput("the XML is nested too deeply")
            if event == "end" and element.tag in ("card", "Cards"):
                yield element
                element.clear()
    except DefusedXmlException:
        raise BadInput("the XML defines entities, which a card file has no need of") from None
    except (ParseError, LookupError) as error:
        raise BadInput(f"not valid XML: {error}") from None


def _record(card: Element) -> Record:
    if name := card.get("name") or card.get("Name"):  # a line of a deck
        return Record({"name": name})
    fields = {"text": "", "pt": ""}
    for element in (*card, *card.iterfind("prop/*")):
        if element.tag not in ("prop", "set"):
            fields[element.tag] = f"{fields.get(element.tag, '')}\n{''.join(element.itertext())}".strip()
        fields |= {key: value for key, value in element.items() if key in ("rarity", "attach") and key not in fields}
    fields["text"] = _OTHER_HALF.sub("", fields["text"])
    if "//" in fields.get("manacost", ""):  # an adventure, whose colors are those of both halves
        fields.pop("colors", None)
    if fields.get("manacost"):
        fields.pop("cmc", None)
    if fields.get("maintype") == "Creature" and "creature" not in fields.get("type", "").lower():
        fields["type"] = f"Creature {fields.get('type', '')}"
    return Record(fields, TOKEN if fields.pop("token", "").lower() in ("1", "true") else "")
