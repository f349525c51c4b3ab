"""What the replay gives the page to draw. Expected places and costs are worked out from the rule sheets."""

from xml.etree import ElementTree

import pytest

import verifier
from tests.support.cases import GAMES
from tests.support.games import formation, hedge_log, hedge_map, river_log, river_scenario
from tests.support.mail_players import firefight, start
from verifier.engine.evidence import Mark, Ray, Track
from verifier.judging.frames import FrameRecorder
from verifier.judging.judge import judge
from verifier.loading.game_file import load_file
from verifier.output.pictures.artwork import artwork_for
from verifier.output.pictures.counters import Counters
from verifier.output.pictures.geometry import box_round
from verifier.output.pictures.overlays import Overlays


def frames_of(file):
    recorder = FrameRecorder()
    return recorder.frames(judge(file, None, [recorder]))


@pytest.fixture
def shown(write):
    """The evidence of a log's last entry, by kind, with hexes by name."""

    def evidence(log):
        file = load_file(str(write(log)))
        names, found = file.map.grid.names, {}
        for each in frames_of(file)[-1].overlays:
            if isinstance(each, Track):
                legs = [f"{names[leg.hex]} {leg.label}{'!' * leg.is_faulty}".strip() for leg in each.legs]
                found["track"] = [names.get(each.start), *legs]
            elif isinstance(each, Ray):
                found.setdefault(each.kind, []).append(f"{names[each.start]}>{names[each.end]}")
            else:
                places = each.place if isinstance(each.place, tuple) else [each.place]
                found.setdefault(each.kind, {})["-".join(names[place] for place in places)] = each.label
        return found

    return evidence


def move(units, **way):
    return {"type": "move", "units": units, **way}


@pytest.mark.parametrize(
    ("entry", "track"),
    [
        (move("F1", path=["0303", "0403"]), ["0203", "0303 1", "0403 2"]),
        (
            move("F2", path=["0102", "0103", "0104", "0105"]),
            ["0101", "0102 1", "0103 2", "0104 3", "0105 4!"],
        ),
        (move("F1", path=["0303", "0403", "0504"]), ["0203", "0303 1", "0403 2", "0504 4!"]),  # a ford
        (move("F1", path=["0303", "0402", "0401"]), ["0203", "0303 1", "0402 2", "0401 3!"]),  # a zone
        (move("F2", to="0103"), ["0101", "0102 1", "0103 2"]),
        (move("F2", to="0106"), ["0101", "0102 1", "0103 2", "0104 3", "0105 4!", "0106 5"]),
        (move("F2", path=["0102", "0105"]), ["0101", "0102 1", "0105 ?!"]),
    ],
)
def test_a_move_shows_its_running_cost_and_its_first_illegal_step(shown, entry, track):
    assert shown(river_log(entry))["track"] == track


def test_a_move_that_is_carried_on_counts_from_what_was_spent(shown):
    log = river_log(move("F2", path=["0102", "0103"]), move("F2", path=["0104", "0105"]))
    assert shown(log)["track"] == ["0103", "0104 3", "0105 4!"]


def test_the_costs_are_those_of_the_unit_that_falls_short(shown):
    units = [formation("F1", "0101", movement=6), formation("F2", "0101", movement=1)]
    log = river_log(move(["F1", "F2"], path=["0102", "0103"]), scenario=river_scenario(units=units))
    assert shown(log)["track"] == ["0101", "0102 1", "0103 2!"]


@pytest.mark.parametrize("zone", ["total", "partial"])
def test_a_zone_crosses_a_bridge_but_no_ford(shown, zone):
    units = [formation("F1", "0203"), formation("R1", "0503", zoc=zone)]
    found = shown(river_log(move("F1", path=["0303"]), scenario=river_scenario(units=units)))
    assert set(found[f"{zone}-zone"]) == {"0402", "0502", "0504", "0602", "0603"}
    assert len(found) == 2


def test_a_river_attack_shows_the_hexside_and_the_sum(shown):
    assert shown(river_log()) == {
        "attack": ["0403>0503"],
        "crossing": {"0403-0503": ""},
        "sum": {"0503": "6 against 2 doubled to 4 is 150%\nthe river needs 7 (160%)"},
    }


