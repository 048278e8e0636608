"""The attacker's questions: is this attack lethal, and which attack is best?

These look at one combat only. What staying home is worth on the next turn does not count.
"""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from time import perf_counter

from protocol.analysis.blocks.every_block import ANY_LOSS
from protocol.analysis.blocks.lineup import Listings, twins_among
from protocol.analysis.blocks.question import best_reply
from protocol.analysis.solver import SECONDS, Solution, declaring
from protocol.errors import Budget
from protocol.rules.board import Board
from protocol.rules.combat import Combat
from protocol.rules.creature import Creature, Printed
from protocol.rules.play.layers import characteristics
from protocol.rules.play.position import Position
from protocol.rules.verdict import listed


@dataclass(frozen=True, repr=False)
class BestAttack:
    """The attackers to send, and the defender's best reply to them."""

    attackers: tuple[str, ...]
    reply: Solution
    proven: bool

    def __repr__(self) -> str:
        names = listed([self.reply.board.names[id] for id in self.attackers], most=12)
        none = "No attack gains anything." if self.proven else "Time ran out before an attack was found that gains."
        advice = f"Attack with {names}. The best reply: {self.reply}." if names else none
        return f"{advice} This weighs this combat only{'' if self.proven else ', and is not proven'}."


def is_lethal(board: Board, *, seconds: float = SECONDS) -> bool | None:
    """Whether the attack wins through every legal block; None if time ran out first.

    Raises `Undecided` if that could turn on text that cannot be read.
    """
    question, proven = declaring(board, Budget("whether the attack is lethal", seconds=seconds))
    search = question.search(enough=ANY_LOSS)
    search.surviving()
    return not search.found if proven and (search.found or search.proven) else None


def best_attack(board: Board, *, seconds: float = SECONDS) -> BestAttack:
    """Which of the board's attackers to send, each at its stated target, against the best blocks.

    Among equals it sends the fewest. Those that can't attack stay home, and those that must attack go.
    """
    *_, best = _Attacks(board, seconds).ever_better()
    return best


def stalled(board: Board, *, seconds: float = SECONDS) -> bool | None:
    """Whether no attack gains anything against the best blocks; None if time ran out first."""
    attacks = _Attacks(board, seconds)
    least = attacks.best
    best = next(attacks.ever_better())
    return False if best.attackers != least.attackers else best.proven or None


class _Attacks:
    def __init__(self, board: Board, seconds: float) -> None:
        self._start, self._budget = perf_counter(), Budget("the best attack", seconds=seconds)
        self._board, self._listings = board, Listings()
        traits = {id: now.traits for id, now in characteristics(Position.at_start(board)).items()}
        able = [attacker for attacker in board.attackers if traits[attacker.id].may_attack]
        self._compelled = frozenset(attacker.id for attacker in able if traits[attacker.id].must_attack)
        free = (attacker for attacker in able if attacker.id not in self._compelled)
        kinds = twins_among(free, self._likeness)
        kinds.sort(key=lambda twins: (not traits[twins[0].id].evasions, -twins[0].toughness))
        self._kinds = [[twin.id for twin in twins] for twins in kinds]
        self._proven = True
        self.best = self._attack(self._compelled, None)

    def ever_better(self) -> Iterator[BestAttack]:
        """Each attack that is sure to beat all before it, from the least; then the last again, with its proof."""
        tried = {self._compelled}
        for sent in self._candidates():
            if sent not in tried:
                tried.add(sent)
                attack = self._attack(sent, self.best)
                if not self._proven:
                    break
                if (attack.reply.score, len(sent)) < (self.best.reply.score, len(self.best.attackers)):
                    self.best = attack
                    yield attack
        yield replace(self.best, proven=self._proven)

    def _candidates(self) -> Iterator[frozenset[str]]:
        """One creature more or fewer than the best so far, while that helps; and then every attack, up to twins.

        Small attacks come first because they are quick to judge, so that there is a sure gain before time runs out.
        """
        climbed = None
        while self.best is not climbed:
            climbed = self.best
            for twins in self._kinds:
                sent = frozenset(self.best.attackers)
                number = len(sent.intersection(twins))
                yield from (sent.union(twins), sent.union(twins[: number + 1]), sent.difference(twins[number - 1 :]))
        for numbers in product(*(range(len(twins), -1, -1) for twins in self._kinds)):
            yield self._compelled.union(*(twins[:number] for twins, number in zip(self._kinds, numbers, strict=True)))

    def _attack(self, sent: Collection[str], rival: BestAttack | None) -> BestAttack:
        """One reply as good as the rival's refutes this attack. It takes a better one if this sends fewer."""
        enough = rival.reply.score if rival else None
        if rival and enough and len(sent) < len(rival.attackers):
            enough = enough._replace(poison_avoided=enough.poison_avoided + 1)
        board = self._sending(sent)
        combat, found, proven = best_reply(Combat.start(board), self._budget, enough, self._listings)
        self._proven &= proven and self._budget.has_time
        reply = Solution(
            board, found.blocks, found.score, found.assured_life, proven, perf_counter() - self._start, combat
        )
        return BestAttack(tuple(attacker.id for attacker in board.attackers), reply, proven=False)

    def _sending(self, sent: Collection[str]) -> Board:
        """Those at home still count for text, as a lord does."""
        board, player = self._board, self._board.attacking_player
        home = [_at_home(attacker) for attacker in board.attackers if attacker.id not in sent]
        fields = {field: getattr(board, field) for field in Board.model_fields}
        fields["attackers"] = tuple(attacker for attacker in board.attackers if attacker.id in sent)
        fields["attacking_player"] = player.model_copy(update={"others": (*home, *player.others)})
        return Board.model_construct(**fields)

    def _likeness(self, attacker: Creature) -> Hashable:
        """A card that has text, or that something points at, is like no other."""
        board = self._board
        pointed_at = board.choices or any(card.attached_to == attacker.id for card in board.cards.values())
        return attacker.id if pointed_at or attacker.text else attacker.model_copy(update={"id": "", "name": None})


def _at_home(attacker: Creature) -> Printed:
    return attacker.model_copy(update={"attacking": None}) if attacker.attacking else attacker
