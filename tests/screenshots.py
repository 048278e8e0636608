"""Retake the pictures of the widgets in docs/img: `python -m tests.screenshots`."""

from pathlib import Path

from protocol import Scenario
from protocol.ui import CombatTable, DamageSplitter
from tests.browser.conftest import host_panel, open_chromium

FOLDER = Path(__file__).parents[1] / "docs" / "img"

table = CombatTable(
    Scenario(
        ["Rhino 4/4 green, trample", "Brute 3/2 red, menace", "Drake 2/2 blue, flying"],
        ["Bear 2/2 green", "Wall 0/4 white, defender", "Adder 1/1 black, deathtouch", "Golem 1/3 artifact"],
        life=6,
        blocks={"Adder": "Rhino", "Bear": "Brute", "Wall": "Brute"},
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
        page = browser.new_page(viewport={"width": 960, "height": 1200}, device_scale_factor=1.25)
        area = host_panel(page, widget).locator("main").bounding_box()
        page.screenshot(path=FOLDER / f"{name}.png", clip={"x": 0, "y": 0, "width": 960, "height": area["height"] + 16})
