"""A finding on a move, an advance or a rout cites the section that is broken."""

import pytest

from tests.support.positions import start_game
from verifier.engine.replay import Replay

UNITS = [
    {"id": "A", "side": "american", "counter": "6-6-6", "hex": "C2"},
    {"id": "P", "side": "american", "counter": "6-6-6", "hex": "A2", "marks": ["pinned"]},
    {"id": "L", "side": "american", "counter": "8-0", "hex": "A4"},
    {"id": "M", "side": "american", "counter": "mmg", "carried_by": "L"},
    {"id": "T", "side": "american", "counter": "fully-tracked", "mp": 12, "hex": "G1", "marks": ["bogged"]},
    {"id": "U", "side": "american", "counter": "fully-tracked", "mp": 12, "hex": "G3"},
    {"id": "B", "side": "american", "counter": "6-6-6", "hex": "E4", "status": "broken", "marks": ["dm"]},
    {"id": "G", "side": "german", "counter": "4-6-7", "hex": "E6"},
]
MAP = {"version": 1, "grid": {"numbering": "asl", "columns": 7, "rows": 6}}


@pytest.mark.parametrize(
    ("phase", "entry", "code", "section"),
    [
        ("movement", {"type": "move", "units": "P", "path": ["A3"]}, "cannot-move", "3.3"),
        ("movement", {"type": "move", "units": "L", "path": ["A3"]}, "cannot-move", "4.0"),
        ("movement", {"type": "move", "units": "T", "path": ["start"]}, "cannot-move", "7.6"),
        ("movement", {"type": "move", "units": "U", "path": ["G4"]}, "cannot-move", "3.3.2"),
        ("movement", {"type": "bog-removal", "units": "U"}, "cannot-act", "7.6"),
        ("movement", {"type": "smoke", "units": "A", "target": "C4"}, "not-adjacent", "3.3"),
        ("movement", {"type": "place-charge", "units": "A", "target": "C3"}, "cannot-act", "4.3"),
        ("advance", {"type": "advance", "units": "P", "to": "A3"}, "cannot-move", "3.7"),
        ("rout", {"type": "rout", "units": "B", "path": ["E5"]}, "rout-path", "3.6"),
        ("rout", {"type": "rout", "units": "A", "path": ["C1"]}, "not-due", "3.6"),
    ],
)
def test_a_finding_cites_its_section(phase, entry, code, section):
    scenario = {
        "version": 1,
        "rules": "aslsk",
        "sides": ["american", "german"],
        "start": {"phase": phase},
        "map": MAP,
        "units": UNITS,
    }
    (fault,) = Replay(*start_game(scenario)).judge(entry).faults
    assert (fault.rule.code, fault.source) == (code, f"Starter Kit {section}")
