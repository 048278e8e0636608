"""Cards with text, typed and played on the table in Chromium."""

from playwright.sync_api import expect

from protocol import Scenario
from protocol.ui import CombatTable
from tests.browser.test_widgets import card, press

ORACLE = """Tide Oracle {1}{U}
Creature — Merfolk
Whenever Tide Oracle attacks, target creature gets -1/-1 until end of turn.
All creatures dance the <mark>tide</mark> backwards.
2/2"""


def test_a_card_is_pasted_equipped_aimed_and_helped_by_an_instant(host, axe):
    page = host(table := CombatTable(Scenario(blockers=["Crab 1/1", "Ogre 3/7"])))
    page.get_by_text("Type, paste or look up a card").click()
    page.get_by_label("A card, written out").fill(ORACLE)
    press(page, "Add for the attacker")
    expect(card(page, "a1").locator(".unread")).to_contain_text("<mark>tide</mark>")
    press(page, "Play on without it")
    expect(page.locator(".without")).to_contain_text("Tide Oracle")

    page.get_by_label("New attacker").fill("Gutting Knife")
    press(page, "Add attacker")
    expect(card(page, "a1")).to_have_attribute("data-able", "yes")
    card(page, "a1").click()
    expect(card(page, "a1").locator(".size")).to_have_text("2/24/2")

    page.get_by_role("button", name="Target:").click()
    card(page, "b2").click()
    press(page, "Block")
    card(page, "b2").click()
    card(page, "a1").click()
    press(page, "Tricks")
    page.get_by_label("Instant", exact=True).fill("Spring Tide")
    press(page, "Cast")
    expect(page.locator(".hint")).to_contain_text("Choose a target for Spring Tide")
    card(page, "a1").click()
    expect(card(page, "b2")).to_contain_text("dies")
    assert table.outcome.life["player-1"] == 19
    assert axe() == []


def test_a_half_typed_card_outlasts_a_look_at_another_stage(host):
    page = host(CombatTable(Scenario(blockers=["Crab 1/1"])))
    box = page.get_by_label("A card, written out")
    page.get_by_text("Type, paste or look up a card").click()
    box.fill(ORACLE)
    for stage in ("Tricks", "Block"):
        press(page, stage)
        expect(box).to_have_count(0)
    press(page, "Edit")
    expect(box).to_have_value(ORACLE)
    press(page, "Add for the attacker")
    expect(card(page, "a1")).to_be_visible()
    press(page, "Block")
    expect(box).to_have_count(0)
    press(page, "Edit")
    expect(box).to_have_value("")
