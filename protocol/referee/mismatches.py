"""Where a `chooseBlockers` prompt does not match its board."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from protocol.referee.doubts import Doubt, Effect, Pairs
from protocol.rules.blocking import LegalBlocks
from protocol.rules.constraints import Attack
from protocol.rules.verdict import listed
from protocol.wire import ChooseBlockers


def mismatches(asked: ChooseBlockers, legal: LegalBlocks, doubts: list[Doubt]) -> Iterator[tuple[Doubt, bool]]:
    """Each difference between prompt and board, and whether nothing on the board could explain it.

    A prompt that is stricter than its board casts a doubt, since a state does not show every effect. One that is
    looser casts none, since some engines offer everything.
    """

    def differs(
        effect: Effect, reason: str, attacker: str, blockers: Iterable[str] | None = None, **more: Any
    ) -> tuple[Doubt, bool]:
        doubt = Doubt(effect, reason, frozenset([attacker]), None if blockers is None else frozenset(blockers), **more)
        causes = [each for each in doubts if each.effect in _COULD_EXPLAIN[effect]]
        return doubt, not all(any(each.touches(id, attacker) for each in causes) for id in doubt.blockers or [None])

    def named(ids: Iterable[str]) -> str:
        return listed([legal.names.get(id, id) for id in sorted(ids)])

    entries, available = {each.attacker_id: each for each in asked.attackers}, frozenset(asked.available_blocker_ids)
    for id in entries.keys() - legal.attacks.keys():
        if entries[id].valid_blocker_ids:
            yield differs(Effect.PERMITS, f"The prompt offers blocks on {id}, which attacks another player.", id)
    for id, attack in legal.attacks.items():
        name, entry = legal.names[id], entries.get(id)
        if entry is None:
            if attack.most:
                yield differs(Effect.FORBIDS, f"The prompt leaves out {name}, which is attacking.", id)
            continue
        valid = available.intersection(entry.valid_blocker_ids)
        if extra := frozenset(entry.valid_blocker_ids) - attack.able:
            yield differs(
                Effect.PERMITS, f"The prompt lets {named(extra)} block {name}; the board does not.", id, extra
            )
        if barred := (attack.able - valid) - (available & _held_elsewhere(legal, id)):
            yield differs(
                Effect.FORBIDS, f"The board lets {named(barred)} block {name}; the prompt does not.", id, barred
            )
        offer = Attack(attack.able, max(entry.min_blockers, 1), entry.max_blockers)
        sizes = range(1, len(attack.able) + 1)
        if any(offer.allows(size) != attack.allows(size) for size in sizes):
            reason = f"The prompt lets {_span(offer)} block {name}; the board, {_span(attack)}."
            stricter = any(attack.allows(size) and not offer.allows(size) for size in sizes)
            yield differs(Effect.FORBIDS if stricter else Effect.PERMITS, reason, id, unless=partial(_fits, offer, id))
        if "must_be_blocked" in entry.model_fields_set and entry.must_be_blocked != (
            attack.must_be_blocked or attack.lure
        ):
            if entry.must_be_blocked:
                yield differs(
                    Effect.CHALLENGES, f"The prompt says that {name} must be blocked; the board does not.", id
                )
            elif attack.most:
                yield differs(Effect.PERMITS, f"The board says that {name} must be blocked; the prompt does not.", id)


_COULD_EXPLAIN = {
    Effect.FORBIDS: (Effect.FORBIDS, Effect.LURES),
    Effect.PERMITS: (Effect.PERMITS, Effect.UNTAPS, Effect.SILENCES),
    Effect.CHALLENGES: (Effect.CHALLENGES, Effect.LURES),
}


def _held_elsewhere(legal: LegalBlocks, attacker: str) -> frozenset[str]:
    """The creatures that another attacker's requirement calls on, which Forge leaves out of `validBlockerIds`."""
    others = (each for id, each in legal.attacks.items() if id != attacker and (each.lure or each.must_be_blocked))
    return frozenset().union(*(each.able for each in others))


def _fits(attack: Attack, attacker: str, pairs: Pairs) -> bool:
    return attack.allows(sum(blocked == attacker for _, blocked in pairs))


def _span(attack: Attack) -> str:
    return f"{attack.minimum} or more" if attack.maximum is None else f"{attack.minimum} to {attack.maximum}"
