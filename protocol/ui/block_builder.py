"""The widget that answers `chooseBlockers`."""

from typing import Any

from protocol.referee import BlockQuestion
from protocol.rules.constraints import Blocks
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import Verdict
from protocol.ui.declaration import BlockingPanel, Declaration
from protocol.ui.exchange import draw_exchange, draw_paste_box, read_pasted
from protocol.ui.markup import Markup, button, join, tag
from protocol.wire import Prompt, Response


class BlockBuilder(BlockingPanel):
    """Build a block on the board, by click, drag or keyboard, and see the verdict and the wire response.

    Args:
        source: A scenario, or a `chooseBlockers` prompt as JSON text, a dict or a wire model.
        state: With a prompt, the state message before it. Without one the cards are face down.
    """

    def __init__(self, source: Scenario | Any, state: Any = None) -> None:
        if isinstance(source, Scenario):
            self._history = [Declaration(BlockQuestion.on(source), source.blocks)]
        else:
            self._history = [Declaration(read_pasted(BlockQuestion, source, state), pasted=True)]
        super().__init__()

    @property
    def blocks(self) -> dict[str, str]:
        """Blocker id to attacker id. Assign to it to move the cards; with a board, names will do."""
        return dict(self._declaration.blocks)

    @blocks.setter
    def blocks(self, blocks: Blocks) -> None:
        board = self._declaration.question.scenario
        self.on_block(board.replace(blocks=blocks, splits={}).blocks if board else dict(blocks))
        self.repaint()

    @property
    def prompt(self) -> Prompt:
        return self._declaration.question.prompt

    @property
    def response(self) -> Response:
        """The wire message for the block on the board, legal or not."""
        return self._declaration.question.respond(self.blocks)

    @property
    def verdict(self) -> Verdict:
        return self._declaration.verdict

    @property
    def outcome(self) -> Outcome | None:
        """What would come of the block against the best splits; None if it is illegal, or there is no board."""
        return self._declaration.outcome

    def on_undo(self) -> None:
        self._history, self._picked = self._history[:-1] or self._history, None

    def on_paste(self, fields: dict[str, str]) -> None:
        self._declare(Declaration(read_pasted(BlockQuestion, fields["text"]), pasted=True))
        self._picked = None

    @property
    def _declaration(self) -> Declaration:
        return self._history[-1]

    def _declare(self, declaration: Declaration) -> None:
        if declaration != self._declaration:
            self._history.append(declaration)

    def draw(self, live: bool) -> Markup:
        undo = button("Undo", "undo", enabled=len(self._history) > 1)
        wire = tag("div.stack", draw_exchange(self._declaration.question, self.blocks, live), live and draw_paste_box())
        return join(self._draw_table(live), tag("div.columns", self._draw_judgement(live, undo), wire))
