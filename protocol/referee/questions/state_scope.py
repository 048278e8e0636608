"""What a card's terms come to in a state. A state does not show everything, so each answer may be None: perhaps."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from protocol.referee.questions.battlefield import Battlefield, abilities_of, colors_in, is_creature, number
from protocol.rules.play.scope import has_keyword
from protocol.text import terms
from protocol.text.qualities import COLORS, is_creature_type
from protocol.text.terms import Amount, Role, Test, Who
from protocol.wire import Card

type Perhaps = bool | None

_SIGNS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, ">=": operator.ge, ">": operator.gt}
_NOT_SHOWN = frozenset(
    "token colorless monocolored multicolored blocking blocked unblocked enchanted equipped modified "
    "legendary basic snow".split()
)


def all_of(answers: Iterable[Perhaps]) -> Perhaps:
    return _opposite(any_of(map(_opposite, answers)))


def any_of(answers: Iterable[Perhaps]) -> Perhaps:
    result: Perhaps = False
    for answer in answers:
        if answer:
            return True
        if answer is None:
            result = None
    return result


def _opposite(answer: Perhaps) -> Perhaps:
    return None if answer is None else not answer


def _is_the_one(id: str, players: frozenset[str]) -> Perhaps:
    """The grammar's terms are for two players. Of several, "an opponent" may be any one, and is not all together."""
    return id in players and (len(players) == 1 or None)


@dataclass(frozen=True)
class StateScope:
    """One card's view of a state, as the rules' `Scope` is of a position."""

    state: Battlefield
    source: Card
    everyone: tuple[str, ...]
    """The permanents and players, including any that the state lacks."""
    current: bool = True
    """If not, the terms were applied at another moment, and so sizes, keywords and counts may have differed."""
    block: tuple[str, str] | None = None
    """The blocker and the attacker that a rule is asked about."""

    def among(self, who: Who) -> dict[str, Perhaps]:
        """Those who are meant, and those who may be."""
        ids = [self.source.id] if who is Role.SELF else self.everyone
        return {id: meant for id in ids if (meant := self.means(who, id)) is not False}

    def means(self, who: Who, id: str) -> Perhaps:
        state, you = self.state, self.state.controller[self.source.id]
        match who:
            case Role.SELF:
                return id == self.source.id
            case Role.ATTACHED:
                return self._is_host(id)
            case Role.YOU:
                return id == you
            case Role.OPPONENT:
                return _is_the_one(id, state.players - {you})
            case Role.DEFENDING_PLAYER if state.defenders:
                return _is_the_one(id, state.defenders)
            case Role.SUBJECT | Role.OBJECT if self.block:
                return id == self.block[who is Role.OBJECT]
            case terms.Those(kind, among):
                return all_of([self.means(among, id) if among else True, self.holds(kind, id)])
            case terms.Target(kind=kind) | terms.Chosen(kind):
                return all_of([self.holds(kind, id), None])
        return None

    def holds(self, test: Test, tested: str = "") -> Perhaps:
        card = self.state.cards.get(tested)
        match test:
            case terms.AllOf(tests):
                return all_of(self.holds(part, tested) for part in tests)
            case terms.AnyOf(tests):
                return any_of(self.holds(part, tested) for part in tests)
            case terms.Not(terms.Is() as kind) if not self.current:
                return True if self.holds(kind, tested) is False else None  # the effect may have made it one
            case terms.Not(opposite):
                return _opposite(self.holds(opposite, tested))
            case terms.Related("is", who) if tested:
                return self.means(who, tested)
            case terms.Is() | terms.Has() | terms.Related("controlled by") if tested in self.state.players:
                return test == terms.Is("player")
            case terms.Related("controlled by", who) if card:
                return self.means(who, self.state.controller[tested])
            case terms.Is(word) if card and not card.is_hidden:
                return self._is(card, word)
            case terms.Has(keyword) if card and not card.is_hidden and self.current and not card.omits_keywords_or_text:
                abilities, left_out, *_ = abilities_of(card)
                return any(has_keyword(phrase, keyword) for phrase in (*abilities, *left_out))
            case terms.Compare(left, sign, right) if self.current:
                (low, high), (other_low, other_high) = self._bounds(left, tested), self._bounds(right, tested)
                least, most = low - other_high, high - other_low
                answers: set[bool] = {_SIGNS[sign](gap, 0) for gap in (least, min(max(least, 0), most), most)}
                return answers.pop() if len(answers) == 1 else None
        return None

    def _is_host(self, id: str) -> Perhaps:
        source = self.source
        if hosts := self.state.hosts_of(source.id):
            return id in hosts
        is_aura = source.has_type("enchantment") and not is_creature(source)
        return None if is_aura else False

    def _is(self, card: Card, word: str) -> Perhaps:
        if card.has_type(word) or word in map(str.lower, card.subtypes) or word == "permanent":
            return True
        if word == "attacking":
            return card.is_attacking
        if word == "tapped":
            return card.tapped if self.current else None
        if word in COLORS:
            return None if (colors := colors_in(card.color)) is None else COLORS[word] in colors
        if word in _NOT_SHOWN or not card.types:
            return None
        if word in ("creature", "player", "spell"):
            return False
        if "changeling" in abilities_of(card).abilities and is_creature_type(word):
            return True
        return False if "subtypes" in card.model_fields_set else None

    def _bounds(self, amount: Amount, tested: str) -> tuple[float, float]:
        match amount:
            case int():
                return amount, amount
            case terms.Count(who):
                meant = self.among(who)
                return sum(filter(None, meant.values())), len(meant)
            case terms.Stat("power" | "toughness" | "life" as what, who, greatest, least):
                meant = {tested: True} if who is Role.EACH else self.among(who)
                sizes = [size for id in meant if meant[id] and (size := self._stat(what, id)) is not None]
                if len(sizes) == len(meant):
                    return self._bounds((min if least else max if greatest else sum)(sizes or [0]), tested)
            case terms.Sum(parts):
                bounds = [self._bounds(part, tested) for part in parts]
                return sum(low for low, _ in bounds), sum(high for _, high in bounds)
        return -inf, inf

    def _stat(self, what: str, id: str) -> int | None:
        if what == "life":
            return next((player.life for player in self.state.view.players if player.id == id), None)
        card = self.state.cards.get(id)
        return number(card.power if what == "power" else card.toughness) if card else None
