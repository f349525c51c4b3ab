"""Honest habits are never errors. The shot from B4 at E3 is that of test_inference.py: 7 is an NMC."""

import pytest

from tests.support.lane import Lane, errors_of, verdict_of

LEGAL = ("legal", [])


@pytest.fixture
def lane(tmp_path):
    return Lane(tmp_path)


def test_the_marker_comes_before_the_roll(lane):
    lane.wheel("prep-fire").mark("Prep Fire", "B4").roll("IFT", 4, 3).roll("MC", 5, 4).flip("GE1", "broken")
    assert verdict_of(lane.wheel("movement").drag("US2", "C2").report()) == LEGAL


def test_the_result_is_shown_in_the_next_log(lane):
    lane.wheel("prep-fire").say("B4 at E3").roll("IFT", 4, 3).roll("MC", 5, 4).wheel("movement")
    assert verdict_of(lane.drag("US2", "C2").send().flip("GE1", "broken").report()) == LEGAL


def test_the_wheel_runs_ahead(lane):
    lane.wheel("movement").say("B4 at E3").roll("IFT", 6, 5).mark("Prep Fire", "B4").drag("US2", "C2")
    assert verdict_of(lane.report()) == LEGAL


def test_the_wheel_lags(lane):
    lane.say("B4 at E3").roll("IFT", 6, 5).mark("Prep Fire", "B4").drag("US2", "C2").wheel("defensive-fire")
    assert verdict_of(lane.report()) == LEGAL


def test_a_mover_is_dragged_back_to_where_he_was_hit(lane):
    """7 firepower is the 6 column, where 9 less 2 for moving in the open is an NMC."""
    lane.wheel("movement").drag("US2", "C2", "D1", "E1").send()
    lane.say("E3 at C2").roll("IFT", 5, 4).roll("MC", 5, 4).drag("US2", "C2").flip("US2", "broken")
    report = lane.report()
    assert verdict_of(report) == LEGAL
    assert report["position"]["units"]["US2"]["hex"] == "C2"


def test_a_stack_is_lifted_to_look_under_it(lane):
    lane.wheel("prep-fire").say("B4 at E3").roll("IFT", 6, 5).drag("GE1", "H1", "E3").drag("US3", "C5", "B4")
    assert verdict_of(lane.wheel("movement").drag("US2", "C2").report()) == LEGAL


def test_a_misclicked_roll_is_only_on_trust(lane):
    _, step = lane.wheel("prep-fire").say("B4 at E3").roll("Other", 3).step
    report = lane.say("oops").roll("IFT", 6, 5).wheel("movement").drag("US2", "C2").report()
    assert (errors_of(report), [each["line"] for each in report["on_trust"]]) == ([], [step])


def test_a_shot_with_the_wrong_button_is_played_on_trust(lane):
    lane.wheel("prep-fire").roll("TC", 4, 3).mark("Prep Fire", "B4").roll("MC", 5, 4).flip("GE1", "broken")
    assert verdict_of(lane.wheel("movement").drag("US2", "C2").report()) == (
        "incomplete",
        ["it was rolled with the button for another kind of roll"],
    )


@pytest.mark.parametrize(
    "words", ["can B4 see E3?", "B4 will fire at E3 next turn", "lost 6+3 of them in E3"]
)
def test_table_talk_announces_nothing(lane, words):
    lane.wheel("prep-fire").say(words).wheel("movement").drag("US3", "C5")
    assert verdict_of(lane.report()) == LEGAL


@pytest.mark.parametrize(
    "lines",
    [
        ["B4 at E3 8+0", "sorry, B4 at E3 8+1"],
        ["B4 at E3 8+0", "oops hedge, 8+1"],
        ["B4 fires at E3, 5+4=9"],
        ["B4 fires at E3 5+4"],
        ["B3 fires at E3 w/ 8-1"],
        ["B3 at E3, 8-1"],
    ],
)
def test_figures_that_are_corrected_or_are_no_claim(lane, lines):
    for line in lines:
        lane.wheel("prep-fire").say(line)
    assert verdict_of(lane.roll("IFT", 6, 5).wheel("movement").drag("US2", "C2").report()) == LEGAL


def test_the_opponents_figures_bind_nobody(lane):
    lane.wheel("prep-fire").say("12 down 2").send().roll("IFT", 6, 5).mark("Prep Fire", "B4")
    assert verdict_of(lane.wheel("movement").drag("US2", "C2").report()) == LEGAL


def test_a_flip_that_is_left_for_the_owner_is_no_error(lane):
    lane.wheel("prep-fire").say("B4 at E3 8+1").roll("IFT", 4, 3).roll("MC", 5, 4).say("he breaks, flip him")
    report = lane.wheel("movement").drag("US2", "C2").report()
    assert (report["verdict"], errors_of(report)) == ("incomplete", [])


def test_a_rout_that_is_left_for_the_owner_is_no_error(lane):
    """US2 has 7 firepower at the next hex, and the hedge adds 1: 4 on the 6 column is a 2MC."""
    lane.wheel("movement").drag("US2", "C2", "D2").wheel("advancing-fire").say("D2 at E3").roll("IFT", 2, 1)
    report = lane.roll("MC", 5, 2).flip("GE1", "broken").wheel("advance").drag("US1", "C4").report()
    assert (report["verdict"], errors_of(report)) == ("incomplete", [])


def test_a_check_that_comes_out_worse_is_on_trust_where_no_strength_was_stated(lane):
    """3 passes the NMC. But a silent attack may have been stronger than any that was found."""
    lane.wheel("prep-fire").thread("B4", "E3").roll("IFT", 4, 3).mark("Prep Fire", "B4").roll("MC", 1, 2)
    report = lane.flip("GE1", "broken").wheel("movement").drag("US2", "C2").report()
    assert (report["verdict"], errors_of(report)) == ("incomplete", [])
