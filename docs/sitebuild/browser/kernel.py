"""A very small Jupyter kernel: it runs cells, shows their values, and carries widgets' messages."""

import ast
import io
import json
import linecache
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import comm
from comm.base_comm import BaseComm

from protocol.errors import CombatLabError

from . import ipython
from .rule_links import link_rules

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Kernel:
    """Each public method answers one kind of request from the page. `post` takes JSON and binary buffers."""

    def __init__(self, post: Callable[[str, list[bytes]], None], rules_url: str) -> None:
        self._post = post
        self._rules_url = rules_url
        self._explanations = json.loads(Path(__file__).with_name("rules.json").read_bytes())
        self._names: dict[str, Any] = {"__name__": "__main__", "display": self._display}
        self._runs = 0
        tell = self._tell

        class PageComm(BaseComm):
            def publish_msg(
                self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **_: Any
            ) -> None:
                tell(msg_type, buffers or (), id=self.comm_id, data=data)

        class Printer(io.TextIOBase):
            def write(self, text: str) -> int:
                tell("output", text=text)
                return len(text)

        self._printer: Any = Printer()
        comm.create_comm = PageComm
        ipython.stand_in(self._display, lambda wait=False: tell("clear"))

    def answer(self, request: str, buffers: Sequence[Any]) -> str:
        """Call the method that a request names. Whatever goes wrong is the answer, never an exception."""
        arguments = json.loads(request)
        if buffers:
            arguments["buffers"] = [memoryview(buffer.to_bytes()) for buffer in buffers]
        try:
            return json.dumps({"value": getattr(self, arguments.pop("method"))(**arguments)})
        except BaseException as error:  # a cell may call exit()
            return json.dumps({"error": _describe(error)})

    def run(self, source: str) -> None:
        """Run a cell, and show its last expression."""
        self._runs += 1
        name = f"<cell {self._runs}>"
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        tree = ast.parse(source, name)
        last = tree.body[-1] if tree.body and not source.rstrip().endswith(";") else None
        with redirect_stdout(self._printer), redirect_stderr(self._printer):
            if isinstance(last, ast.Expr):
                tree.body.pop()
            exec(compile(tree, name, "exec"), self._names)
            if isinstance(last, ast.Expr):
                value = eval(compile(ast.Expression(last.value), name, "eval"), self._names)
                if value is not None:
                    self._display(value)

    def deliver(self, id: str, data: Any, buffers: Sequence[memoryview] = ()) -> None:
        """Pass a message from a widget's script to its Python half."""
        comm.get_comm_manager().comms[id].handle_msg({"content": {"data": data}, "buffers": buffers})

    def explain(self, rule: str) -> str:
        return str(self._explanations.get(rule, ""))

    def open_board(self, fragment: str) -> None:
        """Put a share link's board on the playground's table."""
        from protocol.ui.share import read_link

        self._names["table"].lay_out(read_link(fragment))

    def share_board(self) -> str:
        """The fragment of a link to the board on the playground's table."""
        from protocol.ui.share import share_link

        return share_link(self._names["table"].scenario)

    def _display(self, *values: Any) -> None:
        for value in values:
            bundle = _mime_bundle(value)
            if WIDGET_VIEW in bundle:
                self._tell("output", widget=bundle[WIDGET_VIEW]["model_id"])
            elif html := bundle.get("text/html") or bundle.get("image/svg+xml"):
                self._tell("output", html=link_rules(html, self._explanations, self._rules_url))
            else:
                self._tell("output", text=f"{_as_text(value)}\n")

    def _tell(self, type: str, buffers: Sequence[Any] = (), **fields: Any) -> None:
        self._post(json.dumps({"type": type, **fields}), [bytes(buffer) for buffer in buffers])


def _mime_bundle(value: Any) -> dict[str, Any]:
    if hasattr(type(value), "_repr_mimebundle_"):
        bundle = value._repr_mimebundle_()
        return dict(bundle[0] if isinstance(bundle, tuple) else bundle or {})
    methods = {"text/html": "_repr_html_", "image/svg+xml": "_repr_svg_"}
    return {mime: getattr(value, method)() for mime, method in methods.items() if hasattr(type(value), method)}


def _as_text(value: Any) -> str:
    """As IPython shows it: a collection that is too long for one line takes a line for each item."""
    if hasattr(type(value), "_repr_pretty_"):
        pieces: list[str] = []
        value._repr_pretty_(SimpleNamespace(text=pieces.append), False)
        return "".join(pieces)
    text = repr(value)
    if len(text) < 80 or type(value) not in (list, tuple, dict):
        return text
    items = (f"{key!r}: {_as_text(value[key])}" for key in value) if type(value) is dict else map(_as_text, value)
    return text[0] + ",\n".join(items).replace("\n", "\n ") + text[-1]


def _describe(error: BaseException) -> str:
    """Our own errors say all there is to say. Others get a traceback, from the reader's cell down."""
    if isinstance(error, CombatLabError):
        return str(error)
    frames = error.__traceback__
    while frames and not frames.tb_frame.f_code.co_filename.startswith("<cell"):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))
