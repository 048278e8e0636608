"""One attacker's damage as it is being divided, for the damage splitter and the combat table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Literal

from protocol.errors import BadInput, CombatLabError
from protocol.referee import DamageQuestion
from protocol.rules.outcome import Outcome
from protocol.rules.scenario import Scenario
from protocol.rules.splitting import Assignee, Split, Splits
from protocol.rules.timing import FIRST, Step
from protocol.rules.verdict import IllegalPlay, Verdict, sentence
from protocol.ui.actions import button, text_action
from protocol.ui.markup import Markup, tag, whole_number
from protocol.ui.pictures import draw_preview, draw_verdict, rule

type Verb = Literal["less", "more", "lethal", "rest", "auto", "set", "clear"]
type OnSplit = Callable[[Step | None, str, Verb, str, str], None]
"""A widget's action for a control. It is given the step, the attacker, and the arguments of `Division.edited`."""


@dataclass(frozen=True)
class Division:
    """An answer to a `chooseCombatDamageAssignment` prompt, legal or not."""

    question: DamageQuestion
    split: Split = field(default_factory=dict)
    others: Splits = field(default_factory=dict)
    """The splits already chosen for other attackers in this step."""

    @cached_property
    def verdict(self) -> Verdict:
        return self.question.check(self.split)

    @cached_property
    def _dealt(self) -> Outcome | CombatLabError | None:
        if not (combat := self.question.combat):
            return None
        try:
            outcome = combat.deal({**self.others, self.question.legal.attacker: self.split}).outcome
            self.question.check_outlook(outcome)
            return outcome
        except IllegalPlay:
            return None
        except CombatLabError as error:
            return error

    @property
    def outcome(self) -> Outcome | None:
        """The position after this step, if the board is known and the split is legal."""
        return self._dealt if isinstance(self._dealt, Outcome) else None

    @property
    def obstacle(self) -> CombatLabError | None:
        """Why a legal split has no outcome."""
        return self._dealt if isinstance(self._dealt, CombatLabError) else None

    @property
    def left(self) -> int:
        return self.question.legal.total - sum(self.split.values())

    def edited(self, verb: Verb, id: str = "", typed: str = "") -> Division:
        """After one of the controls that `draw` makes. `id` is the assignee whose row it is in."""
        legal, combat, amount = self.question.legal, self.question.combat, self.split.get(id, 0)
        match verb:
            case "less":
                split = {**self.split, id: max(amount - 1, 0)}
            case "more":
                split = self._given(id, amount + 1)
            case "lethal":
                split = self._given(id, next(self._lethal(row) or 0 for row in legal.assignees if row.id == id))
            case "rest":
                split = self._given(id, amount + max(self.left, 0))
            case "auto" if combat:
                split = combat.best_splits(self.others)[legal.attacker]
            case "set":
                split = {**self.split, id: whole_number(typed or "0", "Damage")}
                if not 0 <= split[id] <= legal.total:
                    raise BadInput(f"Damage should be from 0 to {legal.total}")
            case "clear":
                split = {}
            case _:
                raise BadInput("The best split cannot be told from a prompt alone; give the state too.")
        return replace(self, split=split)

    def _given(self, id: str, amount: int) -> dict[str, int]:
        """What is not left to give is taken from the others, last first: their surplus, and then the rest."""
        legal = self.question.legal
        split = {**self.split, id: min(amount, legal.total)}
        over = sum(split.values()) - legal.total
        donors = [row for row in reversed(legal.assignees) if row.id != id and row.id in split]
        for donor, kept in [(row, self._lethal(row) or 0) for row in donors] + [(row, 0) for row in donors]:
            taken = max(min(over, split[donor.id] - kept), 0)
            split[donor.id] -= taken
            over -= taken
        return split

    def _lethal(self, assignee: Assignee) -> int | None:
        """A bare prompt gives no toughness, but with deathtouch one point is enough whatever it is."""
        if assignee.lethal is None and assignee.kind == "blocker" and self.question.legal.deathtouch:
            return 1
        return assignee.lethal

    def draw(self, on_split: OnSplit | None, step: Step | None = None) -> Markup:
        """The rows and the verdict, with controls if there is an action for them."""
        legal, left = self.question.legal, self.left
        head = tag(
            "div.row",
            tag("b", f"{self._name(legal.attacker)} assigns {legal.total}", legal.deathtouch and ", with deathtouch"),
            tag("span.left" + ".unknown.status" * bool(left), f"{left} left" if left >= 0 else f"{-left} too many"),
            on_split and self._draw_buttons(on_split, step),
        )
        rows = (self._draw_row(assignee, on_split, step) for assignee in legal.assignees)
        return tag("div.stack", tag("div.box.stack", head, rows), tag("div", self._judged(), aria_live="polite"))

    def _draw_buttons(self, on_split: OnSplit, step: Step | None) -> Markup:
        attacker, has_board = self.question.legal.attacker, bool(self.question.combat)
        hint = "The attacker's best split"
        return tag(
            "span.row.push",
            button("Auto", on_split, step, attacker, "auto", "", "", enabled=has_board, title=hint),
            button("Clear", on_split, step, attacker, "clear", "", "", enabled=any(self.split.values())),
        )

    def _draw_row(self, assignee: Assignee, on_split: OnSplit | None, step: Step | None) -> Markup:
        id, total, lethal = assignee.id, self.question.legal.total, self._lethal(assignee)
        name, amount = self._name(id), self.split.get(id, 0)
        if lethal is not None:
            mark = f"{'✓ ' * (amount >= lethal)}{'lethal' if assignee.kind == 'blocker' else 'loyalty'} {lethal}"
        else:
            mark = "lethal unknown" if assignee.kind == "blocker" else ""
        notch = lethal is not None and lethal <= total and tag("i", style=f"left:{lethal / max(total, 1):.0%}")
        fill = tag("span", style=f"width:{min(max(amount, 0) / max(total, 1), 1):.0%}")
        return tag(
            "div.assignee",
            tag("p", tag("b", sentence(name)), " ", tag("span.muted", mark), " ", self._fate(assignee)),
            tag("div.bar", fill, notch),
            tag("div.amount", self._draw_controls(assignee, on_split, step) if on_split else tag("b", amount)),
            data_key=id,
        )

    def _draw_controls(self, assignee: Assignee, on_split: OnSplit, step: Step | None) -> list[Markup]:
        legal, id = self.question.legal, assignee.id
        name, amount = self._name(id), self.split.get(id, 0)

        def control(label: str, verb: Verb, told: str, enabled: bool = True) -> Markup:
            return button(
                label, on_split, step, legal.attacker, verb, id, "", enabled=enabled, aria_label=f"{told} to {name}"
            )

        typed = text_action(on_split, step, legal.attacker, "set", id)
        knows_lethal = self._lethal(assignee) is not None
        return [
            control("−", "less", "One less", amount > 0),
            tag("input", inputmode="numeric", value=amount, data_action=typed, aria_label=f"Damage to {name}"),
            control("+", "more", "One more", amount < legal.total),
            control("Lethal", "lethal", "Lethal") if knows_lethal else control("Rest", "rest", "Rest"),
        ]

    def _fate(self, assignee: Assignee) -> Markup | None:
        if not (self.outcome and self.question.combat):
            return None
        id, before, after = assignee.id, self.question.combat.outcome, self.outcome
        if assignee.kind == "blocker":
            lives = "survives this step" if self.question.combat.step == FIRST else "survives"
            return tag("span.status.illegal", "dies") if id in after.dead else tag("span", lives)
        if id in after.counters:
            return tag("span", _change(before.counters[id], after.counters[id], "counters"))
        poison = after.poison != before.poison and f", {before.poison} → {after.poison} poison"
        return tag("span", _change(before.life[id], after.life[id], "life"), poison)

    def _judged(self) -> Markup:
        if self.left > 0 and not any(self.split.values()):
            return tag("p.muted", f"Assign {self.left} damage.")
        preview = self.outcome and draw_preview(self.outcome, pasted=bool(self.question.state))
        return draw_verdict(self.verdict, preview, self._order_warning())

    def _order_warning(self) -> Markup | None:
        if not self.verdict.legal or (ordered := replace(self.question.legal, ordered=True).check(self.split.items())):
            return None
        would, why = ("would", ordered.violations[0].message) if ordered.violations else ("might", ordered.unknowns[0])
        lead = tag("span.status.unknown", f"Legal today, but an engine that still uses damage order {would} refuse it.")
        return tag("p", lead, " ", why, " ", rule("510.1c"))

    def _name(self, id: str) -> str:
        return self.question.legal.names.get(id, id)


def _change(before: int, after: int, unit: str) -> str:
    return f"stays at {after} {unit}" if before == after else f"{before} → {after} {unit}"


def divisions(scenario: Scenario) -> Iterator[tuple[Step, Division]]:
    """Each split that an engine would ask for, as the scenario gives it or else at the attacker's best.

    They stop after a step with an illegal one, since what follows depends on it. The blocks have to be legal.
    """
    combat, prompt_ids = scenario.combat(), count(2)
    while step := combat.step:
        given = scenario.splits.get(step, {})
        legal = combat.check(given).legal
        splits = {**combat.best_splits(given if legal else {}), **given}
        for attacker in combat.due:
            others = {id: split for id, split in splits.items() if id != attacker}
            question = DamageQuestion.on(combat, attacker, others, prompt_id=next(prompt_ids))
            yield step, Division(question, splits[attacker], {id: given[id] for id in others if legal and id in given})
        if not legal:
            return
        combat = combat.deal(splits)
