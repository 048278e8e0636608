"""A change to one card, and the matchups that it flips."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from protocol.analysis.charted import Row
from protocol.analysis.duels import UNKNOWN
from protocol.analysis.matchups import ROLES, Result, Role, Shares, needs_company
from protocol.cards import Card
from protocol.cards.card import size_of
from protocol.rules.creature import Creature, split_list
from protocol.text.keywords import ABILITIES
from protocol.ui.actions import Progress, Task, button, form_action, text_action
from protocol.ui.markup import Markup, join, tag, whole_number
from protocol.ui.workbench import charts
from protocol.ui.workbench.study import creature_of
from protocol.ui.workbench.view import MEASURES, View, measured

_USUAL = ("flying", "reach", "menace", "first strike", "double strike", "deathtouch", "indestructible", "defender")

Flips = dict[tuple[Result, Result], list[Card]]
"""The opponents whose result changes, by the result before and after."""


class WhatIf(View):
    title = "What if"
    question = "Which matchups flip if this card changes?"

    @property
    def before(self) -> Creature:
        return creature_of(self.study.chosen)

    @property
    def after(self) -> Creature:
        return creature_of(self.study.tried)

    @property
    def _sizes(self) -> dict[str, int]:
        return dict(zip(("power", "toughness"), size_of(self.after), strict=True))

    @property
    def _is_changed(self) -> bool:
        def essence(card: Card) -> tuple[object, ...]:
            return creature_of(card).replace(abilities=sorted(card.abilities)), card.actual_text

        return essence(self.study.chosen) != essence(self.study.tried)

    def on_step(self, number: str, by: int) -> None:
        self.study.try_out(**{number: self._sizes[number] + by})

    def on_number(self, number: str, text: str) -> None:
        self.study.try_out(**{number: whole_number(text, number)})

    def on_toggle(self, phrase: str) -> None:
        had = self.study.tried.abilities
        self.study.try_out(abilities=[other for other in had if other != phrase] if phrase in had else [*had, phrase])

    def on_add(self, form: dict[str, str]) -> None:
        self.study.try_out(abilities=[*self.study.tried.abilities, *split_list(form["ability"])])

    def on_text(self, text: str) -> None:
        self.study.try_out(text=text)

    def on_keep(self) -> None:
        self.study.shelf.keep(self.study.tried)

    def prepare(self) -> Task:
        matchups = self.study.field.matchups
        rows, count = [*product((self.before, self.after), ROLES)], len(matchups.creatures)
        for place, (creature, role) in enumerate(rows):
            for done in matchups.fight(creature, role):
                yield Progress("Fighting", place * count + done, len(rows) * count)

    def draw_so_far(self, live: bool) -> Markup:
        return self._beside_the_card(tag("p.finding", "Working out which matchups flip…", role="status"), live=live)

    def draw(self, live: bool) -> Markup:
        roles = {role: self._flips(role) for role in ROLES}
        return self._beside_the_card(
            tag("p.finding", self._headline(list(roles.values())), role="status"),
            tag("div.columns", (self._draw_role(role, flips, live) for role, flips in roles.items())),
            self.draw_fight(live),
            live=live,
        )

    def _beside_the_card(self, *main: object, live: bool) -> Markup:
        side = self.draw_chosen(self.study.tried, live, live and self._draw_controls())
        return tag("div.split", side, tag("div.stack", main))

    def _headline(self, roles: list[Flips]) -> str:
        before, after = (str(card).removeprefix(f"{card.name} ") for card in (self.study.chosen, self.study.tried))
        if self._is_changed:
            changes = (change for flips in roles for change in flips.items())
            count = sum(len(cards) for results, cards in changes if set(results).isdisjoint(UNKNOWN))
            change = "In the new wording" if before == after else f"From {before} to {after}"
            field, sides = self.study.field, (self.before, self.after)
            rows = (zip(*(field.opponents(it, role) for it in sides), strict=True) for role in ROLES)
            unknown = sum(was in UNKNOWN or now in UNKNOWN for row in rows for (_, was), (_, now) in row)
            flips = f"{count or 'no'} matchup{' flips' if count == 1 else 's flip'}"
            return f"{change}: {flips}{f', and {unknown} cannot be told' if unknown else ''}."
        if self.study.chosen.override:
            return f"Overridden as {after}. Save or restore it in the Cards tab."
        return "Change a number, an ability or the text to try it against the set."

    def _draw_stepper(self, number: str, value: int) -> Markup:
        label, may_shrink = number.capitalize(), number == "power" or value > 1
        less = button("−", self.on_step, number, -1, aria_label=f"Less {number}", enabled=may_shrink)
        more = button("+", self.on_step, number, 1, aria_label=f"More {number}")
        typed = text_action(self.on_number, number)
        box = tag("input", value=value, inputmode="numeric", aria_label=label, data_action=typed)
        return tag("div.row.stepper", tag("span", label), less, box, more)

    def _draw_controls(self) -> Markup:
        abilities, changed = self.study.tried.abilities, self._is_changed
        chips = (
            button(phrase, self.on_toggle, phrase, look="chip", aria_pressed=phrase in abilities)
            for phrase in dict.fromkeys((*_USUAL, *self.study.chosen.abilities, *abilities))
        )
        known = (tag("option", value=example) for ability in ABILITIES for example in ability.examples)
        hint = "Another ability"
        other = tag("input", name="ability", list="combatlab-phrases", placeholder=hint, aria_label=hint)
        wording = {"rows": 4, "placeholder": "Rules text", "aria_label": "Rules text"}
        return join(
            (self._draw_stepper(number, value) for number, value in self._sizes.items()),
            tag("div.tags", chips),
            tag("form.row.entry", other, tag("button.button", "Add"), data_action=form_action(self.on_add)),
            tag("datalist", known, id="combatlab-phrases"),
            tag("textarea.wording", self.study.tried.actual_text, data_action=text_action(self.on_text), **wording),
            tag(
                "div.row",
                button("Keep as override", self.on_keep, look="primary", enabled=changed),
                button("Discard", self.study.on_discard, enabled=changed),
            ),
        )

    def _flips(self, role: Role) -> Flips:
        """The commonest come first."""
        field = self.study.field
        flips: Flips = defaultdict(list)
        results = zip(field.opponents(self.before, role), field.opponents(self.after, role), strict=True)
        for (card, was), (_, now) in results:
            if was is not now:
                flips[was, now].append(card)
        return dict(sorted(flips.items(), key=lambda flip: -len(flip[1])))

    def _draw_role(self, role: Role, flips: Flips, live: bool) -> Markup:
        before, after = self.study.field.shares(self.before, role), self.study.field.shares(self.after, role)
        bars = charts.before_and_after({"Before": before, "After": after})
        groups = (
            charts.group(
                charts.change(was, now, len(cards)),
                self.opponent_tags(cards, role, live),
                len(cards),
                opened=len(cards) <= 16,
                key=f"{was} {now}",
            )
            for (was, now), cards in flips.items()
        )
        key = charts.legend(result for result in Result if result in before or result in after)
        gist = []
        for measure in ("survives", "kills"):
            was, now = _figure(self.study.chosen, before, measure), _figure(self.study.tried, after, measure)
            gist.append(tag("span", f"{measure.capitalize()} ", tag("b", was, now != was and f" → {now}")))
        menace = role == "Attacking" and (needs_company(self.before) or needs_company(self.after))
        pairs = menace and tag("p.muted.small", "With menace, the shares are against pairs of blockers.")
        return tag("div.stack.tight", tag("p.heading", role), tag("p.row.wide", gist), bars, key, pairs, groups)

    def table(self) -> Iterator[Row]:
        yield "Card", "Role", "Opponent", "Before", "After"
        for role in ROLES:
            for (was, now), cards in self._flips(role).items():
                yield from ((self.after.name, role, card.name, was.value, now.value) for card in cards)


def _figure(card: Card, shares: Shares, measure: str) -> str:
    """A range if the card has unread text, since the fights that it leaves known are no fair sample."""
    if not (card.doubtful and Result.UNSETTLED in shares):
        return charts.percent(measured(shares, measure))
    least, unknown = (sum(shares.get(result, 0) for result in results) for results in (MEASURES[measure], UNKNOWN))
    return f"{charts.percent(least)} to {charts.percent(least + unknown)}"
