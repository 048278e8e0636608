"""What checking a log finds."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from protocol.referee.questions.blocks import BlockQuestion
from protocol.referee.questions.damage import DamageQuestion
from protocol.rules.constraints import blocks_of
from protocol.rules.verdict import Verdict, describe_blocks
from protocol.wire import DamageDecision, DeclareBlockers, Response
from protocol.wire.prompts import PromptType

Question = BlockQuestion | DamageQuestion


@dataclass(frozen=True)
class Problem:
    """A line that could not be read or used."""

    line: int
    message: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}"


class NothingJudged(Problem):
    """The last finding of a log whose combats could not be checked at all, so that it does not pass by default."""


@dataclass(frozen=True)
class Disagreement:
    """The engine against the rules."""

    kind: Literal["promptMismatch", "illegalAccepted", "legalRefused"]
    message: str


@dataclass(frozen=True, repr=False)
class Exchange:
    """One answer to a combat prompt, judged."""

    line: int
    prompt_id: int
    type: PromptType
    verdict: Verdict
    question: Question | None = None
    """None if the log lacks the prompt."""
    response: Response | None = None
    """None if the answer is malformed."""
    combat: int = 0
    """Which of the log's combats it belongs to, from 1."""
    turn: int | None = None
    disagreements: tuple[Disagreement, ...] = ()

    @property
    def is_finding(self) -> bool:
        """Whether it is anything but a legal answer on which the engine agrees."""
        return not self.verdict.legal or bool(self.disagreements)

    @property
    def split(self) -> dict[str, int]:
        """Damage by assignee; empty unless the answer is a split."""
        output = self.response and self.response.output
        return dict(output.pairs) if isinstance(output, DamageDecision) else {}

    def with_caveat(self, caveat: str) -> Exchange:
        return replace(self, verdict=replace(self.verdict, caveats=(*self.verdict.caveats, caveat)))

    @property
    def play(self) -> str:
        """The answer in words."""
        names = self.verdict.names
        if self.response is None:
            return "a malformed answer"
        if isinstance(output := self.response.output, DeclareBlockers):
            return describe_blocks(blocks_of(output.pairs), names)
        amounts = ", ".join(f"{damage} to {names.get(id, id)}" for id, damage in output.pairs if damage) or "nothing"
        attacker = self.question.asked.attacker_id if isinstance(self.question, DamageQuestion) else "the attacker"
        return f"{names.get(attacker, attacker)} assigns {amounts}"

    def to_json(self) -> dict[str, Any]:
        verdict = self.verdict
        return {
            "promptId": self.prompt_id,
            "type": self.type,
            "verdict": verdict.status,
            "violations": [violation.to_json() for violation in verdict.violations],
            "unknown": list(verdict.unknowns),
            "caveats": list(verdict.caveats),
            "disagreements": [asdict(disagreement) for disagreement in self.disagreements],
            "line": self.line,
        }

    def __repr__(self) -> str:
        return f"<Exchange: prompt {self.prompt_id}, {self.verdict.status}>"

    def __str__(self) -> str:
        _, *details = str(self.verdict).split("\n")
        details += [f"Disagreement: {disagreement.message}" for disagreement in self.disagreements]
        heading = f"line {self.line}, prompt {self.prompt_id}: {self.verdict.status}: {self.play}"
        return "\n    ".join([heading, *details])


class Tally(Counter[str]):
    """The running totals of a log."""

    error: str | None = None
    """Why none of its combats could be checked, if none could."""

    def add(self, finding: Exchange | Problem) -> None:
        if isinstance(finding, NothingJudged):
            self.error = finding.message
        elif isinstance(finding, Problem):
            self["problem"] += 1
        else:
            self[finding.verdict.status] += 1
            self["disagreement"] += len(finding.disagreements)

    def __str__(self) -> str:
        statuses = ("legal", "illegal", "unknown")
        answers = sum(self[status] for status in statuses)
        verdicts = ", ".join(f"{self[status]} {status}" for status in statuses)
        parts = [f"{_counted(answers, 'combat answer')}: {verdicts}." if answers else "No answers to combat prompts."]
        if self["disagreement"]:
            parts.append(f"{_counted(self['disagreement'], 'disagreement')} between the engine and the rules.")
        if self["problem"]:
            parts.append(f"{_counted(self['problem'], 'line')} could not be used.")
        if self.error:
            parts.append(f"The log could not be checked: {self.error}.")
        return " ".join(parts)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


class LogReport:
    """Everything found in one log."""

    def __init__(self, findings: Iterable[Exchange | Problem]) -> None:
        self.tally = Tally()
        self.findings: list[Exchange | Problem] = []
        for finding in sorted(findings, key=lambda finding: finding.line):
            self.tally.add(finding)
            if not isinstance(finding, NothingJudged):
                self.findings.append(finding)
        self.exchanges = [finding for finding in self.findings if isinstance(finding, Exchange)]
        self.problems = [finding for finding in self.findings if isinstance(finding, Problem)]

    def to_json(self) -> dict[str, Any]:
        """What `combatlab check --json` prints."""
        return {
            "exchanges": [exchange.to_json() for exchange in self.exchanges],
            "problems": [problem.to_json() for problem in self.problems],
        } | ({"error": self.tally.error} if self.tally.error else {})

    def __repr__(self) -> str:
        return f"<LogReport: {self.tally}>"

    def __str__(self) -> str:
        return "\n".join(map(str, [*self.findings, self.tally]))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))
