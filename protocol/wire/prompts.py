"""The two combat prompts and their answers."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, StrictStr

from protocol.wire.message import MAX_IDS, Count, Id, Ids, Int32, Message

PromptType = Literal["chooseBlockers", "chooseCombatDamageAssignment"]

PROMPT_ANSWERED_BY: dict[str, PromptType] = {
    "declareBlockers": "chooseBlockers",
    "combatDamageAssignmentDecision": "chooseCombatDamageAssignment",
}
COMBAT_PROMPTS = tuple(PROMPT_ANSWERED_BY.values())


class BlockableAttacker(Message):
    """One attacker, and what it demands of its blockers."""

    attacker_id: Id
    valid_blocker_ids: Ids = Field(description="The creatures that may block it, each taken on its own")
    min_blockers: Count = Field(description="Binds only if it is blocked at all; 2 for menace")
    max_blockers: Count | None = Field(None, description="Absent if there is no limit")
    must_be_blocked: StrictBool = Field(False, description='True for "must be blocked if able", and for a lure')


class BlockerLimit(Message):
    """How many attackers one creature may block."""

    blocker_id: Id
    max_assignments: Count


class ChooseBlockers(Message):
    """Asks the defending player to declare blockers."""

    type: Literal["chooseBlockers"] = "chooseBlockers"
    attackers: tuple[BlockableAttacker, ...] = Field(max_length=MAX_IDS)
    available_blocker_ids: Ids = Field(description="The creatures that the answer may name as blockers")
    error: StrictStr | None = Field(None, description="Why the last answer was refused")
    blocker_assignment_limits: tuple[BlockerLimit, ...] = Field((), description="An extension, from Hexproof")


class BlockAssignment(Message):
    """One creature blocking one attacker."""

    blocker_id: Id
    attacker_id: Id


class DeclareBlockers(Message):
    """The answer to `chooseBlockers`."""

    type: Literal["declareBlockers"] = "declareBlockers"
    assignments: tuple[BlockAssignment, ...] = Field(
        max_length=MAX_IDS, description="One for each creature that blocks; those that stay home are left out"
    )

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        return cls.read({"assignments": [{"blockerId": blocker, "attackerId": id} for blocker, id in pairs]})

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """(blocker, attacker), with any repeats."""
        return [(entry.blocker_id, entry.attacker_id) for entry in self.assignments]


class DamageHint(Message):
    """What the engine counts as lethal for one blocker."""

    id: Id
    lethal_damage: Int32


class ChooseCombatDamageAssignment(Message):
    """Asks the attacking player to divide one attacker's damage."""

    type: Literal["chooseCombatDamageAssignment"] = "chooseCombatDamageAssignment"
    attacker_id: Id
    blocker_ids: Ids = Field(description="Its blockers; with trample over planeswalkers, the planeswalker too")
    defender_id: Id | None = Field(None, description="The player or permanent that damage may trample over to")
    total_damage: Int32 = Field(description="What the answer has to add up to")
    attacker_has_deathtouch: StrictBool = Field(description="If true, one point is lethal to a creature")
    blocker_damage_hints: tuple[DamageHint, ...] = Field((), description="An extension, from Hexproof")
    damage_assignment_mode: StrictStr | None = Field(
        None, description="An extension, from Hexproof: `ordered`, `unordered` or `divideFreely`"
    )

    @property
    def offered(self) -> list[str]:
        """The ids that an answer may name."""
        return [*dict.fromkeys([*self.blocker_ids, *([] if self.defender_id is None else [self.defender_id])])]

    @property
    def hints(self) -> dict[str, int]:
        """Lethal damage by blocker, where the engine gives it."""
        return {hint.id: max(hint.lethal_damage, 0) for hint in self.blocker_damage_hints}


class DamageAssignment(Message):
    """The damage for one blocker, player or permanent."""

    assignee_id: Id
    damage: Int32


class DamageDecision(Message):
    """The answer to `chooseCombatDamageAssignment`."""

    type: Literal["combatDamageAssignmentDecision"] = "combatDamageAssignmentDecision"
    assignments: tuple[DamageAssignment, ...] = Field(
        max_length=MAX_IDS, description="One for each assignee; a missing one is read as zero"
    )

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, int]]) -> Self:
        entries = (DamageAssignment.read({"assigneeId": id, "damage": damage}) for id, damage in pairs)
        return cls(assignments=tuple(entries))

    @property
    def pairs(self) -> list[tuple[str, int]]:
        """(assignee, damage), with any repeats."""
        return [(entry.assignee_id, entry.damage) for entry in self.assignments]


Input = Annotated[ChooseBlockers | ChooseCombatDamageAssignment, Field(discriminator="type")]
Output = Annotated[DeclareBlockers | DamageDecision, Field(discriminator="type")]
