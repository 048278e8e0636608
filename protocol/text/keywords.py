"""Every keyword and stock phrase, in one table.

A row gives a phrase as a card prints it, the rule behind it, and what it does: it bars some blocks, bounds
the number of blockers, sets one of the `Traits` that the blocking and damage code read, or stands for other
abilities. The grammar, the suggestions for misspellings, the widgets and the site's table all follow from the rows.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from protocol.errors import unknown
from protocol.text.abilities import Apply, ChangeLife, If, Pump, Triggered
from protocol.text.qualities import COLORS, KIND, QUALITY, Described, has_quality
from protocol.text.terms import AnyOf, Compare, Count, Has, Not, On, Product, Related, Role, Sum, Those

LANDS = ("plains", "island", "swamp", "mountain", "forest")
COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

# Each blank that a phrase may have: the pattern that fills it, and some examples.
_BLANKS = {
    "N": (r"0|[1-9][0-9]{0,8}", ("1", "2", "3")),
    "COUNT": ("|".join(COUNTS[2:]), ("three",)),
    "LAND": ("|".join(LANDS), LANDS),
    "QUALITY": (QUALITY, (*COLORS, "multicolored", "artifacts", "creatures", "goblins", "everything")),
    "KIND": (KIND, ("walls", "artifact creatures", "black creatures", "creatures with flying")),
}
_BLANK = re.compile("([A-Z]+)")


class Pair(NamedTuple):
    """A block to be judged, with the defender's land types and the word that fills the ability's blank."""

    attacker: Described
    blocker: Described
    lands: frozenset[str]
    word: str


@dataclass(frozen=True, eq=False)
class Keyword:
    """A row of the table."""

    phrase: str
    kind: str
    rule: str
    summary: str
    """What it does, as a clause. Its blank is filled in as the phrase's is."""
    evades: Callable[[Pair], bool] | None = None
    """On an attacker: whether this block is barred."""
    shuns: Callable[[Pair], bool] | None = None
    """On a blocker: whether this block is barred."""
    minimum: Callable[[str], int] | None = None
    maximum: int | None = None
    traits: tuple[str, ...] = ()
    """The fields of `Traits` to which each instance adds its N, or 1."""
    triggers: Callable[[int], Triggered] | None = None
    """The triggered ability that it stands for, given its N. This spares a board of keywords the grammar."""
    reminder: str = ""
    """Or else the abilities that it stands for, as a card would say them."""
    prevents: bool = False
    """Whether damage from sources of the named quality is prevented."""

    def word_in(self, phrase: str) -> str | None:
        """What fills its blank in a phrase, which is "" if it has no blank. None if that is some other phrase."""
        if self.phrase.islower():
            return "" if phrase == self.phrase else None
        before, blank, after = _BLANK.split(self.phrase)
        word = phrase.removeprefix(before).removesuffix(after)
        return word if phrase == before + word + after and re.fullmatch(_BLANKS[blank][0], word) else None

    @property
    def examples(self) -> tuple[str, ...]:
        blank = _BLANK.search(self.phrase)
        return tuple(self.phrase.replace(blank[0], word) for word in _BLANKS[blank[0]][1]) if blank else (self.phrase,)


class Instance(NamedTuple):
    """An ability as a creature has it."""

    ability: Keyword
    phrase: str
    word: str

    @property
    def summary(self) -> str:
        return re.sub(rf"\b(?:{'|'.join(_BLANKS)})\b", self.word, self.ability.summary)

    @property
    def reminder(self) -> str:
        return re.sub(r"\bN\b", self.word, self.ability.reminder)


class Traits(NamedTuple):
    """What a creature's abilities add up to. A number counts instances, or sums their Ns."""

    evasions: tuple[Instance, ...] = ()
    limits: tuple[Instance, ...] = ()
    protections: tuple[str, ...] = ()
    minimum_blockers: int = 1
    minimum_rule: str = "509.1b"
    maximum_blockers: int | None = None
    not_alone: int = 0
    must_be_blocked: int = 0
    lure: int = 0
    must_block: int = 0
    defender: int = 0
    first_strike: int = 0
    double_strike: int = 0
    trample: int = 0
    over_planeswalkers: int = 0
    deathtouch: int = 0
    lifelink: int = 0
    indestructible: int = 0
    infect: int = 0
    wither: int = 0
    toxic: int = 0
    flanking: int = 0
    bushido: int = 0
    rampage: int = 0
    afflict: int = 0
    devoid: int = 0
    extra_blocks: int = 0
    any_blocks: int = 0
    by_toughness: int = 0
    as_though_unblocked: int = 0
    unpreventable: int = 0
    cannot_attack: int = 0
    must_attack: int = 0
    ignores_defender: int = 0

    @property
    def may_attack(self) -> bool:
        return not (self.cannot_attack or (self.defender and not self.ignores_defender))


