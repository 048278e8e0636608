"""The rules that card text brings with it, each on a small board of invented cards."""

import pytest

from protocol import BadInput, Scenario
from tests.text.test_playing import UNSETTLED, case, cast, check, play

LORD = "Other creatures you control get +0/+2."
BEARS = "1/1: Bears you control get +1/+1."
GIFT = "Whenever you gain life, each opponent loses 1 life."
DOUBLE = "If a source you control would deal damage, it deals double that damage instead."


def use(source, *targets):
    return [{"source": source, "targets": [*targets]}]


def at(moment, tricks):
    return [trick | {"when": moment} for trick in tricks]


# fmt: off
CASES = [
    # Layers (613)
    case(("", 20, 17), ["5/5"], ours=["Aura on a1: Enchanted creature gets +2/+0."],
         tricks=cast("Target creature has base power and toughness 1/1 until end of turn.", "a1")),
    case(("", 20, 14), ["1/4"], tricks=cast("Switch target creature's power and toughness until end of turn.", "a1")
         + cast("Target creature gets +0/+2 until end of turn.", "a1")),
    case(("", 22, 18), ["2/2"], ours=["1/1: Creatures you control with flying have lifelink."],
         tricks=cast("Target creature gains flying until end of turn.", "a1")),
    case(("", 20, 18), ["2/2: Flying"], ours=["1/1: Creatures you control with flying have lifelink."],
         tricks=cast("Target creature loses flying until end of turn.", "a1")),
    case(("", 20, 18), ["2/2: Flying"], ours=["1/1: Creatures you control with flying have lifelink."],
         tricks=cast("Target creature loses lifelink until end of turn.", "a1")),
    case(("", 20, 16), ["0/1: This creature gets +X/+0, where X is the greatest power among other creatures."],
         ours=["2/2", "Aura on x1: Enchanted creature gets +2/+0."]),
    case(UNSETTLED, ["2/2"], ours=["Aura: Creatures with power 2 or less get +2/+0."]),
    case(("", 20, 17), ["3/3 Wolf", "1/1: Whenever this attacks, Wolves get +X/+0, where X is this card's power."],
         theirs=["Aura on a2: Enchanted creature gets -3/-0."]),
    case(("", 20, 18), ["2/2: Changeling"], ours=[BEARS], tricks=cast("Target creature becomes a Frog.", "a1")),
    case(("", 20, 17), ["2/2: Changeling"], ours=[BEARS], tricks=cast("Target creature loses all abilities.", "a1")),

    # Only creatures fight, and only untapped ones attack (506.4, 508.1a)
    case(("", 20, 20), ["3/3"], ["3/3"], tricks=cast("Target creature becomes a land until end of turn.", "b1")),
    case(("", 20, 20), ["3/3"], theirs=["Aura on a1: Enchanted permanent is a Clue artifact."]),
    case(("", 20, 19), ["3/3", "1/1"], theirs=["1/1: At the beginning of each combat, tap target creature."],
         choices={"y1": {"targets": ["a1"]}}),
    case(("", 20, 19), ["0/1: This creature gets +1/+0 for each creature you control."],
         ours=["2/2 Equipment on a1: Reconfigure {2}"]),

    # State-based actions (704)
    case(("a1 a2 b2", 20, 20), [f"1/1: {LORD}", "2/1"], ["1/3", "2/2"]),
    case(("b1", 20, 20), ["1/1: Wither"], ["0/1: Indestructible"]),

    # Last known information (608.2h), and new objects (400.7)
    case(("a1", 20, 16), ["2/2"], ["3/9"], ours=[
        "Equipment on a1: Equipped creature gets +2/+0.\n"
        "Whenever equipped creature dies, it deals damage equal to its power to each opponent."]),
    case(("a1", 23, 20), ["1/1: When this creature dies, if it was enchanted, you gain 3 life."], ["3/3"],
         ours=["Aura on a1: Enchanted creature has haste."]),
    case(("a1", 20, 19), ["1/1: Undying\nWhen this dies, it deals damage equal to its power to each opponent."],
         ["3/3"]),
    case(("a1", 21, 20), ["1/1: Undying\nWhen this creature dies, you gain 1 life."],
         ["3/3: Whenever this creature blocks a creature, destroy that creature at end of combat."]),

    # Prevention, doubling and regeneration (614, 615, 701.19)
    case(("", 20, 16), ["3/3"], ours=[f"1/1: {DOUBLE}"],
         theirs=["1/1: If a source would deal damage to you, prevent 1 of that damage."]),
    case(("b1", 20, 18), ["3/3: Trample"], ["0/2"], ours=[f"1/1: {DOUBLE}"]),
    case(("", 20, 17), ["5/5: Trample, lifelink"], ["0/2: Protection from creatures"],
         theirs=["1/1: Your opponents can't gain life."]),
    case(("", 20, 20), ["2/2: Double strike"], ["2/2: {1}: Regenerate this creature."], tricks=use("b1")),
    case(("b1", 20, 20), ["0/1"], ["2/2: {1}: Regenerate this creature."],
         tricks=use("b1") + cast("Target creature gets -2/-2 until end of turn.", "b1")),
    case(("", 20, 17), ["1/1: Mobilize 1"],
         ours=["1/1: Each other creature you control enters with an additional +1/+1 counter on it."]),

    # Strike gained or lost between the steps (510.4)
    case(("", 20, 18), ["2/2: First strike"],
         tricks=at("afterFirstStrike", cast("Target creature loses first strike until end of turn.", "a1"))),
    case(("", 20, 16), ["2/2: First strike"],
         tricks=at("afterFirstStrike", cast("Target creature gains double strike until end of turn.", "a1"))),
    case(("", 20, 17), ["1/1: First strike", "2/2"],
         tricks=at("afterFirstStrike", cast("Target creature gains first strike until end of turn.", "a2"))),

    # Triggers (603)
    case(("", 23, 15), ["1/1: Lifelink", "2/2: Lifelink"], ours=[f"1/1: {GIFT}"]),
    case(("a1 b1", 22, 20), ["2/2: Whenever a creature dies, you gain 1 life."], ["2/2"]),
    case(("a1", 23, 20), ["1/1"], ["3/3"],
         tricks=cast("Target creature gets +1/+0. When that creature dies this turn, you gain 3 life.", "a1")),
    case(("b1", 20, 20), ["0/1"], ["0/1"], tricks=cast("Destroy target creature at end of combat.", "b1")
         + cast("Target creature gains shroud.", "b1")),
    case(("", 20, 22), ["3/3"], ["1/1: When this creature enters, you gain 2 life."], tricks=cast(
        "Exile target creature you control, then return that card to the battlefield under your control.\n"
        "Cycling {1}\nWhen you cycle this card, glimmer.", "b1", by="player-1")),
    case(UNSETTLED, ["1/1: Lifelink"], ours=["1/1: Whenever you gain life, you gain 1 life."]),
    case(("", 20, 18), ["1/1: Whenever this creature attacks, it deals 1 damage to the player or planeswalker it's "
                        "attacking."]),
]
# fmt: on


