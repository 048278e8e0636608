"""What a creature's text has to do with the creature that it fights.

Most text has nothing to do with it: it cannot happen in a duel, or cannot change who dies, or touches only its own side
and is over before damage. Text of the last kind is played once, against a dummy. For the rest we list the verbs of
`terms.On` that it *watches*, and for all text those that it *does*. Two creatures need playing together only if one
watches something that happens between them. A list that is too long costs only time.
"""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

from protocol.text import abilities as text
from protocol.text import meaning_of, terms
from protocol.text.abilities import parts_of
from protocol.text.keywords import LANDS, Instance, find_ability
from protocol.text.qualities import COLOR_WORDS
from protocol.text.terms import ANYTHING, Is, On, Related, Role, Test

BETWEEN_STRIKES, TRAMPLE = "strike first", "trample over"
"""Verbs of our own, for what only some keywords bring about."""

_EARLY = frozenset(("begin combat", "attack", "tap", "block"))
_LATE = frozenset(("combat damage", "die", "leave", "end combat"))
_BY_TRICKS = frozenset(("cast", "activate", "target with spell", "target with ability", "commit a crime"))

_PLAYERS = (Role.YOU, Role.OPPONENT, Role.ATTACKING_PLAYER, Role.DEFENDING_PLAYER)
_OURS = (Role.SELF, Role.ATTACHED, Role.YOU)
_LIFE = ("gain life", "lose life")
_BY_KEYWORD = {
    "first_strike": (BETWEEN_STRIKES,),
    "double_strike": (BETWEEN_STRIKES,),
    "trample": (TRAMPLE, "lose life"),
    "as_though_unblocked": (TRAMPLE, "lose life"),
    "lifelink": ("gain life",),
    "wither": ("counter",),
    "toxic": ("counter",),
    "afflict": ("lose life",),
}

_KNOWN = frozenset(
    "NoneType bool int str tuple Role Target Those Chosen ControllerOf Remembered Is Has Related Compare Not AllOf "
    "AnyOf Switch On Count Stat Counters Sum Product ThatMuch Happened InGraveyard Unread Static Instead BlockRule "
    "Triggered Activated Pump SetSize SwitchSize Gain Lose Obey Become If May OneOf ForEach Reflexive Apply Impose "
    "DealDamage Fight Do PutCounters ChangeLife Create Return Attach Proliferate Act Perhaps TookPart".split()
)
"""The vocabulary that this module has taken into account. Text with anything newer is always played in full."""

_REWRITES = text.SetSize | text.SwitchSize | text.Lose | text.Become
_Working = text.Static | text.Triggered | text.Instead | text.BlockRule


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

    steady: bool
    """Whether what shapes it goes on doing the same when its size, its keywords or its state is changed."""
    rewrites: bool
    """Whether it can tell a printed size or ability from one that is given."""

    @property
    def is_solitary(self) -> bool:
        """Whether a second creature on its side makes no difference to what shapes it, or takes any from it."""
        return not any(isinstance(part, terms.Those | terms.Target | terms.Chosen) for part in parts_of(self.shaping))


