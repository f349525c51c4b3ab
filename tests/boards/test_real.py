"""The published boards and VASL's answers on them, which the project does not ship."""

import csv
import gzip
import io
import json
import random

import pytest

import verifier
from tests.support.paths import ROOT

DATA = ROOT.parent / "shared/data"
pytestmark = pytest.mark.skipif(not (DATA / "boards").is_dir(), reason="the VASL boards are not in ../shared")


@pytest.mark.parametrize("board", "mnopqrstuvwxyz")
def test_every_starter_kit_board_loads(board):
    assert verifier.check(DATA / f"boards/bd{board}").verdict == "legal"


def test_the_hexes_of_board_p(run):
    ours = json.loads(run("map", DATA / "boards/bdp").output)
    key = json.loads((DATA / "board-p.json").read_text("utf-8"))
    assert ours["grid"] == key["grid"]
    for part in ("terrain", "hexsides"):
        assert {kind: set(names) for kind, names in ours[part].items() if names} == {
            kind: set(names) for kind, names in key[part].items() if names
        }


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("B7 E9", (2, 1)),
        ("B7 F9", None),
        ("C2 E5", (2, 1)),
        ("E5 C2", (2, 1)),
        ("C2 F6", None),
        ("B1 D6", None),
        ("B1 E6", None),
        ("A3 C2", (0, 1)),
        ("D7 C6", (1, 1)),
        ("D6 B7", (1, 1)),
        ("D6 B6", (0, 1)),
    ],
)
def test_the_hedge_sheet_on_board_p(run, line, expected):
    """Expected are the hindrance and the TEM, or None for a blocked line."""
    answer = json.loads(run("los", DATA / "boards/bdp", *line.split(), "--format", "json").output)
    assert not answer["close"]
    assert (None if answer["blocked"] else (answer["hindrance"], answer["cover"])) == expected


@pytest.mark.parametrize(("board", "least"), [("p", 0.995), ("y", 0.995), ("z", 0.995), ("v", 0.985)])
def test_a_sample_agrees_with_vasl(write, run, board, least):
    heading, *lines = gzip.decompress((DATA / f"los/bd{board}.csv.gz").read_bytes()).decode().splitlines()
    sample = "\n".join([heading, *random.Random(1).sample(lines, 4000)])
    output = run("los", DATA / f"boards/bd{board}", "--pairs", write(sample, "pairs.csv")).output
    rows = list(zip(*(csv.DictReader(io.StringIO(text)) for text in (output, sample)), strict=True))
    assert all(ours["range"] == key["range"] for ours, key in rows)
    firm = [(ours, key) for ours, key in rows if ours["close"] == "0"]
    assert len(firm) >= 0.96 * len(rows)
    assert sum(ours["blocked"] == key["blocked"] for ours, key in firm) >= least * len(firm)
    # About 900 pairs are clear, so a point is allowed for the sample. benchmarks/boards.py counts them all.
    clear = [(ours, key) for ours, key in firm if ours["blocked"] == key["blocked"] == "0"]
    assert sum(ours["hindrance"] == key["hindrance"] for ours, key in clear) >= 0.97 * len(clear)
