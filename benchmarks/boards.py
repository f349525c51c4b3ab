"""Times boards, and measures how far sight agrees with VASL's. The method is in docs/boards.md."""

import argparse
import compileall
import csv
import gzip
import io
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import verifier
from benchmarks.timing import (
    LONG_ROUNDS,
    SHORT_ROUNDS,
    VERIFIER,
    medians,
    random_pgn,
    seconds_to_read,
    seconds_to_run,
)

MOVES_PER_VASL_PAIR = 7  # that python-chess replays while VASL's engine answers one pair
MOVES = 50_000


def loading(board):
    ours, with_numpy, bare = medians(
        SHORT_ROUNDS,
        lambda: seconds_to_run(VERIFIER, "check", board),
        lambda: seconds_to_run(sys.executable, "-c", "import numpy"),
        lambda: seconds_to_run(sys.executable, "-c", "pass"),
    )
    print(f"  load: {1000 * ours:.0f} ms, numpy alone {1000 * with_numpy:.0f}, bare Python {1000 * bare:.1f}")
    print(f"    ratio {(ours - with_numpy) / bare:.1f} (target: under 10)")


def throughput(board, pairs, count, pgn):
    ours, theirs = medians(
        LONG_ROUNDS,
        lambda: seconds_to_run(VERIFIER, "los", board, "--pairs", pairs),
        lambda: seconds_to_read(pgn),
    )
    rate, vasl = count / ours, MOVES / theirs / MOVES_PER_VASL_PAIR
    print(f"  --pairs: {rate:,.0f} pairs/s, VASL's engine {vasl:,.0f} as python-chess gauges it")
    print(f"    ratio {rate / vasl:.1f} (target: 2 or more)")


def answers(*args):
    output = subprocess.run([VERIFIER, "los", *args], check=True, capture_output=True, text=True).stdout
    return [(row["blocked"], row["hindrance"], row["close"]) for row in csv.DictReader(io.StringIO(output))]


def share(name, marks):
    print(f"  {name}: {sum(marks) / len(marks):.3%} ({sum(marks):,} of {len(marks):,})")


def agreement(board, pairs, key):
    ours = answers(board, "--pairs", pairs)
    both = list(zip(ours, key, strict=True))
    share("close", [close == "1" for _, _, close in ours])
    share("blocked agrees, if not close", [own[0] == row["blocked"] for own, row in both if own[2] == "0"])
    clear = [(own, row) for own, row in both if own[0] == row["blocked"] == "0"]
    share("hindrance agrees, if both are clear", [own[1] == row["hindrance"] for own, row in clear])
    share("  and not close", [own[1] == row["hindrance"] for own, row in clear if own[2] == "0"])
    backwards, turned = pairs.with_name("backwards.csv"), pairs.with_name("reversed.json")
    backwards.write_text("from,to\n" + "".join(f"{row['to']},{row['from']}\n" for row in key))
    turned.write_text(json.dumps({"version": 1, "boards": [{"id": board.name[2:], "reversed": True}]}))
    for name, others in (
        ("the same from the other end", answers(board, "--pairs", backwards)),
        ("the same on the reversed board", answers(turned, "--boards", board.parent, "--pairs", pairs)),
    ):
        share(name, [own == other for own, other in zip(ours, others, strict=True)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", type=Path, help="a folder of archives, such as bdp")
    parser.add_argument("answers", type=Path, help="a folder of VASL's answers, such as bdp.csv.gz")
    folders = parser.parse_args()
    tables = sorted(folders.answers.glob("bd*.csv.gz"))
    if not tables:
        parser.error(f"there is no bd*.csv.gz in {folders.answers}")
    compileall.compile_dir(Path(verifier.__file__).parent, quiet=1)  # as pip does on installing
    pgn = random_pgn(MOVES)
    for table in tables:
        board = folders.boards / table.name.removesuffix(".csv.gz")
        print(board.name)
        with tempfile.TemporaryDirectory() as folder:
            pairs = Path(folder, "pairs.csv")
            pairs.write_bytes(gzip.decompress(table.read_bytes()))
            key = list(csv.DictReader(pairs.read_text().splitlines()))
            agreement(board, pairs, key)
            loading(board)
            throughput(board, pairs, len(key), pgn)


if __name__ == "__main__":
    main()
