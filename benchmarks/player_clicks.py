"""A click on the player's screen in a long game, against `check`. See docs/performance.md."""

import json
import os
import shutil
import tempfile
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import median

from click.testing import CliRunner
from playwright.sync_api import sync_playwright

from benchmarks import long_1812, long_starter_kit, sealing
from benchmarks.timing import VERIFIER, saved, seconds_to_run
from tests.support.local_page import RunningPage
from verifier.cli import main as verifier
from verifier.judging.judge import judge, open_game

ENTRIES, STACKS, TARGET = 3_000, 10, 0.2
LOG = "long.json"


# From the click until the server has answered, and until the frame after that has been painted.
TIMER = """async ([hex, button]) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const isIdle = () => document.body.ariaBusy === "false";
  const point = JSON.parse(data.textContent).centres[hex];
  const answered = new Promise((done) => {
    const observer = new MutationObserver(() => isIdle() && done(observer.disconnect()));
    observer.observe(document.body, { attributeFilter: ["aria-busy"] });
  });
  await painted();
  const start = performance.now();
  if (point) map.dispatchEvent(new CustomEvent("tap", { detail: { point } }));
  else document.getElementById(button).click();
  await answered;
  const shown = performance.now();
  await painted();
  if (document.querySelector(".notice.refusal")) throw new Error(notices.textContent);
  return [(shown - start) / 1000, (performance.now() - start) / 1000];
}"""


class Player:
    """Clicks on the screen, and keeps how long each click took."""

    def __init__(self, page):
        self._page, self.times = page, defaultdict(list)

    def _click(self, kind, place=None, button=None):
        self.times[kind].append(self._page.evaluate(TIMER, [place, button]))

    def order(self, place):
        """Selects the stack, clicks the last hex that is shaded, and plays that if it is legal."""
        page = self._page
        page.evaluate(TIMER, [None, "cancel"])
        self._click("select", place)
        shaded = page.eval_on_selector_all("#place option", "options => options.map((each) => each.value)")
        if not shaded:
            return False
        self._click("preview", shaded[-1])
        if not page.is_enabled("#play"):
            return False
        self._click("commit", button="play")
        return True

    def undo(self):
        self._click("preview of undo", button="undo")
        self._click("commit of undo", button="play")


def at_last_moves(log):
    """The log up to its last whole movement phase that has several moves, and those moves."""
    entries = log["entries"]
    headings = [index for index, entry in enumerate(entries) if entry["type"] == "phase"]
    for start, end in reversed(list(pairwise(headings))):
        moves = [each for each in entries[start:end] if each["type"] == "move" and "dice" not in each]
        if len(moves) > 4:
            return log | {"entries": entries[: start + 1]}, moves
    raise ValueError("the log has no such phase")


def joined(log, moves, keys):
    """Both players join it as it stands. Also gives it once the moves are mailed, for the other to answer."""
    with tempfile.TemporaryDirectory() as folder:
        path = saved(log, folder)

        def run(command, *words, text=None):
            result = CliRunner().invoke(verifier, [command, str(path), *words], input=text)
            assert result.exit_code == 0, result.output[-500:]
            return json.loads(path.read_text("utf-8"))

        for side in log["scenario"]["sides"]:
            before = run("join", "--side", side, "--key", str(Path(keys, side)))
        run("play", "--force", text="\n".join(map(json.dumps, moves)))
        return before, run("send", "--force", "--key", str(Path(keys, log["entries"][-1]["side"])))


def stacks_of(game, side):
    held = game.position.stacks.items()
    return [
        game.names[at] for at, stack in held if any(each.side == side and each.holds_ground for each in stack)
    ]


def measure(browser, name, log, keys=None, *, answers_moves=False):
    with tempfile.TemporaryDirectory() as folder:
        path = saved(log, folder, LOG)
        game = judge(open_game(str(path))).game
        original = shutil.copy(path, Path(folder, "checked.json"))
        side = game.opponent(game.now.side) if answers_moves else game.now.side
        options = ["--key", Path(keys, side)] if keys else []
        server, page = (
            RunningPage(folder, *options),
            browser.new_page(viewport={"width": 1360, "height": 820}),
        )
        player, checks = Player(page), []
        try:
            page.goto(f"{server.address}play?path={LOG}")
            page.wait_for_selector("#status h1")
            opened = page.evaluate("performance.now()") / 1000
            for index, place in enumerate(stacks_of(game, side)[: None if answers_moves else STACKS]):
                if player.order(place) and index % 2 == 0:
                    player.undo()
                if index < STACKS:  # turn and turn about, so that a busy spell slows both sides of the ratio
                    checks.append(seconds_to_run(VERIFIER, "check", original, statuses=(0, 1, 3)))
        finally:
            page.close()
            server.stop()
    assert "commit" in player.times, f"{name}: no order could be played"
    check = median(checks)
    print(f"{name}, {len(log['entries']):,} entries: a check takes {check * 1000:.0f} ms")
    print(f"  the screen opens in {opened / check:.1f} checks; target for a click: under {TARGET}")
    for kind, times in player.times.items():
        answered, painted = ([each / check for each in column] for column in zip(*times, strict=True))
        print(
            f"  {kind} ({len(times)}): median {median(answered):.2f}, slowest {max(answered):.2f}; "
            f"until painted, median {median(painted):.2f}"
        )


def main():
    with tempfile.TemporaryDirectory() as settings, sync_playwright() as playwright:
        os.environ["VERIFIER_HOME"] = settings
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"Chromium {browser.version}")
        log, _ = at_last_moves(long_1812.make_log(ENTRIES + 100))
        measure(browser, "1812", log)
        keys = tempfile.mkdtemp(dir=settings)
        measure(browser, "1812, sealed a player turn at a time", sealing.sealed(log, keys), keys)
        log, moves = at_last_moves(long_starter_kit.make_log(ENTRIES + 100))
        measure(browser, "Starter Kit", log)
        before, mailed = joined(log, moves, keys)
        measure(browser, "Starter Kit, signed by both joins", before, keys)
        measure(
            browser, "Starter Kit, first fire at a sealed mailing's moves", mailed, keys, answers_moves=True
        )


if __name__ == "__main__":
    main()
