"""Every kind of file but sheets. Every card here is invented."""

import gzip
import io
import json
import lzma
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import Scenario, Undecided
from protocol.cards import Card, Overrides, load_cards, read_cards, sample_set
from protocol.errors import BadInput


def scryfall(name, size="2/2", text="", **more):
    power, toughness = size.split("/")
    card = {"object": "card", "name": name, "layout": "normal", "type_line": "Creature — Eel", "cmc": 2.0}
    return (
        card | {"power": power, "toughness": toughness, "oracle_text": text, "colors": ["U"], "rarity": "rare"} | more
    )


def read(data):
    return read_cards(data if isinstance(data, bytes) else json.dumps(data).encode(), "test")


def lines(cards):
    return [str(card) for card in cards]


def zipped(files):
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


EEL, CRAB = scryfall("Éel's Kin", text="Flying"), scryfall("Crab", "0/4")
BOTH = ["Éel's Kin 2/2 flying", "Crab 0/4"]


@pytest.mark.parametrize(
    "data",
    [
        [EEL, CRAB, EEL],
        {"object": "list", "data": [EEL, CRAB]},
        [{"object": "list", "data": [EEL]}, {"object": "list", "data": [CRAB]}],
        f"{json.dumps(EEL)}\r\n{json.dumps(CRAB)}\r\n".encode(),
        gzip.compress(f"{json.dumps(EEL)}\n{json.dumps(CRAB)}".encode()),
        json.dumps([EEL, CRAB], indent=2, ensure_ascii=False).encode("utf-8-sig"),
        json.dumps([EEL, CRAB], ensure_ascii=False).encode("utf-16"),
        lzma.compress(json.dumps([EEL, CRAB]).encode()),
        zipped({"SLT.json": json.dumps([EEL, CRAB])}),
        {card["name"]: {key: card[key] for key in card if key != "name"} for card in (EEL, CRAB)},
    ],
    ids=["array", "list", "pages", "lines", "gzip", "bom", "utf-16", "xz", "zip", "keyed by name"],
)
def test_scryfall_in_each_wrapping(data):
    assert lines(read(data)) == BOTH


def test_one_card():
    card = read(EEL)["eel’s  KIN"]
    assert (card.mana_value, card.rarity, card.creature.colors, card.creature.subtypes) == (2, "rare", ("U",), ("Eel",))


def test_a_bulk_file_longer_than_the_buffer():
    assert len(read([scryfall(f"Eel {number}", text="x" * 997) for number in range(3000)])) == 3000


def test_only_the_front_face_counts():
    def faces(front, back, **top):
        front.pop("cmc", None)
        merged = {key: f"{front[key]} // {back[key]}" for key in ("name", "type_line")}
        return merged | {"layout": "transform", "keywords": ["Flying"], "cmc": 3, "card_faces": [front, back]} | top

    land, tale = {"name": "Cove", "type_line": "Land"}, {"name": "Dive", "type_line": "Instant — Adventure"}
    diver = {key: value for key, value in scryfall("Diver").items() if key != "colors"}
    parts = [{"component": "meld_result", "name": "Melded"}]
    cards = read(
        [
            faces(scryfall("Grub", "1/1"), scryfall("Moth", "3/3", "Flying", colors=["B"])),
            faces(land, scryfall("Cove Beast")),
            faces(diver, tale, layout="adventure", colors=["G"]),
            scryfall("Half", layout="meld", all_parts=parts),
            scryfall("Melded", layout="meld", all_parts=parts),
            scryfall("Spawn", layout="token", type_line="Token Creature — Eel"),
            scryfall("Skiff", type_line="Artifact — Vehicle"),
        ]
    )
    assert [(str(card), card.colors) for card in cards] == [("Grub 1/1", "U"), ("Diver 2/2", "G"), ("Half 2/2", "U")]
    assert cards["Grub // Moth"].mana_value == 3
    assert not cards.skipped


