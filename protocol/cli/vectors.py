"""`combatlab vectors`."""

import argparse
import json

from protocol.cli.output import add_output, write_output
from protocol.errors import BadInput
from protocol.referee.conformance.vectors import vectors

MAX_COMBATS = 200


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--combats", type=int, metavar="N", help="add N random combats to each topic")
    parser.add_argument("--seed", type=int, help="which random combats; alone, it adds 2 to each topic")
    add_output(parser)


def run(arguments: argparse.Namespace) -> int:
    combats = arguments.combats
    if combats is None:
        combats = 0 if arguments.seed is None else 2
    if not 0 <= combats <= MAX_COMBATS:
        raise BadInput(f"--combats should be from 0 to {MAX_COMBATS}")
    lines = (json.dumps(vector, separators=(",", ":")) + "\n" for vector in vectors(arguments.seed or 0, combats))
    return write_output(arguments, "".join(lines))
