"""A plug-in brings no artwork, lints or reading of a board, and must still be drawn, linted and imported."""

import json
import sys
from xml.etree import ElementTree

import pytest

import verifier
from tests.support.paths import ROOT
from tests.support.vassal_games import checker
from tests.support.vlogs import Game

MAP = {"version": 1, "grid": {"numbering": "ccrr", "columns": 12, "rows": 10}}
SCENARIO = {
    "version": 1,
    "rules": "outposts",
    "map": MAP,
    "sides": ["french", "russian"],
    "units": [
        {"id": "B1", "side": "french", "men": 2, "speed": 2, "hex": "0303"},
        {"id": "R1", "side": "russian", "men": 2, "speed": 2, "hex": "0807"},
    ],
}


@pytest.fixture(autouse=True)
def outposts(write, tmp_path, monkeypatch):
    """The tutorial's game, with rivers."""
    code = (ROOT / "docs/outposts/outposts.py").read_text("utf-8")
    write(
        code.replace('terrain = ("swamp",)', 'terrain = ("swamp",)\n    hexsides = ("river",)'),
        "site/rivers.py",
    )
    write("Name: rivers\nVersion: 1\n", "site/rivers-1.dist-info/METADATA")
    write("[verifier.rules]\noutposts = rivers:RULES\n", "site/rivers-1.dist-info/entry_points.txt")
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield
    sys.modules.pop("rivers", None)


def test_its_drags_are_moves_in_its_own_phase(run, write, tmp_path):
    game = Game(("B1", "0303"), ("R1", "0807")).drag("B1", "0304").drag("R1", "0801")
    checker(run, write, tmp_path)(game, SCENARIO)
    entries = json.loads((tmp_path / "out.json").read_text("utf-8"))["entries"]
    assert [entry["type"] for entry in entries] == ["move", "phase", "move"]
    assert entries[1]["phase"] == "march"
    assert [
        (each.entry, each.code) for each in verifier.check(tmp_path / "out.json").findings if each.entry
    ] == [(3, "no-route")]


def test_its_rivers_are_linted_and_drawn(run, write, tmp_path):
    river = ["0401-0502", "0402-0502", "0403-0503", "0403-0504"]  # it lacks 0402-0503
    path = write(SCENARIO | {"map": MAP | {"terrain": {"swamp": ["0202"]}, "hexsides": {"river": river}}})
    assert [(each.code, each.facts["hexside"]) for each in verifier.check(path).findings] == [
        ("river-gap", "0402-0503")
    ]
    assert run("show", path, "-o", tmp_path / "map.svg").exit_code == 0
    root = ElementTree.parse(tmp_path / "map.svg").getroot()
    assert root.find(".//{*}path[@class='river']").get("d").count("M") == len(river)
    assert root.find(".//{*}text[@class='other-name']").text == "swamp"
