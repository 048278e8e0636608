"""Someone else's rules program, with plausible bugs that can be switched on one at a time.

It shares no code with the package, and judges a vector from its `board`, `step` and `answer`. Each `bug("...")` or
`pick(right, {"...": wrong})` is one planted bug, so its name is all that the test needs to know.
"""

import re
from itertools import product

COLORS = {"white": "W", "blue": "U", "black": "B", "red": "R", "green": "G"}
ATTACKER, DEFENDER = "player-0", "player-1"
LURE, NEEDY = "all creatures able to block this creature do so", "must be blocked if able"
EAGER, OVERRUN = "blocks each combat if able", "trample over planeswalkers"


class Card:
    def __init__(self, fields, attacks):
        self.id, self.power, self.toughness = fields["id"], fields["power"], fields["toughness"]
        self.abilities, self.subtypes = list(fields.get("abilities", ())), fields.get("subtypes", ())
        self.colors = set() if "devoid" in self.abilities else set(fields.get("colors", ()))
        self.artifact = "Artifact" in fields.get("types", ())
        self.damage, self.tapped = fields.get("damage", 0), fields.get("tapped", False)
        self.attacks, self.target = attacks, fields.get("attacking", DEFENDER)
        self.touched, self.printed_power, self.printed_toughness = False, self.power, self.toughness

    def has(self, *phrases):
        return any(phrase in self.abilities for phrase in phrases)

    def numbers(self, pattern):
        matches = (re.fullmatch(pattern.replace("N", r"(\d+)"), phrase) for phrase in self.abilities)
        return [int(match[1]) for match in matches if match]

    def grow(self, amount):
        self.power += amount
        self.toughness += amount


