"""VASL's list of boards: names, crops and terrain rules, and where the boards are found."""

import json
import sys

import pytest

from tests.support.drawn_boards import WOODS, Sketch
from tests.support.vlogs import Game, vasl_pixels, zipped
from verifier.boards import locating
from verifier.boards.locating import preferences_file
from verifier.errors import FaultError
from verifier.vassal.drafting.map import draft_map, lacks_terrain, unread_terrain
from verifier.vassal.format.boards_beside import use_boards_beside
from verifier.vassal.format.pieces import Spot
from verifier.vassal.format.series import SeriesFile

SQUAD = "4-6-7 1sq"


def board(name, more="", *, column=0, row=0, crop=""):
    return f"bd\t{column}\t{row}\t{name}\t{crop}VER\t6.2\t{more}"


@pytest.fixture
def opened(tmp_path):
    def log(picker, *pieces, at_hand=(), play=lambda game: game):
        for name in at_hand:
            zipped(tmp_path / f"mine/bd{name}", {"BoardMetadata.xml": "<b/>"})
        game = play(Game((SQUAD, "C3"), *pieces, vasl=picker, place=vasl_pixels))
        return SeriesFile(str(game.save(tmp_path / "game/logs/a.vlog")), None, str(tmp_path / "mine"))

    return log


def doubts(log, hexmap=None, **scenario):
    hexmap = hexmap or {"boards": [{"id": each.name, "row": each.row + 1} for each in log.layout.vasl_boards]}
    return list(unread_terrain([log], {"map": hexmap, **scenario}))


@pytest.mark.parametrize(
    "ending", ["", "SSR\t\tGrainToBrush", "\tFH\ttrue", "OVR\twd1\tc3\tc4\tfalse\tSSR\tMud", "\tZOOM\t1.0"]
)
def test_no_board_is_lost_however_the_one_before_ends(opened, ending):
    layout = opened(board("y", ending) + board("z", ending, row=1)).layout
    x, y = vasl_pixels("C3")
    assert layout.place(Spot("Main Map", x, y + 645)).name == "zC3"


def test_boards_of_deluxe_size(opened):
    layout = opened(board("y", "\tZOOM\t3.0") + board("z", "\tZOOM\t3.0", row=1)).layout
    assert layout.place(Spot("Main Map", 400 + 3 * 225, 400 + 3 * (645 + 97))).name == "zE2"


@pytest.mark.parametrize(
    ("written", "name", "is_reversed", "is_standard"),
    [
        ("jSK", "jSK", False, True),
        ("rhSK", "hSK", True, True),
        ("r", "r", False, True),
        ("rr", "r", True, True),
        ("rdx", "rdx", False, False),
        ("rrdx", "rdx", True, False),
        ("j", "j", False, False),
    ],
)
def test_names_of_boards(opened, written, name, is_reversed, is_standard):
    layout = opened(board(written)).layout
    assert [(each.name, each.is_reversed) for each in layout.vasl_boards] == [(name, is_reversed)]
    assert (f'"{name}" may not have the standard hexes' not in layout.obstacle) == is_standard


def test_a_later_starter_kit_board_is_drafted_with_its_terrain(opened):
    value = draft_map(opened(board("kSK"), at_hand=["kSK"]).layout).value
    assert value["boards"] == [{"id": "kSK", "row": 1, "column": 1}]


# Column L is at 618.75 pixels, Q at 900 and X at 1293.75. A crop to full hexes adds 28 on each cut side.
@pytest.mark.parametrize(
    ("crop", "columns", "rows"),
    [
        ("590\t0\t731\t-1\t", ["L", "X"], [1, 10]),
        ("591\t0\t731\t-1\t", ["L", "X"], [1, 10]),
        ("618\t0\t675\t-1\t", ["L", "X"], [1, 10]),
        ("619\t0\t675\t-1\t", ["L", "X"], [1, 10]),
        ("0\t0\t928\t-1\t", ["A", "Q"], [1, 10]),
        ("872\t0\t928\t-1\t", ["Q", "GG"], [1, 10]),
        ("0\t129\t-1\t322\t", ["A", "GG"], [3, 7]),
    ],
)
def test_a_crop_is_drafted_as_it_was_made(opened, crop, columns, rows):
    value = draft_map(opened(board("z", crop=crop), at_hand="z").layout).value
    assert value["boards"][0]["crop"] == {"columns": columns, "rows": rows}


