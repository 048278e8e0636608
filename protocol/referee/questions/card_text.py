"""What the text of a state's cards does to blocks and splits: for certain, or else as doubts.

Only legality is at stake, and a state already shows current sizes and keywords. So "+2/+2", "has flying" and "draw a
card" come to nothing here, while "can't block", "if able" and "as though" count. A static ability whose terms the state
settles is certain. Nothing that was triggered or activated is, since no state shows its targets.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from protocol.referee.keywords import is_keyword
from protocol.referee.questions.battlefield import Battlefield, abilities_of, is_creature, is_played, name_of
from protocol.referee.questions.doubts import Doubt
from protocol.referee.questions.state_scope import Perhaps, StateScope, all_of
from protocol.text import meaning_of, read_spell, read_text
from protocol.text.abilities import (
    Ability,
    Activated,
    Apply,
    BlockRule,
    Change,
    Create,
    Effects,
    Gain,
    Impose,
    Instead,
    Line,
    Lose,
    Obey,
    Static,
    Triggered,
    Unread,
    parts_of,
)
from protocol.text.gist import (
    Bearing,
    gist_of,
    granted_in,
    keyword_changes,
    lasts,
    lingers,
    needs_using,
    speaks_of_blocks,
)
from protocol.text.keywords import EVASION, find_ability, read_ability, traits_of
from protocol.text.terms import AllOf, Is, On, Related, Role, Those
from protocol.wire import Card

_MAX_WORK = 1_000_000
"""Lines of text times pairs of permanents. Past it, text is taken by its gist alone."""
_BOTH_SIDES = ("attackers", "blockers")
_AFTER_BLOCKS = {"block", "go unblocked"}
_ON_SPLITS = (Bearing.ASSIGNS_FREELY, Bearing.CHANGES_TOTAL, Bearing.CHANGES_LETHAL, Bearing.LOSES_ABILITIES)
_BY_TRAIT = {  # the bearing, the side that it is on, and whether a prompt can show it
    "evasions": (Bearing.FORBIDS, "attackers", True),
    "minimum_blockers": (Bearing.FORBIDS, "attackers", True),
    "maximum_blockers": (Bearing.FORBIDS, "attackers", True),
    "limits": (Bearing.FORBIDS, "blockers", True),
    "not_alone": (Bearing.FORBIDS, "blockers", False),
    "must_be_blocked": (Bearing.MUST_BE_BLOCKED, "attackers", True),
    "lure": (Bearing.LURES, "attackers", True),
    "must_block": (Bearing.MUST_BLOCK, "blockers", False),
    "extra_blocks": (Bearing.BLOCKS_SEVERAL, "blockers", False),
    "any_blocks": (Bearing.BLOCKS_SEVERAL, "blockers", False),
    "by_toughness": (Bearing.CHANGES_TOTAL, "attackers", False),
    "as_though_unblocked": (Bearing.ASSIGNS_FREELY, "attackers", False),
}


class Timing(Enum):
    STATIC = auto()
    THIS_ATTACK = auto()
    EARLIER = auto()
    """Only if a spell or an ability was used."""
    AFTER_BLOCKS = auto()


class _Claim(NamedTuple):
    """A doubt that a card casts. With a `phrase` for those that it touches, or a `ban` on those blocks, it is sure."""

    doubt: Doubt
    source: str
    timing: Timing
    expressible: bool
    phrase: str = ""
    ban: str = ""


class TextInPlay:
    """`unseen` are the creatures of a prompt whose state is set aside, in which case nothing is certain."""

    def __init__(self, state: Battlefield, unseen: Collection[str] | None = None) -> None:
        self.phrases: dict[str, list[str]] = defaultdict(list)
        """What each creature has to obey, besides its own abilities."""
        self.bans: dict[tuple[str, str], str] = {}
        """Why a blocker can't block an attacker."""
        self.doubts = [doubt for card in (*state.cards.values(), *state.emblems) for doubt in _left_unsaid(card, state)]
        self.explanations: list[Doubt] = []
        """What would show in the prompt if it had been used, and so only explains a strict one."""
        self.on_attack: list[Doubt] = []
        """What this attack has triggered. The prompt should show it, unless the engine offers every block."""
        claims = list(_claims(state, unseen))
        losing = [doubt for doubt in (*self.doubts, *(claim.doubt for claim in claims)) if _is_loss(doubt)]
        for claim in claims:
            intact = not any(doubt.touches(claim.source, None) and doubt.attackers is None for doubt in losing)
            if not (intact and unseen is None and self._enforce(claim, state)):
                self._doubt(claim)

    def _enforce(self, claim: _Claim, state: Battlefield) -> bool:
        attackers, blockers = claim.doubt.attackers or (), claim.doubt.blockers or ()
        if claim.ban:
            self.bans |= {(blocker, attacker): claim.ban for blocker in blockers for attacker in attackers}
        elif claim.phrase:
            ids = (*attackers, *blockers)
            if any(claim.phrase in abilities_of(state.cards[id]).abilities for id in ids):
                return claim.doubt.bearing is Bearing.FORBIDS  # the state may list this instance, or another
            for id in ids:
                self.phrases[id].append(claim.phrase)
        return bool(claim.ban or claim.phrase)

    def _doubt(self, claim: _Claim) -> None:
        if claim.timing is Timing.AFTER_BLOCKS and claim.doubt.bearing not in _ON_SPLITS:
            return
        shown_by_prompt = {Timing.EARLIER: self.explanations, Timing.THIS_ATTACK: self.on_attack}
        (shown_by_prompt.get(claim.timing, self.doubts) if claim.expressible else self.doubts).append(claim.doubt)


