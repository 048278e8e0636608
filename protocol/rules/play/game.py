"""A position being changed: the small moves from which every effect is made.

A game never waits for a player. When it needs a choice that it has not been given, it raises `Asked`, and its position
is thrown away. Whoever called it then runs the same move again with one more answer. So an effect reads from top to
bottom as its card does, and a combat can still stop at any choice, be copied, and go on in several ways.
"""

import copy
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple, Protocol

from protocol.errors import Undecided, Unsettled
from protocol.rules.play.layers import characteristics, in_force
from protocol.rules.play.position import (
    Answer,
    Characteristics,
    Context,
    Event,
    GameObject,
    Happening,
    InForce,
    OnStack,
    Position,
    Zone,
)
from protocol.rules.play.scope import Scope
from protocol.text.abilities import Instead, Triggered
from protocol.text.terms import On, Role

MOST_OPTIONS = 5000
MOST_OBJECTS = 5000


class Options(Protocol):
    def __iter__(self) -> Iterator[Any]: ...
    def __contains__(self, option: Any, /) -> bool: ...


class Decision(NamedTuple):
    """What a combat is waiting for.

    | `kind`   | An option is |
    |----------|--------------|
    | `blocks` | a declaration of blockers |
    | `split`  | how `source` divides its damage |
    | `damage` | None: every split is chosen, and the step's damage is dealt |
    | `trick`  | a `Trick`, or None to go on. The options hold the scenario's next trick, but any may be played |
    | `choice` | for an ability of `source`: ids for a target, True or False for "you may", a mode's number |
    """

    kind: Literal["blocks", "split", "damage", "trick", "choice"]
    player: str
    options: Options
    source: str | None = None
    question: str = ""


class Asked(Exception):
    def __init__(self, decision: Decision) -> None:
        self.decision = decision


