"""Magic: The Gathering combat, by the rules and as Manabrew protocol messages.

The rules are here at the top. The rest is imported by name: `protocol.wire` (the messages),
`protocol.referee` (an engine, and log checking), `protocol.analysis` (best blocks and matchups),
`protocol.cards` (card files) and `protocol.ui` (widgets).
"""

# From Python 3.15 these load on first use, so that a command starts, and can be interrupted, before they do.
__lazy_modules__ = [
    "protocol.errors",
    "protocol.rules.combat",
    "protocol.rules.creature",
    "protocol.rules.outcome",
    "protocol.rules.scenario",
    "protocol.rules.trick",
    "protocol.rules.verdict",
]

from protocol.errors import BadInput, CombatLabError, Undecided, Unsettled
from protocol.rules.combat import Combat
from protocol.rules.creature import Creature
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.trick import Trick
from protocol.rules.verdict import IllegalPlay, Verdict, Violation

__version__ = "0.1.0"

__all__ = [
    "BadInput",
    "Combat",
    "CombatLabError",
    "Creature",
    "IllegalPlay",
    "Outcome",
    "Scenario",
    "Trick",
    "Undecided",
    "Unsettled",
    "Verdict",
    "Violation",
]
