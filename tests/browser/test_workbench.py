"""The workbench in Chromium: on a bare page, and in JupyterLab."""

import pytest
from playwright.sync_api import expect

from protocol.cards import read_cards
from protocol.ui import Workbench

SHEET = "My set\r\nName;Pow;Tou;Desc\r\nÉel;3;2;\r\nBear;2;2;\r\nCrab;2;4;Reach\r\n".encode("cp1252")
TABS = ("One card", "What if", "Rankings", "Tricks", "Magic size", "Matrix", "Evasion", "Stalls", "Cards")


def click(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def from_upload_to_what_if(bench):
    bench.get_by_label("Open a card file").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": SHEET}
    )
    expect(bench).to_contain_text("Rests on 3 creatures")
    click(bench, "What if")
    bench.get_by_label("Card", exact=True).select_option("Éel")
    click(bench, "More toughness")
    expect(bench).to_contain_text("From 3/2 to 3/3: 4 matchups flip.")
    bench.get_by_role("button", name="Bear 2/2").first.click()
    expect(bench.locator(".fight")).to_contain_text("Bear dies")


def test_from_an_upload_to_a_what_if_in_jupyterlab(page, lab):
    lab.run(page, "workbench.ipynb")
    benches = page.locator("[data-lm-suppress-shortcuts] > .combatlab")
    expect(benches.last).to_contain_text("of 100 boards stall")
    from_upload_to_what_if(benches.last)


def test_the_matrix_opens_fights_and_exports(host):
    page = host(Workbench(view="matrix"))
    page.set_viewport_size({"width": 1100, "height": 500})
    page.locator(".tiles span").first.click()
    click(page, "Mudflat Adder trades with Tar-Pot Goblin")
    expect(page.locator(".fight")).to_contain_text("Tar-Pot Goblin dies")
    expect(page.locator(".fight")).to_be_in_viewport(ratio=0.9)
    assert page.locator(".map img").evaluate("picture => picture.naturalWidth") == 80
    with page.expect_download() as download:
        click(page, "Export CSV")
    assert len(download.value.path().read_text(encoding="utf-8").splitlines()) == 81


def test_mapping_columns(host):
    page = host(Workbench())
    file = {"name": "odd.csv", "mimeType": "text/csv", "buffer": b"Who,P/T,Does\nEel,3/2,Flying"}
    page.get_by_label("Open a card file").set_input_files(file)
    page.get_by_label("Column for name").select_option("Who")
    page.get_by_label("Column for text").select_option("Does")
    click(page, "Read the file")
    expect(page.locator(".portrait")).to_contain_text("flying")


def test_a_hostile_name_stays_text(host, settle):
    name = "<img src=x onerror=window.ran=1>"
    sheet = f"Name,P/T,Text\n{name},2/2,Flying\n{name}b,*/*,{name}\nBear,2/2,{name}"
    page = host(Workbench(read_cards(sheet.encode(), name), card=name))
    click(page, "Table")
    for tab in TABS:
        click(page, tab)
        settle()
        assert page.locator("img:not([src^='data:image/png'])").count() == 0
    expect(page.locator("table.cards")).to_contain_text(name)
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("dark", [False, True])
def test_every_tab_is_accessible_and_fits_a_phone(host, settle, axe, dark):
    page = host(Workbench().what_if(power=5).deal(5), dark)
    page.set_viewport_size({"width": 400, "height": 900})
    for tab in TABS:
        click(page, tab)
        settle()
        assert axe(".combatlab") == [], tab
        assert page.evaluate("document.documentElement.scrollWidth") <= 400, tab
