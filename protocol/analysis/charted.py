"""What sets, cards and their figures offer to a notebook: a picture, and rows for a data frame."""

from collections.abc import Iterator, Sequence
from typing import Any

Row = Sequence[object]


class Charted:
    """Shown as one of the workbench's pictures where HTML is possible."""

    def _repr_html_(self) -> str:
        from protocol.ui.workbench.report import picture

        return picture(self)


class Table:
    """Figures in rows. One that is not known is None."""

    def table(self) -> Iterator[Row]:
        """The rows, with a header first."""
        raise NotImplementedError

    def records(self) -> list[dict[str, Any]]:
        """A dict for each row, as `pandas.DataFrame` and `polars.DataFrame` take them."""
        header, *rows = self.table()
        return [dict(zip(map(str, header), row, strict=True)) for row in rows]


def in_percent(share: float | None) -> float | None:
    """A share as tables give it."""
    return None if share is None else round(100 * share, 1)
