"""Work in a widget, through all that can happen to a notebook in real JupyterLab."""

import json
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.conftest import Lab

CODE = 'from protocol import Scenario, ui\ntable = ui.CombatTable(Scenario(["Rhino 4/4"]))\ntable'
NAMES = "print(*(creature.name for creature in table.scenario.creatures.values()))"


def live(page):
    return page.locator("[data-lm-suppress-shortcuts] > .combatlab")


def cards(page):
    return page.locator(".combatlab .card .name")


def choose(page, menu, command, confirm=None):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(f".lm-Menu [data-command='{command}']").click()
    if confirm:
        page.locator(".jp-Dialog .jp-mod-accept").click()


def add_a_heron(page):
    live(page).get_by_role("button", name="Edit").click()
    page.get_by_label("New blocker").press_sequentially("Heron 2/1\n")
    expect(cards(page)).to_have_text(["Rhino", "Heron"])


def save(page, notebook):
    with page.expect_response(lambda reply: reply.request.method == "PUT" and f"contents/{notebook}" in reply.url):
        page.keyboard.press("Control+s")


def make_live(page):
    page.get_by_role("button", name="Make it live").click()
    expect(live(page)).to_be_attached(timeout=120_000)
    expect(page.get_by_role("button", name="Make it live")).to_have_count(0)


def test_a_board_outlives_a_rerun_a_restart_and_a_reload_and_yields_to_new_code(lab, page):
    lab.run(page, "mine.ipynb", cells=[CODE, NAMES])
    add_a_heron(page)
    choose(page, "Run", "runmenu:run-all")
    expect(page.locator(".jp-OutputArea-output").last).to_contain_text("Rhino Heron")
    expect(cards(page)).to_have_text(["Rhino", "Heron"])

    choose(page, "Kernel", "kernelmenu:restart", confirm=True)
    expect(page.locator(".combatlab-bar")).to_contain_text("Python has stopped")
    expect(live(page)).to_have_count(0)
    expect(cards(page)).to_have_text(["Rhino", "Heron"])
    make_live(page)
    expect(cards(page)).to_have_text(["Rhino", "Heron"])

    live(page).get_by_role("button", name="Edit").click()
    save(page, "mine.ipynb")
    lab.open(page, "mine.ipynb")
    expect(live(page).get_by_label("New blocker")).to_be_visible()

    page.locator(".jp-CodeCell .cm-content").first.fill(CODE.replace("Rhino", "Ogre"))
    page.keyboard.press("Control+Enter")
    expect(live(page)).to_contain_text("Undo brings back")
    expect(cards(page)).to_have_text(["Ogre"])
    live(page).get_by_role("button", name="Undo").click()
    expect(cards(page)).to_have_text(["Rhino", "Heron"])

    choose(page, "Kernel", "kernelmenu:shutdown")
    make_live(page)
    expect(cards(page)).to_have_text(["Rhino", "Heron"])


def test_work_that_comes_back_after_an_unsaved_reload_is_saved(lab, page):
    lab.run(page, "reloaded.ipynb", cells=[CODE])
    save(page, "reloaded.ipynb")
    add_a_heron(page)
    page.on("dialog", lambda leaving: leaving.accept())
    lab.open(page, "reloaded.ipynb")
    live(page).get_by_role("button", name="Block", exact=True).click()
    save(page, "reloaded.ipynb")
    [cell] = nbformat.read(lab.notebooks / "reloaded.ipynb", as_version=4).cells
    assert "Heron" in json.dumps(cell.metadata.combatlab) and "Heron" in cell.outputs[0].data["text/html"]


def test_a_table_inside_another_widget_offers_a_way_back_to_its_board(lab, page):
    lab.run(page, "boxed.ipynb", cells=[f"{CODE}\nimport ipywidgets\nipywidgets.VBox([table])"])
    add_a_heron(page)
    save(page, "boxed.ipynb")
    choose(page, "Kernel", "kernelmenu:shutdown")
    expect(page.locator(".combatlab-bar")).to_contain_text("not running")
    lab.open(page, "boxed.ipynb")
    make_live(page)
    expect(cards(page)).to_have_text(["Rhino", "Heron"])


@pytest.fixture
def colleague(tmp_path):
    """Another JupyterLab, which trusts none of our notebooks."""
    started = Lab(tmp_path)
    assert started.address
    yield started
    started.stop()


def test_a_colleague_sees_the_board_that_ctrl_s_saved(lab, colleague, page):
    lab.run(page, "sent.ipynb", cells=[CODE])
    add_a_heron(page)
    page.get_by_label("Name", exact=True).fill("Egret")
    save(page, "sent.ipynb")
    sent = nbformat.read(lab.notebooks / "sent.ipynb", as_version=4)
    assert "Egret" in sent.cells[0].outputs[0].data["text/html"]

    nbformat.write(sent, colleague.notebooks / "sent.ipynb")
    colleague.open(page, "sent.ipynb")
    expect(cards(page)).to_have_text(["Rhino", "Egret"])
    expect(page.locator(".felt")).to_have_css("border-radius", "14px")
    make_live(page)
    expect(cards(page)).to_have_text(["Rhino", "Egret"])

    colleague.stop()
    expect(page.locator(".combatlab-bar")).to_contain_text("Python cannot be reached")


def test_make_it_live_waits_for_a_slow_kernel(lab, page, tmp_path):
    gate, spec = tmp_path / "open", lab.notebooks.parent / "JUPYTER_DATA_DIR/kernels/slow"
    start = f"import os, runpy, time\nwhile not os.path.exists({str(gate)!r}): time.sleep(0.1)\n"
    start += "runpy.run_module('ipykernel_launcher', run_name='__main__')"
    argv = [sys.executable, "-c", start, "-f", "{connection_file}"]
    spec.mkdir(parents=True)
    (spec / "kernel.json").write_text(
        json.dumps({"argv": argv, "display_name": "Slow", "language": "python"}), encoding="utf-8"
    )
    assert lab.address
    notebook = nbformat.read(lab.notebooks / "tour.ipynb", as_version=4)
    notebook.metadata.kernelspec.name = "slow"
    nbformat.write(notebook, lab.notebooks / "slow.ipynb")

    page.goto(lab.address.replace("tour.ipynb", "slow.ipynb") + "&reset")
    page.get_by_role("button", name="Make it live").click(timeout=120_000)
    expect(page.locator(".combatlab-bar")).to_contain_text("Waiting for Python")
    expect(cards(page).first).to_be_visible()
    gate.touch()
    expect(live(page)).to_be_attached(timeout=120_000)
