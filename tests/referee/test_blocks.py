import pytest

from tests.referee.logs import block, block_prompt, card, judged, permanent, state, without

APE, ASP, BEAR, BOAR = card("ape"), card("asp"), card("bear"), card("boar")
FLYER = card("ape", keywords=["Flying"], text="Flying")
HOME, ONE, OTHER = [], [("bear", "ape")], [("boar", "asp")]
BOTH = [("bear", "ape"), ("bear", "asp")]
LURE = "All creatures able to block Ape do so."
EXERT = "You may exert {} as it attacks. When you do, Elves can't block this turn."
HUSH = "target Bear loses all abilities until"
UNPAID = "Enchanted creature can't block unless its controller pays {2}."
TOLL = "{1}: Elves can't block this turn unless their controller pays {3}."


def exchange(pairs, *cards, **fields):
    """Ape and Asp attack Bear and Boar; `cards` replace these or join them."""
    everyone = {shown["id"]: shown for shown in (APE, ASP, BEAR, BOAR, *cards)}
    return judged(state(*everyone.values()), block_prompt(["ape", "asp"], ["bear", "boar"], **fields), block(*pairs))


def status(*arguments, **fields):
    return exchange(*arguments, **fields).verdict.status


def aura(text, host):
    return permanent("aura", "Enchantment", f"Enchant creature\n{text}", attachedTo=host)


WALLS_ONLY = aura("Enchanted creature can't be blocked except by Walls.", "ape")


@pytest.mark.parametrize(
    "text",
    [
        "When Ape enters, draw a card.",
        "Other creatures you control get +1/+1 and have trample.",
        "Whenever Ape blocks or becomes blocked, it gets +1/+1 until end of turn.",
        "Whenever Ape becomes blocked by a creature, destroy that creature.",
        "Whenever Ape attacks and isn't blocked, draw a card.",
        "{T}: Ape deals 1 damage to target attacking or blocking creature.",
        "{2}: Target creature can't block this turn.",
        'When this creature enters, create a 1/1 Rat creature token with "This token can\'t block."',
        "Ape attacks each combat if able.",
        "Ape can't attack unless defending player controls an Island.",
        "Ape can attack as though it didn't have defender.",
        "Ape has flying as long as you control an artifact.",
        "Prevent all combat damage that would be dealt to Ape by creatures blocking it.",
        "Blocking creatures you control get +0/+2.",
        "Ward {2}",
        "When Ape enters, all creatures able to block target creature this turn do so.",
        "Slink {2} (You may cast this for {2} during the declare blockers step.)",
        "Ninjutsu {1} ({1}, Return an unblocked attacker you control to hand: Put this card onto the battlefield.)",
        "Crew 2",
        '• Create a 1/1 Rat creature token with "This token can\'t block."',
        "When Ape enters, suspect it.",
        "{1}: Untap Ape. Activate only during the declare blockers step.",
    ],
)
def test_harmless_text_spoils_nothing(text):
    cards = card("ape", text=text), card("bear", text=text.replace("Ape", "Bear"))
    assert [status(pairs, *cards) for pairs in (HOME, ONE, BOTH)] == ["legal", "legal", "illegal"]


