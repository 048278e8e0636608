"""A combat in progress: a game state that can also play itself forward, each player choosing as well as they can."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Self

from protocol.errors import Budget
from protocol.rules.board import Board
from protocol.rules.constraints import Blocks
from protocol.rules.outcome import Outcome
from protocol.rules.play.state import State
from protocol.rules.play.steps import advance, opening_of
from protocol.rules.play.targets import Impossible
from protocol.rules.search.general import STEPS, Given, Search
from protocol.rules.splitting import Splits
from protocol.rules.timing import Step
from protocol.rules.trick import Trick


class Combat(State):
    """One moment of a combat. It says whose `decision` is next and what its options are, and `play` gives the next."""

    @classmethod
    def after_blocks(cls, board: Board, blocks: Blocks, tricks: Iterable[Trick] = ()) -> Self:
        """Just before the first damage step. `blocks` is by id, and is taken to be legal."""
        combat = cls.start(board, tricks).until_blocks(Given(blocks))
        return combat if combat.over else combat.after(blocks).until_damage()

    @cached_property
    def outcome(self) -> Outcome:
        """Everything so far; final once the combat is `over`."""
        return Outcome(self.position, self.proven)

    def until(self, stop: Callable[[Self], bool], given: Given | None = None, steps: int = STEPS) -> Self:
        """Make the `given` plays, and the best wherever none is given, up to a state that passes a test or the end."""
        search, combat = Search(given, Budget("the best line of play", steps=steps)), self
        while not (combat.over or stop(combat)):
            if following := search.forced(combat):
                combat = following
                continue
            line = search.end_of(combat)._since(combat)
            combat = next(later for later in line if later.over or stop(later))
            return combat if search.proven else replace(combat, proven=False)
        return combat

    def until_blocks(self, given: Given | None = None) -> Self:
        return self.until(lambda combat: combat.awaits("blocks"), given)

    def until_choice_or_blocks(self) -> Self:
        return self.until(lambda combat: combat.awaits("choice") or combat.awaits("blocks"))

    def until_damage(self, given: Given | None = None) -> Self:
        """On to a damage step, with nothing chosen in it yet."""
        return self.until(lambda combat: combat.step is not None, given)

    def deal(self, chosen: Splits | None = None) -> Self:
        """Deal this step's damage, with the best splits besides those `chosen`, and go on to the next step."""
        return self.assign(chosen or {}).until(lambda combat: combat.step not in (None, self.step))

    def best_splits(self, chosen: Splits | None = None) -> dict[str, dict[str, int]]:
        """This step's splits: those `chosen`, which must be legal, and the best for the rest."""
        ready = self.assign(chosen or {}).until(lambda combat: combat.awaits("damage"))
        return ready._assignment.completed(ready.chosen)

    def finish(self, splits: Mapping[Step, Splits] | None = None) -> Outcome:
        return self.until(lambda _: False, Given(splits=splits or {})).outcome

    def ways_to_blocks(self) -> Iterator[Self]:
        """The declaration of blockers, or else the end, after each way to make the choices that come before it."""
        combat = self.until_choice_or_blocks()
        if combat.decision and combat.awaits("choice"):
            for option in combat.decision.options:
                with suppress(Impossible):
                    yield from combat.after(option).ways_to_blocks()
        else:
            yield combat

    def skipping_to(self, step: Step, damage: Mapping[str, int]) -> Self:
        """The same creatures, with this damage marked, as a step begins: for a position that an engine reports."""
        position = self.position.copy()
        position.objects |= {id: position.objects[id]._replace(damage=marked) for id, marked in damage.items()}
        position.stage, position.assignment, position.splits = opening_of(step), None, {}
        return type(self)(*advance(position)).until_damage()

    def present(self, id: str) -> bool:
        """Whether a card is still on the battlefield."""
        return self.position.present(id)

    @property
    def attackers(self) -> list[str]:
        """Those still in combat (506.4)."""
        return self.position.attackers

    @cached_property
    def gangs(self) -> dict[str, list[str]]:
        """Each blocked attacker's remaining blockers."""
        return self.position.gangs

    def _since(self, earlier: Self) -> list[Self]:
        line = [self]
        while (previous := line[-1].previous) and previous is not earlier:
            line.append(previous)
        return line[::-1]
