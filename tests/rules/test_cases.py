"""The boards in tests/cases, through the command line."""

import json
from pathlib import Path
from string import ascii_lowercase

import pytest

from protocol.cli import main


def run(command, name, folder, capsys):
    lines = (Path(__file__).parents[1] / "cases" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    paths = [folder / f"{number}.json" for number in range(len(cases))]
    for path, case in zip(paths, cases, strict=True):
        path.write_text(json.dumps(case["scenario"]), encoding="utf-8")
    main([command, "--json", *map(str, paths)])
    return zip(cases, map(json.loads, capsys.readouterr().out.splitlines()), strict=True)


def section(rule):
    return rule.rstrip(ascii_lowercase)


@pytest.mark.parametrize("name", ["rules", "forge", "disputed", "printed"])
def test_resolve(name, tmp_path, capsys):
    for case, got in run("resolve", name, tmp_path, capsys):
        expect = dict(case["expect"])
        if ids := expect.pop("unread", None):
            assert sorted({line["id"] for line in got["unread"]}) == ids, case["name"]
        if rule := expect.pop("rule", None):
            assert section(rule) in [section(violation["rule"]) for violation in got["violations"]], case["name"]
        assert {key: got[key] for key in expect} == expect, case["name"]


def test_solve(tmp_path, capsys):
    def rank(best):
        return (True, best["material"], best["life"]) if best["survives"] else (False,)

    for case, got in run("solve", "solver", tmp_path, capsys):
        expect = case["expect"]
        assert got["proven"], case["name"]
        if "atLeast" in expect:
            assert rank(got["best"]) >= rank(expect["atLeast"]), case["name"]
        else:
            assert (rank(got["best"]), got["legalBlocks"]) == (rank(expect["best"]), expect["legalBlocks"]), case[
                "name"
            ]
