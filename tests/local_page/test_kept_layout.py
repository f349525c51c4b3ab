"""A save changes only the lines that it must."""

import difflib
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.map_editor import Editing, map_of, scenario_on
from verifier.files.kept_layout import text_with_changes
from verifier.files.layout import tidy_text
from verifier.vassal.mapping_edits import with_choice, without_choice

BY_HAND = """{
    "version" : 1,   "title": "St\\u00e4dte",

    "x-scale": 1.50,
    "grid": { "numbering": "ccrr", "columns": 8, "rows": 6 },
    "terrain": {
        "fortress": [ "0808" ],
        "city": ["0202", "0203",
                 "0505", "0506"]
    }
}
"""
LARGE = {"numbering": "ccrr", "columns": 40, "rows": 30}
CITIES = [f"{column:02}{row:02}" for column in range(1, 41) for row in range(2, 12)]


def changed_lines(old, new):
    return [line for line in difflib.ndiff(old.splitlines(), new.splitlines()) if line[0] in "+-"]


def after_painting(client, text, place, kind="city"):
    editing = Editing(client, text.encode())
    editing.edit("paint-terrain", kind=kind, hexes=[place])
    editing.saved()
    return Path(editing.path).read_text("utf-8")


def test_a_file_that_was_typed_keeps_its_spacing_and_spelling(client):
    expected = BY_HAND.replace('"0505", "0506"', '"0505", "0506",\n                 "0601"')
    assert after_painting(client, BY_HAND, "0601") == expected


@pytest.mark.parametrize("indent", [1, 4, "\t"])
def test_one_hex_is_one_line_of_a_file_that_a_program_wrote(client, indent):
    text = json.dumps(scenario_on(map_of(terrain={"city": ["0202", "0505"]})), indent=indent)
    expected = json.dumps(scenario_on(map_of(terrain={"city": ["0202", "0303", "0505"]})), indent=indent)
    assert after_painting(client, text, "0303") == expected + "\n"


@pytest.mark.parametrize(("place", "kind"), [("0201", "city"), ("0205", None)])
def test_one_hex_does_not_move_the_rest_of_a_long_list(client, place, kind):
    text = tidy_text(map_of(LARGE, terrain={"city": CITIES}))
    assert 2 <= len(changed_lines(text, after_painting(client, text, place, kind))) <= 3


def test_many_saves_leave_a_list_in_fairly_full_lines():
    text = tidy_text({"city": CITIES[::10]})
    for step in range(2, 11):
        value = {"city": [name for index, name in enumerate(CITIES) if index % 10 < step]}
        text = text_with_changes(text, value)
    assert json.loads(text) == {"city": CITIES}
    assert text.count("\n") < 1.5 * tidy_text(value).count("\n")


KEYS = st.sampled_from(["a", "b", '": ,', "é"])
VALUES = st.recursive(
    st.sampled_from([0, 1, True, 1.0, None, "", "a", "],\n"]),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(KEYS, inner),
    max_leaves=12,
)


@settings(max_examples=100)
@given(st.dictionaries(KEYS, VALUES), st.dictionaries(KEYS, VALUES), st.sampled_from([None, 0, 2]))
def test_whatever_the_change_the_text_says_the_new_value(old, new, indent):
    for text in (json.dumps(old, indent=indent), json.dumps(old, indent=indent).replace("0,\n", "0 ,")):
        assert json.dumps(json.loads(text_with_changes(text, new))) == json.dumps(new)


def test_a_choice_in_a_mapping_leaves_the_rest_as_it_was_typed():
    typed = '{\n\t"version" : 1,\n\t"hexes": { "A1": "0101" }\n}\n'
    chosen = with_choice(typed, ("pieces", "17"), "F1")
    assert chosen == typed.replace(" }\n", ' },\n\t"pieces": {"17": "F1"}\n')
    assert without_choice(chosen, ("pieces", "17")) == typed


def test_a_mapping_with_a_slip_is_laid_out_as_a_new_one_is():
    chosen = with_choice('{\n"version":\u00a01}', ("pieces", "17"), "F1")
    assert chosen == tidy_text({"version": 1, "pieces": {"17": "F1"}})
