"""The combat as a game state, and the general search over it."""

from itertools import combinations, product

import pytest
from hypothesis import given, settings, strategies

from protocol import BadInput, Combat, IllegalPlay, Scenario, Trick, Undecided
from protocol.analysis import best_block
from protocol.errors import Budget
from protocol.rules.constraints import each_of, pairs_of
from protocol.rules.play.targets import Impossible
from protocol.rules.score import Score
from protocol.rules.search.general import Given, Search
from tests import brute_force
from tests.boards import DAMAGE, REQUIREMENTS, boards, boards_with_text

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
randoms = strategies.randoms(use_true_random=True)


def by_every_line(combat):
    """Minimax with no pruning and no shortcut."""
    if not (decision := combat.decision):
        return Score.of(combat.position), combat.position.phase
    ends = []
    for option in decision.options:
        try:
            ends.append(by_every_line(combat.play(option)))
        except IllegalPlay, Impossible:
            continue
    if decision.player == combat.position.defending_player:
        return max(ends, key=lambda end: end[0])
    wins = [end for end in ends if combat.step == end[1] == "firstStrike" and not end[0].survives]
    return min(wins or ends, key=lambda end: end[0])


def test_blocks_tricks_and_each_split_are_decisions():
    combat, seen = Scenario(["Rhino 4/4 double strike, trample"], ["Bear 2/5"]).start(), []
    while decision := combat.decision:
        seen.append((decision.kind, decision.player))
        combat = combat.play([*decision.options][-1 if decision.kind == "blocks" else 0])
    steps = [("trick", "player-0"), ("split", "player-0"), ("damage", "player-0")]
    assert seen == [("trick", "player-0"), ("blocks", "player-1"), *steps, *steps]
    with pytest.raises(BadInput, match="over"):
        combat.play(None)


def test_a_play_leaves_the_state_it_came_from_alone():
    declaring = Scenario(["Ram 3/3"], ["Elk 2/2"]).declaring
    blocked = declaring.play({"Elk": "Ram"})
    assert blocked.play(Trick(target="Elk", toughness=2)).finish().dead == ()
    assert blocked.finish().dead == ("b1",)
    assert declaring.play({}).finish().life["player-1"] == 17
    assert blocked.previous is declaring


def test_an_illegal_option_is_refused_with_its_verdict():
    declaring = Scenario(["Brute 3/2 menace, trample"], ["Elk 2/2", "Doe 1/1"]).declaring
    with pytest.raises(IllegalPlay, match=r"702\.111b"):
        declaring.play({"Elk": "Brute"})
    with pytest.raises(IllegalPlay, match=r"702\.19b"):
        declaring.play({"Elk": "Brute", "Doe": "Brute"}).until_damage().play({"Elk": 2, "player-1": 1})


@settings(seeded, max_examples=300)
@given(boards(3, 3, DAMAGE) | boards_with_text(3, 3), randoms)
def test_the_shortcut_and_the_general_search_agree_on_splits(board, random):
    scenario = Scenario.read(board)
    declaring = scenario.declaring
    if not declaring.over:
        blocked = declaring.play(random.choice([*declaring.legal_blocks]))
        quick, general = (Search(shortcut=shortcut).end_of(blocked) for shortcut in (True, False))
        assert Score.of(quick.position) == Score.of(general.position)


@settings(seeded, max_examples=80)
@given(boards(2, 2) | boards_with_text(2, 2))
def test_the_solver_and_the_general_search_agree_with_every_line(board):
    scenario = Scenario.read(board)
    expected, _ = by_every_line(scenario.start())
    assert Score.of(Search(shortcut=False).end_of(scenario.start()).position) == expected
    best = best_block(scenario)
    assert (best.proven, best.score, best.outcome.score) == (True, expected, expected)


@settings(seeded, max_examples=60)
@given(boards(2, 3, DAMAGE), randoms)
def test_regular_splits_are_legal_if_some_first_strike_makes_them_so(board, random):
    """The splits come from a line in which the first step was played at random."""
    blocks = random.choice(brute_force.legal_blocks(board))
    game = brute_force.Game(board, blocks)
    if game.over() or (game := game.after(random.choice([*game.all_splits(True)]), True)).over():
        return
    regular = {id: split for id, split in random.choice([*game.all_splits(False)]).items() if split}
    assert Scenario.read(board).check(blocks, {"regular": regular}).legal


def test_a_default_first_strike_leaves_alive_what_a_given_regular_split_needs():
    board = Scenario(["Ram 5/5 double strike, trample"], ["Elk 2/3", "Doe 2/3"], blocks={"Elk": "Ram", "Doe": "Ram"})
    assert board.resolve(splits={"regular": {"Ram": {"Doe": 3, "player-1": 2}}}).life["player-1"] == 18
    assert board.check(splits={"regular": {"Ram": {"player-1": 5}}}).status == "illegal"


