"""Saving files, standard input, and how a command ends when it cannot go on."""

import io
import json
import stat

import pytest
from pydantic_core import PydanticSerializationError

from protocol.cli import main
from protocol.files import save_text


def test_overwriting_follows_a_link_and_keeps_the_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o600)
    link.symlink_to(real)
    save_text(link, "new", overwrite=True)
    assert link.is_symlink() and real.read_bytes() == b"new" and stat.S_IMODE(real.stat().st_mode) == 0o600
    assert {*tmp_path.iterdir()} == {real, link}


def test_a_failed_save_names_the_users_file(tmp_path, capsys):
    missing = tmp_path / "nowhere" / "schema.json"
    assert main(["schema", "-o", str(missing)]) == 2
    assert capsys.readouterr().err == f"combatlab: {missing} cannot be saved: there is no folder {missing.parent}\n"
    assert main(["schema", "-o", ".", "--overwrite"]) == 2
    assert capsys.readouterr().err == "combatlab: . is a folder; give the name of a file\n"


@pytest.mark.parametrize("command", ["resolve", "solve"])
def test_a_dash_is_standard_input(command, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b'{"attackers": ["Rhino 4/4"]}'), encoding="utf-8"))
    assert main([command, "--json", "-"]) == 0
    reply = json.loads(capsys.readouterr().out)
    assert reply.get("best", reply)["life"] in (16, {"player-0": 20, "player-1": 16})


WRAPPED = PydanticSerializationError("in a serializer")
WRAPPED.__cause__ = KeyboardInterrupt()


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (KeyboardInterrupt(), 130, "combatlab: interrupted\n"),
        (WRAPPED, 130, "combatlab: interrupted\n"),
        (ValueError("Error building validator: KeyboardInterrupt"), 130, "combatlab: interrupted\n"),
        (MemoryError(), 2, "combatlab: out of memory\n"),
        (ZeroDivisionError("our bug"), 2, "our bug\n"),
    ],
)
def test_no_failure_has_the_status_of_an_illegal_play(error, status, words, monkeypatch, capsys):
    def fail(root):
        raise error

    monkeypatch.setattr("protocol.cli.schema.json_schema", fail)
    assert main(["schema"]) == status and capsys.readouterr().err.endswith(words)


def test_a_dash_is_not_taken_for_the_name_of_a_file_to_save(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "set.csv").write_text("Name,P/T\nBear,2/2", encoding="utf-8")
    assert main(["matchups", "--csv", "-", "set.csv"]) == 2
    assert "needs a file" in capsys.readouterr().err and not (tmp_path / "-").exists()


def test_a_missing_file_is_named_once(tmp_path, capsys):
    assert main(["resolve", str(tmp_path / "gone.json")]) == 2
    assert capsys.readouterr().err.count("gone.json") == 1
