"""`combatlab play`."""

import argparse
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from protocol.cli.play_report import Played, summary
from protocol.cli.program import ProgramFailed, running
from protocol.cli.report import EXPECTED_ERRORS, FINE, describe, printable
from protocol.errors import BadInput, unknown
from protocol.files import check_can_save, save_text
from protocol.referee.conformance.match import Match
from protocol.referee.conformance.vectors import topics
from protocol.rules.scenario import Scenario

MAX_TIMEOUT = 86_400


class _Board(NamedTuple):
    name: str
    topic: str
    load: Callable[[], Scenario]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION...] [SCENARIO...] -- COMMAND..."
    parser.epilog = (
        "COMMAND plays both seats. It reads the engine's messages on standard input, one JSON line each, "
        "and writes one response line for each prompt."
    )
    option = parser.add_argument
    option("files", nargs="*", type=Path, metavar="SCENARIO", help="by default, the boards of the vectors")
    option("--json", action="store_true", help="print one line of JSON for each board")
    option("--topic", action="append", default=[], help="only this topic of the vectors; may be repeated")
    option("--timeout", type=float, default=10, metavar="SECONDS", help="for each answer (default: %(default)g)")
    option("--log", type=Path, metavar="FILE", help="save the transcript, which `combatlab check` reads")
    option("--overwrite", action="store_true", help="replace the log if it exists")


def run(arguments: argparse.Namespace) -> int:
    if not arguments.program:
        raise BadInput("give your program after --, as in: combatlab play -- node client.ts")
    if not 0 < arguments.timeout <= MAX_TIMEOUT:
        raise BadInput(f"--timeout should be more than 0, and at most {MAX_TIMEOUT}")
    if arguments.log:
        check_can_save(arguments.log, overwrite=arguments.overwrite)
        if arguments.log.exists() and any(file.exists() and file.samefile(arguments.log) for file in arguments.files):
            raise BadInput(f"--log would replace the scenario {arguments.log}")
    played = []
    for board in _play(_boards(arguments), arguments):
        played.append(board)
        if arguments.json:
            print(json.dumps(board.to_json()), flush=True)
    if not arguments.json:
        print(printable(summary(played)))
    return max((board.status for board in played), default=FINE)


def _boards(arguments: argparse.Namespace) -> list[_Board]:
    if arguments.files:
        if arguments.topic:
            raise BadInput("--topic chooses among the boards of the vectors, so it goes with no SCENARIO")
        return [_Board(str(path), str(path), partial(Scenario.load, path)) for path in arguments.files]
    by_name = {topic.name: topic for topic in topics()}
    for name in set(arguments.topic) - by_name.keys():
        raise unknown("topic", name, by_name)
    return [
        _Board(f"{name} #{number}", name, board.replace)
        for name in arguments.topic or by_name
        for number, board in enumerate(by_name[name].boards, 1)
    ]


def _play(boards: list[_Board], arguments: argparse.Namespace) -> Iterator[Played]:
    """Once the program has failed, each board that is left has that as its error."""
    done, match = 0, None
    try:
        with running(arguments.program, arguments.timeout) as program:
            match = Match(program)
            for name, topic, load in boards:
                try:
                    yield Played.of(name, topic, match.play(load(), keep_blocks=not arguments.files))
                except ProgramFailed:
                    raise
                except EXPECTED_ERRORS as error:
                    yield Played(name, topic, error=describe(error))
                done += 1
    except ProgramFailed as error:
        yield from (Played(name, topic, error=str(error)) for name, topic, _ in boards[done:])
    finally:
        if arguments.log and match:
            log = "".join(f"{json.dumps(message)}\n" for message in match.transcript)
            save_text(arguments.log, log, overwrite=arguments.overwrite)
