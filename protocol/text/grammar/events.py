"""What a trigger waits for: the words between "whenever" and the comma."""

from dataclasses import replace
from typing import Any, Literal, NamedTuple

from protocol.text.abilities import (
    Act,
    Create,
    Do,
    Effects,
    Impose,
    Perhaps,
    PutCounters,
    Return,
    Triggered,
    changes_nothing,
    parts_of,
)
from protocol.text.grammar.conditions import YOUR_TURN
from protocol.text.grammar.nouns import DAMAGE, ITSELF, PLAYER, YOURS, all_of, any_of, at_least, being, put_counter
from protocol.text.grammar.pronouns import Pending, Sort, mention, refuse, rewrite, small, someone, target, unread
from protocol.text.matcher import define, define_predicate, define_run
from protocol.text.terms import (
    ANYTHING,
    AnyOf,
    Compare,
    ControllerOf,
    Count,
    Counters,
    Is,
    Not,
    On,
    Related,
    Remembered,
    Role,
    Stat,
    Switch,
    Target,
    Test,
    ThatMuch,
    Those,
)

TARGETS = ("target with spell", "target with ability")


class Party(NamedTuple):
    """One side of an event."""

    kind: Test = ANYTHING
    name: Pending | None = None
    """What pronouns for it stand for, until we know whether it is the event's subject or its object."""
    several: bool = False


class Event(NamedTuple):
    on: On
    subject: Pending | None = None
    object: Pending | None = None
    when: Test = ANYTHING
    exact: bool = True
    """If not, `on` covers the event and more, and so the trigger's effect must go unread."""


type Events = tuple[Event, ...]

_ANY_INSTANT = (Is("spell"), all_of(AnyOf((Is("instant"), Is("sorcery"))), Is("spell")))
ANYONE, YOU = Party(), Party(being(Role.YOU))


def event(
    verbs: str | tuple[str, ...],
    subject: Party | None = None,
    object: Party | None = None,
    per: Literal["event", "subject", "object", "batch"] = "event",
    when: Test = ANYTHING,
) -> Events:
    subject, object = subject or ANYONE, object or ANYONE
    if subject.several or object.several:
        per = "object" if object.name and not object.several else "batch"
        per = "subject" if subject.name and not subject.several else per
    on = On((verbs,) if isinstance(verbs, str) else verbs, subject.kind, object.kind, per)
    return (Event(on, subject.name, object.name, when),)


def roughly(*verbs: str, subject: Party = ANYONE, object: Party = ANYONE) -> Events:
    return (Event(On(verbs, subject.kind, object.kind), exact=False),)


def bound_to(event: Event, meaning: Any) -> Any:
    """A meaning with its pronouns turned into the roles of the event. What has died is moved from the graveyard."""
    subject: Any = event.subject
    roles = {subject: Role.SUBJECT, event.object: Role.OBJECT}

    def remembered(part: Any) -> Any:
        return Remembered(roles[part]) if isinstance(part, Pending) and part in roles else None

    def role(part: Any) -> Any:
        match meaning, part:
            case Triggered(On(("die",), dead)), Do("exile" | "bounce" | "put in library", who):
                if being(who) in (dead, Related("is", subject)):
                    return Act("leave graveyard", 1, ControllerOf(Role.SUBJECT))
            case Triggered(On(("die",)), effects), PutCounters(who=who) if who == subject:
                if not any(isinstance(effect, Return) for effect in parts_of(effects)):  # a pronoun that we took amiss
                    refuse()
        if isinstance(part, Impose):
            return rewrite(part, remembered)
        return roles.get(part) if isinstance(part, Pending) else None

    return rewrite(meaning, role)


def perhaps(effects: Effects) -> Effects:
    """If they are only acts, and target nothing: those acts, for when we cannot tell whether they happen."""
    parts = [*parts_of(effects)]
    if not changes_nothing(effects) or any(isinstance(part, Create | Target) for part in parts):
        return ()
    verbs = [part.verb for part in parts if isinstance(part, Act)]
    verbs += (verb for part in parts if isinstance(part, Perhaps) for verb in part.verbs)
    return (Perhaps(tuple(dict.fromkeys(verbs))),)


