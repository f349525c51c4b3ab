"""Tries each stated limit with the real command, in 1 GB of address space. The method is in docs/trust.md.

Give words to run only the trials whose names hold one of them. It needs Linux.
"""

import compileall
import json
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from tests.support.paths import ROOT
from trials.limit_trials import archives, documents, play_by_mail

MEMORY = 10**9
SECONDS_TO_REFUSE, SECONDS_TO_CHECK = 2, 60
# A child's peak includes what it inherits, so it is started from a small process and not from this one.
_CAPPED = f"""
import json, resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_AS, ({MEMORY}, {MEMORY}))
resource.setrlimit(resource.RLIMIT_CPU, ({SECONDS_TO_CHECK}, {SECONDS_TO_CHECK}))
with open("output", "wb") as output:
    status = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=output, stderr=output)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([status, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6]))
"""


class Outcome(NamedTuple):
    status: int
    seconds: float
    megabytes: float
    output: str


def capped(command):
    launch = [sys.executable, "-c", _CAPPED, sys.executable, "-m", "verifier", *command.split()]
    figures = json.loads(subprocess.check_output(launch))
    return Outcome(*figures, Path("output").read_text(errors="replace"))


def shortfall(outcome, statuses, words, seconds):
    if outcome.status not in statuses or words not in outcome.output or "not enough memory" in outcome.output:
        return f"status {outcome.status}: {outcome.output[-300:]!r}"
    return f"over {seconds} s" if outcome.seconds > seconds else None


def attempts(trial):
    """Each with its size, its side of the limit, and what is expected."""
    if trial.within is not None:
        yield trial.within, "within", (trial.statuses, trial.shows, SECONDS_TO_CHECK)
    if trial.past is not None:
        side, seconds = ("late", SECONDS_TO_CHECK) if trial.is_met_late else ("past", SECONDS_TO_REFUSE)
        yield trial.past, side, (trial.past_statuses, trial.past_shows, seconds)


def main(words):
    trials = [*documents.TRIALS, *play_by_mail.TRIALS, *archives.TRIALS]
    chosen = [each for each in trials if not words or any(word in each.name for word in words)]
    if not chosen:
        print(__doc__, "No trial has such a name. They are:", *(each.name for each in trials), sep="\n")
        return 2
    compileall.compile_dir(ROOT / "verifier", quiet=1)
    worst, counts = {}, Counter()
    for trial in chosen:
        for size, side, expected in attempts(trial):
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                for command in trial.make(size):
                    outcome = capped(command)
                    fault = shortfall(outcome, *expected)
                    counts[side] += 1
                    if fault:
                        counts["short"] += 1
                    worst[side] = tuple(map(max, worst.get(side, (0, 0)), outcome[1:3]))
                    print(
                        f"{trial.name:<46} {side:<6} {size:>13,} {command.split()[0]:<8}"
                        f"{outcome.seconds:6.1f} s {outcome.megabytes:4.0f} MB  "
                        + (f"SHORT: {fault}" if fault else "ok"),
                        flush=True,
                    )
    for side, (seconds, megabytes) in worst.items():
        print(f"{side}: {counts[side]} runs, at worst {seconds:.1f} s and {megabytes:.0f} MB")
    print(f"{counts['short']} fell short")
    return 1 if counts["short"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
