"""Markers that are tidied or placed between two logs."""

import json

import pytest

from tests.support.vassal_games import FIREFIGHT, firefight, start
from tests.support.vlogs import module


@pytest.fixture
def audit(run, tmp_path):
    def audited(game, between):
        game.save(tmp_path / "logs/1.vlog")
        between(game).begin("Red").say("Your turn.").save(tmp_path / "logs/2.vlog")
        given = [] if game.vasl else ["--module", module(tmp_path / "m.vmod")]
        return json.loads(run("audit", tmp_path / "logs", "--format", "json", "--strict", *given).stdout)

    return audited


def found(report):
    return [(each["severity"], each["code"]) for each in report["findings"]]


@pytest.mark.parametrize("name", ["Prep Fire", "Final Fire", "Pin", "DM", "CX", "4 FP", "-1 Red Acq"])
def test_a_marker_that_is_cleared_is_only_noted(audit, name):
    report = audit(firefight().drag("9-1", "D3").put(name, "C3"), lambda game: game.delete(name))
    assert (report["verdict"], found(report)) == (None, [("note", "log-doubt")])
    assert name in report["findings"][0]["message"]
    assert [log["follows"] for log in report["games"][0]["logs"]] == ["first", "continues"]


def test_clearing_a_marker_takes_back_no_roll(audit):
    game = firefight().drag("9-1", "D3").put("Prep Fire", "C3").roll(6, 5)
    report = audit(game, lambda game: game.delete("Prep Fire"))
    assert (report["verdict"], report["dice"][0]["rolls"]) == (None, {"2": 1})


FREE = {
    "nudged": lambda game: game.drag("Pin", tuple(each + 3 for each in game.pieces["Pin"]["at"])),
    "put aside": lambda game: game.drag("Pin", (50, 50)),
    "made ready beside the board": lambda game: game.put("Smoke", (50, 50)),
    "the turn is counted": lambda game: game.put("Game Turn", "A1"),
}
GAINFUL = {
    "smoke with no roll": lambda game: game.put("Smoke", "D3"),
    "a pin for the enemy": lambda game: game.drag("Pin", "K4"),
    "an acquisition with no shot": lambda game: game.put("-1 Red Acq", "K4"),
    "a flip": lambda game: game.change("Pin", level=2),
    "a wound is healed": lambda game: game.delete("Wound"),
}
GAPS = {
    "a move": lambda game: game.delete("Pin").drag("9-1", "E3"),
    "a flip": lambda game: game.change("4-4-7 1sq", level=2),
    "a lost weapon": lambda game: game.delete("LMG"),
    "a new gun": lambda game: game.put("75L AT PaK 40", "C3"),
    "a hidden piece": lambda game: game.change("Pin", mask="someone"),
}


def marked():
    return firefight().put("Pin", "C3").put("Wound", "C3").drag("9-1", "D3")


@pytest.mark.parametrize("between", FREE.values(), ids=FREE)
def test_what_can_gain_nothing_is_not_on_trust(audit, between):
    assert audit(marked(), between)["verdict"] is None


@pytest.mark.parametrize("between", GAINFUL.values(), ids=GAINFUL)
def test_what_could_help_a_player_is_on_trust(audit, between):
    report = audit(marked(), between)
    assert (report["verdict"], found(report)) == ("incomplete", [("warning", "log-doubt")])


@pytest.mark.parametrize("between", GAPS.values(), ids=GAPS)
def test_a_change_to_a_unit_is_still_a_gap(audit, between):
    report = audit(marked(), between)
    assert (report["verdict"], found(report).count(("error", "log-gap"))) == ("illegal", 1)


def test_in_any_module_a_piece_with_no_side_is_a_marker(audit):
    def game():
        return start(("marker", "0101")).drag("B1", "0403")

    assert audit(game(), lambda game: game.delete("marker"))["verdict"] == "incomplete"
    assert audit(game(), lambda game: game.delete("R1"))["verdict"] == "illegal"


@pytest.mark.parametrize(
    ("between", "is_gap"),
    [(FREE["put aside"], False), (GAINFUL["smoke with no roll"], False), (GAPS["a move"], True)],
)
def test_a_check_agrees_with_the_audit(audit, run, write, tmp_path, between, is_gap):
    audit(marked(), between)
    result = run("check", tmp_path / "logs", "--scenario", write(FIREFIGHT), "--format", "json")
    report = json.loads(result.stdout)["files"][0]
    assert (("error", "log-gap") in found(report), report["verdict"] == "illegal") == (is_gap, is_gap)