def _lacks(creature: Described, *phrases: str) -> bool:
    return not any(phrase in creature.abilities for phrase in phrases)


def _neither_artifact_nor(colors: Iterable[str], creature: Described) -> bool:
    return not has_quality(creature, "artifacts") and set(colors).isdisjoint(creature.actual_colors)


_ITSELF = Related("is", Role.SELF)
_BECOMES_BLOCKED = On(("block",), object=_ITSELF, per="object")


def _flanking(_: int) -> Triggered:
    return Triggered(On(("block",), Not(Has("flanking")), _ITSELF), (Apply(Role.SUBJECT, (Pump(-1, -1),)),))


def _bushido(number: int) -> Triggered:
    fights = AnyOf((_ITSELF, Related("blocking", Role.SELF)))
    return Triggered(On(("block",), fights, per="batch"), (Apply(Role.SELF, (Pump(number, number),)),))


def _rampage(number: int) -> Triggered:
    bonus = Product((number, Sum((Count(Those(Related("blocking", Role.SELF))), -1))))
    gang_is_left = Compare(bonus, ">", 0)
    return Triggered(_BECOMES_BLOCKED, (If(gang_is_left, (Apply(Role.SELF, (Pump(bonus, bonus),)),)),))


def _afflict(number: int) -> Triggered:
    return Triggered(_BECOMES_BLOCKED, (ChangeLife("lose", number, Role.DEFENDING_PLAYER),))


EVASION, RESTRICTION, REQUIREMENT = "Evasion", "Restrictions", "Requirements"
DAMAGE, TRIGGER, IDENTITY, INERT = "Damage", "Block triggers", "Colors and types", "No effect here"
TARGETING, SPELLED_OUT = "Targeting", "Other triggers and statics"

