"""Boards on which combat damage goes wrong: one under and exactly at lethal, the second blocker, the second step."""

from collections.abc import Iterator

from protocol.referee.conformance.topics import (
    Topic,
    attacking,
    battle,
    blocked,
    board,
    creature,
    either_side,
    planeswalker,
)

OVER_PLANESWALKERS = "trample over planeswalkers"


def damage_topics() -> Iterator[Topic]:
    yield from _assigning()
    yield from _trample()
    yield from _permanents()
    yield from _two_steps()
    yield from _results()
    yield from _poison_and_losing()
    yield from _triggers()
    yield from _pairs()
    yield from _tricks()


def _assigning() -> Iterator[Topic]:
    boards = [blocked("2/3", ["1/1", "1/1"]), blocked("3/3 trample", "1/1"), blocked("3/3 deathtouch", ["1/2", "1/2"])]
    yield Topic("the total", "510.1a", boards, stray_answers=True)
    boards = [
        board(["3/3", "1/1"], ["0/1", "0/1", "0/1", "0/1"], blocks={"b1": "a1", "b2": "a1", "b3": "a2"}),
        blocked("3/3 trample", "0/1", permanents=planeswalker(2)),
        blocked("2/2 double strike", ["0/1", "0/2", "0/2"], splits={"firstStrike": {"a1": {"b1": 1, "b2": 1}}}),
    ]
    yield Topic("who may be assigned damage", "510.1c", boards, stray_answers=True)
    boards = [blocked("4/5", ["1/3", "3/3"]), blocked("3/3", ["1/1", "2/2"]), blocked("1/3", ["1/1"] * 3)]
    yield Topic("any division among blockers", "510.1c", boards)
    boards = [
        blocked("3/3", ["0/2", "0/2"], rules="ordered"),
        blocked("2/2 deathtouch", ["0/2", "0/2"], rules="ordered"),
        blocked("2/2", [creature("0/3", damage=2), "0/2"], rules="ordered"),
        blocked("2/2", ["0/1", "0/1", "0/1"], rules="ordered"),
    ]
    yield Topic("the old damage order", "510.1c", boards)
    boards = [
        *either_side("0/1", "1/1"),
        *either_side("-1/3 lifelink", creature("1/2", damage=1)),
        blocked("1/2", ["2/3", "-1/3"]),
        board(["-1/1", "2/2"]),
    ]
    yield Topic("no power, no damage", "510.1a", boards)
    boards = [
        *either_side("2/2", "1/2"),
        *either_side("2/2", "2/2"),
        *either_side("1/1", creature("0/2", damage=1)),
        blocked(creature("2/3", damage=2), "0/2"),
        blocked("3/3", "0/1"),
        board(["1/1", "2/2"]),
    ]
    yield Topic("lethal damage", "704.5g", boards)


def _trample() -> Iterator[Topic]:
    boards = [
        blocked("4/4 trample", "1/2"),
        blocked("2/2 trample", "0/2"),
        blocked("2/2 trample", "3/3"),
        blocked("4/4 trample", ["0/1", "0/2"]),
        blocked("2/2 trample", ["0/2", "0/2"]),
        blocked("3/3 trample", creature("0/3", damage=1)),
        blocked("1/1", "3/3 trample"),
        board(["2/2 trample", "3/3 trample"], ["0/1", "0/2"], blocks={"b1": "a1", "b2": "a2"}),
    ]
    yield Topic("trample", "702.19b", boards)
    boards = [
        blocked("3/3 trample, deathtouch", "0/3"),
        blocked("3/3 trample, deathtouch", ["0/2", "0/3"]),
        blocked("2/2 trample, deathtouch", creature("0/3", damage=1)),
        blocked("3/3 trample, deathtouch", "0/3 indestructible"),
        blocked("3/3 red, trample, deathtouch", "0/3 protection from red"),
        blocked("3/3 trample", "1/2 deathtouch"),
        blocked(["3/3 trample", "1/1 deathtouch"], "0/2"),
    ]
    yield Topic("trample with deathtouch", "702.2c", boards)
    boards = [
        blocked("3/3 trample", "0/2 indestructible"),
        blocked("2/2 trample", creature("0/2 indestructible", damage=2)),
        blocked("2/2 trample", creature("0/1 indestructible", damage=2)),
        blocked("2/2 trample, deathtouch", creature("0/2 indestructible", damage=2)),
        blocked("3/3 green, trample", "0/2 protection from green"),
        blocked("3/3 trample", "0/2 protection from creatures"),
        blocked("3/3 trample, wither", "0/2"),
    ]
    yield Topic("trample past a blocker that survives", "702.19b", boards)


