"""A `chooseCombatDamageAssignment` prompt as a question that the rules can judge answers to.

The prompt says who may be named and what the total is. What is lethal comes from the board. Where a fact could be
read more than one way, an answer is judged each way, and the verdict stands only if they agree.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import NamedTuple, Self

from protocol.errors import BadInput, Undecided
from protocol.referee.questions.battlefield import Battlefield, abilities_of, counters_on, number
from protocol.referee.questions.card_text import TextInPlay, changes_after_blocks
from protocol.referee.questions.mismatches import damage_mismatches, misplaced
from protocol.referee.questions.names import id_for
from protocol.referee.questions.outlook import check_outlook
from protocol.referee.questions.position import rebuild_combat
from protocol.rules.combat import Combat
from protocol.rules.constraints import Pairs
from protocol.rules.names import id_named
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.splitting import Assignee, LegalSplits, Split, Splits
from protocol.rules.timing import REGULAR
from protocol.rules.verdict import Verdict, Violation
from protocol.text.gist import Bearing
from protocol.text.keywords import TRIGGER, read_ability, traits_of
from protocol.wire import ChooseCombatDamageAssignment, DamageDecision, GameView, Prompt, Response
from protocol.wire.view import COMBAT_DAMAGE, DECLARE_BLOCKERS, FIRST_STRIKE_DAMAGE

_NO_BOARD = "With no board, every id in blockerIds is taken to be a creature, and a defenderId to mean trample."


class Alternative(NamedTuple):
    """Another way that things may stand, and why we cannot rule it out."""

    reason: str
    legal: LegalSplits


class EarlierAnswers(NamedTuple):
    """What a combat's earlier answers tell, and a state does not."""

    chosen: Splits
    """The splits already made in this step."""
    blocks: Pairs
    """As declared. An attacker stays blocked when its blockers leave."""
    blocked_since_state: bool
    struck_since_state: bool
    """Of the attacker in question."""


