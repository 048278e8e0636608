"""Everything that is so at one moment of a combat."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from protocol.errors import UnreadLine
from protocol.rules.assignment import Assignment
from protocol.rules.board import FATAL_POISON, Board
from protocol.rules.constraints import Blocks, blocks_of
from protocol.rules.creature import Printed
from protocol.rules.splitting import Splits
from protocol.rules.timing import Phase, Step
from protocol.rules.trick import Trick
from protocol.rules.verdict import sentence
from protocol.text import implied_types, lines_that_assume, meaning_of
from protocol.text.abilities import Ability, BlockRule, Change, Effects, Instead, Triggered
from protocol.text.keywords import Traits, read_ability, traits_of
from protocol.text.terms import Role, Target

type Ids = tuple[str, ...]
type Zone = Literal["battlefield", "stack", "graveyard", "elsewhere"]


def loses(life: int, poison: int) -> bool:
    """704.5a, 704.5c."""
    return life <= 0 or poison >= FATAL_POISON


class TextAbility(NamedTuple):
    """An ability that is more than a keyword's name, with the words that gave it."""

    ability: Ability
    line: str
    is_keyword: bool = False


class Characteristics(NamedTuple):
    """What a permanent or a spell is (109.3), as printed or as it stands. Types are in lower case."""

    power: int = 0
    toughness: int = 0
    abilities: tuple[str, ...] = ()
    """Phrases from the table of keywords."""
    text: tuple[TextAbility, ...] = ()
    colors: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    subtypes: tuple[str, ...] = ()
    supertypes: tuple[str, ...] = ()
    changed_by: Ids = ()
    """The permanents whose static abilities make it so."""

    @property
    def traits(self) -> Traits:
        return traits_of(self.abilities)

    @property
    def actual_colors(self) -> tuple[str, ...]:
        return () if "devoid" in self.abilities else self.colors

    @property
    def type_line(self) -> tuple[str, ...]:
        return self.supertypes + self.types + self.subtypes

    @property
    def whole_text(self) -> tuple[TextAbility, ...]:
        """What its keywords stand for, and then its text."""
        return _spelled_out(self.abilities) + self.text if self.abilities else self.text

    def gaining(self, abilities: Iterable[Ability], line: str) -> Characteristics:
        phrases = tuple(ability for ability in abilities if isinstance(ability, str))
        text = tuple(TextAbility(ability, line) for ability in abilities if not isinstance(ability, str))
        return self._replace(abilities=self.abilities + phrases, text=self.text + text)


@lru_cache(maxsize=8192)
def _spelled_out(phrases: tuple[str, ...]) -> tuple[TextAbility, ...]:
    return tuple(TextAbility(ability, phrase, True) for phrase in phrases for ability in meaning_of(phrase))


class GameObject(NamedTuple):
    """A card or a token (109.1). Off the battlefield it keeps its last known information (608.2h)."""

    controller: str
    printed: Characteristics
    zone: Zone = "battlefield"
    token: bool = False
    tapped: bool = False
    damage: int = 0
    deathtouched: bool = False
    counters: Mapping[str, int] = {}
    regenerations: int = 0
    attached_to: str | None = None
    attacking: str | None = None
    blocked: bool = False
    blocking: Ids = ()
    last_known: Characteristics | None = None
    last_attachments: Ids = ()

    @property
    def in_combat(self) -> bool:
        return self.zone == "battlefield" and bool(self.attacking or self.blocking)


class Happening(NamedTuple):
    """Something that an ability may watch for, as `terms.On` describes."""

    verb: str
    subject: str
    object: str | None = None
    amount: int = 1


class Context(NamedTuple):
    """What the words of one ability point at."""

    source: str
    controller: str
    line: str = ""
    is_keyword: bool = False
    subject: Ids = ()
    object: Ids = ()
    amount: int = 0
    that: Ids = ()
    targets: Mapping[Target, Ids] = {}
    remembered: Mapping[Role, Ids] = {}
    """Who had a role earlier: the host as the ability triggered, the parties as an effect was imposed."""

    @property
    def rule(self) -> str | None:
        return read_ability(self.line).ability.rule if self.is_keyword else None

    @property
    def unread(self) -> UnreadLine:
        return UnreadLine(self.source, self.line)


