"""The examples in the README and the manual's pages run as written."""

import doctest
import re
from pathlib import Path

import pytest

from protocol import Scenario
from protocol.text import keywords

ROOT = Path(__file__).parents[1]
PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if b"```pycon" in page.read_bytes()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_sessions(page, monkeypatch):
    monkeypatch.setattr(keywords, "ABILITIES", keywords.ABILITIES)  # one page adds a row
    sessions = re.findall(r"(?s)```pycon\n(.*?)```", page.read_text(encoding="utf-8"))
    test = doctest.DocTestParser().get_doctest("\n".join(sessions), {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert attempted and not failed


def test_the_sample_scenario_gives_the_sample_output(tmp_path):
    page = (ROOT / "docs" / "scenarios.md").read_text(encoding="utf-8")
    (tmp_path / "a.json").write_text(re.search(r"(?s)```json\n(.*?)```", page)[1], encoding="utf-8")
    life = Scenario.load(tmp_path / "a.json").resolve().life["player-1"]
    assert f'"player-1": {life}}}, "poison"' in page
