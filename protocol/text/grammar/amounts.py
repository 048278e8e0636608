"""Numbers: "three", "the number of Elves you control", "for each counter on it", "4 or greater"."""

from typing import Any

from protocol.text.grammar.nouns import CREATURE, DAMAGE, PLAYER, YOURS, all_of, being
from protocol.text.grammar.pronouns import X, its, refuse, target, that_much, that_player, those, unread_test
from protocol.text.matcher import define, define_word
from protocol.text.terms import (
    ANYTHING,
    Amount,
    Count,
    Counters,
    Happened,
    InGraveyard,
    On,
    Product,
    Role,
    Stat,
    Sum,
    Those,
)


def times(amount: Amount, factor: Amount | None) -> Amount:
    if factor is None:
        return amount
    if isinstance(amount, int) and isinstance(factor, int):
        return amount * factor
    return 0 if amount == 0 else factor if amount == 1 else Product((amount, factor))


def _figures(word: str) -> tuple[Any, ...]:
    return tuple(times(-1 if half[0] == "-" else 1, X) if half[-1] in "Xx" else int(half) for half in word.split("/"))


_FIGURE = "(?:[0-9]{1,6}|[Xx])"
define_word("size", '"2/2"', f"{_FIGURE}/{_FIGURE}", _figures)
define_word("boost", '"+1/+0", "-X/-X"', f"[+-]{_FIGURE}/[+-]{_FIGURE}", _figures)
define_word("mana", "Mana symbols", r"(?i)(?:\{(?:[0-9]+|[WUBRGCSX]|[WUBRGC2]/?[WUBRGP](?:/P)?)\})+")

# fmt: off
define("count", "A number before a noun", {
    "<number>": lambda number: number,
    "(a|an|another|an additional)": 1,
    "x": X,
    "that (many|much)": that_much,
    "twice <count>": lambda amount: times(2, amount),
})
define("whose", "A player's", {
    "your": Role.YOU,
    "(their|that player's)": that_player,
    "(an opponent's|your opponents'|your opponent's|each opponent's)": Role.OPPONENT,
    "(a|all|each|any|a single)": Those(PLAYER),
    "<player>'s": lambda who: who,
})
define("card", "A kind of card", {
    "card[s]": ANYTHING,
    "<description> card[s]": lambda kind: kind,
    "<adjectives> card[s]": lambda kind: kind,
    "[<description>] card[s] (with|that|named) <vague>": lambda kind, _: all_of(kind, unread_test()),
})
define("bearer", "What has counters or a size", {"it": its, "<thing>": lambda who: who})
define("owner", "Whose power or toughness", {"its": its, "<thing>'s": lambda who: who})
define("counted", 'What follows "for each" or "the number of"', {
    "<kind>": lambda kind: Count(Those(kind)),
    "<counter> on <bearer>": Counters,
    "<counter> on them": lambda kind: Counters(kind, Role.EACH),
    "<counter> (on|among) <kinds>": lambda counter, kind: Counters(counter, Those(kind)),
    "poison counter[s] <player> (has|have)": lambda who: Counters("poison", who),
    "<card> in <whose> graveyard[s]": lambda kind, whose: InGraveyard(whose, kind),
    "card type[s] among cards in <whose> graveyard[s]": lambda whose: InGraveyard(whose, types=True),
    "<card> in <whose> graveyard[s] that <words>":
        lambda kind, whose, _: InGraveyard(whose, all_of(kind, unread_test())),
    "basic land type[s] among <kinds>": lambda kind: Stat("basic land types", Those(kind)),
    "color[s] among <kinds>": lambda kind: Stat("colors", Those(kind)),
    "of its colors": lambda: Stat("colors", its()),
    "creature[s] in your party": Stat("party", Those(all_of(CREATURE, YOURS))),
    "opponent[s] [you have]": 1,
    "<kind> that died this turn": lambda kind: Happened(On(("die",), kind)),
    "<kind> that died under your control this turn": lambda kind: Happened(On(("die",), all_of(kind, YOURS))),
    "<kind> you have cast this turn": lambda kind: Happened(On(("cast",), being(Role.YOU), kind)),
    "card[s] you have drawn this turn": Happened(On(("draw",), being(Role.YOU))),
    "card[s] you have discarded this turn": Happened(On(("discard",), being(Role.YOU)), total=True),
    "<kind> that entered [the battlefield] under your control this turn":
        lambda kind: Happened(On(("enter",), all_of(kind, YOURS))),
    "<kind> (tapped|sacrificed) this way": lambda kind: Count(Those(kind, Role.THAT)),
    "<kind> beyond the first": lambda kind: Sum((Count(Those(kind)), -1)),
    "1 (damage prevented this way|life you gained|life they lost)": that_much,
    "of (those creatures|them)": lambda: Count(those()),
    "<kind> and [for] each <counted>": lambda kind, more: Sum((Count(Those(kind)), more))
        if isinstance(more, InGraveyard) else refuse(),
})
define("for each", "A multiplier", {"for each <counted>": lambda amount: amount})
define("term", "A number that can be counted or read off", {
    "<count>": lambda amount: amount,
    "the [total] number of <counted>": lambda amount: amount,
    "<owner> <stat>": lambda who, what: Stat(what, who),
})
define("amount", "A number that may have to be worked out", {
    "<term>": lambda amount: amount,
    "the <stat> of <thing>": Stat,
    "the (greatest|highest) <stat> among <kinds>": lambda what, kind: Stat(what, Those(kind), greatest=True),
    "the total <stat> of <kinds>": lambda what, kind: Stat(what, Those(kind)),
    "the (greatest|total) <vague> among <card> in <whose> graveyard[s]":
        lambda _, kind, whose: InGraveyard(whose, all_of(kind, unread_test())),
    "<whose> life total": lambda who: Stat("life", who),
    "the amount of life you [have] gained this turn": Happened(On(("gain life",), being(Role.YOU)), total=True),
    "the amount of damage dealt to <bearer> this turn":
        lambda who: Happened(On(DAMAGE, object=being(who)), total=True),
    "twice <amount>": lambda amount: times(2, amount),
    "<term> plus <amount>": lambda one, another: Sum((one, another)),
    "<term> minus <number>": lambda amount, number: Sum((amount, -number)),
    "the (life lost|damage prevented) this way": that_much,
    "target creature's <stat>": lambda what: Stat(what, target(CREATURE)),
})
define("equal to", "An amount, after its noun", {"equal to <amount>": lambda amount: amount})
define("x is", "What X stands for", {"[,] where x is <amount>": lambda amount: amount})
define("how many", "A bound on a number, before a noun", {
    "(a|an|any)": (">=", 1),
    "no": ("==", 0),
    "(<number> or more|at least <number>)": lambda one, another: (">=", one or another or 0),
    "<number> or (fewer|less)": lambda number: ("<=", number),
    "exactly <number>": lambda number: ("==", number),
    "more than <number>": lambda number: (">", number),
    "(fewer|less) than <number>": lambda number: ("<", number),
})
define("comparison", "A bound on a number, after its noun", {
    "<count> or (greater|more)": lambda amount: (">=", amount),
    "<count> or less": lambda amount: ("<=", amount),
    "[exactly] <number>": lambda number: ("==", number),
    "(greater|more) than <amount>": lambda amount: (">", amount),
    "less than <amount>": lambda amount: ("<", amount),
    "less than or equal to <amount>": lambda amount: ("<=", amount),
    "greater than or equal to <amount>": lambda amount: (">=", amount),
    "equal to <amount>": lambda amount: ("==", amount),
})
# fmt: on
