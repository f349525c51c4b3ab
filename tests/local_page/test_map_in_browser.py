"""Maps, drawn as their authors would draw them."""

import math
import random
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.map_editor import LETTERED, Hand, map_of, on_disk, stored

pytestmark = pytest.mark.browser


def centre(name):
    """Of a numbered hex, in the map's own units. Even columns are the lower."""
    column, row = int(name[:2]), int(name[2:])
    return 56.25 * column, 32.25 * (2 * row - column % 2)


def middle(side):
    (x0, y0), (x1, y1) = map(centre, side.split("-"))
    return (x0 + x1) / 2, (y0 + y1) / 2


def on_scan(name):
    """The scan is turned a little, and stretched across."""
    x, y = centre(name)
    return 30 + 1.56 * x - 0.03 * y, 40 + 0.03 * x + 1.5 * y


def point_at(hand, name, pixel, step):
    expect(hand.page.locator("#step-title")).to_have_text(step)
    hand.drag(pixel)
    hand.page.keyboard.type(f"{name}\n")


def worst_misfit(path, pixel_of):
    return max(math.dist(pixel, pixel_of(name)) for name, pixel in on_disk(path)["x-scan"]["hexes"].items())


def test_a_map_is_made_traced_and_mended(visit, run):
    Image.new("RGB", (800, 720), "tan").save("scan.png")
    page = visit("new-map")
    page.get_by_label("Title").fill("The ford")
    page.get_by_label("Columns").fill("8")
    page.get_by_label("Rows, down").fill("6")
    expect(page.locator("#extent")).to_have_text("48 hexes, from 0101 to 0806")
    page.get_by_role("button", name="Make the map").click()
    hand = Hand(page)

    hand.press("Trace", "tab")
    page.select_option("#picture-in-folder", "scan.png")
    point_at(hand, "0101", on_scan("0101"), "Hex 1 of 2")
    point_at(hand, "806", on_scan("0806"), "Hex 2 of 2")
    hand.press("Point at a third hex")
    point_at(hand, "0701", on_scan("0701"), "Hex 3 of 3")
    expect(page.locator("#adjusting")).to_be_visible()
    expect(page.locator("#mirrored")).to_be_hidden()

    hand.press("Draw", "tab")
    hand.press("City")
    hand.drag("0202", "0204")
    hand.press("Fortress")
    hand.drag("0706", "0806")
    hand.keys("Control+z", "Control+z", "Control+y")
    hand.press("River")
    river = ["0401-0501", "0401-0502", "0402-0502", "0402-0503", "0403-0503", "0403-0504", "0404-0504"]
    hand.drag((245, 35), *map(middle, river[1:-1]), (246, 255))
    hand.press("Bridge")
    hand.drag(middle(river[5]))
    hand.press("Erase lines")
    hand.drag(middle(river[3]))
    page.locator("#problem-list").get_by_text("0402-0503 between them is dry").click()
    expect(page.locator(".lint-mark.current")).to_be_in_viewport()
    hand.press("River")
    hand.drag(middle(river[3]))
    expect(page.locator("#problem-count")).to_contain_text("No problems")
    hand.press("Show the whole map")
    hand.press("Name a place")
    hand.drag("0203")
    page.keyboard.type("<b>Mill\n")
    hand.wait()

    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    page.reload()
    expect(page.locator(".place-name")).to_have_text("<b>Mill")
    expect(page.locator("#scan")).to_be_visible()
    hand.press("Save")

    saved = on_disk("the-ford.map.json")
    assert warnings == ["beforeunload"]
    assert saved["terrain"] == {"city": ["0202", "0203", "0204"]}
    assert saved["hexsides"] == {"river": river, "bridge": [river[5]]}
    assert worst_misfit("the-ford.map.json", on_scan) < 3
    assert Path("the-ford.map.json").stat().st_size < 1000
    assert run("check", "--strict", "the-ford.map.json").exit_code == 0


def test_a_picked_scan_with_its_hexes_in_rows_and_a_change_made_elsewhere(visit, tmp_path):
    def in_rows(name):
        return centre(name)[::-1]

    Image.new("RGB", (440, 500), "tan").save(tmp_path / "rows.png")
    page = visit(f"edit?path={stored('a.map.json', map_of())}")
    hand = Hand(page)
    page.set_input_files("#picture-file", tmp_path / "rows.png")
    point_at(hand, "0101", in_rows("0101"), "Hex 1 of 2")
    point_at(hand, "0806", in_rows("0806"), "Hex 2 of 2")
    expect(page.locator("#mirrored")).to_be_visible()
    stored("a.map.json", map_of(title="Theirs"))
    hand.keys("Control+s")
    hand.press("Save mine as a copy")
    expect(page.locator("#picture-words")).to_contain_text("rows.png, which is not in the folder")
    assert worst_misfit("a-copy.map.json", in_rows) < 3
    assert on_disk("a.map.json") == map_of(title="Theirs")
    assert sorted(path.name for path in Path().iterdir()) == ["a-copy.map.json", "a.map.json"]


