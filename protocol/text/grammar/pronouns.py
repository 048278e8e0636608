"""What a line has named so far, and so what its pronouns stand for. One that could mean two things is refused."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from enum import Enum, auto
from itertools import islice
from typing import Any, NamedTuple, Never

from protocol.text.abilities import Effects, Unread, parts_of
from protocol.text.layout import words_of
from protocol.text.matcher import Parse, Unreadable
from protocol.text.terms import ANYTHING, AnyOf, Compare, Is, Not, Related, Role, Target, Test, Who
from protocol.text.value import Value

MOST_PARTS = 1000

type Names = tuple[tuple[str, ...], ...]
"""What a card may call itself, in words of lower case."""


class Sort(Enum):
    THING = auto()
    THINGS = auto()
    PLAYER = auto()
    EITHER = auto()
    """ "Any target"."""
    ASIDE = auto()
    """A thing that is seldom what "it" means: a spell that was cast, a creature that was sacrificed."""
    AMOUNT = auto()


_ONE = (Sort.THING, Sort.EITHER, Sort.ASIDE)


class Mention(NamedTuple):
    who: Any
    """None for what no term can point at, such as a card in a library."""
    sort: Sort
    kind: Test = ANYTHING


class Said(NamedTuple):
    line: str
    """As printed."""
    names: Names = ()
    reminder: str = ""
    """Its reminder text, until a keyword has claimed it."""
    lenient: bool = False
    """Whether words that only narrow a kind, or only set a condition, may be left `Unread`."""
    sacrificed: bool = False
    """Whether what was last chosen is gone, and so does nothing more."""
    needs: Test = ANYTHING
    """What must be so for its targets in graveyards to exist."""
    enters_with: tuple[tuple[str, int], ...] = ()
    mentions: tuple[Mention, ...] = ()
    targets: int = 0
    before_modes: int | None = None


SAID: ContextVar[Said] = ContextVar("said")


class Pending(Value):
    """Stands in for what is known only later in the reading: X, or a party to an event."""

    name: str | int


X: Any = Pending("X")


def unread(*_: object) -> Effects:
    return (Unread(SAID.get().line),)


def unread_test(*_: object) -> Test:
    return Unread(SAID.get().line) if SAID.get().lenient else refuse()


def refuse(*_: object) -> Never:
    raise Unreadable


def small[T](meaning: T) -> T:
    """Meanings quote each other, so a perverse line could double in size with each sentence."""
    return refuse() if any(True for _ in islice(parts_of(meaning), MOST_PARTS, None)) else meaning


def mention[T](who: T, sort: Sort = Sort.THING, kind: Test = ANYTHING) -> T:
    said = SAID.get()
    SAID.set(said._replace(mentions=(*said.mentions, Mention(small(who), sort, kind))))
    return who


def someone(sort: Sort, kind: Test = ANYTHING) -> Pending:
    return mention(Pending(len(SAID.get().mentions)), sort, kind)


def target(kind: Test, least: int = 1, most: int = 1, sort: Sort = Sort.THING, another: bool = False) -> Target:
    if Is("spell") in parts_of(kind):  # each trick resolves before the next, so we never see one as a target
        refuse()
    said = SAID.get()
    SAID.set(said._replace(targets=said.targets + 1))
    return mention(Target(said.targets + 1, kind, least, most, another), sort if most == 1 else Sort.THINGS, kind)


def begin_mode() -> None:
    """A mode's pronouns do not reach into the modes before it."""
    said = SAID.get()
    kept = len(said.mentions) if said.before_modes is None else said.before_modes
    SAID.set(said._replace(mentions=said.mentions[:kept], before_modes=kept))


def _named(*sorts: Sort) -> list[Any]:
    """All that have been named, the latest first."""
    return list(dict.fromkeys(who for who, sort, _ in reversed(SAID.get().mentions) if sort in sorts))


def _first(named: list[Any]) -> Any:
    return refuse() if not named or named[0] is None else named[0]


def its() -> Any:
    """The only thing that has been named."""
    named = _named(*_ONE)
    return _first(named) if len(named) == 1 else refuse()


def it() -> Any:
    """A target or a token that has just been named, or else the only thing."""
    latest = _first(_named(*_ONE))
    is_fresh = isinstance(latest, Target) or latest is Role.THAT
    if is_fresh and latest in _named(Sort.THING, Sort.EITHER):
        return latest
    named = _named(Sort.THING, Sort.EITHER)
    return latest if named == [latest] else its()


def it_as_subject() -> Any:
    """As `it`, but "whenever this blocks a creature, it..." carries on with the same subject.

    Nor is it a card that was discarded or a creature that was sacrificed, which can do nothing.
    """
    named = _named(*_ONE)
    if len(named) == 2 and isinstance(named[0], Pending) and named[1] is Role.SELF:
        return Role.SELF
    if len(named) == 2 and (named[0] is None or (named[0] is Role.THAT and SAID.get().sacrificed)):
        return _first(named[1:])
    return it()


