import pytest

from protocol.referee import check_log
from tests.referee.logs import (
    APE,
    BEAR,
    BLOCKED,
    block,
    block_prompt,
    card,
    damage_prompt,
    judged,
    permanent,
    split,
    state,
    without,
)

SPLITS = [{"bear": 4}, {"bear": 2, "p1": 2}, {"bear": 1, "p1": 3}, {"bear": 2, "p1": 1}]


def statuses(*before, **fields):
    """On all to the blocker, just lethal, short of lethal, and a wrong total."""
    return " ".join(judged(*before, damage_prompt(**fields), split(**amounts)).verdict.status for amounts in SPLITS)


def board(*cards, blocks=BLOCKED, **fields):
    return state(*{shown["id"]: shown for shown in (APE, BEAR, *cards)}.values(), blocks=blocks, **fields)


KNOWN, UNKNOWN = "legal legal illegal illegal", "legal unknown unknown illegal"
ONE_IS_LETHAL, SHORT_IN_DOUBT = "legal legal legal illegal", "legal legal unknown illegal"


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        (board(), KNOWN),
        (board(BEAR | {"damage": 1}), ONE_IS_LETHAL),
        (board(BEAR | {"damage": 2}), ONE_IS_LETHAL),
        (board(card("bear", keywords=["Indestructible", "Protection from green"])), KNOWN),
        (board(card("bear", "*/2"), card("boar", "*/*")), KNOWN),
        (board(card("ape", "*/*", ["Trample"])), KNOWN),
        (board(card("bear", "2/*")), UNKNOWN),
        (board(without(BEAR, "toughness")), UNKNOWN),
        (board(without(BEAR, "damage")), SHORT_IN_DOUBT),
        (board({"id": "bear", "visibility": "hidden"}), UNKNOWN),
        (board(card("bear", keywords=["Bushido:2"])), KNOWN),  # the state shows it already
        (board(card("asp"), blocks=[*BLOCKED, ("bear", "asp")]), SHORT_IN_DOUBT),
        (
            board(APE | {"text": "You may have Ape assign its combat damage as though it weren't blocked."}),
            SHORT_IN_DOUBT,
        ),
        (board(card("asp", text="You may have Asp assign its combat damage as though it weren't blocked.")), KNOWN),
        (
            board(
                permanent(
                    "law",
                    "Enchantment",
                    "Lethal damage to Bears is determined by their power.",
                )
            ),
            UNKNOWN,
        ),
        (board(permanent("fog", "Enchantment", "Prevent all combat damage.\nCreatures can't block.")), KNOWN),
        (board(*(without(shown, "keywords", "text", "types") for shown in (APE, BEAR))), KNOWN),
        (board(without(APE, "keywords") | {"text": ""}), KNOWN),
        (board(BEAR | {"power": 2, "toughness": 2}), KNOWN),
        (board(BEAR | {"subtypes": None, "counters": None, "identity": {"name": None}}, stack=None), KNOWN),
        (board(permanent("law", "Enchantment", "Each Ape assigns combat damage equal to its toughness.")), KNOWN),
        (board(step="combat_damage"), KNOWN),
        (board(card("boar", text="Boar can't block Elves."), blocks=None), KNOWN),
        (board(APE | {"text": "Creatures blocking Ape get -1/-1."}, blocks=None), UNKNOWN),
        (board(blocks=None), KNOWN),
        (board(card("bear", keywords=["Bushido:2"]), blocks=None), UNKNOWN),
        (board(stack=[{"id": "spell"}]), UNKNOWN),
        (board(step="main1"), UNKNOWN),
        (state(APE), UNKNOWN),
        ({"kind": "chat"}, UNKNOWN),
    ],
)
def test_lethal_comes_from_the_state(before, expected):
    assert statuses(before) == expected


def test_unknown_names_the_missing_fact():
    [reason] = judged(board(card("bear", "2/*")), damage_prompt(), split(bear=2, p1=2)).verdict.unknowns
    assert "Bear" in reason and "toughness" in reason


def test_a_hint_stands_in_for_marked_damage():
    assert statuses(board(without(BEAR, "damage")), blockerDamageHints=[{"id": "bear", "lethalDamage": 2}]) == KNOWN


@pytest.mark.parametrize(("keywords", "expected"), [([], "legal"), (["Bushido:1"], "unknown")])
def test_the_state_that_blocks_were_declared_on_is_from_before_their_triggers(keywords, expected):
    before = state(APE, card("bear", keywords=keywords), step=None)
    log = [before, block_prompt(["ape"], ["bear"]), block(*BLOCKED), damage_prompt(id=2), split(2, bear=2, p1=2)]
    assert check_log(log).exchanges[-1].verdict.status == expected


def test_an_attacker_with_no_abilities_shown_may_strike_twice():
    before = board(without(APE, "keywords", "text"), card("bear", "0/5"))
    log = [before, damage_prompt(), split(bear=4), damage_prompt(id=2), split(2, bear=1, p1=3)]
    assert [found.verdict.status for found in check_log(log).exchanges] == ["legal", "unknown"]


LORD = card("boar", text="Other creatures you control get +0/+1.")


@pytest.mark.parametrize(
    ("step", "keywords", "blocker", "expected"),
    [
        ("combatDeclareBlockers", ["First Strike"], LORD, UNKNOWN),
        ("combatFirstStrikeDamage", ["Double Strike"], LORD, UNKNOWN),
        ("combatDamage", ["First Strike"], LORD, KNOWN),
        ("combatDeclareBlockers", [], LORD, KNOWN),
        ("combatDeclareBlockers", ["First Strike"], card("boar"), KNOWN),
    ],
)
def test_another_creatures_first_strike_may_have_changed_what_is_lethal(step, keywords, blocker, expected):
    before = board(card("asp", keywords=keywords), blocker, blocks=[*BLOCKED, ("boar", "asp")], step=step)
    assert statuses(before) == expected