@pytest.mark.parametrize(("board", "more", "expected"), CASES)
def test_a_rule_holds(board, more, expected):
    check(board, more, expected)


@pytest.mark.parametrize(
    ("ban", "tricks"),
    [
        ("Aura on a1: Enchanted creature can't block, and its activated abilities can't be activated.", use("a1")),
        ("1/1: Your opponents can't cast spells during combat.", cast("Scry 1.")),
        ("1/1: Each player can't cast more than one spell each turn.", cast("Scry 1.") * 2),
    ],
)
def test_a_forbidden_trick_is_refused(ban, tricks):
    attackers = ["1/1: {1}: This creature gets +1/+1 until end of turn."]
    assert play(attackers, theirs=[ban], tricks=tricks[:-1]) == ("", 20, 19)
    with pytest.raises(BadInput, match="forbids"):
        play(attackers, theirs=[ban], tricks=tricks)


def test_a_player_keeps_one_legend_of_a_name():
    legend = {"name": "Ash", "power": 2, "toughness": 2, "supertypes": ["Legendary"]}
    outcome = Scenario([legend, legend | {"counters": {"+1/+1": 1}}], [legend]).resolve()
    assert ([*outcome.dead], outcome.life["player-1"]) == (["a1"], 17)


def test_damage_to_what_is_attacked_finds_the_planeswalker():
    text = "Whenever this creature attacks, it deals 1 damage to the player or planeswalker it's attacking."
    board = {
        "attackers": [{"power": 1, "toughness": 1, "text": text, "attacking": "w"}],
        "blockers": [],
        "permanents": [{"id": "w", "kind": "planeswalker", "counters": 5}],
    }
    outcome = Scenario.read(board).resolve()
    assert (outcome.life["player-1"], outcome.counters["w"]) == (20, 3)
