"""A new scenario; and its settings, victory conditions and tables."""

import json
from pathlib import Path

import pytest

from tests.support.command_lines import files_here, value_of
from tests.support.scenario_editor import MAP_1812, MAP_KIT, OpenScenario, scenario_1812, scenario_kit
from verifier.local_page.author.scenario.reading import schema_at
from verifier.rules import built_in_rule_sets
from verifier.rules.russia_1812.authoring import percentage_in

NEW = {
    "title": "Ford",
    "map": "maps/a.json",
    "rules": "1812",
    "first": " Russian",
    "second": "french",
    "turns": "4",
}
FIRST = ("victory", "conditions", 0)


@pytest.fixture
def maps(folder):
    (folder / "maps").mkdir()
    for name, value in {
        "maps/a.json": MAP_1812,
        "b.json": MAP_KIT,
        "s.json": scenario_1812(),
        "x.json": [],
    }.items():
        Path(name).write_text(json.dumps(value))


def test_the_form_offers_the_folders_maps_each_with_its_game(client, maps):
    page = client.screen("new-scenario", map="maps/a.json")
    assert '<option value="maps/a.json" data-game="1812" selected>' in page
    assert '<option value="b.json" data-game="aslsk">' in page
    assert "s.json" not in page


def test_with_no_map_it_says_to_make_one(client):
    assert "this folder has none yet" in client.screen("new-scenario")


def test_a_new_scenario_never_replaces_a_file(client, maps):
    paths = [client.post("new-scenario", **NEW)["path"] for _ in range(2)]
    assert paths == ["ford.scenario.json", "ford-2.scenario.json"]
    assert value_of(paths[0]) == scenario_1812(
        title="Ford", map="maps/a.json", sides=["russian", "french"], turns=4
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"second": "RUSSIAN"},
        {"first": ""},
        {"turns": "0"},
        {"rules": "chess"},
        {"map": "s.json"},
        {"map": "../a"},
    ],
)
def test_a_faulty_new_scenario_is_refused(client, maps, changes):
    before = files_here()
    assert client.post("new-scenario", **NEW | changes)["refused"]
    assert files_here() == before


def test_a_scenario_whose_map_has_gone_can_be_given_another(client, maps):
    edited = OpenScenario(client, scenario_kit(map="gone.json"), "maps/s.json")
    assert "Choose its map" in edited.words("settings")
    edited.edit("choose-map", text="b.json")
    assert (edited.value["map"], edited.panels["is_editable"]) == ("../b.json", True)
    assert "would be lost" in OpenScenario(client).refusal("choose-map", text="b.json")


@pytest.mark.parametrize("rules", list(built_in_rule_sets()), ids=lambda rules: rules.name)
def test_a_rule_set_labels_every_option_and_table_of_its_schema(rules):
    authoring = rules.authoring()
    assert set(schema_at(rules, ["options"])["properties"]) <= set(authoring.labels)
    assert set(schema_at(rules, ["tables"])["properties"]) == set(authoring.tables)


def test_a_field_is_written_as_the_schema_has_it_and_an_empty_one_leaves_nothing(client):
    edited = OpenScenario(client, scenario_kit())
    edited.set("options", "elr", "german", to="3")
    edited.set("options", "grain_in_season", to="false")
    assert edited.value["options"] == {"elr": {"german": 3}, "grain_in_season": False}
    assert "like 1944-07" in edited.refusal("set-field", targets=[["options", "date"]], text="July")
    assert edited.refusal("set-field", targets=[["options", "elr", "german"]], text="6")
    assert edited.refusal("set-field", targets=[["units"]], text="")
    edited.set("options", "elr", "german", to="")
    edited.set("options", "grain_in_season", to="")
    assert "options" not in edited.value


