"""A change to one card, and the matchups that it flips."""

from collections.abc import Iterator, Sequence
from typing import Any

from protocol.analysis.matchups import Result, shares
from protocol.cards import Card
from protocol.rules.creature import Creature, split_list
from protocol.text.keywords import ABILITIES
from protocol.ui.markup import Markup, action, button, join, tag, whole_number
from protocol.ui.workbench import charts
from protocol.ui.workbench.one_card import ROLES, CardView, measured, results

_USUAL = ("flying", "reach", "menace", "first strike", "double strike", "deathtouch", "indestructible", "defender")


class WhatIf(CardView):
    title = "What if"
    question = "Which matchups flip if this card changes?"

    draft: tuple[Creature, Creature] | None = None
    """A card as it stood, and as it is being tried."""

    @property
    def changed(self) -> Creature:
        """The chosen card, with whatever is being tried on it."""
        standing = self.bench.standing
        return self.draft[1] if self.draft and self.draft[0] == standing else standing

    def on_step(self, number: str, by: int) -> None:
        self._try(**{number: getattr(self.changed, number) + by})

    def on_number(self, number: str, text: str) -> None:
        self._try(**{number: whole_number(text, number)})

    def on_toggle(self, phrase: str) -> None:
        had = self.changed.abilities
        self._try(abilities=[each for each in had if each != phrase] if phrase in had else [*had, phrase])

    def on_add(self, form: dict[str, str]) -> None:
        self._try(abilities=[*self.changed.abilities, *split_list(form["ability"])])

    def on_discard(self) -> None:
        self.draft = None

    def on_keep(self) -> None:
        self.bench.override(self.bench.subject.name, **self._changes())
        self.draft = None

    def _try(self, **changes: Any) -> None:
        self.draft = self.bench.standing, self.changed.replace(**changes)

    def _changes(self) -> dict[str, Any]:
        before, after = self.bench.standing, self.changed
        changes = {
            key: getattr(after, key) for key in ("power", "toughness") if getattr(after, key) != getattr(before, key)
        }
        return changes | ({"abilities": after.abilities} if sorted(after.abilities) != sorted(before.abilities) else {})

    def draw(self, live: bool) -> Markup:
        roles = {role: self._flips(role) for role in ROLES}
        count = sum(len(cards) for flips in roles.values() for cards in flips.values())
        before, after = (
            f"{charts.size(each)} {', '.join(each.abilities)}".strip() for each in (self.bench.standing, self.changed)
        )
        if self._changes():
            headline = f"From {before} to {after}: {count or 'no'} matchup{' flips' if count == 1 else 's flip'}."
        elif self.bench.subject.override:
            headline = f"Overridden as {after}. Save or restore it in the Cards tab."
        else:
            headline = "Change a number or an ability to try it against the set."
        main = tag(
            "div.stack",
            tag("p.finding", headline, role="status"),
            tag("div.columns", (self._role(role, flips, live) for role, flips in roles.items())),
            self.bench.draw_fight(live),
        )
        return tag("div.split", self.side(self.changed, live, live and self._controls()), main)

    def _stepper(self, number: str) -> Markup:
        value, label = getattr(self.changed, number), number.capitalize()
        less = button(
            "−", "do", "step", number, -1, aria_label=f"Less {number}", enabled=number == "power" or value > 1
        )
        more = button("+", "do", "step", number, 1, aria_label=f"More {number}")
        box = tag(
            "input", value=value, inputmode="numeric", aria_label=label, data_action=action("do", "number", number)
        )
        return tag("div.row.stepper", tag("span", label), less, box, more)

    def _controls(self) -> Markup:
        changed, dirty = self.changed, bool(self._changes())
        phrases = dict.fromkeys((*_USUAL, *self.bench.standing.abilities, *changed.abilities))
        chips = (
            button(each, "do", "toggle", each, look="chip", aria_pressed=each in changed.abilities) for each in phrases
        )
        known = (tag("option", value=example) for ability in ABILITIES for example in ability.examples)
        other = tag(
            "input",
            name="ability",
            list="combatlab-phrases",
            placeholder="Another ability",
            aria_label="Another ability",
        )
        return join(
            map(self._stepper, ("power", "toughness")),
            tag("div.tags", chips),
            tag("form.row.entry", other, tag("button.button", "Add"), data_action=action("do", "add")),
            tag("datalist", known, id="combatlab-phrases"),
            tag(
                "div.row",
                button("Keep as override", "do", "keep", look="primary", enabled=dirty),
                button("Undo", "do", "discard", enabled=dirty),
            ),
        )

    def _flips(self, role: str) -> dict[tuple[Result, Result], list[Card]]:
        """The opponents whose result changes, by (before, after), most first."""
        field, flips = self.bench.field, dict[tuple[Result, Result], list[Card]]()
        before, after = (results(field, each, role) for each in (self.bench.standing, self.changed))
        for card, was, now in zip(field.cards, before, after, strict=True):
            if was is not now and card.name != self.changed.name:
                flips.setdefault((was, now), []).append(card)
        return dict(sorted(flips.items(), key=lambda each: -len(each[1])))

    def _role(self, role: str, flips: dict[tuple[Result, Result], list[Card]], live: bool) -> Markup:
        field = self.bench.field
        weights = field.weights_against(self.bench.subject)
        before, after = (shares(results(field, each, role), weights) for each in (self.bench.standing, self.changed))
        bars = tag("div.bars", tag("span", "Before"), charts.bar(before), tag("span", "After"), charts.bar(after))
        groups = (
            charts.group(
                join(charts.sign(was), f" {was} → ", charts.sign(now), f" {now} ", tag("span.share", len(cards))),
                self.opponents(cards, role, live),
                len(cards),
                opened=len(cards) <= 16,
                key=f"{was} {now}",
            )
            for (was, now), cards in flips.items()
        )
        key = charts.legend(result for result in Result if result in before or result in after)
        gist = []
        for measure in ("survives", "kills"):
            was, now = (charts.percent(measured(each, measure)) for each in (before, after))
            gist.append(tag("span", f"{measure.capitalize()} ", tag("b", was, now != was and f" → {now}")))
        return tag("div.stack.tight", tag("p.heading", role), tag("p.row.wide", gist), bars, key, groups)

    def table(self) -> Iterator[Sequence[object]]:
        yield "Card", "Role", "Opponent", "Before", "After"
        for role in ROLES:
            for (was, now), cards in self._flips(role).items():
                yield from ((self.changed.name, role, card.name, was, now) for card in cards)
