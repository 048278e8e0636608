"""The fast path against the rules themselves, and the count of stalls."""

from contextlib import suppress
from itertools import combinations_with_replacement, islice, product
from pathlib import Path
from random import Random

import pytest

from protocol.analysis import stalls
from protocol.analysis.at_best import at_its_best, best_results
from protocol.analysis.duels import result_of
from protocol.analysis.matchups import ROLES, Matchups, Result, shares, staged
from protocol.analysis.stalls import Stalls, count_stalls, random_board
from protocol.cards import Boost, Card, CardSet, Flips, Ranking, read_cards, sample_set
from protocol.errors import BadInput
from protocol.rules.creature import Creature
from protocol.rules.play.targets import Impossible
from protocol.rules.verdict import IllegalPlay
from protocol.text.keywords import ABILITIES

RESULTS = {(): Result.BOUNCES, ("a1",): Result.LOSES, ("b1",): Result.BEATS, ("a1", "b1"): Result.TRADES}
LINES = Path(__file__).with_name("lines.txt").read_text(encoding="utf-8").splitlines()
PUMPS = [line for line in LINES if line.startswith("{")]
USUAL = "flying", "reach", "first strike", "double strike", "trample", "lifelink", "deathtouch", "wither", "flanking"


def motley(count, seed):
    """Creatures with every ability of the table among them."""
    random = Random(seed)
    damage = [ability for ability in ABILITIES if ability.traits or ability.prevents]
    return [
        Creature(
            power=random.randint(-1, 6),
            toughness=random.randint(1, 5),
            abilities=[
                random.choice(each.examples)
                for each in (ABILITIES[(seed * count + number) % len(ABILITIES)], *random.sample(damage, number % 3))
            ],
            colors=random.sample("WUBRG", random.randint(0, 2)),
            types=["Artifact"] * (number % 5 == 0),
            subtypes=random.sample(["Goblin", "Wall", "Elf"], 1),
        )
        for number in range(count)
    ]


def wordy(count, seed):
    """Creatures with invented text. Their sizes are few, so that many are taken for alike."""
    random = Random(seed)
    return [
        Creature(
            power=random.randint(1, 3),
            toughness=random.randint(1, 3),
            abilities=random.sample(USUAL, random.randint(0, 2)),
            text="\n".join(random.sample(LINES, random.randint(0, 2))),
            colors=random.choice("WR"),
            subtypes=[random.choice(["Goblin", "Elf"])],
            counters=random.choice([{}] * 12 + [{"+1/+1": 1}, {"shield": 1}, {"flying": 1}]),
        )
        for _ in range(count)
    ]


def dead(attacker, *blockers):
    try:
        return staged(attacker, *blockers).resolve().dead
    except IllegalPlay:
        return None


def in_full(attacker, blocker):
    return result_of(staged(attacker, blocker))


@pytest.mark.parametrize("seed", range(3))
def test_keywords_fight_as_resolve_has_it(seed):
    creatures = [creature for creature in motley(25, seed) if "annihilator" not in str(creature)]  # it needs no block
    for attacker, row in zip(creatures, Matchups(creatures).matrix, strict=True):
        resolved = [RESULTS.get(dead(attacker, blocker), Result.SLIPS) for blocker in creatures]
        assert row == (resolved if attacker.traits.may_attack else [Result.STAYS] * len(row))


@pytest.mark.parametrize("seed", range(4))
def test_text_fights_as_it_does_in_full(seed):
    creatures = wordy(35, seed)
    field = Matchups(creatures)
    assert field.matrix == [[in_full(attacker, blocker) for blocker in creatures] for attacker in creatures]
    assert field.blocking(creatures[3]) == [row[3].reverse for row in field.matrix]


@pytest.mark.parametrize("boost", Boost.all_in(sample_set()), ids=lambda boost: boost.card.name)
def test_boosts_fight_as_they_do_in_full(boost):
    creatures = wordy(9, boost.card.name)
    for creature in creatures:
        one = boost.on(creature)
        for place, other in enumerate(creatures):
            with suppress(Impossible):
                assert Matchups(creatures).attacking(one)[place] == in_full(one, other)
            with suppress(Impossible):
                assert Matchups(creatures).blocking(one)[place] == in_full(other, one).reverse


