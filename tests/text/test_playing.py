"""Invented cards, played from their text. Each case is a board in brief, and what its combat comes to."""

import re
from pathlib import Path

import pytest

from protocol import Scenario
from protocol.errors import BadInput, Unsettled
from protocol.text import read_spell, read_text
from protocol.text.abilities import Line


def card(words):
    """ "2/2 Wolf: text", or "Aura on a1: text"."""
    head, _, text = words.partition(": ")
    fields = {"text": text} if text else {}
    if size := re.match(r"(\d+)/(\d+)", head):
        fields |= {"power": int(size[1]), "toughness": int(size[2])}
    else:
        fields |= {"types": ["Enchantment"]}
    if host := re.search(r" on (\w+)", head):
        fields |= {"attachedTo": host[1]}
    return fields | {"subtypes": re.findall("[A-Z][a-z]+", head)}


def play(attackers, blockers=(), *, ours=(), theirs=(), **plays):
    """Unless told otherwise, each blocker blocks the attacker opposite."""
    plays.setdefault("blocks", {f"b{n}": f"a{n}" for n in range(1, min(len(attackers), len(blockers)) + 1)})
    board = {
        "attackers": [*map(card, attackers)],
        "blockers": [*map(card, blockers)],
        "attackingPlayer": {"others": [card(it) | {"id": f"x{n}"} for n, it in enumerate(ours, 1)]},
        "defendingPlayer": {"others": [card(it) | {"id": f"y{n}"} for n, it in enumerate(theirs, 1)]},
    }
    outcome = Scenario.read(board | plays).resolve()
    return " ".join(sorted(outcome.dead)), outcome.life["player-0"], outcome.life["player-1"]


def cast(text, *targets, by="player-0"):
    return [{"text": text, "by": by, "targets": [*targets]}]


def case(expected, *board, **more):
    return pytest.param(board, more, expected, id=str((*board, *more.values()))[:90])


def check(board, more, expected):
    if expected == UNSETTLED:
        with pytest.raises(Unsettled):
            play(*board, **more)
    else:
        assert play(*board, **more) == expected


UNSETTLED = "unsettled"
CHARGED = "Whenever this attacks, you may pay {E}{E}. If you do, it gets +2/+0 until end of turn."
WATCHER = "Whenever you draw a card, each opponent loses 1 life."
DRAWS = "Whenever this attacks, draw a card."
MUSTERS = "At the beginning of combat on your turn, create a 2/1 red Imp creature token"
TOLL = "Whenever an Imp attacks, you gain 5 life."
WOLF_LORD = "Wolves you control get +1/+1."
ALL_WOLVES = "Creatures you control are Wolves in addition to their other types."
ALL_ARTIFACTS = "Creatures you control are artifacts in addition to their other types."
ARTIFACT_WOLVES = "Artifacts you control are Wolves in addition to their other types."

