"""A map for a game that another package brings."""

import sys

import pytest

from tests.support.map_editor import NUMBERED, Editing
from tests.support.paths import ROOT


@pytest.fixture(autouse=True)
def outposts(write, tmp_path, monkeypatch):
    """The tutorial's game, with walls and fords."""
    code = (ROOT / "docs/outposts/outposts.py").read_text("utf-8")
    kinds = 'terrain = ("swamp",)'
    write(code.replace(kinds, f'{kinds}\n    hexsides = ("wall", "ford")'), "site/walls.py")
    write("Name: walls\nVersion: 1\n", "site/walls-1.dist-info/METADATA")
    write("[verifier.rules]\noutposts = walls:RULES\n", "site/walls-1.dist-info/entry_points.txt")
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield
    sys.modules.pop("walls", None)


def test_its_own_terrain_is_offered_drawn_and_found_sound(client):
    assert 'value="outposts"' in client.screen("new-map")
    editing = Editing(
        client, path=client.post("new-map-make", title="A", rules="outposts", **NUMBERED)["path"]
    )
    uses = {item["kind"]: item["use"] for item in editing.view["palette"]}
    assert uses == {"swamp": "terrain", "wall": "along", "ford": "along"}
    editing.edit("paint-terrain", kind="swamp", hexes=["0202"])
    editing.edit("draw-line", kind="ford", hexsides=["0101-0102"])
    assert editing.view["findings"] == []
    assert any(">swamp<" in part for part in editing.view["terrain"])
    assert editing.saved()["hexsides"] == {"ford": ["0101-0102"]}