def test_a_trampler_does_not_share_a_fight_in_which_less_damage_is_better():
    thorny = printed("1/1", "Whenever Hen is dealt damage, it deals that much damage to any target.")
    assert Matchups([Creature("3/3"), Creature("3/3 trample")]).blocking(thorny) == [Result.TRADES, Result.LOSES]


def test_flanking_kills_before_a_trick_can_help():
    helped = Boost(Card("Gift", "Instant", text="Target creature gets +3/+3 until end of turn.")).on(Creature("1/1"))
    assert Matchups([Creature("2/2 flanking")]).blocking(helped) == [Result.LOSES]
    burnt = Boost(Card("Gift", "Instant", text="Gift deals 3 damage to target attacking or blocking creature.")).on(
        Creature("2/2 flanking")
    )
    assert Matchups([Creature("1/1")]).attacking(burnt) == [Result.TRADES]


def printed(size, text=""):
    return Card("Hen", "Creature — Bird", *size.split("/"), text).creature


@pytest.mark.parametrize(
    ("attacker", "blocker", "result"),
    [
        (printed("2/2", "Whenever Hen attacks, it gets +1/+1 until end of turn."), printed("2/2"), Result.BEATS),
        (printed("2/2"), printed("2/2", "Whenever Hen attacks, it gets +1/+1 until end of turn."), Result.TRADES),
        (printed("0/0", "Hen enters with three +1/+1 counters on it."), printed("2/2"), Result.BEATS),
        (printed("1/1", "Whenever Hen attacks, target creature can't block this turn."), printed("5/5"), Result.SLIPS),
        (printed("1/1", "Whenever Hen attacks, it deals 1 damage to any target."), printed("5/1"), Result.BEATS),
        (printed("4/2"), printed("1/1", "When Hen dies, it deals 1 damage to any target."), Result.TRADES),
        (printed("9/9"), printed("0/1", "Prevent all damage that would be dealt to Hen."), Result.BOUNCES),
        (printed("1/9", "Whenever Hen deals damage to a creature, exile that creature."), printed("2/2"), Result.BEATS),
        (printed("9/9"), printed("2/2", "As long as you have 25 or more life, Hen gets +9/+9."), Result.BEATS),
        (
            printed("2/2", "Hen gets +0/+2 as long as an opponent has no cards in their graveyard."),
            printed("2/2"),
            Result.TRADES,
        ),
        (printed("1/3", "Whenever Hen becomes blocked, you may exile Hen."), printed("1/3"), Result.BOUNCES),
        (
            printed("1/3", "Whenever Hen becomes blocked, exile up to one target creature."),
            printed("1/3"),
            Result.BEATS,
        ),
        (printed("1/3"), printed("1/3", "Whenever Hen blocks, you may exile Hen."), Result.BOUNCES),
        (printed("2/2"), printed("2/2", "Le loup ne peut pas être bloqué."), Result.UNSETTLED),
        (printed("2/2"), printed("2/2", "Whenever Hen blocks, frobnicate it."), Result.UNSETTLED),
        (printed("2/2", "Flying"), printed("2/2", "Whenever Hen blocks, frobnicate it."), Result.SLIPS),
        (printed("3/3", "When Hen dies, frobnicate it."), printed("2/2"), Result.BEATS),
        (printed("2/2", "When Hen dies, frobnicate it."), printed("3/3"), Result.UNSETTLED),
    ],
)
def test_known_fights_with_text(attacker, blocker, result):
    assert Matchups([blocker]).attacking(attacker) == [result] == [in_full(attacker, blocker)]


