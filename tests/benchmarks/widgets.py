"""How long a click takes, on seeded random boards with half of the blockers already out.

"In Python" is an action and the redrawing that follows. "In JupyterLab" is from the click until Chromium has
edited the page and begun the next frame, through a real server and kernel.
"""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

from protocol import Scenario
from protocol.ui import CombatTable, keeping
from tests.benchmarks.timing import Row, shown, spread, timed
from tests.browser.conftest import Lab, open_chromium

ABILITIES = ("", "", "trample", "trample", "first strike", "deathtouch", "lifelink", "flying", "menace")
CLICKS = 20
TIME_A_CLICK = """async (button) => {
  const view = button.closest(".combatlab").parentElement, start = performance.now();
  button.click();
  do await new Promise(requestAnimationFrame); while (view.ariaBusy === "true");
  return (performance.now() - start) / 1000;
}"""


def random_table(size, seed=0):
    chance = random.Random(f"{size} {seed}")
    sides = [
        [f"{chance.randint(1, 6)}/{chance.randint(1, 6)} {chance.choice(ABILITIES)}" for _ in range(size)] for _ in "ab"
    ]
    board = Scenario(*sides, life=4 * size)
    blocks = {f"b{number}": f"a{(number + 1) // 2}" for number in range(1, size // 2 + 2)}
    return CombatTable(board.replace(blocks=board.legal_blocks.nearest(blocks)))


def click_in_python(size, stage, seed):
    table = random_table(size, seed)
    keeping.resume(f"{size} {stage} {seed}", "", {})  # as in a cell, where each change is also kept
    table.act(table.on_stage, stage)
    actions = {
        "edit": (table.edit.on_set_number, "a1", "power", "9"),
        "block": (table.on_drop, "a1", f"b{size}"),
        "damage": (table.edit.on_rules, "ordered"),
    }
    return timed(table.act, *actions[stage])[0]


def run():
    for size in (4, 12, 120):
        for stage, what in (("edit", "Edit a creature"), ("block", "Move a blocker"), ("damage", "Redo every split")):
            seconds = [click_in_python(size, stage, seed) for seed in range(CLICKS)]
            yield Row(f"{what}, {size} a side, in Python", spread(seconds))
    with TemporaryDirectory() as folder, open_chromium() as browser:
        lab = Lab(Path(folder))
        try:
            yield Row("`combatlab`, until it prints its address", shown(timed(lambda: lab.address)[0]))
            for size in (4, 12, 120):
                page, notebook = browser.new_page(), f"table-{size}.ipynb"
                table = f"ui.CombatTable(Scenario.read({random_table(size).scenario.to_json()}))"
                lab.run(page, notebook, cells=[f"from protocol import Scenario, ui\n{table}"])
                cards = [page.locator(f".card[data-id={id}]") for id in (f"b{size}", "a1")] * CLICKS
                seconds = [card.evaluate(TIME_A_CLICK) for card in cards]
                yield Row(f"Move a blocker, {size} a side, in JupyterLab", spread(seconds[1::2]))
                page.close()
        finally:
            lab.stop()
