"""Working out every permanent's characteristics from the position (613).

Start from what is printed, and apply the continuous effects one layer at a time: types and colors, abilities, base
size, bonuses and counters, switching, and last what binds a creature without being its ability. Within a layer, static
abilities come first and then resolved effects, in the order in which they resolved. A scenario does not say which of
two permanents arrived first, so where that would decide the matter we give no answer.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import UnionType

from protocol.errors import Unsettled
from protocol.rules.creature import bonus_of
from protocol.rules.play.position import Characteristics, Context, Ids, InForce, Position, TextAbility
from protocol.rules.play.scope import Scope, has_keyword
from protocol.text.abilities import (
    Become,
    BlockRule,
    Change,
    Gain,
    Instead,
    Lose,
    Obey,
    Pump,
    SetSize,
    Static,
    SwitchSize,
    Triggered,
    Unread,
    parts_of,
)
from protocol.text.keywords import find_ability
from protocol.text.qualities import COLORS
from protocol.text.terms import Happened, Has, InGraveyard, Stat, TookPart

_MOST_EFFECTS = 100_000
_DEFINING = ("changeling", "devoid")
"""They stand for subtypes and colors, which are settled before abilities are lost (613.3)."""


def characteristics(position: Position) -> Mapping[str, Characteristics]:
    """Of every object, by id: as it stands, or as it last stood on the battlefield."""
    if position.characteristics is None:
        layers = _Layers(position)
        now = layers.work_out()
        statics = [it for it in (*layers.statics, *layers.resolved) if it.static]
        position.looks_back = any(_looks_back(it.static) for it in statics)
        if sizing := [it for it in statics if _asks_for_size(it.static)]:
            draft, now = now, _Layers(position, now).work_out()
            if now != draft and now != _Layers(position, now).work_out():
                raise Unsettled([it.context.unread for it in sizing], position.names, "changes a size that it reads")
        position.characteristics = now
        position.abilities = [
            (text, Context(id, permanent.controller, text.line, text.is_keyword))
            for id, permanent in position.permanents()
            for text in now[id].whole_text
        ]
        position.watching = [
            InForce(text.ability, context)
            for text, context in position.abilities
            if isinstance(text.ability, Triggered | Instead | BlockRule)
        ]
    return position.characteristics


def abilities_in(position: Position) -> Sequence[tuple[TextAbility, Context]]:
    """Every ability on the battlefield that is more than a keyword's name."""
    characteristics(position)
    return position.abilities


def in_force(position: Position) -> list[InForce]:
    """Every ability that is watching the game."""
    characteristics(position)
    return [*position.watching, *position.imposed]


def check_readable(position: Position) -> None:
    """Raise `Unsettled` if a line that could touch anything is unread."""
    unread = [
        context.unread
        for text, context in abilities_in(position)
        if isinstance(text.ability, Unread) and not position.board.choices_of(context.source).ignore_unread
    ]
    if unread:
        raise Unsettled(unread, position.names)


@dataclass(slots=True, eq=False)
class _Continuous:
    changes: tuple[Change, ...]
    context: Context
    static: Static | None = None
    ids: Ids | None = None
    """Fixed in the first layer in which it applies (613.6)."""