def changes_after_blocks(line: Line) -> bool:
    """Whether a line may change a creature once blockers are declared."""
    for part in parts_of(line.abilities):
        match part:
            case On(verbs) if _AFTER_BLOCKS.intersection(verbs):
                return True
            case Is("blocking" | "blocked" | "unblocked") | Related("blocking" | "blocked by"):
                return True
            case Unread() if speaks_of_blocks(line.text):
                return True
    return False


def _touches_abilities(changes: Iterable[Change]) -> bool:
    return any(isinstance(change, Gain | Lose | Obey) for change in changes)


def _is_loss(doubt: Doubt) -> bool:
    return doubt.bearing is Bearing.LOSES_ABILITIES


def _claims(state: Battlefield, unseen: Collection[str] | None) -> Iterator[_Claim]:
    everyone = tuple(dict.fromkeys((*state.cards, *state.players, *(unseen or ()))))
    lines = [(card, line) for card in (*state.cards.values(), *state.emblems) for line in abilities_of(card).lines]
    is_huge = (sum(bool(line.abilities) for _, line in lines) + len(state.spent)) * len(everyone) ** 2 > _MAX_WORK
    for card, line in lines:
        reason = f'The state does not settle what this text of {name_of(card)} does: "{line.text[:300]}"'
        scope = StateScope(state, card, everyone, current=unseen is None)
        in_play = _LineInPlay(scope, line.text, reason, sure="Room" not in card.subtypes)  # a door may be locked
        yield from in_play.of_unread() if is_huge and line.abilities else in_play.of_line(line)
    for card in state.spent:
        scope, text = StateScope(state, card, everyone), card.text or ""
        is_spell = card.has_type("instant") or card.has_type("sorcery")
        for line in (line for line in read_text(text, card.name) if lingers(line.text)):
            reason = f'{name_of(card)} may have been used this turn: "{line.text[:300]}"'
            in_play = _LineInPlay(scope, line.text, reason).at(Timing.EARLIER)
            if is_huge:
                yield from in_play.of_words()
            else:
                yield from in_play.of_effects(read_spell(line.text, card.name)) if is_spell else in_play.of_line(line)