class Program:
    def __init__(self, board, planted=None):
        self.board, self.planted = board, planted
        self.met = set()
        """The bugs that could have changed this judgement."""
        self.attackers = [Card(fields, True) for fields in board["attackers"]]
        self.blockers = [Card(fields, False) for fields in board["blockers"]]
        self.cards = {card.id: card for card in self.attackers + self.blockers}
        player = board.get("defendingPlayer", {})
        self.life = {ATTACKER: 20, DEFENDER: player.get("life", 20)}
        self.poison, self.lands = player.get("poison", 0), player.get("lands", [])
        self.counters = {permanent["id"]: permanent["counters"] for permanent in board.get("permanents", ())}
        self.kinds = {permanent["id"]: permanent["kind"] for permanent in board.get("permanents", ())}
        self.blocks, self.dead, self.removed, self.winner = board.get("blocks", {}), set(), set(), None

    def bug(self, name):
        self.met.add(name)
        return name == self.planted

    def pick(self, right, wrong):
        self.met.update(name for name in wrong if wrong[name] != right)
        return wrong.get(self.planted, right)

    def judge(self, vector):
        """The verdict and, for a legal answer, the outcome."""
        entries = vector["answer"]["action"]["output"]["assignments"]
        if vector["step"] == "blocks" and not self.block_is_legal([(e["blockerId"], e["attackerId"]) for e in entries]):
            return "illegal", None
        self.triggers()
        self.tricks()
        for step in ("firstStrike", "regular"):
            if self.winner and not self.bug("combat goes on after a player has lost"):
                break
            if vector["step"] == step:
                attacker = self.cards[vector["prompt"]["prompt"]["input"]["attackerId"]]
                if not self.split_is_legal(attacker, {e["assigneeId"]: e["damage"] for e in entries}, step):
                    return "illegal", None
            self.deal(step)
        outcome = {"life": self.life, "poison": self.poison, "counters": self.counters, "winner": self.winner}
        return "legal", {"dead": sorted(self.dead), **outcome}

    # Blocks

    def protected(self, card, source):
        colors = [word for word, letter in COLORS.items() if letter in source.colors]
        subtypes = ["goblin"] * source.has("changeling") + [subtype.lower() for subtype in source.subtypes]
        count = len(colors)
        gold = self.pick(count > 1, {"one color is multicolored": count > 0, "three is not multicolored": count == 2})
        qualities = [
            *self.pick(
                colors,
                {
                    "protection sees the first color only": colors[:1],
                    "protection sees the last color only": colors[-1:],
                    "protection from a color covers all colors": [*COLORS] if colors else [],
                    "colorless counts as every color": colors or [*COLORS],
                },
            ),
            *(f"{name}s" for name in self.pick(subtypes, {"protection sees the first subtype only": subtypes[:1]})),
            *["multicolored"] * gold,
            *["artifacts"] * source.artifact,
            "creatures",
            *self.pick(["everything"], {"everything is every color": ["everything"] * bool(colors)}),
        ]
        own = [phrase.removeprefix("protection from ") for phrase in card.abilities if phrase.startswith("protection")]
        return any(quality in qualities for quality in self.pick(own, {"only one protection counts": own[:1]}))

    def may_block(self, b, a):
        bug, pick = self.bug, self.pick
        airborne = pick(
            b.has("flying", "reach"),
            {"only reach blocks flyers": b.has("reach"), "riders fly": b.has("flying", "reach", "horsemanship")},
        )
        shared = pick(
            a.colors & b.colors,
            {
                "intimidate needs the same colors": a.colors and a.colors == b.colors,
                "intimidate needs all of its colors": a.colors and a.colors <= b.colors,
                "colorless shares a color": a.colors & b.colors or a.colors == b.colors,
                "intimidate is fear": "B" in b.colors,
            },
        )
        black = pick(
            "B" in b.colors,
            {
                "fear needs mono-black": b.colors == {"B"},
                "fear is intimidate": a.colors & b.colors,
                "fear answers fear": "B" in b.colors or b.has("fear"),
            },
        )
        artifact = pick(b.artifact, {"colorless is artifact": not b.colors, "artifacts have no way in": False})
        too_big = pick(
            b.power > a.power,
            {
                "skulk bars equal power": b.power >= a.power,
                "skulk is backwards": b.power < a.power,
                "skulk reads the blocker's toughness": b.toughness > a.power,
                "skulk reads its own toughness": b.power > a.toughness,
                "negative power compares as zero": max(b.power, 0) > max(a.power, 0),
            },
        )
        walks = [phrase for phrase in a.abilities if phrase.endswith("walk")]
        lands = [f"{land.lower()}walk" for land in self.lands]
        walking = pick(
            {*walks} & {*lands},
            {
                "landwalk needs no land": walks,
                "landwalk takes any land": walks and lands,
                "landwalk answers landwalk": {*walks} & {*lands} - {*b.abilities},
                "landwalk sees the first land only": {*walks} & {*lands[:1]},
                "only one landwalk counts": {*walks[:1]} & {*lands},
            },
        )
        size = pick(b.power, {"power limits read toughness": b.toughness})
        low = a.numbers("can't be blocked by creatures with power N or less")
        high = a.numbers("can't be blocked by creatures with power N or greater")
        flyer = a.has("flying") or (a.has("reach") and bug("reach is flying"))
        rider = b.has("horsemanship") or (b.has("flying") and bug("flying answers horsemanship"))
        only_flyers, wall = b.has("can block only creatures with flying"), "Wall" in b.subtypes
        evasions = [
            (flyer, airborne or (only_flyers and bug("blocking only flyers gives reach"))),
            (a.has("shadow"), b.has("shadow")),
            (a.has("horsemanship"), rider or (b.has("reach") and bug("reach answers horsemanship"))),
            (a.has("fear"), black or artifact),
            (a.has("intimidate"), shared or artifact),
            (a.has("skulk"), not too_big),
        ]
        answered = [answer for present, answer in evasions if present]
        answered = pick(
            answered, {"one evasion answered is enough": [any(answered)] * bool(answered), "one evasion": answered[:1]}
        )
        bars = [
            not all(answered),
            b.tapped and not bug("tapped creatures block"),
            b.power <= 0 and bug("no power, no block"),
            b.has("defender") and bug("defender can't block"),
            a.target != DEFENDER and bug("Forge: an attacker of a planeswalker is left out"),
            b.has("can't block"),
            a.has("can't be blocked"),
            b.has("shadow") and not a.has("shadow") and not bug("shadow blocks anything"),
            b.has("flying") and not flyer and bug("flyers block only flyers"),
            b.has("horsemanship") and not a.has("horsemanship") and bug("horsemanship is shadow"),
            only_flyers and not flyer,
            walking,
            self.protected(a, b) and not bug("protection only prevents"),
            self.protected(b, a) and bug("a blocker's protection bars its block"),
            any(size <= n - bug("power N or less is less than N") for n in low),
            any(size >= n + bug("power N or greater is more than N") for n in high),
            any(size == n + 1 for n in low) and bug("power N or less goes one too far"),
            any(size == n - 1 for n in high) and bug("power N or greater goes one too far"),
            a.has("can't be blocked by walls") and wall,
            a.has("can't be blocked except by walls") and not wall,
        ]
        return not any(bars)

    def number_fits(self, a, pairs):
        count = sum(attacker == a.id for _, attacker in pairs)
        least = 3 if a.has("can't be blocked except by three or more creatures") else 2 if a.has("menace") else 1
        most = 1 if a.has("can't be blocked by more than one creature") else 99
        menace = a.has("menace")
        least = self.pick(least, {"three or more is menace": min(least, 2), "menace wins": 2 if menace else least})
        most = self.pick(
            most, {"the minimum is exact": least if least > 1 else most, "menace lifts the cap": most + menace}
        )
        if menace and count and self.bug("menace counts blockers anywhere"):
            count = len(pairs)
        if most == 1 and count and self.bug("the cap counts blockers anywhere"):
            count = len(pairs)
        if a is not self.attackers[0] and self.bug("only the first attacker's numbers are checked"):
            return True
        return least <= count <= most or (not count and not (least > 1 and self.bug("the minimum binds unblocked")))

    def restrictions_hold(self, pairs):
        cards, blockers = self.cards, [blocker for blocker, _ in pairs]
        checked = self.pick(pairs, {"only the first block is checked": pairs[:1], "only the last block is": pairs[-1:]})
        for blocker, attacker in pairs:
            company = [(b, a) for b, a in pairs if b != blocker]
            company = self.pick(
                company,
                {
                    "alone means on that attacker": [b for b, a in company if a == attacker],
                    "two that can't block alone are alone": [b for b, _ in company if not cards[b].abilities],
                    "alone means the only creature": self.blockers[1:],
                },
            )
            if cards[blocker].has("can't block alone") and not company:
                return False
        once = self.pick(
            len({*blockers}) == len(blockers),
            {"a creature blocks two attackers": len({*pairs}) == len(pairs), "a repeat counts as two": True},
        )
        able = all(self.may_block(cards[blocker], cards[attacker]) for blocker, attacker in checked)
        return once and able and all(self.number_fits(attacker, pairs) for attacker in self.attackers)

    def requirements_met(self, pairs):
        met = {("blocks", blocker) for blocker, _ in pairs if self.cards[blocker].has(EAGER)}
        for blocker, id in pairs:
            attacker = self.cards[id]
            if attacker.has("menace") and self.bug("Forge: menace lets an attacker off its requirement"):
                continue
            if attacker.target != DEFENDER and self.bug("requirements lapse against a planeswalker"):
                continue
            if attacker.has(LURE):
                met.add(("lure", id, self.pick(blocker, {"a lure is one requirement": None})))
            if attacker.has(NEEDY):
                met.add(("blocked", id, self.pick(None, {"must be blocked is a lure": blocker})))
        return met

    def block_is_legal(self, pairs):
        if not self.restrictions_hold(pairs):
            return self.bug("the Rust engine: any block is repaired")
        targets = product([None, *(attacker.id for attacker in self.attackers)], repeat=len(self.blockers))
        declarations = [[(b.id, a) for b, a in zip(self.blockers, picks, strict=True) if a] for picks in targets]
        possible = [other for other in declarations if self.restrictions_hold(other)]
        pairwise = [d for d in declarations if all(self.may_block(self.cards[b], self.cards[a]) for b, a in d)]
        rivals = self.pick(
            possible,
            {
                "a block that breaks menace is demanded": pairwise,
                "any block is demanded": declarations,
                "only one more block is considered": [d for d in possible if len({*d} - {*pairs}) < 2],
                "no blocker is moved to meet a requirement": [d for d in possible if {*pairs} <= {*d}],
            },
        )
        met, others = self.requirements_met(pairs), [self.requirements_met(other) for other in rivals]
        needy = [attacker for _, attacker in pairs if self.cards[attacker].has(NEEDY)]
        if len(needy) > len({*needy}) > 1 and self.bug("Forge: a spare blocker spoils two requirements"):
            return False
        return self.pick(
            all(len(met) >= len(other) for other in others),
            {
                "every requirement has to be met": all(met >= other for other in others),
                "one requirement is enough": bool(met) or not any(others),
                "requirements need only be maximal": not any(met < other for other in others),
                "only the first best block is taken": met == max(others, key=len, default=met),
            },
        )

    # Between blocks and damage

    def present(self, id):
        return id not in self.dead and id not in self.removed and self.counters.get(id) != 0

    def gang(self, attacker):
        return [b for b in self.blockers if self.blocks.get(b.id) == attacker.id and self.present(b.id)]

    def amount(self, card, keyword):
        numbers = card.numbers(f"{keyword} N")
        wrong = {f"{keyword} does not stack": max(numbers, default=0), f"{keyword} is always 1": len(numbers)}
        return self.pick(sum(numbers), wrong)

    def triggers(self):
        bug, pick = self.bug, self.pick
        for a in self.attackers:
            gang = self.gang(a)
            once, flanking = bool(gang), a.abilities.count("flanking")
            for b in gang:
                spared = b.has("flanking") and not bug("flanking hits flanking")
                spared |= b is not gang[0] and bug("flanking hits one blocker")
                spared |= self.protected(b, a) and bug("protection stops flanking")
                shrink = 0 if spared else pick(flanking, {"flanking does not stack": min(flanking, 1)})
                if b.toughness <= shrink and bug("flanking resolves before bushido"):
                    self.dead.add(b.id)
                b.grow(self.amount(b, "bushido") - shrink)
                b.power += shrink * bug("flanking leaves power alone")
                a.grow(-b.has("flanking") * bug("flanking works on a blocker"))
            a.grow(self.amount(a, "bushido") * pick(once, {"bushido for each blocker": len(gang), "bushido always": 1}))
            extra = max(len(gang) - 1, 0)
            wrong = {"rampage counts the first": len(gang), "rampage once": min(extra, 1), "rampage -1": len(gang) - 1}
            a.grow(self.amount(a, "rampage") * pick(extra, wrong))
            loss = self.amount(a, "afflict") * pick(once, {"afflict for each blocker": len(gang), "afflict always": 1})
            self.life[DEFENDER] -= loss * (a.target == DEFENDER or not bug("afflict needs to attack the player"))
            self.life[ATTACKER] += loss * (a.has("lifelink") and bug("afflict is damage"))
        if not bug("nobody dies or loses before damage"):
            self.state_based_actions()

    def tricks(self):
        for trick in self.board.get("tricks", ()):
            card = self.cards[trick["target"]]
            card.power += trick.get("power", 0)
            card.toughness += trick.get("toughness", 0)
            card.damage += trick.get("damage", 0)
            card.abilities += trick.get("abilities", ())
            self.removed |= {card.id} if trick.get("remove") else set()

    # Damage

    def power(self, card, step):
        first, double = card.has("first strike"), card.has("double strike")
        early = first or (double and not self.bug("double strike is late"))
        wrong = {"first strike strikes twice": True, "first strike cancels double strike": not first}
        late = self.pick(double or not first, wrong | {"double strike is first strike": not (first or double)})
        if step == "regular" and not double and self.bug("a first step uses up the other attackers"):
            late &= not (card.attacks and any(other.has("first strike") for other in self.attackers))
        strikes = self.present(card.id) and (early if step == "firstStrike" else late)
        power = self.pick(card.power, {"power is fixed at blocks": card.printed_power})
        return self.pick(max(power, 0), {"negative power heals": power, "negative is positive": abs(power)}) * strikes

    def lethal(self, a, b):
        left = max(b.toughness - b.damage, 0)
        shielded, deadly = self.protected(b, a), a.has("deathtouch")
        lethal = min(left, 1) if deadly else left
        return self.pick(
            lethal,
            {
                "lethal ignores deathtouch": left,
                "deathtouch needs nothing": 0 if deadly else left,
                "deathtouch always needs one": 1 if deadly else left,
                "deathtouch covers one blocker": lethal if b is self.gang(a)[0] else left,
                "deathtouch fails on indestructible": left if b.has("indestructible") else lethal,
                "deathtouch fails on protection": left if shielded else lethal,
                "the blocker's deathtouch counts": min(left, 1) if b.has("deathtouch") else lethal,
                "wither is deathtouch": min(left, 1) if a.has("wither") else lethal,
                "lethal ignores marked damage": 1 if deadly else b.toughness,
                "lethal is printed toughness": 1 if deadly else max(b.printed_toughness - b.damage, 0),
                "lethal is power": 1 if deadly else b.power,
                "lethal is at least one": max(lethal, 1),
                "lethal is one more": lethal + 1,
                "lethal is one less": lethal - 1,
                "Forge: no trample past indestructible": 99 if b.has("indestructible") else lethal,
                "Forge: no trample past protection": 99 if shielded else lethal,
                "indestructible needs nothing": 0 if b.has("indestructible") else lethal,
                "protection needs nothing": 0 if shielded else lethal,
            },
        )

    def beyond(self, a):
        """Who may get an attacker's damage, apart from its blockers."""
        blocked = self.pick(a.id in self.blocks.values(), {"with no blockers left it is unblocked": bool(self.gang(a))})
        tramples = a.has("trample", OVERRUN) or (bool(self.gang(a)) and self.bug("everything tramples"))
        if blocked and (not tramples or (not self.gang(a) and self.bug("trample needs a blocker"))):
            return []
        overruns = self.pick(
            a.has(OVERRUN) and self.kinds.get(a.target) == "planeswalker",
            {
                "trample passes a planeswalker": a.has("trample", OVERRUN) and a.target != DEFENDER,
                "trample over planeswalkers passes a battle": a.has(OVERRUN) and a.target != DEFENDER,
                "trample over planeswalkers is trample": False,
            },
        )
        if not self.present(a.target):
            return [DEFENDER] * (overruns or self.bug("with the planeswalker gone, the player is hit"))
        return [a.target] + [DEFENDER] * overruns

    def split_is_legal(self, a, split, step):
        bug, gang, beyond = self.bug, self.gang(a), self.beyond(a)
        allowed = [b.id for b in gang] + beyond
        allowed += self.pick(
            [],
            {
                "a dead blocker takes damage": [*self.dead],
                "any blocker takes damage": [id for id in self.blocks if self.blocks[id] != a.id],
                "a creature that stayed home takes damage": [b.id for b in self.blockers if b.id not in self.blocks],
                "trample reaches any planeswalker": [*self.counters],
            },
        )
        total, power = sum(split.values()), self.power(a, step)
        faults = [
            total < power and not bug("damage may be left over"),
            total > power and not bug("damage may exceed power"),
            any(amount < 0 for amount in split.values()) and not bug("an amount may be negative"),
            any(amount and id not in allowed for id, amount in split.items()),
            any(b.id not in split for b in gang) and bug("a zero entry is needed"),
            0 in split.values() and bug("a zero entry is refused"),
            [*split][:1] != allowed[:1] and len(split) > 1 and bug("entries have to be in order"),
        ]
        short = [split.get(b.id, 0) < self.lethal(a, b) for b in gang]
        extra = any(split.get(b.id, 0) > self.lethal(a, b) for b in gang)
        if any(split.get(id, 0) > 0 for id in beyond):
            wrong = {
                "trample checks nothing": False,
                "trample checks the first blocker": any(short[:1]),
                "trample checks the last blocker": any(short[-1:]),
                "trample checks the sum": sum(split.get(b.id, 0) - self.lethal(a, b) for b in gang) < 0,
                "trample needs exactly lethal": any(short) or extra,
                "trample is checked in one step only": any(short) and step == "regular",
                "trample onto a permanent is not checked": any(short) and a.target == DEFENDER,
            }
            faults.append(self.pick(any(short), wrong))
        else:
            faults.append(bool(beyond) and extra and not any(short) and bug("excess has to trample"))
        ordered = self.board.get("rules") == "ordered"
        if self.pick(ordered, {"the reference client: the old order": True, "the old order is ignored": False}):
            faults += [short[i] and split.get(later.id, 0) > 0 for i in range(len(gang)) for later in gang[i + 1 :]]
        faults.append(sum(short[i] and split.get(b.id, 0) > 0 for i, b in enumerate(gang)) > 1 and bug("any order"))
        if len(beyond) == 2 and split.get(DEFENDER, 0) > 0:
            helped = sum(self.split_of(o, step).get(a.target, 0) for o in self.attackers if o is not a)
            loyalty = self.counters[a.target]
            wrong = {
                "loyalty need not be covered": 0,
                "other attackers do not help with loyalty": loyalty,
                "a blocked attacker helps with loyalty": loyalty - sum(o.power for o in self.attackers if o is not a),
                "deathtouch covers loyalty": 1 if a.has("deathtouch") else loyalty - helped,
            }
            faults.append(split.get(a.target, 0) < self.pick(loyalty - helped, wrong))
        return not any(faults)

    def split_of(self, a, step):
        power, assignees = self.power(a, step), [b.id for b in self.gang(a)] + self.beyond(a)
        if not power or len(assignees) < 2:
            return dict.fromkeys(assignees[:1], power)
        return self.board.get("splits", {}).get(step, {}).get(a.id, {})

    def deal(self, step):
        hits = [(a, id, amount) for a in self.attackers for id, amount in self.split_of(a, step).items()]
        if self.bug("attackers deal damage before blockers"):
            while hits:
                self.hit(*hits.pop())
            self.state_based_actions()
        for a in self.attackers:
            if self.present(a.id) or self.bug("a blocker hits an attacker that has gone"):
                gang = self.pick(self.gang(a), {"only the first blocker deals damage": self.gang(a)[:1]})
                hits += [(b, a.id, self.power(b, step)) for b in gang]
        for source, target, amount in hits:
            if source.power < source.printed_power and self.bug("wither shrinks within the step"):
                amount = min(amount, source.power)
            self.hit(source, target, amount)
            if self.life[DEFENDER] <= 0 and self.bug("a player loses before lifelink"):
                self.winner = ATTACKER
        if step == "regular" or not self.bug("nobody dies between the steps"):
            self.state_based_actions()
        if self.bug("damage is forgotten between the steps"):
            for card in self.cards.values():
                card.damage -= sum(amount for _, id, amount in hits if id == card.id)

    def hit(self, source, target, amount):
        bug, card = self.bug, self.cards.get(target)
        infect, lifelink = source.has("infect"), source.abilities.count("lifelink")
        if card and source.has("deathtouch") and not amount and source.power == 0 and bug("deathtouch needs no damage"):
            card.touched = True
        if not amount:
            self.poison += self.amount(source, "toxic") * (source.power == 0 and bug("toxic needs no damage"))
            return
        prevented = card and self.protected(card, source) and not bug("protection does not prevent")
        if prevented:
            card.touched |= source.has("deathtouch") and bug("deathtouch gets through protection")
            card.grow(-amount * (source.has("wither", "infect") and bug("wither gets through protection")))
        gain = self.pick(
            0 if prevented else amount,
            {
                "lifelink gains from prevented damage": amount,
                "lifelink is capped by toughness": min(amount, card.toughness) * (not prevented) if card else amount,
                "lifelink is capped by loyalty": min(amount, self.counters.get(target, amount)) * (not prevented),
                "lifelink needs a player": amount * (target == DEFENDER),
                "lifelink needs a creature": amount * bool(card and not prevented),
                "lifelink stacks": amount * lifelink * (not prevented),
            },
        )
        controller = ATTACKER if source.attacks or bug("lifelink always pays the attacker") else DEFENDER
        self.life[controller] += gain * bool(lifelink)
        if prevented:
            return
        toxic = self.amount(source, "toxic")
        if target == DEFENDER:
            infect |= source.has("wither") and bug("wither poisons")
            self.life[DEFENDER] -= amount * (
                (not infect or bug("infect takes life too")) and not (toxic and bug("toxic takes no life"))
            )
            self.poison += amount * infect + toxic * self.pick(1, {"toxic for each point": amount})
        elif card is None:
            left = self.counters[target] - amount
            wrong = {
                "counters go negative": left,
                "deathtouch kills a planeswalker": 0 if source.has("deathtouch") else max(left, 0),
                "a battle takes no damage": self.counters[target] if self.kinds[target] == "battle" else max(left, 0),
            }
            self.counters[target] = self.pick(max(left, 0), wrong)
            self.poison += (amount * infect + toxic) * bug("a planeswalker passes on poison")
            self.life[DEFENDER] += min(left, 0) * bug("damage spills from a planeswalker")
        else:
            self.poison += toxic * bug("toxic works on creatures")
            card.touched |= source.has("deathtouch")
            if source.has("wither") or (infect and not bug("infect marks creatures")):
                card.grow(-amount)
                card.power += amount * bug("wither leaves power alone")
                card.damage += amount * bug("wither marks damage too")
            else:
                card.damage += amount

    def state_based_actions(self):
        bug = self.bug
        for card in self.cards.values():
            lethal = card.damage >= card.toughness + bug("death needs more than toughness")
            safe = card.has("indestructible")
            if (
                (card.toughness <= 0 and not (safe and bug("indestructible survives zero toughness")))
                or (lethal and not safe)
                or (card.touched and (not safe or bug("deathtouch kills indestructible")))
            ):
                self.dead.add(card.id)
            card.touched = False
        life, poison = self.life[DEFENDER], self.poison
        dying = self.pick(life <= 0, {"zero life survives": life < 0, "only zero life loses": life == 0})
        wrong = {"ten poison survives": poison > 10, "nine poison loses": poison > 8, "only ten loses": poison == 10}
        if dying or self.pick(poison >= 10, wrong):
            self.winner = ATTACKER
        if bug("life stops at zero"):
            self.life[DEFENDER] = max(life, 0)
