"""Whether doubts could overturn the verdict on a block.

An illegal block stays illegal if it fails even with every doubt settled in its favour. A legal one stays legal if
no doubt could forbid one of its pairs or call for a pair that it lacks.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from protocol.referee.keywords import is_keyword
from protocol.referee.questions.doubts import Doubt
from protocol.rules.blocking import LegalBlocks
from protocol.rules.constraints import Pairs, blocks_of, each_of
from protocol.rules.play.evasion import barriers
from protocol.rules.verdict import Verdict, Violation
from protocol.text.gist import Bearing

_REQUIRING = (Bearing.MUST_BLOCK, Bearing.MUST_BE_BLOCKED, Bearing.LURES)
_SMALL_BOARD = 1000  # pairs of an attacker and a blocker


def despite_doubts(verdict: Verdict, pairs: Pairs, legal: LegalBlocks, doubts: Sequence[Doubt]) -> Verdict:
    """`verdict` if it holds whatever the doubts turn out to be, and otherwise unknown, with those that matter."""
    if not verdict.violations:
        return replace(verdict, unknowns=(*verdict.unknowns, *_reasons(_threats(pairs, legal, doubts))))
    if firm := _firm_violations(pairs, legal, doubts):
        same = {(violation.rule, violation.creatures[0]) for violation in firm}
        kept = [violation for violation in verdict.violations if (violation.rule, violation.creatures[0]) in same]
        return replace(verdict, violations=tuple(kept or firm))
    # Name the doubts that clear the block alone; if it takes several, or the board is huge, name them all.
    suspects = doubts[:20] if len(legal.attacks) * len(legal.blockers) <= _SMALL_BOARD else ()
    culprits = [doubt for doubt in suspects if not _firm_violations(pairs, legal, [doubt])]
    return replace(verdict, violations=(), unknowns=_reasons(culprits or doubts), suggestion=None)


def _reasons(doubts: Iterable[Doubt]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(doubt.reason for doubt in doubts))[:8]


def _firm_violations(pairs: Pairs, legal: LegalBlocks, doubts: Sequence[Doubt]) -> list[Violation]:
    """What is still wrong if the declared pairs get the benefit of every doubt, and no other pair does."""
    losses = [doubt for doubt in doubts if doubt.bearing is Bearing.LOSES_ABILITIES]

    def in_doubt(*bearings: Bearing, blocker: str | None = None, attacker: str | None = None) -> bool:
        return any(doubt.bearing in bearings and doubt.touches(blocker, attacker) for doubt in doubts)

    def lost_abilities(id: str, side: str) -> bool:
        scopes = (getattr(doubt, side) for doubt in losses if _about(doubt, side))
        return any(scope is None or id in scope for scope in scopes)

    def excused(blocker: str, attacker: str) -> bool:
        if legal.board is None or blocker not in legal.blockers:
            return False
        pair = legal.board.creatures[attacker], legal.board.creatures[blocker]
        if pair[1].tapped and not in_doubt(Bearing.BLOCKS_TAPPED, blocker=blocker, attacker=attacker):
            return False
        lands = frozenset(map(str.lower, legal.board.defending_player.lands))
        if in_doubt(Bearing.PERMITS, blocker=blocker, attacker=attacker):
            return True
        found = barriers(*pair, lands)
        return bool(found or pair[1].tapped) and all(
            not is_keyword(barrier.phrase) and lost_abilities(owner.id, "attackers" if owner is pair[0] else "blockers")
            for owner, barrier in found
        )

    def may_block_all(blocker: str, attackers: tuple[str, ...]) -> bool:
        count = len(attackers)
        limits = (doubt.most for doubt in doubts if doubt.bearing is Bearing.BLOCKS_SEVERAL and doubt.touches(blocker))
        return 1 < count == len(set(attackers)) and any(count <= (most or count) for most in limits)

    attacks = {}
    for id, attack in legal.attacks.items():
        declared = {blocker for blocker, attacker in pairs if attacker == id}
        forbidding = [doubt for doubt in doubts if doubt.bearing is Bearing.FORBIDS and doubt.touches(attacker=id)]
        doubtful = {blocker for blocker in attack.able - declared for doubt in forbidding if doubt.touches(blocker)}
        allowed = {blocker for blocker in declared if excused(blocker, id)}
        attacks[id] = replace(attack, able=attack.able - doubtful | allowed)
        if lost_abilities(id, "attackers"):
            attacks[id] = replace(attacks[id], minimum=1, maximum=None, must_be_blocked=False, lure=False)
    lost = {id for id in (*legal.must_block, *legal.not_alone) if lost_abilities(id, "blockers")}
    must_block = {id: number for id, number in legal.must_block.items() if id not in lost}
    lenient = replace(legal, attacks=attacks, must_block=must_block, not_alone=legal.not_alone - lost)

    several = {(blocker,) for blocker, blocked in blocks_of(pairs).items() if may_block_all(blocker, each_of(blocked))}
    # A declaration that may meet requirements which we cannot count is not held to those that we can.
    uncounted = several or any(in_doubt(*_REQUIRING, blocker=blocker, attacker=attacker) for blocker, attacker in pairs)
    return [
        violation
        for violation in lenient.check(pairs).violations
        if not (violation.rule == "509.1a" and violation.creatures in several)
        and not (violation.rule == "509.1c" and uncounted)
    ]


def _about(doubt: Doubt, side: str) -> bool:
    """A doubt about named attackers says nothing of the abilities of their blockers, and likewise."""
    return (doubt.blockers if side == "attackers" else doubt.attackers) is None


def _threats(pairs: Pairs, legal: LegalBlocks, doubts: Sequence[Doubt]) -> Iterator[Doubt]:
    """The doubts that could make a legal declaration illegal."""
    blocks, blocked = dict(pairs), {attacker for _, attacker in pairs}
    possible = [(blocker, id) for id, attack in legal.attacks.items() if attack.most for blocker in attack.able]
    called_for = [
        (blocker, id)
        for id, attack in legal.attacks.items()
        for blocker in (legal.blockers if legal.has_requirements else ())
        if (attack.lure and blocks.get(blocker) != id)
        or (attack.must_be_blocked and id not in blocked)
        or (blocker in legal.must_block and blocker not in blocks)
    ]
    out_of_reach = [(blocker, id) for blocker, id in called_for if blocker not in legal.attacks[id].able]
    at_stake: dict[Bearing, Pairs] = {
        Bearing.FORBIDS: pairs,
        Bearing.MUST_BLOCK: [pair for pair in possible if pair[0] not in blocks],
        Bearing.MUST_BE_BLOCKED: [pair for pair in possible if pair[1] not in blocked],
        Bearing.LURES: [pair for pair in possible if blocks.get(pair[0]) != pair[1]],
        Bearing.PERMITS: out_of_reach,
        Bearing.BLOCKS_TAPPED: out_of_reach,
        Bearing.LOSES_ABILITIES: called_for,
        Bearing.BLOCKS_SEVERAL: [(blocker, id) for blocker, id in called_for if blocker in legal.attacks[id].able],
    }
    for doubt in doubts:
        if any(doubt.touches(*pair) for pair in at_stake.get(doubt.bearing, ())) and not doubt.unless(pairs):
            yield doubt
