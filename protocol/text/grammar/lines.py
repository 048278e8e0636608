"""Whole lines: keywords, static abilities, triggered abilities and activated ones."""

import re
from dataclasses import replace
from typing import Any, Never

from protocol.errors import BadInput
from protocol.text.abilities import (
    Ability,
    Act,
    Activated,
    CastingLimit,
    Do,
    Effects,
    Gain,
    If,
    Instead,
    May,
    Obey,
    OneOf,
    Perhaps,
    Reflexive,
    SetSize,
    Static,
    Triggered,
    Unread,
    parts_of,
    phrases_in,
)
from protocol.text.grammar import cards as cards
from protocol.text.grammar import effects as effects  # the rules below name theirs
from protocol.text.grammar import replacements as replacements
from protocol.text.grammar.changes import Clauses, gains, together
from protocol.text.grammar.conditions import YOUR_TURN
from protocol.text.grammar.events import Events, perhaps, triggers
from protocol.text.grammar.keywords import Abilities, joined
from protocol.text.grammar.nouns import ITSELF, all_of, being
from protocol.text.grammar.pronouns import SAID, read_apart, refuse, settled, unread, unread_test, where_x_is
from protocol.text.matcher import GRAMMAR, Terminal, define, define_run, define_word
from protocol.text.terms import (
    ANYTHING,
    Amount,
    Compare,
    Count,
    Counters,
    Happened,
    InGraveyard,
    Not,
    On,
    Related,
    Role,
    Switch,
    Target,
    Test,
    Those,
)

type Limit = tuple[Test, bool]
"""When an ability may be activated, and whether only once."""


def _provided(clauses: Clauses, *conditions: Test | None) -> Clauses:
    if any(isinstance(part, Target) for part in parts_of(clauses, skipping=(Gain,))):
        refuse()
    if all(map(_is_about_attacking, clauses)):  # the board says who attacks, so the user's word will do
        conditions = tuple(Switch() if isinstance(condition, Unread) else condition for condition in conditions)
    return tuple(replace(clause, condition=all_of(clause.condition, *conditions)) for clause in clauses)


def _is_about_attacking(clause: object) -> bool:
    match clause:
        case Static(_, (Gain((str(phrase),)) | Obey((phrase,)),)):
            return phrase.startswith(("haste", "can attack", "attacks"))
    return False


def _stays_home(who: object, condition: Test) -> Clauses:
    return (Static(Role.SELF, (Obey(("can't attack",)),), condition),) if who is Role.SELF else refuse()


def _unless(clauses: Clauses, instead: Clauses) -> Clauses:
    """ "It gets +1/+1. It gets +3/+3 instead as long as..."."""
    match clauses, instead:
        case (Static(who, (old,)),), (Static(same, (new,), condition),) if who == same and type(old) is type(new):
            return _provided(clauses, Not(condition)) + instead
    return refuse()


def _otherwise(clauses: Clauses, otherwise: Clauses) -> Clauses:
    return clauses + _provided(otherwise, Not((clauses or refuse())[0].condition))


def _as_abilities(clauses: Clauses) -> Abilities:
    """What a card always says of itself is plain keywords, and what one clause changes is one ability (613.6)."""
    abilities: list[Any] = []
    for clause in clauses:
        match clause, abilities:
            case Static(Role.SELF, (Obey(own) | Gain(own),), condition), _ if condition == ANYTHING:
                abilities += own
            case Static(who, new, when), [*_, Static() as last] if (last.who, last.condition) == (who, when):
                abilities[-1] = replace(last, changes=together(last.changes, new))
            case _:
                abilities.append(clause)
    return tuple(abilities)


def _own_size(power: Amount | None, toughness: Amount | None) -> Clauses:
    """A size that counts a graveyard would come to nothing here, which is not what anyone means."""
    size = SetSize(power, toughness)
    return refuse() if any(isinstance(part, InGraveyard) for part in parts_of(size)) else (Static(Role.SELF, (size,)),)


