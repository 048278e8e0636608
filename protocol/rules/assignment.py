"""All the splits of one damage step, which are judged together (510.1e).

They are independent, unless several attackers share a planeswalker or a blocker and one of them could go past it. Then
what the others assign counts towards lethal (702.19b). One that has yet to choose is trusted to help as much as it
can, and is then held to it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from protocol.rules.splitting import Assignee, LegalSplits, Split, Splits
from protocol.rules.verdict import Violation


@dataclass(frozen=True)
class Assignment:
    alone: Mapping[str, LegalSplits]
    """What each creature in combat could do if no other helped."""
    names: Mapping[str, str] = field(repr=False, compare=False)

    @cached_property
    def due(self) -> list[str]:
        """Those that have more than one assignee, and so are asked for a split."""
        return [id for id, options in self.alone.items() if len(options.assignees) > 1]

    def legal_splits(self, id: str, chosen: Splits) -> LegalSplits:
        """What a creature may do, given the splits `chosen` for others. One out of combat assigns nothing."""
        alone = self.alone.get(id) or LegalSplits(id, 0, (), names=self.names)
        if not self._shared:
            return alone
        assignees = (self._helped(id, it, chosen) if it.id in self._shared else it for it in alone.assignees)
        return replace(alone, assignees=tuple(assignees))

    def violations(self, chosen: Splits) -> tuple[Violation, ...]:
        verdicts = (self.legal_splits(id, chosen).check(split.items()) for id, split in chosen.items())
        return tuple(violation for verdict in verdicts for violation in verdict.violations)

    def completed(self, chosen: Splits) -> dict[str, dict[str, int]]:
        """With an entry for every assignee, and for those who had no choice."""
        return {id: options.filled(chosen.get(id, {})) for id, options in self.alone.items() if options.assignees}

    @cached_property
    def _shared(self) -> dict[str, list[str]]:
        """For each assignee that has several sources and that damage could go past, those sources."""
        passable = {
            assignee.id
            for options in map(self.alone.__getitem__, self.due)
            for assignee in options.assignees
            if options.reached_past(assignee, {options.assignees[-1].id: 1})
        }
        sources: dict[str, list[str]] = {id: [] for id in passable}
        for source, options in self.alone.items() if passable else ():
            for id in passable.intersection(assignee.id for assignee in options.assignees):
                sources[id].append(source)
        return {id: its_sources for id, its_sources in sources.items() if len(its_sources) > 1}

    def _helped(self, id: str, assignee: Assignee, chosen: Splits) -> Assignee:
        lethal, gone_past, is_creature = assignee.needs, False, assignee.kind == "blocker"
        for other in (source for source in self._shared[assignee.id] if source != id):
            options = self.alone[other]
            amount = chosen[other].get(assignee.id, 0) if other in chosen else self._most(other, assignee)
            lethal = 0 if amount and options.deathtouch and is_creature else max(lethal - amount, 0)  # 702.2c
            gone_past |= other in chosen and _goes_past(options, assignee.id, chosen[other])
        if self.alone[id].deathtouch and is_creature:
            lethal = min(lethal, 1)
        return replace(assignee, lethal=lethal, owed=lethal if gone_past and lethal <= self._most(id, assignee) else 0)

    def _most(self, id: str, assignee: Assignee) -> int:
        """The most that a creature could put on an assignee, once those in its way have lethal."""
        options = self.alone[id]
        in_the_way = (it for it in options.assignees if options.reached_past(it, {assignee.id: 1}))
        return max(options.total - sum(it.lethal or 0 for it in in_the_way if it.id not in self._shared), 0)


def _goes_past(options: LegalSplits, id: str, split: Split) -> bool:
    return any(options.reached_past(assignee, split) for assignee in options.assignees if assignee.id == id)
