"""Prevention, doubling, and the other things that happen "instead" (614, 615)."""

from dataclasses import replace
from typing import Any

from protocol.text.abilities import DealDamage, Do, Effects, Instead, PutCounters, parts_of
from protocol.text.grammar.amounts import times
from protocol.text.grammar.events import ANYONE, Party, bound_to, event
from protocol.text.grammar.nouns import DAMAGE, PLAYER, at_least, being, damaged_this_way, put_counter
from protocol.text.grammar.pronouns import it, refuse, that, them, unread
from protocol.text.matcher import define
from protocol.text.terms import ANYTHING, Amount, Happened, Is, Not, On, Role, Test, ThatMuch

type Alteration = dict[str, Any]
"""Fields of `Instead`."""


def _prevent(verbs: tuple[str, ...], source: Test | None, victim: Test | None) -> tuple[Instead, ...]:
    return (Instead(On(verbs, source or ANYTHING, victim or ANYTHING), times=0, prevents=True),)


def _shield(amount: Amount, verbs: tuple[str, ...], victim: Test) -> tuple[Instead, ...]:
    return (Instead(On(verbs, object=victim), plus=times(-1, amount), prevents=True, used_up="by amount"),)


def _instead(verbs: Any, subject: Party, object: Party | None, how: Alteration, proviso: Test | None = None) -> Any:
    [what] = event(verbs, subject, object)
    return (bound_to(what, Instead(replace(what.on, per="event"), condition=proviso or ANYTHING, **how)),)


def _unread(verbs: Any, subject: Party, object: Party | None = None) -> Any:
    return _instead(verbs, subject, object, {"then": unread()})


def _one_spell(who: Party, kind: Test) -> Any:
    has_cast = at_least(Happened(On(("cast",), being(Role.SUBJECT), kind)))
    return _instead("cast", who, Party(kind), {"times": 0}, has_cast)


def _inactive(source: Test) -> tuple[Instead, ...]:
    return (Instead(On(("activate",), object=source), times=0),)


def _arrive(kind: Test, how: Effects) -> tuple[Instead, ...]:
    return (Instead(On(("enter",), kind), then=how),)


def _in_all(how: Alteration) -> Alteration:
    """Where no source is named, the blows of one step are one event. We take them singly, which must add up."""
    adds_up = "plus" not in how and all(ThatMuch() in parts_of(effect) for effect in how.get("then", ()))
    return how if adds_up else refuse()


def _and_then(how: Alteration, then: Effects | None) -> Alteration:
    return how | {"then": then} if then else how


def _in_its_place(effects: Effects) -> Alteration:
    """Damage that is dealt "instead" would stay combat damage, which an effect's is not."""
    return (
        refuse() if any(isinstance(part, DealDamage) for part in parts_of(effects)) else {"times": 0, "then": effects}
    )


_EXILED = {"times": 0, "then": (Do("exile", Role.SUBJECT),)}

