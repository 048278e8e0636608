"""What some text watches for in a duel, and what it does there, as the verbs of `terms.On`.

A list that is too long costs only time.
"""

from collections.abc import Iterable, Iterator, Sequence, Set

from protocol.analysis.sides import Working, conjuncts, is_ours, is_player
from protocol.text import abilities as text
from protocol.text import terms
from protocol.text.abilities import parts_of
from protocol.text.keywords import find_ability
from protocol.text.terms import Is, On, Related, Role

EARLY = frozenset(("begin combat", "attack", "tap", "block"))
LATE = frozenset(("combat damage", "die", "leave", "end combat"))
"""What happens in every duel: before combat damage, and from then on."""
BY_TRICKS = frozenset(("cast", "activate", "target with spell", "target with ability", "commit a crime"))

OWN_ACTS = {verb: f"{verb} ourselves" for verb in (*BY_TRICKS, "gain life")}
"""What a player does has a second verb, for text that minds only its own player's doing it."""
FLANK, _BETWEEN_STRIKES, TRAMPLE, _PREVENT = "flank", "strike first", "trample over", "prevent"
"""Verbs of our own, for what only some keywords bring about."""

_BY_TRAIT = {
    "first_strike": (_BETWEEN_STRIKES,),
    "double_strike": (_BETWEEN_STRIKES,),
    "trample": (TRAMPLE, "lose life"),
    "as_though_unblocked": (TRAMPLE, "lose life"),
    "lifelink": ("gain life",),
    "wither": ("counter",),
    "toxic": ("counter",),
    "afflict": ("lose life",),
    "flanking": (FLANK,),
}

REWRITES = text.SetSize | text.SwitchSize | text.Lose | text.Become


def done_by_phrases(phrases: Sequence[str], *, attacking: bool) -> set[str]:
    """By the keywords and the kinds of counter among them."""
    keywords = [found.ability for phrase in phrases if (found := find_ability(phrase))]
    verbs = {verb for keyword in keywords for trait in keyword.traits for verb in _BY_TRAIT.get(trait, ())}
    if "shield" in phrases or any(keyword.prevents for keyword in keywords):
        verbs.add(_PREVENT)
    return verbs if attacking else verbs - {TRAMPLE, "lose life", FLANK}


def done_by(meaning: object) -> set[str]:
    return {verb for part in parts_of(meaning) for verb in _verbs_in(part)}


def following(verbs: Set[str], working: Sequence[Working]) -> frozenset[str]:
    """These verbs, and all that the abilities may do because of them."""
    so_far = frozenset(verbs).union(OWN_ACTS[verb] for verb in verbs & OWN_ACTS.keys())
    woken = (it for it in working if isinstance(it, text.Triggered | text.Instead) and so_far & verbs_of(it.on))
    more = so_far.union(*map(done_by, woken))
    return more if more == so_far else following(more, working)


def watched_by(ability: Working, early: Set[str]) -> set[str]:
    """What sets the ability off, or changes what it does, while that can still decide who dies."""
    match ability:
        case text.Triggered(on, effects, when, condition):
            verbs, harmless_after_damage = verbs_of(on), LATE
            if verbs & early:  # what it consults can change only before then, and so only by the other side
                verbs |= consulted((effects, when, condition)) - LATE
        case text.Static(condition=condition):
            verbs = consulted(ability) | {"attack"}
            harmless_after_damage = frozenset() if _may_lapse(condition) else LATE - {"combat damage"}
        case text.Instead(unpreventable=True):
            return {_PREVENT}
        case text.Instead(on):
            return verbs_of(on)
        case text.BlockRule():
            return {"block"}
    if verbs.isdisjoint(harmless_after_damage) or any(map(_may_kill, _effects_in(ability))):
        return verbs
    return (verbs - harmless_after_damage) | {_BETWEEN_STRIKES, "sacrifice"}


def verbs_of(on: On) -> set[str]:
    def sharpened(verb: str) -> str:
        if verb == "combat damage" and {Is("player"), Is("planeswalker")} & {*conjuncts(on.object)}:
            return TRAMPLE
        if verb == "enter" and Is("land") in conjuncts(on.subject):
            return "landfall"
        if verb.startswith("target") and on.subject == Related("is", Role.OPPONENT) and is_ours(on.object):
            return "commit a crime"
        if verb in OWN_ACTS and is_ours(on.subject):
            return OWN_ACTS[verb]
        return "counter" if verb.endswith(" counter") else verb

    return set(map(sharpened, on.verbs))


def consulted(meaning: object) -> set[str]:
    """What can change the answer to its conditions and amounts."""
    verbs: set[str] = set()
    for part in parts_of(meaning, skipping=(text.Triggered, text.Activated)):
        match part:
            case terms.Happened(on) | terms.TookPart(on):
                verbs |= verbs_of(on)
            case terms.Stat("life"):
                verbs |= {"gain life", "lose life"}
            case terms.Stat("damage"):
                verbs.add("combat damage")
            case terms.Stat("power" | "toughness" | "powers") | terms.Counters() | Is("modified"):
                verbs |= {"counter", FLANK}
            case terms.InGraveyard():
                verbs |= {"die", "mill", "discard", "surveil", "put in graveyard", "leave graveyard", "cast"}
            case terms.Count(terms.Those(_, None)) | terms.Chosen() | terms.Target():
                verbs.add("enter")
    return verbs


def touches_creatures(ability: Working) -> bool:
    return any(map(_touches_creatures, _effects_in(ability)))


def _verbs_in(part: object) -> Iterable[str]:
    match part:
        case text.Perhaps(verbs):
            return (*verbs, "enter", "landfall") if "put land" in verbs else verbs
        case text.Instead(prevents=True):
            return (_PREVENT,)
        case text.Act(verb):
            return (verb,)
        case text.Do("tap" | "untap" as verb):
            return (verb,)
        case text.Do(verb):
            return {verb, "sacrifice"} - EARLY - LATE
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
        case terms.Target(kind=kind):
            return ("target with ability",) if is_ours(kind) else ("target with ability", "commit a crime")
    return ()


def _effects_in(ability: Working) -> Iterator[object]:
    return parts_of(ability.effects if isinstance(ability, text.Triggered) else ability)


def _touches_creatures(part: object) -> bool:
    match part:
        case text.DealDamage(to=victim):
            return not is_player(victim)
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
    return _touches_creatures(part) or isinstance(part, REWRITES)


def _may_lapse(condition: terms.Test) -> bool:
    """Whether it may stop holding as more happens, and so take away what kept a creature alive."""
    return any(
        isinstance(part, terms.Not)
        or (isinstance(part, terms.Compare) and not (part.sign.startswith(">") and isinstance(part.right, int)))
        for part in parts_of(condition)
        if consulted(part)
    )
