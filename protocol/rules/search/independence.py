"""Whether the rest of a combat falls apart into independent fights, so that the shortcut may be taken.

Everything here lists what the shortcut does know. Whatever is new is on none of the lists, and so goes to the general
search without anyone having to say so.
"""

from functools import lru_cache

from protocol.rules.creature import bonus_of
from protocol.rules.play.layers import abilities_in, characteristics
from protocol.rules.play.position import COUNTER_OF, Context, Position
from protocol.rules.play.scope import Scope
from protocol.text import abilities as text
from protocol.text import terms
from protocol.text.abilities import Ability, Effects, parts_of
from protocol.text.keywords import find_ability, read_ability
from protocol.text.terms import Role

_BLOCK_TRIGGERS = frozenset(("flanking", "bushido", "rampage", "afflict"))
_TRAITS = _BLOCK_TRIGGERS | frozenset(
    "first_strike double_strike trample over_planeswalkers deathtouch lifelink indestructible infect wither toxic "
    "devoid defender cannot_attack must_attack ignores_defender not_alone must_be_blocked lure must_block".split()
)

_BLOCKING = frozenset(("block", "go unblocked"))
_DAMAGE = frozenset(("combat damage", "lose life", "die", "leave", "end combat"))
_COUNTERS = frozenset(
    ("put counter", "put -1/-1 counter", "put poison counter", "remove loyalty counter", "remove defense counter")
)

_STEADY = (
    *(type(None), int, str, tuple, Role, terms.Those, terms.ControllerOf, terms.Has, terms.Not, terms.AllOf),
    *(terms.AnyOf, terms.Compare, terms.Sum, terms.Product, terms.Switch),
    *(text.Static, text.Pump, text.SetSize, text.Gain, text.Lose, text.Obey, text.Become),
)
_CHANGING_WORDS = ("blocking", "blocked", "unblocked", "modified")


def are_independent(position: Position, fighters: frozenset[str]) -> bool:
    """From here on, do the `fighters` just trade blows? They are those in combat, and any that could yet block."""
    now, objects = characteristics(position), position.objects
    if position.tricks or not all(is_plain(position, id) for id in fighters):
        return False
    if any(isinstance(change, text.SwitchSize) for effect in position.lasting for change in effect.changes):
        return False
    abilities = [(it.ability, context) for it, context in abilities_in(position)] + [*position.imposed]
    if not abilities:
        return True
    mortal = fighters | {permanent.id for permanent in position.board.permanents}
    mortal |= {id for id, permanent in objects.items() if permanent.attached_to in mortal}
    verbs = _DAMAGE | (_BLOCKING if position.blocks is None else frozenset())
    if any(now[id].traits.lifelink for id in fighters):
        verbs |= {"gain life"}
    if position.board.permanents or any(now[id].traits.wither or now[id].traits.toxic for id in fighters):
        verbs |= _COUNTERS
    # An ability that only draws cards or the like changes nothing, but another might be watching for that.
    verbs |= {part.verb for ability, _ in abilities for part in _acts_in(ability)}
    return all(_is_settled(ability, Scope(position, now, context), mortal, verbs) for ability, context in abilities)


def is_plain(position: Position, id: str) -> bool:
    """More damage never hurts the attacker unless some creature is worth less than nothing."""
    fighter, card = position.objects[id], position.board.cards.get(id)
    counters = (kind for kind, number in fighter.counters.items() if number and kind not in COUNTER_OF.values())
    return (
        not (fighter.regenerations or len(fighter.blocking) > 1 or (card and card.worth < 0))
        and all(bonus_of(kind) or find_ability(kind) for kind in counters)
        and are_known(characteristics(position)[id].abilities)
    )


@lru_cache(maxsize=8192)
def are_known(phrases: tuple[str, ...]) -> bool:
    """Whether the shortcut knows all that these keywords do, apart from any abilities that they stand for."""
    return all(_TRAITS.issuperset(read_ability(phrase).ability.traits) for phrase in phrases)


def _is_settled(ability: Ability, scope: Scope, mortal: frozenset[str], verbs: frozenset[str]) -> bool:
    """Whether it has done all that it is going to. Only the `mortal` can leave, and only the `verbs` can happen."""
    match ability:
        case text.Activated() | text.BlockRule():
            return True
        case text.Instead(on):
            return verbs.isdisjoint(on.verbs)
        case text.Triggered(on, effects):
            return verbs.isdisjoint(on.verbs) or is_block_trigger(scope.context) or _only_acts(effects)
        case text.Static(who):
            outlasts = scope.context.source not in mortal or who in (Role.SELF, Role.ATTACHED)
            return outlasts and all(_is_steady(part, scope, mortal) for part in _terms_in(ability))
    return False


def is_block_trigger(context: Context) -> bool:
    return context.is_keyword and not _BLOCK_TRIGGERS.isdisjoint(read_ability(context.line).ability.traits)


def _is_steady(part: object, scope: Scope, mortal: frozenset[str]) -> bool:
    match part:
        case terms.Is(word):
            return word not in _CHANGING_WORDS
        case terms.Related(how):
            return how in ("is", "controlled by", "attached to", "attacking")
        case terms.Count(terms.Those(_, None) as counted):
            return mortal.isdisjoint(scope.who(counted))
        case terms.Count(terms.Those(_, Role.SELF | Role.ATTACHED)):
            return True
    return isinstance(part, _STEADY)


def _only_acts(effects: Effects) -> bool:
    return all(isinstance(effect, text.Act) and isinstance(effect.who, Role) for effect in effects)


@lru_cache(maxsize=4096)
def _acts_in(ability: Ability) -> list[text.Act]:
    return [part for part in parts_of(ability) if isinstance(part, text.Act)]


@lru_cache(maxsize=4096)
def _terms_in(static: text.Static) -> list[object]:
    """Less the abilities that it grants, which are judged on whatever has them."""
    return [*parts_of(static, skipping=(text.Triggered, text.Activated, text.Instead, text.BlockRule))]
