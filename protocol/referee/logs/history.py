"""What a combat's earlier answers tell that a state does not, and the question that a prompt therefore asks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from protocol.referee.logs.findings import Question
from protocol.referee.logs.seats import Snapshot
from protocol.referee.questions.blocks import BlockQuestion
from protocol.referee.questions.damage import DamageQuestion, EarlierAnswers
from protocol.rules.constraints import Pairs
from protocol.rules.splitting import Splits
from protocol.wire import ChooseBlockers, DeclareBlockers, Prompt
from protocol.wire.prompts import Output


@dataclass(frozen=True)
class History:
    """The combat under way, as far as its answers have been accepted."""

    number: int = 0
    """Which of the log's combats it is, from 1."""
    turn: int | None = None
    blocks: Pairs = field(default_factory=list)
    blocked_on: Snapshot | None = None
    """The state on which the blocks were judged."""
    step: str | None = None
    chosen: Splits = field(default_factory=dict)
    split_on: Mapping[str, Snapshot | None] = field(default_factory=dict)
    """The state on which each attacker's last split was judged."""

    def ask(self, prompt: Prompt, snapshots: Iterable[Snapshot], *, again: bool) -> LoggedPrompt:
        """The prompt on the first state that makes a board for it, or failing that on the likeliest."""
        tried = []
        for snapshot in snapshots:
            tried.append(self._ask_on(prompt, snapshot, again))
            if tried[-1].question.scenario:
                return tried[-1]
        readable = (asked for asked in tried if asked.snapshot and asked.snapshot.view)
        return next(readable, tried[0] if tried else self._ask_on(prompt, None, again))

    def _ask_on(self, prompt: Prompt, snapshot: Snapshot | None, again: bool) -> LoggedPrompt:
        view, outdated = (snapshot.view, snapshot.outdated) if snapshot else (None, "")
        turn, step = (view.turn, view.step) if view else (None, None)
        begins = not self.number or turn != self.turn or (isinstance(prompt.input, ChooseBlockers) and not again)
        history = History(self.number + 1, turn) if begins else self
        if isinstance(prompt.input, ChooseBlockers):
            return LoggedPrompt(BlockQuestion.read(prompt, view, outdated), snapshot, history)
        attacker = prompt.input.attacker_id
        if step != history.step or attacker in history.chosen:
            history = replace(history, step=step, chosen={})
        earlier = EarlierAnswers(
            history.chosen,
            history.blocks,
            blocked_since_state=history.blocked_on is snapshot,
            struck_since_state=history.split_on.get(attacker) is snapshot,
        )
        return LoggedPrompt(DamageQuestion.read(prompt, view, outdated, earlier), snapshot, history)


class LoggedPrompt(NamedTuple):
    """A combat prompt, with the state and the history that it is read against."""

    question: Question
    snapshot: Snapshot | None
    history: History

    def history_after(self, output: Output) -> History:
        question, snapshot, history = self
        if isinstance(output, DeclareBlockers):
            return replace(history, blocks=output.pairs, blocked_on=snapshot)
        assert isinstance(question, DamageQuestion)
        attacker = question.asked.attacker_id
        return replace(
            history,
            chosen={**history.chosen, attacker: dict(output.pairs)},
            split_on={**history.split_on, attacker: snapshot},
        )
