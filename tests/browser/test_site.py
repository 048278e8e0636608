"""The built site in Chromium, served under a sub-path."""

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from protocol import Scenario
from protocol.ui.share import read_link, share_link
from tests.site.driving import STARTUP_MS, card, make_live, response_of, run_in_jupyterlite, wait_until_live
from tests.site.serving import NOTEBOOK_PAGES, Handler, serve

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(autouse=True)
def faults(page, site):
    """Every test fails on a request to another host, a missing file, a script error or an alert."""
    found = []
    own = ("http://127.0.0.1:", "blob:", "data:")
    page.context.on("request", lambda request: request.url.startswith(own) or found.append(request.url))
    page.context.on("response", lambda reply: reply.status < 400 or found.append(f"{reply.status} {reply.url}"))
    page.on("pageerror", lambda error: found.append(str(error)))
    page.on("dialog", lambda dialog: (found.append(dialog.message), dialog.dismiss()))
    yield found
    assert found == []


def all_pages(site_folder):
    folders = (path.parent.relative_to(site_folder) for path in sorted(site_folder.rglob("index.html")))
    return [f"{folder.as_posix()}/" for folder in folders if "lite" not in folder.parts]


def text_outputs(page):
    """Without white space, since IPython and the page's kernel break long lines in different places."""
    return "".join("".join(page.locator(".output.text").all_text_contents()).split())


def edit(page, source):
    cell = page.locator(".cell:not(.hide-input)").first
    cell.get_by_role("textbox").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(source)
    page.keyboard.press("Shift+Enter")
    return cell.locator(".outputs")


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
    expect(builder).to_contain_text("Illegal block")
    builder.locator("[data-rule='702.111b']").hover()
    expect(builder.locator("[data-rule='702.111b']")).to_have_attribute(
        "title", "Menace: takes at least two blockers, or none."
    )
    card(builder, "b2").click()
    card(builder, "a2").click()
    output = response_of(builder)["action"]["output"]
    assert {each["blockerId"]: each["attackerId"] for each in output["assignments"]} == {
        "b1": "a2",
        "b2": "a2",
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
        'attackers[0].abilities[0]: unknown ability "flyng"; did you mean "flying"?'
    )
    expect(edit(page, "1 / 0")).to_contain_text("ZeroDivisionError")
    expect(edit(page, "exit()")).to_contain_text("SystemExit")
    outputs = edit(page, f"Scenario(['{MARKUP} 2/2 flying'], ['1/1']).check({{'b1': 'a1'}})")
    expect(outputs).to_contain_text(MARKUP)
    expect(outputs.get_by_role("link", name="702.9b")).to_have_attribute("href", f"{site}rules/#702.9b")


def test_an_endless_cell_can_be_stopped(page, site):
    make_live(page, site)
    edit(page, "while True: pass")
    page.get_by_role("button", name="Stop").click()
    page.get_by_role("button", name="Start again").click()
    wait_until_live(page)
    expect(page.locator(".output.error")).to_contain_text("Stopped")
    expect(edit(page, "6 * 7")).to_have_text("42")


def test_a_shared_link_reopens_the_exact_board(page, site):
    make_live(page, site + "playground/")
    card(page, "b1").click()
    card(page, "a2").click()
    page.wait_for_url(lambda url: "#" in url and bool(read_link(url).blocks))
    page.get_by_role("button", name="Copy link to this board").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    assert read_link(link).blocks == {"b1": "a2"}

    page.goto("about:blank")
    page.goto(link)
    wait_until_live(page)
    expect(page.locator(".output.mounted")).to_contain_text("Brute has menace and needs 2 or more blockers")


def test_a_link_is_only_data_and_a_damaged_one_leaves_the_board(page, site):
    link = share_link(Scenario([f"{MARKUP} 2/2"], ["1/1"]), site + "playground/")
    page.goto(link)
    wait_until_live(page)
    expect(card(page, "a1")).to_contain_text(MARKUP)
    page.goto(link[:-9])
    expect(page.locator(".link-message")).to_contain_text("cut short or damaged")
    expect(card(page, "a1")).to_contain_text(MARKUP)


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


@pytest.mark.parametrize("missing", ["pyodide.asm.wasm", "package.zip", "pyodide.mjs"])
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


def test_a_page_opens_in_jupyterlite(page, site):
    page.goto(site)
    run_in_jupyterlite(page)
    builder = page.locator("[data-lm-suppress-shortcuts]:has(> .combatlab)")
    builder.get_by_role("button", name="Clear").click(timeout=STARTUP_MS)
    assert response_of(builder)["action"]["output"] == {"type": "declareBlockers", "assignments": []}


def test_a_notebook_finds_the_file_beside_it_in_jupyterlite(page, site):
    """JupyterLite cannot open JSON Lines under a name with "json" in it, hence `game.log`."""
    page.goto(site + "notebooks/logs/")
    run_in_jupyterlite(page)
    replay = page.locator("[data-lm-suppress-shortcuts]:has(> .combatlab)").first
    expect(replay.get_by_role("button", name="Next finding")).to_be_visible(timeout=STARTUP_MS)
