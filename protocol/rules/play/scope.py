"""What a card's terms come to in one position: who is meant, whether a test holds, and how many there are."""

import operator
from collections.abc import Iterable, Mapping
from itertools import product
from math import prod
from typing import NamedTuple

from protocol.errors import Unsettled
from protocol.rules.play.position import Characteristics, Context, GameObject, Happening, Ids, Position
from protocol.text import terms
from protocol.text.keywords import LANDS
from protocol.text.qualities import COLOR_WORDS, has_quality, is_creature_type
from protocol.text.terms import ANYTHING, Amount, On, Role, Test, Who

LAND_WORDS = frozenset((*LANDS, "land", "basic", "snow", "gate", "desert", "cave", "town"))

_PARTY = ("cleric", "rogue", "warrior", "wizard")
_SIGNS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, ">=": operator.ge, ">": operator.gt}


def has_keyword(phrase: str, keyword: str) -> bool:
    """Whether a phrase is an instance of a keyword, as "toxic 2" is of "toxic"."""
    return phrase == keyword or phrase.startswith(f"{keyword} ")


class Scope(NamedTuple):
    """One ability's view of the game. `each` is whatever `Role.EACH` stands for."""

    position: Position
    now: Mapping[str, Characteristics]
    context: Context

    def who(self, who: Who, each: str | None = None) -> Ids:
        position = self.position
        match who:
            case Role():
                return self._in_role(who, each)
            case terms.Those(kind, None):
                everyone = (*(id for id, _ in position.permanents()), *position.life)
                return tuple(id for id in everyone if self.holds(kind, id))
            case terms.Those(kind, among) if among:
                return tuple(id for id in self.who(among, each) if self.holds(kind, id))
            case terms.Target():
                return self.context.targets.get(who, ())
            case terms.Remembered(role):
                return self.context.remembered.get(role, ())
            case terms.ControllerOf(controlled):
                return tuple(dict.fromkeys(map(position.controller_of, self.who(controlled, each))))
        raise self.unsettled("asks for a choice where we cannot offer one")

    def holds(self, test: Test, each: str | None = None) -> bool:
        match test:
            case terms.AllOf(tests):
                return all(self.holds(part, each) for part in tests)
            case terms.Is(word):
                return each is not None and self._is(each, word)
            case terms.Related(how, to):
                return each is not None and any(self._related(each, how, other) for other in self.who(to, each))
            case terms.Not(opposite):
                return not self.holds(opposite, each)
            case terms.AnyOf(tests):
                return any(self.holds(part, each) for part in tests)
            case terms.Has(keyword):
                phrases = self.now[each].abilities if each and each in self.now else ()
                return any(has_keyword(phrase, keyword) for phrase in phrases)
            case terms.Compare(left, sign, right):
                return bool(_SIGNS[sign](self.amount(left, each), self.amount(right, each)))
            case terms.Switch(within_combat):
                return self.position.board.choices_of(self.context.source).met or self.holds(within_combat, each)
            case terms.TookPart(on, as_object):
                return any(each == (it.object if as_object else it.subject) for it in self._so_far(on))
            case terms.Unread():
                raise Unsettled([self.context.unread], self.position.names)

    def amount(self, amount: Amount, each: str | None = None) -> int:
        match amount:
            case int():
                return amount
            case terms.Count(who):
                return len(self.who(who, each))
            case terms.Stat(what, who, least=True):
                return min((self._stat(what, (id,), False) for id in self.who(who, each)), default=0)
            case terms.Stat(what, who, greatest):
                return self._stat(what, self.who(who, each), greatest)
            case terms.Counters(kind, who):
                return sum(self.counters(id, kind) for id in self.who(who, each))
            case terms.Sum(parts):
                return sum(self.amount(part, each) for part in parts)
            case terms.Product(factors):
                return prod(self.amount(factor, each) for factor in factors)
            case terms.ThatMuch():
                return self.context.amount
            case terms.Happened(on, total):
                times = self._so_far(on)
                return sum(time.amount for time in times) if total else len(times)
            case terms.InGraveyard(whose, kind, types):
                return sum(self._in_graveyard(player, kind, types) for player in self.who(whose, each))

    def bonus(self, amount: Amount, each: str | None) -> int:
        """Added to a size. A negative power counts as none, unless it is being doubled (107.1b)."""
        match amount:
            case terms.Stat(who=who) if who is not Role.EACH:
                return max(self.amount(amount, each), 0)
            case terms.Product(factors):
                return prod(self.bonus(factor, each) for factor in factors)
        return self.amount(amount, each)

    def matching(self, on: On, happenings: Iterable[Happening]) -> list[Happening]:
        return [
            happening
            for happening in happenings
            if happening.verb in on.verbs
            and self.holds(on.subject, happening.subject)
            and self.holds(on.object, happening.object)
        ]

    def counters(self, id: str, kind: str | None) -> int:
        counters = {"poison": self.position.poison[id]} if id in self.position.life else self._object(id).counters
        return sum(counters.values()) if kind is None else counters.get(kind, 0)

    def unsettled(self, reason: str) -> Unsettled:
        return Unsettled([self.context.unread], self.position.names, reason)

    def _so_far(self, on: On) -> list[Happening]:
        self._check_known(*on.verbs)
        return self.matching(on, self.position.happened)

    def _check_known(self, *verbs: str) -> None:
        if not self.position.perhaps.isdisjoint(verbs):
            raise self.unsettled("turns on a hidden card")

    def _object(self, id: str) -> GameObject:
        return self.position.objects[id]

    def _in_role(self, role: Role, each: str | None) -> Ids:
        position, context = self.position, self.context
        match role:
            case Role.SELF:
                return context.remembered.get(role, (context.source,))
            case Role.YOU:
                return (context.controller,)
            case Role.EACH:
                return () if each is None else (each,)
            case Role.ATTACHED:
                host = self._object(context.source).attached_to or context.source
                return context.remembered.get(role, ()) if host == context.source else (host,)
            case Role.OPPONENT:
                return (position.opponent_of(context.controller),)
            case Role.ATTACKING_PLAYER:
                return (position.attacking_player,)
            case Role.DEFENDING_PLAYER:
                return (position.defending_player,)
            case Role.SUBJECT:
                return context.subject
            case Role.OBJECT:
                return context.object
            case Role.THAT:
                return context.that

    def _is(self, id: str, word: str) -> bool:
        if id not in self.now:
            return word == "player"
        now, thing = self.now[id], self._object(id)
        if self.position.perhaps and word in LAND_WORDS:
            self._check_known("put land")
        if word in now.types or word in now.subtypes or word in now.supertypes:
            return True
        match word:
            case "creature" | "player":
                return False
            case "permanent":
                return bool(now.types) and "instant" not in now.types
            case "spell":
                return "instant" in now.types
            case "token":
                return thing.token
            case "tapped":
                return thing.tapped
            case "attacking":
                return thing.attacking is not None
            case "blocking":
                return bool(thing.blocking)
            case "blocked":
                return thing.blocked
            case "unblocked":
                return thing.attacking is not None and self.position.blocks is not None and not thing.blocked
            case "enchanted":
                return any(self._is(attachment, "aura") for attachment in self.position.attachments(id))
            case "equipped":
                return any(self._is(attachment, "equipment") for attachment in self.position.attachments(id))
            case "modified":  # 700.9
                attached = (self._object(attachment).controller for attachment in self.position.attachments(id))
                return any(thing.counters.values()) or self._is(id, "equipped") or thing.controller in attached
        if word in COLOR_WORDS:
            return has_quality(now, word)
        return "changeling" in now.abilities and is_creature_type(word)

    def _related(self, id: str, how: str, other: str) -> bool:
        if how == "attacked by":
            return other in self.now and self._object(other).attacking == id
        if how == "is" or id not in self.now:
            return how == "is" and id == other
        thing = self._object(id)
        match how:
            case "controlled by":
                return thing.controller == other
            case "attached to":
                return thing.attached_to == other
            case "blocking":
                return other in thing.blocking
            case "blocked by":
                return other in self.now and id in self._object(other).blocking
            case "attacking":
                return thing.attacking == other
        if other not in self.now:
            return False
        match how:
            case "bearing":
                return other in self.position.attachments(id)
            case "sharing a name with":
                return self._name(id) == self._name(other)
            case "sharing a creature type with":
                subtypes = filter(is_creature_type, (*self.now[id].subtypes, *self.now[other].subtypes))
                return any(self._is(id, word) and self._is(other, word) for word in subtypes)
        return not set(self.now[id].actual_colors).isdisjoint(self.now[other].actual_colors)

    def _name(self, id: str) -> str:
        card = self.position.board.cards.get(id)
        return (card and card.name) or self.position.names[id]

    def _stat(self, what: str, ids: Ids, greatest: bool) -> int:
        if what == "life":
            values = [self.position.life.get(id, 0) for id in ids]
            return max(values, default=0) if greatest else sum(values)
        things = {id: self.now[id] for id in ids if id in self.now}
        match what:
            case "basic land types":
                return len({subtype for now in things.values() for subtype in now.subtypes if subtype in LANDS})
            case "colors":
                return len({color for now in things.values() for color in now.actual_colors})
            case "powers":
                return len({now.power for now in things.values()})
            case "party":  # 700.8
                able = [[None, *(id for id in things if self._is(id, role))][:5] for role in _PARTY]
                return max(len({*party} - {None}) for party in product(*able))
            case "damage":
                values = [self._object(id).damage for id in things]
            case _:
                values = [now.power if what == "power" else now.toughness for now in things.values()]
        return max(values, default=0) if greatest else sum(values)

    def _in_graveyard(self, player: str, kind: Test, types: bool) -> int:
        self._check_known("mill", "discard", "surveil", "put in graveyard", "leave graveyard")
        theirs = [happening for happening in self.position.happened if happening.subject == player]
        unseen = sum(happening.amount for happening in theirs if happening.verb in ("mill", "discard"))
        if (unseen and (types or kind != ANYTHING)) or any(it.verb in ("surveil", "leave graveyard") for it in theirs):
            raise self.unsettled("turns on a hidden card")
        cards = (
            id
            for id, card in self.position.objects.items()
            if card.zone == "graveyard" and card.controller == player and not card.token
        )
        if types:
            return len({type for id in cards for type in self.now[id].types})
        return unseen + sum(self.holds(kind, id) for id in cards)
