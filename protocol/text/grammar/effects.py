"""Sentences, and how one leans on another: "you may", "if you do", "otherwise", "instead", "where X is"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from protocol.text.abilities import (
    Act,
    Apply,
    ChangeLife,
    Create,
    DealDamage,
    Do,
    Effect,
    Effects,
    If,
    Impose,
    Instead,
    May,
    OneOf,
    Perhaps,
    PutCounters,
    Reflexive,
    Unread,
    parts_of,
)
from protocol.text.grammar.actions import SAME_VICTIM, for_a_while
from protocol.text.grammar.amounts import times
from protocol.text.grammar.events import Events, event, perhaps, triggers
from protocol.text.grammar.keywords import joined
from protocol.text.grammar.nouns import ITSELF, PLAYER, being
from protocol.text.grammar.pronouns import SAID, X, begin_mode, refuse, where_x_is
from protocol.text.layout import words_of
from protocol.text.matcher import GRAMMAR, Parse, Terminal, define, define_predicate, define_word
from protocol.text.terms import ANYTHING, Amount, Count, Not, On, Role, Target, Test, ThatMuch, Those, Who

type Sequel = Callable[[Effects], Effects]
"""A sentence that leans on the one before it, and so is a function of that one's effects."""


def _paragraph(sentences: Sequence[Effects | Sequel]) -> Effects:
    earlier: Effects = ()
    last: Effects = ()
    for sentence in sentences:
        if callable(sentence):
            last = sentence(last)
        elif sentence and last and (within := _within(last[-1], sentence, earlier + last[:-1])):
            last = (*last[:-1], within)
        elif sentence:
            earlier, last = earlier + last, sentence
    unused = {who for who, *_ in SAID.get().mentions if isinstance(who, Target)} - _named_in((earlier, last))
    return (*(Apply(who, ()) for who in _in_order(unused)), *earlier, *last)


def _within(effect: Effect, sentence: Effects, earlier: Effects) -> Effect | None:
    """The effect with a sentence that carries on its "if" or "when", if it does."""
    match effect:
        case May(then=(*first, Reflexive(effects))):
            return replace(effect, then=(*first, Reflexive(effects + sentence)))
        case Impose(Instead(prevents=True, then=()) as shield) if ThatMuch() in parts_of(sentence):
            return Impose(replace(shield, then=sentence))
        case May(then=then, otherwise=()) if then:
            return replace(effect, then=then + sentence)
        case May(do) if _named_in(sentence) & _named_in(do) - _named_in(earlier):
            return replace(effect, do=do + sentence)
        case If(_, then, ()) if _named_in(sentence) & _named_in(then) - _named_in((earlier, effect.condition)):
            return replace(effect, then=then + sentence)
    return None


def _named_in(meaning: object) -> set[Target]:
    return {part for part in parts_of(meaning) if isinstance(part, Target)}


def _in_order(targets: set[Target]) -> list[Target]:
    return sorted(targets, key=lambda target: target.number)


def _if_done(then: Effects = (), otherwise: Effects = ()) -> Sequel:
    def sequel(last: Effects) -> Effects:
        match last:
            case (*first, May() as may):
                return (*first, replace(may, then=may.then + then, otherwise=may.otherwise + otherwise))
            case (*first, If(condition, (*inner, May() as may), ())):
                return (*first, If(condition, (*inner, *sequel((may,)))))
            case (*first, Do("sacrifice" | "tap" | "untap" | "exile" | "bounce") | PutCounters() as done):
                return (*first, May((done,), then, otherwise, must=True))
            case (*_, Act("draw" | "mill" | "scry" | "surveil")) | (*_, Act("draw"), Act("discard")):
                return last + then
            case (*_, Act() | Perhaps()):
                return last + (perhaps(then + otherwise) or refuse())
            case (*first, If(condition, (Act("leave graveyard"),) as done, ())):
                return (*first, If(condition, done + then, otherwise))
        return refuse()

    return lambda last: _seen(sequel(last))


def _seen(effects: Effects) -> Effects:
    """Whether a card was found is not for us to say."""
    match effects:
        case (*first, May(do) as may) if any(isinstance(part, Perhaps) for part in parts_of(do)):
            return (*first, *(perhaps((may,)) or refuse()))
    return effects


def _if(condition: Test, effects: Effects) -> Effects:
    return (Unread(SAID.get().line) in parts_of(condition) and perhaps(effects)) or (If(condition, effects),)


def _offered(who: Who, do: Effects, otherwise: Effects = ()) -> Effects:
    """One choice will not do for both players."""
    offer = (May(do, otherwise=otherwise, who=who),)
    return (perhaps(offer) or refuse()) if who == Those(PLAYER) else offer


