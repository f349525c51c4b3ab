"""A referee settles what is on trust in VASSAL logs, and his choices are kept in the mapping."""

import json
from pathlib import Path

import pytest

from tests.support.board_scenarios import house
from tests.support.lane import Lane
from tests.support.reviews import (
    FIELD_LOG,
    LANE_LOG,
    NEW_MAPPING,
    Referee,
    checked_by,
    saved_field,
    saved_lane,
    silent_shot,
    with_a_stranger,
)
from tests.support.vassal_games import at_grips, start
from tests.support.vlogs import PASSWORDS, Game, vasl_pixels
from verifier.local_page.folder import VassalChoices


@pytest.fixture
def review(client):
    def opened(path, choices):
        client.folder.choose(path, choices)
        return Referee(client, path)

    return opened


@pytest.fixture
def referee(review, folder):
    return review(LANE_LOG, saved_lane(silent_shot(folder)))


def saved(path=NEW_MAPPING):
    return json.loads(Path(path).read_text("utf-8"))


def test_pointing_gives_words_which_settle_the_roll_for_the_command_too(referee):
    (item,) = referee.trust()
    assert (referee.verdict, item["cure"]) == ("incomplete", "name_the_roll")
    words = referee.ask("words", roll=item["roll"], kind="fire", unit=["US3", "US-MMG"], aim="E3")["words"]
    assert words == "US3 US-MMG fire at E3"
    referee.post("settle-roll", roll=item["roll"], words=words)
    assert saved() == {"version": 1, "steps": {"001-ann.vlog": {"2": words}}}
    line = referee.data["vassal"]["command"]
    assert line == f"verifier check logs --scenario lane.json --mapping {NEW_MAPPING}"
    assert referee.verdict == checked_by(line)["verdict"] == "legal"


def test_a_reading_that_was_considered_can_be_chosen(review, folder):
    """The check shows that E3 was fired at, and nothing shows by whom."""
    lane = Lane(folder).wheel("prep-fire").roll("IFT", 2, 3).roll("MC", 5, 4).flip("GE1", "broken")
    referee = review(LANE_LOG, saved_lane(lane.wheel("movement")))
    (item,) = referee.trust()
    roll = referee.ask("roll", roll=item["roll"])
    assert (roll["dice"], roll["player"], roll["kinds"][0]["type"]) == ([2, 3], "Ann", "fire")
    assert roll["readAs"] == roll["readings"][0]
    assert {tuple(roll["named"][words]["hexes"]) for words in roll["readings"]} == {("E3",)}
    assert all(words.endswith(" at E3") for words in roll["readings"])
    assert not referee.post("settle-roll", roll=item["roll"], words=roll["readAs"])["isWorse"]
    assert referee.verdict == "legal"
    assert referee.ask("roll", roll=item["roll"])["settledAs"] == roll["readAs"]


def test_a_word_that_shows_a_breach_is_saved_and_can_be_taken_back(referee):
    """US2 moves after it, which a unit that has prep fired may not."""
    assert referee.post("settle-roll", roll=0, words="US2 fires at E3")["isWorse"]
    assert [each["code"] for each in referee.data["findings"]] == ["cannot-move"]
    (choice,) = referee.data["vassal"]["choices"]
    assert choice["is"] == "US2 fires at E3"
    referee.post("take-back", keys=choice["keys"])
    assert (referee.verdict, saved()) == ("incomplete", {"version": 1})


def test_a_slip_is_null(referee):
    referee.post("settle-roll", roll=0, words=None)
    assert (referee.verdict, saved()["steps"]) == ("legal", {"001-ann.vlog": {"2": None}})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"roll": 0, "words": "a good question"}, "is nothing that the roll at step 2 of 001-ann.vlog could"),
        ({"roll": 0, "words": "GE2 rallies"}, "is nothing that the roll at step 2"),
        ({"roll": 0, "words": " "}, "error[schema]"),
        ({"roll": 0}, 'no proper "words"'),
        ({"roll": -1, "words": None}, "no such roll"),
    ],
)
def test_what_fits_nothing_is_refused_and_not_saved(referee, client, fields, cause):
    assert cause in referee.post("settle-roll", **fields)["refused"][0]
    assert not Path(NEW_MAPPING).exists()
    assert client.folder.choices(LANE_LOG).mapping is None


