import json
import re
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from hatchling.builders.wheel import WheelBuilder
from nbformat.sign import NotebookNotary

from protocol.cli import main
from protocol.cli.lab import copy_notebooks, working_copy
from protocol.ui.play_button import play_button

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


@pytest.mark.parametrize(
    ("code", "alone"), [("from a import B\nb = B(len(''))\nb", True), ("B()", False), ("%time 1", False)]
)
def test_the_button_runs_the_cells_above_only_if_it_must(code, alone):
    assert ("run-all-above" not in play_button(code)) == alone


def test_no_button_of_the_workbench_resets_another_workbench():
    text = nbformat.writes(working_copy(nbformat.read(ROOT / "notebooks" / "workbench.ipynb", as_version=4)))
    assert text.count("Make it live") > 1 and "run-all-above" not in text