_NO_ANSWERS = EarlierAnswers({}, [], False, False)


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
    alternatives: tuple[Alternative, ...] = ()
    state: Battlefield | None = field(default=None, compare=False, repr=False)
    """What the board was read from, if it is an engine's."""

    @classmethod
    def on(cls, combat: Combat, attacker: str, chosen: Splits | None = None, prompt_id: int = 1) -> Self:
        """The prompt that an engine sends for an attacker, given the splits `chosen` for others in this step."""
        board = combat.outcome.board
        legal = combat.legal_splits(id_named(attacker, combat.outcome.names), chosen)
        asked, player = _input_for(legal), combat.position.controller_of(legal.attacker)
        prompt = Prompt(prompt_id=prompt_id, deciding_player_id=player, input=asked)
        return cls(prompt, asked, legal, board if isinstance(board, Scenario) else None, combat)

    @classmethod
    def read(
        cls, prompt: Prompt, view: GameView | None = None, outdated: str = "", earlier: EarlierAnswers = _NO_ANSWERS
    ) -> Self:
        """Someone else's prompt, with the last state if there is one. `outdated` says why that is not current."""
        asked = prompt.input
        assert isinstance(asked, ChooseCombatDamageAssignment)
        if view is None:
            return cls(prompt, asked, _from_fields(asked, {}, outdated, _NO_BOARD))
        state = Battlefield(view)
        it_blocks = {attacker for blocker, attacker in state.blocks if blocker == asked.attacker_id}
        if it_blocks and it_blocks.issuperset(asked.blocker_ids) and not outdated:
            legal = _from_fields(asked.model_copy(update={"defender_id": None}), state.names)  # 510.1d, 702.19a
            return cls(prompt, asked, legal)
        wrong_state = _why_not_its_state(asked, state)
        if why := outdated or wrong_state or _too_early(asked, state, earlier):
            legal = _from_fields(asked, state.names, why, _NO_BOARD)
            return cls(prompt, asked, legal, disagreements=(wrong_state,) if wrong_state and not outdated else ())
        try:
            return cls._with_board(prompt, asked, state, earlier)
        except BadInput as error:
            return cls(prompt, asked, _from_fields(asked, state.names, f"The state does not make a board ({error})."))

    @classmethod
    def _with_board(
        cls, prompt: Prompt, asked: ChooseCombatDamageAssignment, state: Battlefield, earlier: EarlierAnswers
    ) -> Self:
        from_text, blocked = TextInPlay(state).doubts, {attacker for _, attacker in earlier.blocks}

        def rebuilt(trusting_prompt: bool) -> tuple[Scenario, Combat, LegalSplits]:
            scenario, combat = rebuild_combat(asked, state, from_text, blocked, trusting_prompt=trusting_prompt)
            legal = combat.legal_splits(asked.attacker_id, earlier.chosen)
            return scenario, combat, _without_guesses(legal, asked, state)

        scenario, combat, legal = rebuilt(trusting_prompt=False)
        pairs = [(blocker, asked.attacker_id) for blocker in asked.blocker_ids or [""]]
        doubts = [doubt for doubt in from_text if any(starmap(doubt.touches, pairs))]
        reassigned = [doubt.reason for doubt in doubts if doubt.bearing is Bearing.ASSIGNS_FREELY]
        differences = tuple(damage_mismatches(asked, legal))
        alternatives = []
        if differences:
            by_board = legal
            scenario, combat, legal = rebuilt(trusting_prompt=True)
            alternatives += [] if reassigned else [Alternative(" ".join(differences), by_board)]
        if asked.damage_assignment_mode == "divideFreely":
            reassigned.append("The prompt says that the damage may be divided freely, and the board does not say why.")
        alternatives += [Alternative(reason, _freely_divided(asked, legal.names)) for reason in reassigned]
        remeasured = (doubt.reason for doubt in doubts if doubt.bearing is Bearing.CHANGES_LETHAL)
        alternatives += [Alternative(reason, _with_lethal(legal, asked.blocker_ids, None)) for reason in remeasured]
        shared = Counter(blocker for blocker, _ in state.blocks or earlier.blocks)
        for id in (assignee.id for assignee in legal.assignees if assignee.kind == "blocker"):
            if shared[id] > 1:
                reason = f"{state.name(id)} blocks several attackers, whose damage counts towards lethal too."
                alternatives.append(Alternative(reason, _with_lethal(legal, [id], 0)))
            if state.cards[id].damage is None and id not in asked.hints:
                reason = f"The state does not give the damage marked on {state.name(id)}."
                alternatives.append(Alternative(reason, _with_lethal(legal, [id], 0)))
        disagreements = () if reassigned else differences
        return cls(prompt, asked, legal, scenario, combat, disagreements, tuple(alternatives), state)

    def check(self, split: Split | Iterable[tuple[str, int]]) -> Verdict:
        """Judge an answer: damage by assignee's name or id, or else the wire's own entries, as pairs."""
        entries = self._by_id(split) if isinstance(split, Mapping) else list(split)
        amounts: dict[str, int] = {}
        for id, damage in entries:
            amounts[id] = amounts.get(id, 0) + damage
        verdict = self.legal.check(amounts.items())
        if self.combat:
            verdict = replace(verdict, board=self.combat.outcome.board, blocks=self.combat.outcome.blocks)
        on_any_board = _freely_divided(self.asked, self.legal.names).check(amounts.items()).violations
        found = verdict.violations or on_any_board
        if (faults := tuple(self._protocol_faults(entries, found))) or on_any_board:
            return replace(verdict, violations=(*found, *faults), unknowns=())
        statuses = ((reason, legal.check(amounts.items()).status) for reason, legal in self.alternatives)
        if reasons := [reason for reason, status in statuses if status != verdict.status]:
            return replace(verdict, violations=(), unknowns=tuple(dict.fromkeys([*verdict.unknowns, *reasons])))
        return replace(verdict, unknowns=()) if verdict.violations else verdict

    def check_outlook(self, outcome: Outcome) -> None:
        """Raise `Undecided` if the state has more than the board, and that could change this outcome."""
        if self.state and self.combat:
            if why := _other_fights_unseen(self.state, self.combat):
                raise Undecided(f"We cannot tell what would come of it. {why}")
            check_outlook(self.state, self.combat.position, outcome.position)

    def respond(self, split: Split) -> Response:
        """The response for a split by name or id, with an entry for each blocker, and the defender if it is hit."""
        given = self._by_id(split)
        if len(dict(given)) < len(given):
            raise BadInput("the split lists someone twice, by name and by id")
        amounts = dict.fromkeys(self.asked.blocker_ids, 0) | {id: damage for id, damage in given if damage}
        return Response.to(self.prompt.prompt_id, DamageDecision.of(amounts.items()))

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
                message = f"The answer lists {name} {times} times, but may do so only once."
                yield Violation("510.1a", message, (attacker, id))
            elif id not in offered and id not in told - {attacker}:
                yield Violation("510.1c", f"The prompt did not offer {name}, even for no damage.", (attacker, id))


