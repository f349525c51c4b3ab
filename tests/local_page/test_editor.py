"""The editor's core: what it opens, its history, its lint, and saving."""

import codecs
import json
import os
from pathlib import Path

import pytest

import verifier
from tests.support.map_editor import NUMBERED, Editing, map_of, on_disk, scenario_on, stored
from tests.support.paths import ROOT
from verifier.files.layout import tidy_text


def paint(editing, *hexes, kind="city"):
    editing.edit("paint-terrain", kind=kind, hexes=list(hexes))


def test_a_log_is_not_edited(client, with_samples):
    assert "is the log of a game" in client.ask("edit-view", path="berezina.clean.json")["refused"][0]


def test_a_file_with_a_comment_is_refused_with_its_line(client):
    text = b'{"version": 1,\n // mine\n "grid": {"numbering": "ccrr", "columns": 8, "rows": 6}}'
    assert "a.map.json:2:2" in client.screen("edit", path=stored("a.map.json", text))


def test_a_map_outside_the_folder_is_neither_shown_nor_changed(client):
    stored("../far.map.json", map_of(title="Far away"))
    editing = Editing(client, scenario_on("../far.map.json"), "a.scenario.json")
    assert "Far away" not in json.dumps(editing.view)
    assert "outside the folder" in editing.view["findings"][0]["message"]
    assert "cannot be read" in editing.refusal("paint-terrain", kind="city", hexes=["0101"])


def test_undo_and_redo_go_by_edits_and_across_a_save(client):
    editing = Editing(client, map_of())
    paint(editing, "0101", "0102")
    paint(editing, "0101")  # which changes nothing, and so is no step
    paint(editing, "0303")
    editing.saved()
    editing.post("edit-undo")
    assert editing.saved()["terrain"] == {"city": ["0101", "0102"]}
    editing.post("edit-undo")
    assert (editing.saved(), editing.view["undo"]) == (map_of(), None)
    editing.post("edit-redo")
    paint(editing, "0404")
    assert (editing.saved()["terrain"], editing.view["redo"]) == ({"city": ["0101", "0102", "0404"]}, None)


def test_typing_is_one_step(client):
    editing = Editing(client, map_of())
    for title in ("F", "Fo", "Ford"):
        editing.edit("set", step="title", document="map", at=["title"], value=title)
    editing.post("edit-undo")
    assert (editing.view["unsaved"], editing.view["undo"]) == ([], None)


