"""What lines are read as. `test_playing` checks that the meanings play as they should."""

import inspect
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import protocol
from protocol import BadInput
from protocol.text import enters_with, grammar, meaning_of, read_phrases, read_spell, read_text  # noqa: F401
from protocol.text.abilities import Apply, DealDamage, Do, Line, Pump, Static, Triggered, Unread, parts_of
from protocol.text.keywords import ABILITIES
from protocol.text.matcher import GRAMMAR, Symbol
from protocol.text.terms import ANYTHING, Is, On, Related, Role, Target

NAME = "Orla, Tide Warden"


def meaning(text, name=NAME):
    return tuple(ability for line in read_text(text, name) for ability in line.abilities)


def test_plain_keywords_do_not_load_the_grammar():
    program = (
        "import sys; from protocol.text import *; read_phrases('Flying'); meaning_of('bushido 1'); "
        "meaning_of('trample'); read_text(''); sys.exit('protocol.text.grammar' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_every_blank_is_defined_and_every_meaning_takes_its_blanks():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(protocol.__file__).parent.rglob("*.py"))
    used = {"line", "line of a level", "~", "...", *re.findall(r'\b(?:read_as|spot|_mentions)\("([a-z ]+)"', source)}
    for symbol in GRAMMAR.values():
        for template, rule in symbol.rules.items() if isinstance(symbol, Symbol) else ():
            blanks = re.findall("<([a-z ]+)>", template)
            used.update(blanks)
            if callable(rule):
                waited_for = inspect.getclosurevars(rule).nonlocals if "waiting" in rule.__qualname__ else {}
                inspect.signature(waited_for.get("meaning", rule)).bind(*blanks, *waited_for)
    assert used == GRAMMAR.keys()


@pytest.mark.parametrize("phrase", [example for row in ABILITIES for example in row.examples])
def test_every_phrase_of_the_table_is_read(phrase):
    printed = f"This creature {phrase}." if re.match("can|must|blocks|attacks|assigns|may|deals", phrase) else phrase
    assert meaning(printed.capitalize()) == (phrase,)
    assert not Line(phrase, meaning_of(phrase)).unread


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("Flying, first-strike; Vigilance", ("flying", "first strike", "vigilance")),
        ("First strike Haste", ("first strike", "haste")),
        ("<b>Menace</b> (It takes two.)<br>Orla can’t block.", ("menace", "can't block")),
        ("This token cannot block.", ("can't block",)),
        ("Flash\nWard {2}, reach", ("reach",)),
        ("Protection from red and from Elves", ("protection from red", "protection from elves")),
        ("Orla, Tide Warden has trample and\nlifelink.", ("trample", "lifelink")),
        ("Skitter (This creature can't be blocked by Walls.)", ("can't be blocked by walls",)),
    ],
)
def test_keywords_as_people_print_them(text, phrases):
    assert meaning(text) == phrases


@pytest.mark.parametrize(
    "wordings",
    [
        (
            "Whenever Orla attacks, it gets +2/+0 until end of turn.",
            "Whenever this creature attacks, until end of turn, this creature gets +2/+0.",
            "Zeal — Whenever ~ attacks, she gets +2/+0 until end of turn",
            "Gallop 2 (Whenever this creature attacks, it gets +2/+0 until end of turn.)",
        ),
        ("Other Wolves you control get −1/−0.", "Other Wolves you control get -1/-0"),
        ("As long as you control a Wall, Orla has flying.", "Orla has flying as long as you control a Wall."),
        ("Flying\nWhen Orla dies, you gain 2 life.", "Flying When Orla dies, you gain 2 life."),
        (
            "When Orla dies, you gain 2 life.\nWhenever Orla blocks, you lose 1 life.",
            "When Orla dies, you gain 2 life. Whenever Orla blocks, you lose 1 life.",
        ),
    ],
)
def test_wordings_that_mean_the_same(wordings):
    [only] = set(map(meaning, wordings))
    assert only and not Line("", only).unread


def test_pronouns():
    itself = Related("is", Role.SELF)
    assert meaning("Whenever Orla blocks a creature, destroy that creature.") == (
        Triggered(On(("block",), itself, Is("creature")), (Do("destroy", Role.OBJECT),)),
    )
    assert meaning("Whenever a creature blocks Orla, destroy that creature.") == (
        Triggered(On(("block",), Is("creature"), itself), (Do("destroy", Role.SUBJECT),)),
    )
    target = Target(1, Is("creature"))
    assert read_spell("Target creature gets +1/+1. Untap it.") == (Apply(target, (Pump(1, 1),)), Do("untap", target))


def test_an_intervening_if_is_the_triggers_condition():
    [trigger] = meaning("Whenever Orla attacks, if you control a Wall, Orla deals 1 damage to any target.")
    assert trigger.condition != ANYTHING and isinstance(trigger.effects[0], DealDamage)


