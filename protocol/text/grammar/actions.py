"""What a player or a permanent does once: "draw a card", "deals 2 damage to any target", "create a token"."""

import re
from dataclasses import replace
from typing import Any

from protocol.text.abilities import (
    Act,
    Apply,
    Attach,
    Become,
    BlockRule,
    ChangeLife,
    Create,
    DealDamage,
    Do,
    Effects,
    Fight,
    ForEach,
    If,
    Impose,
    May,
    Obey,
    OneOf,
    Proliferate,
    PutCounters,
    Return,
    Static,
    SwitchSize,
)
from protocol.text.grammar.amounts import times
from protocol.text.grammar.changes import Clauses, Form, gains, pump, together
from protocol.text.grammar.keywords import Abilities, joined
from protocol.text.grammar.nouns import CREATURE, YOURS, all_of, at_least, being, has_least, is_a
from protocol.text.grammar.pronouns import (
    SAID,
    Pending,
    Sort,
    its,
    mention,
    other,
    read_apart,
    refuse,
    target,
    those,
    unread,
)
from protocol.text.matcher import define, define_predicate
from protocol.text.qualities import COLORS
from protocol.text.terms import (
    ANYTHING,
    Amount,
    Chosen,
    Compare,
    ControllerOf,
    Count,
    Counters,
    Happened,
    InGraveyard,
    Is,
    On,
    Related,
    Role,
    Stat,
    Sum,
    Switch,
    Target,
    Those,
    Who,
)

SAME_VICTIM: Any = Pending("the same victim")
"""In "it deals 4 damage instead"."""

ARTIFACT_TOKENS = "blood clue food gold junk lander map mutagen powerstone treasure".split()
ROLES = {
    "cursed": "Enchanted creature has base power and toughness 1/1.",
    "monster": "Enchanted creature has trample and gets +1/+1.",
    "royal": "Enchanted creature gets +1/+1.",
    "sorcerer": 'Enchanted creature has "Whenever this attacks, scry 1" and gets +1/+1.',
    "virtuous": "Enchanted creature gets +X/+X, where X is the number of enchantments you control.",
    "wicked": "Enchanted creature gets +1/+1. When this dies, each opponent loses 1 life.",
    "young hero": 'Enchanted creature has "Whenever this attacks, '
    'if its toughness is less than 4, put a +1/+1 counter on it".',
}


def for_a_while(clauses: Clauses) -> Effects:
    """Changes begin together, since one may alter whom the next would touch."""
    effects: list[Any] = []
    for clause in clauses:
        match clause, effects:
            case Static(Those(kind, None), (Obey(("can't block",)),)), _:  # it binds newcomers too (611.2c)
                effects.append(Impose(BlockRule(kind, ANYTHING)))
            case Static(Those(kind, None), (Obey(("can't be blocked",)),)), _:
                effects.append(Impose(BlockRule(ANYTHING, kind)))
            case Static(who, changes), [*_, Apply() as last] if last.who == who:
                effects[-1] = Apply(who, together(last.changes, changes))
            case Static(who, changes), _:
                effects.append(Apply(who, changes))
            case _:
                effects.append(Impose(clause))
    return tuple(effects)


def _gains_one_of(who: Who, options: tuple[Abilities, ...]) -> Effects:
    return (OneOf(tuple(for_a_while(gains(who, option)) for option in options)),)


def _by(player: Who, whom: Who) -> Who:
    return replace(whom, by=player) if isinstance(whom, Chosen) else whom


def _does(verb: Any) -> Any:
    return lambda player, whom, *_: (Do(verb, _by(player, whom)),)


def _life(how: Any) -> Any:
    """ "That much" may now be this amount, if one player loses it."""

    def meaning(player: Who, amount: Amount) -> Effects:
        if how == "lose" and isinstance(amount, int):
            mention(None if isinstance(player, Those) else amount, Sort.AMOUNT)
        return (ChangeLife(how, amount, player),)

    return meaning


def _blows(source: Who, *blows: tuple[Amount, Who] | None) -> Effects:
    """In a blow, `Role.EACH` is the source."""
    if any(blow and blow[1] == source != Role.EACH for blow in blows):  # a pronoun that we took amiss
        refuse()
    if any(blow and blow[1] is Role.EACH for blow in blows) and isinstance(source, Those):
        return (ForEach(source, _blows(Role.EACH, *blows)),)
    return tuple(DealDamage(source, blow[0], source if blow[1] is Role.EACH else blow[1]) for blow in blows if blow)


def _counters(counters: tuple[tuple[str, Amount], ...], whom: Who, factor: Amount | None = None) -> Effects:
    """One that is chosen is chosen once."""
    again = Role.THAT if isinstance(whom, Chosen) else whom
    return tuple(
        PutCounters(kind, times(amount, factor), again if place else whom)
        for place, (kind, amount) in enumerate(counters)
    )


