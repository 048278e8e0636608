"""`combatlab matchups`."""

import argparse
from pathlib import Path

from protocol.analysis.at_best import best_results, best_shares
from protocol.analysis.duels import UNKNOWN
from protocol.analysis.matchups import ROLES, Matchups, Result, Shares
from protocol.cards import CardSet, Ranking, load_cards
from protocol.cards.export import matrix_rows, to_csv
from protocol.cli import cards as cards_command
from protocol.cli.report import Report
from protocol.errors import BadInput
from protocol.files import save_text

_COLUMNS = (Result.BEATS, Result.SLIPS, Result.TRADES, Result.BOUNCES, Result.LOSES, Result.UNSETTLED)


def configure(parser: argparse.ArgumentParser) -> None:
    cards_command.configure(parser)
    option = parser.add_argument
    option("--rank", action="store_true", help="rank within each mana value; filters then leave the opponents alone")
    option("--color", default="", metavar="WUBRGC", help="only creatures of any of these colors; C is colorless")
    option("--rarity", action="append", default=[], help="only this rarity; may be repeated")
    option("--mana-value", action="append", default=[], type=int, metavar="N", help="only this one; 7 is 7 and up")
    option("--weighted", action="store_true", help="weight the shares by how often a booster holds each card")
    option("--report", type=Path, metavar="FILE", help="save rankings, magic sizes, evasion and stalls as one web page")
    option("--beside", type=Path, metavar="CARDFILE", help="a second set for the report to show alongside")


def run(arguments: argparse.Namespace) -> int:
    if arguments.beside and not arguments.report:
        raise BadInput("--beside is for the report: add --report FILE")
    outputs = {"--csv": arguments.csv, "--report": arguments.report}
    return cards_command.report_on_sets(arguments, lambda cards: _report(cards, arguments), outputs, arguments.beside)


def _page(cards: CardSet, arguments: argparse.Namespace) -> str:
    from protocol.ui.workbench import report  # the widgets are slow to import

    with cards_command.blaming(f"the second set {arguments.beside}"):
        other = arguments.beside and load_cards(arguments.beside, sources=arguments.source)
    return report.Report(cards, other, weighted=arguments.weighted).html()


def _report(whole: CardSet, arguments: argparse.Namespace) -> Report:
    cards = whole.where(arguments.color, arguments.rarity, arguments.mana_value)
    if not cards:
        raise BadInput(f"no creatures to match up ({cards.basis})")
    figures: dict[str, object]
    if arguments.rank:
        ranking = Ranking.of(whole, weighted=arguments.weighted).only(cards)
        figures, rows, text = {"ranking": ranking.records()}, ranking.table(), f"{ranking}\n\n{whole!r}"
    else:
        field = Matchups(cards.creatures)
        figures, rows = (
            {"matrix": field.matrix, "atBest": _at_best(field) if arguments.json else {}},
            matrix_rows(cards, field.matrix),
        )
        weights = whole.weights(cards) if arguments.weighted else [1.0] * len(cards)
        text = "" if arguments.json else f"{_shares(cards, field, weights)}\n\n{cards!r}"
    if arguments.csv:
        save_text(arguments.csv, to_csv(rows), overwrite=arguments.overwrite)
    if arguments.report:
        save_text(arguments.report, _page(whole, arguments), overwrite=arguments.overwrite)
    data = {
        "creatures": [card.name for card in cards],
        **figures,
        "mayMatter": [card.name for card in cards if card.doubtful],
        "skipped": [card.name for card in cards.skipped],
        "leftOut": [row._asdict() for row in whole.left_out],
        "notFound": cards.not_found,
        "notes": cards.notes,
    }
    return Report(data, text)


def _at_best(field: Matchups) -> dict[str, dict[str, list[Result]]]:
    found: dict[str, dict[str, list[Result]]] = {}
    for creature in field.creatures:
        for role in ROLES:
            if results := best_results(field, creature, role):
                found.setdefault(str(creature.name), {})[role.lower()] = results
    return found


def _shares(cards: CardSet, field: Matchups, weights: list[float]) -> str:
    def line(found: Shares, label: object) -> str:
        share = {**found, Result.UNSETTLED: sum(found.get(result, 0) for result in UNKNOWN)}
        return "  ".join(f"{share.get(result, 0):>{len(result)}.0%}" for result in _COLUMNS) + f"  {label}"

    lines = ["  ".join(_COLUMNS) + "  when attacking (with menace, into two blockers)"]
    for card, creature in zip(cards, field.creatures, strict=True):
        lines.append(line(field.shares(creature, "Attacking", weights), card))
        if best := best_shares(field, creature, "Attacking", weights):
            lines.append(line(best, "  at its best"))
    return "\n".join(lines)
