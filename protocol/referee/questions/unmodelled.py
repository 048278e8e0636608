"""The doubts that a state's cards cast, by text that we do not model or by text that it does not show."""

from collections.abc import Iterator
from typing import NamedTuple

from protocol.referee.questions.battlefield import Battlefield, has_type, is_creature, label
from protocol.referee.questions.doubts import Doubt, Effect
from protocol.referee.questions.wording import Clause, Subject, clauses_of, grants_of, lingers
from protocol.text.keywords import EVASION, read_ability
from protocol.wire import Card


class Unmodelled(NamedTuple):
    doubts: list[Doubt]
    explanations: list[Doubt]
    """Spells and abilities that would show in the prompt if they had been used, and so only explain a strict one."""


def unmodelled_on(field: Battlefield) -> Unmodelled:
    doubts: list[Doubt] = []
    explanations: list[Doubt] = []
    for card in (*field.cards.values(), *field.emblems):
        doubts += _unshown(card, field)
        for line in field.abilities_of(card).unmodelled:
            reason = f'{label(card) or card.id} has text that we do not model: "{line[:300]}"'
            for clause in clauses_of(line, card.name):
                if not (clause.own_attack and card.is_attacking is False):
                    sort = explanations if clause.expressible and clause.passing else doubts
                    sort += _cast_by(clause, card, field, reason)
            doubts += _ungranted(line, card, field, reason)
    for card in field.spent:
        for line in filter(lingers, (card.text or "").splitlines()):
            reason = f'{label(card) or card.id} may have been used this turn, and we do not model it: "{line[:300]}"'
            for clause in clauses_of(line, card.name):
                sort = explanations if clause.expressible else doubts
                sort += _cast_by(clause, card, field, reason)
    return Unmodelled(doubts, explanations)


def _unshown(card: Card, field: Battlefield) -> Iterator[Doubt]:
    name, itself = label(card) or card.id, frozenset([card.id])
    if field.abilities_of(card).lost_abilities:
        reason = f"{name} has lost a keyword that it prints, and may have lost its other abilities."
        yield from _either_way(reason, itself, Effect.LOSES_ABILITIES)
    if card.visibility == "hidden":
        reason = f"The state does not show the abilities of {name}."
        yield from _either_way(reason, itself, Effect.FORBIDS, Effect.PERMITS, Effect.ASSIGNS_FREELY)
    if not card.text and card.attached_to:
        reason = f"The state does not show what {name} does to {field.name(card.attached_to)}."
        yield from _either_way(reason, frozenset([card.attached_to]), *Effect)
    for id in card.attachment_ids:
        if id not in field.controller or (id in field.cards and not field.cards[id].text):
            yield from _either_way(f"The state does not show what {id} does to {name}.", itself, *Effect)


def _cast_by(clause: Clause, card: Card, field: Battlefield, reason: str) -> Iterator[Doubt]:
    ids = _subjects(clause.subject, card, field)
    if clause.role != "blocker":
        yield Doubt(clause.effect, reason, attackers=ids)
    if clause.role != "attacker":
        yield Doubt(clause.effect, reason, blockers=ids)


def _ungranted(line: str, card: Card, field: Battlefield, reason: str) -> Iterator[Doubt]:
    """Where a line gives creatures an ability that their `keywords` lack."""
    subject, phrases = grants_of(line)
    for phrase in phrases:
        others = (field.cards.get(id) for id in _subjects(subject, card, field) or () if id != card.id)
        lacking = frozenset(each.id for each in others if each and phrase not in field.abilities_of(each).abilities)
        ability = read_ability(phrase).ability
        if ability.evades or ability.minimum:
            yield Doubt(Effect.FORBIDS, reason, attackers=lacking)
        if ability.kind == EVASION and not ability.minimum:
            yield Doubt(Effect.PERMITS, reason, blockers=lacking)
        if {"trample", "deathtouch"}.intersection(ability.traits):
            yield Doubt(Effect.ASSIGNS_FREELY, reason, attackers=lacking)


def _subjects(subject: Subject, card: Card, field: Battlefield) -> frozenset[str] | None:
    if subject == "self":
        return frozenset([card.id]) if card.id in field.cards or is_creature(card) else None  # a spell never blocks
    if subject == "host":
        wearers = (id for id, other in field.cards.items() if card.id in other.attachment_ids)
        hosts = frozenset([card.attached_to] if card.attached_to else wearers)
        return None if not hosts and has_type(card, "enchantment") and not is_creature(card) else hosts
    if subject == "anyone":
        return None
    yours = subject == "yours"
    return frozenset(id for id in field.cards if (field.controller[id] == field.controller[card.id]) == yours)


def _either_way(reason: str, ids: frozenset[str], *effects: Effect) -> list[Doubt]:
    """Doubts about these creatures, whether they attack or block."""
    return [Doubt(effect, reason, *sides) for effect in effects for sides in ((ids, None), (None, ids))]
