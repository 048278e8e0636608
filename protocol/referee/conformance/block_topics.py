"""Boards on which declaring blockers goes wrong: at a boundary, or where two abilities meet."""

from collections.abc import Iterator

from protocol.referee.conformance.topics import Topic, against, attacking, battle, board, creature, planeswalker

MUST_BE_BLOCKED = "must be blocked if able"
LURE = "all creatures able to block this creature do so"
MUST_BLOCK = "blocks each combat if able"
NOT_ALONE = "can't block alone"
ONLY_FLYERS = "can block only creatures with flying"
ONE_AT_MOST = "can't be blocked by more than one creature"
THREE_OR_MORE = "can't be blocked except by three or more creatures"


def block_topics() -> Iterator[Topic]:
    yield from _who_may_block()
    yield from _evasion()
    yield from _protection()
    yield from _restrictions()
    yield from _numbers_of_blockers()
    yield from _requirements()


def _who_may_block() -> Iterator[Topic]:
    yield Topic("one attacker for each blocker", "509.1a", [board(["1/1", "1/1"], "1/3")], stray_answers=True)
    boards = [
        *against("1/1", "1/1 tapped", "0/1", "-1/1", creature("1/2", damage=1)),
        board("1/1 tapped", "1/1"),
        board(attacking("1/1"), "1/1", permanents=planeswalker(2)),
        board(attacking("1/1"), "1/1", permanents=battle(2)),
    ]
    yield Topic("who may block", "509.1a", boards)
    yield Topic("defender", "702.3b", against("1/1", "0/2 defender"))
    yield Topic("vigilance", "702.20b", against("1/1 vigilance", "1/1"))
    yield Topic("haste", "702.10b", against("1/1 haste", "1/1"))


def _evasion() -> Iterator[Topic]:
    boards = [*against("1/1 flying", "1/1", "1/1 flying", "1/1 horsemanship"), board("1/1", "1/1 flying")]
    yield Topic("flying", "702.9b", [*boards, board("1/1 flying", ["1/1", "1/1 flying", "1/1"])])
    yield Topic(
        "reach", "702.17b", [board("1/1 flying", "1/1 reach"), board("1/1", "1/1 reach"), board("1/1 reach", "1/1")]
    )
    blockers = ("1/1", "1/1 red", "1/1 black", "1/1 white, black", "1/1 artifact", "1/1 red, artifact", "1/1 red, fear")
    yield Topic("fear", "702.36b", [*against("1/1 red, fear", *blockers), board("1/1", "1/1 fear")])
    boards = [
        *against("1/1 red, intimidate", "1/1", "1/1 red", "1/1 black", "1/1 white, red", "1/1 artifact"),
        *against("1/1 red, green, intimidate", "1/1 red", "1/1 green", "1/1 blue"),
        *against("1/1 intimidate", "1/1", "1/1 red", "1/1 artifact"),
    ]
    yield Topic("intimidate", "702.13b", boards)
    boards = [*against("1/1 shadow", "1/1", "1/1 shadow", "1/1 reach"), board("1/1", "1/1 shadow")]
    yield Topic("shadow", "702.28b", boards)
    boards = against("1/1 horsemanship", "1/1", "1/1 horsemanship", "1/1 flying", "1/1 reach")
    yield Topic("horsemanship", "702.31b", [*boards, board("1/1", "1/1 horsemanship")])
    boards = [
        *against("2/4 skulk", "1/5", "2/1", "3/1", "2/2 bushido 1"),
        *against("-1/1 skulk", "-1/1", "0/1"),
        board("2/2 skulk", ["2/1", "2/1"]),
        board("2/2", "1/1 skulk"),
    ]
    yield Topic("skulk", "702.118b", boards)
    lands = ("Plains", "Island", "Swamp", "Mountain", "Forest")
    for land in lands:
        walk, others = f"{land.lower()}walk", [other for other in lands if other != land]
        boards = [board(f"1/1 {walk}", "1/1", defendingPlayer={"lands": owned}) for owned in ([land], others)]
        yield Topic(walk, "702.14c", boards)
    boards = [
        board("1/1 islandwalk", "1/1 islandwalk", defendingPlayer={"lands": ["Island"]}),
        board("1/1 swampwalk, forestwalk", "1/1", defendingPlayer={"lands": ["Island", "Forest"]}),
        board("1/1 islandwalk", "1/1"),
    ]
    yield Topic("landwalk", "702.14d", boards)
    boards = [
        *against("1/1 flying, shadow", "1/1 flying", "1/1 shadow", "1/1 reach, shadow"),
        *against("1/1 flying, fear", "1/1 black", "1/1 reach", "1/1 black, reach"),
        board("1/1 flying", "1/1 flying, shadow"),
        board("1/1 fear, protection from black", "1/1 black"),
        board("1/1 intimidate, protection from artifacts", "1/1 artifact"),
    ]
    yield Topic("evasion adds up", "509.1b", boards)


