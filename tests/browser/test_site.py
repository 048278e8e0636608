"""The built site in Chromium, served under a sub-path."""

import re

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from tests.site.driving import (
    MARKUP,
    STARTUP_MS,
    card,
    edit,
    make_live,
    response_of,
    run_in_jupyterlite,
    wait_until_live,
)
from tests.site.serving import NOTEBOOK_PAGES, Handler, serve

PARSE = """import lark; str(lark.Lark('start: INT\\n%import common.INT').parse('2').data)"""

pytestmark = pytest.mark.usefixtures("faults")


def all_pages(site_folder):
    folders = (path.parent.relative_to(site_folder) for path in sorted(site_folder.rglob("index.html")))
    return [f"{folder.as_posix()}/" for folder in folders if "lite" not in folder.parts]


def text_outputs(page):
    """Without white space, since IPython and the page's kernel break long lines in different places."""
    return "".join("".join(page.locator(".output.text").all_text_contents()).split())


@pytest.mark.parametrize(("scheme", "width"), [("light", 1300), ("dark", 400)])
def test_every_page_at_rest_is_light_accessible_and_fits(page, site, site_folder, axe, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    problems = []
    for address in all_pages(site_folder):
        page.goto(site + address)
        size = page.evaluate("performance.getEntries().reduce((sum, each) => sum + (each.decodedBodySize ?? 0), 0)")
        problems += [f"{address} takes {size} bytes"] * (size >= 1_000_000)
        problems += [f"{address} is too wide"] * (page.evaluate("document.documentElement.scrollWidth") > width)
        problems += [f"{address} {fault}" for fault in axe()]
    assert problems == []


@pytest.mark.parametrize("size", [(1366, 700), (400, 800)])
def test_the_home_page_shows_a_board_on_its_first_screen(page, site, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(site)
    expect(page.locator(".outputs [data-id=a1]").first).to_be_in_viewport(ratio=1)


def test_search_finds_the_text_of_a_notebook(page, site):
    page.goto(site)
    page.get_by_role("textbox", name="Search").press_sequentially("drags along")
    expect(page.locator(".md-search-result a[href*='notebooks/blocking/']").first).to_be_visible()


def search(page, site, words):
    page.goto(site)
    page.get_by_role("textbox", name="Search").press_sequentially(words)
    expect(page.locator(".md-search-result mark").first).to_have_text(words)
    return page.locator(".md-search-result__link")


def test_search_puts_a_rule_first(page, site):
    results = search(page, site, "702.19b")
    expect(results.first).to_have_attribute("href", re.compile("/rules/"))
    expect(results.nth(1)).to_have_attribute("href", re.compile("/rules/.*#702.19b$"))


def test_search_gives_a_field_its_own_type(page, site):
    search(page, site, "minBlockers")
    page.locator(".md-search__scrollwrap").evaluate("box => box.scrollTo(0, box.scrollHeight)")
    found = page.locator(".md-search-result__link[href$='#blockableattacker']")
    expect(found.locator("p", has_text="minBlockers ·")).to_have_text(re.compile(r"^\s*minBlockers ·\s+number"))


BROKEN_NAMES = """() => [...document.querySelectorAll("td :is(code, a)")].flatMap((name) =>
  [...name.childNodes].filter((node) => node.data).flatMap((node) =>
    [...node.data.matchAll(/\\w+/g)].filter((word) => {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      return range.getClientRects().length > 1;
    }).map(String)))"""


def test_no_name_in_a_table_is_broken_on_a_phone(page, site, site_folder):
    page.set_viewport_size({"width": 360, "height": 740})
    broken = []
    for address in all_pages(site_folder):
        page.goto(site + address)
        broken += [(address, name) for name in page.evaluate(BROKEN_NAMES)]
    assert broken == []


@pytest.mark.parametrize("address", NOTEBOOK_PAGES)
def test_a_notebook_page_runs_in_place(page, site, axe, address):
    page.goto(site + address)
    widgets = page.locator(".output.widget").count()
    printed = text_outputs(page)
    make_live(page, site + address)
    assert page.locator(".output.error").all_inner_texts() == []
    expect(page.locator(".output.mounted > .combatlab")).to_have_count(widgets)
    assert text_outputs(page) == printed
    assert axe() == []


def test_a_block_is_clicked_through_to_its_json(page, site):
    page.goto(site)
    page.locator(".output.widget [data-id=a1]").click()  # the picture itself starts Python
    wait_until_live(page)
    builder = page.locator(".output.mounted")
    card(builder, "b3").click()
    card(builder, "a3").click()
    expect(builder).to_contain_text("Illegal block")
    builder.locator("[data-rule='702.111b']").hover()
    expect(builder.locator("[data-rule='702.111b']")).to_have_attribute(
        "title", "Menace: takes at least two blockers, or none."
    )
    card(builder, "b2").click()
    card(builder, "a3").click()
    output = response_of(builder)["action"]["output"]
    assert {each["blockerId"]: each["attackerId"] for each in output["assignments"]} == {
        "b1": "a1",
        "b2": "a3",
        "b3": "a3",
    }
    expect(builder).to_contain_text("Legal block")


def test_a_split_is_clicked_through_to_its_json(page, site):
    make_live(page, site + "notebooks/lethal-damage/")
    splitter = page.locator(".output.mounted")
    for button in ("Lethal to Ogre", "Lethal to Elf", "Rest to the defending player"):
        splitter.get_by_role("button", name=button).click()
    output = response_of(splitter)["action"]["output"]
    assert {each["assigneeId"]: each["damage"] for each in output["assignments"]} == {"b1": 3, "b2": 1, "player-1": 2}
    expect(splitter).to_contain_text("Legal split")


def test_a_cell_is_edited_and_run_again(page, site):
    make_live(page, site + "notebooks/gallery/")
    expect(edit(page, "for n in (1, 2):\n    print(n / 2)\nbully[:5]")).to_have_text("0.5\n1.0\n'Bully'")
    expect(edit(page, "Scenario(['2/2 flyng'])")).to_have_text(
        'attackers[0].abilities: unknown ability "flyng"; did you mean "flying"?'
    )
    expect(edit(page, "1 / 0")).to_contain_text("ZeroDivisionError")
    expect(edit(page, "exit()")).to_contain_text("SystemExit")
    outputs = edit(page, f"Scenario(['{MARKUP} 2/2 flying'], ['1/1']).check({{'b1': 'a1'}})")
    expect(outputs).to_contain_text(MARKUP)
    expect(outputs.get_by_role("link", name="702.9b")).to_have_attribute("href", f"{site}rules/#702.9b")


@pytest.mark.parametrize("loop", ["print('again')", "print('x' * 10**6)", "display(fight)"])
def test_endless_output_is_capped(page, site, loop):
    make_live(page, site)
    outputs = edit(page, f"while True: {loop}")
    expect(outputs).to_contain_text("The rest of this cell's output is left out")
    page.get_by_role("button", name="Stop").click()
    assert len(outputs.inner_text()) < 110_000 and outputs.locator(".output").count() < 110


def test_the_grammar_library_loads_only_when_asked_for(page, site):
    make_live(page, site)
    expect(edit(page, "import sys; 'lark' in sys.modules")).to_have_text("False")
    expect(edit(page, PARSE)).to_have_text("'start'")


def test_a_cell_may_ask_another_host_and_survives_a_refusal(page, site, tmp_path, faults):
    class Open(Handler):
        def end_headers(self):
            self.send_header("Access-Control-Allow-Origin", "*")
            super().end_headers()

    (tmp_path / "card.txt").write_text("Fen Heron", encoding="utf-8")
    make_live(page, site)
    with serve(tmp_path, Open) as other:
        for name, status in (("none.txt", "404"), ("card.txt", "200")):
            with page.expect_console_message(lambda message: message.type == "info") as logged:
                edit(page, f"import js; js.fetch('{other}{name}').then(lambda reply: js.console.info(reply.status));")
            assert logged.value.text == status
    expect(edit(page, "6 * 7")).to_have_text("42")
    faults.remove(f"404 {other}none.txt")


def test_the_workbench_goes_from_an_upload_to_a_what_if(page, site, tmp_path):
    book = Workbook()
    for row in (("Name", "Type", "P/T"), ("Heron", "Creature", "3/2"), ("Otter", "Creature", "2/2")):
        book.active.append(row)
    book.save(tmp_path / "cube.xlsx")
    make_live(page, site + "notebooks/workbench/")
    bench = page.locator(".output.mounted").first
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    bench.get_by_label("Open a card file").set_input_files(tmp_path / "cube.xlsx")
    expect(bench).to_contain_text("Heron")
    bench.get_by_text("What if", exact=True).click()
    bench.get_by_role("button", name="More toughness").click()
    expect(bench).to_contain_text("flip")
    assert requests == []


@pytest.mark.parametrize("missing", ["pyodide.asm.wasm", "package.bin", "pyodide.mjs"])
def test_a_page_says_why_it_cannot_start(page, site_folder, faults, missing):
    class Forgetful(Handler):
        def translate_path(self, path):
            return "" if path.endswith(missing) else super().translate_path(path)

    with serve(site_folder, Forgetful) as address:
        page.goto(address)
        page.get_by_role("button", name="Run this page").click()
        expect(page.locator(".live-status [role=status]")).to_contain_text(missing)
        expect(page.get_by_role("button", name="Start again")).to_be_visible()
        expect(page.locator(".output.widget .combatlab")).to_be_visible()
    faults[:] = [fault for fault in faults if not fault.endswith(missing)]


def test_a_page_opens_in_jupyterlite_as_it_looks_and_goes_live_with_no_dialog(page, site):
    page.goto(site)
    page.get_by_role("link", name="Open in JupyterLite").click()
    expect(page.locator(".felt").first).to_have_css("border-radius", "14px", timeout=STARTUP_MS)
    expect(page.locator(".jp-NotebookTrustedStatus")).to_have_text("Trusted")
    page.get_by_role("button", name="Make it live").click()
    builder = page.locator("[data-lm-suppress-shortcuts]:has(> .combatlab)")
    builder.get_by_role("button", name="Clear").click(timeout=STARTUP_MS)
    assert response_of(builder)["action"]["output"] == {"type": "declareBlockers", "assignments": []}


def test_a_notebook_finds_the_file_beside_it_in_jupyterlite(page, site):
    """JupyterLite cannot open JSON Lines under a name with "json" in it, hence `game.log`."""
    page.goto(site + "notebooks/logs/")
    run_in_jupyterlite(page)
    replay = page.locator("[data-lm-suppress-shortcuts]:has(> .combatlab)").first
    expect(replay.get_by_role("button", name="Next finding")).to_be_visible(timeout=STARTUP_MS)
