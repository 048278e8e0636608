"""Kinds of thing ("red creature with flying"), and who is meant ("target creature", "its controller")."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal

from protocol.text.abilities import parts_of
from protocol.text.grammar import pronouns
from protocol.text.grammar.pronouns import (
    Sort,
    it,
    it_as_subject,
    its,
    mention,
    other,
    refuse,
    target,
    that,
    unread_test,
)
from protocol.text.keywords import COUNTS
from protocol.text.matcher import GRAMMAR, Terminal, define, define_run, define_word
from protocol.text.qualities import COLORS, looks_plural, singulars
from protocol.text.terms import (
    ANYTHING,
    AllOf,
    Amount,
    AnyOf,
    Chosen,
    Compare,
    ControllerOf,
    Count,
    Counters,
    Has,
    Is,
    Not,
    On,
    Related,
    Role,
    Stat,
    Sum,
    Target,
    Test,
    Those,
    TookPart,
    Who,
)

ANY_NUMBER = 99
DAMAGE = ("combat damage", "noncombat damage")
_SIZES: tuple[Literal["power", "toughness"], ...] = ("power", "toughness")
TYPES = ("creature", "artifact", "enchantment", "land", "planeswalker", "battle", "instant", "sorcery")
SUPERTYPES = ("legendary", "basic", "snow")
_STATES = "colorless monocolored multicolored tapped attacking blocking blocked unblocked enchanted equipped modified"
_PLAIN_WORDS = (*COLORS, *SUPERTYPES, *_STATES.split())
_NUMBERS = (*COUNTS, *"eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split())

# A sentence begins with a capital whatever its first word is, so these and participles are never taken for subtypes.
_NOT_SUBTYPES = re.compile(
    rf"(?:{'|'.join((*TYPES, *_PLAIN_WORDS, *_NUMBERS))}|sorceries|permanent|spell|token|card|source|player|opponent"
    r"|commander|outlaw|historic|attacker|blocker|other|another|each|all|an?|any|the|this|that|these|those|target|your?"
    r"|it|they|their|no|if|then|when|whenever|and|or|only|every|both|such|friendly|enemy|allied|damage|face-\w+|[xyi]"
    r"|non.*|.{3,}ed|.{2,}[^l]ing|n)s?"
)

_NOT_VAGUE = """
    and and/or get gets gain gains have lose loses can can't must deal deals become becomes if unless as until then
    instead to from on onto into for where target attack attacks block blocks dies die enters enter do does may fight
    fights equal at is are