class _LineInPlay(NamedTuple):
    """One line of one card. Each `of_` method gives the claims of a part of its meaning."""

    scope: StateScope
    line: str
    reason: str
    timing: Timing = Timing.STATIC
    sure: bool = True

    def at(self, timing: Timing) -> _LineInPlay:
        later = self.timing if self.timing is Timing.EARLIER else timing
        return self._replace(scope=replace(self.scope, current=False), timing=later, sure=False)

    def of_line(self, line: Line) -> Iterator[_Claim]:
        """The grammar gives no abilities to what cannot be used in combat, which may still have been used before it."""
        yield from self.of_abilities(line.abilities) if line.abilities else self.at(Timing.EARLIER).of_words()

    def of_abilities(self, abilities: Iterable[Ability]) -> Iterator[_Claim]:
        for ability in abilities:
            match ability:
                case str():
                    yield from self.of_changes([Obey((ability,))], {self.scope.source.id: True})
                case Static(who, changes, condition) if _touches_abilities(changes):
                    meant = self.scope.among(who)
                    meant = {id: all_of([meant[id], self.scope.holds(condition, id)]) for id in meant}
                    yield from self.of_changes(changes, meant)
                case BlockRule():
                    yield from self.of_rule(ability)
                case Triggered(on, effects) if timing := self._timing_of(on):
                    yield from self.at(timing).of_effects(effects)
                case Activated(effects=effects):
                    yield from self.at(Timing.EARLIER).of_effects(effects)
                case Unread():
                    yield from self.of_unread()

    def of_effects(self, effects: Effects) -> Iterator[_Claim]:
        for effect in parts_of(effects, skipping=(Create, Gain, Instead, Triggered)):
            match effect:
                case Apply(who, changes) if _touches_abilities(changes):
                    yield from self.of_changes(changes, self.scope.among(who))
                case Impose(ability):
                    yield from self.of_abilities([ability])
                case Unread():
                    yield from self.of_words()

    def of_changes(self, changes: Iterable[Change], meant: Mapping[str, Perhaps]) -> Iterator[_Claim]:
        sure = frozenset(id for id in meant if meant[id] and self.sure and id in self.scope.state.cards)
        ids = frozenset(id for id in meant if meant[id] is not False)
        for change in changes if ids else ():
            match change:
                case Lose(keywords):
                    unlisted = ids & self.scope.state.unlisted
                    yield from self._claims(Bearing.LOSES_ABILITIES, unlisted if keywords else ids, *_BOTH_SIDES)
                    yield from self._claims(Bearing.PERMITS, unlisted, *_BOTH_SIDES)
                    yield from self._claims(Bearing.ASSIGNS_FREELY, unlisted, "attackers")
                case Obey(phrases):
                    yield from (claim for phrase in phrases for claim in self.of_phrase(phrase, sure, ids - sure))
                case Gain(abilities):
                    yield from (claim for ability in abilities for claim in self.of_gained(ability, sure, ids - sure))

    def of_gained(self, ability: Ability, sure: frozenset[str], perhaps: frozenset[str]) -> Iterator[_Claim]:
        if isinstance(ability, str) and is_keyword(ability):
            others = sure - {self.scope.source.id}  # its own is like one that it prints
            yield from self.of_missing_keyword(ability, others | (sure | perhaps) & self.scope.state.unlisted)
        elif isinstance(ability, str):
            yield from self.of_phrase(ability, sure, perhaps)
        else:
            for card in filter(None, map(self.scope.state.cards.get, sorted(sure | perhaps))):
                in_play = self._replace(scope=replace(self.scope, source=card), line=granted_in(self.line), sure=False)
                yield from in_play.of_abilities([ability]) if len(sure | perhaps) == 1 else in_play.of_unread()

    def of_phrase(self, phrase: str, sure: frozenset[str], perhaps: frozenset[str]) -> Iterator[_Claim]:
        if read_ability(phrase).ability.reminder:
            yield from self.of_changes([Gain(meaning_of(phrase))], dict.fromkeys(perhaps) | dict.fromkeys(sure, True))
        traits, nothing = traits_of((phrase,)), traits_of(())
        for trait, (bearing, side, expressible) in _BY_TRAIT.items():
            if getattr(traits, trait) != getattr(nothing, trait):
                yield from self._claims(bearing, perhaps, side, expressible=expressible)
                for id in sorted(sure):
                    [claim] = self._claims(bearing, frozenset([id]), side, expressible=expressible)
                    yield claim._replace(phrase=phrase) if is_played(phrase) else claim

    def of_missing_keyword(self, phrase: str, ids: frozenset[str]) -> Iterator[_Claim]:
        """`keywords` should show one that is granted. If they do not, it was lost, or the state is wrong."""
        cards, ability = self.scope.state.cards, read_ability(phrase).ability
        lacking = frozenset(id for id in ids if phrase not in abilities_of(cards[id]).abilities)
        if ability.evades or ability.minimum:
            yield from self._claims(Bearing.FORBIDS, lacking, "attackers", expressible=True)
        if ability.kind == EVASION and not ability.minimum:
            yield from self._claims(Bearing.PERMITS, lacking, "blockers")
        if {"trample", "deathtouch"}.intersection(ability.traits):
            yield from self._claims(Bearing.ASSIGNS_FREELY, lacking, "attackers")

    def of_rule(self, rule: BlockRule) -> Iterator[_Claim]:
        scope, cards = self.scope, self.scope.state.cards
        creatures = [id for id in scope.everyone if id not in scope.state.players]
        creatures = [id for id in creatures if id not in cards or is_creature(cards[id]) or not cards[id].types]
        attackers = [id for id in creatures if id not in cards or cards[id].is_attacking is not False]
        blockers = [id for id in creatures if id not in cards or not cards[id].is_attacking]
        bearing = Bearing.LURES if rule.required else Bearing.FORBIDS
        for attacker in (id for id in attackers if scope.holds(rule.attacker, id) is not False):
            by_answer: dict[Perhaps, set[str]] = defaultdict(set)
            for blocker in blockers:
                pair = replace(scope, block=(blocker, attacker))
                tests = (rule.blocker, blocker), (rule.attacker, attacker), (rule.condition, "")
                by_answer[all_of(pair.holds(*test) for test in tests)].add(blocker)
            by_answer.pop(False, None)
            for answer, ids in by_answer.items():
                doubt = Doubt(bearing, self.reason, frozenset([attacker]), frozenset(ids))
                claim = _Claim(doubt, scope.source.id, self.timing, not rule.required)
                ban = f'{scope.state.name(scope.source.id)} says "{self.line[:300]}"'
                yield claim._replace(ban=ban) if answer and self.sure and not rule.required else claim

    def of_unread(self) -> Iterator[_Claim]:
        return (self.at(Timing.EARLIER) if needs_using(self.line) else self).of_words()

    def of_words(self) -> Iterator[_Claim]:
        source = self.scope.source
        is_spell = source.id not in self.scope.state.cards and not is_creature(source)
        for bearing, who, on_attacker, on_blocker, expressible in gist_of(self.line, source.name):
            ids = None if who is None or (who is Role.SELF and is_spell) else frozenset(self.scope.among(who))
            sides = ["attackers"] * on_attacker + ["blockers"] * on_blocker
            yield from self._claims(bearing, ids, *sides, expressible=expressible)
        if unlisted := self.scope.state.unlisted:
            who, changes = keyword_changes(self.line, source.name)
            meant = unlisted if who is None or is_spell else unlisted.intersection(self.scope.among(who))
            yield from self.of_changes(changes, dict.fromkeys(meant))

    def _claims(
        self, bearing: Bearing, ids: frozenset[str] | None, *sides: str, expressible: bool = False
    ) -> Iterator[_Claim]:
        for side in sides if ids is None or ids else ():
            doubt = Doubt(bearing, self.reason, *((ids, None) if side == "attackers" else (None, ids)))
            yield _Claim(doubt, self.scope.source.id, self.timing, expressible)

    def _timing_of(self, on: On) -> Timing | None:
        """None if it cannot have triggered."""
        attackers = Those(AllOf((Is("attacking"), on.subject)))
        others = set(on.verbs) - {"attack"}
        if lasts(self.line):
            return Timing.EARLIER
        if "attack" in on.verbs and replace(self.scope, current=False).among(attackers):
            return Timing.THIS_ATTACK
        return Timing.EARLIER if others - _AFTER_BLOCKS else Timing.AFTER_BLOCKS if others else None