def it_as_object() -> Any:
    """Of two that have been named, the one that is not the subject."""
    named = _named(*_ONE)
    return _first(named[1:]) if len(named) == 2 else refuse()


def that(noun: Test = ANYTHING) -> Any:
    """ "That creature" is never the card itself. It is the latest to have been called so, or else the only one."""
    things = [thing for thing in reversed(SAID.get().mentions) if thing.sort in _ONE and thing.who is not Role.SELF]
    called_so = [thing for thing in things if noun in parts_of(thing.kind, skipping=(Related, Compare, Not))]
    named = list(dict.fromkeys(thing.who for thing in called_so or things))
    if len(named) > 1 and (named[0] is Role.THAT or not called_so):
        refuse()
    return _first(named)


def that_source() -> Any:
    """Never the "permanent or player" that it damages."""
    named = [who for who in _named(Sort.THING, Sort.ASIDE) if who is not Role.SELF]
    return _first(named) if len(named) == 1 else refuse()


def picked() -> Any:
    """ "The sacrificed creature"."""
    return Role.THAT if _named(Sort.ASIDE, Sort.THINGS).count(Role.THAT) else refuse()


def the_target(kind: Test) -> Any:
    """ "The creature you control", of two that were targeted, or "the chosen creature"."""
    named = [who for who in _named(Sort.THING) if isinstance(who, Target) and kind in parts_of(who.kind)]
    return mention(named[0]) if len(named) == 1 else refuse()


def it_or_that() -> Any:
    """Before "controller", which a card would not say of itself."""
    return that() if len(named := _named(*_ONE)) == 2 and Role.SELF in named else it()


def that_player() -> Any:
    return _first(_named(Sort.PLAYER, Sort.EITHER))


def those() -> Any:
    return _first(_named(Sort.THINGS))


def them() -> Any:
    return _first(_named(Sort.THINGS, Sort.PLAYER))


def that_much() -> Any:
    return _first(_named(Sort.AMOUNT))


def other() -> Test:
    """Other than what has just been named, or than the card itself."""
    named = [who for who in _named(Sort.THING, Sort.THINGS, Sort.EITHER) if who is not Role.EACH] or [Role.SELF]
    if len(named) > 1 and not isinstance(named[0], Target) and named[0] is not Role.SELF:
        refuse()
    who: Who = named[0] if named[0] in (Role.SELF, Role.ATTACHED) or isinstance(named[0], Target) else refuse()
    if who is Role.ATTACHED:  # "other creatures" are beside the host, and "other Auras" beside the card
        return Not(AnyOf((Related("is", who), Related("is", Role.SELF))))
    return Not(Related("is", who))


def other_of_yours() -> Test:
    """In "if you control another", which is not said of an opponent's creature."""
    named = _named(Sort.THING)
    if not (Role.SELF in named and isinstance(named[0], Target)):
        return other()
    is_theirs = Related("controlled by", Role.OPPONENT) in parts_of(named[0].kind)
    return Not(Related("is", Role.SELF)) if is_theirs else refuse()


def other_spell() -> Test:
    """Than the one that set the ability off, or than the card itself."""
    return Not(Related("is", _first([*_named(Sort.ASIDE), Role.SELF])))


def has_target() -> bool:
    return any(isinstance(who, Target) for who in _named(Sort.THING, Sort.THINGS, Sort.EITHER))


def rewrite(meaning: Any, change: Callable[[Any], Any]) -> Any:
    """A meaning with each part for which `change` gives something put in its place."""
    if (changed := change(meaning)) is not None:
        return changed
    if isinstance(meaning, tuple):
        return tuple(rewrite(part, change) for part in meaning)
    if isinstance(meaning, Value):
        return type(meaning)(*(rewrite(part, change) for part in vars(meaning).values()))
    return meaning


def where_x_is(meaning: Any, amount: Any) -> Any:
    return meaning if amount is None else rewrite(meaning, lambda part: amount if part == X else None)


def settled[T](meaning: T) -> T:
    """The meaning, unless something in it is still pending."""
    return refuse() if any(isinstance(part, Pending) for part in parts_of(meaning)) else meaning


def read_apart(symbol: str, text: str, *, about_itself: bool = False, named: bool = True) -> Any:
    """Text within the line, whose pronouns are its own: a quotation, or a reminder."""
    said = SAID.get()
    for name in () if named else said.names[:1]:
        text = re.sub(r"\W*".join(map(re.escape, name)), "§", text, flags=re.I)
    mentions = (Mention(Role.SELF, Sort.THING),) * about_itself
    with SAID.set(Said(said.line, said.names if named else (), mentions=mentions, lenient=said.lenient)):
        meaning, counters = settled(Parse(words_of(text), SAID).read(symbol)), SAID.get().enters_with
    if about_itself:
        SAID.set(said._replace(enters_with=said.enters_with + counters))
    return meaning
