"""Whether what comes of a combat on a state's board would come of it in the game.

That board has the state's sizes and keywords, and of its text only the lines that can be played alone. If nothing in
the combat sets off another line, or changes what one makes of a creature, then leaving those out changed nothing.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from protocol.errors import Undecided, UnreadLine, Unsettled
from protocol.referee.keywords import is_keyword
from protocol.referee.questions.battlefield import Battlefield, abilities_of, colors_in, counters_on, number
from protocol.referee.questions.card_text import TextInPlay
from protocol.referee.questions.state_scope import StateScope
from protocol.rules.play.position import Happening, Position
from protocol.rules.verdict import listed
from protocol.text import meaning_of, terms
from protocol.text.abilities import (
    Ability,
    Act,
    Create,
    Gain,
    Impose,
    Instead,
    Obey,
    Perhaps,
    Static,
    Triggered,
    Unread,
    changes_nothing,
    parts_of,
)
from protocol.text.gist import Bearing
from protocol.text.keywords import DAMAGE, read_ability

_MOST_TOLD = 4
_OVER_BY_BLOCKS = {"begin combat", "attack", "enter", "cast"}


def check_outlook(state: Battlefield, start: Position, end: Position | None = None) -> None:
    """Raise `Undecided` if what the board leaves out could change the way from `start` to `end`, or else any way."""
    outlook = _Outlook(state, start, end)
    if gaps := [*dict.fromkeys(outlook.missing_facts())]:
        raise Undecided(" ".join(("We cannot tell what would come of it.", *gaps[:_MOST_TOLD])))
    if lines := [*outlook.lines_in_the_way()]:
        names = {id: state.name(id) for id in state.cards} | {emblem.id: emblem.name for emblem in state.emblems}
        raise Unsettled(lines[:_MOST_TOLD], names, "could change the outcome, and is not played from a state")


@dataclass(frozen=True)
class _Outlook:
    state: Battlefield
    start: Position
    end: Position | None

    @cached_property
    def coming(self) -> Sequence[Happening]:
        """What happens, what another split could have done, and the fall of what is on a permanent that leaves."""
        if not self.end:
            return ()
        coming = [*self.end.happened[len(self.start.happened) :]]
        gone = {it.subject for it in coming if it.verb == "leave"}
        if self.start.blocks is None:
            splits = [item for step in self.end.splits.values() for item in step.items() if len(item[1]) > 1]
            coming += [Happening("combat damage", source, id) for source, split in splits for id in split]
            gone |= {id for _, split in splits for id in split if id in self.state.cards}
        gone |= {id for id in self.state.cards if gone.intersection(self.state.hosts_of(id))}
        return [*coming, *(Happening(verb, id) for id in gone for verb in ("die", "leave"))]

    @cached_property
    def involved(self) -> Collection[str]:
        """The attackers, and the cards and players that anything happens to."""
        ids = {*self.start.attackers, *(id for it in self.coming for id in (it.subject, it.object))}
        ids |= {id for id, thing in self.start.permanents() if thing.in_combat}
        return dict.fromkeys(id for id in self.start.board.names if id in ids or not self.end)

    @cached_property
    def leaving(self) -> set[str]:
        if self.end:
            return {it.subject for it in self.coming if it.verb == "leave"}
        return {*self.start.board.cards, *filter(self.state.hosts_of, self.state.cards)}

    def missing_facts(self) -> Iterator[str]:
        state, creatures = self.state, self.start.board.creatures
        lives = {player.id: player.life for player in state.view.players}
        losses = [doubt for doubt in TextInPlay(state).doubts if doubt.bearing is Bearing.LOSES_ABILITIES]
        asks_qualities = any(creatures[id].traits.protections for id in self.involved if id in creatures)
        for id in self.involved:
            facts: dict[str, object] = {"life": lives.get(id)} if id in self.start.life else {}
            if (card := state.cards.get(id)) and id in creatures:
                facts = {"power": number(card.power), "toughness": number(card.toughness), "damage": card.damage}
                facts |= {"keywords": card.keywords, "text": "" if card.is_face_down else card.text}
                facts |= {"colors": colors_in(card.color), "types": card.types} if asks_qualities else {}
                yield from (doubt.reason for doubt in losses if doubt.touches(id, id))
            elif card:
                facts = {"counters": counters_on(card)}
            if lacking := [fact for fact, value in facts.items() if value is None]:
                yield f"The state does not give the {listed(lacking)} of {self.start.names[id]}."

    def lines_in_the_way(self) -> Iterator[UnreadLine]:
        state, board = self.state, self.start.board
        everyone = tuple(dict.fromkeys((*state.cards, *state.players)))
        for card in (*state.cards.values(), *state.emblems):
            scope = StateScope(state, card, everyone, current=False)
            played = board.cards[card.id].lines if card.id in board.cards else ()
            for line in abilities_of(card).lines:
                if line not in played and any(self._matters(ability, scope) for ability in line.abilities):
                    yield UnreadLine(card.id, line.text[:300])

    def _matters(self, ability: Ability, scope: StateScope) -> bool:
        """To activate an ability is a trick, and a rule about blocks is the verdict's affair."""
        match ability:
            case str():
                is_damage = read_ability(ability).ability.kind == DAMAGE and scope.source.id in self.involved
                return is_damage or any(self._matters(meant, scope) for meant in meaning_of(ability))
            case Static(who, changes):
                meant = [id for id in scope.among(who) if id in self.state.cards]
                bearers = (replace(scope, source=self.state.cards[id]) for id in meant)
                granted = [*_not_shown(changes)]
                is_granted = granted and any(self._matters(it, bearer) for bearer in bearers for it in granted)
                return bool(is_granted) or self._may_shift(ability, scope, [*filter(self.involved.__contains__, meant)])
            case Triggered(on, effects):
                lingers = any(_outlasts_its_resolution(part) for part in parts_of(effects))
                return (lingers and _sets_off(self.start.happened, on, scope)) or (
                    self._may_come(on, scope) and (not changes_nothing(effects) or self._is_watched(ability))
                )
            case Instead(on):
                return ability.unpreventable or (not ability.only_moves_cards and self._may_come(on, scope))
        return isinstance(ability, Unread)

    def _may_come(self, on: terms.On, scope: StateScope) -> bool:
        if self.end:
            return _sets_off(self.coming, on, scope)
        return not _OVER_BY_BLOCKS.issuperset(on.verbs)

    def _may_shift(self, static: Static, scope: StateScope, meant: Sequence[str]) -> bool:
        """Whether it may come to do other than the state shows: its source leaves, or what it asks about changes."""
        if not meant or all(isinstance(change, Obey) for change in static.changes):
            return False
        source = scope.source.id
        if source in self.leaving and not {source, *self.state.hosts_of(source)}.issuperset(meant):
            return True
        return any(self._may_change(term, scope) for term in parts_of(static, (Gain,)) if term is not static.who)

    def _may_change(self, term: object, scope: StateScope) -> bool:
        match term:
            case terms.Is("blocking" | "blocked" | "unblocked") | terms.Related("blocking" | "blocked by"):
                return True
            case terms.Those():
                return any(scope.means(term, id) is not False for id in self.leaving)
            case terms.Happened(on) | terms.TookPart(on):
                return self._may_come(on, scope)
            case terms.Counters():
                return not self.end or any("counter" in it.verb for it in self.coming)
            case terms.InGraveyard():
                return bool(self.leaving)
        return isinstance(term, terms.Stat | Unread)

    def _is_watched(self, trigger: Triggered) -> bool:
        """Whether a line watches for what it does, such as drawing a card, which by itself changes nothing."""
        verbs: set[str] = set()
        for part in parts_of(trigger.effects):
            match part:
                case Act(verb):
                    verbs.add(verb)
                case Perhaps(some):
                    verbs.update(some, ["enter"] * ("put land" in some))
                case Create():
                    verbs.update(("create", "enter"))
        watchers = (line.abilities for line in self.state.lines if line.bears_on_combat)
        return any(isinstance(on, terms.On) and verbs.intersection(on.verbs) for on in parts_of(tuple(watchers)))


def _sets_off(happenings: Sequence[Happening], on: terms.On, scope: StateScope) -> bool:
    return any(
        scope.holds(on.subject, it.subject) is not False and scope.holds(on.object, it.object or "") is not False
        for it in happenings
        if it.verb in on.verbs
    )


def _not_shown(changes: Sequence[object]) -> Iterator[Ability]:
    """What is granted, and is not among a state's `keywords`."""
    for change in changes:
        match change:
            case Gain(abilities) | Obey(abilities):
                yield from (it for it in abilities if not (isinstance(it, str) and is_keyword(it)))


def _outlasts_its_resolution(effect: object) -> bool:
    """In a way that no state shows, and that is not only about who may block."""
    match effect:
        case Impose(Instead() | Triggered()) | Unread():
            return True
    return any(not isinstance(it, str) or read_ability(it).ability.kind == DAMAGE for it in _not_shown([effect]))
