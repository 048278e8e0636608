"""`combatlab resolve`."""

import argparse
from pathlib import Path

from protocol.cli.report import ILLEGAL, Report, add_files, report_each
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import IllegalPlay


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser, "SCENARIO")


def run(arguments: argparse.Namespace) -> int:
    return report_each(arguments, _resolve)


def _resolve(path: Path) -> Report:
    try:
        outcome = Scenario.load(path).resolve()
    except IllegalPlay as error:
        verdict = error.verdict
        violations = [violation.to_json() for violation in verdict.violations]
        data = {"legal": False, "stage": verdict.stage, "violations": violations, "suggestion": verdict.suggestion}
        return Report(data, str(verdict), ILLEGAL)
    return Report({"legal": True, **outcome.to_json(), "splits": outcome.splits}, str(outcome))
