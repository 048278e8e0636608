"""A combat between declared blocks and its end, one damage step at a time (510)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from protocol.errors import Budget
from protocol.rules.best_split import Choice, amounts_in, choices
from protocol.rules.board import Board, Permanent
from protocol.rules.constraints import Blocks
from protocol.rules.effects import Effects
from protocol.rules.fight import NO_GANG, PLAYER, Fight, Line, overruns
from protocol.rules.fighter import FATAL_POISON, FIRST, REGULAR, Fighter, Step
from protocol.rules.outcome import Outcome
from protocol.rules.splitting import Assignee, LegalSplits, Split
from protocol.rules.trick import Trick
from protocol.rules.verdict import IllegalPlay, Verdict

Splits = Mapping[str, Split]
"""One step's splits, by attacker id."""

BEST_SPLIT_STEPS = 5_000_000  # a few seconds


@dataclass(frozen=True)
class Combat:
    """An immutable position just before a damage step. `deal` gives the next one."""

    outcome: Outcome
    """Everything so far; final once `step` is None."""
    steps: tuple[Step, ...]
    """The damage steps still to come."""

    @classmethod
    def after_blocks(
        cls, board: Board, blocks: Blocks, tricks: Iterable[Trick] = (), *, triggers: bool = True
    ) -> "Combat":
        """Resolve the block triggers, then the tricks. `blocks` is taken to be legal.

        Pass `triggers=False` for a board whose numbers already show them, as an engine's state does.
        """
        position = Outcome(
            board,
            {blocker.id: blocks[blocker.id] for blocker in board.blockers if blocker.id in blocks},
            {id: Fighter.of(creature) for id, creature in board.creatures.items()},
            {player.id: player.life for player in (board.attacking_player, board.defending_player)},
            board.defending_player.poison,
            {permanent.id: permanent.counters for permanent in board.permanents},
        )
        if triggers:
            effects = Effects(position, "triggers")
            effects.block_triggers(cls(position, ()).gangs)
            position = effects.settled()
        for trick in tricks:
            if not position.winner:
                effects = Effects(position, "tricks")
                effects.trick(trick)
                position = effects.settled()
        combat = cls(position, ())
        fighting = [*combat.attackers, *filter(combat.present, position.blocks)]
        two_steps = any(position.fighters[id].strikes(FIRST) for id in fighting)
        return combat if position.winner else cls(position, (FIRST, REGULAR) if two_steps else (REGULAR,))

    @property
    def step(self) -> Step | None:
        return self.steps[0] if self.steps else None

    def present(self, id: str) -> bool:
        """Whether a creature or a permanent is still in combat (506.4)."""
        return id not in self._gone

    @cached_property
    def attackers(self) -> list[str]:
        return [attacker.id for attacker in self.outcome.board.attackers if self.present(attacker.id)]

    @cached_property
    def gangs(self) -> dict[str, list[str]]:
        """Each blocked attacker's remaining blockers. It stays blocked even with none (509.1h)."""
        gangs: dict[str, list[str]] = {attacker: [] for attacker in self.outcome.blocks.values()}
        for blocker in filter(self.present, self.outcome.blocks):
            gangs[self.outcome.blocks[blocker]].append(blocker)
        return gangs

    @cached_property
    def due(self) -> list[str]:
        """The attackers that have more than one assignee in this step, and so are asked for a split."""
        return [attacker for attacker in self.attackers if self._alone(attacker).forced is None]

    def legal_splits(self, attacker: str, chosen: Splits | None = None) -> LegalSplits:
        """What an attacker may do in this step, given the splits `chosen` for others.

        Those matter only under trample over planeswalkers, where attackers cover the loyalty together
        (702.19c). One that has yet to choose is trusted to help as much as it can, and is then held to it.
        """
        alone, target = self._alone(attacker), self._target(attacker)
        if not target or not any(self._overruns(each) for each in self._front(target)):
            return alone
        uncovered, gone_past, chosen = target.counters, False, chosen or {}
        for other in self._front(target):
            if other != attacker:
                uncovered -= (chosen[other] if other in chosen else self._all_out(other)).get(target.id, 0)
                gone_past |= self._overruns(other) and chosen.get(other, {}).get(self._defender, 0) > 0
        lethal = max(uncovered, 0)
        can_cover = 0 < lethal <= self._all_out(attacker).get(target.id, 0)
        shared = Assignee(target.id, target.kind, lethal, lethal if gone_past and can_cover else 0)
        return replace(alone, assignees=tuple(shared if each.id == target.id else each for each in alone.assignees))

    def check(self, splits: Splits) -> Verdict:
        """Judge some or all of this step's splits together (510.1e)."""
        verdicts = (self.legal_splits(attacker, splits).check(split) for attacker, split in splits.items())
        violations = tuple(violation for verdict in verdicts for violation in verdict.violations)
        board = self.outcome.board
        return Verdict("damage", violations, blocks=self.outcome.blocks, names=board.names, board=board)

    def best_splits(self, chosen: Splits | None = None) -> dict[str, dict[str, int]]:
        """This step's splits: those `chosen`, which must be legal, and the attacker's best for the rest."""
        chosen = chosen or {}
        if not (verdict := self.check(chosen)):
            raise IllegalPlay(verdict)
        known = {id: split for id in self.attackers if (split := chosen.get(id, self._alone(id).forced)) is not None}
        if len(known) < len(self.attackers):
            for id, plan in self._best_choice(known).plans:
                amounts = {assignee or self._defender: amount for assignee, amount in amounts_in(plan).items()}
                known.setdefault(id, self._dumped(id, amounts))
        return {id: self._alone(id).filled(known[id]) for id in self.attackers if self._alone(id).assignees}

    def deal(self, chosen: Splits | None = None) -> "Combat":
        """Play this step with `best_splits(chosen)`."""
        step, fighters = self.steps[0], self.outcome.fighters
        replies = {
            blocker: {attacker: fighters[blocker].assigns(step)}
            for attacker in self.attackers
            for blocker in self.gangs.get(attacker, ())
        }
        effects = Effects(self.outcome, step)
        effects.combat_damage(step, self.best_splits(chosen), replies)
        outcome = effects.settled()
        return Combat(outcome, () if outcome.winner else self.steps[1:])

    def finish(self, splits: Mapping[Step, Splits] | None = None) -> Outcome:
        """Play every remaining step."""
        combat = self
        while combat.step:
            combat = combat.deal((splits or {}).get(combat.step))
        return combat.outcome

    def _alone(self, attacker: str) -> LegalSplits:
        """An attacker's options if nobody else attacked the same planeswalker."""
        if attacker not in self._options:
            self._options[attacker] = self._find_options(attacker)
        return self._options[attacker]

    def _find_options(self, id: str) -> LegalSplits:
        board, fighters = self.outcome.board, self.outcome.fighters
        attacker, target, blocked = fighters[id], self._target(id), id in self.gangs
        total = attacker.assigns(self.step) if self.step and self.present(id) else 0
        assignees = [Assignee(each, "blocker", fighters[each].lethal_from(attacker)) for each in self.gangs.get(id, ())]
        barred = {}
        if blocked and not attacker.traits.trample:
            barred[target.id if target else self._defender] = "510.1c", "it is blocked, and has no trample"
        else:
            if target and target.counters:
                assignees.append(Assignee(target.id, target.kind, target.counters if self._overruns(id) else None))
            if not target or self._overruns(id):
                assignees.append(Assignee(self._defender, "player"))
            else:
                rule = "702.19f" if attacker.traits.trample else "510.1b"
                barred[self._defender] = rule, f"it is attacking {board.names[target.id]}"
        for blocker, its_attacker in self.outcome.blocks.items():
            if its_attacker == id and not self.present(blocker):
                barred[blocker] = "510.1c", "that blocker has left combat"
        deathtouch, ordered = bool(attacker.traits.deathtouch), board.rules == "ordered"
        return LegalSplits(id, total, tuple(assignees) if total else (), deathtouch, ordered, board.names, (), barred)

    def _all_out(self, attacker: str) -> Split:
        """The split that puts the most on the attacked permanent."""
        options = self._alone(attacker)
        return replace(options, assignees=tuple(each for each in options.assignees if each.kind != "player")).filled({})

    def _dumped(self, attacker: str, amounts: Split) -> Split:
        """A planned split, with the damage that it has no use for put on the blockers."""
        options = self._alone(attacker)
        blockers = tuple(each for each in options.assignees if each.kind == "blocker")
        beyond = {each.id: amounts.get(each.id, 0) for each in options.assignees if each.kind != "blocker"}
        return replace(options, total=options.total - sum(beyond.values()), assignees=blockers).filled(amounts) | beyond

    def _best_choice(self, known: Splits) -> Choice:
        budget = Budget("the attacker's best split (give one in `splits`)", steps=BEST_SPLIT_STEPS)
        candidates = self._choices(self.steps, known, budget)
        if len(self.steps) == 2 and any(choice.ends_early for choice in candidates):
            # The attacker can win in the first step, or perhaps hold back and win by more in the second.
            fighters = (self.outcome.fighters[id] for id in self.outcome.blocks)
            most_life = self.outcome.life[self._defender] + sum(
                each.life_gained(each.assigns(FIRST)) for each in fighters
            )
            patient = self._choices(self.steps, known, budget, hold_back=max(most_life, FATAL_POISON))
            candidates = [choice for choice in self._choices((FIRST,), known, budget) if choice.ends_early]
            candidates += [choice for choice in patient if not choice.ends_early]
        return min(candidates, key=lambda choice: choice.score)

    def _choices(self, steps: Sequence[Step], known: Splits, budget: Budget, hold_back: int = 0) -> list[Choice]:
        fighters, ordered = self.outcome.fighters, self.outcome.board.rules == "ordered"
        fronts: dict[Permanent | None, dict[str, list[Line]]] = {}
        for id in self.attackers:
            blockers, target, given = (
                [fighters[each] for each in self.gangs.get(id, ())],
                self._target(id),
                None,
            )
            if id in known:
                given = {PLAYER if each == self._defender else each: amount for each, amount in known[id].items()}
            fight = Fight(
                fighters[id],
                blockers,
                steps,
                budget,
                target=target,
                ordered=ordered,
                hold_back=hold_back,
                given=given,
            )
            gang = reduce(fight.join, map(fight.gang_of, blockers), NO_GANG)
            fronts.setdefault(target, {})[id] = fight.lines(gang, blocked=id in self.gangs)
        return choices(fronts, self.outcome.life[self._defender], self.outcome.poison, budget)

    def _target(self, attacker: str) -> Permanent | None:
        """The permanent attacked, with the counters that still stand in the way: none if it has left."""
        return self._permanents.get(self.outcome.fighters[attacker].creature.attacking or "")

    def _front(self, target: Permanent) -> list[str]:
        return [id for id in self.attackers if self.outcome.fighters[id].creature.attacking == target.id]

    def _overruns(self, attacker: str) -> bool:
        return overruns(self.outcome.fighters[attacker], self._target(attacker))

    @property
    def _defender(self) -> str:
        return self.outcome.board.defending_player.id

    @cached_property
    def _permanents(self) -> dict[str, Permanent]:
        left = {id: counters * self.present(id) for id, counters in self.outcome.counters.items()}
        return {each.id: each.model_copy(update={"counters": left[each.id]}) for each in self.outcome.board.permanents}

    @cached_property
    def _gone(self) -> frozenset[str]:
        spent = (id for id, counters in self.outcome.counters.items() if not counters)
        return self.outcome.removed.union(self.outcome.dead, spent)

    @cached_property
    def _options(self) -> dict[str, LegalSplits]:
        return {}
