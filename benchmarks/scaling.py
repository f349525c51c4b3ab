"""What ten times the entries, the units or the hexes cost. The method is in docs/performance.md."""

import compileall
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import verifier
from benchmarks import long_1812, long_starter_kit
from benchmarks.timing import VERIFIER, medians, saved, seconds_to_run

ROUNDS = 5
# A child's peak includes what it inherits, so it is started from a small process and not from this one.
_PEAK = """
import resource, subprocess, sys
assert subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode in (0, 3)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def peak_memory(path):
    return int(subprocess.check_output([sys.executable, "-c", _PEAK, VERIFIER, "check", path]))


def compare(name, small, large, target, *, in_all=False):
    """Unless `in_all`, by the time for one entry."""
    with tempfile.TemporaryDirectory() as folder:
        paths = saved(small, folder, "small.json"), saved(large, folder, "large.json")
        less, more = medians(ROUNDS, *(partial(seconds_to_run, VERIFIER, "check", path) for path in paths))
        if in_all:
            memory = peak_memory(paths[1]) / peak_memory(paths[0])
            cost = f"{more / less:.1f} times the time, {memory:.1f} times the memory"
        else:
            cost = f"{more / less * len(small['entries']) / len(large['entries']):.2f} times as much an entry"
    print(f"  ten times the {name}: {cost} (target: {target} or less)")


def main():
    compileall.compile_dir(Path(verifier.__file__).parent, quiet=1)
    print("1812")
    compare("entries", long_1812.make_log(25_000), long_1812.make_log(250_000), 11, in_all=True)
    game = partial(long_1812.make_log, 50_000, columns=31, rows=31, units_a_side=12)
    compare("units", base := game(), game(units_a_side=120), 1.5)
    compare("hexes", base, game(columns=98, rows=98), 1.5)
    print("Starter Kit")
    compare("entries", long_starter_kit.make_log(5_000), long_starter_kit.make_log(50_000), 11, in_all=True)
    game = partial(long_starter_kit.make_log, 10_000)
    compare("units", game(rows=40), game(rows=40, platoons=10), 1.5)
    compare("hexes", game(rows=9), game(rows=95), 1.5)


if __name__ == "__main__":
    main()
