"""The site in Chromium, against JupyterLite opening the same notebook from the same server on loopback.

The clock starts at the click on "Run this page" or "Open in JupyterLite", before which nothing of Python has been
fetched. It stops when the page's widget has answered a click on a card. In JupyterLite the script chooses "Run All
Cells" as soon as the kernel is ready. Cold is a new browser profile, and warm a second visit with it. The two take
turns, and each figure is a median. A repaint runs from a click to the frame after Python's answer.
"""

import shutil
from collections import defaultdict
from itertools import cycle, islice, product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from protocol import Scenario
from protocol.ui.share import share_link
from tests.benchmarks.text import boards_with_text
from tests.benchmarks.timing import Row, shown, spread, timed
from tests.browser.conftest import BROWSERS, QUIET, open_chromium
from tests.site.driving import STARTUP_MS, card, run_in_jupyterlite, wait_until_live
from tests.site.serving import Handler, build_site, serve

ROUNDS = 3

REPAINT = """(source) => new Promise((resolve) => {
  const [widget, start] = [source.closest(".mounted"), performance.now()];
  new MutationObserver((_, observer) => {
    if (widget.ariaBusy === "true") return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
  }).observe(widget, { attributeFilter: ["aria-busy"] });
  source.click();
})"""


class Counting(Handler):
    sent = 0

    def copyfile(self, source, destination):
        super().copyfile(source, destination)
        Counting.sent += source.tell()


def run_in_place(page):
    page.get_by_role("button", name="Run this page").click()


def first_reply(page, start):
    start(page)
    page.wait_for_function("document.querySelector('[data-lm-suppress-shortcuts] [data-key=b2]')", timeout=STARTUP_MS)
    page.evaluate("document.querySelector('[data-lm-suppress-shortcuts] [data-key=b2]').click()")
    page.wait_for_function("document.querySelector('[data-lm-suppress-shortcuts][aria-busy=false]')")


def start_ups(browser, site):
    seconds, sizes = defaultdict(list), {}
    for start in [run_in_place, run_in_jupyterlite] * ROUNDS:
        # A profile on disk: the memory cache of a private one keeps no large file.
        with TemporaryDirectory() as profile, open_profile(browser, profile) as context:
            for visit in ("cold", "warm"):
                with context.new_page() as page:
                    page.goto(site, wait_until="networkidle")
                    Counting.sent = 0
                    seconds[start, visit].append(timed(first_reply, page, start)[0])
                    sizes[start, visit] = Counting.sent
    for visit in ("cold", "warm"):
        ours, theirs = median(seconds[run_in_place, visit]), median(seconds[run_in_jupyterlite, visit])
        what = f"From the click to a widget's first reply, {visit}"
        yield Row(what, f"{shown(ours)} ({theirs / ours:.1f}x)", f"JupyterLite: {shown(theirs)}")
    ours, theirs = (f"{sizes[start, 'cold'] / 1e6:.1f} MB" for start in (run_in_place, run_in_jupyterlite))
    yield Row("Fetched after the click, cold, from a host that does not compress", ours, f"JupyterLite: {theirs}")


def open_profile(browser, folder):
    path = next(filter(None, map(shutil.which, BROWSERS)))
    return browser.browser_type.launch_persistent_context(folder, executable_path=path, args=QUIET)


def clicks_on(browser, site, board):
    """Each blocker is sent at each attacker in turn."""
    with browser.new_page() as page:
        page.goto(share_link(board, site + "playground/"))
        wait_until_live(page)
        pairs = islice(cycle(product(board.blockers, board.attackers)), 24)
        return [card(page, creature.id).first.evaluate(REPAINT) for pair in pairs for creature in pair]


def repaints(browser, site):
    for size in (3, 12):
        attackers = [f"{2 + n % 4}/{2 + n % 3} {('trample', 'menace', 'first strike')[n % 3]}" for n in range(size)]
        board = Scenario(attackers, [f"{1 + n % 3}/{1 + n % 5}" for n in range(size)])
        yield Row(f"A click on a live board, {size} a side", spread(clicks_on(browser, site, board)))
    boards = [board.replace(blocks={}, tricks=(), splits={}) for board in boards_with_text(40) if board.blockers][:10]
    seconds = [click for board in boards for click in clicks_on(browser, site, board)]
    yield Row("A click on a live board with card text", spread(seconds))


def run():
    with TemporaryDirectory() as folder:
        build_site(Path(folder)).check_returncode()
        with serve(folder, Counting) as site, open_chromium() as browser:
            yield from start_ups(browser, site)
            yield from repaints(browser, site)
