"""What text that we do not model could do to a verdict.

Only legality is at stake, and a state already shows current sizes and keywords. So "+2/+2", "has flying" and
"draw a card" cast no doubt, while "can't block", "if able" and "as though" do. Each doubt says which way it could
push and which creatures it touches, so that it spoils only the verdicts that depend on it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Literal, NamedTuple

from protocol.rules.abilities import tidy
from protocol.rules.card_text import read_text

Pairs = Sequence[tuple[str, str]]
"""A declaration as (blocker, attacker), with any repeats."""

Subject = Literal["self", "host", "yours", "theirs", "anyone"]
"""Whom a line of a card is about: that card, what it is attached to, or creatures by their controller."""


class Effect(Enum):
    FORBIDS = auto()
    """A block that looks legal may not be."""
    PERMITS = auto()
    """A creature may be able to block an attacker that it seems unable to."""
    UNTAPS = auto()
    """A tapped creature may be able to block."""
    SEVERAL = auto()
    """A creature may be able to block several attackers."""
    SILENCES = auto()
    """A restriction or a requirement that a creature prints may be gone."""
    DRAFTS = auto()
    """A creature may have to block something."""
    CHALLENGES = auto()
    """An attacker may have to be blocked by something."""
    LURES = auto()
    """Some particular block may be required."""
    REASSIGNS = auto()
    """An attacker may assign another amount, or be free of the need for lethal damage."""
    RESIZES = auto()
    """Lethal damage may not follow from toughness."""


class Doubt(NamedTuple):
    effect: Effect
    reason: str
    attackers: frozenset[str] | None = None
    blockers: frozenset[str] | None = None
    """It touches the blocks between these attackers and these blockers. None is everyone."""
    unless: Callable[[Pairs], bool] = lambda pairs: False
    """For `FORBIDS`, the declarations that it is known to allow."""
    most: int | None = None
    """For `SEVERAL`, how many, if that is known."""

    def touches(self, blocker: str | None = None, attacker: str | None = None) -> bool:
        return (blocker is None or self.blockers is None or blocker in self.blockers) and (
            attacker is None or self.attackers is None or attacker in self.attackers
        )


class Clause(NamedTuple):
    """What one sentence could do, to whom, and in which of their roles."""

    effect: Effect
    subject: Subject
    role: Literal["attacker", "blocker", "either"]


_SELF = r"(?:this (?:creature|permanent|card|token|vehicle)|cardname|~)"
_HOST = r"(?:enchanted|equipped) (?:creature|permanent)"
_REMINDER = re.compile(r"\(([^()]*)\)")
_TRIGGER = re.compile(r"(?:[^.—]{1,40}— ?)?(when|whenever|at)\b([^,]*),")
_AIMED = re.compile(rf"blocks? (?:{_SELF}|{_HOST})(?!'s)|(?:{_SELF}|{_HOST})'s [^.]* block it\b")
_GRANT = re.compile(rf"({_HOST}|(?:other )?creatures you control) (?:gets? \S+ and )?ha(?:s|ve) ([^.]+)")
_COST = re.compile(r'[^".]*:')

# In order: a wording is struck out once it is recognised, and the last row is for whatever is left.
_WORDINGS = [
    (re.compile(pattern), effects)
    for pattern, *effects in (
        (r"los(?:es?|t) all (?:other )?abilities|as though [^.]*menace", Effect.SILENCES),
        (r"block as though (?:it|they) (?:was|were) untapped", Effect.UNTAPS),
        (r"lethal damage[^.]*(?:determined|rather than)", Effect.RESIZES),
        (r"\bassign[^.]*|\bbanding\b|\bbands with\b", Effect.REASSIGNS),
        (r"no more than [^.]* can block", Effect.FORBIDS),
        (r"can block (?:an additional|any number|up to|\w+ additional)", Effect.SEVERAL),
        (r"(?<!'t )\b(?:can|may) (?:block|be blocked)\b(?! only)", Effect.PERMITS),
        (r"\bblocks? (?:each (?:combat|turn)|this (?:combat|turn)) if able", Effect.DRAFTS),
        (r"must be blocked (?:(?:each|this) (?:combat|turn) )?if able", Effect.CHALLENGES),
        (r"able to block[^.]*do so|must (?:be )?block[^.]*|\bblocks?\b[^.]*if able|\bprovoke\b", Effect.LURES),
        (
            r"(?:can't|cannot|can only)[^.]*\bblock(?:ed)?\b|can (?:block|be blocked) only|unblockable",
            Effect.FORBIDS,
        ),
        (r"^(?:protection\b|landwalk\b|[\w -]+walk$|decayed|unleash|space sculptor)", Effect.FORBIDS),
        (r"\bblock(?:ers?)?\b", Effect.FORBIDS, Effect.PERMITS, Effect.LURES),
    )
]


@lru_cache(maxsize=4096)
def clauses_of(line: str, name: str) -> tuple[Clause, ...]:
    """The ways in which an unmodelled line of a card could bear on a block or a split."""
    words = tidy(line[:2000])
    for alias in filter(None, (tidy(name), tidy(name).partition(",")[0])):
        words = re.sub(rf"(?<!\w){re.escape(alias)}(?!\w)", "~", words)
    bare = _REMINDER.sub("", words).strip(" .")
    if len(bare.split()) <= 2:  # a keyword, which its reminder text may explain
        explained = (each for reminder in _REMINDER.findall(words) for each in _clauses(reminder))
        return tuple(_clauses(bare, "self")) or tuple(explained)
    return tuple(_clauses(bare, "self" if re.match(r"protection\b|landwalk\b|bands with", bare) else None))


@lru_cache(maxsize=4096)
def grants_of(line: str) -> tuple[Subject, tuple[str, ...]]:
    """The abilities that a line plainly gives to other creatures, whose `keywords` should then show them."""
    grant = _GRANT.fullmatch(tidy(_REMINDER.sub("", line[:2000])))
    return (_subject(grant[1], False), read_text(grant[2], "").abilities) if grant else ("anyone", ())


def _clauses(words: str, subject: Literal["self"] | None = None) -> Iterator[Clause]:
    once = _TRIGGER.match(words) or _COST.match(words)
    # A passing restriction shows in the prompt, as a spell's would; only an attack trigger is sure to be in force.
    dormant = once and "attack" not in once[0]
    too_late = once and once.re is _TRIGGER and "block" in once[0]
    rest = "" if too_late else words[once.end() :].strip() if once else words
    whom = subject or _subject(rest, bool(once and re.search(_SELF, once[0])))
    role = _role(rest)
    for pattern, effects in _WORDINGS:
        rest, found = pattern.subn(" ", rest)
        for effect in effects if found else ():
            if not (dormant and effect is Effect.FORBIDS):
                if effect in (Effect.REASSIGNS, Effect.RESIZES, Effect.SILENCES):
                    yield Clause(effect, "anyone" if effect is Effect.RESIZES else whom, "either")
                elif aimed := _AIMED.search(words):
                    yield Clause(effect, "self" if re.search(_SELF, aimed[0]) else "host", "attacker")
                else:
                    yield Clause(effect, whom, role)


def _subject(words: str, it_is_self: bool) -> Subject:
    """Whom a line is about, where its wording leaves no room for anyone else."""
    sentences = [each for each in words.split(". ") if re.search("block|assign|abilities", each)] or [words]
    if len(sentences) > 1:
        return "anyone"
    condition, _, main = sentences[0].rpartition(", ") if re.match("(?:as long as|if|during) ", words) else ("", "", "")
    main = re.sub("^you may have ", "", main or sentences[0])
    if re.match(rf"{_SELF}(?! and |'s)", main) or (
        main.startswith("it ")
        and (it_is_self or re.match(rf"(?:as long as|if) {_SELF}", condition))
        and "target" not in words
    ):
        return "self"
    if re.match(rf"{_HOST}(?! and |'s)", main) or (main.startswith("it ") and re.search(_HOST, condition)):
        return "host"
    if re.match(r"(?:[\w~-]+ ){1,3}you control\b", main):
        return "yours"
    return "theirs" if re.match(r"(?:\S+ ){1,3}your opponents control\b", main) else "anyone"


def _role(words: str) -> Literal["attacker", "blocker", "either"]:
    passive, active = (
        re.search("be blocked|unblockable|^protection|walk|provoke", words),
        re.search(r"\bblocks?\b", words),
    )
    return "either" if bool(passive) == bool(active) else "attacker" if passive else "blocker"
