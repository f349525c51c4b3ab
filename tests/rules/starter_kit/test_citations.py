"""A finding cites the section that is broken, and the hedge sheet can be read beside its code."""

from itertools import groupby

import pytest

from tests.support.games import hedge_log, hedge_map
from tests.support.positions import start_game
from verifier.engine.conditions import SENTENCES
from verifier.engine.replay import Replay
from verifier.rules.starter_kit.hedges import sheet

UNITS = [
    {"id": "A", "side": "american", "counter": "6-6-6", "hex": "C2"},
    {"id": "B", "side": "american", "counter": "6-6-6", "hex": "E4", "status": "broken", "marks": ["melee"]},
    {"id": "G", "side": "german", "counter": "4-6-7", "hex": "E4", "status": "melee"},
]


@pytest.mark.parametrize(
    ("phase", "entry", "code", "source"),
    [
        ("rally", {"type": "rally", "units": "A"}, "cannot-rally", "Starter Kit 3.1"),
        ("rally", {"type": "rally", "units": "B"}, "cannot-rally", "Starter Kit 3.8"),
        ("rally", {"type": "keep-dm", "units": "A"}, "cannot-act", "Starter Kit 3.1"),
        (
            "close-combat",
            {"type": "close-combat", "units": "B", "defenders": "G"},
            "cannot-act",
            "Starter Kit 3.8",
        ),
        (
            "rally",
            {"type": "advantage", "side": "german", "hexside": "C2-C3"},
            "hedge-advantage",
            "hedge sheet, TEM",
        ),
    ],
)
def test_a_finding_cites_the_section_that_is_broken(phase, entry, code, source):
    scenario = hedge_log()["scenario"] | {"map": hedge_map(), "units": UNITS, "start": {"phase": phase}}
    (fault,) = Replay(*start_game(scenario)).judge(entry).faults
    assert (fault.rule.code, fault.source) == (code, source)


def test_the_hedge_sheet_is_in_the_order_of_its_paragraphs():
    sources = [
        each.source.removeprefix("hedge sheet, ") for each in SENTENCES if each.module == sheet.__name__
    ]
    assert [source for source, _ in groupby(sources)] == [
        "opening paragraph",
        "LOS",
        "TEM",
        "movement",
        "advantage examples",
    ]
