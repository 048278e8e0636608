"""Seeded random boards over the whole ability list, as scenario JSON."""

from hypothesis import strategies

BLOCKING = (
    "flying; reach; menace; menace; fear; intimidate; shadow; horsemanship; skulk; islandwalk; swampwalk; "
    "protection from multicolored; protection from goblins; protection from everything; can't block; "
    "can't be blocked; can't block alone; can't block alone; can block only creatures with flying; "
    "can't be blocked by more than one creature; can't be blocked except by three or more creatures; "
    "can't be blocked by creatures with power 1 or less; can't be blocked by creatures with power 3 or greater; "
    "defender; vigilance; haste"
).split("; ")
REQUIREMENTS = (
    "must be blocked if able; all creatures able to block this creature do so; blocks each combat if able; "
    "menace; can't block alone; can't be blocked by more than one creature; flying; reach; "
    "can't be blocked except by three or more creatures"
).split("; ")
DAMAGE = (
    "first strike; first strike; double strike; double strike; trample; trample; trample over planeswalkers; "
    "deathtouch; lifelink; lifelink; indestructible; infect; wither; toxic 2; flanking; bushido 1; rampage 1; "
    "afflict 2; protection from red; protection from artifacts"
).split("; ")
EVERYTHING = [*BLOCKING, *REQUIREMENTS[:3] * 2, *DAMAGE * 3]


def random_board(random, attackers, blockers, phrases=EVERYTHING):
    permanents = [{"id": "pw", "kind": "planeswalker", "counters": random.randint(1, 4)}] * (random.random() < 0.35)
    permanents += [{"id": "siege", "kind": "battle", "counters": random.randint(1, 4)}] * (random.random() < 0.1)

    def creature(id):
        toughness = random.randint(1, 4)
        fields = {
            "id": id,
            "power": random.choice([-2, 0, *[1, 2, 2, 3, 3, 4, 5] * 2]),
            "toughness": toughness,
            "abilities": random.sample(phrases, random.randint(0, 3)),
            "colors": random.sample("RBG", random.randint(0, 2)),
            "types": ["Artifact"] * (random.random() < 0.2),
            "subtypes": ["Goblin"] * (random.random() < 0.3),
            "damage": random.randrange(toughness) * (random.random() < 0.15),
            "tapped": random.random() < 0.05,
        }
        if random.random() < 0.1:
            fields["value"] = random.randint(-2, 12)
        if id.startswith("a") and permanents and random.random() < 0.6:
            fields["attacking"] = random.choice(permanents)["id"]
        return fields

    def side(letter, size):
        creatures = []
        for number in range(1, size + 1):
            twin = creatures and random.random() < 0.15
            creatures.append((random.choice(creatures) if twin else creature(letter)) | {"id": f"{letter}{number}"})
        return creatures

    return {
        "attackers": side("a", attackers),
        "blockers": side("b", blockers),
        "defendingPlayer": {
            "life": random.choice([1, 2, 3, 4, 6, 8, 20]),
            "poison": random.choice([0, 0, 6, 8]),
            "lands": random.sample(["Island", "Swamp"], random.randint(0, 1)),
        },
        "permanents": permanents,
        "rules": random.choice(["current", "current", "ordered"]),
    }


def boards(attackers=3, blockers=3, phrases=EVERYTHING):
    sizes = strategies.sampled_from(range(attackers, 0, -1)), strategies.sampled_from(range(blockers, -1, -1))
    return strategies.builds(random_board, strategies.randoms(use_true_random=True), *sizes, strategies.just(phrases))


TEXTS = (
    "Other creatures you control get +1/+1.",
    "Other Goblins you control have first strike.",
    "Attacking creatures you control get +1/+0.",
    "This creature gets +1/+1 as long as you control an Island.",
    "This creature gets +1/+0 for each other creature you control.",
    "This creature has deathtouch as long as it's attacking.",
    "This creature has first strike as long as it's blocking.",
    "Whenever this creature attacks, it gets +2/+0 until end of turn.",
    "Whenever this creature attacks, target creature can't block this turn.",
    "Whenever this creature attacks, you may pay 1 life. If you do, it gains trample until end of turn.",
    "Whenever this creature blocks, it deals 1 damage to target attacking creature.",
    "Whenever this creature becomes blocked, you gain 2 life.",
    "Whenever this creature deals combat damage to a player, draw a card.",
    "Whenever you draw your second card each turn, each opponent loses 2 life.",
    "Whenever you gain life, put a +1/+1 counter on this creature.",
    "Whenever another creature dies, each opponent loses 1 life.",
    "When this creature dies, target creature gets -1/-1 until end of turn.",
    "When this creature enters, you gain 3 life.",
    "Prevent all combat damage that would be dealt to this creature.",
    "This creature can block an additional creature each combat.",
    "This creature assigns combat damage equal to its toughness rather than its power.",
    "At end of combat, sacrifice this creature.",
    "Exalted",
    "Persist",
)
ATTACHMENTS = ("Enchanted creature gets +1/+2 and has lifelink.", "Enchanted creature can't block.")


def board_with_text(random, attackers, blockers):
    board = random_board(random, attackers, blockers, DAMAGE)
    creatures = board["attackers"] + board["blockers"]
    for creature in random.sample(creatures, min(random.randint(1, 2), len(creatures))):
        creature["text"] = random.choice(TEXTS)
    random.choice(creatures)["counters"] = random.choice([{}, {}, {"+1/+1": 1}, {"shield": 1}, {"trample": 1}])
    aura = {"types": ["Enchantment"], "subtypes": ["Aura"], "text": random.choice(ATTACHMENTS)}
    others = [aura | {"attachedTo": random.choice(creatures)["id"]}, {"power": 1, "toughness": 1, "text": TEXTS[0]}]
    board.setdefault(random.choice(["attackingPlayer", "defendingPlayer"]), {})["others"] = random.sample(others, 1)
    return board


def boards_with_text(attackers, blockers):
    sizes = strategies.integers(1, attackers), strategies.integers(1, blockers)
    return strategies.builds(board_with_text, strategies.randoms(use_true_random=True), *sizes)


KEYWORD_PERCENTAGES = {
    "flying": 17,
    "trample": 15,
    "menace": 8,
    "first strike": 7,
    "deathtouch": 7,
    "lifelink": 6,
    "reach": 6,
    "double strike": 2,
    "indestructible": 1,
}


def limited_board(random, size):
    """A board such as a game of Limited reaches, where not blocking would lose."""

    def creature():
        [base] = random.choices(range(1, 7), (16, 27, 26, 16, 9, 6))
        return {
            "power": base + random.choice((-1, 0, 0, 1)),
            "toughness": max(base + random.choice((-1, 0, 0, 1)), 1),
            "abilities": [word for word, percent in KEYWORD_PERCENTAGES.items() if random.random() * 100 < percent],
        }

    attackers, blockers = ([creature() for _ in range(size)] for _ in range(2))
    life = round(sum(each["power"] for each in attackers) * random.uniform(0.2, 0.9))
    return {"attackers": attackers, "blockers": blockers, "defendingPlayer": {"life": max(life, 1)}}
