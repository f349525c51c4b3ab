"""Board archives, the hex maps in them, and layouts of several."""

import gzip
import json
import os
import struct
import zipfile

import pytest

import verifier
from tests.support.drawn_boards import (
    BRUSH,
    GRAIN,
    METADATA,
    ORCHARD,
    ROAD,
    STONE,
    WOODEN,
    WOODS,
    Sketch,
    layout,
    serialized,
    zipped,
)

WOOD = Sketch().blob(WOODS, "C3")
MEMBERS, ARCHIVE = WOOD.members(), WOOD.archive()


def with_pixels(data):
    return zipped(MEMBERS | {"LOSData": data})


def with_metadata(text):
    return zipped(MEMBERS | {"BoardMetadata.xml": text})


@pytest.fixture
def sight(run):
    def ask(*args):
        result = run("los", *args, "--format", "json")
        assert result.exit_code == 0, result.output
        return json.loads(result.output)

    return ask


def test_the_hex_map_comes_from_the_pixels(write, run):
    sketch = Sketch().blob(WOODS, "B2", "C2").fill(ORCHARD, "D2").strip(ROAD, "C2", "D2", "E3")
    sketch.blob(BRUSH, "B5").hedge("E5-F5").hill("H2", radius=12)
    sketch.strip(STONE, "G5", "G6", width=30).blob(STONE, "H5", radius=15)
    sketch.box(WOODEN, 232, 20, 247, 44)  # in E1, to one side of its centre
    for left in range(88, 136, 6):  # a field in C5, with a furrow over its centre
        sketch.box(GRAIN, left + 2, 266, left + 5, 314)
    board = write(sketch.archive(), "bda")
    target = board.with_name("a.json")
    assert run("map", board, "-o", target).exit_code == 0
    assert json.loads(target.read_text()) == {
        "version": 1,
        "grid": {"numbering": "asl", "columns": 9, "rows": 6, "board": "a"},
        "terrain": {
            "woods": ["B2", "C2"],
            "orchard": ["D2"],
            "brush": ["B5"],
            "grain": ["C5"],
            "wooden-building": ["E1"],
            "stone-building": ["G5", "G6", "H5"],
        },
        "hexsides": {"hedge": ["E5-F5"], "road": ["C2-D2", "D2-E3"]},
        "levels": {"1": ["H2"]},
        "buildings": [["G5", "G6"]],
    }
    assert verifier.check(target).verdict == "legal"
    assert run("map", board, "-o", target).exit_code == 2  # it writes over nothing


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("bda", {"bda": ARCHIVE}),
        ("bda.zip", {"bda.zip": ARCHIVE}),
        ("BDA.ZIP", {"BDA.ZIP": ARCHIVE}),
        ("bda.zip", {"bda.zip": zipped({f"bda/{name}": data for name, data in MEMBERS.items()})}),
        ("bda", {f"bda/{name}": data for name, data in MEMBERS.items()}),
        ("bda", {f"bda/bda/{name}": data for name, data in MEMBERS.items()}),
    ],
    ids=["plain", "zip", "capitals", "zipped again", "unpacked", "unpacked twice"],
)
def test_archives_as_players_have_them(write, tmp_path, sight, name, files):
    for path, data in files.items():
        write(data, path)
    assert sight(tmp_path / name, "aC1", "c5")["blocked"]
    assert sight(write(layout("a")), "C1", "C5")["blocked"]
    assert verifier.check(tmp_path / name).verdict == "legal"


