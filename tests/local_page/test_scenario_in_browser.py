"""An author makes a scenario by clicks, and the command line plays it."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.command_lines import run, value_of
from tests.support.map_editor import Hand, stored
from tests.support.scenario_editor import MAP_1812, MAP_KIT, scenario_kit

pytestmark = pytest.mark.browser

ON_SCREEN = """async (name) => {
  const { editor } = await import("./static/editor.js");
  const matrix = document.getElementById("map").getScreenCTM();
  const point = new DOMPoint(...editor.hexes.centre(name)).matrixTransform(matrix);
  return [point.x, point.y];
}"""
PASTE = """(cell, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


class Author:
    def __init__(self, visit, hexmap, title):
        Path("own.map.json").write_text(json.dumps(hexmap))
        self.page = visit("new-scenario")
        self.field("Title").fill(title)
        self.field("Turns").fill("3")
        self.press("Make the scenario")
        self.page.wait_for_selector("body.ready")

    def field(self, label):
        return self.page.get_by_label(label, exact=True).filter(visible=True)

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).first.click()

    def enter(self, label, text, order=0):
        self.field(label).nth(order).fill(text)
        self.page.keyboard.press("Tab")

    def click(self, *hexes):
        for name in hexes:
            self.page.mouse.click(*self.page.evaluate(ON_SCREEN, name))

    def drag(self, first, last):
        mouse = self.page.mouse
        mouse.move(*self.page.evaluate(ON_SCREEN, first))
        mouse.down()
        mouse.move(*self.page.evaluate(ON_SCREEN, last), steps=3)
        mouse.up()

    def paint(self, first, last):
        expect(self.page.locator("#tool-hint")).to_contain_text("drag over hexes")
        self.drag(first, last)

    def sees_units(self, count):
        expect(self.page.locator("[data-layer=units] .counter")).to_have_count(count)

    def save(self):
        expect(self.page.locator("#problem-count")).to_contain_text("No problems")
        expect(self.page.get_by_role("link", name="Start a game")).to_be_hidden()
        self.press("Save")
        expect(self.page.get_by_role("link", name="Start a game")).to_be_visible()


def test_an_1812_scenario_is_made_from_nothing_and_played(visit):
    author = Author(visit, MAP_1812, "The ford")
    page = author.page
    author.field("Strength").fill("6")
    author.press("Place this unit")
    author.click("0203", "0202")
    author.press("Russian")
    author.field("Type").select_option("cavalry")
    author.field("Strength").fill("3")
    author.press("Place this unit")  # which is still in hand, and stays so
    author.click("0202")
    expect(page.locator(".unit-sign.error")).to_have_count(1)
    page.locator("#undo").click()
    author.click("0504")
    author.press("New reinforcements")
    author.paint("0801", "0803")
    author.enter("Enters on turn", "2")
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    author.sees_units(3)
    author.drag("0504", "0503")

    author.press("Victory", "tab")
    author.field("Add a way for french to win").select_option(label="Controls")
    author.paint("0505", "0505")
    author.field("If no condition is met").select_option(label="russian wins")

    author.press("Tables", "tab")
    author.press("Add this table")
    author.field("Die 1, 50%").evaluate(PASTE, "1-1\t2-1\n" + "Ar\tDe\n" * 6)
    author.field("Die 1, 100%").click()
    expect(author.field("Die 1, 100%")).to_have_value("Ar")
    for key in ("ArrowRight", "ArrowDown", "ArrowDown", "Enter", "d", "r", "Enter"):
        page.keyboard.press(key)
    author.press("Ex")
    expect(author.field("Die 4, 200%")).to_have_value("Dr")

    author.press("General", "tab")
    author.enter("Hexes in a retreat", "1")
    author.save()
    expect(page.locator("#start-game")).to_have_attribute("href", "play?path=the-ford.scenario.json")

    made = value_of("the-ford.scenario.json")
    assert [(each["id"], each.get("hex") or each["enters"]) for each in made["units"]] == [
        ("FI1", "0203"),
        ("FI2", "0202"),
        ("RC1", "0503"),
        ("RC2", {"turn": 2, "hexes": ["0801", "0802", "0803"]}),
    ]
    assert made["victory"] == {
        "conditions": [{"side": "french", "control": {"hexes": ["0505"]}}],
        "otherwise": "russian",
    }
    assert [row[1] for row in made["tables"]["combat"]["rows"].values()] == [
        "De",
        "De",
        "De",
        "Dr",
        "Ex",
        "De",
    ]
    run("check --strict the-ford.scenario.json")
    run("new the-ford.scenario.json -o game.json")
    run("play game.json", "FI1 0303 0403\ncombat\nFI1 attacks 0503 roll 4\nRC1 retreats 0603\n")
    assert "legal, no findings" in run("check game.json")


