"""Whether the set has answers to its evasive creatures."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from protocol.analysis.matchups import Result
from protocol.cards.card import CURVE
from protocol.ui.markup import Markup, join, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.view import Field, View

ANY = "any"
MEASURES = ("can block it", "blocks it and survives", "blocks it and kills it")

_WANTED = {MEASURES[1]: (Result.BOUNCES, Result.LOSES), MEASURES[2]: (Result.TRADES, Result.LOSES)}


@lru_cache(maxsize=4)
def _answers(field: Field, measure: str) -> dict[int, list[bool]]:
    """For each evasive attacker, by position, whether each of the field answers it."""
    creatures, matchups = field.cards.creatures, field.matchups
    return {
        position: [result in _WANTED[measure] for result in matchups.attacking(creature)]
        if measure in _WANTED
        else matchups.able_to_block(creature)
        for position, creature in enumerate(creatures)
        if creature.traits.evasions and not creature.traits.defender
    }


class Evasion(View):
    title = "Evasion"
    question = "Is evasion answerable, in each color and along the curve?"

    kind = ANY
    measure = MEASURES[0]

    def _kinds(self, position: int) -> list[str]:
        return [each.phrase for each in self.bench.field.cards.creatures[position].traits.evasions]

    def _attackers(self) -> list[int]:
        evasive = list(_answers(self.bench.field, self.measure))
        return [each for each in evasive if self.kind in self._kinds(each)] or evasive

    def _share(self, attackers: Sequence[int], blockers: Sequence[int]) -> float:
        """The chance that a random one of `blockers` answers a random one of `attackers`."""
        weights, answers = self.bench.field.weights, _answers(self.bench.field, self.measure)
        whole = sum(weights[each] for each in attackers) * sum(weights[each] for each in blockers)
        met = sum(weights[one] * sum(weights[each] for each in blockers if answers[one][each]) for one in attackers)
        return met / whole if whole else 0

    def _by_color(self, positions: Iterable[int]) -> dict[str, list[int]]:
        """A card of several colors counts in each."""
        colors = {each: self.bench.field.cards.creatures[each].actual_colors or "C" for each in positions}
        groups = {color: [each for each in colors if color in colors[each]] for color in charts.COLOR_NAMES}
        return {color: group for color, group in groups.items() if group}

    def _curve(self) -> Iterator[tuple[str, list[int], list[int]]]:
        """For each mana value, the evasive attackers that cost it and the blockers that cost no more."""
        cards = self.bench.field.cards.cards
        costs = {at: card.place_on_curve for at, card in enumerate(cards) if card.place_on_curve is not None}
        evasive = self._attackers()
        for value, label in CURVE.items():
            if attackers := [each for each in evasive if costs.get(each) == value]:
                yield label, attackers, [at for at in costs if costs[at] <= value]

    def draw(self, live: bool) -> Markup:
        field, attackers = self.bench.field, self._attackers()
        if not attackers:
            return tag("p.finding", "None of these creatures has an ability that keeps some blockers away.")
        everyone = range(len(field.cards))
        kinds = [kind for each in _answers(field, self.measure) for kind in self._kinds(each)]
        self.kind = self.kind if self.kind in kinds else ANY
        options = [ANY, *sorted(dict.fromkeys(kinds), key=kinds.count, reverse=True)[:8]]
        overall = charts.percent(self._share(attackers, everyone))
        finding = (
            f"{len(attackers)} of {len(everyone)} are evasive. A random blocker answers one {overall} of the time."
        )
        return tag(
            "div.stack",
            self.choices("kind", options, live, "Evasion"),
            self.choices("measure", MEASURES, live, "An answer"),
            tag("p.finding", finding),
            tag(
                "div.columns.roomy",
                self._draw_colors(attackers),
                tag("div.stack", self._draw_curve(), self._draw_hardest(attackers, live)),
            ),
            tag("p.muted", "Menace is left out, since any two creatures answer it."),
        )

    def _draw_colors(self, attackers: list[int]) -> Markup:
        defenders = self._by_color(range(len(self.bench.field.cards)))

        def cell(group: list[int], blockers: list[int]) -> Markup:
            share = self._share(group, blockers)
            return charts.heat(share, tag("b", charts.percent(share)))

        def heading(color: str, group: list[int]) -> Markup:
            return join(charts.pips(color), tag("small", len(group)))

        rows = (
            (heading(color, group), (cell(group, blockers) for blockers in defenders.values()))
            for color, group in self._by_color(attackers).items()
        )
        chart = charts.grid("", (heading(*each) for each in defenders.items()), rows, "colors")
        return tag("div.stack.tight", tag("p.heading", "By color: a row attacks, a column answers"), chart)

    def _draw_curve(self) -> Markup:
        rungs = [
            charts.rung(value, self._share(attackers, blockers), tag("span.muted", f"{len(attackers)} evasive"))
            for value, attackers, blockers in self._curve()
        ]
        chart = tag("div", rungs) if rungs else tag("p.muted", "The file gives no costs.")
        return tag("div.stack.tight", tag("p.heading", "By mana value: answers that cost no more"), chart)

    def _draw_hardest(self, attackers: list[int], live: bool) -> Markup:
        cards, answers = self.bench.field.cards.cards, _answers(self.bench.field, self.measure)
        hardest = sorted(attackers, key=lambda each: sum(answers[each]))[:8]
        tags = (
            charts.name_tag(
                join(charts.name(cards[each]), tag("i", f" {sum(answers[each])}")), live, "study", cards[each].name
            )
            for each in hardest
        )
        return tag("div.stack.tight", tag("p.heading", "Fewest answers, and how many"), tag("div.tags", tags))

    def table(self) -> Iterator[Sequence[object]]:
        cards, attackers = self.bench.field.cards.cards, self._attackers()
        everyone = range(len(cards))
        names = charts.COLOR_NAMES
        lines: list[tuple[str, str, Sequence[int], Sequence[int]]] = [
            (names[color], names[other], group, blockers)
            for color, group in self._by_color(attackers).items()
            for other, blockers in self._by_color(everyone).items()
        ]
        lines += [(f"Mana value {value}", "No dearer", group, blockers) for value, group, blockers in self._curve()]
        lines += [(cards[each].name, "All", [each], everyone) for each in attackers]
        yield (
            f"Attackers with {self.kind} evasion",
            "Blockers",
            "Attacker count",
            "Blocker count",
            f"{self.measure} (%)",
        )
        for row, column, group, blockers in lines:
            yield row, column, len(group), len(blockers), round(100 * self._share(group, blockers), 1)
