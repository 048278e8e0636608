"""Chromium and Firefox, a real JupyterLab, and a bare page that hosts a widget without Jupyter."""

import os
import re
import shutil
import subprocess
import sys
import time
from base64 import b64decode
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from nbformat import write
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect, sync_playwright

from tests.site.firefox import open_firefox

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=30_000)


def find_browser(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{names[0]} is not on PATH")
    return path


@contextmanager
def open_chromium():
    path = find_browser(*BROWSERS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=QUIET) as browser:
        yield browser


@pytest.fixture(scope="session")
def chromium():
    with open_chromium() as browser:
        yield browser


@pytest.fixture
def firefox(tmp_path):
    with open_firefox(find_browser("firefox-esr", "firefox"), tmp_path) as tab:
        yield tab


@pytest.fixture
def page(chromium):
    """A fresh page, which may use the clipboard."""
    permissions = ["clipboard-read", "clipboard-write"]
    with chromium.new_context(viewport={"width": 1100, "height": 1400}, permissions=permissions) as context:
        yield context.new_page()


HOST = """async ([script, html]) => {
  const listeners = {};
  let queue = Promise.resolve();
  const model = {
    get: () => html,
    on: (event, listener) => (listeners[event] = listener),
    send(message, _, buffers = []) {
      queue = queue.then(async () => {
        for (const reply of await toPython(message, buffers.map((each) => new Uint8Array(each).toBase64()))) {
          if (typeof reply === "string") { html = reply; listeners["change:html"](); }
          else listeners["msg:custom"](reply);
        }
      });
    },
  };
  const module = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  module.default.render({ model, el: document.querySelector("main > div") });
}"""


def show_html(page, html, dark=False):
    """Put HTML in an otherwise empty page. The page is answered inside the browser; nothing is fetched."""
    theme = 'data-jp-theme-light="false" style="background: #111"' if dark else ""
    body = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title><body {theme}><main>{html}</main>'
    page.route("http://localhost/", lambda route: route.fulfill(body=body, content_type="text/html"))
    page.goto("http://localhost/")


def host_panel(page, panel, dark=False):
    """Run a widget's real script against its real Python object. One widget to a page."""
    replies = []

    def to_python(message, buffers):
        replies.clear()
        panel._handle_custom_msg(message, [memoryview(b64decode(buffer)) for buffer in buffers])
        return replies

    panel.send = replies.append
    panel.observe(lambda change: replies.append(change.new), "html")
    page.expose_function("toPython", to_python)
    show_html(page, f"<style>{panel._css}</style><div></div>", dark)
    page.evaluate(HOST, [str(panel._esm), panel.html])
    return page


@pytest.fixture
def host(page):
    """`host(panel, dark=False)` shows a widget and returns the page."""
    return lambda panel, dark=False: host_panel(page, panel, dark)


@pytest.fixture
def settle(page):
    """`settle()` waits until Python has answered every action so far."""
    return lambda: expect(page.locator("[aria-busy=true]:has(> .combatlab)")).to_have_count(0)


class Lab:
    """`combatlab` running in a folder of its own, with Jupyter's settings and data kept there too."""

    def __init__(self, folder: Path):
        self.notebooks = folder / "combatlab-notebooks"
        self.log = folder / "log.txt"
        places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        command = [sys.executable, "-c", "from protocol.cli import main; main()", "--no-browser"]
        with self.log.open("wb") as log:
            environment = os.environ | {place: str(folder / place) for place in places}
            self.process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)

    @cached_property
    def address(self):
        """As the command prints it."""
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            if found := re.search(r"Combat Lab is at (\S+)\s", self.log.read_text(encoding="utf-8")):
                return found[1]
            time.sleep(0.2)
        pytest.fail(f"JupyterLab did not start:\n{self.log.read_text(encoding='utf-8')}")

    def open(self, page, notebook="tour.ipynb"):
        """Open a notebook alone, and wait for its kernel."""
        page.goto(self.address.replace("tour.ipynb", notebook) + "&reset")
        expect(page.locator("#jp-bottom-panel")).to_contain_text("| Idle", timeout=120_000)

    def run(self, page, notebook="tour.ipynb", *, cells=()):
        """Open a notebook, first writing it if `cells` gives its code, and run all of it."""
        if cells:
            kernel = {"name": "python3", "display_name": "Python 3"}
            metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
            assert self.address
            write(new_notebook(cells=list(map(new_code_cell, cells)), metadata=metadata), self.notebooks / notebook)
        self.open(page, notebook)
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu [data-command='runmenu:run-all']").click()
        expect(page.locator("[data-lm-suppress-shortcuts] > .combatlab").first).to_be_attached(timeout=120_000)

    def stop(self):
        self.process.terminate()
        self.process.wait(60)


@pytest.fixture(scope="session")
def lab(chromium, tmp_path_factory):
    started = Lab(tmp_path_factory.mktemp("lab"))
    yield started
    started.stop()


@pytest.fixture
def axe(page):
    """`axe()` lists the page's serious accessibility faults, within a CSS selector if one is given."""

    def faults(within=None):
        violations = Axe().run(page, context=within).response["violations"]
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        return [f"{each['id']}: {node['html']} {node['failureSummary']}" for each in serious for node in each["nodes"]]

    return faults
