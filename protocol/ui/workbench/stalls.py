"""How often boards stall, for one set or two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from time import perf_counter

from protocol.analysis.stalls import Stalls, count_stalls
from protocol.cards import CardSet
from protocol.ui.board import draw_board
from protocol.ui.markup import Markup, action, button, tag, whole_number
from protocol.ui.workbench import charts
from protocol.ui.workbench.view import View

BOARDS_A_RUN = 200
SECONDS_A_RUN = 30
"""Nothing else can be clicked during a run, so a slow one stops early, and can be continued."""
SIZES = (2, 3, 4, 5, 6)
AS_PRINTED = "as printed"

_SECONDS_A_FRAME = 0.15


@dataclass
class Run:
    cards: CardSet
    counts: Iterator[Stalls]
    tally: Stalls = field(default_factory=Stalls)


class StallRate(View):
    title = "Stalls"
    question = "How often does no attack gain anything against the best blocks?"

    size = 4
    seed = 0
    rival = ""
    """The name of the set to compare with, or `AS_PRINTED` for this one without its overrides."""
    progress: float | None = None
    _settings: object = None
    _runs: Sequence[Run] = ()

    def _rivals(self) -> dict[str, CardSet]:
        shelf = self.bench.shelf
        rivals = {name: cards for name, cards in shelf.sets.items() if cards is not shelf.current}
        return rivals | ({AS_PRINTED: shelf.current} if shelf.current.overrides.overrides else {})

    @property
    def runs(self) -> Sequence[Run]:
        """One for each set. They start again when anything that they rest on changes."""
        bench, rival = self.bench, self._rivals().get(self.rival)
        settings = (bench.field, self.size, self.seed, self.rival, id(rival))
        if settings != self._settings:
            fields = [bench.field]
            if rival is not None:
                fields.append(bench.field_of(rival.as_printed() if self.rival == AS_PRINTED else rival))
            self._settings = settings
            self._runs = [
                Run(each.cards, count_stalls(each.cards.creatures, each.weights, size=self.size, seed=self.seed))
                for each in fields
                if each.cards
            ]
        return self._runs

    def on_seed(self, text: str) -> None:
        self.seed = whole_number(text, "seed")

    def on_run(self, boards: int = BOARDS_A_RUN, seconds: float = SECONDS_A_RUN) -> None:
        start = painted = perf_counter()
        try:
            for done in range(1, boards + 1):
                for run in self.runs:
                    run.tally = next(run.counts)
                if (now := perf_counter()) - start > seconds:
                    break
                if now - painted > _SECONDS_A_FRAME:
                    self.progress, painted = max(done / boards, (now - start) / seconds), now
                    self.bench.repaint()
        except BaseException:
            self._settings = None  # an interrupted generator cannot go on
            raise
        finally:
            self.progress = None

    def draw(self, live: bool) -> Markup:
        runs = self.runs
        example = self.progress is None and runs[0].tally.example
        method = (
            f"Each board has {self.size} creatures a side, drawn within two colors, and both players at 20 life. "
            "The whisker is a 95% confidence interval."
        )
        return tag(
            "div.stack",
            self.choices("size", SIZES, live, "Creatures a side"),
            live and self._controls(),
            tag(
                "div.stack.stalls",
                (_draw_run(run, with_basis=len(runs) > 1) for run in runs),
                tag("div.axis", (tag("span", f"{each}%") for each in range(0, 101, 25))),
            ),
            len(runs) > 1 and runs[0].tally.boards > 0 and tag("p.finding", _comparison(*runs)),
            tag("p.muted", method),
            example
            and tag("details", tag("summary", "One of the stalled boards"), draw_board(example), data_key="example"),
        )

    def _controls(self) -> Markup:
        rivals = (("", "nothing"), *((name, name) for name in self._rivals()))
        more = " more" if self.runs[0].tally.boards else ""
        return tag(
            "div.row",
            tag(
                "label",
                "Compare with",
                charts.select("Compare with", rivals, self.rival, data_action=action("do", "choose", "rival")),
            ),
            tag("label", "Seed", tag("input", type="number", value=self.seed, data_action=action("do", "seed"))),
            button(f"Deal {BOARDS_A_RUN}{more} boards", "do", "run", look="primary", enabled=self.progress is None),
            self.progress is not None and tag("progress", value=f"{self.progress:.2f}", aria_label="Boards dealt"),
        )

    def table(self) -> Iterator[Sequence[object]]:
        yield "Set", "Creatures a side", "Seed", "Boards", "Stalled", "Unproven", "Rate (%)", "Low (%)", "High (%)"
        for run in self.runs:
            rates = (round(100 * each, 1) for each in (run.tally.rate, *run.tally.interval))
            yield run.cards.name, self.size, self.seed, *run.tally[:3], *rates


def _draw_run(run: Run, with_basis: bool) -> Markup:
    tally = run.tally
    low, high = tally.interval
    marks = tally.boards > 0 and (
        tag("span.fill", style=f"width:{tally.rate:.1%}"),
        tag("span.whisker", style=f"left:{low:.1%};width:{high - low:.1%}"),
    )
    return tag(
        "div.stack.tight",
        tag("p", tag("b", run.cards.name), ": ", repr(tally) if tally.boards else "no boards dealt yet"),
        with_basis and tag("p.muted.small", run.cards.basis),
        tag("div.track", marks, aria_hidden=True),
    )


def _comparison(one: Run, other: Run) -> str:
    low, high = one.tally.lead_over(other.tally)
    if low <= 0 <= high:
        return "These boards do not tell the two apart. More boards would narrow it down."
    least, most = sorted((abs(100 * low), abs(100 * high)))
    return f"{(one if low > 0 else other).cards.name} stalls more often, by {least:.0f} to {most:.0f} points."
