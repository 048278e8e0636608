"""The workbench's figures and actions, without a browser."""

import json
import re
from operator import attrgetter

import pytest

from protocol.analysis.matchups import ROLES, Matchups
from protocol.cards import Ranking, read_cards
from protocol.ui import Workbench
from tests.benchmarks.cards import crowd

TINY = b"""Name,Cost,Rarity,P/T,Text
Bear,1G,C,2/2,
Giant,3R,C,3/3,
Bird,1W,U,1/1,Flying
Spider,2G,R,1/3,"Reach
When Spider enters, scry 1."
Ooze,G,R,*/*,
"""


def do(bench, *actions):
    """Each action is the path of a method from the workbench, and its arguments."""
    for path, *arguments in actions:
        bench.act(attrgetter(path)(bench), *arguments)
        assert not bench.notice
    return bench


def text(bench):
    return " ".join(re.sub("<[^>]*>", " ", bench.html).split())


def rows(bench):
    return [tuple(row) for row in bench.view.table()][1:]


def tiny(**options):
    return Workbench(read_cards(TINY, "Tiny"), **options)


def test_one_card():
    bench = tiny(card="giant")
    assert [row[2:6] for row in rows(bench) if row[1] == "Attacking"] == [
        *(("beats", name, None, None) for name in ("Bear", "Bird", "Spider")),
        ("dies only to both", "Bear", "Bear", 1),
        ("dies only to both", "Bear", "Bird", 2),
        ("dies only to both", "Bear", "Spider", 1),
    ]
    assert "it survives, and kills one or both 44%" in bench.html  # with no Bear: 4 of the 9 ordered pairs
    assert "4 creatures; 0 (0%) with unmodelled text that may matter in combat; 1 more waiting" in text(bench)


def test_what_if_flips_and_keeps():
    bench = do(tiny(view="what if", card="Bear"), ("view.on_step", "power", 1))
    assert ("Bear", "Attacking", "Giant", "loses to", "trades with") in rows(bench)
    assert "From 2/2 to 3/2: 4 matchups flip." in text(bench)
    assert "Attacking Survives 67% Kills 33% → 100%" in text(bench)
    assert do(bench, ("study.on_fight", "", "Giant")).scenario.resolve().dead == ("a1", "b1")
    assert bench.cards.creature("Bear").power == 2
    do(bench, ("view.on_toggle", "flying"), ("view.on_keep",))
    assert (str(bench.cards["Bear"]), rows(bench)) == ("Bear 3/2 flying", [])
    assert str(do(bench, ("study.on_tab", "cards"), ("view.on_restore", "Bear")).cards["Bear"]) == "Bear 2/2"


@pytest.mark.parametrize("action", [("add", {"ability": "flyng"}), ("number", "power", "x"), ("step", "toughness", -2)])
def test_a_bad_edit_changes_nothing(action):
    bench = tiny(card="Bear").what_if(power=3)
    bench.act(getattr(bench.view, f"on_{action[0]}"), *action[1:])
    assert bench.notice and "fault" not in bench.notice
    assert str(bench.study.tried) == "Bear 3/2"


def test_magic_size_follows_filters_and_weights():
    def beats(bench):
        return next(row[3] for row in rows(bench) if row[:3] == ("Attacking", 2, 3))

    bench = tiny(view="magic size")
    assert beats(bench) == 50
    assert beats(do(bench, ("study.on_weigh",))) == round(100 * (5 + 3) / (5 + 5 + 3 + 0.875 / 2), 1)
    assert beats(do(bench, ("study.on_filter", "rarities", "uncommon"))) == 100
    assert "No creature passes" in text(do(bench, ("study.on_filter", "colors", "G")))


def test_evasion():
    bench = tiny(view="evasion")
    assert {("White", "Green", 1, 2, 50), ("White", "Red", 1, 1, 0), ("Mana value 2", "No dearer", 1, 2, 50)} < {
        *rows(bench)
    }
    assert ("Bird", "All", 1, 4, 25) in rows(do(bench, ("view.measure.on_choose", "blocks it and survives")))