def test_unsaved_work_outlasts_the_page_and_an_older_page_cannot_edit(client):
    first, second = Editing(client, map_of()), Editing(client)
    paint(first, "0101")
    assert "changed elsewhere" in second.refusal("paint-terrain", kind=None, hexes=["0101"])
    client.screen("edit", path="a.map.json")
    assert Editing(client).saved()["terrain"] == {"city": ["0101"]}


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("fly", {}, 'no edit "fly"'),
        ("paint-terrain", {"kind": "city"}, "hexes"),
        ("paint-terrain", {"kind": "city", "hexes": [101]}, "will not do"),
        ("paint-terrain", {"kind": "woods", "hexes": ["0101"]}, 'have no "woods"'),
        ("paint-terrain", {"kind": "city", "hexes": ["0101", "0199"]}, "not on the map"),
        ("draw-line", {"kind": "river", "hexsides": ["0101-0303"]}, "not a hexside"),
        ("set", {"document": "scenario", "at": ["turns"], "value": 3}, "no scenario"),
        ("set", {"document": "map", "at": ["grid", "rows", "x"], "value": 3}, "not written as it should be"),
        ("set", {"document": "map", "at": ["x-a"], "value": 2**60}, "could not be read"),
        ("set", {"document": "map", "at": ["title"], "value": "\ud800"}, "half of a character"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(client, name, arguments, words):
    editing = Editing(client, map_of())
    assert words in editing.refusal(name, **arguments)
    assert editing.look()["unsaved"] == []


def test_the_lint_is_that_of_check_and_has_its_places(client, folder):
    for name in ("ford.scenario.json", "ford.map.json"):
        stored(name, (ROOT / "docs/flawed" / name).read_bytes())
    editing = Editing(client, path="ford.scenario.json")
    found = {each["code"]: each for each in editing.view["findings"]}
    assert sorted(found) == sorted(each.code for each in verifier.check("ford.scenario.json").findings)
    assert found["river-gap"]["message"].endswith(
        "is dry. Fix: choose River under Draw, and click in the gap"
    )
    assert found["river-gap"]["hexsides"] == [["0402", "0503"]]
    assert (found["duplicate-unit"]["at"], found["duplicate-unit"]["hexes"]) == (["units", 1, "id"], ["0203"])
    assert [code for code in found if found[code]["can_remove"]] == ["unknown-option", "duplicate-hex"]

    editing.edit("draw-line", kind="river", hexsides=["0402-0503"])
    editing.edit("remove", document="map", at=found["duplicate-hex"]["at"])
    assert {"river-gap", "duplicate-hex"}.isdisjoint(each["code"] for each in editing.view["findings"])
    assert editing.view["unsaved"] == ["ford.map.json"]


@pytest.mark.parametrize(
    "fault", [{"levels": 5}, {"hexsides": {"river": [7, "0101-0909"]}}, {"colour": 1}, {"omit": [None]}]
)
@pytest.mark.parametrize("is_inside", [False, True])
def test_a_faulty_map_is_drawn_and_can_be_mended(client, fault, is_inside):
    hexmap = map_of(terrain={"city": ["0202"]}, **fault)
    editing = Editing(client, scenario_on(hexmap) if is_inside else hexmap)
    paint(editing, "0303")
    assert sum('href="#city"' in part for part in editing.view["terrain"]) == 2
    for _ in range(2):
        for finding in editing.view["findings"][:1]:
            assert (finding["document"], finding["can_remove"]) == ("map", True)
            editing.edit("remove", document="map", at=finding["at"])
    editing.saved()
    assert verifier.check(editing.path).verdict == "legal"


def test_a_faulty_grid_can_be_replaced(client):
    editing = Editing(client, map_of({"numbering": "ccrr", "columns": 0}))
    assert editing.view["hexes"] is None
    editing.edit("set-grid", numbering="ccrr", columns=8, rows=6, low_columns="even")
    assert editing.saved() == map_of()


def test_only_the_file_that_has_changed_is_written(client):
    stored("maps/a.map.json", map_of())
    editing = Editing(client, scenario_on("maps\\A.map.json"), "a.scenario.json")
    before = Path(editing.path).read_bytes()
    paint(editing, "0101")
    editing.saved()
    assert Path(editing.path).read_bytes() == before
    assert on_disk("maps/a.map.json") == map_of(terrain={"city": ["0101"]})


def test_order_notes_and_spellings_of_hexes_are_kept_at_every_depth(client, folder):
    def hexmap(*cities):
        terrain = {"x-by": {"9": [1.5, None], "1": {}}, "city": list(cities), "note": "Städte"}
        return {"x-z": True, "terrain": terrain, "grid": {"x-a": [], **NUMBERED}, "version": 1, "odd": 1}

    editing = Editing(client, scenario_on(hexmap("0505", " 0202"), note="mine"), "a.scenario.json")
    paint(editing, "0303", "0202")
    expected = scenario_on(hexmap("0505", " 0202", "0303"), note="mine")
    assert json.dumps(editing.saved()) == json.dumps(expected)
    assert os.listdir(folder) == ["a.scenario.json"]


PLAIN = json.dumps(map_of(title="Städte", terrain={"city": ["0202"]}), ensure_ascii=False)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (PLAIN.encode("utf-16"), "not plain text in UTF-8"),
        (PLAIN.encode("cp1252"), "not saved as Unicode"),
        (PLAIN.replace('"terrain"', '"Terrain"').encode(), "its own way"),
        (PLAIN.replace('"0202"', "0202").encode(), "its own way"),
        (PLAIN.replace('["0202"]', '{"value": ["0202"], "Count": 1}').encode(), "its own way"),
    ],
)
def test_what_a_save_cannot_keep_is_told_and_kept_in_a_copy(client, data, words):
    stored("a.map.json.bak", b"an older copy")
    editing = Editing(client, data)
    paint(editing, "0303")
    [told] = editing.post("edit-save")["told"]
    assert words in told
    assert Path(told.rpartition(" ")[2].rstrip(".")).read_bytes() == data
    assert Path("a.map.json.bak").read_bytes() == b"an older copy"
    assert on_disk(editing.path) == map_of(title="Städte", terrain={"city": ["0202", "0303"]})
    paint(editing, "0404")
    assert editing.post("edit-save")["told"] == []