def triggers(
    events: Events, effects: Effects, condition: Test | None = None, once: bool = False
) -> tuple[Triggered, ...]:
    vague = perhaps(small(effects)) or unread()
    return tuple(
        bound_to(event, Triggered(event.on, effects if event.exact else vague, event.when, condition or ANYTHING, once))
        for event in events
    )


def _one(kind: Test) -> Party:
    parts = getattr(kind, "tests", (kind,))
    return Party(kind, someone(Sort.ASIDE if Is("spell") in parts or Is("land") in parts else Sort.THING, kind))


def _is_spell(kind: Test) -> bool:
    return kind == Is("spell") or Is("spell") in getattr(kind, "tests", ())


def _several(kind: Test) -> Party:
    return Party(kind, someone(Sort.THINGS), several=True)


def _player(kind: Test) -> Party:
    return Party(kind, someone(Sort.PLAYER))


def _known(who: Any) -> Party:
    return Party(being(who))


def _under(party: Party, player: Any) -> Party:
    return party._replace(kind=all_of(party.kind, Related("controlled by", player)))


def _with_amount[T](value: T) -> T:
    mention(ThatMuch(), Sort.AMOUNT)
    return value


def _attackers(kind: Test, bound: tuple[Any, int]) -> Test:
    return Compare(Count(Those(all_of(Is("attacking"), kind))), *bound)


def _attacks_with(who: Party, bound: tuple[Any, int] = (">=", 1), kind: Test = ANYTHING) -> Events:
    theirs = all_of(kind, Related("controlled by", Those(all_of(PLAYER, who.kind))) if who != YOU else YOURS)
    return event("attack", _several(theirs), when=ANYTHING if bound == (">=", 1) else _attackers(theirs, bound))


def _limited(events: Events, when: Test | None = None, nth: int | None = None) -> Events:
    return tuple(
        event._replace(on=replace(event.on, nth=nth or event.on.nth), when=all_of(event.when, when)) for event in events
    )


def _put_in_graveyard(kind: Test, whose: Any) -> Events:
    """Of a card that comes from anywhere but the battlefield, we do not know the kind."""
    dies = event("die", _under(_one(all_of(kind, Not(Is("token")))), whose))
    spells = roughly("cast", subject=_known(whose), object=Party(kind))
    return dies + spells + roughly("mill", "discard", "surveil", "put in graveyard", subject=_known(whose))


def _of_anyone(words: str, events: Events) -> Events:
    """Their subject is unread. It is no subject at all if it is the end of "4 or greater"."""
    if words.startswith(("greater", "less", "more", "fewer")):
        refuse()
    return tuple(event._replace(exact=False) for event in events)


def _with_counters(bound: tuple[Any, int], kind: str | None) -> Events:
    """A state trigger (603.8), which we can only see coming."""
    changes = roughly("begin combat", put_counter(kind), f"remove {kind} counter")
    return _limited(changes, Compare(Counters(kind, Role.SELF), *bound))


_VERBS = """attack attacks block blocks die dies enter enters leave leaves deal deals dealt become becomes is are
    cast casts gain gains lose loses sacrifice sacrifices draw draws discard discards when whenever"""
define_run("nothing happening", "Words that name no event", without=(".", "•", *_VERBS.split()))
define_run(
    "detail", "Words that can only narrow an event", without=(".", ",", "•", "when", "whenever", *_VERBS.split())
)
define_run("plain detail", "The same, with no other event joined on", without=(*".,•", "or", "combat", *_VERBS.split()))

