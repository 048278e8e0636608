"""A `chooseCombatDamageAssignment` prompt as a question that the rules can judge answers to.

The prompt says who may be named and what the total is. What is lethal comes from the board. Where a fact could be
read more than one way, an answer is judged under each reading, and the verdict stands only if they agree.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from protocol.errors import BadInput
from protocol.referee.questions.battlefield import Battlefield, counters_on, is_blank, number
from protocol.referee.questions.card_text import TextInPlay, changes_after_blocks
from protocol.referee.questions.mismatches import damage_mismatches
from protocol.referee.questions.names import id_for
from protocol.referee.questions.position import position
from protocol.rules.combat import Combat
from protocol.rules.names import id_named
from protocol.rules.scenario import Scenario
from protocol.rules.splitting import Assignee, LegalSplits, Split, Splits
from protocol.rules.verdict import Verdict, Violation, listed
from protocol.text.gist import Bearing
from protocol.text.keywords import TRIGGER, read_ability, traits_of
from protocol.wire import ChooseCombatDamageAssignment, DamageAssignment, DamageDecision, GameView, Prompt, Response
from protocol.wire.view import COMBAT_DAMAGE, DECLARE_BLOCKERS, FIRST_STRIKE_DAMAGE

_NO_BOARD = "With no board, every id in blockerIds is taken to be a creature, and a defenderId to mean trample."


class Reading(NamedTuple):
    """Another way that things may stand, and why we cannot rule it out."""

    reason: str
    legal: LegalSplits


class Earlier(NamedTuple):
    """What a combat's earlier answers tell, and a state does not."""

    chosen: Splits
    """The splits already made in this step."""
    blocked: Collection[str]
    """An attacker stays blocked when its blockers leave."""
    declared: bool
    """Whether blockers have been declared since the state was sent."""
    struck: bool
    """Whether this attacker has already assigned damage since the state was sent."""


_NOTHING_EARLIER = Earlier({}, (), False, False)