def test_starter_kit_units_are_picked_placed_and_changed(visit):
    author = Author(visit, MAP_KIT, "The mill")
    page = author.page
    author.press("6-6-6 first-line squad")
    author.press("New set-up area")
    author.paint("A1", "A2")
    author.press("MMG machine gun")
    author.press("Put here")
    author.press("German")
    author.field("Search the counters").fill("crew")
    expect(page.locator(".stock button:visible", has_text="half-squad")).to_have_count(0)
    author.press("2-2-8 crew")
    author.click("F4")
    author.field("Search the counters").fill("pak 40")
    expect(page.locator(".stock button:visible")).to_have_count(1)
    author.press("75L AT PaK 40")
    author.field("Facing").select_option("west")
    author.click("F4")
    author.field("Search the counters").fill("panther tank")
    expect(page.locator(".stock button:visible")).to_contain_text("PzKw VG")
    author.field("Search the counters").fill("pz-ivh")
    author.press("PzKw IVH")
    author.click("H2")
    author.sees_units(3)
    author.press("Done")

    author.click("H2")
    author.enter("Name", "Anton")
    author.field("Turret facing").select_option("south-west")
    author.press("Copy")
    author.click("H4", "H5")
    author.sees_units(5)
    page.keyboard.press("Escape")
    author.click("H5")
    page.keyboard.press("Delete")
    author.sees_units(4)

    page.locator("#problem-count").click()
    page.get_by_role("button", name="the scenario has no date").click()
    page.keyboard.type("1944-07\t")
    author.enter("ELR", "4")
    author.enter("ELR", "3", order=1)
    author.field("Friendly edge").last.select_option("east")
    author.save()

    tank = {"side": "german", "counter": "pz-ivh", "facing": "west", "turret_facing": "south-west"}
    assert value_of("the-mill.scenario.json")["units"] == [
        {"id": "AM1", "side": "american", "counter": "6-6-6", "setup": {"hexes": ["A1", "A2"]}},
        {"id": "AMG1", "side": "american", "counter": "mmg", "carried_by": "AM1"},
        {"id": "GC1", "side": "german", "counter": "2-2-8", "hex": "F4"},
        {"id": "GGUN1", "side": "german", "counter": "at-75l", "facing": "west", "carried_by": "GC1"},
        {"id": "Anton", **tank, "hex": "H2"},
        {"id": "Anton1", **tank, "hex": "H4"},
    ]
    run("check --strict the-mill.scenario.json")
    run("new the-mill.scenario.json -o game.json")
    run("play game.json", "AM1 sets up A2\n")


def test_a_loop_paints_an_area_and_a_clicked_unit_comes_into_view(visit):
    units = [
        {"id": "A", "side": "american", "counter": "6-6-6", "setup": {"hexes": ["I6"]}},
        {"id": "G", "side": "german", "counter": "4-6-7", "hex": "H2"},
    ]
    page = visit(f"edit?path={stored('s.json', scenario_kit(units=units))}#tab-units")
    hand = Hand(page)
    page.locator("#units [data-paint]").click()
    hand.drag("C2", "E3", "E5", "C6", "A5", "A3", "C2")
    hand.keys("Escape")
    hand.drag("H2")
    expect(page.get_by_role("button", name="Move", exact=True)).to_be_in_viewport()
    hand.press("Save")
    ring = ["C2", "D2", "E3", "E4", "E5", "D5", "C6", "B5", "A5", "A4", "A3", "B2"]
    inside = ["B3", "B4", "C3", "C4", "C5", "D3", "D4"]
    assert set(value_of("s.json")["units"][0]["setup"]["hexes"]) == {*ring, *inside, "I6"}