def test_line_ends_and_a_byte_order_mark_are_kept(client):
    editing = Editing(client, codecs.BOM_UTF8 + f"{PLAIN}\r\n".encode())
    paint(editing, "0303")
    assert editing.post("edit-save")["told"] == []
    data = Path(editing.path).read_bytes()
    assert data.startswith(codecs.BOM_UTF8 + b'{\r\n  "version": 1,\r\n')


@pytest.mark.parametrize("name", ["berezina.map.json", "hedgerows.map.json", "dairy.map.json"])
def test_a_map_is_laid_out_as_the_samples_are(name):
    text = (ROOT / "samples" / name).read_text("utf-8")
    assert tidy_text(json.loads(text)) == text


def test_a_unit_has_a_line_and_so_has_a_row_of_a_table():
    value = scenario_on(map_of())
    lines = [line.strip().rstrip(",") for line in tidy_text(value).splitlines()]
    assert {*map(json.dumps, value["units"]), '"3": ["-", "Dr"]'} <= set(lines)


def test_a_file_with_no_changes_here_follows_the_disk(client):
    editing = Editing(client, map_of())
    paint(editing, "0101")
    editing.saved()
    stored(editing.path, map_of(title="Theirs"))
    view = editing.look()
    assert (view["title"], view["changed_elsewhere"], view["undo"]) == ("Theirs", [], None)


def test_a_map_that_comes_later_is_taken_up(client):
    editing = Editing(client, scenario_on("a.map.json"), "a.scenario.json")
    stored("a.map.json", map_of())
    assert (len(editing.look()["hexes"]["centres"]), editing.view["findings"]) == (48, [])


@pytest.mark.parametrize("theirs", [json.dumps(map_of(title="Theirs")).encode(), b'{"half": ', None])
def test_no_save_runs_over_a_change_made_elsewhere(client, theirs):
    stored("a.map.json", map_of())
    editing = Editing(client, scenario_on("a.map.json"), "a.scenario.json")
    paint(editing, "0101")
    editing.edit("set", document="scenario", at=["turns"], value=4)
    os.unlink("a.map.json")
    if theirs:
        stored("a.map.json", theirs)
    assert editing.post("edit-save")["is_saved"] is False
    assert editing.look()["changed_elsewhere"] == ["a.map.json"]

    assert editing.post("edit-save-copy") == {"copy": "a-copy.scenario.json"}
    assert on_disk("a-copy.scenario.json") == scenario_on("a-copy.map.json", turns=4)
    assert on_disk("a-copy.map.json") == map_of(terrain={"city": ["0101"]})
    assert on_disk("a.scenario.json") == scenario_on("a.map.json")
    assert [path.read_bytes() for path in Path().glob("a.map.json")] == ([theirs] if theirs else [])


def test_reloading_takes_the_other_change(client):
    editing = Editing(client, map_of())
    paint(editing, "0101")
    stored(editing.path, map_of(title="Theirs"))
    view = editing.post("edit-reload")["view"]
    assert (view["title"], view["unsaved"], view["changed_elsewhere"]) == ("Theirs", [], [])


def test_nothing_is_saved_through_a_link(client):
    Path("link.map.json").symlink_to(stored("a.map.json", map_of()))
    editing = Editing(client, path="link.map.json")
    paint(editing, "0101")
    assert "is a link" in editing.post("edit-save")["cannot_write"]
    assert on_disk("a.map.json") == map_of()
