"""What the widgets do with each action, with no browser."""

import json
import random
import re

import pytest

from protocol import BadInput, Scenario
from protocol.referee import BlockQuestion, Engine, state_of
from protocol.ui import BlockBuilder, CombatTable, DamageSplitter
from protocol.ui.share import share_link

BOARD = Scenario(["Rhino 4/4 trample", "Brute 3/2 menace"], ["Bear 2/2", "Wall 0/4", "Adder 1/1 deathtouch"], life=6)
GANG = BOARD.replace(blocks={"Bear": "Rhino", "Adder": "Rhino"})
TWO_STEPS = Scenario(["Champion 3/3 double strike, trample"], ["Wall 0/4"], blocks={"Wall": "Champion"})


def do(widget, name, *arguments):
    """The action `on_<name>` of a widget, or of one of a table's stages."""
    owners = (widget, widget.edit, widget.tricks, widget.damage) if isinstance(widget, CombatTable) else (widget,)
    if isinstance(widget, CombatTable):
        owners += (widget.edit.inspector, widget.switches, widget.pointer)
    handler, *_ = (getattr(owner, f"on_{name}") for owner in owners if hasattr(owner, f"on_{name}"))
    widget.act(handler, *arguments)


def use(widget, token, *given):
    """What the page sends for a control."""
    widget._receive(widget, {"action": token, "given": given, "ticket": 1}, [])


def after(widget, *actions):
    for action in actions:
        do(widget, *action)
        assert not widget.notice
    return widget


def damage_prompt(**fields):
    asked = {
        "attackerId": "x",
        "blockerIds": ["y"],
        "defenderId": "p",
        "totalDamage": 4,
        "attackerHasDeathtouch": False,
    }
    return {"promptId": 7, "input": {"type": "chooseCombatDamageAssignment", **asked, **fields}}


def test_picking_the_same_pair_again_takes_the_block_back():
    builder = after(BlockBuilder(BOARD), ("pick", "b2"), ("pick", "b1"), ("pick", "a1"))
    assert builder.blocks == {"b1": "a1"}
    assert after(builder, ("pick", "a1"), ("pick", "b1")).blocks == {}


def test_fix_clear_and_undo():
    builder = after(BlockBuilder(BOARD), ("drop", "a2", "b1"))
    assert (builder.verdict.status, builder.outcome) == ("illegal", None)
    assert after(builder, ("fix",)).verdict.legal
    assert after(builder, ("undo",)).blocks == {"b1": "a2"}
    assert after(builder, ("block", {})).blocks == {}
    assert after(builder, ("undo",)).blocks == {"b1": "a2"}
    assert after(builder, ("undo",), ("undo",)).blocks == {}


@pytest.mark.parametrize("widget", [BlockBuilder, CombatTable])
def test_advice_gives_the_best_block_and_what_this_one_gives_up(widget):
    panel = after(widget(BOARD), ("advise",))
    assert "This block loses the game" in panel.html
    offer = re.search(r'data-action="([^"]*)" data-key="best"', panel.html)[1]
    use(panel, offer)
    assert panel.outcome.score.survives
    assert "loses the game" not in panel.html


def test_a_pasted_prompt_opens_with_or_without_its_state():
    prompt, state = BlockQuestion.on(BOARD, prompt_id=9).prompt.dumps(), state_of(BOARD).dumps()
    bare = after(BlockBuilder(prompt), ("drop", "a1", "b3"))
    assert (bare.verdict.legal, bare.outcome, bare.response.prompt_id) == (True, None, 9)
    paste = "paste", {"text": f"{state}\n{prompt}"}
    assert after(bare, paste, paste, ("drop", "a1", "b3")).outcome.dead == ("a1", "b3")


@pytest.mark.parametrize(("text", "cause"), [("{oops", "JSON"), (json.dumps(damage_prompt()), "DamageSplitter")])
def test_a_bad_paste_keeps_the_board(text, cause):
    builder = BlockBuilder(GANG)
    do(builder, "paste", {"text": text})
    assert cause in builder.notice
    assert builder.blocks == GANG.blocks


def test_the_splitter_can_reach_every_legal_split_and_warns_of_damage_order():
    splitter = DamageSplitter(GANG)
    for split in GANG.legal_splits("Rhino"):
        after(splitter, *(("split", None, "a1", "set", id, str(amount)) for id, amount in split.items()))
        assert splitter.verdict.legal and splitter.split == split
        assert ("damage order would refuse" in splitter.html) == (split["b1"] < 2)