def test_a_check_is_given_to_a_unit_and_then_holds_the_shot_in_place(review, folder):
    """The buttons are the wrong way round. 7 is an NMC, which 9 fails."""
    lane = Lane(folder).wheel("prep-fire").roll("MC", 4, 3).roll("IFT", 5, 4).flip("GE1", "broken")
    referee = review(LANE_LOG, saved_lane(lane.wheel("movement").drag("US2", "C2")))
    referee.post("settle-roll", roll=0, words="US3 US-MMG fire at E3")
    referee.post("settle-roll", roll=1, words=referee.ask("words", roll=1, kind="roll", unit="GE1")["words"])
    assert (referee.verdict, saved()["steps"]["001-ann.vlog"]["3"]) == ("legal", "GE1 rolls")
    refusal = referee.post("settle-roll", roll=0, words=None)["refused"]
    assert "the roll at step 3" in refusal[0]


def test_an_attack_of_1812_is_pointed_at(review, folder):
    """4 against 4, and a 2 has no effect."""
    referee = review(FIELD_LOG, saved_field(folder, at_grips(start()).next_phase().roll(2)))
    words = referee.ask("words", roll=0, kind="attack", unit="B1", aim="0604")["words"]
    referee.post("settle-roll", roll=0, words=words)
    assert words == "B1 attacks 0604"
    assert referee.verdict == checked_by(referee.data["vassal"]["command"])["verdict"] == "legal"


def test_a_chosen_mapping_keeps_what_else_it_holds(review, folder):
    known = {
        "note": "for Ann",
        "version": 1,
        "x-club": {"table": 4},
        "Steps": {"001-ann.vlog": {"note": "hm"}},
    }
    Path("mine.json").write_text(json.dumps(known))
    referee = review(LANE_LOG, saved_lane(silent_shot(folder))._replace(mapping="mine.json"))
    referee.post("settle-roll", roll=0, words=None)
    assert saved("mine.json") == known | {"Steps": {"001-ann.vlog": {"note": "hm", "2": None}}}
    referee.post("take-back", keys=["steps", "001-ann.vlog", "2"])
    assert list(saved("mine.json").items()) == list(known.items())
    assert "no such choice" in referee.post("take-back", keys=["x-club"])["refused"][0]


def test_a_mapping_that_is_merely_found_is_neither_used_nor_replaced(review, folder):
    choices, planted = (
        saved_lane(silent_shot(folder)),
        '{"version": 1, "steps": {"001-ann.vlog": {"2": null}}}',
    )
    Path(NEW_MAPPING).write_text(planted)
    referee = review(LANE_LOG, choices)
    assert (referee.verdict, referee.data["vassal"]["mappingsFound"]) == ("incomplete", [NEW_MAPPING])
    assert (
        referee.post("settle-roll", roll=0, words="US1 fires at E3")["mapping"]
        == "logs/referee-2.mapping.json"
    )
    assert Path(NEW_MAPPING).read_text() == planted


def test_a_change_made_elsewhere_is_not_run_over(referee):
    referee.post("settle-roll", roll=0, words=None)
    Path(NEW_MAPPING).write_text('{"version": 1, "note": "mine"}')
    assert "changed by something else" in referee.post("settle-roll", roll=0, words=None)["refused"][0]
    assert saved() == {"version": 1, "note": "mine"}
    referee.look()
    assert referee.verdict == "incomplete"


def test_a_choice_that_no_longer_fits_can_be_taken_back(client, folder):
    steps = {"001-ann.vlog": {"2": None, "3": None}}
    Path("mine.json").write_text(json.dumps({"version": 1, "steps": steps}))
    client.folder.choose(LANE_LOG, saved_lane(silent_shot(folder))._replace(mapping="mine.json"))
    assert "step 3 of 001-ann.vlog is no roll" in client.screen("review", path=LANE_LOG)
    client.post("review-drop-choice", path=LANE_LOG, version=client.version(LANE_LOG))
    assert saved("mine.json")["steps"] == {"001-ann.vlog": {"2": None}}
    assert "none is taken back" in Referee(client, LANE_LOG).post("drop-choice")["refused"][0]


