"""The widgets' real script, driven in Chromium against their real Python objects."""

import json

import pytest
from playwright.sync_api import expect

from protocol import Scenario
from protocol.ui import BlockBuilder, BlockPuzzle, CombatTable, DamageSplitter
from protocol.ui.actions import Progress, button, file_action
from protocol.ui.markup import join, tag
from protocol.ui.panel import Panel
from tests.browser.conftest import show_html

BOARD = Scenario(
    ["Rhino 4/4 green, trample", "Brute 3/2 red, menace", "Drake 2/2 blue, flying"],
    ["Bear 2/2 green", "Wall 0/4 white, defender", "Adder 1/1 black, deathtouch"],
    life=9,
)
BLOCKED = BOARD.replace(blocks={"Bear": "Rhino", "Adder": "Rhino"})
CROWD = Scenario(
    [f"Thunderhoof Matriarch {n}/{n} menace, must be blocked if able, trample" for n in range(1, 13)],
    [f"Guard {n}/{n} white, first strike" for n in range(1, 13)],
    blocks={f"b{n}": f"a{(n + 1) // 2}" for n in range(1, 13)},
)
STAGES = ("Edit", "Block", "Tricks", "Damage", "Outcome")


def card(page, id):
    return page.locator(f".felt .card[data-id={id}]")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shown_response(page):
    return json.loads(page.get_by_role("group", name="Response", exact=True).first.inner_text())


def test_clicks_make_a_block_and_its_json_can_be_copied(host):
    page = host(builder := BlockBuilder(BOARD))
    card(page, "b1").click()
    expect(card(page, "a1")).to_have_attribute("data-able", "yes")
    expect(card(page, "a3")).to_have_attribute("data-able", "no")
    expect(page.locator(".hint")).to_contain_text("Drake has flying")
    card(page, "a2").click()
    expect(page.locator(".verdict")).to_contain_text("Brute has menace")
    press(page, "Undo")
    card(page, "a1").click()
    card(page, "b3").click()
    expect(page.locator(".verdict")).to_contain_text("Dead: Rhino, Adder")
    assert shown_response(page)["action"]["output"]["assignments"] == [{"blockerId": "b3", "attackerId": "a1"}]
    press(page, "Copy: Response")
    expect(page.locator("[data-copied=Copied]")).to_be_visible()
    assert json.loads(page.evaluate("navigator.clipboard.readText()")) == builder.response.to_json()


def test_a_blocker_is_dragged_out_across_and_home(host, settle):
    page = host(builder := BlockBuilder(BOARD))
    for place, blocks in ((card(page, "a1"), {"b1": "a1"}), (card(page, "a2"), {"b1": "a2"}), (card(page, "b2"), {})):
        card(page, "b1").drag_to(place, steps=4)
        settle()
        assert builder.blocks == blocks
        expect(page.locator(".card[aria-pressed=true]")).to_have_count(0)


