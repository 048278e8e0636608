"""The workbench's figures and actions, without a browser."""

import re

import pytest

from protocol.cards import read_cards
from protocol.ui import Workbench
from tests.benchmarks.cards import crowd

VIEWS = ("one card", "what if", "magic size", "matrix", "evasion", "stalls", "cards")
TINY = b"""Name,Cost,Rarity,P/T,Text
Bear,1G,C,2/2,
Giant,3R,C,3/3,
Bird,1W,U,1/1,Flying
Spider,2G,R,1/3,"Reach
Whenever Spider blocks, it gets +1/+0."
Ooze,G,R,*/*,
"""


def do(bench, *actions):
    for action in actions:
        bench.act(*action)
        assert not bench.notice
    return bench


def text(bench):
    return " ".join(re.sub("<[^>]*>", " ", bench.html).split())


def rows(bench):
    return [tuple(row) for row in bench.table()][1:]


def tiny(**options):
    return Workbench(read_cards(TINY, "Tiny"), **options)


def test_one_card():
    bench = tiny(card="giant")
    assert [row[2:] for row in rows(bench) if row[1] == "Attacking"] == [
        *(("beats", name, "", "") for name in ("Bear", "Bird", "Spider")),
        ("dies only to both", "Bear", "Bear", 1),
        ("dies only to both", "Bear", "Bird", 2),
        ("dies only to both", "Bear", "Spider", 1),
    ]
    assert "it survives 25%" in bench.html  # Birds and Spiders alone: 4 of the 16 ordered pairs
    assert "4 creatures; 1 (25%) with unmodelled text that may matter in combat; 1 more waiting" in text(bench)


def test_what_if_flips_and_keeps():
    bench = do(tiny(view="what if", card="Bear"), ("do", "step", "power", 1))
    assert ("Bear", "Attacking", "Giant", "loses to", "trades with") in rows(bench)
    assert "From 2/2 to 3/2: 4 matchups flip." in text(bench)
    assert "Attacking Survives 67% Kills 33% → 100%" in text(bench)
    assert do(bench, ("fight", "", "Giant")).scenario.resolve().dead == ("a1", "b1")
    assert bench.cards.creature("Bear").power == 2
    do(bench, ("do", "toggle", "flying"), ("do", "keep"))
    assert (str(bench.cards["Bear"]), rows(bench)) == ("Bear 3/2 flying", [])
    assert str(do(bench, ("view", "cards"), ("do", "restore", "Bear")).cards["Bear"]) == "Bear 2/2"


@pytest.mark.parametrize("action", [("add", {"ability": "flyng"}), ("number", "power", "x"), ("step", "toughness", -2)])
def test_a_bad_edit_changes_nothing(action):
    bench = tiny(card="Bear").what_if(power=3)
    bench.act("do", *action)
    assert bench.notice and "fault" not in bench.notice
    assert str(bench.contender) == "Bear 3/2"


def test_magic_size_follows_filters_and_weights():
    def beats(bench):
        return next(row[3] for row in rows(bench) if row[:3] == ("Attacking", 2, 3))

    bench = tiny(view="magic size")
    assert beats(bench) == 50
    assert beats(do(bench, ("weigh",))) == round(100 * (5 + 3) / (5 + 5 + 3 + 0.875 / 2), 1)
    assert beats(do(bench, ("filter", "rarities", "uncommon"))) == 100
    assert "No creature passes" in text(do(bench, ("filter", "colors", "G")))


def test_evasion():
    bench = tiny(view="evasion")
    assert {("White", "Green", 1, 2, 50), ("White", "Red", 1, 1, 0), ("Mana value 2", "No dearer", 1, 2, 50)} < {
        *rows(bench)
    }
    assert ("Bird", "All", 1, 4, 25) in rows(do(bench, ("do", "choose", "measure", "blocks it and survives")))


def test_stalls_accumulate_and_start_again(monkeypatch):
    monkeypatch.setattr("protocol.ui.workbench.stalls._SECONDS_A_FRAME", 0)
    walls, ghosts = (
        read_cards(b"Name,P/T,Text\nX," + body, name)
        for name, body in (("Walls", b"1/4,"), ("Ghosts", b"1/1,Unblockable"))
    )
    bench, frames = Workbench(walls, ghosts), []
    bench.observe(lambda change: frames.append(change.new), "html")
    assert [row[3:5] for row in rows(bench.deal(5).deal(5))] == [(10, 10), (10, 0)]
    assert "Walls stalls more often" in text(bench)
    assert any("<progress" in frame for frame in frames) and "<progress" not in bench.html
    assert rows(do(bench, ("do", "seed", "7")))[0][3] == 0


def test_sizes_and_overrides_from_the_card_list():
    bench, sent = do(tiny(view="cards"), ("do", "size", "Ooze", {"size": "4/4"})), []
    bench.send = sent.append
    do(bench, ("do", "save"))
    again = do(tiny(view="cards"), ("do", "load", "o.json", sent[0]["text"].encode()))
    assert str(again.cards["Ooze"]) == "Ooze 4/4"


def upload(bench, data, purpose="open", name="mine.csv"):
    return do(bench, ("shelf", "upload", purpose, name, data))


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
    do(bench, ("shelf", "columns", {"name": "Who", "size": "Big", "text": "Does", "cost": ""}))
    assert ("saved as dates" in text(bench), bench.cards.name) == (True, "Saltmarsh")
    assert [str(card) for card in do(bench, ("shelf", "dates", "day-first")).cards] == ["Eel 2/3 flying"]


def test_what_an_upload_assumed_is_shown_until_dismissed():
    bench = upload(Workbench(), b"Name,P/T\nEel,1/1")
    assert "no column of rules text" in text(bench)
    assert "no column of rules text" not in text(do(bench, ("shelf", "cancel")))


def test_a_failed_upload_loses_nothing():
    bench = tiny()
    bench.act("shelf", "upload", "add", "bad.json", b'[{"name"')
    assert bench.notice.startswith("bad.json: not valid JSON")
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
    bench = do(Workbench(cards), ("table",), ("weigh",))
    for view in VIEWS:
        assert len(do(bench, ("view", view)).html) < 300_000
        still = bench._repr_mimebundle_()[0]["text/html"]
        assert not re.search("<(button|input|select)", still)


def test_a_what_if_is_dropped_when_its_card_changes_under_it():
    bench = Workbench(read_cards(TINY, "tiny"), card="Bear").what_if(power=3)
    assert "From 2/2 to 3/2" in bench.html
    bench.override("Bear", toughness=3)
    bench.repaint()
    assert "Overridden as 2/3" in bench.html
