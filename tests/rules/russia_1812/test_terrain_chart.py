"""Each line of the terrain chart has one function, which the manual names and every move goes by."""

import re
from pathlib import Path

import pytest

from tests.support.games import formation, river_log, river_map, river_scenario
from verifier import check
from verifier.engine.conditions import SENTENCES
from verifier.rules.russia_1812.codes import CHART

PACKAGE = "verifier.rules.russia_1812"
MANUAL = Path(__file__).parents[3] / "docs" / "1812.md"


def test_the_manual_names_just_the_functions_that_cite_the_chart():
    section = MANUAL.read_text(encoding="utf-8").partition("## The terrain chart in the code")[2]
    rows = [line for line in section.splitlines() if line.startswith("|")]
    named = {name for row in rows for name in re.findall(r"`(\w+\.\w+)`", row)}
    cited = {
        f"{each.module.removeprefix(PACKAGE + '.')}.{each.function}"
        for each in SENTENCES
        if each.source.startswith(CHART)
    }
    assert named == cited != set()


@pytest.mark.parametrize(
    ("function", "ground"),
    [
        ("movement.clear_cost", {}),
        ("movement.city_cost", {"terrain": {"city": ["0204"]}}),
        ("fortresses.fortress_cost", {"terrain": {"fortress": ["0204"]}}),
        ("rivers.unbridged_cost", {"hexsides": {"river": ["0203-0204"]}}),
        ("rivers.bridged_cost", {"hexsides": {"bridge": ["0203-0204"]}}),
        ("movement.boundary_cost", {"hexsides": {"border": ["0203-0204"]}}),
        ("movement.boundary_cost", {"hexsides": {"supply-boundary": ["0203-0204"]}}),
    ],
)
def test_a_cost_is_stated_in_one_place(write, monkeypatch, function, ground):
    scenario = river_scenario(map=river_map(**ground))
    path = write(river_log({"type": "move", "units": "F1", "path": ["0204"]}, scenario=scenario))
    assert [each.code for each in check(path).findings] == []
    monkeypatch.setattr(f"{PACKAGE}.{function}", lambda: 8)  # 4 MP, and F1 has 3
    assert [each.code for each in check(path).findings] == ["move-allowance"]


@pytest.mark.parametrize(
    ("entry", "code", "source"),
    [
        ({"type": "attack", "units": "F1", "target": "0503"}, "not-adjacent", "SPI's games: combat"),
        ({"type": "attack", "units": "F1", "target": "0204"}, "no-target", "SPI's games: combat"),
        ({"type": "advance", "units": "F1", "to": "0204"}, "not-due", "SPI's games: advance after combat"),
        ({"type": "lose", "units": "F1"}, "not-due", "SPI's games: combat results"),
    ],
)
def test_a_common_code_cites_the_sentence_that_is_broken(write, entry, code, source):
    scenario = river_scenario(units=[formation("F1", "0203"), formation("R1", "0503")])
    log = river_log({"type": "phase", "phase": "combat", "side": "french"}, entry, scenario=scenario)
    (finding,) = check(write(log)).findings
    assert finding.code == code
    assert finding.rule.endswith(source)
