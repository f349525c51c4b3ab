"""What is kept is made anew whenever anything that it rests on changes, even a file that was missing."""

import os

from tests.support.drawn_boards import Sketch
from verifier.files.source import read_bytes
from verifier.judging.judge import open_any
from verifier.local_page.cache import Cache


def test_a_board_that_is_added_later_is_noticed(client, folder):
    (folder / "map.json").write_text('{"version": 1, "boards": [{"id": "t"}]}')
    assert "board t is not at hand" in client.rows()
    (folder / "bdt").write_bytes(Sketch().archive())
    assert "not at hand" not in client.rows()


def test_a_map_that_comes_in_another_letter_case_is_noticed(with_samples, client):
    os.rename("berezina.map.json", "../away.json")
    assert "there is no such file" in client.screen("review", path="berezina.clean.json")
    os.rename("../away.json", "Berezina.MAP.json")
    assert "there is no such file" not in client.screen("review", path="berezina.clean.json")


def test_a_file_that_another_program_held_is_read_again(with_samples, client, monkeypatch):
    def held(*args):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr("verifier.files.source.open", held, raising=False)
        assert "permission is denied" in client.screen("review", path="berezina.clean.json")
        version = client.version("berezina.clean.json")
    assert client.version("berezina.clean.json") != version
    assert "permission is denied" not in client.screen("review", path="berezina.clean.json")


def test_a_save_while_a_game_is_being_read_leaves_nothing_stale(with_samples, client, monkeypatch):
    name, saves = "berezina.clean.json", ["\n"]

    def saved_meanwhile(path, **settings):
        file = open_any(path, **settings)
        if saves:
            with open(path, "a") as log:
                log.write(saves.pop())
        return file

    monkeypatch.setattr("verifier.local_page.folder.open_any", saved_meanwhile)
    client.screen("review", path=name)
    assert client.version(name) in client.screen("review", path=name)


def test_a_value_made_of_another_is_as_old_as_that(folder):
    cache, path = Cache(5), folder / "a.txt"
    path.write_text("old")

    def read_and_change():
        text = read_bytes("a.txt")
        path.write_text("newer")
        return text

    assert cache.get("outer", lambda: cache.get("inner", read_and_change)) == b"old"
    assert not cache.has("outer")