def test_a_scan_is_mirrored_nudged_dragged_and_removed(visit, tmp_path):
    def misfit(right, down):
        hand.keys("Control+s")
        return worst_misfit("a.map.json", lambda name: (centre(name)[0] - right, centre(name)[1] - down))

    Image.new("RGB", (500, 440), "tan").save(tmp_path / "scan.png")
    page = visit(f"edit?path={stored('a.map.json', map_of())}")
    hand = Hand(page)
    page.set_input_files("#picture-file", tmp_path / "scan.png")
    point_at(hand, "0101", centre("0101"), "Hex 1 of 2")
    point_at(hand, "0806", centre("0806"), "Hex 2 of 2")
    hand.press("Mirror it")
    expect(page.locator("#mirrored")).to_be_visible()
    hand.press("Mirror it")
    page.get_by_role("button", name="Nudge right").click(modifiers=["Shift"])
    assert misfit(15, 0) < 3
    hand.press("Drag the picture")
    hand.drag("0303", "0304")
    assert misfit(15, 64.5) < 3
    hand.press("Remove")
    expect(page.locator("#scan")).to_be_hidden()
    hand.keys("Control+z")
    expect(page.locator("#picture-words")).to_have_text("Tracing over scan.png.")


def test_the_keyboard_draws_too(visit):
    page = visit(f"edit?path={stored('a.map.json', map_of(LETTERED))}")
    hand = Hand(page)
    hand.press("Road")
    hand.drag("A2", "D3")
    hand.press("Stone building")
    hand.drag("C5")
    page.keyboard.down("Shift")
    hand.keys("ArrowRight", "ArrowRight")
    page.keyboard.up("Shift")
    hand.keys("ArrowUp", "Enter", "Control+s")
    assert on_disk("a.map.json") == map_of(
        LETTERED,
        hexsides={"road": ["A2-B2", "B2-C3", "C3-D3"]},
        terrain={"stone-building": ["C5", "D5", "E4", "E5"]},
    )


def test_work_done_by_touch_can_be_fetched_when_the_server_has_gone(visit):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
    page = visit(f"edit?path={stored('a.map.json', map_of())}", **phone)
    hand = Hand(page)
    hand.press("Name a place")
    page.touchscreen.tap(*hand.on_screen("0303")[0])
    expect(page.locator("#place-name")).to_be_focused()
    page.keyboard.type("Mill\n")
    hand.wait()
    page.route("**/edit-state?*", lambda route: route.fulfill(json={"refused": ["stopped"]}))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a.map.json").click()
    assert on_disk(download.value.path()) == map_of(**{"x-places": {"0303": "Mill"}})


TRACE = """async ([strokes, kind]) => {
  const { editor } = await import("./static/editor.js");
  const Stroke = (await import("./static/strokes.js"))[kind];
  return strokes.map((points) => {
    const stroke = new Stroke(editor.hexes, points[0]);
    points.forEach((point) => stroke.add(point));
    return stroke.hexsides.map((side) => side.toSorted().join("-"));
  });
}"""


def shaken(points, by, dice):
    """A hand that follows them from first to last, and strays this far in any direction on the way."""
    shaky = [points[0]]
    for (x0, y0), (x1, y1) in pairwise(points):
        for share in (0, 0.25, 0.5, 0.75):
            turn, far = dice.uniform(0, math.tau), dice.uniform(0, by)
            x, y = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
            shaky.append((x + far * math.cos(turn), y + far * math.sin(turn)))
    steps = [(a, b, n / 20) for a, b in pairwise([*shaky, points[-1]]) for n in range(1, 21)]
    return [list(points[0]), *([a[0] + (b[0] - a[0]) * n, a[1] + (b[1] - a[1]) * n] for a, b, n in steps)]


def test_a_wobbly_hand_gives_the_line_that_was_meant(visit):
    page = Hand(visit(f"edit?path={stored('a.map.json', map_of())}")).page
    dice, (x, y) = random.Random(1), centre("0403")
    # Down to the top of 0403, and right round it.
    corners = [(-18.75, -96.75), (-37.5, -64.5), (-18.75, -32.25), (18.75, -32.25), (37.5, 0), (18.75, 32.25)]
    corners += [(-18.75, 32.25), (-37.5, 0), (-18.75, -32.25)]
    river = ["0302-0402", "0303-0402", "0402-0403", "0403-0503", "0403-0504", "0403-0404", "0304-0403"]
    strokes = [shaken([(x + dx, y + dy) for dx, dy in corners], 26, dice) for _ in range(30)]
    assert page.evaluate(TRACE, [strokes, "AlongStroke"]) == [[*river, "0303-0403"]] * 30

    road = ["0102", "0202", "0303", "0304", "0404", "0504", "0603"]
    strokes = [shaken(list(map(centre, road)), 24, dice) for _ in range(30)]
    expected = ["-".join(sorted(pair)) for pair in pairwise(road)]
    assert page.evaluate(TRACE, [strokes, "AcrossStroke"]) == [expected] * 30
