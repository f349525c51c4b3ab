"""How sure it is that a file is ours. Only what is sure may be quoted; only what is foreign is skipped."""

import json

import pytest

from tests.support.games import river_log, river_map, river_scenario
from verifier.loading.file_kind import Certainty, NotJson, identify

OURS = {"log": river_log(), "scenario": river_scenario(), "map": river_map()}


@pytest.mark.parametrize("kind", OURS)
def test_ours_is_sure_even_when_it_is_cut_short(kind):
    assert identify(OURS[kind]) == (kind, Certainty.SURE)
    assert identify(NotJson(json.dumps(OURS[kind])[:-1])) == (kind, Certainty.SURE)


@pytest.mark.parametrize(
    ("content", "certainty"),
    [
        ({"version": 1, "boards": {"id": "p"}}, Certainty.SURE),  # PowerShell's list of one
        ({"version": 1, "units": []}, Certainty.POSSIBLE),
        ([river_log()], Certainty.POSSIBLE),
        (NotJson('{"version": 1, "sid'), Certainty.POSSIBLE),
        ({"units": "metric"}, Certainty.FOREIGN),
        (NotJson('{"name": "site",}'), Certainty.FOREIGN),
        ("a text", Certainty.FOREIGN),
    ],
)
def test_certainty(content, certainty):
    assert identify(content).certainty is certainty