def test_a_piece_is_said_to_be_a_unit_that_has_none(review, folder):
    referee = review(FIELD_LOG, with_a_stranger(folder))
    piece = referee.trust()[0]["piece"]
    assert {each["firstPiece"] for each in referee.trust()} == {0}
    assert (piece["name"], piece["hex"], [each["id"] for each in piece["units"]]) == ("Guard", "0101", ["B3"])
    assert "B1 has another piece" in referee.post("settle-piece", piece=piece["id"], unit="B1")["refused"][0]
    assert 'no unit "B9"' in referee.post("settle-piece", piece=piece["id"], unit="B9")["refused"][0]
    assert not Path(NEW_MAPPING).exists()
    referee.post("settle-piece", piece=piece["id"], unit="B3")
    assert [(each["what"], each["is"]) for each in referee.data["vassal"]["choices"]] == [
        ("The piece Guard", "B3")
    ]
    report = checked_by(referee.data["vassal"]["command"])
    assert (report["verdict"], report["position"]["units"]["B3"]["hex"]) == ("legal", "0102")


def test_of_two_like_pieces_only_the_one_meant_is_called_no_unit(review, folder):
    referee = review(
        FIELD_LOG, saved_field(folder, start(("Flag#1", "0101"), ("Flag#2", "0101")).say("hello"))
    )
    first, second = (each["piece"]["id"] for each in referee.trust())
    referee.post("settle-piece", piece=first, unit=None)
    assert saved()["pieces"] == {first: None}
    assert [each["piece"]["id"] for each in referee.trust()] == [second]


def test_an_action_that_became_no_entry_is_shown_at_its_moment(review, folder):
    game = start().drag("B1", "0403").say("now").put("Flag", "0101").say("later").drag("B2", "0406")
    referee = review(FIELD_LOG, saved_field(folder, game))
    entries = referee.client.folder.game(FIELD_LOG).file.entries
    assert [entries[each - 1].get("text") for each in referee.trust_shown_at] == ["North: now"]


def test_a_hidden_piece_is_not_offered_or_named(review, folder):
    game = start(("Rspy", "0909"))
    game.pieces["Rspy"]["hide"] = PASSWORDS["Red"]
    referee = review(FIELD_LOG, saved_field(folder, game.begin().drag("B1", "0403")))
    assert [(each["cure"], each["piece"]) for each in referee.trust()] == [("reveal", None)]
    assert (
        "no piece" in referee.post("settle-piece", piece=game.pieces["Rspy"]["id"], unit=None)["refused"][0]
    )
    assert "Rspy" not in referee.page
    assert PASSWORDS["Red"] not in referee.page


def test_what_pointing_cannot_settle_says_what_would(review, with_samples):
    files = "vassal/ford.scenario.json", "vassal/ford.vmod"
    undone, gap = review("vassal/logs/red-1.vlog", VassalChoices(*files)).trust()
    assert (undone["cure"], gap["cure"]) == ("not_in_the_logs", "missing_log")
    assert "missing log" in gap["advice"]


def test_a_game_with_no_scenario_rests_on_one_and_its_rolls_can_still_be_settled(client, folder):
    saved_lane(silent_shot(folder))
    referee = Referee(client, LANE_LOG)
    assert referee.trust()[0]["cure"] == "scenario"
    before = len(referee.trust())
    referee.post("settle-roll", roll=0, words=None)
    assert (
        len(referee.trust()) == before - 1 == len(checked_by(referee.data["vassal"]["command"])["on_trust"])
    )


def test_what_is_on_trust_is_gone_through_in_the_order_of_play(with_samples, client):
    shown_at = Referee(client, "vasl/disputed/001-ann.vlog").trust_shown_at
    assert len(set(shown_at)) > 3
    assert shown_at == sorted(shown_at)


def test_a_missing_board_is_asked_for_and_counts_once_it_is_dropped(client, folder):
    game = Game(("4-6-7 1sq", "C3"), ("4-4-7 1sq", "C5"), vasl="bd\t0\t0\ty\tVER\t6.2\t", place=vasl_pixels)
    game.drag("4-6-7 1sq", "C2").save(folder / LANE_LOG)
    referee = Referee(client, LANE_LOG)
    assert [each["cure"] for each in referee.trust()].count("board") == 1
    assert client.upload({"bdy": house(110).archive()})["files"][0]["path"] == str(Path("boards/bdy"))
    referee.look()
    assert "board" not in [each["cure"] for each in referee.trust()]
    assert "was read from boards, beside the logs" in referee.page
