from pathlib import Path

from playwright.sync_api import expect

from protocol.ui import Replay
from tests.referee.logs import APE, BEAR, block, block_prompt, lines, state

GAME = Path(__file__).parents[2] / "notebooks" / "game.log"


def upload(page, name, content):
    page.get_by_label("Open a log").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_from_an_upload_to_a_finding_to_another_block(host, settle, axe):
    replay = Replay()
    page = host(replay)
    upload(page, "game.log", GAME.read_bytes())
    expect(page.get_by_text("702.111b")).to_be_visible()
    page.get_by_role("button", name="Next finding").click()
    expect(page.get_by_text("The engine went on")).to_be_visible()
    assert axe() == []

    page.get_by_role("button", name="Try it in the combat table").click()
    page.get_by_role("button", name="Fix it").click()
    settle()
    assert replay.scenario.blocks == {"wall": "ogre", "spider": "ogre"}
    with page.expect_download() as download:
        page.get_by_role("button", name="Save", exact=True).click()
    assert download.value.suggested_filename == "scenario.json"

    page.get_by_role("button", name="Back to the log").click()
    expect(page.get_by_text("The engine went on")).to_be_visible()
    assert replay.scenario.blocks == {"spider": "hawk"}


def test_names_stay_text_and_a_bad_upload_loses_nothing(host):
    name = "<img src=x onerror=alert(1)>"
    ape = APE | {"identity": {"name": name}, "text": f"{name} can't be blocked by tokens."}
    replay = Replay(lines(state(ape, BEAR), block_prompt(["ape"], ["bear"]), block(("bear", "ape")), name))
    page = host(replay)
    upload(page, "notes.txt", b"hello")
    expect(page.get_by_role("alert")).to_contain_text("notes.txt: not a log")
    expect(page.get_by_text(f"Bear blocks {name}")).to_be_visible()
    expect(page.get_by_text("line 4: not a JSON object")).to_be_visible()
    expect(page.locator("img")).to_have_count(0)
