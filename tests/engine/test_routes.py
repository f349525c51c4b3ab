"""A destination, a path and the list of moves agree."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import formation, hedge_log, river_scenario
from tests.support.positions import LETTERED, NUMBERED, hedge_maps, some_hexsides, start_game
from verifier.engine.routes import reachable
from verifier.hexes.coordinates import neighbours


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
@pytest.mark.slow
def test_a_destination_is_legal_exactly_when_some_path_to_it_is(scenario):
    rules, game = start_game(scenario)
    origin = game.position.units["F1"].hex

    def legal(**route):
        return not rules.entry_types["move"].judged(game, {"units": "F1", **route}).faults

    # Every part of a legal path is legal, so growing only legal ones finds them all.
    paths, ends = [[origin]], set()
    for path in paths:
        for place in neighbours(path[-1]):
            if place in game.names and legal(path=[game.names[each] for each in (*path, place)]):
                paths.append([*path, place])
                ends.add(place)
    elsewhere = set(game.names) - {origin}
    assert {place for place in elsewhere if legal(to=game.names[place])} == ends - {origin}
    move = rules.entry_types["move"].read({"units": "F1", "to": ""})
    assert set(reachable(rules.move_rules(game, move))) == ends - {origin}