def _input_for(legal: LegalSplits) -> ChooseCombatDamageAssignment:
    """Only the last in line can be the defender. As in Forge, a planeswalker before it goes among the blockers."""
    ids = [assignee.id for assignee in legal.assignees]
    defender = ids.pop() if ids and legal.assignees[-1].kind != "blocker" else None
    fields = {
        "attackerId": legal.attacker,
        "blockerIds": ids,
        "defenderId": defender,
        "totalDamage": legal.total,
        "attackerHasDeathtouch": legal.deathtouch,
    }
    return ChooseCombatDamageAssignment.read(fields | ({"damageAssignmentMode": "ordered"} if legal.ordered else {}))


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


def _freely_divided(asked: ChooseCombatDamageAssignment, names: Mapping[str, str]) -> LegalSplits:
    """What the prompt demands whatever the board: its total, among its ids."""
    return _with_lethal(_from_fields(asked, names), asked.blocker_ids, 0)


def _with_lethal(legal: LegalSplits, ids: Collection[str], lethal: int | None) -> LegalSplits:
    assignees = tuple(
        replace(assignee, lethal=lethal) if assignee.id in ids else assignee for assignee in legal.assignees
    )
    return replace(legal, assignees=assignees)


def _why_not_its_state(asked: ChooseCombatDamageAssignment, state: Battlefield) -> str:
    """Why a state cannot be the one that goes with the prompt, if it cannot."""
    if why := misplaced([asked.attacker_id], asked.blocker_ids, state):
        return why
    if state.step not in (None, DECLARE_BLOCKERS, FIRST_STRIKE_DAMAGE, COMBAT_DAMAGE):
        return "The last state is not from the moment at which damage is assigned."
    return ""


def _too_early(asked: ChooseCombatDamageAssignment, state: Battlefield, earlier: EarlierAnswers) -> str:
    """A state from before the damage step will do, unless sizes may have changed since."""
    card = state.cards[asked.attacker_id]
    may_strike_twice = card.shows_no_abilities or "double strike" in abilities_of(card).abilities
    if earlier.struck_since_state and may_strike_twice:
        return "The last state is from before this attacker's first-strike damage."
    if state.view.stack:
        return "The last state has something on the stack, which has resolved since."
    if earlier.blocked_since_state or (state.step == DECLARE_BLOCKERS and not state.blocks):
        fighters = (state.cards[id] for id in (asked.attacker_id, *asked.blocker_ids))
        phrases = (phrase for fighter in fighters for phrase in abilities_of(fighter).abilities)
        modelled = any(read_ability(phrase).ability.kind == TRIGGER for phrase in phrases)
        if modelled or any(map(changes_after_blocks, state.lines)):
            return "The last state is from before the block triggers."
    is_before_regular_damage = earlier.blocked_since_state or state.step in (DECLARE_BLOCKERS, FIRST_STRIKE_DAMAGE)
    if is_before_regular_damage and _first_strike_may_resize(asked, state, earlier):
        return "The last state may be from before the first-strike damage."
    return ""


def _first_strike_may_resize(asked: ChooseCombatDamageAssignment, state: Battlefield, earlier: EarlierAnswers) -> bool:
    """Whether another creature strikes before this attacker, and could thereby shrink someone or set off text."""
    blockers = {*asked.blocker_ids, *dict(state.blocks or earlier.blocks)}
    fighters = (card for id, card in state.cards.items() if card.is_attacking or id in (asked.attacker_id, *blockers))
    traits = {card.id: traits_of(abilities_of(card).abilities) for card in fighters}
    first = {id: its for id, its in traits.items() if its.first_strike or its.double_strike}
    if not first or asked.attacker_id in first:
        return False
    has_text = any(line.bears_on_combat for line in state.lines)
    return has_text or any(its.wither or its.infect for its in first.values())


def _other_fights_unseen(state: Battlefield, combat: Combat) -> str:
    """Why a board that will do for one attacker's split will not do for the whole step, if it will not."""
    if not state.blocks and len(combat.attackers) > 1:
        return "The state does not give the blocks."
    if len(dict(state.blocks)) < len(state.blocks):
        return "A creature blocks several attackers, and the state does not say how it divides its damage."
    if combat.step == REGULAR and combat.position.first_strikers and state.step != COMBAT_DAMAGE:
        return "The state may be from before the first-strike damage."
    return ""


def _without_guesses(legal: LegalSplits, asked: ChooseCombatDamageAssignment, state: Battlefield) -> LegalSplits:
    """Take back each lethal amount that rests on a stand-in, in favour of the prompt's hint if it has one."""
    for assignee in legal.assignees:
        if card := state.cards.get(assignee.id):
            size = number(card.toughness) if assignee.kind == "blocker" else counters_on(card)
            if size is None or size < 1 or (card.damage is None and assignee.id in asked.hints):
                legal = _with_lethal(legal, [assignee.id], asked.hints.get(assignee.id))
    return legal