def _only_if(effects: Effects, condition: Test, unless: bool = False) -> Effects:
    """A condition at the end binds its own sentence alone, so the targets are named apart from it.

    Unread words after "unless" may be a price that is paid, and so matter even if the effect does not.
    """
    if len(effects) != 1:
        refuse()
    named = (Apply(who, ()) for who in _in_order(_named_in(effects)))
    return (*named, If(condition, effects)) if unless else (*named, *_if(condition, effects))


def _otherwise(effects: Effects) -> Sequel:
    def sequel(last: Effects) -> Effects:
        match last:
            case (*first, If(otherwise=()) | May(otherwise=()) as choice):
                return (*first, replace(choice, otherwise=effects))
        return refuse()

    return sequel


def _instead(condition: Test, effects: Effects) -> Sequel:
    """Only where the new effects are of a piece with the old is it plain which of those they replace."""

    def sequel(last: Effects) -> Effects:
        match last, effects:
            case (DealDamage() as old,), (DealDamage(_, amount, to),):
                return (If(condition, (replace(old, amount=amount, to=old.to if to == SAME_VICTIM else to),), last),)
        alike = [*map(_shape, last)] == [*map(_shape, effects)] or len(last) == 1 == len(_shape(last[0]))
        return (If(condition, effects, last),) if alike and _named_in(effects) <= _named_in(last) else refuse()

    return sequel


def _unpreventable(last: Effects) -> Effects:
    blows = [effect for effect in last if isinstance(effect, DealDamage) and effect.source is Role.SELF] or refuse()
    sure = (Instead(On(("noncombat damage",), ITSELF, being(blow.to)), unpreventable=True) for blow in blows)
    return (*map(Impose, sure), *last)


def _explained(*words: str | None) -> Effects:
    """An invented action means what the reminder text right after it says."""
    said, action = SAID.get(), r"\w* ".join(re.escape(word.removesuffix("s")) for word in words if word)
    if not (said.lenient and re.search(rf"(?i)\b{action}\w*\.? \([^()]*\)$", said.line)):
        refuse()
    SAID.set(said._replace(reminder=""))
    reminder = re.sub(rf"(?i)^to {action}\w*, ", "", said.reminder) or refuse()
    return Parse(words_of(reminder), SAID).read("effects")


def _shape(effect: Effect) -> list[type]:
    return [*map(type, effect.changes if isinstance(effect, Apply) else (effect,))]


def _with_x(effects: Effects, amount: Amount | None) -> Effects:
    """X is worked out at each use, so an earlier use must not be able to change it."""
    uses = [effect for effect in effects if X in parts_of(effect)]
    if amount is not None and not all(isinstance(use, Act | ChangeLife | DealDamage) for use in uses[:-1]):
        refuse()
    return where_x_is(effects, amount)


def _either(*options: Effects) -> Effects:
    """Unlike a mode, it is chosen only as it comes to be done."""
    return (OneOf(options),) if _named_in(options) else (If(ANYTHING, (OneOf(options),)),)


def _delayed(events: Events, effects: Effects) -> Effects:
    return tuple(map(Impose, triggers(events, effects)))


def _repeated(kind: Test, effects: Effects) -> Effects:
    match effects:
        case (Create() | Act() | ChangeLife() as effect,) if isinstance(effect.amount, int):
            return (replace(effect, amount=times(effect.amount, Count(Those(kind)))),)
    return refuse()


GRAMMAR["order"] = Terminal(
    'No word, before a verb that gives an order: "draw", but not "draws"',
    lambda words, at: (at,) if at < len(words) and not re.search("[^s]s$", words[at]) else (),
)
define_word("figure", "A number in figures", "[0-9]+")
define_word("bullet", "What begins a mode", "•", lambda _: begin_mode())

