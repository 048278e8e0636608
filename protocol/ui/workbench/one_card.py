"""One card against the rest."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations_with_replacement, product

from protocol.analysis.at_best import at_its_best, best_results, best_shares
from protocol.analysis.charted import Row
from protocol.analysis.matchups import ROLES, DoubleBlock, Result, Role, attacking_traits, needs_company
from protocol.cards import Card
from protocol.errors import Undecided
from protocol.rules.creature import Creature
from protocol.ui.actions import action
from protocol.ui.markup import Markup, join, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import CHOSEN, creature_of
from protocol.ui.workbench.view import View


class OneCard(View):
    title = "One card"
    question = "What does this card beat, and what beats it?"

    def draw(self, live: bool) -> Markup:
        card = self.study.chosen
        creature = creature_of(card)
        roles = tag("div.columns", (self._draw_role(creature, role, live) for role in ROLES))
        attacks = attacking_traits(creature) is not None
        main = tag("div.stack", roles, self.draw_fight(live), attacks and self._draw_double_blocks(creature, live))
        return tag("div.split", self.draw_chosen(card, live), main)

    def _draw_role(self, creature: Creature, role: Role, live: bool) -> Markup:
        shares = self.study.field.shares(creature, role)
        best = best_shares(self.study.field.matchups, creature, role, self.study.field.weights_against(creature))
        bars = charts.before_and_after({"As printed": shares, "At its best": best}) if best else charts.bar(shares)
        if role == "Attacking" and needs_company(creature):
            why = tag("p.muted", "No creature may block it alone, so no single one counts.")
            return tag("div.stack.tight", tag("p.heading", role), bars, why)
        opponents: dict[Result, list[Card]] = defaultdict(list)
        for card, result in self.study.field.opponents(creature, role):
            opponents[result].append(card)
        groups = []
        for result, share in shares.items():
            cards = opponents[result]
            counts = tag("span.muted", len(cards)), tag("span.share", charts.percent(share))
            heading = join(charts.sign(result), f" {result.capitalize()} ", counts)
            groups.append(charts.group(heading, self.opponent_tags(cards, role, live), len(cards), key=result.name))
        if gains := [(card, now) for card, was, now in self._at_best(creature, role) if was is not now]:
            tags = (
                charts.name_tag(
                    join(charts.sign(now), " ", charts.name(card.creature)),
                    action(self.on_best_fight, role, card.name) if live else None,
                )
                for card, now in gains
            )
            groups.append(
                charts.group(("Changed at its best ", tag("span.muted", len(gains))), tags, len(gains), key="best")
            )
        return tag("div.stack.tight", tag("p.heading", role), bars, groups)

    def _at_best(self, creature: Creature, role: Role) -> Iterator[tuple[Card, Result, Result]]:
        """Each opponent, with the result as printed and at its best."""
        field = self.study.field
        printed = field.matchups.results(creature, role)
        results = zip(field.cards, printed, best_results(field.matchups, creature, role) or printed, strict=True)
        return (result for result in results if result[0].name != creature.name)

    def on_best_fight(self, role: Role, opponent: str) -> None:
        self.study.open_fight(role, CHOSEN, opponent, partial(at_its_best, role=role))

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
        yield "Card", "Role", "Result", "Opponent", "Second blocker", "Blockers lost", "At its best"
        for role in ROLES:
            for card, result, best in self._at_best(creature, role):
                yield creature.name, role, result.value, card.name, None, None, best.value
        try:
            teams = self._teams(creature)
        except Undecided:
            teams = []
            yield creature.name, "Attacking", Result.UNDECIDED.value, "any", "any", None, None
        for first, second, _, lost in teams:
            for pair in combinations_with_replacement(first, 2) if first is second else product(first, second):
                yield (
                    creature.name,
                    "Attacking",
                    "dies only to both",
                    *(field.cards.cards[at].name for at in pair),
                    lost,
                    None,
                )


def _count(block: DoubleBlock) -> int:
    """How many pairs of cards it stands for."""
    first, second = len(block.first), len(block.second)
    return first * (first + 1) // 2 if block.first is block.second else first * second
