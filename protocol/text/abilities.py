"""What a card's text means: its abilities, and the effects that they have. Like `terms`, these are plain values."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from protocol.text.terms import ANYTHING, Amount, On, Related, Role, Switch, Test, Who
from protocol.text.terms import Unread as Unread
from protocol.text.value import Value

type Ability = str | Static | Instead | BlockRule | Triggered | Activated | Unread
"""A string is a phrase from the table of `keywords`."""
type Change = Pump | SetSize | SwitchSize | Gain | Lose | Obey | Become
type Effects = tuple[Effect, ...]
type Effect = (
    If | May | OneOf | ForEach | Reflexive | Apply | Impose | DealDamage | Fight | Do | PutCounters | ChangeLife
    | Create | Return | Attach | Proliferate | Act | Perhaps | Unread
)  # fmt: skip


@dataclass(frozen=True)
class Line:
    """A line as printed, with its modes if it has any. One that can never bear on a combat has no abilities."""

    text: str
    abilities: tuple[Ability, ...]
    enters_with: tuple[tuple[str, int], ...] = ()
    """The counters, by kind, that it says the permanent always enters with."""

    @cached_property
    def unread(self) -> bool:
        """Whether some of it is `Unread`, be that only an effect that may never happen."""
        return any(isinstance(part, Unread) for part in parts_of(self.abilities))

    @property
    def is_only_keywords(self) -> bool:
        return bool(self.abilities) and phrases_in(self.abilities) == self.abilities

    @property
    def has_switch(self) -> bool:
        """Whether it has a condition that the user may take as met."""
        return any(isinstance(part, Switch) for part in parts_of(self.abilities))

    @property
    def bears_on_combat(self) -> bool:
        """Whether it could change a combat, other than by setting off another card or by the permanent's entering."""
        return any(map(_bears_on_combat, self.abilities))


# Abilities


class Static(Value):
    """A continuous change to permanents (604), or to players, who can only gain hexproof."""

    who: Who
    changes: tuple[Change, ...]
    condition: Test = ANYTHING


class Instead(Value):
    """Replaces the amount of some damage, life gained or counters put with `amount * times + plus` (614, 615).

    `die` and `create` can be replaced too: a permanent that dies zero times stays, unless `then` takes it away.
    To `cast` or `activate` zero times is to be forbidden to, and to `enter` with a `then` is to arrive that way.
    """

    on: On
    times: int = 1
    plus: Amount = 0
    prevents: bool = False
    """Whether what it takes off is "prevented"."""
    used_up: Literal["never", "by amount", "at once"] = "never"
    """For one that is imposed: "the next 3 damage" is used up by amount, and "the next time" at once."""
    then: Effects = ()
    """What happens as well, in which `ThatMuch` is the amount taken off."""
    condition: Test = ANYTHING
    unpreventable: bool = False
    """Whether all that it does is to keep such damage from being prevented (615.12)."""

    @property
    def is_unread(self) -> bool:
        """Whether we know only when it applies. Any verb may be replaced so."""
        return any(isinstance(effect, Unread) for effect in self.then)

    @property
    def only_moves_cards(self) -> bool:
        """Whether it changes what is done with hidden cards, and so matters only if that is watched for."""
        return bool(self.then) and all(isinstance(effect, Perhaps) for effect in self.then) and self.times == 1


class BlockRule(Value):
    """Such blockers can't block such attackers, or must if able. `Obey` serves better where a keyword says it.

    While the blocker is tested, `Role.OBJECT` is the attacker; while the attacker is, `Role.SUBJECT` is the blocker.
    """

    blocker: Test
    attacker: Test
    required: bool = False
    condition: Test = ANYTHING


class Triggered(Value):
    on: On
    effects: Effects
    when: Test = ANYTHING
    """Part of the event ("attacks alone", "attacks while..."), and so checked once."""
    condition: Test = ANYTHING
    """An intervening "if", checked again as it resolves (603.4)."""
    once: bool = False
    """Whether it triggers only once in the turn."""


class Activated(Value):
    cost: Effects
    """Apart from mana. {T} is `Do("tap", Role.SELF)`."""
    effects: Effects
    condition: Test = ANYTHING
    """ "Activate only as a sorcery" is `NOTHING`."""
    once: bool = False
    by_anyone: bool = False


class CastingLimit(Value):
    """ "Cast this spell only...": in which of the steps that have tricks, and on what condition (506.8)."""

    steps: tuple[str, ...] = ("declare attackers", "declare blockers", "combat damage")
    condition: Test = ANYTHING


# Changes to a permanent's characteristics (613)


class Pump(Value):
    power: Amount
    toughness: Amount


class SetSize(Value):
    """Its base power and toughness; None leaves one as it is."""

    power: Amount | None
    toughness: Amount | None


class SwitchSize(Value):
    pass


class Gain(Value):
    abilities: tuple[Ability, ...]


class Lose(Value):
    """Keywords, named as for `Has`; None is every ability."""

    keywords: tuple[str, ...] | None


class Obey(Value):
    """Keyword phrases that bind it without being its abilities, so that it cannot lose them: "can't block"."""

    keywords: tuple[str, ...]


