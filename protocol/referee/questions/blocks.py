"""A `chooseBlockers` prompt as a question that the rules can judge answers to.

With a board, the board decides and the prompt is held against it. Without one, the prompt's own fields decide.
Either way a verdict stands only if no doubt could overturn it.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from protocol.errors import BadInput
from protocol.referee.questions import missing_facts
from protocol.referee.questions.battlefield import Battlefield, is_creature
from protocol.referee.questions.benefit_of_doubt import despite_doubts
from protocol.referee.questions.card_text import TextInPlay
from protocol.referee.questions.doubts import Doubt
from protocol.referee.questions.mismatches import block_mismatches, is_explained, misplaced
from protocol.referee.questions.names import id_for
from protocol.referee.questions.outlook import check_outlook
from protocol.rules.blocking import LegalBlocks
from protocol.rules.combat import Combat
from protocol.rules.constraints import Attack, Blocks, pairs_of
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import Verdict, Violation
from protocol.text.gist import Bearing
from protocol.wire import ChooseBlockers, DeclareBlockers, GameView, Prompt, Response
from protocol.wire.view import DECLARE_ATTACKERS, DECLARE_BLOCKERS

_NO_BOARD = 'A prompt has no field for "blocks each combat if able" or "can\'t block alone", so these went unchecked.'
_PERHAPS_A_LURE = "mustBeBlocked counts here as one requirement; for a lure, every creature able to block has to."


@dataclass(frozen=True)
class BlockQuestion:
    prompt: Prompt
    asked: ChooseBlockers
    """The prompt's input."""
    legal: LegalBlocks
    scenario: Scenario | None = None
    disagreements: tuple[str, ...] = ()
    """Where the prompt does not match its board."""
    doubts: tuple[Doubt, ...] = ()
    state: Battlefield | None = field(default=None, compare=False, repr=False)
    """What the board was read from, if it is an engine's."""

    @classmethod
    def on(cls, scenario: Scenario, prompt_id: int = 1, error: str | None = None, *, at: Combat | None = None) -> Self:
        """The prompt that an engine sends for a board; `at` is its combat, if the choices before blocks are made."""
        legal, position = (at or scenario).legal_blocks, (at or scenario.declaring).position
        available = (id for id in legal.blockers if position.present(id) and not position.objects[id].tapped)
        limits = [{"blockerId": id, "maxAssignments": most} for id, most in legal.capacity.items()]
        attackers = [
            {
                "attackerId": id,
                "validBlockerIds": [*filter(attack.able.__contains__, legal.blockers)],
                "minBlockers": attack.minimum,
                "maxBlockers": attack.maximum,
                "mustBeBlocked": bool(attack.must_be_blocked or attack.lure),
            }
            for id, attack in legal.attacks.items()
        ]
        fields = {"attackers": attackers, "availableBlockerIds": [*available], "error": error}
        asked = ChooseBlockers.read(fields | ({"blockerAssignmentLimits": limits} if limits else {}))
        prompt = Prompt(prompt_id=prompt_id, deciding_player_id=scenario.defending_player.id, input=asked)
        return cls(prompt, asked, legal, scenario)

    @classmethod
    def read(cls, prompt: Prompt, view: GameView | None = None, outdated: str = "") -> Self:
        """Someone else's prompt, with the last state if there is one. `outdated` says why that is not current."""
        asked = prompt.input
        assert isinstance(asked, ChooseBlockers)
        bare = cls(prompt, asked, _from_fields(asked), doubts=tuple(_doubts_in(asked, {})))
        if view is None:
            return replace(bare, legal=replace(bare.legal, caveats=(*filter(None, [outdated]), *bare.legal.caveats)))
        state = Battlefield(view)
        if outdated:
            return bare._setting_aside(state, outdated, current=False)
        if why := _why_not_its_state(asked, state):
            return replace(bare._setting_aside(state, why, current=True), disagreements=(why,))
        text = TextInPlay(state)
        try:
            scenario = _scenario(prompt, asked, state, text.phrases)
        except BadInput as error:
            return bare._setting_aside(state, f"The state does not make a board ({error}).", current=True)
        by_board = _banning(LegalBlocks.on(scenario), text.bans)
        legal, unshown = missing_facts.filled_from_prompt(by_board, bare.legal, state)
        unstated = missing_facts.unstated_characteristics(scenario, state)
        doubts = [*_doubts_in(asked, legal.capacity), *text.doubts, *unshown, *unstated]
        mismatches = list(block_mismatches(asked, legal))
        explanations = [*text.explanations]
        for doubt in text.on_attack:
            (explanations if _is_shown(doubt, mismatches) else doubts).append(doubt)
        unexplained = [mismatch for mismatch in mismatches if not is_explained(mismatch, doubts)]
        causes = [*doubts, *explanations]
        # A state does not show every effect, so a stricter prompt casts a doubt. A looser one casts none, since
        # some engines offer everything.
        doubts += [mismatch for mismatch in mismatches if mismatch.bearing is Bearing.FORBIDS]
        doubts += [mismatch for mismatch in unexplained if mismatch.bearing is Bearing.LURES]
        disagreements = tuple(mismatch.reason for mismatch in unexplained if not is_explained(mismatch, causes))
        return cls(prompt, asked, legal, scenario, disagreements, tuple(doubts), state)

    def check(self, blocks: Blocks | Iterable[tuple[str, str]]) -> Verdict:
        """Judge an answer: blockers to attackers, by name or id, or else the wire's own pairs of ids."""
        pairs = self._by_id(blocks) if isinstance(blocks, Mapping) else list(blocks)
        verdict = self.legal.check(pairs)
        if self.doubts:
            verdict = despite_doubts(verdict, pairs, self.legal, self.doubts)
        if verdict.status != "illegal":
            verdict = replace(verdict, violations=tuple(self._not_offered(pairs)))
        return replace(verdict, unknowns=()) if verdict.violations else verdict

    def check_outlook(self, outcome: Outcome | None = None) -> None:
        """Raise `Undecided` if the state has more than the board, and that could change this outcome, or else any."""
        if self.state and self.scenario:
            check_outlook(self.state, self.scenario.declaring.position, outcome.position if outcome else None)

    def respond(self, blocks: Blocks) -> Response:
        """The response that declares these blocks, given by name or id, legal or not."""
        return Response.to(self.prompt.prompt_id, DeclareBlockers.of(self._by_id(blocks)))

    def _by_id(self, blocks: Blocks) -> list[tuple[str, str]]:
        offered = {*self.legal.blockers, *self.legal.attacks}
        id = partial(id_for, offered=offered, board=self.scenario, names=self.legal.names)
        return [(id(blocker), id(attacker)) for blocker, attacker in pairs_of(blocks)]

    def _not_offered(self, pairs: list[tuple[str, str]]) -> Iterator[Violation]:
        offered = {*self.asked.available_blocker_ids, *(entry.attacker_id for entry in self.asked.attackers)}
        for id in dict.fromkeys(id for pair in pairs for id in pair if id not in offered):
            yield Violation("509.1a", f"The prompt did not offer {self.legal.names.get(id, id)}.", (id,))

    def _setting_aside(self, state: Battlefield, why: str, *, current: bool) -> Self:
        """Judge by the prompt, but doubt it wherever the state that is set aside would judge otherwise."""
        unshown = (
            *missing_facts.last_seen_abilities(self.legal, state, why),
            *missing_facts.unseen_creatures(self.legal, state, why, current=current),
        )
        text = TextInPlay(state, unseen=[*self.legal.attacks, *self.legal.blockers])
        doubts = (*self.doubts, *text.doubts, *text.on_attack, *unshown)
        caveats = (f"{why} The block is judged by the prompt's own fields.", *self.legal.caveats)
        return replace(self, legal=replace(self.legal, names=state.names, caveats=caveats), doubts=doubts)