def _permanents() -> Iterator[Topic]:
    boards = [board(attacking(f"{power}/1"), permanents=planeswalker(2)) for power in (1, 3)]
    boards.append(board([attacking("1/1"), attacking("1/1"), "1/1"], permanents=planeswalker(3)))
    boards.append(board(attacking("2/1 lifelink"), permanents=planeswalker(1)))
    boards.append(board(attacking("1/1 deathtouch"), permanents=planeswalker(2)))
    boards.append(board(attacking("1/1 infect, toxic 1"), permanents=planeswalker(2)))
    boards.append(board(attacking("2/1 double strike, lifelink"), permanents=planeswalker(2)))
    boards.append(board([attacking("1/1 first strike"), attacking("1/1")], permanents=planeswalker(1)))
    yield Topic("a planeswalker is damaged", "120.3c", boards)
    boards = [board(attacking(f"{power}/1"), permanents=battle(2)) for power in (1, 3)]
    yield Topic("a battle is damaged", "120.3h", boards)
    boards = [
        blocked(attacking("3/3 trample"), "0/1", permanents=planeswalker(1)),
        blocked(attacking("3/3 trample"), "0/1", permanents=battle(1)),
        blocked(attacking(f"3/3 {OVER_PLANESWALKERS}"), "0/1", permanents=battle(1)),
        board(attacking("3/3 trample"), permanents=planeswalker(1)),
        board(attacking("2/2 trample, double strike"), permanents=planeswalker(1)),
    ]
    yield Topic("trample stops at what is attacked", "702.19f", boards, stray_answers=True)
    overrun = attacking(f"3/3 {OVER_PLANESWALKERS}")
    boards = [
        board(overrun, permanents=planeswalker(2)),
        blocked(attacking(f"4/4 {OVER_PLANESWALKERS}"), "0/1", permanents=planeswalker(2)),
        board(attacking(f"3/3 deathtouch, {OVER_PLANESWALKERS}"), permanents=planeswalker(2)),
        board([overrun, attacking("1/1")], permanents=planeswalker(2)),
        board([overrun, attacking("1/1")], "0/2", blocks={"b1": "a2"}, permanents=planeswalker(2)),
        board([overrun, attacking("1/1 first strike")], permanents=planeswalker(2)),
        board([overrun, attacking("1/1 first strike")], permanents=planeswalker(1)),
        blocked(f"2/2 {OVER_PLANESWALKERS}", "0/1", permanents=planeswalker(2)),
    ]
    yield Topic(OVER_PLANESWALKERS, "702.19c", boards)


def _two_steps() -> Iterator[Topic]:
    boards = [
        *either_side("1/1 first strike", "1/1"),
        *either_side("1/1 first strike", "1/2"),
        *either_side("1/1 first strike", "1/1 deathtouch"),
        *either_side("1/1 first strike, deathtouch", "2/2"),
        blocked("1/1 first strike", "1/1 first strike"),
        blocked("2/2", ["1/1 first strike", "1/1"]),
        blocked("2/2", ["1/1", "2/1 first strike"]),
        blocked("1/2 first strike", ["1/1", "1/1"]),
        blocked("2/1 trample", "1/1 first strike"),
        blocked("2/2 first strike, trample", "2/1"),
        board(["1/1 first strike", "2/2"]),
    ]
    yield Topic("first strike", "702.7b", boards)
    boards = [
        *either_side("1/1 double strike", "1/1"),
        *either_side("1/1 double strike", "1/2"),
        *either_side("1/1 double strike", "0/3"),
        *either_side("1/1 double strike", "1/2 first strike"),
        *either_side("1/1 double strike, first strike", "0/2"),
        *either_side("1/3 double strike, lifelink", "0/1"),
        *either_side("1/3 double strike, lifelink", "0/3"),
        blocked("1/2 double strike", "1/2 double strike"),
        blocked("2/3 double strike", ["1/2", "1/2"]),
        board("1/1 double strike"),
    ]
    yield Topic("double strike", "702.4b", boards)
    twice = "double strike, trample"
    boards = [
        blocked(f"2/2 {twice}", "0/1"),
        blocked(f"2/2 {twice}", "0/3"),
        blocked(f"3/3 {twice}", "0/2 indestructible"),
        blocked(f"3/3 red, {twice}", "0/2 protection from red"),
        blocked(f"2/2 {twice}, deathtouch", "0/3"),
        blocked(f"2/2 {twice}, deathtouch", "0/3 indestructible"),
        blocked(f"2/2 {twice}, wither", "0/3"),
        blocked(f"2/2 {twice}", ["0/1", "0/2"]),
        blocked(f"3/3 {twice}", "1/4 first strike, wither"),
    ]
    yield Topic("trample in the second step", "510.4", boards)


