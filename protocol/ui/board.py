"""The game table: a lane for each attacker, its blockers moved up in front of it, and the rest at home.

Lanes share the width equally and wrap, so a block never moves an attacker sideways. A gang too wide for its lane
stands in file. On a table that can be played, every lane keeps room for a blocker and every blocker keeps its
place at home, so that what the user is about to click stays where it is.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Protocol

from protocol.rules.blocking import LegalBlocks
from protocol.rules.board import Board, Permanent
from protocol.rules.constraints import Attack, Blocks, each_of
from protocol.rules.outcome import Outcome
from protocol.rules.verdict import listed
from protocol.ui.actions import action, text_action
from protocol.ui.card import card
from protocol.ui.markup import Markup, join, tag

_WIDEST_RANK = 5  # board.css has a rule for each width up to this
_CROWD = 6  # with more than this on a side, cards are drawn small


def draw_board(
    board: Board | LegalBlocks,
    blocks: Blocks | None = None,
    *,
    outcome: Outcome | None = None,
    flagged: Collection[str] = (),
) -> Markup:
    """A board, or a bare prompt's `LegalBlocks`, with `blocks` made (legal or not) and the `outcome` marked.

    `flagged` are the ids of creatures to mark as at fault.
    """
    legal = board if isinstance(board, LegalBlocks) else LegalBlocks.on(board)
    return Table(legal, blocks or (outcome.blocks if outcome else {}), outcome, flagged).draw()


class Blocking(Protocol):
    """Whatever makes blocks when cards are moved."""

    def on_lift(self, id: str | None, /) -> None: ...
    def on_drop(self, attacker: str | None, blocker: str, /) -> None: ...


@dataclass(frozen=True)
class Table:
    legal: LegalBlocks
    blocks: Blocks
    outcome: Outcome | None = None
    flagged: Collection[str] = ()
    click: Callable[[str], None] | None = None
    """The action for a click on a card."""
    picked: str | None = None
    blocking: Blocking | None = None
    """With this, blockers can be dragged and taken back."""
    bystanders: bool = True
    """Whether to draw the creatures that do not block."""
    fights: Collection[str] = ()
    """The attackers that matter now. A crowded table draws only their lanes."""
    sent: Collection[str] | None = None
    """While an attack is being chosen, those that are in it."""

    def draw(self) -> Markup:
        legal, board = self.legal, self.legal.board
        crowded = max(len(legal.attacks), len(legal.blockers)) > _CROWD
        shown = self.fights if crowded and self.fights else legal.attacks
        gangs: dict[str, list[str]] = {attacker: [] for attacker in legal.attacks if attacker in shown}
        for blocker in legal.blockers:
            for attacker in each_of(self.blocks.get(blocker)):
                gangs.get(attacker, []).append(blocker)
        out = {blocker for gang in gangs.values() for blocker in gang}
        home = [
            self._vacancy(id) if id in out else self._card(id) for id in legal.blockers if self.click or id not in out
        ]
        lanes = [self._lane(attacker, gang) for attacker, gang in gangs.items()]
        return tag(
            "div.felt" + ".crowded" * crowded + ".live" * bool(self.click),
            tag("div.seat", tag("span.heading", "Attacking"), board and self._life(board, attacking=True)),
            tag("div.lanes", lanes or tag("p.empty", "No attackers"), style=f"--lanes:{len(lanes) or 1}"),
            self.bystanders
            and bool(home)
            and tag("div.home", home, role="group", aria_label="Not blocking", data_drop=self._drop(None)),
            tag(
                "div.seat",
                tag("span.heading", "Defending"),
                board and (self._holdings(board), self._life(board, attacking=False)),
            ),
            data_key="felt",
        )

    def _lane(self, attacker: str, gang: list[str]) -> Markup:
        name = self._name(attacker)
        wrong = any(attacker in self.flagged and blocker in self.flagged for blocker in gang)
        width = len(gang) if len(gang) <= _WIDEST_RANK else "file"
        stance = "unblocked" if self.sent is None or attacker in self.sent else "stays home"
        front = tag(f"div.gang.of-{width}" + ".wrong" * wrong, _arrows(len(gang)), map(self._card, gang))
        return tag(
            "div.lane",
            self._card(attacker),
            tag("div.demands", self._demands(attacker, self.legal.attacks[attacker])),
            front if gang else bool(self.click) and self._opening(attacker, stance),
            role="group",
            aria_label=f"{name}, blocked by {', '.join(map(self._name, gang))}" if gang else f"{name}, {stance}",
            data_key=attacker,
            data_drop=self._drop(attacker),
        )

    def _demands(self, id: str, attack: Attack) -> list[Markup]:
        board = self.legal.board
        target = board and id in board.creatures and board.creatures[id].attacking
        demands = (
            target and target != (board and board.defending_player.id) and f"at {self._name(target)}",
            attack.minimum > 1 and f"needs {attack.minimum}+",
            attack.maximum is not None and f"at most {attack.maximum}",
            attack.must_be_blocked > 0 and "must be blocked",
            attack.lure > 0 and "all must block",
        )
        return [tag("span.flag", demand) for demand in demands if demand]

    def _opening(self, attacker: str, stance: str) -> Markup:
        """The room kept for a blocker. A click on it is a click on the attacker, for the pointer only."""
        able = self._able(attacker)
        words = stance if able is None else "block here" if able else "can't block"
        pick = self.click and action(self.click, attacker)
        return tag("div.opening", words, data_able=_yes_no(able), data_action=pick)

    def _card(self, id: str) -> Markup:
        board, outcome, able = self.legal.board, self.outcome, self._able(id)
        fate = "" if not outcome else "dies" if id in outcome.dead else "removed" if id in outcome.removed else ""
        blocking = None if id in self.legal.attacks else self.blocking
        controls = {
            "data_action": self.click and action(self.click, id),
            "aria_pressed": id == self.picked or id in (self.sent or ()),
            "data_able": _yes_no(able),
            "aria_description": {True: "can block", False: "can't block", None: None}[able],
            "data_drag": id if blocking else None,
            "data_lift": action(blocking.on_lift, id) if blocking else None,
            "data_key": id,
        }
        return card(
            board.creatures.get(id) if board else None,
            self._name(id),
            now=outcome.fighters.get(id) if outcome else None,
            fate=fate,
            data_id=id,
            data_flag="!" if id in self.flagged else None,
            **(controls if self.click else {}),
        )

    def _vacancy(self, id: str) -> Markup:
        """A blocker's place at home while it is out. It shares the card's key, and so inherits the focus."""
        words = tag("b", self._name(id)), f" blocks {listed([*map(self._name, each_of(self.blocks[id]))])}"
        if not self.blocking:
            return tag("div.vacancy", words)
        recall = action(self.blocking.on_drop, None, id)
        return tag("button.vacancy", words, " ", tag("u", "Take back"), type="button", data_action=recall, data_key=id)

    def _able(self, id: str) -> bool | None:
        """Whether this creature and the picked one could pair up; None unless they are on opposite sides."""
        attacks = self.legal.attacks
        if not self.blocking or self.picked is None or (id in attacks) == (self.picked in attacks):
            return None
        return self.picked in attacks[id].able if id in attacks else id in attacks[self.picked].able

    def _life(self, board: Board, attacking: bool) -> Markup:
        player = board.attacking_player if attacking else board.defending_player
        lost = self.outcome is not None and player.id in self.outcome.position.losers
        life = self.outcome.life[player.id] if self.outcome else player.life
        return join(_counter(player.life, life, "life"), lost and tag("span.counter.lost", "loses the game"))

    def _holdings(self, board: Board) -> list[object]:
        defender = board.defending_player
        poison = self.outcome.poison if self.outcome else defender.poison
        return [
            (tag("span.counter", land) for land in defender.lands),
            map(self._permanent, board.permanents),
            poison > 0 and _counter(defender.poison, poison, "poison"),
        ]

    def _permanent(self, permanent: Permanent) -> Markup:
        left = self.outcome.counters[permanent.id] if self.outcome else permanent.counters
        unit = "loyalty" if permanent.kind == "planeswalker" else "defense"
        return _counter(permanent.counters, left, unit, f"{self._name(permanent.id)} ")

    def _drop(self, attacker: str | None) -> str | None:
        return text_action(self.blocking.on_drop, attacker) if self.blocking else None

    def _name(self, id: str) -> str:
        return self.legal.names.get(id, id)


def _counter(before: int, after: int, unit: str, owner: str = "") -> Markup:
    return tag("span.counter", owner, before != after and f"{before} → ", tag("b", after), f" {unit}")


def _yes_no(able: bool | None) -> str | None:
    return None if able is None else "yes" if able else "no"


def _arrows(blockers: int) -> Markup:
    """A curve from each of a rank of blockers up to the attacker, stretched to the rank's width."""
    starts = (round(100 * (place + 0.5) / blockers) for place in range(min(blockers, _WIDEST_RANK)))
    path = tag("path", d="".join(f"M{x} 10C{x} 3 50 9 50 0" for x in starts))
    return tag("svg.arrows", path, viewBox="0 0 100 10", preserveAspectRatio="none", aria_hidden=True)
