"""Card files as designers keep them, read into creatures that the rules can fight."""

from protocol.cards.boosts import Boost, Flips
from protocol.cards.card import Card
from protocol.cards.card_set import CardSet
from protocol.cards.columns import UnclearColumns
from protocol.cards.loading import load_cards, read_cards, sample_set
from protocol.cards.overrides import Override, Overrides
from protocol.cards.ranking import Ranking
from protocol.cards.written import read_card

__all__ = [
    "Boost",
    "Card",
    "CardSet",
    "Flips",
    "Override",
    "Overrides",
    "Ranking",
    "UnclearColumns",
    "load_cards",
    "read_card",
    "read_cards",
    "sample_set",
]
