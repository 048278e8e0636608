"""The rules again, as plainly as possible: try every declaration and every split.

It shares no code with the package, and works on a scenario's JSON with all ids given.
"""

import re
from copy import deepcopy
from itertools import product

COLORS = {"white": "W", "blue": "U", "black": "B", "red": "R", "green": "G"}
PLAYER = "player-1"


def has(creature, phrase):
    return phrase in creature.get("abilities", [])


def numbers(creature, pattern):
    matches = (re.fullmatch(pattern.replace("N", r"(\d+)"), phrase) for phrase in creature.get("abilities", []))
    return [int(match[1]) for match in matches if match]


def protected(creature, source):
    colors = source.get("colors", [])
    qualities = ["everything", "creatures", *(word for word, letter in COLORS.items() if letter in colors)]
    qualities += [f"{name.lower()}s" for name in source.get("types", []) + source.get("subtypes", [])]
    qualities += ["multicolored"] * (len(colors) > 1)
    return any(has(creature, f"protection from {quality}") for quality in qualities)


def may_block(blocker, attacker, lands):
    artifact, colors = "Artifact" in blocker.get("types", []), set(blocker.get("colors", []))
    bars = [
        blocker.get("tapped"),
        has(blocker, "can't block"),
        has(attacker, "can't be blocked"),
        has(attacker, "flying") and not (has(blocker, "flying") or has(blocker, "reach")),
        has(blocker, "can block only creatures with flying") and not has(attacker, "flying"),
        has(attacker, "shadow") != has(blocker, "shadow"),
        has(attacker, "horsemanship") and not has(blocker, "horsemanship"),
        has(attacker, "fear") and not (artifact or "B" in colors),
        has(attacker, "intimidate") and not (artifact or colors & set(attacker.get("colors", []))),
        has(attacker, "skulk") and blocker["power"] > attacker["power"],
        protected(attacker, blocker),
        *(has(attacker, f"{land.lower()}walk") for land in lands),
        *(blocker["power"] <= n for n in numbers(attacker, "can't be blocked by creatures with power N or less")),
        *(blocker["power"] >= n for n in numbers(attacker, "can't be blocked by creatures with power N or greater")),
    ]
    return not any(bars)


def declarations(board):
    ids = [blocker["id"] for blocker in board["blockers"]]
    for picks in product([None, *(attacker["id"] for attacker in board["attackers"])], repeat=len(ids)):
        yield {blocker: attacker for blocker, attacker in zip(ids, picks, strict=True) if attacker}


def legal_blocks(board):
    by_id = {creature["id"]: creature for creature in board["attackers"] + board["blockers"]}
    allowed = []
    for blocks in declarations(board):
        fine = all(may_block(by_id[b], by_id[a], board["defendingPlayer"]["lands"]) for b, a in blocks.items())
        fine &= not (len(blocks) == 1 and has(by_id[next(iter(blocks))], "can't block alone"))
        met = sum(by_id[blocker]["abilities"].count("blocks each combat if able") for blocker in blocks)
        for attacker in board["attackers"]:
            size = list(blocks.values()).count(attacker["id"])
            fine &= not (size == 1 and has(attacker, "menace"))
            fine &= not (size in (1, 2) and has(attacker, "can't be blocked except by three or more creatures"))
            fine &= not (size > 1 and has(attacker, "can't be blocked by more than one creature"))
            met += size * attacker["abilities"].count("all creatures able to block this creature do so")
            met += (size > 0) * attacker["abilities"].count("must be blocked if able")
        if fine:
            allowed.append((met, blocks))
    most = max(met for met, _ in allowed)
    return [blocks for met, blocks in allowed if met == most]


def shares(total, ids):
    for amounts in product(range(total + 1), repeat=max(len(ids) - 1, 0)):
        if sum(amounts) <= total:
            yield dict(zip(ids, (*amounts, total - sum(amounts)), strict=False))


