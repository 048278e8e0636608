"""Cockatrice card databases, versions 3 and 4."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from protocol.cards import fields
from protocol.cards.card import Card, front
from protocol.errors import BadInput

MAX_DEPTH = 20


def read_cockatrice(file: IO[bytes]) -> Iterator[Card]:
    """Version 3 has no sides. There, a card with no cost is a back face if it is tied to another."""
    cards: list[Card] = []
    costless, second = set[str](), set[str]()
    depth = 0
    try:
        for event, element in iterparse(file, ("start", "end")):
            if not depth and element.tag not in ("cockatrice_carddatabase", "cockatrice_deck", "cards"):
                raise BadInput(f"not a Cockatrice card file: it starts with <{element.tag[:40]}>")
            depth += 1 if event == "start" else -1
            if depth > MAX_DEPTH:
                raise BadInput("the XML is nested too deeply")
            if event == "end" and element.tag == "card":
                if card := _card(element):
                    cards.append(card)
                    if element.findtext(".//manacost", "").strip():
                        second.update((each.text or "").strip() for each in element.iterfind("related"))
                    elif element.find(".//side") is None:
                        costless.add(card.name)
                element.clear()
    except DefusedXmlException:
        raise BadInput("the XML defines entities, which a card file has no need of") from None
    except (ParseError, LookupError) as error:
        raise BadInput(f"not valid XML: {error}") from None
    backs = costless & second
    return (card for card in cards if card.name not in backs)


def _card(element: Element) -> Card | None:
    def value(tag: str) -> str:
        found = element.findall(tag) or element.findall(f"prop/{tag}")
        return "\n".join(text for each in found for text in each.itertext()).strip()

    if listed := element.get("name"):  # a line of a deck
        return Card(front(listed), listed_only=True)
    printing = element.find("set")
    rarity = fields.read_rarity("" if printing is None else printing.get("rarity", ""))
    type_line = front(value("type") or value("maintype"))
    if value("maintype") == "Creature" and "creature" not in value("type").lower():
        type_line = f"Creature {value('type')}"
    token = value("token").lower() in ("1", "true") or fields.is_token(value("name"), type_line, rarity)
    tied = element.find("related[@attach]") is not None or value("reverse-related")
    back = value("side").lower() == "back" if value("side") else tied and not value("manacost")
    if token or back or not value("name"):
        return None
    colors, mana_value = fields.read_cost(value("manacost"))
    size = fields.read_size(value("pt"))
    return Card(
        front(value("name")),
        type_line,
        size.power,
        size.toughness,
        value("text"),
        fields.read_colors(value("colors") or value("color")) or colors,
        fields.read_mana_value(value("cmc")) if mana_value is None else mana_value,
        rarity,
        size_doubt=size.doubt,
    )
