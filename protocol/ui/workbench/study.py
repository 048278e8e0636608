"""What every tab looks at: the set, its filters, the chosen card and the open fight."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from protocol.analysis.duels import Contender, staged
from protocol.analysis.matchups import Matchups, Result, Role, Shares
from protocol.cards import Boost, Card, CardSet
from protocol.rules.creature import Creature
from protocol.rules.scenario import Scenario
from protocol.ui.workbench.shelf import Shelf

CHOSEN = ""
"""Stands for the chosen card among the names of a fight, so that the fight follows a change to it."""

_matchups = lru_cache(maxsize=4)(Matchups)
"""So that weighting, or taking a filter off again, fights nothing anew."""


@dataclass(frozen=True, eq=False)
class Field:
    """The creatures that pass the filters, and how much each counts."""

    cards: CardSet
    weights: list[float]

    @cached_property
    def matchups(self) -> Matchups:
        return _matchups(self.cards.creatures)

    def opponents(self, creature: Creature, role: Role) -> Iterator[tuple[Card, Result]]:
        """Each card but its own, with the result."""
        results = zip(self.cards, self.matchups.results(creature, role), strict=True)
        return ((card, result) for card, result in results if card.name != creature.name)

    def weights_against(self, creature: Creature) -> list[float]:
        """A card does not meet itself."""
        return [weight * (card.name != creature.name) for card, weight in zip(self.cards, self.weights, strict=True)]

    def shares(self, creature: Creature, role: Role) -> Shares:
        return self.matchups.shares(creature, role, self.weights_against(creature))


class Study:
    """The state that the tabs share."""

    def __init__(self, shelf: Shelf, download: Callable[[str, str], None] = lambda *_: None) -> None:
        self.shelf, self.download = shelf, download
        self.tab = ""
        self.filters: dict[str, frozenset[Any]] = dict.fromkeys(("colors", "rarities", "mana values"), frozenset())
        self.weighted = False
        self.fight: tuple[str, ...] = ()
        """The names of the open fight's attacker and blockers."""
        self._helped: dict[int, Callable[[Creature], Contender | None]] = {}
        """By its place in `fight`, what a creature brings to it."""
        self._boosts: tuple[CardSet, dict[str, Boost]] | None = None
        self._chosen = ""
        self._trial: tuple[Card, Card] | None = None
        """A card as it stood, and as it is being tried."""
        self._field: tuple[CardSet, Field] | None = None

    @property
    def cards(self) -> CardSet:
        return self.shelf.current

    @property
    def field(self) -> Field:
        if not self._field or self._field[0] is not self.cards:
            self._field = self.cards, self.field_of(self.cards)
        return self._field[1]

    @property
    def boosts(self) -> dict[str, Boost]:
        if not self._boosts or self._boosts[0] is not self.cards:
            self._boosts = self.cards, {boost.card.name: boost for boost in Boost.all_in(self.cards)}
        return self._boosts[1]

    def field_of(self, whole: CardSet) -> Field:
        colors, rarities, mana_values = self.filters.values()
        cards = whole.where("".join(colors), rarities, mana_values)
        return Field(cards, whole.weights(cards) if self.weighted else [1] * len(cards))

    @property
    def chosen(self) -> Card:
        """The chosen card as the set has it. Until there is one, a middling card whose fights are settled."""
        if self._chosen not in self.cards or self.cards[self._chosen].waiting:

            def oddness(card: Card) -> tuple[bool, int]:
                return card.doubtful, abs(creature_of(card).power - 3) + abs(creature_of(card).toughness - 3)

            self._chosen = min(self.field.cards or self.cards, key=oddness).name
        return self.cards[self._chosen]

    @property
    def tried(self) -> Card:
        """The chosen card, with whatever is being tried on it."""
        return self._trial[1] if self._trial and self._trial[0] is self.chosen else self.chosen

    def try_out(self, **changes: Any) -> None:
        self._trial = self.chosen, self.tried.change(**changes)

    @property
    def fighters(self) -> list[Card]:
        """The open fight's attacker and blockers; none if one has left the set."""
        if not self.cards or not all(name in self.cards for name in self.fight if name != CHOSEN):
            return []
        chosen = self.tried if self.tab == "what if" else self.chosen
        cards = [chosen if name == CHOSEN else self.cards[name] for name in self.fight]
        return cards if all(card.creature for card in cards) else []

    @property
    def scenario(self) -> Scenario | None:
        creatures = enumerate(map(creature_of, self.fighters))
        contenders = [self._helped.get(place, Contender)(creature) or creature for place, creature in creatures]
        return staged(*contenders) if contenders else None

    def on_tab(self, tab: str) -> None:
        self.tab, self.fight = tab, ()

    def on_pick(self, name: str) -> None:
        self._chosen = name

    def on_study(self, name: str) -> None:
        self.on_pick(name)
        self.on_tab("one card")

    def on_discard(self) -> None:
        self._trial = None

    def on_fight(self, *names: str) -> None:
        self.fight, self._helped = names, {}

    def open_fight(self, role: Role, name: str, opponent: str, helped: Callable[[Creature], Contender | None]) -> None:
        self.fight = (name, opponent) if role == "Attacking" else (opponent, name)
        self._helped = {role == "Blocking": helped}

    def on_save_fight(self) -> None:
        if scenario := self.scenario:
            self.download("fight.json", scenario.dumps())

    def on_filter(self, kind: str, value: object) -> None:
        self.filters[kind] ^= {value}
        self._field = None

    def on_weigh(self) -> None:
        self.weighted, self._field = not self.weighted, None


def creature_of(card: Card) -> Creature:
    """Of a card that is known to be ready to fight."""
    assert card.creature
    return card.creature
