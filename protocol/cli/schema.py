"""`combatlab schema`."""

import argparse
import json

from protocol.cli.output import add_output, write_output
from protocol.referee.conformance.schema import json_schema


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "root",
        nargs="?",
        default="Message",
        help="what the document validates, such as Scenario (default: any Message)",
    )
    add_output(parser)


def run(arguments: argparse.Namespace) -> int:
    return write_output(arguments, json.dumps(json_schema(arguments.root), indent=2) + "\n")
