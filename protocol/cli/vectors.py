"""`combatlab vectors`."""

import argparse
import json

from protocol.cli.output import add_output, write_output
from protocol.errors import BadInput
from protocol.referee.conformance.vectors import vectors

MAX_COMBATS = 200


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same vectors (default: 0)")
    parser.add_argument("--combats", type=int, default=2, help="how many for each ability and rule (default: 2)")
    add_output(parser)


def run(arguments: argparse.Namespace) -> int:
    if not 1 <= arguments.combats <= MAX_COMBATS:
        raise BadInput(f"--combats should be from 1 to {MAX_COMBATS}")
    lines = (json.dumps(vector, separators=(",", ":")) + "\n" for vector in vectors(arguments.seed, arguments.combats))
    return write_output(arguments, "".join(lines))