def test_more_damage_comes_from_a_surplus_before_it_undoes_a_lethal():
    splitter = after(DamageSplitter(GANG), ("split", None, "a1", "auto", "", ""))
    assert splitter.split == {"b1": 2, "b3": 1, "player-1": 1}
    assert after(splitter, ("split", None, "a1", "more", "b3", "")).split == {"b1": 2, "b3": 2, "player-1": 0}
    assert after(splitter, ("split", None, "a1", "more", "player-1", "")).split == {"b1": 2, "b3": 1, "player-1": 1}


def test_a_bare_prompt_does_not_guess_at_lethal():
    rest = "split", None, "a1", "rest", "p", ""
    unsure = after(DamageSplitter(damage_prompt()), ("split", None, "a1", "more", "y", ""), rest)
    assert unsure.verdict.status == "unknown" and "lethal unknown" in unsure.html
    deadly = after(
        DamageSplitter(damage_prompt(attackerHasDeathtouch=True)), ("split", None, "a1", "lethal", "y", ""), rest
    )
    assert deadly.verdict.legal and deadly.split == {"y": 1, "p": 3}


def test_the_splitter_opens_on_either_step_or_says_why_not():
    assert "lethal 1" in DamageSplitter(TWO_STEPS, step="regular").html
    with pytest.raises(BadInput, match="Brute has no damage to divide"):
        DamageSplitter(GANG, attacker="Brute")


def test_an_engine_accepts_the_tables_responses_in_turn():
    table = after(CombatTable(TWO_STEPS), ("split", "regular", "a1", "more", "b1"))
    engine = Engine(TWO_STEPS)
    for response in table.responses:
        engine.receive(response)
    assert engine.outcome.to_json() == table.outcome.to_json()
    assert table.outcome.life["player-1"] == 19
    saved = []
    table.send = saved.append
    after(table, ("transcript",))
    assert saved[0]["text"] == engine.dumps()


def test_cards_are_added_by_name_or_in_shorthand(tmp_path):
    table = after(CombatTable(), ("add", "attackers", {"text": " harbor gull"}), ("add", "blockers", {"text": "3/2"}))
    assert list(map(str, table.scenario.creatures.values())) == ["Harbor Gull 1/2 flying", "b1 3/2"]
    (sheet := tmp_path / "set.csv").write_text("Name,Type,P/T,Text\nUnit 7,Creature,2/5,Flash", encoding="utf-8")
    own = after(CombatTable(cards=sheet), ("add", "blockers", {"text": "unit 7"}))
    assert own.scenario.blockers[0].toughness == 5 and "Flash" in own.html


def test_removing_something_takes_its_plays_with_it():
    table = CombatTable(GANG.replace(tricks=[{"target": "Bear", "power": 1}]))
    after(table, ("permanent", "planeswalker"), ("set", "a1", "attacking", "p1"), ("remove", "p1"), ("remove", "b1"))
    assert (table.scenario.blocks, table.scenario.tricks) == ({"b3": "a1"}, ())
    assert table.scenario.attackers == GANG.attackers


def test_the_scenario_can_be_assigned_observed_and_undone():
    table, seen = CombatTable(BOARD), []
    table.observe(lambda change: seen.append(change.new), "scenario")
    table.scenario = TWO_STEPS
    assert "Champion" in table.html
    after(table, ("undo",), ("undo",))
    assert seen == [TWO_STEPS, BOARD]


def test_damage_too_large_for_the_wire_is_explained():
    table = after(CombatTable(GANG), ("set_number", "a1", "power", str(2**32)), ("stage", "damage"))
    assert "totalDamage" in table.html


def test_a_split_too_large_for_the_wire_is_explained():
    table = CombatTable(GANG.replace(splits={"regular": {"a1": {"b1": 2**32}}}))
    do(table, "stage", "damage")
    assert "Damage should be less" in table.notice and "fault in Combat Lab" not in table.notice
    assert "Clear" in after(table, ("stage", "block")).html


TYPED = ("", "0", "1", "3", "-2", "2.5", "9999999999", "x", "flying", "toxic 2", "5/5 double strike, trample", "0/9")


@pytest.mark.parametrize("seed", range(6))
def test_random_use_meets_no_fault_and_a_refusal_changes_nothing(seed):
    press_at_random(CombatTable(GANG), seed, times=250)


def press_at_random(table, seed, times):
    """Press whatever the page offers, but for the look-up on Scryfall."""
    chance = random.Random(seed)
    for _ in range(times):
        controls = re.findall(r'<(\w+)([^>]*) data-action="([^"]*)"[^>]*>(?=(.*?)</\1>|)', table.html, re.S)
        (element, attributes, token, inside), text = chance.choice(controls), chance.choice(TYPED)
        fields = dict.fromkeys(re.findall(r'name="(\w+)"', inside)[:1], text)
        if "card" in fields:
            fields["to"] = "attackers"
        given = {"form": [fields], "input": [text], "textarea": [text]}.get(element, [])
        if element == "select":
            given = [chance.choice(re.findall('<option value="([^"]*)"', inside))]
        before = table.scenario
        use(table, token, *(["file", text.encode()] if 'type="file"' in attributes else given))
        assert "fault in Combat Lab" not in table.notice
        assert not table.notice or table.scenario is before
        assert not re.search(r"\w\[\d+\]", table.notice)


