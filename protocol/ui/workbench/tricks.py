"""A trick, an Aura, an Equipment or a lord, and the fights that it flips."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from protocol.analysis.charted import Row
from protocol.analysis.matchups import ROLES, Matchups, Result, Role
from protocol.cards.boosts import Boost, Flip, Flips, panel_of
from protocol.ui.actions import Progress, Task, action, text_action
from protocol.ui.markup import Markup, join, tag
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import Field, Study
from protocol.ui.workbench.view import View

_KINDS = {"trick": "tricks", "removal": "removal", "aura": "Auras", "equipment": "Equipment", "lord": "lords"}

_flips = lru_cache(maxsize=256)(Flips)


@lru_cache(maxsize=4)
def _panel(field: Field) -> Matchups:
    panel = panel_of(field.cards.creatures)
    return field.matchups if len(panel) == len(field.cards) else Matchups(panel)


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
    def _whole(self) -> Flips:
        return _flips(self.boost, self.study.field.matchups)

    def _peers(self) -> Iterator[Flips]:
        """The boosts of its kind, each on the same few creatures."""
        panel, kind = _panel(self.study.field), self.boost.kind
        return (_flips(boost, panel) for boost in self.study.boosts.values() if boost.kind == kind)

    def obstacle(self) -> str:
        return super().obstacle() or ("" if self.study.boosts else "This set has no tricks, Auras, Equipment or lords.")

    def prepare(self) -> Task:
        for counted in self._whole.count():
            yield Progress(f"Trying {self.boost.card.name}", counted, len(self.study.field.cards))
        peers = list(self._peers())
        for done, peer in enumerate(peers):
            for _ in peer.count():
                yield Progress("Trying the others", done, len(peers))

    def on_pick(self, name: str) -> None:
        self.name = name
        self.study.on_fight()

    def on_fight(self, role: Role, name: str, opponent: str) -> None:
        self.study.open_fight(role, name, opponent, self.boost.on)

    def draw(self, live: bool) -> Markup:
        list(self.prepare())
        whole, card = self._whole, self.boost.card
        names = sorted((name, name) for name in self.study.boosts)
        picker = live and charts.select("Card", names, card.name, data_action=text_action(self.on_pick))
        words = (
            tag("b", card.name),
            tag("i", card.type_line),
            (tag("p", line) for line in card.actual_text.splitlines()),
        )
        side = tag("div.stack.side", picker, tag("div.box.stack.tight.small", words), charts.unread(self.boost.unread))
        finding = f"It flips {charts.percent(whole.share)} of {whole.known:,} fights."
        whose = "the creature that it is cast on" if self.boost.kind == "removal" else "the creature that has it"
        method = f"It is tried on each creature, against each other. Results are those of {whose}."
        left_out = (
            whole.unknown > 0 and f" {whole.unknown:,} fights are left out, as unsettled or as taking two blockers."
        )
        main = tag(
            "div.stack",
            tag("p.finding", finding if whole.share is not None else "Its fights are unsettled.", role="status"),
            tag("p.muted.small", method, left_out),
            tag("div.columns", (self._draw_role(role, whole.flips, live) for role in ROLES)),
            self.draw_fight(live),
            self._draw_peers(live),
        )
        return tag("div.split", side, main)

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

        peers = sorted(self._peers(), key=lambda peer: -1 if peer.share is None else peer.share, reverse=True)
        panel = len(_panel(self.study.field).creatures)
        sampled = panel < len(self.study.field.cards) and f"Among the same {panel} creatures, from small to large."
        heading = tag("p.heading", f"Fights flipped by the set's {_KINDS[self.boost.kind]}")
        return tag("div.stack.tight", heading, tag("div.peers", map(rung, peers)), tag("p.muted.small", sampled))

    def table(self) -> Iterator[Row]:
        list(self._whole.count())
        return self._whole.table()
