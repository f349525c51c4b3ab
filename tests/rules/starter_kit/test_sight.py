"""What holds for every line of sight."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.drawn_boards import BRUSH, GRAIN, ORCHARD, ROAD, STONE, WOODS, Sketch, layout
from tests.support.games import hedge_log
from tests.support.positions import LETTERED, hedge_maps, some_hexes, start_game
from verifier.hexes.coordinates import neighbours
from verifier.hexes.grid import Grid, lettered_hexes
from verifier.loading.game_file import load_file
from verifier.rules.starter_kit.sight import by_hexes

SKETCH_GRID = Grid(lettered_hexes(Sketch.columns, Sketch.rows))


@settings(max_examples=40)
@given(hedge_maps)
def test_sight_is_reciprocal(hexmap):
    rules, game = start_game(hedge_log()["scenario"] | {"map": hexmap, "units": []})
    for one in game.names:
        for other in game.names:
            there, back = rules.view(game, one, other), rules.view(game, other, one)
            assert (there.range, there.blocked) == (back.range, back.blocked)


@settings(max_examples=25)
@given(hedge_maps, some_hexes(LETTERED, 2), st.booleans())
def test_the_quick_look_round_sees_what_the_full_line_does(hexmap, smoke, is_thick):
    terrain = {"orchard": list(LETTERED.hexes)} if is_thick else hexmap["terrain"]
    wide = hexmap | {"grid": hexmap["grid"] | {"columns": 9}, "terrain": terrain}
    _, game = start_game(hedge_log()["scenario"] | {"map": wide, "units": []})
    game.smoke.update({game.grid.hexes[name]: 2 for name in smoke})
    for one in game.names:
        assert game.seen(one, set(game.names)) == {
            each for each in game.names if game.sight(one, each).is_clear
        }


def random_sketch(dice):
    sketch, names = Sketch(), Sketch.names()
    sketch.hill(*dice.sample(names, 4)).hill(dice.choice(names), radius=40)
    sketch.fill(ORCHARD, *dice.sample(names, 4)).strip(ROAD, *dice.sample(names, 2))
    for code in (WOODS, WOODS, STONE, STONE, GRAIN, GRAIN, BRUSH):
        sketch.blob(code, *dice.sample(names, 2), radius=dice.randint(10, 34))
    touching = [
        f"{SKETCH_GRID.names[one]}-{SKETCH_GRID.names[other]}"
        for one in SKETCH_GRID.names
        for other in neighbours(one)
        if one < other in SKETCH_GRID.names
    ]
    return sketch.hedge(*dice.sample(touching, 8))


@pytest.mark.parametrize("seed", range(4))
def test_and_so_it_does_on_a_drawn_board(write, seed):
    dice = random.Random(seed)
    write(random_sketch(dice).archive(), "bda")
    file = load_file(str(write(hedge_log()["scenario"] | {"map": layout("a"), "units": []})))
    quick, thorough = (file.rules.start(file.scenario, []) for _ in range(2))
    hexes = sorted(quick.names)
    smoke = dict.fromkeys(dice.sample(hexes, seed), 2)
    quick.smoke.update(smoke)
    thorough.smoke.update(smoke)
    clear = 0
    for one in hexes:
        expected = {each for each in hexes if thorough.sight(one, each).is_clear}
        assert quick.seen(one, set(hexes)) == expected, quick.names[one]
        clear += len(expected)
    assert 0.2 < clear / len(hexes) ** 2 < 0.8


@pytest.mark.parametrize("seed", range(4))
def test_and_so_it_does_among_hills_and_vehicles(seed):
    dice = random.Random(seed)
    names = [name for name, _ in lettered_hexes(11, 4)]
    dice.shuffle(names)
    hexmap = {
        "version": 1,
        "grid": {"numbering": "asl", "columns": 11, "rows": 4},
        "terrain": {"woods": names[:3], "orchard": names[3:12], "grain": names[12:28]},
        "levels": {"1": dice.sample(names, 2 * seed + 1)},
    }
    units = [
        {"id": f"T{number}", "side": "american", "counter": "fully-tracked", "mp": 12, "hex": name}
        for number, name in enumerate(names[28:40])
    ]
    _, game = start_game(hedge_log()["scenario"] | {"map": hexmap, "units": units})
    for one in game.names:
        assert game.seen(one, set(game.names)) == {
            each for each in game.names if game.sight(one, each).is_clear
        }


def test_a_line_is_traced_once_however_the_smoke_comes_and_goes(monkeypatch):
    traced, trace = [], by_hexes.line_between
    monkeypatch.setattr(by_hexes, "line_between", lambda *ends: traced.append(ends) or trace(*ends))
    _, game = start_game(hedge_log()["scenario"])
    viewer, orchard, target = (game.grid.hexes[name] for name in ("C4", "C5", "C7"))
    assert game.sight(viewer, target).hindrance == 1
    game.smoke[orchard] = 2
    assert game.sight(viewer, target).hindrance == 3
    game.smoke.clear()
    assert game.sight(viewer, target).hindrance == 1
    assert len(traced) == 1