def test_whatever_names_a_side_follows_its_new_name(client):
    def naming(side, **unit):
        only = {"when": "player-turn", "only": {"side": side}}
        return scenario_kit(
            sides=["american", side],
            start={"side": side},
            options={"elr": {side: 3}, "never_cower": [side], "leaders_direct_guns": [side]},
            advantage={"D2-E2": side},
            victory={
                "conditions": [{"side": side, **only, "clear": {}}],
                "otherwise": side,
                "control": {side: "G2"},
            },
            units=[{"id": "S", "side": side, "counter": "4-6-7", "hex": "E2", **unit}],
        )

    edited = OpenScenario(client, naming("German"))
    edited.edit("rename-side", index=1, text="Paras")
    assert edited.value | {"map": MAP_KIT} == naming("paras", nationality="german")
    assert "already called american" in edited.refusal("rename-side", index=1, text="American")
    edited.edit("first-side", text="paras")
    assert edited.value["sides"] == ["paras", "american"]


def test_the_usual_conditions_are_made_from_fields(client):
    edited = OpenScenario(client, scenario_kit())
    edited.edit("add-condition", side="american", text="exit")
    assert "way to win 1 has no hexes yet" in edited.view["findings"][0]["message"]
    edited.paint([*FIRST, "exit", "hexes"], "I3")
    edited.set(*FIRST, "exit", "kinds", to=["squad", "leader"])
    edited.edit("add-part", index=0, text="losses")
    edited.set(*FIRST, "losses", "enemy_at_least", to="")
    edited.set(*FIRST, "losses", "ratio", to="2 to 1")
    edited.edit("add-condition", side="german", text="clear")
    edited.edit("raise-condition", index=1)
    leaving = {"hexes": ["I3"], "at_least": 1, "kinds": ["squad", "leader"]}
    assert edited.value["victory"]["conditions"] == [
        {"side": "german", "clear": {}},
        {"side": "american", "exit": leaving, "losses": {"ratio": [2, 1]}},
    ]
    for _ in range(2):
        edited.edit("remove-condition", index=0)
    assert "victory" not in edited.value


def test_the_last_way_to_win_is_replaced_and_the_rest_of_victory_stays(client):
    rest = {"note": "Mine", "otherwise": "german", "control": {"german": ["G2"]}}
    victory = {"conditions": [{"side": "american", "control": {"hexes": ["G2"]}}], **rest}
    edited = OpenScenario(client, scenario_kit(victory=victory))
    edited.edit("remove-condition", index=0)
    error = edited.view["findings"][0]
    assert (error["at"], error["can_remove"]) == (["victory"], True)
    assert "no way to win is left" in error["message"]
    edited.edit("add-condition", side="american", text="clear")
    assert edited.value["victory"] == {"conditions": [{"side": "american", "clear": {}}], **rest}


def test_buildings_are_painted_whole(client):
    edited, at = OpenScenario(client, scenario_kit()), [*FIRST, "control", "buildings"]
    edited.edit("add-condition", side="american", text="control")
    assert "no building there" in edited.refusal("paint-area", targets=[at], hexes=["A1"], erase=False)
    edited.paint(at, "G3", "F2", "C2")
    assert edited.panels["areas"]["victory"][0]["hexes"] == ["C2", "G2", "G3"]
    edited.paint(at, "G2", erase=True)
    assert edited.value["victory"]["conditions"][0]["control"] == {"buildings": ["C2"]}


def test_a_place_of_several_hexes_stays_one_place(client):
    places = ["0101", ["0505", "0506", "0405"], "0801 to 0802"]
    victory = {"conditions": [{"side": "french", "control": {"places": places}}]}
    edited, at = OpenScenario(client, scenario_1812(victory=victory)), [*FIRST, "control", "places"]
    edited.edit("type-area", targets=[at], text=edited.panels["areas"]["victory"][0]["text"])
    assert edited.value["victory"] == victory
    edited.paint(at, "0101", "0405", erase=True)
    edited.paint(at, "0303")
    assert edited.value["victory"]["conditions"][0]["control"]["places"] == [
        ["0505", "0506"],
        "0801 to 0802",
        "0303",
    ]


