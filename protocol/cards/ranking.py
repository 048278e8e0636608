"""Which creatures are too good for their cost, and which too weak.

A creature's score is the share of its fights that it wins, with a draw as half, averaged over attacking and blocking.
What one side of a fight scores the other does not, so a set averages about a half. Its lead is how far that score
stands from the median of its mana value.

Unsettled fights are left out of a score. Those that a card's own unread line unsettles are no fair sample: if it reads
"when this dies", they are all its losses. So a card with many more of them than is usual in its set has no score.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean, median

from protocol.analysis.at_best import best_shares
from protocol.analysis.charted import Charted, Row, Table, in_percent
from protocol.analysis.duels import UNKNOWN
from protocol.analysis.matchups import ROLES, Matchups, Shares, score
from protocol.cards.card import Card, size_of
from protocol.cards.card_set import CardSet

MOST_UNSETTLED = 0.05
"""The share of its fights, beyond the usual one, that a card with unread text may leave out and still be scored."""


@dataclass(frozen=True)
class Standing:
    """One creature against the rest of its set."""

    card: Card
    attacking: Shares
    blocking: Shares
    at_best: float | None = None
    """Its score at its best, if it has a switch or a pump."""
    rank: int | None = None
    """Among those of its mana value, from 1."""
    peers: int = 0
    """How many of its mana value are ranked."""
    lead: float | None = None
    score: float | None = None
    """None if too few of its fights are known."""

    @property
    def unknown(self) -> float:
        """The share of its fights that are left out of the score."""
        return fmean(sum(role.get(result, 0) for result in UNKNOWN) for role in (self.attacking, self.blocking))


def _overall(attacking: Shares, blocking: Shares) -> float | None:
    one, other = score(attacking), score(blocking)
    return None if one is None or other is None else (one + other) / 2


def fight_all(cards: CardSet, weighted: bool = False) -> Iterator[Standing]:
    """Each creature's fights with all the others, one creature at a time, and not yet ranked."""
    field = Matchups(cards.creatures)
    weights = cards.weights() if weighted else [1.0] * len(cards)
    for position, (card, creature) in enumerate(zip(cards, cards.creatures, strict=True)):
        others = [*weights[:position], 0, *weights[position + 1 :]]
        attacking, blocking = (field.shares(creature, role, others) for role in ROLES)
        best = [best_shares(field, creature, role, others) for role in ROLES]
        at_best = _overall(best[0] or attacking, best[1] or blocking) if any(best) else None
        yield Standing(card, attacking, blocking, at_best, score=_overall(attacking, blocking))


@dataclass(frozen=True, repr=False)
class Ranking(Charted, Table):
    """A set's creatures, each ranked within its mana value against the whole set. The outliers come first."""

    standings: tuple[Standing, ...]

    @classmethod
    def of(cls, cards: CardSet, *, weighted: bool = False) -> Ranking:
        """With `weighted`, an opponent counts as often as boosters hold it."""
        return cls.ranked(list(fight_all(cards, weighted)))

    @classmethod
    def ranked(cls, fought: list[Standing]) -> Ranking:
        usual = median([standing.unknown for standing in fought if not standing.card.doubtful] or [0])
        fought = [
            replace(it, score=None, at_best=None) if it.card.doubtful and it.unknown > usual + MOST_UNSETTLED else it
            for it in fought
        ]
        scores = [None if standing.score is None else round(standing.score, 9) for standing in fought]
        by_cost: dict[int | None, list[float]] = defaultdict(list)
        for standing, own in zip(fought, scores, strict=True):
            if own is not None:
                by_cost[standing.card.place_on_curve].append(own)
        ranked = []
        for standing, own in zip(fought, scores, strict=True):
            if own is not None:
                peers = by_cost[standing.card.place_on_curve]
                rank = 1 + sum(peer > own for peer in peers)
                standing = replace(standing, rank=rank, peers=len(peers), lead=own - median(peers))
            ranked.append(standing)
        return cls(tuple(sorted(ranked, key=lambda standing: (standing.lead is None, -(standing.lead or 0)))))

    def only(self, cards: CardSet) -> Ranking:
        """The rows of these cards, such as `cards.where(colors="R")`. Their opponents and peers stay the same."""
        return Ranking(tuple(standing for standing in self.standings if standing.card.name in cards))

    def table(self) -> Iterator[Row]:
        """A row for each creature."""
        figures = "Score (%)", "Lead (points)", "At its best (%)", "Attacking (%)", "Blocking (%)", "Unsettled (%)"
        yield "Name", "Power", "Toughness", "Colors", "Rarity", "Mana value", "Rank", "Of", *figures
        for standing in self.standings:
            card, creature = standing.card, standing.card.creature
            assert creature
            about = card.name, *size_of(creature), card.actual_colors, card.rarity, card.mana_value
            roles = (None if standing.score is None else score(it) for it in (standing.attacking, standing.blocking))
            parts = standing.score, standing.lead, standing.at_best, *roles, standing.unknown
            yield *about, standing.rank, standing.peers or None, *map(in_percent, parts)

    def __repr__(self) -> str:
        lines = ["lead  score  mana     rank"]
        for standing in self.standings:
            card, place = standing.card, f"{standing.rank} of {standing.peers}"
            cost = "?" if card.mana_value is None else card.mana_value
            best = "" if standing.at_best is None else f" ({standing.at_best:.0%} at its best)"
            label = f"{card}{best}{' (has unread text)' * card.doubtful}"
            if standing.lead is None:
                lines.append(f"{'unsettled':>11}  {cost:>4}  {'':7}  {label}")
            else:
                lines.append(f"{100 * standing.lead:>+4.0f}  {standing.score:>5.0%}  {cost:>4} {place:>8}  {label}")
        return "\n".join(lines)
