"""The few names that ipywidgets and our notebooks take from IPython, which would take seconds to load."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any


@dataclass
class HTML:
    data: str

    def _repr_html_(self) -> str:
        return self.data


@dataclass
class Markdown:
    data: str

    def __repr__(self) -> str:
        return self.data


def stand_in(display: Callable[..., None], clear_output: Callable[..., None]) -> None:
    shown = {"display": display, "clear_output": clear_output, "HTML": HTML, "SVG": HTML, "Markdown": Markdown}
    modules: dict[str, dict[str, Any]] = {
        "IPython": {"get_ipython": lambda: None},
        "IPython.core": {},
        "IPython.core.interactiveshell": {"InteractiveShell": object},
        "IPython.display": shown,
    }
    for name, contents in modules.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(contents)
