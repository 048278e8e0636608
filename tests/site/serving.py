"""The site, built from the working tree and served as a static host would serve it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

ROOT = Path(__file__).parents[2]
SUB_PATH = "/team/combat-lab/"
NOTEBOOK_PAGES = ["", "playground/", *(f"notebooks/{path.stem}/" for path in sorted(ROOT.glob("notebooks/*.ipynb")))]


def build_site(folder, config=ROOT / "mkdocs.yml"):
    """Run `mkdocs build --strict`. It reuses each step whose inputs are unchanged, so a second build is quick."""
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Building the site needs npm")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--config-file", config, "--site-dir", folder]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", errors="replace")


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(SUB_PATH)) if path.startswith(SUB_PATH) else ""

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=600")  # as GitHub Pages does
        super().end_headers()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """A browser may hang up at any time."""


@contextmanager
def serve(folder, handler=Handler):
    """Serve a folder on loopback, under `SUB_PATH` and nowhere else, and give its address."""
    with Server(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()