@lru_cache(maxsize=8192)
def bearing_of(
    abilities: tuple[text.Ability, ...],
    tricks: text.Effects,
    attacks: bool,
    hostile: bool,
    survives: bool = False,
    asleep: frozenset[text.Ability] = frozenset(),
) -> Bearing:
    """Of all the `abilities` on one side of a duel, and the effects of `tricks` that target only its creature.

    With `hostile`, some of them are the opponent's, so that "you control" may mean either side. With `survives`,
    it is the bearing on a fight in which nothing on this side dies. Those that are `asleep` have an `own_condition`
    that fails, and so leave the other side alone until something that they watch happens.
    """
    parts = [*_spelled_out((abilities, tricks))]
    working = [part for part in parts if isinstance(part, _Working) and (hostile or _can_happen(part, attacks))]
    working = [ability for ability in working if hostile or not (survives and _mourns(ability))]
    keywords = [found for part in parts if isinstance(part, str) and (found := find_ability(part))]
    by_keywords = {verb for it in keywords for trait in it.ability.traits for verb in _BY_KEYWORD.get(trait, ())}
    by_keywords -= set() if attacks or hostile else {TRAMPLE, "lose life"}
    early = _following(_EARLY | _done_by(tricks) | (_BY_TRICKS if tricks else set()), working)
    late = _following(_LATE | by_keywords, working)
    within = [*parts_of((*working, tricks))]

    meddles = not (
        _is_inward(tricks, attacks, hostile, aimed=True) and all(type(it).__name__ in _KNOWN for it in within)
    )
    reacts = False
    watches = _consulted(tricks)
    shaping: list[object] = [tricks] if tricks else []
    for ability in working:
        occasions = set(_verbs_of(ability.on)) if isinstance(ability, text.Triggered) else None
        if occasions and not any(map(_touches_creatures, _effects_in(ability))):
            watches |= occasions - early - late  # which might lead to something that is watched
            continue
        inward, watched = ability in asleep or _is_inward(ability, attacks, hostile), _watched_by(ability, early)
        if isinstance(ability, text.Instead | text.BlockRule):
            inward = False
        meddles |= not (inward or watched.isdisjoint(early))
        reacts |= not watched.isdisjoint(late)
        watches |= watched - _EARLY
        if occasions is None or not occasions.isdisjoint(early):
            shaping.append(ability)
    return Bearing(
        Reach(frozenset(watches), early - _EARLY, meddles),
        Reach(frozenset(watches), (early | late) - _EARLY - _LATE, meddles or reacts),
        (*working, tricks),
        tuple(shaping),
        _asked(within, keywords),
        steady=not any(map(_is_passing, parts_of(tuple(shaping)))),
        rewrites=any(isinstance(part, _REWRITES) for part in within),
    )


def own_condition(ability: text.Ability, attacks: bool, hostile: bool) -> Test:
    """What must hold before the blocks for it to do anything, so far as its own side alone decides that."""
    match ability:
        case text.Static(condition=condition):
            pass
        case text.Triggered(On(("begin combat",) | ("attack",)), _, when, provided):
            condition = terms.AllOf((when, provided))
        case _:
            return ANYTHING
    is_own = _is_inward(condition, attacks, hostile) and _consulted(condition).isdisjoint(_EARLY)
    return condition if is_own and Role.EACH not in parts_of(condition) else ANYTHING


def _following(verbs: Set[str], working: Sequence[_Working]) -> frozenset[str]:
    """These verbs, and all that the abilities may do because of them."""
    woken = (it for it in working if isinstance(it, text.Triggered | text.Instead) and verbs & set(_verbs_of(it.on)))
    more = frozenset(verbs).union(*map(_done_by, woken))
    return more if more == verbs else _following(more, working)


def _asked(within: Sequence[object], keywords: Sequence[Instance]) -> frozenset[str] | None:
    asks_anything = (it.word.rstrip("0123456789") or it.phrase in ("fear", "intimidate") for it in keywords)
    if any(asks_anything) or any(map(_asks_about_colors, within)):
        return None
    words = {part.word if isinstance(part, Is) else part.keyword for part in within if isinstance(part, Is | terms.Has)}
    if "tapped" in words or any(isinstance(part, On) and {"tap", "untap"} & {*part.verbs} for part in within):
        words.add("vigilance")
    return frozenset(words)


def _effects_in(ability: _Working) -> Iterator[object]:
    return parts_of(ability.effects if isinstance(ability, text.Triggered) else ability)


def _spelled_out(meaning: object) -> Iterator[object]:
    """Its parts, with those that its keywords stand for. Matchups know the block triggers by name."""
    for part in parts_of(meaning, skipping=(text.Activated,)):
        yield part
        if isinstance(part, str) and (found := find_ability(part)) and found.ability.reminder:
            yield from _spelled_out(meaning_of(found.phrase))


