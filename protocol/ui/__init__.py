"""Pictures and widgets. They draw what the other packages decide.

Each widget is imported when it is first asked for, so that a picture does not pay for anywidget.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "AttackPuzzle": "puzzles",
    "BlockBuilder": "block_builder",
    "BlockPuzzle": "puzzles",
    "CombatTable": "combat_table",
    "DamageSplitter": "damage_splitter",
    "Frontier": "frontier",
    "Replay": "replay",
    "Workbench": "workbench",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
