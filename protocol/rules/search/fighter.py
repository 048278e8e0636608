"""One creature as the shortcut sees it: its block triggers, when it strikes, and what damage does to it."""

from typing import NamedTuple

from protocol.rules.creature import Creature
from protocol.rules.timing import FIRST, Step
from protocol.text.keywords import Traits
from protocol.text.qualities import Described, has_quality


class Blow(NamedTuple):
    """The results of damage to a creature (120.3)."""

    marks: int = 0
    counters: int = 0
    deathtouch: int = 0
    lifelink: int = 0

    def plus(self, other: Blow) -> Blow:
        return Blow(self[0] + other[0], self[1] + other[1], self[2] + other[2], self[3] + other[3])


NO_BLOW = Blow()


class Fighter(NamedTuple):
    """A creature as it stands at some moment of combat."""

    id: str
    worth: int
    looks: Described
    """Its colors and types, for protection."""
    traits: Traits
    power: int
    toughness: int
    damage: int
    deathtouched: int = 0

    @classmethod
    def of(cls, creature: Creature) -> Fighter:
        """For one with no text and no counters."""
        size = creature.power, creature.toughness
        return cls(creature.id, creature.worth, creature, creature.traits, *size, creature.damage)

    @property
    def likeness(self) -> tuple[object, ...]:
        """All but its id."""
        return self.worth, self.looks, self.power, self.toughness, self.damage

    def pumped(self, power: int, toughness: int) -> Fighter:
        return self._replace(power=self.power + power, toughness=self.toughness + toughness)

    def when_blocked(self, blockers: int) -> Fighter:
        """An attacker after its own bushido and rampage (702.45a, 702.23a)."""
        bonus = blockers and self.traits.bushido + self.traits.rampage * (blockers - 1)
        return self.pumped(bonus, bonus) if bonus else self

    def flanked_by(self, attacker: Fighter) -> int:
        """How much this blocker shrinks (702.25a)."""
        return 0 if self.traits.flanking else attacker.traits.flanking

    def when_blocking(self, attacker: Fighter) -> Fighter:
        """A blocker after its bushido, which resolves first (603.3b), and the attacker's flanking."""
        bonus = self.traits.bushido - self.flanked_by(attacker)
        return self.pumped(bonus, bonus) if bonus else self

    def strikes(self, step: Step) -> bool:
        """510.4."""
        return bool(self.traits.double_strike) or (step == FIRST) == bool(self.traits.first_strike)

    def assigns(self, step: Step) -> int:
        """How much damage it assigns in a step (510.1a)."""
        return self.power if self.power > 0 and self.strikes(step) else 0

    def lethal_from(self, source: Fighter) -> int:
        """What counts as lethal when assigning, whether or not it would kill (702.19b, 702.2c)."""
        left = max(self.toughness - self.damage, 0)
        return min(left, 1) if source.traits.deathtouch else left

    def prevents(self, source: Fighter) -> bool:
        """702.16e."""
        qualities = self.traits.protections
        return bool(qualities) and any(has_quality(source.looks, quality) for quality in qualities)

    def blow_at(self, target: Fighter, amount: int) -> Blow:
        if not amount or target.prevents(self):
            return NO_BLOW
        traits = self.traits
        counters = amount if traits.wither else 0
        return Blow(amount - counters, counters, 1 if traits.deathtouch else 0, self.life_gained(amount))

    def life_gained(self, amount: int) -> int:
        """702.15b."""
        return amount if self.traits.lifelink else 0

    def harm_to_player(self, amount: int) -> tuple[int, int]:
        """The life lost and the poison given (120.3a, 120.3b, 120.3g)."""
        if not amount:
            return 0, 0
        return (0, amount + self.traits.toxic) if self.traits.infect else (amount, self.traits.toxic)

    def suffers(self, blow: Blow) -> Fighter:
        if blow is NO_BLOW:
            return self
        id, worth, looks, traits, power, toughness, damage, deathtouched = self
        marks, counters, deathtouch, _ = blow
        power, toughness = power - counters, toughness - counters
        return Fighter(id, worth, looks, traits, power, toughness, damage + marks, deathtouched or deathtouch)

    def dies_of(self, marks: int, counters: int, deathtouch: int) -> bool:
        """Whether it would die after such a blow (704.5f-h)."""
        toughness = self.toughness - counters
        destroyed = self.damage + marks >= toughness or deathtouch or self.deathtouched
        return toughness <= 0 or bool(destroyed and not self.traits.indestructible)

    @property
    def dies(self) -> bool:
        return self.dies_of(0, 0, 0)
