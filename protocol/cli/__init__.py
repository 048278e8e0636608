"""The `combatlab` command.

Each subcommand is a module of this package with `configure(parser)` and `run(arguments) -> int`. Only the
one that was asked for is imported, so that none pays for another's start-up.
"""

__lazy_modules__ = ["argparse", "traceback"]  # so that `main` is reached sooner, and sees a Ctrl-C

import argparse
import atexit
import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from protocol import __version__

INTERRUPTED = 130

COMMANDS = {
    "lab": "open the notebooks in JupyterLab (the default)",
    "resolve": "judge a scenario's blocks and splits, and play the combat out",
    "solve": "count the legal blocks and find the best one",
    "check": "referee the combats in a game log",
    "play": "act as the engine, and test your client or bot",
    "schema": "write JSON Schema for the messages, the scenario file and a vector",
    "vectors": "write conformance vectors for other implementations",
    "cards": "read the creatures in card files",
    "matchups": "fight every creature in card files against every other",
}


def build_parser(configured: Sequence[str] = tuple(COMMANDS)) -> argparse.ArgumentParser:
    """The parser, with the options of the `configured` subcommands."""
    parser = argparse.ArgumentParser(
        prog="combatlab",
        description="Magic: The Gathering combat, by the rules and on the wire.",
        epilog="Exit status: 0 all fine, 1 something is illegal, 2 an error, with no answer. "
        "An answer that is marked unproven or unknown is no error.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        if name in configured:
            module = import_module(f"protocol.cli.{name}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    try:
        if argv is None:
            _save_start_up_time(sys.argv[1:2])
        return _run(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        print("combatlab: interrupted", file=sys.stderr)
        return INTERRUPTED


def _save_start_up_time(command: list[str]) -> None:
    """About a fifth of it. These settings are the whole process's, so they are made only when it is ours."""
    gc.set_threshold(100_000)  # importing makes many objects, and little garbage
    atexit.register(gc.freeze)  # nor is any worth collecting on the way out
    if command in (["resolve"], ["solve"], ["check"]):  # not `lab` or `play`, whose programs would inherit it
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # the search opens every installed package


def _run(words: list[str]) -> int:
    from protocol.cli.report import EXPECTED_ERRORS, UNREADABLE, describe  # late, so that `main` sees a Ctrl-C in it

    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "lab")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a card's name may not fit the locale
    dashes = words.index("--") if words[0] == "play" and "--" in words else len(words)  # argparse would drop them
    try:
        arguments = build_parser(words[:1]).parse_args(words[:dashes], argparse.Namespace(program=words[dashes + 1 :]))
        status: int = arguments.run(arguments)
    except EXPECTED_ERRORS as error:
        if not isinstance(error, BrokenPipeError):
            print(f"combatlab: {describe(error)}", file=sys.stderr)
        return UNREADABLE
    except Exception as error:
        trace = "".join(traceback.format_exception(error))
        if "KeyboardInterrupt" in trace:  # pydantic wraps whatever is raised inside it, at times as mere text
            raise KeyboardInterrupt from None
        print(trace, end="", file=sys.stderr)
        return UNREADABLE  # Python's own status would be 1, which here means "illegal"
    return status
