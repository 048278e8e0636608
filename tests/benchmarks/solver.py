"""The best block against OR-Tools CP-SAT, on fresh random boards with Limited-like sizes and keywords.

CP-SAT builds and solves the packing model for a surviving defender. It is handed the useful gangs of up to four
blockers (three above 8 a side), ready scored, with one worker, linearization level 2 and no presolve. "Search" is
ours on the same gangs, scoring them included. "Whole" is `best_block` on a new board: with gangs of every size.
Ratios are of medians. Run with `uv run --isolated --python 3.14 --group bench`.
"""

from random import Random
from statistics import median

from ortools.sat.python import cp_model

from protocol import Scenario
from protocol.analysis.attacks import best_attack
from protocol.analysis.blocks.cases import surviving
from protocol.analysis.blocks.columns import as_packings
from protocol.analysis.blocks.lineup import Lineup
from protocol.analysis.blocks.packed import Packed
from protocol.analysis.solver import best_block, frontier
from protocol.errors import Budget
from protocol.rules.search.shortcut import Fights
from tests.benchmarks.timing import Row, shown, spread, timed
from tests.boards import limited_board

BOARDS = 300


def cp_sat(packing):
    model, rows = cp_model.CpModel(), [([], []) for _ in packing.room]
    taken = [model.new_int_var(0, packing.room[column.items[0]], "") for column in packing.columns]
    for variable, column in zip(taken, packing.columns, strict=True):
        for row, amount in (*((item, 1) for item in column.items), *column.loads):
            rows[row][0].append(variable)
            rows[row][1].append(amount)
    for row, room in zip(rows, packing.room, strict=True):
        model.add(cp_model.LinearExpr.weighted_sum(*row) <= room)
    model.maximize(cp_model.LinearExpr.weighted_sum(taken, [column.gain for column in packing.columns]))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.cp_model_presolve = False
    return round(solver.objective_value) if solver.solve(model) == cp_model.OPTIMAL else None


def race(board, largest_gang):
    whole, solution = timed(best_block, board)
    combat = board.declaring
    lineup = Lineup(
        Fights.at(combat.position, combat.legal_blocks.blockers), combat.legal_blocks, Budget("", seconds=10)
    )
    lineup.take_up_all()
    for attacker in lineup.attacker_kinds:
        attacker.defences[:] = [each for each in attacker.defences if len(each.members) <= largest_gang]
    [packing] = as_packings(lineup, surviving(lineup, 1), Budget(""))
    baseline, optimum = timed(cp_sat, packing)
    search = Packed(combat, Budget(""), 1, None, lineup)
    searching, _ = timed(search.surviving)
    assert optimum == (packing.gain_of(search.found[0].score) if search.found else None)
    return whole, searching, baseline, solution.proven


def run():
    random = Random()
    for size in (6, 8, 12, 16, 20):
        races = [race(Scenario.read(limited_board(random, size)), 4 if size <= 8 else 3) for _ in range(BOARDS)]
        whole, search, baseline, proven = zip(*races, strict=True)
        ours = f"{spread(search)}, {median(baseline) / median(search):.1f}x faster"
        yield Row(f"Search, {size} a side", ours, spread(baseline))
        ours = f"{spread(whole)}, {median(whole) / median(baseline):.1f}x the time, {sum(proven)}/{BOARDS} proven"
        yield Row(f"Whole, {size} a side", ours, spread(baseline))
    yield Row("Slowest whole, 20 a side", shown(max(whole)), shown(max(baseline)))
    swarms = {
        "50 identical 1/1s a side": (["1/1"] * 50, ["1/1"] * 50),
        "50 identical 3/3 tramplers against 50 2/2s": (["3/3 trample"] * 50, ["2/2"] * 50),
        "200 tokens of 3 kinds a side": (
            (["1/1 flying", "2/2 menace", "4/4"] * 67)[:200],
            (["1/1", "2/2", "1/3 reach"] * 67)[:200],
        ),
    }
    for what, sides in swarms.items():
        seconds, solution = timed(best_block, Scenario(*sides, life=len(sides[0])))
        yield Row(what, f"{shown(seconds)}, {'proven' if solution.proven else 'not proven'}")
    for what, question, size in (
        ("Count of legal blocks", lambda board: board.legal_blocks.count(), 20),
        ("Frontier", frontier, 8),
        ("Best attack", best_attack, 6),
        ("Best attack", best_attack, 12),
    ):
        samples = [timed(question, Scenario.read(limited_board(random, size)))[0] for _ in range(30)]
        yield Row(f"{what}, {size} a side", spread(samples))
