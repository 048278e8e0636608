"""A board with the plays made on it: the scenario file, and the front door of the rules."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypedDict, Unpack

from pydantic import Field, model_validator

from protocol.errors import BadInput, Undecided, Unsettled, unknown
from protocol.files import FilePath, read_document, save_text
from protocol.rules.blocking import LegalBlocks
from protocol.rules.board import MAX_CREATURES_A_SIDE, Board, Choices, Permanent, Player
from protocol.rules.combat import Combat
from protocol.rules.constraints import Blocks, blocks_of, pairs_of
from protocol.rules.creature import Creature
from protocol.rules.model import Number, Text, for_people
from protocol.rules.outcome import Outcome
from protocol.rules.search.general import STEPS, Given
from protocol.rules.splitting import LegalSplits, Splits
from protocol.rules.timing import FIRST, REGULAR, Step
from protocol.rules.trick import Trick
from protocol.rules.verdict import IllegalPlay, Verdict

if TYPE_CHECKING:
    from protocol.analysis.solver import Solution

type Json = Mapping[str, Any]
type Creatures = Iterable[Creature | str | Json]
Several = Annotated[tuple[Text, ...], Field(max_length=MAX_CREATURES_A_SIDE)]

_MOST_WAYS = 200
"""To make the choices before blocks, for a verdict that need not play the combat out."""


class Options(TypedDict, total=False):
    """What `Scenario` takes besides its creatures."""

    life: int
    attacking_player: Player | Json
    defending_player: Player | Json
    permanents: Iterable[Permanent | Json]
    choices: Mapping[str, Choices | Json]
    rules: Literal["current", "ordered"]
    blocks: Mapping[str, str | Sequence[str]]
    tricks: Iterable[Trick | Json]
    splits: Mapping[Step, Splits]


class Scenario(Board):
    """A combat to explore. Creatures may be written in shorthand, and named wherever an id is asked for.

    It takes the keys of a scenario file, in snake_case too, and `life=` for the defending player's life.

        >>> board = Scenario(["Brute 3/2 menace"], ["Bear 2/2", "Wall 0/4"], life=6)
        >>> board.check({"Bear": "Brute"}).legal
        False
    """

    blocks: Mapping[Text, Text | Several] = Field(
        default_factory=dict, description="Blocker id to attacker id, or to a list of them"
    )
    tricks: tuple[Trick, ...] = Field((), max_length=1000, description="In order, each at its moment")
    splits: Mapping[Step, Mapping[Text, Mapping[Text, Number]]] = Field(
        default_factory=dict,
        description="For each damage step and creature, damage by assignee; by default its controller's best split",
    )

    @for_people
    def __init__(self, /, attackers: Creatures = (), blockers: Creatures = (), **options: Unpack[Options]) -> None:
        fields: Json = {"attackers": attackers, "blockers": blockers, **options}
        super().__init__(**fields)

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
            if not isinstance(player, Mapping | Player):
                raise BadInput("defendingPlayer: should be an object")
            data["defendingPlayer"] = dict(player) | {"life": data.pop("life")}
        return data

    @model_validator(mode="after")
    def _names_to_ids(self) -> Self:
        splits = {
            step: self._by_id({source: self._by_id(split) for source, split in by_source.items()})
            for step, by_source in self.splits.items()
        }
        for id in (id for by_source in splits.values() for id in by_source):
            if id in self.names and id not in self.creatures:
                raise BadInput(f"splits: {self.names[id]} is not an attacker or a blocker")
        tricks = tuple(self._checked(trick.by_id(self.id_of)) for trick in self.tricks)
        blocks = blocks_of((blocker, self.id_of(attacker)) for blocker, attacker in pairs_of(self._by_id(self.blocks)))
        self._respell(blocks=blocks, tricks=tricks, splits=splits)
        return self

    @property
    def _has_text(self) -> bool:
        return super()._has_text or any(trick.text for trick in self.tricks)

    def _checked(self, trick: Trick) -> Trick:
        players = [player.id for player in self.players]
        if trick.target in players:
            raise BadInput("tricks: a trick's target is a creature or a permanent, not a player")
        if trick.by and trick.by not in players:
            raise BadInput(f"tricks: `by` is a player, {' or '.join(players)}")
        if trick.source in players:
            raise BadInput("tricks: `source` is the permanent that has the ability, not a player")
        for permanent in self.permanents:
            if trick.target == permanent.id and (trick.power or trick.toughness or trick.abilities or trick.loses):
                raise BadInput(f"tricks: {self.names[permanent.id]} can only be damaged or removed")
        return trick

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

    def start(self) -> Combat:
        """The combat at its first decision, to be played one option at a time."""
        return self._start

    @cached_property
    def declaring(self) -> Combat:
        """The combat as blockers are about to be declared.

        Whatever is left open before that is chosen so as to suit the scenario's blocks, if it has legal ones.
        """
        if len(self._ways) == 1:
            return self._ways[0]
        if self.blocks:
            with suppress(IllegalPlay):
                return self._start.until_blocks(Given(self.blocks))
        return self._start.until(lambda combat: combat.awaits("blocks"), steps=STEPS // 5)  # this tries every block

    @property
    def legal_blocks(self) -> LegalBlocks:
        first, *others = (way.legal_blocks for way in self._ways)
        return first if len(others) < _MOST_WAYS and all(it == first for it in others) else self.declaring.legal_blocks

    def legal_splits(self, attacker: str, step: Step | None = None) -> LegalSplits:
        """A creature's legal splits under the scenario's blocks: in `step`, or the first in which it strikes."""
        id, combat = self.id_of(attacker), self.combat()
        if id in self.names and id not in self.blocks and id not in (attacker.id for attacker in self.attackers):
            raise BadInput(f"{self.names[id]} is not an attacker, and blocks nothing")
        if combat.step == FIRST and (step == REGULAR or not (step or id in combat.position.first_strikers)):
            combat = self._played(combat, lambda later: later.step == REGULAR, {FIRST: self.splits.get(FIRST, {})})
        elif step == FIRST and combat.step != FIRST:
            return LegalSplits(id, 0, (), names=self.names)
        return combat.legal_splits(id, self.splits.get(combat.step or REGULAR))

    def combat(self) -> Combat:
        """The position before the first damage step. Raises `IllegalPlay` if the blocks are illegal."""
        return self._played(self._start, lambda combat: combat.step is not None, {})

    def check(self, blocks: Blocks | None = None, splits: Mapping[Step, Splits] | None = None) -> Verdict:
        """Judge the blocks and then any splits. Both default to the scenario's own."""
        played = self._with(blocks, splits)
        verdict = Verdict("blocks", blocks=played.blocks, names=self.names, board=played)
        try:
            verdict = played._judge_blocks()
            if verdict.legal and played.splits:
                verdict = replace(verdict, stage="damage")
                played.resolve()
        except IllegalPlay as error:
            return error.verdict
        except Undecided as error:
            return replace(verdict, unknowns=(str(error),), unread=error.unread if isinstance(error, Unsettled) else ())
        return verdict

    def resolve(self, blocks: Blocks | None = None, splits: Mapping[Step, Splits] | None = None) -> Outcome:
        """Play the combat out, with its controller's best for each split and choice that is not given.

        Raises `IllegalPlay`, which holds the verdict, if a block or a split is illegal, and `Undecided` if the outcome
        could turn on text that cannot be read.
        """
        played = self._with(blocks, splits)
        return played._start.until(lambda _: False, Given(played.blocks, played.splits)).outcome

    def best_block(self, *, min_life: int = 1, seconds: float = 10) -> "Solution":  # quoted, or `help` fails
        """The defender's best block, without the scenario's own plays: see `protocol.analysis.best_block`."""
        from protocol.analysis.solver import best_block

        return best_block(self, min_life=min_life, seconds=seconds)

    @cached_property
    def _start(self) -> Combat:
        return Combat.start(self, self.tricks)

    @cached_property
    def _ways(self) -> list[Combat]:
        return [*islice(self._start.ways_to_blocks(), _MOST_WAYS + 1)] or [self._start.until_blocks()]

    def _judge_blocks(self) -> Verdict:
        """They are legal if any choice before them makes them so, or ends the game first."""
        verdicts = []
        for way in self._ways:
            if way.over:
                return Verdict("blocks", blocks=self.blocks, names=self.names, board=self)
            verdicts.append(way.legal_blocks.check(pairs_of(self.blocks)))
            if verdicts[-1].status != "illegal":
                return verdicts[-1]
        if len(verdicts) > _MOST_WAYS:
            return self._start.until_blocks(Given(self.blocks)).legal_blocks.check(pairs_of(self.blocks))
        return min(verdicts, key=lambda verdict: len(verdict.violations))

    def _played(self, combat: Combat, stop: Callable[[Combat], bool], needed: Mapping[Step, Splits]) -> Combat:
        """Play on so as to suit all the scenario's splits if that can be done, and else just those `needed`."""
        if self.splits != needed:
            with suppress(IllegalPlay):
                return combat.until(stop, Given(self.blocks, self.splits))
        return combat.until(stop, Given(self.blocks, needed))

    def _with(self, blocks: Blocks | None, splits: Mapping[Step, Splits] | None) -> Self:
        """Other plays on this board. The scenario's own splits go only with its own blocks."""
        if blocks is None:
            return self if splits is None else self.replace(splits=splits)
        return self.replace(blocks=blocks, splits=splits or {})
