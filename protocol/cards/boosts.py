"""Tricks, removal, Auras, Equipment and lords: which of a set's fights each one flips."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from protocol.analysis.charted import Row, Table
from protocol.analysis.duels import FOE, ITSELF, UNKNOWN, Contender, Result
from protocol.analysis.matchups import ROLES, Matchups, Role, keeps_to_itself, needs_company
from protocol.cards.card import Card, size_of
from protocol.cards.card_set import CardSet
from protocol.cards.ranking import MOST_UNSETTLED
from protocol.errors import BadInput, quoted
from protocol.rules.creature import LONGEST_TEXT, Creature
from protocol.rules.timing import Moment
from protocol.rules.trick import Trick
from protocol.text import enchants_no_creature, read_spell, terms
from protocol.text.abilities import Static, Unread, changes_nothing, parts_of

Kind = Literal["trick", "removal", "aura", "equipment", "lord"]

PANEL = 20
"""How many of a set's creatures stand for it when boosts are compared."""

_MOMENTS: tuple[Moment, ...] = ("afterBlocks", "beforeBlocks")
_PROBES = ("1/1 white, artifact, flying", "2/2 black, red", "3/3 blue, green", "5/5 flying")
_NOBODY = Creature.model_construct(power=0, toughness=1)


@dataclass(frozen=True)
class Boost:
    """A card that is brought to another's fight. An instant is cast only where it helps; the rest are in play."""

    card: Card

    @staticmethod
    def all_in(cards: CardSet) -> list[Boost]:
        return [boost for card in cards.entries.values() if (boost := Boost(card))._ways]

    @cached_property
    def _ways(self) -> list[Contender]:
        """Each way in which it might be used. There is none for a card that is no boost."""
        card = self.card
        if not card.actual_text or len(card.actual_text) > LONGEST_TEXT or (card.is_creature and card.waiting):
            return []
        if "Instant" in card.types:
            if changes_nothing(effects := read_spell(card.actual_text, card.name)):
                return []
            targets = len({part for part in parts_of(effects) if isinstance(part, terms.Target)})
            aims = [((ITSELF, FOE), False), ((FOE, ITSELF), False)] if targets > 1 else []
            aims += [((ITSELF,), False), ((ITSELF,), True)] if targets else [((), False)]  # type: ignore[list-item]
            spell = {"name": card.name[:200], "text": card.actual_text, "colors": card.colors, "by": ITSELF}
            return [
                Contender(_NOBODY, tricks=(Trick.read(spell | {"targets": aim, "when": when}),), hostile=hostile)
                for when in _MOMENTS
                for aim, hostile in aims
            ]
        if "Sorcery" in card.types or not card.type_line or enchants_no_creature(card.actual_text):
            return []
        abilities = tuple(ability for line in card.lines for ability in line.abilities)
        attachable = not {"Aura", "Equipment"}.isdisjoint(card.subtypes) and not card.is_creature
        if terms.Role.ATTACHED in parts_of(abilities) or (attachable and card.unread):
            attached = card.permanent.replace(attached_to=ITSELF)
            sides = (False,) if "Artifact" in card.types else (False, True)
            return [Contender(_NOBODY, beside=(attached,), hostile=hostile) for hostile in sides]
        is_lord = any(isinstance(it, Static) and isinstance(it.who, terms.Those) for it in abilities)
        return [Contender(_NOBODY, beside=(card.permanent,))] if is_lord else []

    @cached_property
    def _way(self) -> Contender:
        """The one that does its owner most good among a few plain creatures."""
        if not self._ways:
            raise BadInput(f"{quoted(self.card.name)} is not a trick, an Aura, an Equipment or a lord")
        probes = Matchups(map(Creature, _PROBES))

        def gain(way: Contender) -> int:
            rows = (
                zip(probes.results(probe, role), probes.results(way._replace(creature=probe), role), strict=True)
                for probe in probes.creatures
                for role in ROLES
            )
            changes = (now.merit - was.merit for row in rows for was, now in row if now not in UNKNOWN)
            return sum(max(-change if way.hostile else change, 0) for change in changes)

        return max(self._ways, key=gain) if len(self._ways) > 1 else self._ways[0]

    @property
    def kind(self) -> Kind:
        if self._way.hostile:
            return "removal"
        if self._way.tricks:
            return "trick"
        return (
            "lord" if not self._way.beside[0].attached_to else "equipment" if "Artifact" in self.card.types else "aura"
        )

    @cached_property
    def unread(self) -> tuple[str, ...]:
        if "Instant" not in self.card.types:
            return self.card.unread
        parts = parts_of(read_spell(self.card.actual_text, self.card.name))
        return tuple(dict.fromkeys(part.line for part in parts if isinstance(part, Unread)))

    def on(self, creature: Creature) -> Contender:
        """A creature with this cast on it, attached to it or standing beside it."""
        return self._way._replace(creature=creature)

    def results(self, field: Matchups, creature: Creature, role: Role) -> list[Result]:
        """How the creature fares with this on it. One blocker tells nothing of an attacker that it gives menace."""
        before, contender = field.results(creature, role), self.on(creature)
        if role == "Attacking" and needs_company(contender):
            return [Result.UNDECIDED] * len(before)
        after = field.results(contender, role)
        if not contender.tricks:
            return after
        pairs = zip(before, after, strict=True)
        if contender.hostile:
            return [was.reverse.or_better(now.reverse).reverse for was, now in pairs]
        return [was.or_better(now) for was, now in pairs]


