"""Puzzles: a board to play on, which says whether you have found the best play and keeps it until you ask."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple

from traitlets import List, validate

from protocol.analysis.attacks import BestAttack, able_to_attack, best_attack, sending
from protocol.analysis.solver import Solution, best_block
from protocol.errors import BadInput, CombatLabError, Undecided
from protocol.rules.model import Model
from protocol.rules.scenario import Scenario
from protocol.rules.verdict import describe_blocks, listed
from protocol.ui.actions import button
from protocol.ui.block_builder import BlockBuilder
from protocol.ui.board import Table, draw_board, laid_out
from protocol.ui.choices import draw_obstacle, offer_to_play_on, with_choice
from protocol.ui.declaration import OPENING_SECONDS
from protocol.ui.markup import Markup, join, tag
from protocol.ui.panel import Panel
from protocol.ui.pictures import SIGNS, draw_account, draw_headline, draw_verdict


class Mark(NamedTuple):
    """How a play stands, in words that do not give the answer away."""

    tone: Literal["legal", "illegal", "unknown"]
    title: str
    why: str

    def draw_headline(self) -> Markup:
        return draw_headline(self.tone, f"{SIGNS[self.tone]} {self.title}", self.why)

    def draw(self, *more: object) -> Markup:
        return tag(f"div.box.stack.verdict.{self.tone}", tag("p.status", self.title), tag("p", self.why), more)


_UNPROVEN = Mark("unknown", "Cannot tell", "No better play was found in time, but there may be one.")


class _Attack(Model):
    board: dict[str, Any]
    attackers: list[str]


class BlockPuzzle(BlockBuilder):
    """Find the best block on a board. `solved` says whether the block that is on it is as good as any."""

    def __init__(self, board: Scenario) -> None:
        super().__init__(_scenario(board))

    @property
    def solved(self) -> bool:
        return self._mark().tone == "legal"

    @property
    def _best(self) -> Solution | None:
        board = self._declaration.question.scenario
        best = self._best_block(board) if board else None
        return best if isinstance(best, Solution) else None

    @property
    def _obstacle(self) -> CombatLabError | None:
        now = self._declaration
        found = (now.preview, now.question.scenario and self._best_block(now.question.scenario))
        return next((error for error in found if isinstance(error, CombatLabError)), None)

    def _mark(self) -> Mark:
        now = self._declaration
        if now.verdict.status == "illegal":
            return Mark("illegal", "Illegal", now.verdict.violations[0].message)
        if not (now.outcome and (best := self._best)):
            return Mark("unknown", "Cannot tell", str(self._obstacle))
        if now.ends_before_blocks:
            return Mark("unknown", "Nothing to solve", "The combat is over before blocks.")
        score = now.outcome.score
        if score >= best.score:
            return Mark("legal", "Solved", "No block is better.") if best.proven and now.outcome.proven else _UNPROVEN
        if not score.survives:
            return Mark("illegal", "Not yet", "You lose the game.")
        if score.material < best.score.material:
            return Mark("unknown", "Not yet", "You survive, but another block does better in material.")
        return Mark("unknown", "Nearly", "Another block does as well in material, and costs you less.")

    def _draw_headline(self) -> Markup:
        return self._mark().draw_headline()

    def draw(self, live: bool) -> Markup:
        now = self._declaration
        if not live:
            return draw_board(now.question.legal, now.blocks)
        summary = now.outcome and tag("p", now.outcome.summary)
        judgement = self._mark().draw(summary, offer_to_play_on(self._obstacle, now.question.scenario, self.on_ignore))
        if now.verdict.status == "illegal":
            judgement = draw_verdict(replace(now.verdict, suggestion=None))
        answer = button("Show the answer", self.on_advise, aria_pressed=self._advising)
        told = self._draw_hint(), judgement, self._advising and self._draw_answer()
        return join(
            self._draw_table(live), tag("div.row", self.draw_undo(), answer), tag("div.stack", told, aria_live="polite")
        )

    def _draw_answer(self) -> Markup:
        board, best = self._declaration.question.scenario, self._best
        return join(board and self._draw_advice(board), best and draw_account(best.outcome))


class AttackPuzzle(Panel):
    """Choose which of a board's attackers to send against the best blocks. `solved` says whether none is better."""

    result = "attackers"
    attackers = List[str](help="The ids of those sent. Assign to it (names will do), `observe` or link it.")

    def __init__(self, board: Scenario, *, seconds: float = OPENING_SECONDS) -> None:
        self._answering, self._seconds = False, seconds
        self._open(_scenario(board), [])
        super().__init__()

    @property
    def solved(self) -> bool:
        return not self._obstacle and self._mark().tone == "legal"

    @property
    def _obstacle(self) -> CombatLabError | None:
        return self._attacks.obstacle(tuple(self.attackers))

    def save_work(self) -> dict[str, Any]:
        return {"board": self._attacks.board.to_json(), "attackers": list(self.attackers)}

    def open_work(self, work: Any) -> None:
        kept = _Attack.read(work)
        self._open(Scenario.read(kept.board), kept.attackers)

    def on_toggle(self, id: str) -> None:
        if any(id == attacker.id for attacker in self._attacks.board.attackers):
            self.attackers = list(set(self.attackers) ^ {id})

    def on_ignore(self, ids: tuple[str, ...]) -> None:
        self._open(with_choice(self._attacks.board, ids, ignore_unread=True), self.attackers)

    def on_answer(self) -> None:
        self._answering = not self._answering

    def _open(self, scenario: Scenario, sent: list[str]) -> None:
        attacks = _Attacks(scenario.replace(blocks={}, tricks=(), splits={}), self._seconds)
        self._attacks, self.attackers = attacks, attacks.ids_of(sent)

    @validate("attackers")
    def _read_attackers(self, proposal: Any) -> list[str]:
        return self._attacks.ids_of(proposal.value)

    def _mark(self) -> Mark:
        if idle := [self._attacks.board.names[id] for id in self._attacks.compelled if id not in self.attackers]:
            return Mark("illegal", "Illegal", f"{listed(idle)} must attack (508.1d).")
        best, reply = self._attacks.best, self._attacks.reply(tuple(self.attackers))
        if reply.score > best.reply.score:
            return Mark("unknown", "Not yet", "Against the best blocks, another attack does better.")
        return Mark("legal", "Solved", "No attack is better.") if best.proven and reply.proven else _UNPROVEN

    def draw(self, live: bool) -> Markup:
        board = self._attacks.board
        if not live:
            return draw_board(board)
        if error := self._obstacle:
            return join(
                draw_board(board), draw_obstacle(error, board, self.on_ignore), tag("div.row", self.draw_undo())
            )
        mark, reply = self._mark(), self._attacks.reply(tuple(self.attackers))
        table = Table(laid_out(board), reply.blocks, click=self.on_toggle, sent=self.attackers)
        played = (
            tag(
                "p",
                f"The defender's best reply: {describe_blocks(reply.blocks, reply.outcome.names)}. ",
                reply.outcome.summary,
            )
            if self.attackers
            else tag("p.muted", "Click a creature to attack with it, and again to keep it home.")
        )
        answer = button("Show the answer", self.on_answer, aria_pressed=self._answering)
        return join(
            tag("div", mark.draw_headline(), table.draw()),
            tag("div.row", self.draw_undo(), answer),
            tag("div.stack", mark.draw(played), self._answering and self._draw_answer(), aria_live="polite"),
        )

    def _draw_answer(self) -> Markup:
        best, names = self._attacks.best, self._attacks.board.names
        sent = listed([names[id] for id in best.attackers]) if best.attackers else "nobody"
        heading = "The best attack" if best.proven else "The best attack found in time, not proven best"
        told = tag("div.box.stack", tag("p.heading", heading), tag("p", tag("b", f"Attack with {sent}.")))
        return join(told, bool(best.attackers) and draw_account(best.reply.outcome))


