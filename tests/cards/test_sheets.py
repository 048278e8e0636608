"""Sheets as people type them and spreadsheets save them."""

import io
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook

from protocol.cards import UnclearColumns, read_cards
from protocol.cards.export import to_csv
from protocol.cards.fields import read_colors, read_cost, read_size
from protocol.errors import BadInput

CLEAN = (
    'Name,Type,P/T,Text\nÉel,Creature — Fish,3/2,"Flying\nÉel can’t block."\nZap,Instant,,Flying\nCrab,Creature,0/4,\n'
)
TEXT = '"Flying\nÉel can’t block."'
EXPECTED = ["Éel 3/2 flying, can't block", "Crab 0/4"]


def read(data, **options):
    return read_cards(data.encode() if isinstance(data, str) else data, "test", **options)


def lines(cards):
    return [str(card) for card in cards]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


SAME = {
    "clean": CLEAN,
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "windows-1252": CLEAN.encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "My set, draft 3\n\nName:,Saltmarsh\n,,,\n" + CLEAN.replace("Zap", ",,,\nBlue commons\nZap"),
    "repeated header": CLEAN.replace("Zap", "Name,Type,P/T,Text\nZap"),
    "desc and helpers": f"#,,CARD NAME,Pow,Tou,Desc,,P+T\n1,,Éel,3.0,2.0,{TEXT},x,5\n2,,Crab, 0, 4,,,4\n3,,Zap,-,-,,,",
    "three type columns": "name,supertype,cardtype,subtype,power,toughness,rulestext\n"
    f"Éel,,creature,Fish,3,2,{TEXT}\n"
    "Egg,Token,Creature,,0,1,\nSkiff,,Artifact,Vehicle,3,3,\nCrab,Legendary,Creature,,0,4,",
    "flavor first": f"Name,Description,Rules Text,Power/Toughness\nÉel,Trample,{TEXT},3 / 2\nCrab,Fear,,'0/4",
    "keywords apart": "Name,P/T,Text,Keywords\nÉel,3/2,~ can't block.,Flying\nCrab,0/4,{1}: It gains reach.,Reach",
    "two faces": "Name,Type,P/T,Text\nÉel // Ray,Creature // Creature,3/2 // 5/5,Flying. ~ can't block. // Trample\n"
    "Cove // Beast,Land // Creature,4/4,\nCrab,Creature,0/4,",
    "size under power": f"Name,Power,Text\nÉel,3/2,{TEXT}\nCrab,0/4,",
    "total": CLEAN + "Total,,3/6,\nEgg Token,Creature,0/1,\nGills,Enchant creature,+1/+1,",
    "odd digits": f"Name,Power,Toughness,Text\nÉel,3.00E+00,２,{TEXT}\nCrab,0,4,",
    "bars": "Name,P/T,Text\nÉel,3/2,Flying | ~ can't block\nCrab,0/4,",
    "numbered text": "Name,P/T,Rules 1,Rules 2\nÉel,3/2,Flying,~ can't block.\nCrab,0/4,,",
    "a second face's columns": f"Name,P/T,Text,Name 2,P/T 2,Text 2\nÉel,3/2,{TEXT},Ray,5/5,Trample\nCrab,0/4",
    "both faces' keywords": f"Name,P/T,Text,Keywords\nÉel,3/2,{TEXT},['Flying']\nCrab // Ray,0/4,,Trample",
    "front and back": f"Text (Back),Front Name,P/T (Front),Text (Front)\nFear,Éel,3/2,{TEXT}\n,Crab,0/4",
    "back columns": f"Name,P/T,Text,Back P/T,Back Text\nÉel,3/2,{TEXT},5/5,Trample\nCrab,0/4",
    "evasion apart": f"Name,P/T,Text,Evasion\nÉel,3/2,,{TEXT}\nCrab,0/4",
    "evasion as a tick": f"Name,P/T,Text,Evasion\nÉel,3/2,{TEXT},Yes\nCrab,0/4,,No",
    "ticks": "Name,P/T,Flying,Trample?,Text\nÉel,3/2,x,FALSE,~ can't block.\nCrab,0/4,,0",
    "text over two rows": "Name,P/T,Text\nÉel,3/2,Flying\n,,~ can't block.\nCrab,0/4",
    "commas without quotes": "Name,P/T,Text\nÉel,3/2,Flying, can't block\nCrab,0/4,",
    "space after a quote": CLEAN.replace('."\n', '." \n'),
    "date as typed": CLEAN.replace("3/2", "3/2/2026"),
}


@pytest.mark.parametrize("data", SAME.values(), ids=SAME)
def test_the_same_cards(data):
    cards = read(data)
    assert (lines(cards), cards.skipped, cards.not_found) == (EXPECTED, (), ())
    assert not cards["Éel"].unmodelled


