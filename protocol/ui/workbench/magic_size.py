"""How a creature with no abilities fares at each size."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product

from protocol.analysis.charted import Row, in_percent
from protocol.analysis.duels import UNKNOWN
from protocol.analysis.matchups import ROLES, Result, Role, Shares, rate
from protocol.cards.card import size_of
from protocol.rules.creature import Creature
from protocol.ui.actions import Progress, Task
from protocol.ui.markup import Markup, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import Field, Study
from protocol.ui.workbench.view import MEASURES, Choice, View, measured

POWERS, TOUGHNESSES = range(8), range(1, 8)
SIZES = tuple(product(POWERS, TOUGHNESSES))


@lru_cache(maxsize=4 * len(SIZES))
def _shares(field: Field, role: Role, size: tuple[int, int]) -> Shares:
    return field.shares(Creature(power=size[0], toughness=size[1]), role)


class MagicSize(View):
    title = "Magic size"
    question = "How does a plain creature of each size fare here?"
    weighs = True

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.role = Choice("Role", ROLES)
        self.measure = Choice("Share of settled fights in which it", list(MEASURES))

    def prepare(self) -> Task:
        for done, size in enumerate(SIZES):
            yield Progress("Fighting each size", done, len(SIZES))
            _shares(self.study.field, self.role.value, size)

    def _share(self, size: tuple[int, int], measure: str) -> float | None:
        return measured(_shares(self.study.field, self.role.value, size), measure)

    def draw(self, live: bool) -> Markup:
        printed = Counter(map(size_of, self.study.field.cards.creatures))

        def cell(size: tuple[int, int]) -> Markup:
            share = self._share(size, self.measure.value)
            count = printed[size] > 0 and tag("small", f"{printed[size]} card{'s' * (printed[size] > 1)}")
            title = f"A plain {size[0]}/{size[1]} {self.measure.value} in {charts.percent(share)} of its fights"
            return charts.heat(share, count, title=title)

        rows = ((f"{power}/", (cell((power, toughness)) for toughness in TOUGHNESSES)) for power in reversed(POWERS))
        survives = {toughness: self._share((0, toughness), "survives") for toughness in TOUGHNESSES}
        kills = {power: self._share((power, TOUGHNESSES[-1]), "kills") for power in POWERS[1:]}
        return tag(
            "div.stack",
            tag("div.row.wide", self.role.draw(live), self.measure.draw(live)),
            tag(
                "div.split.chart-first",
                charts.grid("P/T", (f"/{toughness}" for toughness in TOUGHNESSES), rows, "sizes"),
                tag(
                    "div.stack",
                    _ladder("Toughness", "survives", survives),
                    _ladder("Power", "kills", kills),
                    tag("p.muted.small", "Toughness is measured at power 0, and power at toughness 7."),
                ),
            ),
        )

    def table(self) -> Iterator[Row]:
        columns = (Result.BEATS, Result.SLIPS, Result.TRADES, Result.BOUNCES, Result.MISSES, Result.LOSES)
        yield "Role", "Power", "Toughness", *(f"{result} (%)" for result in columns), "Left out as unsettled (%)"
        for role in ROLES:
            for size in SIZES:
                shares = _shares(self.study.field, role, size)
                unknown = sum(shares.get(result, 0.0) for result in UNKNOWN)
                yield role, *size, *(in_percent(rate(shares, result)) for result in columns), in_percent(unknown)


def _ladder(number: str, verb: str, shares: Mapping[int, float | None]) -> Markup | None:
    """What each further point buys, with the point that buys most called out."""
    known = {value: share for value, share in shares.items() if share is not None}
    if known != shares:
        return None
    gains = {value: known[value] - known[value - 1] for value in list(known)[1:]}
    best = max(gains, key=lambda value: gains[value])
    finding = f"{number} {best} buys the most: it {verb} in {charts.percent(known[best])} of fights,"
    finding += f" up from {charts.percent(known[best - 1])}."
    rungs = (charts.rung(value, share, best=value == best) for value, share in known.items())
    return tag(
        "div.stack.tight",
        tag("p.finding", finding if gains[best] else f"{number} makes no difference."),
        tag("div", rungs),
    )
