"""One card, as people write it."""

import pytest

from protocol import BadInput
from protocol.cards import read_card, sample_set
from protocol.cards.written import write_card

TEXT = "First strike\nOther Crabs you control get +1/+1."
WAYS = [
    f"Reef Captain {{2}}{{W}}\nCreature — Crab Soldier\n{TEXT}\n2/3",
    f"Reef Captain{{2}}{{W}}\r\n\r\nCreature — Crab Soldier\r\n\r\n{TEXT}\r\n\r\n2/3\r\nIllustrated by Nobody",
    f"\ufeffReef Captain\n2W\nCreature - Crab Soldier (U)\n{TEXT}\n[2/3]\n",
    f"**Reef Captain** - 2W\n\ncreature -- Crab Soldier\n\n{TEXT}\n\n*The tide obeys.*\n\n2 / 3",
    f"[b]Reef Captain[/b] (2w)\nCreature Crab Soldier 2/3\n{TEXT}\n[i]The tide obeys.[/i]",
    f"> Reef\xa0Captain, 2W (3)\n> Creature — Crab Soldier (2/3)\n{TEXT}",
    f"Reef Captain\n2{{W}}\nCreature — Crab Soldier\n{TEXT}\n2/3",
    f"Reef Captain 2W\nCreature — Crab Soldier\n2/3\n{TEXT}\nFlavor: The tide obeys.",
    f"Reef Captain 2W\nCreature — Crab Soldier\nRarity: Rare\n{TEXT}\n2/3",
    "Reef Captain | 2W | Creature — Crab Soldier | First strike | Other Crabs you control get +1/+1. | 2/3",
    "Card Name:\nReef Captain\nMana Cost:\n2White\nConverted Mana Cost:\n3\nTypes:\nCreature — Crab Soldier\n"
    f"Card Text:\n{TEXT}\nFlavor Text:\nThe tide obeys.\nMostly.\nP/T:\n2 / 3\nExpansion:\nSaltmarsh\nRarity:\nRare",
    f"Name: Reef Captain\nCost: 2W\nType: Creature — Crab Soldier\nPower: 2\nToughness: 3\nRules Text: {TEXT}",
]


@pytest.mark.parametrize("written", WAYS)
def test_every_way_of_writing_a_card_gives_the_same_one(written):
    card = read_card(written)
    facts = card.name, card.colors, card.mana_value, card.subtypes, card.text, card.power, card.toughness
    assert facts == ("Reef Captain", "W", 3, ("Crab", "Soldier"), TEXT, "2", "3")


def test_a_name_may_look_like_a_type_line():
    card = read_card("Battle Crab\nCreature — Crab\n1/4")
    assert (card.name, card.type_line) == ("Battle Crab", "Creature — Crab")


def test_a_card_that_is_written_out_reads_back():
    for card in sample_set().entries.values():
        again = read_card(write_card(card))
        assert (again.name, again.type_line, again.colors) == (card.name, card.type_line, card.colors)
        assert (again.text, again.creature) == (card.text, card.creature)


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("Crab\nFlying\n2/2", "type line"),
        (WAYS[0] * 2, "one"),
        (WAYS[-1] + "\n" + WAYS[-1], "twice"),
        ("x" * 10_001, "limit"),
    ],
    ids=["no type", "two cards", "two labelled cards", "long"],
)
def test_what_is_not_one_card_is_refused(written, complaint):
    with pytest.raises(BadInput, match=complaint):
        read_card(written)
