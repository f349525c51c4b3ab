"""What a player holds unsealed: rolls that are no longer the ones due, and play from before the joins."""

import json

from tests.support.mail_players import Player, command, firefight, skirmish, start


def with_a_stale_roll(folder, *more):
    """The German's roll has another label than the one due, as after a correction to the rules."""
    american, german = start(folder, firefight(start={"phase": "prep-fire"}))
    american.post(german, "A fires at C1")
    right = german.entries
    at = next(index for index, entry in enumerate(right) if "proof" in entry)
    stale = right[at] | {"proof": right[at]["proof"] | {"entry": 1}}
    german.write([*right[:at], stale, *right[at + 1 :], *more])
    return american, german, right


def test_a_stale_roll_is_not_sealed_and_is_given_anew(tmp_path):
    american, german, right = with_a_stale_roll(tmp_path)
    before = german.entries
    assert "verifier receive with --key" in german.send(status=1)
    assert german.entries == before
    assert "given anew" in command("receive", german.log, "--key", german.key)
    assert german.entries == right
    assert not list(german.folder.glob("*.aside-*"))
    german.post(american)
    assert american.report.verdict == "legal"


def test_what_followed_a_stale_roll_is_kept_in_a_file(tmp_path):
    _, german, right = with_a_stale_roll(tmp_path, {"type": "note", "text": "good shot"})
    assert "game.aside-1.txt" in command("receive", german.log, "--key", german.key)
    assert german.entries == right
    assert "good shot" in (german.folder / "game.aside-1.txt").read_text("utf-8")


def test_a_join_names_what_it_takes_off_trust(tmp_path):
    edit = {"type": "edit", "units": "R1", "set": {"status": "eliminated"}, "reason": "agreed"}
    source = tmp_path / "begun.json"
    source.write_text(json.dumps({"version": 1, "scenario": skirmish(), "entries": [edit]}), "utf-8")
    assert "that includes entry 1, which is on trust: R1" in Player(tmp_path / "r", "russian").join(source)