def test_stalls_accumulate_and_start_again():
    walls, ghosts = (
        read_cards(b"Name,P/T,Text\nX," + body, name)
        for name, body in (("Walls", b"1/4,"), ("Ghosts", b"1/1,Unblockable"))
    )
    bench = Workbench(walls, ghosts)
    assert [row[3:7] for row in rows(do(bench, ("study.on_tab", "stalls")))] == [(0, 0, 0, None)]
    assert [row[3:5] for row in rows(bench.deal(5).deal(5))] == [(10, 10), (10, 0)]
    assert "Walls stalls more often" in text(bench)
    next(bench.stalls.on_deal(100))  # and then it is cancelled
    assert [row[3] for row in rows(bench)] == [11, 11]
    assert rows(do(bench, ("view.on_seed", "7")))[0][3] == 0


def test_sizes_and_overrides_from_the_card_list():
    bench, sent = do(tiny(view="cards"), ("view.on_size", "Ooze", {"size": "4/4"})), []
    bench.send = sent.append
    do(bench, ("view.on_save",))
    again = do(tiny(view="cards"), ("view.on_load", "o.json", sent[-1]["text"].encode()))
    assert str(again.cards["Ooze"]) == "Ooze 4/4"


def upload(bench, data, purpose="open", name="mine.csv"):
    return do(bench, ("loader.on_upload", purpose, name, data))


def test_a_list_finds_its_source_in_either_order():
    assert len(upload(tiny(), b"Bear\nBird").cards) == 2
    bench = upload(Workbench(), b"Bear\nBird")
    assert "only named" in text(bench)
    assert (len(upload(bench, TINY, "source").cards), bench.cards.name) == (2, "mine")


def test_a_second_draft_stands_beside_the_first():
    bench = upload(upload(Workbench(), TINY), b"Name,P/T\nEel,1/1")
    assert list(bench.shelf.sets) == ["Saltmarsh", "mine", "mine (2)"]
    assert len(upload(bench, TINY, "add").cards) == 5


def test_questions_about_an_upload():
    bench = upload(Workbench(), b"Who,Big,Does\nEel,2-Mar,Flying")
    assert "Which column is which?" in text(bench)
    do(bench, ("loader.on_columns", {"name": "Who", "size": "Big", "text": "Does", "cost": ""}))
    assert ("saved as dates" in text(bench), bench.cards.name) == (True, "Saltmarsh")
    assert [str(card) for card in do(bench, ("loader.on_dates", "day-first")).cards] == ["Eel 2/3 flying"]


def test_what_an_upload_assumed_is_shown_until_dismissed():
    bench = upload(Workbench(), b"Name,P/T\nEel,1/1")
    assert "no column of rules text" in text(bench)
    assert "no column of rules text" not in text(do(bench, ("loader.on_dismiss",)))


def test_a_failed_upload_loses_nothing():
    bench = tiny()
    upload(bench, b'[{"name"', "add", "bad.json")
    assert "bad.json was not read: line 1: cut off, or not valid JSON" in text(bench)
    assert len(bench.cards) == 4


ODD = {
    "one card": read_cards(b"Name,P/T\nEel,1/1", "x"),
    "walls": read_cards(b"Name,P/T,Text\nWall,0/4,Defender\nFence,-1/1,Defender", "x"),
    "all waiting": read_cards(b"Name,P/T\nEel,*/*", "x"),
    "giants": read_cards(b"Name,P/T,Text\nA,999999999/999999999,Double strike\nB,999999999/999999999,", "x"),
    "300": crowd(300),
    "too many": crowd(2001),
}


@pytest.mark.parametrize("cards", ODD.values(), ids=ODD)
def test_every_view_draws_and_stays_small(cards):
    bench = do(Workbench(cards), ("on_table",), ("study.on_weigh",))
    for view in bench.views:
        assert len(do(bench, ("study.on_tab", view)).html) < 300_000
        still = bench._repr_mimebundle_()[0]["text/html"]
        assert not re.search("<(button|input|select)", still)


def test_a_what_if_is_dropped_when_its_card_changes_under_it():
    bench = Workbench(read_cards(TINY, "tiny"), card="Bear").what_if(power=3)
    assert "From 2/2 to 3/2" in bench.html
    bench.override("Bear", toughness=3)
    assert "Overridden as 2/3" in bench.html


