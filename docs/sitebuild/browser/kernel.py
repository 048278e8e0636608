"""A very small Jupyter kernel: it runs cells, shows their values, and carries widgets' messages."""

import ast
import io
import json
import linecache
import sys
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

# What one request may put on the page, in characters. However short, a piece of text or a picture has a cost.
OUTPUT_LIMIT, TEXT_COST, PICTURE_COST = 100_000, 20, 1_000


class Kernel:
    """Each public method answers one kind of request from the page. `post` takes JSON and binary buffers."""

    def __init__(self, post: Callable[[str, list[bytes]], None], rules_url: str) -> None:
        self._post = post
        self._rules_url = rules_url
        self._explanations = json.loads(Path(__file__).with_name("rules.json").read_bytes())
        self._names: dict[str, Any] = {"__name__": "__main__", "display": self._display}
        self._runs = 0
        self._room = OUTPUT_LIMIT
        tell, show = self._tell, self._show

        class PageComm(BaseComm):
            def publish_msg(
                self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **_: Any
            ) -> None:
                tell(msg_type, buffers or (), id=self.comm_id, data=data)

        class Printer(io.TextIOBase):
            def write(self, text: str) -> int:
                show(text=text)
                return len(text)

        self._printer: Any = Printer()
        comm.create_comm = PageComm
        ipython.stand_in(self._display, self._clear)

    def answer(self, request: str, buffers: Sequence[Any]) -> str:
        """Call the method that a request names. Whatever goes wrong is the answer, never an exception."""
        arguments, self._room = json.loads(request), OUTPUT_LIMIT
        if buffers:
            arguments["buffers"] = [memoryview(buffer.to_bytes()) for buffer in buffers]
        try:
            return json.dumps({"value": getattr(self, arguments.pop("method"))(**arguments)})
        except BaseException as error:  # a cell may call exit()
            return json.dumps({"error": _describe(error)[:OUTPUT_LIMIT]})

    def run(self, source: str, cell: str, saved: dict[str, Any]) -> None:
        """Run a cell and show its last expression. Then its widgets take up the work that was `saved` for them."""
        try:
            self._execute(source)
        finally:
            if keeping := sys.modules.get("protocol.ui.keeping"):
                keeping.resume(cell, source, saved)

    def _execute(self, source: str) -> None:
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
        """The fragment of a link to the board on the playground's table; empty while a pasted prompt covers it."""
        from protocol.ui.share import share_link

        table = self._names["table"]
        return "" if table.answering else share_link(table.scenario)

    def _display(self, *values: Any) -> None:
        for value in values:
            bundle = _mime_bundle(value)
            if WIDGET_VIEW in bundle:
                self._show(widget=bundle[WIDGET_VIEW]["model_id"])
            elif html := bundle.get("text/html") or bundle.get("image/svg+xml"):
                self._show(html=link_rules(html, self._explanations, self._rules_url))
            else:
                self._show(text=f"{_as_text(value)}\n")

    def _show(self, **output: str) -> None:
        """An endless loop must not grow the page until Stop can no longer be pressed."""
        if self._room < 0:
            return
        room, text = self._room, output.get("text")
        self._room -= PICTURE_COST if text is None else max(len(text), TEXT_COST)
        if self._room < 0:
            output = {"text": f"{(text or '')[:room]}\n… The rest of this cell's output is left out.\n"}
        self._tell("output", (), **output)

    def _clear(self, wait: bool = False) -> None:
        if self._room >= 0:
            self._room = max(self._room - TEXT_COST, 0)
            if self._room:
                self._tell("clear")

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