def test_a_board_that_is_not_at_hand_keeps_its_crop(opened):
    value = draft_map(opened(board("z", crop="590\t0\t731\t-1\t")).layout).value
    assert {"K5", "Y5", "A1"} <= set(value["omit"])
    assert {"L0", "L5", "X10"}.isdisjoint(value["omit"])


@pytest.mark.parametrize(
    ("picker", "cause"),
    [
        (board("y", crop="0\t0\t872\t-1\t") + board("z", column=1), '"y" is cropped to full hexes'),
        (board("ry", crop="872\t0\t928\t-1\t") + board("z", column=1), '"y" is cropped to full hexes'),
        (board("y") + board("y", row=1), '"y" twice'),
        (board("y", crop="5000\t0\t100\t-1\t"), "leaves no hex"),
    ],
)
def test_a_layout_that_cannot_be_drafted_is_refused_by_name(opened, picker, cause):
    with pytest.raises(FaultError) as error:
        draft_map(opened(picker).layout)
    assert cause in error.value.faults[0].message


def test_several_boards_that_are_not_at_hand_can_be_drafted_blank(opened, run, write):
    log = opened(board("y") + board("rz", row=1))
    value = draft_map(log.layout, must_load=True).value
    assert lacks_terrain({"map": value})
    result = run("los", write(value, "m.json"), "yA10", "zGG10")  # they meet, since z is turned round
    assert (result.exit_code, "range 1" in result.output) == (0, True), result.output
    assert [each[:25] for each in doubts(log, value)] == [f'board "{name}" is not at hand,' for name in "yz"]


@pytest.mark.parametrize(
    ("rules", "options"),
    [
        ("NoGrain", {"grain_in_season": False}),
        ("\tPlowedFields\tSwampToMarsh\tDTOtoETO", {"grain_in_season": False}),
        ("OrchardOutOfSeason,NoGrain\tFH\ttrue", {"grain_in_season": False, "orchard_in_leaf": False}),
    ],
)
def test_seasons_are_drafted_and_are_on_trust_only_if_the_scenario_lacks_them(opened, rules, options):
    log = opened(board("y", f"SSR\t{rules}"))
    assert draft_map(log.layout).options == options
    assert doubts(log, options=options) == []
    assert '"grain_in_season": false' in doubts(log)[0]
    assert len(doubts(log, options=dict.fromkeys(options, True))) == len(options)


def test_a_season_of_one_board_is_not_drafted_for_all(opened):
    log = opened(board("y", "SSR\tNoGrain") + board("z", row=1))
    assert draft_map(log.layout).options == {}
    assert 'board "y" has the terrain rule "NoGrain"' in doubts(log)[0]


def test_overlays_and_unknown_rules_are_named(opened):
    log = opened(
        board("y", "OVR\twd1\tc3\tc4\tfalse\tOVR\tx7\tk2\tk3\tSSR\tNoGrain\tWoodsToBrush\tZOOM\t1.0")
    )
    overlays, rules = doubts(log, options={"grain_in_season": False})
    assert '"wd1 c3 c4" and "x7 k2 k3"' in overlays
    assert '("WoodsToBrush")' in rules


@pytest.fixture
def unstacked(monkeypatch):
    """Pieces whose names end with a full stop do not stack."""
    kind = Game.kind
    monkeypatch.setattr(
        Game,
        "kind",
        lambda self, piece: kind(self, piece).replace("mark;Side", "immob;i;N", piece["name"][-1] == "."),
    )


@pytest.mark.parametrize(
    ("name", "where", "is_named"),
    [
        ("OG2.", "E5", True),
        ("Stone Rubble", "E5", True),
        ("OG2.", (50, 50), False),
        ("User-Labeled.", "E5", False),
        ("Red Arrow.", "E5", False),
        ("Wall Advan", "E5", False),
        ("Prep Fire", "E5", False),
    ],
)
def test_an_overlay_that_is_a_piece_is_named(opened, unstacked, name, where, is_named):
    for log in (
        opened(board("y"), (name, where)),
        opened(board("y"), play=lambda game: game.put(name, where).delete(name)),
    ):
        assert [f'"{name}" in E5' in each for each in doubts(log)] == [True] * is_named