def _hidden(*verbs: str) -> Clauses:
    """Once such an act is replaced or barred, we do not know what becomes of the cards."""
    return (Instead(On(verbs), then=(Perhaps((*verbs, "draw", "discard", "put in graveyard")),)),)


def _changes_spells(kinds: str) -> Clauses:
    """The only spells in a scenario are instants."""
    words = {*kinds.lower().split()}
    spares_instants = words & {"creature", "permanent"} and "instant" not in words
    return () if spares_instants else (Instead(On(("cast",)), then=unread()),)


def _controls_its_host() -> Clauses:
    """The board says who controls what, so this matters only where the two disagree."""
    disagrees = Compare(Count(Those(Not(Related("controlled by", Role.YOU)), Role.ATTACHED)), ">=", 1)
    return (Static(Role.SELF, (Gain((Unread(SAID.get().line),)),), disagrees),)


def _enters_with(counters: tuple[tuple[str, Amount], ...]) -> None:
    fixed = tuple((kind, amount) for kind, amount in counters if isinstance(amount, int))
    SAID.set(SAID.get()._replace(enters_with=SAID.get().enters_with + fixed))


def _triggered(events: Events, condition: Test | None, effects: Effects, once: bool | None) -> Abilities:
    if Unread(SAID.get().line) in parts_of(condition) and (vague := perhaps(effects)):
        condition, effects = None, vague
    if not any(isinstance(part, OneOf | Reflexive) for part in parts_of(effects)):
        condition = all_of(condition, SAID.get().needs)
    return settled(triggers(events, effects, condition, bool(once))) if effects else ()


def _exert(effects: Effects) -> Abilities:
    return settled((Triggered(On(("attack",), ITSELF), (May((Act("exert"),), (Reflexive(effects),)),)),))


def _from_graveyard(events: Events) -> Abilities:
    """An ability that brings its card back from the graveyard works only there (113.6m), unless dying sets it off."""
    return (
        refuse()
        if any({"die", "leave", "sacrifice"} & {*event.on.verbs} and ITSELF in parts_of(event.on) for event in events)
        else ()
    )


def _paid(cost: Effects) -> Effects:
    """Whoever activates an ability has the cards for it, though we do not see them."""
    return tuple(
        Perhaps(("leave graveyard",)) if isinstance(part, If) and not part.otherwise else part for part in cost
    )


def _activated(cost: Effects, effects: Effects, limit: Limit | None = None) -> Abilities:
    condition, once = limit or (ANYTHING, False)
    return settled((Activated(cost, effects, condition, once),))


def _cast_only(*limits: CastingLimit) -> CastingLimit:
    steps = tuple(step for step in _STEPS if all(step in limit.steps for limit in limits))
    return CastingLimit(steps, all_of(*(limit.condition for limit in limits)))


def _cast_if(condition: Test) -> CastingLimit:
    """Whoever casts it vouches for what a scenario does not show."""
    return CastingLimit(condition=ANYTHING if Switch in map(type, parts_of(condition)) else condition)


def restricted(abilities: Abilities, condition: Test, once: bool = False) -> Abilities:
    """Under a label that is a condition."""
    keywords = phrases_in(abilities)
    limited: list[Ability] = [Static(Role.SELF, (Gain(keywords),), condition)] if keywords else []
    for ability in abilities:
        if once and isinstance(ability, Activated):
            ability = replace(ability, once=True)
        if isinstance(ability, Unread):
            limited.append(ability)
        elif not isinstance(ability, str):
            limited.append(replace(ability, condition=all_of(ability.condition, condition)))
    return tuple(limited)


def _at_level(levels: str) -> Test:
    least, _, most = levels.removesuffix("+").partition("-")
    level = Counters("level", Role.SELF)
    return all_of(Compare(level, ">=", int(least)), Compare(level, "<=", int(most)) if most else None)


def _label(words: str) -> None:
    """An ability word means nothing (207.2c). One that the reminder text explains is a keyword, and may."""
    reminder = SAID.get().reminder.lower()
    explained = words.lower() in reminder and not _is_own_word(words)
    if words.lower() in _KEYWORD_LABELS or explained or re.search(r"\bonly (?:if|while|as long)\b", reminder):
        refuse()


