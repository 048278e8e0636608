"""Keywords: those of the table, those with no bearing on combat, and those that a reminder explains."""

import re
from collections.abc import Iterator, Sequence

from protocol.text.abilities import (
    Ability,
    BlockRule,
    Do,
    Effects,
    If,
    Instead,
    May,
    Triggered,
    Unread,
    parts_of,
)
from protocol.text.grammar.events import TARGETS
from protocol.text.grammar.nouns import CREATURE, DAMAGE, ITSELF, being
from protocol.text.grammar.pronouns import SAID, Sort, read_apart, refuse, unread
from protocol.text.keywords import ABILITIES, Keyword, find_ability
from protocol.text.matcher import GRAMMAR, Terminal, Unreadable, define, define_run, define_word
from protocol.text.qualities import COLORS
from protocol.text.terms import On, Role, Test

type Abilities = tuple[Ability, ...]

IDLE = """
    affinity aftermath amplify ascend assist awaken backup bargain bestow blitz bloodthirst buyback cascade casualty
    cipher cleave companion compleated conspire convoke craft crew dash daybound delve demonstrate devour disguise
    disturb dredge echo embalm emerge enchant encore entwine epic equip escalate escape eternalize evoke exploit
    fabricate fading flash flashback foretell fortify freerunning fuse gift gravestorm harmonize hideaway
    impending improvise jump-start kicker madness mayhem megamorph miracle morph multikicker mutate myriad nightbound
    ninjutsu offspring outlast overload partner phasing plot prototype prowl ravenous rebound reconfigure recover
    reinforce replicate retrace riot ripple saddle scavenge sneak soulbond spectacle splice squad station storm
    sunburst surge suspend transfigure transmute tribute undaunted unearth vanishing warp web-slinging
""".split()
"""Keywords that do their work before combat, after it, or off the battlefield."""

_LONGEST_PHRASE = 12
_OF_COMBAT = r"when[^,]* (?:attack|block|damage|dies)|as long as |(?:this creature|it) (?:has|gets) "


def _is_keyword(row: Keyword) -> bool:
    """As against a sentence, such as "can't block"."""
    return row.rule.startswith("702") and not row.phrase.startswith("can")


def _define_phrases(name: str, about: str, rows: list[Keyword]) -> None:
    first_words = {example.split()[0] for row in rows for example in row.examples}

    def ends(words: Sequence[str], start: int) -> Iterator[int]:
        if start < len(words) and words[start].lower() in first_words:
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
                if words[end - 1] in ".,":
                    return
                if (instance := find_ability(" ".join(words[start:end]))) and instance.ability in rows:
                    yield end

    GRAMMAR[name] = Terminal(about, ends, str.lower)


def _from_each(keyword: str, qualities: tuple[str, ...]) -> Abilities:
    return tuple((find_ability(f"{keyword} from {quality}") or refuse()).phrase for quality in qualities)


def _protection(kind: Test) -> Abilities:
    """From what the table has no word for (702.16a)."""
    targeted = Triggered(On(TARGETS[1:] if CREATURE in parts_of(kind) else TARGETS, object=ITSELF), unread())
    return BlockRule(kind, ITSELF), Instead(On(DAMAGE, kind, ITSELF), times=0, prevents=True), targeted


def _ward(cost: Effects) -> Abilities:
    """Whoever targets it is taken to pay. We do not play a spell's being countered."""
    needs_permanents = any(isinstance(part, Do | If) for part in cost)
    paid = (May(cost, otherwise=unread(), who=Role.SUBJECT, must=True),) if needs_permanents else cost
    return (Triggered(On(TARGETS, being(Role.OPPONENT), ITSELF), paid),)


def _explained(word: str) -> Abilities:
    """Only one keyword of a line can be what its reminder explains."""
    reminder = refuse() if find_ability(word) else SAID.get().reminder or refuse()
    SAID.set(SAID.get()._replace(reminder=""))
    return read_apart("line", reminder, about_itself=True)


def _idle(word: str) -> None:
    """A designer may have taken the word for something new, and then the reminder text speaks of combat."""
    if word.lower() != "myriad" and re.search(rf"(?i)\b{word}(?: \S+)? \((?:{_OF_COMBAT})", SAID.get().line):
        refuse()


