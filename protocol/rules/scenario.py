"""A board with the plays made on it: the scenario file, and the front door of the rules."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self, TypeVar

from pydantic import Field, ValidationError, model_validator

from protocol.errors import BadInput, Undecided, explain, unknown
from protocol.files import FilePath, read_document, save_text
from protocol.rules.blocking import LegalBlocks
from protocol.rules.board import Board, DefendingPlayer
from protocol.rules.combat import Combat, Splits
from protocol.rules.constraints import Blocks
from protocol.rules.creature import Creature
from protocol.rules.fighter import FIRST, REGULAR, Step
from protocol.rules.model import Number, Text
from protocol.rules.outcome import Outcome
from protocol.rules.splitting import LegalSplits
from protocol.rules.trick import Trick
from protocol.rules.verdict import IllegalPlay, Verdict

Value = TypeVar("Value")
Creatures = Iterable[Creature | str | Mapping[str, Any]]


class Scenario(Board):
    """A combat to explore. Creatures may be written in shorthand, and named wherever an id is asked for.

    It takes the keys of a scenario file, in snake_case too, and `life=` for the defending player's life.

        >>> board = Scenario(["Brute 3/2 menace"], ["Bear 2/2", "Wall 0/4"], life=6)
        >>> board.check({"Bear": "Brute"}).legal
        False
    """

    blocks: Mapping[Text, Text] = Field(default_factory=dict, description="Blocker id to attacker id")
    tricks: tuple[Trick, ...] = Field((), max_length=1000, description="After blocks and their triggers, in order")
    splits: Mapping[Step, Mapping[Text, Mapping[Text, Number]]] = Field(
        default_factory=dict,
        description="For each damage step and attacker, damage by assignee; by default the attacker's best split",
    )

    def __init__(self, /, attackers: Creatures = (), blockers: Creatures = (), **fields: Any) -> None:
        try:
            super().__init__(attackers=attackers, blockers=blockers, **fields)
        except ValidationError as error:
            raise BadInput(explain(error)) from None

    @classmethod
    def _expand(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        data = dict(data)
        for step in data["splits"] if isinstance(data.get("splits"), Mapping) else ():
            if step not in (FIRST, REGULAR):
                raise unknown("damage step", str(step), (FIRST, REGULAR))
        if "life" in data:
            player = data.pop("defendingPlayer", None) or data.pop("defending_player", {})
            if not isinstance(player, Mapping | DefendingPlayer):
                raise BadInput("defendingPlayer: should be an object")
            data["defendingPlayer"] = dict(player) | {"life": data.pop("life")}
        return data

    @model_validator(mode="after")
    def _names_to_ids(self) -> Self:
        splits = {
            step: self._by_id({attacker: self._by_id(split) for attacker, split in by_attacker.items()})
            for step, by_attacker in self.splits.items()
        }
        attackers = {attacker.id for attacker in self.attackers}
        for id in (id for by_attacker in splits.values() for id in by_attacker if id not in attackers):
            raise BadInput(f"splits: {self.names[id]} is not an attacker")
        tricks = tuple(trick.model_copy(update={"target": self.id_of(trick.target)}) for trick in self.tricks)
        for trick in (trick for trick in tricks if trick.target not in self.creatures):
            if trick.target in (self.attacking_player.id, self.defending_player.id):
                raise BadInput("tricks: a trick's target is a creature or a permanent, not a player")
            if trick.power or trick.toughness or trick.abilities:
                raise BadInput(f"tricks: {self.names[trick.target]} can only be damaged or removed")
        blocks = self._by_id({blocker: self.id_of(attacker) for blocker, attacker in self.blocks.items()})
        vars(self).update(blocks=blocks, tricks=tricks, splits=splits)  # frozen only once it is built
        return self

    def _by_id(self, mapping: Mapping[str, Value]) -> dict[str, Value]:
        by_id: dict[str, Value] = {}
        for reference, value in mapping.items():
            if (id := self.id_of(reference)) in by_id:
                raise BadInput(f"{self.names[id]} is listed twice")
            by_id[id] = value
        return by_id

    @classmethod
    def load(cls, path: FilePath) -> Self:
        return cls.read(read_document(path))

    def to_json(self) -> dict[str, Any]:
        """The scenario file's object, with defaults left out."""
        data = self.model_dump(mode="json", exclude_defaults=True)
        return {"attackers": [], "blockers": []} | data

    def dumps(self) -> str:
        """The scenario file's text."""
        return json.dumps(self.to_json(), indent=2, ensure_ascii=False) + "\n"

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        save_text(path, self.dumps(), overwrite=overwrite)

    @cached_property
    def legal_blocks(self) -> LegalBlocks:
        return LegalBlocks.on(self)

    def legal_splits(self, attacker: str, step: Step | None = None) -> LegalSplits:
        """An attacker's legal splits under the scenario's blocks: in `step`, or the first in which it strikes."""
        id, combat = self.id_of(attacker), self.combat()
        if id not in self.legal_blocks.attacks:
            raise BadInput(f"{self.names[id]} is not an attacker")
        if combat.step == FIRST and (step == REGULAR or not (step or combat.outcome.fighters[id].strikes(FIRST))):
            combat = combat.deal(self.splits.get(FIRST))
        elif step == FIRST and combat.step != FIRST:
            combat = Combat(combat.outcome, (FIRST,))
        return combat.legal_splits(id, self.splits.get(combat.step or REGULAR))

    def combat(self) -> Combat:
        """The position before the first damage step. Raises `IllegalPlay` if the blocks are illegal."""
        verdict = self.legal_blocks.check(self.blocks)
        if verdict.status == "unknown":
            raise Undecided(verdict.unknowns[0])
        if not verdict.legal:
            raise IllegalPlay(verdict)
        return Combat.after_blocks(self, self.blocks, self.tricks)

    def check(self, blocks: Blocks | None = None, splits: Mapping[Step, Splits] | None = None) -> Verdict:
        """Judge the blocks and then any splits. Both default to the scenario's own."""
        played = self._with(blocks, splits)
        verdict = played.legal_blocks.check(played.blocks)
        if not verdict.legal or not played.splits:
            return verdict
        try:
            played.resolve()
        except IllegalPlay as error:
            return error.verdict
        except Undecided as error:
            return replace(verdict, stage="damage", unknowns=(str(error),))
        return replace(verdict, stage="damage")

    def resolve(self, blocks: Blocks | None = None, splits: Mapping[Step, Splits] | None = None) -> Outcome:
        """Play the combat out, with the attacker's best split wherever none is given.

        Raises `IllegalPlay`, which holds the verdict, if a block or a split is illegal.
        """
        played = self._with(blocks, splits)
        combat = played.combat()
        if combat.step == REGULAR and FIRST in played.splits:  # damage in a step that does not happen
            Combat(combat.outcome, (FIRST,)).best_splits(played.splits[FIRST])
        return combat.finish(played.splits)

    def _with(self, blocks: Blocks | None, splits: Mapping[Step, Splits] | None) -> Self:
        """Other plays on this board. The scenario's own splits go only with its own blocks."""
        if blocks is None:
            return self if splits is None else self.replace(splits=splits)
        return self.replace(blocks=blocks, splits=splits or {})