@pytest.mark.parametrize(
    ("text", "problem", "columns"),
    [
        ("Wer,P/T,Text\nEel,3/2,Flying", "card's name", {"name": "wer"}),
        (
            "Wer,Kraft,Leben,Was\nEel,3,2,Flying",
            "card's name",
            {"name": "Wer", "power": "Kraft", "toughness": "Leben", "text": "Was"},
        ),
        (
            "Name,Type,Hit,Life,Text\nEel,Creature,3,2,Flying",
            "power and toughness",
            {"power": "Hit", "toughness": "Life"},
        ),
        ("Name,Power,Life,Text\nEel,3,2,Flying", "toughness", {"toughness": "Life"}),
        ("Name,P/T,Does\nEel,3/2,Flying", '"Does" holds abilities', {"text": "Does"}),
        ("Name,P/T,Description,\nEel,3/2,Slimy.,Flying", '"column D" holds abilities', {"text": "column D"}),
        ("Name,P/T,P/T,Text\nEel,1/1,3/2,Flying", "both headed", {"size": "column C"}),
    ],
)
def test_unclear_columns_are_named_and_can_be_mapped(text, problem, columns):
    with pytest.raises(UnclearColumns, match=problem) as raised:
        read(text)
    assert len(raised.value.layout.labels) == text.partition("\n")[0].count(",") + 1
    assert lines(read(text, columns=columns)) == ["Eel 3/2 flying"]


def test_a_misspelt_mapping():
    with pytest.raises(BadInput, match='unknown column "Txet"; did you mean "Text"'):
        read(CLEAN, columns={"text": "Txet"})


@pytest.mark.parametrize("below", ["", '"Reach"'])
def test_an_open_quote_does_not_swallow_cards(below):
    with pytest.raises(BadInput, match="line 2 opens a quotation mark"):
        read(f'Name,P/T,Text\nEel,3/2,"Flying\nCrab,0/4,{below}\n')


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("Egg,,Creature,0/1,TRUE", "a token"),
        ("Egg,,Creature,0/1,,Token", "a token"),
        ("Egg (token),,Creature,0/1", "a token"),
        ("Tokens:\nEgg,,Creature,0/1", "a token"),
        ("Egg,,Creature,0/1,,,Transform back", "a back face"),
        ("Egg,,Creature,0/1,,,,Nightbound", "a back face"),
        ("Egg,2,Artifact Creture,0/1", "not a creature: Artifact Creture"),
    ],
)
def test_rows_that_are_left_out_are_named(rows, reason):
    cards = read(f"Name,Cost,Type,P/T,Token?,Kind,Layout,Text\nHen,1W,Creature,1/1,TRUE,Token\n{rows}")
    assert lines(cards) == ["Hen 1/1"]
    assert [row.reason for row in cards.left_out if row.name.startswith("Egg")] == [reason]


@pytest.mark.parametrize(
    ("columns", "rows", "abilities", "noted"),
    [
        ("Keywords,Text", "Flying,Your Birds with flying get +0/+1.", ("flying",), False),
        ("Keywords,Text", "Reach,You may breach a wall.", ("reach",), False),
        ("Ability 1,Ability 2", "Your Birds have flying.,Flying", ("flying",), False),
        ("Keywords,Text", "Flying,{1}: Hen gains flying.", (), True),
        ("Keywords,Text", "Flying,Your Birds have flying.\nGull,1/1,Flying,Flying", (), True),  # tags
        ("Keywords,Text", '"Flying, Transform",{1}: Transform Hen.', (), True),
        ("Notes,Text", "Flying,Trample", ("trample",), True),
    ],
)
def test_an_ability_beside_the_text_is_given_or_noted(columns, rows, abilities, noted):
    cards = read(f"Name,P/T,{columns}\nHen,1/1,{rows}")
    assert cards["Hen"].abilities == abilities
    assert any(note.endswith("were not given to Hen.") for note in cards.notes) == noted


@pytest.mark.parametrize(
    ("text", "abilities", "unread"),
    [
        ("Can't block", ("can't block",), False),
        ("Flying / Reach; can't block alone.", ("flying", "reach", "can't block alone"), False),
        ("Flying, tidecall 2, trample", ("flying", "trample"), True),
        ("Flying, as long as the moon is up", (), True),
    ],
)
def test_abilities_as_a_sheet_lists_them(text, abilities, unread):
    hen = read(f'Name,P/T,Text\nHen,1/1,"{text}"')["Hen"]
    assert (hen.abilities, hen.creature.abilities, hen.doubtful) == (abilities, abilities, unread)