def test_a_hidden_overlay_is_not_given_away(opened):
    def hide(game):
        game.pieces["Wire"]["hide"] = "secret"
        return game.begin()

    log = opened(board("y"), ("Wire", "E5"), play=hide)
    assert doubts(log) == []
    assert "Wire" in next(unread_terrain([log], {"map": {}}, reveal=True))


@pytest.mark.parametrize(
    ("hexmap", "cause"),
    [
        ({"boards": [{"id": "y"}, {"id": "z", "row": 2, "reversed": True}]}, None),
        (
            {"boards": [{"id": "Z"}, {"id": "y", "row": 2, "reversed": True}]},
            None,
        ),  # seen from the other side
        ({"boards": [{"id": "y"}, {"id": "z", "row": 2}]}, "not laid out as"),
        ({"boards": [{"id": "y"}, {"id": "z", "reversed": True}]}, "not laid out as"),
        ({"boards": [{"id": "y"}]}, 'board "z", which the scenario lacks'),
        ({"grid": {"board": "z"}}, 'board "y", which the scenario lacks'),
    ],
)
def test_boards_that_are_not_the_scenarios(opened, hexmap, cause):
    found = doubts(opened(board("y") + board("rz", row=1)), hexmap)
    assert [cause in each for each in found] == [True] * bool(cause)


@pytest.mark.parametrize("home", ["game/logs/boards", "game/boards"])
def test_boards_beside_the_logs_are_a_last_resort_and_on_trust(opened, tmp_path, home):
    for name in "yz":
        zipped(tmp_path / home / f"bd{name}", {"BoardMetadata.xml": "<b/>"})
    mine = str(tmp_path / "mine")
    log = opened(board("y") + board("z", row=1), at_hand="y")
    folders, (reason,) = use_boards_beside([log], mine)
    assert locating.folders_in(folders) == [mine, str(tmp_path / home)]
    assert reason.startswith('board "z" was read from')
    assert all(each.is_at_hand for each in log.layout.vasl_boards)
    assert use_boards_beside([opened(board("y"))], mine) == (mine, [])


@pytest.mark.parametrize(
    ("platform", "home"),
    [("win32", "Roaming/VASSAL"), ("darwin", "Library/Application Support/VASSAL"), ("linux", ".VASSAL")],
)
def test_where_vassal_keeps_its_preferences(monkeypatch, tmp_path, platform, home):
    for name, value in {"HOME": "", "USERPROFILE": "", "APPDATA": "Roaming"}.items():
        monkeypatch.setenv(name, str(tmp_path / value))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        found = preferences_file()
    assert tmp_path / home / "prefs/VASL" == type(tmp_path)(found)


def test_boards_are_found_by_vasls_own_preference(run, write, monkeypatch, tmp_path):
    folder = write(Sketch().blob(WOODS, "C3").archive(), "My Spiele=ü\U0001d11e/bdy").parent
    escaped = json.dumps(str(folder))[1:-1].replace("=", "\\=").replace(":", "\\:")
    stored = write(f"#Sat Jan 01\r\nboardURLs=other\r\nboardURL={escaped}\r\nRealName=Ann\r\n", "VASL")
    monkeypatch.setattr(locating, "preferences_file", lambda: str(stored))
    assert "blocked" in run("los", "bdy", "C1", "C5").output
    assert locating.given_or_usual("named") == "named"
    monkeypatch.setenv("VERIFIER_BOARDS", "variable")
    assert locating.given_or_usual(None) == "variable"


@pytest.mark.parametrize(
    "text", [b"", b"\xff\x00\\u12", b"boardURL=/gone/for/good", b"boardURL=.", b"boardURL=\\u0000"]
)
def test_preferences_that_name_no_folder(write, monkeypatch, text):
    monkeypatch.setattr(locating, "preferences_file", lambda: str(write(text, "VASL")))
    assert locating.given_or_usual(None) is None
