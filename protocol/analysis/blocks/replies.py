"""Blocks that answered one attack, tried again on others.

On a board of plain keywords a gang does the same to its attacker whoever else attacks. So a block that was found
against one attack can be scored against another by a sum, and most attacks are refuted without a search.
"""

from collections.abc import Collection, Mapping
from functools import cache, reduce
from typing import NamedTuple

from protocol.errors import Budget
from protocol.rules.board import Board
from protocol.rules.combat import Combat
from protocol.rules.constraints import Blocks, pairs_of
from protocol.rules.play.layers import abilities_in
from protocol.rules.play.position import loses
from protocol.rules.score import Score
from protocol.rules.search.fight import NO_GANG, Fight
from protocol.rules.search.independence import are_independent, is_block_trigger
from protocol.rules.search.shortcut import Fights
from protocol.rules.timing import FIRST, REGULAR


class _Toll(NamedTuple):
    """One fight: what the attacker's best line does to the defender, and the most that any line could."""

    material: int
    life: int
    poison: int
    most_life_lost: int
    most_poison: int


class Replies:
    def __init__(self, board: Board, budget: Budget) -> None:
        self._fights, self._budget = _plain_fights(board), budget
        self._tolls: list[Mapping[str, _Toll]] = []
        self._toll = cache(self._find_toll)

    def remember(self, blocks: Blocks) -> None:
        if self._fights:
            gangs: dict[str, tuple[str, ...]] = {attacker.id: () for attacker in self._fights.attackers}
            for blocker, attacker in pairs_of(blocks):
                gangs[attacker] += (blocker,)
            self._tolls.insert(0, {attacker: self._toll(attacker, gang) for attacker, gang in gangs.items()})

    def refute(self, sent: Collection[str], enough: Score) -> bool:
        """Whether some block that we know survives this attack and scores `enough`."""
        for place, tolls in enumerate(self._tolls if sent else ()):
            assert self._fights
            _, material, life, poison_avoided = self._fights.so_far
            total = _Toll(*map(sum, zip(*map(tolls.__getitem__, sent), strict=True)))
            score = Score(True, material + total.material, life + total.life, poison_avoided - total.poison)
            if score >= enough and not loses(life - total.most_life_lost, total.most_poison - poison_avoided):
                self._tolls.insert(0, self._tolls.pop(place))  # it is likely to refute the next one too
                return True
        return False

    def _find_toll(self, id: str, members: tuple[str, ...]) -> _Toll:
        assert self._fights
        [attacker] = (attacker for attacker in self._fights.attackers if attacker.id == id)
        pool = [blocker for blocker in self._fights.blockers if blocker.id in members]
        fight = Fight(attacker, pool, (FIRST, REGULAR), self._budget, ordered=self._fights.ordered, triggers=True)
        gang = reduce(fight.join, map(fight.gang_of, pool), NO_GANG)
        lines = fight.lines(gang, blocked=bool(pool))
        best = min(lines, key=lambda line: (line.material, line.life, -line.poison))
        lost = max(fight.afflicts(gang), *(-min(line.life, line.first_life) for line in lines))
        return _Toll(best.material, best.life, best.poison, lost, max(line.poison for line in lines))


def _plain_fights(board: Board) -> Fights | None:
    """None if what one gang does, or whether it may block, could depend on who else attacks."""
    if board.permanents or any(card.text for card in board.cards.values()):
        return None
    combat = Combat.start(board).until_choice_or_blocks()
    position, rules = combat.position, combat.legal_blocks
    plain = combat.awaits("blocks") and not position.lasting and not position.events
    plain &= all(is_block_trigger(context) for _, context in abilities_in(position))
    if (
        not plain
        or rules.has_requirements
        or rules.not_alone
        or not are_independent(position, frozenset(board.creatures))
    ):
        return None
    return Fights.at(position, rules.blockers)
