"""Lines made at random from the grammar's own templates are read, and then played, without a crash."""

import json
import re
from contextlib import suppress
from functools import cache
from random import Random

import pytest

from protocol import Scenario
from protocol.errors import CombatLabError
from protocol.text import grammar  # noqa: F401
from protocol.text.matcher import GRAMMAR, Symbol, wordings
from tests.fuzz import card_text

WORDS = {
    "~": ["~", "this creature", "Ash"],
    "number": ["0", "1", "two", "3", "999999"],
    "size": ["2/2", "X/X", "0/0"],
    "boost": ["+1/+1", "-2/-2", "+X/+0"],
    "subtype word": ["Wolf", "Food"],
    "plural subtype": ["Wolves"],
    "counter name": ["+1/+1", "-1/-1", "oil", "flying"],
    "non": ["nontoken", "non-Wolf"],
    "mana": ["{1}", "{X}"],
    "energy": ["{E}"],
    "bullet": ["\n•"],
    "order": [""],
    "table keyword": ["flying", "first strike", "toxic 2", "undying", "lifelink", "exalted"],
    "table phrase": ["can't block", "can block any number of creatures", "must be blocked if able"],
    "quotation": ['"When this creature dies, it deals 1 damage to any target."', '"Other creatures get +1/+1."'],
    "card talk": ["look at the top card of your library"],
}


@cache
def ways_to_say(template):
    return sorted(wordings(template)), re.findall("<([a-z ]+)>", template)


def say(name, random, depth=0):
    """The deeper it is, the more it leans towards wordings with few blanks, so that it ends."""
    symbol = GRAMMAR[name]
    if depth > 30 or not isinstance(symbol, Symbol):
        return random.choice(WORDS.get(name, ["glimmer", "red"]))
    templates = [random.choice([*symbol.rules]) for _ in range(1 + depth // 4)]
    options = [(random.choice(ways), blanks) for ways, blanks in map(ways_to_say, templates)]
    words, blanks = min(options, key=lambda option: sum(word[0] == "<" for word in option[0]))
    parts = (blanks[int(word[1:])] if word[0] == "<" else word if word in ("~", "...") else None for word in words)
    return " ".join(say(part, random, depth + 1) if part else word for part, word in zip(parts, words, strict=True))


def play_at_random(seed):
    random = Random(seed)
    events = ("When ~ attacks", "When ~ deals damage to a creature", "Whenever a creature dies", "When you gain life")
    static, effect = say("static", random), say(random.choice(("sentence", "clause", "effects")), random)
    lines = [static, f"{random.choice(events)}, {effect}", say("triggered", random), say("line", random)]
    for line in lines:
        line = line.replace(" 's", "'s")
        card_text(line.encode())
        ash = {"name": "Ash", "power": 2, "toughness": 2, "subtypes": ["Wolf"], "text": line, "abilities": ["lifelink"]}
        board = {"attackers": [ash, "1/1"], "blockers": ["2/2", "1/3"], "blocks": {"b1": "a1"}}
        with suppress(CombatLabError):
            json.dumps([*map(str, Scenario.read(board).resolve().events)])


@pytest.mark.parametrize("start", range(0, 100, 25))
def test_random_lines(start):
    for seed in range(start, start + 25):
        play_at_random(seed)
