"""Rolls that nobody types an order for. The results are worked from the Starter Kit's fire table.

US3 and its MMG have 9 firepower at E3, on the 8 column, and the hedge adds 1. So a roll of 7 is an NMC, 8 a
PTC, and 9 or more nothing. GE1 has morale 7.
"""

import pytest

from tests.support.lane import Lane, errors_of, verdict_of

LEGAL = ("legal", [])


@pytest.fixture
def lane(tmp_path):
    return Lane(tmp_path).wheel("prep-fire")


def shoot(lane, *dice):
    return lane.thread("B4", "E3").roll("IFT", *dice).mark("Prep Fire", "B4")


def go_on(lane):
    return lane.wheel("movement").drag("US2", "C2")


def test_a_silent_shot_and_its_check_are_read_with_their_evidence(lane):
    shoot(lane, 4, 3).roll("MC", 5, 4).flip("GE1", "broken")
    assert verdict_of(go_on(lane).report()) == LEGAL
    shot, check = lane.entries("fire", "roll")
    assert (shot["units"], shot["target"], shot["dice"]) == (["US3", "US-MMG"], "E3", [4, 3])
    assert shot["origin"]["inferred"] == (
        "the IFT DR (step 5), the sight thread (step 2) and the Prep Fire marker (step 6)"
    )
    assert (check["units"], check["for"], check["dice"]) == ("GE1", "morale", [5, 4])


@pytest.mark.parametrize("words", ["B4 at E3, 8+1", "546 w/ MMG fires at E3", "prep B4 -> E3 9 +1"])
def test_chat_names_the_shot(lane, words):
    lane.say(words).roll("Other", 4, 3).roll("Other", 1, 3)
    assert verdict_of(go_on(lane).report()) == LEGAL
    assert [(each["units"], each["target"]) for each in lane.entries("fire")] == [(["US3", "US-MMG"], "E3")]


def test_a_marker_covers_a_stack_of_which_only_some_fired(lane):
    """The leader is free to move, so he did not direct the shot."""
    lane.thread("B3", "E3").roll("IFT", 6, 5).mark("Prep Fire", "B3").wheel("movement").drag("USL", "C4")
    assert verdict_of(lane.report()) == LEGAL
    assert [each["units"] for each in lane.entries("fire")] == [["US1"]]


def test_checks_go_to_the_units_that_the_board_shows_them_for(tmp_path):
    """GE1 has 7, doubled, on the 12 column. 11, less 2 for moving in the open, is an NMC."""
    lane = Lane(tmp_path).wheel("movement").drag("US1 USL", "C4", "D3").send()
    lane.roll("IFT", 6, 5).mark("First Fire", "E3").roll("MC", 5, 4).roll("MC", 2, 3).flip("US1", "broken")
    assert verdict_of(lane.wheel("defensive-fire").report()) == LEGAL
    assert [(each["units"], each["dice"]) for each in lane.entries("roll")] == [
        ("US1", [5, 4]),
        ("USL", [2, 3]),
    ]


def test_a_failed_check_that_is_ignored_is_an_error(lane):
    step = shoot(lane.say("B4 at E3, 8+1"), 4, 3).roll("MC", 5, 4).step
    report = go_on(lane).report()
    assert errors_of(report) == [("claim-mismatch", *step)]
    assert "5 + 4 = 9 against morale 7" in report["findings"][0]["message"]
    assert 'the readings that were tried are "GE1 rolls 5,4 for morale"' in report["findings"][0]["message"]


def test_it_is_only_on_trust_if_fewer_firers_and_a_misclick_would_explain_it(lane):
    _, step = shoot(lane, 4, 3).roll("MC", 5, 4).step
    report = go_on(lane).report()
    assert (errors_of(report), [each["line"] for each in report["on_trust"]]) == ([], [step - 2, step])


def test_a_break_with_no_cause_is_an_error(lane):
    step = shoot(lane, 6, 5).flip("GE1", "broken").step
    assert errors_of(go_on(lane).report()) == [("board-mismatch", *step)]


@pytest.mark.parametrize(("dice", "is_legal"), [((1, 2), True), ((5, 4), False)])
def test_a_rally_needs_its_roll(lane, dice, is_legal):
    """Under DM he adds 4, and 1 for rallying himself, against his broken morale of 7."""
    shoot(lane, 4, 3).roll("MC", 5, 4).flip("GE1", "broken").wheel("rout").drag("GE1", "F3", "G3")
    step = lane.wheel("rally", 1).roll("Rally", *dice).step
    lane.flip("GE1", "good-order").wheel("movement", 1).drag("GE2", "H3")
    assert errors_of(lane.report()) == ([] if is_legal else [("claim-mismatch", *step)])


def test_a_second_shot_is_an_error(lane):
    lane.say("667 in B1 at E3").roll("IFT", 6, 5).mark("Prep Fire", "B1")
    step = lane.say("B1 at E3").step
    lane.roll("IFT", 3, 2).roll("MC", 4, 5).flip("GE1", "broken")
    assert errors_of(lane.wheel("movement").drag("US3", "C5").report()) == [("cannot-fire", *step)]


