import pytest

from tests.support.vasl_setups import VaslSetup
from tests.support.vassal_games import FIREFIGHT
from verifier.judging.judge import judge, open_game
from verifier.vassal.format.series import SeriesFile
from verifier.vassal.mapping import NameMapping
from verifier.vassal.matching import Matching

SQUAD = {"side": "german", "counter": "4-6-7", "hex": "C3"}


@pytest.fixture
def matched(write, tmp_path):
    """The ids of the units that these pieces are, which lie in one stack from the bottom up."""

    def ask(units, *keys):
        file = open_game(str(write(FIREFIGHT | {"units": [*units, FIREFIGHT["units"][-1]]})))
        game, setup = judge(file).game, VaslSetup(*((key, "C3") for key in keys))
        recording = SeriesFile(str(setup.save(tmp_path / "a.vsav")), None, None).recording
        matching = Matching(game, file.rules.board_reading(), NameMapping())
        matching.adopt(recording.start.values(), lambda piece: game.grid.find("C3"), recording.start_heights)
        return [matching.units[setup.pieces[key]["id"]].id for key in keys]

    return ask


def test_like_counters_are_told_apart_by_their_weapons(matched):
    weapons = [("a", "lmg", "A"), ("b", "lmg", "B"), ("c", "dc", "B")]
    units = [SQUAD | {"id": name} for name in "ABC"]
    units += [{"id": name, "side": "german", "counter": kind, "carried_by": by} for name, kind, by in weapons]
    keys = "ge 4-6-7 1sq#1", "ge 4-6-7 1sq#2", "ge LMG#1", "ge DC", "ge 4-6-7 1sq#3", "ge LMG#2"
    assert matched(units, *keys) == ["C", "B", "b", "c", "A", "a"]


def test_and_by_how_they_stand(matched):
    units = [SQUAD | {"id": "A"}, SQUAD | {"id": "B", "status": "broken"}]
    assert matched(units, "ge broken 4-6-7 1sq", "ge 4-6-7 1sq") == ["B", "A"]