@pytest.mark.parametrize(
    ("cards", "expected"),
    [  # the verdicts on HOME, ONE, OTHER and BOTH
        ([aura("Enchanted creature can't attack or block.", "bear")], "legal illegal legal illegal"),
        ([WALLS_ONLY, BEAR | {"subtypes": ["Bear"]}], "legal illegal legal illegal"),
        ([WALLS_ONLY], "legal unknown legal illegal"),
        ([aura("Enchanted creature can't block.", "ape")], "legal legal legal illegal"),
        ([aura("All creatures able to block enchanted creature do so.", "ape")], "illegal illegal illegal illegal"),
        ([aura("Enchanted creature blocks each combat if able.", "bear")], "illegal legal illegal illegal"),
        ([aura("Enchanted creature gets +1/+1 and must be blocked if able.", "ape")], "illegal legal illegal illegal"),
        (
            [aura("Enchanted creature can block an additional creature each combat.", "bear")],
            "legal legal legal legal",
        ),
        ([aura("Enchanted creature gets +2/+2.", "bear")], "legal legal legal illegal"),
        (
            [aura("Enchanted creature gets +1/+0 as long as it's an Elf. Otherwise, it can't block.", "bear")],
            "legal unknown legal illegal",
        ),
        ([card("ape", text="Small creatures can't block creatures you control.")], "legal unknown unknown illegal"),
        ([card("bear", text="Small creatures can't block creatures you control.")], "legal legal legal illegal"),
        ([card("ape", text="Whenever Ape attacks, you may suspect it.")], "legal legal legal illegal"),
        (
            [
                card("bear", text="Bear can't block."),
                card("boar", text=f"Whenever Boar attacks, {HUSH} your next turn."),
            ],
            "legal unknown legal illegal",
        ),
        (
            [card("bear", text="Bear can't block."), card("boar", text=f"Boar Roar — {{T}}: {HUSH} end of turn.")],
            "legal unknown legal illegal",
        ),
        (
            [aura("As long as you control enchanted creature, it gets +1/+0. Otherwise, it can't block.", "bear")],
            "legal legal legal illegal",
        ),
        ([aura('Enchanted creature has "This creature can\'t block Elves."', "bear")], "legal unknown legal illegal"),
        ([aura('Enchanted creature has "Elves can\'t block this creature."', "ape")], "legal unknown legal illegal"),
        ([aura('Enchanted creature has "Elves can\'t block."', "ape")], "legal unknown unknown illegal"),
        ([card("ape", text=EXERT.format("Ape"))], "legal unknown unknown illegal"),
        ([card("bear", text=EXERT.format("Bear"))], "legal legal legal illegal"),
        ([card("ape", text=LURE), permanent("toll", "Enchantment", TOLL, "p0")], "unknown unknown unknown illegal"),
        ([aura("Enchanted creature has flying.", "ape")], "legal unknown legal illegal"),
        ([aura("Enchanted creature has flying.", "ape"), FLYER], "legal illegal legal illegal"),
        (
            [permanent("boots", "Artifact", "Equipped creature can't be blocked.\nEquip {2}")],
            "legal legal legal illegal",
        ),
        (
            [permanent("boots", "Artifact", "Equipped creature can't be blocked."), APE | {"attachmentIds": ["boots"]}],
            "legal illegal legal illegal",
        ),
        (
            [permanent("law", "Enchantment", "No more than one creature can block each combat.")],
            "legal unknown unknown illegal",
        ),
        (
            [permanent("law", "Enchantment", "Creatures you control can't be blocked.", "p0")],
            "legal illegal illegal illegal",
        ),
        (
            [permanent("law", "Enchantment", "Creatures you control can't be blocked.", "p1")],
            "legal legal legal illegal",
        ),
        ([permanent("law", "Enchantment", "Creatures can't block.", phasedOut=True)], "legal legal legal illegal"),
        ([card("bear", text="Bear can block any number of creatures.")], "legal legal legal legal"),
        ([card("boar", text="Boar can block any number of creatures.")], "legal legal legal illegal"),
        ([card("bear", text="Bear can't block unless you control a Forest.")], "legal unknown legal illegal"),
        ([card("bear", text="As long as you have 5 or less life, Bear can't block.")], "legal legal legal illegal"),
        (
            [card("ape", text="Creatures with power less than Ape's power can't block it.")],
            "legal legal legal illegal",
        ),
        (
            [card("ape", text="Whenever Ape attacks, target creature can't block this turn.")],
            "legal unknown unknown illegal",
        ),
        ([card("ape", keywords=["Landwalk:Land.Legendary:legendary land"])], "legal unknown legal illegal"),
        ([card("ape", keywords=["Protection:Card.cmcGE3:mana value 3 or greater"])], "legal unknown legal illegal"),
        (
            [card("ape", keywords=["Protection:Card.MultiColor:multicolored"]), BEAR | {"color": "WG"}],
            "legal illegal legal illegal",
        ),
        ([card("ape", text="Sneaky (This creature can't be blocked by tokens.)")], "legal unknown legal illegal"),
        ([FLYER, card("bear", text="Bear can block Dragons as though it had reach.")], "legal unknown legal illegal"),
        ([{"id": "bear", "visibility": "hidden"}], "legal unknown legal illegal"),
        ([card("bear", text="Bear can't block.", isFaceDown=True)], "legal legal legal illegal"),
        ([card("bear", "*/*")], "legal legal legal illegal"),
        ([card("bear", "*/*"), card("ape", keywords=["Skulk"])], "legal unknown legal illegal"),
        ([without(BEAR, "color"), card("ape", keywords=["Fear"])], "legal unknown legal illegal"),
        ([card("ape", text="Flying")], "legal legal legal illegal"),  # lost
        ([card("ape", keywords=["Flying"])], "legal illegal legal illegal"),  # granted
        ([without(FLYER, "keywords")], "legal illegal legal illegal"),
        ([card("bear", text="Flying\nBear can't block.")], "legal unknown legal illegal"),
        (
            [card("bear", text="Bear can't block."), aura("Enchanted creature loses all abilities.", "bear")],
            "legal unknown legal illegal",
        ),
        (
            [card("bear", text="Bear can't block."), aura("Enchanted creature loses all abilities.", "ape")],
            "legal illegal legal illegal",
        ),
        (
            [card("bear", text="Bear can't attack or block alone."), card("boar", text="Boar can't attack or block.")],
            "legal illegal illegal illegal",
        ),
        ([card("bear", text="Bear attacks or blocks each combat if able.")], "illegal legal illegal illegal"),
        ([card("ape", text="Level up {1}\nLEVEL 2-3\nIslandwalk")], "legal legal legal illegal"),
        ([card("ape", text="Level up {1}\nLEVEL 2-3\nApe can't be blocked.")], "legal unknown legal illegal"),
        ([card("ape", keywords=["Protection:Card.ChosenColor"])], "legal unknown legal illegal"),
        ([APE | {"attachmentIds": ["unseen"]}], "unknown unknown unknown unknown"),
        ([APE | {"attackingPlayerId": "p0"}], "legal legal legal illegal"),
        ([card("bear", text="Whenever Bear attacks, target creature can't block.")], "legal legal legal illegal"),
        ([card("ape", text="Whenever Ape attacks or blocks, Elves can't block.")], "legal unknown unknown illegal"),
        (
            [card("ape", text="Gloom — If it is night, Ape gets +1/+0 and can't be blocked.")],
            "legal unknown legal illegal",
        ),
        ([card("ape", text="Ape can't block, and white creatures can't either.")], "legal unknown unknown illegal"),
        ([aura("As long as enchanted creature is red, it can't block.", "bear")], "legal legal legal illegal"),
        ([card("bear", types=[]), card("boar", types=["Artifact"])], "legal legal illegal illegal"),
        ([card("bear", tapped=True, text="Bear can block while it's tapped.")], "legal unknown legal illegal"),
        ([card("bear", tapped=True, text="Bear needs no rest to block.")], "legal unknown legal unknown"),
        ([card("ape", text="Whenever Ape attacks, only Elves can block this turn.")], "legal unknown unknown illegal"),
        ([BEAR | {"color": "Blue"}, card("ape", keywords=["Fear"])], "legal unknown legal illegal"),
        ([without(card("bear", text="Bruin can't block.", name="Bruin"), "identity")], "legal illegal legal illegal"),
        ([card("bear", tapped=True)], "legal illegal legal illegal"),
        (
            [
                card("bear", tapped=True),
                permanent("law", "Enchantment", "Tapped creatures you control can block as though they were untapped."),
            ],
            "legal unknown legal illegal",
        ),
    ],
)
def test_a_doubt_spoils_only_what_depends_on_it(cards, expected):
    assert " ".join(status(pairs, *cards) for pairs in (HOME, ONE, OTHER, BOTH)) == expected


