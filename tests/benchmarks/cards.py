"""The workbench's speed, on generated cards, and on the card files that COMBATLAB_SETS lists as PATH does.

The matrix is 300 seeded creatures of sizes 0/1 to 7/7 with the invented set's texts, or the files' first 300, timed in
CPU seconds with empty caches. Its baseline builds and resolves a scenario for a seeded sample of 3,000 pairs.
A what-if is timed in Python, from the click's message to the new HTML: four edits to each card.
The bulk file is 35,000 cards with Scryfall's usual fields (about 4 kB each), half of them creatures, one in
twenty of two faces. It is timed to the loaded set, and then for reading some of its text, which all differs.
"""

import json
import os
from contextlib import suppress
from itertools import islice
from math import inf
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from protocol.analysis import matchups
from protocol.analysis.bearing import bearing_of
from protocol.analysis.entrants import entrant
from protocol.analysis.stalls import count_stalls
from protocol.cards import Card, CardSet, load_cards, sample_set
from protocol.errors import Undecided
from protocol.rules.verdict import IllegalPlay
from protocol.ui import Workbench
from protocol.ui.panel import SLICE_SECONDS
from protocol.ui.workbench.report import Report
from tests.benchmarks.timing import Row, shown, spread


def crowd(count):
    random, models = Random(0), sample_set().cards

    def card(number):
        model, size = random.choice(models), (str(random.randint(0, 7)), str(random.randint(1, 7)))
        name = f"Creature number {number}"
        return Card(name, model.type_line, *size, model.text.replace(model.name, name), model.colors, model.mana_value)

    return CardSet.of("Crowd", map(card, range(count)))


def bulk_entry(number, card):
    link = f"https://cards.example/{number:036}?source=benchmark"
    face = {"name": card.name, "type_line": card.type_line if number % 2 else "Instant", "colors": [*card.colors]}
    face |= {"power": card.power, "toughness": card.toughness}
    face |= {"oracle_text": f"{card.text}\nWhen {card.name} enters, look at the top {number} cards of your library."}
    return {
        **(face if number % 20 != 1 else {"name": f"{card.name} // Back", "card_faces": [face, face]}),
        **{"object": "card", "layout": "normal", "cmc": 3.0, "rarity": "common"},
        **{f"fact_{each}": (False, number, f"word {number}")[each % 3] for each in range(39)},
        **{f"link_{each}": link for each in range(7)},
        "legalities": {f"format_{each}": "not_legal" for each in range(22)},
        "prices": {f"currency_{each}": "0.25" for each in range(6)},
        "image_uris": {f"size_{each}": link for each in range(6)},
        "related_uris": {f"site_{each}": link * 2 for each in range(7)},
    }


def resolve_each(pairs):
    for attacker, blocker in pairs:
        with suppress(IllegalPlay, Undecided):
            matchups.staged(attacker, blocker).resolve()


def forget_fights():
    matchups._clash.cache_clear()
    matchups._played.clear()
    entrant.cache_clear()
    bearing_of.cache_clear()


def cpu_seconds(job, *arguments):
    start = process_time()
    job(*arguments)
    return process_time() - start


def measure(what, cards):
    creatures, random = cards.creatures[:300], Random(0)
    forget_fights()
    field, ours, baseline = matchups.Matchups(creatures), 0, 0
    for creature in creatures:  # by turns, so that the machine's load falls on both alike
        ours += cpu_seconds(field.attacking, creature)
        baseline += cpu_seconds(resolve_each, [random.choices(creatures, k=2) for _ in range(10)]) * len(creatures) / 10
    size = f"{len(creatures)} by {len(creatures)}"
    yield Row(f"{size} matrix, {what}", shown(ours), f"{shown(baseline)} by resolve ({baseline / ours:.0f}x)")

    bench, first, times = Workbench(cards, view="what if"), [], []
    step, toggle = bench.view.on_step, bench.view.on_toggle
    edits = (step, "power", 1), (toggle, "first strike"), (step, "toughness", 1), (toggle, "flying")
    for card in cards:
        bench.act(bench.study.on_pick, card.name)
        for edit in edits:
            first.append(cpu_seconds(bench._begin, *edit) + cpu_seconds(bench._advance, SLICE_SECONDS))
            times.append(first[-1] + (cpu_seconds(bench._advance, inf) if bench._task else 0))
    yield Row(f"What-if, first repaint, {what}", spread(first))
    yield Row(f"What-if, with every result, {what}", spread(times))
    yield Row(f"Rankings tab, {what}", shown(cpu_seconds(bench.act, bench.study.on_tab, "rankings")))

    bench.study.on_tab("tricks")
    times = []
    for name in random.sample(sorted(bench.study.boosts), min(20, len(bench.study.boosts))):
        bench.view.on_pick(name)
        times.append(cpu_seconds(list, bench.view.try_it()) + cpu_seconds(bench.view.draw_so_far, True))
    if times:
        yield Row(f"A trick's first answer, {what}", f"{shown(median(times))} (at most {shown(max(times))})")
        yield Row(f"The others of its kind, {what}", shown(cpu_seconds(bench.act, bench.on_go_on)))
    yield Row(f"Report, {what}", shown(cpu_seconds(Report(cards).html)))


def run():
    yield from measure("generated", crowd(300))
    if paths := os.environ.get("COMBATLAB_SETS"):
        yield from measure("real", CardSet.union([load_cards(path) for path in paths.split(os.pathsep)]))
    yield Row(
        "200 random boards, 4 a side", shown(cpu_seconds(list, islice(count_stalls(sample_set().creatures), 200)))
    )

    with TemporaryDirectory() as folder:
        path = Path(folder, "bulk.json")
        entries = (json.dumps(bulk_entry(*each)) for each in enumerate(crowd(35_000).entries.values()))
        path.write_text("[\n" + ",\n".join(entries) + "\n]", encoding="utf-8")
        baseline = cpu_seconds(lambda: json.loads(path.read_bytes()))
        ours = cpu_seconds(load_cards, path)
        yield Row("35,000-card bulk file", shown(ours), f"{shown(baseline)} by json.load ({ours / baseline:.1f}x)")
        some = CardSet.of("Some", islice(load_cards(path).entries.values(), 2000))
        yield Row("Reading 1,000 of its creatures' text", shown(cpu_seconds(lambda: some.basis)))