class Lasting(NamedTuple):
    """Changes that an effect has made for the rest of the combat, with their amounts fixed."""

    ids: Ids
    changes: tuple[Change, ...]
    context: Context


class InForce(NamedTuple):
    """An ability that is watching the game, on a permanent or imposed by an effect."""

    ability: Instead | BlockRule | Triggered
    context: Context


class OnStack(NamedTuple):
    effects: Effects
    context: Context
    trigger: Triggered | None = None
    targets: tuple[Target, ...] = ()
    """Its own. A delayed trigger only remembers those of the effect that made it."""


class Aim(NamedTuple):
    """One "target" in an ability: what it could have been, and what it was."""

    context: Context
    target: Target
    legal: Ids
    ids: Ids


class Answer(NamedTuple):
    """The answer to a choice that the scenario left open."""

    source: str
    question: str
    answer: object


@dataclass(frozen=True)
class Event:
    """A sentence in the account of a combat."""

    phase: Phase
    kind: Literal["trigger", "trick", "effect", "damage", "prevented", "lifelink", "survival", "death", "defeat"]
    message: str
    target: str
    source: str | None = None
    amount: int = 0
    rule: str | None = None

    def __str__(self) -> str:
        return sentence(self.message) + (f" ({self.rule})" if self.rule else "")


@dataclass
class Position:
    """Only a `Game` changes one, and only its own copy."""

    board: Board
    names: Mapping[str, str]
    objects: dict[str, GameObject]
    life: dict[str, int]
    poison: dict[str, int]
    tricks: tuple[Trick, ...] = ()
    """Those that the scenario has yet to play."""
    stage: int = 0
    """The place in `steps.STAGES` of what comes next."""
    phase: Phase = "beginning"
    blocks: tuple[tuple[str, str], ...] | None = None
    """Each blocker and attacker as declared; None until they are."""
    assignment: Assignment | None = None
    """The options in a damage step whose damage has yet to be dealt."""
    splits: Mapping[Step, Splits] = field(default_factory=dict)
    first_strikers: frozenset[str] = frozenset()
    lasting: tuple[Lasting, ...] = ()
    imposed: tuple[InForce, ...] = ()
    waiting: tuple[InForce, ...] = ()
    """Abilities that have triggered, and are not yet on the stack."""
    stack: tuple[OnStack, ...] = ()
    """The first resolves first."""
    spent: frozenset[tuple[str, str]] = frozenset()
    """By source and line, the once-a-turn abilities that have been used."""
    resolved: int = 0
    happened: tuple[Happening, ...] = ()
    perhaps: frozenset[str] = frozenset()
    """What may have happened besides, depending on hidden cards."""
    events: tuple[Event, ...] = ()
    dead: frozenset[str] = frozenset()
    losers: Ids = ()
    checked: bool = False
    """Whether state-based actions have been checked since the last change."""
    aims: tuple[Aim, ...] = field(default=(), compare=False)
    answers: tuple[Answer, ...] = field(default=(), compare=False)
    last_checked: Mapping[str, Characteristics] = field(default_factory=dict, compare=False)
    characteristics: Mapping[str, Characteristics] | None = field(default=None, compare=False)
    """Kept here by `layers.characteristics` until the next change."""
    abilities: Sequence[tuple[TextAbility, Context]] = field(default=(), compare=False)
    watching: Sequence[InForce] = field(default=(), compare=False)
    """These two are worked out and kept with those."""
    looks_back: bool = field(default=True, compare=False)
    """Whether the characteristics depend on what has `happened`."""

    @classmethod
    def at_start(cls, board: Board, tricks: Iterable[Trick] = ()) -> Position:
        attacker, defender = board.attacking_player, board.defending_player
        names, objects = dict(board.names), {}
        for player, creatures in ((attacker, board.attackers), (defender, board.blockers)):
            for card in (*creatures, *player.others):
                objects[card.id] = _object_of(card, player.id, board)
            for number, land in enumerate(player.lands, 1):
                printed = Characteristics(types=("land",), subtypes=(land.lower(),), supertypes=("basic",))
                id = f"{player.id}-land-{number}"
                objects[id], names[id] = GameObject(player.id, printed), land
        for permanent in board.permanents:
            # A Siege's protector is an opponent of its controller (310.11a).
            controller = defender if permanent.kind == "planeswalker" else attacker
            counters = {COUNTER_OF[permanent.kind]: permanent.counters}
            objects[permanent.id] = GameObject(
                controller.id, Characteristics(types=(permanent.kind,)), counters=counters
            )
        life = {attacker.id: attacker.life, defender.id: defender.life}
        poison = {attacker.id: attacker.poison, defender.id: defender.poison}
        happened, events = (Happening("draw", attacker.id),), tuple(_assumptions(board))
        return cls(board, names, objects, life, poison, tuple(tricks), happened=happened, events=events)

    def copy(self) -> Position:
        twin = object.__new__(Position)  # several times as quick as `copy.copy`, and searches do little else
        vars(twin).update(vars(self))
        twin.objects, twin.life, twin.poison = dict(self.objects), dict(self.life), dict(self.poison)
        return twin

    @property
    def attacking_player(self) -> str:
        return self.board.attacking_player.id

    @property
    def defending_player(self) -> str:
        return self.board.defending_player.id

    def opponent_of(self, player: str) -> str:
        return self.defending_player if player == self.attacking_player else self.attacking_player

    def controller_of(self, id: str) -> str:
        return id if id in self.life else self.objects[id].controller

    def present(self, id: str) -> bool:
        """Whether it is a player, or on the battlefield."""
        return id in self.life or (id in self.objects and self.objects[id].zone == "battlefield")

    def permanents(self) -> Iterator[tuple[str, GameObject]]:
        return ((id, permanent) for id, permanent in self.objects.items() if permanent.zone == "battlefield")

    def attachments(self, id: str) -> Ids:
        """What is attached to it, or was as it left."""
        if not self.present(id):
            return self.objects[id].last_attachments
        return tuple(other for other, attachment in self.permanents() if attachment.attached_to == id)

    @property
    def attackers(self) -> list[str]:
        return [id for id, permanent in self.permanents() if permanent.attacking]

    @property
    def declared(self) -> Blocks:
        return blocks_of(self.blocks or ())

    @property
    def gangs(self) -> dict[str, list[str]]:
        """Each blocked attacker's remaining blockers. It stays blocked even with none (509.1h)."""
        gangs: dict[str, list[str]] = {id: [] for id, attacker in self.permanents() if attacker.blocked}
        for id, blocker in self.permanents():
            for attacker in blocker.blocking:
                if attacker in gangs:
                    gangs[attacker].append(id)
        return gangs


