"""Where a prompt does not match its board."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from protocol.referee.questions.battlefield import Battlefield
from protocol.referee.questions.doubts import Doubt, fits
from protocol.rules.blocking import LegalBlocks
from protocol.rules.constraints import Attack
from protocol.rules.splitting import LegalSplits
from protocol.rules.verdict import listed
from protocol.text.gist import Bearing
from protocol.wire import BlockableAttacker, ChooseBlockers, ChooseCombatDamageAssignment

_COULD_EXPLAIN = {
    Bearing.FORBIDS: (Bearing.FORBIDS, Bearing.LURES),
    Bearing.PERMITS: (Bearing.PERMITS, Bearing.BLOCKS_TAPPED, Bearing.LOSES_ABILITIES),
    Bearing.LURES: (Bearing.MUST_BE_BLOCKED, Bearing.LURES),
}


def misplaced(attackers: Sequence[str], blockers: Iterable[str], state: Battlefield) -> str:
    """Why the creatures of a prompt show that a state is from another moment, if they do."""
    if absent := [id for id in (*attackers, *blockers) if id not in state.cards]:
        return f"The prompt names {listed(absent)}, which the last state does not have on the battlefield."
    if idle := [state.name(id) for id in attackers if state.cards[id].is_attacking is False]:
        return f"The prompt has {listed(idle)} attacking, and the last state does not."
    return ""


def block_mismatches(asked: ChooseBlockers, legal: LegalBlocks) -> Iterator[Doubt]:
    """Each difference, as the effect that would have to be in force for the prompt to be right."""
    entries, available = {entry.attacker_id: entry for entry in asked.attackers}, frozenset(asked.available_blocker_ids)
    for id, entry in entries.items():
        if id in legal.attacks:
            yield from _pair_mismatches(entry, legal, available)
            yield from _demand_mismatches(entry, legal.attacks[id], legal.names[id])
        elif entry.valid_blocker_ids:
            reason = f"The prompt offers blocks on {id}, which attacks another player."
            yield Doubt(Bearing.PERMITS, reason, frozenset([id]))
    for id, attack in legal.attacks.items():
        if id not in entries and attack.most:
            reason = f"The prompt leaves out {legal.names[id]}, which is attacking."
            yield Doubt(Bearing.FORBIDS, reason, frozenset([id]))


def is_explained(mismatch: Doubt, doubts: Sequence[Doubt]) -> bool:
    """Whether the doubts could account for all of it."""
    causes = [doubt for doubt in doubts if doubt.bearing in _COULD_EXPLAIN[mismatch.bearing]]
    return all(any(cause.touches(*pair) for cause in causes) for pair in mismatch.pairs)


def _pair_mismatches(entry: BlockableAttacker, legal: LegalBlocks, available: frozenset[str]) -> Iterator[Doubt]:
    id, valid = entry.attacker_id, frozenset(entry.valid_blocker_ids)
    name, able = legal.names[id], legal.attacks[id].able
    if extra := valid - able:
        reason = f"The prompt lets {_named(sorted(extra), legal.names)} block {name}; the board does not."
        yield Doubt(Bearing.PERMITS, reason, frozenset([id]), extra)
    # Forge leaves out the creatures that another attacker's requirement calls on.
    others = (attack for other, attack in legal.attacks.items() if other != id)
    held = (attack.able for attack in others if attack.lure or attack.must_be_blocked)
    if barred := able - (available & valid.union(*held)):
        reason = f"The board lets {_named(sorted(barred), legal.names)} block {name}; the prompt does not."
        yield Doubt(Bearing.FORBIDS, reason, frozenset([id]), barred)


def _demand_mismatches(entry: BlockableAttacker, attack: Attack, name: str) -> Iterator[Doubt]:
    only, offer = frozenset([entry.attacker_id]), Attack(attack.able, max(entry.min_blockers, 1), entry.max_blockers)
    if sizes := [size for size in range(1, len(attack.able) + 1) if offer.allows(size) != attack.allows(size)]:
        reason = f"The prompt lets {_span(offer)} block {name}; the board, {_span(attack)}."
        bearing = Bearing.FORBIDS if any(map(attack.allows, sizes)) else Bearing.PERMITS
        yield Doubt(bearing, reason, only, unless=partial(fits, offer, entry.attacker_id))
    required = attack.must_be_blocked or attack.lure
    if entry.must_be_blocked and not required:
        yield Doubt(Bearing.LURES, f"The prompt says that {name} must be blocked; the board does not.", only)
    elif required and attack.most and not entry.must_be_blocked and "must_be_blocked" in entry.model_fields_set:
        yield Doubt(Bearing.PERMITS, f"The board says that {name} must be blocked; the prompt does not.", only)


def _span(attack: Attack) -> str:
    return f"{attack.minimum} or more" if attack.maximum is None else f"{attack.minimum} to {attack.maximum}"


def _named(ids: Iterable[str], names: Mapping[str, str]) -> str:
    return listed([names.get(id, id) for id in ids])


def damage_mismatches(asked: ChooseCombatDamageAssignment, legal: LegalSplits) -> Iterator[str]:
    named = partial(_named, names=legal.names)
    name, due = named([asked.attacker_id]), [assignee.id for assignee in legal.assignees]
    if asked.total_damage != legal.total:
        yield f"The prompt gives {name} {asked.total_damage} damage to assign; the board, {legal.total}."
    if asked.attacker_has_deathtouch != legal.deathtouch:
        claim, other = ("prompt", "board") if asked.attacker_has_deathtouch else ("board", "prompt")
        yield f"The {claim} gives {name} deathtouch; the {other} does not."
    if legal.total and (extra := [id for id in asked.offered if id not in due]):
        yield f"The prompt lets {name} assign damage to {named(extra)}; the board does not."
    if missing := [id for id in due if id not in asked.offered]:
        yield f"The board lets {name} assign damage to {named(missing)}; the prompt does not."
    hints = asked.hints
    for id, lethal in ((assignee.id, assignee.lethal) for assignee in legal.assignees):
        if id in hints and lethal not in (None, hints[id]):
            yield f"The prompt has {hints[id]} as lethal for {named([id])}; the board, {lethal}."