def test_a_link_opens_on_what_it_was_sent_to_show():
    table = after(CombatTable(), ("link", {"text": share_link(BOARD.replace(blocks={"Bear": "Brute"}))}))
    assert "Brute has menace" in table.html
    assert "Fix it for me" in table.html
    short = GANG.replace(splits={"regular": {"Rhino": {"Bear": 1}}})
    assert "Damage to Bear" in after(table, ("link", {"text": share_link(short)})).html
    do(table, "link", {"text": share_link(BOARD)[:-9]})
    assert "cut short" in table.notice
    assert table.scenario == short


def test_a_link_leads_to_the_published_playground(monkeypatch):
    monkeypatch.setenv("COMBATLAB_PLAYGROUND", "https://example.org/playground/")
    assert (
        f'data-copy="https://example.org/playground/{share_link(BOARD)}"'
        in after(CombatTable(BOARD), ["drawer", "share"]).html
    )


def test_emptying_the_table_can_be_undone():
    table = after(CombatTable(GANG), ("stage", "edit"), ("lift", "a1"), ["empty"])
    assert not table.scenario.creatures
    assert after(table, ["undo"]).scenario == GANG


def test_a_crowded_table_draws_only_the_fight_being_split():
    crowd = Scenario(["2/2"] * 6 + ["4/4 trample"], ["1/1", "1/1"], blocks={"b1": "a7", "b2": "a1"})
    for widget in DamageSplitter(crowd), after(CombatTable(crowd), ("stage", "damage")):
        assert re.findall(r'data-id="(\w+)"', widget.html) == ["a7", "b1"]


def test_the_tricks_stay_on_the_board_while_a_split_is_illegal():
    board = Scenario(
        ["Rhino 4/4 trample"],
        ["Bear 2/2", "Elk 3/3"],
        blocks={"Bear": "Rhino", "Elk": "Rhino"},
        tricks=[{"target": "Rhino", "power": 13, "toughness": 15}],
        splits={"regular": {"Rhino": {"Bear": 1}}},
    )
    table = CombatTable()
    do(table, "load", "board.json", board.dumps().encode())
    assert table.outcome is None and "17/19" in table.html and "Rhino assigns 17" in re.sub("<.*?>", "", table.html)


def test_a_split_lasts_while_it_is_legal():
    table = CombatTable(GANG.replace(splits={"regular": {"Rhino": {"Bear": 4}}}))
    after(table, ("set", "b1", "name", "Grizzly"), ("set_number", "b3", "power", "2"))
    assert table.scenario.splits == {"regular": {"a1": {"b1": 4}}}
    assert after(table, ("set_number", "a1", "power", "5")).scenario.splits == {}


def test_an_ability_is_added_twice_only_if_that_counts():
    table = after(CombatTable(BOARD), *[("grant", "a1", {"text": text}) for text in ("Trample", "toxic 1", "toxic 1")])
    assert table.scenario.attackers[0].abilities == ("trample", "toxic 1", "toxic 1")


def test_a_link_among_other_words_opens_on_its_illegal_block_despite_a_trick():
    sent = BOARD.replace(blocks={"Bear": "Brute"}, tricks=[{"target": "Rhino", "power": 1}])
    table = after(CombatTable(), ("link", {"text": f"Board #2: {share_link(sent)}"}))
    assert (table.scenario, table.stage) == (sent, "block")
    assert "Brute has menace" in table.html


def test_the_table_opens_either_prompt_and_asks_for_both_messages():
    table = after(CombatTable(GANG), ("paste", {"text": json.dumps(damage_prompt())}))
    assert table.answering.response.prompt_id == 7
    after(table, ["leave_prompt"], ("paste", {"text": BlockQuestion.on(BOARD, prompt_id=9).prompt.dumps()}))
    assert table.answering.response.prompt_id == 9
    after(table, ["leave_prompt"])
    do(table, "paste", {"text": state_of(BOARD).dumps()})
    assert "Paste both together" in table.notice
    assert table.scenario == GANG


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (("set", "b1", "name", "x" * 300), "Name should have at most"),
        (("load", "b.json", b'{"attackers": [{"power": 1}]}'), "b.json: Attacker 1: toughness is missing"),
        (("paste", {"text": "{}"}), "kind: missing"),
    ],
)
def test_an_error_keeps_its_subject(action, words):
    do(table := CombatTable(BOARD), *action)
    assert words in table.notice