def test_each_of_several_files_is_answered_for():
    bench = tiny()
    for name, data in (("a.json", b"[{"), ("b.csv", b"Who,P/T\nEel,1/1"), ("c.csv", b"Name,P/T\nRay,1/1")):
        upload(bench, data, "add", name)
    assert all(words in text(bench) for words in ("a.json was not read", "In b.csv", "c.csv : 1 ready"))
    do(bench, ("loader.on_columns", {"name": "Who"}))
    assert "Eel" in bench.cards and "Ray" in bench.cards


def test_names_are_not_filled_in_from_the_invented_set_and_all_are_listed():
    names = ["Harbor Gull", *(f"Nobody {number}" for number in range(90))]
    bench = do(upload(Workbench(), "\n".join(names).encode()), ("study.on_tab", "cards"))
    assert len(bench.cards) == 0
    assert all(f"<td>{name}</td>" in bench.html for name in names)


def test_columns_can_be_changed_afterwards_and_overrides_stay():
    bench = upload(Workbench(), b"Name,P/T,Text,New\nEel,1/1,Flying,Reach")
    bench.override("Eel", power=3)
    do(bench, ("loader.on_change_columns", 0), ("loader.on_columns", {"text": "New"}))
    assert str(bench.cards["Eel"]) == "Eel 3/1 reach"


def test_sets_and_overrides_are_kept_and_undone():
    bench = upload(Workbench(), TINY)
    bench.override("Bear", text="Flying")
    again = Workbench()
    again.open_work(json.loads(json.dumps(bench.save_work())))
    again.repaint()
    assert (again.cards.name, again.cards.records()) == ("mine", bench.cards.records())
    assert str(again.cards["Bear"]) == "Bear 2/2 flying"
    assert str(do(bench, ("on_undo",)).cards["Bear"]) == "Bear 2/2"
    assert do(bench, ("on_undo",)).cards.name == "Saltmarsh"


def test_the_shown_set_can_be_observed_and_assigned():
    bench, seen = tiny(), []
    bench.observe(lambda change: seen.append(change.new.creature("Bear").power), "cards")
    bench.override("Bear", power=5)
    assert seen == [5]
    bench.cards = bench.cards.change("Bear", power=7)
    assert (seen[-1], "7/2" in bench.html) == (7, True)


def test_records_are_labelled_and_say_what_they_rest_on():
    bench = do(tiny(view="evasion"), ("study.on_weigh",), ("study.on_filter", "colors", "W"))
    assert bench.records()[0].items() >= {
        ("Weighted by rarity", True),
        ("Filters", "colors W"),
        ("can block it (%)", 100),
    }
    assert tiny(view="matrix").records()[1] == {"Attacker": "Bear", "Blocker": "Giant", "Result": "loses to"}


def test_sets_cards_matchups_and_rankings_draw_themselves():
    cards = read_cards(TINY, "Tiny")
    for thing in (cards, cards["Bear"], Matchups(cards.creatures), Ranking.of(cards)):
        assert "Bear" in thing._repr_html_() and "<button" not in thing._repr_html_()
    assert "needs a size" in cards["Ooze"]._repr_html_()


WORDY = b"""Name,Cost,Type,P/T,Text
Bear,1G,Creature,2/2,
Shade,2B,Creature,1/1,{B}: Shade gets +2/+2 until end of turn.
Riddle,1U,Creature,2/2,Riddle is very odd.
Surge,G,Instant,,Target creature gets +1/+1 until end of turn.
Flood,G,Instant,,Target creature gets +0/+3 until end of turn.
"""


def test_a_card_as_printed_and_at_its_best():
    bench = Workbench(read_cards(WORDY, "Wordy"), card="Shade")
    assert [(row[2], row[6]) for row in rows(bench) if row[1] == "Attacking"] == [
        ("loses to", "beats"),
        ("unsettled",) * 2,
    ]
    assert do(bench, ("view.on_best_fight", "Blocking", "Bear")).scenario.resolve().dead == ("a1",)
    assert "At its best" in text(bench) and "Bear dies" in text(bench)
    shade = next(row for row in do(bench, ("study.on_tab", "rankings")).records() if row["Name"] == "Shade")
    assert (shade["Score (%)"], shade["At its best (%)"], shade["Unsettled (%)"]) == (0, 100, 50)


def test_an_unsettled_fight_names_the_line_and_new_wording_settles_it():
    bench = do(Workbench(read_cards(WORDY, "Wordy"), card="Riddle"), ("study.on_fight", "", "Bear"))
    assert "Riddle is very odd.&#34; cannot be read" in bench.html
    bench.override("Riddle", text="Whenever Riddle attacks, it gets +0/+1 until end of turn.")
    assert rows(bench)[0][2:4] == ("beats", "Bear")