class _Layers:
    def __init__(self, position: Position, draft: Mapping[str, Characteristics] | None = None) -> None:
        """A static ability that asks how large a creature is sees it whole, in a `draft` of the result."""
        self.position, self.draft = position, draft
        self.now = {id: thing.last_known or thing.printed for id, thing in position.objects.items()}
        self.statics = [
            effect
            for id, permanent in position.permanents()
            if permanent.printed.whole_text
            for effect in self._statics(id, permanent.printed)
        ]
        self.resolved = [_Continuous(effect.changes, effect.context, ids=effect.ids) for effect in position.lasting]
        self.overwritten: dict[str, list[tuple[Change, Context]]] = {}

    def work_out(self) -> dict[str, Characteristics]:
        counters = {id: permanent.counters for id, permanent in self.position.permanents() if permanent.counters}
        if not (self.statics or self.resolved or counters):
            return self.now
        self._apply(Become)
        self._check_dependence()
        self._silence()
        for id, its_counters in counters.items():
            keywords = [kind for kind, number in its_counters.items() if number and find_ability(kind)]
            self.now[id] = self.now[id].gaining(keywords, "") if keywords else self.now[id]
        # An effect that asks who has a keyword waits for those that give one (613.8a).
        self.statics.sort(key=lambda effect: bool(_keywords_asked(effect.static)))
        waiting = [effect for effect in self.statics if self._waits_for_resolved(effect)]
        self._apply(Gain | Lose, [effect for effect in self.statics if effect not in waiting], self.resolved, waiting)
        self._apply(SetSize)
        for id, its_counters in counters.items():
            for kind, number in its_counters.items():
                if bonus := bonus_of(kind):
                    self.now[id] = _pumped(self.now[id], bonus[0] * number, bonus[1] * number)
        for layer in (Pump, SwitchSize, Obey):
            self._apply(layer)
        return self.now

    def _statics(self, id: str, characteristics: Characteristics) -> Iterator[_Continuous]:
        for ability, line, is_keyword in characteristics.whole_text:
            if isinstance(ability, Static):
                context = Context(id, self.position.objects[id].controller, line, is_keyword)
                yield _Continuous(ability.changes, context, ability)

    def _check_dependence(self) -> None:
        """Whom a change of type reaches may turn on another (613.8a), if the opposite order reaches others."""
        retyping = [
            it for it in (*self.statics, *self.resolved) if any(type(change) is Become for change in it.changes)
        ]
        if len(retyping) > 1 and retyping[0].static:
            twin = _Layers(self.position, self.draft)
            twin._apply(Become, twin.resolved, twin.statics[::-1])
            pairs = zip(self.statics, twin.statics, strict=True)
            if dependent := [one.context.unread for one, other in pairs if one.ids != other.ids]:
                raise Unsettled(dependent, self.position.names, "depends on another change of type")

    def _silence(self) -> None:
        """A permanent that loses all abilities has no static ones, whichever came first (613.8a)."""
        silencing = (effect for effect in (*self.statics, *self.resolved) if Lose(None) in effect.changes)
        silenced = {id for effect in silencing for id in self._affected(effect)}
        self.statics = [
            effect for effect in self.statics if effect.ids is not None or effect.context.source not in silenced
        ]

    def _waits_for_resolved(self, static: _Continuous) -> bool:
        asked = _keywords_asked(static.static)
        changes = (change for effect in self.resolved if asked and not effect.static for change in effect.changes)
        return any(_undoes(Lose(asked), change) or _undoes(change, Gain(asked)) for change in changes)

    def _apply(self, layer: type | UnionType, *order: list[_Continuous]) -> None:
        for effects in order or (self.statics, self.resolved):
            for effect in effects:  # a static ability that is gained joins the list as we go
                for change in effect.changes:
                    if isinstance(change, layer):
                        for id in self._affected(effect):
                            self._change(id, change, effect)

    def _affected(self, effect: _Continuous) -> Ids:
        if effect.ids is None:
            assert effect.static
            scope, condition = self._scope(effect), effect.static.condition
            permanents = (id for id in scope.who(effect.static.who) if id in self.now and self.position.present(id))
            effect.ids = tuple(id for id in permanents if scope.holds(condition, id))
        return effect.ids

    def _scope(self, effect: _Continuous) -> Scope:
        now = self.draft if self.draft and effect.static and _asks_for_size(effect.static) else self.now
        return Scope(self.position, now, effect.context)

    def _change(self, id: str, change: Change, effect: _Continuous) -> None:
        now = _changed(self.now[id], change, self._scope(effect), id)
        if effect.static:
            self._check_order(id, change, effect.context)
            if effect.context.source not in now.changed_by:
                now = now._replace(changed_by=(*now.changed_by, effect.context.source))
        if isinstance(change, Gain):
            gained = self._statics(id, Characteristics().gaining(change.abilities, effect.context.line))
            if len(self.resolved) > _MOST_EFFECTS:
                raise Unsettled([effect.context.unread], self.position.names, "grants abilities without end")
            self.resolved += gained
        self.now[id] = now

    def _check_order(self, id: str, change: Change, context: Context) -> None:
        if isinstance(change, Gain | Lose | SetSize | Become):
            earlier = self.overwritten.setdefault(id, [])
            for other, its_context in earlier:
                if its_context.source != context.source and (_undoes(change, other) or _undoes(other, change)):
                    reason = "depends on which of two permanents arrived first"
                    raise Unsettled([its_context.unread, context.unread], self.position.names, reason)
            earlier.append((change, context))