@pytest.mark.parametrize("size", ["*/*", "0/0", "1+*/2", "2/*", "3/0", "1.5/2", "+1/+1", "X/X"])
def test_a_card_without_a_plain_size_waits(size):
    cards = read([scryfall("Ooze", size, "Trample")])
    assert ([card.name for card in cards.skipped], len(cards)) == (["Ooze"], 0)
    with pytest.raises(BadInput, match="needs a size"):
        cards.creature("Ooze")
    assert lines(cards.change("ooze", power=3, toughness=3)) == ["Ooze 3/3 trample"]


def test_namesakes_that_differ_are_reported():
    cards = read([CRAB, scryfall("Crab", "5/5")])
    assert lines(cards) == ["Crab 0/4"]
    assert "share a name" in cards.notes[0]


@pytest.mark.parametrize("wrap", [lambda s: s, lambda s: {"meta": {}, "data": s}, lambda s: {"data": {"SLT": s}}])
def test_mtgjson(wrap):
    body = {"type": "Creature — Moth", "power": "1", "toughness": "2", "convertedManaCost": 4.0}
    rows = [
        body | {"name": "Grub // Moth", "faceName": "Moth", "side": "b", "text": "Flying"},
        body | {"name": "Grub // Moth", "faceName": "Grub", "side": "a"},
    ]
    cards = read(wrap({"name": "Salt", "type": "expansion", "cards": rows, "tokens": [body | {"name": "Egg"}]}))
    assert (lines(cards), cards["Grub"].mana_value) == (["Grub 1/2"], 4)


def test_older_mtgjson_has_no_sides():
    body = {"type": "Creature", "power": "1", "toughness": "2", "names": ["Grub", "Moth"], "layout": "flip"}
    assert lines(read({"SLT": {"cards": [body | {"name": "Moth"}, body | {"name": "Grub"}]}})) == ["Grub 1/2"]


def test_every_part_of_a_deck():
    deck = {"name": "Deck", "type": "Commander Deck", "commander": [EEL], "mainBoard": [], "sideBoard": [CRAB]}
    assert lines(read({"meta": {}, "data": deck})) == BOTH


def test_lists_of_abilities_stand_in_for_text():
    body = {"type": "Creature", "power": 1, "toughness": 1, "keywords": ["Flying"]}
    cards = [{"name": "Gull", "abilities": ["menace"]}, {"name": "Grub", "side": "a"}, {"name": "Eft", "text": ""}]
    assert lines(read([body | each for each in cards])) == ["Gull 1/1 flying, menace", "Grub 1/1", "Eft 1/1"]


def test_numbers_as_scripts_write_them():
    cards = read([EEL | {"power": 3.0, "toughness": 2, "cmc": "2.0"}, CRAB | {"power": None, "cmc": float("nan")}])
    assert (lines(cards), cards.cards[0].mana_value) == (["Éel's Kin 3/2 flying"], 2)
    assert cards["Crab"].waiting.endswith("?/4")


COCKATRICE = """<?xml version="1.0" encoding="UTF-8"?><cockatrice_carddatabase version="4"><cards>
<card><name>Eel</name><text>Flash&lt;br&gt;Eel can&#8217;t block.</text><set rarity="uncommon">S</set>
  <prop><type>Creature — Fish</type><pt>2/1</pt><manacost>1UB</manacost><side>front</side></prop></card>
<card><set><name>S</name></set><name>Old Crab</name>
  <type>Artifact Creature - Crab</type><pt>0/4</pt><color>G</color><color>W</color></card>
<card><name>Back</name><prop><type>Creature</type><pt>9/9</pt><side>back</side></prop></card>
<card><name>Old Back</name><type>Creature</type><pt>9/9</pt><related attach="attach">Old Crab</related></card>
<card><name>Moth</name><type>Creature</type><pt>9/9</pt><related>Cocoon</related></card>
<card><name>Cocoon</name><type>Artifact</type><manacost>2</manacost><related>Moth</related></card>
<card><name>Fry Token</name><type>Creature</type><pt>1/1</pt></card>
<card><name>Egg</name><token>1</token><prop><type>Creature</type><pt>0/1</pt></prop></card>
</cards></cockatrice_carddatabase>"""


