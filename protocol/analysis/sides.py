"""Which side of a duel some text is about. Every doubt is resolved towards "perhaps the other"."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from protocol.text import abilities as text
from protocol.text import terms
from protocol.text.abilities import parts_of
from protocol.text.keywords import LANDS
from protocol.text.terms import ANYTHING, Is, On, Related, Role, Test

Working = text.Static | text.Triggered | text.Instead | text.BlockRule
"""The abilities that act without being activated."""

_PLAYERS = (Role.YOU, Role.OPPONENT, Role.ATTACKING_PLAYER, Role.DEFENDING_PLAYER)
_OURS = (Role.SELF, Role.ATTACHED, Role.YOU)
_NO_MARKS = frozenset(
    "creature permanent player spell token colorless monocolored multicolored tapped attacking blocking blocked "
    "unblocked enchanted equipped modified land basic".split()
).union(LANDS)


class Side(NamedTuple):
    """One creature in a duel, with the cards and tricks that are brought on its account."""

    attacks: bool
    hostile: bool
    """Whether those are the opponent's, so that "you control" may mean either side."""
    alone: bool
    """Whether it has no cards beside it."""

    def can_happen(self, ability: Working) -> bool:
        """False for a blocker's attack trigger, and the like."""
        if self.hostile:
            return True
        match ability:
            case text.Triggered(On(("enter",), Related("is", Role.SELF))):
                return False
            case text.Triggered(On(("attack",) | ("begin combat",), subject)) if is_ours(subject):
                return self.attacks
            case text.Triggered(On(("combat damage",), subject, Is("player"))) if is_ours(subject):
                return self.attacks
            case text.Triggered(On(("block",), blocker, attacker)) | text.BlockRule(blocker, attacker):
                return not is_ours(blocker if self.attacks else attacker)
        return True

    def is_inward(self, meaning: object, *, aimed: bool = False, unmarked: bool = False) -> bool:
        """Whether it neither looks at the other side nor touches it.

        With `aimed`, its targets are known to be ours. With `unmarked`, the other side has none of the marks in it.
        """
        on = meaning.on if isinstance(meaning, text.Triggered) else On(())
        in_event = {Role.SUBJECT: on.subject, Role.OBJECT: on.object}
        parts = [*parts_of(meaning, skipping=(text.Activated,))]
        sacrificed = [part.who for part in parts if isinstance(part, text.Do) and part.verb == "sacrifice"]

        def only_ours(test: Test) -> bool:
            return is_ours(test) or (unmarked and _needs_a_mark(test))

        def inward(part: object) -> bool:
            match part:
                case terms.Those(_, among) if among:
                    return True
                case terms.Target() if aimed:
                    return True
                case terms.Chosen(by=Role.YOU) if part in sacrificed:
                    return not self.hostile
                case terms.Those(kind) | terms.Chosen(kind) | terms.Target(kind=kind):
                    with_us = only_ours(kind) or (self.attacks and Is("attacking") in conjuncts(kind))
                    return is_player(terms.Those(kind)) or (with_us and not self.hostile)
                case On(_, subject, acted_on) if part is on:
                    return all(only_ours(test) or test in (ANYTHING, Is("creature")) for test in (subject, acted_on))
                case Role.SUBJECT | Role.OBJECT:
                    return only_ours(in_event[part])
                case Related(how):
                    return how in ("is", "controlled by", "attached to", "bearing", "attacking")
                case text.Impose() | text.Proliferate():
                    return False
            return True

        if isinstance(meaning, text.BlockRule):
            return only_ours(meaning.blocker if self.attacks else meaning.attacker) and not self.hostile
        return not isinstance(meaning, text.Instead) and all(map(inward, parts))


def is_ours(test: Test) -> bool:
    """Whether nothing on the other side can pass it."""
    if isinstance(test, terms.AnyOf):
        return all(map(is_ours, test.tests))
    if isinstance(test, terms.AllOf):
        return any(map(is_ours, test.tests))
    return isinstance(test, Related) and test.how in ("is", "controlled by") and test.to in _OURS


def is_player(who: terms.Who) -> bool:
    if isinstance(who, terms.Those | terms.Target):
        return any(test in (Is("player"), Related("is", Role.OPPONENT)) for test in conjuncts(who.kind))
    return who in _PLAYERS or isinstance(who, terms.ControllerOf)


def mourns(ability: object) -> bool:
    """Whether it waits only for something on its own side to die or leave."""
    return (
        isinstance(ability, text.Triggered) and {"die", "leave"} >= {*ability.on.verbs} and is_ours(ability.on.subject)
    )


def mourns_another(ability: Working) -> bool:
    """Whether that is something which a creature does not begin a duel with."""
    subject = ability.on.subject if isinstance(ability, text.Triggered) else ANYTHING
    return mourns(ability) and terms.Not(Related("is", Role.SELF)) in conjuncts(subject) and not may_be_a_land(subject)


def may_be_a_land(kind: Test) -> bool:
    named = any(part in (Is("land"), Is("permanent")) for part in parts_of(kind))
    return named and terms.Not(Is("land")) not in conjuncts(kind)


def conjuncts(test: Test) -> list[Test]:
    return [part for inner in test.tests for part in conjuncts(inner)] if isinstance(test, terms.AllOf) else [test]


def words_in(parts: Iterable[object]) -> set[str]:
    return {part.word if isinstance(part, Is) else part.keyword for part in parts if isinstance(part, Is | terms.Has)}


def asked_only_of_ours(parts: Sequence[object]) -> set[str]:
    """The words that come only in such tests as "Elves you control"."""
    tests = (test for part in parts if isinstance(part, terms.AllOf) and is_ours(part) for test in part.tests)
    ours = Counter[object](it for test in tests for it in (test.tests if isinstance(test, terms.AnyOf) else [test]))
    return words_in(ours) - words_in(Counter(parts) - ours)


def marks_in(parts: Iterable[object]) -> set[str]:
    """A mark is a type, a color or a keyword that only some creatures have."""
    return words_in(parts) - _NO_MARKS


def _needs_a_mark(test: Test) -> bool:
    match test:
        case terms.AllOf(tests):
            return any(map(_needs_a_mark, tests))
        case terms.AnyOf(tests):
            return all(map(_needs_a_mark, tests))
    return bool(marks_in([test]))
