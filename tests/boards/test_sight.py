"""Sight from the drawing, and games that turn on it. C1 to C5 runs straight down x = 112.5."""

import csv
import io
import json
from itertools import combinations

import pytest
from PIL import Image

import verifier
from tests.support.board_scenarios import house, scenario
from tests.support.drawn_boards import BRUSH, GRAIN, ORCHARD, ROAD, WOODEN, WOODS, Sketch, layout
from tests.support.mail_players import Player, command, firefight

CLEAR, BLOCKED = (False, 0, False), (True, 0, False)  # blocked, hindrance, close


def hindered(amount):
    return False, amount, False


LINES = {
    "through a building": (house(110), "C1 C5", BLOCKED),
    "just inside its edge": (house(112), "C1 C5", (True, 0, True)),
    "just outside its edge": (house(114), "C1 C5", (False, 0, True)),
    "past it, in its hex": (house(115), "C1 C5", CLEAR),
    "out of a building": (house(90), "C3 C5", CLEAR),
    "a gap between two buildings": (house(112).box(WOODEN, 90, 210, 110, 240), "C1 C5", (True, 0, True)),
    "two that overlap": (house(112).box(WOODEN, 90, 210, 112, 240), "C1 C5", BLOCKED),
    "woods across a hexside": (Sketch().strip(WOODS, "D2", "D3"), "C3 E3", BLOCKED),
    "between two woods": (Sketch().blob(WOODS, "D2", "D3"), "C3 E3", CLEAR),
    "grain and brush": (Sketch().blob(GRAIN, "C1", "C2").blob(BRUSH, "C4", "C5"), "C1 C5", hindered(2)),
    "past the grain": (Sketch().box(GRAIN, 118, 135, 135, 185), "C1 C5", CLEAR),
    "one range counts once": (Sketch().fill(GRAIN, "D2", "D3"), "C3 E3", hindered(1)),
    "five hindrances": (Sketch().strip(GRAIN, "A1", "I5"), "A1 G4", hindered(5)),
    "six hindrances": (Sketch().strip(GRAIN, "A1", "I5"), "A1 H4", BLOCKED),
    "along an orchard": (Sketch().fill(ORCHARD, "D2"), "C3 E3", hindered(1)),
    "an orchard's vertex": (Sketch().fill(ORCHARD, "C2"), "A1 F2", hindered(1)),
    "on an orchard road": (Sketch().fill(ORCHARD, "C3").strip(ROAD, "C1", "C5"), "C1 C5", CLEAR),
    "across an orchard road": (Sketch().fill(ORCHARD, "C3").strip(ROAD, "C1", "C5"), "B2 D3", hindered(1)),
    "a hedge between": (Sketch().hedge("C2-C3"), "C1 C5", BLOCKED),
    "their own hedges": (Sketch().hedge("C1-C2", "C4-C5"), "C1 C5", CLEAR),
    "a touching hexspine": (Sketch().hedge("B2-B3"), "A3 E3", CLEAR),
    "three hedges at its end": (Sketch().hedge("B2-B3", "B2-C3", "B3-C3"), "A3 E3", BLOCKED),
    "a farther hexspine": (Sketch().hedge("D2-D3"), "A3 G3", BLOCKED),
    "a hill between": (Sketch().hill("C3"), "C1 C5", BLOCKED),
    "past a hill's drawing": (Sketch().hill("D2", radius=12), "C3 G2", CLEAR),
    "down from a crest": (Sketch().hill("C1"), "C1 C5", CLEAR),
    "back from the crest": (Sketch().hill("C1", "C2"), "C1 C5", BLOCKED),
    "a slope that spills over": (Sketch().hill("C1", radius=42), "C1 C5", CLEAR),
    "down, over grain and a hedge": (Sketch().hill("C1").blob(GRAIN, "C3").hedge("C3-C4"), "C1 C5", CLEAR),
    "down, into woods": (Sketch().hill("C1").blob(WOODS, "C2"), "C1 C5", BLOCKED),
    "down, into an orchard": (Sketch().hill("C1").fill(ORCHARD, "C3"), "C1 C5", BLOCKED),
    "hill to hill": (Sketch().hill("C1", "C2", "C5").blob(WOODS, "C3").blob(41, "C4"), "C1 C5", CLEAR),
    "woods on the hill": (Sketch().hill("C1", "C3", "C5").blob(WOODS, "C3"), "C1 C5", BLOCKED),
}


