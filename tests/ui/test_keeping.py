"""The records by which work outlives a kernel, with a dictionary for a host."""

import json
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from protocol import Scenario
from protocol.referee import BlockQuestion, state_of
from protocol.ui import AttackPuzzle, BlockBuilder, BlockPuzzle, CombatTable, DamageSplitter, Replay, keeping

BOARD = Scenario(["Rhino 4/4 trample"], ["Bear 2/2", "Wall 0/4"], life=6)
GANG = BOARD.replace(blocks={"Bear": "Rhino", "Wall": "Rhino"})
PASTED = f"{state_of(BOARD).dumps()}\n{BlockQuestion.on(BOARD, prompt_id=9).prompt.dumps()}"
GAME = Path(__file__).parents[2] / "notebooks" / "game.log"
SAMPLE = Path(__file__).with_name("kept-work-v1.json")


def without_nulls(fields):
    """As JupyterLite saves them."""
    return {key: value for key, value in fields.items() if value is not None}


def run(make, saved, code="the code"):
    """A cell's widget in a new kernel. `saved` is the host's store, and follows it."""

    def store(message):
        if keep := json.loads(json.dumps(message.get("keep"), sort_keys=True), object_hook=without_nulls):
            saved[keep["name"]] = keep.get("record")

    keeping.resume("the cell before", "", {})
    keeping._latest.clear()
    widget = make()
    widget.send = store
    keeping.resume("cell", code, saved)
    return widget


def paste_and_block(table):
    table.act(table.on_paste, {"text": PASTED})
    table.act(table.answering.on_drop, "a1", "b2")


def upload_and_experiment(replay):
    log = CombatTable(GANG).play.engine().dumps().encode()
    replay.act(replay.on_upload, "mine.jsonl", log)
    replay.act(replay.on_experiment)
    replay.act(replay.table.on_drop, None, "b1")


WIDGETS = {
    "table": (lambda: CombatTable(BOARD), lambda table: table.act(table.edit.on_add, "blockers", {"text": "Elk 3/3"})),
    "prompt on a table": (lambda: CombatTable(BOARD), paste_and_block),
    "builder": (lambda: BlockBuilder(GANG), lambda builder: builder.act(builder.on_paste, {"text": PASTED})),
    "splitter": (lambda: DamageSplitter(GANG), lambda splitter: setattr(splitter, "split", {"Wall": 4})),
    "replay": (lambda: Replay(GAME), upload_and_experiment),
    "block puzzle": (lambda: BlockPuzzle(BOARD), lambda puzzle: puzzle.act(puzzle.on_drop, "a1", "b2")),
    "attack puzzle": (lambda: AttackPuzzle(BOARD), lambda puzzle: puzzle.act(puzzle.on_toggle, "a1")),
}


@pytest.mark.parametrize("name", WIDGETS)
def test_work_resumes_in_a_new_kernel_and_can_be_started_over(name):
    (make, work), saved = WIDGETS[name], {}
    first = run(make, saved)
    untouched = first.save_work()
    assert saved == {}
    work(first)
    second = run(make, saved)
    assert not second.notice
    assert second.save_work() == first.save_work() != untouched
    second.act(second.on_start_over)
    third = run(make, saved)
    assert third.save_work() == untouched
    third.act(third.on_undo)
    assert third.save_work() == first.save_work()


def test_the_saved_sample_opens():
    sample = json.loads(SAMPLE.read_bytes())
    opened = {name: run(make, sample[name]) for name, (make, _) in WIDGETS.items()}
    assert opened["table"].scenario.blockers[-1].name == "Elk"
    assert opened["prompt on a table"].answering.blocks == {"b2": "a1"}
    assert opened["builder"].response.prompt_id == 9
    assert opened["splitter"].split["b2"] == 4
    assert opened["replay"].scenario.blocks == {"b2": "a1"}
    assert opened["block puzzle"].blocks == {"b2": "a1"}
    assert opened["attack puzzle"].attackers == ["a1"]


@pytest.mark.parametrize("same_code", [False, True], ids=["its own cell changed", "a cell above changed"])
def test_new_code_wins_and_undo_brings_the_work_back_however_often_it_has_run(same_code):
    table = run(lambda: CombatTable(BOARD), saved := {})
    table.scenario = GANG
    for life in range(7, 40):
        table = run(lambda life=life: CombatTable(BOARD.replace(life=life)), saved, "the code" if same_code else "new")
        assert table.scenario == BOARD.replace(life=life)
    table.act(table.on_undo)
    assert table.scenario == GANG


def test_the_kernel_remembers_what_a_reloaded_page_had_not_saved_and_a_replaced_widget_has_no_say():
    old = run(lambda: CombatTable(BOARD), saved := {})
    old.scenario = GANG
    new = CombatTable(BOARD)
    keeping.resume("cell", "the code", {})
    assert new.scenario == GANG
    old.scenario = Scenario()
    assert saved["CombatTable 1"]["work"] == new.save_work()


@pytest.mark.parametrize("damage", [{"version": 2}, {"earlier": 1}, {"work": []}, {"work": {"scenario": {"life": 0}}}])
def test_a_record_that_cannot_be_opened_is_named_and_left_alone(damage):
    run(lambda: CombatTable(BOARD), saved := {}).scenario = GANG
    record = saved["CombatTable 1"] = saved["CombatTable 1"] | damage
    table = run(lambda: CombatTable(BOARD), saved)
    assert table.scenario == BOARD
    assert "cannot be opened" in table.notice and "fault in Combat Lab" not in table.notice
    table._receive(table, {"shown": True}, [])
    table.act(table.on_stage, "edit")
    assert saved["CombatTable 1"] == record


def test_undo_is_kept_only_so_far_back():
    table = run(lambda: CombatTable(BOARD), saved := {})
    for life in range(7, 40):
        table.scenario = BOARD.replace(life=life)
    assert len(saved["CombatTable 1"]["earlier"]) == keeping.KEPT_UNDO_STEPS


def test_a_tool_that_only_runs_a_notebook_sees_what_the_code_makes():
    code = f"from protocol import Scenario, ui\ntable = ui.CombatTable(Scenario.read({BOARD.to_json()}))"
    run(lambda: CombatTable(BOARD), saved := {}, code).scenario = GANG
    cells = [new_code_cell(code, metadata={"combatlab": saved}), new_code_cell("print(len(table.scenario.blocks))")]
    ran = NotebookClient(new_notebook(cells=cells), kernel_name="python3").execute()
    assert ran.cells[1].outputs[0].text == "0\n"


@pytest.mark.parametrize("path", sorted(GAME.parent.glob("*.ipynb")), ids=lambda path: path.name)
def test_our_notebooks_hold_nobodys_work(path):
    assert not any("combatlab" in cell["metadata"] for cell in json.loads(path.read_bytes())["cells"])
