"""Cards with text on the table and in the other widgets, with no browser. The cards are invented."""

import re

import pytest

from protocol import Scenario
from protocol.errors import BadInput
from protocol.ui import AttackPuzzle, BlockBuilder, BlockPuzzle, CombatTable, DamageSplitter, Frontier
from protocol.ui.combat_table import STAGES
from protocol.ui.share import read_link, share_link
from protocol.ui.table.card_form import card_from
from tests.cards.test_scryfall import server as server
from tests.cards.test_scryfall import unanswered as unanswered
from tests.ui.test_actions import after, do, press_at_random


def creature(name, size, text, **more):
    power, toughness = map(int, size.split("/"))
    return {"name": name, "power": power, "toughness": toughness, "text": text, **more}


RIDDLE = "All creatures dance the <mark>tide</mark> backwards."
UNREAD = Scenario(
    [creature("Oracle", "4/4", f"Trample\n{RIDDLE}")], ["Bear 2/2", "Wall 0/4"], blocks={"Bear": "Oracle"}
)
LATE = UNREAD.replace(attackers=[creature("Oracle", "4/4", "Trample\nWhen Oracle deals damage, dance backwards.")])
OVER = Scenario([creature("Imp", "2/2", "Whenever Imp attacks, defending player loses 3 life.")], ["Bear 2/2"], life=3)
BOLT = {"name": "Spark", "text": "Spark deals 1 damage to target creature.", "by": "player-0", "targets": ["b1"]}
IMPOSSIBLE = Scenario(["Rhino 4/4 trample"], ["Eel 2/2 shroud"], blocks={"b1": "a1"}, tricks=[BOLT])
EARLY = IMPOSSIBLE.replace(tricks=[BOLT | {"when": "beforeBlocks"}])
WORDY = Scenario(
    [
        creature("Recruit", "2/2", "Whenever Recruit attacks, target creature gets -1/-0 until end of turn."),
        creature("Ghoul", "2/2", "Ghoul gets +2/+2 as long as there are seven or more cards in your graveyard."),
        creature(
            "Herald",
            "1/1",
            "Whenever Herald attacks, create a 1/1 red Goblin creature token that's tapped and attacking.",
        ),
    ],
    [
        creature("Giant", "3/6", "Giant can block an additional creature each combat."),
        creature("Shade", "1/1", "{B}: Shade gets +1/+1 until end of turn."),
        creature(
            "Leech", "1/3", "Whenever Leech blocks, you may pay 2 life. If you do, it gets +3/+0 until end of turn."
        ),
    ],
    attacking_player={"others": [creature("Captain", "2/2", "Other creatures you control get +1/+0.")]},
)


@pytest.mark.parametrize("board", [UNREAD, LATE, OVER, IMPOSSIBLE, EARLY])
def test_everything_draws_a_board_that_cannot_be_played_and_text_stays_text(board):
    table = CombatTable(board)
    pages = [after(table, ("stage", stage)).html for stage in STAGES]
    pages += [after(table, ("stage", "block"), ("advise",), ("pick", "b1")).html, table._picture()]
    for widget in (BlockBuilder, BlockPuzzle, AttackPuzzle, Frontier, DamageSplitter):
        panel = widget(board)
        pages += [panel.html, panel._picture()]
    pages += [board._repr_html_(), "" if board is EARLY else board.check()._repr_html_()]
    assert not any("<mark>" in page for page in pages)
    if board in (UNREAD, LATE):
        assert not any("Dead:" in page or "Solved" in page or 'class="fate"' in page for page in pages)


@pytest.mark.parametrize("board", [UNREAD, LATE])
@pytest.mark.parametrize("widget", [CombatTable, BlockBuilder, BlockPuzzle, AttackPuzzle, Frontier, DamageSplitter])
def test_one_click_plays_on_without_an_unread_line_and_says_so(widget, board):
    panel = widget(board)
    assert "Unread: " in panel.html and "Play on without it" in panel.html
    after(panel, ("ignore", ("a1",)))
    assert "Played without the unread text of Oracle." in panel.html and "cannot tell" not in panel.html.lower()
    assert "Played without" in panel._picture()


def test_a_combat_that_is_over_before_blocks_asks_nothing():
    table = CombatTable(OVER)
    assert "over before blocks" in table.html and table.outcome.winner == "player-0"
    assert table.responses == []


def test_an_impossible_trick_is_told_and_can_be_taken_back():
    table = after(CombatTable(EARLY), ("stage", "tricks"))
    assert table.verdict.status == "unknown"
    assert table.outcome is None and "can&#39;t target Eel" in table.html
    assert after(table, ("take_back", 0)).outcome.dead == ("b1",)


def test_cards_show_their_size_as_it_stands_and_tokens_are_drawn():
    html = CombatTable(WORDY).html
    assert "<s>2/2</s>3/2" in html and 'data-id="x1"' in html and 'data-id="token-1"' in html


def write(table, form, text, to):
    table.act(form.on_submit, {"card": text, "to": to})
    return table


def test_a_written_card_gets_its_counters_and_a_link_carries_it():
    table = CombatTable()
    write(
        table,
        table.edit.form,
        "Polyp {G}\nCreature — Coral\nPolyp enters with two +1/+1 counters on it.\n0/0",
        "attackers",
    )
    assert table.scenario.attackers[0].counters == {"+1/+1": 2}
    assert after(table, ("counters", "a1", "+1/+1", "5")).outcome.life["player-1"] == 15
    assert read_link(share_link(table.scenario)) == table.scenario