def test_cockatrice():
    eel, crab = read(COCKATRICE.encode())
    assert (str(eel), eel.unmodelled, eel.colors, eel.mana_value) == ("Eel 2/1 can't block", ("Flash",), "UB", 3)
    assert (eel.rarity, crab.colors, crab.creature.types) == ("uncommon", "WG", ("Artifact",))


@pytest.mark.parametrize(
    "text",
    [
        "Harbor Gull\nOrla, Last Lighthouse\nNobody",
        "About\nName X\n\nDeck\n4 Harbor Gull (SLT) 12\n1 Orla, Last Lighthouse (SLT) 3a *F*\n\nSideboard\n2 Nobody",
        "# Birds\r\n2x harbor gull\r\nHarbor Gull x2\r\nSB: 1 [SLT] Orla, Last Lighthouse // Lamp\r\nNobody\r\n",
        'Name\nHarbor Gull\n"Orla, Last Lighthouse"\nNobody',
        'Count,Name,Tradelist Count\n1,Harbor Gull,0\n2,"Orla, Last Lighthouse",0\n1,Nobody,1',
        'Qty,Name\n1,Harbor Gull\n2,"Orla, Last Lighthouse"\n1,Nobody',
        "1\tHarbor Gull\n2\tOrla, Last Lighthouse\n1\tNobody",
        "[metadata]\nName=X\n[Main]\n1 Harbor Gull|SLT|1\n1 Orla, Last Lighthouse|SLT\n1 Nobody",
        "1. Harbor Gull\n- Orla, Last Lighthouse <foil>\n* Nobody",
        'Name,Rating,Picks\nHarbor Gull,4,3\n"Orla, Last Lighthouse",5,1\nNobody,1,2',
        "\n".join(
            f'"{name}","MONO_BLUE","CREATURE","2",' for name in ("Harbor Gull", "Orla, Last Lighthouse", "Nobody")
        ),
        '<Deck><Cards Name="Harbor Gull"/><Cards Name="Orla, Last Lighthouse"/><Cards Name="Nobody"/></Deck>',
        '["Harbor Gull", "Orla, Last Lighthouse", "Nobody"]',
    ],
)
def test_name_lists(text):
    cards = read(text.encode()).joined(sample_set())
    assert [card.name for card in cards] == ["Harbor Gull", "Orla, Last Lighthouse"]
    assert cards.not_found == ("Nobody",)


def test_a_cube_export_joins_its_source(tmp_path):
    cube = tmp_path / "cube.csv"
    rows = [
        "name,CMC,Type,Collector Number,maybeboard",
        "Crab,2,Creature - Eel,7,false",
        "Crab,2,Creature - Eel,7,true",
    ]
    cube.write_text("\n".join([*rows, "Lost,1,Creature - Elf,8,false", "Zap,1,Instant,9,false"]), encoding="utf-8")
    cards = load_cards(cube, sources=[read([EEL, CRAB])])
    assert lines(cards) == ["Crab 0/4"]
    assert [(card.name, "no card source" in card.waiting) for card in cards.skipped] == [("Lost", True)]
    assert (cards.listed, cards.not_found) == (("Lost",), ())