def _token(form: Form, abilities: Abilities | None) -> Create:
    size, colors, subtypes, types = form
    if "creature" in types and not size:
        refuse()
    return Create(types or (("creature",) if size else refuse()), subtypes, colors, *size or (0, 0), abilities or ())


def _role(name: str) -> Any:
    return lambda: Create(("enchantment",), ("aura", "role"), abilities=read_apart("line", ROLES[name]))


def _create(player: Who, amount: Amount, token: Create, factor: Amount | None = None, **more: Any) -> Effects:
    amount = times(amount, factor)
    mention(
        Role.THAT,
        Sort.THING if amount == 1 else Sort.THINGS,
        all_of(*map(Is, ("token", *token.types, *token.subtypes))),
    )
    return (replace(token, amount=amount, who=player, **more),)


def _return(who: Who, tapped: bool | None, counters: Any) -> Effects:
    if not all(isinstance(amount, int) for _, amount in counters or ()):
        refuse()
    return (Return(who, bool(tapped), counters or ()),)


def _take_back(_: Who, who: Who, tapped: bool | None, counters: Any) -> Effects:
    """We play no change of control."""
    back = _return(who, tapped, counters)
    is_yours = isinstance(who, Target) and YOURS in getattr(who.kind, "tests", ())
    return back if is_yours else (If(is_a(who, YOURS), back, unread()),)


def _bolster(amount: Amount) -> Effects:
    yours = all_of(CREATURE, YOURS)
    return (PutCounters("+1/+1", amount, Chosen(all_of(yours, has_least("toughness", yours)))),)


def _amass(subtypes: tuple[str, ...], amount: Amount) -> Effects:
    army = all_of(Is("army"), CREATURE, YOURS)
    return (
        If(at_least(Count(Those(army))), (), (Create(("creature",), (*subtypes, "army"), ("black",)),)),
        PutCounters("+1/+1", amount, Chosen(army)),
        Apply(Role.THAT, (Become(subtypes=subtypes, in_addition=True),)),
    )


def _endure(who: Who, amount: Amount) -> Effects:
    """If it has left the battlefield, only the Spirit is of any use."""
    spirit = Create(("creature",), ("spirit",), ("white",), amount, amount, who=ControllerOf(who))
    return (OneOf(((PutCounters("+1/+1", amount, who),), (spirit,))),)


def _forage(player: Who) -> Effects:
    """We take the cards before the Food."""
    food = (Do("sacrifice", Chosen(Is("food"), player)),)
    return (If(at_least(InGraveyard(player), 3), (Act("leave graveyard", 1, player),), food), Act("forage", 1, player))


def _pay_energy(player: Who, amount: int) -> Effects:
    """A scenario shows no energy, so there is only what this combat brings."""
    got, paid = (Happened(On((verb,), being(player)), total=True) for verb in ("get energy", "pay energy"))
    return (If(Switch(at_least(got, Sum((paid, amount)))), (Act("pay energy", amount, player),)),)


def _sacrifice(player: Who, whom: Who) -> Effects:
    SAID.set(SAID.get()._replace(sacrificed=isinstance(whom, Chosen)))
    return (Do("sacrifice", _by(player, whom)),)


def _explained_token(name: str) -> Create:
    """An artifact that does nothing until it is used, as its reminder text says."""
    is_idle = re.search(r"(?i)\bartifacts? (?:token )?with \W+[^.:]*:[^\"“”]*\W*$", SAID.get().reminder)
    return Create(("artifact",), (name.lower(),)) if is_idle else refuse()


def _deceased() -> Who:
    return next((who for who, sort, _ in SAID.get().mentions if sort is Sort.THING), None) or refuse()


def _distribute(amount: Amount, kind: str | None, whom: Who) -> Effects:
    """We can follow it where there is no choice left: one target takes all, or each takes one."""
    all_on_one = (PutCounters(kind or refuse(), amount, whom),)
    several = (If(Compare(Count(whom), "==", amount), (replace(all_on_one[0], amount=1),), unread()),)
    return (If(Compare(Count(whom), "<=", 1), all_on_one, several),)


def _pass_on_counters(who: Who, whom: Who) -> Effects:
    """We can follow them only while they are all +1/+1 counters."""
    ordinary = Counters("+1/+1", who)
    return (If(Compare(Counters(None, who), "==", ordinary), (PutCounters("+1/+1", ordinary, whom),), unread()),)