def _can_happen(ability: _Working, attacks: bool) -> bool:
    """False for a blocker's attack trigger, and the like."""
    match ability:
        case text.Triggered(On(("enter",), Related("is", Role.SELF))):
            return False
        case text.Triggered(On(("attack",) | ("begin combat",), subject)) if _is_ours(subject):
            return attacks
        case text.Triggered(On(("combat damage",), subject, Is("player"))) if _is_ours(subject):
            return attacks
        case text.Triggered(On(("block",), subject, blocked)):
            return not _is_ours(subject if attacks else blocked)
    return True


def _mourns(ability: _Working) -> bool:
    """Whether it waits only for something on its own side to die or leave."""
    return (
        isinstance(ability, text.Triggered) and {"die", "leave"} >= {*ability.on.verbs} and _is_ours(ability.on.subject)
    )


def _watched_by(ability: _Working, early: Set[str]) -> set[str]:
    """What sets the ability off, or changes what it does."""
    match ability:
        case text.Triggered(on, effects, when, condition):
            verbs = set(_verbs_of(on))
            if not verbs.isdisjoint(
                early
            ):  # what it consults can change only before then, and so only by the other side
                verbs |= _consulted((effects, when, condition)) - _LATE
            harmless_after_damage = _LATE
        case text.Static():
            verbs, harmless_after_damage = _consulted(ability) | {"attack"}, _LATE - {"combat damage"}
        case text.Instead(on):
            return set(_verbs_of(on))
        case text.BlockRule():
            return {"block"}
    if verbs.isdisjoint(harmless_after_damage) or any(map(_may_kill, _effects_in(ability))):
        return verbs
    return (verbs - harmless_after_damage) | {BETWEEN_STRIKES, "sacrifice"}


def _verbs_of(on: On) -> Iterator[str]:
    for verb in on.verbs:
        if verb == "combat damage" and {Is("player"), Is("planeswalker")} & {*_conjuncts(on.object)}:
            yield TRAMPLE
        elif verb == "enter" and Is("land") in _conjuncts(on.subject):
            yield "landfall"
        else:
            yield "counter" if verb.endswith(" counter") else verb


def _consulted(meaning: object) -> set[str]:
    """What can change the answer to its conditions and amounts."""
    verbs: set[str] = set()
    for part in parts_of(meaning, skipping=(text.Triggered, text.Activated)):
        match part:
            case terms.Happened(on) | terms.TookPart(on):
                verbs.update(_verbs_of(on))
            case terms.Stat("life"):
                verbs.update(_LIFE)
            case terms.Stat("damage"):
                verbs.add("combat damage")
            case terms.Stat("power" | "toughness" | "powers") | terms.Counters() | Is("modified"):
                verbs.add("counter")
            case terms.InGraveyard():
                verbs.update(("die", "mill", "discard", "surveil", "put in graveyard", "cast"))
            case terms.Count(terms.Those(_, None)) | terms.Chosen() | terms.Target():
                verbs.add("enter")
    return verbs


def _done_by(meaning: object) -> set[str]:
    return {verb for part in parts_of(meaning) for verb in _verbs_in(part)}


def _verbs_in(part: object) -> Iterable[str]:
    match part:
        case text.Perhaps(verbs):
            return *verbs, "enter", "landfall"
        case text.Act(verb):
            return (verb,)
        case text.Do("tap" | "untap" as verb):
            return (verb,)
        case text.Do(verb):
            return {verb, "sacrifice"} - _EARLY - _LATE
        case text.ChangeLife(how):
            return ("gain life",) if how == "gain" else ("lose life",)
        case text.DealDamage() | text.Fight():
            return "noncombat damage", "fight", "lose life"
        case text.Create(types, attacking=attacking):
            return "create", "enter", "attach", *["landfall"] * ("land" in types), *["lose life", TRAMPLE] * attacking
        case text.Return() | text.Attach():
            return "enter", "attach"
        case text.PutCounters() | text.Proliferate():
            return "counter", "proliferate"
        case terms.Target():
            return "target with ability", "commit a crime"
    return ()


