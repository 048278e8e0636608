"""What triggers, tricks and damage do to the position, and the account of it."""

from collections.abc import Mapping

from protocol.rules.fighter import Blow, Step, loses
from protocol.rules.outcome import Event, Outcome, Phase
from protocol.rules.splitting import Split
from protocol.rules.trick import Trick


class Effects:
    """A working copy of a position, for the changes between two checks of state-based actions."""

    def __init__(self, before: Outcome, phase: Phase) -> None:
        self.before, self.phase, self.names = before, phase, before.board.names
        self.defender = before.board.defending_player.id
        self.fighters, self.life, self.counters = (
            dict(before.fighters),
            dict(before.life),
            dict(before.counters),
        )
        self.poison, self.removed, self.splits = before.poison, before.removed, dict(before.splits)
        self.events: list[Event] = []

    def block_triggers(self, gangs: Mapping[str, list[str]]) -> None:
        """509.3c, 509.3d."""
        for id, gang in gangs.items():
            attacker = self.fighters[id]
            for blocker in (self.fighters[member] for member in gang):
                member = blocker.creature.id
                self._tell_pump(member, blocker.traits.bushido, "bushido", "702.45a")
                self._tell_pump(member, -blocker.flanked_by(attacker), f"{self.names[id]}'s flanking", "702.25a")
                self.fighters[member] = blocker.when_blocking(attacker)
            self.fighters[id] = attacker.when_blocked(len(gang))
            rampage = self.fighters[id].power - attacker.power - attacker.traits.bushido
            self._tell_pump(id, attacker.traits.bushido, "bushido", "702.45a")
            self._tell_pump(id, rampage, "rampage", "702.23a")
            if afflict := attacker.traits.afflict:
                self.life[self.defender] -= afflict
                message = f"{self.names[self.defender]} loses {afflict} life to {self.names[id]}'s afflict."
                self.events.append(Event(self.phase, "trigger", message, self.defender, id, afflict, "702.130a"))

    def _tell_pump(self, id: str, bonus: int, cause: str, rule: str) -> None:
        if bonus:
            message = f"{self.names[id]} gets {bonus:+}/{bonus:+} from {cause}."
            self.events.append(Event(self.phase, "trigger", message, id, amount=bonus, rule=rule))

    def trick(self, trick: Trick) -> None:
        id, name = trick.target, self.names[trick.target]
        if id in self.removed or id in self.before.dead or self.counters.get(id) == 0:
            self.events.append(Event(self.phase, "trick", f"{name} is already gone, so the trick does nothing.", id))
            return
        self.events.append(Event(self.phase, "trick", f"{name} {trick.effect}.", id, amount=trick.damage))
        if trick.remove:
            self.removed |= {id}
        if id in self.counters:
            self.counters[id] = max(self.counters[id] - trick.damage, 0)
            return
        fighter = self.fighters[id].pumped(trick.power, trick.toughness)
        creature = fighter.creature.model_copy(update={"abilities": fighter.creature.abilities + trick.abilities})
        self.fighters[id] = fighter._replace(creature=creature, traits=creature.traits)
        if trick.damage and "everything" in creature.traits.protections:
            message = f"{name}'s protection prevents that damage."
            self.events.append(Event(self.phase, "prevented", message, id, None, trick.damage, "702.16e"))
        else:
            self.fighters[id] = self.fighters[id].suffers(Blow(marks=trick.damage))

    def combat_damage(self, step: Step, splits: Mapping[str, Split], replies: Mapping[str, Split]) -> None:
        """Deal the attackers' `splits` and the blockers' `replies`, all at once (510.2)."""
        self.splits[step] = splits
        for controller, assignments in (
            (self.before.board.attacking_player.id, splits),
            (self.defender, replies),
        ):
            for source, split in assignments.items():
                dealt = sum(self._deal(source, target, amount) for target, amount in split.items() if amount)
                if gain := self.fighters[source].life_gained(dealt):
                    self.life[controller] += gain
                    message = f"{self.names[controller]} gains {gain} life from {self.names[source]}'s lifelink."
                    self.events.append(Event(self.phase, "lifelink", message, controller, source, gain, "702.15b"))

    def _deal(self, source: str, target: str, amount: int) -> int:
        """Returns how much was not prevented."""
        dealer, result = self.fighters[source], ""
        if target in self.fighters:
            if self.fighters[target].prevents(dealer):
                message = f"{self.names[target]}'s protection prevents {amount} from {self.names[source]}."
                self.events.append(Event(self.phase, "prevented", message, target, source, amount, "702.16e"))
                return 0
            blow = dealer.blow_at(self.fighters[target], amount)
            self.fighters[target] = self.fighters[target].suffers(blow)
            result = ", as -1/-1 counters" if blow.counters else ""
        elif target in self.counters:
            self.counters[target] = max(self.counters[target] - amount, 0)
        else:
            loss, poison = dealer.harm_to_player(amount)
            self.life[target] -= loss
            self.poison += poison
            result = f", who gets {poison} poison{'' if loss else ' instead of losing life'}" if poison else ""
        message = f"{self.names[source]} deals {amount} to {self.names[target]}{result}."
        self.events.append(Event(self.phase, "damage", message, target, source, amount))
        return amount

    def settled(self) -> Outcome:
        """The position after state-based actions (704.3)."""
        before, dead = self.before, set(self.before.dead)
        for id, fighter in self.fighters.items():
            if id not in dead and id not in self.removed and (rule := fighter.death):
                dead.add(id)
                reason = {
                    "704.5f": f"its toughness is {fighter.toughness}",
                    "704.5g": f"it has {fighter.damage} damage and {fighter.toughness} toughness",
                    "704.5h": "it was dealt damage by a source with deathtouch",
                }[rule]
                self.events.append(Event(self.phase, "death", f"{self.names[id]} dies: {reason}.", id, rule=rule))
        for permanent in before.board.permanents:
            if before.counters[permanent.id] and not self.counters[permanent.id]:
                what, rule = ("loyalty", "704.5i") if permanent.kind == "planeswalker" else ("defense", "704.5w")
                message = f"{self.names[permanent.id]} has no {what} left."
                self.events.append(Event(self.phase, "death", message, permanent.id, rule=rule))
        winner, life = None, self.life[self.defender]
        if loses(life, self.poison):
            winner = before.board.attacking_player.id
            cause, rule = (f"{life} life", "704.5a") if loses(life, 0) else (f"{self.poison} poison", "704.5c")
            message = f"{self.names[self.defender]} loses the game with {cause}."
            self.events.append(Event(self.phase, "defeat", message, self.defender, rule=rule))
        return Outcome(
            before.board,
            before.blocks,
            self.fighters,
            self.life,
            self.poison,
            self.counters,
            tuple(sorted(dead)),
            self.removed,
            winner,
            self.splits,
            (*before.events, *self.events),
        )
