"""Times `verifier check` against python-chess, bare Python and another build, in one run.

The method is in docs/performance.md. The exit status is 1 if a target is missed.
"""

import argparse
import compileall
import json
import os
import platform
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import chess

import verifier
from benchmarks import long_1812, long_starter_kit, sealing
from benchmarks.timing import (
    LONG_ROUNDS,
    SHORT_ROUNDS,
    VERIFIER,
    medians,
    random_pgn,
    saved,
    seconds_to_read,
    seconds_to_run,
)
from tests.support.paths import ROOT

ENTRIES_1812, ENTRIES_STARTER_KIT, CHESS_MOVES = 100_000, 50_000, 50_000
# PYTHONPATH would make the other build run this one's code.
OTHERS_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def errors_in(path, command, environment=None):
    """The numbers of the entries in which a build finds an error."""
    done = subprocess.run([command, "check", path, "--format", "json"], env=environment, capture_output=True)
    (report,) = json.loads(done.stdout)["files"]
    if report["verdict"] == "unchecked":
        sys.exit(f"{command} cannot check the log: {report['findings'][0]['message']}")
    return [each["entry"] for each in report["findings"] if each["severity"] == "error"]


class Run:
    def __init__(self, scale, other):
        self.other, self.missed = other, 0
        self.moves = round(CHESS_MOVES * scale)
        self.pgn = random_pgn(self.moves)

    def ratio(self, peer, value, *, at_least=None, at_most=None):
        line = f"  against {peer}: {value:.2f}"
        if at_least or at_most:
            is_met = value >= at_least if at_least else value <= at_most
            target = f"{at_least} or more" if at_least else f"{at_most} or less"
            line += f" (target: {target}; {'met' if is_met else 'MISSED'})"
            if not is_met:
                self.missed += 1
        print(line, flush=True)

    def throughput(self, name, log, *, of_chess=None, of_other=None):
        """The targets are least ratios of speed. Without `of_other`, the other build is left out."""
        entries, errors = len(log["entries"]), []
        with tempfile.TemporaryDirectory() as folder:
            path = saved(log, folder)
            timers = [partial(seconds_to_run, VERIFIER, "check", path), partial(seconds_to_read, self.pgn)]
            if self.other and of_other:
                # The rules may have been mended since that build. Its findings cost it a little time.
                errors = errors_in(path, self.other, OTHERS_ENVIRONMENT)
                settings = {"environment": OTHERS_ENVIRONMENT, "statuses": (0, 1, 3)}
                timers.append(partial(seconds_to_run, self.other, "check", path, **settings))
            ours, peer, *others = medians(LONG_ROUNDS, *timers)
        rate, peer_rate = entries / ours, self.moves / peer
        print(f"{name}, {entries:,} entries: {rate:,.0f} entries/s; python-chess {peer_rate:,.0f} moves/s")
        self.ratio("python-chess", rate / peer_rate, at_least=of_chess)
        for other in others:
            self.ratio(f"the other build's {entries / other:,.0f} entries/s", other / ours, at_least=of_other)
        if errors:
            print(
                f"  the other build finds {len(errors)} errors, the first in entry {errors[0]}; this one none"
            )

    def start_up(self, sample, rounds):
        ours, bare = medians(
            rounds,
            partial(seconds_to_run, VERIFIER, "check", sample),
            partial(seconds_to_run, sys.executable, "-c", "pass"),
        )
        print(f"{sample.name}: {1000 * ours:.0f} ms; bare Python {1000 * bare:.1f} ms")
        self.ratio("bare Python", ours / bare, at_most=10)


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument(
        "--against", metavar="COMMAND", help="another build's `verifier`; the targets are for commit 2d24975"
    )
    parser.add_argument(
        "--scale", type=float, default=1, help="shortens the logs, so that start-up counts for more"
    )
    options = parser.parse_args(arguments)
    if options.scale < 0.005:
        parser.error("--scale must be 0.005 or more")

    print(f"Python {platform.python_version()}, python-chess {chess.__version__}, {platform.machine()}")
    compileall.compile_dir(Path(verifier.__file__).parent, quiet=1)  # as pip does on installing
    run, length = Run(options.scale, options.against), round(ENTRIES_1812 * options.scale)
    log = long_1812.make_log(length)
    run.throughput("1812", log, of_chess=1, of_other=1)
    run.throughput("1812, sealed", sealing.sealed(log), of_chess=0.7)
    log = long_1812.make_log(length, share_by_destination=1)
    run.throughput("1812, destinations only", log, of_chess=0.25, of_other=1)
    log = long_starter_kit.make_log(round(ENTRIES_STARTER_KIT * options.scale))
    run.throughput("Starter Kit", log, of_chess=0.5, of_other=1.25)
    for sample in sorted((ROOT / "samples").glob("*.clean.json")):
        run.start_up(sample, max(LONG_ROUNDS, round(SHORT_ROUNDS * min(options.scale, 1))))
    return 1 if run.missed else 0


if __name__ == "__main__":
    sys.exit(main())