@dataclass(frozen=True)
class DamageQuestion:
    prompt: Prompt
    asked: ChooseCombatDamageAssignment
    """The prompt's input."""
    legal: LegalSplits
    scenario: Scenario | None = None
    combat: Combat | None = None
    """The position just before this damage step."""
    disagreements: tuple[str, ...] = ()
    """Where the prompt does not match its board."""
    readings: tuple[Reading, ...] = ()

    @classmethod
    def on(cls, combat: Combat, attacker: str, chosen: Splits | None = None, prompt_id: int = 1) -> Self:
        """The prompt that an engine sends for an attacker, given the splits `chosen` for others in this step."""
        board = combat.outcome.board
        legal = combat.legal_splits(id_named(attacker, combat.outcome.names), chosen)
        fields = _prompt_fields(legal) | ({"damageAssignmentMode": "ordered"} if legal.ordered else {})
        asked = ChooseCombatDamageAssignment.read(fields)
        prompt = Prompt(
            prompt_id=prompt_id, deciding_player_id=combat.position.controller_of(legal.attacker), input=asked
        )
        return cls(prompt, asked, legal, board if isinstance(board, Scenario) else None, combat)

    @classmethod
    def read(
        cls, prompt: Prompt, view: GameView | None = None, outdated: str = "", earlier: Earlier = _NOTHING_EARLIER
    ) -> Self:
        """Someone else's prompt, with the last state if there is one. `outdated` says why that is not current."""
        asked = prompt.input
        assert isinstance(asked, ChooseCombatDamageAssignment)
        if view is None:
            return cls(prompt, asked, _from_fields(asked, {}, outdated, _NO_BOARD))
        field = Battlefield(view)
        if any(each.blocker_id == asked.attacker_id for each in view.combat_assignments):
            legal = _from_fields(asked.model_copy(update={"defender_id": None}), field.names)  # 510.1d, 702.19a
            return cls(prompt, asked, legal)
        wrong_state = _why_not_its_state(asked, field)
        if why := outdated or wrong_state or _too_early(asked, field, earlier):
            legal = _from_fields(asked, field.names, why, _NO_BOARD)
            return cls(prompt, asked, legal, disagreements=(wrong_state,) if wrong_state and not outdated else ())
        try:
            return cls._with_board(prompt, asked, field, earlier)
        except BadInput as error:
            return cls(prompt, asked, _from_fields(asked, field.names, f"The state does not make a board ({error})."))

    @classmethod
    def _with_board(
        cls, prompt: Prompt, asked: ChooseCombatDamageAssignment, field: Battlefield, earlier: Earlier
    ) -> Self:
        from_text = TextInPlay(field).doubts

        def rebuilt(trusting_prompt: bool) -> tuple[Scenario, Combat, LegalSplits]:
            scenario, combat = position(asked, field, from_text, earlier.blocked, trusting_prompt=trusting_prompt)
            return (
                scenario,
                combat,
                _without_guesses(combat.legal_splits(asked.attacker_id, earlier.chosen), asked, field),
            )

        scenario, combat, legal = rebuilt(trusting_prompt=False)
        doubts = [
            each for each in from_text if any(each.touches(id, asked.attacker_id) for id in asked.blocker_ids or [""])
        ]
        reassigned = [doubt.reason for doubt in doubts if doubt.bearing is Bearing.ASSIGNS_FREELY]
        differences = tuple(damage_mismatches(asked, legal))
        readings = []
        if differences:
            by_board = legal
            scenario, combat, legal = rebuilt(trusting_prompt=True)
            readings += [] if reassigned else [Reading(" ".join(differences), by_board)]
        if asked.damage_assignment_mode == "divideFreely":
            reassigned.append("The prompt says that the damage may be divided freely, and the board does not say why.")
        readings += [Reading(reason, _free(asked, legal.names)) for reason in reassigned]
        readings += [
            Reading(doubt.reason, _lethal(legal, asked.blocker_ids, None))
            for doubt in doubts
            if doubt.bearing is Bearing.CHANGES_LETHAL
        ]
        shared = Counter(each.blocker_id for each in field.view.combat_assignments)
        for id in (each.id for each in legal.assignees if each.kind == "blocker"):
            if shared[id] > 1:
                reason = f"{field.name(id)} blocks several attackers, whose damage counts towards lethal too."
                readings.append(Reading(reason, _lethal(legal, [id], 0)))
            if field.cards[id].damage is None and id not in asked.hints:
                reason = f"The state does not give the damage marked on {field.name(id)}."
                readings.append(Reading(reason, _lethal(legal, [id], 0)))
        return cls(prompt, asked, legal, scenario, combat, () if reassigned else differences, tuple(readings))

    def check(self, split: Split | Iterable[tuple[str, int]]) -> Verdict:
        """Judge an answer: damage by assignee's name or id, or else the wire's own entries, as pairs."""
        entries = self._by_id(split) if isinstance(split, Mapping) else list(split)
        amounts: dict[str, int] = {}
        for id, damage in entries:
            amounts[id] = amounts.get(id, 0) + damage
        verdict = self.legal.check(amounts.items())
        if self.combat:
            verdict = replace(verdict, board=self.combat.outcome.board, blocks=self.combat.outcome.blocks)
        plain = _free(self.asked, self.legal.names).check(amounts.items()).violations
        if faults := tuple(self._protocol_faults(entries, verdict.violations or plain)):
            return replace(verdict, violations=(*(verdict.violations or plain), *faults), unknowns=())
        if plain:
            return replace(verdict, violations=verdict.violations or plain, unknowns=())
        if reasons := [
            reason for reason, legal in self.readings if legal.check(amounts.items()).status != verdict.status
        ]:
            return replace(verdict, violations=(), unknowns=tuple(dict.fromkeys([*verdict.unknowns, *reasons])))
        return replace(verdict, unknowns=()) if verdict.violations else verdict

    def respond(self, split: Split) -> Response:
        """The response for a split by name or id, with an entry for each blocker, and the defender if it is hit."""
        given = self._by_id(split)
        if len(dict(given)) < len(given):
            raise BadInput("the split lists someone twice, by name and by id")
        amounts = dict.fromkeys(self.asked.blocker_ids, 0) | {id: damage for id, damage in given if damage}
        entries = [DamageAssignment.read({"assigneeId": id, "damage": damage}) for id, damage in amounts.items()]
        return Response.to(self.prompt.prompt_id, DamageDecision(assignments=tuple(entries)))

    def _by_id(self, split: Split) -> list[tuple[str, int]]:
        offered = set(self.asked.offered)
        return [(id_for(name, offered, self.scenario, self.legal.names), damage) for name, damage in split.items()]

    def _protocol_faults(self, entries: list[tuple[str, int]], found: Iterable[Violation]) -> Iterator[Violation]:
        """What the protocol forbids and the rules have no occasion to."""
        attacker, offered = self.asked.attacker_id, set(self.asked.offered)
        told = {id for violation in found for id in violation.creatures}
        for id, times in Counter(id for id, _ in entries).items():
            name = self.legal.names.get(id, id)
            if times > 1:
                yield Violation(
                    "510.1a", f"The answer lists {name} {times} times, but may do so only once.", (attacker, id)
                )
            elif id not in offered and id not in told - {attacker}:
                yield Violation("510.1c", f"The prompt did not offer {name}, even for no damage.", (attacker, id))


