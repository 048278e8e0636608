"""The attacker's questions: is this attack lethal, and which attack is best?

These look at one combat only. What staying home is worth on the next turn does not count.
"""

from collections.abc import Collection, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from time import perf_counter

from protocol.analysis.blocks.every_block import ANY_LOSS
from protocol.analysis.blocks.lineup import Listings, twins_among
from protocol.analysis.blocks.question import best_reply
from protocol.analysis.blocks.replies import Replies
from protocol.analysis.solver import SECONDS, Solution, declaring
from protocol.errors import Budget, Undecided
from protocol.rules.board import Board
from protocol.rules.combat import Combat
from protocol.rules.creature import Creature
from protocol.rules.play.layers import characteristics
from protocol.rules.play.position import Position
from protocol.rules.score import Score
from protocol.rules.verdict import listed
from protocol.text.keywords import Traits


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
        self._board, self._listings, self._replies = board, Listings(), Replies(board, self._budget)
        able = able_to_attack(board)
        self._compelled = frozenset(id for id, traits in able.items() if traits.must_attack)
        kinds = twins_among((board.creatures[id] for id in able if id not in self._compelled), self._likeness)
        kinds.sort(key=lambda twins: (not able[twins[0].id].evasions, -twins[0].toughness))
        self._kinds = [[twin.id for twin in twins] for twins in kinds]
        self._proven = True
        self.best = self._attack(self._compelled, None)

    def ever_better(self) -> Iterator[BestAttack]:
        """Each attack that is sure to beat all before it, from the least; then the last again, with its proof."""
        searched = {self._compelled}
        for sent in self._candidates():
            # A reply as good as the best attack's refutes this one. It takes a better one if this sends fewer.
            to_beat, fewer = self.best.reply.score, len(sent) < len(self.best.attackers)
            enough = to_beat._replace(poison_avoided=to_beat.poison_avoided + fewer)
            self._proven &= self._budget.has_time
            if self._proven and sent not in searched and not self._replies.refute(sent, enough):
                searched.add(sent)
                attack = self._attack(sent, enough)
                if self._proven and attack.reply.score < enough:
                    self.best = attack
                    yield attack
            if not self._proven:
                break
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

    def _attack(self, sent: Collection[str], enough: Score | None) -> BestAttack:
        board = sending(self._board, sent)
        combat, found, proven = best_reply(Combat.start(board), self._budget, enough, self._listings)
        self._proven &= proven
        with suppress(Undecided):  # time ran out, which the next attack will find
            self._replies.remember(found.blocks)
        reply = Solution(
            board, found.blocks, found.score, found.assured_life, proven, perf_counter() - self._start, combat
        )
        return BestAttack(tuple(attacker.id for attacker in board.attackers), reply, proven=False)

    def _likeness(self, attacker: Creature) -> Hashable:
        """A card that has text, or that something points at, is like no other."""
        board = self._board
        pointed_at = board.choices or any(card.attached_to == attacker.id for card in board.cards.values())
        return attacker.id if pointed_at or attacker.text else attacker.model_copy(update={"id": "", "name": None})


def able_to_attack(board: Board) -> dict[str, Traits]:
    """Those of the board's attackers that may attack, by id, with their traits as combat begins."""
    now = characteristics(Position.at_start(board))
    return {attacker.id: traits for attacker in board.attackers if (traits := now[attacker.id].traits).may_attack}


def sending(board: Board, sent: Collection[str]) -> Board:
    """The board with only some of its attack. Those at home still count for text, and targets are chosen anew."""
    player = board.attacking_player
    home = [it.model_copy(update={"attacking": None}) for it in board.attackers if it.id not in sent]
    fields = {field: getattr(board, field) for field in Board.model_fields}
    fields["attackers"] = tuple(attacker for attacker in board.attackers if attacker.id in sent)
    fields["attacking_player"] = player.model_copy(update={"others": (*home, *player.others)})
    fields["choices"] = {id: choices.model_copy(update={"targets": None}) for id, choices in board.choices.items()}
    return Board.model_construct(**fields)