# fmt: off
ABILITIES = (
    Keyword("flying", EVASION, "702.9b", "a blocker needs flying or reach",
            evades=lambda p: _lacks(p.blocker, "flying", "reach")),
    Keyword("reach", EVASION, "702.17b", "it may block flyers"),
    Keyword("menace", EVASION, "702.111b", "it takes two blockers or more, or none", minimum=lambda _: 2),
    Keyword("fear", EVASION, "702.36b", "a blocker has to be black or an artifact",
            evades=lambda p: _neither_artifact_nor("B", p.blocker)),
    Keyword("intimidate", EVASION, "702.13b", "a blocker has to share a color with it or be an artifact",
            evades=lambda p: _neither_artifact_nor(p.attacker.actual_colors, p.blocker)),
    Keyword("shadow", EVASION, "702.28b", "attacker and blocker must both have shadow or both lack it",
            evades=lambda p: _lacks(p.blocker, "shadow"), shuns=lambda p: _lacks(p.attacker, "shadow")),
    Keyword("horsemanship", EVASION, "702.31b", "a blocker needs horsemanship too",
            evades=lambda p: _lacks(p.blocker, "horsemanship")),
    Keyword("skulk", EVASION, "702.118b", "a blocker may not have more power than it has",
            evades=lambda p: p.blocker.power > p.attacker.power),
    Keyword("LANDwalk", EVASION, "702.14c", "it is unblockable while the defending player has any LAND",
            evades=lambda p: p.word in p.lands),
    Keyword("protection from QUALITY", EVASION, "702.16f", "such creatures neither block it nor damage it",
            evades=lambda p: has_quality(p.blocker, p.word), prevents=True),

    Keyword("can't block", RESTRICTION, "509.1b", "it may not block", shuns=lambda _: True),
    Keyword("can't be blocked", RESTRICTION, "509.1b", "nothing may block it", evades=lambda _: True),
    Keyword("can't block alone", RESTRICTION, "509.1b", "some other creature has to block too, anywhere",
            traits=("not_alone",)),
    Keyword("can block only creatures with flying", RESTRICTION, "509.1b", "it blocks flyers and nothing else",
            shuns=lambda p: _lacks(p.attacker, "flying")),
    Keyword("can't be blocked by more than one creature", RESTRICTION, "509.1b", "it takes one blocker at most",
            maximum=1),
    Keyword("can't be blocked except by COUNT or more creatures", RESTRICTION, "509.1b",
            "it takes COUNT blockers or more, or none", minimum=COUNTS.index),
    Keyword("can't be blocked by creatures with power N or less", RESTRICTION, "509.1b",
            "a blocker needs more than N power", evades=lambda p: p.blocker.power <= int(p.word)),
    Keyword("can't be blocked by creatures with power N or greater", RESTRICTION, "509.1b",
            "a blocker needs less than N power", evades=lambda p: p.blocker.power >= int(p.word)),
    Keyword("can't be blocked by KIND", RESTRICTION, "509.1b", "KIND may not block it",
            evades=lambda p: has_quality(p.blocker, p.word)),
    Keyword("can't be blocked except by KIND", RESTRICTION, "509.1b", "only KIND may block it",
            evades=lambda p: not has_quality(p.blocker, p.word)),
    Keyword("defender", RESTRICTION, "702.3b", "it does not attack, and blocks as usual", traits=("defender",)),
    Keyword("can't attack", RESTRICTION, "508.1c", "it never attacks", traits=("cannot_attack",)),
    Keyword("can attack as though it didn't have defender", RESTRICTION, "702.3b", "defender does not keep it home",
            traits=("ignores_defender",)),
    Keyword("can block an additional creature each combat", RESTRICTION, "509.1a",
            "it may block one more attacker, and divides its damage", traits=("extra_blocks",)),
    Keyword("can block any number of creatures", RESTRICTION, "509.1a",
            "it may block every attacker, and divides its damage", traits=("any_blocks",)),

    Keyword("must be blocked if able", REQUIREMENT, "509.1c", "one requirement, met by any block on it",
            traits=("must_be_blocked",)),
    Keyword("all creatures able to block this creature do so", REQUIREMENT, "509.1c",
            "one requirement for each creature, met when that creature blocks it", traits=("lure",)),
    Keyword("blocks each combat if able", REQUIREMENT, "509.1c", "one requirement, met by any block it makes",
            traits=("must_block",)),
    Keyword("attacks each combat if able", REQUIREMENT, "508.1d", "the best attack always sends it",
            traits=("must_attack",)),

    Keyword("first strike", DAMAGE, "702.7b", "it deals its damage in an earlier step", traits=("first_strike",)),
    Keyword("double strike", DAMAGE, "702.4b", "it deals damage in both steps", traits=("double_strike",)),
    Keyword("trample", DAMAGE, "702.19b", "damage may go past once every blocker has lethal",
            traits=("trample",)),
    Keyword("trample over planeswalkers", DAMAGE, "702.19c",
            "it tramples, and goes on to the player once the planeswalker's loyalty is covered",
            traits=("trample", "over_planeswalkers")),
    Keyword("deathtouch", DAMAGE, "702.2b", "one point of its damage is lethal", traits=("deathtouch",)),
    Keyword("lifelink", DAMAGE, "702.15b", "its controller gains what it deals", traits=("lifelink",)),
    Keyword("indestructible", DAMAGE, "702.12b", "it survives lethal damage, though not zero toughness",
            traits=("indestructible",)),
    Keyword("infect", DAMAGE, "702.90b", "players get poison, and creatures -1/-1 counters, for its damage",
            traits=("infect", "wither")),
    Keyword("wither", DAMAGE, "702.80a", "creatures get -1/-1 counters for its damage", traits=("wither",)),
    Keyword("toxic N", DAMAGE, "702.164c", "a player that it damages also gets N poison", traits=("toxic",)),
    Keyword("assigns combat damage equal to its toughness rather than its power", DAMAGE, "510.1a",
            "its toughness is what it assigns", traits=("by_toughness",)),
    Keyword("may assign its combat damage as though it weren't blocked", DAMAGE, "510.1c",
            "all of its damage may go past its blockers, or none", traits=("as_though_unblocked",)),
    Keyword("deals damage that can't be prevented", DAMAGE, "615.12", "protection and shields do not stop its damage",
            traits=("unpreventable",)),

    Keyword("flanking", TRIGGER, "702.25a", "each of its blockers that lacks flanking gets -1/-1",
            traits=("flanking",), triggers=_flanking),
    Keyword("bushido N", TRIGGER, "702.45a", "+N/+N, once, on blocking or being blocked",
            traits=("bushido",), triggers=_bushido),
    Keyword("rampage N", TRIGGER, "702.23a", "+N/+N for each blocker after the first",
            traits=("rampage",), triggers=_rampage),
    Keyword("afflict N", TRIGGER, "702.130a", "blocking it costs the defending player N life, once",
            traits=("afflict",), triggers=_afflict),

    Keyword("exalted", SPELLED_OUT, "702.83a", "+1/+1 to a creature of its side that attacks alone",
            reminder="Whenever a creature you control attacks alone, it gets +1/+1."),
    Keyword("battle cry", SPELLED_OUT, "702.91a", "+1/+0 to the other attackers when it attacks",
            reminder="Whenever this attacks, other attacking creatures get +1/+0."),
    Keyword("melee", SPELLED_OUT, "702.121a", "+1/+1 when it attacks, if the defending player is attacked",
            reminder="Whenever this attacks, it gets +1/+1 if a creature is attacking an opponent."),
    Keyword("mentor", SPELLED_OUT, "702.134a", "when it attacks, a weaker attacker gets a +1/+1 counter",
            reminder="Whenever this attacks, put a +1/+1 counter on target attacking creature with less power."),
    Keyword("training", SPELLED_OUT, "702.149a", "it gets a +1/+1 counter for attacking beside a stronger creature",
            reminder="Whenever this attacks with a creature with greater power, put a +1/+1 counter on this."),
    Keyword("dethrone", SPELLED_OUT, "702.105a", "it gets a +1/+1 counter for attacking a player who is not behind",
            reminder="Whenever this attacks the player with the most life or tied for most life, "
                     "put a +1/+1 counter on this."),
    Keyword("enlist", SPELLED_OUT, "702.154a", "when it attacks, a creature at home may tap to lend it its power",
            reminder="Whenever this attacks, you may tap an untapped nonattacking creature you control. "
                     "If you do, this gets +X/+0, where X is the tapped creature's power."),
    Keyword("provoke", SPELLED_OUT, "702.39a", "when it attacks, it may untap a creature and have that one block it",
            reminder="Whenever this attacks, you may have target creature defending player controls "
                     "block this if able. If you do, untap that creature."),
    Keyword("annihilator N", SPELLED_OUT, "702.86a", "its attack costs the defending player N permanents",
            reminder="Whenever this attacks, defending player sacrifices N permanents."),
    Keyword("mobilize N", SPELLED_OUT, "702.181a", "N 1/1 Warriors join its attack",
            reminder="Whenever this attacks, create N 1/1 red Warrior creature tokens that are tapped and attacking."),
    Keyword("firebending N", SPELLED_OUT, "702.189a", "its attack makes mana, which we do not track",
            reminder="Whenever this attacks, add {R}."),
    Keyword("frenzy N", SPELLED_OUT, "702.68a", "+N/+0 if it goes unblocked",
            reminder="Whenever this attacks and isn't blocked, it gets +N/+0."),
    Keyword("poisonous N", SPELLED_OUT, "702.70a", "a player that it hits then gets N poison",
            reminder="Whenever this deals combat damage to a player, they get N poison counters."),
    Keyword("renown N", SPELLED_OUT, "702.112a", "it gets N +1/+1 counters the first time that it hits a player",
            reminder="Whenever this deals combat damage to a player, if this isn't renowned, "
                     "put N +1/+1 counters on this. Do this only once each turn."),
    Keyword("absorb N", SPELLED_OUT, "702.64a", "N of each source's damage to it is prevented",
            reminder="If a source would deal damage to this, prevent N of that damage."),
    Keyword("prowess", SPELLED_OUT, "702.108a", "+1/+1 for each instant that its controller casts",
            reminder="Whenever you cast a noncreature spell, this gets +1/+1."),
    Keyword("extort", SPELLED_OUT, "702.101a", "each spell of its controller's may drain 1 life",
            reminder="Whenever you cast a spell, you may pay {B}. If you do, each opponent loses 1 life and "
                     "you gain 1 life."),
    Keyword("evolve", SPELLED_OUT, "702.100a", "it gets a +1/+1 counter when a larger creature joins its side",
            reminder="Whenever a creature you control enters, if that creature has greater power or toughness "
                     "than this, put a +1/+1 counter on this."),
    Keyword("persist", SPELLED_OUT, "702.79a", "it comes back with a -1/-1 counter, unless it died with one",
            reminder="When this dies, if it had no -1/-1 counters on it, "
                     "return it to the battlefield with a -1/-1 counter on it."),
    Keyword("undying", SPELLED_OUT, "702.93a", "it comes back with a +1/+1 counter, unless it died with one",
            reminder="When this dies, if it had no +1/+1 counters on it, "
                     "return it to the battlefield with a +1/+1 counter on it."),
    Keyword("afterlife N", SPELLED_OUT, "702.135a", "it leaves N 1/1 Spirits with flying",
            reminder="When this dies, create N 1/1 white and black Spirit creature tokens with flying."),
    Keyword("modular N", SPELLED_OUT, "702.43a", "it may leave its +1/+1 counters to an artifact creature",
            reminder="This enters with N +1/+1 counters on it.\n"
                     "When this dies, you may put its +1/+1 counters on target artifact creature."),
    Keyword("decayed", SPELLED_OUT, "702.147a", "it never blocks, and is sacrificed once it has attacked",
            reminder="Whenever this attacks, sacrifice it at end of combat.", shuns=lambda _: True),

    Keyword("changeling", IDENTITY, "702.73a", "it has all creature types"),
    Keyword("devoid", IDENTITY, "702.114a", "it is colorless, whatever its cost", traits=("devoid",)),

    Keyword("hexproof", TARGETING, "702.11b", "an opponent's spells and abilities can't target it"),
    Keyword("hexproof from QUALITY", TARGETING, "702.11d", "an opponent's sources of that quality can't target it"),
    Keyword("shroud", TARGETING, "702.18a", "nothing can target it"),

    Keyword("vigilance", INERT, "702.20b", "it attacks without tapping"),
    Keyword("haste", INERT, "702.10b", "it may attack on the turn that it arrives"),
)
# fmt: on