"""
_OWN_NOUNS = (
    *TYPES,
    *"permanent card token spell aura equipment vehicle mount spacecraft class case saga siege".split(),
)
_SELF = {
    "this": (("this",), *(("this", noun) for noun in _OWN_NOUNS)),
    **{word: ((word,),) for word in ("~", "@", "cardname", "nickname", "he", "she", "him", "her")},
}

CREATURE, PLAYER, ITSELF = Is("creature"), Is("player"), Related("is", Role.SELF)
ANY_TARGET = AnyOf((CREATURE, PLAYER, Is("planeswalker"), Is("battle")))
YOURS = Related("controlled by", Role.YOU)
_OUTLAW = AnyOf(tuple(map(Is, ("assassin", "mercenary", "pirate", "rogue", "warlock"))))


def all_of(*tests: Test | None) -> Test:
    parts = [part for test in tests if test for part in (test.tests if isinstance(test, AllOf) else (test,))]
    return parts[0] if len(parts) == 1 else AllOf(tuple(parts))


def any_of(*tests: Test | None) -> Test:
    parts = [part for test in tests if test for part in (test.tests if isinstance(test, AnyOf) else (test,))]
    return parts[0] if len(parts) == 1 else AnyOf(tuple(parts))


def being(who: Who) -> Test:
    """The kind that only `who` is of."""
    return who.kind if isinstance(who, Those) and who.among is None else Related("is", who)


def at_least(amount: Amount, least: Amount = 1) -> Test:
    return Compare(amount, ">=", least)


def is_a(who: Who, kind: Test) -> Test:
    return at_least(Count(Those(kind, who)))


def put_counter(kind: str | None) -> str:
    return f"put {kind} counter" if kind else "put counter"


def _subtype(word: str) -> Test:
    return any_of(*map(Is, singulars(word.lower())))


def _non(word: str) -> Test:
    rest = word[3:].removeprefix("-")
    if rest.lower() == "outlaw":
        return Not(_OUTLAW)
    if rest.lower() in (*TYPES, *_PLAIN_WORDS, "token"):
        return Not(Is(rest.lower()))
    return Not(_subtype(rest)) if is_subtype(rest) else refuse()


@lru_cache(maxsize=4096)
def is_subtype(word: str) -> bool:
    return word[0].isupper() and word.replace("-", "").isalpha() and not _NOT_SUBTYPES.fullmatch(word.lower())


def _own_name(words: Sequence[str], start: int) -> Iterator[int]:
    first = words[start].lower() if start < len(words) else ""
    for name in (*_SELF.get(first, ()), *pronouns.SAID.get().names):
        if name[0] == first and name == tuple(word.lower() for word in words[start : start + len(name)]):
            yield start + len(name)


def _each(kind: Test) -> Who:
    """Within "each creature...", "it" is each in turn."""
    mention(Role.EACH)
    return _every(kind)


def _qualified(kind: Test, qualifier: Test | None) -> Test:
    """In "artifact or creature with flying", only the creature needs to fly."""
    of_creatures = any(isinstance(part, Has | Stat) for part in parts_of(qualifier))
    if isinstance(kind, AnyOf) and kind.tests[-1] == CREATURE and of_creatures:
        if isinstance(qualifier, AllOf):
            refuse()
        return any_of(*kind.tests[:-1], all_of(CREATURE, qualifier))
    return all_of(kind, qualifier)


def _every(kind: Test) -> Who:
    """A later "they" picks these out afresh, which will not do if the effect may have changed who they are."""
    may_change = any(isinstance(part, Has | Compare) or part == Is("tapped") for part in parts_of(kind))
    mention(None if may_change else Those(kind), Sort.THINGS)
    return Those(kind)


def _chosen(kind: Test, least: int = 1, most: int = 1) -> Chosen:
    mention(Role.THAT, Sort.ASIDE if most == 1 else Sort.THINGS, kind)
    return Chosen(kind, Role.YOU, least, most)


def damaged_this_way() -> Test:
    """Of those that it was aimed at, the ones that it reached."""
    return all_of(being(that()), TookPart(On(("noncombat damage",)), as_object=True))


def _player(who: Who) -> Who:
    return mention(who, Sort.PLAYER)


def _another_target(kind: Test, least: int = 1, most: int = 1) -> Target:
    if pronouns.has_target():
        return target(kind, least, most, another=True)
    return target(all_of(kind, other()), least, most)


def has_least(what: Any, kind: Test) -> Test:
    return _stat(what, ("<=", Stat(what, Those(kind), least=True)))


def _stat(what: Any, comparison: tuple[Any, Amount]) -> Test:
    return Compare(Stat(what, Role.EACH), *comparison)


define_word("number", "A number, in figures or in words", rf"(?i)[0-9]{{1,6}}|{'|'.join(_NUMBERS)}",
            lambda word: int(word) if word.isdigit() else _NUMBERS.index(word.lower()))  # fmt: skip
define_word("non", '"Nontoken", "non-Human"', r"[Nn]on-?[A-Za-z]+", _non)
_NOT_COUNTERS = "|".join((*"an more that the those of no each all additional many any another its".split(), *_NUMBERS))
define_word("counter name", '"+1/+1", "oil"', rf"[+-][0-9]{{1,2}}/[+-][0-9]{{1,2}}|(?!(?:{_NOT_COUNTERS})$)[a-z]{{2,}}")
define_word("subtype word", "Any capitalised word in a subtype's place", is_subtype)
define_word("plural subtype", "The same, in the plural", lambda word: is_subtype(word) and looks_plural(word), _subtype)
GRAMMAR["~"] = Terminal('The card\'s name, the start of it, or "this creature"', _own_name)
define_run("vague", "Words that only narrow a kind", without=(*".,•:", *_NOT_VAGUE.split()))
define_run("words", "Words within a clause", without=".,•")

# fmt: off
define("subtype", "A subtype", {"<subtype word>": _subtype})
define("subtypes", "Subtypes, of which any will do", {
    "<subtype> [(,|[,] <or>) <subtypes>]": lambda one, _, more: any_of(one, more),
})
define("or", "What joins a list of kinds", {"(or|and|and/or)": None})

define("adjective", "A word that narrows a kind", {
    **{word: Is(word) for word in _PLAIN_WORDS},
    "untapped": Not(Is("tapped")),
    "historic": AnyOf((Is("artifact"), Is("legendary"), Is("saga"))),
    "defending": Related("controlled by", Role.DEFENDING_PLAYER),
    "<non>": lambda test: test,
})
define("adjectives", "Adjectives, of which any will do", {
    "<adjective>": lambda test: test,
    "<adjective> [, <adjective>] [, <adjective>] [,] (or|and/or) <adjective>": any_of,
})

_NOUNS = {
    **{word: Is(word) for word in (*TYPES, "permanent", "spell", "token")},
    "outlaw": _OUTLAW,
    "source": ANYTHING,
}
define("plural noun", "A noun in the plural", {
    **{f"{word}s".replace("ys", "ies"): kind for word, kind in _NOUNS.items()},
    "<plural subtype>": lambda kind: kind,
})
define("noun", "A noun", {**_NOUNS, "<subtype>": lambda kind: kind, "<plural noun>": lambda kind: kind})
define("nouns", "Nouns, of which any will do", {
    "<noun> [,] <or> <noun>": lambda one, _, last: any_of(one, last),
    "<noun>, <nouns>": any_of,
})
define("description", "Adjectives and then nouns", {
    "<noun> [<noun>] [<noun>]": all_of,
    "<nouns>": lambda kind: kind,
    "<nouns> spell[s]": lambda kind: all_of(kind, Is("spell")),
    "<nouns> token[s]": lambda kind: all_of(kind, Is("token")),
    "<subtypes> creature[s]": lambda kind: all_of(kind, CREATURE),
    "<adjective> and <subtype> creatures": lambda one, another: all_of(any_of(one, another), CREATURE),
    "<adjective> or <noun> spell[s]": lambda one, another: all_of(any_of(one, another), Is("spell")),
    "<adjectives> <description>": all_of,
    "<adjective>, <description>": lambda one, more: all_of(one, more) if isinstance(one, Not) else refuse(),
})

define("counter", "A kind of counter, or any", {
    "counter[s]": None,
    "<counter name> counter[s]": lambda name: name,
    "first strike counter[s]": "first strike",
    "double strike counter[s]": "double strike",
})
define("stat", "Power or toughness", {"power": "power", "toughness": "toughness"})
define("feature", "What follows \"with\"", {
    "<keyword name>": Has,
    "<keyword name> or <keyword name>": lambda one, another: AnyOf((Has(one), Has(another))),
    "<stat> <comparison>": _stat,
    "power or toughness <comparison>": lambda how: AnyOf((_stat("power", how), _stat("toughness", how))),
    "<stat> greater than its <stat>": lambda one, another: _stat(one, (">", Stat(another, Role.EACH))),
    "<stat> equal to its <stat>": lambda one, another: _stat(one, ("==", Stat(another, Role.EACH))),
    "total power and toughness <comparison>":
        lambda how: Compare(Sum((Stat("power", Role.EACH), Stat("toughness", Role.EACH))), *how),
    "greater power or toughness than <thing>":
        lambda who: any_of(*(_stat(what, (">", Stat(what, who))) for what in _SIZES)),
    "the (least|lowest) <stat> among <kinds>": has_least,
    "the (greatest|highest) <stat> among <kinds>":
        lambda what, kind: _stat(what, (">=", Stat(what, Those(kind), greatest=True))),
    "(lesser|less) <stat>": lambda what: _stat(what, ("<", Stat(what, its()))),
    "greater <stat>": lambda what: _stat(what, (">", Stat(what, its()))),
    "greater <stat> than <thing>": lambda what, who: _stat(what, (">", Stat(what, who))),
    "[<how many>] <counter> on (it|them|him|her)":
        lambda how, kind: Compare(Counters(kind, Role.EACH), *how or (">=", 1)),
})
define("qualifier", "What follows a noun to narrow it", {
    "you (control|own)": YOURS,
    "you don't control": Related("controlled by", Role.OPPONENT),
    "(an opponent controls|your opponent[s] control[s])": Related("controlled by", Role.OPPONENT),
    "<player> control[s]": lambda who: Related("controlled by", who),
    "(with|that has|that have) <feature>": lambda test: test,
    "without <feature>": Not,
    "(that's|that is|that are) <quality>": lambda test: test,
    "that (doesn't|don't) have <feature>": Not,
    "(that isn't|that aren't) <quality>": Not,
    "(attached to|on) <thing>": lambda who: Related("attached to", who),
    "blocking <thing>": lambda who: Related("blocking", who),
    "(blocked by <thing>|<thing> (is|'s) blocking)": lambda who, blocker: Related("blocked by", who or blocker),
    "blocking or blocked by <thing>": lambda who: AnyOf((Related("blocking", who), Related("blocked by", who))),
    "attacking you": Related("attacking", Role.YOU),
    "attacking you or a planeswalker you control": all_of(Is("attacking"), Related("controlled by", Role.OPPONENT)),
    "[that's|that are] attacking (an opponent|one of your opponents)": Related("attacking", Role.OPPONENT),
    "that share[s] a color with <thing>": lambda who: Related("sharing a color with", who),
    "that (was|were|has been) dealt damage this turn": Compare(Stat("damage", Role.EACH), ">", 0),
    "that share[s] (a|at least one) creature type with <thing>":
        lambda who: Related("sharing a creature type with", who),
    "(named ~|with the same name as <thing>)": lambda who: Related("sharing a name with", who or Role.SELF),
    "[that's|that are] (enchanted|equipped) by [a|an] <kind>": lambda kind: Related("bearing", Those(kind)),
    "[that was|that were] dealt damage by <thing> this turn":
        lambda who: TookPart(On(DAMAGE, being(who)), as_object=True),
    "that dealt damage [to <thing>] this turn":
        lambda who: TookPart(On(DAMAGE, object=being(who) if who else ANYTHING)),
    "[that was] dealt combat damage by <thing> this turn":
        lambda who: TookPart(On(DAMAGE[:1], being(who)), as_object=True),
    "[that was|that were] blocked by <thing> this (turn|combat)":
        lambda who: TookPart(On(("block",), being(who)), as_object=True),
    "that (blocked|was blocking) <thing> this (turn|combat)": lambda who: TookPart(On(("block",), object=being(who))),
    "(that's|that are) attached to (a|an) <kind>": lambda kind: Related("attached to", Those(kind)),
    "that entered [the battlefield] this turn": TookPart(On(("enter",))),
    "that attacked this turn": TookPart(On(("attack",))),
    "that blocked this turn": TookPart(On(("block",))),
    "other than <thing>": lambda who: Not(Related("is", who)),
    "(on the battlefield|of their choice)": ANYTHING,
    "(that|with|without|named|of the chosen) <vague>": unread_test,
})
define("quality", "What something is said to be", {
    "<adjectives>": lambda test: test,
    "[a|an] <description>": lambda test: test,
    "(a|an) <description> or (a|an) <description>": any_of,
    "(a|an) <kind>": lambda test: test,
    "both <adjective> and <adjective>": all_of,
    "one or more colors": Not(Is("colorless")),
    "attacking alone": all_of(Is("attacking"), Compare(Count(Those(Is("attacking"))), "==", 1)),
})
define("qualifiers", "Up to three qualifiers", {"<qualifier> [<qualifier>] [<qualifier>]": all_of})
define("kind", "A kind of permanent or spell", {
    "<description> [<qualifiers>]": _qualified,
    "other <kind>": lambda kind: all_of(kind, other()),
    "<description> <qualifier> or <description> [<qualifier>]":
        lambda one, its_own, another, last: any_of(all_of(one, its_own), all_of(another, last)),
    "<noun> or <adjective> <noun> [<qualifiers>]":
        lambda one, adjective, another, more: all_of(any_of(one, all_of(adjective, another)), more),
    "(<adjective>|<noun>) <noun> or (<adjective>|<noun>) <noun> [<qualifiers>]":
        lambda *words: all_of(any_of(all_of(*words[:3]), all_of(*words[3:6])), words[6]),
})
define("plural description", "A description in the plural", {
    "[<noun>] [<noun>] <plural noun>": all_of,
    "<plural noun> [,] <or> <plural noun>": lambda one, _, last: any_of(one, last),
    "<plural noun>, <nouns>": any_of,
    "<subtypes> creatures": lambda kind: all_of(kind, CREATURE),
    "<adjectives> <plural description>": all_of,
})
define("kinds", "A kind in the plural, which needs no article", {
    "<plural description> [<qualifiers>]": _qualified,
    "<plural description> and <plural description> <qualifiers>":
        lambda one, another, more: _qualified(any_of(one, another), more),
    "other <kinds>": lambda kind: all_of(kind, other()),
})

define("thing", "One permanent that is already known", {
    "~": lambda: mention(Role.SELF),
    "(enchanted|equipped|fortified) <noun>": lambda noun: mention(Role.ATTACHED, kind=noun),
    "it": it,
    "that source": pronouns.that_source,
    "that <noun>": that,
    "the (creature|other creature|blocking creature|attacking creature)": lambda: that(CREATURE),
    "(the (permanent|artifact|land|source)|that card)": that,
    "the token": lambda: that(Is("token")),
    "the (sacrificed|tapped) <noun>": lambda _: pronouns.picked(),
    "the chosen creature": lambda: pronouns.the_target(CREATURE),
    "the [chosen] creature <qualifier>": pronouns.the_target,
})
define("player", "One player, or each", {
    "you": Role.YOU,
    "(each opponent|each of your opponents|your opponent[s]|each other player)": lambda: _player(Role.OPPONENT),
    "each player": lambda: mention(None, Sort.PLAYER) or Those(PLAYER),
    "[the] defending player": lambda: _player(Role.DEFENDING_PLAYER),
    "[the] attacking player": lambda: _player(Role.ATTACKING_PLAYER),
    "each opponent (who|with) <standing>": lambda test: _player(Those(all_of(being(Role.OPPONENT), test))),
    "enchanted player": lambda: _player(Role.ATTACHED),
    "target player": lambda: target(PLAYER, sort=Sort.PLAYER),
    "target opponent": lambda: target(being(Role.OPPONENT), sort=Sort.PLAYER),
    "(that player|that opponent|the player|they)": pronouns.that_player,
    "that player or that (planeswalker|permanent)'s controller": lambda: ControllerOf(pronouns.that_player()),
    "its (controller|owner)": lambda: _player(ControllerOf(pronouns.it_or_that())),
    "<thing>'s (controller|owner)": lambda who: _player(ControllerOf(who)),
    "target creature's (controller|owner)": lambda: _player(ControllerOf(target(CREATURE))),
})
define("standing", "What is so of a player", {
    "[has] <how many> poison counters": lambda bound: Compare(Counters("poison", Role.EACH), *bound),
    "[has] <how many> life": lambda bound: Compare(Stat("life", Role.EACH), *bound),
})
define("how many targets", "How many may be chosen", {
    "<number>": lambda number: (number, number),
    "up to <number>": lambda number: (0, number),
    "one or two": (1, 2),
    "one, two [,] or three": (1, 3),
    "one or more": (1, ANY_NUMBER),
    "any number of": (0, ANY_NUMBER),
})
define("group", "Permanents or players", {
    "<thing>": lambda who: who,
    "(they|them|each of them)": pronouns.them,
    "[each of] those <plural noun>": lambda _: pronouns.those(),
    "<player>": lambda who: who,
    "that (permanent or player|player or permanent|creature or player)": that,
    "that creature or planeswalker": lambda: that(CREATURE),
    "that player or planeswalker": pronouns.that_player,
    "(a|each) (creature|permanent) dealt damage this way": lambda: Those(all_of(CREATURE, damaged_this_way())),
    "any target": lambda: target(ANY_TARGET, sort=Sort.EITHER),
    "(any other|another) target": lambda: _another_target(ANY_TARGET),
    "target (player or planeswalker)": lambda: target(any_of(PLAYER, Is("planeswalker")), sort=Sort.EITHER),
    "target opponent or planeswalker":
        lambda: target(any_of(being(Role.OPPONENT), Is("planeswalker")), sort=Sort.EITHER),
    "target creature or player": lambda: target(any_of(CREATURE, PLAYER), sort=Sort.EITHER),
    "target <kind>": target,
    "another target <kind>": _another_target,
    "[each of] <how many targets> target <kind>": lambda bounds, kind: target(kind, *bounds),
    "[each of] <how many targets> (other|another) target <kind>": lambda bounds, kind: _another_target(kind, *bounds),
    "[each of] <how many targets> targets": lambda bounds: target(ANY_TARGET, *bounds),
    "each <kind>": _each,
    "all <kind>": _every,
    "<kinds>": _every,
})
define("who", "One group or several", {
    "<group>": lambda who: who,
    "<group> [, <group>] [,] and <group>":
        lambda *groups: mention(Those(any_of(*(being(who) for who in groups if who))), Sort.THINGS),
})
define("subject", "Who a clause is about", {"it": it_as_subject, "<who> [each|both]": lambda who: who})
define("object", "Who the subject does something to", {"it": pronouns.it_as_object, "<who>": lambda who: who})
define("chosen", "What a player picks, without targeting", {
    "(a|an) <kind>": _chosen,
    "another <kind>": lambda kind: _chosen(all_of(kind, other())),
    "<how many targets> <kind>": lambda bounds, kind: _chosen(kind, *bounds),
    "(a|an) <kind> or (a|an) <kind>": lambda one, another: _chosen(any_of(one, another)),
    "(a|an) <kind> or another <kind>": lambda one, another: _chosen(any_of(one, all_of(another, other()))),
    "another <kind> or (a|an) <kind>": lambda one, another: _chosen(any_of(all_of(one, other()), another)),
})
define("whom", "Who an order is carried out on", {"<who>": lambda who: who, "<chosen>": lambda who: who})
# fmt: on