COUNTER_OF = {"planeswalker": "loyalty", "battle": "defense"}


def _assumptions(board: Board) -> Iterator[Event]:
    """The account opens with what a reader of the cards might expect, and the board does not give."""
    for id, card in board.cards.items():
        if not card.text:
            continue
        name = board.names[id]
        for line in () if board.choices_of(id).met else lines_that_assume(card.text, card.name):
            yield Event("beginning", "effect", f'For {name}, we assume nothing from before this combat: "{line}"', id)
        for kind in {kind: None for line in card.lines for kind, _ in line.enters_with if kind not in card.counters}:
            yield Event("beginning", "effect", f"{name} enters with {kind} counters, but the board gives it none.", id)


def _object_of(card: Printed, controller: str, board: Board) -> GameObject:
    printed = printed_on(card, ignoring_unread=board.choices_of(card.id).ignore_unread)
    if card.attached_to:  # a creature card that is bestowed or reconfigured (702.103b, 702.151b)
        printed = printed._replace(types=tuple(type for type in printed.types if type != "creature"))
    return GameObject(
        controller,
        printed,
        token=card.token,
        tapped=card.tapped,
        damage=card.damage,
        counters=card.counters,
        attached_to=card.attached_to,
    )


def printed_on(card: Printed, *, ignoring_unread: bool = False) -> Characteristics:
    types, subtypes = implied_types(card.text)
    printed = Characteristics(
        card.power or 0,
        card.toughness or 0,
        card.abilities,
        (),
        card.colors,
        (_lower(card.types) or types) + (() if card.toughness is None else ("creature",)),
        _lower(card.subtypes) or subtypes,
        _lower(card.supertypes),
    )
    for line in card.lines:
        if not (ignoring_unread and line.unread):
            printed = printed.gaining(line.abilities, line.text)
    return printed


def _lower(words: tuple[str, ...]) -> tuple[str, ...]:
    return words and tuple(map(str.lower, words))
