"""What each player is after, wherever we choose for them."""

from typing import NamedTuple

from protocol.rules.play.position import COUNTER_OF, Position


class Score(NamedTuple):
    """How a combat went for the defender, who wants the greatest. The attacker wants the least. Compared in order."""

    survives: bool
    material: int
    """The value of the attacker's dead, less that of the defender's, less each loyalty or defense counter lost."""
    life: int
    poison_avoided: int
    """Minus the poison counters."""

    @classmethod
    def of(cls, position: Position) -> Score:
        board, defender = position.board, position.defending_player
        material = sum(
            board.cards[id].worth * (-1 if position.controller_of(id) == defender else 1)
            for id in position.dead
            if id in board.cards  # a token made along the way is worth nothing
        )
        for permanent in board.permanents:
            material -= permanent.counters - position.objects[permanent.id].counters[COUNTER_OF[permanent.kind]]
        return cls(defender not in position.losers, material, position.life[defender], -position.poison[defender])
