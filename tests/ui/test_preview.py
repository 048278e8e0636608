"""What a widget says would come of an answer, on a board that it read from an engine's state."""

from html import unescape

import pytest

from protocol.ui import BlockBuilder, DamageSplitter
from tests.referee.logs import block_prompt, card, damage_prompt, permanent, state, without

GROWS = "Whenever this creature becomes blocked, it gets +3/+3 until end of turn."
LORD = "Other creatures you control get +1/+1."
BEAR = card("bear", "3/3")


def blocking(*cards, blocks=None, **fields):
    """Ape attacks, and Bear blocks it; `cards` replace these or join them."""
    everyone = {shown["id"]: shown for shown in (card("ape"), BEAR, *cards)}
    attackers = [id for id, shown in everyone.items() if shown.get("isAttacking")]
    builder = BlockBuilder(block_prompt(attackers, ["bear"]), state(*everyone.values(), **fields))
    builder.blocks = {"bear": "ape"} if blocks is None else blocks
    return builder


def splitting(*cards, blocks=(("bear", "ape"),), **fields):
    everyone = {shown["id"]: shown for shown in (card("ape", "4/4", ["Trample"]), BEAR, *cards)}
    splitter = DamageSplitter(damage_prompt(), state(*everyone.values(), blocks=blocks, **fields))
    splitter.split = {"bear": 3, "p1": 1}
    return splitter


def anthem(text, **fields):
    return permanent("law", "Enchantment", text, "p0", **fields)


def on_ape(text):
    return anthem(text, attachedTo="ape")


@pytest.mark.parametrize(
    ("cards", "dead"),
    [
        ([card("ape", text=GROWS)], "bear"),
        ([card("ape", text="Prevent all combat damage that would be dealt to Ape.")], ""),
        ([card("ape", text="When Ape dies, you gain 2 life.")], "ape"),
        ([card("bear", "1/3", text="Whenever Bear blocks a creature, destroy that creature at end of combat.")], "ape"),
        ([card("ape", counters={"Shield": 1})], ""),
        # The state already shows what these have done.
        ([card("ape", "2/3", text="Whenever Ape attacks, it gets +1/+1 until end of turn.")], "ape"),
        ([card("ape", "2/3", counters={"P1P1": 1})], "ape"),
        ([anthem("Creatures you control get +1/+1.")], "ape"),
        ([on_ape("Enchanted creature gets +1/+1.")], "ape"),
        ([card("asp", text=LORD)], "ape"),
        # Nothing sets these off.
        ([card("ape", text="Ape gets +1/+1 as long as you've cast two or more spells this turn.")], "ape"),
        ([card("ape", text="Ape gets +1/+0 for each oil counter on it.")], "ape"),
        ([anthem("Whenever a creature you control deals combat damage to a player, tap target creature.")], "ape"),
        ([card("boar", text="When Boar dies, destroy target creature.")], "ape"),
        ([card("ape", text="{1}: Ape gets +3/+3 until end of turn.\nWhen Ape dies, draw a card.")], "ape"),
        ([card("ape", keywords=["Kicker:1 G", "Ward:2"])], "ape"),
    ],
)
def test_text_is_played_once_or_makes_no_difference(cards, dead):
    assert " ".join(blocking(*cards).outcome.dead) == dead


@pytest.mark.parametrize(
    ("line", "holder", "others"),
    [
        ("Whenever a creature you control becomes blocked, it gets +3/+3 until end of turn.", anthem, []),
        ("Blocked creatures you control get +3/+3.", anthem, []),
        (f'Creatures you control have "{GROWS}"', anthem, []),
        ("Each creature assigns combat damage equal to its toughness rather than its power.", anthem, []),
        ("Prevent all combat damage that would be dealt to creatures you control.", anthem, []),
        ("Whenever a creature attacks, prevent all damage that would be dealt to it this turn.", anthem, []),
        ("Creatures glimmer.", anthem, []),
        ("When Ape dies, draw a card.", None, [anthem("Whenever you draw a card, you gain 1 life.")]),
        ("When Ape dies, destroy target creature.", None, []),
        ("Whenever Ape becomes blocked, you may pay {2}. If you do, it gets +3/+3 until end of turn.", None, []),
        ("When this Aura is put into a graveyard from the battlefield, you gain 1 life.", on_ape, []),
        (LORD, None, [card("asp")]),
    ],
)
def test_a_line_that_could_change_the_outcome_is_named(line, holder, others):
    builder = blocking(holder(line) if holder else card("ape", text=line), *others)
    assert builder.verdict.legal and builder.outcome is None
    assert f'line "{line}" could change the outcome' in unescape(builder.html) and "Dead:" not in builder.html


def test_a_keyword_that_is_not_played_is_named():
    assert '"Undying" could change' in unescape(blocking(card("ape", keywords=["Undying"])).html)


def test_a_count_matters_once_what_it_counts_may_die():
    asp = card("asp", text="Asp gets +1/+0 for each other creature you control.")
    assert blocking(asp).outcome is None
    assert blocking(asp, blocks={}).outcome.life["p1"] == 16


def test_a_line_matters_if_another_split_would_set_it_off():
    blockers = card("bear", "2/2"), card("boar", "1/1", text="When Boar dies, sacrifice a creature.")
    builder = BlockBuilder(block_prompt(["ape"], ["bear", "boar"]), state(card("ape"), *blockers))
    builder.blocks = {"bear": "ape", "boar": "ape"}
    assert builder.outcome is None


def test_the_best_block_is_not_given_if_any_block_may_set_off_a_line():
    builder = blocking(anthem("Whenever a creature dies, you gain 1 life."), blocks={})
    builder.act(builder.on_advise)
    assert builder.outcome and "could change the outcome" in builder.html and "Put it on" not in builder.html
    builder = blocking(card("ape", text=GROWS))
    builder.act(builder.on_advise)
    assert "Dead: nobody. Defending player's life: 20 to 18." in unescape(builder.html)


@pytest.mark.parametrize(
    ("cards", "fields", "missing"),
    [
        ([card("ape", "*/2")], {}, "give the power of Ape"),
        ([without(BEAR, "damage", "text")], {}, "give the damage and text of Bear"),
        ([card("asp")], {"players": []}, "give the life of the defending player"),
        ([card("ape", text=GROWS), on_ape("Enchanted creature loses all abilities.")], {}, "of Law"),
    ],
)
def test_no_outcome_rests_on_a_stand_in(cards, fields, missing):
    builder = blocking(*cards, **fields)
    assert builder.outcome is None and missing in builder.html


def test_a_split_is_previewed_without_its_block_triggers_again():
    ape = card("ape", "4/3", ["Trample"], f"{GROWS}\nWhen Ape dies, you gain 2 life.")
    outcome = splitting(ape).outcome
    assert (outcome.dead, outcome.life) == (("ape", "bear"), {"p0": 22, "p1": 19})


@pytest.mark.parametrize(
    ("cards", "fields", "why"),
    [
        ([anthem("If a source you control would deal damage, it deals double that damage instead.")], {}, "could"),
        ([card("bear", "3/3", text="Whenever Bear blocks, sacrifice it at end of combat.")], {}, "could"),
        ([card("asp")], {"blocks": ()}, "does not give the blocks"),
        ([card("asp", keywords=["First Strike"])], {"step": "combatDeclareBlockers"}, "before the first-strike"),
    ],
)
def test_a_split_has_no_outcome_where_the_board_falls_short(cards, fields, why):
    splitter = splitting(*cards, **fields)
    assert splitter.verdict.legal and splitter.outcome is None and why in splitter.html