FOREST = permanent("wood", "Land", subtypes=["Forest"])
NEEDS_FOREST = card("bear", text="Bear can't block unless you control a Forest.", subtypes=["Bear"])
BULLY = card("ape", "3/3", text="Creatures with power less than Ape's power can't block it.")
BANNER = permanent("law", "Enchantment", "Red creatures your opponents control can't block.", "p0")
FRAIL = permanent("law", "Enchantment", "Each creature with the least toughness among creatures can't block.")


@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        ([NEEDS_FOREST, FOREST], "legal"),
        ([NEEDS_FOREST, BOAR | {"subtypes": []}, FOREST | {"controllerId": "p0"}], "illegal"),
        ([NEEDS_FOREST, BOAR | {"subtypes": []}, without(FOREST, "subtypes")], "unknown"),
        ([card("bear", text="Bear can't block unless there are seven or more cards in your graveyard.")], "unknown"),
        ([card("bear", text="As long as you have 5 or less life, Bear can't block.")], "legal"),
        ([card("bear", text="As long as you have 15 or more life, Bear can't block.")], "illegal"),
        ([BULLY], "illegal"),
        ([BULLY, card("bear", "3/1")], "legal"),
        ([BULLY, card("bear", "*/1")], "unknown"),
        ([BULLY, aura("Enchanted creature loses all abilities.", "ape")], "unknown"),
        ([BULLY, aura("Enchanted creature loses all abilities.", "boar")], "illegal"),
        ([card("bear", keywords=["Decayed"])], "illegal"),
        ([BANNER], "legal"),
        ([BANNER, BEAR | {"color": "RG"}], "illegal"),
        ([BANNER | {"controllerId": "p1"}, BEAR | {"color": "RG"}], "legal"),
        ([BANNER, without(BEAR, "color")], "unknown"),
        ([BANNER | {"subtypes": ["Room"]}, BEAR | {"color": "RG"}], "unknown"),  # its door may be locked
        ([FRAIL], "illegal"),
        ([FRAIL, card("bear", "2/3")], "legal"),
        ([aura('Enchanted creature can\'t block and has "{3}: Flip a coin. If you win, purr."', "boar")], "legal"),
        ([card("ape", keywords=["Protection:Creature.Bear:Bear creatures"]), BEAR | {"subtypes": ["Bear"]}], "illegal"),
    ],
)
def test_text_is_certain_as_far_as_the_state_settles_its_terms(cards, expected):
    assert status(ONE, *cards) == expected