class Game:
    def __init__(self, board, blocks):
        self.board, self.blocks = board, blocks
        self.alive = {each["id"]: {"damage": 0} | each for each in board["attackers"] + board["blockers"]}
        self.life, self.poison = board["defendingPlayer"]["life"], board["defendingPlayer"]["poison"]
        self.counters = {each["id"]: each["counters"] for each in board["permanents"]}
        for id in set(blocks.values()):
            attacker, gang = self.alive[id], self.gang(id)
            for blocker in (self.alive[each] for each in gang):
                flanking = 0 if has(blocker, "flanking") else attacker["abilities"].count("flanking")
                self.pump(blocker, sum(numbers(blocker, "bushido N")) - flanking)
            self.pump(attacker, sum(numbers(attacker, "bushido N") + numbers(attacker, "rampage N") * (len(gang) - 1)))
            self.life -= sum(numbers(attacker, "afflict N"))
        self.bury()

    def pump(self, creature, bonus):
        creature["power"] += bonus
        creature["toughness"] += bonus

    def gang(self, attacker):
        return [id for id in self.alive if self.blocks.get(id) == attacker]

    def bury(self):
        for id, each in list(self.alive.items()):
            destroyed = each["damage"] >= each["toughness"] or each.pop("touched", False)
            if each["toughness"] <= 0 or (destroyed and not has(each, "indestructible")):
                del self.alive[id]

    def over(self):
        return self.life <= 0 or self.poison >= 10

    def power(self, id, first):
        creature = self.alive[id]
        strikes = has(creature, "double strike") or has(creature, "first strike") == first
        return max(creature["power"], 0) if strikes else 0

    def splits(self, id, first):
        """One attacker's splits, leaving the covering of a planeswalker's loyalty to `all_splits`."""
        attacker, gang = self.alive[id], self.gang(id)
        target, overruns = attacker.get("attacking", PLAYER), has(attacker, "trample over planeswalkers")
        beyond = []
        if id not in self.blocks.values() or has(attacker, "trample") or overruns:
            beyond = [target] * (self.counters.get(target) != 0) + [PLAYER] * (overruns and target == "pw")
        for split in shares(self.power(id, first), gang + beyond):
            fine = True
            for place, blocker in enumerate(gang):
                lethal = self.alive[blocker]["toughness"] - self.alive[blocker]["damage"]
                lethal = min(lethal, 1) if has(attacker, "deathtouch") else lethal
                later = beyond + (gang[place + 1 :] if self.board["rules"] == "ordered" else [])
                fine &= split[blocker] >= lethal or not any(split[each] for each in later)
            if fine:
                yield split

    def all_splits(self, first):
        attackers = [each["id"] for each in self.board["attackers"] if each["id"] in self.alive]
        for picks in product(*(self.splits(id, first) for id in attackers)):
            splits = dict(zip(attackers, picks, strict=True))
            past = any(splits[id].get(PLAYER) for id in attackers if self.alive[id].get("attacking") == "pw")
            if not past or sum(split.get("pw", 0) for split in picks) >= self.counters["pw"]:
                yield splits

    def after(self, splits, first):
        game = deepcopy(self, {id(self.board): self.board})
        hits = [(source, target, amount) for source in splits for target, amount in splits[source].items()]
        hits += [(b, a, self.power(b, first)) for b, a in self.blocks.items() if a in self.alive and b in self.alive]
        for source, target, amount in ((self.alive[source], target, amount) for source, target, amount in hits):
            if not amount or (target in self.alive and protected(self.alive[target], source)):
                continue
            game.life += amount * (has(source, "lifelink") and source["id"] in self.blocks)
            if target == PLAYER:
                game.life -= amount * (not has(source, "infect"))
                game.poison += amount * has(source, "infect") + sum(numbers(source, "toxic N"))
            elif target in self.counters:
                game.counters[target] = max(game.counters[target] - amount, 0)
            else:
                if has(source, "wither") or has(source, "infect"):
                    game.pump(game.alive[target], -amount)
                else:
                    game.alive[target]["damage"] += amount
                if has(source, "deathtouch"):
                    game.alive[target]["touched"] = True
        game.bury()
        return game

    def score(self, steps=(True, False)):
        """The defender's score when the attacker splits as well as it can."""
        if steps and not self.over():
            games = [self.after(splits, steps[0]) for splits in self.all_splits(steps[0])]
            wins = [game for game in games if steps[0] and game.over()]  # a first-strike win is always taken
            return min(game.score(steps[1:]) for game in wins or games)
        lost = [
            sum(each.get("value", each["power"] + each["toughness"]) for each in side if each["id"] not in self.alive)
            for side in (self.board["attackers"], self.board["blockers"])
        ]
        worn = sum(each["counters"] - self.counters[each["id"]] for each in self.board["permanents"])
        return not self.over(), lost[0] - lost[1] - worn, self.life, -self.poison
