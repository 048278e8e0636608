"""Effects whose only trace in a state is a card in a graveyard, or an ability that may have been used."""

import pytest

from protocol.referee import check_log
from tests.referee.logs import block, block_prompt, card, damage_prompt, judged, lines, permanent, split, state

APE, ASP, BEAR = card("ape"), card("asp"), card("bear")
HOME, ONE, BOTH = [], [("bear", "ape")], [("bear", "ape"), ("bear", "asp")]
HUSH = "Target Ape loses all abilities until end of turn."
TWICE = "Target Bear can block any number of creatures this turn."


def after(text, *cards, zone="graveyard", **fields):
    """A state with a spell in `zone`."""
    message = state(*{shown["id"]: shown for shown in (APE, ASP, BEAR, *cards)}.values(), **fields)
    spent = {"zone": zone, "ownerId": "p0", "cards": [permanent("spell", "Instant", text, "p0")]}
    message["state"]["gameView"]["zones"].append(spent)
    return message


def answer(pairs, **entry):
    return block_prompt(["ape", "asp"], ["bear"], entry_of={"ape": entry}), block(*pairs)


@pytest.mark.parametrize(
    ("text", "ape", "expected"),
    [  # the verdicts on HOME, ONE and BOTH
        ("Target Bear gets +3/+3 until end of turn.", APE, "legal legal illegal"),
        ("Target Bear can't block this turn.", APE, "legal legal illegal"),  # the prompt would show it
        (TWICE, APE, "legal legal unknown"),
        ("Target Bear blocks this turn if able.", APE, "unknown legal illegal"),
        ("Bears can't block this turn unless their controller pays {1} for each one.", APE, "legal unknown illegal"),
        (HUSH, card("ape", text="Ape can't be blocked."), "legal unknown illegal"),
        (HUSH, card("ape", text="All creatures able to block Ape do so."), "unknown legal illegal"),
        (HUSH, card("ape", keywords=["Flying"]), "legal illegal illegal"),  # keywords are current
    ],
)
def test_a_spell_of_this_turn(text, ape, expected):
    found = [judged(state(BEAR, turn=2), after(text, ape), *answer(pairs)) for pairs in (HOME, ONE, BOTH)]
    assert " ".join(exchange.verdict.status for exchange in found) == expected


@pytest.mark.parametrize("parsed", [False, True], ids=["lines", "messages"])
@pytest.mark.parametrize(
    ("before", "text", "zone", "expected"),
    [
        ([after(TWICE, turn=2)], TWICE, "graveyard", "illegal"),
        ([after(TWICE, turn=2), after(TWICE)], TWICE, "graveyard", "illegal"),
        ([after(TWICE, turn=2)], TWICE, "exile", "unknown"),  # cast again from the graveyard
        ([after(TWICE, turn=2)], f"Until your next turn, {TWICE}", "graveyard", "unknown"),
        ([state(BEAR, turn=2), after(TWICE)], TWICE, "graveyard", "unknown"),
        ([after(TWICE, turn=9)], TWICE, "graveyard", "unknown"),  # another game's
        ([], TWICE, "graveyard", "unknown"),
        ([], TWICE, "hand", "illegal"),
    ],
)
def test_a_spell_is_over_only_if_an_earlier_turn_shows_it_spent(before, text, zone, expected, parsed):
    messages = [*before, after(text, zone=zone), *answer(BOTH)]
    [exchange] = check_log(messages if parsed else lines(*messages)).exchanges
    assert exchange.verdict.status == expected


@pytest.mark.parametrize(
    ("message", "entry", "pairs"),
    [
        (after("Target Ape can't be blocked this turn."), {"validBlockerIds": []}, ONE),
        (after("Spell deals 1 damage to a Bear, and it can't block this turn."), {"validBlockerIds": []}, ONE),
        (after("Target Ape must be blocked this turn if able."), {"mustBeBlocked": True}, HOME),
        (after("", permanent("path", "Land", "{T}: Target Ape can't be blocked.")), {"validBlockerIds": []}, ONE),
        (after("", card("bear", text="When Bear enters, suspect it.")), {"validBlockerIds": []}, ONE),
    ],
)
def test_a_strict_prompt_that_a_card_explains_is_no_fault_of_the_engine(message, entry, pairs):
    explained, unexplained = (judged(before, *answer(pairs, **entry)) for before in (message, after("")))
    assert explained.verdict.status == unexplained.verdict.status == "unknown"
    assert not explained.disagreements and unexplained.disagreements


def test_a_creature_stays_suspected_in_later_turns():
    states = (after("Suspect target Bear.", turn=turn) for turn in (2, 3))
    assert not judged(*states, *answer(HOME, validBlockerIds=[])).disagreements


def test_a_spell_may_change_how_damage_is_assigned():
    def status(text):
        message = after(text, card("ape", "4/4", ["Trample"]), blocks=ONE)
        return judged(message, damage_prompt(), split(bear=0, p1=4)).verdict.status

    assert status("Apes may assign their combat damage this turn as though they weren't blocked.") == "unknown"
    assert status("Apes get +0/+1 until end of turn.") == "illegal"
