"""The widget that answers `chooseBlockers`."""

from dataclasses import replace
from typing import Any

from traitlets import Dict, validate

from protocol.referee import BlockQuestion
from protocol.rules.constraints import Blocks, blocks_of, pairs_of
from protocol.rules.model import Model
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import Verdict
from protocol.ui.actions import form_action
from protocol.ui.declaration import BlockingPanel, Declaration
from protocol.ui.exchange import Source, draw_paste_box
from protocol.ui.markup import Markup, join, tag
from protocol.wire import Prompt, Response


class _Work(Model):
    source: Source
    blocks: Blocks


class BlockBuilder(BlockingPanel):
    """Build a block on the board, by click, drag or keyboard, and see the verdict and the wire response.

    Args:
        source: A scenario, or a `chooseBlockers` prompt as JSON text, a dict or a wire model.
        state: With a prompt, the state message before it. Without one the cards are face down.
    """

    result = "blocks"
    blocks = Dict(help="Blocker id to attacker id. Assign to it (with a board, names will do), `observe` or link it.")

    def __init__(self, source: Scenario | Any, state: Any = None) -> None:
        self._open(Source.of(source, state), source.blocks if isinstance(source, Scenario) else {})
        super().__init__()

    @property
    def prompt(self) -> Prompt:
        if self._declaration.obstacle:
            raise self._declaration.obstacle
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

    def save_work(self) -> dict[str, Any]:
        return {"source": self._source.to_json(), "blocks": dict(self.blocks)}

    def open_work(self, work: Any) -> None:
        kept = _Work.read(work)
        self._open(kept.source, kept.blocks)

    def put(self, scenario: Scenario) -> None:
        self._open(Source.of(scenario), self.blocks)

    def on_paste(self, fields: dict[str, str]) -> None:
        self._open(Source.of(fields["text"]), {})

    def _open(self, source: Source, blocks: Blocks) -> None:
        if source.scenario is None:
            declaration = Declaration(source.question(BlockQuestion))
        else:
            scenario = Scenario.read(source.scenario)
            declaration = Declaration.on(scenario, foreseen=bool(scenario.blocks))
        blocks = _by_id(declaration.question, blocks)
        self._source, self._declared, self.picked = source, declaration, None
        self.blocks = dict(blocks)

    @validate("blocks")
    def _read_blocks(self, proposal: Any) -> Blocks:
        self.picked = None
        return _by_id(self._declared.question, proposal.value)

    @property
    def _declaration(self) -> Declaration:
        if self._declared.blocks != self.blocks:
            self._declared = replace(self._declared, blocks=dict(self.blocks))
        return self._declared

    def _declare(self, declaration: Declaration) -> None:
        self.blocks = dict(declaration.blocks)

    def draw(self, live: bool) -> Markup:
        exchange = self._declaration.draw_exchange(live)
        wire = tag("div.stack", exchange, live and draw_paste_box(form_action(self.on_paste)))
        return join(self._draw_table(live), tag("div.columns", self._draw_judgement(live, self.draw_undo()), wire))


def _by_id(question: BlockQuestion, blocks: Blocks) -> Blocks:
    """A pasted prompt may name creatures that its board lacks, so its own ids are taken as they are."""
    board, ids = question.scenario, {*question.legal.attacks, *question.legal.blockers}

    def id_of(name: str) -> str:
        return board.id_of(name) if board and name not in ids else name

    return blocks_of((id_of(blocker), id_of(attacker)) for blocker, attacker in pairs_of(blocks))
