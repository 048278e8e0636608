"""Run notebooks and store their outputs for nbval: `python -m tests.refresh [NOTEBOOK...]`.

What would differ from run to run is left out, and so are work saved in a widget and the stylesheet, which
`combatlab lab` puts back.
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from protocol.ui.markup import STYLE_ELEMENT

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
    NotebookClient(notebook, kernel_name="python3", **options).execute(cwd=path.parent)
    notebook.metadata.update(METADATA)
    for cell in notebook.cells:
        cell.metadata.pop("combatlab", None)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", ()) if "data" in output):
        if output.data.pop("application/vnd.jupyter.widget-view+json", None):
            output.metadata = {"widget": True}
        if "text/html" in output.data:
            output.data["text/html"] = STYLE_ELEMENT.sub("<style data-combatlab></style>", output.data["text/html"])
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sorted(Path(__file__).parents[1].glob("notebooks/*.ipynb"))):
        print(path)
        refresh(path)
