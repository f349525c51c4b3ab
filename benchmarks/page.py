"""The size of a long game's page, and the time that a step takes in it. See docs/performance.md."""

import json
import random
import shutil
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks import long_1812, long_starter_kit
from benchmarks.timing import VERIFIER, seconds_to_run

ENTRIES, STEPS = 5_000, 200

# From the event until the frame after it has been painted.
TIMER = """async (goals) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const times = [];
  for (const goal of goals) {
    const start = performance.now();
    if (goal === "next") next.click();
    else if (goal !== "idle") (slider.value = goal), slider.dispatchEvent(new Event("input"));
    await painted();
    times.push(performance.now() - start);
  }
  return times;
}"""


def measure(browser, name, log):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.json")
        path.write_text(json.dumps(log))
        making, checking = (seconds_to_run(VERIFIER, command, path) for command in ("report", "check"))
        size = path.with_suffix(".html").stat().st_size
        print(f"{name}: {size / 1e6:.2f} MB (target: under 3), made in {making / checking:.0f} times a check")
        page = browser.new_page(viewport={"width": 1360, "height": 820})
        page.goto(f"{path.with_suffix('.html').as_uri()}#{ENTRIES // 2}")
        page.wait_for_selector("#step")
        print(f"  open after {page.evaluate('performance.now()'):.0f} ms")
        page.keyboard.press("0")  # the whole map is the most to paint
        idle = median(page.evaluate(TIMER, ["idle"] * 30))
        jumps = random.Random(1).sample(range(ENTRIES), STEPS)
        for kind, goals in (("step", ["next"] * STEPS), ("jump", jumps)):
            times = page.evaluate(TIMER, goals)
            print(
                f"  a {kind}: median {median(times):.0f} ms, slowest {max(times):.0f} ms "
                f"(target for a step: under 100); {median(times) / idle:.1f} times an idle frame"
            )


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"Chromium {browser.version}")
        measure(browser, "1812", long_1812.make_log(ENTRIES))
        measure(browser, "Starter Kit", long_starter_kit.make_log(ENTRIES))


if __name__ == "__main__":
    main()
