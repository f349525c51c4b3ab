"""New maps, and the pictures that maps are traced over."""

import io
import os
from base64 import b64decode
from pathlib import Path

import pytest
from PIL import Image

import verifier
from tests.support.map_editor import LETTERED, NUMBERED, Editing, map_of, on_disk, stored
from tests.support.vlogs import hex_grid, module
from verifier.local_page.author import rasters

HEXES = {"0101": [10, 10], "0801": [400, 10], "0106": [10, 300.25]}


def picture(size=(40, 30), kind="PNG", **settings):
    data = io.BytesIO()
    Image.new("RGB", size, "red").save(data, kind, **settings)
    return data.getvalue()


def test_a_new_map_is_valid_and_replaces_no_file(client):
    fields = {"title": " The Ford ", "rules": "aslsk", **LETTERED}
    extent = client.post("new-map-preview", **fields)["extent"]
    assert (extent, os.listdir()) == ({"count": 5 * 6 + 4 * 7, "first": "A1", "last": "I6"}, [])
    paths = [client.post("new-map-make", **fields)["path"] for _ in range(2)]
    assert paths == ["the-ford.map.json", "the-ford-2.map.json"]
    assert on_disk(paths[0]) == map_of(LETTERED, title="The Ford", **{"x-rules": "aslsk"})
    assert verifier.check(paths[0]).findings == ()


@pytest.mark.parametrize(
    ("title", "stem"), [("../a/b: c?", "a-b-c"), ("CON", "con-1"), ("...", "untitled"), ("Öl", "öl")]
)
def test_any_title_gives_a_name_that_any_computer_can_have(client, title, stem):
    assert client.post("new-map-make", title=title, rules="1812", **NUMBERED) == {"path": f"{stem}.map.json"}


@pytest.mark.parametrize("change", [{"columns": 100}, {"rows": 0}, {"rules": "chess"}, {"numbering": "x"}])
def test_an_impossible_map_is_refused(client, change):
    assert "refused" in client.post("new-map-make", **{"title": "A", "rules": "1812", **NUMBERED} | change)
    assert os.listdir() == []


@pytest.mark.parametrize("is_sideways", [False, True])
def test_a_module_gives_the_grid_and_where_its_picture_lies(client, folder, is_sideways):
    size = (240, 210)  # centres are at 40, 100, 160 and 220 across, and at 35 or 70 and every 70 down
    module(folder / "a.vmod", hex_grid(str(is_sideways).lower()), size=size[::-1] if is_sideways else size)
    assert client.ask("edit-boards", module="a.vmod")["boards"] == [
        {"name": "Field", "has_hexes": True, "has_picture": True}
    ]
    made = on_disk(
        client.post("new-map-make", title="A", rules="1812", module="a.vmod", board="Field")["path"]
    )
    assert (made["grid"]["columns"], made["grid"]["rows"], len(made["x-scan"]["hexes"])) == (4, 3, 3)
    for name, point in made["x-scan"]["hexes"].items():
        column, row = int(name[:2]) - 1, int(name[2:]) - 1
        centre = [40 + 60 * column, 35 + 70 * row + 35 * (column % 2)]
        assert point == (centre[::-1] if is_sideways else centre)
    shown = client.ask("edit-picture", path="a.map.json", picture="a.vmod", board="Field")
    assert shown["hexes"] == made["x-scan"]["hexes"]


def test_a_module_with_other_names_gets_a_mapping(client, folder):
    module(folder / "a.vmod", hex_grid(hType="A", hOff=0, vLeading=0), size=(240, 210))
    client.post("new-map-make", title="A", rules="1812", module="a.vmod", board="Field")
    assert on_disk("a.mapping.json")["hexes"].items() >= {"A1": "0101", "C3": "0303"}.items()


def test_only_the_pixels_of_a_picture_are_sent_and_the_right_way_up(client):
    turned = Image.Exif()
    turned[0x0112] = 6
    stored("a.jpg", picture(kind="JPEG", comment=b"private", exif=turned) + b"private")
    answer = client.ask("edit-picture", picture="a.jpg")
    data = b64decode(answer["data"].removeprefix("data:image/jpeg;base64,"))
    assert b"private" not in data
    assert tuple(answer["size"]) == Image.open(io.BytesIO(data)).size == (30, 40)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a PNG"),
        (b'{"some": "text"}', "not a PNG"),
        (picture()[:-30], "truncated"),
        (picture((41, 30)), "limit of 1,200 pixels"),
    ],
)
def test_what_is_no_sound_picture_is_refused(client, monkeypatch, data, words):
    monkeypatch.setattr(rasters, "MOST_PIXELS", 40 * 30)
    assert words in client.ask("edit-picture", picture=stored("a.png", data))["refused"][0]


def test_a_picture_outside_the_folder_is_not_shown(client):
    Path("link.png").symlink_to(stored("../far.png", picture()))
    for name in ("../far.png", "link.png"):
        assert list(client.ask("edit-picture", picture=name)) == ["refused"]
    editing = Editing(client, map_of(**{"x-scan": {"picture": "../far.png", "hexes": HEXES}}))
    assert editing.view["scan"]["path"] is None


def test_the_map_names_its_picture_from_its_own_folder(client):
    stored("scans/a.png", picture())
    editing = Editing(client, map_of(**{"x-scan": {"note": "mine"}}), os.path.join("maps", "a.map.json"))
    editing.edit("set-scan", picture="scans/a.png", is_in_folder=True, board=None, hexes=HEXES)
    note = editing.saved()["x-scan"]
    assert note == {"note": "mine", "picture": "../scans/a.png", "hexes": HEXES | {"0106": [10, 300.2]}}
    editing.edit("set-grid", numbering="ccrr", columns=2, rows=2, low_columns="even")
    scan = editing.view["scan"]
    assert (scan["path"], len(scan["points"])) == (os.path.join("scans", "a.png"), 3)


@pytest.mark.parametrize("note", [5, {"picture": 5}, {"picture": "\0", "hexes": {"0101": "x", "Z": [1, 2]}}])
def test_a_damaged_note_stops_nothing(client, note):
    scan = Editing(client, map_of(**{"x-scan": note, "x-places": note, "x-rules": note})).view["scan"]
    assert scan is None or scan["points"] == []
