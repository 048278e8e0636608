"""The playground's links: each opens its own board, and never shows another."""

import re

import pytest
from playwright.sync_api import expect

from protocol import Scenario
from protocol.ui.share import read_link, share_link
from tests.site.driving import MARKUP, STARTUP_MS, card, make_live, wait_until_live
from tests.site.serving import Handler, serve

SENT = Scenario(["Ogre 3/3 menace"], ["Heron 2/1", "Otter 2/2"], blocks={"Heron": "Ogre"})

pytestmark = pytest.mark.usefixtures("faults")


def table(page):
    return page.locator(".cell.shared")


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


def test_a_link_is_only_data_and_a_damaged_one_shows_no_board(page, site):
    link = share_link(Scenario([f"{MARKUP} 2/2"], ["1/1"]), site + "playground/")
    page.goto(link)
    wait_until_live(page)
    expect(card(page, "a1")).to_contain_text(MARKUP)
    page.goto(link[:-9])
    expect(page.locator(".link-message")).to_contain_text("cut short or damaged")
    expect(table(page)).to_be_hidden()
    assert page.url == link[:-9]
    page.get_by_role("button", name="Go on without the link").click()
    expect(card(page, "a1")).to_contain_text(MARKUP)
    expect(table(page)).to_be_visible()


@pytest.mark.parametrize("missing", ["package.bin", "live.js"])
def test_a_link_that_cannot_start_shows_no_other_board(page, site_folder, faults, missing):
    class Forgetful(Handler):
        def translate_path(self, path):
            return "" if path.endswith(missing) else super().translate_path(path)

    with serve(site_folder, Forgetful) as address:
        page.goto(share_link(SENT, address + "playground/"))
        if missing == "package.bin":
            expect(page.locator(".notebook")).to_have_attribute("data-state", "failed")
        expect(page.get_by_text("The board in this link shows here")).to_be_visible()
        expect(table(page)).to_be_hidden()
    faults[:] = [fault for fault in faults if not fault.endswith(missing)]


def test_a_link_to_a_heading_leaves_the_board_in_the_address(page, site):
    page.goto(site + "playground/#what-a-link-holds")
    expect(table(page)).to_be_visible()
    page.goto(share_link(SENT, site + "playground/"))
    page.locator("#what-a-link-holds .headerlink").click()  # while Python is loading
    page.wait_for_url(lambda url: "#v1." in url)
    page.reload()
    wait_until_live(page)
    expect(card(page, "a1")).to_contain_text("Ogre")
    assert read_link(page.url) == SENT


def test_a_link_goes_to_jupyterlite_before_python_has_opened_it(page, site):
    page.route("**/worker.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.goto(share_link(SENT, site + "playground/"))
    page.wait_for_selector(".notebook[data-state=starting]")
    page.get_by_role("link", name="Open in JupyterLite").click()
    page.get_by_role("button", name="Make it live").click(timeout=STARTUP_MS)
    expect(page.locator(".jp-OutputArea")).to_contain_text("Ogre has menace", timeout=STARTUP_MS)


def test_firefox_goes_from_a_shared_link_to_a_verdict(firefox, site):
    firefox.goto(share_link(SENT, site + "playground/"))
    firefox.wait_for(".shared .verdict", "Ogre has menace and needs 2 or more blockers")
    firefox.click("[data-action][data-key=b2]")
    firefox.wait_for(".mounted[aria-busy=false]")
    firefox.click("[data-action][data-key=a1]")
    firefox.wait_for(".shared .verdict", "Legal block")

    firefox.goto(site + "credits/")
    firefox.goto(site + "playground/")
    firefox.wait_for(".mounted", "Otter")
    assert firefox.errors == []


def test_a_card_is_looked_up_from_the_browser(page, site, faults):
    heron = {"object": "card", "name": "Tide Heron", "type_line": "Creature — Bird", "power": "2", "toughness": "3"}
    page.context.route(
        "https://api.scryfall.com/**",
        lambda route: route.fulfill(json=heron, headers={"Access-Control-Allow-Origin": "*"}),
    )
    make_live(page, site + "playground/")
    page.get_by_role("button", name="Edit", exact=True).click()
    page.get_by_text("Type, paste or look up a card").click()
    page.get_by_label("A card, written out").fill("tide heron")
    page.get_by_role("button", name="Look up on Scryfall").click()
    expect(page.get_by_label("A card, written out")).to_have_value(re.compile("Creature — Bird\n2/3"))
    page.get_by_role("button", name="Add for the attacker").click()
    expect(card(page, "a3")).to_contain_text("Tide Heron")
    faults.remove("https://api.scryfall.com/cards/named?exact=tide+heron")
