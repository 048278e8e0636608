"""The button over a widget's picture in JupyterLab, which makes it live."""

import ast
import builtins
import json

from protocol.ui.markup import Markup, tag

# JupyterLab draws a notebook a moment before it has a kernel, and a cell run in that moment only loses its picture.
_WAKING = "@keyframes combatlab-waking { from, to { opacity: .45; pointer-events: none } }"


def play_button(code: str) -> Markup:
    """Running the cells above would reset their widgets, so that is done only for code that needs them."""
    alone = _stands_alone(code)
    commands = ["notebook:run-cell"] if alone else ["notebook:run-all-above", "notebook:run-cell"]
    button = tag(
        "button.button.primary",
        "▶ Make it live",
        data_commandlinker_command="apputils:run-all-enabled",
        data_commandlinker_args=json.dumps({"commands": commands}),
        style="animation: combatlab-waking 1.5s",
    )
    words = "This is a picture. The button runs its cell" + ("." if alone else ", and any above it afresh.")
    row = tag("p.row", button, tag("span.muted", words))
    return tag("div.combatlab", tag("style", _WAKING), row, style="margin-bottom: 8px")


def _stands_alone(code: str) -> bool:
    """Whether it defines every name that it uses."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:
        return False
    names = [node for node in nodes if isinstance(node, ast.Name)]
    defined = {each.id for each in names if isinstance(each.ctx, ast.Store)}
    defined |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    return all(each.id in defined or hasattr(builtins, each.id) for each in names)