@pytest.mark.parametrize(
    ("cards", "with_keywords"),
    [
        ([FLYER, card("bear", text="{G}: Bear gains reach until end of turn.")], "illegal"),
        ([FLYER, card("bear", text="Bear has reach as long as you control another creature.")], "illegal"),
        ([FLYER, card("bear", keywords=["Reach"], counters={"Reach": 1})], "legal"),
        ([card("ape", text="Flying"), aura("Enchanted creature loses flying.", "ape")], "legal"),
        ([card("ape", text="Menace"), aura("Enchanted creature loses menace.", "ape")], "legal"),
        ([card("ape", text="Flying"), aura("Enchanted creature loses all abilities.", "ape")], "legal"),
    ],
)
def test_printed_keywords_do_not_stand_in_for_those_that_may_have_changed(cards, with_keywords):
    assert status(ONE, *cards) == with_keywords
    found = exchange(ONE, card("boar", keywords=["Reach"]), *(without(shown, "keywords") for shown in cards))
    assert (found.verdict.status, found.disagreements) == ("unknown", ())


@pytest.mark.parametrize("stack", [[], [{"id": "spell"}]])
def test_a_ring_bearer_is_in_doubt_even_on_a_state_that_is_set_aside(stack):
    before = state(APE | {"isRingBearer": True}, BEAR, stack=stack), block_prompt(["ape"], ["bear"])
    assert [judged(*before, block(*pairs)).verdict.status for pairs in (HOME, ONE)] == ["legal", "unknown"]


def test_a_prompt_shows_whether_an_unlisted_evasion_was_gained():
    assert status(ONE, without(card("ape", text="{U}: Ape gains flying until end of turn."), "keywords")) == "legal"


@pytest.mark.parametrize(
    "condition", ["defending player controls an artifact", "an opponent controls three or more creatures"]
)
def test_a_third_players_permanents_are_not_counted_as_the_defenders(condition):
    ape = card("ape", text=f"Ape can't be blocked as long as {condition}.", attackingPlayerId="p1", subtypes=[])
    golem = card("golem", types=["Artifact", "Creature"])
    assert status(ONE, ape, golem) == "illegal"
    before = state(ape, ASP | {"attackingPlayerId": "p2"}, BEAR, BOAR)
    view = before["state"]["gameView"]
    view["players"].append({"id": "p2", "life": 20})
    view["zones"].append({"zone": "battlefield", "ownerId": "p2", "cards": [golem | {"controllerId": "p2"}]})
    assert judged(before, block_prompt(["ape"], ["bear", "boar"]), block(*ONE)).verdict.status == "unknown"


def test_a_rule_in_text_is_quoted_and_held_against_the_prompt():
    found = exchange(ONE, BULLY)
    assert str(found.verdict.violations[0]) == f'Bear can\'t block Ape: Ape says "{BULLY["text"]}" (509.1b)'
    assert "the board does not" in found.disagreements[0].message
    assert not exchange(OTHER, BULLY, entry_of={"ape": {"validBlockerIds": []}}).disagreements


