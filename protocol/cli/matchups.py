"""`combatlab matchups`."""

import argparse
from pathlib import Path

from protocol.analysis.matchups import Matchups, Result, shares
from protocol.cards import CardSet
from protocol.cards.card import BOOSTER
from protocol.cards.export import matrix_rows, to_csv
from protocol.cli import cards as cards_command
from protocol.cli.report import Report, report_each
from protocol.errors import BadInput
from protocol.files import save_text

_COLUMNS = (Result.BEATS, Result.SLIPS, Result.TRADES, Result.BOUNCES, Result.LOSES)


def configure(parser: argparse.ArgumentParser) -> None:
    cards_command.configure(parser)
    option = parser.add_argument
    option("--together", action="store_true", help="take all the files as one set")
    option("--color", default="", metavar="WUBRGC", help="only creatures of any of these colors; C is colorless")
    option(
        "--rarity",
        action="append",
        default=[],
        type=str.lower,
        choices=BOOSTER,
        help="only this rarity; may be repeated",
    )
    option("--mana-value", action="append", default=[], type=int, metavar="N", help="only this one; 7 is 7 and up")
    option("--weighted", action="store_true", help="weight the shares by how often a booster holds each card")
    option("--csv", type=Path, metavar="FILE", help="save the matrix")
    option("--overwrite", action="store_true", help="replace the CSV file if it exists")


def run(arguments: argparse.Namespace) -> int:
    load, paths = cards_command.loader(arguments), arguments.files
    if arguments.together:
        arguments.files = paths[:1]
    if arguments.csv and len(arguments.files) > 1:
        raise BadInput("--csv saves one matrix: give one file, or add --together")
    return report_each(arguments, lambda path: _report(load(*paths) if arguments.together else load(path), arguments))


def _report(whole: CardSet, arguments: argparse.Namespace) -> Report:
    cards = whole.where(arguments.color, arguments.rarity, arguments.mana_value)
    if not cards:
        raise BadInput(f"no creatures to match up ({cards.basis})")
    matrix = Matchups(cards.creatures).matrix
    if arguments.csv:
        save_text(arguments.csv, to_csv(matrix_rows(cards, matrix)), overwrite=arguments.overwrite)
    weights = whole.weights(cards) if arguments.weighted else [1] * len(cards)
    lines = ["  ".join(_COLUMNS) + "  when attacking"]
    for card, row in zip(cards, matrix, strict=True):
        share = shares(row, weights)
        lines.append("  ".join(f"{share.get(each, 0):>{len(each)}.0%}" for each in _COLUMNS) + f"  {card}")
    data = {
        "creatures": [card.name for card in cards],
        "matrix": matrix,
        "mayMatter": [card.name for card in cards if card.doubtful],
        "skipped": [card.name for card in cards.skipped],
        "notFound": cards.not_found,
        "notes": cards.notes,
    }
    return Report(data, "\n".join([*lines, "", repr(cards)]))
