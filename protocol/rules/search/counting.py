"""How many legal declarations there are, without listing them.

Blockers choose one after another, and all that matters about the choices so far is how many requirements they
meet and how full each fussy attacker is. Twins among the attackers are told apart only by how full they are.
"""

from collections import Counter

from protocol.errors import Budget
from protocol.rules.constraints import Attack, Constraints


def count_blocks(rules: Constraints, required: int, budget: Budget) -> int:
    """The declarations that obey every restriction and meet exactly `required` requirements."""
    twins: dict[Attack, list[str]] = {}
    for attacker, attack in rules.attacks.items():
        if attack.most:
            twins.setdefault(attack, []).append(attacker)

    # A tally has a place for each kind of attacker and each gang size worth telling apart.
    places = [(attack, size) for attack in twins for size in range(_fullest(attack) + 1)]
    tallies = Counter({(tuple(0 if size else len(twins[attack]) for attack, size in places), 0): 1})
    for blocker in rules.blockers:
        moves = [
            (place, size < _fullest(attack), rules.met_by_pair(blocker, twins[attack][0]))
            for place, (attack, size) in enumerate(places)
            if blocker in attack.able and size < attack.most
        ]
        grown = tallies.copy()
        for (tally, met), ways in tallies.items():
            budget.spend()
            for place, fills, more in moves:
                if choices := tally[place]:
                    after = (*tally[:place], choices - 1, tally[place + 1] + 1, *tally[place + 2 :]) if fills else tally
                    grown[after, met + more] += ways * choices
        tallies = grown

    total = 0
    for (tally, met), ways in tallies.items():
        budget.spend()
        gangs = [(attack, size, number) for (attack, size), number in zip(places, tally, strict=True) if size * number]
        met += sum(number * attack.must_be_blocked for attack, _, number in gangs)
        if met == required and all(attack.allows(size) for attack, size, _ in gangs):
            total += ways
    alone = ({blocker: attacker} for blocker in rules.not_alone for attacker in rules.options(blocker))
    return total - sum(not rules.wrong_sizes(blocks) and rules.met_by(blocks) == required for blocks in alone)


def _fullest(attack: Attack) -> int:
    """The gang size past which one more blocker changes nothing."""
    if attack.most < len(attack.able):
        return attack.most
    return attack.minimum if attack.minimum > 1 or attack.must_be_blocked else 0