def test_a_huge_board_of_text_is_in_doubt():
    bullies = [BULLY | {"id": f"ape{number}"} for number in range(120)]
    asked = block_prompt([shown["id"] for shown in bullies], ["bear"])
    assert judged(state(*bullies, BEAR), asked, block(("bear", "ape0"))).verdict.status == "unknown"


def test_a_state_that_is_set_aside_makes_no_text_certain():
    before = state(BULLY, BEAR, stack=[{"id": "spell"}])
    assert judged(before, block_prompt(["ape"], ["bear"]), block(*ONE)).verdict.status == "unknown"


def test_a_prompt_that_shows_an_attack_triggers_target_clears_the_other_creatures():
    ape = card("ape", text="Whenever Ape attacks, target creature can't block this turn.")
    entry_of = {id: {"validBlockerIds": ["boar"]} for id in ("ape", "asp")}
    found = exchange(OTHER, ape, entry_of=entry_of)
    assert (found.verdict.status, found.disagreements) == ("legal", ())
    assert status(OTHER, ape) == status(ONE, ape, entry_of=entry_of) == "unknown"


def test_the_attacking_half_of_a_restriction_casts_no_doubt():
    assert status([*ONE, *OTHER], card("bear", text="Bear can't attack or block alone.")) == "legal"


def test_a_creature_that_the_state_lacks_is_in_doubt():
    for pairs, expected in [(ONE, "legal"), ([("boar", "ape")], "unknown")]:
        found = judged(state(APE, BEAR), block_prompt(["ape"], ["bear", "boar"]), block(*pairs))
        assert found.verdict.status == expected and "names boar" in found.disagreements[0].message


def test_unknown_gives_the_text_that_it_rests_on():
    cards = aura(UNPAID, "bear"), card("boar", text="Boar can't block Elves.")
    [reason] = exchange(ONE, *cards).verdict.unknowns
    assert "Aura" in reason and UNPAID in reason


def test_a_requirement_is_in_doubt_only_if_every_way_to_meet_it_is():
    lured = card("ape", text=LURE), aura(UNPAID, "bear")
    assert status([("boar", "ape")], *lured) == "unknown"
    assert status(HOME, *lured) == "illegal"


@pytest.mark.parametrize(
    ("cards", "entry", "pairs", "expected", "words"),
    [
        ([FLYER], {}, ONE, "illegal", "The prompt lets Bear and Boar block Ape"),
        ([], {"validBlockerIds": ["boar"]}, ONE, "unknown", "The board lets Bear block Ape"),
        ([], {"validBlockerIds": ["boar"]}, OTHER, "legal", "The board lets Bear block Ape"),
        ([card("ape", keywords=["Menace"])], {}, ONE, "illegal", "the board, 2 or more"),
        ([], {"minBlockers": 2}, ONE, "unknown", "the board, 1 or more"),
        ([], {"minBlockers": 2}, [*ONE, ("boar", "ape")], "legal", "the board, 1 or more"),
        ([], {"mustBeBlocked": True}, ONE, "unknown", "The prompt says that Ape must be blocked"),
        ([], {"mustBeBlocked": True}, HOME, "unknown", "The prompt says that Ape must be blocked"),
        ([card("ape", text=LURE)], {}, ONE, "illegal", "The board says that Ape must be blocked"),
        ([APE | {"isAttacking": False}], {}, ONE, "legal", "the last state does not"),
        ([BOAR | {"phasedOut": True}], {}, ONE, "legal", "The prompt lets boar block"),
        ([BOAR | {"phasedOut": True}], {}, OTHER, "illegal", "The prompt lets boar block"),
        ([APE | {"attackingPlayerId": "p2"}], {}, ONE, "illegal", "another player"),
    ],
)
def test_a_prompt_that_does_not_match_its_board(cards, entry, pairs, expected, words):
    found = exchange(pairs, *cards, entry_of={"ape": entry})
    disagreement = found.disagreements[0]
    assert found.verdict.status == expected
    assert disagreement.kind == "promptMismatch" and words in disagreement.message