def _prompt_fields(legal: LegalSplits) -> dict[str, object]:
    """Only the last in line can be the defender. As in Forge, a planeswalker before it goes among the blockers."""
    ids = [each.id for each in legal.assignees]
    defender = ids.pop() if ids and legal.assignees[-1].kind != "blocker" else None
    return {
        "attackerId": legal.attacker,
        "blockerIds": ids,
        "defenderId": defender,
        "totalDamage": legal.total,
        "attackerHasDeathtouch": legal.deathtouch,
    }


def _from_fields(asked: ChooseCombatDamageAssignment, names: Mapping[str, str], *caveats: str) -> LegalSplits:
    hints, free = asked.hints, asked.damage_assignment_mode == "divideFreely"
    assignees = tuple(
        Assignee(id, "blocker", 0 if free else hints.get(id)) if id in asked.blocker_ids else Assignee(id, "player")
        for id in asked.offered
    )
    return LegalSplits(
        asked.attacker_id,
        max(asked.total_damage, 0),
        assignees,
        asked.attacker_has_deathtouch,
        asked.damage_assignment_mode == "ordered",
        names,
        tuple(filter(None, caveats)),
    )


def _free(asked: ChooseCombatDamageAssignment, names: Mapping[str, str]) -> LegalSplits:
    """What the prompt demands whatever the board: its total, among its ids."""
    return _lethal(_from_fields(asked, names), asked.blocker_ids, 0)


def _lethal(legal: LegalSplits, ids: Collection[str], lethal: int | None) -> LegalSplits:
    assignees = tuple(replace(each, lethal=lethal) if each.id in ids else each for each in legal.assignees)
    return replace(legal, assignees=assignees)


def _why_not_its_state(asked: ChooseCombatDamageAssignment, field: Battlefield) -> str:
    """Why a state cannot be the one that goes with the prompt, if it cannot."""
    if absent := [id for id in (asked.attacker_id, *asked.blocker_ids) if id not in field.cards]:
        return f"The prompt names {listed(absent)}, which the last state does not have on the battlefield."
    if field.cards[asked.attacker_id].is_attacking is False:
        return f"The prompt has {field.name(asked.attacker_id)} attacking, and the last state does not."
    if field.step not in (None, DECLARE_BLOCKERS, FIRST_STRIKE_DAMAGE, COMBAT_DAMAGE):
        return "The last state is not from the moment at which damage is assigned."
    return ""


def _too_early(asked: ChooseCombatDamageAssignment, field: Battlefield, earlier: Earlier) -> str:
    """A state from before the damage step will do, unless sizes may have changed since."""
    card = field.cards[asked.attacker_id]
    if earlier.struck and (is_blank(card) or traits_of(field.abilities_of(card).abilities).double_strike):
        return "The last state is from before this attacker's first-strike damage."
    if field.view.stack:
        return "The last state has something on the stack, which has resolved since."
    if earlier.declared or (field.step == DECLARE_BLOCKERS and not field.view.combat_assignments):
        readings = [field.abilities_of(field.cards[id]) for id in (asked.attacker_id, *asked.blocker_ids)]
        modelled = any(read_ability(phrase).ability.kind == TRIGGER for each in readings for phrase in each.abilities)
        lines = (line for each in field.cards.values() for line in field.abilities_of(each).lines)
        if modelled or any(map(changes_after_blocks, lines)):
            return "The last state is from before the block triggers."
    return ""


def _without_guesses(legal: LegalSplits, asked: ChooseCombatDamageAssignment, field: Battlefield) -> LegalSplits:
    """Take back each lethal amount that rests on a stand-in, in favour of the prompt's hint if it has one."""
    for each in legal.assignees:
        if card := field.cards.get(each.id):
            size = number(card.toughness) if each.kind == "blocker" else counters_on(card)
            if size is None or size < 1 or (card.damage is None and each.id in asked.hints):
                legal = _lethal(legal, [each.id], asked.hints.get(each.id))
    return legal