def _changed(now: Characteristics, change: Change, scope: Scope, id: str) -> Characteristics:
    match change:
        case Pump(power, toughness):
            return _pumped(now, scope.bonus(power, id), scope.bonus(toughness, id))
        case Gain(abilities):
            return now.gaining(abilities, scope.context.line)
        case Obey(keywords):
            return now._replace(abilities=now.abilities + keywords)
        case Lose(keywords):
            if keywords is None:
                return now._replace(abilities=tuple(it for it in now.abilities if it in _DEFINING), text=())
            return now._replace(abilities=tuple(phrase for phrase in now.abilities if not _among(phrase, keywords)))
        case SetSize(power, toughness):
            return now._replace(
                power=now.power if power is None else scope.amount(power, id),
                toughness=now.toughness if toughness is None else scope.amount(toughness, id),
            )
        case SwitchSize():
            return now._replace(power=now.toughness, toughness=now.power)
        case Become(types, subtypes, colors, supertypes, in_addition):

            def merged(old: tuple[str, ...], new: tuple[str, ...] | None) -> tuple[str, ...]:
                return old if new is None else tuple(dict.fromkeys(old + new)) if in_addition else new

            letters = colors and tuple(COLORS[color] for color in colors if color in COLORS)
            overruled = [it for it, new in zip(_DEFINING, (subtypes, colors), strict=True) if new and not in_addition]
            return now._replace(
                abilities=tuple(phrase for phrase in now.abilities if phrase not in overruled),
                types=merged(now.types, types),
                subtypes=merged(now.subtypes, subtypes),
                colors=merged(now.colors, letters),
                supertypes=now.supertypes + supertypes,
            )


def _pumped(now: Characteristics, power: int, toughness: int) -> Characteristics:
    return now._replace(power=now.power + power, toughness=now.toughness + toughness)


def _among(phrase: str, keywords: tuple[str, ...]) -> bool:
    return any(has_keyword(phrase, keyword) for keyword in keywords)


def _undoes(change: Change, other: Change) -> bool:
    match change, other:
        case Lose(keywords), Gain(abilities):
            return keywords is None or any(isinstance(gain, str) and _among(gain, keywords) for gain in abilities)
        case SetSize(), SetSize():
            return change != other
        case Become(in_addition=False), Become():
            lists = (change.types, other.types), (change.subtypes, other.subtypes), (change.colors, other.colors)
            return any(new is not None and old is not None and new != old for new, old in lists)
    return False


@lru_cache(maxsize=1024)
def _keywords_asked(static: Static) -> tuple[str, ...]:
    return tuple(part.keyword for part in parts_of((static.who, static.condition)) if isinstance(part, Has))


@lru_cache(maxsize=1024)
def _looks_back(static: Static) -> bool:
    return any(isinstance(part, Happened | TookPart | InGraveyard) for part in parts_of(static))


@lru_cache(maxsize=1024)
def _asks_for_size(static: Static) -> bool:
    terms = parts_of(static, skipping=(Gain,))
    return any(isinstance(part, Stat) and part.what in ("power", "toughness", "powers") for part in terms)
