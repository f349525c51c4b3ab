import pytest

from tests.support.command_lines import vassal_game
from tests.support.drawn_boards import Sketch
from tests.support.games import formation, river_scenario
from tests.support.mail_players import start
from tests.support.vlogs import module


@pytest.fixture
def players(tmp_path, write):
    """In a folder where each of those commands has something to write."""
    french, russian = start(tmp_path)
    french.play("F3 0701")
    start(tmp_path / "other")[0].play("F3 0802")
    vassal_game().say("hello").drag("B1", "0303").save("a.vlog")
    vassal_game().say("hello").drag("B1", "0204").save("b.vlog")
    module("m.vmod")
    units = [formation("B1", "0203", side="french"), formation("R1", "0604")]
    write(river_scenario(units=units), "vassal.json")
    for name in ("bda", "bdb"):
        write(Sketch().archive(), name)
    return french, russian
