"""What is done with cards off the battlefield. It changes no combat, unless something is watching for it."""

from collections.abc import Iterator, Sequence
from typing import Any

from protocol.text.abilities import Act, Effects, If, Perhaps
from protocol.text.grammar.amounts import times
from protocol.text.grammar.nouns import TYPES, all_of, at_least, is_subtype
from protocol.text.grammar.pronouns import SAID, Sort, X, mention, refuse, unread
from protocol.text.keywords import COUNTS, LANDS
from protocol.text.matcher import GRAMMAR, Terminal, define, define_predicate, define_run
from protocol.text.qualities import COLORS
from protocol.text.terms import Amount, InGraveyard, Test, Who

_OPENERS = frozenset("look looks reveal reveals search searches draw draws discard discards mill mills shuffle".split())
_EVENTS = {
    "draw": ("draw",),
    "discard": ("discard",),
    "mill": ("mill",),
    "scry": ("scry",),
    "surveil": ("surveil",),
    "graveyard": ("put in graveyard", "leave graveyard"),
    "battlefield": ("put land",),
}
_CARD_WORDS = _OPENERS | frozenset((*_EVENTS, *COUNTS, *"1234567")) | frozenset("""
    , . 's a ability all among an and and/or another any as at back both bottom can't card cards cast choose chooses
    chosen cycling defending didn't different discarded do does doesn't don't down each end equal exile exiled exiles
    face for from greater hand hands has have if in into is isn't it its less libraries library long looked mana many
    may milled name named names next not number of on onto or order other otherwise owner play player plus power put
    puts random remains rest revealed same scries shuffles tapped than that the their them then they this those top
    turn unless until up to value was way where with x you your
""".split())  # fmt: skip
_LAND_WORDS = frozenset((*LANDS, "land", "basic", "snow", "gate", "desert", "cave", "town"))
_KIND_WORDS = frozenset(
    (*TYPES, *COLORS, *_LAND_WORDS, "permanent", "legendary", "historic", "colorless", "multicolored")
)


def _describes_a_card(words: Sequence[str], place: int) -> bool:
    """ "Creature" may stand in "a creature or land card", but not by itself."""
    word = words[place]
    is_a_kind = word.removeprefix("non") in _KIND_WORDS or is_subtype(word)
    return is_a_kind and not {"card", "cards"}.isdisjoint(words[place : place + 12])


def _card_talk(words: Sequence[str], start: int) -> Iterator[int]:
    opening = " ".join(words[start : start + 3]).lower()
    if opening.partition(" ")[0] in _OPENERS or opening in ("exile the top", "exiles the top", "exile cards from"):
        named, plain = False, True
        for place in range(start, len(words)):
            word = words[place]
            named = word == "named" or (named and word not in ",.")
            if not (named or word.lower() in _CARD_WORDS or _describes_a_card(words, place)):
                return
            plain &= word.lower() not in (".", "if", "unless", "may")  # or else what is joined on would turn on a card
            follower = words[place + 1] if place + 1 < len(words) else "."
            if word not in ",." and (follower == "." or (plain and follower in (",", "and"))):
                yield place + 1


def _perhaps(talk: str) -> Effects:
    """We need know only which events it might come to. The one card that may reach the battlefield is a land."""
    words = talk.split()
    kinds = {word.lower() for word in words[1:] if word.removeprefix("non") in _KIND_WORDS or is_subtype(word)}
    kinds -= {"put", "look", "reveal", "shuffle", "search", "otherwise"}
    if "battlefield" in words and not (kinds and kinds <= _LAND_WORDS):
        refuse()
    hide()
    stems = {word.lower().removesuffix("s") for word in words}
    return (Perhaps(("move cards", *(verb for word, verbs in _EVENTS.items() if word in stems for verb in verbs))),)


def _talked_of(talk: str) -> Effects:
    is_often_countable = talk.lower().startswith(("draw", "discard", "mill"))
    return refuse() if is_often_countable and not SAID.get().lenient else _perhaps(talk)


def hide() -> None:
    """After a card has been drawn or looked at, "it" may be that card."""
    mention(None, Sort.ASIDE)


def _acts(verb: str) -> Any:
    def meaning(player: Who, amount: Amount = 1) -> Effects:
        if amount != X:  # its "where X is" is about something else
            hide()
        return (Act(verb, amount, player),)

    return meaning


def _from_graveyard(card: tuple[Test, Who], effects: Effects | None = None) -> Effects:
    is_there, whose = card
    hide()
    return (If(is_there, effects or (Act("leave graveyard", 1, whose),)),)


def _in_graveyard(least: Amount, kind: Test, whose: Who) -> tuple[Test, Who]:
    return at_least(InGraveyard(whose, kind), least), whose


def _targeted(card: tuple[Test, Who]) -> tuple[Test, Who]:
    """Without its target, none of the ability happens (603.3d)."""
    SAID.set(SAID.get()._replace(needs=all_of(SAID.get().needs, card[0])))
    return card


GRAMMAR["card talk"] = Terminal("Words that only move cards among library, hand and graveyard", _card_talk, _talked_of)
define_run("mana words", "Words that only describe mana", only=(
    *"mana of any color colors type combination in or and and/or , that much an additional chosen the x".split(),
    *COUNTS,
))  # fmt: skip

# fmt: off
define("cards", "A number of cards", {
    "<count> [additional] card[s] [at random] [<for each>]": times,
    "(one of them|(a|an) <card>)": lambda _: 1,
    "[a number of] cards <equal to>": lambda amount: amount,
})
define("card in graveyard", "A card that this combat put in a graveyard", {
    "[another] target <card> (from|in) <whose> graveyard": lambda kind, whose: _targeted(_in_graveyard(1, kind, whose)),
    "(up to <number>|any number of|all) [other] [target] <card> from <whose> graveyard":
        lambda _, kind, whose: _in_graveyard(1, kind, whose),
    "<count> [other] <card> from <whose> graveyard": _in_graveyard,
})
define("some mana", "Mana", {"(<mana>|<mana words>) [<some mana>]": None})
define_predicate("card action", "What a player does with cards, or with mana", {
    **{f"{verb}[s] <cards>": _acts(verb) for verb in ("draw", "discard", "mill")},
    "(scry|scries) <count>": _acts("scry"),
    "surveil[s] <count>": _acts("surveil"),
    "add[s] [an amount of] <some mana> [<for each>|<equal to>|that a land <aside> could produce]":
        lambda who, *_: (Act("add mana", 1, who),),
    "(return|put|shuffle) <card in graveyard> (to|into) (your|its owner's|their) (hand|library)":
        lambda _, card: _from_graveyard(card),
    "put <card in graveyard> on (top|the bottom) of (your|its owner's) library": lambda _, card: _from_graveyard(card),
    "exile[s] <card in graveyard>": lambda _, card: _from_graveyard(card),
    "(return|put) <card in graveyard> (to|onto) the battlefield [<one clause>]":
        lambda _, card, __: _from_graveyard(card, unread()),
    "(exile[s]|shuffle[s]) (all graveyards|<whose> graveyard) [into (your|their) library]":
        lambda *_: _perhaps("exile graveyard"),
    "put[s] <cards> from (your|their) hand on (top|the bottom) of (your|their) library [in any order]":
        lambda *_: _perhaps("put"),
    "put (a|up to <number>) [basic] land card[s] from your hand onto the battlefield [tapped]":
        lambda *_: _perhaps("put land battlefield"),
    "learn": lambda _: _perhaps("draw discard"),
    "<card talk>": lambda _, effects: effects,
})
# fmt: on
