import json
import zlib
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import BadInput, Scenario
from protocol.ui.share import MAX_LINK_CHARACTERS, read_link, share_link

SAVED = Path(__file__).with_name("saved-link-v1.txt").read_text(encoding="utf-8").strip()
BOARD = Scenario(["Brute 3/2 red, menace"], ["Bear 2/2 green", "Wall 0/4"], blocks={"Bear": "Brute"}, life=6)


def link_to(payload: bytes):
    return "#v1." + urlsafe_b64encode(zlib.compress(payload)).decode()


def test_a_link_from_the_first_release_still_opens():
    assert read_link(SAVED) == BOARD


def test_every_case_survives_a_link():
    for line in (Path(__file__).parents[1] / "cases" / "rules.jsonl").read_bytes().splitlines():
        scenario = Scenario.read(json.loads(line)["scenario"])
        assert read_link(share_link(scenario)) == scenario


def test_a_new_link_replaces_the_board_in_an_old_address():
    other = Scenario(["<b>Ñandú 🦤</b> 1/1"])
    assert share_link(other, SAVED) == "https://example.org/playground/" + share_link(other)
    assert read_link(share_link(other, SAVED)) == other


@pytest.mark.parametrize(
    "link",
    [f"{SAVED}).", f"<{SAVED}>", f" {SAVED}==\r\n", f"{SAVED[:70]}\n{SAVED[70:]}", f"{SAVED[:70]}%20{SAVED[70:]}"],
)
def test_a_link_opens_after_mail_and_chat_have_had_it(link):
    assert read_link(link) == BOARD


def test_no_cut_or_changed_link_opens_as_another_board():
    fragment = share_link(BOARD)
    for place in range(4, len(fragment)):
        for damaged in (fragment[:place], f"{fragment[:place]}x{fragment[place + 1 :]}"):
            try:
                assert read_link(damaged) == BOARD
            except BadInput as error:
                assert "cut short or damaged" in str(error)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("https://example.org/playground/", "holds no board"),
        ("#v2.abc", "version 2"),
        ("#v1." + "A" * MAX_LINK_CHARACTERS, "too long"),
        (link_to(b" " * 40_000_000), "too large"),
        (link_to(b"[" * 100_000), "nested too deeply"),
        (link_to(b"__import__('os')"), "not valid JSON"),
        (link_to(b'{"attackers": ["2/2 flyng"]}'), 'did you mean "flying"'),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_link_says_what_is_wrong(link, message):
    with pytest.raises(BadInput, match=message):
        read_link(link)


def test_a_huge_board_fits_and_an_absurd_one_is_refused():
    random = Random(0)
    side = [f"Creature {number} {random.randrange(9)}/{random.randrange(1, 9)} trample" for number in range(500)]
    assert read_link(share_link(Scenario(side, side))) == Scenario(side, side)
    with pytest.raises(BadInput, match="too large for a link"):
        share_link(Scenario([f"{random.randbytes(99).hex()} 1/1" for _ in range(500)]))


KEYS = st.sampled_from("attackers blockers blocks splits tricks life regular target power toughness id a1 b1".split())
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | KEYS | st.just("2/2"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@settings(derandomize=True, deadline=None)
@given(st.text().map("#v1.".__add__) | st.binary().map(link_to) | VALUES.map(lambda v: link_to(json.dumps(v).encode())))
def test_any_link_is_refused_plainly_or_can_be_shared_again(link):
    scenario = None
    with suppress(BadInput):
        scenario = read_link(link)
    assert scenario is None or read_link(share_link(scenario)) == scenario