# fmt: off
CASES = [
    # Keywords that stand for their reminder text
    case(("", 20, 16), ["2/2: Exalted"], ours=["1/1: Exalted"]),
    case(("", 20, 16), ["2/2: Exalted", "2/2"]),
    case(("", 20, 15), ["2/2: Battle cry", "2/2"]),
    case(("", 20, 15), ["3/3: Mentor", "1/1"]),
    case(("", 20, 15), ["3/3", "1/1: Training"]),
    case(("", 20, 17), ["1/1: Mobilize 2"]),
    case(("", 20, 17), ["1/1: Frenzy 2"]),
    case(("", 20, 15), ["1/1: Enlist"], ours=["4/4"]),
    case(("", 20, 16), ["1/1: Double strike, renown 2"]),
    case(("a1", 20, 18), ["2/2: Decayed"]),
    case(("b1", 20, 20), ["2/2: Absorb 1"], ["2/2"]),
    case(("", 20, 18), ["1/1: Prowess"], tricks=cast("Draw a card.")),
    case(("a1", 20, 19), ["1/1: Undying"], ["3/3"],
         ours=["1/1: Whenever a creature enters, each opponent loses 1 life."]),
    case(("b1", 20, 20), ["3/3: Provoke"], ["1/1"], choices={"a1": {"accept": True}}),

    # Static abilities
    case(("b1", 20, 19), ["2/2: This creature has trample as long as you control a creature with power 4 or greater."],
         ["1/1"], ours=["3/3", "Aura on x1: Enchanted creature gets +1/+1."]),
    case(("", 20, 17), ["1/1 Cleric: This creature gets +1/+0 for each creature in your party."],
         ours=["1/1 Cleric", "1/1 Wolf: This creature is also a Cleric and Rogue."]),
    case(("a1", 20, 20), ["5/5: Indestructible"], ["1/1"],
         theirs=["Aura on a1: Enchanted creature has base power and toughness 0/1 and loses all abilities."]),
    case(("", 20, 20), ["3/3"], ["0/1: Protection from nontoken creatures"], blocks={"b1": "a1"}),
    case(("b1", 20, 20), ["3/3: Damage can't be prevented."], ["0/1: Protection from creatures"]),

    case(("", 20, 19), ["1/1: As long as you control a Wall, Wolves glimmer."]),
    case(UNSETTLED, ["1/1 Wall: As long as you control a Wall, Wolves glimmer."]),

    # Replacement effects
    case(("", 20, 17), ["3/3"], ["0/1: If damage would be dealt to this creature, prevent that damage and "
                                 "you lose that much life."]),
    case(("", 20, 20), ["3/3: If a creature dealt damage by this creature this turn would die, exile it instead."],
         ["1/1: When this creature dies, you gain 5 life."]),

    # Triggers
    case(("a1", 20, 20), ["1/5"],
         ["0/5: Whenever this creature blocks a creature, destroy that creature at end of combat."]),
    case(("", 22, 19), ["1/1: Whenever this creature attacks, you gain 2 life, then draw a card."]),
    case(("a1", 20, 18), ["1/1: When this creature dies, you may exile it. If you do, each opponent loses 2 life."],
         ["3/3"]),
    case(("", 20, 17), ["1/1 Wolf: Whenever this creature attacks, rally 2. (Wolves you control get +2/+0.)"]),
    case(("", 20, 18), ["1/1: Whenever this creature attacks, bolster 1."], ours=["3/3"]),
    case(("x1", 20, 16), ["1/1: Whenever this creature attacks, you may sacrifice another creature. "
                          "If you do, it gets +3/+0."], ours=["1/1"], choices={"a1": {"accept": True}}),

    case(("", 20, 16), ["1/1: Whenever this attacks, amass Imps 2.", "1/1 Army"]),
    case(("a1", 21, 20), ["1/1: When this dies, incubate 2."], ["3/3"],
         ours=["1/1: Whenever an artifact enters, you gain 1 life."]),

    case(("", 20, 19), [f"1/1: {CHARGED}"]),
    case(("", 20, 17), [f"1/1: {CHARGED}"], choices={"a1": {"met": True}}),
    case(("", 20, 16), [f"1/1: {CHARGED}"] * 2, ours=["1/1: At the beginning of each combat, you get {E}{E}{E}."]),

    # Graveyards start empty
    case(("", 20, 19), ["1/1: Whenever this creature attacks, exile target card from a graveyard. You gain 2 life."]),
    case(("a1", 20, 20), ["1/1: Whenever this attacks, sacrifice it unless you exile a card from your graveyard."]),
    case(("", 20, 17), ["1/1: This creature gets +2/+0 as long as there are two or more card types among cards in "
                        "your graveyard."], choices={"a1": {"met": True}}),

    case(("", 20, 19), ["1/1: This creature gets +2/+0 as long as you haven't cast a spell this turn."],
         choices={"a1": {"met": True}}, tricks=cast("Scry 1.")),

    # Instants
    case(("", 20, 15), ["1/1 Wolf"], tricks=cast("Target creature gets +2/+2 until end of turn. "
                                                 "If it's a Wolf, it gets +4/+4 until end of turn instead.", "a1")),
    case(("y1", 20, 19), ["1/1"], theirs=["2/2: Prevent all damage that would be dealt to this creature."],
         tricks=cast("This spell deals 2 damage to any target. The damage can't be prevented.", "y1")),
    case(("", 20, 19), ["1/1"], tricks=cast("Target player looks at the top card of their library.", "player-1")),
    case(("", 18, 19), ["1/1"], theirs=["2/2: Ward—Pay 2 life."], tricks=cast("Tap target creature.", "y1")),

    case(("b1", 20, 20), ["2/2"], ["0/4"], tricks=cast(
        "Target creature gets +2/+0 if it's night. Then it deals damage equal to its power to another target creature.",
        "a1", "b1")),
    case(("", 20, 20), ["2/2"], ["0/2"], theirs=["Aura on b1: Enchant creature"], tricks=cast(
        "Tap target creature. Tap target Aura attached to that creature. "
        "If that creature would die this turn, exile it instead.", "b1", "y1")),
    case(("b1", 20, 20), ["2/2"], ["2/2"],
         tricks=cast("Choose reach or first strike. Creatures you control gain that ability until end of turn.")),

    # What is idle is only that
    case(("", 20, 18), ["1/1: As long as there are no cards in your library, this creature has double strike."],
         choices={"a1": {"met": True}}),
    case(("", 20, 19), ["1/1 Wolf: Whenever this creature attacks, tap target creature an opponent controls. "
                        "You gain 2 life if you control another Wolf."], theirs=["1/1"]),
    case(("", 22, 19), ["1/1: Whenever this attacks, forage.\nWhenever you forage, you gain 2 life."], ours=["Food"]),
    case(UNSETTLED, ["1/1: Whenever this attacks, mill a card.\n"
                     "Whenever one or more cards are put into your graveyard from your library, you gain 2 life."]),
    case(UNSETTLED, ["1/1: Whenever this creature attacks, draw a card, then discard a card. "
                     "If you discarded a land card, put a +1/+1 counter on this creature."]),
    case(UNSETTLED, ["1/1: Whenever this attacks, reveal the top card of your library. "
                     "If it's a land card, put it into your hand and you gain 3 life."]),

    case(("", 20, 17), ["1/1: Surge 2 (Whenever this creature attacks, it gets +2/+0 until end of turn.)"]),
    case(UNSETTLED, ["1/1: Hurt — This creature gets +2/+0. (This applies only while it is damaged.)"]),
    case(UNSETTLED, ["1/1: Creatures with no mana cost phase out."]),
    case(UNSETTLED, ["1/1: At the beginning of each upkeep and each combat, you gain 1 life."]),
    case(("", 21, 19), ["1/1: Whenever this attacks, scry 1.\nWhenever you cycle a card or scry, you gain 1 life."]),
    case(("", 20, 17), ["1/1: Whenever this attacks, create a 2/2 Wolf creature token that's tapped and attacking "
                        "and sacrifice it at the beginning of the next end step."]),

    # What a word reaches
    case(("", 20, 17), ["1/1: Whenever this attacks, you may discard a card. If you do, it gets +2/+0."]),
    case(("", 20, 17), ["1/1 Wolf: This creature gets +2/+0 as long as a player controls no Wolves."]),
    case(UNSETTLED, ["1/1 Wolf: This creature gets +2/+0 as long as each player controls a Wolf."]),
    case(UNSETTLED, ["1/1: Whenever this attacks, each player may sacrifice a creature."]),
    case(UNSETTLED, ["1/1: Whenever this attacks, draw a card unless an opponent glimmers."]),
    case(("", 22, 15), [f"{n}/1: Whenever this deals 3 or more damage to a player, you gain 2 life." for n in "23"]),
    case(("", 20, 19), ["1/1: Whenever this attacks, you may put a -1/-1 counter on a Wall you control. "
                        "If you do, each opponent loses 2 life."]),
    case(("", 20, 19), ["1/1: Whenever you cast a creature spell with mana value 4 or greater, you draw a card, "
                        "gain 1 life, and scry 1."], tricks=cast("Draw a card.")),
    case(("", 20, 19), ["1/1 Wolf"], theirs=["1/1: Wolf creatures and Bear creatures you control get +1/+1."]),
    case(("", 20, 19), ["1/1"], ours=["Aura on a1: Enchanted creature gets +1/+0 for each other Aura you control."]),
    case(UNSETTLED, ["1/1 Wolf"], ["0/3: Whenever this blocks a creature, if it's a Wolf, you gain 2 life."]),
    case(("", 17, 19), ["1/1: Whenever this creature attacks, sacrifice a Food or lose 3 life."]),
    case(("", 20, 18), ["1/1: This creature gets +1/+0 as long as you have one or fewer cards in hand."],
         choices={"a1": {"met": True}}),

    # What is unread matters only if it comes up
    case(("", 20, 19), ["1/1: When this creature dies, glimmer."]),
    case(UNSETTLED, ["1/1: When this creature dies, glimmer."], ["3/3"]),
    case(("", 20, 19), ["1/1"], ours=["1/1: If you would gain life, glimmer instead."]),
    case(UNSETTLED, ["1/1: Lifelink"], ours=["1/1: If you would gain life, glimmer instead."]),
    case(UNSETTLED, ["1/1"], ours=["1/1: If an opponent would lose life, they glimmer instead."]),
    case(("", 20, 19), ["1/1"], ours=["1/1: Wolves that glimmer get +1/+1."]),
    case(UNSETTLED, ["1/1 Wolf"], ours=["1/1: Wolves that glimmer get +1/+1."]),
    case(("", 20, 19), ["1/1: Whenever this creature attacks, you may glimmer."], choices={"a1": {"accept": False}}),
    case(UNSETTLED, ["1/1: Whenever this creature attacks, you may glimmer."]),
    case(("", 20, 19), ["1/1: Whenever this creature attacks, if the moon is full, draw a card."]),
    case(UNSETTLED, ["1/1: Whenever this creature attacks, if the moon is full, draw a card.", f"1/1: {WATCHER}"]),
    case(("", 20, 19), ["1/1: Whenever this creature attacks, search your library for a land card, "
                        "put it onto the battlefield, then shuffle."]),
    case(UNSETTLED, ["1/1: Whenever this creature attacks, search your library for a land card, put it onto the "
                     "battlefield, then shuffle.\nThis creature gets +1/+0 for each Forest you control."]),
    case(UNSETTLED, ["1/1: Whenever this creature attacks, draw a card. If it's a land, this creature gets +1/+1."]),
    case(("", 20, 19), [f"1/1: {DRAWS}"], ours=["1/1: If you would draw a card, draw three cards instead."]),
    case(UNSETTLED, [f"1/1: {DRAWS}"], ours=[f"1/1: If you would draw a card, draw three cards instead.\n{WATCHER}"]),
    case(UNSETTLED, [f"1/1: {DRAWS}\n{WATCHER}"], theirs=["1/1: Players can't draw more than one card each turn."]),
    case(("", 20, 19), ["1/1"], ours=["Aura on a1: You control enchanted creature."]),
    case(UNSETTLED, ["1/1"], theirs=["Aura on a1: You control enchanted creature."]),

    # What other spells are given
    case(("", 20, 19), ["1/1: Instant spells you cast have storm."]),
    case(UNSETTLED, ["1/1: Instant spells you cast have storm."], tricks=cast("You gain 1 life.")),
    case(("", 21, 19), ["1/1: Creature spells you cast have cascade."], tricks=cast("You gain 1 life.")),
    case(UNSETTLED, ["1/1: As an additional cost to cast spells, players pay 2 life."], tricks=cast("Draw a card.")),
    case(("", 20, 19), ["1/1: As an additional cost to cast red permanent spells, pay 1 life."],
         tricks=cast("Draw a card.")),

    # A card that may have left the graveyard
    case(("a1", 20, 20), ["1/1: Undying"], ["3/3"]),
    case(UNSETTLED, ["1/1: Undying"], ["3/3: Whenever another creature dies, exile it."]),
    case(UNSETTLED, ["1/1: Undying"], ["3/3: Whenever another creature dies, exile all graveyards."]),
    case(UNSETTLED, ["1/1: Undying"],
         ["3/3: Whenever another creature dies, exile target card from an opponent's graveyard."]),

    # Changes of type that depend on each other
    case(("", 20, 18), ["1/1"], ours=[f"Charm: {it}" for it in (ALL_WOLVES, ALL_ARTIFACTS, WOLF_LORD)]),
    case(UNSETTLED, ["1/1"], ours=[f"Charm: {it}" for it in (ARTIFACT_WOLVES, ALL_ARTIFACTS, WOLF_LORD)]),
    case(UNSETTLED, ["1/1"], ours=["Charm: All creatures are red.", "Charm: All creatures are blue."]),

    # Tokens made as combat begins, or as their maker attacks
    case(("", 20, 19), [f"1/1: {MUSTERS}."]),
    case(("", 20, 17), [f"1/1: {MUSTERS} with haste."]),
    case(("", 20, 19), [f"1/1: {MUSTERS} with haste."], theirs=[f"Charm: {TOLL}"]),
    case(("", 20, 22), [f"1/1: {MUSTERS} with haste.\nImps you control attack each combat if able."],
         theirs=[f"Charm: {TOLL}"]),
    case(("", 20, 17), [f"1/1: {MUSTERS} with haste."], theirs=["Charm: Lands your opponents control enter tapped."]),
    case(("", 20, 19), [f"1/1: {MUSTERS} with haste."],
         theirs=["Charm: Creatures and lands your opponents control enter tapped."]),
    case(("a1", 20, 20), ["1/1"], blocks={"token-1": "a1"},
         tricks=[{"text": "Create a 2/2 green Elk creature token.", "by": "player-1", "when": "beforeBlocks"}]),
    case(("", 20, 17), ["1/1: Battle cry\nMobilize 1"]),

    # Enchant and equip say what a card is
    case(("", 20, 17), ["1/1: This creature gets +2/+0 as long as it's enchanted."], ours=["it on a1: Enchant Elf"]),
    case(("", 20, 17), ["1/1: This creature gets +2/+0 as long as it's equipped."], ours=["it on a1: Equip {1}"]),
]
# fmt: on


