"""What the rules say of a block or a damage split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from protocol.errors import CombatLabError, UnreadLine
from protocol.rules.board import Board
from protocol.rules.constraints import Blocks, pairs_of
from protocol.rules.drawn import Drawn


def listed(words: Sequence[str], most: int = 6) -> str:
    """ "A", "A and B", "A, B and C", or the first few and how many more."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def sentence(text: str) -> str:
    """Capitalise a leading "the", and nothing else: names and ids keep their case."""
    return f"T{text[1:]}" if text.startswith("the ") else text


@dataclass(frozen=True)
class Violation:
    rule: str
    message: str
    creatures: tuple[str, ...] = ()
    """The ids concerned."""

    def to_json(self) -> dict[str, Any]:
        return {"rule": self.rule, "message": self.message, "creatures": list(self.creatures)}

    def __str__(self) -> str:
        return f"{self.message} ({self.rule})"


@dataclass(frozen=True, repr=False)
class Verdict(Drawn):
    """Legal, illegal with every violation, or unknown with the facts that are missing."""

    stage: Literal["blocks", "damage"]
    violations: tuple[Violation, ...] = ()
    unknowns: tuple[str, ...] = ()
    """Missing facts on which the verdict depends."""
    caveats: tuple[str, ...] = ()
    """What a bare prompt cannot express, and the verdict therefore leaves out."""
    suggestion: Blocks | None = None
    """For an illegal block, a legal one with the fewest blockers changed (on a huge board, a close one)."""
    blocks: Blocks = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict, compare=False)
    board: Board | None = field(default=None, compare=False)
    unread: tuple[UnreadLine, ...] = ()
    """The lines of text, if any, that leave it unknown."""

    @property
    def status(self) -> Literal["legal", "illegal", "unknown"]:
        return "illegal" if self.violations else "unknown" if self.unknowns else "legal"

    @property
    def legal(self) -> bool:
        """Known to be legal. An unknown verdict is neither legal nor illegal: see `status`."""
        return self.status == "legal"

    @property
    def title(self) -> str:
        what = "block" if self.stage == "blocks" else "split"
        return f"Cannot tell if this {what} is legal" if self.status == "unknown" else f"{self.status.title()} {what}"

    def __bool__(self) -> bool:
        return self.legal

    def __str__(self) -> str:
        lines = [f"{self.title}.", *(f"- {reason}" for reason in (*self.violations, *self.unknowns))]
        if self.suggestion is not None:
            lines.append(f"A legal block close to it: {describe_blocks(self.suggestion, self.names)}.")
        return "\n".join([*lines, *(f"Note: {caveat}" for caveat in self.caveats)])


def describe_blocks(blocks: Blocks, names: Mapping[str, str]) -> str:
    """ "Bear and Wall block Brute; Elf blocks Rhino"."""
    gangs: dict[str, list[str]] = {}
    for blocker, attacker in pairs_of(blocks):
        gangs.setdefault(attacker, []).append(names.get(blocker, blocker))
    clauses = (
        f"{listed(gang, most=12)} {'blocks' if len(gang) == 1 else 'block'} {names.get(attacker, attacker)}"
        for attacker, gang in gangs.items()
    )
    return "; ".join(clauses) or "no blocks"


class IllegalPlay(CombatLabError):
    """A well-formed block or split that the rules forbid."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict)
        self.verdict = verdict
