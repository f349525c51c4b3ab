"""Whatever is sent to an edit, it is done or it is refused, and a refusal changes nothing."""

import json
import random
from copy import deepcopy

import pytest

from tests.support.map_editor import Editing, map_of, stored
from tests.support.scenario_editor import MAP_KIT, scenario_1812, scenario_kit
from verifier.local_page.author import edits

FOOT = {"type": "infantry", "strength": 4, "movement": 4}
VICTORY = {"conditions": [{"side": side, "control": {"hexes": ["0505"]}} for side in ("french", "russian")]}
OF_1812 = scenario_1812(
    units=[
        {"id": "F1", "side": "french", **FOOT, "hex": "0101"},
        {"id": "R1", "side": "russian", **FOOT, "setup": {"hexes": ["0505"]}},
    ],
    tables={"combat": {"columns": [100, 200], "rows": {str(die): ["-", "Dr"] for die in range(1, 7)}}},
    special_rules=["It snows."],
    victory=VICTORY,
    turns=9,
)
OF_THE_KIT = scenario_kit(
    units=[
        {"id": "A1", "side": "american", "counter": "6-6-6", "hex": "A1"},
        {"id": "A2", "side": "american", "counter": "MMG", "hex": "A1"},
    ]
)
OF_A_FILE = scenario_1812(map="a.map.json")
AREA, CELL = [["units", 1, "setup", "hexes"]], {"table": "combat", "row": 0, "column": 1}
POINTS = {"A1": [10, 10], "A5": [10, 400], "G1": [500, 10]}

# For each edit, a file and arguments that it takes.
SOUND = {
    "set": (OF_1812, {"document": "map", "at": ["title"], "value": "Ford"}),
    "remove": (OF_1812, {"document": "scenario", "at": ["special_rules", 0]}),
    "set-grid": (OF_1812, {"numbering": "ccrr", "columns": 4, "rows": 4, "low_columns": "odd"}),
    "set-scan": (MAP_KIT, {"picture": "a.png", "is_in_folder": True, "board": "north", "hexes": POINTS}),
    "paint-terrain": (MAP_KIT, {"kind": "woods", "hexes": ["G2"]}),
    "paint-level": (MAP_KIT, {"kind": "1", "hexes": ["A1"]}),
    "draw-line": (MAP_KIT, {"kind": "hedge", "hexsides": ["A1-A2"]}),
    "erase-lines": (MAP_KIT, {"lines": {"hedge": ["D2-E2"]}}),
    "group-building": (MAP_KIT, {"hexes": ["G2"]}),
    "name-place": (MAP_KIT, {"place": "A1", "name": "Mill"}),
    "omit-hexes": (OF_THE_KIT, {"hexes": ["A1"], "is_omitted": True}),
    "type-area": (OF_1812, {"targets": AREA, "text": "0101, 0102"}),
    "paint-area": (OF_1812, {"targets": AREA, "hexes": ["0404"], "erase": False}),
    "add-table": (OF_A_FILE, {"table": "combat"}),
    "set-cell": (OF_1812, {**CELL, "text": "De"}),
    "paste-cells": (OF_1812, {**CELL, "text": "De\tDr"}),
    "add-column": (OF_1812, {"table": "combat", "column": 1}),
    "remove-column": (OF_1812, {"table": "combat", "column": 1}),
    "place-unit": (OF_1812, {"side": "french", "values": FOOT, "where": {"hex": "0202"}}),
    "move-units": (OF_1812, {"indexes": [0], "where": {"with": 1}}),
    "copy-units": (OF_THE_KIT, {"indexes": [0], "where": {"new": "enters"}}),
    "remove-units": (OF_1812, {"indexes": [0]}),
    "rename-unit": (OF_1812, {"index": 0, "text": "Guard"}),
    "change-side": (OF_1812, {"index": 0, "text": "russian"}),
    "hand-over": (OF_THE_KIT, {"index": 1, "text": "A1"}),
    "confirm-units": (OF_1812, {"indexes": [0]}),
    "choose-map": (OF_A_FILE, {"text": "b.map.json"}),
    "set-field": (OF_1812, {"targets": [["units", 0, "strength"]], "text": "5"}),
    "take-out": (OF_1812, {"at": ["special_rules", 0]}),
    "list-name": (OF_THE_KIT, {"option": "never_cower", "name": "A1", "text": "true"}),
    "rename-side": (OF_1812, {"index": 0, "text": "allied"}),
    "first-side": (OF_1812, {"text": "russian"}),
    "add-rule": (OF_1812, {"text": "It thaws."}),
    "reword-rule": (OF_1812, {"index": 0, "text": "It rains."}),
    "add-condition": (OF_1812, {"side": "french", "text": "losses"}),
    "add-part": (OF_1812, {"index": 0, "text": "exit"}),
    "raise-condition": (OF_1812, {"index": 1}),
    "remove-condition": (OF_1812, {"index": 1}),
}
NUMBERS = [-1, -2, 1000, 2**31, 2**63, 10**400, -(10**400)]
FRACTIONS = [0.5, 1e308, float("inf"), float("nan")]
TEXTS = ["", " ", "\0", "\n", "..", "-", "x" * 100_000, "9" * 5000, "[" * 5000, "\u202e\U0001f600"]
NESTED = json.loads("[" * 300 + "]" * 300)
SHAPES = [NESTED, None, True, [], {}, [[]], [None], {"": None}, ["x"] * 2000, ["note"] * 2000]
ODD = [*NUMBERS, *FRACTIONS, *TEXTS, *SHAPES]


