"""Whose errors and proposals keep a result out of an audit."""

import json
import shutil

import pytest

from tests.support.mail_players import command, skirmish, start

VICTORY = {"conditions": [{"side": "french", "when": "immediately", "control": {"places": ["0802"]}}]}


@pytest.fixture
def players(tmp_path):
    return start(tmp_path / "game", skirmish(victory=VICTORY, turns=3))


def row(player, tmp_path):
    (tmp_path / "cup").mkdir()
    shutil.copy(player.log, tmp_path / "cup")
    return json.loads(command("audit", tmp_path / "cup", "--format", "json", status=None))["games"][0]


def test_a_fair_win_counts(players, tmp_path):
    french, russian = players
    french.post(russian, "F3 to 0802; combat")
    assert row(russian, tmp_path)["winner"] == "french"


def test_a_win_by_an_error_that_does_not_stand_does_not_count(players, tmp_path):
    french, russian = players
    french.post(russian, "F1 to 0802; combat", "--force", status=1)
    game = row(russian, tmp_path)
    assert game["winner"] is None
    assert "an error" in json.dumps(game["claimed"])


def test_the_loser_cannot_put_the_win_in_doubt(players, tmp_path):
    french, russian = players
    french.post(russian, "F3 to 0802; combat")
    russian.add({"type": "edit", "units": "R2", "set": {"hex": "0607"}, "reason": "a slip"})
    russian.seal_by_hand(proposals=[len(russian.entries)])
    game = row(russian, tmp_path)
    assert game["verdict"] != "legal"
    assert game["winner"] == "french"
