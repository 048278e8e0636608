"""Where the rules meet the wire: prompts as questions to judge, an engine that asks them, and log checking."""

from protocol.referee.engine import Engine
from protocol.referee.logs.check import Log, check_log, follow_log
from protocol.referee.logs.findings import Exchange, LogReport, Problem, Question
from protocol.referee.logs.pasted import read_question
from protocol.referee.logs.reopen import scenario_at
from protocol.referee.questions.blocks import BlockQuestion
from protocol.referee.questions.damage import DamageQuestion
from protocol.referee.states import state_of

__all__ = [
    "BlockQuestion",
    "DamageQuestion",
    "Engine",
    "Exchange",
    "Log",
    "LogReport",
    "Problem",
    "Question",
    "check_log",
    "follow_log",
    "read_question",
    "scenario_at",
    "state_of",
]