@pytest.mark.parametrize(("board", "more", "expected"), CASES)
def test_a_combat_plays_from_its_text(board, more, expected):
    check(board, more, expected)


def account_of(*attackers):
    return str(Scenario([*map(card, attackers)], []).resolve())


def test_the_account_says_when_another_order_of_triggers_could_matter():
    doubler, cheerer = "1/1: Whenever this attacks, double its power until end of turn.", "1/1: Battle cry"
    assert "could choose the other order" in account_of(doubler, cheerer)
    assert "could choose the other order" in account_of(cheerer, "1/1: Mobilize 1")
    assert "could choose the other order" not in account_of(cheerer, cheerer, f"1/1: {DRAWS}")


def test_the_account_quotes_a_line_that_asks_about_what_the_board_does_not_show():
    for line in (
        "This gets +1/+1 for each Wall card in your graveyard.",
        "This has flying as long as you're the monarch.",
    ):
        assert f'we assume nothing from before this combat: "{line}"' in account_of(f"1/1: {line}")
    assert "assume" not in account_of("1/1: This gets +1/+1 for each Wall you control.")


def test_the_account_says_when_a_card_lacks_the_counters_that_it_enters_with():
    sprout = card("0/0: This creature enters with two +1/+1 counters on it.")
    assert "the board gives it none" in str(Scenario([sprout], []).resolve())
    assert "the board gives it none" not in str(Scenario([sprout | {"counters": {"+1/+1": 1}}], []).resolve())


