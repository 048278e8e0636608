import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from protocol.cli import main
from protocol.cli.program import running
from protocol.referee import check_log
from protocol.ui.share import read_link

PAGE = (Path(__file__).parents[2] / "docs" / "play.md").read_text(encoding="utf-8")
BOARD = {"attackers": ["Rhino 4/4 trample", "Brute 3/2 menace"], "blockers": ["Bear 2/2", "Wall 0/4"]}
SCRIPTED = """
import json, sys
blocks, split = map(json.loads, sys.argv[1:3])
for line in sys.stdin:
    if prompt := json.loads(line).get("prompt"):
        type = prompt["input"]["type"]
        if type == "chooseBlockers":
            output = {"type": "declareBlockers", "assignments": [{"blockerId": b, "attackerId": blocks[b]} for b in blocks]}
        else:
            assignments = [{"assigneeId": id, "damage": split[id]} for id in split]
            output = {"type": "combatDamageAssignmentDecision", "assignments": assignments}
        action = {"type": type, "output": output}
        print(json.dumps({"kind": "response", "promptId": prompt["promptId"], "action": action}), flush=True)
"""  # noqa: E501


def python(code, *arguments):
    return ["--", sys.executable, "-c", code, *arguments]


def scripted(blocks, split=None, first=""):
    return python(first + SCRIPTED, json.dumps(blocks), json.dumps(split))


@pytest.fixture
def board(tmp_path):
    (tmp_path / "board.json").write_text(json.dumps(BOARD), encoding="utf-8")
    return str(tmp_path / "board.json")


@pytest.fixture
def play(capsys):
    def play(*words):
        status = main(["play", "--json", *words])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return play


def test_the_client_in_the_manual_gives_the_report_in_the_manual(tmp_path, capsys):
    client, log = tmp_path / "client.ts", tmp_path / "game.jsonl"
    client.write_text(re.search(r'(?s)title="client.ts"\n(.*?)```', PAGE)[1], encoding="utf-8")
    assert main(["play", "--log", str(log), "--", "node", str(client)]) == 1
    report = capsys.readouterr().out
    for line in re.search(r"(?s)node client.ts\n(.*?)```", PAGE)[1].splitlines():
        assert line.removesuffix("...") in report
    exchanges = check_log(log).exchanges
    illegal = [exchange for exchange in exchanges if not exchange.verdict]
    assert f"{len(illegal)} illegal, 0 malformed" in report
    assert {violation.rule for exchange in illegal for violation in exchange.verdict.violations} <= {"509.1b", "509.1c"}
    assert not any(exchange.disagreements for exchange in exchanges)


def test_legal_plays_are_measured_against_the_best(board, play):
    status, [line] = play(board, *scripted({"b1": "a1"}, {"b1": 4}))
    assert (status, line["name"], line["legal"]) == (0, board, True)
    assert (line["outcome"]["dead"], line["outcome"]["life"]["player-1"]) == (["b1"], 17)
    assert line["gaveUp"]["splits"] == {"games": 0, "material": 0, "life": 2, "poison": 0}
    assert line["gaveUp"]["blocks"]["material"] == 5  # both could have killed the Brute, for the Bear


@pytest.mark.parametrize(
    ("blocks", "split", "rule"), [({"b1": "a2"}, None, "702.111b"), ({"b1": "a1"}, {"b1": 1, "player-1": 3}, "702.19b")]
)
def test_a_board_ends_at_an_illegal_answer_and_its_link_shows_it(board, play, blocks, split, rule):
    status, lines = play(board, board, *scripted(blocks, split))
    assert status == 1 and len(lines) == 2
    for line in lines:
        assert [violation["rule"] for violation in line["violations"]] == [rule]
        assert [violation.rule for violation in read_link(line["link"]).check().violations] == [rule]


def test_a_malformed_answer_says_why(board, play):
    status, [line] = play(board, *scripted({"b1": "a1"}, {"b1": "4"}))
    assert (status, line["legal"]) == (1, False) and "damage" in line["malformed"]


def test_a_banner_spoils_one_board_only(board, play):
    status, [first, second] = play(board, board, *scripted({}, first="print('Welcome', flush=True)"))
    assert status == 1 and "Welcome" in first["malformed"] and second["legal"]


def test_an_unreadable_board_does_not_stop_the_others(board, play):
    status, [missing, played] = play(board + ".gone", board, *scripted({}))
    assert status == 2 and "No such file" in missing["error"] and played["legal"]


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        (["--", "no-such-program-anywhere"], "could not be started"),
        (python("raise SystemExit(3)"), "exited with status 3"),
        (python("while True: print('x' * 9999, end='')"), "no end of line"),
        (python("while True: print()"), "blank lines"),
        (["--timeout", "0.2", *python("import time; time.sleep(60)")], "no answer in 0.2 s"),
    ],
)
def test_a_program_that_fails_is_an_error_on_every_board_left(board, play, program, cause):
    status, lines = play(board, board, *program)
    assert status == 2 and [cause in line["error"] for line in lines] == [True, True]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_the_program_and_its_children_end_with_us(board, name):
    sleeper = "import sys, time; print('up', file=sys.stderr, flush=True); time.sleep(60)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {sleeper!r}])"
    ours = "import signal, sys, protocol.cli as c; signal.signal(2, signal.default_int_handler); sys.exit(c.main())"
    with subprocess.Popen([sys.executable, "-c", ours, "play", board, *python(parent)], stderr=subprocess.PIPE) as us:
        assert us.stderr.readline() == b"up\n"
        os.kill(us.pid, signal.Signals[name])
        _, errors = us.communicate(timeout=30)  # the pipe closes once every process that holds it is gone
    assert us.returncode == 128 + signal.Signals[name] and b"Traceback" not in errors


@pytest.mark.parametrize("method", ["__init__", "wait"])
def test_a_signal_waits_while_the_program_starts_or_ends(monkeypatch, method):
    processes, unpatched = [], getattr(subprocess.Popen, method)

    def signalled(process, *arguments, **options):
        result = unpatched(process, *arguments, **options)
        processes.append(process)
        signal.raise_signal(signal.SIGTERM)
        return result

    monkeypatch.setattr(subprocess.Popen, method, signalled)
    with pytest.raises(SystemExit, match="143"), running([sys.executable, "-c", "import time; time.sleep(60)"], 10):
        pass
    assert processes[0].poll() is not None


def test_a_signal_counts_even_if_a_library_makes_another_error_of_it():
    with pytest.raises(SystemExit, match="143"), running([sys.executable, "-c", ""], 10):
        try:
            signal.raise_signal(signal.SIGTERM)
        except SystemExit as error:
            raise RuntimeError("wrapped") from error


def test_an_ignored_signal_stays_ignored():
    before = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    try:
        with running([sys.executable, "-c", "print('still here')"], 30) as program:
            signal.raise_signal(signal.SIGTERM)
            assert program.read_line() == "still here"
    finally:
        signal.signal(signal.SIGTERM, before)


def test_mistakes_on_the_command_line_are_named_before_anything_starts(board, capsys):
    for words, cause in [
        ([board], "after --"),
        (["--topic", "menance", *scripted({})], "menace"),
        (["--timeout", "nan", *scripted({})], "--timeout"),
        (["--log", "-", *scripted({})], "needs a file"),
        (["--log", board, *scripted({})], "already exists"),
        (["--log", board, "--overwrite", board, *scripted({})], "would replace the scenario"),
    ]:
        assert main(["play", *words]) == 2 and cause in capsys.readouterr().err
