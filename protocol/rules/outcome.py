"""What happened in a combat, step by step."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from protocol.rules.best_split import Score
from protocol.rules.board import Board
from protocol.rules.constraints import Blocks
from protocol.rules.drawn import Drawn
from protocol.rules.fighter import Fighter, Step
from protocol.rules.splitting import Split
from protocol.rules.verdict import describe_blocks, sentence

Phase = Literal["triggers", "tricks", "firstStrike", "regular"]
TITLES: Mapping[Phase, str] = {
    "triggers": "Block triggers",
    "tricks": "Tricks",
    "firstStrike": "First-strike damage",
    "regular": "Combat damage",
}


@dataclass(frozen=True)
class Event:
    phase: Phase
    kind: Literal["trigger", "trick", "damage", "prevented", "lifelink", "death", "defeat"]
    message: str
    target: str
    source: str | None = None
    amount: int = 0
    rule: str | None = None

    def __str__(self) -> str:
        return sentence(self.message) + (f" ({self.rule})" if self.rule else "")


@dataclass(frozen=True, repr=False)
class Outcome(Drawn):
    """The position after a combat, or part-way through one, and how it came about."""

    board: Board
    blocks: Blocks
    fighters: Mapping[str, Fighter]
    """Every creature as it stands, or as it last stood."""
    life: Mapping[str, int]
    poison: int
    """The defending player's."""
    counters: Mapping[str, int]
    dead: tuple[str, ...] = ()
    removed: frozenset[str] = frozenset()
    """Taken out of combat by a trick, which is not dying."""
    winner: str | None = None
    splits: Mapping[Step, Mapping[str, Split]] = field(default_factory=dict)
    events: tuple[Event, ...] = ()

    @property
    def score(self) -> Score:
        """How it went for the defender."""
        board = self.board
        material = sum(attacker.worth for attacker in board.attackers if attacker.id in self.dead)
        material -= sum(blocker.worth for blocker in board.blockers if blocker.id in self.dead)
        material -= sum(permanent.counters - self.counters[permanent.id] for permanent in board.permanents)
        return Score(self.winner is None, material, self.life[board.defending_player.id], -self.poison)

    @property
    def steps(self) -> dict[str, list[Event]]:
        """The events, under the title of each step that has any."""
        steps: dict[str, list[Event]] = {}
        for event in self.events:
            steps.setdefault(TITLES[event.phase], []).append(event)
        return steps

    @property
    def summary(self) -> str:
        board, defender = self.board, self.board.defending_player
        parts = [f"Dead: {', '.join(board.names[id] for id in self.dead) or 'nobody'}."]
        changes = [
            ("Defending player's life", defender.life, self.life[defender.id]),
            ("Poison", defender.poison, self.poison),
            ("Attacking player's life", board.attacking_player.life, self.life[board.attacking_player.id]),
            *((board.names[each.id], each.counters, self.counters[each.id]) for each in board.permanents),
        ]
        parts += [f"{what}: {before} to {after}." for what, before, after in changes if before != after]
        return " ".join([*parts, "The attacking player wins."] if self.winner else parts)

    def to_json(self) -> dict[str, Any]:
        return {
            "dead": list(self.dead),
            "life": dict(self.life),
            "poison": self.poison,
            "counters": dict(self.counters),
            "winner": self.winner,
        }

    def __str__(self) -> str:
        lines = [f"Blocks: {describe_blocks(self.blocks, self.board.names)}."]
        for title, events in self.steps.items():
            lines += [title, *(f"  {event}" for event in events)]
        return "\n".join([*lines, self.summary])
