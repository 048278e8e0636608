"""A reader's work on the site: it outlives the page, goes along with the notebook, and can be reset."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from protocol import Scenario
from protocol.referee import BlockQuestion, state_of
from tests.site.driving import STARTUP_MS, card, edit, make_live, wait_until_live

BOARD = Scenario(["Ogre 3/3"], ["Heron 2/1"])
SAVED = Path(__file__).parents[1] / "site" / "saved-work-v1.json"

pytestmark = pytest.mark.usefixtures("faults")


def visible_cell(page):
    return page.locator(".cell:not(.hide-input)").first


def downloaded(page):
    with page.expect_download() as saving:
        page.get_by_role("link", name="Download notebook").click()
    notebook = nbformat.read(saving.value.path(), 4)
    nbformat.validate(notebook)
    return notebook


def test_an_edited_cell_survives_a_link_and_a_reload_until_it_is_reset(page, site):
    make_live(page, site)
    expect(edit(page, "answer = 6 * 7\nanswer")).to_have_text("42")
    page.get_by_role("link", name="credits", exact=True).click()
    page.go_back()
    expect(visible_cell(page).locator(".outputs")).to_have_text("42", timeout=STARTUP_MS)
    assert "answer = 6 * 7\nanswer" in [cell.source for cell in downloaded(page).cells]

    visible_cell(page).get_by_role("button", name="Reset").click()
    expect(visible_cell(page).locator(".outputs")).to_contain_text("Rhino")
    page.reload()
    expect(page.get_by_role("button", name="Run this page")).to_be_visible()
    expect(visible_cell(page).locator(".source")).to_contain_text("fight.resolve")


def click(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def names(page):
    return page.locator(".combatlab .card .name")


def add_a_blocker(page, shorthand):
    click(page, "Edit")
    page.get_by_label("New blocker").press_sequentially(f"{shorthand}\n")
    expect(names(page).last).to_have_text(shorthand.split()[0])


def test_a_board_survives_a_link_and_a_restart_and_goes_into_a_download(page, site):
    make_live(page, site + "playground/")
    add_a_blocker(page, "Heron 2/1")
    page.locator(".md-footer__link--prev").click()
    page.get_by_role("link", name="playground", exact=True).click()  # with no board in the address
    wait_until_live(page)
    expect(names(page).last).to_have_text("Heron")

    [cell] = (cell for cell in downloaded(page).cells if cell.cell_type == "code")
    assert cell.metadata.combatlab["CombatTable 1"].work.scenario.blockers[-1].name == "Heron"
    assert "Heron" in cell.outputs[0].data["text/html"]

    click(page, "Restart")
    wait_until_live(page)
    expect(names(page).last).to_have_text("Heron")
    click(page, "Undo")
    expect(names(page).last).to_have_text("Knight")


def test_a_restart_in_an_older_tab_does_not_replace_newer_work(page, site):
    make_live(page, site + "playground/")
    add_a_blocker(page, "Heron 2/1")
    newer = page.context.new_page()
    newer.goto(site + "playground/")
    wait_until_live(newer)
    add_a_blocker(newer, "Otter 2/2")
    click(page, "Restart")
    wait_until_live(page)
    newer.goto(site + "playground/")
    expect(names(newer).last).to_have_text("Otter", timeout=STARTUP_MS)


def test_a_pasted_prompt_survives_a_reload_and_no_link_stands_for_it(page, site):
    make_live(page, site + "playground/")
    click(page, "Paste a prompt")
    page.locator(".combatlab textarea").fill(f"{state_of(BOARD).dumps()}\n{BlockQuestion.on(BOARD).prompt.dumps()}")
    click(page, "Open")
    expect(names(page)).to_have_text(["Ogre", "Heron"])
    click(page, "Copy link to this board")
    expect(page.locator(".link-message")).to_contain_text("cannot hold a pasted prompt")
    page.reload()
    wait_until_live(page)
    expect(names(page)).to_have_text(["Ogre", "Heron"])


def test_a_set_and_its_override_survive_a_link_and_back(page, site):
    make_live(page, site + "notebooks/workbench/")
    bench = page.locator(".output.mounted").first
    sheet = {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"Name,P/T\nHeron,3/2\nOtter,2/2"}
    bench.get_by_label("Open a card file").set_input_files(sheet)
    expect(bench).to_contain_text("Heron")
    for button in ("What if", "More toughness", "Keep as override", "Cards"):
        click(bench, button)
    heron = bench.get_by_role("row").filter(has_text="Heron")
    expect(heron).to_contain_text("3/3")
    page.locator(".md-footer__link--prev").click()
    page.go_back()
    wait_until_live(page)
    click(bench, "Cards")
    expect(heron).to_contain_text("3/3")


SAVED_IN_JUPYTERLITE = """async (text) => {
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const { name } = (await indexedDB.databases()).find(({ name }) => name.startsWith("JupyterLite"));
  const database = await result(indexedDB.open(name));
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; ) {
    const files = await result(database.transaction("files").objectStore("files").getAll());
    if (JSON.stringify(files).includes(text)) return true;
  }
}"""


def test_a_board_goes_to_jupyterlite_and_is_kept_there(page, site):
    make_live(page, site + "playground/")
    add_a_blocker(page, "Heron 2/1")
    page.get_by_role("link", name="Open in JupyterLite").click()
    page.wait_for_url("**/lite/**")
    expect(names(page).last).to_have_text("Heron", timeout=STARTUP_MS)
    expect(page.locator(".jp-NotebookTrustedStatus")).to_have_text("Trusted")
    click(page, "▶ Make it live")
    expect(card(page, "b3")).to_contain_text("Heron", timeout=STARTUP_MS)

    add_a_blocker(page, "Otter 2/2")
    click(page, "Start over")  # its record holds a null, which Pyodide does not hand over as None
    expect(names(page).last).to_have_text("Knight")
    page.keyboard.press("Control+s")
    assert page.evaluate(SAVED_IN_JUPYTERLITE, "Otter")
    page.reload()
    page.get_by_role("button", name="Make it live").click(timeout=STARTUP_MS)
    page.get_by_role("button", name="Undo").click(timeout=STARTUP_MS)
    expect(names(page).last).to_have_text("Otter")


def test_an_endless_cell_is_never_run_into_again(page, site):
    make_live(page, site)
    outputs = edit(page, "while True: pass")
    page.get_by_role("button", name="Stop").click()
    expect(visible_cell(page).get_by_role("textbox")).to_be_editable()
    page.get_by_role("button", name="Start again").click()
    wait_until_live(page)
    expect(outputs).to_contain_text("Stopped")

    visible_cell(page).get_by_role("button", name="Run").click()
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    page.get_by_role("button", name="Restart").click()
    wait_until_live(page)
    page.reload()
    wait_until_live(page)
    expect(outputs).to_contain_text("Stopped")
    expect(edit(page, "6 * 7")).to_have_text("42")


STORE = """(entries) => new Promise((resolve) => {
  const request = indexedDB.open("combatlab", 1);
  request.onupgradeneeded = () => {
    const store = request.result.createObjectStore("work", { keyPath: ["page", "cell", "part"] });
    for (const entry of entries) store.put(entry);
  };
  request.onsuccess = () => resolve(request.result.close());
})"""


def test_work_of_version_1_opens_and_the_page_can_be_reset(page, site, faults):
    page.goto(site + "credits/")
    page.evaluate(STORE, json.loads(SAVED.read_bytes()))
    page.goto(site)
    wait_until_live(page)
    expect(visible_cell(page).locator(".outputs")).to_have_text("42")
    page.get_by_role("button", name="Reset page").click()
    expect(page.locator(".output.widget")).to_be_visible()
    expect(visible_cell(page).locator(".source")).to_contain_text("fight.resolve")
    faults.remove("Throw away your changes to this page?")


def test_a_browser_that_keeps_nothing_says_so_and_still_runs(page, site):
    page.add_init_script("indexedDB.open = () => { throw new DOMException('', 'SecurityError') }")
    make_live(page, site)
    expect(edit(page, "6 * 7")).to_have_text("42")
    expect(page.locator(".kept-message")).to_contain_text("cannot keep your changes")
    assert "6 * 7" in [cell.source for cell in downloaded(page).cells]


def test_a_download_says_where_to_get_the_package_and_its_log(page, site):
    page.goto(site + "notebooks/logs/")
    page.wait_for_selector(".notebook[data-state]")
    links = re.findall(r"\]\((.+?)\)", downloaded(page).cells[0].source)
    assert [Path(link).suffix for link in links] == [".whl", ".log"]
    assert all(link.startswith(site) and page.request.get(link).ok for link in links)
