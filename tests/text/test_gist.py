"""What a line gives away, though it cannot be read whole."""

import pytest

from protocol.text import enchants_no_creature, implied_types
from protocol.text.gist import Bearing, gist_of, lasts, lingers, needs_using
from protocol.text.terms import Role


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Whenever a bell rings, glimmer.", set()),
        ("Orla can't block while the moon is full.", {(Bearing.FORBIDS, Role.SELF)}),
        ("This Mount cannot block while the moon is full.", {(Bearing.FORBIDS, Role.SELF)}),
        ("Orla creatures can't block while the moon is full.", {(Bearing.FORBIDS, None)}),
        ("Orla glimmers and other creatures can't block.", {(Bearing.FORBIDS, None)}),
        ("Enchanted creature glimmers and loses all abilities.", {(Bearing.LOSES_ABILITIES, Role.ATTACHED)}),
        ('Glimmering Elves have "This creature must be blocked if able."', {(Bearing.MUST_BE_BLOCKED, None)}),
        ('Glimmer, then create a token with "This token can\'t block."', set()),
        ("Fogwalk", {(Bearing.FORBIDS, Role.SELF)}),
        ("Bold (This creature blocks each combat if able.)", {(Bearing.MUST_BLOCK, Role.SELF)}),
    ],
)
def test_the_gist_says_how_and_on_whom(line, expected):
    assert {(gist.bearing, gist.who) for gist in gist_of(line, "Orla, Tide Warden")} == expected


def test_a_line_too_long_to_read_could_do_anything():
    line = "Glimmer and shimmer. " * 100 + "Elves can't block until your next turn."
    assert {gist.bearing for gist in gist_of(line, "")} == set(Bearing)
    assert lingers(line)
    assert lasts(line)


@pytest.mark.parametrize(
    ("duration", "expected"),
    [
        ("", (False, False)),
        ("this turn", (True, False)),
        ("until your next upkeep", (True, True)),
        ("until the end of your next turn", (True, True)),
        ("(for as long as it glimmers)", (True, True)),
    ],
)
def test_an_effect_may_outlast_its_card_and_the_turn(duration, expected):
    text = f"Glimmer.\nTarget Elf can't block {duration}."
    assert (lingers(text), lasts(text)) == expected


def test_only_what_is_activated_or_triggered_apart_from_an_attack_needs_using():
    lines = "{T}: Glimmer.", "When this enters, glimmer.", "Whenever this attacks, glimmer.", 'Elves have "{T}: Hum."'
    assert [*map(needs_using, lines)] == [True, True, False, False]


@pytest.mark.parametrize(
    ("text", "subtypes", "for_no_creature"),
    [
        ("Flash\nEnchant Wall an opponent controls", ("aura",), False),
        ("Enchant artifact or creature", ("aura",), False),
        ("Enchant basic land you control", ("aura",), True),
        ("Equip—Hum a tune.", ("equipment",), False),
        ("Equipped Elves glimmer.", (), False),
    ],
)
def test_enchant_and_equip_tell_what_a_card_is(text, subtypes, for_no_creature):
    assert (implied_types(text)[1], enchants_no_creature(text)) == (subtypes, for_no_creature)
