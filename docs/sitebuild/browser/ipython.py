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


class Signal:
    """From psygnal, which is slow to load too. anywidget wants it only to hear that a script was edited on disk."""

    def __init__(self, *_: type) -> None: ...
    def connect(self, _: object) -> None: ...
    def emit(self, *_: object) -> None: ...


def stand_in(display: Callable[..., None], clear_output: Callable[..., None]) -> None:
    shown = {"display": display, "clear_output": clear_output, "HTML": HTML, "SVG": HTML, "Markdown": Markdown}
    modules: dict[str, dict[str, Any]] = {
        "IPython": {"get_ipython": lambda: None},
        "IPython.core": {},
        "IPython.core.interactiveshell": {"InteractiveShell": object},
        "IPython.display": shown,
        "psygnal": {"Signal": Signal},
    }
    for name, contents in modules.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(contents)
