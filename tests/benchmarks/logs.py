"""Checking a log, against a bare `json.loads` over its lines.

The logs are made here, in the proportions of a game recorded from Forge: states of about 20 kB, one for each seat
before every prompt, and one combat answer in about 30 states. The patch log sends the same game as `stateDelta`s.
Set COMBATLAB_LOG to a JSON Lines file to measure that too. Times are the best of three, in CPU seconds and in one
process; memory is the peak that `tracemalloc` sees while the findings stream past. In the command's rows, each
side is a fresh interpreter.
"""

import json
import os
import subprocess
import sys
import tracemalloc
from collections import deque
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from protocol import Scenario
from protocol.referee import BlockQuestion, Engine, follow_log
from tests.benchmarks.timing import Row, shown
from tests.boards import random_board

PADDING = {f"isFlagNumber{number}": False for number in range(26)} | {"manaCost": "{1}{G}", "mergedCardIds": []}
STATES_PER_ANSWER = 30


def turn(random):
    """One combat, then priority passing back and forth."""
    engine = Engine(Scenario.read(random_board(random, 8, 14)))
    while question := engine.question:
        legal = question.legal
        play = (
            legal.nearest({id: f"a{random.randint(1, 8)}" for id in legal.blockers[:8]})
            if isinstance(question, BlockQuestion)
            else legal.filled({})
        )
        engine.receive(question.respond(play))
    states = [message for message in engine.transcript if message["kind"] == "state"]
    for zone in (zone for state in states for zone in state["state"]["gameView"]["zones"]):
        zone["cards"] = [card | PADDING for card in zone["cards"]]
    yield from engine.transcript
    for id in range(
        100, 100 + STATES_PER_ANSWER * sum(message["kind"] == "response" for message in engine.transcript) // 2
    ):
        yield from (states[0] | {"forPlayer": seat, "idle": id} for seat in ("player-0", "player-1"))
        yield {"kind": "prompt", "prompt": {"promptId": id, "input": {"type": "chooseAction"}}, "forPlayer": "player-0"}
        yield {"kind": "response", "promptId": id, "action": {"type": "chooseAction", "output": {"type": "pass"}}}


def as_patch(message):
    if message.get("idle", 100) == 100:
        return message
    cards = {"cards": {"$k": {"b1": {"tapped": bool(message["idle"] % 2)}}}}
    patch = {"gameView": {"zones": {"$k": {"battlefield/player-1": cards}}}}
    return {
        "kind": "stateDelta",
        "forPlayer": message["forPlayer"],
        "patch": patch if "b1" in str(message["state"]) else {},
    }


def write_log(path, megabytes, convert=lambda message: message):
    random = Random(megabytes)
    with path.open("w", encoding="utf-8") as file:
        while file.tell() < megabytes * 10**6:
            for message in turn(random):
                if message["kind"] == "state" and "forPlayer" not in message:
                    messages = [message | {"forPlayer": seat} for seat in ("player-0", "player-1")]
                else:
                    messages = [convert(message)]
                file.writelines(json.dumps(sent, separators=(",", ":")) + "\n" for sent in messages)
    return path


def parse_lines(path):
    with path.open(encoding="utf-8") as file:
        deque(map(json.loads, file), maxlen=0)


def check(path):
    deque(follow_log(path), maxlen=0)


def cpu_seconds(job, path):
    start = process_time()
    job(path)
    return process_time() - start


def measure(what, path):
    ours, bare = (min(cpu_seconds(job, path) for _ in range(3)) for job in (check, parse_lines))
    tracemalloc.start()
    check(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Row(what, f"{shown(ours)} ({ours / bare:.2f}x), peak {peak / 10**6:.1f} MB", f"{shown(bare)} json.loads")


def measure_command(what, path):
    def seconds(code):
        before = os.times()
        subprocess.run([sys.executable, "-c", code, "check", str(path)], stdout=subprocess.DEVNULL, check=True)
        after = os.times()
        return after.children_user + after.children_system - before.children_user - before.children_system

    checking = "from protocol.cli import main; raise SystemExit(main())"
    parsing = "import json, sys\nfor line in open(sys.argv[2], encoding='utf-8'): json.loads(line)"
    ours, bare = (min(seconds(code) for _ in range(3)) for code in (checking, parsing))
    return Row(what, f"{shown(ours)} ({ours / bare:.2f}x)", f"{shown(bare)} json.loads")


def run():
    with TemporaryDirectory() as folder:
        path = Path(folder, "game.jsonl")
        for megabytes in (20, 200):
            yield measure(f"Check a {megabytes} MB log", write_log(path, megabytes))
            yield measure_command(f"`combatlab check` on {megabytes} MB, with start-up", path)
        yield measure("Check a 20 MB log of patches", write_log(path, 20, as_patch))
    if recorded := os.environ.get("COMBATLAB_LOG"):
        yield measure(f"Check {Path(recorded).name}", Path(recorded))