class Game:
    def __init__(self, position: Position, answers: Iterable[Any] = ()) -> None:
        self.position, self._answers = position.copy(), iter(answers)
        self.afterwards: list[OnStack] = []
        """What replacement effects do as well, as soon as the event that they replace is over."""

    @property
    def now(self) -> Mapping[str, Characteristics]:
        return characteristics(self.position)

    def scope(self, context: Context) -> Scope:
        return Scope(self.position, self.now, context)

    def name(self, id: str) -> str:
        return self.position.names[id]

    def cause(self, context: Context) -> str:
        """What to call an ability in the account: "Captain", or "Knight's flanking"."""
        return self.name(context.source) + (f"'s {context.line}" if context.is_keyword else "")

    def ask(self, decision: Decision) -> Any:
        for answer in self._answers:
            return answer
        raise Asked(decision)

    def choose[Option](self, player: str, source: str, question: str, options: Iterable[Option]) -> Option:
        """Ask, unless there is only one option."""
        listed = tuple(islice(options, MOST_OPTIONS + 1))
        if len(listed) > MOST_OPTIONS:
            raise Undecided(f"We could not decide for {self.name(source)}: there are too many ways to choose.")
        if len(listed) == 1:
            return listed[0]
        choice: Option = self.ask(Decision("choice", player, listed, source, question))
        self.position.answers += (Answer(source, question, choice),)
        return choice

    def tell(self, kind: Any, message: str, target: str, source: str | None = None, **more: Any) -> None:
        """Add a sentence to the account."""
        self.position.events += (Event(self.position.phase, kind, message, target, source, **more),)

    def credit(self, context: Context, clause: str, target: str, amount: int = 0) -> None:
        """Say what an ability did: "Bear gets +1/+1 from Captain"."""
        is_trick = self.position.objects[context.source].zone == "stack"
        own_keyword = context.is_keyword and context.source == target
        message = f"{clause} from {context.line if own_keyword else self.cause(context)}."
        rule = context.rule or "608.2c"
        self.tell("trick" if is_trick else "trigger", message, target, context.source, amount=amount, rule=rule)

    def changed(self) -> None:
        self.position.characteristics, self.position.checked = None, False

    def update(self, id: str, **fields: Any) -> None:
        self.position.objects[id] = self.position.objects[id]._replace(**fields)
        self.changed()

    def add(self, prefix: str, name: str, thing: GameObject) -> str:
        """A new token or spell, numbered from 1."""
        objects = self.position.objects
        if len(objects) >= MOST_OBJECTS:
            raise Undecided(f"We could not play this out: it takes more than {MOST_OBJECTS:,} cards and tokens.")
        id = next(id for number in range(1, len(objects) + 2) if (id := f"{prefix}-{number}") not in objects)
        objects[id], self.position.names = thing, {**self.position.names, id: name}
        self.changed()
        return id

    def announce(self, happenings: Sequence[Happening]) -> None:
        """Record what has just happened all at once, and let the abilities that watch for it trigger (603.2)."""
        if not happenings:
            return
        position, verbs = self.position, {happening.verb for happening in happenings}
        for ability, context in in_force(position):
            if isinstance(ability, Instead) and (
                ability.is_unread or ability.only_moves_cards or "enter" in ability.on.verbs
            ):
                for happening in happenings:
                    self.replace(happening, InForce(ability, context))
            if isinstance(ability, Triggered) and not verbs.isdisjoint(ability.on.verbs):
                scope = self.scope(context)
                for occasion in _occasions(ability.on, scope, happenings):
                    seen = _seeing(context, occasion)
                    if host := position.objects[context.source].attached_to:
                        seen = seen._replace(remembered={**seen.remembered, Role.ATTACHED: (host,)})
                    if self.scope(seen).holds(ability.when):
                        position.waiting += (InForce(ability, seen),)
        position.happened += tuple(happenings)
        if position.looks_back:
            self.changed()

    def replacements(self, verbs: Collection[str]) -> list[InForce]:
        """The replacement effects on such events, those that take away before those that add."""
        found = [
            (ability.times >= 1 and not ability.prevents, ability.times == 1, InForce(ability, context))
            for ability, context in in_force(self.position)
            if isinstance(ability, Instead) and any(verb in verbs for verb in ability.on.verbs)
        ]
        return [replacement for *_, replacement in sorted(found, key=lambda entry: entry[:2])]

    def replace(self, happening: Happening, replacement: InForce) -> Happening:
        """What a replacement effect makes of something that is about to happen (614, 615)."""
        instead, context = replacement.ability, _seeing(replacement.context, [happening])
        assert isinstance(instead, Instead)
        scope, imposed = self.scope(context), self.position.imposed
        if not (happening.amount and scope.matching(instead.on, [happening]) and scope.holds(instead.condition)):
            return happening
        if instead.is_unread:
            raise Unsettled([context.unread], self.position.names)
        plus = scope.amount(instead.plus)
        amount = max(happening.amount * instead.times + plus, 0)
        taken = happening.amount - amount
        if instead.used_up != "never" and replacement in imposed:
            left = -plus - taken if instead.used_up == "by amount" else 0
            rest = [InForce(copy.replace(instead, plus=-left), replacement.context)] if left else []
            place = imposed.index(replacement)
            self.position.imposed = (*imposed[:place], *rest, *imposed[place + 1 :])
        if instead.then:
            self.afterwards.append(OnStack(instead.then, context._replace(amount=taken)))
        return happening._replace(amount=amount)

    def replaced(self, happening: Happening, *verbs: str) -> int:
        """How much of something good happens. Its player applies what adds before what multiplies (616.1)."""
        for replacement in reversed(self.replacements((happening.verb, *verbs))):
            before = happening.amount
            for verb in (happening.verb, *verbs):
                happening = happening._replace(amount=self.replace(happening._replace(verb=verb), replacement).amount)
            if happening.amount != before and happening.verb != "die":
                message = f"{self.cause(replacement.context)} makes {before} into {happening.amount}."
                self.tell("effect", message, happening.subject, replacement.context.source, rule="614.1a")
        return happening.amount

    def gain_life(self, player: str, amount: int) -> int:
        if amount := self.replaced(Happening("gain life", player, amount=max(amount, 0))):
            self.position.life[player] += amount
            self.changed()
            self.announce([Happening("gain life", player, amount=amount)])
        return amount

    def put_counters(self, player: str, id: str, kind: str, amount: int) -> int:
        """A negative amount removes them. Gives the change."""
        had = self.position.poison[id] if id in self.position.life else self.position.objects[id].counters.get(kind, 0)
        verbs = (f"put {kind} counter", "put counter") if amount > 0 else (f"remove {kind} counter",)
        amount = self.replaced(Happening(verbs[0], player, id, amount), *verbs[1:]) if amount > 0 else max(amount, -had)
        if id not in self.position.life:
            self.update(id, counters={**self.position.objects[id].counters, kind: had + amount})
        elif kind == "poison":
            self.position.poison[id] += amount
            self.changed()
        self.announce([Happening(verb, player, id, abs(amount)) for verb in verbs if amount])
        return amount

    def tap(self, ids: Iterable[str], tapped: bool = True) -> list[str]:
        """Gives those that changed."""
        turned = [id for id in ids if self.position.objects[id].tapped != tapped]
        for id in turned:
            self.update(id, tapped=tapped)
        self.announce([Happening("tap" if tapped else "untap", id) for id in turned])
        return turned

    def remove_from_combat(self, id: str) -> None:
        self.update(id, attacking=None, blocked=False, blocking=())

    def regenerates(self, id: str) -> bool:
        """Use up a regeneration shield, if it has one (701.19a)."""
        if shields := self.position.objects[id].regenerations:
            self.update(id, regenerations=shields - 1, damage=0, deathtouched=False)
            self.remove_from_combat(id)
            self.tap([id])
            self.tell("survival", f"{self.name(id)} regenerates, and leaves combat.", id, rule="701.19a")
        return bool(shields)

    def would_die(self, id: str) -> bool:
        """Whether nothing replaces its going to the graveyard."""
        if self.position.objects[id].counters.get("finality"):
            self.tell("effect", f"{self.name(id)} has a finality counter, and is exiled instead.", id, rule="122.1h")
            self.leave([id], "exile")
            return False
        return bool(self.replaced(Happening("die", id)))

    def leave(self, ids: Sequence[str], verb: str) -> None:
        """Move permanents off the battlefield together. Their triggers look back in time (603.10a)."""
        if not ids:
            return
        position, now = self.position, self.now
        self.announce([Happening(how, id) for id in ids for how in dict.fromkeys((verb, "leave"))])
        attachments = {id: position.attachments(id) for id in ids}
        zone: Zone = "graveyard" if verb == "die" else "elsewhere"
        for id in ids:
            self.update(id, zone=zone, last_known=now[id], last_attachments=attachments[id])
        if verb == "die":
            position.dead |= {id for id in ids if "creature" in now[id].types}
        position.lasting = tuple(
            effect._replace(ids=rest)
            for effect in position.lasting
            if (rest := tuple(id for id in effect.ids if id not in ids))
        )


def _occasions(on: On, scope: Scope, happenings: Sequence[Happening]) -> list[list[Happening]]:
    """The happenings that an ability watches for, in groups that each trigger it once."""
    groups: dict[object, list[Happening]] = {}
    for place, happening in enumerate(scope.matching(on, happenings)):
        key = {"event": place, "subject": happening.subject, "object": happening.object, "batch": None}[on.per]
        groups.setdefault(key, []).append(happening)
    occasions = list(groups.values())
    if on.nth is None or not occasions:
        return occasions
    earlier = len(scope.matching(on, scope.position.happened))
    return [occasion for nth, occasion in enumerate(occasions, earlier + 1) if nth == on.nth]


def _seeing(context: Context, happenings: Sequence[Happening]) -> Context:
    return context._replace(
        subject=tuple(dict.fromkeys(happening.subject for happening in happenings)),
        object=tuple(dict.fromkeys(happening.object for happening in happenings if happening.object)),
        amount=sum(happening.amount for happening in happenings),
    )
