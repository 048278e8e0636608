"""What can be so of a permanent for a while: "gets +1/+1", "has flying", "can't block Walls", "is a 3/3 Bear".

A static ability and a spell say these in the same words.
"""

from typing import Any

from protocol.text.abilities import (
    Become,
    BlockRule,
    Change,
    Gain,
    Instead,
    Lose,
    Obey,
    Pump,
    SetSize,
    Static,
    Triggered,
)
from protocol.text.grammar.amounts import times
from protocol.text.grammar.events import TARGETS
from protocol.text.grammar.keywords import Abilities, joined
from protocol.text.grammar.nouns import ANY_NUMBER, CREATURE, being, put_counter
from protocol.text.grammar.pronouns import refuse, unread
from protocol.text.matcher import define, define_predicate
from protocol.text.qualities import COLORS, singulars
from protocol.text.terms import ANYTHING, Amount, AnyOf, Compare, Count, Is, Not, On, Stat, Test, Those, Who

type Clauses = tuple[Static | BlockRule | Instead | Triggered, ...]

_CANT_BLOCK, _CANT_BE_BLOCKED = "can't block", "can't be blocked"
_BY_TOUGHNESS = "assigns combat damage equal to its toughness rather than its power"


def _changes(who: Who, *changes: Change) -> Clauses:
    return (Static(who, changes),)


def together(earlier: tuple[Change, ...], later: tuple[Change, ...]) -> tuple[Change, ...]:
    """ "Loses all other abilities" spares those that come with it."""
    return later + earlier if later == (Lose(None),) else earlier + later


def _obeys(*phrases: str) -> Any:
    return lambda who, *_: _changes(who, Obey(phrases))


def gains(who: Who, abilities: Abilities | None) -> Clauses:
    return _changes(who, Gain(abilities)) if abilities else ()


def pump(who: Who, boost: tuple[Amount, Amount], factor: Amount | None = None) -> Clauses:
    return _changes(who, Pump(times(boost[0], factor), times(boost[1], factor)))


def _bars(blocker: Test, attacker: Test) -> Clauses:
    return (BlockRule(blocker, attacker),)


def _must_block(blocker: Who, attacker: Who) -> Clauses:
    return refuse() if blocker == attacker else (BlockRule(being(blocker), being(attacker), required=True),)


def _not_alone(who: Who) -> Clauses:
    """We do not judge attacks, so we give no answer for one that breaks this."""
    return (Triggered(On(("attack",), being(who)), unread(), Compare(Count(Those(Is("attacking"))), "==", 1)),)


def _becomes(who: Who, form: Form, abilities: Abilities | None, size: Any, keeps: bool | None) -> Clauses:
    """An artifact creature keeps its other types unasked (205.1b). A new subtype on its own replaces the old ones."""
    size, colors, subtypes, types = size or form[0], *form[1:]
    keeps = bool(keeps or types == ("artifact", "creature"))
    changes: list[Change] = [Become(colors=colors)] if colors else []
    if types or subtypes:
        changes.append(Become(types or None, subtypes or None, in_addition=keeps))
    return _changes(who, *changes, *([SetSize(*size)] if size else ())) + gains(who, abilities)


type Form = tuple[tuple[Amount, Amount] | None, tuple[str, ...], tuple[str, ...], tuple[str, ...]]
"""A size, colors, subtypes and types."""

