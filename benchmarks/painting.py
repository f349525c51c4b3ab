"""Whether painting keeps up with the pointer, on a full map with a scan. See docs/performance.md."""

import json
import math
import random
import shutil
import tempfile
from pathlib import Path
from statistics import median, quantiles

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.local_page import RunningPage
from verifier.hexes.coordinates import DIRECTIONS
from verifier.hexes.grid import numbered_hexes
from verifier.rules import find_rule_set

COLUMNS, ROWS, SCAN = 60, 40, (5400, 4200)
STROKES, MOVES = 6, 40
TOOLS = {"1812": ("City", "River"), "aslsk": ("Woods", "Hedge", "Road")}

# A move counts from the mouse's event until the frame after it has been painted.
TIMER = """() => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  window.times = { moves: [], strokes: [] };
  map.addEventListener("pointermove", async ({ buttons, timeStamp }) => {
    await new Promise((done) => setTimeout(done)); // it is handed over just before a frame
    if (buttons) times.moves.push(performance.now() - timeStamp);
  });
  map.addEventListener("pointerup", async ({ timeStamp }) => {
    while (document.getElementById("saved-state").ariaBusy === "true") await painted();
    await painted();
    times.strokes.push(performance.now() - timeStamp);
  });
  window.idleFrames = async (count) => {
    const frames = [];
    while (frames.length < count) {
      const start = performance.now();
      await painted();
      frames.push(performance.now() - start);
    }
    return frames;
  };
}"""


def full_map(game):
    """Every hex has terrain, and every fourth a line."""
    rules, dice = find_rule_set(game), random.Random(1)
    names = {place: name for name, place in numbered_hexes(COLUMNS, ROWS, "even")}
    terrain, hexsides = {}, {}
    for place, name in names.items():
        terrain.setdefault(dice.choice(rules.terrain), []).append(name)
        if dice.random() < 0.25 and (beside := names.get(place + dice.choice(DIRECTIONS[1:4]))):
            hexsides.setdefault(dice.choice(rules.hexsides), []).append(f"{name}-{beside}")
    corners = {"0101": [100, 100], "5901": [5220, 100], "0140": [100, 4060]}
    return {
        "version": 1,
        "grid": {"numbering": "ccrr", "columns": COLUMNS, "rows": ROWS},
        "terrain": terrain,
        "hexsides": hexsides,
        "x-scan": {"picture": "scan.jpg", "hexes": corners},
    }


def draw(page, stroke):
    box = page.locator("#map").bounding_box()
    for move in range(MOVES + 1):
        x = box["x"] + box["width"] * (0.2 + 0.6 * move / MOVES)
        y = box["y"] + box["height"] * (0.2 + 0.12 * stroke + 0.04 * math.sin(move / 3))
        page.mouse.move(x, y)
        if move == 0:
            page.mouse.down()
    page.mouse.up()


def measure(page, game):
    page.wait_for_selector("#scan", timeout=120_000)
    page.evaluate(TIMER)
    page.evaluate("idleFrames(60)")
    idle = median(page.evaluate("idleFrames(60)"))
    print(f"{game}: an idle frame takes {idle:.0f} ms")
    for tool in TOOLS[game]:
        page.get_by_role("button", name=tool, exact=True).click()
        for stroke in range(STROKES):  # with no pause, so that each meets the drawing of the one before
            draw(page, stroke)
        page.wait_for_function(f"() => times.strokes.length === {STROKES}", timeout=120_000)
        moves, strokes = page.evaluate("[times.moves.splice(0), times.strokes.splice(0)]")
        print(
            f"  {tool.lower()}: a move shows after {median(moves) / idle:.1f} idle frames (target: under 2), "
            f"19 in 20 within {quantiles(moves, n=20)[-1] / idle:.1f}, the slowest {max(moves) / idle:.0f}; "
            f"a stroke has its artwork and its lint after {median(strokes) / idle:.0f}"
        )


def main():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Image.effect_noise((SCAN[0] // 8, SCAN[1] // 8), 60).resize(SCAN).save(Path(folder, "scan.jpg"))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"Chromium {browser.version}; {COLUMNS} by {ROWS} hexes, all in view")
        server = RunningPage(folder)
        try:
            for game in TOOLS:
                Path(folder, f"{game}.map.json").write_text(json.dumps(full_map(game)))
                page = browser.new_page(viewport={"width": 1360, "height": 820})
                page.goto(f"{server.address}edit?path={game}.map.json")
                measure(page, game)
                page.close()
        finally:
            server.stop()


if __name__ == "__main__":
    main()