def _is_own_word(label: str) -> bool:
    return SAID.get().line.lower().count(label.lower()) > 2


def _banding(_: str | None) -> Never:
    raise BadInput("banding is an ability that we do not play; leave it out to go on without it")


_KEYWORD_LABELS = ("boast", "exhaust", "max speed", "solved", "to solve", "forecast", "ward", "visit")
_STEPS = CastingLimit().steps
_ATTACKED = Compare(Happened(On(("attack",), ITSELF)), ">=", 1)

_BEARING = """get gets gain gains has have lose loses block blocks blocked attack attacks damage prevent deal deals
    become becomes destroy when whenever instead . • :""".split()
define_run("aside", "Words that say nothing of combat", without=(*_BEARING, ",", "can't"))
define_run("casting words", "The same, with commas", without=_BEARING)
define_run("card kinds", 'Words before "cards"', without=(*_BEARING, "as", "if", "while", "unless"))
define_run("counter words", "Words that only describe counters", without=(*_BEARING, "with"))
define_run("about costs", "Words that can only be about paying", without=(
    *_BEARING,
    *"life sacrifice exile return tap untap put create counter counters power protection is are can't with".split()
))  # fmt: skip
define_run("land words", "Words beside lands, and about no other permanents", without=(*_BEARING, ",", "and", "or"))
define_run("quiet", "Words within a condition", without=(*_BEARING, ",", "and", "or", "control", "controls"))
define_run("one clause", "Words within one clause", without=(".", ",", "•", "and", "then"))
define_run("label", "The words before a dash", without=(".", ",", "•", "—", ":", "choose", "when", "whenever"))
define_run("untargeted", "Words of one sentence that target nothing", without=(".", "•", "target", "targets"))
define_run("mode words", "The words of one mode", without="•")
define_run("anything", "Words that we cannot read", without=())
GRAMMAR["the rest"] = Terminal("The same, to the end of the line", lambda words, at: [len(words)] * (at < len(words)))
define_run("any cost", "A cost that we cannot read", without=(".", ":", "•", "when", "whenever", "has", "have"))
define_word("loyalty", "A loyalty cost", r"[+-](?:[0-9]+|X)|0")
define_word("levels", '"2-4", "5+"', r"[0-9]{1,2}(?:-[0-9]{1,2}|\+)", _at_level)
define_word("chapter", "A chapter's number", r"I{1,3}|IV|VI?")

# fmt: off
define("statement", "What a static ability says, before any condition", {
    "<subject> <changes>": lambda who, changes: changes(who),
    "<rule>": lambda clauses: clauses,
    "~'s power and toughness are each <equal to>": lambda amount: _own_size(amount, amount),
    "~'s power is <equal to>": lambda amount: _own_size(amount, None),
    "~'s toughness is <equal to>": lambda amount: _own_size(None, amount),
})
define("statements", "Statements in a row", {
    "<statement> [<x is>]": where_x_is,
    "<statement> [,] and <statements>": joined,
    "<statement> [,] and <idle>": lambda clauses, _: clauses,
})
define("static sentence", "Statements, with their condition", {
    "<statements>": _provided,
    "<proviso>, <statements>": lambda condition, clauses: _provided(clauses, condition),
    "<statements> <proviso>": _provided,
    "<proviso>, <statements> <proviso>": lambda one, clauses, another: _provided(clauses, one, another),
    "<subject> can't attack unless ...": lambda who: _stays_home(who, Not(Switch())),
    "<subject> can't attack if ...": lambda who: _stays_home(who, Switch()),
    "if <condition>, <thing> enters [the battlefield] [with <counters> on it and] with <grants>":
        lambda condition, who, _, abilities: _provided(gains(who, abilities), condition),
    "if (you|a player|an opponent) would draw <casting words> instead": lambda _: _hidden("draw"),
    "if (you|a player|an opponent) would (scry|surveil|mill) <casting words> instead":
        lambda _: _hidden("scry", "surveil", "mill"),
    "[<opener>] <casting words> can't draw <casting words>": lambda *_: _hidden("draw"),
    "you control enchanted (creature|permanent|artifact|land)": _controls_its_host,
    "<casting words> spell[s] [you cast] [<aside>] (has|have) (storm|gravestorm|cascade|replicate|ripple <number>)":
        lambda kinds, *_: _changes_spells(kinds),
    "as an additional cost to cast [<aside>] spells ...": lambda kinds: _changes_spells(kinds or ""),
    "[<proviso>,] <idle>": lambda *_: (),
    "[<proviso>,] <arrivals>": lambda condition, clauses: _provided(clauses, condition),
})
define("static", "A static ability", {
    "<static sentence>. otherwise, <statements>": _otherwise,
    "<static sentence>. <statements> instead <proviso>":
        lambda clauses, instead, condition: _unless(clauses, _provided(instead, condition)),
    "<static sentence>. <proviso>, <statements> instead":
        lambda clauses, condition, instead: _unless(clauses, _provided(instead, condition)),
    "<static sentence>": lambda clauses: clauses,
})

