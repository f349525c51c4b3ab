"""Modules whose hexes are numbered on the slant, or not at all."""

import json

import pytest

from tests.support.vassal_games import at_grips, start
from tests.support.vlogs import Game, hex_grid, module, tag

BARE = tag("HexGrid", dx=60, dy=70, x0=40, y0=35)
WHOLE_BOARD = "0,0;740,0;740,735;0,735"


def oblique(stagger):
    return hex_grid(kind="ObliqueHexGridNumbering", stagger=stagger)


def zones(*children):
    return tag("ZonedGrid", *children)


# The hexes that plain numbering calls 0303, 0403 and 0504. Each second column slants a row up or down.
GRIDS = {
    "slanting one way": (oblique("true"), ["0304", "0405", "0506"]),
    "slanting the other": (oblique("false"), ["0303", "0403", "0503"]),
    "a module's own class": (
        oblique("true").replace("VASSAL.build.module.Oblique", "own.Oblique"),
        ["0303", "0403", "0504"],
    ),
    "no numbers": (BARE, ["0303", "0403", "0504"]),
    "no numbers, and a far origin": (
        tag("HexGrid", dx=60, dy=70, x0=280, y0=-105),
        ["0303", "0403", "0504"],
    ),
    "no numbers, in a named zone": (
        zones(tag("Zone", BARE, name="Map", path=WHOLE_BOARD)),
        ["0303", "0403", "0504"],
    ),
}


@pytest.mark.parametrize(("grid", "names"), GRIDS.values(), ids=GRIDS)
def test_such_a_game_is_named_drafted_audited_and_checked(run, tmp_path, grid, names):
    given = ["--module", module(tmp_path / "m.vmod", grid)]
    game = start()
    save = game.save(tmp_path / "setup.vsav")
    log = at_grips(game).save(tmp_path / "logs/1.vlog")
    moves = json.loads(run("import", "--events", log, *given).stdout)["moves"]
    assert [moves[0]["from"], *(move["to"] for move in moves)] == names

    assert run("draft", save, *given, "-o", tmp_path / "s.json").exit_code == 0
    drafted = ["--scenario", tmp_path / "s.json"]
    drafted += [each for path in tmp_path.glob("s.mapping.json") for each in ("--mapping", path)]
    assert "error[" not in run("check", log, *given, *drafted).output
    onward = at_grips(start()).drag("B1", "0505").save(tmp_path / "onward.vlog")
    assert "error[zoc-stop]" in run("check", onward, *given, *drafted).output

    game.drag("B1", "0101").begin().drag("B2", "0305").save(tmp_path / "logs/2.vlog")
    assert f"but was in {names[2]} at the end" in run("audit", tmp_path / "logs", *given).output


def test_a_box_over_an_unnumbered_grid_is_no_hex(run, tmp_path):
    box = tag("Zone", name="Dead", path="0,0;100,0;100,100;0,100", useParentGrid="true")
    log = Game(("B1", "0303")).drag("B1", "0101").save(tmp_path / "a.vlog")
    result = run("import", "--events", log, "--module", module(tmp_path / "m.vmod", zones(box, BARE)))
    assert json.loads(result.stdout)["moves"] == [{"piece": "B1", "from": "0303", "to": "Dead"}]