def test_a_first_striker_with_wither_may_have_shrunk_the_attacker():
    before = board(card("bear", keywords=["First Strike", "Wither"]), step="combatDeclareBlockers")
    found = judged(before, damage_prompt(2), split(bear=2))
    assert found.verdict.legal and not found.disagreements


def test_a_double_block_is_remembered_where_the_state_does_not_show_it():
    before = state(APE, card("asp"), card("bear", text="Bear can block any number of creatures."))
    blocks = block_prompt(["ape", "asp"], ["bear"]), block(*BLOCKED, ("bear", "asp"))
    found = check_log([before, *blocks, damage_prompt(id=2), split(2, bear=0, p1=4)]).exchanges[-1]
    assert found.verdict.status == "unknown" and "blocks several" in found.verdict.unknowns[0]


@pytest.mark.parametrize(("blocked", "lost"), [("bear", ['{"kind":"state","sta']), ("boar", [])])
def test_a_trampler_is_not_taken_for_the_blocker_that_it_was_last_turn(blocked, lost):
    last_turn = state(APE | {"isAttacking": False}, BEAR, card("boar"), blocks=[("ape", blocked)])
    assert statuses(last_turn, *lost) == UNKNOWN


def test_a_bare_prompt_uses_what_it_has():
    assert statuses(attackerHasDeathtouch=True) == ONE_IS_LETHAL
    assert statuses(blockerDamageHints=[{"id": "bear", "lethalDamage": 2}]) == KNOWN
    assert statuses(damageAssignmentMode="divideFreely") == ONE_IS_LETHAL
    assert statuses(defenderId=None) == "legal illegal illegal illegal"


@pytest.mark.parametrize("before", [board(), {"kind": "chat"}])
@pytest.mark.parametrize(
    "amounts", [{"bear": 5, "p1": -1}, {"bear": 4, "boar": 0}, {"bear": 3, "boar": 1}, {"bear": 4, "ape": 0}]
)
def test_a_negative_amount_or_an_id_not_offered_is_illegal(before, amounts):
    assert len(judged(before, damage_prompt(), split(**amounts)).verdict.violations) == 1


def test_the_old_order_applies_only_where_the_prompt_declares_it():
    messages = [board(card("boar"), blocks=[("boar", "ape"), *BLOCKED]), split(bear=1, boar=3)]
    for mode, expected in [(None, "legal"), ("unordered", "legal"), ("ordered", "illegal")]:
        asked = damage_prompt(blockers=["bear", "boar"], damageAssignmentMode=mode)
        assert judged(messages[0], asked, messages[1]).verdict.status == expected


@pytest.mark.parametrize(
    ("before", "fields", "expected", "words"),
    [
        (board(card("ape", "4/4")), {}, "legal illegal illegal illegal", "assign damage to the defending player"),
        (board(), {"defenderId": None}, "legal illegal illegal illegal", "The board lets"),
        (board(), {"attackerHasDeathtouch": True}, SHORT_IN_DOUBT, "deathtouch"),
        (board(card("ape", "5/5", ["Trample"])), {}, "unknown unknown illegal illegal", "the board, 5"),
        (board(card("boar"), blocks=[*BLOCKED, ("boar", "ape")]), {}, "legal unknown illegal illegal", "Boar"),
        (board(), {"blockerDamageHints": [{"id": "bear", "lethalDamage": 1}]}, KNOWN, "the board, 2"),
    ],
)
def test_a_prompt_that_does_not_match_its_board(before, fields, expected, words):
    assert statuses(before, **fields) == expected
    [disagreement] = judged(before, damage_prompt(**fields), split(bear=4)).disagreements
    assert words in disagreement.message


def test_text_that_explains_another_total_is_no_disagreement():
    law = permanent(
        "law", "Enchantment", "Each creature assigns combat damage equal to its toughness rather than its power."
    )
    found = judged(board(card("ape", "0/4", ["Trample"]), law), damage_prompt(), split(bear=2, p1=2))
    assert found.verdict.legal and not found.disagreements


def test_a_blocker_divides_its_damage_freely():
    before = board(card("asp"), blocks=[*BLOCKED, ("bear", "asp")])
    asked = damage_prompt(2, ["ape", "asp"], attackerId="bear", defenderId=None)
    found = judged(before, asked, split(ape=1, asp=1))
    assert found.verdict.legal and not found.disagreements
    assert judged(before, asked, split(ape=2, asp=1)).verdict.status == "illegal"


@pytest.mark.parametrize("left_out", [(), ("keywords", "text")])
def test_forge_lists_an_overrun_planeswalker_among_the_blockers(left_out):
    ape = card("ape", "4/4", ["Trample:Planeswalker"], attackTargetId="sage", attackingPlayerId="p1")
    ape, asked = without(ape, *left_out), damage_prompt(blockers=["sage"])
    for counters, expected in [({"LOYALTY": 2}, "legal"), ({"Loyalty": 3}, "illegal"), ({}, "unknown")]:
        found = judged(
            state(ape, permanent("sage", "Planeswalker", counters=counters), blocks=[]), asked, split(sage=2, p1=2)
        )
        assert found.verdict.status == expected and not found.disagreements


def test_an_attacked_planeswalker_may_be_a_creature_too():
    sage = card("sage", types=["Planeswalker", "Creature"], counters={"Loyalty": 4})
    found = judged(
        board(APE | {"attackTargetId": "sage"}, sage), damage_prompt(defenderId="sage"), split(bear=2, sage=2)
    )
    assert found.verdict.legal and not found.disagreements