# fmt: off
define("those", "Sources or victims of damage", {
    "<who>": being,
    "players": PLAYER,
})
define("arrivals", "How other permanents enter", {
    "(each <kind>|<kinds>) enter[s] [the battlefield] tapped":
        lambda one, many: _arrive(one or many, (Do("tap", Role.SUBJECT),)),
    "(each <kind>|<kinds>) enter[s] [the battlefield] with <counters> on (it|them)": lambda one, many, counters:
        _arrive(one or many, tuple(PutCounters(kind, amount, Role.SUBJECT) for kind, amount in counters)),
})
define("prevented", "How much is prevented", {
    "(that damage|it|all that damage)": {"times": 0, "prevents": True},
    "<number> of that damage": lambda number: {"plus": -number, "prevents": True},
})
define("to the same", "The victim again", {"to (that|it|you|itself) [<aside>]": None})
define("altered damage", "What becomes of damage", {
    "prevent <prevented> [(and|,|.) <sentence>]": _and_then,
    "[instead] (it|that source|that creature) deals (double|twice) (that|that much) damage [<to the same>] [instead]":
        {"times": 2},
    "(it|that source|that creature) deals triple that damage [<to the same>] instead": {"times": 3},
    "[instead] (it|that source|that creature) deals that much damage plus <number> [<to the same>] [instead]":
        lambda number, _: {"plus": number},
    "(it|that source|that creature) deals that much damage minus <number> [<to the same>] instead":
        lambda number, _: {"plus": -number},
    "(<sentence> instead|instead <sentence>)": lambda before, after: _in_its_place(before or after),
})
define("more", "A greater amount", {
    "twice that (many|much) [life]": {"times": 2},
    "that (many|much) [life] plus <number>": lambda number: {"plus": number},
})
define("of those", "The same counters", {"[of those|of each of those kinds of] <counter>": None})
define("go to graveyard", "Dying", {"(die|be put into a graveyard [from anywhere|from the battlefield])": None})
define("rough replacement", "One of which we can read only when it applies", {
    "if <party> would deal <damage> to <party>, <the rest>":
        lambda source, verbs, victim, _: _unread(verbs, source, victim),
    "if <party> would deal <the rest>": lambda source, _: _unread(DAMAGE, source),
    "(if|all) <damage> [that] would be dealt to <party> (,|is|by|while) <the rest>":
        lambda verbs, victim, _: _unread(verbs, ANYONE, victim),
    "if <party> would be dealt <the rest>": lambda victim, _: _unread(DAMAGE, ANYONE, victim),
    "if <party> would (die|be destroyed|be put into) <the rest>": lambda who, _: _unread("die", who),
    "if <party> would gain life <the rest>": lambda who, _: _unread("gain life", who),
    "if <aside> (counter|counters) would be put on <party>, <the rest>":
        lambda _, whom, __: _unread("put counter", ANYONE, whom),
    "if <aside> (token[s] would be created|would create) <the rest>": lambda *_: _unread("create", ANYONE),
    "if <aside> card would be put into <the rest>": lambda *_: _unread("die", ANYONE),
    "if <party> would (draw|proliferate|investigate) <the rest>": lambda who, _:
        _unread(("draw", "proliferate", "investigate"), who),
    "if <aside> entering [<aside>] causes a triggered ability <the rest>": lambda *_: _unread("enter", ANYONE),
    "if <aside> dying causes a triggered ability <the rest>": lambda *_: _unread("die", ANYONE),
    "if <aside> attacking causes a triggered ability <the rest>": lambda *_: _unread("attack", ANYONE),
    "<aside> entering [the battlefield] don't cause abilities <the rest>": lambda *_: _unread("enter", ANYONE),
    "[<opener>] <aside> can't cast spells or activate <casting words> [.]":
        lambda *_: _unread(("cast", "activate"), ANYONE),
    "[<opener>] <casting words> (can't cast|can't be cast|can cast spells) [<casting words>] [.]":
        lambda *_: _unread("cast", ANYONE),
    "[<opener>] <casting words> can't be activated [<rider>] [.]": lambda *_: _unread("activate", ANYONE),
    "<party> can't pay life <casting words> [.]": lambda who, _: _unread(("cast", "activate"), who),
    "<aside> can't enter the battlefield [.]": lambda _: _unread("enter", Party(Not(Is("token")))),
    "[<opener>] <casting words> enter[s] [the battlefield] (tapped|with <counter words>) [<rider>] [.]":
        lambda *_: _unread("enter", ANYONE),
    "if <party> would lose life <the rest>": lambda who, _: _unread("lose life", who),
    "damage that would reduce your life total <the rest>": lambda _: _unread(DAMAGE, ANYONE, Party(being(Role.YOU))),
})
define("replacement", "A prevention or replacement effect", {
    "prevent all <damage> that would be dealt [<duration>] [to <those>] [<duration>] [by <those>]":
        lambda verbs, _, victim, __, source: _prevent(verbs, source, victim),
    "prevent all <damage> that would be dealt to and [dealt] by <those>":
        lambda verbs, who: _prevent(verbs, who, None) + _prevent(verbs, None, who),
    "prevent all <damage> [that] <those> would deal [to <those>]": _prevent,
    "prevent the next <count> <damage> that would be dealt [this turn] to <those>": _shield,
    "if <party> would deal <damage> [to <party>] [this turn], <altered damage>":
        lambda source, verbs, victim, how: _instead(verbs, source, victim, how),
    "if <damage> would be dealt to <party> [<proviso>], <altered damage>":
        lambda verbs, victim, proviso, how: _instead(verbs, ANYONE, victim, _in_all(how), proviso),
    "if <party> would be dealt <damage>, <altered damage>":
        lambda victim, verbs, how: _instead(verbs, ANYONE, victim, _in_all(how)),
    "if <party> would gain life, (you gain|that player gains) <more> instead":
        lambda who, how: _instead("gain life", who, None, how),
    "<party> can't cast <kinds>": lambda who, kind: _instead("cast", who, Party(kind), {"times": 0}),
    "<party> can't cast more than one <kind> each turn": _one_spell,
    "its activated abilities can't be activated [unless they are mana abilities]": lambda: _inactive(being(it())),
    "<thing>'s activated abilities can't be activated": lambda who: _inactive(being(who)),
    "their activated abilities can't be activated": lambda: _inactive(being(them())),
    "activated abilities of <those> can't be activated [unless they are mana abilities]": _inactive,
    "<party> can't gain life": lambda who: _instead("gain life", who, None, {"times": 0}),
    "if one or more <counter> would be put on <party>, <more> <of those> are put on <aside> instead":
        lambda kind, whom, how, *_: _instead(put_counter(kind), ANYONE, whom, how),
    "if <party> would put one or more <counter> on <party>, put <more> <of those> on <aside> instead":
        lambda who, kind, whom, how, *_: _instead(put_counter(kind), who, whom, how),
    "if one or more tokens would be created under your control, <more> of those tokens are created instead":
        lambda how: _instead("create", Party(being(Role.YOU)), None, how),
    "if an effect would create one or more tokens under your control, it creates <more> of those tokens instead":
        lambda how: _instead("create", Party(being(Role.YOU)), None, how),
    "if <party> would <go to graveyard> [this turn], [instead] exile (it|that card) [instead]":
        lambda who, _: _instead("die", who, None, _EXILED),
    "if <party> would die [this turn], (<sentence> instead|instead <sentence>)":
        lambda who, before, after: _instead("die", who, None, {"times": 0, "then": before or after}),
    "if a (creature|permanent) dealt damage this way would die this turn, exile it instead":
        lambda: _instead("die", Party(damaged_this_way()), None, _EXILED),
    "if that creature or planeswalker would die this turn, exile it instead":
        lambda: _instead("die", Party(being(that())), None, _EXILED),
})
# fmt: on