define("opener", "A condition, at the start of what is idle", {"(if|as long as|during|once) ...,": None})
define("rider", "A condition or an amount, at the end of what is idle", {
    "[,] (if|unless|for each|as long as|during|where|except|equal to|by|rather than|in addition to|as though) ...":
        None,
})
define("casting", "A line about casting the card", {
    "(storm|gravestorm|cascade|ripple <number>)": None,
    "(when you cycle ~,|forecast —) <the rest>": lambda _: True,
    "<keywords> [.]": lambda keywords: refuse() if keywords else True,
    "[<ability word>] <about casting> [. [<casting>]]": lambda *_: True,
    "": True,
})
define("casting limit", "Such a line that says when", {
    "[<ability word>] cast ~ only <casting time> [. [<casting>]]": lambda _, limit, __: limit,
    "[<ability word>] cast ~ only <the rest>": lambda *_: CastingLimit(condition=Unread(SAID.get().line)),
})
define("casting time", "When a spell may be cast", {
    "<casting time part>": lambda limit: limit,
    "<casting time part> [,] [and] [only] <casting time>": _cast_only,
})
define("casting time part", "One such time", {
    "(during combat|after (your|the) upkeep [step]|before the end [of combat] step)": CastingLimit(),
    "((before|after) combat|before attackers are declared|during the end of combat step)": CastingLimit(()),
    "(during the declare attackers step|before blockers are declared)": CastingLimit(_STEPS[:1]),
    "during the declare blockers step": CastingLimit(_STEPS[1:2]),
    "before the combat damage step": CastingLimit(_STEPS[:2]),
    "after blockers are declared": CastingLimit(_STEPS[1:]),
    "during your declare attackers step": CastingLimit(_STEPS[:1], YOUR_TURN),
    "on an opponent's turn": CastingLimit(condition=Not(YOUR_TURN)),
    "if you (have|'ve) been attacked this step":
        CastingLimit(_STEPS[:1], Compare(Happened(On(("attack",), object=being(Role.YOU))), ">=", 1)),
    "<proviso>": _cast_if,
})
define("about casting", "A sentence about casting spells", {
    "[<opener>] <casting words> cost[s] [up to|an additional] <mana> [less|more] to (cast|activate) [<rider>]":
        None,
    "[<opener>] you may (cast|play) <casting words> [<rider>]": None,
    "[(if|as long as) ...,] you may ... rather than pay ...": None,
    "(cast|spend only <aside> to cast) ~ [only ...]": None,
    "~ can't be countered [<rider>]": None,
    "this effect (can't reduce|reduces) <casting words>": None,
})
define("newcomer", "What enters before the combat", {"(~|it|that <aside>|each <aside> planeswalker <aside>)": None})
define("idle", "A sentence about something other than combat", {
    "~ enters [the battlefield] [tapped] with <counters> [on (it|him|her)]": _enters_with,
    "[if ...,] <newcomer> enters [the battlefield] [tapped|untapped] [and] [with <counter words>] [<rider>]": None,
    "[<land words>] land[s] [<land words>] enter[s] [the battlefield] (tapped|untapped)": None,
    "[if ...,] <casting words> escapes with ...": None,
    "as (~|it) (enters|is turned face up) <casting words>": None,
    "if you (do|don't), <casting words> enters <counter words>": None,
    "if you cast it any time a sorcery couldn't have been cast, ...": None,
    "if a spell or ability an opponent controls causes you to discard ~, ...": None,
    "(as long as|while) ~ is in your graveyard ...": None,
    "if ~ is in a graveyard, ...": None,
    "[<opener>] <casting words> (can be cast|can't cycle|don't lose unspent) <casting words>":
        None,
    "[<opener>] <card kinds> (card|cards) in <aside> (has|have|lose|loses) ...": None,
    "<casting words> may (play an additional land|cast <casting words> as though they had flash) [<aside>]": None,
    "<casting words> play with <aside> revealed": None,
    "<casting words> spell[s] [you cast] [<aside>] (has|have) affinity <aside>": None,
    "<about casting>": None,
    "as an additional cost to cast ...": None,
    "<casting words> spell[s] [you cast|you control] [<aside>] (has|have) (<idle keyword>|flash)": None,
    "<casting words> (cost|costs) [you pay] [cost] <mana> (less|more) [<rider>]": None,
    "<casting words> can't (be countered|cast ~|search libraries|play <aside>) [<rider>]": None,
    "<casting words> can't cast <casting words> from (graveyards|exile) [<aside>]": None,
    "(you|players|each player) (has|have) no maximum hand size": None,
    "<aside> maximum hand size is ...": None,
    "(you may|players) (look at|play with|spend|activate|choose not to untap) <casting words>": None,
    "play with <aside> revealed": None,
    "(skip your|players skip their) <aside> step[s]": None,
    "<casting words> untap step[s] [<rider>]": None,
    "if ~ is in your opening hand, ...": None,
    "(a deck can have|~ can be your commander|draft ~) [...]": None,
    "if (you|a player|an opponent) would (roll|flip|search) <casting words> instead": None,
    "if <aside> (tap|tapped) [<aside>] for [<aside>] mana, ...": None,
    "<casting words> can't attack [<casting words>] unless <aside> pays <mana> [<rider>]": None,
    "you may have ~ enter with <counter words>": None,
    "[<about costs>] (cost|costs|mana) [<about costs>]": None,
    "if it's neither day nor night, ...": None,
    "you may reveal ~ from your opening hand. if you do, ...": None,
})