def _touches_creatures(part: object) -> bool:
    match part:
        case text.DealDamage(to=victim):
            return not _is_player(victim)
        case text.Create(attached_to=host):
            return host is not None
    kinds = text.Apply, text.Impose, text.Fight, text.Do, text.PutCounters, text.Return, text.Attach, text.Proliferate
    return isinstance(part, (*kinds, text.Unread))


def _may_kill(part: object) -> bool:
    match part:
        case text.Pump(_, toughness):
            return not (isinstance(toughness, int) and toughness >= 0)
        case text.PutCounters(kind, amount):
            return kind.startswith("-") or not (isinstance(amount, int) and amount >= 0)
        case text.Do(verb):
            return verb not in ("tap", "untap", "regenerate")
        case text.Apply() | text.Create():
            return False
    return _touches_creatures(part) or isinstance(part, _REWRITES)


def _is_inward(meaning: object, attacks: bool, hostile: bool, aimed: bool = False) -> bool:
    """Whether it neither looks at the other side nor touches it. With `aimed`, its targets are known to be ours."""
    on = meaning.on if isinstance(meaning, text.Triggered) else On(())
    in_event = {Role.SUBJECT: on.subject, Role.OBJECT: on.object}

    def inward(part: object) -> bool:
        match part:
            case terms.Those(_, among) if among:
                return True
            case terms.Target(kind=kind) if aimed:
                return True
            case terms.Those(kind) | terms.Chosen(kind) | terms.Target(kind=kind):
                is_ours = _is_ours(kind) or (attacks and Is("attacking") in _conjuncts(kind))
                return _is_player(terms.Those(kind)) or (is_ours and not hostile)
            case On(_, subject, acted_on) if part is on:
                return all(_is_ours(test) or test in (ANYTHING, Is("creature")) for test in (subject, acted_on))
            case Role.SUBJECT | Role.OBJECT:
                return _is_ours(in_event[part])
            case Related(how):
                return how in ("is", "controlled by", "attached to", "bearing", "attacking")
            case text.Impose() | text.Proliferate():
                return False
        return True

    return all(map(inward, parts_of(meaning, skipping=(text.Activated,))))


def _conjuncts(test: Test) -> list[Test]:
    return [part for inner in test.tests for part in _conjuncts(inner)] if isinstance(test, terms.AllOf) else [test]


def _is_ours(test: Test) -> bool:
    """Whether nothing on the other side can pass it."""
    if isinstance(test, terms.AnyOf):
        return all(map(_is_ours, test.tests))
    if isinstance(test, terms.AllOf):
        return any(map(_is_ours, test.tests))
    return isinstance(test, Related) and test.how in ("is", "controlled by") and test.to in _OURS


def _is_player(who: terms.Who) -> bool:
    if isinstance(who, terms.Those | terms.Target):
        return any(test in (Is("player"), Related("is", Role.OPPONENT)) for test in _conjuncts(who.kind))
    return who in _PLAYERS or isinstance(who, terms.ControllerOf)


def _is_passing(part: object) -> bool:
    match part:
        case Is(word):
            return word in ("tapped", "attacking", "blocking", "blocked", "unblocked")
        case On(verbs):
            return "tap" in verbs
    return isinstance(part, terms.Has | terms.Stat | _REWRITES)


def _asks_about_colors(part: object) -> bool:
    match part:
        case Is(word):
            return word in COLOR_WORDS or word in (*LANDS, "basic")
        case Related(how):
            return how.startswith("sharing")
        case terms.Stat("colors" | "basic land types" | "party"):
            return True
        case terms.Count(terms.Those(kind)):
            return _may_be_a_land(kind)
        case terms.Those(kind, None) | terms.Chosen(kind) | terms.Target(kind=kind):
            return _may_be_a_land(kind) and not _is_ours(kind)
    return False


def _may_be_a_land(kind: Test) -> bool:
    named = any(part in (Is("land"), Is("permanent")) for part in parts_of(kind))
    return named and terms.Not(Is("land")) not in _conjuncts(kind)
