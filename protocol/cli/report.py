"""What the commands that take files share: one report for each file, as text or as a JSON line."""

import argparse
import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from protocol.errors import CombatLabError, Unsettled

FINE, ILLEGAL, UNREADABLE = 0, 1, 2
EXPECTED_ERRORS = (CombatLabError, OSError, MemoryError)
"""Those that are no fault of ours, and get one line."""

_CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Report(NamedTuple):
    data: dict[str, Any]
    text: str
    status: int = FINE


def add_files(parser: argparse.ArgumentParser, metavar: str) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar=metavar, help="a file, or - for standard input")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each file")


def describe(error: Exception) -> str:
    """An error's cause, without an errno in front."""
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror and error.filename:
        return f"{error.strerror}: {error.filename}"
    return str(error)


def printable(text: str) -> str:
    """Text that a terminal shows rather than obeys, whatever a card is named."""
    return _CONTROL_CHARACTER.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def report_each(arguments: argparse.Namespace, report_on: Callable[[Path], Report]) -> int:
    """Print a report for each file, going on past unreadable ones, and return the worst status."""
    worst = FINE
    for path in arguments.files:
        try:
            report = report_on(path)
        except EXPECTED_ERRORS as error:
            unread = {"unread": [line._asdict() for line in error.unread]} if isinstance(error, Unsettled) else {}
            report = Report({"error": describe(error), **unread}, "", UNREADABLE)
        if arguments.json:
            print(json.dumps(report.data))
        elif not report.text and "error" in report.data:
            print(printable(f"{path}: {report.data['error'].removesuffix(f': {path}')}"), file=sys.stderr)
        else:
            print(printable(f"== {path}\n{report.text}\n" if len(arguments.files) > 1 else report.text))
        worst = max(worst, report.status)
    return worst