class Flip(NamedTuple):
    """A fight that goes another way, told for the creature that has the boost on it."""

    creature: Creature
    role: Role
    opponent: Creature
    before: Result
    after: Result


class Flips(Table):
    """What a boost does to a field's fights, when put on each creature in each role. `count` fills it in."""

    def __init__(self, boost: Boost, field: Matchups) -> None:
        self.boost, self.field = boost, field
        self.flips: list[Flip] = []
        self.known = 0
        self.unknown = 0
        """The fights that are left out: unsettled ones, and attacks that take two blockers."""
        self._unsettled_by_it = self._counted = 0

    @classmethod
    def of(cls, boost: Boost, creatures: Iterable[Creature]) -> Flips:
        flips = cls(boost, Matchups(creatures))
        list(flips.count())
        return flips

    def count(self) -> Iterator[int]:
        """Go on from where it was left, a creature at a time."""
        creatures = self.field.creatures
        for creature in creatures[self._counted :]:
            rows = {role: self.boost.results(self.field, creature, role) for role in ROLES}
            for role, row in rows.items():
                for opponent, before, after in zip(creatures, self.field.results(creature, role), row, strict=True):
                    if before in UNKNOWN or after in UNKNOWN:
                        self.unknown += opponent is not creature
                        self._unsettled_by_it += after is Result.UNSETTLED and before not in UNKNOWN
                    elif opponent is not creature:
                        self.known += 1
                        if before is not after:
                            self.flips.append(Flip(creature, role, opponent, before, after))
            self._counted += 1
            yield self._counted

    @property
    def finished(self) -> bool:
        return self._counted == len(self.field.creatures)

    @property
    def share(self) -> float | None:
        """Of the fights that are known, those that it flips. None if its own unread text hides those that matter."""
        if not self.known or (self.boost.unread and self._unsettled_by_it > MOST_UNSETTLED * self.known):
            return None
        return len(self.flips) / self.known

    def __repr__(self) -> str:
        return (
            f"{self.boost.card.name} flips {len(self.flips):,} of {self.known:,} fights; {self.unknown:,} are left out"
        )

    def table(self) -> Iterator[Row]:
        yield "Card", "On", "Role", "Opponent", "Before", "After"
        for creature, role, opponent, before, after in self.flips:
            yield self.boost.card.name, creature.name, role, opponent.name, before.value, after.value


def panel_of(creatures: Sequence[Creature]) -> list[Creature]:
    """At most `PANEL` of them, evenly spaced by size, and all quick to judge if there are enough."""
    quick = list(filter(keeps_to_itself, creatures))
    by_size = sorted(
        quick if len(quick) >= PANEL else creatures, key=lambda creature: (sum(size_of(creature)), size_of(creature))
    )
    count = min(PANEL, len(by_size))
    return [by_size[(2 * place + 1) * len(by_size) // (2 * count)] for place in range(count)]
