"""What a Starter Kit side could still do, which decides what a mailing may pass over."""

import pytest

from tests.support.mail_players import firefight
from tests.support.positions import start_game

LINE = {"version": 1, "grid": {"numbering": "asl", "columns": 3, "rows": 30}}


def game_with(*germans, american="C30", phase="movement"):
    """Each German is in C1, or is carried by the first."""
    scenario = firefight(f"A 6-6-6 {american}", map=LINE, start={"phase": phase})
    for number, changes in enumerate(germans):
        scenario["units"].append(
            {"id": f"G{number}", "side": "german", "counter": "4-6-7"}
            | ({} if "carried_by" in changes else {"hex": "C1"})
            | changes
        )
    return start_game(scenario)[1]


def weapon(counter, *marks):
    return {"counter": counter, "carried_by": "G0", "marks": list(marks)}


LEADER, BROKEN = {"counter": "8-0"}, {"status": "broken"}
REACHES = {  # at a mover, and in final fire
    "a squad, to twice its range": ([{}], 12, 12),
    "after first fire": ([{"marks": ["first-fire"]}], 6, 1),
    "after final fire": ([{"marks": ["final-fire"]}], 1, 0),
    "a broken squad": ([BROKEN], 0, 0),
    "a leader": ([LEADER], 0, 0),
    "a machine gun": ([{}, weapon("lmg")], 16, 16),
    "one that has malfunctioned": ([{}, weapon("lmg", "malfunctioned")], 12, 12),
    "one whose holder is broken": ([BROKEN, weapon("lmg")], 0, 0),
    "a mortar, which has no long range": ([LEADER, weapon("mortar-50")], 13, 13),
    "a charge": ([LEADER, weapon("dc")], 0, 0),
    "a vehicle, whose guns are not known": ([{"counter": "fully-tracked", "mp": 12}], 29, 29),
}


@pytest.mark.parametrize("name", REACHES)
def test_how_far_a_defender_could_fire(name):
    germans, at_movers, final = REACHES[name]
    game = game_with(*germans)
    hexes = [game.grid.hexes[f"C{row}"] for row in range(2, 31)]
    assert sum(game.could_interrupt_at("german", place) for place in hexes) == at_movers
    for reach in {max(final, 1), min(final + 1, 29)}:
        game = game_with(*germans, american=f"C{reach + 1}", phase="defensive-fire")
        assert game.awaits("german", game.now, has_acted=False) == (reach <= final)
        assert not game.awaits("german", game.now, has_acted=True)
        assert not game.awaits("american", game.now, has_acted=False)


@pytest.mark.parametrize(
    ("phase", "germans", "has_a_choice"),
    [
        ("rally", [{}], False),
        ("rally", [BROKEN], False),
        ("rally", [BROKEN, LEADER], True),
        ("rally", [BROKEN, {}], False),
        ("rally", [BROKEN | {"counter": "2-2-8"}], True),
        ("rally", [{}, weapon("lmg", "malfunctioned")], True),
        ("rout", [BROKEN], False),
        ("rout", [BROKEN | {"marks": ["dm"]}], True),
        ("close-combat", [{}], False),
        ("close-combat", [{"hex": "C30"}], True),
        ("advance", [{}], False),
    ],
)
def test_whether_a_phase_waits_for_the_defender(phase, germans, has_a_choice):
    game = game_with(*germans, phase=phase)
    assert game.awaits("german", game.now, has_acted=False) == has_a_choice
    assert game.awaits("american", game.now, has_acted=True) == (phase == "advance")
