"""One card against the rest."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from protocol.analysis.matchups import DoubleBlock, Result, shares
from protocol.cards import Card
from protocol.errors import Undecided
from protocol.rules.creature import Creature
from protocol.ui.card import card as draw_card
from protocol.ui.markup import Markup, action, join, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.view import Field, View

ROLES = ("Attacking", "Blocking")

#: The results that count towards each measure of a creature.
MEASURES = {
    "kills and survives": (Result.BEATS,),
    "survives": (Result.BEATS, Result.BOUNCES, Result.SLIPS, Result.MISSES),
    "kills": (Result.BEATS, Result.TRADES),
}

_DOUBLE_BLOCKS = {
    Result.BEATS: "it survives",
    Result.SLIPS: "no legal block",
    Result.TRADES: "it dies, and kills one or both",
    Result.LOSES: "it dies, and kills neither",
}


def results(field: Field, creature: Creature, role: str) -> list[Result]:
    return field.matchups.attacking(creature) if role == ROLES[0] else field.matchups.blocking(creature)


def measured(share: Mapping[Result, float], measure: str) -> float:
    return sum(share.get(result, 0) for result in MEASURES[measure])


class CardView(View):
    """A view of the workbench's chosen card."""

    def side(self, creature: Creature, live: bool, *more: object) -> Markup:
        """The card, the means to choose another, and what of it is not modelled."""
        subject = self.bench.subject
        options = charts.options([subject, *self.bench.field.cards])
        picker = live and charts.select("Card", options, subject.name, data_action=action("pick"))
        unmodelled = bool(subject.unmodelled) and tag(
            "div.unmodelled", tag("p.heading", "Not modelled"), (tag("p", line) for line in subject.unmodelled)
        )
        return tag("div.stack.side", picker, tag("div.portrait", draw_card(creature)), more, unmodelled)

    def opponents(self, cards: Sequence[Card], role: str, live: bool) -> Iterator[Markup]:
        """Tags that open each card's fight with the chosen one, which is named by an empty string."""
        for card in cards:
            pair = ("", card.name) if role == ROLES[0] else (card.name, "")
            yield charts.name_tag(charts.name(card), live, "fight", *pair)


class OneCard(CardView):
    title = "One card"
    question = "What does this card beat, and what beats it?"

    def draw(self, live: bool) -> Markup:
        creature = self.bench.contender
        roles = tag("div.columns", (self._role(creature, role, live) for role in ROLES))
        main = tag("div.stack", roles, self.bench.draw_fight(live), self._double_blocks(creature, live))
        return tag("div.split", self.side(creature, live), main)

    def _role(self, creature: Creature, role: str, live: bool) -> Markup:
        field = self.bench.field
        weights, outcomes = field.weights_against(self.bench.subject), results(field, creature, role)
        share = shares(outcomes, weights)
        groups = []
        for result in share:
            rivals = zip(field.cards, outcomes, weights, strict=True)
            cards = [card for card, outcome, weight in rivals if outcome is result and weight]
            heading = join(
                charts.sign(result),
                f" {result.capitalize()} ",
                tag("span.muted", len(cards)),
                tag("span.share", charts.percent(share[result])),
            )
            groups.append(charts.group(heading, self.opponents(cards, role, live), len(cards), key=result.name))
        return tag("div.stack.tight", tag("p.heading", role), charts.bar(share), groups)

    def _double_blocks(self, creature: Creature, live: bool) -> Markup:
        field = self.bench.field
        if creature.traits.defender:
            return Markup()
        try:
            share, teams = _double_blocks(field, creature)
        except Undecided:
            return tag(
                "p.muted", "Its double blocks could not be decided: there are too many ways to split its damage."
            )
        cards = field.cards.cards

        def team(block: DoubleBlock) -> Markup:
            first, second = cards[block.first[0]], cards[block.second[-1]]
            alike = _pairs(block) - 1
            label = join(charts.name(first), " + ", charts.name(second), alike > 0 and tag("i", f" +{alike} alike"))
            return charts.name_tag(label, live, "fight", "", first.name, second.name)

        groups = (
            charts.group(
                join(
                    f"Pairs that kill it only together, losing {words}",
                    tag("span.share", f"{sum(map(_pairs, blocks)):,}"),
                ),
                map(team, blocks),
                len(blocks),
                key=words,
            )
            for lost, words in enumerate(("none", "one", "both"))
            if (blocks := [block for block in teams if block.lost == lost])
        )
        return tag(
            "div.stack.tight",
            tag("p.heading", "Attacking into two blockers"),
            charts.bar(share, _DOUBLE_BLOCKS),
            charts.legend(share, _DOUBLE_BLOCKS),
            groups,
        )

    def table(self) -> Iterator[Sequence[object]]:
        field, creature = self.bench.field, self.bench.contender
        cards = field.cards.cards
        yield "Card", "Role", "Result", "Opponent", "Second blocker", "Blockers lost"
        for role in ROLES:
            for card, result in zip(cards, results(field, creature, role), strict=True):
                if card.name != creature.name:
                    yield creature.name, role, result, card.name, "", ""
        try:
            _, teams = _double_blocks(field, creature)
        except Undecided:
            teams = []
            yield creature.name, ROLES[0], Result.UNDECIDED, "any", "any", ""
        for block in teams:
            for index, first in enumerate(block.first):
                for second in islice(block.second, index if block.first is block.second else 0, None):
                    pair = cards[first].name, cards[second].name
                    yield creature.name, ROLES[0], "dies only to both", *pair, block.lost


def _pairs(block: DoubleBlock) -> int:
    first, second = len(block.first), len(block.second)
    return first * (first + 1) // 2 if block.first is block.second else first * second


@lru_cache(maxsize=4)
def _double_blocks(field: Field, creature: Creature) -> tuple[dict[Result, float], list[DoubleBlock]]:
    """How two random blockers do; and the pairs that kill it where neither would alone, commonest first."""
    alone = [result in (Result.TRADES, Result.LOSES) for result in field.matchups.attacking(creature)]
    weight_of = lru_cache(None)(lambda group: sum(field.weights[each] for each in group) / sum(field.weights))
    odds = dict.fromkeys(_DOUBLE_BLOCKS, 0.0)
    teams = []
    for block in field.matchups.double_blocks(creature):
        result = (Result.TRADES if block.lost else Result.LOSES) if block.kills else Result.BEATS
        odds[result] += weight_of(block.first) * weight_of(block.second) * (1 if block.first is block.second else 2)
        if block.kills and not (any(alone[each] for each in block.first) or any(alone[each] for each in block.second)):
            teams.append(block)
    odds[Result.SLIPS] = round(1 - sum(odds.values()), 9)
    return {result: share for result, share in odds.items() if share > 0}, sorted(teams, key=_pairs, reverse=True)
