"""What a reader does on a page, for the browser tests and the benchmark."""

import json

from playwright.sync_api import expect

STARTUP_MS = 180_000
MARKUP = "<img src=x onerror=alert(1)>"


def wait_until_live(page):
    page.wait_for_selector(".notebook:is([data-state=live], [data-state=failed])", timeout=STARTUP_MS)
    assert page.get_attribute(".notebook", "data-state") == "live", page.inner_text(".live-status")


def make_live(page, address):
    page.goto(address)
    page.get_by_role("button", name="Run this page").click()
    wait_until_live(page)


def edit(page, source):
    cell = page.locator(".cell:not(.hide-input)").first
    cell.get_by_role("textbox").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(source)
    page.keyboard.press("Shift+Enter")
    return cell.locator(".outputs")


def run_in_jupyterlite(page):
    """From a page of the site, open its notebook in JupyterLite and run all of it."""
    page.get_by_role("link", name="Open in JupyterLite").click()
    page.wait_for_selector(
        ".jp-KernelStatus-success, .jp-Notebook-ExecutionIndicator[data-status=idle]", timeout=STARTUP_MS
    )
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu [data-command='runmenu:run-all']").click()


def card(within, id):
    return within.locator(f"[data-action][data-key={id}]:not(.vacancy)")


def response_of(widget):
    """The wire message that a widget shows, once Python has answered."""
    expect(widget).to_have_attribute("aria-busy", "false")
    return json.loads(widget.get_by_role("group", name="Response", exact=True).inner_text())
