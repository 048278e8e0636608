"""Retake the pictures of the widgets in docs/img: `python -m tests.screenshots`."""

from pathlib import Path

from protocol import Creature, Scenario
from protocol.ui import CombatTable, DamageSplitter
from tests.browser.conftest import host_panel, open_chromium

FOLDER = Path(__file__).parents[1] / "docs" / "img"

marshal = Creature("Dune Marshal 2/2 white", text="Other creatures you control get +1/+1.")
table = CombatTable(
    Scenario(
        [marshal, "Rhino 3/3 green, trample", "Brute 2/1 red, menace"],
        ["Fencer 2/1 red, first strike", "Bear 2/2 green", "Wall 0/4 white, defender", "Adder 1/1 black, deathtouch"],
        life=6,
        blocks={"Fencer": "Dune Marshal", "Bear": "Brute", "Wall": "Brute"},
    )
)
table.act(table.on_advise)
splitter = DamageSplitter(
    Scenario(
        ["Wurm 7/7 green, trample"],
        ["Knight 2/2 white", "Ogre 3/3 red"],
        life=9,
        blocks={"Knight": "Wurm", "Ogre": "Wurm"},
    )
)
splitter.act(splitter.on_split, None, "a1", "auto", "", "")

FOLDER.mkdir(exist_ok=True)
with open_chromium() as browser:
    for name, widget in (("combat-table", table), ("damage-splitter", splitter)):
        page = browser.new_page(viewport={"width": 960, "height": 1200})
        area = host_panel(page, widget).locator("main").bounding_box()
        page.screenshot(path=FOLDER / f"{name}.png", clip={"x": 0, "y": 0, "width": 960, "height": area["height"] + 16})
