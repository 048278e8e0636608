import json
import re
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import nbformat
import pytest
from hatchling.builders.wheel import WheelBuilder
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_notebook, new_output

from protocol.cli import copies, main
from protocol.cli.copies import copy_notebooks, working_copy

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))


@pytest.fixture(autouse=True)
def jupyter_data(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))


def test_copies_are_styled_and_trusted(tmp_path):
    copy_notebooks(tmp_path / "copies")
    tour = nbformat.read(tmp_path / "copies/tour.ipynb", as_version=4)
    assert ".felt" in tour.cells[1].outputs[0].data["text/html"]
    with NotebookNotary() as notary:
        assert notary.check_signature(tour)


@pytest.fixture
def release(tmp_path, monkeypatch):
    """`release(text)` makes the shipped files a notebook and a log that hold `text`."""
    originals = [tmp_path / "damage-steps.ipynb", tmp_path / "game.log"]
    monkeypatch.setattr(copies, "_originals", lambda: originals)

    def ship(text):
        nbformat.write(new_notebook(cells=[new_code_cell(text, id="one")]), originals[0])
        originals[1].write_text(text, encoding="utf-8")

    return ship


def change(path, edit):
    notebook = nbformat.read(path, as_version=4)
    edit(notebook)
    nbformat.write(notebook, path)


def run_in_jupyter(notebook):
    notebook.metadata.language_info = {"name": "python", "version": "3.15.0"}
    notebook.cells[0].update(execution_count=7, outputs=[new_output("stream", text="ran")], metadata={"trusted": True})
    notebook.cells.append(new_code_cell())


def test_a_copy_that_was_only_run_is_left_until_there_is_a_newer_one(tmp_path, release):
    folder = tmp_path / "copies"
    release("'first'")
    copy_notebooks(folder)
    change(folder / "damage-steps.ipynb", run_in_jupyter)
    assert copy_notebooks(folder) == []
    assert nbformat.read(folder / "damage-steps.ipynb", 4).cells[0].execution_count == 7
    release("'second'")
    assert copy_notebooks(folder) == []
    assert nbformat.read(folder / "damage-steps.ipynb", 4).cells[0].source == "'second'"
    assert (folder / "game.log").read_text(encoding="utf-8") == "'second'"


EDITS = {
    "code": lambda path: change(path, lambda notebook: notebook.cells[0].update(source="'mine'")),
    "a new cell": lambda path: change(path, lambda notebook: notebook.cells.append(new_code_cell("1"))),
    "a cell's metadata": lambda path: change(path, lambda notebook: notebook.cells[0].metadata.update(tags=["mine"])),
    "its own metadata": lambda path: change(path, lambda notebook: notebook.metadata.update(title="Mine")),
    "not JSON": lambda path: path.write_bytes(b"\xff mine"),
    "not a notebook": lambda path: path.write_bytes(b"[1]"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_copy_stays_and_is_named_once_there_is_a_newer_one(tmp_path, release, edit):
    folder = tmp_path / "copies"
    release("'first'")
    copy_notebooks(folder)
    EDITS[edit](folder / "damage-steps.ipynb")
    mine = (folder / "damage-steps.ipynb").read_bytes()
    assert copy_notebooks(folder) == []
    release("'second'")
    assert copy_notebooks(folder) == copy_notebooks(folder) == ["damage-steps.ipynb"]
    assert (folder / "damage-steps.ipynb").read_bytes() == mine
    (folder / "damage-steps.ipynb").rename(folder / "mine.ipynb")
    assert copy_notebooks(folder) == []
    assert nbformat.read(folder / "damage-steps.ipynb", 4).cells[0].source == "'second'"


def test_a_damaged_record_loses_nothing(tmp_path, release):
    folder = tmp_path / "copies"
    release("'first'")
    copy_notebooks(folder)
    (folder / "game.log").write_bytes(b"my game")
    (folder / copies.RECORD).write_bytes(b"{")
    assert copy_notebooks(folder) == ["game.log"]
    assert (folder / "game.log").read_bytes() == b"my game"


def test_a_record_of_version_1_vouches_for_its_copies(tmp_path, release):
    (folder := tmp_path / "copies").mkdir()
    (folder / "game.log").write_bytes(b"'first'")
    saved = b'{"version": 1, "copies": {"game.log": {"fingerprint": "ee5ee412357774fa0ab1922f", "edition": "0"}}}'
    (folder / ".combatlab-copies.json").write_bytes(saved)
    release("'second'")
    assert copy_notebooks(folder) == []
    assert (folder / "game.log").read_bytes() == b"'second'"


@pytest.mark.parametrize("edited", [False, True])
def test_the_command_updates_a_copy_from_the_first_release_or_names_it(tmp_path, release, capsys, edited):
    (folder := tmp_path / "copies").mkdir()
    old = Path(__file__).with_name("first-release-copy.json").read_bytes()  # its outputs are cleared
    (copy := folder / "damage-steps.ipynb").write_bytes(old.replace(b"strike", b"strike!") if edited else old)
    release("'second'")
    with patch("jupyterlab.labapp.LabApp.initialize_server"):
        assert main(["--dir", str(folder)]) == 0
    assert ("A newer damage-steps.ipynb exists" in capsys.readouterr().out) == edited
    assert (b"strike!" if edited else b"'second'") in copy.read_bytes()


def test_a_file_in_the_folders_place_is_explained(tmp_path, capsys):
    (taken := tmp_path / "taken").touch()
    assert main(["--dir", str(taken)]) == 2
    assert "taken" in capsys.readouterr().err


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_stored_as_refresh_leaves_it(path):
    text = path.read_text(encoding="utf-8")
    assert json.loads(text)["metadata"]["language_info"]["name"] == "python"
    assert not any(leftover in text for leftover in ("vnd.jupyter.widget", "iopub.", "#combatlab"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_working_copy_links_only_to_what_is_beside_it(path):
    copy = working_copy(nbformat.read(path, as_version=4))
    prose = "\n".join(cell.source for cell in copy.cells if cell.cell_type == "markdown")
    assert set(re.findall(r"\]\((?!https:)([^)#]+)", prose)) <= {each.name for each in path.parent.iterdir()}


def test_the_wheel_holds_the_notebooks_and_every_file_of_the_package(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    package = (path for path in (ROOT / "protocol").rglob("[!.]*.*") if path.suffix != ".pyc")
    needed = {path.relative_to(ROOT).as_posix() for path in package}
    needed |= {f"protocol/notebooks/{path.name}" for path in (ROOT / "notebooks").glob("[!.]*.*")}
    assert {"protocol/ui/panel.js", "protocol/notebooks/game.log"} <= needed
    with ZipFile(wheel) as archive:
        assert needed - set(archive.namelist()) == set()