def places_in(value, at=()):
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*at, step)
            yield from places_in(item, (*at, step))


def with_one_changed(arguments, at, odd):
    changed = holder = deepcopy(arguments)
    for step in at[:-1]:
        holder = holder[step]
    holder[at[-1]] = odd
    return changed


def opened(client, name):
    """With something to undo and something to redo."""
    for path in ("a.map.json", "b.map.json"):
        stored(path, map_of())
    editing = Editing(client, SOUND[name][0], "edited.json")
    for title in ("One", "Two"):
        editing.edit("set", document="map", at=["note"], value=title)
    editing.post("edit-undo")
    return editing


def is_refused(editing, name, arguments):
    """The view has the value, the revision, and what an undo and a redo would do."""
    before = editing.view
    if "refused" in editing.post("edit-apply", name=name, arguments=arguments):
        assert editing.look() == before
        return True
    if editing.view["revision"] != before["revision"]:
        editing.post("edit-undo")
    return False


def test_every_edit_is_tried(client):
    assert set(SOUND) == set(edits._EDITS)


@pytest.mark.parametrize("name", SOUND)
def test_an_odd_argument_is_taken_or_cleanly_refused(client, name):
    editing, sound = opened(client, name), SOUND[name][1]
    choices = [(at, odd) for at in places_in(sound) for odd in ODD]
    for at, odd in random.Random(name).sample(choices, 6):
        is_refused(editing, name, with_one_changed(sound, at, odd))
    for key in sound:
        assert is_refused(editing, name, sound | {key: float("nan")})
    assert is_refused(editing, name, {})
    assert is_refused(editing, name, sound | {"edited": 1})
    assert not is_refused(editing, name, sound)


@pytest.mark.parametrize(
    ("name", "odd"),
    [
        ("set", {"at": ["x"] * 2000}),
        ("set-field", {"targets": [["note"] * 2000]}),
        ("take-out", {"at": ["options"] * 2000}),
        ("place-unit", {"values": FOOT | {"note": NESTED}}),
        ("add-column", {"column": 2**63}),
        ("add-column", {"column": 3}),
        ("remove-column", {"column": -2}),
        ("move-units", {"where": {"with": True}}),
        ("change-side", {"text": "prussian"}),
        ("first-side", {"text": "prussian"}),
        ("add-condition", {"side": "prussian"}),
        ("hand-over", {"text": "A9"}),
        ("list-name", {"option": "elr"}),
        ("list-name", {"name": "A9"}),
        ("list-name", {"text": "yes"}),
    ],
)
def test_what_the_file_has_no_place_for_is_refused(client, name, odd):
    assert is_refused(opened(client, name), name, SOUND[name][1] | odd)
