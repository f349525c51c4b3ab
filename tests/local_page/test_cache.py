"""What is kept is made anew whenever anything that it rests on changes, even a file that was missing."""

import os

from tests.support.drawn_boards import Sketch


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