def _protection() -> Iterator[Topic]:
    goblin, elf = creature("1/1", subtypes=["Goblin"]), creature("1/1", subtypes=["Elf"])
    blockers = {
        "white": ["1/1 white"],
        "blue": ["1/1 blue", "1/1 black"],
        "black": ["1/1 black", "1/1 blue"],
        "red": ["1/1 red", "1/1 green", "1/1", "1/1 white, red", "1/1 red, green"],
        "green": ["1/1 green"],
        "multicolored": ["1/1", "1/1 red", "1/1 red, green", "1/1 white, red, green"],
        "artifacts": ["1/1 red, artifact", "1/1"],
        "creatures": ["1/1"],
        "everything": ["1/1", "1/1 red"],
    }
    for quality, tried in blockers.items():
        yield Topic(f"protection from {quality}", "702.16f", against(f"1/1 protection from {quality}", *tried))
    boards = against("1/1 protection from goblins", goblin, elf, creature("1/1", subtypes=["Elf", "Goblin"]))
    yield Topic("protection from goblins", "702.16f", boards)
    boards = against("1/1 protection from white, protection from red", "1/1 white", "1/1 red")
    yield Topic("two protections", "702.16f", boards)
    yield Topic("changeling", "702.73a", against("1/1 protection from goblins", "1/1 changeling"))
    yield Topic("devoid", "702.114a", against("1/1 protection from red", "1/1 red, devoid"))


def _restrictions() -> Iterator[Topic]:
    yield Topic("can't block", "509.1b", [board("1/1", "1/1 can't block"), board("1/1 can't block", "1/1")])
    boards = [*against("1/1 can't be blocked", "1/1", "1/1 can't be blocked"), board("1/1", "1/1 can't be blocked")]
    yield Topic("can't be blocked", "509.1b", boards)
    boards = [
        *(board(attacker, f"1/1 flying, {ONLY_FLYERS}") for attacker in ("1/1", "1/1 flying", "1/1 reach")),
        board("1/1 flying", f"1/1 {ONLY_FLYERS}"),
    ]
    yield Topic(ONLY_FLYERS, "509.1b", boards)
    for side in ("less", "greater"):
        phrase = f"can't be blocked by creatures with power 2 or {side}"
        yield Topic(phrase, "509.1b", against(f"4/4 {phrase}", "-1/2", "1/3", "2/1", "2/3", "3/1"))
    wall = creature("0/1", subtypes=["Wall"])
    for phrase in ("can't be blocked by walls", "can't be blocked except by walls"):
        yield Topic(phrase, "509.1b", against(f"1/1 {phrase}", wall, "0/1"))


def _numbers_of_blockers() -> Iterator[Topic]:
    boards = [
        board("1/1 menace", "1/1"),
        board("1/1 menace", ["1/1"] * 3),
        board(["1/1 menace", "1/1"], ["1/1"] * 2),
        board(["1/1", "1/1 menace"], "1/1"),
        board("1/1 menace, flying", ["1/1 reach", "1/1"]),
        board("1/1", "1/1 menace"),
    ]
    yield Topic("menace", "702.111b", boards)
    yield Topic("one blocker twice is not two", "702.111b", [board("1/1 menace", "1/1")], stray_answers=True)
    boards = [board(f"1/1 {THREE_OR_MORE}", ["1/1"] * 4), board(f"1/1 menace, {THREE_OR_MORE}", ["1/1"] * 3)]
    yield Topic(THREE_OR_MORE, "509.1b", boards)
    boards = [board([f"1/1 {ONE_AT_MOST}", "1/1"], ["1/1"] * 2), board(f"1/1 menace, {ONE_AT_MOST}", ["1/1"] * 2)]
    yield Topic(ONE_AT_MOST, "509.1b", boards)
    boards = [
        board("1/1", f"1/1 {NOT_ALONE}"),
        board(["1/1", "1/1"], [f"1/1 {NOT_ALONE}", "1/1"]),
        board("1/1", [f"1/1 {NOT_ALONE}"] * 2),
    ]
    yield Topic(NOT_ALONE, "509.1b", boards)