# fmt: off
define("counters", "Counters to put on something", {
    "<count> <counter> [<and> <counters>]": lambda amount, kind, _, more: joined(((kind or refuse(), amount),), more),
})
define("life", "An amount of life", {
    "<count> life [<for each>]": times,
    "[an amount of] life <equal to>": lambda amount: amount,
})
define("victim", "What is dealt damage", {
    "itself": Role.EACH,
    "that spell or ability's controller": Role.SUBJECT,
    "the player or planeswalker (its|<thing> (is|'s)) attacking":
        lambda who: Those(Related("attacked by", who or its())),
    "<object>": lambda who: who,
})
define("blow", "Damage, and what is dealt it", {
    "<count> damage to <victim> [<for each>]": lambda amount, whom, factor: (times(amount, factor), whom),
    "damage equal to (its|their) <stat> to <victim>": lambda what, whom: (Stat(what, Role.EACH), whom),
    "damage to itself equal to its <stat>": lambda what: (Stat(what, Role.EACH), Role.EACH),
    "damage <equal to> to <victim>": lambda amount, whom: (amount, whom),
    "damage to <victim> <equal to>": lambda whom, amount: (amount, whom),
})
define("token", "A kind of token", {
    "[legendary] <form> [token[s]] [named <new subtypes>] [with <grants>] [named <new subtypes>]":
        lambda form, _, abilities, __: _token(form, abilities),
    **{f"{name} token[s]": Create(("artifact",), (name,)) for name in ARTIFACT_TOKENS},
    "<subtype word> token[s]": _explained_token,
    **{f"{name} role token[s]": _role(name) for name in ROLES},
})
define("arrival", "How a token enters", {
    "[that's|that are] tapped": {"tapped": True},
    "[that's|that are] tapped and attacking [that player]": {"tapped": True, "attacking": True},
})
define("tokens", "Tokens to create", {
    "<count> [<arrival>] <token> [<arrival>] [<for each>]": lambda amount, before, token, after, factor:
        (times(amount, factor), replace(token, **before or after or {})),
    "a number of [<arrival>] <token> <equal to>": lambda how, token, amount: (amount, replace(token, **how or {})),
})
define("with counters", "Counters that it comes back with", {"with <counters> on it": lambda counters: counters})
define("options", "Keywords to choose from", {
    "<keyword> [, <keyword>] [, <keyword>] [,] or <keyword>": lambda *options: tuple(filter(None, options)),
})
define("gone", "What has been named, and has left", {"<thing>": lambda who: who, "(them|those cards)": those})
define("tapped", "Tapped", {"tapped": True})
define("same control", "Under the control that it had", {
    "under (its owner's|their owner's|their owners') control": None,
})

