"""The `combatlab` command and real JupyterLab, from a click to the wire response."""

import json
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect


def test_the_server_is_on_loopback_and_wants_its_token(lab):
    address = urlsplit(lab.address)
    assert address.hostname == "127.0.0.1"
    files, direct = f"http://{address.netloc}/api/contents", build_opener(ProxyHandler({}))
    with direct.open(f"{files}?{address.query}") as reply:
        assert "tour.ipynb" in [each["name"] for each in json.load(reply)["content"]]
    with pytest.raises(HTTPError, match="403"):
        direct.open(files)


def test_one_click_makes_the_tour_live_and_more_give_the_wire_response(lab, page):
    lab.open(page)
    expect(page.locator(".felt").first).to_have_css("border-radius", "14px")
    page.get_by_role("button", name="Make it live").click()
    table = page.locator("[data-lm-suppress-shortcuts]:has(> .combatlab)").first
    table.get_by_role("button", name="Clear").click(timeout=120_000)
    expect(page.get_by_text("Jupyter news")).to_have_count(0)
    table.locator(".home .card", has_text="Bear").click()
    expect(table.locator(".hint")).to_be_visible()
    table.locator(".lane > .card", has_text="Rhino").press("Enter")
    expect(table.locator(".vacancy")).to_have_text("Bear blocks Rhino Take back")
    table.get_by_role("button", name="Damage", exact=True).click()
    table.get_by_label("One more to Bear").click()
    expect(table.get_by_label("Damage to Bear")).to_have_value("3")
    assert json.loads(table.get_by_role("group", name="Response", exact=True).inner_text()) == {
        "kind": "response",
        "promptId": 2,
        "action": {
            "type": "chooseCombatDamageAssignment",
            "output": {
                "type": "combatDamageAssignmentDecision",
                "assignments": [{"assigneeId": "b1", "damage": 3}, {"assigneeId": "player-1", "damage": 1}],
            },
        },
    }


def test_typing_saving_and_loading_work_inside_a_notebook(lab, page):
    lab.run(page, "scratch.ipynb", cells=["from protocol.ui import CombatTable\nCombatTable()"])
    page.get_by_label("New attacker").press_sequentially("Baddam 3/2 menace\n")
    expect(page.locator(".card .name")).to_have_text("Baddam")
    for key in "abdd":  # to JupyterLab, these add and delete cells
        page.locator(".card").press(key)
    with page.expect_download() as saving:
        page.locator(".combatlab").get_by_role("button", name="Save").click()
    page.locator(".combatlab").get_by_role("button", name="Remove").click()
    expect(page.locator(".card")).to_have_count(0)
    page.locator(".combatlab").get_by_label("Load").set_input_files(saving.value.path())
    expect(page.locator(".card .name")).to_have_text("Baddam")
    expect(page.locator(".jp-CodeCell")).to_have_count(1)


def test_a_second_workbench_goes_live_and_leaves_the_first_as_it_was(lab, page):
    live = page.locator("[data-lm-suppress-shortcuts] > .combatlab")
    lab.open(page, "workbench.ipynb")
    page.get_by_role("button", name="Make it live").first.click()
    sheet = {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"Name,P/T\nHeron,3/2"}
    live.get_by_label("Open a card file").set_input_files(sheet, timeout=120_000)
    expect(live).to_contain_text("Heron")
    page.get_by_role("button", name="Make it live").first.click()
    expect(live.nth(1)).to_contain_text("Squall Drake")
    expect(live.first).to_contain_text("Heron")
