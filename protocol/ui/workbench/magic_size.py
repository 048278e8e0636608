"""How a creature with no abilities fares at each size."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from protocol.analysis.matchups import Result, shares
from protocol.rules.creature import Creature
from protocol.ui.markup import Markup, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.one_card import MEASURES, ROLES, measured, results
from protocol.ui.workbench.view import Field, View

POWERS, TOUGHNESSES = range(8), range(1, 8)


@lru_cache(maxsize=4)
def _fortunes(field: Field, role: str) -> dict[tuple[int, int], dict[Result, float]]:
    return {
        (power, toughness): shares(results(field, Creature(power=power, toughness=toughness), role), field.weights)
        for power in POWERS
        for toughness in TOUGHNESSES
    }


class MagicSize(View):
    title = "Magic size"
    question = "How does a plain creature of each size fare here?"

    role = ROLES[0]
    measure = "kills and survives"

    def _map(self, measure: str) -> dict[tuple[int, int], float]:
        fortunes = _fortunes(self.bench.field, self.role)
        return {size: measured(share, measure) for size, share in fortunes.items()}

    def draw(self, live: bool) -> Markup:
        printed = Counter((creature.power, creature.toughness) for creature in self.bench.field.cards.creatures)
        share = self._map(self.measure)

        def cell(size: tuple[int, int]) -> Markup:
            count = printed[size] > 0 and tag("small", f"{printed[size]} card{'s' * (printed[size] > 1)}")
            title = f"A plain {size[0]}/{size[1]} {self.measure} in {charts.percent(share[size])} of its fights"
            return charts.heat(share[size], tag("b", charts.percent(share[size])), count, title=title)

        rows = ((f"{power}/", (cell((power, each)) for each in TOUGHNESSES)) for power in reversed(POWERS))
        kills, survives = self._map("kills"), self._map("survives")
        return tag(
            "div.stack",
            tag(
                "div.row.wide",
                self.choices("role", ROLES, live, "Role"),
                self.choices("measure", list(MEASURES), live, "Share of fights in which it"),
            ),
            tag(
                "div.split.chart-first",
                charts.grid("P/T", (f"/{each}" for each in TOUGHNESSES), rows, "sizes"),
                tag(
                    "div.stack",
                    _ladder("Toughness", "survives", {each: survives[0, each] for each in TOUGHNESSES}),
                    _ladder("Power", "kills", {each: kills[each, TOUGHNESSES[-1]] for each in POWERS[1:]}),
                    tag("p.muted.small", "Toughness is measured at power 0, and power at toughness 7."),
                ),
            ),
        )

    def table(self) -> Iterator[Sequence[object]]:
        columns = (Result.BEATS, Result.SLIPS, Result.TRADES, Result.BOUNCES, Result.MISSES, Result.LOSES)
        yield "Role", "Power", "Toughness", *(f"{result} (%)" for result in columns)
        for role in ROLES:
            for size, share in _fortunes(self.bench.field, role).items():
                yield role, *size, *(round(100 * share.get(result, 0), 1) for result in columns)


def _ladder(number: str, verb: str, share: Mapping[int, float]) -> Markup:
    """What each further point buys, with the point that buys most called out."""
    gains = {value: share[value] - share[value - 1] for value in list(share)[1:]}
    best = max(gains, key=lambda value: gains[value])
    finding = f"{number} {best} buys the most: it {verb} in {charts.percent(share[best])} of fights,"
    finding += f" up from {charts.percent(share[best - 1])}."
    rungs = (charts.rung(value, each, best=value == best) for value, each in share.items())
    return tag(
        "div.stack.tight",
        tag("p.finding", finding if gains[best] else f"{number} makes no difference."),
        tag("div", rungs),
    )
