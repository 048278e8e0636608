"""What the commands that write one document share."""

import argparse
from pathlib import Path

from protocol.cli.report import FINE
from protocol.files import STANDARD_STREAM, save_text


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write here, and not to standard output")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE if it exists")


def write_output(arguments: argparse.Namespace, text: str) -> int:
    if arguments.output and str(arguments.output) != STANDARD_STREAM:
        save_text(arguments.output, text, overwrite=arguments.overwrite)
    else:
        print(text, end="")
    return FINE