MSE_CARD = """card:
\tname: Fen Heron
\tcasting cost: 1U/B
\tsuper type: <word-list-type>Creature</word-list-type>
\tsub type: <word-list-race>Bird</word-list-race><soft> </soft>
\trule text:
\t\t<kw-a><nospellcheck>Flying</nospellcheck></kw-a>
\t\t<atom-cardname><nospellcheck>Fen Heron</nospellcheck></atom-cardname> can’t block.
\t\t<sym-auto>1U</sym-auto>: Scry 1.
\tpower: 2
\ttoughness: 1
\tname 2: Fen Roc
\trule text 2: Trample
"""
OLD_SET = f"\ufeffmse version: 0.3.8\ngame: magic\n{MSE_CARD}".replace("\n", "\r\n")
NEW_FOLDER = {
    "set": "mse_version: 2.0.2\ngame: magic\ninclude_file: card fen heron\n",
    "card fen heron": "mse_version: 2.0.2\n" + MSE_CARD.replace("g cost", "g_cost").replace("e text", "e_text"),
}
HERON = {"type": "Creature — Bird", "rarity": "common"}
HERON_TEXT = "Flying\nFen Heron can’t block.\n{1}{U}: Scry 1."
DRAFTED = HERON | {"name": "Fen Heron", "mana_cost": "{1}{U/B}", "power": 2, "toughness": 1, "oracle_text": HERON_TEXT}
EXPORTED = HERON | {"card_name": "Fen Heron", "cost": "{1}{U/B}", "pt": "2/1", "rules_text": f"[i]{HERON_TEXT}[/i]"}
HERONS = {
    "an old set": zipped({"set": OLD_SET, "image1": "?"}),
    "an old set's own file": OLD_SET.encode(),
    "a zipped folder": zipped({f"mine.mse-set/{name}": text for name, text in NEW_FOLDER.items()}),
    "its JSON export": json.dumps({"name": "Mine", "cards": [EXPORTED]}).encode("utf-8-sig"),
    "Draftmancer": f"[Settings]\n{{}}\n[CustomCards]\n[{json.dumps(DRAFTED)},]\n[Main(1)]\n2 Fen Heron".encode(),
}


@pytest.mark.parametrize("data", HERONS.values(), ids=HERONS)
def test_designers_files(data):
    [card] = read(data)
    assert (card.name, card.power, card.toughness, card.text) == ("Fen Heron", "2", "1", HERON_TEXT)
    assert (card.colors, card.mana_value, card.subtypes, card.rarity) == ("UB", 2, ("Bird",), "common")


def test_a_set_that_is_a_folder(tmp_path):
    (folder := tmp_path / "mine.mse-set").mkdir()
    with pytest.raises(BadInput, match='no Magic Set Editor file called "set"'):
        load_cards(folder)
    for name, text in NEW_FOLDER.items():
        (folder / name).write_text(text, encoding="utf-8")
    for path in (folder, folder / "set"):
        assert (load_cards(path).name, load_cards(path)["Fen Heron"].text) == ("mine", HERON_TEXT)


def test_json_objects_need_not_share_their_keys():
    cards = read(
        [
            {"name": "Shade", "mana_cost": "{1}{B}", "subtypes": ["Shade"], "pt": "2/2", "description": "Fear"},
            {"name": "Adder", "type": "Creature - Snake", "power": "1", "toughness": 1, "textbox": ["Deathtouch"]},
        ]
    )
    assert lines(cards) == ["Shade 2/2 fear", "Adder 1/1 deathtouch"]
    assert (cards["Shade"].colors, cards["Shade"].mana_value, cards["Shade"].subtypes) == ("B", 2, ("Shade",))


def test_a_picture_is_not_a_card():
    assert list(read([EEL, {"name": "Ray", "image_uris": {"en": "ray.png"}}]).entries) == ["eel's kin", "ray"]


def test_cockatrice_spoilers_and_adventures():
    cards = read(
        b"""<cockatrice_carddatabase version="4"><cards>
<card><name>Odo</name><prop><type>Creature</type><manacost>1G</manacost><cmc>2</cmc><pt>1/1</pt></prop></card>
<card><name>Wild Odo</name><prop><type>Creature</type><cmc>2</cmc><pt>7/7</pt></prop></card>
<card><name>Diver // Dive</name><text>Reach\n---\nFlying</text><prop><colors>UG</colors><cmc>3</cmc>
<type>Creature // Instant</type><manacost>1G // U</manacost><pt>2/2</pt></prop></card>
</cards></cockatrice_carddatabase>"""
    )
    assert [(str(card), card.colors) for card in cards] == [("Odo 1/1", "G"), ("Diver 2/2 reach", "G")]
    assert cards.left_out == (("Wild Odo", "a back face"),)


