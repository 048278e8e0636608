import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol.rules.card_text import may_matter_in_combat, read_text
from protocol.text.keywords import ABILITIES, find_ability

NAME = "Orla, Tide Warden"


@pytest.mark.parametrize(
    ("text", "abilities"),
    [
        ("", ""),
        ("Flying, first strike", "flying|first strike"),
        ("FLYING; Trample.", "flying|trample"),
        ("Flying and haste", "flying|haste"),
        ("Flying. Lifelink.", "flying|lifelink"),
        ("Flying<br>Toxic 2\r\nReach\\nMenace", "flying|toxic 2|reach|menace"),
        ("Reach <i>(It stops those with flying,\nand so on.)</i>, menace", "reach|menace"),
        ("(Pay for it with snow.)", ""),
        ("Protection from red and from Elves", "protection from red|protection from elves"),
        (
            "Protection from red, from blue, and from black",
            "protection from red|protection from blue|protection from black",
        ),
        ("Orla, Tide Warden can’t block.", "can't block"),
        ("Orla can't be blocked by Walls.", "can't be blocked by walls"),
        ("This creature can't block and can't be blocked.", "can't block|can't be blocked"),
        ("~ can't block or be blocked", "can't block|can't be blocked"),
        ("CARDNAME has flying and lifelink.", "flying|lifelink"),
        ("Orla can&#39;t block.", "can't block"),
        ("Can't block", "can't block"),
        ("Unblockable", "can't be blocked"),
        (
            "~ can't be blocked except by creatures with flying or reach.",
            "can't be blocked except by creatures with flying or reach",
        ),
        ("All creatures able to block Orla do so.", "all creatures able to block this creature do so"),
        ("Bushido 1, bushido 2", "bushido 1|bushido 2"),
        ("Devoid\nChangeling", "devoid|changeling"),
        ("Flying / Reach & haste|Fear", "flying|reach|haste|fear"),
        ("First strike Haste", "first strike|haste"),
        ("First-strike, doublestrike", "first strike|double strike"),
        ("Protection from red and green", "protection from red|protection from green"),
        ("<p>**Flying**</p><p>[b]Reach[/b]</p>", "flying|reach"),
        ("This cannot block.\n@ cant be blocked", "can't block|can't be blocked"),
        ("Flying This creature can't block.", "flying|can't block"),
    ],
)
def test_text_that_is_wholly_modelled(text, abilities):
    assert read_text(text, NAME) == (tuple(filter(None, abilities.split("|"))), ())


@pytest.mark.parametrize(
    "text",
    [
        "{U}: Orla gains flying until end of turn.",
        "As long as you control an Island, Orla has flying.",
        "Orla has flying as long as it is your turn.",
        "Orla has flying, trample, and haste during your turn.",
        "During your turn, flying",
        "Flying, if you control a Bird",
        "Your Crabs have reach, trample, haste",
        "Crabs gain reach, trample",
        "High tide — Flying, trample",
        "Max speed — This creature has menace.",
        "{2}: Untap Orla. Orla can't be blocked.",
        "Orla can't be blocked this turn.",
        "Orla can't block Crabs.",
        "Orla can't be blocked by Crabs and Eels.",
        "Crabs can't block.",
        "Enchanted creature can't block.",
        "All creatures able to block target Crab do so.",
        'Crabs you control have "Orla can\'t block."',
        'Crabs you control have "Haste\nFlying\nReach"',
        "When Orla enters, it gains\nflying",
        "Flying\nas long as it is your turn",
        "Glide 2 (It has flying.)",
        "Protection from the chosen color",
        "Snow islandwalk",
        "LEVEL 2-3\n3/3\nFlying\nLEVEL 4+\n5/5\nFlying, trample",
        "STATION 8+\nFlying",
        "8+ | Flying, lifelink\nTrample",
        "Choose one —\n• Flying\n• Trample",
        "Choose one:\nFlying\nTrample",
        "Draw a card.\n---\nFlying",
        "Draw a card.\n//\nFlying",
        "Draw a card.\n====\nFlying",
        "Draw a card.\n//ADV//\nFlying",
        "Back: Orla Awake\nFlying",
        "Orla Awake\n4/4\nFlying",
        "Draw a card.\n(Back face)\nFlying",
        "Draw a card.\nBACK\nFlying",
        "Draw a card.\nTransforms into Orla Awake.\nFlying",
        "Draw a card.\nOrla Awake (4/4)\nFlying",
        "Draw a card. // Orla Awake\nFlying",
        "Draw a card.\nOrla Awake\nLegendary Creature — Spirit\nFlying",
        "{2}: Level 2\nFlying",
        "[1-2] 2/2\nFlying",
        "When Orla enters, choose one.\nFlying\nTrample",
        "Flying (as long as you control an Island)",
        "(While tapped) Flying",
        "Flying Crabs get +1/+1.",
        "Shadow Walk — Scry 1.",
    ],
)
def test_text_that_gives_no_ability_is_kept_whole(text):
    abilities, unmodelled = read_text(text, NAME)
    assert abilities == ()
    assert " ".join(unmodelled).split() == text.split()