def tidy(phrase: str) -> str:
    """A phrase as the table spells it: lower case, straight apostrophes, single spaces, no full stop."""
    return " ".join(phrase.lower().replace("’", "'").split()).removesuffix(".")


@lru_cache(maxsize=8192)
def find_ability(phrase: str) -> Instance | None:
    """The ability that a phrase names, or None if we do not model it."""
    phrase = tidy(phrase)
    for ability in ABILITIES:
        if (word := ability.word_in(phrase)) is not None:
            return Instance(ability, phrase, word)
    return None


def read_ability(phrase: str) -> Instance:
    """The ability that a phrase names; an unknown one is an error that suggests the nearest."""
    if instance := find_ability(phrase):
        return instance
    examples = [example for ability in ABILITIES for example in ability.examples]
    if number := re.search("[1-9][0-9]{0,8}", phrase):  # keep the user's number in the suggestion
        examples = [re.sub(r"\d", number[0], example) for example in examples]
    raise unknown("ability", phrase, examples, "If it is not one that we model, leave it out")


@lru_cache(maxsize=8192)
def traits_of(phrases: tuple[str, ...]) -> Traits:
    instances = [read_ability(phrase) for phrase in phrases]
    fields: dict[str, Any] = {
        "evasions": tuple(dict.fromkeys(instance for instance in instances if instance.ability.evades)),
        "limits": tuple(dict.fromkeys(instance for instance in instances if instance.ability.shuns)),
        "protections": tuple(instance.word for instance in instances if instance.ability.prevents),
        "maximum_blockers": min(filter(None, (instance.ability.maximum for instance in instances)), default=None),
    }
    for ability, _, word in instances:
        for trait in ability.traits:
            fields[trait] = fields.get(trait, 0) + int(word or 1)
        if ability.minimum and ability.minimum(word) > fields.get("minimum_blockers", 1):
            fields.update(minimum_blockers=ability.minimum(word), minimum_rule=ability.rule)
    return Traits(**fields)
