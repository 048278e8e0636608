import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import Markup

from protocol import Scenario
from protocol.ui import BlockBuilder, CombatTable, DamageSplitter
from protocol.ui.markup import STYLE_ELEMENT, tag
from protocol.ui.pictures import draw_json

BOARD = Scenario(["Rhino 4/4 trample", "Brute 3/2 menace"], ["Bear 2/2", "Wall 0/4"], life=6, blocks={"Bear": "Rhino"})


def words(html):
    return Markup(STYLE_ELEMENT.sub("", html).replace("<", " <")).striptags()


def test_a_tag_escapes_text_and_attributes_but_not_other_tags():
    inner = tag("b.one.two", "<", None, False, 0, title='"', hidden=True, lang=None, aria_pressed=False)
    assert tag("p", [inner, ("&",)]) == (
        '<p><b class="one two" title="&#34;" hidden aria-pressed="false">&lt;0</b>&amp;</p>'
    )


def test_a_verdict_shows_its_rule_its_culprits_and_a_way_out():
    html = BOARD.check({"Bear": "Brute"})._repr_html_()
    assert 'data-rule="702.111b"' in html
    assert html.count('data-flag="!"') == 2
    assert "A legal block close to it" in words(html)


def test_an_outcome_shows_deaths_and_life():
    shown = words(BOARD.resolve()._repr_html_())
    assert "Bear b1 dies" in shown
    assert "6 → 1 life" in shown


def test_planeswalkers_poison_and_tricks_are_drawn():
    board = Scenario(
        [{"name": "Wurm", "power": 2, "toughness": 2, "attacking": "pw"}, "Rat 1/1 infect"],
        permanents=[{"id": "pw", "name": "Sage", "kind": "planeswalker", "counters": 5}],
        tricks=[{"target": "Wurm", "power": 1}],
    )
    assert "Wurm gets +1/+0" in words(board._repr_html_())
    shown = words(board.resolve()._repr_html_())
    assert all(part in shown for part in ("at Sage", "Sage 5 → 2 loyalty", "0 → 1 poison", "2/2 3/2"))


@pytest.mark.parametrize("widget", [BlockBuilder, DamageSplitter, CombatTable])
def test_a_widget_at_rest_has_no_controls(widget):
    html = STYLE_ELEMENT.sub("", widget(BOARD)._repr_mimebundle_()[0]["text/html"])
    assert "Rhino" in html
    assert not any(control in html for control in ("<button", "<input", "<form", "data-action"))


def test_a_picture_does_not_load_the_widgets():
    code = "import sys, protocol; protocol.Scenario(['1/1'])._repr_html_(); sys.exit('anywidget' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_long_flat_object_before_a_nested_one_is_drawn():
    assert "key99" in draw_json("Message", [[{f"key{n}": n for n in range(100)} | {"last": [1]}]], live=False)


@settings(derandomize=True, deadline=None)
@given(
    st.recursive(
        st.none() | st.integers() | st.text('<>&"\\:\n []{},a'),
        lambda inner: st.lists(inner) | st.dictionaries(st.text('"\\:{a'), inner),
    )
)
def test_json_reads_back_from_the_page_unchanged(value):
    shown = str(draw_json("Message", value, live=False)).split('aria-label="Message">')[1].split("</pre>")[0]
    assert json.loads(Markup(shown.replace("<b>", "").replace("</b>", "")).unescape()) == value
