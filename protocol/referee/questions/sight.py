"""What a card's terms come to in a state. A state does not show everything, so each answer may be None: perhaps."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from protocol.referee.questions.battlefield import Battlefield, colors_in, has_type, is_creature, is_terse, number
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


@dataclass(frozen=True)
class Sight:
    """One card's view of a state."""

    field: Battlefield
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
        field, you = self.field, self.field.controller[self.source.id]
        match who:
            case Role.SELF:
                return id == self.source.id
            case Role.ATTACHED:
                return self._is_host(id)
            case Role.YOU:
                return id == you
            case Role.OPPONENT:
                return id != you and id in field.players
            case Role.DEFENDING_PLAYER if field.defenders:
                return id in field.defenders
            case Role.SUBJECT | Role.OBJECT if self.block:
                return id == self.block[who is Role.OBJECT]
            case terms.Those(kind, among):
                return all_of([self.means(among, id) if among else True, self.holds(kind, id)])
            case terms.Target(kind=kind) | terms.Chosen(kind):
                return all_of([self.holds(kind, id), None])
        return None

    def holds(self, test: Test, each: str = "") -> Perhaps:
        card = self.field.cards.get(each)
        match test:
            case terms.AllOf(tests):
                return all_of(self.holds(part, each) for part in tests)
            case terms.AnyOf(tests):
                return any_of(self.holds(part, each) for part in tests)
            case terms.Not(terms.Is() as kind) if not self.current:
                return True if self.holds(kind, each) is False else None  # the effect may have made it one
            case terms.Not(opposite):
                return _opposite(self.holds(opposite, each))
            case terms.Related("is", who) if each:
                return self.means(who, each)
            case terms.Is() | terms.Has() | terms.Related("controlled by") if each in self.field.players:
                return test == terms.Is("player")
            case terms.Related("controlled by", who) if card:
                return self.means(who, self.field.controller[each])
            case terms.Is(word) if card and card.visibility != "hidden":
                return self._is(card, word)
            case terms.Has(keyword) if card and card.visibility != "hidden" and self.current and not is_terse(card):
                reading = self.field.abilities_of(card)
                return any(f"{phrase} ".startswith(f"{keyword} ") for phrase in (*reading.abilities, *reading.left_out))
            case terms.Compare(left, sign, right) if self.current:
                (low, high), (other_low, other_high) = self._bounds(left, each), self._bounds(right, each)
                least, most = low - other_high, high - other_low
                answers: set[bool] = {_SIGNS[sign](gap, 0) for gap in (least, min(max(least, 0), most), most)}
                return answers.pop() if len(answers) == 1 else None
        return None

    def _is_host(self, id: str) -> Perhaps:
        source = self.source
        if hosts := [source.attached_to] if source.attached_to else self.field.wearers.get(source.id):
            return id in hosts
        is_aura = has_type(source, "enchantment") and not is_creature(source)
        return None if is_aura else False

    def _is(self, card: Card, word: str) -> Perhaps:
        if has_type(card, word) or word in map(str.lower, card.subtypes) or word == "permanent":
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
        if "changeling" in self.field.abilities_of(card).abilities and is_creature_type(word):
            return True
        return False if "subtypes" in card.model_fields_set else None

    def _bounds(self, amount: Amount, each: str) -> tuple[float, float]:
        match amount:
            case int():
                return amount, amount
            case terms.Count(who):
                meant = self.among(who)
                return sum(filter(None, meant.values())), len(meant)
            case terms.Stat("power" | "toughness" | "life" as what, who, greatest):
                meant = {each: True} if who is Role.EACH else self.among(who)
                sizes = [size for id in meant if meant[id] and (size := self._stat(what, id)) is not None]
                if len(sizes) == len(meant):
                    return self._bounds(max(sizes, default=0) if greatest else sum(sizes), each)
            case terms.Sum(parts):
                bounds = [self._bounds(part, each) for part in parts]
                return sum(least for least, _ in bounds), sum(most for _, most in bounds)
        return -inf, inf

    def _stat(self, what: str, id: str) -> int | None:
        if what == "life":
            return next((player.life for player in self.field.view.players if player.id == id), None)
        card = self.field.cards.get(id)
        return number(card.power if what == "power" else card.toughness) if card else None
