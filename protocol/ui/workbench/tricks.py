"""A trick, an Aura, an Equipment or a lord, and the fights that it flips."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from protocol.analysis.charted import Row
from protocol.analysis.matchups import ROLES, Matchups, Result, Role
from protocol.cards.boosts import Boost, Flip, Flips, panel_of
from protocol.ui.actions import Progress, Task, action, button, text_action
from protocol.ui.markup import Markup, join, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import Field, Study
from protocol.ui.workbench.view import View

_KINDS = {"trick": "tricks", "removal": "removal", "aura": "Auras", "equipment": "Equipment", "lord": "lords"}

SMALL_SET = 100
"""Up to so many creatures, a card is tried on them all without being asked."""

_flips = lru_cache(maxsize=256)(Flips)


@lru_cache(maxsize=4)
def _panel(field: Field) -> Matchups:
    panel = panel_of(field.cards.creatures)
    return field.matchups if len(panel) == len(field.cards) else Matchups(panel)


def _count(flips: Flips) -> Task:
    for counted in flips.count():
        yield Progress(f"Trying {flips.boost.card.name}", counted, len(flips.field.creatures))


class Tricks(View):
    title = "Tricks"
    question = "Is this trick, Aura, Equipment or lord too strong?"

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self.name = ""

    @property
    def boost(self) -> Boost:
        """Until one is picked, an instant that we can read."""
        boosts = self.study.boosts
        return boosts.get(self.name) or min(
            boosts.values(), key=lambda it: (bool(it.unread), "Instant" not in it.card.types)
        )

    @property
    def _tried(self) -> Flips:
        """On the whole set if it is small or that was asked for, and otherwise on its panel."""
        field = self.study.field
        whole = _flips(self.boost, field.matchups)
        return whole if len(field.cards) <= SMALL_SET or whole.finished else _flips(self.boost, _panel(field))

    def _on_the_panel(self) -> list[Flips]:
        return [_flips(boost, _panel(self.study.field)) for boost in self.study.boosts.values()]

    def obstacle(self) -> str:
        return super().obstacle() or ("" if self.study.boosts else "This set has no tricks, Auras, Equipment or lords.")

    def try_it(self) -> Task:
        return _count(self._tried)

    def prepare(self) -> Task:
        yield from self.try_it()
        others = self._on_the_panel()
        for done, other in enumerate(others):
            yield (progress := Progress("Trying the others", done, len(others)))
            if other.boost.kind == self.boost.kind:
                yield from (progress for _ in other.count())

    def on_whole_set(self) -> Task:
        return _count(_flips(self.boost, self.study.field.matchups))

    def on_pick(self, name: str) -> None:
        self.name = name
        self.study.on_fight()

    def on_fight(self, role: Role, name: str, opponent: str) -> None:
        self.study.open_fight(role, name, opponent, self.boost.on)

    def draw(self, live: bool) -> Markup:
        list(self.prepare())
        return self.draw_so_far(live)

    def draw_so_far(self, live: bool) -> Markup:
        card = self.boost.card
        names = sorted((name, name) for name in self.study.boosts)
        picker = live and charts.select("Card", names, card.name, data_action=text_action(self.on_pick))
        words = (
            tag("b", card.name),
            tag("i", card.type_line),
            (tag("p", line) for line in card.actual_text.splitlines()),
        )
        side = tag("div.stack.side", picker, tag("div.box.stack.tight.small", words), charts.unread(self.boost.unread))
        tried = self._tried
        main = (tried.share is not None or tried.finished) and self._draw_flips(tried, live), self._draw_peers(live)
        return tag("div.split", side, tag("div.stack", main))

    def _draw_flips(self, tried: Flips, live: bool) -> Markup:
        count, everyone = len(tried.field.creatures), len(self.study.field.cards)
        among = f" among {count} of the {everyone:,} creatures" if count < everyone else ""
        opening = "It" if tried.finished else "So far it"
        finding = f"{opening} flips {charts.percent(tried.share)} of {tried.known:,} fights{among}."
        whose = "the creature that it is cast on" if self.boost.kind == "removal" else "the creature that has it"
        method = f"It is tried on each creature, against each other. Results are those of {whose}."
        left_out = (
            tried.unknown > 0 and f" {tried.unknown:,} fights are left out, as unsettled or as taking two blockers."
        )
        return join(
            tag("p.finding", finding if tried.share is not None else "Its fights are unsettled.", role="status"),
            tag("p.muted.small", method, left_out),
            live and among and tag("div.row", button("Try it on the whole set", self.on_whole_set)),
            tag("div.columns", (self._draw_role(role, tried.flips, live) for role in ROLES)),
            self.draw_fight(live),
        )

    def _draw_role(self, role: Role, flips: list[Flip], live: bool) -> Markup:
        changes: dict[tuple[Result, Result], list[Flip]] = defaultdict(list)
        for flip in flips:
            if flip.role == role:
                changes[flip.before, flip.after].append(flip)
        groups = []
        for (was, now), alike in sorted(changes.items(), key=lambda change: -len(change[1])):
            counts = Counter(flip.creature.name for flip in alike)
            examples = {flip.creature.name: flip for flip in alike}
            tags = (self._example(examples[name], count, live) for name, count in counts.most_common())
            groups.append(charts.group(charts.change(was, now, len(alike)), tags, len(counts), key=f"{was} {now}"))
        return tag("div.stack.tight", tag("p.heading", role), groups or tag("p.muted", "No fight flips."))

    def _example(self, flip: Flip, count: int, live: bool) -> Markup:
        opens = action(self.on_fight, flip.role, str(flip.creature.name), str(flip.opponent.name)) if live else None
        return charts.name_tag(join(charts.name(flip.creature), tag("i", f" {count}")), opens)

    def _draw_peers(self, live: bool) -> Markup:
        def rung(peer: Flips) -> Markup:
            card = peer.boost.card
            cost = card.mana_value is not None and tag("i", f" {card.mana_value} mana")
            label = charts.name_tag(join(card.name, cost), action(self.on_pick, card.name) if live else None)
            return charts.rung(label, peer.share, best=peer.boost is self.boost)

        peers = [peer for peer in self._on_the_panel() if peer.finished and peer.boost.kind == self.boost.kind]
        peers.sort(key=lambda peer: -1 if peer.share is None else peer.share, reverse=True)
        panel = len(_panel(self.study.field).creatures)
        sampled = panel < len(self.study.field.cards) and f"Among the same {panel} creatures, from small to large."
        heading = tag("p.heading", f"Fights flipped by the set's {_KINDS[self.boost.kind]}")
        return tag("div.stack.tight", heading, tag("div.peers", map(rung, peers)), tag("p.muted.small", sampled))

    def table(self) -> Iterator[Row]:
        list(self.try_it())
        return self._tried.table()
