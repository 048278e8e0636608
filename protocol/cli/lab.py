"""`combatlab lab`: JupyterLab on working copies of the notebooks."""

# mypy: allow-untyped-calls

import argparse
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from typing import Any

import nbformat
import zmq
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from nbformat.sign import NotebookNotary

from protocol.errors import BadInput
from protocol.files import save_text
from protocol.ui.markup import STYLE_ELEMENT, STYLES, style_element
from protocol.ui.play_button import play_button

FIRST_NOTEBOOK = "tour.ipynb"

_PACKAGE = Path(__file__).parents[1]
_WIDGET = "application/vnd.jupyter.widget-view+json"
_MANUAL_LINK = re.compile(r"\[([^]]+)\]\(\.\./(docs/[^)#]+)[^)]*\)")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dir",
        type=Path,
        default=Path("combatlab-notebooks"),
        help="where to keep the working copies (default: ./%(default)s); a file that is there is never replaced",
    )
    parser.add_argument("--port", type=int, default=8888, help="the first port to try (default: %(default)s)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> int:
    from jupyterlab.labapp import LabApp
    from traitlets.config import Config

    if not 0 <= arguments.port < 2**16:
        raise BadInput(f"--port: {arguments.port} is not between 0 and 65535")
    folder, token, page = arguments.dir.resolve(), token_hex(24), f"lab/tree/{FIRST_NOTEBOOK}"
    copy_notebooks(folder)
    settings: dict[str, Any] = {
        "ServerApp": {
            "ip": "127.0.0.1",
            "port": arguments.port,
            "root_dir": str(folder),
            "open_browser": not arguments.no_browser,
            "allow_root": True,
            "answer_yes": True,
            "contents_manager_class": _Files,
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
    print(f"Combat Lab is at {server.connection_url}{page}?token={token}")
    print("Press Ctrl+C to stop it.", flush=True)
    server.start()
    return 0


def _without_news(_: object, page: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab's question about its news would cover a corner of the table."""
    return page | {"disabledExtensions": [*page["disabledExtensions"], "@jupyterlab/apputils-extension:announcements"]}


class _Files(AsyncLargeFileManager):
    """A widget saved before this start has lost its kernel. It opens as a picture with the button, not as an error."""

    _started = datetime.now(UTC)

    async def get(self, *arguments: Any, **options: Any) -> Any:
        file = await super().get(*arguments, **options)
        if file["type"] == "notebook" and file["content"] and file["last_modified"] < self._started:
            for cell in file["content"].cells:
                for output in cell.get("outputs", ()):
                    if "text/html" in (shown := output.get("data", {})) and shown.pop(_WIDGET, None):
                        shown["text/html"] = f"{play_button(cell.source)}{shown['text/html']}"
        return file


def copy_notebooks(folder: Path) -> None:
    """Give `folder` whichever notebooks, and files beside them, it lacks."""
    in_wheel = _PACKAGE / "notebooks"
    originals = in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "notebooks"
    folder.mkdir(parents=True, exist_ok=True)
    for original in originals.iterdir():
        copy = folder / original.name
        if copy.exists() or not original.is_file():
            continue
        if original.suffix == ".ipynb":
            notebook = working_copy(nbformat.read(original, as_version=4))
            save_text(copy, nbformat.writes(notebook))
            with NotebookNotary() as notary:  # JupyterLab strips the styles from outputs that it does not trust
                notary.sign(notebook)
        else:
            shutil.copyfile(original, copy)


def working_copy(notebook: Any) -> Any:
    """The notebook with the stylesheet put back in its pictures, and a button on each picture of a widget.

    The manual is not beside a copy, so a link to one of its pages becomes that page's name.
    """
    style = style_element((*STYLES, *sorted(set((_PACKAGE / "ui").rglob("*.css")).difference(STYLES))))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _MANUAL_LINK.sub(r"\1 (`\2` in the repository)", cell.source)
        for output in cell.get("outputs", ()):
            if html := output.get("data", {}).get("text/html"):
                play = play_button(cell.source) if output.metadata.get("widget") else ""
                output.data["text/html"] = f"{play}{STYLE_ELEMENT.sub(lambda _: style, html)}"
    return notebook
