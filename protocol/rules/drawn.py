"""Objects that draw themselves in a notebook."""


class Drawn:
    """Shown as a picture where HTML is possible, and otherwise as its `str`."""

    def _repr_html_(self) -> str:
        from protocol.ui.pictures import picture

        return picture(self)

    def __repr__(self) -> str:
        return str(self)
