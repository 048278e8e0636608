"""One card as people write it, or copy it from Scryfall, Gatherer or a forum."""

import re

from protocol.cards.card import Card
from protocol.cards.fields import CARD_TYPES, SUPERTYPES, read_colors, read_cost, read_number
from protocol.cards.text import as_printed
from protocol.errors import BadInput, quoted
from protocol.text.qualities import COLORS

LONGEST_CARD = 10_000
LONGEST_HEADING = 200

_LABELS = {
    "name": "card name|name",
    "cost": "mana cost|casting cost|cost",
    "type": "type line|card type|types?",
    "text": "(?:card|rules|oracle) text|rules|text",
    "size": "p/t|pt|pow/tgh|power ?/ ?toughness",
    "power": "power",
    "toughness": "toughness",
    "colors": "colou?r indicator|colou?rs?",
    "flavor": "flavou?r(?: text)?",
    "aside": "converted mana cost|mana value|cmc|expansion|(?:all )?sets?|set/rarity|rarity"
    "|card number|artist|watermark|loyalty",
}
_LABEL = re.compile(rf"(?:{'|'.join(f'(?P<{field}>{labels})' for field, labels in _LABELS.items())}) ?: *", re.I)
_MARKUP = re.compile(
    r"\[/?(?:b|u|card|c|mana|quote)\]|</?(?:b|strong)>|\*\*|\[\[|\]\]|^(?:>+|#+ )|[\ufeff\u200b]", re.I
)
_ITALIC = re.compile(r"(?:\*|_|\[i\]|<i>)(?![(/ ]).*[^)](?:\*|_|\[/i\]|</i>)")
_CREDIT = re.compile(r"Illustrated by |Illus\. |(?:mythic(?: rare)?|rare|uncommon|common)$", re.I)
_RARITY = re.compile(r" *[(\[](?:[CURM]|(?i:mythic(?: rare)?|rare|uncommon|common))[)\]]$")
_KINDS = "|".join((*SUPERTYPES, *CARD_TYPES, "Token"))
_TYPE_LINE = re.compile(rf"(?i:(?:{_KINDS})\b *)+(?:(?:[—–:~]|--?) *[\w '’-]+|(?:[A-Z][\w'’-]* ?)*)")
_AMOUNT = r"[-−]?[0-9X*?]{1,9}(?:[+-][0-9*]{1,9})?"
_SIZE = re.compile(rf"(?:^| )[(\[]?({_AMOUNT}) ?/ ?({_AMOUNT})[)\]]?$")
_SYMBOLS = r"[0-9]{0,2}(?:\{[^{}]{1,9}\} ?)++|(?:[0-9XWUBRGC]|\([0-9WUBRG]/[WUBRGP]\)|/[WUBRGP])++|[0-9]++[wubrg]++"
_COST = re.compile(rf"(?:^|,? +(?:[-–—] +)?|(?=\{{))[(\[]?({_SYMBOLS})[)\]]?(?: \([0-9]+\))?$")
_COLOR_WORD = re.compile("|".join(COLORS), re.I)


def read_card(written: str) -> Card:
    r"""A card from its name and cost, type line, text and size: a line each, or apart by " | ", with or without labels.

    >>> read_card("Reef Guard {1}{W}\nCreature — Crab\nFirst strike\n2/3").creature.abilities
    ('first strike',)
    """
    if len(written) > LONGEST_CARD:
        raise BadInput(f"that is too long for one card: the limit is {LONGEST_CARD:,} characters")
    fields, loose = _labelled(_lines(written))
    if "type" not in fields:
        places = (*range(1, min(len(loose), 4)), 0) if loose else ()  # a name may look like one: Battle Crab
        place = next((place for place in places if _is_type_line(loose[place])), None)
        if place is None:
            raise BadInput('a card needs a type line under its name, such as "Creature — Bear" or "Instant"')
        heading, fields["type"], loose = loose[:place], [loose[place]], loose[place + 1 :]
    else:
        heading, loose = ([], loose) if "name" in fields else (loose[:1], loose[1:])
    name, cost = _name_and_cost([*fields.get("name", ()), *heading])
    type_line, size = _without_size(_RARITY.sub("", " ".join(fields["type"])))
    text = [*fields.get("text", ()), *loose]
    sizes = [line for line in text if _SIZE.match(line)]
    if len(sizes) > 1 or any(map(_is_type_line, text)):
        raise BadInput("that looks like more than one card or face; give them one at a time")
    stated = fields.get("size") or sizes or ["/".join((*fields.get("power", ()), *fields.get("toughness", ())))]
    power, toughness = _without_size(stated[0])[1] or size or ("", "")
    spelled_cost = _COLOR_WORD.sub(lambda word: COLORS[word[0].lower()], "".join(fields.get("cost", [cost])))
    colors, mana_value = read_cost(re.sub(r"(?i)variable colorless", "X", spelled_cost).replace(" or ", "/"))
    rules = as_printed("\n".join(line for line in text if line not in sizes), name)
    colors = read_colors(" ".join(fields.get("colors", ()))) or colors
    return Card(name, _RARITY.sub("", type_line), power, toughness, rules, colors, mana_value)


def write_card(card: Card) -> str:
    """As `read_card` reads it. A `Card` keeps its colors, and not its cost."""
    colors = ", ".join(word for word, letter in COLORS.items() if letter in card.colors)
    size = card.power and f"{card.power}/{card.toughness}"
    return "\n".join(filter(None, (card.name, colors and f"Color: {colors}", card.type_line, card.actual_text, size)))


def _lines(written: str) -> list[str]:
    """Without markup, credits, or flavor text that is marked as such."""
    lines = written.strip().splitlines()
    if len(lines) == 1:
        lines = lines[0].split(" | ")
    lines = [" ".join(_MARKUP.sub("", line).split()) for line in lines]
    return [line for line in lines if line and not (_ITALIC.fullmatch(line) or _CREDIT.match(line))]


def _labelled(lines: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """The lines under each label, and those under none. Only text and flavor run on past their first line."""
    fields: dict[str, list[str]] = {}
    loose: list[str] = []
    field = None
    for line in lines:
        if label := _LABEL.match(line):
            field, line = label.lastgroup, line[label.end() :]
            if field != "aside" and field in fields:
                raise BadInput(f"{quoted(label[0].strip())} is there twice; give one card or face at a time")
        if line:
            is_loose = field is None or (not label and field == "flavor" and _SIZE.match(line))
            (loose if is_loose else fields.setdefault(str(field), [])).append(line)
            field = field if field in ("text", "flavor") else None
    return fields, loose


def _is_type_line(line: str) -> bool:
    return len(line) <= LONGEST_HEADING and bool(
        _TYPE_LINE.fullmatch(_RARITY.sub("", _without_size(_RARITY.sub("", line))[0]))
    )


def _without_size(line: str) -> tuple[str, tuple[str, str] | None]:
    size = _SIZE.search(line)
    return (line[: size.start()].rstrip(", "), (read_number(size[1]), read_number(size[2]))) if size else (line, None)


def _name_and_cost(heading: list[str]) -> tuple[str, str]:
    line = _RARITY.sub("", " ".join(dict.fromkeys(heading)))
    if len(line) > LONGEST_HEADING:
        raise BadInput(f"{quoted(line)} is too long for a name")
    cost = _COST.search(line)
    return (line[: cost.start()].strip(), cost[1]) if cost else (line, "")