def test_the_account_says_when_an_attacker_could_not_have_attacked():
    assert "could not be declared as an attacker" in account_of("1/1: Wolves can't attack.", "1/1 Wolf")
    assert "could not be declared as an attacker" not in account_of("1/1: Wolves can't attack.", "1/1 Elk")


@pytest.mark.parametrize(("level", "life"), [(0, 19), (1, 18), (2, 18), (3, 12), (9, 12)])
def test_a_leveler_is_as_its_counters_say(level, life):
    text = "Level up {1}\nLEVEL 1-2\n2/2\nLEVEL 3+\n4/4\nDouble strike"
    leveler = card(f"1/1: {text}") | {"counters": {"level": level}}
    assert Scenario([leveler], []).resolve().life["player-1"] == life


def test_the_manuals_examples_are_read():
    page = (Path(__file__).parents[2] / "docs" / "card-text.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.+) \| (.+) \|$", page.split("\n## ")[1], re.M)[1:]
    assert len(rows) > 10
    for kind, text in rows:
        [line] = [Line(text, read_spell(text))] if kind == "Instants" else read_text(text)
        assert line.abilities and not line.unread, text


@pytest.mark.parametrize(
    ("limit", "by", "moments"),
    [
        ("during combat", "player-0", "beforeBlocks afterBlocks afterFirstStrike"),
        ("during combat before blockers are declared", "player-0", "beforeBlocks"),
        ("during combat after blockers are declared", "player-1", "afterBlocks afterFirstStrike"),
        ("during the declare blockers step", "player-0", "afterBlocks"),
        ("before the combat damage step", "player-0", "beforeBlocks afterBlocks"),
        ("after combat", "player-0", ""),
        ("during an opponent's turn, before attackers are declared", "player-1", ""),
        ("during combat on your turn before blockers are declared", "player-0", "beforeBlocks"),
        ("during combat on your turn before blockers are declared", "player-1", ""),
        ("during the declare attackers step and only if you've been attacked this step", "player-1", "beforeBlocks"),
        ("during the declare attackers step and only if you've been attacked this step", "player-0", ""),
        ("if you control two or more creatures", "player-0", ""),
        ("if you've cast another spell this turn", "player-0", "beforeBlocks afterBlocks afterFirstStrike"),
    ],
)
def test_an_instant_is_cast_only_when_it_says(limit, by, moments):
    [trick] = cast(f"Cast this spell only {limit}.\nTarget creature gets +1/+0 until end of turn.", "a1", by=by)
    for when in ("beforeBlocks", "afterBlocks", "afterFirstStrike"):
        if when in moments:
            assert play(["1/1: Double strike"], tricks=[trick | {"when": when}])[2] < 18
        else:
            with pytest.raises(BadInput, match="can't be cast now: Cast this spell only"):
                play(["1/1: Double strike"], tricks=[trick | {"when": when}])


