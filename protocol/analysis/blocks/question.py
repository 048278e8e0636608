"""The defender's question at one declaration of blockers, and the choices that lead up to it."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from protocol.analysis.blocks.every_block import EveryBlock
from protocol.analysis.blocks.lineup import Lineup, Listings
from protocol.analysis.blocks.packed import Packed
from protocol.analysis.blocks.search import BlockSearch, Found
from protocol.errors import Budget
from protocol.rules.combat import Combat
from protocol.rules.play.targets import Impossible
from protocol.rules.score import Score
from protocol.rules.search.independence import are_independent
from protocol.rules.search.shortcut import Fights

_FEW_BLOCKS = 50
"""So few are tried sooner than they are guessed at."""


class Question:
    """Gives searches that share their work. For `listings`, see `Lineup`."""

    def __init__(self, combat: Combat, budget: Budget, listings: Listings | None = None) -> None:
        self.combat, self.budget = combat, budget
        position, rules = combat.position, combat.legal_blocks
        fighters = frozenset(rules.attacks).union(*(attack.able for attack in rules.attacks.values()))
        self.independent = not combat.over and are_independent(position, fighters)
        fights = Fights.at(position, filter(position.present, rules.blockers))
        self._lineup = None
        if self.independent:
            self._lineup = Lineup(fights, rules, budget, listings)
        elif not combat.over and (len(rules.attacks) + 1) ** (len(fighters) - len(rules.attacks)) > _FEW_BLOCKS:
            self._lineup = Lineup(fights, replace(rules, capacity={}), budget.share(0.25), listings)

    def search(self, keep: int = 1, enough: Score | None = None) -> BlockSearch:
        if self._lineup and self.independent:
            return Packed(self.combat, self.budget, keep, enough, self._lineup)
        guesses = []
        if self._lineup:  # what would be best if the text did no more than it has done already
            guesser = Packed(self.combat, self.budget.share(0.25), keep, None, self._lineup)
            guesser.surviving()
            guesses = [found.blocks for found in guesser.found]
        return EveryBlock(self.combat, self.budget, keep, enough, guesses)


class Reply(NamedTuple):
    combat: Combat
    """As blockers are about to be declared."""
    found: Found
    proven: bool


def best_reply(combat: Combat, budget: Budget, enough: Score | None = None, listings: Listings | None = None) -> Reply:
    """The best block after each player's best choices before it; or any that scores `enough`."""
    combat = combat.until_choice_or_blocks()
    if not (combat.decision and combat.awaits("choice")):
        search = Question(combat, budget, listings).search(enough=enough)
        return Reply(combat, search.best()[0], search.proven)
    defending = combat.decision.player == combat.position.defending_player
    replies: list[Reply] = []
    for option in combat.decision.options:
        with suppress(Impossible):
            replies.append(reply := best_reply(combat.after(option), budget, enough, listings))
            if not reply.proven or (defending and enough and reply.found.score >= enough):
                break
            if not defending:
                enough = min(enough or reply.found.score, reply.found.score)
    if not replies:
        combat.until_blocks()  # which raises the reason
    best = (max if defending else min)(replies, key=lambda reply: reply.found.score)
    return best._replace(proven=replies[-1].proven)
