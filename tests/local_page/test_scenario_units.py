"""Placing and changing a scenario's units, and the areas in which they start."""

import pytest

from tests.support.drawn_boards import Sketch
from tests.support.local_page import PageClient
from tests.support.scenario_editor import OpenScenario, scenario_1812, scenario_kit, words_in
from verifier.rules.starter_kit.units.counters import NATIONS
from verifier.rules.starter_kit.units.printed import counters_of

FOOT = {"type": "infantry", "strength": "6", "movement": "4"}


def german(name, counter, **more):
    return {"id": name, "side": "german", "counter": counter, **more}


@pytest.fixture
def gun_team(client):
    units = [
        german("CREW", "2-2-8", hex="E3"),
        german("PAK", "at-75l", carried_by="crew", facing="F2-F3", note="dug in"),
        german("S", "4-6-7", hex="A1"),
    ]
    taken = {"side": "american", "any": [{"taken": {"units": ["pak", "S"]}}, {"taken": {"units": "PAK"}}]}
    return OpenScenario(
        client, scenario_kit(units=units, victory={"conditions": [taken]}, options={"never_cower": ["CREW"]})
    )


def test_typed_values_become_a_unit_with_an_id_of_its_own(client):
    edited = OpenScenario(client, scenario_1812())
    first = edited.place("french", "0203", **FOOT, bonus="")
    assert first == {
        "id": "FI1",
        "side": "french",
        "type": "infantry",
        "strength": 6,
        "movement": 4,
        "hex": "0203",
    }
    assert edited.place("french", "0203", **FOOT)["id"] == "FI2"
    assert edited.place("russian", "0505", type="cavalry", movement="6")["id"] == "RC1"


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"values": {"type": "infantry"}}, "a unit needs its movement"),
        ({"values": FOOT | {"strength": "-1"}}, "Strength must be"),
        ({"values": FOOT | {"speed": "1"}}, "no longer in the scenario"),
        ({"side": "prussian"}, "no longer in the scenario"),
        ({"where": {"hex": "0909"}}, "no such place"),
        ({"where": {"with": 3}}, "no longer in the scenario"),
    ],
)
def test_a_unit_that_could_not_be_is_refused(client, changes, said):
    arguments = {"side": "french", "values": FOOT, "where": {"hex": "0203"}} | changes
    assert said in OpenScenario(client, scenario_1812()).refusal("place-unit", **arguments)


def test_an_id_is_never_the_name_of_a_hex(client):
    wide = {"version": 1, "grid": {"numbering": "asl", "columns": 27, "rows": 2}}
    edited = OpenScenario(client, scenario_kit(map=wide, sides=["aachen", "german"]))
    assert edited.place("aachen", "C1", counter="4-6-7", nationality="german")["id"] == "AA3"


def test_a_weapon_goes_to_the_likeliest_holder_in_its_hex(client):
    edited = OpenScenario(client, scenario_kit())
    leader, squad, crew = (
        edited.place("german", "E3", counter=each)["id"] for each in ("8-1", "4-6-7", "2-2-8")
    )
    gun = edited.place("german", "E3", counter="at-75l", facing="west")
    assert (gun["carried_by"], gun["facing"], "hex" in gun) == (crew, "west", False)
    light = edited.place("german", "E3", counter="lmg", facing="west")
    assert (light["carried_by"], "facing" in light) == (squad, False)
    assert edited.place("german", "A1", counter="lmg")["hex"] == "A1"
    assert edited.place("american", "E3", counter="lmg")["hex"] == "E3"
    edited.edit("hand-over", index=4, text=leader)
    assert edited.units[4]["carried_by"] == leader
    edited.edit("hand-over", index=4, text="")
    assert edited.units[4] == german(light["id"], "lmg", hex="E3")


def test_a_move_takes_along_what_is_held_and_keeps_its_facing(gun_team):
    """F2 and F3 lie to the east of E3."""
    gun_team.edit("move-units", indexes=[0], where={"hex": "B5"})
    assert gun_team.units[:2] == [
        german("CREW", "2-2-8", hex="B5"),
        german("PAK", "at-75l", carried_by="crew", facing="east", note="dug in"),
    ]
    gun_team.edit("move-units", indexes=[1], where={"hex": "A1"})
    assert gun_team.units[1]["carried_by"] == "S"


def test_a_copy_has_its_own_ids_and_its_own_weapons(gun_team):
    assert gun_team.edit("copy-units", indexes=[0], where={"hex": "B5"}) == [3, 4]
    assert gun_team.units[3:] == [
        german("CREW1", "2-2-8", hex="B5"),
        german("PAK1", "at-75l", carried_by="CREW1", facing="east", note="dug in"),
    ]


def test_whatever_names_a_unit_follows_its_new_id(gun_team):
    gun_team.edit("rename-unit", index=0, text=" Meyer ")
    gun_team.edit("rename-unit", index=1, text="Gun")
    assert (gun_team.units[1]["carried_by"], gun_team.value["options"]["never_cower"]) == ("Meyer", ["Meyer"])
    assert gun_team.value["victory"]["conditions"][0]["any"] == [
        {"taken": {"units": ["Gun", "S"]}},
        {"taken": {"units": "Gun"}},
    ]
    assert "already called meyer" in gun_team.refusal("rename-unit", index=2, text="meyer")
    assert "needs a name" in gun_team.refusal("rename-unit", index=2, text=" ")


def test_a_removal_never_widens_a_condition_to_all_units(gun_team):
    gun_team.edit("remove-units", indexes=[0])
    assert gun_team.units == [german("S", "4-6-7", hex="A1")]
    assert gun_team.value["options"]["never_cower"] == []
    assert gun_team.value["victory"]["conditions"][0]["any"] == [
        {"taken": {"units": ["S"]}},
        {"taken": {"units": "PAK"}},
    ]
    assert "unknown-unit" in gun_team.codes