class Become(Value):
    """Words as for `Is`. Each list that is given takes the place of the old one, unless it is `in_addition`."""

    types: tuple[str, ...] | None = None
    subtypes: tuple[str, ...] | None = None
    colors: tuple[str, ...] | None = None
    supertypes: tuple[str, ...] = ()
    in_addition: bool = False


# Effects


class If(Value):
    condition: Test
    then: Effects
    otherwise: Effects = ()


class May(Value):
    """ "You may `do`. If you do, `then`", or "`otherwise` unless they `do`". It is offered only if it can be done."""

    do: Effects
    then: Effects = ()
    otherwise: Effects = ()
    who: Who = Role.YOU
    must: bool = False
    """For "`do`. If you do, `then`", which leaves no choice."""


class OneOf(Value):
    """Modes, or "your choice of". Each has targets of its own, apart from those that the text has already named."""

    modes: tuple[Effects, ...]


class ForEach(Value):
    who: Who
    effects: Effects


class Reflexive(Value):
    """ "When you do": effects whose new targets are chosen only now (603.12)."""

    effects: Effects


class Apply(Value):
    """Changes for the rest of the combat. Whom they touch and by how much is fixed as they begin (611.2c)."""

    who: Who
    changes: tuple[Change, ...]


class Impose(Value):
    """A rule or a delayed trigger for the rest of the combat. It remembers the targets of the effect that made it."""

    ability: Instead | BlockRule | Triggered


class DealDamage(Value):
    source: Who
    amount: Amount
    """`Role.EACH` is the source."""
    to: Who
    divided: bool = False
    """Whether the amount is divided among `to` as the controller chooses, at least 1 each."""


class Fight(Value):
    one: Who
    other: Who


class Do(Value):
    """Something done to permanents, or the last two to players. `bury` destroys without regeneration."""

    verb: Literal[
        "destroy", "bury", "sacrifice", "exile", "bounce", "put in library", "tap", "untap", "regenerate",
        "remove from combat", "win", "lose",
    ]  # fmt: skip
    who: Who


class PutCounters(Value):
    """A negative amount removes them."""

    kind: str
    amount: Amount
    who: Who


class ChangeLife(Value):
    how: Literal["gain", "lose", "pay"]
    amount: Amount
    who: Who = Role.YOU


class Create(Value):
    """Tokens. The words are as for `Is`, and a token that is not a creature has no size."""

    types: tuple[str, ...]
    subtypes: tuple[str, ...] = ()
    colors: tuple[str, ...] = ()
    power: Amount = 0
    toughness: Amount = 0
    abilities: tuple[Ability, ...] = ()
    amount: Amount = 1
    who: Who = Role.YOU
    tapped: bool = False
    attacking: bool = False
    attached_to: Who | None = None


class Return(Value):
    """To the battlefield, from the graveyard or exile to which this combat sent it. It is a new object (400.7)."""

    who: Who
    tapped: bool = False
    counters: tuple[tuple[str, int], ...] = ()


class Attach(Value):
    what: Who
    to: Who


class Proliferate(Value):
    pass


class Act(Value):
    """What changes nothing by itself, and so matters only if it is watched for: scry, add mana, pay mana.

    Each card of a `draw` is an event. `mill` and `discard` put unknown cards in the graveyard, and `surveil` may.
    """

    verb: str
    amount: Amount = 1
    who: Who = Role.YOU


class Perhaps(Value):
    """Such acts may happen, for either player and any number of times. If one is watched for, we give no answer.

    Besides the verbs of `Act`, there are "put in graveyard" and "put land" (onto the battlefield).
    """

    verbs: tuple[str, ...]


def phrases_in(abilities: Iterable[Ability]) -> tuple[str, ...]:
    """Those that are phrases of the keyword table, and so need no text."""
    return tuple(ability for ability in abilities if isinstance(ability, str))


def _bears_on_combat(ability: Ability) -> bool:
    match ability:
        case Triggered(On(("enter",), Related("is", Role.SELF))):
            return False
        case Triggered(effects=effects) | Activated(effects=effects):
            return not changes_nothing(effects)
        case Instead():
            return not ability.only_moves_cards
    return True


def changes_nothing(effects: Effects) -> bool:
    """Whether they matter only if they are watched for."""

    def idle(effect: Effect) -> bool:
        match effect:
            case If(_, then, otherwise):
                return changes_nothing(then + otherwise)
            case May(do, then, otherwise):
                return changes_nothing(do + then + otherwise)
            case OneOf(modes):
                return all(map(changes_nothing, modes))
            case Create(types=("artifact",)) | Act() | Perhaps():
                return True
        return False

    return all(map(idle, effects))


def parts_of(meaning: object, skipping: tuple[type, ...] = ()) -> Iterator[object]:
    """Every value within an ability, an effect or a term, itself included. It passes by whatever is `skipping`."""
    if isinstance(meaning, skipping):
        return
    yield meaning
    if isinstance(meaning, tuple):
        for part in meaning:
            yield from parts_of(part, skipping)
    for field in getattr(meaning, "__dataclass_fields__", ()):  # several times as quick as `fields`
        yield from parts_of(getattr(meaning, field), skipping)
