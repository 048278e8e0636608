"""What happened in a combat, step by step."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from protocol.rules.board import Board
from protocol.rules.constraints import Blocks
from protocol.rules.creature import Creature
from protocol.rules.drawn import Drawn
from protocol.rules.play.layers import characteristics
from protocol.rules.play.position import COUNTER_OF, Event, Position
from protocol.rules.score import Score
from protocol.rules.splitting import Splits
from protocol.rules.timing import TITLES, Step
from protocol.rules.verdict import describe_blocks, listed, sentence

UNPROVEN = "There were too many ways to play what the scenario leaves open: this is the best found, not proven best."


@dataclass(frozen=True, repr=False)
class Outcome(Drawn):
    """The position after a combat, or part-way through one, and how it came about."""

    position: Position
    proven: bool = True
    """False if a split or a choice that was left open is only the best found."""

    @property
    def board(self) -> Board:
        return self.position.board

    @property
    def names(self) -> Mapping[str, str]:
        """The board's, and those of the tokens and spells since."""
        return self.position.names

    @cached_property
    def blocks(self) -> Blocks:
        return self.position.declared

    @property
    def splits(self) -> Mapping[Step, Splits]:
        return self.position.splits

    @property
    def life(self) -> Mapping[str, int]:
        return self.position.life

    @property
    def poison(self) -> int:
        """The defending player's."""
        return self.position.poison[self.position.defending_player]

    @cached_property
    def counters(self) -> Mapping[str, int]:
        """The loyalty or defense of each of the board's `permanents`."""
        return {it.id: self.position.objects[it.id].counters[COUNTER_OF[it.kind]] for it in self.board.permanents}

    @cached_property
    def dead(self) -> tuple[str, ...]:
        """The board's creatures that died, even if they came back."""
        return tuple(sorted(self.position.dead.intersection(self.board.cards)))

    @cached_property
    def removed(self) -> frozenset[str]:
        """What has left the battlefield or combat, without dying."""
        position = self.position
        fought = {*self.blocks, *(it.subject for it in position.happened if it.verb == "attack")}
        return frozenset(
            id
            for id, thing in position.objects.items()
            if id in self.board.names and id not in position.dead and self.counters.get(id) != 0
            if not (thing.in_combat if id in fought else position.present(id))
        )

    @property
    def winner(self) -> str | None:
        """None too if both players lose, which is a draw."""
        losers = self.position.losers
        return self.position.opponent_of(losers[0]) if len(losers) == 1 else None

    @cached_property
    def fighters(self) -> Mapping[str, Creature]:
        """Every creature, tokens too, as it stands or last stood: with all that changes its size and abilities."""
        standing = {}
        for id, now in characteristics(self.position).items():
            if "creature" in now.types:
                thing, card = self.position.objects[id], self.board.cards.get(id)
                printed: dict[str, Any] = dict(card) if card else {"id": id, "name": self.names[id], "token": True}
                printed |= {"power": now.power, "toughness": now.toughness, "abilities": now.abilities}
                printed |= {"colors": now.colors, "damage": thing.damage, "counters": thing.counters}
                standing[id] = Creature.model_construct(**printed)  # its toughness may be negative
        return standing

    @property
    def events(self) -> tuple[Event, ...]:
        return self.position.events

    @property
    def score(self) -> Score:
        """How it went for the defender."""
        return Score.of(self.position)

    @property
    def steps(self) -> dict[str, list[Event]]:
        """The events, under the title of each step that has any."""
        steps: dict[str, list[Event]] = {}
        for event in self.events:
            steps.setdefault(TITLES[event.phase], []).append(event)
        return steps

    @property
    def summary(self) -> str:
        attacker, defender = self.board.players
        parts = [f"Dead: {', '.join(self.names[id] for id in self.dead) or 'nobody'}."]
        tokens = sorted(self.position.dead.difference(self.dead))
        gone = [id for id in sorted(self.removed) if not self.position.present(id)]
        for what, ids in (("New tokens that died", tokens), ("Gone without dying", gone)):
            parts += [f"{what}: {listed([self.names[id] for id in ids])}."] if ids else []
        changes = [
            ("Defending player's life", defender.life, self.life[defender.id]),
            ("Poison", defender.poison, self.poison),
            ("Attacking player's life", attacker.life, self.life[attacker.id]),
            ("Attacking player's poison", attacker.poison, self.position.poison[attacker.id]),
            *((self.names[it.id], it.counters, self.counters[it.id]) for it in self.board.permanents),
        ]
        parts += [f"{what}: {before} to {after}." for what, before, after in changes if before != after]
        if self.position.losers:
            parts.append(sentence(f"{self.names[self.winner]} wins.") if self.winner else "Both players lose: a draw.")
        return " ".join(filter(None, (*parts, self.board.played_without, "" if self.proven else UNPROVEN)))

    def to_json(self) -> dict[str, Any]:
        return {
            "dead": list(self.dead),
            "life": dict(self.life),
            "poison": self.poison,
            "counters": dict(self.counters),
            "winner": self.winner,
        } | ({} if self.proven else {"proven": False})

    def __str__(self) -> str:
        lines = [f"Blocks: {describe_blocks(self.blocks, self.names)}."]
        for title, events in self.steps.items():
            lines += [title, *(f"  {event}" for event in events)]
        return "\n".join([*lines, self.summary])
