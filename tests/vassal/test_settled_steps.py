"""A referee says in the mapping what a roll was for."""

import json

import pytest

from tests.support.armour_board import ArmourBoard
from tests.support.lane import Lane, verdict_of
from verifier.errors import InputError
from verifier.vassal.importer.game import Sources, import_game


@pytest.fixture
def lane(tmp_path):
    """Step 2 is a roll with no chat, no marker and no effect."""
    return Lane(tmp_path).wheel("prep-fire").roll("IFT", 6, 5).wheel("movement").drag("US2", "C2")


def mapping(lane, steps, log="001-ann.vlog"):
    path = lane.folder / "mapping.json"
    path.write_text(json.dumps({"version": 1, "steps": {log: steps}}, indent=1))
    return "--mapping", path


def test_by_itself_the_roll_is_on_trust(lane):
    assert [each["line"] for each in lane.report()["on_trust"]] == [2]


def test_the_referees_word_is_judged_and_outlasts_the_next_import(lane):
    settled = mapping(lane, {"2": "B4 at E3"})
    assert verdict_of(lane.report(*settled)) == ("legal", [])
    first = lane.entries("fire", options=settled)
    assert [(each["units"], each["target"]) for each in first] == [(["US3", "US-MMG"], "E3")]
    assert "the mapping" in first[0]["origin"]["inferred"]
    lane.send().wheel("defensive-fire")
    assert lane.entries("fire", options=settled) == first


def test_he_can_say_whose_check_a_roll_was(tmp_path):
    """The buttons are the wrong way round. 7 is an NMC, which 9 fails."""
    lane = Lane(tmp_path).wheel("prep-fire").roll("MC", 4, 3).roll("IFT", 5, 4).flip("GE1", "broken")
    settled = mapping(lane, {"2": "this roll was B4 at E3", "3": "MC for E3"})
    assert verdict_of(lane.wheel("movement").drag("US2", "C2").report(*settled)) == ("legal", [])


def test_he_can_say_whose_die_of_a_selection_came_first(tmp_path):
    """5, less 2 for moving in the open, is K/2 on the 6 column. A die for each unit picks the casualty."""
    lane = Lane(tmp_path).wheel("movement").drag("US1 USL", "C3").roll("IFT", 2, 3)
    shot = lane.step[1]
    lane.roll("RS", 2).roll("RS", 5)
    for first, second in (("US1", "USL"), ("USL", "US1")):
        words = "GE1 GE-LMG fire at C3", f"{first} rolls", f"{second} rolls"
        settled = mapping(lane, dict(enumerate(words, shot)))
        rolls = lane.entries("roll", options=settled)
        assert [(each["units"], each["dice"]) for each in rolls] == [([first], [2]), ([second], [5])]


def test_his_word_can_show_a_breach(lane):
    codes = [each["code"] for each in lane.report(*mapping(lane, {"2": "B1 at E3"}))["findings"]]
    assert codes == ["cannot-move"]


def test_a_slip_of_the_mouse_is_passed_over(lane):
    assert verdict_of(lane.report(*mapping(lane, {"2": None}))) == ("legal", [])


@pytest.mark.parametrize(
    ("log", "steps", "cause"),
    [
        ("001-ann.vlog", {"3": "B4 at E3"}, "step 3 of 001-ann.vlog is no roll"),
        ("001-anne.vlog", {"2": "B4 at E3"}, 'no log named "001-anne.vlog" has any roll'),
        ("001-ann.vlog", {"2": "a good question"}, "is nothing that the roll at step 2"),
    ],
)
def test_words_that_fit_nothing_are_refused_at_their_line(lane, log, steps, cause):
    report = lane.report(*mapping(lane, steps, log))
    (finding,) = report["findings"]
    assert (report["verdict"], finding["line"]) == ("unchecked", 5)
    assert cause in finding["message"]


def test_he_can_say_whose_roll_opens_a_phase(tmp_path):
    """The tank is shocked, and so owes a die as the next rally phase begins."""
    board = ArmourBoard(tmp_path).wheel("prep-fire").roll("TH", 4, 3).mark("Prep Fire", "C2")
    board.roll("TK", 3, 4).roll("TC", 5, 4).mark("Shock", "C6").wheel("rally", "russian").roll("Other", 4)
    logs = board.flip_marker("UK").save()
    sources = Sources([str(logs)], str(tmp_path / "scenario.json"), None, None, False, None)
    log, step = import_game(sources, "game.json").record.rolls[-1].at
    text = json.dumps({"version": 1, "steps": {log: {str(step): "T rolls"}}})
    imported = import_game(sources._replace(mapping="mapping.json", mapping_text=text), "game.json")
    assert (imported.report.verdict, imported.file.entries[-1]["for"]) == ("legal", "recuperation")


def test_a_roll_for_the_whole_game_is_named_by_its_purpose(tmp_path):
    """Each player turn has one roll for the mist. The second has two, and the first would be taken for it."""
    board = ArmourBoard(tmp_path)
    mist = {"type": "hindrance", "name": "mist", "by_range": [{"from": 7, "add": 1}]}
    board.scenario["special_rules"] = [{**mist, "roll": {"starts": 8, "stops": 5}}]
    board.roll("Other", 2, 2).wheel("rally", "russian").roll("Other", 6, 6).roll("Other", 1, 2)
    logs = board.wheel("prep-fire", "russian").save()
    sources = Sources([str(logs)], str(tmp_path / "scenario.json"), None, None, False, None)
    log, step = import_game(sources, "game.json").record.rolls[-1].at

    def settled_as(words):
        text = json.dumps({"version": 1, "steps": {log: {str(step): words}}})
        return import_game(sources._replace(mapping="mapping.json", mapping_text=text), "game.json")

    entries = settled_as("roll for weather").file.entries
    assert [each["dice"] for each in entries if each.get("for") == "weather"] == [[2, 2], [1, 2]]
    with pytest.raises(InputError):
        settled_as("roll for luck")
