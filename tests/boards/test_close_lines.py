"""What turns on a line that is too close to call. C1 to C5 runs straight down x = 112.5."""

import pytest

import verifier
from tests.support.board_scenarios import house, scenario
from tests.support.drawn_boards import GRAIN, ORCHARD, ROAD, WOODS, Sketch

END = {"type": "phase", "phase": "advance"}


def grain(left):
    return Sketch().box(GRAIN, left, 145, 135, 178)


def judged(write, sketch, entries, *units, phase="prep-fire"):
    """The codes, the messages, and whether anything was let pass as too close. In a rout, G is broken."""
    write(sketch.archive(), "bda")
    game = scenario(*units, start={"phase": phase})
    if phase == "rout":
        game["units"][1] |= {"status": "broken", "marks": ["dm"]}
    report = verifier.check(write({"version": 1, "scenario": game, "entries": entries}))
    messages = "\n".join(finding.message for finding in report.findings)
    return (
        sorted(finding.code for finding in report.findings),
        messages,
        "too close" in str(report.on_trust),
    )


def shot(units="A", target="C5", **keys):
    return {"type": "fire", "units": units, "target": target, "dice": [6, 5], **keys}


@pytest.mark.parametrize("claim", ["hindrance", "drm"])
@pytest.mark.parametrize(("left", "right"), [(110, {1}), (112, {0, 1}), (114, {0, 1}), (115, {0})])
def test_either_hindrance_may_be_claimed_at_the_edge_of_grain(write, claim, left, right):
    for value in (0, 1):
        codes, _, is_close = judged(write, grain(left), [shot(dice=[3, 4], claims={claim: value})])
        assert codes == ([] if value in right else ["claim-mismatch"])
        assert is_close == (len(right) == 2)


@pytest.mark.parametrize(("sketch", "hindrance"), [(grain(113), 2), (house(113), 1)], ids=["grain", "house"])
def test_a_close_line_excuses_no_hindrance_that_it_does_not_pass(write, sketch, hindrance):
    assert "claim-mismatch" in judged(write, sketch, [shot(claims={"hindrance": hindrance})])[0]


@pytest.mark.parametrize("sketch", [grain(113), house(113)], ids=["hindrance", "obstacle"])
@pytest.mark.parametrize("claims", [{"firepower": 8}, {"tem": 1}, {"range": 3}], ids=str)
def test_a_close_line_excuses_no_other_claim(write, sketch, claims):
    assert "claim-mismatch" in judged(write, sketch, [shot(claims=claims)])[0]


@pytest.mark.parametrize(("sight", "right", "wrong"), [("clear", 12, 6), ("blocked", 6, 12)])
def test_what_the_players_found_settles_only_the_close_line_of_a_group(write, sight, right, wrong):
    units = "A 6-6-6 C1", "B 6-6-6 B1", "G 4-6-7 C5"
    for firepower, codes in ((right, ["agreed-sight"]), (wrong, ["agreed-sight", "claim-mismatch"])):
        entry = shot(["A", "B"], sight=sight, claims={"firepower": firepower})
        assert judged(write, house(113), [entry], *units)[0] == codes


def test_the_firepower_of_a_group_with_an_unsettled_line_is_not_judged(write):
    entry = shot(["A", "B"], claims={"firepower": 6})
    codes, _, is_close = judged(write, house(113), [entry], "A 6-6-6 C1", "B 6-6-6 B1", "G 4-6-7 C5")
    assert (codes, is_close) == (["close-sight"], True)


@pytest.mark.parametrize(
    ("left", "sight", "text"),
    [
        (110, "clear", "on the board it is blocked by stone building in C3"),
        (115, "blocked", "on the board it is clear"),
        (114, "clear", "too close to call (stone building in C3)"),
    ],
)
def test_the_players_are_told_what_the_board_shows(write, left, sight, text):
    assert text in judged(write, house(left), [shot(sight=sight)])[1]


@pytest.mark.parametrize(("left", "codes"), [(110, []), (114, []), (115, ["result-owed"])])
def test_only_a_line_that_is_surely_unhindered_forces_a_rout(write, left, codes):
    found, _, is_close = judged(write, grain(left).blob(WOODS, "C6"), [END], phase="rout")
    assert (found, is_close) == (codes, left == 114)


@pytest.mark.parametrize(("left", "codes"), [(110, ["rout-path"]), (113, []), (115, [])])
def test_a_shelter_nearer_to_an_enemy_binds_only_if_he_is_surely_unseen(write, left, codes):
    sketch = house(left, 150).blob(WOODS, "D3", radius=12)
    entry = {"type": "rout", "units": "G", "path": ["C6"], "low_crawl": True}
    found, _, is_close = judged(write, sketch, [entry], phase="rout")
    assert (found, is_close) == (codes, left == 113)


def test_a_shelter_away_from_a_half_seen_enemy_still_binds(write):
    entry = {"type": "rout", "units": "G", "path": ["B5"], "low_crawl": True}
    assert judged(write, house(113).blob(WOODS, "C6"), [entry], phase="rout")[0] == ["rout-path"]


@pytest.mark.parametrize(("firer", "ffmo"), [("C1", True), ("E4", False)])
def test_a_mover_on_an_orchard_road_is_caught_only_along_it(write, firer, ffmo):
    sketch = Sketch().fill(ORCHARD, "C3").strip(ROAD, "C1", "C5")
    for claim in (True, False):
        entries = [{"type": "move", "units": "A", "path": ["C3"]}, shot("G", "C3", claims={"ffmo": claim})]
        codes, _, _ = judged(write, sketch, entries, "A 6-6-6 C4", f"G 4-6-7 {firer}", phase="movement")
        assert codes == ([] if claim == ffmo else ["claim-mismatch"])


@pytest.mark.parametrize(
    ("sketch", "text"),
    [
        (house(114), "too close to call (stone building in C3); on the line itself, clear, hindrance 0"),
        (house(112), "on the line itself, blocked by stone building in C3"),
        (grain(112), "hindrance 1 (grain in C3), which is too close to call"),
        (Sketch().hill("C3"), "blocked by the hill in C3"),
        (Sketch().blob(WOODS, "C2", "C4"), "blocked by woods in C2"),
    ],
    ids=["outside", "inside", "grain", "hill", "nearest"],
)
def test_los_names_what_is_in_the_way(write, run, sketch, text):
    assert text in run("los", write(sketch.archive(), "bda"), "C1", "C5").output