def _results() -> Iterator[Topic]:
    boards = [
        *either_side("1/1 deathtouch", "1/3"),
        *either_side("0/1 deathtouch", "0/1"),
        *either_side("1/1 deathtouch, wither", "0/3"),
        blocked("2/2 deathtouch", ["0/3", "0/3"]),
        blocked("1/1 deathtouch, infect", "0/3"),
        board("1/1 deathtouch"),
    ]
    yield Topic("deathtouch", "702.2b", boards)
    boards = [
        *either_side("1/1 indestructible", "2/2"),
        *either_side("1/2 indestructible", "1/2 deathtouch"),
        *either_side("1/1 indestructible", "1/2 wither"),
        *either_side("1/1 indestructible", "1/2 infect"),
        *either_side("1/1 indestructible", "1/1 first strike"),
        blocked("1/1 wither", creature("0/2 indestructible", damage=1)),
    ]
    yield Topic("indestructible", "702.12b", boards)
    boards = [
        *either_side("3/1 lifelink", "1/1"),
        *either_side("1/1 lifelink", "1/1 first strike"),
        *either_side("2/2 lifelink, wither", "0/3"),
        blocked("2/2 lifelink", "0/1 indestructible"),
        blocked("2/2 lifelink", ["0/1", "0/1"]),
        blocked("2/2 lifelink, trample", "0/1"),
        board("2/2 lifelink"),
        board("2/2 lifelink, lifelink"),
        board("2/2 lifelink, infect"),
        board("2/2 lifelink", life=1),
    ]
    yield Topic("lifelink", "702.15b", boards)
    warded = "1/1 protection from red"
    boards = [
        *(blocked(f"1/1 {attacker}", warded) for attacker in ("red", "green", "white, red")),
        *(blocked(f"1/2 red, {ability}", warded) for ability in ("deathtouch", "lifelink", "wither", "infect")),
        blocked("3/3 red, lifelink, trample", warded),
        blocked("2/3 red", [warded, "1/1"]),
        blocked("1/1 artifact", "1/1 protection from artifacts"),
        blocked(creature("1/1", subtypes=["Goblin"]), "1/1 protection from goblins"),
        *(blocked(f"1/1 {colors}", "1/1 protection from multicolored") for colors in ("red", "red, green")),
        *(blocked("1/1", f"1/1 protection from {quality}") for quality in ("creatures", "everything")),
    ]
    yield Topic("protection prevents damage", "702.16e", boards)
    boards = [
        *either_side("1/2 wither", "2/2"),
        *either_side("1/2 wither, first strike", "2/2"),
        *either_side("1/2 infect, first strike", "2/2"),
        *either_side("1/1 wither", creature("0/2", damage=1)),
        *either_side("1/1 wither", "0/1"),
        blocked("1/2", ["1/2 wither", "1/2"]),
        blocked("3/3 trample", "1/1 wither, first strike"),
        blocked("1/3 lifelink", "2/1 wither, first strike"),
        board("1/1 wither"),
    ]
    yield Topic("wither", "702.80a", boards)


