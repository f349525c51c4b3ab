"""Times whole commands and python-chess, turn and turn about."""

import json
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import chess
import chess.pgn

VERIFIER = Path(sys.executable).with_name("verifier")
LONG_ROUNDS, SHORT_ROUNDS = 5, 25
NO_ERROR = (0, 3)  # exit statuses. 3 says that something is on trust, as typed dice are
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


def seconds_to_run(*command, environment=None, statuses=NO_ERROR):
    start = time.perf_counter()
    done = subprocess.run(command, env=environment, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    if done.returncode not in statuses:
        done.check_returncode()
    return seconds


def medians(rounds, *timers):
    """Takes turns, so that a busy spell of the machine slows both sides of a ratio."""
    return map(median, zip(*([timer() for timer in timers] for _ in range(rounds)), strict=True))


def saved(log, folder, name="long.json"):
    path = Path(folder, name)
    path.write_text(json.dumps(log).replace('{"type"', '\n{"type"'))
    return path
