"""Questions about a board or a set: the best block, the best attack, matchups and stalls."""

__lazy_modules__ = ["protocol.analysis.attacks", "protocol.analysis.matchups", "protocol.analysis.solver"]

from protocol.analysis.attacks import BestAttack, best_attack, is_lethal, stalled
from protocol.analysis.matchups import Matchups
from protocol.analysis.solver import Solution, best_block, best_blocks, frontier

__all__ = [
    "BestAttack",
    "Matchups",
    "Solution",
    "best_attack",
    "best_block",
    "best_blocks",
    "frontier",
    "is_lethal",
    "stalled",
]
