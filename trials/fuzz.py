"""Gives the commands spoilt files, and lists what they do wrong. The method is in docs/trust.md."""

import argparse
import random
import shlex
import sys
import time
from collections import Counter
from pathlib import Path

from trials.fuzzing.targets import TARGETS
from trials.fuzzing.trial import lay_out, tried


def case_of(target, seed, number):
    return TARGETS[target](random.Random(f"{target} {seed} {number}"))


def fuzz(target, seed, runs, keep):
    """Prints a row of the table, and the first case of each failure. Gives the number that failed."""
    statuses, failures, start = Counter(), Counter(), time.process_time()
    for number in range(runs):
        case = case_of(target, seed, number)
        status, failure = tried(case)
        statuses[status] += 1
        if failure and not failures[failure]:
            print(f"{target} {number}: {failure}: verifier {shlex.join(case.arguments)!a}", file=sys.stderr)
            if keep:
                lay_out(case.files, keep / f"{target}-{seed}-{number}")
        failures[failure] += bool(failure)
    cells = (
        runs,
        statuses[0],
        statuses[1],
        statuses[2],
        failures.total(),
        round(time.process_time() - start),
    )
    print(f"| {target} | {' | '.join(f'{cell:,}' for cell in cells)} |", flush=True)
    return failures.total()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"any of: {', '.join(TARGETS)}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=1000, help="for each target")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save the files of failing cases there")
    options = parser.parse_args()
    if unknown := set(options.targets) - TARGETS.keys():
        parser.error(f"there is no target {min(unknown)}")
    print("| Target | Runs | Status 0 | 1 | 2 | Failures | CPU seconds |\n|---|--:|--:|--:|--:|--:|--:|")
    failed = [fuzz(each, options.seed, options.runs, options.keep) for each in options.targets or TARGETS]
    return int(any(failed))


if __name__ == "__main__":
    sys.exit(main())
