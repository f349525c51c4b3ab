"""What each tool does to a map's file."""

from xml.etree import ElementTree

import pytest

import verifier
from tests.support.drawn_boards import Sketch, layout
from tests.support.map_editor import LETTERED, NUMBERED, Editing, map_of, stored

RIVER = ["0401-0501", "0401-0502", "0402-0502"]


def test_the_palette_is_that_of_the_game_that_the_map_is_for(client):
    def uses(hexmap, path):
        return {item["kind"]: item["use"] for item in Editing(client, hexmap, path).view["palette"]}

    assert uses(map_of(), "a.json") == dict.fromkeys(["city", "fortress"], "terrain") | {
        "river": "along",
        "bridge": "span",
        "border": "along",
        "supply-boundary": "along",
    }
    others = [map_of(LETTERED), map_of(terrain={"woods": []}), map_of(**{"x-rules": "aslsk"})]
    for number, hexmap in enumerate(others):
        assert uses(hexmap, f"{number}.json").items() >= {"road": "across", "1": "level"}.items()


def test_a_hex_has_one_terrain_and_its_level_apart(client):
    editing = Editing(client, map_of(LETTERED, terrain={"woods": ["a1", "C3"], "grain": ["B2"]}))
    editing.edit("paint-level", kind="1", hexes=["B2", "A1"])
    editing.edit("paint-terrain", kind="woods", hexes=["B2", "A1"])
    editing.edit("paint-terrain", kind=None, hexes=["C3"])
    assert editing.saved() == map_of(LETTERED, terrain={"woods": ["a1", "B2"]}, levels={"1": ["A1", "B2"]})


def test_an_area_in_words_stays_in_words_while_it_can(client):
    editing = Editing(client, map_of(terrain={"city": ["row 1"]}))
    editing.edit("paint-terrain", kind="city", hexes=["0101", "0102"])
    editing.edit("paint-terrain", kind=None, hexes=["0301"])
    editing.edit("paint-terrain", kind="fortress", hexes=["0501"])
    assert editing.saved()["terrain"] == {"city": ["row 1 except 0301, 0501", "0102"], "fortress": ["0501"]}

    editing = Editing(client, map_of(terrain={"city": ["columns 1 to 4"]}), "b.json")
    editing.edit("paint-terrain", kind=None, hexes=[f"0{x}0{y}" for x in range(1, 5) for y in range(2, 7)])
    assert editing.saved()["terrain"] == {"city": ["0101", "0201", "0301", "0401"]}


def test_a_hexside_is_known_in_either_order(client):
    editing = Editing(client, map_of(hexsides={"river": ["0501-0401", "0502-0402"]}))
    editing.edit("draw-line", kind="river", hexsides=["0401-0501", "0502-0401"])
    editing.edit("erase-lines", lines={"river": ["0402-0502"]})
    assert editing.saved()["hexsides"] == {"river": ["0501-0401", "0401-0502"]}


@pytest.mark.parametrize(
    ("river", "erased", "left"),
    [
        (RIVER, {"bridge": RIVER[1:2]}, {"river": RIVER}),
        (RIVER[::2], {"bridge": RIVER[1:2]}, {"river": RIVER}),  # the bridge was the river there
        ([], {"bridge": RIVER[1:2]}, {"river": []}),
        (RIVER, {"river": RIVER[1:2]}, {"river": RIVER[::2]}),
        (RIVER[::2], {"river": RIVER[::2], "bridge": RIVER[1:2]}, None),
    ],
)
def test_a_bridge_goes_with_its_river_and_leaves_no_gap(client, river, erased, left):
    editing = Editing(client, map_of(hexsides={"river": river, "bridge": RIVER[1:2]}))
    editing.edit("erase-lines", lines=erased)
    assert editing.saved().get("hexsides") == left


