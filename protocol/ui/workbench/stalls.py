"""How often boards stall, for one set or two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from protocol.analysis.charted import Row, in_percent
from protocol.analysis.matchups import is_settled
from protocol.analysis.stalls import Stalls, count_stalls
from protocol.cards import CardSet
from protocol.ui.actions import Progress, Task, button, text_action
from protocol.ui.board import draw_board
from protocol.ui.markup import Markup, tag, whole_number
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import Study
from protocol.ui.workbench.view import Choice, View

BOARDS_A_RUN = 200
AS_PRINTED = "as printed"


@dataclass
class Run:
    cards: CardSet
    counts: Iterator[Stalls]
    tally: Stalls

    @property
    def dealt(self) -> int:
        """How many of its creatures may be on a board."""
        return sum(map(is_settled, self.cards.creatures))


class StallRate(View):
    title = "Stalls"
    question = "How often does no attack gain anything, or even trade, against the best blocks?"
    weighs = True

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.size = Choice("Creatures a side", (2, 3, 4, 5, 6))
        self.size.value, self.seed = 4, 0
        self.rival = ""
        """The name of the set to compare with, or `AS_PRINTED` for this one without its overrides."""
        self._settings: object = None
        self._runs: Sequence[Run] = ()

    def _rivals(self) -> dict[str, CardSet]:
        shelf = self.study.shelf
        rivals = {name: cards for name, cards in shelf.sets.items() if name != shelf.name}
        return rivals | ({AS_PRINTED: shelf.current} if shelf.current.overrides.overrides else {})

    @property
    def rival_set(self) -> CardSet | None:
        rival = self._rivals().get(self.rival)
        return rival.as_printed() if rival is self.study.cards else rival

    @property
    def runs(self) -> Sequence[Run]:
        """One for each set. They start again when anything that they rest on changes."""
        study, size = self.study, self.size.value
        settings = (study.field, size, self.seed, self.rival, id(self._rivals().get(self.rival)))
        if settings != self._settings:
            fields = [study.field] if (rival := self.rival_set) is None else [study.field, study.field_of(rival)]
            self._settings = settings
            self._runs = [
                Run(
                    field.cards, count_stalls(field.cards.creatures, field.weights, size=size, seed=self.seed), Stalls()
                )
                for field in fields
            ]
        return self._runs

    def on_seed(self, text: str) -> None:
        self.seed = whole_number(text, "seed")

    def on_rival(self, name: str) -> None:
        self.rival = name

    def on_deal(self, boards: int = BOARDS_A_RUN) -> Task:
        runs = [run for run in self.runs if run.dealt]
        for done in range(1, boards + 1):
            try:
                for run in runs:
                    run.tally = next(run.counts)
            except BaseException:
                self._settings = None  # an interrupted generator cannot go on
                raise
            yield Progress("Dealing boards", done, boards)

    def draw(self, live: bool) -> Markup:
        runs = self.runs
        example = runs[0].tally.example
        method = (
            f"Each board has {self.size.value} creatures a side, drawn within two colors, and both players at 20 life. "
            "The whisker is a 95% confidence interval."
        )
        return tag(
            "div.stack",
            live and (self.size.draw(live), self._draw_controls()),
            tag(
                "div.stack.stalls",
                map(_draw_run, runs),
                tag("div.axis", (tag("span", f"{mark}%") for mark in range(0, 101, 25))),
            ),
            len(runs) > 1 and all(run.tally.boards for run in runs) and tag("p.finding", _comparison(*runs)),
            tag("p.muted", method),
            example
            and tag("details", tag("summary", "One of the stalled boards"), draw_board(example), data_key="example"),
        )

    def draw_rivals(self) -> Markup | None:
        if not (rivals := self._rivals()):
            return None
        options = (("", "nothing"), *((name, name) for name in rivals))
        picker = charts.select("Compare with", options, self.rival, data_action=text_action(self.on_rival))
        return tag("label", "Compare with", picker, title="In the Stalls tab and in the report")

    def _draw_controls(self) -> Markup:
        more = " more" if self.runs[0].tally.boards else ""
        return tag(
            "div.row",
            tag("label", "Seed", tag("input", type="number", value=self.seed, data_action=text_action(self.on_seed))),
            button(f"Deal {BOARDS_A_RUN}{more} boards", self.on_deal, BOARDS_A_RUN, look="primary"),
        )

    def table(self) -> Iterator[Row]:
        counts, rates = ("Boards", "Stalled", "Unproven"), ("Rate (%)", "Low (%)", "High (%)")
        yield "Set", "Creatures a side", "Seed", *counts, *rates, "Creatures left out as unsettled"
        for run in self.runs:
            boards, stalled, unproven, _ = run.tally
            figures = map(in_percent, (run.tally.rate, *run.tally.interval)) if boards > unproven else (None,) * 3
            left_out = len(run.cards) - run.dealt
            yield run.cards.name, self.size.value, self.seed, boards, stalled, unproven, *figures, left_out


def _draw_run(run: Run) -> Markup:
    tally = run.tally
    low, high = tally.interval
    marks = tally.boards > 0 and (
        tag("span.fill", style=f"width:{tally.rate:.1%}"),
        tag("span.whisker", style=f"left:{low:.1%};width:{high - low:.1%}"),
    )
    dealt = f"From the {run.dealt:,} of its {len(run.cards):,} creatures whose fights are settled."
    return tag(
        "div.stack.tight",
        tag("p", tag("b", run.cards.name), ": ", repr(tally) if tally.boards else "no boards dealt yet"),
        run.dealt < len(run.cards) and tag("p.muted.small", dealt),
        tag("div.track", marks, aria_hidden=True),
    )


def _comparison(one: Run, other: Run) -> str:
    low, high = one.tally.lead_over(other.tally)
    if low <= 0 <= high:
        return "These boards do not tell the two apart. More boards would narrow it down."
    least, most = sorted((abs(100 * low), abs(100 * high)))
    return f"{(one if low > 0 else other).cards.name} stalls more often, by {least:.0f} to {most:.0f} points."