@pytest.mark.parametrize("limit", ["during a full moon", "if the moon is full"])
def test_a_limit_on_casting_that_is_unread_gives_no_answer(limit):
    with pytest.raises(Unsettled, match=limit):
        play(["1/1"], tricks=cast(f"Cast this spell only {limit}.\nYou gain 1 life."))


@pytest.mark.parametrize(
    ("attacker", "blocker", "source"),
    [
        ("1/1", "1/1: This creature can't block unless you control a Wall.", "b1"),
        ("1/1: Whenever this attacks, target creature an opponent controls can't block this turn.", "1/1", "a1"),
        ("1/1: This can't be blocked as long as it's attacking alone.", "1/1", "a1"),
    ],
)
def test_a_restriction_that_holds_for_now_is_explained_by_its_line(attacker, blocker, source):
    board = Scenario([card(attacker)], [card(blocker)])
    [violation] = board.check({"b1": "a1"}).violations
    assert violation.message == f'b1 can\'t block a1: {source} says "{board.cards[source].text}"'


SMITES = "This deals 1 damage to each creature without flying. {} dealt damage this way {}."
TOLL = "This can't block unless you pay {2}."
FOLLOWS = "Target creature gets +1/+0 until end of turn if you've cast another spell this turn."
ECHOES = "Whenever you cast a spell, if you've cast another spell this turn, you gain 5 life."
AVENGES = "Whenever a source an opponent controls deals damage to you or a permanent you control, "