def answers(run, write, source, pairs):
    table = write("from,to\n" + "".join(f"{one},{other}\n" for one, other in pairs), "pairs.csv")
    rows = csv.DictReader(io.StringIO(run("los", source, "--pairs", table).output))
    return [(row["blocked"] == "1", int(row["hindrance"]), row["close"] == "1") for row in rows]


@pytest.mark.parametrize("name", LINES)
def test_a_line(write, run, name):
    sketch, line, expected = LINES[name]
    board, ends = write(sketch.archive(), "bda"), line.split()
    answer = json.loads(run("los", board, *ends, "--format", "json").output)
    assert (answer["blocked"], answer["hindrance"], answer["close"]) == expected
    for source in (board, write(layout({"id": "a", "reversed": True}))):
        assert answers(run, write, source, [ends, ends[::-1]]) == [expected] * 2


def test_every_line_is_the_same_backwards_and_reversed(write, run):
    sketch = house(108).blob(WOODS, "F2", "H5").blob(GRAIN, "E5", "E6", radius=30).fill(ORCHARD, "B5", "G4")
    board = write(sketch.hill("G1", "G2", "H1", radius=35).hedge("D4-E4", "D3-E4").archive(), "bda")
    pairs = list(combinations(Sketch.names(), 2))
    forwards = answers(run, write, board, pairs)
    assert {CLEAR, BLOCKED, hindered(1), (False, 0, True), (True, 0, True)} <= set(forwards)
    assert answers(run, write, board, [pair[::-1] for pair in pairs]) == forwards
    assert answers(run, write, write(layout({"id": "a", "reversed": True})), pairs) == forwards


def test_the_seasons(write, run):
    write(Sketch().blob(GRAIN, "C3").hill("G1").fill(ORCHARD, "G3").archive(), "bda")
    pairs = [("C1", "C5"), ("G1", "G5")]
    winter = scenario(options={"grain_in_season": False, "orchard_in_leaf": False})
    assert answers(run, write, write(scenario()), pairs) == [hindered(1), BLOCKED]
    assert answers(run, write, write(winter), pairs) == [CLEAR, hindered(1)]


def test_height_advantage(write, run):
    board = write(Sketch().hill("C1").archive(), "bda")
    assert "TEM +1 (height advantage)" in run("los", board, "C5", "C1").output
    assert "TEM +0" in run("los", board, "C1", "C5").output


def test_a_picture_rings_what_blocks(write, run, tmp_path):
    picture, red = tmp_path / "line.png", (225, 20, 20)
    board = write(house(100).archive(), "bda")
    for column, is_ringed in (("C", True), ("G", False)):
        output = run("los", board, f"{column}1", f"{column}5", "-o", picture).output
        assert ("blocked by stone building in C3" in output) == is_ringed
        with Image.open(picture) as image:
            assert (red in {colour for _, colour in image.getcolors(2**16)}) == is_ringed


def played(write, sketch, entries, *units, phase):
    write(sketch.archive(), "bda")
    game = scenario(*units, start={"phase": phase})
    return write({"version": 1, "scenario": game, "entries": entries})


@pytest.mark.parametrize(
    ("left", "keys", "codes"),
    [
        (110, {}, ["no-los"]),
        (110, {"sight": "blocked"}, ["no-los"]),
        (110, {"sight": "clear"}, ["sight-mismatch"]),
        (110, {"claims": {"los": True}}, ["claim-mismatch", "no-los"]),
        (112, {"sight": "clear"}, ["agreed-sight"]),
        (112, {"claims": {"los": True}}, ["close-sight"]),
        (114, {}, ["close-sight"]),
        (114, {"claims": {"los": False}}, ["close-sight", "no-los"]),
        (114, {"sight": "blocked"}, ["agreed-sight", "no-los"]),
        (115, {"sight": "blocked"}, ["sight-mismatch"]),
        (115, {"sight": "clear"}, []),
        (115, {"claims": {"los": True, "hindrance": 0}}, []),
    ],
)
def test_fire_and_what_the_players_found(write, left, keys, codes):
    shot = {"type": "fire", "units": "A", "target": "C5", "dice": [6, 5], **keys}
    report = verifier.check(played(write, house(left), [shot], phase="prep-fire"))
    assert sorted(finding.code for finding in report.findings) == codes
    assert "close-sight" not in codes or "too close to call" in str(report.on_trust)