@pytest.mark.parametrize(
    "line",
    [
        "Orla has flying and glimmers.",
        "Banding",
        "Glimmerfold 2",
        "Glimmerfold 2 (It shimmers at dusk.)",
        "Target creature has flying.",
        "Orla gets +X/+0.",
        "Whenever the moon is full, you gain 1 life.",
        "Creatures you control get +1/+1 and the moon wanes.",
        "You may have Orla enter as a copy of any Wall.",
        "Orla's power is equal to the number of cards in your graveyard.",
        "Flying, " * 400,
    ],
)
def test_a_line_is_read_whole_or_not_at_all(line):
    assert meaning(line) == (Unread(line.strip()),)


@pytest.mark.parametrize(
    "line",
    [
        "Whenever Orla attacks, glimmerfold 2.",
        "Whenever Orla attacks, it gets +1/+1. Flip a coin.",
        "Whenever Orla attacks, target creature gets +X/+0, where X is its power.",  # whose?
        "Whenever Orla attacks from the east, it gets +1/+1.",
    ],
)
def test_an_unread_effect_waits_for_its_event(line):
    assert meaning(line) == (Triggered(On(("attack",), Related("is", Role.SELF)), (Unread(line),)),)


@pytest.mark.parametrize(
    "line",
    [
        "At the beginning of your upkeep, glimmerfold 2.",
        "Equip {2}",
        "Enchant creature you control",
        "Wall spells you cast cost {1} less to cast.",
        "{2}: Glimmerfold 1. Activate only as a sorcery.",
        "Orla enters tapped.",
        "Enchanted creature doesn't untap during its controller's untap step.",
        "+1: Glimmerfold 3.",
        "(A reminder by itself.)",
    ],
)
def test_what_cannot_bear_on_a_combat_has_no_abilities(line):
    assert meaning(line) == ()


def test_what_stands_under_a_level_is_not_the_cards():
    lines = read_text("Reach\n{2}: Level 2\nFlying", NAME)
    assert lines[0].abilities == ("reach",) and lines[-1].unread


def test_a_name_is_not_a_kind():
    [lord] = meaning("Other Goblin creatures get +1/+0.", "Goblin")
    assert Is("goblin") in parts_of(lord.who)
    assert meaning("Goblin gets +1/+0.", "Goblin") == (Static(Role.SELF, (Pump(1, 0),)),)
    assert meaning("Knights get +1/+0.", "Knights of Ash")[0].who != Role.SELF


def test_a_name_in_a_granted_ability_is_not_its_bearer():
    assert read_text('Equipped creature has "When this creature dies, sacrifice Hook."', "Hook")[0].unread


@pytest.mark.parametrize(
    ("line", "bears", "switch"),
    [
        ("Whenever Orla attacks, scry 1.", False, False),
        ("When Orla enters, glimmerfold 2.", False, False),
        ("{T}: Add {G}.", False, False),
        ("Whenever Orla attacks, you gain 1 life.", True, False),
        ("Orla has flying as long as you have no cards in hand.", True, True),
    ],
)
def test_what_other_packages_ask(line, bears, switch):
    [read] = read_text(line, NAME)
    assert (read.bears_on_combat, read.has_switch) == (bears, switch)


def test_counters_that_it_enters_with():
    text = "Orla enters with two +1/+1 counters and a shield counter on it.\nModular 3"
    assert enters_with(text, NAME) == {"+1/+1": 5, "shield": 1}
    assert enters_with("If Orla was kicked, it enters with two +1/+1 counters on it.", NAME) == {}
    assert enters_with("Bulk 2 (This creature enters with two oil counters on it.)") == {"oil": 2}


def test_typed_phrases():
    assert read_phrases("Unblockable") == ("can't be blocked",)
    assert read_phrases("protection from black and from green") == ("protection from black", "protection from green")
    assert read_phrases("pro black") == ("protection from black",)
    assert read_phrases("ward 2") == read_phrases("flash") == ()
    with pytest.raises(BadInput, match="banding is an ability that we do not play"):
        read_phrases("Banding")
    with pytest.raises(BadInput, match='did you mean "flying"'):
        read_phrases("flyng")


def test_an_instant_is_unread_as_a_whole():
    assert read_spell("Kicker {2}\nDraw a card.") == read_spell("Draw a card.")
    assert read_spell("Draw a card.\nStorm") == (Unread("Draw a card.\nStorm"),)


@pytest.mark.parametrize(
    "sentence",
    [
        "Tap target creature blocking or blocked by that creature. ",
        "when a Wall attacks or blocks or dies this turn, ",
        "you may ",
        "Walls, ",
    ],
)
def test_a_line_that_would_grow_without_bound_is_left_unread(sentence):
    line = f"When Orla dies, tap target creature. {sentence * (1900 // len(sentence))}glimmer."
    assert read_text(line, NAME)[0].unread


def test_a_meaning_that_another_process_pickled_hashes_as_ours_does():
    line = "Whenever this creature attacks, tap target Wall."
    code = "import pickle, sys, protocol.text as t; it = t.read_text(sys.argv[1], None); hash(it); "
    code += "pickle.dump(it, sys.stdout.buffer)"
    theirs = pickle.loads(subprocess.run([sys.executable, "-c", code, line], capture_output=True, check=True).stdout)
    assert {theirs} == {read_text(line, None)}
