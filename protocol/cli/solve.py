"""`combatlab solve`."""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

from protocol.analysis.attacks import best_attack
from protocol.analysis.solver import SECONDS, Solution, best_blocks, frontier
from protocol.cli.report import Report, add_files, report_each
from protocol.errors import BadInput, Undecided
from protocol.files import read_document
from protocol.rules.scenario import Scenario

_PLAYS = ("blocks", "tricks", "splits")


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser, "SCENARIO")
    parser.add_argument("--min-life", type=int, default=1, metavar="N", help="stay at or above this life total")
    parser.add_argument("--runners-up", type=int, default=0, metavar="N", help="also list the next best blocks")
    parser.add_argument("--frontier", action="store_true", help="also list what each point of life costs")
    parser.add_argument("--attack", action="store_true", help="also find the best attack, for this combat only")
    parser.add_argument(
        "--seconds", type=float, default=SECONDS, help="the time allowed for each question (default: %(default)g)"
    )


def run(arguments: argparse.Namespace) -> int:
    if not arguments.seconds > 0 or arguments.runners_up < 0:
        raise BadInput("--seconds has to be more than 0, and --runners-up 0 or more")
    return report_each(arguments, partial(_solve, arguments))


def _solve(arguments: argparse.Namespace, path: Path) -> Report:
    data, seconds = read_document(path), arguments.seconds
    board = Scenario.read({key: data[key] for key in data if key not in _PLAYS} if isinstance(data, dict) else data)
    best, *others = best_blocks(board, 1 + arguments.runners_up, min_life=arguments.min_life, seconds=seconds)
    try:
        count = best.combat.legal_blocks.count(seconds)
    except Undecided:
        count = None

    result: dict[str, Any] = {"legalBlocks": count, "best": _as_json(best)}
    result.update(proven=best.proven, seconds=round(best.seconds, 6))
    lines = [f"Legal blocks: {'too many to count in time' if count is None else f'{count:,}'}", f"Best: {best}"]
    if isinstance(data, dict) and data.get("tricks"):
        result["tricksLeftOut"] = True
        lines.append("The file's tricks are left out, and may overturn this. Try the block with `combatlab resolve`.")
    if best.proven and not best.score.survives:
        lines.append("The attack is lethal through every block.")
    elif best.assured_life < arguments.min_life:
        lines.append(f"No block {'keeps' if best.proven else 'was found that keeps'} {arguments.min_life} life.")
    if arguments.runners_up:
        result["runnersUp"] = [_as_json(other) for other in others]
        lines += [f"Runners-up:{'' if others else ' none'}", *(f"  {other}" for other in others)]
    if arguments.frontier:
        points = frontier(board, seconds=seconds)
        result["frontier"] = [_as_json(point) | {"proven": point.proven} for point in points]
        lines += [f"Frontier:{'' if points else ' no block survives'}"]
        lines += [f"  To keep {point.assured_life} life: {point}" for point in points]
    if arguments.attack:
        attack = best_attack(board, seconds=seconds)
        result["attack"] = {"attackers": attack.attackers, "reply": _as_json(attack.reply), "proven": attack.proven}
        lines.append(str(attack))
    return Report(result, "\n".join([*lines, "", str(best.outcome)]))


def _as_json(solution: Solution) -> dict[str, Any]:
    survives, material, life, poison_avoided = solution.score
    return {
        "blocks": solution.blocks,
        "survives": survives,
        "material": material,
        "life": life,
        "poison": -poison_avoided,
        "assuredLife": solution.assured_life,
    }