define("once", "A limit on a trigger", {"(this ability triggers|do this) only once each turn [.]": True})
define("triggered", "A triggered ability", {
    "<occasion>, [<anything>] ((return|put|exile|cast|shuffle) ~ from|~ is in) your graveyard [<the rest>]":
        lambda events, *_: _from_graveyard(events),
    "once each turn, <triggered>": lambda abilities: tuple(replace(ability, once=True) for ability in abilities),
    "<occasion>, if <condition>, <effects> [<once>]": _triggered,
    "<occasion>, <effects> [<once>]": lambda events, effects, once: _triggered(events, None, effects, once),
    "<occasion>, [if <condition>,] you may <untargeted> [. (if|when) you do, ...] [.]":
        lambda events, condition, *_: _triggered(events, condition, (May(unread()),), None),
    "<occasion>, if <condition>, <the rest>":
        lambda events, condition, _: _triggered(events, condition, unread(), None),
    "<occasion>, <the rest>": lambda events, _: _triggered(events, None, unread(), None),
    "you may exert <thing> as it attacks. [when you do, <effects>]": lambda _, effects: _exert(effects or ()),
    "you may exert ~ as it attacks. when you do, <the rest>": lambda _: _exert(unread()),
})

define("payment", "One part of a cost", {
    "<mana> [or <mana>]": (),
    "[pay] <energy>": (),
    "{t}": (Do("tap", Role.SELF),),
    "{q}": (Do("untap", Role.SELF),),
    "<action>": lambda action: _paid(action(Role.YOU)),
    "sacrifice <thing> and <chosen>": lambda *parts: tuple(Do("sacrifice", whom) for whom in parts),
})
define("cost", "A cost", {"<payment> [(,|and) <cost>]": joined})
define("limit", "When an ability may be activated", {
    "<limit part>": lambda limit: limit,
    "<limit part> and only <limit>": lambda one, another: (all_of(one[0], another[0]), one[1] or another[1]),
})
define("limit part", "One such limit", {
    "once [each turn]": (ANYTHING, True),
    "once during each of your turns": (YOUR_TURN, True),
    "<proviso>": lambda condition: (condition, False),
})
define("activated", "An activated ability", {
    "<any cost>: <anything> ([only] as a sorcery|only during your upkeep|could cast a sorcery) [<the rest>]":
        lambda *_: (),
    "[<any cost>] (discard ~|~ from your (graveyard|hand)) [<any cost>]: <the rest>": lambda *_: (),
    "<any cost>: (return|put) ~ from your graveyard <the rest>": lambda *_: (),
    "<loyalty>: <the rest>": lambda *_: (),
    "<cost>: <effects> any player may activate this ability [.]":
        lambda cost, effects: settled((Activated(cost, effects, by_anyone=True),)),
    "<cost>: <effects> [activate [this ability] only <limit> [.]]": _activated,
    "<any cost>: <the rest>": lambda *_: _activated((), unread()),
})

