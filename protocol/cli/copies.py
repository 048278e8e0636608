"""The user's copies of the notebooks. One that was never edited follows ours; an edited one is never touched.

To tell them apart, a hidden file in the folder records a fingerprint of each copy as it was made.
"""

# mypy: allow-untyped-calls

import json
import re
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

import nbformat
from nbformat.sign import NotebookNotary
from pydantic import BaseModel, ValidationError

from protocol.files import save_text
from protocol.ui.markup import STYLE_ELEMENT, STYLES, style_element

RECORD = ".combatlab-copies.json"

_PACKAGE = Path(__file__).parents[1]
_FIRST_RELEASE = Path(__file__).with_name("first_copies.json")  # it left no record in the folder
_MANUAL_LINK = re.compile(r"\[([^]]+)\]\(\.\./(docs/[^)#]+)[^)]*\)")
_SET_BY_JUPYTER = {"kernelspec", "language_info", "trusted", "collapsed", "scrolled", "execution"}


class Made(BaseModel):
    """A copy as it was made."""

    fingerprint: str
    """Of the parts that a user edits."""
    edition: str
    """A digest of the whole file, pictures included."""


class Record(BaseModel):
    version: Literal[1] = 1
    copies: dict[str, Made]


def copy_notebooks(folder: Path) -> list[str]:
    """Bring the notebooks in `folder`, and the files beside them, up to date. Returns the edited ones left behind."""
    folder.mkdir(parents=True, exist_ok=True)
    record, left_behind = _read_record(folder), []
    before = record.model_copy(deep=True)
    for original in _originals():
        copy, text = folder / original.name, _copy_of(original)
        made = record.copies.get(copy.name)
        newest = Made(fingerprint=_fingerprint(copy.name, text.encode()), edition=_digest(text.encode()))
        if copy.exists():
            if made == newest:
                continue
            unedited = {newest.fingerprint, made.fingerprint if made else None}
            if not copy.is_file() or _fingerprint(copy.name, copy.read_bytes()) not in unedited:
                left_behind.append(copy.name)
                continue
        save_text(copy, text, overwrite=True)
        if copy.suffix == ".ipynb":
            with NotebookNotary() as notary:  # JupyterLab strips the styles from outputs that it does not trust
                notary.sign(nbformat.reads(text, as_version=4))
        record.copies[copy.name] = newest
    if record != before:
        save_text(folder / RECORD, record.model_dump_json(indent=1), overwrite=True)
    return left_behind


def working_copy(notebook: Any) -> Any:
    """The notebook with the stylesheet put back in its pictures.

    The manual is not beside a copy, so a link to one of its pages becomes that page's name.
    """
    style = style_element((*STYLES, *sorted(set((_PACKAGE / "ui").rglob("*.css")).difference(STYLES))))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _MANUAL_LINK.sub(r"\1 (`\2` in the repository)", cell.source)
        for output in cell.get("outputs", ()):
            if html := output.get("data", {}).get("text/html"):
                output.data["text/html"] = STYLE_ELEMENT.sub(lambda _: style, html)
    return notebook


def _originals() -> list[Path]:
    in_wheel = _PACKAGE / "notebooks"
    return sorted((in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "notebooks").glob("[!.]*.*"))


def _copy_of(original: Path) -> str:
    text = original.read_text(encoding="utf-8")
    return nbformat.writes(working_copy(nbformat.reads(text, as_version=4))) if original.suffix == ".ipynb" else text


def _read_record(folder: Path) -> Record:
    """A lost or damaged record is harmless: a copy that it would have vouched for counts as edited."""
    try:
        return Record.model_validate_json((folder / RECORD).read_bytes())
    except FileNotFoundError, ValidationError:
        return Record.model_validate_json(_FIRST_RELEASE.read_bytes())


def _fingerprint(name: str, data: bytes) -> str:
    """Opening, running and saving a notebook leaves this as it was. Any other change does not."""
    if not name.endswith(".ipynb"):
        return _digest(data)
    try:
        notebook = json.loads(data)
        cells = [
            [cell["cell_type"], "".join(cell["source"]), _users_part(cell["metadata"]), cell.get("attachments") or {}]
            for cell in notebook["cells"]
            if cell["source"]  # Shift+Enter in the last cell adds an empty one
        ]
        return _digest(json.dumps([_users_part(notebook["metadata"]), cells], sort_keys=True).encode())
    except ValueError, LookupError, TypeError, AttributeError:  # no longer a notebook, so certainly edited
        return _digest(data)


def _users_part(metadata: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in metadata.items() if key not in _SET_BY_JUPYTER}


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:24]
