"""How long a referee's click takes on a long game, beside `verifier check`. See docs/performance.md."""

import random
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks import long_1812, long_starter_kit
from benchmarks.timing import LONG_ROUNDS, VERIFIER, saved, seconds_to_run

ENTRIES, CLICKS, FINDINGS = 3_000, 40, 10
TARGET = 0.2
READING_TIME = 1_000  # milliseconds between coming to a finding and copying it
AFTER_JUMP = 200  # and for the jump to a step's entry to be drawn, which would else be timed with it
ILLEGAL = 1

# From the click until the frame after its answer has been painted.
TIMER = """async ([kind, goal, ends, pause]) => {
  const viewer = await viewerReady;
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const changed = (id) => new Promise((done) => {
    const observer = new MutationObserver(() => (observer.disconnect(), done()));
    observer.observe(document.getElementById(id), { childList: true });
  });
  const tap = (point) => map.dispatchEvent(new CustomEvent("tap", { detail: { point, element: map } }));
  if (kind === "sight") tap(ends[0]); // before the jump, so that the last line is not traced there
  viewer.show(goal, kind === "copy");
  await painted();
  await new Promise((done) => setTimeout(done, pause));
  const start = performance.now();
  const answered = kind === "step" ? null : changed(kind === "sight" ? "sight-lines" : "notices");
  if (kind === "step") next.click();
  else if (kind === "sight") tap(ends[1]);
  else [...found.querySelectorAll("button")].find((each) => each.textContent === "Copy for a mail").click();
  await answered;
  await painted();
  if (document.querySelector(".notice.refusal")) throw new Error(notices.textContent);
  return performance.now() - start;
}"""


def with_faults(log):
    """Some attacks claim a wrong figure, so that there is something to copy."""
    attacks = [entry for entry in log["entries"] if "dice" in entry and "target" in entry]
    for entry in attacks[:: len(attacks) // (2 * FINDINGS)]:
        entry["claims"] = {"percent" if entry["type"] == "attack" else "drm": 7}
    return log


@contextmanager
def served(folder):
    command = [VERIFIER, "open", "--no-browser", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def seconds_until_ready(page, act):
    start = time.perf_counter()
    with page.expect_navigation():
        act()
    page.wait_for_selector("body.ready")
    return time.perf_counter() - start


def clicks_on(page):
    """Each kind, with the arguments of `TIMER` for each click. Its tool is open while it is timed."""
    dice = random.Random(1)
    data = page.evaluate("JSON.parse(document.getElementById('review-data').textContent)")
    faulty = sorted({each["entry"] for each in data["findings"] if each["canBeRuledOn"]})
    goals, centres = dice.sample(range(ENTRIES), CLICKS), list(data["centres"].values())
    yield "a step", [["step", goal, None, AFTER_JUMP] for goal in goals]
    yield "a copy", [["copy", goal, None, READING_TIME] for goal in faulty[::2][:FINDINGS]]
    yield "a copy, with no time to read", [["copy", goal, None, 0] for goal in faulty[1::2][:FINDINGS]]
    if data["hasSight"]:
        page.keyboard.press("l")
        yield "a line of sight", [["sight", goal, dice.sample(centres, 2), 0] for goal in goals]
        page.keyboard.press("l")


def seconds_to_rule(page):
    page.locator("#findings .error a").first.click()
    page.get_by_role("button", name="Uphold or waive").first.click()
    page.get_by_label("Waive").check()
    return seconds_until_ready(page, page.get_by_role("button", name="Add the ruling").click)


def measure(browser, name, log):
    with tempfile.TemporaryDirectory() as folder, served(folder) as address:
        path = saved(with_faults(log), folder)

        def checking():
            return median(
                seconds_to_run(VERIFIER, "check", path, statuses=(ILLEGAL,)) for _ in range(LONG_ROUNDS)
            )

        page = browser.new_page(viewport={"width": 1360, "height": 820}, permissions=["clipboard-write"])
        opening = seconds_until_ready(page, lambda: page.goto(f"{address}review?path={path.name}"))
        check = checking()
        print(
            f"{name}: check takes {check * 1000:.0f} ms; the screen opens in {opening / check:.1f} times that"
        )
        for kind, clicks in clicks_on(page):
            times = [page.evaluate(TIMER, click) / 1000 for click in clicks]
            check = checking()  # again, so that a busy spell of the machine slows both sides
            print(
                f"  {kind}: median {median(times) * 1000:.0f} ms, {median(times) / check:.2f} of a check; "
                f"slowest {max(times) / check:.2f} (target: under {TARGET})"
            )
        ruling = seconds_to_rule(page) / check
        print(f"  a ruling: {ruling:.1f} times a check, since the game is judged again and the page reloaded")
        page.close()


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"Chromium {browser.version}")
        measure(browser, "1812", long_1812.make_log(ENTRIES))
        measure(browser, "Starter Kit", long_starter_kit.make_log(ENTRIES))


if __name__ == "__main__":
    main()