@pytest.mark.parametrize(
    ("text", "abilities", "unmodelled"),
    [
        ("Flying, tidecall 2, trample", ("flying", "trample"), ("tidecall 2",)),
        ("Ward {2}, reach", ("reach",), ("Ward {2}",)),
        ("Menace, ward—Pay 2 life, then scry 1.", ("menace",), ("ward—Pay 2 life, then scry 1.",)),
        ("Haste, hexproof from red and from blue", ("haste", "hexproof from red", "hexproof from blue"), ()),
        ("Protection from red and from spells", ("protection from red",), ("Protection from spells",)),
        ("Flying. When Orla dies, scry 1. Trample.", ("flying",), ("When Orla dies, scry 1. Trample.",)),
        ("Flying, haste When Orla dies, scry 1.", ("flying", "haste"), ("When Orla dies, scry 1.",)),
        ("Reach (It stops flyers.) {1}, {T}: Scry 1.", ("reach",), ("{1}, {T}: Scry 1.",)),
        ("Protection from red, glimmer", ("protection from red",), ("glimmer",)),
        ("Choose one —\n• Scry 1.\nReach", ("reach",), ("Choose one —", "• Scry 1.")),
        ("Reach\nLEVEL 1+\nFlying", ("reach",), ("LEVEL 1+", "Flying")),
        ("~ can't attack or block alone.", ("can't block alone",), ("~ can't attack or block alone.",)),
    ],
)
def test_mixed_text(text, abilities, unmodelled):
    assert read_text(text, NAME) == (abilities, unmodelled)


@pytest.mark.parametrize(
    ("name", "text", "abilities"),
    [
        ("Flying Eel", "Flying\nFlying Eel can't block.", ("flying", "can't block")),
        ("Flying Eel", "Flying Eel enters tapped.", ()),
        ("First Mate", "First strike", ("first strike",)),
        ("Eel_SLT", "Eel can't block.", ("can't block",)),
        ("Dr. Eel", "Dr. Eel can't block.", ("can't block",)),
        ("Eel and Crab", "Eel and Crab can't block.", ("can't block",)),
    ],
)
def test_awkward_names(name, text, abilities):
    assert read_text(text, name).abilities == abilities


@pytest.mark.parametrize("phrase", [example for ability in ABILITIES for example in ability.examples])
def test_every_phrase_of_the_table_is_read(phrase):
    assert read_text(phrase.capitalize(), NAME) == ((phrase,), ())


@pytest.mark.parametrize(
    ("line", "matters"),
    [
        ("Whenever Orla, Tide Warden attacks, scry 1.", False),
        ("Whenever Orla deals combat damage to a player, you gain 2 life.", False),
        ("Whenever Orla attacks, draw a card. Then Orla gains flying until end of turn.", True),
        ("Whenever Orla attacks, you may discard a card. If you do, tap target Crab.", True),
        ("Whenever Orla attacks, tap target Crab.", True),
        ("Whenever a creature you control with flying enters, scry 1.", False),
        ("Creatures you control with flying have lifelink.", True),
        ("Other Crabs get +0/+1.", True),
        ("{U}: Orla gains flying until end of turn.", True),
        ("If a source would deal damage to Orla, it deals 1 less.", True),
        ("Tidecall 2", True),
        ("Tidecall 2 (It enters with two +1/+1 counters.)", True),
        ("Tidecall 2 (When it enters, scry 2.)", False),
        ("When Orla enters, draw a card.", False),
        ("Flash", False),
        ("Ward {2}", False),
    ],
)
def test_what_may_matter(line, matters):
    assert may_matter_in_combat(line) is matters


PIECES = ["flying", "Orla", " can't block", ", ", ".", "\n", "(", ")", '"', " and ", "from ", "protection ", "—", " "]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join), st.text(max_size=5))
def test_any_text_gives_only_phrases_of_the_table(text, name):
    assert all(find_ability(phrase) for phrase in read_text(text, name).abilities)
