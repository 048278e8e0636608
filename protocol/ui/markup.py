"""HTML and SVG, written so that text stays text: whatever is not already `Markup` is escaped."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from markupsafe import Markup as Markup
from markupsafe import escape

from protocol.errors import BadInput, quoted

STYLES = tuple(Path(__file__).with_name(name) for name in ("base.css", "board.css"))
STYLE_ELEMENT = re.compile("<style data-combatlab>.*?</style>")
"""Finds the stylesheet in a still picture, for a page that would rather have it once."""


def join(*children: object) -> Markup:
    """Children one after another. Iterables are flattened, and None and False are left out."""
    return Markup(_joined(children))


def _joined(children: Iterable[object]) -> str:
    parts: list[str] = []
    for child in children:
        if isinstance(child, Markup):
            parts.append(child)
        elif child is not None and child is not False:
            parts.append(
                _joined(child) if isinstance(child, Iterable) and not isinstance(child, str) else escape(child)
            )
    return "".join(parts)


def tag(selector: str, /, *children: object, **attributes: object) -> Markup:
    """An element. `selector` is its name and classes, and is never a user's text.

    An attribute's underscores become hyphens. None and False leave it out, except that ARIA spells out booleans.

        >>> tag("p.note", "1 < 2", data_rule="510.1a")
        Markup('<p class="note" data-rule="510.1a">1 &lt; 2</p>')
    """
    name, _, classes = selector.partition(".")
    opening = f'{name} class="{classes.replace(".", " ").strip()}"' if classes else name
    for key, value in attributes.items():
        if isinstance(value, bool) and key.startswith("aria"):
            value = str(value).lower()
        if value is not None and value is not False:
            opening += f" {key.rstrip('_').replace('_', '-')}" + ("" if value is True else f'="{escape(value)}"')
    return Markup(f"<{opening}>" if name == "input" else f"<{opening}>{_joined(children)}</{name}>")


def copy_button(label: str, text: str, **attributes: object) -> Markup:
    return tag("button.button", label, type="button", data_copy=text, **attributes)


def menu(label: str, on_change: str, options: dict[str, str], chosen: str) -> Markup:
    choices = (tag("option", text, value=value, selected=value == chosen) for value, text in options.items())
    return tag("label", label, tag("select", choices, data_action=on_change))


def whole_number(typed: str, what: str) -> int:
    """What was typed into a number field."""
    if not re.fullmatch("[+-]?[0-9]{1,10}", typed.strip()):
        raise BadInput(f"{what.capitalize()}: {quoted(typed)} is not a whole number of up to 10 digits")
    return int(typed)


@cache
def stylesheet(files: tuple[Path, ...] = STYLES) -> str:
    """CSS files as one line, confined to our frames with the weight of an id, which no theme's rules outweigh."""
    css = " ".join(file.read_text(encoding="utf-8") for file in files)
    return f":is(.combatlab, #combatlab) {{ {' '.join(re.sub(r'(?s)/[*].*?[*]/', '', css).split())} }}"


def style_element(files: tuple[Path, ...]) -> Markup:
    return tag("style", Markup(stylesheet(files)), data_combatlab=True)


def frame(*children: object) -> Markup:
    """The outermost element of a picture or a widget. MathJax is told to leave the dollars in a name alone."""
    return tag("div.combatlab.mathjax_ignore.tex2jax_ignore", children)


def still(*children: object, styles: tuple[Path, ...] = STYLES) -> str:
    """A picture that needs nothing else: no script, and its own stylesheet."""
    return str(style_element(styles) + frame(children))