def _left_unsaid(card: Card, state: Battlefield) -> Iterator[Doubt]:
    name, itself = name_of(card), frozenset([card.id])
    if abilities_of(card).lost_abilities:
        reason = f"{name} has lost a keyword that it prints, and may have lost its other abilities."
        yield from _either_way(reason, itself, Bearing.LOSES_ABILITIES)
    if card.is_hidden:
        reason = f"The state does not show the abilities of {name}."
        yield from _either_way(reason, itself, Bearing.FORBIDS, Bearing.PERMITS, Bearing.ASSIGNS_FREELY)
    if card.is_ring_bearer:
        yield Doubt(Bearing.FORBIDS, f"{name} is a Ring-bearer, which we do not model.", itself)
    if card.keywords is None and any(map(find_ability, card.counters)):
        yield Doubt(Bearing.PERMITS, f"The state does not show the keywords of {name}.", blockers=itself)
    if not card.text and card.attached_to:
        reason = f"The state does not show what {name} does to {state.name(card.attached_to)}."
        yield from _either_way(reason, frozenset([card.attached_to]), *Bearing)
    for id in card.attachment_ids:
        if id not in state.controller or (id in state.cards and not state.cards[id].text):
            yield from _either_way(f"The state does not show what {id} does to {name}.", itself, *Bearing)


def _either_way(reason: str, ids: frozenset[str], *bearings: Bearing) -> list[Doubt]:
    """Doubts about these creatures, whether they attack or block."""
    return [Doubt(bearing, reason, *sides) for bearing in bearings for sides in ((ids, None), (None, ids))]