@pytest.mark.parametrize(("firer", "tem", "ffmo"), [("C1", 0, True), ("E4", 1, False)])
def test_a_mover_on_a_woods_road_is_caught_only_along_it(write, firer, tem, ffmo):
    entries = [
        {"type": "move", "units": "A", "path": ["C3"]},
        {"type": "fire", "units": "G", "target": "C3", "claims": {"tem": tem, "ffmo": ffmo}},
    ]
    sketch = Sketch().blob(WOODS, "C3", radius=30).strip(ROAD, "C1", "C5")
    path = played(write, sketch, entries, "A 6-6-6 C4", f"G 4-6-7 {firer}", phase="movement")
    assert verifier.check(path).findings == ()
    entries[1]["claims"]["tem"] = 1 - tem
    path = played(write, sketch, entries, "A 6-6-6 C4", f"G 4-6-7 {firer}", phase="movement")
    assert [finding.code for finding in verifier.check(path).findings] == ["claim-mismatch"]


@pytest.mark.parametrize(("left", "codes"), [(110, []), (113, []), (115, ["result-owed"])])
def test_only_a_unit_that_is_surely_seen_must_rout(write, left, codes):
    write(house(left).blob(WOODS, "C6").archive(), "bda")
    game = scenario("A 6-6-6 C1", "G 4-6-7 C5", start={"phase": "rout"})
    game["units"][1] |= {"status": "broken", "marks": ["dm"]}
    entries = [{"type": "phase", "phase": "advance"}]
    report = verifier.check(write({"version": 1, "scenario": game, "entries": entries}))
    assert [finding.code for finding in report.findings] == codes
    assert ("too close to call" in str(report.on_trust)) == (left == 113)


@pytest.mark.parametrize(("left", "codes"), [(110, []), (113, []), (115, ["rout-path"])])
def test_a_rout_may_near_an_enemy_that_it_does_not_surely_see(write, left, codes):
    write(house(left, 150).blob(WOODS, "D3", radius=12).archive(), "bda")
    game = scenario("A 6-6-6 C1", "G 4-6-7 C5", start={"phase": "rout"})
    game["units"][1] |= {"status": "broken", "marks": ["dm"]}
    entries = [{"type": "rout", "units": "G", "path": ["D4", "D3"]}]
    report = verifier.check(write({"version": 1, "scenario": game, "entries": entries}))
    assert [finding.code for finding in report.findings] == codes


def test_moves_cross_a_seam(write, run):
    write(Sketch().blob(WOODS, "I3").archive(), "bda")
    write(Sketch().hedge("A3-B2").hill("B3").archive(), "bdb")
    game = firefight("A 6-6-6 aH3", "G 4-6-7 aA1", map=layout("a", "b"))
    path = write({"version": 1, "scenario": game, "entries": []})
    reach = json.loads(run("moves", path, "A", "--format", "json").output)
    costs = {each["hex"]: each["cost"] for each in reach["destinations"]}
    assert (costs["bA3"], costs["bA4"], costs["bB3"], costs["bB2"]) == (2, 1, 3, 3)
    entries = [{"type": "move", "units": "A", "path": ["aI3", "bB2"], "claims": {"cost": 4}}]
    assert verifier.check(write({"version": 1, "scenario": game, "entries": entries})).findings == ()


@pytest.mark.usefixtures("seeded_mail")
def test_a_game_by_mail_needs_the_same_board_on_both_sides(write, tmp_path):
    one, other = Player(tmp_path / "one", "american"), Player(tmp_path / "other", "german")
    for folder in (".", "one", "other"):
        write(house(113).archive(), f"{folder}/bda")
    command("new", write(scenario(start={"phase": "prep-fire"})), "-o", one.log)
    one.join(one.log)
    other.join(one.log)
    other.post(one)
    assert "agreed-sight" in one.play("A fires at aC5 sight clear")
    one.send(status=None)
    assert "proposal" in other.receive(one.mail, status=None)
    other.receive(one.mail, "--accept")
    other.send()
    assert other.report.verdict == "legal"
    write(house(100, 120).archive(), "other/bda")
    assert other.report.verdict == "unchecked"
    assert "not drawn as the one that this game began with" in other.report.findings[0].message
