import copy
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings

from protocol.wire import Malformed, apply_patch
from tests.referee.logs import GAME, json_values

ONE, TWO = {"id": "1", "n": 1}, {"id": "2", "n": 2}
ZONE = {"zone": "battlefield", "ownerId": "p", "cards": [ONE, TWO]}


@pytest.mark.parametrize(
    ("before", "patch", "after"),
    [
        ({"a": {"b": 1, "c": 2}}, {"a": {"b": 3}}, {"a": {"b": 3, "c": 2}}),
        ({"a": {"b": 1}}, {"a": {"$v": {"$d": 2}}}, {"a": {"$d": 2}}),
        ({"a": 1, "b": 2}, {"$d": ["a", "z"]}, {"b": 2}),
        ({"a": 1}, {"a": None}, {"a": None}),
        ({"a": None}, {"a": {"b": {"$v": 1}}}, {"a": {"b": 1}}),
        ({"a": [1, 2]}, {"a": [3]}, {"a": [3]}),
        ([ONE, TWO], {"$k": {"2": {"n": 5}}}, [ONE, TWO | {"n": 5}]),
        ([ONE], {"$k": {"2": TWO}}, [ONE, TWO]),
        ([ONE], {"$k": {"2": {"$v": TWO}}, "$o": ["2", "1"]}, [TWO, ONE]),
        ([ONE, TWO], {"$d": ["1"]}, [TWO]),
        ([ONE, TWO], {}, [ONE, TWO]),
        ([ZONE], {"$k": {"battlefield/p": {"cards": {"$d": ["1"], "$o": ["2"]}}}}, [ZONE | {"cards": [TWO]}]),
    ],
)
def test_each_operator(before, patch, after):
    original = copy.deepcopy(before)
    assert apply_patch(before, patch) == after
    assert before == original


@pytest.mark.parametrize(
    "change",
    [
        {"$k": {"9": {"n": 1}}},
        {"$k": {"1": None}},
        {"$k": []},
        {"$o": ["9"]},
        {"$o": ["1", "1"]},
        {"$d": "1"},
        {"$x": 1},
    ],
)
def test_a_broken_patch_says_where(change):
    with pytest.raises(Malformed, match=r"^patch\.cards: "):
        apply_patch(ZONE, {"cards": change})


def test_edits_follow_one_another_and_leave_earlier_results_alone():
    first = apply_patch([ONE], {"$k": {"2": TWO}})
    second = apply_patch(first, {"$o": ["2"]})
    third = apply_patch(second, {"$d": ["2"], "$k": {"1": {"n": 7}, "2": {"id": "2"}}})
    assert (first, second, third) == ([ONE, TWO], [TWO, ONE], [ONE | {"n": 7}, {"id": "2"}])
    assert apply_patch(first, {"$k": {"1": {"n": 0}}}) == [ONE | {"n": 0}, TWO]


def test_deep_nesting_is_refused():
    with pytest.raises(Malformed, match="too deeply"):
        apply_patch({}, json.loads('{"a":' * 200 + "1" + "}" * 200))


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(json_values)
def test_any_patch_applies_or_is_malformed_and_leaves_the_state_alone(change):
    state = copy.deepcopy(GAME[0]["state"])
    for patch in (change, {"gameView": {"zones": change}}, {"gameView": {"zones": {"$k": {"battlefield/p1": change}}}}):
        with suppress(Malformed):
            apply_patch(state, patch)
    assert state == GAME[0]["state"]
