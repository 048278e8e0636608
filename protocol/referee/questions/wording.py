"""What a line of card text that we do not model could do to a block or a split.

Only legality is at stake, and a state already shows current sizes and keywords. So "+2/+2", "has flying" and
"draw a card" cast no doubt, while "can't block", "if able" and "as though" do. Where the wording does not make
plain whom a line is about, it is about everyone.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from protocol.referee.questions.doubts import Effect
from protocol.rules.card_text import read_text
from protocol.text.keywords import tidy

Subject = Literal["self", "host", "yours", "theirs", "anyone"]
"""Whom a line of a card is about: that card, what it is attached to, or creatures by their controller."""
Role = Literal["attacker", "blocker", "either"]
Wordings = list[tuple[re.Pattern[str], list[Effect]]]


class Clause(NamedTuple):
    """What one sentence could do, to whom, and in which of their roles."""

    effect: Effect
    subject: Subject
    role: Role
    own_attack: bool
    """It applies only if the card itself is attacking."""
    passing: bool
    """It applies only if an ability was used earlier. An attack trigger is sure to have been."""
    expressible: bool
    """A prompt has a field that would show it."""


_SELF = r"(?:this (?:creature|permanent|card|token|vehicle)|cardname|~)"
_HOST = r"(?:enchanted|equipped) (?:creature|permanent)"
_REMINDER = re.compile(r"\(([^()]*)\)")
_ABILITY_WORD = re.compile(r"^[\w~' ,]{1,40} — ")
_TOKENS_OWN = re.compile(r'(?<=token)s? with [^".]*"[^"]*"')
_TRIGGER = re.compile(r"(?:when|whenever|at|you may exert)\b[^,]*,")
_AIMED = re.compile(rf"blocks? (?:{_SELF}|{_HOST})(?!'s)|(?:{_SELF}|{_HOST})'s [^.]* block it\b")
_AIMED_AT_YOURS = re.compile(r"^[^.]*can't block creatures you control$")
_QUOTED = re.compile(r'"([^"]+)"')
_LASTS = re.compile(r"next turn|for as long as|\b(?:suspect|detain|perpetually)\b", re.IGNORECASE)
_LINGERS = re.compile(rf"this (?:turn|combat)|end of (?:turn|combat)|{_LASTS.pattern}", re.IGNORECASE)
_GRANT = re.compile(rf"({_HOST}|(?:other )?creatures you control) (?:gets? \S+ and )?ha(?:s|ve) ([^.]+)")
_LURE = r"able to block[^.]*do so"
_AFTER_BLOCKS = re.compile(r"(?<!be )blocked|blocking|\b(?:when|whenever|at|if|as)\b[^,.]*block")
_COST = re.compile(r'[^".]*:')

# In order: a wording is struck out once it is recognised, and the last row is for whatever is left.
_WORDINGS: Wordings = [
    (re.compile(pattern), effects)
    for pattern, *effects in (
        (r"los(?:es?|t) all (?:other )?abilities|as though [^.]*menace", Effect.LOSES_ABILITIES),
        (r"block (?:as though (?:it|they) (?:was|were) un|while (?:it's |it is )?)tapped", Effect.BLOCKS_TAPPED),
        (r"lethal damage[^.]*(?:determined|rather than)", Effect.CHANGES_LETHAL),
        (r"\bassigns? combat damage equal to", Effect.CHANGES_TOTAL),
        (r"\bassign[^.]*|\bbanding\b|\bbands with\b", Effect.ASSIGNS_FREELY),
        (r"\b(?:no more than|only) [^.]* can block", Effect.FORBIDS),
        (r"can block (?:an additional|any number|up to|\w+ additional)", Effect.BLOCKS_SEVERAL),
        (r"(?<!'t )\b(?:can|may) (?:block|be blocked)\b(?! only)", Effect.PERMITS),
        (r"\bblocks? (?:each (?:combat|turn)|this (?:combat|turn)) if able", Effect.MUST_BLOCK),
        (r"must be blocked (?:(?:each|this) (?:combat|turn) )?if able", Effect.MUST_BE_BLOCKED),
        (_LURE, Effect.LURES),
        (r"must (?:be )?block[^.]*|\bblocks?\b[^.]*if able|\bprovoke\b", Effect.LURES),
        (
            r"(?:can't|cannot|can only)[^.]*\bblock(?:ed)?\b|can (?:block|be blocked) only|unblockable",
            Effect.FORBIDS,
        ),
        (r"\b(?:suspect|detain)\b", Effect.FORBIDS),
        (r"^(?:protection\b|landwalk\b|[\w -]+walk$|decayed|unleash|space sculptor)", Effect.FORBIDS),
        (r"declare blockers step|blockers (?:are|have been) declared",),  # only a time
        (
            r"\bblock(?:ers?)?\b",
            Effect.FORBIDS,
            Effect.PERMITS,
            Effect.BLOCKS_TAPPED,
            Effect.BLOCKS_SEVERAL,
            Effect.LURES,
        ),
    )
]


@lru_cache(maxsize=4096)
def clauses_of(line: str, name: str) -> tuple[Clause, ...]:
    """The ways in which an unmodelled line of a card could bear on a block or a split."""
    words = tidy(line[:2000])
    for alias in filter(None, (tidy(name), tidy(name).partition(",")[0])):
        words = re.sub(rf"(?<!\w){re.escape(alias)}(?!\w)", "~", words)
    bare = _ABILITY_WORD.sub("", _TOKENS_OWN.sub("", _REMINDER.sub("", words))).strip(" .")
    if len(bare.split()) <= 2:  # a keyword, which its reminder text may explain
        explained = (each for reminder in _REMINDER.findall(words) for each in _clauses(reminder, None, _WORDINGS[:-1]))
        return tuple(_clauses(bare, "self")) or tuple(explained)
    return tuple(_clauses(bare, "self" if re.match(r"protection\b|landwalk\b|bands with", bare) else None))


@lru_cache(maxsize=4096)
def grants_of(line: str) -> tuple[Subject, tuple[str, ...]]:
    """The abilities that a line plainly gives to other creatures, whose `keywords` should then show them."""
    grant = _GRANT.fullmatch(tidy(_REMINDER.sub("", line[:2000])))
    return (_subject(grant[1], False), read_text(grant[2], "").abilities) if grant else ("anyone", ())


def lingers(text: str) -> bool:
    """Whether some text may have an effect that outlasts its card."""
    return bool(_LINGERS.search(text[:2000]))


def lasts(text: str) -> bool:
    """Whether that effect may outlast the turn too."""
    return bool(_LASTS.search(text[:2000]))


def follows_blocks(line: str) -> bool:
    """Whether a line may change a creature once blockers are declared."""
    return bool(_AFTER_BLOCKS.search(line[:2000].lower()))


def _clauses(words: str, subject: Subject | None = None, wordings: Wordings = _WORDINGS) -> Iterator[Clause]:
    once = _TRIGGER.match(words) or _COST.match(words)
    occasion, rest = (once[0], words[once.end() :].strip()) if once else ("", words)
    on_attack = bool(once and once.re is _TRIGGER and re.search(r"\battacks?\b(?! and isn't)", occasion))
    too_late = once and once.re is _TRIGGER and "block" in occasion and not on_attack
    on_attack, granted, rest = on_attack and not lasts(rest), _QUOTED.findall(rest), _QUOTED.sub("it", rest)
    whom, role = subject or _subject(rest, bool(re.search(_SELF, occasion))), _role(rest)
    scope: tuple[Subject, Role] = whom, role
    if aimed := _AIMED.search(rest):
        scope = "self" if re.search(_SELF, aimed[0]) else "host", "attacker"
    elif _AIMED_AT_YOURS.match(rest):
        scope = "yours", "attacker"
    own_attack = on_attack and bool(re.search(rf"{_SELF} (?:as it )?attacks", occasion))
    timing = own_attack, bool(once) and not on_attack
    for clause in (clause for words in granted for clause in _clauses(words.strip(" .,"), None, wordings)):
        bearer = whom if clause.subject == "self" else "anyone"
        yield clause._replace(subject=bearer, own_attack=own_attack, passing=clause.passing or timing[1])
    plain = not re.search(r"unless[^.]* pays?\b|block alone|no more than", rest)  # no field can say these
    for pattern, effects in wordings:
        rest, found = pattern.subn(" ", rest)
        for effect in effects if found else ():
            expressible = plain and (effect in (Effect.FORBIDS, Effect.MUST_BE_BLOCKED) or pattern.pattern == _LURE)
            if effect in (Effect.ASSIGNS_FREELY, Effect.CHANGES_TOTAL, Effect.CHANGES_LETHAL, Effect.LOSES_ABILITIES):
                yield Clause(
                    effect, "anyone" if effect is Effect.CHANGES_LETHAL else whom, "either", *timing, expressible
                )
            elif not too_late:
                yield Clause(effect, *scope, *timing, expressible)


def _subject(words: str, it_is_self: bool) -> Subject:
    """Whom a line is about, where its wording leaves no room for anyone else."""
    sentences = [each for each in words.split(". ") if re.search("block|assign|abilities", each)] or [words]
    main, condition = sentences[0], ""
    if re.match("(?:as long as|if|during) ", main):
        condition, _, main = main.rpartition(", ")
    main = main.removeprefix("you may have ")
    if len(sentences) > 1 or "block" in condition or re.search(r"\band (?:\S+ ){0,2}creatures? (?:\S+ )*can", main):
        return "anyone"
    if main.startswith("otherwise, it ") and "target" not in words:
        main = "".join(re.findall(f"{_SELF}|{_HOST}", words)[:1])
    elif main.startswith("it ") and "target" not in words:
        main = "~" if it_is_self else condition.removeprefix("as long as ").removeprefix("if ")
    if named := re.match(rf"(?:({_SELF})|{_HOST})(?! and |'s)", main):
        return "anyone" if re.search(r"(?<!the )\btarget\b", main) else "self" if named[1] else "host"
    if controlled := re.match(r"(?:[\w~-]+ ){1,3}(you|your opponents) control\b", main):
        return "yours" if controlled[1] == "you" else "theirs"
    return "anyone"


def _role(words: str) -> Role:
    passive = re.search("be blocked|unblockable|^protection|walk|provoke", words)
    active = re.search(r"\bblocks?\b", words)
    return "either" if bool(passive) == bool(active) else "attacker" if passive else "blocker"
