"""Times `verifier audit` on one core and on two, and weighs it. The method is in docs/performance.md."""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from benchmarks import long_1812

GAMES, FEW, ENTRIES, PLAYERS = 1000, 100, 500, 200
# A process inherits its parent's peak, so a small one starts the audit and reports on it.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
assert subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode in (0, 3)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_maxrss, used.ru_utime + used.ru_stime)
"""


def write_game(path):
    number = int(path.stem)
    players = {
        "french": f"North {number % (PLAYERS // 2)}",
        "russian": f"South {number * PLAYERS // 2 // GAMES}",
    }
    path.write_text(json.dumps(long_1812.make_log(ENTRIES, seed=number) | {"players": players}))


def measured(folder, jobs):
    """Seconds, the peak megabytes of the largest process, and the processor seconds of all."""
    audit = [sys.executable, "-m", "verifier", "audit", str(folder), "--format", "json", "--jobs", str(jobs)]
    seconds, peak, work = map(float, subprocess.check_output([sys.executable, "-c", METER, *audit]).split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), work


def main(rounds):
    with tempfile.TemporaryDirectory() as scratch:
        whole, few = Path(scratch), Path(scratch, "few")
        few.mkdir()
        with ProcessPoolExecutor() as pool:
            list(pool.map(write_game, [(few if n < FEW else whole) / f"{n}.json" for n in range(GAMES)]))
        runs = [[measured(folder, jobs) for folder in (whole, few) for jobs in (1, 2)] for _ in range(rounds)]
    one, two, few_one, few_two = ([*map(median, zip(*each, strict=True))] for each in zip(*runs, strict=True))
    print(f"{GAMES} games: {two[0]:.1f} s on two, {one[0]:.1f} s on one: {two[0] / one[0]:.2f} (under 0.65)")
    print(f"processor time: {two[2]:.1f} s on two, {one[2]:.1f} s on one")
    for jobs, large, small in ((1, one[1], few_one[1]), (2, two[1], few_two[1])):
        print(f"--jobs {jobs}: {large:.1f} MB, {small:.1f} MB for {FEW}: {large / small:.2f} (under 1.5)")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