def _from_fields(asked: ChooseBlockers) -> LegalBlocks:
    available = dict.fromkeys(asked.available_blocker_ids)
    attacks = {
        entry.attacker_id: Attack(
            frozenset(available.keys() & entry.valid_blocker_ids),
            max(entry.min_blockers, 1),
            entry.max_blockers,
            entry.must_be_blocked,
        )
        for entry in asked.attackers
    }
    caveats = [_NO_BOARD]
    if any(entry.must_be_blocked for entry in asked.attackers):
        caveats.append(_PERHAPS_A_LURE)
    if any("must_be_blocked" not in entry.model_fields_set for entry in asked.attackers):
        caveats.append("The prompt leaves out mustBeBlocked, which is read as false.")
    if (asked.model_extra or {}).get("blockRequirements"):
        caveats.append("The prompt has blockRequirements, an extension that we do not read.")
    return LegalBlocks(attacks, tuple(available), caveats=tuple(caveats))


def _doubts_in(asked: ChooseBlockers, capacity: Mapping[str, int]) -> Iterator[Doubt]:
    for limit in asked.blocker_assignment_limits:
        if limit.max_assignments > capacity.get(limit.blocker_id, 1):
            reason = f"The prompt lets {limit.blocker_id} block several attackers, and no board shows why."
            yield Doubt(Bearing.BLOCKS_SEVERAL, reason, None, frozenset([limit.blocker_id]), most=limit.max_assignments)


