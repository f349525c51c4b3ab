"""How long `verifier check` takes to start, against an earlier commit. See docs/performance.md."""

import argparse
import compileall
import os
import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from io import BytesIO
from pathlib import Path

from benchmarks.timing import medians, seconds_to_run

ROOT = Path(__file__).parents[1]
ROUNDS = 60


def checkout(commit, folder):
    """Both sides are unpacked and compiled alike, and run by this one Python."""
    command = ["git", "-C", ROOT, "archive", commit, "verifier", "schemas"]
    with tarfile.open(fileobj=BytesIO(subprocess.check_output(command))) as archive:
        archive.extractall(folder, filter="data")
    compileall.compile_dir(folder, quiet=1)
    return os.environ | {"PYTHONPATH": str(folder)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="the commit to compare HEAD with")
    earlier = parser.parse_args().commit
    with tempfile.TemporaryDirectory() as folder:
        sides = [
            checkout(commit, Path(folder, name)) for name, commit in (("now", "HEAD"), ("then", earlier))
        ]
        for sample in ("berezina.scenario.json", "berezina.clean.json", "hedgerows.clean.json"):
            command = sys.executable, "-P", "-m", "verifier", "check", ROOT / "samples" / sample
            timers = (partial(seconds_to_run, *command, environment=each) for each in sides)
            now, then = medians(ROUNDS, *timers)
            print(f"{sample}: {now * 1000:.0f} ms against {then * 1000:.0f} ms, {now / then:.2f} (target: 1)")


if __name__ == "__main__":
    main()