BAD = {
    "empty": (b"", "unreadable", "empty"),
    "a web page": (b"<html>", "unreadable", "not a board archive"),
    "truncated": (ARCHIVE[: len(ARCHIVE) // 2], "unreadable", "truncated"),
    "legacy": (zipped({"bda.gif": b"GIF89a", "data": b""}), "unreadable", "legacy"),
    "no pixels": (zipped({"BoardMetadata.xml": METADATA.format("")}), "unreadable", "no LOSData"),
    "short gzip": (with_pixels(MEMBERS["LOSData"][:-99]), "unreadable", "LOSData is truncated"),
    "few pixels": (with_pixels(serialized(WOOD.content()[:9000])), "unreadable", "LOSData is truncated"),
    "not gzip": (with_pixels(b"pixels"), "unreadable", "not gzip"),
    "objects": (with_pixels(gzip.compress(b"\xac\xed\x00\x05\x73")), "unreadable", "older format"),
    "bad xml": (with_metadata("<board"), "unreadable", "BoardMetadata.xml is damaged"),
    "entities": (with_metadata('<!DOCTYPE a [<!ENTITY b "c">]><a name="&b;"/>'), "unreadable", "damaged"),
    "other hexes": (with_metadata(METADATA.format('hexWidth="168.8"')), "unreadable", "hexWidth"),
    "bzip2": (zipped(MEMBERS, zipfile.ZIP_BZIP2), "unreadable", "compressed"),
    "a wall": (Sketch().blob(72, "D2", radius=5).archive(), "unreadable", "a wall (in D2)"),
    "level 2": (Sketch().hill("E3", radius=9, level=2).archive(), "unreadable", "level 2 (in E3)"),
    "a valley": (Sketch().hill("E3", radius=9, level=255).archive(), "unreadable", "level -1 (in E3)"),
    "zip bomb": (with_pixels(bytes(13 * 2**20)), "too-large", "LOSData"),
    "gzip bomb": (with_pixels(gzip.compress(bytes(13 * 2**20), 1)), "too-large", "LOSData"),
    "vast": (with_pixels(serialized(struct.pack(">4i", *[2**30] * 4))), "too-large", "51 by 22"),
    "negative": (with_pixels(serialized(struct.pack(">4i", 9, 6, -450, -387))), "unreadable", "standard"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_archive_is_named_with_its_fault(write, run, name):
    data, code, text = BAD[name]
    board = write(data, "bda")
    for path in (board, write(layout("a"))):
        report = verifier.check(path)
        assert (report.verdict, [finding.code for finding in report.findings]) == ("unchecked", [code])
        assert text in report.findings[0].message
    for result in (run("map", board), run("los", board, "A1", "A2")):
        assert result.exit_code == 2
        assert text in result.output
        assert "bda" in result.output


def test_the_folder_that_is_given_outranks_the_environment(write, run, monkeypatch):
    path, folder = write(layout("a")), write(ARCHIVE, f"one{os.pathsep}two/bda").parent
    damaged = write(b"no archive", "damaged/bda").parent
    monkeypatch.setenv("VERIFIER_BOARDS", str(damaged))
    assert run("check", path).exit_code == 2
    assert run("check", path, "--boards", folder).exit_code == 0
    assert run("los", "bda", "C1", "C5", "--boards", folder).exit_code == 0
    assert os.environ["VERIFIER_BOARDS"] == str(damaged)


def test_the_environment_may_list_several_folders(write, run, tmp_path, monkeypatch):
    path, folder = write(layout("a")), write(ARCHIVE, "shelf/BDA.zip").parent
    monkeypatch.setenv("VERIFIER_BOARDS", f"{tmp_path / 'absent'}{os.pathsep}{folder}")
    assert run("check", path).exit_code == 0
    assert verifier.check(path).verdict == "legal"
    assert "blocked by woods in C3" in run("los", "bda", "C1", "C5").output


def test_where_boards_are_looked_for(write, run, monkeypatch):
    monkeypatch.delenv("VERIFIER_BOARDS", raising=False)
    path, folder = write(layout("a")), write(ARCHIVE, "shelf/bda").parent
    assert run("check", path, "--boards", folder).exit_code == 0
    assert verifier.check(path, boards=folder).verdict == "legal"
    missing = run("check", path)
    assert missing.exit_code == 2
    assert "no bda" in missing.output
    assert "--boards" in missing.output
    monkeypatch.setenv("VERIFIER_BOARDS", str(folder))
    assert run("check", path).exit_code == 0
    assert "blocked by woods in C3" in run("los", "bda", "C1", "C5").output
    assert json.loads(run("map", "bda").output)["terrain"]["woods"] == ["C3"]
    assert "name one board" in run("map", folder).output


def test_an_omitted_hex_is_still_drawn(write, run):
    write(Sketch().blob(WOODS, "C3").hedge("G2-G3").archive(), "bda")
    path = write(layout("a", omit=["C3", "G3"]))
    assert "woods in C3" in run("los", path, "C1", "C5").output
    assert "hedge G2-G3" in run("los", path, "G1", "G5").output


@pytest.fixture
def two_boards(write):
    """Board a has woods in C3. Board b has a building in C2."""
    write(ARCHIVE, "bda")
    write(Sketch().blob(STONE, "C2").archive(), "bdb")


REVERSED, BELOW = {"id": "b", "reversed": True}, {"id": "b", "row": 2}


@pytest.mark.usefixtures("two_boards")
@pytest.mark.parametrize(
    ("boards", "one", "other", "reach", "blocked"),
    [
        (["a", "b"], "aI2", "bA2", 0, False),
        (["a", "b"], "aG2", "bE2", 6, True),
        (["a", "b"], "aG3", "bE3", 6, False),
        (["a", REVERSED], "aI1", "bI6", 0, False),
        (["a", REVERSED], "aG5", "bA2", 10, True),
        (["a", REVERSED], "aG4", "bA3", 10, False),
        (["a", BELOW], "aB6", "bB0", 0, False),
        (["a", BELOW], "aC5", "bC1", 2, False),
        (["a", BELOW], "aC5", "bC3", 4, True),
        (["a", BELOW], "bC1", "aC2", 5, True),
        (["a", BELOW | REVERSED], "aB6", "bH6", 0, False),
        (["a", BELOW | REVERSED], "aG6", "bC1", 6, True),
        ([{"id": "a", "crop": {"columns": ["A", "E"]}}, "b"], "aE2", "bA2", 0, False),
        ([{"id": "a", "crop": {"columns": ["A", "E"]}}, "b"], "aA3", "bA3", 4, True),
        (["a", {"id": "b", "crop": {"columns": ["c", "i"]}}], "aG2", "bE2", 4, True),
        ([{"id": "a", "crop": {"rows": [1, 4]}}, BELOW], "aB4", "bB0", 0, False),
        ([{"id": "a", "crop": {"rows": [1, 4]}}, BELOW], "aC4", "bC3", 3, True),
        (["a", BELOW | {"crop": {"rows": [2, 6]}}], "aC6", "bC3", 2, True),
        (["a", BELOW | {"crop": {"rows": [2, 6]}}], "aB6", "bB1", 0, False),
        (["a", {"id": "a", "name": "x"}], "xC1", "xC5", 4, True),
        ([{"id": "a", "name": "10"}, "b"], "10C1", "10c5", 4, True),
    ],
)
def test_layouts(write, sight, boards, one, other, reach, blocked):
    answer = sight(write(layout(*boards)), one, other)
    assert (answer["range"], answer["blocked"], answer["close"]) == (reach, blocked, False)


@pytest.mark.usefixtures("two_boards")
@pytest.mark.parametrize(
    ("boards", "name", "text"),
    [
        (["a", "b"], "C3", "aC3 or bC3"),
        ([{"id": "a", "name": "10"}, "b"], "C3", "10C3 or bC3"),
        ([{"id": "a", "crop": {"columns": ["A", "E"]}}], "G3", "from A1 to E6"),
    ],
)
def test_a_hex_that_is_not_in_the_layout(write, run, boards, name, text):
    result = run("los", write(layout(*boards)), name, name)
    assert result.exit_code == 2
    assert text in result.output


@pytest.mark.usefixtures("two_boards")
@pytest.mark.parametrize(
    ("breach", "twin", "text"),
    [
        ({"id": "b", "column": 1}, {"id": "b", "column": 2}, "same place"),
        ({"id": "a"}, {"id": "a", "name": "c"}, "used twice"),
        ({"crop": {"columns": ["A", "J"]}}, {"crop": {"columns": ["A", "I"]}}, "from A to I"),
        ({"crop": {"rows": [7, 8]}}, {"crop": {"rows": [6, 8]}}, "leaves no hex"),
        ({"crop": {"columns": ["B", "I"]}}, {"crop": {"columns": ["C", "I"]}}, "miss its neighbour's"),
    ],
)
def test_a_bad_layout_and_its_twin(write, breach, twin, text):
    report = verifier.check(write(layout("a", {"id": "b"} | breach)))
    assert [finding.code for finding in report.findings] == ["bad-layout"]
    assert text in report.findings[0].message
    assert verifier.check(write(layout("a", {"id": "b"} | twin))).findings == ()


@pytest.mark.usefixtures("two_boards")
@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ({"terrain": {"woods": ["A1"]}}, "own terrain"),
        ({"grid": {"numbering": "asl", "columns": 9, "rows": 6}}, '"grid"'),
    ],
)
def test_boards_take_the_place_of_grid_and_terrain(write, keys, text):
    report = verifier.check(write(layout("a", **keys)))
    assert [finding.code for finding in report.findings] == ["schema"]
    assert text in report.findings[0].message


def test_a_board_may_share_its_letter_with_a_column(write, sight):
    path = write({"version": 1, "grid": {"numbering": "asl", "columns": 33, "rows": 10, "board": "a"}})
    assert sight(path, "aA1", "aAA1")["range"] == sight(path, "a1", "aa1")["range"] == 26