define("ability word", "A label with no meaning of its own", {"<label> —": _label})
define("anchors", "Abilities, of which one was chosen before the combat", {
    "<bullet> <label> — <mode words> [<anchors>]": lambda _, __, words, more:
        restricted(read_apart("line", words), unread_test()) + (more or ()),
})
define("line", "A line of a permanent's text", {
    "": (),
    "<keywords> [.]": joined,
    "<sentence ability>": lambda abilities: abilities,
    "<keywords> [.] <sentence ability>": joined,
    "[<keywords> <and>] <invented keyword> [.]": lambda keywords, _, invented: joined(keywords, invented),
})
define("level", "The heading of a leveler's lines (711.2)", {"level <levels>": lambda test: test})
define("line of a level", "A line under that", {
    "<size>": lambda size: _own_size(*size),
    "<line>": lambda abilities: abilities,
})
define("sentence ability", "Abilities that are written out", {
    "<triggered>": lambda abilities: abilities,
    "<static> [. [<sentence ability>]]": lambda clauses, more: joined(_as_abilities(clauses), more),
    "<chapter> [, <chapter>] [, <chapter>] [, <chapter>] — <the rest>": lambda *_: (),
    "(to solve|forecast) — <the rest>": lambda _: (),
    "boast — <activated>": lambda abilities: restricted(abilities, _ATTACKED, once=True),
    "exhaust — <activated>": lambda abilities: restricted(abilities, ANYTHING, once=True),
    "(max speed|solved) — <line>": lambda abilities: restricted(abilities, Switch()),
    "as ~ enters, choose <aside>. <anchors>": lambda _, abilities: abilities,
    "<ability word> <sentence ability>": lambda _, abilities: abilities,
    "[<label> —] equip <the rest>": lambda *_: (),
    "<activated>": lambda abilities: abilities,
    "<rough replacement>": lambda abilities: abilities,
    "as long as <condition>, <words> [.]": lambda condition, _:
        (Static(Role.SELF, (Gain((Unread(SAID.get().line),)),), condition),),
})
define("spell", "An instant's text", {
    "": (),
    "[<ability word>] <effects>": lambda _, effects: effects,
    "as an additional cost to cast ~, <cost>. <effects>": joined,
})
define("typed", "An ability as someone types it", {
    "(banding|bands with) [<the rest>]": _banding,
    "(<keywords>|has <keywords>) [.]": joined,
    "<changes> [.]": lambda changes: _as_abilities(changes(Role.SELF)),
    "<static> [.]": _as_abilities,
})
# fmt: on