def _poison_and_losing() -> Iterator[Topic]:
    boards = [board("2/2 infect"), blocked("3/3 infect, trample", "0/1"), *either_side("1/1 infect", "0/1")]
    yield Topic("infect", "702.90b", [*boards, board(["1/1 infect", "2/2"])])
    boards = [
        *(board(attacker) for attacker in ("3/3 toxic 2", "1/1 toxic 2", "0/1 toxic 1", "3/3 toxic 1, toxic 1")),
        *(board(f"1/1 toxic 2, {ability}") for ability in ("toxic 1", "infect", "double strike")),
        *either_side("1/1 toxic 1", "0/2"),
        blocked("3/3 toxic 1, trample", "0/1"),
    ]
    yield Topic("toxic", "702.164c", boards)
    boards = [board("2/2 infect", defendingPlayer={"poison": poison}) for poison in (7, 8, 9)]
    boards.append(board("1/1 toxic 1", defendingPlayer={"poison": 9}))
    boards.append(board("1/1 infect, double strike", defendingPlayer={"poison": 9}))
    boards.append(board("2/2 infect", life=1))
    yield Topic("a player is poisoned", "704.5c", boards)
    second_blocked = {"b1": "a2"}
    boards = [
        *(board("2/2", life=life) for life in (3, 2, 1)),
        board("2/2 double strike", life=2),
        board(["2/2", "1/1"], "1/1", blocks=second_blocked, life=2),
        board(["2/2", "0/1"], "1/1 lifelink", blocks=second_blocked, life=2),
        board(["2/2", "0/1"], "1/1 lifelink", blocks=second_blocked, life=1),
        board(["2/2 first strike", "0/1"], "1/1 lifelink", blocks=second_blocked, life=2),
        board(["2/2", "0/1"], "1/1 lifelink, first strike", blocks=second_blocked, life=2),
    ]
    yield Topic("a player loses", "704.5a", boards)


def _triggers() -> Iterator[Topic]:
    boards = [
        blocked("0/1 flanking", "2/1"),
        blocked("0/1 flanking", "2/1 first strike"),
        blocked("1/2 flanking", "1/2 deathtouch, lifelink"),
        blocked("1/2 flanking", "2/2"),
        blocked("1/2 flanking", "2/2 flanking"),
        blocked("2/2", "1/3 flanking"),
        blocked("2/3 flanking", ["2/2", "2/2"]),
        blocked("1/3 flanking", ["1/2 flanking", "2/2"]),
        blocked("0/1 flanking, flanking", "2/2"),
        blocked("0/1 flanking", "0/1 indestructible"),
        blocked("0/1 flanking", creature("0/2", damage=1)),
        blocked("0/1 red, flanking", "0/1 protection from red"),
        blocked("1/1 flanking", "1/1 bushido 1"),
        blocked("2/2 flanking, trample", "0/1"),
        blocked("2/2 flanking, trample", "0/2"),
        blocked("2/2 flanking", "0/1"),
    ]
    yield Topic("flanking", "702.25a", boards)
    boards = [
        *either_side("1/1 bushido 1", "1/2"),
        *either_side("1/1 bushido 2", "2/3"),
        *either_side("1/1 bushido 1", "2/3"),
        blocked("1/1 bushido 1, bushido 1", "2/3"),
        blocked("2/2 bushido 2", ["2/2", "2/2"]),
        blocked("2/2 bushido 1, trample", "0/1 bushido 1"),
        blocked("1/1 bushido 1, double strike", "0/4"),
        blocked("1/1 bushido 1, double strike", "0/5"),
        board("1/1 bushido 1"),
    ]
    yield Topic("bushido", "702.45a", boards)
    boards = [
        board("1/1 rampage 1"),
        blocked("1/1 rampage 1", "1/2"),
        blocked("1/1 rampage 2", ["1/1", "1/2"]),
        blocked("0/1 rampage 1", ["1/1"] * 3),
        blocked("0/1 rampage 1, rampage 1", ["1/1"] * 2),
        blocked("1/1 rampage 1, flanking, trample", ["0/1", "0/2"]),
        blocked("1/1 rampage 1, double strike", ["0/2", "0/2"]),
    ]
    yield Topic("rampage", "702.23a", boards)
    boards = [
        board("1/1 afflict 2"),
        *either_side("1/1 afflict 2", "0/2"),
        blocked("0/1 afflict 1", ["0/1", "0/1"]),
        blocked("0/1 afflict 1, afflict 1", "0/1"),
        blocked("0/1 afflict 1, lifelink, infect, toxic 1", "0/1"),
        blocked("1/1 afflict 1, double strike", "0/3"),
        blocked("1/1 afflict 2", "1/1 lifelink", life=2),
        blocked("1/1 afflict 2", "1/1 lifelink, first strike", life=2),
        blocked("2/2 afflict 1, trample", "0/1"),
        blocked(attacking("1/1 afflict 1"), "0/2", permanents=planeswalker(2)),
    ]
    yield Topic("afflict", "702.130a", boards)