def _requirements() -> Iterator[Topic]:
    needy, lure, eager = f"1/1 {MUST_BE_BLOCKED}", f"1/1 {LURE}", f"1/1 {MUST_BLOCK}"
    boards = [
        board(needy, ["1/1"] * 2),
        board([needy, "1/1"], "1/1"),
        *against(needy, "1/1 tapped", "1/1 can't block"),
        *against(f"{needy}, flying", "1/1", "1/1 reach"),
        board(attacking(needy), "1/1", permanents=planeswalker(2)),
    ]
    yield Topic(MUST_BE_BLOCKED, "509.1c", boards)
    boards = [
        board([lure, "1/1"], ["1/1"] * 2),
        board(lure, ["1/1", "1/1 tapped"]),
        board([f"{lure}, flying", "1/1"], ["1/1 reach", "1/1"]),
    ]
    yield Topic(LURE, "509.1c", boards)
    boards = [
        board(["1/1", "1/1"], eager),
        board("1/1", [eager, eager]),
        board("1/1", [eager, "1/1"]),
        board(["1/1 flying", "1/1"], eager),
        board("1/1 flying", eager),
        *against("1/1", f"{eager}, tapped", f"{eager}, can't block"),
    ]
    yield Topic(MUST_BLOCK, "509.1c", boards)
    boards = [
        *(board(f"{attacker}, menace", blockers) for attacker in (needy, lure) for blockers in (["1/1"], ["1/1"] * 2)),
        board(f"{needy}, menace", ["1/1", "1/1 tapped"]),
        board(f"{needy}, menace, flying", ["1/1 reach", "1/1"]),
        board([f"{needy}, menace", "1/1"], ["1/1"] * 2),
        board([f"{lure}, menace", "1/1"], "1/1"),
        board(f"{lure}, menace", ["1/1"] * 3),
        board(attacking(f"{needy}, menace"), ["1/1"] * 2, permanents=planeswalker(2)),
        board("1/1 menace", eager),
        board("1/1 menace", [eager, "1/1"]),
        board(["1/1 menace", "1/1"], eager),
    ]
    yield Topic("a requirement with menace", "509.1c", boards)
    boards = [
        board(f"{lure}, {ONE_AT_MOST}", ["1/1"] * 2),
        board(f"1/1 {ONE_AT_MOST}", [eager, "1/1"]),
        board(f"1/1 {ONE_AT_MOST}", [eager, eager]),
        board(f"{needy}, {THREE_OR_MORE}", ["1/1"] * 2),
        board(f"{needy}, {THREE_OR_MORE}", ["1/1"] * 3),
        board(f"{needy}, menace, {ONE_AT_MOST}", ["1/1"] * 2),
        board("1/1", f"{eager}, {NOT_ALONE}"),
        board("1/1", [f"{eager}, {NOT_ALONE}", "1/1"]),
        board(needy, f"1/1 {NOT_ALONE}"),
        board([f"{needy}, flying", "1/1"], [f"1/1 reach, {NOT_ALONE}", "1/1"]),
    ]
    yield Topic("a requirement with a restriction", "509.1c", boards)
    boards = [
        board([needy, needy], "1/1"),
        board([needy, needy], ["1/1"] * 3),
        board([needy, f"{needy}, flying"], ["1/1 reach", "1/1"]),
        board([f"{needy}, menace", needy], ["1/1"] * 2),
        board([lure, lure], ["1/1"] * 2),
        board([lure, needy], ["1/1"] * 2),
        board([f"{lure}, menace", needy], ["1/1"] * 2),
        board([f"{lure}, {MUST_BE_BLOCKED}", lure], "1/1"),
        board([needy, "1/1"], [eager, "1/1"]),
        board([lure, "1/1"], eager),
    ]
    yield Topic("requirements that compete", "509.1c", boards)