def test_a_sheet_with_no_header_keeps_its_first_card():
    text = "Eel,Creature,3/2\nCrab,Creature,0/4"
    with pytest.raises(UnclearColumns, match="column A, column B, column C"):
        read(text)
    assert lines(read(text, columns={"name": "column A", "size": "column C"})) == ["Eel 3/2", "Crab 0/4"]


def test_valid_utf8_is_never_taken_for_another_encoding():
    name = "焚调甘扣" * 4
    assert lines(read(f"Name,P/T\n{name},1/1\n" + "Crab,0/4\n" * 14)) == [f"{name} 1/1", "Crab 0/4"]


def test_creatures_that_lack_something_are_kept():
    cards = read("Name,Type,P/T\nEel,Creature,\n,Creature,1/1\nCrab,Crab,0/4\nRay,Creature,45353")
    assert lines(cards) == ["Unnamed 1 1/1", "Crab 0/4"]
    assert [card.name for card in cards.skipped] == ["Eel", "Ray"]
    assert len(cards.notes) == 3


@pytest.mark.parametrize("cell", ["2-Mar", "02-Mar", "Mar-02", "2026-03-02", "2026-03-02 00:00:00", "March 2"])
def test_a_size_saved_as_a_date_is_not_guessed(cell):
    text = f"Name,P/T\nEel,{cell}\nCrab,4-Apr"
    assert lines(read(text)) == ["Crab 4/4"]
    assert "3/2 month first or 2/3 day first" in read(text)["Eel"].waiting
    assert read_size(cell, "month-first")[:2] == ("3", "2")
    assert lines(read(text, dates="day-first")) == ["Eel 2/3", "Crab 4/4"]


@pytest.mark.parametrize(("shown_as", "expected"), [("m/d", ["Eel 3/2"]), ("dd/mm", ["Eel 2/3"]), ("d-mmm", [])])
def test_a_date_in_a_workbook(shown_as, expected):
    book = workbook(Cards=[["Name", "P/T"], ["Eel", datetime(2026, 3, 2)]])
    book["Cards"]["B2"].number_format = shown_as
    assert lines(read(saved(book))) == expected


def test_a_workbook_of_several_sheets():
    header = ["Name", "Power", "Toughness", "Text"]
    book = workbook(
        Notes=[["To do"], ["Playtest"]],
        Blue=[["Blue cards"], [], header, ["Éel", 3, 2.0, "Flying\nÉel can’t block."]],
        Artists=[["Name", "Color"], ["Someone", "Blue"]],
        Green=[header, ["Crab", 0, 4]],
        Tokens=[header, ["Egg", 0, 1]],
        Cut=[header, ["Ray", 1, 1]],
    )
    book["Cut"].sheet_state = "hidden"
    cards = read(saved(book))
    assert (lines(cards), cards.not_found) == (EXPECTED, ())
    assert all(title in " ".join(cards.notes) for title in book.sheetnames)
    assert lines(read(saved(book), sheet="Green")) == ["Crab 0/4"]


def test_a_workbook_of_names():
    assert read(saved(workbook(List=[["Eel"], ["2 Crab"]]))).not_found == ("Eel", "Crab")


def test_a_sheet_that_spans_too_much_is_refused():
    book = workbook(Cards=[["Name", "P/T"]])
    for row in range(2, 2000):
        book["Cards"].cell(row, 16384, "x")
    with pytest.raises(BadInput, match="spans too many cells"):
        read(saved(book))
    with pytest.raises(BadInput, match="1,100,000 lines"):
        read("Eel\n" * 1_200_000)


def test_a_zip_bomb_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(51_000_000))
    with pytest.raises(BadInput, match="unpack to 50 MB"):
        read(file.getvalue())


@pytest.mark.parametrize(
    ("cost", "expected"),
    [
        ("{2}{W/U}{W/U}", ("WU", 4)),
        ("3w", ("W", 4)),
        ("XRr", ("R", 2)),
        ("10", ("", 10)),
        ("2.0", ("", 2)),
        ("1(g/w)", ("WG", 2)),
        ("{2/B}{G/P}", ("BG", 3)),
        ("1U // 4R", ("U", 2)),
        ("none", ("", None)),
        ("", ("", None)),
    ],
)
def test_costs(cost, expected):
    assert read_cost(cost) == expected


@pytest.mark.parametrize(("cell", "colors"), [("Blue", "U"), ("g/w", "WG"), ("Black and Red", "BR"), ("Gold", "")])
def test_colors(cell, colors):
    assert read_colors(cell) == colors


def test_exported_text_stays_text():
    assert to_csv([["=1+1", " @a", "+b", "-c", "a=b", -2]]) == "\ufeff'=1+1,' @a,'+b,'-c,a=b,-2\r\n"
