"""One creature in combat: its block triggers, when it strikes, and what damage does to it.

These are the atoms of the damage rules. Playing a combat out (`combat`) and looking ahead through one
(`fight`) both build on them.
"""

from typing import Literal, NamedTuple

from protocol.rules.creature import Creature
from protocol.text.keywords import Traits
from protocol.text.qualities import has_quality

Step = Literal["firstStrike", "regular"]
FIRST: Step = "firstStrike"
REGULAR: Step = "regular"

FATAL_POISON = 10


def loses(life: int, poison: int) -> bool:
    """704.5a, 704.5c."""
    return life <= 0 or poison >= FATAL_POISON


class Blow(NamedTuple):
    """The results of damage to a creature (120.3)."""

    marks: int = 0
    counters: int = 0
    deathtouch: int = 0
    lifelink: int = 0

    def plus(self, other: "Blow") -> "Blow":
        return Blow(self[0] + other[0], self[1] + other[1], self[2] + other[2], self[3] + other[3])


NO_BLOW = Blow()


class Fighter(NamedTuple):
    """A creature as it stands at some moment of combat."""

    creature: Creature
    traits: Traits
    power: int
    toughness: int
    damage: int
    deathtouched: int = 0

    @classmethod
    def of(cls, creature: Creature) -> "Fighter":
        return cls(creature, creature.traits, creature.power, creature.toughness, creature.damage)

    def pumped(self, power: int, toughness: int) -> "Fighter":
        return self._replace(power=self.power + power, toughness=self.toughness + toughness)

    def when_blocked(self, blockers: int) -> "Fighter":
        """An attacker after its own bushido and rampage (702.45a, 702.23a)."""
        bonus = blockers and self.traits.bushido + self.traits.rampage * (blockers - 1)
        return self.pumped(bonus, bonus) if bonus else self

    def flanked_by(self, attacker: "Fighter") -> int:
        """How much this blocker shrinks (702.25a)."""
        return 0 if self.traits.flanking else attacker.traits.flanking

    def when_blocking(self, attacker: "Fighter") -> "Fighter":
        """A blocker after its bushido, which resolves first (603.3b), and the attacker's flanking."""
        bonus = self.traits.bushido - self.flanked_by(attacker)
        return self.pumped(bonus, bonus) if bonus else self

    def strikes(self, step: Step) -> bool:
        """510.4."""
        return bool(self.traits.double_strike) or (step == FIRST) == bool(self.traits.first_strike)

    def assigns(self, step: Step) -> int:
        """How much damage it assigns in a step (510.1a)."""
        return self.power if self.power > 0 and self.strikes(step) else 0

    def lethal_from(self, source: "Fighter") -> int:
        """What counts as lethal when assigning, whether or not it would kill (702.19b, 702.2c)."""
        left = max(self.toughness - self.damage, 0)
        return min(left, 1) if source.traits.deathtouch else left

    def prevents(self, source: "Fighter") -> bool:
        """702.16e."""
        qualities = self.traits.protections
        return bool(qualities) and any(has_quality(source.creature, quality) for quality in qualities)

    def blow_at(self, target: "Fighter", amount: int) -> Blow:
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

    def suffers(self, blow: Blow) -> "Fighter":
        if blow is NO_BLOW:
            return self
        creature, traits, power, toughness, damage, deathtouched = self
        marks, counters, deathtouch, _ = blow
        return Fighter(
            creature,
            traits,
            power - counters,
            toughness - counters,
            damage + marks,
            deathtouched or deathtouch,
        )

    def death_after(self, marks: int, counters: int, deathtouch: int) -> str | None:
        """The state-based action that would put it in the graveyard after such a blow, if any."""
        toughness = self.toughness - counters
        if toughness <= 0:
            return "704.5f"
        if self.traits.indestructible:
            return None
        if self.damage + marks >= toughness:
            return "704.5g"
        return "704.5h" if deathtouch or self.deathtouched else None

    @property
    def death(self) -> str | None:
        return self.death_after(0, 0, 0)