def test_a_what_if_gives_a_range_where_unread_text_hides_the_losses():
    cards = read_cards(b'Name,P/T,Text\nHen,2/2,"When Hen dies, frobnicate it."\nRunt,1/1,\nGiant,5/5,', "Three")
    assert "Survives 50% to 100% → 100%" in text(Workbench(cards, card="Hen").what_if(toughness=6))


def test_a_trick_beside_the_others():
    bench = Workbench(read_cards(WORDY, "Wordy"), view="tricks", card="surge")
    assert rows(bench) == [("Surge", "Shade", role, "Bear", "loses to", "trades with") for role in ROLES]
    assert "It flips 50% of 4 fights" in text(bench) and "8 fights are left out" in text(bench)
    assert do(bench, ("view.on_fight", "Attacking", "Shade", "Bear")).scenario.resolve().dead == ("a1", "b1")
    assert "casts Surge" in text(bench) and "Flood 1 mana" in text(bench)
    assert rows(do(bench, ("view.on_pick", "Flood")))[0][-1] == "bounces off"


def test_in_a_large_set_a_trick_is_shown_first_on_a_few_and_the_rest_follows(monkeypatch):
    for module in ("tricks", "bench"):
        monkeypatch.setattr(f"protocol.ui.workbench.{module}.SMALL_SET", 3)
    monkeypatch.setattr("protocol.cards.boosts.PANEL", 2)
    cards = read_cards(
        TINY.replace(b"Text", b"Text,Type") + b"Surge,G,C,,Target creature gets +1/+1 until end of turn.,Instant\n"
        b"Flood,U,C,,Target creature gets +0/+3 until end of turn.,Instant\n",
        "Tiny",
    )
    bench = Workbench(cards, view="tricks", card="Surge")
    assert "of 4 fights among 2 of the 4 creatures" in text(bench) and "Flood 1 mana" not in text(bench)
    assert "Flood 1 mana" in text(do(bench, ("on_go_on",)))
    few = rows(bench)
    assert "of 24 fights." in text(do(bench, ("view.on_whole_set",)))
    assert set(few) < set(rows(bench))
    bench.view.on_pick("Flood")
    counting = bench.view.on_whole_set()
    next(counting)
    assert "It flips" in bench.view.draw_so_far(True) and "among 2 of the 4" in bench.view.draw_so_far(True)


def test_a_trick_that_is_half_counted_says_so():
    bench = Workbench(read_cards(WORDY, "Wordy").change("Bear", power=4))
    tricks = bench.views["tricks"]
    next(tricks.try_it())
    assert "So far it flips" in tricks.draw_so_far(True)
    assert "It flips" in tricks.draw(True)


def test_a_slow_what_if_shows_the_change_at_once_and_no_stale_result(monkeypatch):
    monkeypatch.setattr("protocol.ui.panel.SLICE_SECONDS", -1)
    bench = Workbench(read_cards(b"Name,P/T\nNewt,1/7\nToad,2/7", "Two"), view="what if", card="Newt")
    token = re.search(r'data-action="(\w+)"[^>]*aria-label="More power"', bench.html)[1]
    bench._handle_custom_msg({"action": token, "given": [], "ticket": 1}, [])
    assert '<input value="2"' in bench.html and "Working out" in bench.html
    assert "Before" not in bench.html and "not finished" not in bench.html
    while "<progress" in bench.html:
        bench._handle_custom_msg({"ticket": 1}, [])
    assert "From 1/7 to 2/7: no matchups flip." in bench.html


def test_a_slow_tab_shows_progress_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr("protocol.ui.panel.SLICE_SECONDS", 0)
    bench = tiny()

    def click(label):
        token = re.search(f'data-action="(\\w+)"[^>]*>{label}<', bench.html)[1]
        bench._handle_custom_msg({"action": token, "given": [], "ticket": 1}, [])

    click("Matrix")
    assert "<progress" in bench.html and "<img" not in bench.html
    click("Cancel")
    assert "<progress" not in bench.html and "not finished" in bench.html
    assert "<img" in do(bench, ("on_go_on",)).html