def test_a_late_roll_shows_its_attack(shown):
    log = river_log()
    log["entries"].append({"type": "roll", "dice": [3]})
    assert shown(log)["attack"] == ["0403>0503"]


def test_an_unpaid_retreat_is_pointed_at(shown):
    log = river_log()
    log["entries"][2] |= {"dice": [1], "claims": {"result": "Dr"}}
    log["entries"].append({"type": "phase", "phase": "movement"})
    assert shown(log) == {"fault": {"0503": ""}}


def test_an_entry_that_cannot_be_played_shows_what_it_names(shown):
    log = river_log({"type": "attack", "units": "F1", "target": "0204"})
    assert shown(log) == {"subject": {"0203": ""}, "fault": {"0204": ""}}


def shot(shown, firer, target):
    scenario = firefight(
        f"A 6-6-6 {firer}", f"G 4-6-7 {target}", start={"phase": "prep-fire"}, map=hedge_map()
    )
    entries = [{"type": "fire", "units": "A", "target": target}]
    found = shown({"version": 1, "scenario": scenario, "entries": entries})
    assert found.pop("subject") == {target: ""}
    return found


def test_fire_shows_its_line_and_what_is_in_it(shown):
    assert shot(shown, "C6", "C4") == {"clear": ["C6>C4"], "hindrance": {"C5": "+1"}}
    assert shot(shown, "G1", "G3") == {"blocked": ["G1>G3"], "obstacle": {"G2": ""}}
    assert shot(shown, "C4", "C1") == {"blocked": ["C4>C1"], "obstacle": {"C2-C3": ""}}
    assert shot(shown, "C4", "C2") == {"clear": ["C4>C2"], "hold": {"C2-C3": ""}}


def test_a_hedge_shows_who_holds_it_and_since_when(shown):
    assert shown(hedge_log()) == {"hold": {"C2-C3": "american has the advantage,\nsince entry 1"}}


def test_the_holder_of_a_manned_hedge_is_marked_throughout(write):
    frames = frames_of(load_file(str(write(hedge_log()))))
    holders = [[mark.side for mark in frame.markers if isinstance(mark, Mark)] for frame in frames]
    assert holders == [[], ["american"], ["american"]]


@pytest.mark.usefixtures("seeded_mail")
def test_an_interrupted_move_is_shown_in_the_order_of_play(tmp_path):
    american, german = start(tmp_path, firefight())
    american.post(german, "A C5 C4 C3")
    number = next(n for n, each in enumerate(german.value["entries"], 1) if each["type"] == "move")
    german.play(f"G fires at C4 during {number} roll 6,6")
    frames = frames_of(load_file(str(german.log)))
    fire = len(german.value["entries"])
    assert [frame.entry for frame in frames] == [*range(number + 1), fire, number, *range(number + 1, fire)]


def test_an_entry_that_was_taken_back_changes_nothing(write):
    log = river_log(move("F2", path=["0102"]), {"type": "take-back", "entries": [1]})
    frames = frames_of(load_file(str(write(log))))
    assert [(frame.entry, len(frame.changes)) for frame in frames] == [(0, 3), (1, 0), (2, 0)]
    assert frames[1].workings == ["it is not played: entry 2 took it back"]


@pytest.mark.parametrize("part", range(4))
@pytest.mark.slow
def test_every_breach_is_shown_whole_and_ends_where_the_check_does(write, part):
    breaches = [game for game in GAMES if game[2]["findings"]]
    for name, scenario, case in breaches[part::4]:
        path = write({"version": 1, "scenario": scenario, "entries": case["entries"]})
        if (report := verifier.check(path)).verdict == "unchecked":
            continue
        file = load_file(str(path))
        frames, names = frames_of(file), file.map.grid.names
        assert {frame.entry for frame in frames} == set(range(report.entries + 1)), name
        last = {new.id: [names.get(new.hex), new.status] for frame in frames for _, new in frame.changes}
        assert last == {
            key: [unit["hex"], unit["status"]] for key, unit in report.position["units"].items()
        }, name
        overlays = Overlays(Counters(scenario["sides"], artwork_for(None)), box_round(names), ())
        for frame in frames:
            under, over, _ = overlays.layers([*frame.overlays, *frame.markers])
            ElementTree.fromstring(f"<g>{under}{over}</g>")
