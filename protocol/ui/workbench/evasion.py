"""Whether the set has answers to its evasive creatures. Creatures are given by their position in the field."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from protocol.analysis.charted import Row, in_percent
from protocol.analysis.duels import UNKNOWN
from protocol.analysis.matchups import Result, Shares, attacking_traits, rate, shares
from protocol.cards.card import CURVE
from protocol.ui.actions import Task
from protocol.ui.markup import Markup, join, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import Field, Study
from protocol.ui.workbench.view import Choice, View

ANY = "any"
CAN_BLOCK = "can block it"

#: The attacker's results that count as an answer, by each measure.
_ANSWERS = {
    CAN_BLOCK: (Result.BEATS, Result.TRADES, Result.BOUNCES, Result.LOSES),
    "blocks it and survives": (Result.BOUNCES, Result.LOSES),
    "blocks it and kills it": (Result.TRADES, Result.LOSES),
}


@lru_cache(maxsize=4)
def _answers(field: Field, measure: str) -> dict[int, list[bool | None]]:
    """For each evasive attacker, whether each of the field answers it; None where that is not known."""
    matchups, answers = field.matchups, {}
    for position, creature in enumerate(field.cards.creatures):
        if (traits := attacking_traits(creature)) and traits.evasions:
            if measure == CAN_BLOCK:
                answers[position] = matchups.able_to_block(creature)
            elif traits.minimum_blockers <= 1:
                results = matchups.attacking(creature)
                answers[position] = [None if result in UNKNOWN else result in _ANSWERS[measure] for result in results]
    return answers


@lru_cache(maxsize=4)
def _menace(field: Field) -> tuple[int, Shares]:
    """How many creatures need two blockers, and how they fare against pairs, taken together."""
    found = [
        (weight, field.shares(creature, "Attacking"))
        for creature, weight in zip(field.cards.creatures, field.weights, strict=True)
        if (traits := attacking_traits(creature)) and traits.minimum_blockers == 2
    ]
    parts = [(result, weight * share) for weight, own in found for result, share in own.items()]
    return len(found), shares((result for result, _ in parts), (part for _, part in parts))


class Evasion(View):
    title = "Evasion"
    question = "Is evasion answerable, in each color and along the curve?"
    weighs = True

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.kind = Choice("Evasion", [ANY])
        self.measure = Choice("An answer", list(_ANSWERS))

    @property
    def _answers(self) -> dict[int, list[bool | None]]:
        return _answers(self.study.field, self.measure.value)

    @property
    def _everyone(self) -> range:
        return range(len(self.study.field.cards))

    def prepare(self) -> Task:
        return self.fight_all()

    def _kinds(self, attacker: int) -> list[str]:
        traits = attacking_traits(self.study.field.cards.creatures[attacker])
        return [evasion.phrase for evasion in traits.evasions] if traits else []

    def _attackers(self) -> list[int]:
        return [attacker for attacker in self._answers if self.kind.value in self._kinds(attacker)] or [*self._answers]

    def _share(self, attackers: Sequence[int], blockers: Sequence[int]) -> float | None:
        """The chance that a random one of `blockers` answers a random one of `attackers`, where that is known."""
        weights, answers = self.study.field.weights, self._answers
        odds: dict[bool | None, float] = {True: 0, False: 0, None: 0}
        for attacker in attackers:
            for blocker in blockers:
                odds[answers[attacker][blocker]] += weights[attacker] * weights[blocker]
        return odds[True] / known if (known := odds[True] + odds[False]) else None

    def _by_color(self, positions: Iterable[int]) -> dict[str, list[int]]:
        """A card of several colors counts in each."""
        colors = {at: self.study.field.cards.creatures[at].actual_colors or "C" for at in positions}
        groups = {color: [at for at in colors if color in colors[at]] for color in charts.COLOR_NAMES}
        return {color: group for color, group in groups.items() if group}

    def _curve(self) -> Iterator[tuple[str, list[int], list[int]]]:
        """For each mana value, the evasive attackers that cost it and the blockers that cost no more."""
        cards = self.study.field.cards.cards
        costs = {at: card.place_on_curve for at, card in enumerate(cards) if card.place_on_curve is not None}
        evasive = self._attackers()
        for value, label in CURVE.items():
            if attackers := [at for at in evasive if costs.get(at) == value]:
                yield label, attackers, [at for at in costs if costs[at] <= value]

    def draw(self, live: bool) -> Markup:
        attackers, everyone = self._attackers(), self._everyone
        if not attackers:
            finding = "No creature is known to have an ability that keeps some blockers away."
            return tag("div.stack", live and self.measure.draw(live), tag("p.finding", finding), self._draw_menace())
        kinds = [kind for attacker in self._answers for kind in self._kinds(attacker)]
        self.kind.options = [ANY, *sorted(dict.fromkeys(kinds), key=kinds.count, reverse=True)[:8]]
        if self.kind.value not in kinds:
            self.kind.value = ANY
        overall = charts.percent(self._share(attackers, everyone))
        finding = f"{len(attackers)} of {len(everyone)} are known to be evasive."
        return tag(
            "div.stack",
            self.kind.draw(live),
            self.measure.draw(live),
            tag("p.finding", f"{finding} A random blocker answers one {overall} of the time."),
            tag(
                "div.columns.roomy",
                self._draw_colors(attackers),
                tag("div.stack", self._draw_curve(), self._draw_hardest(attackers, live)),
            ),
            self._draw_menace(),
        )

    def _draw_colors(self, attackers: list[int]) -> Markup:
        defenders = self._by_color(self._everyone)

        def heading(color: str, group: list[int]) -> Markup:
            return join(charts.pips(color), tag("small", len(group)))

        rows = (
            (heading(color, group), (charts.heat(self._share(group, blockers)) for blockers in defenders.values()))
            for color, group in self._by_color(attackers).items()
        )
        chart = charts.grid("", map(heading, defenders, defenders.values(), strict=True), rows, "colors")
        return tag("div.stack.tight", tag("p.heading", "By color: a row attacks, a column answers"), chart)

    def _draw_curve(self) -> Markup:
        rungs = [
            charts.rung(value, self._share(attackers, blockers), tag("span.muted", f"{len(attackers)} evasive"))
            for value, attackers, blockers in self._curve()
        ]
        chart = tag("div", rungs) if rungs else tag("p.muted", "The file gives no costs.")
        return tag("div.stack.tight", tag("p.heading", "By mana value: answers that cost no more"), chart)

    def _draw_hardest(self, attackers: list[int], live: bool) -> Markup:
        counts = {attacker: self._answers[attacker].count(True) for attacker in attackers}
        tags = []
        for attacker in sorted(counts, key=lambda attacker: counts[attacker])[:8]:
            card = self.study.field.cards.cards[attacker]
            label = join(charts.name(card.creature), tag("i", f" {counts[attacker]}"))
            tags.append(self.card_tag(label, card.name, live))
        return tag("div.stack.tight", tag("p.heading", "Fewest known answers, and how many"), tag("div.tags", tags))

    def _draw_menace(self) -> Markup | None:
        count, found = _menace(self.study.field)
        heading = tag("p.heading", f"Menace ({count}), attacking into two blockers")
        return tag("div.stack.tight", heading, charts.pairs_bar(found)) if count else None

    def table(self) -> Iterator[Row]:
        cards, attackers, everyone = self.study.field.cards.cards, self._attackers(), self._everyone
        names, measure = charts.COLOR_NAMES, self.measure.value
        lines: list[tuple[str, str, Sequence[int], Sequence[int]]] = [
            (names[color], names[other], group, blockers)
            for color, group in self._by_color(attackers).items()
            for other, blockers in self._by_color(everyone).items()
        ]
        lines += [(f"Mana value {value}", "No dearer", group, blockers) for value, group, blockers in self._curve()]
        lines += [(cards[attacker].name, "All", [attacker], everyone) for attacker in attackers]
        yield (
            f"Attackers with {self.kind.value} evasion",
            "Blockers",
            "Attacker count",
            "Blocker count",
            f"{measure} (%)",
        )
        for row, column, group, blockers in lines:
            yield row, column, len(group), len(blockers), in_percent(self._share(group, blockers))
        count, found = _menace(self.study.field)
        if count:
            yield "Menace", "Pairs", count, len(everyone), in_percent(rate(found, *_ANSWERS[measure]))
