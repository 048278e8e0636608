"""`combatlab lab`: JupyterLab on working copies of the notebooks."""

# mypy: allow-untyped-calls

import argparse
from pathlib import Path
from secrets import token_hex
from typing import Any

import zmq

from protocol.cli.copies import copy_notebooks
from protocol.errors import BadInput

FIRST_NOTEBOOK = "tour.ipynb"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dir",
        type=Path,
        default=Path("combatlab-notebooks"),
        help="where to keep the working copies (default: ./%(default)s); an edited copy is never replaced",
    )
    parser.add_argument("--port", type=int, default=8888, help="the first port to try (default: %(default)s)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> int:
    from jupyterlab.labapp import LabApp
    from traitlets.config import Config

    if not 0 <= arguments.port < 2**16:
        raise BadInput(f"--port: {arguments.port} is not between 0 and 65535")
    folder, token, page = arguments.dir.resolve(), token_hex(24), f"lab/tree/{FIRST_NOTEBOOK}"
    left_behind = copy_notebooks(folder)
    settings: dict[str, Any] = {
        "ServerApp": {
            "ip": "127.0.0.1",
            "port": arguments.port,
            "root_dir": str(folder),
            "open_browser": not arguments.no_browser,
            "allow_root": True,
            "answer_yes": True,
            "tornado_settings": {"page_config_hook": _without_news},
            "log_level": "ERROR",
        },
        "MappingKernelManager": {"transport_encryption": "auto" if zmq.has("curve") else "disabled"},
        "IdentityProvider": {"token": token},
        "LabApp": {
            "default_url": f"/{page}",
            "open_browser": not arguments.no_browser,
            "extension_manager": "readonly",
            "log_level": "ERROR",
        },
    }
    server = LabApp.initialize_server(config=Config(settings))
    print(f"Your notebooks are in {folder}")
    for name in left_behind:
        print(f"A newer {name} exists. Yours is edited, so it was kept: rename it and start again to have both.")
    print(f"Combat Lab is at {server.connection_url}{page}?token={token}")
    print("Press Ctrl+C to stop it.", flush=True)
    server.start()
    return 0


def _without_news(_: object, page: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab's question about its news would cover a corner of the table."""
    return page | {"disabledExtensions": [*page["disabledExtensions"], "@jupyterlab/apputils-extension:announcements"]}
