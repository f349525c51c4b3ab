"""A referee's whole job, by mouse."""

import io
import json
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.games import river_log
from tests.support.lane import Lane
from tests.support.mail_players import checked
from tests.support.reviews import LANE_LOG, NEW_MAPPING, checked_by, saved_lane

pytestmark = pytest.mark.browser

WHERE_ON_SCREEN = """(hex) => {
  const [x, y] = JSON.parse(document.getElementById("review-data").textContent).centres[hex];
  const point = new DOMPoint(x, y).matrixTransform(document.getElementById("map").getScreenCTM());
  return [point.x, point.y];
}"""
CLIPBOARD = """async () => {
  const [item] = await navigator.clipboard.read();
  const text = async (type) => (await item.getType(type)).text();
  return { types: item.types, text: await text("text/plain"), html: await text("text/html") };
}"""


def click_hex(page, name):
    page.mouse.click(*page.evaluate(WHERE_ON_SCREEN, name))


def click_and_reload(page, words):
    with page.expect_navigation():
        page.get_by_role("button", name=words, exact=True).click()
    page.wait_for_selector("body.ready")


def test_he_settles_two_rolls_looks_along_a_line_copies_a_finding_and_rules(visit, folder):
    """Nothing says what the two rolls are for. US2 then goes five hexes on its 4 MF."""
    lane = Lane(folder).wheel("prep-fire").roll("IFT", 6, 5).roll("Rally", 6, 4).wheel("movement")
    saved_lane(lane.drag("US2", "A1", "A2", "A3", "A4", "A5"))
    page = visit(f"review?path={LANE_LOG}", permissions=["clipboard-read", "clipboard-write"])
    page.wait_for_selector("body.ready")
    click_and_reload(page, "Use it")
    page.get_by_title("Back to the folder").click()
    page.get_by_role("link", name="Settle").click()

    expect(page.locator("#tool-title")).to_have_text("On trust: 1 of 2", timeout=20_000)
    page.fill("#roll-words", "a good question")
    page.keyboard.press("Enter")
    assert "is nothing that the roll at step 2" in page.inner_text(".outcome.refused")
    page.locator('#stacks [data-unit="US3"]').click()
    page.locator(".pointed-at button", has_text="US-MMG").click()
    click_hex(page, "E3")
    expect(page.locator("#roll-words")).to_have_value("US3 US-MMG fire at E3")
    click_and_reload(page, "Save")
    assert page.inner_text("#tool-title") == "On trust: 1 of 1"
    click_and_reload(page, "It was a slip of the mouse")
    steps = json.loads(Path(NEW_MAPPING).read_text())["steps"]
    assert steps == {"001-ann.vlog": {"2": "US3 US-MMG fire at E3", "3": None}}
    page.get_by_role("button", name="Choices 2").click()
    report = checked_by(page.inner_text("#tool .printed"))
    assert ([each["code"] for each in report["findings"]], report["on_trust"]) == (["move-allowance"], [])

    page.get_by_role("button", name="Line of sight").click()
    page.keyboard.press("0")
    click_hex(page, "B4")
    click_hex(page, "E3")
    assert page.inner_text("#sight-lines li").startswith("B4 to E3: range 3, clear")
    assert page.locator("#sight-over .ray.clear").count()
    page.keyboard.press("Escape")

    page.locator("#findings a").click()
    page.get_by_role("button", name="Copy for a mail").click()
    page.get_by_text("Copied, with its picture").wait_for()
    copied = page.evaluate(CLIPBOARD)
    assert sorted(copied["types"]) == ["image/png", "text/html", "text/plain"]
    assert "US2: american 6-6-7, in B1" in copied["text"]
    assert 'src="data:image/png;base64,' in copied["html"]
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save the picture").click()
    picture = Image.open(io.BytesIO(Path(saving.value.path()).read_bytes()))
    assert picture.format == "PNG"
    assert picture.width > 800
    assert picture.getcolors(100) is None

    page.get_by_role("button", name="Uphold or waive").click()
    click_and_reload(page, "Save as a log, and rule there")
    page.get_by_label("Waive").check()
    page.fill("#reason", "a <b>friendly</b> game")
    page.locator("#order", has_text='move-allowance "a <b>friendly</b> game"').wait_for()
    click_and_reload(page, "Add the ruling to the log")
    report = checked("logs/logs.json")
    assert (report["verdict"], report["findings"][0]["state"]) == ("incomplete", "waived")
    assert "incomplete" in page.inner_text(".verdict").lower()


def test_a_change_on_disk_reloads_the_page_at_the_same_entry(visit):
    log = river_log()
    Path("game.json").write_text(json.dumps(log))
    page = visit("review?path=game.json#1")
    page.wait_for_selector("body.ready")
    page.keyboard.press("ArrowRight")
    Path("game.json").write_text(json.dumps(log | {"entries": log["entries"][:2]}))
    page.wait_for_selector("body.ready .verdict.legal")
    assert page.inner_text("#number") == "#2"
