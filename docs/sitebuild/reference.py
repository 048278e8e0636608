"""The parts of pages that are generated from the package and its test cases, so that they cannot drift."""

import argparse
import json
import re
from collections.abc import Callable, Iterable, Iterator
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any

from mkdocs.exceptions import PluginError

from protocol import Scenario
from protocol.cli import build_parser, main
from protocol.text.keywords import ABILITIES
from protocol.ui.share import share_link
from sitebuild.cache import ROOT
from sitebuild.grammar import grammar, idle_keywords
from sitebuild.messages import messages
from sitebuild.tables import table

RULE_ROW = re.compile(r"^\| (\d{3}\.\w+) \| (.+) \|$", re.MULTILINE)
_MARKER = re.compile(r"^<!-- generated: (\w+) -->$", re.MULTILINE)


def fill(markdown: str) -> str:
    """Replace each `<!-- generated: NAME -->` line by the blocks that its generator yields."""
    return _MARKER.sub(lambda marker: "\n\n".join(GENERATORS[marker[1]]()), markdown)


def rule_explanations() -> dict[str, str]:
    return dict(RULE_ROW.findall((ROOT / "docs" / "rules.md").read_text(encoding="utf-8")))


def anchor_rules(index: str) -> str:
    return RULE_ROW.sub(r'| <code id="\1">\1</code> | \2 |', index)


def abilities() -> Iterator[str]:
    for kind, group in groupby(ABILITIES, lambda ability: ability.kind):
        rows = []
        for each in group:
            examples = "" if each.examples == (each.phrase,) else f"<br>*{'; '.join(each.examples[:2])}*"
            rows.append((f"**{each.phrase}**{examples}", f"{each.summary[0].upper()}{each.summary[1:]}.", each.rule))
        yield f"## {kind}"
        yield table("Phrase | What it does | Rule", rows)


def commands() -> Iterator[str]:
    parser = build_parser()
    [subcommands] = (action for action in parser._actions if isinstance(action, argparse._SubParsersAction))
    yield table("Command | What it does", ((f"[`{n}`](#{n})", p.description) for n, p in subcommands.choices.items()))
    yield str(parser.epilog)
    for name, command in subcommands.choices.items():
        command.formatter_class = lambda prog: argparse.HelpFormatter(prog, width=88, max_help_position=28)
        yield f"## {name}"
        yield f"```text\n{command.format_help()}```"


def disputed_cases() -> Iterator[str]:
    for case in _cases("disputed"):
        scenario = Scenario.read(case["scenario"])
        verdict = scenario.check()
        answer = scenario.resolve() if verdict and scenario.splits else verdict
        yield f"### Combat {case['name'].rpartition('-')[2]}"
        yield f"{case['why']} {_playground_link(case, 'Open it in the playground')}."
        yield f"<div data-search-exclude>{answer._repr_html_()}</div>"


def reported_cases() -> Iterator[str]:
    rows = []
    for case in _cases("rules"):
        if report := re.fullmatch(r"https://github.com/[^/]+/([^/]+)/\w+/(\d+)", case["source"]):
            rows.append((case["why"], f"[{report[1]}&nbsp;#{report[2]}]({report[0]})", _playground_link(case, "Open")))
    yield table("What the rules say | Report | Board", rows)


def _cases(name: str) -> list[Any]:
    return [json.loads(line) for line in (ROOT / "tests" / "cases" / f"{name}.jsonl").read_bytes().splitlines()]


def _playground_link(case: Any, label: str) -> str:
    address = share_link(Scenario.read(case["scenario"]), "../playground/")
    return f'<a href="{address}" title="{escape(case["name"])}">{label}</a>'


def write_downloads(folder: Path) -> dict[str, Path]:
    """What `combatlab schema` and `combatlab vectors` write, by their paths on the site."""
    written = {}
    for command, name in (("schema", "combatlab.schema.json"), ("vectors", "vectors.jsonl")):
        if main([command, "--output", str(folder / name)]):
            raise PluginError(f"`combatlab {command}` failed")
        written[f"downloads/{name}"] = folder / name
    return written


GENERATORS: dict[str, Callable[[], Iterable[str]]] = {
    generator.__name__: generator
    for generator in (abilities, commands, disputed_cases, grammar, idle_keywords, messages, reported_cases)
}