def test_equipment_is_attached_by_a_click_and_comes_off_a_removed_card():
    table = after(CombatTable(Scenario(["Bear 2/2"])), ("add", "attackers", {"text": "gutting knife"}), ("aim", "a1"))
    assert table.outcome.life["player-1"] == 16
    assert after(table, ("remove", "a1")).scenario.cards["x1"].attached_to is None


def test_a_triggers_target_is_chosen_on_the_board_and_goes_with_the_card():
    table = CombatTable(WORDY)
    assert "(best)" in table.html
    assert after(table, ("targets", "a1"), ("aim", "b2")).scenario.choices["a1"].targets == ("b2",)
    assert after(table, ("remove", "b2")).scenario.choices_of("a1").targets is None


def test_a_condition_and_a_you_may_are_switches():
    table = after(CombatTable(WORDY), ("drop", "a1", "b3"), ("switch", "a1", "targets", ("b1",)))
    life = table.outcome.life["player-1"]
    assert "Condition met" in table.html and "best: yes" in table.html
    assert after(table, ("switch", "a2", "met", True)).outcome.life["player-1"] == life - 2
    assert "a1" not in after(table, ("accept", "b3", "no")).outcome.dead


def test_a_creature_blocks_several_and_divides_its_damage():
    table = after(CombatTable(WORDY), ("pick", "b1"), ("pick", "a2"), ("pick", "b1"), ("pick", "a3"))
    assert table.scenario.blocks == {"b1": ("a2", "a3")} and table.verdict.legal
    after(table, ("switch", "a1", "targets", ("b2",)), ("stage", "damage"), ("split", "regular", "b1", "more", "a2"))
    assert "a2" in table.outcome.dead and "a3" not in table.outcome.dead
    assert after(table, ("stage", "block"), ("pick", "a2"), ("pick", "b1")).scenario.blocks == {"b1": "a3"}


def test_an_instant_before_blocks_changes_who_may_block():
    table = after(CombatTable(Scenario(["Bear 2/2"], ["Wall 0/4"], blocks={"b1": "a1"})), ("moment", "beforeBlocks"))
    write(table, table.tricks.form, "Updraft {U}\nInstant\nTarget creature gains flying until end of turn.", "cast")
    assert after(table, ("aim", "a1")).verdict.status == "illegal"


def test_an_ability_is_activated_and_an_instant_is_cast_by_name():
    table = after(CombatTable(WORDY), ("drop", "a3", "b2"), ("switch", "a1", "targets", ("b1",)), ("stage", "tricks"))
    assert "▶ {B}: Shade" in table.html
    after(
        table,
        ("activate", "b2", WORDY.blockers[1].text),
        ("caster", True),
        ("cast", {"text": "spring tide"}),
        ("aim", "b2"),
    )
    assert (table.outcome.dead, table.outcome.fighters["b2"].toughness) == (("a3",), 4)


def test_an_ability_that_cannot_be_paid_for_is_disabled_and_one_for_mana_is_not_offered():
    text = "{T}: Add {G}.\n{T}: Slinger deals 1 damage to any target."
    html = after(CombatTable(Scenario([creature("Slinger", "1/1", text)])), ("stage", "tricks")).html
    [offer] = re.findall("<button[^>]*>▶[^<]*", html)
    assert "1 damage" in offer and 'aria-disabled="true"' in offer


def test_an_instant_that_cannot_be_read_is_refused():
    table = CombatTable(WORDY)
    do(table, "cast", {"text": f"Riddle\nInstant\n{RIDDLE}"})
    assert "cannot read" in table.notice and table.scenario == WORDY


@pytest.mark.parametrize("seed", range(2))
def test_random_use_of_a_board_with_text_meets_no_fault(seed):
    press_at_random(CombatTable(WORDY), seed, times=60)


def test_scryfall_is_asked_only_by_its_button(server):
    table = CombatTable(scryfall=server.client())
    assert write(table, table.edit.form, "Glass Eel", "attackers").notice and not server.requests
    assert "Glass Eel\nCreature — Eel\n2/2" in write(table, table.edit.form, "glass eel", "look up").html
    assert write(table, table.edit.form, table.edit.form.found, "blockers").scenario.blockers[0].name == "Glass Eel"


@pytest.mark.parametrize(
    ("reply", "told"), [((404, {"code": "not_found"}, {}), "no card called"), ((429, {}, {}), "slow down")]
)
def test_scryfalls_refusals_are_told(server, reply, told):
    server.script.append(reply)
    table = CombatTable(scryfall=server.client())
    assert told in write(table, table.edit.form, "Glass Eel", "look up").notice


def test_scryfall_hanging_or_out_of_reach_is_told(unanswered):
    table = CombatTable(scryfall=unanswered)
    assert "does not answer" in write(table, table.edit.form, "Glass Eel", "look up").notice


def test_a_puzzle_on_unread_text_does_not_say_that_a_creature_cannot_attack():
    puzzle = AttackPuzzle(Scenario([creature("Oracle", "4/4", "Creatures that hum get +1/+1.")]))
    puzzle.attackers = ["Oracle"]
    assert puzzle.attackers == ["a1"] and not puzzle.solved and "Play on without it" in puzzle.html


def test_a_name_that_is_not_in_the_set_points_to_the_look_up():
    with pytest.raises(BadInput, match=r'"Cloud Herald".*\n.*look it up on Scryfall'):
        card_from("Cloud Herald", CombatTable().cards)