define_predicate("action", "What a player does", {
    "gain[s] <life>": _life("gain"),
    "lose[s] <life>": _life("lose"),
    "pay[s] <life>": _life("pay"),
    "pay[s] <mana> [and <life>]": lambda who, mana, life:
        refuse() if "X" in mana else (Act("pay mana", 1, who), *([ChangeLife("pay", life, who)] if life else ())),
    "get[s] <count> poison counter[s]": lambda who, amount: (PutCounters("poison", amount, who),),
    "win[s] the game": lambda who: (Do("win", who),),
    "lose[s] the game": lambda who: (Do("lose", who),),

    "destroy[s] <whom>. (it|they|that creature) can't be regenerated": _does("bury"),
    **{f"{verb}[s] <whom>": _does(verb) for verb in ("destroy", "exile", "tap", "untap", "regenerate")},
    "sacrifice[s] <whom>": _sacrifice,
    "tap or untap <who>": lambda _, who: (May((Do("tap", who),), otherwise=(Do("untap", who),)),),
    "remove <who> from combat": _does("remove from combat"),
    "return[s] <whom> to (its owner's|their owner's|their owners'|your) hand[s]": _does("bounce"),
    "put[s] <who> on (top|the bottom|the top or bottom) of (its owner's|their|your) library": _does("put in library"),
    "shuffle[s] <who> into (its owner's|their) library": _does("put in library"),
    "return <gone> [from your graveyard] to the battlefield [<tapped>] [<same control>] [<tapped>] [<with counters>]":
        lambda _, who, tapped, __, late, counters: _return(who, tapped or late, counters),
    "return <gone> to the battlefield [<tapped>] under your control [<with counters>]": _take_back,
    "attach <who> to <object>": lambda _, what, to: refuse() if what == to else (Attach(what, to),),
    "switch <owner> power and toughness": lambda _, who: (Apply(who, (SwitchSize(),)),),
    "double target creature's power": lambda _: for_a_while(pump(target(CREATURE), (Stat("power", Role.EACH), 0))),
    "switch target creature's power and toughness": lambda _: (Apply(target(CREATURE), (SwitchSize(),)),),
    "double (<owner> power|the power of <who>)": lambda _, its, who:
        for_a_while(pump(its or who, (Stat("power", Role.EACH), 0))),
    "double (<owner> power and toughness|the power and toughness of <who>)": lambda _, its, who:
        for_a_while(pump(its or who, (Stat("power", Role.EACH), Stat("toughness", Role.EACH)))),
    "choose <options>. <subject> gain[s] that ability": lambda _, options, who: _gains_one_of(who, options),
    "choose <group> [and <group>]": lambda _, *groups:
        tuple(Apply(who, ()) if isinstance(who, Target) else refuse() for who in groups if who),

    "put[s] <counters> on <whom> [<for each>]":
        lambda who, counters, whom, factor: _counters(counters, _by(who, whom), factor),
    "put <counters> on <who> and <counters> on <who>": lambda _, *parts: _counters(*parts[:2]) + _counters(*parts[2:]),
    "put [a number of] <counter> on <who> <equal to>":
        lambda _, kind, who, amount: (PutCounters(kind or refuse(), amount, who),),
    "put a number of <counter> <equal to> on <who>":
        lambda _, kind, amount, who: (PutCounters(kind or refuse(), amount, who),),
    "remove <counters> from <who>": lambda _, counters, who: _counters(counters, who, -1),
    "remove all <counter> from <who>":
        lambda _, kind, who: (PutCounters(kind or refuse(), times(-1, Counters(kind, Role.EACH)), who),),
    "double the number of <counter> on <who>":
        lambda _, kind, who: (PutCounters(kind or refuse(), Counters(kind, Role.EACH), who),),
    "put (its|those) counters on <who>": lambda _, whom: _pass_on_counters(_deceased(), whom),
    "put its <counter> on <who>":
        lambda _, kind, whom: (PutCounters(kind or refuse(), Counters(kind, _deceased()), whom),),
    "move <counters> from <who> onto <who>": lambda _, counters, who, whom:
        (May(_counters(counters, who, -1), _counters(counters, whom), must=True),),
    "distribute <count> <counter> among <who>": lambda _, amount, kind, whom: _distribute(amount, kind, whom),
    "blight <count>": lambda who, amount: (PutCounters("-1/-1", amount, Chosen(all_of(CREATURE, YOURS))),)
        if who is Role.YOU else refuse(),
    "exert <thing>": lambda who, _: (Act("exert", 1, who),),
    "get[s] [<count>] <energy> [<for each>]": lambda who, count, energy, factor:
        (Act("get energy", times(times(energy, count), factor), who),),
    "pay[s] <energy>": _pay_energy,
    "waterbend <mana>": lambda who, _: (Act("pay mana", 1, who),),
    "proliferate": lambda _: (Proliferate(),),
    "proliferate twice": lambda _: (Proliferate(), Proliferate()),
    "forage": _forage,
    "bolster <count>": lambda _, amount: _bolster(amount),
    "amass <new subtypes> <count>": lambda who, *words: _amass(*words) if who is Role.YOU else refuse(),
    "incubate <count>": lambda who, amount:
        (Create(("artifact",), ("incubator",), who=who), PutCounters("+1/+1", amount, Role.THAT)),
    "support <number>": lambda _, most: (PutCounters("+1/+1", 1, target(all_of(CREATURE, other()), 0, most)),),
    "adapt <count>": lambda _, amount:
        (If(Compare(Counters("+1/+1", Role.SELF), "==", 0), (PutCounters("+1/+1", amount, Role.SELF),)),),

    "create[s] <tokens> [and <tokens>]":
        lambda who, one, more: _create(who, *one) + (_create(who, *more) if more else ()),
    "create[s] a <token> attached to <who>": lambda who, token, host: (replace(token, who=who, attached_to=host),),
    "investigate[s]": lambda who: (Act("investigate", 1, who), Create(("artifact",), ("clue",), who=who)),

    "<card action>": lambda who, action: action(who),
})
define_predicate("deed", "What a player or a permanent does", {
    "<changes>": lambda who, changes: for_a_while(changes(who)),
    "get[s] [an additional] <boost> <duration> <for each>":
        lambda who, boost, _, factor: for_a_while(pump(who, boost, factor)),
    "get[s] <boost> or <boost>":
        lambda who, *boosts: (OneOf(tuple(for_a_while(pump(who, boost)) for boost in boosts)),),
    "gain[s] [your choice of] <options>": _gains_one_of,
    "gain[s] protection from the color of your choice":
        lambda who: (OneOf(tuple(for_a_while(gains(who, (f"protection from {color}",))) for color in COLORS)),),
    "deal[s] <blow> [, <blow>] [[,] and <blow>]": _blows,
    "deal[s] <count> damage": lambda who, amount: (DealDamage(who, amount, SAME_VICTIM),),
    "deal[s] <count> damage divided as you choose among <who>":
        lambda who, amount, whom: (DealDamage(who, amount, whom, divided=True),),
    "endure[s] <count>": _endure,
    "fight[s] <object>": lambda who, whom: refuse() if who == whom else (Fight(who, whom),),
    "<action>": lambda who, action: action(who),
})
# fmt: on