def test_grouping_one_building_leaves_the_others_as_they_were(client):
    terrain = {"stone-building": ["A1", "A2", "A3", "A4"], "wooden-building": ["E1", "E2"]}
    editing = Editing(client, map_of(LETTERED, terrain=terrain))
    editing.edit("group-building", hexes=["A1", "A2", "B2"])
    assert editing.saved()["buildings"] == [["A3", "A4"], ["E1", "E2"], ["A1", "A2"]]
    editing.edit("group-building", hexes=["E1"])
    editing.edit("paint-terrain", kind="woods", hexes=["A4"])
    assert editing.saved()["buildings"] == [["A1", "A2"]]
    assert "no building" in editing.refusal("group-building", hexes=["C3"])


def test_a_place_is_named_renamed_and_unnamed(client):
    editing = Editing(client, map_of(LETTERED, **{"x-places": {"c3": "Mill"}}))
    editing.edit("name-place", place="C3", name=" The  mill ")
    assert (editing.saved()["x-places"], editing.view["places"]) == ({"c3": "The mill"}, {"C3": "The mill"})
    editing.edit("name-place", place="C3", name="")
    assert editing.saved() == map_of(LETTERED)


def test_an_omitted_hex_comes_back_with_its_terrain(client):
    editing = Editing(client, map_of(terrain={"city": ["0101", "0202"]}, omit=["city"]))
    editing.edit("omit-hexes", hexes=["0806"], is_omitted=True)
    editing.edit("omit-hexes", hexes=["0202"], is_omitted=False)
    assert editing.view["hexes"]["omitted"] == ["0101", "0806"]
    assert editing.saved() == map_of(terrain={"city": ["0101", "0202"]}, omit=["city except 0202", "0806"])
    assert "at least one" in editing.refusal(
        "omit-hexes", hexes=list(editing.view["hexes"]["centres"]), is_omitted=True
    )


def test_a_smaller_grid_loses_only_what_lay_beyond_it(client):
    keys = {
        "omit": ["0106", "0801"],
        "terrain": {"city": ["0101", "0505", "0201 to 0206"], "fortress": ["east edge"]},
        "hexsides": {"river": RIVER, "border": ["0101-0102"]},
        "x-places": {"0101": "Here", "0505": "There"},
    }
    editing = Editing(client, map_of(**keys))
    # 0505, 0204 to 0206, the six of the edge, three hexsides and a name.
    assert (
        editing.edit("set-grid", numbering="ccrr", columns=4, rows=3, low_columns="even")[:9] == "14 things"
    )
    assert editing.saved() == map_of(
        {**NUMBERED, "columns": 4, "rows": 3},
        terrain={"city": ["0101", "0201", "0202", "0203"]},
        hexsides={"border": ["0101-0102"]},
        **{"x-places": {"0101": "Here"}},
    )
    assert verifier.check(editing.path).findings == ()


def test_a_larger_grid_moves_nothing(client):
    editing = Editing(client, map_of({**NUMBERED, "rows": 2}, terrain={"city": ["south edge in column 1"]}))
    assert editing.edit("set-grid", numbering="ccrr", columns=8, rows=6, low_columns="even") is None
    assert editing.saved() == map_of(terrain={"city": ["0102"]})


def test_hexes_are_named_anew_only_on_an_empty_map(client):
    editing = Editing(client, map_of({**NUMBERED, "low_columns": "odd"}))
    editing.edit("set-grid", **LETTERED, low_columns="odd")
    assert editing.saved() == map_of(LETTERED)
    editing.edit("paint-terrain", kind="woods", hexes=["A1"])
    assert "once something is drawn" in editing.refusal("set-grid", **NUMBERED, low_columns="even")
    assert "at most 52" in editing.refusal("set-grid", **LETTERED | {"columns": 53}, low_columns="even")


def test_a_map_of_boards_takes_names_and_omissions_and_no_terrain(client):
    stored("bdp", Sketch().archive())
    editing = Editing(client, layout("p"))
    assert "image" in [ElementTree.fromstring(part).tag for part in editing.view["terrain"]]
    assert "their own terrain" in editing.refusal("paint-terrain", kind="woods", hexes=["A1"])
    editing.edit("name-place", place="B2", name="Mill")
    editing.edit("omit-hexes", hexes=["A1"], is_omitted=True)
    assert editing.saved() == layout("p", omit=["A1"], **{"x-places": {"B2": "Mill"}})
    assert verifier.check(editing.path).findings == ()
