"""A scenario is made for a game that says nothing to the editor but its schema."""

import shutil

from tests.support.command_lines import run
from tests.support.paths import ROOT
from tests.support.scenario_editor import MAP_1812, OpenScenario


def test_a_plug_in_game_has_a_form_from_its_schema(client, write, tmp_path, monkeypatch):
    write("Name: outposts\nVersion: 1\n", "site/outposts-1.dist-info/METADATA")
    write("[verifier.rules]\noutposts = outposts:RULES\n", "site/outposts-1.dist-info/entry_points.txt")
    shutil.copy(ROOT / "docs/outposts/outposts.py", tmp_path / "site")
    monkeypatch.syspath_prepend(tmp_path / "site")
    write(MAP_1812 | {"terrain": {"swamp": ["0202"]}}, "games/fen.map.json")
    assert 'data-game="outposts"' in client.screen("new-scenario")
    made = client.post(
        "new-scenario", title="Fen", map="fen.map.json", rules="outposts", first="blue", second="red"
    )
    edited = OpenScenario(client, path=made["path"])
    assert "A unit needs its men" in edited.adding()
    assert "Place this unit" in edited.adding(men="2", speed="3")
    edited.place("blue", "0101", men="2", speed="3")
    edited.place("red", "0404", men="1", speed="3")
    assert "Speed" in edited.form(0)
    edited.save()
    run("check --strict fen.scenario.json")
