"""Where the rules meet the wire: prompts as questions to judge, an engine that asks them, and log checking."""

from protocol.referee.blocks import BlockQuestion
from protocol.referee.damage import DamageQuestion
from protocol.referee.engine import Engine
from protocol.referee.findings import Exchange, LogReport, Problem
from protocol.referee.log import check_log, follow_log
from protocol.referee.pasted import read_question
from protocol.referee.states import state_of

__all__ = [
    "BlockQuestion",
    "DamageQuestion",
    "Engine",
    "Exchange",
    "LogReport",
    "Problem",
    "check_log",
    "follow_log",
    "read_question",
    "state_of",
]
