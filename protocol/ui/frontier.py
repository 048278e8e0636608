"""The frontier of life against material, as a chart whose points put their blocks on the board."""

from collections.abc import Sequence
from pathlib import Path

from traitlets import Instance

from protocol.analysis.solver import Solution, frontier
from protocol.errors import CombatLabError, Undecided
from protocol.rules.board import Board
from protocol.rules.play.targets import Impossible
from protocol.rules.verdict import describe_blocks
from protocol.ui.actions import action
from protocol.ui.board import draw_board
from protocol.ui.choices import draw_obstacle, with_choice
from protocol.ui.declaration import OPENING_SECONDS
from protocol.ui.markup import Markup, join, tag
from protocol.ui.panel import Panel


class Frontier(Panel):
    """What each point of life costs the defender. `.chosen` is the block on the board, if any survives."""

    styles = (Path(__file__).with_name("frontier.css"),)
    result = "chosen"
    chosen = Instance(Solution, allow_none=True, help="The point that is on the board. `observe` or link it.")

    def __init__(self, board: Board, *, seconds: float = OPENING_SECONDS) -> None:
        self._seconds = seconds
        self._open(board)
        super().__init__()

    def _open(self, board: Board) -> None:
        self.board, self.points = board, list[Solution]()
        self._obstacle: CombatLabError | None = None
        try:
            self.points = frontier(board, seconds=self._seconds)
        except (Undecided, Impossible) as error:
            self._obstacle = error
        self.chosen = self.points[0] if self.points else None

    def on_ignore(self, ids: tuple[str, ...]) -> None:
        self._open(with_choice(self.board, ids, ignore_unread=True))

    def on_choose(self, place: int) -> None:
        self.chosen = self.points[place]

    def draw(self, live: bool) -> Markup:
        if self._obstacle:
            why = draw_obstacle(self._obstacle, self.board, self.on_ignore if live else None)
            return join(draw_board(self.board), why)
        if not self.chosen:
            return join(draw_board(self.board), tag("p.box", "The attack is lethal through every block."))
        doubt = not all(point.proven for point in self.points) and "Time ran out, so there may be better blocks."
        return join(
            tag(
                "div.box.stack",
                tag("p.heading", "What life costs"),
                self._chart(live),
                tag("p", self._caption(self.chosen), aria_live="polite"),
                tag("p.muted", doubt or "No block beats any of these in both life and material."),
            ),
            draw_board(self.board, outcome=self.chosen.outcome),
        )

    def _caption(self, point: Solution) -> Markup:
        best = self.points[0]
        life, material = point.assured_life - best.assured_life, best.score.material - point.score.material
        trade = "The best block" if point is best else f"{life} more life for {material} material"
        return join(tag("b", trade, ": "), describe_blocks(point.blocks, point.outcome.names), ".")

    def _chart(self, live: bool) -> Markup:
        """Points are HTML over a stretched SVG staircase, so that text keeps its size at any width."""
        across = _spread([point.assured_life for point in self.points])
        down = _spread([-point.score.material for point in self.points])
        stairs = f"M0 {down[0]}" + "".join(f"V{y}H{x}" for x, y in zip(across, down, strict=True)) + "V100"
        return tag(
            "div.frontier",
            tag("span.upright.muted", "Material →"),
            tag(
                "div.plot",
                tag(
                    "svg",
                    tag("path.reach", d=f"{stairs}H0Z"),
                    tag("path.stairs", d=stairs),
                    viewBox="0 0 100 100",
                    preserveAspectRatio="none",
                    aria_hidden=True,
                ),
                (self._point(place, *where, live) for place, where in enumerate(zip(across, down, strict=True))),
            ),
            tag("span.level.muted", "Life kept, whatever the attacker does →"),
        )

    def _point(self, place: int, x: float, y: float, live: bool) -> Markup:
        point = self.points[place]
        material, chosen = f"{point.score.material:+}".replace("-", "−"), point is self.chosen
        words = f"{point.assured_life} life, material {material}"
        control = {"type": "button", "data_action": action(self.on_choose, place), "aria_pressed": chosen}
        return join(
            tag(
                ("button" if live else "span") + ".point" + ".chosen" * chosen,
                material,
                style=f"left:{x}%;top:{y}%",
                title=words,
                **(control | {"aria_label": words} if live else {}),
            ),
            tag("span.tick", point.assured_life, style=f"left:{x}%", aria_hidden=True),
        )


def _spread(values: Sequence[int]) -> list[float]:
    """Rising values as percentages of the chart, with a margin."""
    span = values[-1] - values[0]
    return [round(12 + 76 * (value - values[0]) / span, 1) if span else 50 for value in values]
