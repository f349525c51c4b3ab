"""Times the reading of a long VASSAL log against bare Python. The method is in docs/performance.md."""

import compileall
import platform
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import verifier
from benchmarks.timing import VERIFIER, medians, seconds_to_run
from tests.support.vlogs import MAP, PASSWORDS, Game, joined, module, pixels

PIECES, STEPS, SIDE = 1_000, 5_000, 60
ROUNDS = 7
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


def main():
    print(f"Python {platform.python_version()}, {platform.machine()}")
    compileall.compile_dir(Path(verifier.__file__).parent, quiet=1)  # as pip does on installing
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


if __name__ == "__main__":
    main()
