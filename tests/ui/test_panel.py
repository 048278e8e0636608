"""What every widget has: a result that is a trait, and long actions that can be cancelled."""

import pytest
from ipywidgets import Label, dlink, link

from protocol import BadInput, Scenario
from protocol.ui import BlockBuilder, CombatTable, DamageSplitter, panel
from protocol.ui.actions import Progress, action, button
from protocol.ui.markup import join

BOARD = Scenario(["Rhino 4/4 trample"], ["Bear 2/2", "Wall 0/4"])
GANG = BOARD.replace(blocks={"Bear": "Rhino", "Wall": "Rhino"})


def test_linked_tables_follow_each_other_through_clicks_and_undo():
    one, other = CombatTable(BOARD), CombatTable()
    link((one, "scenario"), (other, "scenario"))
    other.act(other.on_drop, "a1", "b1")
    assert one.scenario.blocks == {"b1": "a1"} and "blocks Rhino" in one.html
    one.act(one.on_undo)
    assert other.scenario == BOARD and "blocks Rhino" not in other.html
    assert not one.notice and not other.notice


def test_a_result_drives_another_widget():
    builder, splitter, label = BlockBuilder(BOARD), DamageSplitter(GANG), Label()
    table = CombatTable()
    dlink((builder, "blocks"), (table, "scenario"), lambda blocks: BOARD.replace(blocks=blocks))
    dlink((splitter, "split"), (label, "value"), lambda split: f"{split['b1']} to the Bear")
    builder.act(builder.on_drop, "a1", "b2")
    splitter.act(splitter.on_split, None, "a1", "lethal", "b1", "")
    assert table.scenario.blocks == {"b2": "a1"}
    assert label.value == "2 to the Bear"


def test_an_observer_sees_the_rest_of_the_widget_up_to_date():
    builder, seen = BlockBuilder(BOARD), []
    builder.observe(lambda _: seen.append(builder.outcome.dead), "blocks")
    builder.act(builder.on_drop, "a1", "b1")
    assert seen == [("b1",)]


def test_a_failing_observer_is_named_on_a_click_and_raises_in_code():
    builder = BlockBuilder(BOARD)
    builder.observe(lambda _: 1 / 0, "blocks")
    builder.act(builder.on_drop, "a1", "b1")
    assert builder.blocks == {"b1": "a1"}
    assert "An observer of blocks failed: ZeroDivisionError" in builder.html
    with pytest.raises(ZeroDivisionError):
        builder.blocks = {}


def test_a_refused_result_changes_nothing():
    builder = BlockBuilder(GANG)
    with pytest.raises(BadInput, match="Baer"):
        builder.blocks = {"Baer": "Rhino"}
    assert builder.blocks == GANG.blocks


class Counter(panel.Panel):
    def __init__(self):
        self.counted, self.tidied = 0, False
        super().__init__()

    def draw(self, live):
        return join(button("Count", self.on_count))

    def on_count(self):
        try:
            while self.counted < 3:
                self.counted += 1
                yield Progress("Counting", self.counted, 3)
        finally:
            self.tidied = True


def test_a_long_action_runs_a_slice_at_a_time_until_it_is_cancelled(monkeypatch):
    monkeypatch.setattr(panel, "SLICE_SECONDS", -1)
    counter, replies = Counter(), []
    counter.send = replies.append
    counter._receive(counter, {"action": action(counter.on_count), "given": [], "ticket": 1}, [])
    counter._receive(counter, {"ticket": 1}, [])
    assert 'value="2" max="3"' in counter.html and replies[-1]["unfinished"]
    counter._receive(counter, {"action": action(counter.on_dismiss), "given": [], "ticket": 2}, [])
    counter._receive(counter, {"ticket": 1}, [])
    assert (counter.counted, counter.tidied) == (2, True)
    assert "<progress" not in counter.html and not replies[-1]["unfinished"]


def test_from_python_a_long_action_runs_to_its_end(monkeypatch):
    monkeypatch.setattr(panel, "SLICE_SECONDS", -1)
    counter = Counter()
    counter.act(counter.on_count)
    assert counter.counted == 3