LAUGHS = b'<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><cards>&b;</cards>'


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no cards"),
        (b"[]", "no cards"),
        (json.dumps([EEL, CRAB]).encode()[:-1], "ends too soon"),
        (json.dumps([EEL, CRAB]).encode()[:-30], "not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"attackers": []}', "The columns are: attackers"),
        (b'{"object": "error", "details": "No."}', "error from Scryfall: No."),
        (b'["Eel", 5]', "should be an object or a name"),
        (b"mse version: 0.3.8\ngame: yugioh\n", 'for the game "yugioh"'),
        (b"mse version: 2.0.2\ninclude file: card eel\n", "zip its folder"),
        (b"mse version: 2.0.2\ninclude file: ../eel\n", "not one of its own files"),
        (b"[CustomCards]\n[{", "CustomCards. section is not valid JSON"),
        (zipped({"a.csv": "Eel", "b.csv": "Ray"}), "zip file of 2 files"),
        (LAUGHS, "entities"),
        (b"<cards>" * 1000, "nested too deeply"),
        (b"<cards><card>", "not valid XML"),
        (b"<html><body>", "starts with <html>"),
        (b"PK\x03\x04junk", "xlsx"),
        (b"\xd0\xcf\x11\xe0junk", "old or password-protected"),
        (gzip.compress(b"Eel\n" * 100)[:-9], "gzip file is cut off or damaged"),
        (bytes(range(128)), "not a card file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_refused(data, cause):
    with pytest.raises(BadInput, match=cause):
        read(data)


@pytest.mark.parametrize("start", [b"", b'["', b'["a",'])
def test_a_gzip_bomb_is_refused(monkeypatch, start):
    monkeypatch.setattr("protocol.archives.FREE_BYTES", 100_000)
    with pytest.raises(BadInput, match="expands more than 400 times"):
        read(gzip.compress(start + b" " * 5_000_000))


@pytest.mark.parametrize("limit", ["MAX_CARDS", "MAX_PRINTINGS"])
def test_too_many_cards(monkeypatch, limit):
    monkeypatch.setattr(f"protocol.cards.card_set.{limit}", 1)
    with pytest.raises(BadInput, match="too many cards"):
        read([EEL, CRAB])


KEYS = st.sampled_from([*EEL, "card_faces", "data", "cards", "side", "all_parts", "faceName"])
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["", "Creature", "meld", "3"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.dictionaries(KEYS, VALUES, max_size=3))
def test_a_damaged_card_is_read_or_refused(damage):
    try:
        cards = read([EEL | damage])
    except BadInput:
        return
    assert cards.basis.startswith(f"{len(cards)} creature")


def test_the_invented_set():
    cards = sample_set()
    assert (len(cards), [card.name for card in cards.skipped]) == (80, ["Mirror Shoal", "Spawning Polyp"])
    with pytest.raises(BadInput, match='did you mean "Harbor Gull"'):
        cards["Harbour Gul"]


def test_filters():
    cards = sample_set()
    assert [card.name for card in cards.where("C", ["rare"])] == ["Bronze Bollard"]
    assert {card.name for card in cards.where("ug", mana_values=[7])} == {"The Thing Below the Pier", "Grandmother Oak"}


@pytest.mark.parametrize(
    ("given", "meant"), [("uncommon", "uncommon"), (["Common"], "common"), (["C"], "common"), ("R", "rare")]
)
def test_a_rarity_as_people_write_it(given, meant):
    assert {card.rarity for card in sample_set().where(rarities=given)} == {meant}


def test_weights_follow_a_booster():
    rarities = ["common", "common", "rare", "special"]
    cards = read([scryfall(str(number), rarity=rarity) for number, rarity in enumerate(rarities)])
    assert cards.weights() == [5, 5, 0.875, 10.875 / 3]


def test_a_saved_overrides_file_still_opens(tmp_path):
    saved = Path(__file__).with_name("overrides-0.1.json")
    cards = sample_set().overridden(Overrides.load(saved))
    assert lines([cards["Mirror Shoal"], cards["Harbor Gull"]]) == ["Mirror Shoal 3/3", "Harbor Gull 1/2 reach"]
    assert cards.creature("Harbor Gull").colors == ("G",)
    assert "Nobody" in cards.notes[-1]
    cards.overrides.save(tmp_path / "again.json")
    assert lines(sample_set().overridden(Overrides.load(tmp_path / "again.json"))) == lines(cards)
    with pytest.raises(FileExistsError):
        cards.overrides.save(tmp_path / "again.json")
    assert lines([cards.as_printed()[name] for name in ("Mirror Shoal", "Harbor Gull")]) == [
        "Mirror Shoal 3/3",
        "Harbor Gull 1/2 flying",
    ]


def test_an_override_can_take_every_ability_away():
    assert sample_set().change("Harbor Gull", abilities=[]).creature("Harbor Gull").abilities == ()


def test_an_ability_that_shares_its_line_is_not_taken_away_in_name_only():
    cards = read([scryfall("Imp", text="Flying, ward—Pay 3 life.")])
    grounded = cards.overridden(Overrides.read({"overrides": {"Imp": {"abilities": ["reach"]}}}))
    assert Scenario([grounded.creature("Imp")], ["Bear 2/2"]).check({"Bear": "Imp"}).legal
    assert not Scenario([cards.creature("Imp")], ["Bear 2/2"]).check({"Bear": "Imp"}).legal
    assert cards.change("Imp", abilities=["flying", "reach"]).creature("Imp").abilities == ("reach",)


def test_text_travels_with_its_card():
    cards = read([scryfall("Wall", "0/1", "Reach\nPrevent all damage that would be dealt to Wall.")])
    assert Scenario(["Ogre 5/5"], [cards.creature("Wall")], blocks={"Wall": "Ogre"}).resolve().dead == ()
    odd = cards.change("Wall", text="Walls are very odd.").creature("Wall")
    with pytest.raises(Undecided, match="Walls are very odd"):
        Scenario(["Ogre 5/5"], [odd], blocks={"Wall": "Ogre"}).resolve()


def test_an_ability_is_not_given_twice():
    knight = read([scryfall("Knight", text="Flanking\nWhenever Knight attacks, you gain 1 life.")]).creature("Knight")
    assert (knight.abilities, knight.text) == (("flanking",), "Whenever Knight attacks, you gain 1 life.")


@pytest.mark.parametrize("size", [(3, 3), (5, 4), (1, 1)])
def test_an_overridden_size_is_the_one_on_the_battlefield(size):
    cards = read(
        [
            scryfall("Polyp", "0/0", "Polyp enters with two +1/+1 counters on it."),
            scryfall("Shoal", "*/*", "Shoal's power and toughness are each equal to the number of Fish you control."),
            scryfall("Ghoul", "*/*", "Ghoul's power and toughness are each equal to the number of moons in the sky."),
        ]
    )
    assert lines(cards) == ["Polyp 2/2"]
    for name in ("Polyp", "Shoal", "Ghoul"):
        creature = cards.change(name, power=size[0], toughness=size[1]).creature(name)
        fighter = Scenario([creature]).resolve().fighters["a1"]
        assert (fighter.power, fighter.toughness) == size


@pytest.mark.parametrize(
    "text",
    [
        "When this creature dies, it deals 2 damage to target creature.",
        "As long as your devotion to red is less than five, Newt isn't a creature.",
        "When this creature dies, return it to the battlefield under its owner's control.",
        "You may have this creature enter as a copy of any creature on the battlefield.",
        "Le Newt ne peut pas être bloqué.",
        "This creature enters with a shield counter on it.",
        "This token can't block.",
    ],
)
def test_text_that_matters_is_played_or_flagged(text):
    card = read([scryfall("Newt", text=text)])["Newt"]
    assert card.doubtful == bool(card.unmodelled)


def test_a_keywords_counters_come_and_go_with_it():
    text = "Modular 2\nCog enters with a shield counter on it."
    cog = Card("Cog", "Artifact Creature", "1", "1", text)
    assert cog.change(power=4).creature.counters == {"+1/+1": 2, "shield": 1}
    assert cog.change(abilities=[]).creature.counters == {"shield": 1}
    assert str(cog.change(abilities=["modular 3"])) == "Cog 4/4 modular 3"
    assert "needs a size" in Card("Cog", "Creature", "0", "0", text).change(abilities=[]).waiting
