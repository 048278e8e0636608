import json
import subprocess
import sys
from numbers import Integral
from pathlib import Path

import pytest

from protocol import BadInput, Creature, Scenario, Trick, Unsettled
from protocol.cli import main
from protocol.text.keywords import ABILITIES, find_ability

SAVED = Path(__file__).with_name("scenario-v1.json")


def test_a_saved_scenario_opens_whole():
    scenario = Scenario.load(SAVED)
    assert scenario.to_json() == json.loads(SAVED.read_bytes())
    expected = {"dead": ["b1"], "life": {"north": 17, "south": 5}, "poison": 2, "counters": {"pw1": 2}, "winner": None}
    assert scenario.resolve().to_json() == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "a.json").write_text(SAVED.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert Scenario.load(tmp_path / "a.json") == Scenario.load(SAVED)


@pytest.mark.parametrize(
    "line",
    [
        "Old Rhino 4/4 green, double strike, can't block",
        " Old Rhino, 4 / 4: Green; Double  Strike; Can’t block. ",
        "Old Rhino 4/4 green and double strike, and, can't block",
        "Old Rhino +4/+4, double strike,, GREEN, can't block,",
    ],
)
def test_shorthand_as_people_type_it(line):
    expected = Creature(name="Old Rhino", power=4, toughness=4, colors="G", abilities=("double strike", "can't block"))
    assert Creature.read(line) == expected


def test_default_ids_step_round_given_ones():
    board = Scenario(["1/1", {"id": "a1", "power": 2, "toughness": 2}], ["1/1", "2/2"])
    assert list(board.creatures) == ["a2", "a1", "b1", "b2"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "should be an object"),
        ({"atackers": []}, 'did you mean "attackers"'),
        (
            {"attackers": [{"power": 1, "tuffness": 1}]},
            r'attackers\[0\]: unknown key "tuffness"; did you mean "toughness"',
        ),
        ({"attackers": ["2/2 flyng"]}, 'did you mean "flying"'),
        ({"attackers": ["2/2 bushdo 7"]}, 'did you mean "bushido 7"'),
        ({"attackers": ["2/2 protection from blu"]}, 'did you mean "protection from blue"'),
        ({"attackers": ["2/2 protection from tokens"]}, "unknown ability"),
        ({"attackers": ["2/2 banding"]}, "banding is an ability that we do not play"),
        ({"attackers": ["2/2 quxotic"]}, "the nearest known one is"),
        ({"attackers": ["Bear"]}, "no power/toughness"),
        ({"attackers": ["2/0"]}, "a1 has no toughness"),
        ({"attackers": ["2/-1"]}, r"attackers\[0\].toughness: should be at least 0"),
        ({"attackers": [{"power": "2", "toughness": 2}]}, "valid integer"),
        ({"attackers": [{"power": True, "toughness": 2}]}, "valid integer"),
        ({"attackers": [{"power": 2, "toughness": 2, "colors": ["gren"]}]}, 'did you mean "green"'),
        ({"attackers": [{"power": 2, "toughness": 2, "attacking": "pw"}]}, "unknown target"),
        ({"attackers": ["1/1"] * 501}, "at most 500"),
        ({"blockers": [{"power": 2, "toughness": 2, "damage": 2}]}, "already has lethal damage"),
        ({"blockers": [{"id": "player-1", "power": 2, "toughness": 2}]}, "used 2 times"),
        ({"defendingPlayer": {"lands": ["Iland"]}}, 'did you mean "Island"'),
        ({"attackers": ["1/1"], "blockers": ["Bear 2/2"], "blocks": {"Baer": "a1"}}, 'did you mean "Bear"'),
        ({"attackers": ["1/1"], "blockers": ["Bear 2/2"] * 2, "blocks": {"Bear": "a1"}}, "could be b1 or b2"),
        ({"attackers": ["1/1"], "blockers": ["Bear 2/2"], "blocks": {"Bear": "a1", "b1": "a1"}}, "listed twice"),
        ({"splits": {"first_strike": {}}}, 'did you mean "firstStrike"'),
        ({"tricks": [{"target": "player-1", "damage": 1}]}, "not a player"),
    ],
)
def test_bad_scenarios_name_the_cause(data, message):
    with pytest.raises(BadInput, match=message):
        Scenario.read(data)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" ", "it is empty"),
        (b'{"blocks": {"b1": "a1", "b1": "a2"}}', '"b1" appears twice'),
        (b'{"attackers": ["L\xe9a 2/2"]}', "save the file as UTF-8"),
        (b"[" * 200_000, "nested too deeply"),
        (b" " * 4_000_001, "the limit is 4 MB"),
    ],
    ids=["empty", "repeat", "cp1252", "deep", "large"],
)
def test_an_unreadable_file_gets_its_line_and_the_others_still_run(tmp_path, capsys, content, message):
    (tmp_path / "bad.json").write_bytes(content)
    assert main(["resolve", "--json", str(tmp_path / "bad.json"), str(tmp_path / "missing.json"), str(SAVED)]) == 2
    bad, missing, good = map(json.loads, capsys.readouterr().out.splitlines())
    assert message in bad["error"]
    assert "missing.json" in missing["error"]
    assert good["legal"]


def test_readable_output_keeps_names_as_text(tmp_path, capsys):
    Scenario(["Imp\x1b[2J 1/1 flying"], ["Bear 2/2"], blocks={"b1": "a1"}).save(tmp_path / "a.json")
    assert main(["resolve", str(tmp_path / "a.json")]) == 1
    assert "Bear can't block Imp\\x1b[2J" in capsys.readouterr().out