@pytest.mark.parametrize(
    "text",
    [
        "Annihilator 1",
        "Whenever Hen attacks, sacrifice a permanent.",
        "Whenever Hen attacks, each attacking creature gets +1/+1 until end of turn.",
        "Whenever Hen attacks, if you control a Goblin, destroy target creature an opponent controls.",
        "As long as you control a Goblin, creatures your opponents control get -1/-1.",
        "As long as you gained life this turn, creatures your opponents control get -1/-1.",
        "As long as there are one or more cards in your graveyard, creatures your opponents control get -1/-1.",
    ],
)
def test_what_lands_and_conditions_decide_is_not_shared(text):
    others = "", "First strike, lifelink", "Whenever this creature attacks, each opponent mills two cards."
    creatures = [
        Creature(power=2, toughness=3, text=words, colors=colors, subtypes=[kind], abilities=abilities)
        for colors, kind, abilities in (
            ("", "Elf", []),
            ("R", "Elf", []),
            ("R", "Goblin", []),
            ("R", "Elf", ["lifelink"]),
        )
        for words in (text.replace("Hen", "this creature"), *others)
    ]
    matrix = Matchups(creatures).matrix
    assert matrix == [[in_full(attacker, blocker) for blocker in creatures] for attacker in creatures]
    assert Result.UNSETTLED not in matrix[0]


@pytest.mark.parametrize(
    ("text", "role", "results"),
    [
        ("{1}: Hen gets +1/+1 until end of turn.", "Attacking", [Result.BEATS, Result.BEATS, Result.TRADES]),
        ("{1}: Hen gets +1/-1 until end of turn.", "Attacking", [Result.BEATS, Result.TRADES, Result.TRADES]),
        ("{1}: Hen gains flying until end of turn.", "Attacking", [Result.BEATS, Result.SLIPS, Result.SLIPS]),
        ("{T}: Hen gets +0/+2 until end of turn.", "Blocking", [Result.BEATS, Result.BEATS, Result.BOUNCES]),
        ("{G}: Regenerate Hen.", "Blocking", [Result.BEATS, Result.BEATS, Result.BOUNCES]),
        ("Hen gets +2/+2 as long as you have no cards in hand.", "Blocking", [Result.BEATS] * 3),
        ("{T}: Add {G}.", "Attacking", None),
        ("{1}: Put a +1/+1 counter on Hen. Activate only as a sorcery.", "Attacking", None),
    ],
)
def test_at_its_best(text, role, results):
    field = Matchups(map(printed, ("1/1", "2/2", "3/3")))
    assert field.results(printed("2/2", text), role) == [Result.BEATS, Result.TRADES, Result.LOSES]
    assert best_results(field, printed("2/2", text), role) == results


def test_at_its_best_agrees_with_playing_in_full():
    creatures = wordy(20, 9)
    creatures += (
        creature.replace(text=f"{creature.text}\n{pump}")
        for creature, pump in zip(creatures[:9], PUMPS * 3, strict=True)
    )
    best = [(it, role) for creature in creatures for role in ROLES if (it := at_its_best(creature, role))]
    assert len(best) > 4
    for one, role in best:
        for other, result in zip(creatures, Matchups(creatures).results(one, role), strict=True):
            with suppress(Impossible):
                assert result == (in_full(one, other) if role == "Attacking" else in_full(other, one).reverse)


@pytest.mark.parametrize(
    ("type_line", "text", "kind", "flips"),
    [
        ("Instant", "Target creature gets +1/+1 until end of turn.", "trick", {("Bear", "trades with")}),
        ("Instant", "Target creature gets +1/-2 until end of turn.", "removal", {("Giant", "trades with")}),
        ("Instant", "Destroy target creature with power 3 or greater.", "removal", {("Giant", "loses to")}),
        (
            "Enchantment — Aura",
            "Enchanted creature can't attack or block.",
            "removal",
            {("Bear", "can't attack"), ("Bear", "can't block"), ("Giant", "can't attack"), ("Giant", "can't block")},
        ),
        ("Enchantment — Aura", "Enchanted creature gets +0/+2.", "aura", {("Bear", "bounces off")}),
        (
            "Artifact — Equipment",
            "Equipped creature has deathtouch.\nEquip {2}",
            "equipment",
            {("Bear", "trades with")},
        ),
        ("Enchantment", "Giants you control get +1/+1.", "lord", set()),
        ("Enchantment", "Bears you control get +2/+2.", "lord", {("Bear", "beats")}),
    ],
)
def test_what_a_boost_flips(type_line, text, kind, flips):
    creatures = Creature("Bear 2/2", subtypes=["Bear"]), Creature("Giant 3/3", subtypes=["Giant"])
    found = Flips.of(boost := Boost(Card("Gift", type_line, text=text)), creatures)
    assert (boost.kind, found.known) == (kind, 4)
    assert {(row["On"], row["After"]) for row in found.records()} == flips


