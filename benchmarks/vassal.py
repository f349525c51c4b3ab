"""Times the reading of a VASSAL log, and the check of a VASL game. The method is in docs/performance.md."""

import argparse
import compileall
import platform
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import accumulate
from pathlib import Path

import verifier
from benchmarks import long_starter_kit
from benchmarks.timing import VERIFIER, medians, seconds_to_run
from tests.support.paths import ROOT
from tests.support.vlogs import MAP, PASSWORDS, Game, joined, module, pixels
from trials.vasl.games import whole_log
from trials.vasl.trial import write_folder

PIECES, STEPS, SIDE = 1_000, 5_000, 60
ROUNDS, CHECKING_ROUNDS = 7, 3
LONG_GAME = 1_000  # entries
HABITS = ("talkative", "plain")  # with the most evidence, and with the least
# What VASSAL 3.7 adds to the state of a piece that has moved.
_EXTRAS = (
    ";8;OldZone;;UniqueID;{id};OldLocationName;0101;OldDeckName;;"
    "OldX;{0};OldY;{1};OldBoard;Field;OldMap;Main Map"
)


class WordyGame(Game):
    def state(self, piece):
        return super().state(piece) + _EXTRAS.format(*piece["at"], id=piece["id"])

    def full_drag(self, key, where):
        """With all that the engine writes: empty commands, a change of state, a new stack and a report."""
        old = self.pieces[key]
        flagged = old | {"level": 3 - old["level"]}
        new = self.pieces[key] = flagged | {"at": pixels(where)}
        places = (MAP, *new["at"], "null", MAP, *old["at"], "null")
        self.step(
            *["null"] * 4,
            joined("/", "D", old["id"], self.state(flagged), self.state(old)),
            joined("/", "M", old["id"], *places, PASSWORDS["Blue"]),
            f"+/{self.fresh_id()}/stack/{MAP};{new['at'][0]};{new['at'][1]};{old['id']};@@1",
            f"CHAT* {key} moves to {where} *",
        )


def make_log(path, steps):
    chance = random.Random(1)

    def anywhere():
        return f"{chance.randint(1, SIDE):02}{chance.randint(1, SIDE):02}"

    game = WordyGame(*((f"B{number}", anywhere()) for number in range(PIECES)))
    while len(game.steps) < steps:
        if (draw := chance.random()) < 0.85:
            game.full_drag(f"B{chance.randrange(PIECES)}", anywhere())
        elif draw < 0.94:
            game.roll(chance.randint(1, 6))
        elif draw < 0.95:
            game.roll(1).undo()
        else:
            game.say("A word or two.")
    return game.save(path)


def seconds_to_read(log, vmod):
    start = time.perf_counter()
    subprocess.run([VERIFIER, "import", "--events", log, "--module", vmod], check=True, capture_output=True)
    return time.perf_counter() - start


def time_reading():
    with tempfile.TemporaryDirectory() as folder:
        vmod = module(Path(folder, "m.vmod"), size=(60 * SIDE + 20, 70 * SIDE + 35))
        none, short, long = (make_log(Path(folder, f"{n}.vlog"), n) for n in (1, STEPS, 10 * STEPS))
        bare, fixed, once, tenfold = medians(
            ROUNDS,
            lambda: seconds_to_run(sys.executable, "-c", "pass"),
            *(lambda log=log: seconds_to_read(log, vmod) for log in (none, short, long)),
        )
    print(f"{PIECES:,} pieces, {STEPS:,} steps: {1000 * once:.0f} ms, bare Python {1000 * bare:.1f} ms")
    print(f"  ratio {once / bare:.1f} (target: under 40)")
    print(f"{10 * STEPS:,} steps: {1000 * tenfold:.0f} ms; one step: {1000 * fixed:.0f} ms")
    steps_alone = (tenfold - fixed) / (once - fixed)
    print(f"  {tenfold / once:.1f} times as long, and {steps_alone:.1f} for the steps alone")


def vasl_check(folder):
    """A false error is for the trials to count, and does not stop the clock."""
    command = VERIFIER, "check", folder / "logs", "--scenario", folder / "scenario.json"
    return partial(seconds_to_run, *command, statuses=(0, 1, 3))


def time_against_json(name, log, habit):
    with tempfile.TemporaryDirectory() as made:
        folder = Path(made)
        steps = sum(map(len, write_folder(log, folder, habit, 1).values()))
        files = len(list(folder.glob("logs/*")))
        as_json, as_vasl = medians(
            CHECKING_ROUNDS,
            partial(seconds_to_run, VERIFIER, "check", folder / "true.json"),
            vasl_check(folder),
        )
    print(f"{name}, {habit}: {len(log['entries']):,} entries, or {steps:,} steps in {files} logs")
    print(
        f"  {1000 * as_vasl:.0f} ms against {1000 * as_json:.0f} ms in JSON: "
        f"ratio {as_vasl / as_json:.1f} (target: 5 or less)"
    )


def time_tenfold(log, habit):
    """The whole game against its first tenth, and both against its first phase, with the same pieces."""
    with tempfile.TemporaryDirectory() as made:
        folders = [Path(made, name) for name in ("first", "tenth", "whole")]
        totals = list(accumulate(map(len, write_folder(log, folders[2], habit, 1).values())))
        tenth = sum(total <= totals[-1] / 10 for total in totals)
        for folder, length in zip(folders, (1, tenth), strict=False):
            write_folder(log | {"entries": log["entries"][:length]}, folder, habit, 1)
        fixed, once, tenfold = medians(CHECKING_ROUNDS, *map(vasl_check, folders))
    print(
        f"  ten times the steps: {tenfold / once:.1f} times as long (target: 11 or less), "
        f"and {(tenfold - fixed) / (once - fixed):.1f} for the steps alone"
    )


def time_checking():
    sample = whole_log(ROOT / "samples/hedgerows.clean.json")
    long = long_starter_kit.make_log(LONG_GAME, has_vehicles=False)  # a VASL log cannot show their moves
    for habit in HABITS:
        time_against_json("The hedgerow sample", sample, habit)
        time_against_json("A long game", long, habit)
        time_tenfold(long, habit)


PARTS = {"reading": time_reading, "checking": time_checking}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, help="only this part")
    part = parser.parse_args().part
    print(f"Python {platform.python_version()}, {platform.machine()}")
    compileall.compile_dir(Path(verifier.__file__).parent, quiet=1)  # as pip does on installing
    for name in [part] if part else PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()
