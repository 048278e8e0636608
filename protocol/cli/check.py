"""`combatlab check`."""

import argparse
from operator import itemgetter
from pathlib import Path
from typing import Any

from protocol.cli.report import FINE, ILLEGAL, UNREADABLE, Report, add_files, report_each
from protocol.referee.logs.check import follow_log
from protocol.referee.logs.findings import Exchange, NothingJudged, Tally


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser, "LOG")
    parser.add_argument(
        "--findings",
        action="store_true",
        help="leave out the legal answers on which the engine agrees (not with --json)",
    )


def run(arguments: argparse.Namespace) -> int:
    return report_each(arguments, lambda path: _check(path, arguments))


def _check(path: Path, arguments: argparse.Namespace) -> Report:
    """Keep only what will be printed, and let each board go."""
    data: dict[str, Any] = {"exchanges": [], "problems": []}
    lines: list[tuple[int, str]] = []
    tally = Tally()
    for finding in follow_log(path):
        tally.add(finding)
        if isinstance(finding, NothingJudged):
            data["error"] = finding.message
        elif arguments.json:
            data["exchanges" if isinstance(finding, Exchange) else "problems"].append(finding.to_json())
        elif not (arguments.findings and isinstance(finding, Exchange)) or finding.is_finding:
            lines.append((finding.line, str(finding)))
    text = "\n".join([*(line for _, line in sorted(lines, key=itemgetter(0))), str(tally)])
    if tally.error:
        return Report(data, text, UNREADABLE)
    return Report(data, text, ILLEGAL if tally["illegal"] or tally["disagreement"] else FINE)