def _why_not_its_state(asked: ChooseBlockers, state: Battlefield) -> str:
    """Why a state cannot be the one that goes with the prompt, if it cannot."""
    attackers = [entry.attacker_id for entry in asked.attackers]
    blockers = (id for id in asked.available_blocker_ids if id not in state.phased_out)
    if why := misplaced(attackers, blockers, state):
        return why
    if {state.controller[id] for id in attackers} & {state.controller[id] for id in asked.available_blocker_ids}:
        return "The last state gives one player both an attacker and a blocker."
    if state.step not in (None, DECLARE_ATTACKERS, DECLARE_BLOCKERS) or state.view.stack:
        return "The last state is not from the moment at which blockers are declared."
    return ""


def _is_shown(trigger: Doubt, mismatches: Iterable[Doubt]) -> bool:
    """Whether the prompt withholds a block that the trigger may have forbidden, and so takes account of it."""
    strict = (mismatch for mismatch in mismatches if mismatch.bearing is Bearing.FORBIDS is trigger.bearing)
    return any(trigger.touches(*pair) for mismatch in strict for pair in mismatch.pairs)


def _banning(legal: LegalBlocks, bans: Mapping[tuple[str, str], str]) -> LegalBlocks:
    if not bans:
        return legal
    attacks = {
        id: replace(attack, able=frozenset(blocker for blocker in attack.able if (blocker, id) not in bans))
        for id, attack in legal.attacks.items()
    }
    return replace(legal, attacks=attacks, bans=bans)


def _scenario(prompt: Prompt, asked: ChooseBlockers, state: Battlefield, phrases: Mapping[str, list[str]]) -> Scenario:
    offered = dict.fromkeys(asked.available_blocker_ids)
    controllers = [state.controller[id] for id in offered] or [prompt.deciding_player_id or "the defending player"]
    defender = next((player for player in controllers if player == prompt.deciding_player_id), controllers[0])
    attacking = [id for id, card in state.cards.items() if card.is_attacking]
    attackers = {
        id: state.creature(id, obeying=phrases.get(id, ()), tapped=False, attacking=state.target_of(id, defender))
        for id in (*(entry.attacker_id for entry in asked.attackers), *attacking)
        if state.defender_of(id) in (None, defender)
    }
    cards = (card for card in state.controlled_by(defender) if card.id not in attackers)
    own = [card.id for card in cards if is_creature(card) or (not card.types and card.id in offered)]
    blockers = [state.creature(id, obeying=phrases.get(id, ())) for id in own]
    return state.scenario(attackers, blockers, defender)