def _pairs() -> Iterator[Topic]:
    fights = [
        ("2/2 lifelink, deathtouch", "1/3"),
        ("1/1 lifelink, first strike", "1/1"),
        ("1/1 lifelink", "1/1 lifelink"),
        ("2/2 lifelink", "1/3 wither"),
        ("2/2 lifelink", "1/3 deathtouch"),
        ("1/1 lifelink, infect", "0/1 indestructible"),
        ("1/1 lifelink, wither", "0/1 indestructible"),
        ("1/1 lifelink, bushido 1", "0/3"),
        ("1/2 deathtouch", "1/2 deathtouch"),
        ("1/2 deathtouch", "1/2 first strike"),
        ("1/2 deathtouch", "1/2 double strike"),
        ("1/1 deathtouch, double strike", "2/3"),
        ("1/1 deathtouch, first strike", "1/1 indestructible"),
        ("1/1 deathtouch, wither", "0/2 indestructible"),
        ("1/1 deathtouch, wither", "0/1 indestructible"),
        ("1/1 double strike, wither", "0/2 indestructible"),
        ("1/1 double strike, infect", "0/2 indestructible"),
        ("2/2 double strike", "1/4 first strike, wither"),
        ("1/1 double strike, indestructible", "1/2 first strike"),
        ("1/1 first strike, bushido 1", "2/2"),
        ("1/1 wither, infect", "0/2"),
        ("1/1 wither, first strike", "1/3 deathtouch"),
    ]
    boards = [board for one, other in fights for board in either_side(one, other)]
    boards += [
        *(board(f"2/2 {pair}") for pair in ("infect, double strike", "toxic 1, lifelink", "toxic 1, first strike")),
        blocked("1/1 flanking, first strike", "2/2"),
        blocked("1/1 flanking, bushido 1", "2/3"),
        blocked("0/1 rampage 1, bushido 1, deathtouch", ["1/2", "1/2"]),
        blocked("3/3 trample, infect, deathtouch, lifelink", "0/2"),
        blocked("2/2 trample, wither", "0/1 indestructible"),
        blocked("3/3 trample, first strike, deathtouch", ["3/2", "0/2"]),
    ]
    yield Topic("abilities in pairs", "120.4c", boards)


def _tricks() -> Iterator[Topic]:
    removed = [{"target": "b1", "remove": True}]
    boards = [
        blocked("2/2", "2/2", tricks=removed),
        blocked("2/2 trample", "2/2", tricks=removed),
        blocked("2/2 trample", ["0/2", "0/1"], tricks=removed),
        blocked("2/2 menace, rampage 1", ["0/1", "0/3"], tricks=removed),
        blocked("2/2", "2/2 lifelink", tricks=[{"target": "a1", "remove": True}]),
    ]
    yield Topic("a creature leaves combat", "509.1h", boards)
    boards = [
        blocked("3/3 trample", "0/1", tricks=[{"target": "b1", "toughness": 1}]),
        blocked("2/2 trample", "0/2", tricks=[{"target": "b1", "damage": 1}]),
        blocked("1/1", "0/1", tricks=[{"target": "a1", "power": 1, "abilities": ["trample"]}]),
        blocked("1/1", "1/1", tricks=[{"target": "a1", "abilities": ["flying"]}]),
        blocked("1/1", "1/1", tricks=[{"target": "b1", "abilities": ["first strike"]}]),
        blocked("1/1", "1/1 red", tricks=[{"target": "a1", "abilities": ["protection from red"]}]),
    ]
    yield Topic("a change after blocks", "510.1a", boards)
