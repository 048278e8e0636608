"""What a creature's text has to do with the creature that it fights.

Most text has nothing to do with it: it cannot happen in a duel, or cannot change who dies, or touches only its own side
and is over before damage. Text of the last kind is played once, against a dummy. For the rest we list the `verbs` that
it *watches*, and for all text those that it *does*. Two creatures need playing together only if one watches something
that happens between them. Text that reaches the other only if that is, say, a Goblin watches for the mark "goblin".
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from protocol.analysis import verbs
from protocol.analysis.sides import (
    Side,
    Working,
    asked_only_of_ours,
    is_ours,
    marks_in,
    may_be_a_land,
    mourns,
    mourns_another,
    words_in,
)
from protocol.analysis.verbs import BY_TRICKS, EARLY, LATE, OWN_ACTS, REWRITES
from protocol.text import abilities as text
from protocol.text import meaning_of, terms
from protocol.text.abilities import parts_of
from protocol.text.keywords import LANDS, find_ability
from protocol.text.qualities import COLOR_WORDS
from protocol.text.terms import ANYTHING, Is, On, Related, Role, Test

_DISGUISE = "disguise"
"""Our verb for having marks other than those that are printed on the creature."""

_KNOWN = frozenset(
    "NoneType bool int str tuple Role Target Those Chosen ControllerOf Remembered Is Has Related Compare Not AllOf "
    "AnyOf Switch On Count Stat Counters Sum Product ThatMuch Happened InGraveyard Unread Static Instead BlockRule "
    "Triggered Activated Pump SetSize SwitchSize Gain Lose Obey Become If May OneOf ForEach Reflexive Apply Impose "
    "DealDamage Fight Do PutCounters ChangeLife Create Return Attach Proliferate Act Perhaps TookPart".split()
)
"""The vocabulary that `sides` and `verbs` have taken into account. Anything newer is always played in full."""


class Reach(NamedTuple):
    """What some text watches and does, besides what happens in every duel."""

    watches: frozenset[str]
    does: frozenset[str]
    entangled: bool
    """Whether it watches something that the dummy cannot stand for, and that may happen whatever it fights."""

    def is_clear_of(self, other: Reach) -> bool:
        if self.entangled or other.entangled:
            return False
        return self.watches.isdisjoint(other.does) and other.watches.isdisjoint(self.does)


class Bearing(NamedTuple):
    early: Reach
    """Up to combat damage."""
    whole: Reach
    working: tuple[object, ...]
    """The abilities and tricks that can have any effect."""
    shaping: tuple[object, ...]
    """Of those, the ones that can change a creature before damage."""
    words: frozenset[str] | None
    """The types and keywords that make a difference to it; None if colors do, or anything may."""
    own_words: frozenset[str]
    """Of those, the ones that it asks only of its own side."""
    steady: bool
    """Whether what shapes it goes on doing the same when its size, its keywords or its state is changed."""
    rewrites: bool
    """Whether it can tell a printed size or ability from one that is given."""
    stirs_itself: bool
    """Whether it watches something that it does."""

    @property
    def is_solitary(self) -> bool:
        """Whether a second creature on its side makes no difference to what shapes it, or takes any from it."""
        return not any(isinstance(part, terms.Those | terms.Target | terms.Chosen) for part in parts_of(self.shaping))


@lru_cache(maxsize=8192)
def bearing_of(
    abilities: tuple[text.Ability, ...],
    tricks: text.Effects,
    side: Side,
    survives: bool = False,
    asleep: frozenset[text.Ability] = frozenset(),
) -> Bearing:
    """Of all the `abilities` on one side of a duel, and the effects of `tricks` that target only its creature.

    With `survives`, it is the bearing on a fight in which nothing on this side dies. Those that are `asleep` have an
    `own_condition` that fails, and so leave the other side alone until something that they watch happens.
    """
    parts = [*_spelled_out((abilities, tricks))]
    phrases = [part for part in parts if isinstance(part, str)]
    possible = [part for part in parts if isinstance(part, Working) and side.can_happen(part)]
    possible = [ability for ability in possible if side.hostile or not (survives and mourns(ability))]
    stays_alone = side.alone and not any(isinstance(part, text.Create | text.Return) for part in parts)
    working = [ability for ability in possible if not (stays_alone and mourns_another(ability))]
    within = [*parts_of((*working, tricks))]

    brought = verbs.done_by(tricks) | (BY_TRICKS if tricks or side.hostile else set())
    early = verbs.following(EARLY | brought | ({"enter"} if side.hostile and not side.alone else set()), working)
    late = verbs.following(LATE | verbs.done_by_phrases(phrases, attacking=side.attacks or side.hostile), working)
    meddles = not (side.is_inward(tricks, aimed=True) and all(type(part).__name__ in _KNOWN for part in within))
    reacts = False
    watches = (verbs.consulted(tricks) | {verbs.FLANK}) if tricks else set()  # flanking may kill before a trick
    if working != possible:
        watches.add("enter")
    shaping: list[object] = [tricks] if tricks else []
    for ability in working:
        occasions = verbs.verbs_of(ability.on) if isinstance(ability, text.Triggered) else None
        if occasions and not verbs.touches_creatures(ability):
            watches |= occasions - early - late  # which might lead to something that is watched
            continue
        watched = verbs.watched_by(ability, early)
        if watched & early and not (ability in asleep or side.is_inward(ability)):
            if side.is_inward(ability, unmarked=True):
                watches |= {*marks_in(parts_of(ability)), _DISGUISE, "enter", "counter"}
            else:
                meddles = True
        reacts |= bool(watched & late)
        watches |= watched - EARLY
        if "combat damage" in watched:  # a trampler chooses how much of it there is
            watches.add(verbs.TRAMPLE)
        if occasions is None or occasions & early:
            shaping.append(ability)

    reacts |= verbs.FLANK in late and bool(shaping)  # looks leave flanking until damage, which may be too late
    ordinary = EARLY if side.hostile or any(map(_gives_life_away, within)) else EARLY.union(OWN_ACTS.values())
    shown = frozenset([_DISGUISE] if tricks or not side.alone or any(map(_disguises, parts)) else [])
    if side.hostile:  # "you" may be the other creature's player
        watches |= {verb for verb, own in OWN_ACTS.items() if own in watches}
    return Bearing(
        Reach(frozenset(watches), shown | (early - ordinary), meddles),
        Reach(frozenset(watches), shown | ((early | late) - ordinary - LATE), meddles or reacts),
        (*possible, tricks),
        tuple(shaping),
        _asked(within, phrases),
        own_words=frozenset(() if side.hostile else asked_only_of_ours(within)),
        steady=not any(map(_is_passing, parts_of(tuple(shaping)))),
        rewrites=any(isinstance(part, REWRITES) for part in within),
        stirs_itself=bool(watches & ((early | late) - EARLY - LATE)),
    )


def own_condition(ability: text.Ability, side: Side) -> Test:
    """What must hold before the blocks for it to do anything, so far as its own side alone decides that."""
    match ability:
        case text.Static(condition=condition):
            pass
        case text.Triggered(On(("begin combat",) | ("attack",)), _, when, provided):
            condition = terms.AllOf((when, provided))
        case _:
            return ANYTHING
    is_own = side.is_inward(condition) and verbs.consulted(condition).isdisjoint(EARLY)
    return condition if is_own and Role.EACH not in parts_of(condition) else ANYTHING


def _spelled_out(meaning: object) -> Iterator[object]:
    """Its parts, with those that its keywords stand for. Matchups know the block triggers by name."""
    for part in parts_of(meaning, skipping=(text.Activated,)):
        yield part
        if isinstance(part, str) and (found := find_ability(part)) and found.ability.reminder:
            yield from _spelled_out(meaning_of(found.phrase))


def _asked(within: Sequence[object], phrases: Sequence[str]) -> frozenset[str] | None:
    keywords = filter(None, map(find_ability, phrases))
    asks_anything = (it.word.rstrip("0123456789") or it.phrase in ("fear", "intimidate") for it in keywords)
    if any(asks_anything) or any(map(_asks_about_colors, within)):
        return None
    words = words_in(within)
    if "tapped" in words or any(isinstance(part, On) and {"tap", "untap"} & {*part.verbs} for part in within):
        words.add("vigilance")
    return frozenset(words)


def _gives_life_away(part: object) -> bool:
    return isinstance(part, text.ChangeLife) and part.how == "gain" and part.who is not Role.YOU


def _disguises(part: object) -> bool:
    return isinstance(part, text.Gain | text.Become) or part == "changeling"


def _is_passing(part: object) -> bool:
    match part:
        case Is(word):
            return word in ("tapped", "attacking", "blocking", "blocked", "unblocked")
        case On(verbs):
            return "tap" in verbs
    return isinstance(part, terms.Has | terms.Stat | REWRITES)


def _asks_about_colors(part: object) -> bool:
    match part:
        case Is(word):
            return word in COLOR_WORDS or word in (*LANDS, "basic")
        case Related(how):
            return how.startswith("sharing")
        case terms.Stat("colors" | "basic land types" | "party"):
            return True
        case terms.Count(terms.Those(kind)):
            return may_be_a_land(kind)
        case terms.Those(kind, None) | terms.Chosen(kind) | terms.Target(kind=kind):
            return may_be_a_land(kind) and not is_ours(kind)
    return False