def test_an_attacker_who_can_win_in_the_first_step_does():
    outcome = Scenario(["Ram 6/6 double strike, trample"], ["Elk 2/2"], life=4).resolve({"Elk": "Ram"})
    assert (outcome.life["player-1"], [*outcome.splits]) == (0, ["firstStrike"])


def test_a_double_striker_against_huge_blockers():
    board = Scenario(["Ram 128/128 double strike, trample"], ["X 128/128", "Y 64/64", "Z 100/100"], life=40)
    outcome = board.resolve(dict.fromkeys("XYZ", "Ram"))
    assert (outcome.proven, outcome.dead) == (True, ("a1", "b1", "b3"))


def test_out_of_budget_given_plays_are_undecided_and_not_illegal():
    board = Scenario(["Ram 5/5 double strike"], ["Elk 2/3", "Doe 2/3"])
    plays = Given({"b1": "a1", "b2": "a1"}, {"regular": {"a1": {"b1": 5}}})
    assert Search(plays).end_of(board.start()).position.dead == {"b1", "b2"}
    with pytest.raises(Undecided, match="too many"):
        Search(plays, Budget("", steps=0)).end_of(board.start())


def test_more_choices_than_can_be_nested():
    lord = {"power": 1, "toughness": 1, "text": "Whenever a creature dies, you gain 1 life."}
    board = Scenario(["2/9 trample"] * 300, ["0/1"] * 300, life=999, attacking_player={"others": [lord]})
    outcome = board.resolve({f"b{number}": f"a{number}" for number in range(1, 301)})
    assert (len(outcome.dead), outcome.life["player-1"], outcome.proven) == (300, 699, False)


ONE_MORE, ANY = "can block an additional creature each combat", "can block any number of creatures"


@seeded
@given(boards(3, 3, [*REQUIREMENTS, *REQUIREMENTS[:3], ONE_MORE, ONE_MORE, ANY]), randoms)
def test_blocking_several_against_trying_every_declaration(board, random):
    for blocker in board["blockers"]:
        if {ONE_MORE, ANY} & set(blocker["abilities"]):
            blocker["abilities"] = [phrase for phrase in blocker["abilities"] if phrase != "can't block alone"]
    rules = Scenario.read(board).legal_blocks
    attackers = [*rules.attacks]
    subsets = [chosen for size in range(len(attackers) + 1) for chosen in combinations(attackers, size)]
    every = [
        {
            blocker: chosen if len(chosen) > 1 else chosen[0]
            for blocker, chosen in zip(rules.blockers, picks, strict=True)
            if chosen
        }
        for picks in product(subsets, repeat=len(rules.blockers))
    ]
    by_id = {creature["id"]: creature for creature in board["attackers"] + board["blockers"]}

    def most(id):
        return 99 if ANY in by_id[id]["abilities"] else 1 + by_id[id]["abilities"].count(ONE_MORE)

    def met(blocks):
        blocked = [attacker for _, attacker in pairs_of(blocks)]
        wanted = zip((set(blocked), blocked, blocks), REQUIREMENTS[:3], strict=True)
        return sum(by_id[id]["abilities"].count(phrase) for ids, phrase in wanted for id in ids)

    allowed = [
        blocks
        for blocks in every
        if all(len(each_of(blocked)) <= most(id) for id, blocked in blocks.items())
        if all(blocker in rules.attacks[attacker].able for blocker, attacker in pairs_of(blocks))
        if not (rules.wrong_sizes(blocks) or rules.lonely(blocks))
    ]
    required = max(map(met, allowed))
    expected = [blocks for blocks in allowed if met(blocks) == required]
    assert sorted(map(pairs_of, rules)) == sorted(map(pairs_of, expected))
    assert rules.count() == len(expected)
    for blocks in (random.choice(expected), *random.choices(every, k=6)):
        verdict = rules.check(blocks)
        assert verdict.legal == (blocks in expected)
        assert verdict.legal or verdict.suggestion in expected


def test_a_blocker_of_several_divides_its_damage_as_the_defender_likes():
    board = Scenario(["Imp 1/1", "Ogre 3/3"], [f"Guard 3/9 {ONE_MORE}"], blocks={"Guard": ["Imp", "Ogre"]})
    assert board.resolve().dead == ("a2",)
    assert board.resolve(splits={"regular": {"Guard": {"Imp": 1, "Ogre": 2}}}).dead == ("a1",)
    assert board.legal_splits("Guard").count() == 4
    assert board.combat().decision.player == "player-1"


def test_conceding_ends_the_game_where_it_stands():
    outcome = Combat.start(Scenario(["3/3"])).concede("player-0").outcome
    assert (outcome.winner, outcome.life["player-1"]) == ("player-1", 20)
