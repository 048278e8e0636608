"""Dividing combat damage (510.1, 702.19).

The assignees stand in tiers: the blockers, then what the attacker attacks, then (for trample over
planeswalkers) the player. A split is legal if it adds up, and nothing goes to a tier until everyone in the
tiers before it has lethal. Under the old damage order, each blocker is a tier of its own.

A creature that blocks several attackers divides its damage in the same way, and they count as its "blockers".
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from math import comb
from typing import Literal

from protocol.errors import BadInput, Undecided
from protocol.rules.names import id_named
from protocol.rules.verdict import Verdict, Violation, listed

Split = Mapping[str, int]
"""Damage by assignee id. A missing entry is zero."""
Splits = Mapping[str, Split]
"""One step's splits, by the id of the creature that assigns."""


@dataclass(frozen=True)
class Assignee:
    id: str
    kind: Literal["blocker", "planeswalker", "battle", "player"]
    lethal: int | None = None
    """What it needs before damage may go past it; None if that is not known, or nothing lies past it."""
    owed: int = 0
    """What it has to get because another attacker has already gone past it."""
    needs: int = 0
    """What is lethal to it from all its sources together, without deathtouch."""


@dataclass(frozen=True)
class LegalSplits:
    """The legal splits for one attacker in one step: check one, count them, iterate, or ask `in`."""

    attacker: str
    total: int
    assignees: tuple[Assignee, ...]
    deathtouch: bool = False
    ordered: bool = False
    names: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    caveats: tuple[str, ...] = ()
    barred: Mapping[str, tuple[str, str]] = field(default_factory=dict, repr=False)
    """For some who are not assignees, the rule that says so and the reason as a clause."""

    def check(self, split: Split | Iterable[tuple[str, int]]) -> Verdict:
        """Judge damage by assignee's name or id, or else as pairs of an id and an amount."""
        split = self.by_id(split) if isinstance(split, Mapping) else dict(split)
        violations = list(self._bad_amounts(split))
        unknowns = []
        for assignee in self.assignees:
            amount, name = split.get(assignee.id, 0), self._name(assignee.id)
            past = self.reached_past(assignee, split)
            if assignee.owed and amount < assignee.owed:
                message = (
                    f"{name} needs {assignee.owed} from {self._name(self.attacker)}, as another attacker goes past it."
                )
                violations.append(Violation(_rule_to_pass(assignee), message, (self.attacker, assignee.id)))
            elif past and assignee.lethal is not None and amount < assignee.lethal:
                violations.append(self._short_of_lethal(assignee, amount, past))
            elif (
                past and assignee.lethal is None and not (self.deathtouch and assignee.kind == "blocker" and amount > 0)
            ):
                lacking = "toughness and marked damage" if assignee.kind == "blocker" else "loyalty"
                unknowns.append(f"Whether {amount} is lethal to {name} depends on its {lacking}, which we don't know.")
        return Verdict("damage", tuple(violations), tuple(unknowns), self.caveats, names=self.names)

    def reached_past(self, assignee: Assignee, split: Split) -> Assignee | None:
        """The furthest beyond this assignee that a split gives damage to."""
        tier = self._tier(assignee)
        beyond = takewhile(lambda later: self._tier(later) > tier, reversed(self.assignees))
        return next((later for later in beyond if split.get(later.id, 0) > 0), None)

    @property
    def forced(self) -> dict[str, int] | None:
        """The split, if there is nobody to choose between."""
        return {assignee.id: self.total for assignee in self.assignees} if len(self.assignees) < 2 else None

    def filled(self, split: Split) -> dict[str, int]:
        """`split` with whatever is left assigned: up to lethal in order, and the rest to the last assignee."""
        amounts = {assignee.id: split.get(assignee.id, 0) for assignee in self.assignees}
        left = max(self.total - sum(amounts.values()), 0)
        for assignee in self.assignees:
            lethal = int(self.deathtouch) if assignee.lethal is None else assignee.lethal
            more = left if assignee is self.assignees[-1] else min(left, max(lethal - amounts[assignee.id], 0))
            amounts[assignee.id] += more
            left -= more
        return amounts

    def count(self) -> int:
        """The exact number of legal splits, in a time that does not grow with the damage."""
        if not self.assignees:
            return 1
        return sum(
            _ways(self.total - sum(floors), len(floors)) - fresh * _ways(self.total - sum(floors), earlier)
            for floors, earlier, fresh in self._depths()
        )

    def __iter__(self) -> Iterator[dict[str, int]]:
        if not self.assignees:
            yield {}
        for floors, earlier, fresh in self._depths():
            spare = self.total - sum(floors)
            for deep in range(fresh if earlier else max(spare, 0), spare + 1):
                for back in shares(deep, len(floors) - earlier):
                    for front in shares(spare - deep, earlier):
                        amounts = [floor + more for floor, more in zip(floors, front + back, strict=True)]
                        amounts += [0] * (len(self.assignees) - len(amounts))
                        yield {assignee.id: amount for assignee, amount in zip(self.assignees, amounts, strict=True)}

    def __contains__(self, split: Split) -> bool:
        verdict = self.check(split)
        if verdict.status == "unknown":
            raise Undecided(verdict.unknowns[0])
        return verdict.legal

    def by_id(self, split: Split) -> Split:
        """With ids in place of any names."""
        names = {assignee.id: assignee.id for assignee in self.assignees} | dict(self.names)
        by_id = {id_named(name, names) if self.names else name: amount for name, amount in split.items()}
        if len(by_id) < len(split):
            raise BadInput("the split lists someone twice, by name and by id")
        return by_id

    def _depths(self) -> Iterator[tuple[list[int], int, bool]]:
        """For each tier as the last that gets damage: the least that each assignee up to it gets, how many
        stand before it, and whether it needs a point more than that to count as reached."""
        for tier in dict.fromkeys(map(self._tier, self.assignees)):
            earlier = [assignee for assignee in self.assignees if self._tier(assignee) < tier]
            owed = [assignee.owed for assignee in self.assignees if self._tier(assignee) == tier]
            if any(assignee.lethal is None for assignee in earlier):
                raise Undecided("We could not decide which splits are legal, not knowing what is lethal.")
            if not any(assignee.owed for assignee in self.assignees if self._tier(assignee) > tier):
                floors = [max(assignee.lethal or 0, assignee.owed) for assignee in earlier]
                yield floors + owed, len(earlier), bool(earlier) and not any(owed)

    def _tier(self, assignee: Assignee) -> int:
        if assignee.kind == "blocker":
            return self._places[assignee.id] if self.ordered else 0
        return len(self.assignees) + (assignee.kind == "player")

    @cached_property
    def _places(self) -> dict[str, int]:
        return {assignee.id: place for place, assignee in enumerate(self.assignees)}

    def _bad_amounts(self, split: Split) -> Iterator[Violation]:
        attacker, offered = self._name(self.attacker), {assignee.id for assignee in self.assignees}
        for id, amount in split.items():
            if amount < 0:
                message = f"{self._name(id)} is assigned {amount}, but damage can't be negative."
                yield Violation("510.1a", message, (self.attacker, id))
            elif amount and id not in offered and self.total:
                others = listed([self._name(other.id) for other in self.assignees])
                default = f"only {others} may get its damage" if others else "it has nothing to assign damage to"
                rule, reason = self.barred.get(id, ("510.1c", default))
                yield Violation(
                    rule,
                    f"{attacker} can't assign damage to {self._name(id)}: {reason}.",
                    (self.attacker, id),
                )
        assigned = sum(split.values())
        if assigned != self.total and (self.assignees or not self.total):
            due = f"exactly {self.total} damage" if self.total else "no damage in this step"
            yield Violation(
                "510.1a", f"{attacker} has to assign {due}, but this adds up to {assigned}.", (self.attacker,)
            )

    def _short_of_lethal(self, short: Assignee, amount: int, past: Assignee) -> Violation:
        if past.kind == "blocker":
            rule, lead = "510.1c", "Under the old damage order, nothing"
        else:
            rule, lead = _rule_to_pass(short), "Nothing"
        needs = "has lethal damage" if short.kind == "blocker" else "has its loyalty covered"
        message = f"{lead} may go to {self._name(past.id)} until {self._name(short.id)} {needs}"
        return Violation(rule, f"{message}: it needs {short.lethal}, and gets {amount}.", (self.attacker, short.id))

    def _name(self, id: str) -> str:
        return self.names.get(id, id)


def _rule_to_pass(assignee: Assignee) -> str:
    return "702.19b" if assignee.kind == "blocker" else "702.19c"


def _ways(damage: int, assignees: int) -> int:
    if damage < 0 or not assignees:
        return int(damage == 0)
    return comb(damage + assignees - 1, assignees - 1)


def shares(damage: int, assignees: int) -> Iterator[tuple[int, ...]]:
    """Every way to share out damage, in order, holding one at a time however large the numbers."""
    if not assignees:
        yield from [()] * (damage == 0)
        return
    amounts = [damage] + [0] * (assignees - 1)
    while True:
        yield tuple(amounts)
        giver = next((place for place in reversed(range(assignees - 1)) if amounts[place]), None)
        if giver is None:
            return
        rest, amounts[-1] = amounts[-1], 0
        amounts[giver] -= 1
        amounts[giver + 1] = rest + 1
