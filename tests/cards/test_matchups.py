"""The fast path against the rules themselves, and the count of stalls."""

from itertools import combinations_with_replacement, islice
from random import Random

import pytest

from protocol.analysis import stalls
from protocol.analysis.matchups import Matchups, Result, is_settled, shares, staged
from protocol.analysis.stalls import Stalls, count_stalls, random_board
from protocol.cards import Ranking, read_cards, sample_set
from protocol.errors import BadInput
from protocol.rules.creature import Creature
from protocol.rules.search.independence import are_known
from protocol.rules.verdict import IllegalPlay
from protocol.text.keywords import ABILITIES

RESULTS = {(): Result.BOUNCES, ("a1",): Result.LOSES, ("b1",): Result.BEATS, ("a1", "b1"): Result.TRADES}


def motley(count, seed):
    """Creatures with every ability of the table among them."""
    random = Random(seed)
    known = [ability for ability in ABILITIES if are_known(ability.examples) and not ability.reminder]
    damage = [ability for ability in known if ability.traits or ability.prevents]
    return [
        Creature(
            power=random.randint(-1, 6),
            toughness=random.randint(1, 5),
            abilities=[
                random.choice(each.examples)
                for each in (
                    known[(seed * count + number) % len(known)],
                    *random.sample(damage, random.randint(0, 3)),
                )
            ],
            colors=random.sample("WUBRG", random.randint(0, 2)),
            types=["Artifact"] * (number % 5 == 0),
            subtypes=random.sample(["Goblin", "Wall", "Elf"], 1),
        )
        for number in range(count)
    ]


def dead(attacker, *blockers):
    try:
        return staged(attacker, *blockers).resolve().dead
    except IllegalPlay:
        return None


def resolved(attacker, blocker):
    if not is_settled(attacker) or not (is_settled(blocker) or attacker.traits.defender):
        return Result.UNSETTLED
    return Result.STAYS if attacker.traits.defender else RESULTS.get(dead(attacker, blocker), Result.SLIPS)


@pytest.mark.parametrize("creatures", [sample_set().creatures, motley(60, 0), motley(60, 1)], ids=["set", "0", "1"])
def test_the_matrix_agrees_with_resolve(creatures):
    field = Matchups(creatures)
    assert field.matrix == [[resolved(attacker, blocker) for blocker in creatures] for attacker in creatures]
    assert field.blocking(creatures[3]) == [row[3].reverse for row in field.matrix]


@pytest.mark.parametrize("seed", range(4))
def test_double_blocks_agree_with_resolve(seed):
    creatures = motley(13, seed)
    creatures.append(creatures[0])
    for attacker in (each for each in creatures if not each.traits.defender):
        fast = {
            tuple(sorted((first, second))): (block.kills, block.lost)
            for block in Matchups(creatures).double_blocks(attacker)
            for first in block.first
            for second in block.second
        }
        pairs = combinations_with_replacement(range(len(creatures)), 2)
        slow = {pair: dead(attacker, *(creatures[each] for each in pair)) for pair in pairs}
        assert fast == {pair: ("a1" in ids, len(set(ids) - {"a1"})) for pair, ids in slow.items() if ids is not None}


@pytest.mark.parametrize(
    ("attacker", "blocker", "result"),
    [
        ("3/2 first strike", "3/3", Result.BEATS),
        ("1/1 deathtouch", "9/9", Result.TRADES),
        ("5/5 red", "1/1 protection from red", Result.BOUNCES),
        ("2/2", "2/2 bushido 1", Result.LOSES),
        ("2/2 menace", "5/5", Result.SLIPS),
        ("2/2 islandwalk", "5/5 blue", Result.SLIPS),
        ("2/2 islandwalk", "5/5 red", Result.LOSES),
        ("9/9 defender", "1/1", Result.STAYS),
        ("999999999/1 double strike", "1/999999999", Result.UNDECIDED),
    ],
)
def test_known_fights(attacker, blocker, result):
    assert Matchups([Creature.read(blocker)]).attacking(Creature.read(attacker)) == [result]


def test_marked_damage_counts():
    assert Matchups([Creature(power=2, toughness=4, damage=2)]).attacking(Creature.read("2/3")) == [Result.BEATS]


def test_menace_is_judged_against_pairs():
    field = Matchups([Creature.read("2/2"), Creature.read("0/5")])
    found = field.attack_shares(Creature.read("3/3 menace"), [1, 1])
    assert found == {Result.BEATS: 0.5, Result.TRADES: 0.25, Result.BOUNCES: 0.25}


def test_ranking_is_within_a_cost_and_against_the_whole_set():
    cards = read_cards(b"Name,Cost,P/T\nBear,1G,2/2\nBrute,1R,3/3\nRunt,1R,1/1\nGiant,4G,5/5", "Four")
    rows = Ranking.of(cards).records()
    assert [(row["Name"], row["Rank"], row["Of"], row["Score (%)"], row["Lead (points)"]) for row in rows] == [
        ("Brute", 1, 3, 66.7, 33.3),
        ("Bear", 2, 3, 33.3, 0),
        ("Giant", 1, 1, 100, 0),
        ("Runt", 3, 3, 0, -33.3),
    ]
    assert Ranking.of(cards).only(cards.where("R")).records() == [rows[0], rows[3]]


def test_shares_leave_out_fights_that_never_happen():
    results = [Result.LOSES, Result.BEATS, Result.UNATTACKED]
    assert shares(results, [1, 3, 50]) == {Result.BEATS: 0.75, Result.LOSES: 0.25}


def test_too_many_creatures():
    with pytest.raises(BadInput, match="the limit is 2,000"):
        Matchups([Creature.read("1/1")] * 2001)


def after(boards, creatures, **options):
    return next(islice(count_stalls(creatures, **options), boards - 1, None))


@pytest.mark.parametrize(
    ("creature", "rate"), [("1/4", 1), ("5/5 defender", 1), ("1/1 can't be blocked", 0), ("5/1", 0), ("2/2", 0)]
)
def test_sets_that_always_or_never_stall(creature, rate):
    assert after(10, [Creature.read(creature)]).rate == rate


def test_stalls_follow_the_seed_and_the_weights():
    creatures = sample_set().creatures
    assert after(20, creatures, seed=1) == after(20, creatures, seed=1) != after(20, creatures, seed=2)
    assert after(10, [Creature.read("1/4"), Creature.read("1/1 can't be blocked")], weights=[1, 0]).rate == 1


def test_each_side_keeps_to_two_colors():
    creatures, random = sample_set().creatures, Random(0)
    boards = [random_board(creatures, [1] * len(creatures), 6, random) for _ in range(30)]
    assert max(len({color for each in board.blockers for color in each.colors}) for board in boards) == 2


def test_intervals():
    assert Stalls(100, 50).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert Stalls(70, 56).lead_over(Stalls(80, 48)) == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_unproven_boards_widen_the_interval(monkeypatch):
    monkeypatch.setattr(stalls, "stalled", lambda *_, **__: None)
    tally = after(5, sample_set().creatures)
    assert (tally.unproven, tally.interval) == (5, pytest.approx((0, 1)))
