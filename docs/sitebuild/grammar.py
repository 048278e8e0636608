"""The tables of what card text can be read, from the grammar's own templates."""

import re
from collections.abc import Iterator
from html import escape

from protocol.text.grammar.keywords import IDLE
from protocol.text.matcher import GRAMMAR, Symbol

_BLANK = re.compile("&lt;([a-z ]+)&gt;")


def grammar() -> Iterator[str]:
    """From whole lines down to single words, each blank a link to what fills it."""
    names = ["line", "spell"]
    for name in names:
        symbol = GRAMMAR[name]
        templates = [template for template in symbol.rules if template] if isinstance(symbol, Symbol) else []
        names += dict.fromkeys(
            blank for template in templates for blank in _BLANK.findall(escape(template)) if blank not in names
        )
        rows = "".join(f"<li>{_BLANK.sub(_link, escape(template))}</li>" for template in templates)
        yield f'<p id="{_anchor(name)}"><strong>{name}</strong>: {escape(symbol.about)}.</p><ul>{rows}</ul>'


def idle_keywords() -> Iterator[str]:
    yield f"{', '.join(IDLE).capitalize()}."


def _link(blank: re.Match[str]) -> str:
    return f'<a href="#{_anchor(blank[1])}"><em>{blank[1]}</em></a>'


def _anchor(name: str) -> str:
    return name.replace(" ", "-")
