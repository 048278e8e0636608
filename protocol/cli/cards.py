"""`combatlab cards`, and the options of every command that reads card files."""

import argparse
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, get_args

from protocol.cards import Card, CardSet, Overrides, load_cards
from protocol.cards.fields import DateOrder
from protocol.cli.report import Report, add_files, describe, report_each
from protocol.errors import BadInput


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser, "CARDFILE")
    add_reading_options(parser)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--source", action="append", default=[], type=Path, metavar="CARDFILE", help="where to look up bare names")
    option("--overrides", type=Path, metavar="FILE", help="a file of changes to cards")
    option("--column", action="append", default=[], metavar="ROLE=HEADER", help="say what a sheet's column holds")
    option("--sheet", metavar="TITLE", help="read only this sheet of a workbook")
    option("--dates", choices=get_args(DateOrder), help="how to read a size that a spreadsheet saved as a date")


def loader(arguments: argparse.Namespace) -> Callable[..., CardSet]:
    """A function that loads files as the options say. The sources are read once."""

    @cache
    def source(path: Path) -> CardSet:
        try:
            return load_cards(path)
        except BadInput as error:
            raise BadInput(f"the source {path}: {describe(error)}") from None

    def load(*paths: Path) -> CardSet:
        columns = {role.lower(): header for role, _, header in (each.partition("=") for each in arguments.column)}
        sources = map(source, arguments.source)
        cards = load_cards(*paths, sources=sources, columns=columns, dates=arguments.dates, sheet=arguments.sheet)
        if len(cards.not_found) == len(cards.entries):
            advice = "no source has any of them" if arguments.source else "give a --source to look them up in"
            raise BadInput(f'read as a list of names, starting with "{cards.not_found[0]}"; {advice}')
        return cards.overridden(Overrides.load(arguments.overrides)) if arguments.overrides else cards

    return load


def run(arguments: argparse.Namespace) -> int:
    load = loader(arguments)
    return report_each(arguments, lambda path: _report(load(path)))


def _report(cards: CardSet) -> Report:
    data = {
        "creatures": [_entry(card) for card in cards],
        "skipped": [{"name": card.name, "reason": card.waiting} for card in cards.skipped],
        "notFound": cards.not_found,
        "notes": cards.notes,
    }
    lines = []
    for card in (*cards, *cards.skipped):
        lines += [str(card), *(f"    not modelled: {line}" for line in card.unmodelled)]
    lines += [f"{name} (not found)" for name in cards.not_found]
    return Report(data, "\n".join([*lines, "", repr(cards)]))


def _entry(card: Card) -> dict[str, Any]:
    assert card.creature
    fields = card.creature.model_dump(
        include={"name", "power", "toughness", "abilities", "colors", "types", "subtypes"}
    )
    return fields | {
        "unmodelled": card.unmodelled,
        "mayMatter": card.doubtful,
        "manaValue": card.mana_value,
        "rarity": card.rarity or None,
    }
