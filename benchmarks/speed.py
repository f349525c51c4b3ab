"""Times the verifier against its peers, in one run. The method is in docs/performance.md."""

import compileall
import json
import platform
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import chess
import chess.pgn

import verifier
from benchmarks import long_1812, long_starter_kit, sealing
from tests.support.paths import ROOT

SAMPLES = ROOT / "samples"
VERIFIER = Path(sys.executable).with_name("verifier")
LONG_ROUNDS, SHORT_ROUNDS = 5, 25
_READER = """
import io, sys, time, chess.pgn
stream, start = io.StringIO(sys.stdin.read()), time.perf_counter()
while chess.pgn.read_game(stream):
    pass
print(time.perf_counter() - start)
"""


def random_pgn(moves, seed=1):
    dice, games = random.Random(seed), []
    while moves > 0:
        board = chess.Board()
        while board.ply() < min(80, moves) and (legal := list(board.legal_moves)):
            board.push(dice.choice(legal))
        moves -= board.ply()
        games.append(str(chess.pgn.Game.from_board(board)))
    return "\n\n".join(games)


def seconds_to_read(pgn):
    """In a process of its own: in this one, the collector's walks over the long logs would slow the peer."""
    return float(
        subprocess.run(
            [sys.executable, "-c", _READER], input=pgn, text=True, capture_output=True, check=True
        ).stdout
    )


def seconds_to_run(*command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def medians(rounds, *timers):
    """Takes turns, so that a busy spell of the machine slows both sides of a ratio."""
    return map(median, zip(*([timer() for timer in timers] for _ in range(rounds)), strict=True))


def saved(log, folder, name="long.json"):
    path = Path(folder, name)
    path.write_text(json.dumps(log).replace('{"type"', '\n{"type"'))
    return path


def throughput(name, log, target, pgn, moves):
    with tempfile.TemporaryDirectory() as folder:
        path = saved(log, folder)
        ours, theirs = medians(
            LONG_ROUNDS, lambda: seconds_to_run(VERIFIER, "check", path), lambda: seconds_to_read(pgn)
        )
    rate, peer = len(log["entries"]) / ours, moves / theirs
    print(f"{name}: {rate:,.0f} entries/s, python-chess {peer:,.0f} moves/s")
    print(f"  ratio {rate / peer:.2f}" + f" (target: {target} or more)" * bool(target))


def start_up(sample, target):
    ours, bare = medians(
        SHORT_ROUNDS,
        lambda: seconds_to_run(VERIFIER, "check", sample),
        lambda: seconds_to_run(sys.executable, "-c", "pass"),
    )
    print(f"{sample.name}: {1000 * ours:.0f} ms, bare Python {1000 * bare:.1f} ms")
    print(f"  ratio {ours / bare:.1f} (target: {target} or less)")


def main():
    print(f"Python {platform.python_version()}, python-chess {chess.__version__}, {platform.machine()}")
    compileall.compile_dir(Path(verifier.__file__).parent, quiet=1)  # as pip does on installing
    moves = 50_000
    pgn = random_pgn(moves)
    campaign = long_1812.make_log(100_000)
    throughput("1812, 100,000 entries", campaign, 1, pgn, moves)
    throughput("The same, sealed", sealing.sealed(campaign), None, pgn, moves)
    throughput(
        "1812, destinations only", long_1812.make_log(100_000, share_by_destination=1), 0.25, pgn, moves
    )
    throughput("Starter Kit, 50,000 entries", long_starter_kit.make_log(50_000), 0.5, pgn, moves)
    for sample in sorted(SAMPLES.glob("*.clean.json")):
        start_up(sample, 10)


if __name__ == "__main__":
    main()
