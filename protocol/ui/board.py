"""The game table: a lane for each attacker, its blockers moved up in front of it, and the rest at home.

Lanes share the width equally and wrap, so a block never moves an attacker sideways. A gang too wide for its lane
stands in file. On a table that can be played, every lane keeps room for a blocker and every blocker keeps its
place at home, so that what the user is about to click stays where it is. Each player's other permanents, and
tokens that do not fight, are on a bench behind their creatures.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from protocol.errors import Undecided
from protocol.rules.blocking import LegalBlocks
from protocol.rules.board import Board, Permanent, Player
from protocol.rules.constraints import Attack, Blocks, each_of
from protocol.rules.creature import Creature, Printed
from protocol.rules.outcome import Outcome
from protocol.rules.play.position import GameObject, Position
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
    legal = board if isinstance(board, LegalBlocks) else laid_out(board)
    return Table(legal, blocks or (outcome.blocks if outcome else {}), outcome, flagged).draw()


def laid_out(board: Board) -> LegalBlocks:
    """Who stands where, even if the board's text leaves it open who may block."""
    with suppress(Undecided):
        return LegalBlocks.on(board)
    attacks = {attacker.id: Attack(frozenset()) for attacker in board.attackers}
    blockers = tuple(blocker.id for blocker in board.blockers)
    return LegalBlocks(attacks, blockers, names=board.names, position=Position.at_start(board))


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
    certain: bool = True
    """Whether `legal` can be trusted to say who may block whom."""
    aimable: Collection[str] | None = None
    """While a target is being chosen, what it could be."""
    switches: Callable[[str], list[Markup]] | None = None
    """The controls to hang under a card."""

    def draw(self) -> Markup:
        legal, board = self.legal, self.legal.board
        tokens = self._tokens
        attackers = dict.fromkeys((*(it.id for it in board.attackers), *legal.attacks) if board else legal.attacks)
        attackers |= {id: None for id, token in tokens.items() if token.attacking}
        blockers = dict.fromkeys((*legal.blockers, *(id for id in tokens if id in self.blocks)))
        crowded = max(len(attackers), len(blockers)) > _CROWD
        shown = self.fights if crowded and self.fights else attackers
        gangs: dict[str, list[str]] = {attacker: [] for attacker in attackers if attacker in shown}
        for blocker in blockers:
            for attacker in each_of(self.blocks.get(blocker)):
                gangs.get(attacker, []).append(blocker)
        out = {blocker for gang in gangs.values() for blocker in gang}
        home = [self._vacancy(id) if id in out else self._card(id) for id in blockers if self.click or id not in out]
        lanes = [self._lane(attacker, gang) for attacker, gang in gangs.items()]
        wordy = bool(board and any(card.text for card in board.cards.values()))
        return tag(
            "div.felt" + ".crowded" * crowded + ".wordy" * wordy + ".live" * bool(self.click),
            tag("div.seat", tag("span.heading", "Attacking"), board and self._life(board, attacking=True)),
            board and self._bench(board.attacking_player, "far", attackers),
            tag("div.lanes", lanes or tag("p.empty", "No attackers"), style=f"--lanes:{len(lanes) or 1}"),
            self.bystanders
            and bool(home)
            and tag("div.home", home, role="group", aria_label="Not blocking", data_drop=self._drop(None)),
            board and self._bench(board.defending_player, "near", blockers),
            board and board.played_without and tag("p.without", board.played_without),
            tag(
                "div.seat",
                tag("span.heading", "Defending"),
                board and (self._holdings(board), self._life(board, attacking=False)),
            ),
            data_key="felt",
        )

    @cached_property
    def _position(self) -> Position | None:
        board = self.legal.board
        return self.outcome.position if self.outcome else Position.at_start(board) if board else None

    @cached_property
    def _standing(self) -> Mapping[str, Creature]:
        """Each creature with all that changes it, if that can be told."""
        with suppress(Undecided):
            return (self.outcome or Outcome(self._position)).fighters if self._position else {}
        return {}

    @cached_property
    def _tokens(self) -> dict[str, GameObject]:
        """Those made in this combat."""
        if not (position := self._position):
            return {}
        return {id: it for id, it in position.objects.items() if it.token and id not in position.board.cards}

    @cached_property
    def _hosts(self) -> dict[str, str]:
        """What each Aura or Equipment is on."""
        objects = self._position.objects if self._position else {}
        return {id: it.attached_to for id, it in objects.items() if it.attached_to and it.attached_to != id}

    def _bench(self, player: Player, side: str, fighting: Collection[str]) -> Markup | None:
        made = (id for id, token in self._tokens.items() if token.controller == player.id and id not in fighting)
        cards = [self._card(id) for id in (*(other.id for other in player.others), *made)]
        label = f"Also with {self._name(player.id)}"
        return tag(f"div.bench.{side}", cards, role="group", aria_label=label, data_key=side) if cards else None

    def _lane(self, attacker: str, gang: list[str]) -> Markup:
        name = self._name(attacker)
        wrong = any(attacker in self.flagged and blocker in self.flagged for blocker in gang)
        width = len(gang) if len(gang) <= _WIDEST_RANK else "file"
        stance = "unblocked" if self.sent is None or attacker in self.sent else "stays home"
        front = tag(f"div.gang.of-{width}" + ".wrong" * wrong, _arrows(len(gang)), map(self._card, gang))
        return tag(
            "div.lane",
            self._card(attacker),
            tag("div.demands", self._demands(attacker, self.legal.attacks.get(attacker, Attack(frozenset())))),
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
        able = self._able(attacker) if self.aimable is None else None
        words = stance if able is None else "block here" if able else "can't block"
        pick = self.click and action(self.click, attacker)
        return tag("div.opening", words, data_able=_yes_no(able), data_action=pick)

    def _card(self, id: str) -> Markup:
        board, outcome, able = self.legal.board, self.outcome, self._able(id)
        dead = outcome and id in outcome.position.dead
        fate = "dies" if dead else "removed" if outcome and id in outcome.removed else ""
        can = "can block" if self.aimable is None else "can be chosen"
        blocking = self.blocking if id in self.legal.blockers else None
        controls = {
            "data_action": self.click and action(self.click, id),
            "aria_pressed": id == self.picked or id in (self.sent or ()),
            "data_able": _yes_no(able),
            "aria_description": {True: can, False: can.replace("can", "can't"), None: None}[able],
            "data_drag": id if blocking else None,
            "data_lift": action(blocking.on_lift, id) if blocking else None,
            "data_key": id,
        }
        face = card(
            self._printed(id),
            self._name(id),
            now=self._standing.get(id),
            fate=fate,
            ignoring=bool(board and board.choices_of(id).ignore_unread),
            data_id=id,
            data_flag="!" if id in self.flagged else None,
            **(controls if self.click else {}),
        )
        hanging = [
            *(tag("span.tie", f"with {self._name(other)}") for other, host in self._hosts.items() if host == id),
            *([tag("span.tie", f"on {self._name(self._hosts[id])}")] if id in self._hosts else ()),
            *(self.switches(id) if self.switches else ()),
        ]
        return tag("div.slot", face, hanging, data_key=id) if hanging else face

    def _printed(self, id: str) -> Printed | None:
        if id not in self._tokens:
            return self.legal.board.cards.get(id) if self.legal.board else None
        made = self._tokens[id].printed
        size = {"power": made.power, "toughness": made.toughness} if "creature" in made.types else {}
        fields: dict[str, Any] = {"name": self._name(id), "abilities": made.abilities, "colors": made.colors, **size}
        return Printed.model_construct(id=id, **fields)

    def _vacancy(self, id: str) -> Markup:
        """A blocker's place at home while it is out. It shares the card's key, and so inherits the focus."""
        words = tag("b", self._name(id)), f" blocks {listed([*map(self._name, each_of(self.blocks[id]))])}"
        if not self.blocking:
            return tag("div.vacancy", words)
        recall = action(self.blocking.on_drop, None, id)
        return tag("button.vacancy", words, " ", tag("u", "Take back"), type="button", data_action=recall, data_key=id)

    def _able(self, id: str) -> bool | None:
        """Whether it can be aimed at, or else pair up with the picked one; None if there is no such question."""
        if self.aimable is not None:
            return id in self.aimable
        attacks, blockers = self.legal.attacks, self.legal.blockers
        across = (id in attacks and self.picked in blockers) or (id in blockers and self.picked in attacks)
        if not (self.blocking and self.certain and self.picked and across):
            return None
        return self.picked in attacks[id].able if id in attacks else id in attacks[self.picked].able

    def _life(self, board: Board, attacking: bool) -> Markup:
        player = board.attacking_player if attacking else board.defending_player
        lost = self.outcome is not None and player.id in self.outcome.position.losers
        life = self.outcome.life[player.id] if self.outcome else player.life
        poison = self.outcome.position.poison[player.id] if self.outcome else player.poison
        poisoned = attacking and poison > 0 and _counter(player.poison, poison, "poison")
        return join(_counter(player.life, life, "life"), poisoned, lost and tag("span.counter.lost", "loses the game"))

    def _holdings(self, board: Board) -> list[object]:
        defender = board.defending_player
        poison = self.outcome.poison if self.outcome else defender.poison
        return [
            (tag("span.counter", land, n > 1 and f" × {n}") for land, n in Counter(defender.lands).items()),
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
        return self.legal.names.get(id) or (self._position.names.get(id, id) if self._position else id)


def _counter(before: int, after: int, unit: str, owner: str = "") -> Markup:
    return tag("span.counter", owner, before != after and f"{before} → ", tag("b", after), f" {unit}")


def _yes_no(able: bool | None) -> str | None:
    return None if able is None else "yes" if able else "no"


def _arrows(blockers: int) -> Markup:
    """A curve from each of a rank of blockers up to the attacker, stretched to the rank's width."""
    starts = (round(100 * (place + 0.5) / blockers) for place in range(min(blockers, _WIDEST_RANK)))
    path = tag("path", d="".join(f"M{x} 10C{x} 3 50 9 50 0" for x in starts))
    return tag("svg.arrows", path, viewBox="0 0 100 10", preserveAspectRatio="none", aria_hidden=True)
