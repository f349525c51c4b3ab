"""What holds for every line of sight."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import hedge_log
from tests.support.positions import LETTERED, hedge_maps, some_hexes, start_game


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
