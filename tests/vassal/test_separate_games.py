"""Games that began from one saved file share their pieces, and are told apart by their folders."""

from pathlib import Path

from tests.support.vlogs import Game
from verifier.vassal.format.series import SeriesFile
from verifier.vassal.importer.folders import separate_games


def set_up(red):
    return Game(("B1", "0101"), ("B2", "0102"), ("B3", "0103"), ("R1", red), ("R2", "0505"))


def folders_of_each_game(root):
    logs = [SeriesFile(str(path), None, None).read_through() for path in sorted(root.rglob("*.vlog"))]
    return sorted([Path(log.path).parent.name for log in game] for game in separate_games(logs))


def test_games_whose_set_ups_differ(tmp_path):
    for name, red in (("a", "0501"), ("b", "0502"), ("c", "0502")):
        game = set_up(red)
        game.drag("B1", "0201").save(tmp_path / name / "1.vlog")
        game.begin("Red").drag("R1", "0401" if name == "b" else "0402").save(tmp_path / name / "2.vlog")
    assert folders_of_each_game(tmp_path) == [["a", "a"], ["b", "b"], ["c", "c"]]


def test_a_game_with_a_folder_for_each_player_stays_one_beside_another(tmp_path):
    game = set_up("0501")
    game.drag("B1", "0201").save(tmp_path / "blue" / "1.vlog")
    game.begin("Red").drag("R2", "0405").save(tmp_path / "red" / "2.vlog")
    game.begin("Blue").drag("B2", "0202").save(tmp_path / "blue" / "3.vlog")
    set_up("0503").drag("B3", "0203").save(tmp_path / "other" / "1.vlog")
    assert folders_of_each_game(tmp_path) == [["blue", "red", "blue"], ["other"]]


def test_a_piece_that_is_moved_between_two_folders_does_not_make_two_games(tmp_path):
    """Or the gap would go unreported. It is the only piece that the first log moved."""
    game = set_up("0501")
    game.drag("B1", "0201").save(tmp_path / "first" / "1.vlog")
    game.drag("B1", "0301").begin("Red").drag("R1", "0401").save(tmp_path / "second" / "2.vlog")
    assert folders_of_each_game(tmp_path) == [["first", "second"]]
