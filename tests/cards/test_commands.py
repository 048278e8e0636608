import json
import re
from pathlib import Path

import pytest

from protocol.cli import main

SHEET = (
    'Name,Cost,Rarity,P/T,Text\n=Rhino,3G,C,4/4,"Trample\nWhen this enters, scry 1."\nOoze,G,R,*/*,\nBat,B,U,1/1,Flying'
)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {
        "set.csv": SHEET,
        "list.txt": "2 Bat\nNobody",
        "odd.csv": "Who,Stats\nEel,2-Mar",
        "broken.json": "[{",
        "bad.json": '{"overrides": {"Ooze": {"power": "big"}}}',
        "o.json": '{"overrides": {"Ooze": {"power": 5, "toughness": 5}}}',
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")

    def run(command):
        status, output = main(command.split()), capsys.readouterr()
        return status, [*map(json.loads, output.out.splitlines())] if "--json" in command else output.out + output.err

    return run


def test_cards_keeps_the_contract(run):
    status, [cards, missing, listed] = run("cards --json --source set.csv set.csv gone.csv list.txt")
    rhino = {
        "name": "=Rhino",
        "power": 4,
        "toughness": 4,
        "abilities": ["trample"],
        "unmodelled": ["When this enters, scry 1."],
    }
    assert rhino.items() <= cards["creatures"][0].items()
    assert cards["skipped"] == [{"name": "Ooze", "reason": "needs a size: it is printed as */*"}]
    assert (status, list(missing)) == (2, ["error"])
    assert ([each["name"] for each in listed["creatures"]], listed["notFound"]) == (["Bat"], ["Nobody"])


@pytest.mark.parametrize(
    ("command", "status", "told"),
    [
        ("cards set.csv", 0, "not modelled: When this enters"),
        ("cards --overrides o.json set.csv", 0, "Ooze 5/5"),
        ("cards list.txt", 2, "give a --source"),
        ("cards --column name=Who --dates month-first odd.csv", 0, "Eel 3/2"),
        ("cards --source broken.json list.txt", 2, "the source broken.json: line 1: cut off, or not valid JSON"),
        ("cards --overrides bad.json set.csv", 2, "the overrides bad.json"),
        ("cards --csv nowhere/out.csv set.csv", 2, "nowhere/out.csv"),
        ("matchups --csv set.csv --overwrite set.csv", 2, "one of the files that are being read"),
        ("matchups --report list.txt --overwrite --beside list.txt set.csv", 2, "one of the files that are being read"),
        ("matchups --beside list.txt set.csv", 2, "add --report"),
        ("matchups --report out.html --beside broken.json set.csv", 2, "the second set broken.json"),
        ("matchups --rank --color B set.csv", 0, "1 of 1  Bat"),
        ("matchups set.csv", 0, "2 creatures; 0 (0%) with unmodelled"),
        ("matchups --weighted set.csv", 0, "77%"),
        ("matchups --color B --rarity uncommon --mana-value 1 set.csv", 0, "1 creature;"),
        ("matchups --color W set.csv", 2, "no creatures to match up"),
        ("matchups --color purple set.csv", 2, "letters of WUBRGC"),
        ("matchups --together list.txt set.csv", 0, "list + set: 2 creatures"),
        ("matchups --csv out.csv list.txt set.csv", 2, "--together"),
    ],
)
def test_what_the_commands_say(run, command, status, told):
    actual, output = run(command)
    assert (actual, told in output) == (status, True), output


def test_the_matrix(run):
    _, [report] = run("matchups --json --csv out.csv set.csv")
    assert report["matrix"] == [["trades with", "beats"], ["slips past", "trades with"]]
    assert Path("out.csv").read_text(encoding="utf-8-sig").splitlines()[:2] == [
        "Attacker,'=Rhino,Bat",
        "'=Rhino,trades with,beats",
    ]
    assert run("matchups --csv out.csv set.csv")[0] == 2
    assert run("matchups --csv out.csv --overwrite set.csv")[0] == 0


def test_text_in_the_matrix(run):
    Path("wordy.csv").write_bytes(b"Name,P/T,Text\nShade,1/1,{B}: ~ gets +0/+1 until end of turn.\nOdd,1/1,It is odd.")
    _, [report] = run("matchups --json --csv out.csv wordy.csv")
    assert report["matrix"] == [["trades with", "unsettled"], ["unsettled", "unsettled"]]
    assert report["atBest"] == {"Shade": {"attacking": ["beats", "unsettled"], "blocking": ["beats", "unsettled"]}}
    assert "Shade,trades with,unsettled" in Path("out.csv").read_text(encoding="utf-8")
    assert "at its best" in run("matchups wordy.csv")[1]


def test_every_row_is_in_the_json_and_in_the_csv(run):
    Path("more.csv").write_bytes(
        b"Name,Type,P/T\nEel,Creature,1/1\nEel,Creature,1/1\nZap,Instant,\nEgg,Token Creature,0/1"
    )
    _, [report] = run("cards --json --csv out.csv more.csv")
    assert report["leftOut"] == [
        {"name": "Zap", "reason": "not a creature: Instant"},
        {"name": "Eel", "reason": "it repeats another row"},
        {"name": "Egg", "reason": "a token"},
    ]
    assert len(Path("out.csv").read_text(encoding="utf-8").splitlines()) == 5


def test_the_report_stands_alone(run):
    Path("other.csv").write_bytes(b"Name,Cost,P/T,Text\n<script>Eel,U,1/1,\nCrab,U,0/4,")
    assert run("matchups --report out.html --beside other.csv set.csv")[0] == 0
    page = Path("out.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("set and other", "=Rhino", "&lt;script&gt;Eel", "of 200 boards stall"))
    assert not re.search(r"<(script|link|button|input|select)|(src|href)=\"(?!data:)|url\(", page)
