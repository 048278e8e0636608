import json
from pathlib import Path

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from protocol.cli import main
from protocol.cli.lab import copy_notebooks

NOTEBOOKS = sorted(Path(__file__).parents[2].glob("notebooks/*.ipynb"))


@pytest.fixture(autouse=True)
def jupyter_data(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))


def test_copies_are_styled_and_trusted(tmp_path):
    copy_notebooks(tmp_path / "copies")
    tour = nbformat.read(tmp_path / "copies/tour.ipynb", as_version=4)
    assert ".felt" in tour.cells[1].outputs[0].data["text/html"]
    with NotebookNotary() as notary:
        assert notary.check_signature(tour)


def test_an_edited_copy_stays_and_a_deleted_one_returns(tmp_path):
    copy_notebooks(tmp_path)
    (tmp_path / "tour.ipynb").write_text("mine", encoding="utf-8")
    (tmp_path / "choose-blockers.ipynb").unlink()
    copy_notebooks(tmp_path)
    assert (tmp_path / "tour.ipynb").read_text(encoding="utf-8") == "mine"
    assert sorted(path.name for path in tmp_path.glob("*.ipynb")) == [path.name for path in NOTEBOOKS]


def test_a_file_in_the_folders_place_is_explained(tmp_path, capsys):
    (taken := tmp_path / "taken").touch()
    assert main(["--dir", str(taken)]) == 2
    assert "taken" in capsys.readouterr().err


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_stored_as_refresh_leaves_it(path):
    text = path.read_text(encoding="utf-8")
    assert json.loads(text)["metadata"]["language_info"]["name"] == "python"
    assert not any(leftover in text for leftover in ("vnd.jupyter.widget", "iopub.", "#combatlab"))
