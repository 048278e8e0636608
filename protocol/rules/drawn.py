"""Objects that draw themselves in a notebook."""

from typing import Any


class Drawn:
    """Shown as a picture where HTML is possible, and otherwise as its `str`."""

    def _repr_html_(self) -> str:
        from protocol.ui.pictures import picture

        return picture(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))