# fmt: off
define("then", "What joins clauses", {"(,|and|, and|, then|then|and then)": None})
define_predicate("deeds", "What one subject does", {
    "[also|each] <deed> [<duration>] [<then> <deeds>]":
        lambda who, one, _, __, more: one(who) + (more(who) if more else ()),
    "<action> or <action>": lambda who, one, another: _either(one(who), another(who)) if who is Role.YOU else refuse(),
})
define("clause", "A subject and what it does, or an order", {
    "<order> <action> [<duration>]": lambda _, action, __: action(Role.YOU),
    "<rule> [<duration>]": lambda clauses, _: for_a_while(clauses),
    "<subject> <deeds>": lambda who, deeds: deeds(who),
    "have <subject> <deeds>": lambda who, deeds: deeds(who),
    "<idle clause>": lambda _: (),
    "[<thing>] <word> [<figure>]": lambda _, *words: _explained(*words),
})
define("clauses", "Clauses in a row", {
    "you may <clauses>": lambda effects: (May(effects),),
    "<player> may <deeds>": lambda who, deeds: _offered(who, deeds(who)),
    "<clause> <then> <clauses>": lambda one, _, more: one + more,
    "<clause>": lambda effects: effects,
    "<order> <action> or <order> <action>":
        lambda _, one, __, another: _either(one(Role.YOU), another(Role.YOU)),
})
define("later", "A time after the combat", {
    "at the beginning of (the|your|their|that player's) next [<word> ['s]] [<word>] (step|upkeep|phase)": None,
    "at the beginning of the end step": None,
})
define("idle clause", "What makes no difference within a combat", {
    "[until <aside>,] you may (play|cast) (that card|those cards|it|them|the exiled card[s]) [<casting words>]": None,
    "(spend this mana only|this mana can't be spent) ...": None,
    "[until <aside>,] you don't lose this mana ...": None,
    "this (ability|spell) costs ...": None,
    "untap [all|up to <number>] land[s] [you control]": None,
    "the next [<aside>] spell you cast this turn costs ...": None,
})
define_word("energy", "Energy symbols", r"(?:\{E\})+", lambda symbols: symbols.count("E"))
define("sentence", "One sentence of an effect", {
    "[then] if <condition>, <sentence>": _if,
    "then <sentence>": lambda effects: effects,
    "<ability word> <sentence>": lambda _, effects: effects,
    "<duration>, <sentence>": lambda _, effects: effects,
    "<clauses> [<x is>]": _with_x,
    "<clauses> if <condition>": _only_if,
    "<clauses> unless <condition>": lambda effects, condition: _only_if(effects, Not(condition), unless=True),
    "<clauses> unless <player> <deeds>": lambda effects, who, deeds: _offered(who, deeds(who), effects),
    "<clauses> at [the] end of combat":
        lambda effects: _delayed(event("end combat"), effects) if len(effects) == 1 else refuse(),
    "at [the] end of combat, <sentence>": lambda effects: _delayed(event("end combat"), effects),
    "when[ever] <events> this (turn|combat), <sentence>": _delayed,
    "<duration>, whenever <events>, <sentence>": lambda _, events, effects: _delayed(events, effects),
    "(sacrifice|exile|return|destroy|draw|put) <one clause> <later> [<one clause>]": lambda *_: (),
    "<later>, ...": lambda _: (),
    "create (<tokens>|<one clause>) <later>": lambda *_: (),
    "<clause> <then> (sacrifice|exile|return) <one clause> <later> [<one clause>]": lambda effects, *_: effects,
    "for each <kind>, <order> <action>": lambda kind, _, action: _repeated(kind, action(Role.YOU)),
})
define("sequel", "A sentence that leans on the one before", {
    "if (you|they|that player|the player) (do|does), <sentence>": _if_done,
    "if (you|they|that player|the player) (don't|doesn't|can't), <sentence>":
        lambda effects: _if_done(otherwise=effects),
    "when you (do|discard a card this way), <sentence>": lambda effects: _if_done((Reflexive(effects),)),
    "when you do, if <condition>, <sentence>":
        lambda condition, effects: _if_done((If(condition, (Reflexive(effects),)),)),
    "when you do, choose one — <modes>": lambda modes: _if_done((Reflexive((OneOf(modes),)),)),
    "otherwise, <sentence>": _otherwise,
    "(the|this|that) damage can't be prevented": lambda: _unpreventable,
    "[<ability word>] if <condition>, (instead <sentence>|<sentence> instead)":
        lambda _, condition, before, after: _instead(condition, before or after or ()),
    "[<ability word>] <sentence> instead if <condition>": lambda _, effects, condition: _instead(condition, effects),
})
define("sentences", "Sentences in a row", {
    "<sequel> [. [<sentences>]]": lambda one, more: joined((one,), more),
    "<sentence> [. [<sentences>]]": lambda one, more: joined((one,), more),
})
define("mode", "One mode", {"<bullet> [<ability word>] <sentences>": lambda _, __, sentences: _paragraph(sentences)})
define("modes", "Modes", {"<mode> [<modes>]": lambda mode, more: (mode, *(more or ()))})
define("effects", "All that a spell or an ability does", {
    "<sentences>": _paragraph,
    "choose one (—|.|:) <modes>": lambda modes: (OneOf(modes),),
    "choose up to one — <modes>": lambda modes: (OneOf((*modes, ())),),
    "choose one or both — <modes>": lambda modes: (OneOf((*modes, joined(*modes))),),
})
# fmt: on