def test_forge_may_leave_out_what_a_lure_or_an_aura_holds():
    entry_of = {"ape": {"mustBeBlocked": True}, "asp": {"validBlockerIds": []}}
    assert not exchange(HOME, card("ape", text=LURE), entry_of=entry_of).disagreements
    entry_of = {id: {"validBlockerIds": ["boar"]} for id in ("ape", "asp")}
    assert not exchange(HOME, aura("Enchanted creature can't block.", "bear"), entry_of=entry_of).disagreements


def test_an_id_that_was_not_offered_is_illegal_though_the_board_allows_it():
    assert status([("bull", "ape")], card("bull")) == "illegal"
    assert status([("ghost", "ape")]) == status([("bear", "ghost")]) == "illegal"


def bare(pairs, entry=None, **fields):
    return judged(
        block_prompt(["ape", "asp"], ["bear", "boar"], entry_of={"ape": entry or {}}, **fields), block(*pairs)
    ).verdict


@pytest.mark.parametrize(
    ("entry", "pairs", "expected"),
    [
        ({}, ONE, "legal"),
        ({}, BOTH, "illegal"),
        ({"validBlockerIds": []}, ONE, "illegal"),
        ({"minBlockers": 0}, ONE, "legal"),
        ({"minBlockers": 2}, ONE, "illegal"),
        ({"maxBlockers": 1}, [*ONE, ("boar", "ape")], "illegal"),
        ({"mustBeBlocked": True}, HOME, "illegal"),
        ({"mustBeBlocked": True}, ONE, "legal"),
        ({"mustBeBlocked": True, "minBlockers": 3}, HOME, "legal"),
    ],
)
def test_a_bare_prompt_is_judged_by_its_fields_with_caveats(entry, pairs, expected):
    verdict = bare(pairs, entry)
    assert verdict.status == expected and "can't block alone" in verdict.caveats[0]
    assert any("lure" in caveat for caveat in verdict.caveats) == ("mustBeBlocked" in entry)


def test_other_speakers():
    limits = [{"blockerId": "bear", "maxAssignments": 2}, {"blockerId": "boar", "maxAssignments": 1}]
    assert bare(BOTH, blockerAssignmentLimits=limits).status == "unknown"
    assert bare(ONE * 2, blockerAssignmentLimits=limits).status == "illegal"
    assert "blockRequirements" in bare(ONE, blockRequirements=[{"blockerId": "boar"}]).caveats[-1]
    asked = block_prompt(["ape"], ["bear"])
    del asked["prompt"]["input"]["attackers"][0]["mustBeBlocked"]
    found = judged(state(card("ape", text=LURE), BEAR), asked, block())
    assert found.verdict.status == "illegal" and not found.disagreements


@pytest.mark.parametrize("keys", [("id",), ("id", "keywords"), ("id", "text"), ("id", "power", "toughness", "types")])
@pytest.mark.parametrize(
    "entry",
    [
        {},
        {"validBlockerIds": ["boar"]},
        {"minBlockers": 2},
        {"maxBlockers": 1},
        {"mustBeBlocked": True, "maxBlockers": 0},
    ],
)
def test_the_prompt_stands_in_for_abilities_that_a_state_leaves_out(keys, entry):
    cards = [{key: shown[key] for key in (*keys, "controllerId")} for shown in (APE, ASP, BEAR, BOAR)]
    for pairs in (HOME, ONE, OTHER, BOTH, [*ONE, ("boar", "ape")]):
        found = exchange(pairs, *cards, entry_of={"ape": entry})
        assert found.verdict.status == bare(pairs, entry).status and not found.disagreements
        assert "stand in" in found.verdict.caveats[0]


def test_what_a_terse_state_does_show_still_counts():
    ape, bear = (without(shown, "keywords", "text") for shown in (APE, BEAR))
    must = {"ape": {"mustBeBlocked": True}}
    gang = [*ONE, ("boar", "ape")]
    assert [status(pairs, ape, entry_of=must) for pairs in (HOME, ONE, gang)] == ["illegal", "unknown", "legal"]
    assert status([("boar", "ape")], card("ape", text=LURE), bear, entry_of=must) == "illegal"
    assert status(ONE, FLYER, bear) == "unknown"  # it may have reach
    assert status(ONE, FLYER, bear, entry_of={"ape": {"validBlockerIds": []}}) == "illegal"