def test_a_richer_condition_and_a_special_rule_are_shown_in_words(client):
    score = {"at_least": 10, "sum": [{"each": 2, "control": {"buildings": "the map"}}]}
    rules = [{"type": "terrain", "treat": "woods", "as": "brush"}, "No <b>smoke</b>."]
    victory = {"conditions": [{"side": "american", "score": score}]}
    edited = OpenScenario(client, scenario_kit(victory=victory, special_rules=rules))
    assert "At least: 10 Adding up Points each: 2; controls (buildings: the map)" in edited.words("victory")
    assert edited.panels["areas"]["victory"][0]["hexes"] == ["C2", "G2", "G3"]
    assert "One terrain is played as another. Terrain: woods Played as: brush" in edited.words("settings")
    assert "No <b>smoke</b>." in edited.words("settings")
    edited.edit("add-rule", text="No fire.")
    edited.edit("reword-rule", index=1, text="")
    assert edited.value["special_rules"] == [rules[0], "No fire."]


@pytest.mark.parametrize(
    ("heading", "percentage"),
    [
        *[("150", 150), ("150 %", 150), ("150-199%", 150), ("50-99", 50), ("400%+", 400), ("0-49", 0)],
        *[("1-2", 50), ("3:2", 150), ("1 to 3", 33), ("high", None), ("", None)],
    ],
)
def test_a_heading_is_a_percentage_or_odds(heading, percentage):
    assert percentage_in(heading) == percentage


@pytest.fixture
def with_table(client):
    edited = OpenScenario(client, scenario_1812(tables={"combat": {"note": "ours"}}))
    edited.edit("add-table", table="combat")
    return edited


def test_empty_cells_are_one_error_and_a_wrong_one_is_named(with_table):
    with_table.edit("set-cell", table="combat", row=0, column=0, text=" de ")
    with_table.edit("set-cell", table="combat", row=1, column=2, text="Dx")
    assert with_table.value["tables"]["combat"]["rows"]["1"] == ["De", "", "", ""]
    errors = [each["message"] for each in with_table.view["findings"] if each["severity"] == "error"]
    assert [each.partition(" is not one of")[0] for each in sorted(errors)] == [
        'Combat results, die 2, 200%: "Dx"',
        "Combat results: 22 cells are still to be filled in",
    ]
    assert with_table.panels["markup"]["tables"].count("aria-invalid") == 1


@pytest.mark.parametrize(
    "text",
    [
        "Die\t1-1\t2-1\r\n" + "".join(f"{die}\tar\t\u2013\r\n" for die in range(1, 7)),
        "100%\t200%\n" + "Ar\t-\n" * 6,
        "100 200\n" + "".join(f"{die} Ar -\n" for die in range(1, 7)),
        ",100,200\n" + "".join(f'{die},"Ar",-\n' for die in range(1, 7)),
    ],
)
def test_a_whole_table_is_pasted_with_or_without_its_dice(with_table, text):
    with_table.edit("paste-cells", table="combat", row=2, column=0, text=text)
    rows = {str(die): ["Ar", "-"] for die in range(1, 7)}
    assert with_table.value["tables"] == {"combat": {"note": "ours", "columns": [100, 200], "rows": rows}}


def test_a_block_is_pasted_at_its_cell_and_columns_come_and_go(with_table):
    with_table.edit("paste-cells", table="combat", row=4, column=3, text="Ae\tDe\nAr\tDr\n")
    with_table.edit("add-column", table="combat", column=1)
    with_table.edit("remove-column", table="combat", column=0)
    table = with_table.value["tables"]["combat"]
    assert (table["columns"], table["rows"]["6"]) == ([75, 100, 200, 300, 400], ["", "", "", "Ar", "Dr"])
    assert "has 1 row from here on" in with_table.refusal(
        "paste-cells", table="combat", row=5, column=0, text="-\n-"
    )
    assert "cannot head a column" in with_table.refusal(
        "set-cell", table="combat", row=-1, column=0, text="low"
    )


def test_the_march_table_has_a_column_for_each_kind(client):
    edited = OpenScenario(client, scenario_1812())
    edited.edit("add-table", table="march")
    edited.edit("paste-cells", table="march", row=0, column=0, text="Triple\n" + "Failure loss\n" * 6)
    assert "only 2 columns" in edited.refusal("add-column", table="march", column=2)
    edited.edit("remove-column", table="march", column=0)
    assert edited.value["tables"] == {"march": {"3": ["failure-loss"] * 6}}