def test_an_unread_trick_flips_nothing_that_is_known():
    creatures = printed("1/1", "Flying"), printed("1/2")  # the flyer slips past before the trick is cast
    found = Flips.of(Boost(Card("Gift", "Instant", text="Frobnicate target creature.")), creatures)
    assert (found.known, found.flips, found.share) == (2, [], None)


@pytest.mark.parametrize(
    ("host", "listed"),
    [
        ("land", 0),
        ("player", 0),
        ("creature an opponent controls", 1),
        ("artifact or creature", 1),
        ("permanent an opponent controls", 1),
    ],
)
def test_only_an_aura_that_can_enchant_a_creature_is_a_boost(host, listed):
    aura = Card("Gift", "Enchantment — Aura", text=f"Enchant {host}\nEnchanted permanent has flying.")
    assert len(Boost.all_in(CardSet.of("One", [aura]))) == listed


@pytest.mark.parametrize("seed", range(4))
def test_double_blocks_agree_with_resolve(seed):
    creatures = [*motley(7, seed), *wordy(7, seed)]
    creatures.append(creatures[0])
    judged = 0
    for attacker in creatures:
        for block in Matchups(creatures).double_blocks(attacker):
            for first, second in product(block.first, block.second):
                ids = dead(attacker, creatures[first], creatures[second])
                assert (block.kills, block.lost) == ("a1" in ids, len(set(ids) - {"a1"}))
                judged += 1
    assert judged > 100


def test_every_legal_double_block_of_plain_creatures_is_listed():
    creatures = [
        Creature(line) for line in ("2/2", "1/1 flying", "1/4 reach", "3/3 can't block", "2/2 can't block alone")
    ]
    for attacker in map(Creature, ("3/3", "3/3 flying", "3/3 can't be blocked by more than one creature")):
        listed = {
            (one, other)
            for it in Matchups(creatures).double_blocks(attacker)
            for one in it.first
            for other in it.second
        }
        pairs = combinations_with_replacement(range(len(creatures)), 2)
        legal = {pair for pair in pairs if dead(attacker, *(creatures[at] for at in pair)) is not None}
        assert {tuple(sorted(pair)) for pair in listed} == legal


def test_menace_whose_text_reaches_its_blockers_is_sampled():
    attacker = printed("2/3", "Menace\nWhenever Hen becomes blocked, it deals 2 damage to each creature blocking it.")
    assert Matchups([printed("2/2")]).shares(attacker, "Attacking", [1]) == {Result.BEATS: 1}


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
    found = field.shares(Creature.read("3/3 menace"), "Attacking", [1, 1])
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


def test_a_card_whose_losses_are_unsettled_is_not_ranked():
    sheet = b'Name,Cost,P/T,Text\nRunt,2,1/1,\nGiant,2,5/5,\nHen,2,2/2,"When Hen dies, frobnicate it."\n'
    ranking = Ranking.of(read_cards(sheet + b"Bear,2,2/2,\nElk,2,3/3,", "Five"))
    rows = ranking.records()
    assert str(ranking).endswith("Hen 2/2 (has unread text)")
    assert [(row["Name"], row["Rank"]) for row in rows if row["Score (%)"] is None] == [("Hen", None)]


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