@pytest.mark.parametrize(
    ("ape", "expected"),
    [  # the verdicts on HOME, ONE and OTHER
        (APE, "legal legal legal"),
        (FLYER, "legal unknown legal"),
        (card("ape", keywords=["Menace"]), "legal unknown legal"),
        (card("ape", text="Ape must be blocked if able."), "unknown legal unknown"),
    ],
)
def test_a_generous_prompt_is_not_believed_over_a_state_that_is_set_aside(ape, expected):
    before = state(ape, ASP, BEAR, BOAR, stack=[{"id": "spell"}]), block_prompt(["ape", "asp"], ["bear", "boar"])
    assert " ".join(judged(*before, block(*pairs)).verdict.status for pairs in (HOME, ONE, OTHER)) == expected


@pytest.mark.parametrize("step", ["declareBlockers", "DECLARE_BLOCKERS", "declare attackers", None])
def test_a_step_in_another_spelling(step):
    assert (
        judged(state(FLYER, BEAR, step=step), block_prompt(["ape"], ["bear"]), block(*ONE)).verdict.status == "illegal"
    )


def test_a_state_that_puts_both_sides_under_one_player_is_set_aside():
    found = judged(state(APE | {"controllerId": "p1"}, BEAR), block_prompt(["ape"], ["bear"]), block(*ONE))
    assert found.verdict.legal and "one player" in found.disagreements[0].message


def test_a_missing_fact_is_one_reason_for_each_attacker():
    bears = [without(card(f"bear{number}"), "color") for number in range(30)]
    asked = block_prompt(["ape"], [shown["id"] for shown in bears])
    found = judged(state(card("ape", keywords=["Fear"]), *bears), asked, block(("bear0", "ape")))
    [reason] = found.verdict.unknowns
    assert "the colors of Bear0" in reason and "25 more" in reason


def test_an_old_state_casts_doubt_but_decides_nothing():
    def after_a_lost_state(pairs, bear):
        return judged(
            state(APE, bear, BOAR), '{"kind":"state","sta', block_prompt(["ape"], ["bear", "boar"]), block(*pairs)
        ).verdict.status

    timid = card("bear", text="Bear can't block alone.")
    assert after_a_lost_state(ONE, timid) == "unknown"
    assert after_a_lost_state([*ONE, ("boar", "ape")], timid) == "legal"
    assert after_a_lost_state(ONE, card("bear", tapped=True)) == "legal"


@pytest.mark.parametrize(
    ("line", "host", "ape", "expected"),
    [
        ("Enchanted creature glimmers and has reach.", "bear", "Flying", "unknown"),
        ("Enchanted creature glimmers and has reach.", "boar", "Flying", "illegal"),
        ("Enchanted creature glimmers and has haste.", "bear", "Flying", "illegal"),
        ("Enchanted creature glimmers.", "bear", "Flying", "illegal"),
        ("Each creature that glimmers has flying.", "boar", "Flying", "unknown"),
        ("{1}: Each creature that glimmers gains reach until end of turn.", "boar", "Flying", "unknown"),
        ("Enchanted creature glimmers and loses menace.", "ape", "Menace", "unknown"),
        ("Enchanted creature glimmers and has protection from the chosen color.", "ape", "", "unknown"),
    ],
)
def test_an_unread_line_may_change_keywords_that_the_state_leaves_out(line, host, ape, expected):
    cards = [card("ape", text=ape), BEAR, BOAR]
    assert status(ONE, aura(line, host), *(without(shown, "keywords") for shown in cards)) == expected
    listed = card("ape", keywords=[ape] if ape else [], text=ape)
    assert status(ONE, aura(line, host), listed) == ("illegal" if ape else "legal")


def test_a_huge_board_may_grant_keywords_that_the_state_leaves_out():
    lords = [card(f"boar{number}", text="Other creatures you control have reach.") for number in range(120)]
    assert status(ONE, FLYER, without(BEAR, "keywords"), *lords) == "unknown"


@pytest.mark.parametrize("stack", [[], [{"id": "spell"}]])
def test_a_land_with_no_subtypes_given_may_be_of_any(stack):
    def verdict(land):
        before = state(card("ape", keywords=["Landwalk:Island"]), BEAR, land, stack=stack)
        return judged(before, block_prompt(["ape"], ["bear"]), block(*ONE)).verdict

    bare = without(FOREST, "subtypes")
    assert verdict(bare).unknowns == ("The state does not give the subtypes of Wood.",)
    assert all(verdict(land).legal for land in (FOREST, bare | {"subtypes": []}, bare | {"controllerId": "p0"}))
