"""Magic Set Editor's sets.

A set is a zip file or a folder that holds a file called `set`. That has a `key: value` on each line, nested by tabs;
a value of several lines stands under its key. Old versions write keys with spaces, and new ones with underscores.
A set that is saved as a folder may keep each card in a file of its own, which `set` includes.
"""

import re
from collections.abc import Callable, Iterator

from protocol.cards.records import TOKEN, Record
from protocol.errors import BadInput, quoted

MSE_START = re.compile(r"mse[ _]version:")

_TAG = re.compile(r"<[^<>]*>")
_SYMBOLS = re.compile(r"<sym(?:-auto)?>(.*?)</sym(?:-auto)?>")
_SYMBOL = re.compile(r"(?:\d+|[A-Z])(?:/[\dA-Z])*")
_SOFT_BREAK = re.compile(r"<soft-line>\n</soft-line>(?!(?:<[^<>]*>)*•)")  # it only shapes a paragraph
_OF_ANOTHER_FACE_OR_A_LEVEL = re.compile(r".* \d+(?: text)?")


def read_mse(text: str, included: Callable[[str], str]) -> Iterator[Record]:
    """The cards in the text of `set`. `included` gives the text of another file of the set."""
    for key, value in _entries(text):
        if key == "game" and not value.lower().startswith("magic"):
            raise BadInput(f"this Magic Set Editor set is for the game {quoted(value)}, not for Magic")
        parts = _entries(included(value)) if key == "include file" else [(key, value)]
        yield from (_record(dict(_entries(body))) for part, body in parts if part == "card")


def _entries(text: str) -> list[tuple[str, str]]:
    """The outermost keys, each with what follows it or is nested under it."""
    entries: list[tuple[str, list[str]]] = []
    for line in re.split(r"\r\n?|\n", text):
        if line.startswith("\t") and entries:
            entries[-1][1].append(line[1:])
        elif ":" in line and not line.startswith("#"):
            key, _, value = line.partition(":")
            entries.append((key.strip().replace("_", " "), [value]))
    return [(key, "\n".join(lines).strip()) for key, lines in entries]


def _record(card: dict[str, str]) -> Record:
    fields = {"name": "", "power": "", "toughness": "", "rule text": "", "rarity": "common"}  # not always written
    fields |= {key: _plain(value) for key, value in card.items() if not _OF_ANOTHER_FACE_OR_A_LEVEL.fullmatch(key)}
    fields["casting cost"] = _in_braces(fields.get("casting cost", ""))
    return Record(fields, TOKEN if "token" in card.get("stylesheet", "") else "")


def _plain(value: str) -> str:
    value = _SYMBOLS.sub(lambda symbols: _in_braces(_TAG.sub("", symbols[1])), _SOFT_BREAK.sub(" ", value))
    return _TAG.sub("", value).replace("\x01", "<")


def _in_braces(symbols: str) -> str:
    """As cards print them: "2H/W" is {2}{W/P}."""
    return "".join(f"{{{re.sub('^H/(.+)', r'\1/P', symbol)}}}" for symbol in _SYMBOL.findall(symbols.upper()))
