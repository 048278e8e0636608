"""`combatlab cards`, and the options of every command that reads card files."""

import argparse
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, get_args

from protocol.cards import Card, CardSet, Overrides, load_cards
from protocol.cards.export import to_csv
from protocol.cards.records import DateOrder
from protocol.cli.report import Report, add_files, report_each
from protocol.errors import BadInput
from protocol.files import save_text


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser, "CARDFILE")
    add_reading_options(parser)
    parser.add_argument("--csv", type=Path, metavar="FILE", help="save the table")
    parser.add_argument("--overwrite", action="store_true", help="replace a saved file if it exists")


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--together", action="store_true", help="take all the files as one set")
    option("--source", action="append", default=[], type=Path, metavar="CARDFILE", help="where to look up bare names")
    option("--overrides", type=Path, metavar="FILE", help="a file of changes to cards")
    option("--column", action="append", default=[], metavar="ROLE=HEADER", help="say what a column or a key holds")
    option("--sheet", metavar="TITLE", help="read only this sheet of a workbook")
    option("--dates", choices=get_args(DateOrder), help="how to read a size that a spreadsheet saved as a date")


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """An error is otherwise taken to be about the file that is being reported on."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from None


def loader(arguments: argparse.Namespace) -> Callable[..., CardSet]:
    """A function that loads files as the options say. The sources are read once."""
    columns = {role.lower(): header for role, _, header in (given.partition("=") for given in arguments.column)}

    @cache
    def source(path: Path) -> CardSet:
        with blaming(f"the source {path}"):
            return load_cards(path)

    def load(*paths: Path) -> CardSet:
        sources = map(source, arguments.source)
        cards = load_cards(*paths, sources=sources, columns=columns, dates=arguments.dates, sheet=arguments.sheet)
        if len(cards.not_found) == len(cards.entries):
            advice = "no source has any of them" if arguments.source else "give a --source to look them up in"
            raise BadInput(f'read as a list of names, starting with "{cards.not_found[0]}"; {advice}')
        if not arguments.overrides:
            return cards
        with blaming(f"the overrides {arguments.overrides}"):
            return cards.overridden(Overrides.load(arguments.overrides))

    return load


def report_on_sets(
    arguments: argparse.Namespace,
    report: Callable[[CardSet], Report],
    outputs: Mapping[str, Path | None],
    other_input: Path | None = None,
) -> int:
    """A report for each file, or one for them all together. `outputs` are the files to be saved, by option."""
    load, paths = loader(arguments), arguments.files
    inputs = [path for path in (*paths, *arguments.source, arguments.overrides, other_input) if path and path.exists()]
    if arguments.together:
        arguments.files = paths[:1]
    for option, output in outputs.items():
        if output and output.exists() and any(map(output.samefile, inputs)):
            raise BadInput(f"{output} is one of the files that are being read, and was left as it is")
        if output and len(arguments.files) > 1:
            raise BadInput(f"{option} saves one file: give one set, or add --together")
    return report_each(arguments, lambda path: report(load(*paths) if arguments.together else load(path)))


def run(arguments: argparse.Namespace) -> int:
    return report_on_sets(arguments, lambda cards: _report(cards, arguments), {"--csv": arguments.csv})


def _report(cards: CardSet, arguments: argparse.Namespace) -> Report:
    if arguments.csv:
        save_text(arguments.csv, to_csv(cards.table()), overwrite=arguments.overwrite)
    data = {
        "creatures": [_entry(card) for card in cards],
        "skipped": [{"name": card.name, "reason": card.waiting} for card in cards.skipped],
        "leftOut": [row._asdict() for row in cards.left_out],
        "notFound": cards.not_found,
        "columns": [layout.roles for layout in cards.layouts],
        "notes": cards.notes,
    }
    lines = []
    for card in (*cards, *cards.skipped):
        lines += [
            str(card),
            *(f"    {'unread' if line in card.unread else 'not modelled'}: {line}" for line in card.unmodelled),
        ]
    lines += [f"{name} (left out: {reason})" for name, reason in cards.left_out]
    columns = dict.fromkeys(f"Columns read: {layout}." for layout in cards.layouts)
    return Report(data, "\n".join([*lines, "", repr(cards), *columns]))


def _entry(card: Card) -> dict[str, Any]:
    assert card.creature
    fields = card.creature.model_dump(include={"name", "power", "toughness", "counters", "types", "subtypes"})
    return fields | {
        "abilities": card.abilities,
        "colors": list(card.actual_colors),
        "supertypes": card.supertypes,
        "text": card.actual_text,
        "unmodelled": card.unmodelled,
        "mayMatter": card.doubtful,
        "manaValue": card.mana_value,
        "rarity": card.rarity or None,
    }