@pytest.mark.parametrize(
    ("board", "more", "expected"),
    [
        case(("b1", 20, 20), ["2/2: Kicker {2}, first strike"], ["2/2"]),
        case(("b1", 20, 20), ["2/2: Ward—Pay 2 life, first strike"], ["2/2"]),
        case(("b1", 20, 20), ["2/2: When this enters, scry 1. First strike"], ["2/2"]),
        case(("b1", 20, 20), ["2/2: At the beginning of your upkeep, scry 1. This has first strike."], ["2/2"]),
        case(UNSETTLED, ["1/1: Ward—Pay 21 life."], tricks=cast("Tap target creature.", "a1", by="player-1")),
        case(UNSETTLED, ["1/1: This must be blocked if able."], [f"1/1: {TOLL}"], blocks={}),
        case(("a1 b1", 20, 20), ["1/1"], [f"1/1: {TOLL}"]),
        case(UNSETTLED, ["2/2: Echo {2}, glimmer"]),
        case(("", 20, 18), ["2/2: Morph {2}, Pay 2 life"]),
        case(UNSETTLED, ["1/1"], ours=["Aura on a1: Enchanted creature has shroud. This effect doesn't remove Auras."]),
        case(("", 18, 19), ["1/1"], theirs=[f"Law: {AVENGES}that source's controller loses 2 life."]),
        case(("", 20, 19), ["1/1"], tricks=cast(FOLLOWS, "a1")),
        case(("", 20, 18), ["1/1"], tricks=cast(FOLLOWS, "a1") * 2),
        case(("", 25, 19), [f"1/1: {ECHOES}"], tricks=cast("Scry 1.") * 2),
        case(
            ("", 20, 20),
            ["5/5"],
            tricks=cast(
                "Prevent the next 3 damage that would be dealt to any target this turn. "
                "You gain life equal to the damage prevented this way.",
                "player-1",
                by="player-1",
            )
            + cast("Target player loses 1 life.", "player-1"),
        ),
        case(
            ("a1", 20, 20),
            ["2/2: Flying"],
            ["2/3: Reach"],
            tricks=cast(SMITES.format("If a creature", "would die this turn, exile it instead")),
        ),
        case(("", 20, 18), ["2/2: Flying", "2/2"], tricks=cast(SMITES.format("Each creature", "gets -2/-0"))),
        case(
            UNSETTLED,
            ["2/2"],
            ["1/1"],
            ours=[
                "Aura on a1: Whenever a creature dealt damage by enchanted creature this turn dies, "
                "put a +1/+1 counter on that creature."
            ],
        ),
    ],
)
def test_no_words_are_passed_over_or_taken_for_others(board, more, expected):
    check(board, more, expected)


def test_an_unread_reason_not_to_attack_is_taken_as_unmet():
    assert "could not be declared" not in account_of("1/1: This can't attack if it attacked during your last turn.")


def test_the_account_says_that_an_instant_is_not_kicked():
    tricks = cast("Kicker {1}\nIf this spell was kicked, you gain 2 life.")
    assert "we assume no kicker" in str(Scenario(["1/1"], [], tricks=tricks).resolve())


def test_only_its_controller_activates_an_ability_unless_it_says_otherwise():
    shrinks, tricks = "1/1: {1}: This gets -1/-1 until end of turn.", [{"source": "a1", "by": "player-1"}]
    assert play([f"{shrinks} Any player may activate this ability."], tricks=tricks) == ("a1", 20, 20)
    with pytest.raises(BadInput, match="Only its controller"):
        play([shrinks], tricks=tricks)
