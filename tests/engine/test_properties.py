import json
import os
import random
import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

import verifier
from tests.support.games import formation, hedge_log, river_log, river_scenario
from tests.support.paths import ROOT
from tests.support.strategies import damaged, json_values
from verifier.engine.replay import Replay
from verifier.engine.routes import reachable
from verifier.engine.scenario import build_scenario
from verifier.hexes.coordinates import distance, neighbours
from verifier.hexes.grid import Grid, lettered_hexes, numbered_hexes
from verifier.maps.hexmap import build_map
from verifier.rules import find_rule_set

LETTERED, NUMBERED = Grid(lettered_hexes(6, 5)), Grid(numbered_hexes(5, 5, "even"))


def some_hexes(grid, most):
    return st.lists(st.sampled_from(list(grid.hexes)), max_size=most, unique=True)


def some_hexsides(grid, most):
    touching = [(one, other) for one in grid.names for other in neighbours(one) if one < other in grid.names]
    return st.lists(st.sampled_from(list(map(grid.hexside_name, touching))), max_size=most, unique=True)


hedge_maps = st.fixed_dictionaries(
    {
        "grid": st.just({"numbering": "asl", "columns": 6, "rows": 5}),
        "terrain": st.fixed_dictionaries(
            {kind: some_hexes(LETTERED, 3) for kind in ("woods", "orchard", "grain", "stone-building")}
        ),
        "hexsides": st.fixed_dictionaries(
            {"hedge": some_hexsides(LETTERED, 25), "road": some_hexsides(LETTERED, 25)}
        ),
        "levels": st.fixed_dictionaries({"1": some_hexes(LETTERED, 4)}),
    }
)


def start(scenario):
    rules = find_rule_set(scenario["rules"])
    return rules, rules.start(build_scenario(scenario, build_map(scenario["map"], []), rules.phases, []), [])


@given(st.lists(st.sampled_from(list(LETTERED.names)), min_size=3, max_size=3))
def test_no_detour_is_shorter(hexes):
    one, other, via = hexes
    assert distance(one, other) == distance(other, one) <= distance(one, via) + distance(via, other)


@settings(max_examples=40)
@given(hedge_maps)
def test_sight_is_reciprocal(hexmap):
    rules, game = start(hedge_log()["scenario"] | {"map": hexmap, "units": []})
    for one in game.names:
        for other in game.names:
            there, back = rules.view(game, one, other), rules.view(game, other, one)
            assert (there.range, there.blocked) == (back.range, back.blocked)


@st.composite
def river_positions(draw):
    places = draw(st.lists(st.sampled_from(list(NUMBERED.hexes)), min_size=2, max_size=4, unique=True))
    mover = formation("F1", places[0], type=draw(st.sampled_from(["infantry", "cavalry"])), movement=4)
    zones = st.sampled_from(["total", "partial", "none"])
    enemies = [formation(f"R{place}", place, zoc=draw(zones)) for place in places[1:]]
    hexsides = {"river": draw(some_hexsides(NUMBERED, 20)), "bridge": draw(some_hexsides(NUMBERED, 5))}
    hexmap = {"grid": {"numbering": "ccrr", "columns": 5, "rows": 5}, "hexsides": hexsides}
    return river_scenario(map=hexmap, units=[mover, *enemies])


@st.composite
def hedge_positions(draw):
    here, there = draw(st.lists(st.sampled_from(list(LETTERED.hexes)), min_size=2, max_size=2, unique=True))
    units = [
        {"id": "F1", "side": "american", "counter": draw(st.sampled_from(["6-6-6", "5-3-6"])), "hex": here},
        {"id": "G", "side": "german", "counter": "4-6-7", "hex": there},
    ]
    return hedge_log()["scenario"] | {"map": draw(hedge_maps), "units": units}


@settings(max_examples=60)
@given(river_positions() | hedge_positions())
def test_a_destination_is_legal_exactly_when_some_path_to_it_is(scenario):
    rules, game = start(scenario)
    read, judge = rules.entry_types["move"]
    origin = game.position.units["F1"].hex

    def legal(**route):
        return not judge(game, read({"units": "F1", **route})).faults

    # Every part of a legal path is legal, so growing only legal ones finds them all.
    paths, ends = [[origin]], set()
    for path in paths:
        for place in neighbours(path[-1]):
            if place in game.names and legal(path=[game.names[each] for each in (*path, place)]):
                paths.append([*path, place])
                ends.add(place)
    elsewhere = set(game.names) - {origin}
    assert {place for place in elsewhere if legal(to=game.names[place])} == ends - {origin}
    assert set(reachable(rules.move_rules(game, read({"units": "F1", "to": ""})))) == ends - {origin}


def test_a_report_does_not_depend_on_the_hash_seed():
    command = [
        sys.executable,
        "-m",
        "verifier",
        "check",
        "--format=json",
        ROOT / "samples",
    ]
    outputs = {
        subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed}).stdout
        for seed in ("1", "2", "3")
    }
    (output,) = outputs
    assert any(file["findings"] for file in json.loads(output)["files"])


@settings(max_examples=400)
@given(value=json_values | damaged(river_log()) | damaged(hedge_log()))
def test_no_json_value_crashes_the_reader(write, value):
    report = verifier.check(write(json.dumps(value)))
    assert (report.verdict == "legal") == all(finding.severity != "error" for finding in report.findings)


@given(cut=st.integers(0, 500), junk=st.binary(max_size=4))
def test_no_bytes_crash_the_reader(write, cut, junk):
    clean = json.dumps(river_log()).encode()
    report = verifier.check(write(clean[:cut] + junk + clean[cut + 1 :]))
    assert report.verdict == "illegal" or (report.verdict == "unchecked" and report.findings)


@settings(max_examples=40)
@given(name=st.sampled_from(["berezina", "hedgerows"]), dice=st.integers().map(random.Random))
def test_entries_in_any_order_get_each_code_at_most_once(name, dice):
    samples = ROOT / "samples"
    scenario, hexmap, log = (
        json.loads((samples / f"{name}.{kind}.json").read_text("utf-8"))
        for kind in ("scenario", "map", "clean")
    )
    rules, game = start(scenario | {"map": hexmap})
    entries = [
        dice.choice(log["entries"]) if dice.random() < 0.2 else entry
        for entry in log["entries"]
        if dice.random() < 0.9
    ]
    replay = Replay(rules, game)
    for number, entry in enumerate(entries, 1):
        if verdict := replay.play(number, entry, []):
            codes = [fault.rule.code for fault in verdict.faults]
            assert len(set(codes)) == len(codes)


@settings(max_examples=25)
@given(hedge_maps, some_hexes(LETTERED, 2), st.booleans())
def test_the_quick_look_round_sees_what_the_full_line_does(hexmap, smoke, is_thick):
    terrain = {"orchard": list(LETTERED.hexes)} if is_thick else hexmap["terrain"]
    wide = hexmap | {"grid": hexmap["grid"] | {"columns": 9}, "terrain": terrain}
    _, game = start(hedge_log()["scenario"] | {"map": wide, "units": []})
    game.smoke.update({game.grid.hexes[name]: 2 for name in smoke})
    for one in game.names:
        assert game.seen(one, set(game.names)) == {
            each for each in game.names if game.sight(one, each).is_clear
        }