# fmt: off
define("only detail", "Those, with any bound", {
    "[one or more] <plain detail> [or (more|greater|less|higher|<noun>|another <noun>) [<plain detail>]]": None,
})
define("party", "Who takes part in an event", {
    "you": YOU,
    "(a player|each player|players)": lambda: _player(PLAYER),
    "(an opponent|one of your opponents|your opponent[s]|one or more [of your] opponents)":
        lambda: _player(being(Role.OPPONENT)),
    "one or more players": lambda: _player(PLAYER),
    "a player or [a] planeswalker": lambda: _player(any_of(PLAYER, Is("planeswalker"))),
    "a player or [a] battle": lambda: _player(any_of(PLAYER, Is("battle"))),
    "an opponent or [a] planeswalker": lambda: _player(any_of(being(Role.OPPONENT), Is("planeswalker"))),
    "(a permanent or player|a player or permanent|any target)": lambda: Party(ANYTHING, someone(Sort.EITHER)),
    "a creature or player": lambda: Party(any_of(Is("creature"), PLAYER), someone(Sort.EITHER)),
    "an opponent or (a|an) <kind>": lambda kind: Party(any_of(being(Role.OPPONENT), kind), someone(Sort.EITHER)),
    "you or (a|an) <kind>": lambda kind: Party(any_of(YOU.kind, kind), someone(Sort.EITHER)),
    "<thing>": _known,
    "target <kind>": lambda kind: _known(target(kind)),
    "(a|an) <kind>": _one,
    "another <kind>": lambda kind: _one(all_of(kind, Not(ITSELF))),
    "~ or (another|a|an) <kind>": lambda kind: _one(any_of(ITSELF, kind)),
    "~ or (enchanted|equipped) creature": lambda: _one(any_of(ITSELF, being(Role.ATTACHED))),
    "(a|an) <kind> or (a|an) <kind>": lambda one, another: _one(any_of(one, another)),
    "another <kind> or (a|an) <kind>": lambda one, another: _one(any_of(all_of(one, Not(ITSELF)), another)),
    "you or another <kind>": lambda kind: Party(any_of(YOU.kind, all_of(kind, Not(ITSELF))), someone(Sort.EITHER)),
    "a creature or opponent": lambda: Party(any_of(Is("creature"), being(Role.OPPONENT)), someone(Sort.EITHER)),
    "defending player": lambda: _player(being(Role.DEFENDING_PLAYER)),
    "one or more <kind>": _several,
    "~ (and/or|or) one or more <kind>": lambda kind: _several(any_of(ITSELF, kind)),
})
define("damage", "Damage of either sort, or of one", {
    "damage": lambda: _with_amount(DAMAGE),
    "combat damage": lambda: _with_amount(DAMAGE[:1]),
    "noncombat damage": lambda: _with_amount(DAMAGE[1:]),
})
define("ordinal", "Which occasion", {"first": 1, "second": 2, "third": 3, "fourth": 4})
define("targeter", "What targets", {
    "a spell or ability": TARGETS,
    "(a|an instant or sorcery) spell": TARGETS[:1],
    "an ability": TARGETS[1:],
})
define("controlled", "Whose spell or ability", {
    "you control": YOU,
    "an opponent controls": lambda: _player(being(Role.OPPONENT)),
})
define("act", "What a player does that changes nothing by itself", {
    **{f"{verb}[s]": verb for verb in ("surveil", "proliferate", "investigate", "forage")},
    "(scry|scries)": "scry",
    "commit[s] a crime": "commit a crime",
})
define_predicate("happens", "What a party does or undergoes", {
    "attack[s]": lambda who: event("attack", who),
    "attack[s] <party>": lambda who, whom: event("attack", who, whom),
    "attacks alone": lambda who: event("attack", who, when=_attackers(ANYTHING, ("==", 1))),
    "attacks and isn't blocked": lambda who: event("go unblocked", who),
    "attacks the player with the most life or tied for most life": lambda who: event(
        "attack", who, Party(all_of(PLAYER, Compare(Stat("life", Role.EACH), ">=", Stat("life", Role.YOU))))),
    "and <some> attack": lambda who, some: event("attack", who, when=_attackers(some[1], some[0])),
    "attacks with <some>": lambda who, some: event("attack", who, when=_attackers(some[1], some[0]))
        if who.kind == ITSELF else refuse(),
    "block[s]": lambda who: event("block", who, per="subject"),
    "block[s] <party>": lambda who, whom: event("block", who, whom),
    "become[s] blocked": lambda who: event("block", ANYONE, who, per="object"),
    "become[s] blocked by <party>": lambda who, whom: event("block", whom, who),
    "blocks or becomes blocked by <party>": lambda who, whom: event("block", who, whom) + event("block", whom, who),
    "deal[s] <damage>": lambda who, verbs: event(verbs, who, per="subject"),
    "deal[s] <damage> to <party>": lambda who, verbs, whom: event(verbs, who, whom),
    "deals <how many> <damage> [to <party>]": lambda who, bound, verbs, whom:
        event(verbs, who, whom, "event" if whom else "subject", Compare(ThatMuch(), *bound)),
    "(is|are) dealt <damage>": lambda who, verbs: event(verbs, ANYONE, who, per="object"),
    "(is|are) dealt <damage> by <party>": lambda who, verbs, whom: event(verbs, whom, who),
    "enter[s] [the battlefield]": lambda who: event("enter", who),
    "enter[s] [the battlefield] under <whose> control": lambda who, whose: event("enter", _under(who, whose)),
    "(die[s]|(is|are) put into (a|its owner's) graveyard [from the battlefield])": lambda who: event("die", who),
    "(is|are) put into <whose> graveyard from the battlefield": lambda who, whose: event("die", _under(who, whose)),
    "(is|are) returned to (its owner's|a player's) hand [from the battlefield]": lambda who: event("bounce", who),
    "(is|are) returned to your hand [from the battlefield]": lambda who: event("bounce", _under(who, Role.YOU)),
    "dies during combat": lambda who: event("die", who),
    "attacks a battle": lambda who: event("attack", who, Party(Is("battle"))),
    "blocks <how many> creatures": lambda who, bound:
        event("block", who, per="subject", when=Compare(Count(Those(Related("blocked by", Role.SUBJECT))), *bound)),
    "is dealt <how many> <damage>":
        lambda who, bound, verbs: event(verbs, ANYONE, who, per="object", when=Compare(ThatMuch(), *bound)),
    "leave[s] the battlefield": lambda who: event("leave", who),
    "leave[s] the battlefield without dying": lambda who: event(("bounce", "exile"), who),
    "(is|are) (exiled|put into exile) [from the battlefield]": lambda who: event("exile", who),
    "become[s] tapped": lambda who: event("tap", who),
    "become[s] untapped": lambda who: event("untap", who),
    "become[s] the target of <targeter> [<controlled>]": lambda who, verbs, by: event(verbs, by, who),
    "become[s] attached to <party>": lambda who, whom: event("attach", who, whom),
    "fight[s]": lambda who: event("fight", who),
    "(is|are) sacrificed": lambda who: event("sacrifice", ANYONE, who),

    "cast ~": lambda who: (),
    "cast[s] <party>": lambda who, spell: event("cast", who, spell),
    "cast[s] or (copy|copies) <party>": lambda who, spell: event("cast", who, spell),
    "cast[s] (a|an) <kind> that targets <party>": lambda who, kind, whom:
        event("target with spell", who, whom, per="subject") if kind in _ANY_INSTANT else refuse(),
    "cast[s] a spell that targets": lambda who: event("target with spell", who, per="subject"),
    "remove[s] one or more <counter> from <party>": lambda who, kind, whom:
        _with_amount(event(f"remove {kind or refuse()} counter", who, whom)),
    "cast[s] (a|an) (aura|creature|artifact|enchantment|equipment) spell (with|of|from|that) <only detail>":
        lambda who, _: (),
    "cast[s] (your|their) <ordinal> <kind> (each|in a|of the) turn":
        lambda who, nth, kind: _limited(event("cast", who, _one(kind)), nth=nth),
    "cast[s] (your|their) first <kind> during each opponent's turn":
        lambda who, kind: _limited(event("cast", who, _one(kind)), Not(YOUR_TURN), 1),
    "draw[s] a card": lambda who: event("draw", who),
    "draw[s] (your|their) <ordinal> card (each|in a) turn": lambda who, nth: _limited(event("draw", who), nth=nth),
    "[cycle[s] or] discard[s] (a|another) card": lambda who: event("discard", who),
    "discard[s] one or more cards": lambda who: _with_amount(event("discard", who)),
    "expend[s] <number>": lambda who, _: _limited(event("cast", who), Switch(), 1),
    "cast[s] <party> from (your graveyard|a graveyard|exile|anywhere other than (your|their) hand)":
        lambda who, spell: event("cast", who, spell, when=Switch()),
    "cast[s] a kicked spell": lambda who: event("cast", who, _one(Is("spell")), when=Switch()),
    "cast[s] <party> from your hand": lambda who, spell: event("cast", who, spell),
    "activate[s] an ability of <party>": lambda who, source: event("activate", who, source),
    "exert[s] a creature": lambda who: event("exert", who),
    "get[s] one or more <energy>": lambda who, _: event("get energy", who),
    "gain[s] life": lambda who: _with_amount(event("gain life", who)),
    "lose[s] life": lambda who: _with_amount(event("lose life", who)),
    "gain[s] or lose[s] life": lambda who: _with_amount(event(("gain life", "lose life"), who)),
    "sacrifice[s] <party>": lambda who, what: event("sacrifice", who, what),
    "create[s] <party>": lambda who, what: event("create", who, what),
    "put[s] one or more <counter> on <party>":
        lambda who, kind, whom: _with_amount(event(put_counter(kind), who, whom)),
    "put[s] a <counter> on <party>": lambda who, kind, whom: roughly(put_counter(kind), subject=who, object=whom),
    "<act>": lambda who, verb: event(verb, who),
    "<never happens>": lambda who, _: (),
})
define("never happens", "What no effect that we read can bring about", {
    "(is|are) turned face up": None,
    "(mutates|explores|connives|transforms [into <only detail>]|specializes|phases (in|out))":
        None,
    "become[s] (monstrous|saddled|crewed|plotted|level <number>)": None,
    "(crews|saddles|saddles a mount or crews|exploits) <only detail>": None,
    "play[s] a land [<only detail>]": None,
    "(cycle|roll|flip|unlock|fully unlock|venture|complete|clash|foretell|discover|kick|vote)[s] [<only detail>]":
        None,
    "(manifest dread|collect evidence|give a gift|solve a case|win a coin flip)": None,
    "(earthbend|airbend) [<nothing happening>]": None,
    "turn <detail> face up": None,
    "(cycle|discard) (~|it)": None,
    "(is|are) countered": None,
})
define_predicate("roughly happens", "The same, with details that we cannot read", {
    "enter[s] [<detail>]": lambda who, *_: roughly("enter", subject=who),
    "attack[s] [<detail>]": lambda who, *_: roughly("attack", subject=who),
    "die[s] [<detail>]": lambda who, *_: roughly("die", subject=who),
    "leave[s] the battlefield [<detail>]": lambda who, *_: roughly("leave", subject=who),
    "deal[s] <detail>": lambda who, *_: roughly(*DAMAGE, subject=who),
    "(is|are) dealt <detail>": lambda who, *_: roughly(*DAMAGE, object=who),
    "become[s] the target of <detail>": lambda who, *_: roughly(*TARGETS, object=who),
    "become[s] tapped [<detail>]": lambda who, *_: roughly("tap", subject=who),
    "activate[s] <words>": lambda who, *_: roughly("activate", subject=who),
    "(tap[s] <detail>|(is|are) tapped) for (mana|<mana>)": lambda who, *_: roughly("cast", "activate"),
    "tap[s] (an|one or more) untapped <kind>":
        lambda who, kind: roughly("tap", subject=Party(all_of(kind, Not(Is("attacking"))))),
    "tap[s] <detail>": lambda who, *_: roughly("tap"),
    "(is|are) returned to <detail>": lambda who, *_: roughly("bounce", subject=who),
    "become[s] unattached [<detail>]": lambda who, *_: roughly("leave", "attach"),
    "put[s] <detail> onto the battlefield": lambda who, *_: roughly("enter"),
    "(is|are) put into exile <detail>": lambda who, *_: roughly("exile", "leave graveyard", "move cards"),
    "block[s] <detail>": lambda who, *_: roughly("block", subject=who),
    "[blocks or] become[s] blocked <detail>":
        lambda who, *_: roughly("block", object=who) + roughly("block", subject=who),
    "cast[s] (a|an|your first|your second) <description> <words>":
        lambda who, kind, _: roughly("cast", subject=who, object=Party(kind)) if _is_spell(kind) else refuse(),
    "draw[s] <detail>": lambda who, *_: roughly("draw", subject=who),
    "[cycle[s] or] discard[s] <detail>": lambda who, *_: roughly("discard", subject=who),
    "mill[s] <detail>": lambda who, *_: roughly("mill", subject=who),
    "sacrifice[s] <detail>": lambda who, *_: roughly("sacrifice", subject=who),
    "(cast[s]|play[s]|copy|copies) <words>": lambda who, *_: roughly("cast", subject=who),
    "(search[es]|shuffle[s]) <detail>": lambda who, *_: roughly("move cards"),
    "leave[s] (your|a|an opponent's) graveyard [<detail>]": lambda who, *_: roughly("leave graveyard"),
    "(is|are) put into your hand from your (graveyard|library)":
        lambda who: roughly("leave graveyard", "move cards", "draw"),
    "(is|are) put into <whose> graveyard from (your|a|their) (library|hand)":
        lambda who, _: roughly("mill", "discard", "surveil", "put in graveyard"),
    "evolves": lambda who: roughly("put +1/+1 counter", object=who),
    "blight [<detail>]": lambda who, _: roughly("put -1/-1 counter", subject=who),
    "waterbend [<nothing happening>]": lambda who, _: roughly("pay mana", "add mana", subject=who),
    "(is|are) put into <whose> graveyard [from <detail>]":
        lambda who, *_: roughly("die", "mill", "discard", "surveil", "put in graveyard", "cast"),
})
define_predicate("happenings", "One such, or several", {
    "<happens>": lambda who, happens: happens(who),
    "<happens> or <happenings>": lambda who, one, more: one(who) + more(who),
    "<happens>, <happens> [,] or <happens>": lambda who, *three: sum((happens(who) for happens in three), ()),
    "<roughly happens> [or <happenings>]": lambda who, one, more: one(who) + (more(who) if more else ()),
})
define("event", "An event", {
    "you attack": lambda: _attacks_with(YOU),
    "you attack with <some>": lambda some: _attacks_with(YOU, *some),
    "you attack (a player|an opponent)": lambda: event("attack", _several(YOURS), Party(PLAYER)),
    "(you|a player|an opponent) attack[s] [<detail>]": lambda _: roughly("attack"),
    "<party> <happenings>": lambda who, happenings: happenings(who),
    "<how many> <kinds> attack": lambda bound, kind: event("attack", _several(kind), when=_attackers(kind, bound)),
    "a <counter> is put on <party>": lambda kind, whom: roughly(put_counter(kind), object=whom),
    "(a|an) <card> is put into <whose> graveyard [from anywhere]": _put_in_graveyard,
    "(a card leaves|one or more cards leave) your graveyard": event("leave graveyard", YOU, per="batch"),
    "you (cycle|discard) ~ or it <happenings>": lambda happenings: happenings(_known(mention(Role.SELF))),
    "[~ enters or] the creature it haunts dies": roughly("enter", subject=Party(ITSELF)),
    "you control no <kinds>": lambda kind:
        _limited(roughly("begin combat"), Not(at_least(Count(Those(all_of(kind, YOURS))))))
        + roughly("leave", subject=Party(kind)),
    "~ has <how many> <counter> on it": _with_counters,
    "one or more <counter> are put on <party>": lambda kind, whom: _with_amount(event(put_counter(kind), ANYONE, whom)),
    "<nothing happening> <counter> (is|are) put on <detail>": lambda _, kind, __: roughly(put_counter(kind)),
    "there are <how many> <counter> on ~": _with_counters,
    "the last <counter> is removed from ~ [<detail>]":
        lambda kind, _: roughly(f"remove {kind} counter", object=Party(ITSELF)),
    "<nothing happening> <happenings>": lambda words, happenings: _of_anyone(words, happenings(ANYONE)),
    "(day becomes night or night becomes day|the ring tempts you)": (),
})
define("events", "Events, and the limits on them", {
    "<event> for the first time (each|this) turn": lambda events: _limited(events, nth=1),
    "<event> for the first time during each of your turns": lambda events: _limited(events, YOUR_TURN, 1),
    "<event> <proviso>": _limited,
    "<event>": lambda events: events,
    "<event> [,] (or|and when[ever]|or when[ever]) <events>": lambda one, more: one + more,
})
define("occasion", "When an ability triggers", {
    "when[ever] <events>": lambda events: events,
    "at the beginning of (combat on your turn|your combat [phase|step])": event("begin combat", YOU),
    "at the beginning of (each combat|combat [on each player's turn])":
        lambda: event("begin combat", _player(ANYTHING)),
    "at the beginning of combat on each opponent's turn": lambda: event("begin combat", _player(being(Role.OPPONENT))),
    "at [the] end of combat": event("end combat"),
    "at [the] end of combat on your turn": event("end combat", YOU),
    "at the beginning of <other step>": lambda _: (),
    "when[ever] <events> (and|or) at the beginning of <other step>": lambda events, _: events,
    "at the beginning of <other step> (and|or) when[ever] <events>": lambda _, events: events,
})
define("other step", "A step outside combat", {
    "[<plain detail>] (upkeep[s]|end step[s]|draw step[s]|main phase[s]) [<plain detail>]": None,
})
# fmt: on