def _quoted(quotation: str) -> Abilities:
    """There "this creature" is whatever has the ability, but a name is still the card that grants it."""
    bearers = {who for who, sort, _ in SAID.get().mentions if sort in (Sort.THING, Sort.THINGS)}
    try:
        return read_apart("line", quotation.strip('"'), named=bearers == {Role.SELF})
    except Unreadable:
        return (Unread(SAID.get().line),)


def joined[T](*parts: tuple[T, ...] | None) -> tuple[T, ...]:
    return tuple(item for part in parts for item in part or ())


_KEYWORDS = [row for row in ABILITIES if _is_keyword(row)]
_KEYWORD_STARTS = {example.split()[0] for row in _KEYWORDS for example in row.examples}
_define_phrases("table keyword", "A keyword of the table", _KEYWORDS)
_define_phrases("table phrase", "A phrase of the table", [row for row in ABILITIES if not _is_keyword(row)])
define_word("idle name", "A keyword with no bearing on combat", lambda word: word.lower() in IDLE, _idle)
define_word("cycling", '"Cycling", "Forestcycling"', r"(?i)[a-z]*cycling")
define_word("quotation", "An ability in quotation marks", r'"[^"]+"', _quoted)
define_word("word", "Any one word", r"[^\W\d][\w'-]*")
define_run(
    "cost words",
    "A cost in words",
    without=(*".•:", *"get gets gains has have can't is are deals when whenever".split(), *_KEYWORD_STARTS),
)

# fmt: off
define("keyword name", "A keyword, as another card speaks of it", {
    name: name for row in _KEYWORDS for example in row.examples
    if (name := example.rstrip(" 123")) and " from " not in name
})
define("and", "What joins a list", {"(,|and|, and)": None})
define("from what", "What protection is from", {
    "<word>": lambda word: (word.lower(),),
    "(all colors|each color)": ("each color",),
    "<word> <and> from <from what>": lambda word, _, more: (word.lower(), *more),
    "<word> and <word>": lambda *words: words if set(words) <= COLORS.keys() else refuse(),
})
define("price", "What follows a keyword", {
    "(<number>|x) [— <mana>]": None,
    "<mana> [(and/or|or) <mana>]": None,
    "<mana> — <size>": None,
    "<mana>. x can't be 0": None,
    "[<number>] — <cost words> [.]": None,
    "<mana>, (pay|discard|sacrifice|exile|return|reveal|tap|remove) <cost words>": None,
})
define("idle keyword", "A keyword with no bearing on combat", {
    "<idle name> [<price>]": None,
    "[basic] <cycling> <price>": None,
    "(level up|cumulative upkeep|commander ninjutsu|more than meets the eye) <price>": None,
    "(equip|splice onto|craft with) <words> <mana>": None,
    "(enchant|affinity for|partner with|gift) <aside>": None,
    "enchant <kind>": None,
    "<word> offering": None,
    "(living weapon|for mirrodin !|job select|split second|start your engines !|read ahead|choose a background)": None,
    "ward (<mana>|<number>)": None,
    "storied": None,
})
define("keyword", "A keyword", {
    "<table keyword>": lambda phrase: (phrase,),
    "(protection from|pro) <from what>": lambda qualities: _from_each("protection", qualities),
    "hexproof from <from what>": lambda qualities: _from_each("hexproof", qualities),
    "protection from <kinds>": _protection,
    "unblockable": ("can't be blocked",),
    "ward — [<mana>,] <action>": lambda _, pay: _ward(pay(Role.SUBJECT)),
    "(umbra|totem) armor": lambda: (Instead(On(("die",), being(Role.ATTACHED)), then=unread()),),
    "ward — discard a card or pay <mana>": (),
    "ward — <cost words>": lambda _: _ward(unread()),
    "<idle keyword>": lambda _: (),
})
define("invented keyword", "A keyword that its reminder text explains", {
    "<word> [<word>] [<word>] [!] [<price>]": lambda word, *_: _explained(word),
})
define("keywords", "A list of keywords", {
    "<keyword> [[<and>] <keywords>]": lambda one, _, more: joined(one, more),
})
define("grants", "What something is given", {
    "(<keyword>|<quotation>) [<and> <grants>]": lambda one, quoted, _, more: joined(one, quoted, more),
    "<invented keyword>": lambda abilities: abilities,
})
define("keyword names", "Keywords that are taken away", {
    "<keyword name> [<and> <keyword names>]": lambda name, _, more: (name, *(more or ())),
})
# fmt: on
