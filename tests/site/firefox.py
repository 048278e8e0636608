"""The system's own Firefox, over WebDriver BiDi. Playwright sends commands that only newer builds than the ESR know."""

import json
import re
import subprocess
import time
from contextlib import closing, contextmanager
from itertools import count

from websocket import create_connection

from tests.site.driving import STARTUP_MS


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, count(1)
        self.errors = []
        """The page's uncaught exceptions."""
        self._ask("session.new", capabilities={})
        self._ask("session.subscribe", events=["log.entryAdded"])
        self._context = self._ask("browsingContext.create", type="tab")["context"]

    def goto(self, url):
        self._ask("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def wait_for(self, selector, text=""):
        """Until the element is visible and has the text."""
        shown = f"(e => e?.checkVisibility() ? e.innerText : null)(document.querySelector({json.dumps(selector)}))"
        deadline = time.monotonic() + STARTUP_MS / 1000
        while (found := self._evaluate(shown).get("value")) is None or text not in found:
            assert time.monotonic() < deadline, f"{selector} shows {found!r}"
            time.sleep(0.1)

    def click(self, selector):
        find = f"(e => (e.scrollIntoView({{ block: 'center' }}), e))(document.querySelector({json.dumps(selector)}))"
        origin = {"type": "element", "element": {"sharedId": self._evaluate(find)["sharedId"]}}
        steps = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        steps += [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        mouse = {"type": "pointer", "id": "mouse", "actions": steps}
        self._ask("input.performActions", context=self._context, actions=[mouse])

    def _evaluate(self, script):
        reply = self._ask("script.evaluate", expression=script, target={"context": self._context}, awaitPromise=False)
        assert reply["type"] == "success", reply
        return reply["result"]

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv()))["type"] == "event":
            if message["params"]["type"] == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


@contextmanager
def open_firefox(program, profile):
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            socket = create_connection(f"{address}/session", timeout=STARTUP_MS / 1000, suppress_origin=True)
            with closing(socket):
                yield Tab(socket)
        finally:
            process.terminate()
