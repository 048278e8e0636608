"""What follows "if", "unless" and "as long as".

A scenario shows no hand, no graveyard and nothing of the turn so far, so a condition on those is a `Switch`.
"""

from typing import Any

from protocol.text.abilities import parts_of
from protocol.text.grammar.nouns import (
    CREATURE,
    DAMAGE,
    PLAYER,
    YOURS,
    all_of,
    any_of,
    at_least,
    being,
    is_a,
    put_counter,
)
from protocol.text.grammar.pronouns import (
    Sort,
    it,
    mention,
    other_of_yours,
    other_spell,
    refuse,
    that_player,
    unread_test,
)
from protocol.text.matcher import define, define_predicate, define_run
from protocol.text.terms import (
    ANYTHING,
    NOTHING,
    Amount,
    Compare,
    Count,
    Counters,
    Happened,
    InGraveyard,
    Is,
    Not,
    On,
    Related,
    Role,
    Stat,
    Switch,
    Test,
    Those,
    Who,
)

YOUR_TURN = is_a(Role.YOU, being(Role.ATTACKING_PLAYER))

type Bound = tuple[Any, Amount]


def _controls(who: Who, bound: Bound, kind: Test) -> Test:
    if who == Those(PLAYER):
        return any_of(*(_controls(player, bound, kind) for player in (Role.YOU, Role.OPPONENT)))
    return Compare(Count(Those(all_of(kind, Related("controlled by", who)))), *bound)


def _happened(verb: str, subject: Test, object: Test = ANYTHING, bound: Bound | None = None) -> Test:
    on = On(DAMAGE if verb == "damage" else (verb,), subject, object)
    return Compare(Happened(on, total=verb in ("gain life", "lose life")), *bound or (">=", 1))


def _so_far(test: Test) -> Test:
    """That something has not happened is so from the start, and the user's word must not keep it so."""
    match test:
        case Not() | Compare(sign="<" | "<=") | Compare(sign="==", right=0):
            return test
    return Switch(test)


def _in_graveyard(bound: Bound, kind: Test, whose: Who) -> Test:
    return _so_far(Compare(InGraveyard(whose, kind), *bound))


def _card_types(least: int, whose: Who) -> Test:
    return Switch(at_least(InGraveyard(whose, types=True), least))


def _more(who: Who, kind: Test, than: Who) -> Test:
    return _controls(who, (">", Count(Those(all_of(kind, Related("controlled by", than))))), kind)


_NOT_A_CONDITION = (*".,•:", "instead", "gets", "get", "gains", "can't", "then")
define_run("vague condition", "A condition that we cannot read", without=_NOT_A_CONDITION)
define_run("unseen", "Part of one on cards that we do not see",
           without=(*_NOT_A_CONDITION, "or", "and", "control", "turn", "way"))  # fmt: skip