def _scenario(board: object) -> Scenario:
    if not isinstance(board, Scenario):
        raise BadInput("A puzzle takes a Scenario; to open a file, pass Scenario.load(path)")
    return board


class _Attacks:
    """The attacks that can be made on one board, each solved once."""

    def __init__(self, board: Scenario, seconds: float) -> None:
        self.board, self._seconds = board, seconds
        self.reply = cache(self._reply)
        self.obstacle = cache(self._obstacle)
        self.able, self.compelled = [attacker.id for attacker in board.attackers], list[str]()
        with suppress(Undecided):  # which `obstacle` meets again
            able = able_to_attack(board)
            self.able, self.compelled = [*able], [id for id, traits in able.items() if traits.must_attack]

    def _obstacle(self, sent: tuple[str, ...]) -> CombatLabError | None:
        """Why this attack cannot be held against the best, if it cannot."""
        try:
            _ = self.best, self.reply(sent).outcome
        except CombatLabError as error:
            return error
        return None

    @cached_property
    def best(self) -> BestAttack:
        return best_attack(self.board, seconds=self._seconds)

    def ids_of(self, names: list[str]) -> list[str]:
        """In the board's order, however they were chosen."""
        ids = {self.board.id_of(name) for name in names}
        if unable := ids.difference(self.able):
            raise BadInput(f"{self.board.names[min(unable)]} cannot attack.")
        return [id for id in self.able if id in ids]

    def _reply(self, sent: tuple[str, ...]) -> Solution:
        return best_block(sending(self.board, sent), seconds=self._seconds)