def test_a_move_after_prep_fire_is_an_error(lane):
    step = shoot(lane, 6, 5).wheel("movement").drag("US3", "C5").step
    assert errors_of(lane.report()) == [("cannot-move", *step)]


def test_an_advance_under_a_pin_is_an_error(tmp_path):
    """GE1 has 7 firepower at C2, on the 6 column, where 8 is a PTC."""
    lane = Lane(tmp_path).wheel("movement").drag("US2", "C2").wheel("defensive-fire")
    lane.say("E3 at C2").roll("IFT", 5, 3).roll("TC", 6, 4).mark("Pin", "C2", "US2")
    step = lane.wheel("advance").drag("US2", "D1").step
    assert errors_of(lane.wheel("close-combat").report()) == [("cannot-move", *step)]


def test_a_hedge_that_is_wrongly_denied_shows_in_the_outcome(tmp_path):
    """US2 has 6, doubled and halved, and 1 for assault fire. On the 6 column 8 is a PTC, and 9 nothing."""
    lane = Lane(tmp_path).wheel("movement").drag("US2", "C2", "D2").wheel("advancing-fire")
    step = lane.thread("D2", "E3").roll("IFT", 5, 3).step
    lane.mark("Adv. Fire", "D2").roll("TC", 6, 4).mark("Pin", "E3", "GE1").wheel("advance").drag("US1", "C3")
    assert errors_of(lane.report()) == [("hedge-advantage", *step)]


def test_a_hex_that_joins_in_with_no_marker_is_on_trust(lane):
    """With the hedge, 9 is a PTC only if B3 fires too."""
    shoot(lane, 5, 4).roll("TC", 6, 4).mark("Pin", "E3", "GE1")
    assert verdict_of(go_on(lane).report()) == (
        "incomplete",
        ["no marker, sight thread or chat shows that these units fired"],
    )


def test_a_shot_that_departs_from_the_thread_is_on_trust(lane):
    lane.thread("B1", "E3").roll("IFT", 4, 3).mark("Prep Fire", "B4").roll("MC", 5, 4).flip("GE1", "broken")
    report = lane.wheel("movement").drag("US2", "C2").report()
    assert verdict_of(report) == (
        "incomplete",
        ["it was read as another shot than the one that the sight thread shows"],
    )


def test_a_search_that_is_cut_short_leaves_its_step_on_trust(lane, monkeypatch):
    for name in ("_WORK_AT_FIRST", "_WORK_FOR_EACH", "_ERROR_WORK_AT_FIRST", "_ERROR_WORK_FOR_EACH"):
        monkeypatch.setattr(f"verifier.vassal.importer.effort.{name}", 0)
    monkeypatch.setattr("verifier.vassal.importer.effort._LEAST_WORK", -1)
    _, step = shoot(lane, 6, 5).wheel("movement").drag("US3", "C5").step
    report = lane.report()
    assert (report["verdict"], errors_of(report)) == ("incomplete", [])
    assert [(each["line"], "cut short" in each["why"]) for each in report["on_trust"]] == [(step, True)]


def test_a_check_that_is_never_rolled_is_not_put_down_to_fewer_firers(lane):
    lane.say("B4 fires at E3").roll("IFT", 4, 3).mark("Prep Fire", "B4")
    assert go_on(lane).report()["verdict"] == "incomplete"


def test_a_breakdown_that_is_not_shown_is_not_put_down_to_fewer_firers(lane):
    assert go_on(shoot(lane, 6, 6)).report()["verdict"] == "incomplete"


def test_a_check_goes_to_the_unit_that_is_named_for_it(tmp_path):
    """The leader's 9 breaks him, so the board is right only if the squad took it."""
    lane = Lane(tmp_path).wheel("movement").drag("US1 USL", "C4", "D3").say("E3 at D3 12-2").roll("IFT", 6, 5)
    lane.say("8-1 MC").roll("MC", 5, 4).say("666 MC").roll("MC", 2, 3).flip("US1", "broken")
    report = lane.wheel("defensive-fire").report()
    assert {each["why"] for each in report["on_trust"]} == {"other units were announced"}


def test_a_move_after_the_opponent_has_passed_the_phase_is_on_trust(lane):
    go_on(lane).wheel("defensive-fire").send().wheel("advancing-fire").send().drag("US1", "C4", "C5")
    assert verdict_of(lane.report()) == (
        "incomplete",
        ["it belongs in a phase that had been passed in the opponent's log"],
    )


def test_figures_for_a_shot_that_has_no_line_of_sight(lane):
    """The woods in B3 and B4 stand between E3 and A4."""
    lane.wheel("movement").drag("US1", "A4").wheel("defensive-fire").say("E3 at A4, 6+1").roll("IFT", 6, 5)
    assert [each["code"] for each in lane.report()["findings"]] == ["no-los"]