def test_the_keyboard_alone_makes_a_block_and_keeps_its_place(host, settle):
    page = host(builder := BlockBuilder(BOARD))
    for key in ("Tab", "Enter", "Tab", "Tab", "Tab", "Space"):
        page.keyboard.press(key)
    settle()
    assert builder.blocks == {"b1": "a1"}
    expect(page.locator(".vacancy")).to_be_focused()
    for key in ("Enter", "Enter"):
        page.keyboard.press(key)
        settle()
    expect(card(page, "b1")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    expect(card(page, "b1")).to_have_attribute("aria-pressed", "false")
    assert builder.blocks == {}


def test_a_block_moves_no_other_card(host, settle):
    page = host(BlockBuilder(BOARD))
    before = [card(page, id).bounding_box() for id in ("a1", "a2", "a3", "b3")]
    for id in ("b1", "a2", "b2", "a2"):
        card(page, id).click()
        settle()
    assert [card(page, id).bounding_box() for id in ("a1", "a2", "a3", "b3")] == before


def test_no_click_is_lost_however_fast(host, settle):
    page = host(splitter := DamageSplitter(Scenario(["50/50 trample"], ["Bear 2/2"], blocks={"b1": "a1"})))
    page.get_by_label("One more to Bear").evaluate("plus => { for (let n = 0; n < 30; n++) plus.click() }")
    settle()
    assert splitter.split == {"b1": 30, "player-1": 0}


def test_a_split_by_buttons_and_by_typing(host):
    page = host(DamageSplitter(BLOCKED))
    press(page, "Lethal to Bear")
    press(page, "Rest to the defending player")
    expect(page.locator(".verdict")).to_contain_text("until Adder has lethal damage")
    press(page, "Lethal to Adder")
    expect(page.locator(".verdict")).to_contain_text("Legal split")
    amounts = {each["assigneeId"]: each["damage"] for each in shown_response(page)["action"]["output"]["assignments"]}
    assert amounts == {"b1": 2, "b3": 1, "player-1": 1}
    field = page.get_by_label("Damage to Bear")
    field.fill("2.5")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not a whole number")
    expect(field).to_have_value("2")


def test_a_repaint_keeps_the_draft_the_caret_open_details_and_scroll(host, settle):
    page = host(BlockBuilder(CROWD))
    page.get_by_text("The prompt that it answers").click()
    page.get_by_text("Paste a prompt").click()
    prompt, draft = page.get_by_role("group", name="Prompt", exact=True), page.locator("textarea")
    prompt.evaluate("pre => pre.scrollTop = 200")
    draft.fill("half typed")
    draft.press("ArrowLeft")
    page.get_by_role("button", name="Clear").dispatch_event("click")
    settle()
    expect(page.locator(".gang")).to_have_count(0)
    page.keyboard.type("!")
    expect(draft).to_have_value("half type!d")
    assert prompt.evaluate("pre => pre.scrollTop") == 200


def test_a_whole_combat_is_built_played_saved_and_loaded(host, settle):
    page = host(table := CombatTable())
    for label, text in (("New blocker", "Bear 2/2"), ("New attacker", "Rhino 3/4 double strike")):
        page.get_by_label(label).fill(text)
        page.keyboard.press("Enter")
        expect(page.get_by_label(label)).to_have_value("")
    page.get_by_label("Power").fill("4")
    press(page, "trample")
    page.get_by_label("Life", exact=True).fill("7")
    press(page, "Block")
    card(page, "b1").click()
    card(page, "a1").click()
    press(page, "Tricks")
    card(page, "b1").click()
    page.get_by_label("+Toughness").fill("3")
    press(page, "Play the trick")
    press(page, "Damage")
    expect(page.locator(".assignee").nth(2)).to_contain_text("lethal 1")
    page.get_by_label("One more to Bear").nth(1).click()
    press(page, "Outcome")
    expect(page.locator(".account")).to_contain_text("Dead: Bear. Defending player's life: 7 to 5.")
    with page.expect_download() as saving:
        press(page, "Save")
    played = table.scenario
    press(page, "Undo")
    expect(page.locator(".account")).to_contain_text("7 to 4")
    page.get_by_label("Load").set_input_files(saving.value.path())
    expect(page.get_by_role("button", name="Damage", exact=True)).to_have_attribute("aria-pressed", "true")
    press(page, "Outcome")
    expect(page.locator(".account")).to_contain_text("7 to 5")
    assert table.scenario == played


def test_a_failed_edit_or_upload_changes_nothing_and_says_why(host):
    page = host(table := CombatTable(BOARD))
    page.get_by_label("Load").set_input_files({"name": "x.json", "mimeType": "text/plain", "buffer": b"{oops"})
    expect(page.get_by_role("alert")).to_contain_text("x.json: not valid JSON")
    press(page, "Edit")
    page.get_by_label("New attacker").fill("3/2 menance")
    press(page, "Add attacker")
    expect(page.get_by_role("alert")).to_contain_text('did you mean "menace"')
    expect(page.get_by_label("New attacker")).to_have_value("3/2 menance")
    card(page, "b1").click()
    page.get_by_label("Toughness").fill("0")
    page.keyboard.press("Tab")
    expect(page.get_by_role("alert")).to_contain_text("Bear has no toughness")
    expect(page.get_by_label("Toughness")).to_have_value("2")
    assert table.scenario == BOARD


def test_an_upload_in_several_pieces_arrives_whole(host):
    class Inbox(Panel):
        received = b""

        def draw(self, live):
            return join(
                tag("input", type="file", data_action=file_action(self.on_file)), tag("output", len(self.received))
            )

        def on_file(self, name, content):
            self.received = content

    page, content = host(inbox := Inbox()), bytes(range(251)) * 20_000
    page.locator("input").set_input_files({"name": "big", "mimeType": "text/plain", "buffer": content})
    expect(page.locator("output")).to_have_text(str(len(content)))
    assert inbox.received == content


def test_markup_in_a_name_or_an_id_stays_text(host, settle):
    name, id = '<img src=x onerror="window.ran=1">', "'\"><img src=x>"
    attacker = {"id": id, "name": name, "power": 4, "toughness": 4, "abilities": ["trample"], "subtypes": [name]}
    board = Scenario([attacker], ["Bear 2/2"], blocks={"b1": id}, tricks=[{"target": id, "power": 1}])
    page = host(CombatTable(board))
    for stage in STAGES:
        press(page, stage)
        page.locator(".lane > .card").click()
        settle()
        expect(page.locator(".lane > .card .name")).to_have_text(name)
        expect(page.locator("img")).to_have_count(0)
    stills = [each._repr_html_() for each in (board, board.check(), board.resolve())]
    stills += [widget(board)._repr_mimebundle_()[0]["text/html"] for widget in (BlockBuilder, DamageSplitter)]
    show_html(page, "".join(stills))
    expect(page.locator(".lane > .card .name")).to_have_text([name] * 5)
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
def test_every_stage_is_accessible(host, settle, axe, dark):
    page = host(CombatTable(BLOCKED), dark=dark)
    for stage in STAGES:
        press(page, stage)
        card(page, "b1").click()
        settle()
        assert axe() == []


def test_twelve_a_side_fit_a_phone(host, settle):
    page = host(CombatTable(CROWD))
    page.set_viewport_size({"width": 400, "height": 800})
    for stage in STAGES:
        press(page, stage)
        settle()
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        boxes = page.locator(".card").evaluate_all("cards => cards.map(card => card.getBoundingClientRect())")
        assert len(boxes) == 24
        for place, one in enumerate(boxes):
            for other in boxes[:place]:
                apart_sideways = one["right"] <= other["left"] or other["right"] <= one["left"]
                assert apart_sideways or one["bottom"] <= other["top"] or other["bottom"] <= one["top"]


def test_a_copied_link_brings_back_the_illegal_block(host):
    table = CombatTable(Scenario(["Brute 3/2 menace"], ["Bear 2/2"], blocks={"Bear": "Brute"}))
    page = host(table)
    page.get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Copy link").click()
    link = page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("button", name="Empty the table").click()
    expect(page.locator(".card")).to_have_count(0)
    page.get_by_label("Paste a link").fill(link)
    page.get_by_role("button", name="Open link").click()
    expect(page.locator(".verdict")).to_contain_text("Brute has menace")
    expect(page.locator(".headline")).to_have_attribute("data-status", "✕ Illegal")


def test_copy_gives_the_number_that_is_still_being_typed(host):
    page = host(DamageSplitter(BLOCKED))
    page.get_by_label("Damage to Bear").fill("3")
    page.get_by_role("button", name="Copy: Response").dispatch_event("click")  # a tap in Safari leaves the focus be
    expect(page.locator("[data-copied=Copied]")).to_be_visible()
    copied = json.loads(page.evaluate("navigator.clipboard.readText()"))
    assert {"assigneeId": "b1", "damage": 3} in copied["action"]["output"]["assignments"]
    assert copied == shown_response(page)


def test_a_double_click_adds_one_creature_and_fast_typing_adds_two(host, settle):
    page = host(table := CombatTable(BOARD))
    press(page, "Edit")
    page.get_by_label("New attacker").fill("Ogre 3/3")
    page.get_by_role("button", name="Add attacker").dblclick()
    settle()
    expect(page.locator(".notice")).to_have_count(0)
    page.get_by_label("New blocker").evaluate("""field => {
      for (const text of ["Gate 0/4", "Elf 1/1"]) {
        field.value += text;
        field.dispatchEvent(new InputEvent("input", { bubbles: true }));
        field.form.requestSubmit();
      }
    }""")
    settle()
    assert [each.name for each in table.scenario.attackers[3:] + table.scenario.blockers[3:]] == ["Ogre", "Gate", "Elf"]


def test_on_a_phone_an_error_is_under_its_cause_and_an_emptied_table_is_in_view(host):
    page = host(CombatTable(CROWD))
    page.set_viewport_size({"width": 400, "height": 600})
    press(page, "Edit")
    page.get_by_label("New attacker").press_sequentially("3/2 menance\n")
    notice = page.get_by_role("alert")
    expect(notice).to_be_in_viewport(ratio=0.95)
    expect(notice).not_to_contain_text("abilities[")
    cause, told, after = (
        each.bounding_box() for each in (page.get_by_label("New attacker"), notice, page.get_by_label("New blocker"))
    )
    assert cause["y"] + cause["height"] <= told["y"] and told["y"] + told["height"] <= after["y"]
    press(page, "Empty the table")
    expect(page.get_by_text("No attackers")).to_be_in_viewport()


def test_a_long_action_shows_its_progress_and_is_cancelled(host, settle):
    class Endless(Panel):
        def draw(self, live):
            return button("Start", self.on_start)

        def on_start(self):
            while True:
                yield Progress("Working", 1, 4)

    page = host(Endless())
    press(page, "Start")
    expect(page.get_by_role("progressbar", name="Working")).to_have_js_property("position", 0.25)
    press(page, "Cancel")
    settle()
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_puzzles_are_solved_on_the_board(host, axe):
    page = host(BlockPuzzle(Scenario(["Giant 6/6"], ["Asp 1/1 deathtouch", "Bear 2/2"], life=4)))
    expect(page.locator(".verdict")).to_contain_text("You lose the game")
    card(page, "b1").click()
    card(page, "a1").click()
    expect(page.locator(".verdict")).to_contain_text("Solved")
    assert axe() == []