def test_a_form_has_only_the_fields_that_its_unit_takes(gun_team):
    crew, gun = (words_in(gun_team.form(index)) for index in (0, 1))
    assert [word in crew for word in ("ELR", "Never cowers", "Facing", "Held by")] == [
        True,
        True,
        False,
        False,
    ]
    assert [word in gun for word in ("ELR", "Turret", "Facing", "Held by")] == [False, False, True, True]
    assert "75L AT PaK 40 in E3" in gun
    assert gun_team.form(9) == ""


@pytest.mark.parametrize("nation", NATIONS)
def test_every_printed_counter_is_on_offer(client, nation):
    markup = OpenScenario(client, scenario_kit(sides=["partisan", "enemy"])).adding(nationality=nation)
    assert [
        name for name in counters_of(nation) if f"&#34;counter&#34;: &#34;{name}&#34;" not in markup
    ] == []


def test_a_scenarios_own_counter_is_on_offer(client):
    own = {"Old-MG": {"kind": "machine-gun", "firepower": 2, "range": 6}, "odd": {"like": "nothing"}}
    assert "OLD-MG machine gun" in OpenScenario(client, scenario_kit(counters=own)).adding()


def test_units_that_start_alike_share_a_place_in_the_tray(client):
    edited = OpenScenario(client, scenario_kit())
    edited.place("german", {"new": "enters"}, counter="4-6-7")
    assert edited.view["findings"][0]["message"] == "GE1 has no hexes to enter by yet. Fix: paint its area"
    edited.paint(["units", 0, "enters", "hexes"], "I2", "I1")
    assert edited.place("german", {"with": 0}, counter="lmg")["carried_by"] == "GE1"
    assert edited.place("german", {"with": 1}, counter="8-1")["enters"] == {"turn": 1, "hexes": ["I1", "I2"]}
    [area] = edited.panels["areas"]["units"]
    assert area["targets"] == [["units", 0, "enters", "hexes"], ["units", 2, "enters", "hexes"]]
    assert edited.panels["counters"] == ""


def test_an_area_stays_in_words_until_a_stroke_changes_it(client):
    unit = {"id": "F", "side": "french", "type": "supply", "movement": 3, "setup": {"hexes": "0101 to 0103"}}
    edited, at = OpenScenario(client, scenario_1812(units=[unit])), ["units", 0, "setup", "hexes"]
    assert edited.panels["areas"]["units"][0]["hexes"] == ["0101", "0102", "0103"]
    edited.paint(at, "0102")
    edited.paint(at, "0505", erase=True)
    assert edited.units == [unit]
    edited.paint(at, "0102", "0202", erase=True)
    assert edited.units[0]["setup"] == {"hexes": ["0101", "0103"]}


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("A1, B2 C3", ["A1", "B2", "C3"]),
        ("within 1 of A1, B2", "within 1 of A1, B2"),
        ("north edge; C3, C4", ["north edge", "C3", "C4"]),
        ("", []),
    ],
)
def test_an_area_can_be_typed(client, typed, written):
    edited = OpenScenario(client, scenario_kit(units=[german("S", "4-6-7", setup={"hexes": "E3"})]))
    edited.edit("type-area", targets=[["units", 0, "setup", "hexes"]], text=typed)
    assert edited.units[0]["setup"]["hexes"] == written


def test_a_finding_is_shown_at_its_unit_and_a_faulty_unit_is_still_drawn(client):
    units = [german("A", "4-6-7", hex="E3"), german("B", "4-6-9", hex="E4"), german("T", "pz-ivh", hex="E1")]
    edited = OpenScenario(client, scenario_kit(units=units))
    assert [unit["severity"] for unit in edited.panels["units"]] == ["", "error", "warning"]
    assert edited.panels["counters"].count('class="counter ') == 3
    assert 'there is no german counter "4-6-9"' in words_in(edited.form(1))


def test_units_are_placed_on_a_layout_of_boards(folder, write, tmp_path):
    for name in "ab":
        write(Sketch().archive(), f"boards/bd{name}")
    layout = {"version": 1, "boards": [{"id": "a"}, {"id": "b", "row": 2}]}
    edited = OpenScenario(PageClient(boards=tmp_path / "boards"), scenario_kit(map=layout))
    assert edited.place("german", "bc3", counter="8-1")["hex"] == "bC3"
    edited.place("american", {"new": "setup"}, counter="8-1")
    edited.paint(["units", 1, "setup", "hexes"], "aC3", "aC4")
    assert (edited.units[1]["setup"], edited.view["finding_count"]["errors"]) == (
        {"hexes": ["aC3", "aC4"]},
        0,
    )


def test_a_gun_that_was_placed_first_goes_to_the_crew_that_joins_it(client):
    scenario = OpenScenario(client, scenario_kit())
    scenario.place("german", "F4", counter="at-75l")
    scenario.place("german", "F5", counter="4-6-7")
    assert scenario.units[0]["hex"] == "F4"
    crew = scenario.place("german", "F4", counter="2-2-8")
    assert scenario.units[0]["carried_by"] == crew["id"]


def test_a_weapon_that_was_left_lying_beside_a_squad_stays_so(client):
    units = [german("S", "4-6-7", hex="F4"), german("M", "lmg", hex="F4")]
    scenario = OpenScenario(client, scenario_kit(units=units))
    scenario.place("german", "F4", counter="4-6-7")
    assert scenario.units[:2] == units