# fmt: off
define("some", "A bound and a kind", {
    "<how many> <kind>": lambda bound, kind: (bound, kind),
    "<number> <kinds>": lambda number, kind: ((">=", number), kind),
    "another <kind>":
        lambda kind: ((">=", 1), all_of(kind, other_spell() if Is("spell") in parts_of(kind) else other_of_yours())),
    "another <kind> or (a|an) <kind>": lambda one, another: ((">=", 1), any_of(all_of(one, other_of_yours()), another)),
    "(a|an) <kind> or (a|an) <kind>": lambda one, another: ((">=", 1), any_of(one, another)),
})
define("one player", "The player that a condition is about", {
    "(an opponent|one of your opponents)": lambda: mention(Role.OPPONENT, Sort.PLAYER),
    "(a|any) player": Those(PLAYER),
    "<player>": lambda who: refuse() if who == Those(PLAYER) else who,
})
define_predicate("did", "What a player has done this turn", {
    "cast <some>": lambda who, some: _happened("cast", being(who), some[1], some[0]),
    "sacrificed <some>": lambda who, some: _happened("sacrifice", being(who), some[1], some[0]),
    "created <some>": lambda who, some: _happened("create", being(who), some[1], some[0]),
    "(drawn|drew) <how many> card[s]": lambda who, bound: _happened("draw", being(who), bound=bound),
    "discarded <how many> card[s]": lambda who, bound: _happened("discard", being(who), bound=bound),
    "gained [<how many>] life": lambda who, bound: _happened("gain life", being(who), bound=bound),
    "lost [<how many>] life": lambda who, bound: _happened("lose life", being(who), bound=bound),
    "gained or lost life": lambda who: any_of(_happened("gain life", being(who)), _happened("lose life", being(who))),
    "gained and lost life": lambda who: all_of(_happened("gain life", being(who)), _happened("lose life", being(who))),
    "committed a crime": lambda who: _happened("commit a crime", being(who)),
    "surveilled": lambda who: _happened("surveil", being(who)),
    "descended": lambda who: at_least(InGraveyard(who, Not(any_of(Is("instant"), Is("sorcery"))))),
    "attacked": lambda who: _happened("attack", Related("controlled by", who)),
    "attacked with <some>":
        lambda who, some: _happened("attack", all_of(some[1], Related("controlled by", who)), bound=some[0]),
    "(was|were|been) dealt damage": lambda who: _happened("damage", ANYTHING, being(who)),
    "put (a|one or more) <counter> on (a|an) <kind>":
        lambda who, counter, kind: _happened(put_counter(counter), being(who), kind),
    "played a land": lambda who: NOTHING,
    "had <some> enter [the battlefield] under your control":
        lambda who, some: _happened("enter", all_of(some[1], YOURS), bound=some[0]),
    "put (a|one or more) <counter> on <thing>":
        lambda who, kind, whom: _happened(put_counter(kind), being(who), being(whom)),
})
define_predicate("state", "What is so of a permanent", {
    "(is|'s|was) <quality>": is_a,
    "(isn't|wasn't|is not|'s not) <quality>": lambda who, kind: Not(is_a(who, kind)),
    "(is|'s) attached to (a|an) <kind>": lambda who, kind: is_a(who, Related("attached to", Those(kind))),
    "(has|had) <feature>": is_a,
    "(doesn't|didn't) have <feature>": lambda who, kind: Not(is_a(who, kind)),
    "(is|'s) (saddled|monstrous|renowned|suspected|goaded|solved|harnessed|paired with another creature)":
        lambda who: Switch(),
    "(isn't|is not|'s not) (saddled|monstrous|renowned|suspected|solved)": lambda who: Not(Switch()),
    "(was|were) (kicked [with its <mana> kicker]|bargained|foretold|cast [<quiet>])": lambda who, *_: Switch(),
    "entered [the battlefield] this turn": lambda who: Switch(_happened("enter", being(who))),
    "(is|'s) attacking a battle": lambda who: is_a(who, Related("attacking", Those(Is("battle")))),
    "attacked this (turn|combat)": lambda who: _happened("attack", being(who)),
    "was blocked this (turn|combat)": lambda who: _happened("block", ANYTHING, being(who)),
    "attacked or blocked this (turn|combat)":
        lambda who: any_of(_happened("attack", being(who)), _happened("block", being(who))),
    "(hasn't|has not) dealt damage yet": lambda who: Not(Switch(_happened("damage", being(who)))),
    "is on the battlefield": lambda who: is_a(Those(being(who)), ANYTHING),
    "(was|has been) dealt damage this turn": lambda who: Switch(_happened("damage", ANYTHING, being(who))),
})
define("fact", "One condition", {
    "it <state>": lambda state: state(it()),
    "<thing> <state>": lambda who, state: state(who),
    "<owner> <stat> (is|was) <comparison>": lambda who, what, bound: Compare(Stat(what, who), *bound),
    "(there are|there is|there's) <how many> <counter> on <bearer>":
        lambda bound, counter, who: Compare(Counters(counter, who), *bound),
    "there are <how many> <counter> among <kinds>":
        lambda bound, counter, kind: Compare(Counters(counter, Those(kind)), *bound),
    "<one player> control[s|led] <some> [as you cast ~]": lambda who, some: _controls(who, *some),
    "<one player> control[s] <some> and <some>":
        lambda who, one, another: all_of(_controls(who, *one), _controls(who, *another)),
    "<one player> (don't|doesn't) control <some>": lambda who, some: Not(_controls(who, *some)),
    "no opponent controls <some>": lambda some: Not(_controls(Role.OPPONENT, *some)),
    "you attacked with <kinds> with total power <comparison> this combat":
        lambda kind, bound: Compare(Stat("power", Those(all_of(kind, Is("attacking"), YOURS))), *bound),
    "<some> (has|have) <feature>": lambda some, how: Compare(Count(Those(all_of(some[1], how))), *some[0]),
    "<how many> damage was dealt to <bearer> this turn":
        lambda bound, who: Compare(Happened(On(DAMAGE, object=being(who)), total=True), *bound),
    "you control <thing>": lambda who: is_a(who, YOURS),
    "you control more <kinds> than (an|each) opponent": lambda kind: _more(Role.YOU, kind, Role.OPPONENT),
    "you control more <kinds> than <player>": lambda kind, who: _more(Role.YOU, kind, who),
    "<one player> controls more <kinds> than you": lambda who, kind: _more(who, kind, Role.YOU),
    "<kinds> have total <stat> <comparison>": lambda kind, what, bound: Compare(Stat(what, Those(kind)), *bound),
    "(there are|there is|there's) <some>": lambda some: Compare(Count(Those(some[1])), *some[0]),
    "<some> (is|are) <qualifier>": lambda some, how: Compare(Count(Those(all_of(some[1], how))), *some[0]),
    "<some> (is|are) <adjective>": lambda some, how: Compare(Count(Those(all_of(some[1], how))), *some[0]),
    "there are <how many> basic land types among <kinds>":
        lambda bound, kind: Compare(Stat("basic land types", Those(kind)), *bound),
    "you control <how many> creatures with different powers":
        lambda bound: Compare(Stat("powers", Those(all_of(CREATURE, YOURS))), *bound),
    "you have a full party": at_least(Stat("party", Those(all_of(CREATURE, YOURS))), 4),
    "<one player> (has|have) <how many> life": lambda who, bound: is_a(who, Compare(Stat("life", Role.EACH), *bound)),
    "your life total is <comparison>": lambda bound: Compare(Stat("life", Role.YOU), *bound),
    "you have more life than (an|each) opponent": Compare(Stat("life", Role.YOU), ">", Stat("life", Role.OPPONENT)),
    "an opponent has more life than you": Compare(Stat("life", Role.YOU), "<", Stat("life", Role.OPPONENT)),
    "<one player> (has|have) <how many> poison counter[s]":
        lambda who, bound: is_a(who, Compare(Counters("poison", Role.EACH), *bound)),
    "<one player> is poisoned": lambda who: at_least(Counters("poison", who)),
    "(it's|it is) your turn": YOUR_TURN,
    "(it's not your|it is not your|it isn't your|it's an opponent's) turn": Not(YOUR_TURN),
    "(it's|you cast ~ during) your main phase": NOTHING,
    "it's not their turn": lambda: Not(is_a(that_player(), being(Role.ATTACKING_PLAYER))),
    "it's the first combat phase of the turn": ANYTHING,

    "(there are|there is|there's) <how many> <card> in <whose> graveyard": _in_graveyard,
    "<how many> <card> (is|are) in <whose> graveyard": _in_graveyard,
    "<one player> (has|have) <how many> <card> in (your|their) graveyard":
        lambda who, bound, kind: _in_graveyard(bound, kind, who),
    "there are <number> or more card types among cards in <whose> graveyard": _card_types,
    "<one player> (has|have) [<how many>] <quiet> in [your|their] hand [than <words>]": lambda *_: Switch(),
    "<one player> [has|have] <did> this turn": lambda who, did: _so_far(did(who)),
    "<one player> (haven't|hasn't|didn't) <did> this turn": lambda who, did: Not(did(who)),
    "<some> died this turn": lambda some: _so_far(_happened("die", some[1], bound=some[0])),
    "<some> died under your control this turn":
        lambda some: _so_far(_happened("die", all_of(some[1], YOURS), bound=some[0])),
    "<some> left the battlefield this turn": lambda some: _so_far(_happened("leave", some[1], bound=some[0])),
    "<some> left the battlefield under your control this turn":
        lambda some: _so_far(_happened("leave", all_of(some[1], YOURS), bound=some[0])),
    "<some> entered [the battlefield] this turn": lambda some: _so_far(_happened("enter", some[1], bound=some[0])),
    "<some> entered [the battlefield] under your control this turn":
        lambda some: _so_far(_happened("enter", all_of(some[1], YOURS), bound=some[0])),
    "(the gift was promised|evidence was collected|a spell was warped this turn|<words> cost was paid)":
        lambda _: Switch(),
    "(a|an|one or more) <card> left your graveyard this turn":
        lambda _: Switch(_happened("leave graveyard", being(Role.YOU))),
    "(a|an) <card> and (a|an) <card> are in <whose> graveyard":
        lambda one, another, whose: all_of(*(_in_graveyard((">=", 1), kind, whose) for kind in (one, another))),
    "there are <how many> <quiet> (exiled with <thing>|in your library)": lambda *_: Switch(),
    "<one player> own[s] <quiet> in exile [<quiet>]": lambda *_: Switch(),
    "(you have an enduring story|you cast <quiet> from <quiet>)": lambda *_: Switch(),
    "<some> you controlled left the battlefield this turn":
        lambda some: _so_far(_happened("leave", all_of(some[1], YOURS), bound=some[0])),
    "the gift wasn't promised": Not(Switch()),
    "(you have max speed|you are the monarch|you have the initiative|you have completed a dungeon|it's night)":
        Switch(),
    "you have the city's blessing": Switch(at_least(Count(Those(all_of(Is("permanent"), YOURS))), 10)),
})
define("condition", "Conditions", {
    "<fact>": lambda test: test,
    "<fact> and [if] <fact>": all_of,
    "<fact> or [if] <fact>": any_of,
    "<unseen> graveyard[s] [<unseen>]": lambda *_: Switch(at_least(InGraveyard(Those(PLAYER), unread_test()))),
    "<unseen> (hand|exile|last turn) [<unseen>]": lambda *_: unread_test() and Switch(),
    "<vague condition>": unread_test,
})
define("proviso", "A condition, with the word that brings it in", {
    "(if|as long as|so long as|while) <condition>": lambda test: test,
    "unless <condition>": Not,
    "(during|on) your turn": YOUR_TURN,
    "during (an opponent's turn|each opponent's turn|your opponents' turns|turns other than yours)": Not(YOUR_TURN),
    "during combat": ANYTHING,
    "while saddled": Switch(),
})
# fmt: on
