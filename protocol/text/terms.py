"""The terms in which a card points at things: who, of what kind, how many, and on what occasion.

These are plain values. The grammar builds them, with every pronoun resolved, and `protocol.rules` gives them force.
"""

from enum import Enum, auto
from typing import Literal

from protocol.text.value import Value

type Who = Role | Target | Those | Chosen | ControllerOf | Remembered
"""Any number of permanents, spells and players."""
type Test = Is | Has | Related | Compare | Not | AllOf | AnyOf | Switch | TookPart | Unread
"""A kind ("red creature") when it is asked of `Role.EACH`, and otherwise a condition ("you control a Wall")."""
type Amount = int | Count | Stat | Counters | Sum | Product | ThatMuch | Happened | InGraveyard


class Unread(Value):
    """Text that we cannot read, or that turns on a coin or a hidden card. No answer that it could change is given.

    As an ability it could touch anything. As an effect it matters only if it comes to happen, and as a test only if it
    comes to be asked.
    """

    line: str


class Role(Enum):
    SELF = auto()
    """The permanent that has the ability, or the spell."""
    ATTACHED = auto()
    """What it enchants or equips."""
    YOU = auto()
    OPPONENT = auto()
    ATTACKING_PLAYER = auto()
    DEFENDING_PLAYER = auto()
    SUBJECT = auto()
    """The subject of the event that triggered the ability or is being replaced: see `On`."""
    OBJECT = auto()
    EACH = auto()
    """The one that is being tested, changed or looped over."""
    THAT = auto()
    """What the effect last chose, created or returned: "that token", "the sacrificed creature"."""


class Target(Value):
    """One use of the word "target" (115.1). A pronoun for it is an equal value."""

    number: int
    """Orders an ability's targets as its text does, and tells apart two of one kind."""
    kind: Test
    least: int = 1
    most: int = 1
    another: bool = False
    """Whether it must differ from the earlier targets."""


class Those(Value):
    """All that pass a test: of the permanents and players, or of `among`, which may have left the battlefield."""

    kind: Test
    among: Who | None = None


class Chosen(Value):
    """What a player picks as an effect resolves, without targeting: "sacrifice another creature"."""

    kind: Test
    by: Who = Role.YOU
    least: int = 1
    most: int = 1


class ControllerOf(Value):
    who: Who


class Remembered(Value):
    """Within what an effect imposes: whoever had this role as the effect resolved."""

    role: Role


class Is(Value):
    """A word that describes it, singular and in lower case.

    That is a type, subtype, supertype or color, or one of: player, permanent, spell, token, colorless, monocolored,
    multicolored, tapped, attacking, blocking, blocked, unblocked, enchanted, equipped, modified.
    """

    word: str


class Has(Value):
    """A keyword, with whatever fills its blank left off: "flying", "toxic"."""

    keyword: str


class Related(Value):
    """It stands so to at least one of `to`. "Another" is `Not(Related("is", Role.SELF))`."""

    how: Literal[
        "is", "controlled by", "attached to", "bearing", "blocking", "blocked by", "attacking", "attacked by",
        "sharing a color with", "sharing a creature type with", "sharing a name with",
    ]  # fmt: skip
    to: Who


class Compare(Value):
    left: Amount
    sign: Literal["<", "<=", "==", ">=", ">"]
    right: Amount


class Not(Value):
    test: Test


class AllOf(Value):
    tests: tuple[Test, ...]


class AnyOf(Value):
    tests: tuple[Test, ...]


ANYTHING, NOTHING = AllOf(()), AnyOf(())


class Switch(Value):
    """A condition on what a scenario does not show. It holds if the user says `met`, or if this combat meets it."""

    within_combat: Test = NOTHING


class On(Value):
    """An event to watch for. Any verb may be watched; those that the rules themselves report are below.

    | Verb                                      | Subject              | Object               | Amount   |
    | begin combat, end combat                  | the attacking player |                      |          |
    | attack                                    | an attacker          | what it attacks      |          |
    | block                                     | a blocker            | an attacker          |          |
    | go unblocked                              | an attacker          |                      |          |
    | combat damage, noncombat damage           | the source           | what is dealt it     | damage   |
    | enter, leave, tap, untap                  | a permanent          |                      |          |
    | die (to a graveyard), bounce, exile       | a permanent          |                      |          |
    | gain life, lose life                      | a player             |                      | life     |
    | cast, activate, sacrifice                 | a player             | the spell, permanent |          |
    | create                                    | a player             | a token              |          |
    | target with spell, target with ability    | its controller       | the target           |          |
    | commit a crime, proliferate               | a player             |                      |          |
    | put KIND counter, remove KIND counter     | who does so          | what has them        | counters |
    | put counter (of any kind)                 | who does so          | what has them        | counters |
    | attach                                    | an Aura or Equipment | what it goes on      |          |
    | fight                                     | each of the two      | the other            |          |
    """

    verbs: tuple[str, ...]
    subject: Test = ANYTHING
    object: Test = ANYTHING
    per: Literal["event", "subject", "object", "batch"] = "event"
    """Of the events that happen together, which count as one. "Becomes blocked" is `block` per object, and "one or
    more" is per batch. Their amounts add up, and `Role.SUBJECT` and `Role.OBJECT` stand for all of them."""
    nth: int | None = None
    """Only that occasion of the turn: "your second spell", "for the first time"."""


class TookPart(Value):
    """It has been the subject of such an event this turn, or else its object."""

    on: On
    as_object: bool = False


class Count(Value):
    who: Who


class Stat(Value):
    """The total over `who`, or else the greatest or the least. The last four count the different ones among them."""

    what: Literal["power", "toughness", "life", "damage", "basic land types", "colors", "party", "powers"]
    who: Who
    greatest: bool = False
    least: bool = False


class Counters(Value):
    """Of one kind, or of all. A player's are poison."""

    kind: str | None
    who: Who


class Sum(Value):
    terms: tuple[Amount, ...]


class Product(Value):
    factors: tuple[Amount, ...]


class ThatMuch(Value):
    """The amount of the event that triggered the ability or is being replaced."""


class Happened(Value):
    """How often something has happened this turn, or else its total amount. The turn's one draw counts."""

    on: On
    total: bool = False


class InGraveyard(Value):
    """The cards there, which this combat put there. Those that were milled or discarded are of no known kind."""

    whose: Who
    kind: Test = ANYTHING
    types: bool = False
    """Whether to count their card types instead."""