# fmt: off
define("duration", "A time that outlasts the combat", {
    "(this|until [the] end of) (turn|combat)": True,
    "<long duration>": bool,
})
define("long duration", "One that may outlast the turn", {
    "until ([the] end of your next turn|your next (turn|upkeep|end step))": True,
})
define("color", "A color", {**{color: (color,) for color in COLORS}, "colorless": ("colorless",)})
define("colors", "Colors", {
    "<color> [<and> <colors>]": lambda one, _, more: joined(one, more), "all colors": (*COLORS,),
})
define("new subtypes", "The subtypes that something is given", {
    "<subtype word> [<new subtypes>]": lambda word, more: joined(singulars(word.lower())[:1], more),
})
define("subtype list", "The same, as a list", {
    "<new subtypes> [<and> <subtype list>]": lambda one, _, more: joined(one, more),
})
define("new types", "The types that something is given", {
    "creature[s]": ("creature",),
    **{f"{word} creature[s]": (word, "creature") for word in ("artifact", "enchantment", "land")},
    **{f"{word}[s]": (word,) for word in ("artifact", "enchantment", "land")},
})
define("form", "What something is made, or made into", {
    "[<size>] [<colors>] [<new subtypes>] <new types>": lambda size, *words: (size, *(part or () for part in words)),
    "[<size>] [<colors>] <new subtypes>": lambda size, colors, subtypes: (size, colors or (), subtypes, ()),
})
define("in addition", "Keeping the old types", {
    "in addition to (its|their) other [creature|land] types": True,
    "(that's|. it's|. it is|. they are|that are) still [a|an] (land[s]|enchantment|artifact)": True,
})
define("blockers", "Creatures on the other side of a block", {
    "<who>": being,
    "<kinds> (and/or|or|and) <kinds>": lambda one, another: AnyOf((one, another)),
})
define_predicate("change", "One thing that is so of it", {
    "(get[s]|gain[s]) [an additional] <boost> [<for each>]": pump,
    "(has|have|gain[s]) <grants>": gains,
    "lose[s] <keyword names>": lambda who, names: _changes(who, Lose(names)),
    "lose[s] all [other] [card types and] abilities": lambda who: _changes(who, Lose(None)),
    "(has|have) base power and toughness <size>": lambda who, size: _changes(who, SetSize(*size)),
    "(has|have) base power <count>": lambda who, power: _changes(who, SetSize(power, None)),
    "(has|have) base toughness <count>": lambda who, toughness: _changes(who, SetSize(None, toughness)),
    "(is|are|become[s]) <size>": lambda who, size: _changes(who, SetSize(*size)),
    "(is|are|become[s]) [a|an] <colors> [<new subtypes>] in addition to (its|their) other colors [and types]":
        lambda who, colors, subtypes: _changes(who, Become(subtypes=subtypes, colors=colors, in_addition=True)),
    "gain[s] all creature types": _obeys("changeling"),
    "(is|are|'s|become[s]) <colors>": lambda who, colors: _changes(who, Become(colors=colors)),
    "(is|are|'s|become[s]) [a|an] <form> [with <grants>] [<in addition>]":
        lambda who, form, abilities, keeps: _becomes(who, form, abilities, None, keeps),
    "(is|are|'s|become[s]) [a|an] <form> with base power and toughness <size> [<and> <grants>] [<in addition>]":
        lambda who, form, size, _, abilities, keeps: _becomes(who, form, abilities, size, keeps),
    "(is|are) (every creature type|all creature types)": _obeys("changeling"),
    "(is|are) also [a|an] <subtype list>":
        lambda who, subtypes: _changes(who, Become(subtypes=subtypes, in_addition=True)),
    "(is|are|become[s]) (a|an) legendary <new subtypes> in addition to its other types": lambda who, subtypes:
        _changes(who, Become(subtypes=subtypes, supertypes=("legendary",), in_addition=True)),
    "(is|are) snow": lambda who: _changes(who, Become(supertypes=("snow",))),
    "(is|are) legendary": lambda who: _changes(who, Become(supertypes=("legendary",))),

    "<table phrase>": lambda who, phrase: _changes(who, Obey((phrase,))),
    "(is|are) unblockable": _obeys(_CANT_BE_BLOCKED),
    "(is|are) indestructible": _obeys("indestructible"),
    "can't attack or block": _obeys("can't attack", _CANT_BLOCK),
    "can't attack, block, or (crew vehicles|transform)": _obeys("can't attack", _CANT_BLOCK),
    "can't block or be blocked": _obeys(_CANT_BLOCK, _CANT_BE_BLOCKED),
    "can't attack alone": _not_alone,
    "can't attack or block alone": lambda who: _not_alone(who) + _changes(who, Obey(("can't block alone",))),
    "can't attack you [or planeswalkers you control]": _obeys("can't attack"),
    "can only block creatures with flying": _obeys("can block only creatures with flying"),
    "can block an additional creature [this turn]": _obeys("can block an additional creature each combat"),
    "can attack [this turn] as though (it|they) didn't have defender":
        _obeys("can attack as though it didn't have defender"),
    "can attack as though (it|they) had haste": _obeys("haste"),
    "can block as though (it|they) had flying": _obeys("reach"),
    "attack[s] (each combat|each turn|this turn|this combat) if able": _obeys("attacks each combat if able"),
    "block[s] (each combat|each turn|this turn|this combat) if able": _obeys("blocks each combat if able"),
    "attack[s] or block[s] each (combat|turn) if able":
        _obeys("attacks each combat if able", "blocks each combat if able"),
    "must be blocked (this turn|this combat|each combat [this turn]) if able": _obeys("must be blocked if able"),
    "assign[s] combat damage equal to (its|their) toughness rather than (its|their) power": _obeys(_BY_TOUGHNESS),
    "can't be the target[s] of spells or abilities": _obeys("shroud"),
    "can't be the target[s] of spells or abilities your opponents control": _obeys("hexproof"),
    "can't be blocked this turn except by <number> or more creatures": lambda who, number:
        _changes(who, Obey(("menace",))) if number == 2 else refuse(),

    "can't be the target[s] of <words>": lambda who, _: (Triggered(On(TARGETS, object=being(who)), unread()),),
    "can't have [<counter name>] counters put on (it|them)":
        lambda who, kind: (Instead(On((put_counter(kind),), object=being(who)), times=0),),
    "assigns no combat damage": lambda who: (Instead(On(("combat damage",), being(who)), times=0),),
    "can block an additional <number> creatures [each combat|this turn]": lambda who, number:
        _changes(who, Obey(("can block an additional creature each combat",) * min(number, ANY_NUMBER))),
    "can't block <blockers>": lambda who, attacker: _bars(being(who), attacker),
    "can block only <blockers>": lambda who, attacker: _bars(being(who), Not(attacker)),
    "can't be blocked [this turn] by <blockers>": lambda who, blocker: _bars(blocker, being(who)),
    "can't be blocked [this turn] except by <blockers>": lambda who, blocker: _bars(Not(blocker), being(who)),
    "can't block or be blocked by <blockers>": lambda who, kind: _bars(being(who), kind) + _bars(kind, being(who)),
    "(block[s]|must block) <object> [<duration>] if able": lambda who, attacker, _: _must_block(who, attacker),

    "<idle change>": lambda who, _: (),
})
define("idle change", "What makes no difference within a combat", {
    "(doesn't|don't) untap during <aside> untap step[s]": None,
    "can't attack during <aside> next turn": None,
    "can't (attack or block|block) unless (you pay|(its|their) controller pays) <mana> [<for each>]": None,
    "can be attached only to <aside>": None,
    "can't be (countered|copied|equipped [or enchanted]|enchanted [by other auras]|turned face up)": None,
    "can't (crew vehicles|transform)": None,
    "(crews|saddles) <aside>": None,
})
define_predicate("changes", "Things that are so of it", {
    "[also] <change> [<and> <changes>]": lambda who, one, _, more: one(who) + (more(who) if more else ()),
})
define("rule", "A rule for the combat, with no subject before it", {
    "all <kinds> able to block <who> [<duration>] do so": lambda kind, who, _:
        _obeys("all creatures able to block this creature do so")(who) if kind == CREATURE
        else (BlockRule(kind, being(who), required=True),),
    "you may have <who> assign (its|their) combat damage [this turn] as though (it|they) weren't blocked":
        _obeys("may assign its combat damage as though it weren't blocked"),
    "damage that would be dealt by <who> can't be prevented": _obeys("deals damage that can't be prevented"),
    "<owner> base power and toughness become[s] <size>": lambda who, size: _changes(who, SetSize(*size)),
    "<owner> base power and toughness become[s] equal to <owner> power and toughness":
        lambda who, model: _changes(who, SetSize(Stat("power", model), Stat("toughness", model))),
    "<damage> [that would be dealt by <those>] can't be prevented":
        lambda verbs, source: (Instead(On(verbs, source or ANYTHING), unpreventable=True),),
    "<replacement>": lambda clauses: clauses,
})
# fmt: on