def test_saving_never_overwrites_unasked(tmp_path):
    first, second, path = Scenario(["1/1"]), Scenario(["Léa 2/2"]), tmp_path / "a.json"
    first.save(path)
    with pytest.raises(FileExistsError):
        second.save(path)
    assert Scenario.load(path) == first
    second.save(path, overwrite=True)
    assert Scenario.load(path) == second
    assert list(tmp_path.iterdir()) == [path]


def test_what_is_cached_does_not_leak_into_copies_or_comparisons():
    one, other = (Scenario(["2/2"], ["1/1"]) for _ in range(2))
    assert one.legal_blocks.count() == other.legal_blocks.count() == 2
    assert one == other
    assert one.model_copy(update={"blockers": ()}).legal_blocks.count() == 1


def test_each_example_phrase_reads_as_its_own_row():
    assert all(find_ability(example).ability is ability for ability in ABILITIES for example in ability.examples)


def test_importing_the_package_loads_no_widget_code():
    loaded = subprocess.check_output([sys.executable, "-c", "import protocol, sys; print(*sys.modules)"], text=True)
    assert not {"anywidget", "ipywidgets", "IPython", "markupsafe", "protocol.ui"} & set(loaded.split())


def test_a_permanent_may_be_attacked_by_name():
    def board(target):
        sage = {"id": "p1", "name": "Sage", "kind": "planeswalker", "counters": 5}
        return Scenario([{"power": 2, "toughness": 2, "attacking": target}], permanents=[sage])

    assert board("sage") == board("p1") and board("Sage").resolve().counters == {"p1": 3}
    with pytest.raises(BadInput, match='did you mean "Sage"'):
        board("Sagge")


def test_names_mean_the_same_everywhere():
    board = Scenario(["Rhino 4/4 trample"], ["Bear 2/2"], blocks={"bear": "RHINO"})
    assert board.legal_blocks.check({"Bear": "Rhino"}).legal
    assert board.legal_splits("Rhino").check({"Bear": 4}).legal
    assert {"Bear": 2, "the defending player": 2} in board.legal_splits("Rhino")
    for check in (board.legal_blocks.check, board.check):
        with pytest.raises(BadInput, match='did you mean "Bear"'):
            check({"Baer": "Rhino"})


def test_an_exact_name_beats_an_id_in_another_case():
    assert Scenario(["Ram 3/3"], ["B0 2/2", "B1 2/2"], blocks={"B1": "Ram"}).blocks == {"b2": "a1"}


def test_models_can_be_built_directly():
    assert Creature("Bear 2/2 trample", tapped=True) == Creature.read("Bear 2/2 trample, tapped")
    with pytest.raises(BadInput, match='did you mean "flying"'):
        Creature(abilities="flyng", power=1, toughness=1)
    with pytest.raises(BadInput, match="needs one `target`, or else `text`"):
        Trick(power=1)


def test_any_whole_number_type_will_do():
    class Wide:
        def __int__(self):
            return 3

    Integral.register(Wide)  # as numpy's are
    assert Creature(power=Wide(), toughness=Wide()) == Creature("3/3")


def test_negative_values_and_the_old_order_survive_saving():
    saved = {"attackers": [{"id": "a1", "power": -1, "toughness": 2, "value": -5}], "blockers": [], "rules": "ordered"}
    assert Scenario.read(saved).to_json() == saved


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"attackers": [{"power": 1, "toughness": 1, "text": "x" * 5001}]}, "at most 5000"),
        ({"attackingPlayer": {"others": [{"power": 1}]}}, "both a power and a toughness"),
        ({"attackingPlayer": {"others": [{"attachedTo": "Nobody"}]}}, 'unknown id or name "Nobody"'),
        ({"attackingPlayer": {"others": [{}] * 501}}, "at most 500"),
        ({"attackers": ["1/1"], "choices": {"a1": {"target": ["a1"]}}}, 'did you mean "targets"'),
        ({"attackers": [{"power": 1, "toughness": 1, "counters": {"Oil": 1, "oil": 2}}]}, "listed twice"),
        ({"attackers": [{"power": 1, "toughness": 1, "counters": {"1/1": 1}}]}, 'unknown counter "1/1"'),
        ({"attackers": [{"power": 1, "toughness": 1, "counters": {"flyng": 1}}]}, 'did you mean "flying"'),
        ({"tricks": [{"text": "Draw a card."}]}, "needs `by`"),
        ({"attackers": ["1/1"], "tricks": [{"text": "Draw a card.", "by": "a1"}]}, "`by` is a player"),
        ({"attackers": ["1/1"], "tricks": [{"target": "a1", "when": "later"}]}, "beforeBlocks"),
    ],
)
def test_bad_cards_as_printed_name_the_cause(data, message):
    with pytest.raises(BadInput, match=message):
        Scenario.read(data)


@pytest.mark.parametrize("kind", ["+1/+1", "+1 / +1", " +1/+1 Counters", "P1P1"])
def test_counters_as_people_write_them(kind):
    assert Creature("0/0", counters={kind: 2, "Oil": 1, "+1/+0": 1}).counters == {"+1/+1": 2, "oil": 1, "+1/+0": 1}


def test_only_text_can_keep_a_player_without_life_in_the_game():
    with pytest.raises(BadInput, match="life should be at least 1"):
        Scenario(["1/1"], life=0)
    with pytest.raises(BadInput, match="ten poison"):
        Scenario(["1/1"], defending_player={"poison": 10})
    with pytest.raises(Unsettled, match="outlast"):
        Scenario(["1/1"], [Creature("0/4", text="You outlast every defeat.")], life=-3).resolve()
    assert Scenario(["1/1"], [Creature("0/4", text="Reach")], life=0).resolve().winner == "player-0"
