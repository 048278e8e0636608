"""Errors as a player would be told them."""

import re

from pydantic.alias_generators import to_camel, to_snake

from protocol.rules.board import DefendingPlayer, Permanent
from protocol.rules.creature import Creature
from protocol.rules.scenario import Scenario
from protocol.rules.trick import Trick

_FIELDS = {
    spelling
    for model in (Scenario, Creature, Trick, Permanent, DefendingPlayer)
    for field in model.model_fields
    for spelling in (field, to_camel(field))
} - {"kind"}  # on its own, that is a wire message's
_PATH = re.compile(rf"(?:^|(?<=: ))((?:{'|'.join(_FIELDS)})(?:\[\d+\]|\.[\w-]+)*): (.*)", re.MULTILINE)
_MEMBER = re.compile(r"(attacker|blocker|permanent|trick)s\[(\d+)\]")


def in_players_words(error: str) -> str:
    """Without a scenario file's field paths. A wire message's stay, since whoever pastes one knows them.

    >>> in_players_words("blockers[1].toughness: should be at least 1")
    'Blocker 2: toughness should be at least 1'
    """
    return _PATH.sub(_reworded, error)


def _reworded(finding: re.Match[str]) -> str:
    path, problem = finding.groups()
    member = _MEMBER.match(path)
    whose = f"{member[1]} {int(member[2]) + 1}: " if member else ""
    fields = re.findall(r"[A-Za-z]\w*", path[member.end() :] if member else path)
    subject = to_snake(fields[-1]).replace("_", " ") if fields else "it"
    if problem.startswith(("should", "String should")):
        problem = f"{subject} {problem.removeprefix('String ')}"
    elif problem == "Field required":
        problem = f"{subject} is missing"
    words = whose + problem
    return words[:1].upper() + words[1:]
