"""One card against the rest."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations_with_replacement, product

from protocol.analysis.charted import Row
from protocol.analysis.matchups import DoubleBlock, Result, is_settled
from protocol.cards import Card
from protocol.errors import Undecided
from protocol.rules.creature import Creature
from protocol.ui.markup import Markup, join, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import CHOSEN, ROLES, Role, creature_of
from protocol.ui.workbench.view import View


class OneCard(View):
    title = "One card"
    question = "What does this card beat, and what beats it?"

    def draw(self, live: bool) -> Markup:
        card = self.study.chosen
        creature = creature_of(card)
        roles = tag("div.columns", (self._draw_role(creature, role, live) for role in ROLES))
        attacks = is_settled(creature) and not creature.traits.defender
        main = tag("div.stack", roles, self.draw_fight(live), attacks and self._draw_double_blocks(creature, live))
        return tag("div.split", self.draw_chosen(card, live), main)

    def _draw_role(self, creature: Creature, role: Role, live: bool) -> Markup:
        shares = self.study.field.shares(creature, role)
        if (needed := creature.traits.minimum_blockers) > 1 and role == "Attacking":
            why = tag("p.muted", f"It takes {needed} blockers, so no single one counts.")
            return tag("div.stack.tight", tag("p.heading", role), charts.bar(shares), why)
        opponents: dict[Result, list[Card]] = defaultdict(list)
        for card, result in self.study.field.opponents(creature, role):
            opponents[result].append(card)
        groups = []
        for result, share in shares.items():
            cards = opponents[result]
            counts = tag("span.muted", len(cards)), tag("span.share", charts.percent(share))
            heading = join(charts.sign(result), f" {result.capitalize()} ", counts)
            groups.append(charts.group(heading, self.opponent_tags(cards, role, live), len(cards), key=result.name))
        return tag("div.stack.tight", tag("p.heading", role), charts.bar(shares), groups)

    def _teams(self, creature: Creature) -> list[DoubleBlock]:
        """The pairs that kill it where neither would alone, commonest first."""
        matchups = self.study.field.matchups
        alone = enumerate(matchups.attacking(creature))
        killers = {position for position, result in alone if result in (Result.TRADES, Result.LOSES)}
        blocks = matchups.double_blocks(creature)
        teams = [block for block in blocks if block.kills and killers.isdisjoint(block.first + block.second)]
        return sorted(teams, key=_count, reverse=True)

    def _draw_double_blocks(self, creature: Creature, live: bool) -> Markup:
        field = self.study.field
        try:
            teams = self._teams(creature)
        except Undecided:
            return tag("p.muted", "Its double blocks are undecided: there are too many ways to split its damage.")

        def team(block: DoubleBlock) -> Markup:
            first, second = field.cards.cards[block.first[0]], field.cards.cards[block.second[-1]]
            alike = (more := _count(block) - 1) > 0 and tag("i", f" +{more} alike")
            label = join(charts.name(first.creature), " + ", charts.name(second.creature), alike)
            return self.fight_tag(label, (CHOSEN, first.name, second.name), live)

        groups = []
        for lost, words in enumerate(("none", "one", "both")):
            if blocks := [block for block in teams if block.lost == lost]:
                count = tag("span.share", f"{sum(map(_count, blocks)):,}")
                heading = join(f"Pairs that kill it only together, losing {words}", count)
                groups.append(charts.group(heading, map(team, blocks), len(blocks), key=words))
        shares = field.matchups.against_pairs(creature, field.weights_against(creature))
        return tag("div.stack.tight", tag("p.heading", "Attacking into two blockers"), charts.pairs_bar(shares), groups)

    def table(self) -> Iterator[Row]:
        field, creature = self.study.field, creature_of(self.study.chosen)
        yield "Card", "Role", "Result", "Opponent", "Second blocker", "Blockers lost"
        for role in ROLES:
            for card, result in field.opponents(creature, role):
                yield creature.name, role, result.value, card.name, None, None
        try:
            teams = self._teams(creature)
        except Undecided:
            teams = []
            yield creature.name, "Attacking", Result.UNDECIDED.value, "any", "any", None
        for first, second, _, lost in teams:
            for pair in combinations_with_replacement(first, 2) if first is second else product(first, second):
                yield (
                    creature.name,
                    "Attacking",
                    "dies only to both",
                    *(field.cards.cards[at].name for at in pair),
                    lost,
                )


def _count(block: DoubleBlock) -> int:
    """How many pairs of cards it stands for."""
    first, second = len(block.first), len(block.second)
    return first * (first + 1) // 2 if block.first is block.second else first * second
