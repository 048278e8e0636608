"""A page as a notebook to take away. `assets/takeaway.js` adds the reader's work to it."""

# mypy: allow-untyped-calls

import json
import re
from copy import deepcopy
from pathlib import Path
from typing import Any

import jupytext
import nbformat
from bs4 import BeautifulSoup, Tag
from mkdocs.structure.pages import Page
from nbformat.v4 import new_markdown_cell, new_output

from protocol.cli.copies import working_copy
from sitebuild.cache import ROOT

THIS_SITE = "&lt;this site&gt;/"  # where the build is not told the address, the reader's browser fills it in

HOW_TO_RUN = """**To run this notebook** you need Combat Lab, whose Python package is `protocol`. Download
[{wheel}]({site}runtime/{wheel}) from the site. Then, on Python 3.14 or later and in the folder that holds both files:

```sh
pip install {wheel}
jupyter lab
```"""


def notebook_name(page: Page) -> str:
    return f"{page.file.name}.ipynb"


def notebook_of(page: Page, soup: BeautifulSoup) -> Any:
    """The notebook behind a page. Each cell in `soup` gets its id, under which the reader's work is kept."""
    path = Path(str(page.file.abs_src_path))
    notebook = jupytext.read(path)
    notebook.cells = [cell for cell in notebook.cells if cell.cell_type != "raw"]  # a Markdown page's front matter
    if path.suffix == ".md":
        for number, cell in enumerate(notebook.cells):
            cell.id = str(number)  # not random: it has to be the same in the next build
            if cell.cell_type == "markdown":  # its links as a notebook's would be
                cell.source = re.sub(r"\]\((?=[\w-]+\.md)", "](../docs/", cell.source).replace("](../notebooks/", "](")
    code = (cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip())
    for cell, element in zip(code, soup.select(".cell:has(> .source)"), strict=True):
        element["data-cell"] = cell.id
        if path.suffix == ".md":
            cell.outputs = list(map(_output, element.select(".output")))
        if "hide-input" in cell.metadata.get("tags", ()):
            cell.metadata.jupyter = {"source_hidden": True}
    return working_copy(notebook)


def _output(element: Tag) -> Any:
    """Markdown stores no outputs, so they are read back from the page."""
    if element.name == "pre":
        return new_output("stream", text=element.get_text())
    html = "".join(str(child) for child in element.children if not (isinstance(child, Tag) and child.get("data-live")))
    return new_output("display_data", {"text/html": html}, metadata={"widget": "widget" in element["class"]})


def for_jupyterlite(notebook: Any) -> bytes:
    """With no server to check a signature, JupyterLite goes by the mark that a server would leave on each cell."""
    trusted = deepcopy(notebook)
    for cell in trusted.cells:
        if cell.cell_type == "code":
            cell.metadata.trusted = True
    return json.dumps(trusted).encode()  # nbformat would strip the marks


def for_download(notebook: Any, site_url: str | None, wheel: str) -> bytes:
    site, download = site_url or THIS_SITE, deepcopy(notebook)
    note = HOW_TO_RUN.format(site=site, wheel=wheel)
    for path in sorted((ROOT / "notebooks").glob("[!.]*.*")):
        if any(f'"{path.name}"' in cell.source for cell in notebook.cells if cell.cell_type == "code"):
            note += f"\n\nIt also reads [{path.name}]({site}notebooks/{path.name}), which goes in the same folder."
    download.cells.insert(0, new_markdown_cell(note, id="how-to-run"))
    return str(nbformat.writes(download)).encode()
