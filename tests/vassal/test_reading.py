"""Reading VASSAL's files: encodings, stacks, undo, dice, grids, and bad input."""

import json
import lzma
import random
import zlib
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.paths import ROOT
from tests.support.vlogs import (
    MAP,
    PASSWORDS,
    Game,
    hex_grid,
    joined,
    module,
    nested,
    obfuscated,
    pixels,
    tag,
    zipped,
)
from verifier.vassal.format import container
from verifier.vassal.format.fields import chain, command_groups, split

STATUSES = {"legal": 0, "illegal": 1, "unchecked": 2, "incomplete": 3}
SHARED = ROOT.parent / "shared/data/vassal"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared VASSAL files are not here")


@pytest.fixture
def events(run, tmp_path):
    def read(game, vmod=None, **options):
        given = [] if game.vasl else ["--module", vmod or module(tmp_path / "m.vmod")]
        result = run("import", "--events", game.save(tmp_path / "a.vlog", **options), *given)
        assert result.exit_code == 0, result.output
        assert "shows hidden pieces" in result.stderr
        found = json.loads(result.stdout)
        return found | {"moves": [tuple(move.values()) for move in found["moves"]], "said": result.stderr}

    return read


def masked(data, key=7):
    return bytes([key, *(byte ^ key for byte in data)])


@pytest.mark.parametrize(
    "encode",
    [
        obfuscated,
        lambda text: obfuscated(text).upper(),
        str.encode,
        lambda text: b"!VCSZ" + masked(zlib.compress(text.encode())).hex().encode(),
        lambda text: b"VOBS" + masked(text.encode()),
        lambda text: b"!VOBS" + masked(text.encode(), ord("S")),
        lambda text: b"!VOXZ" + masked(lzma.compress(text.encode(), preset=0)),
    ],
)
def test_every_obfuscation(events, encode):
    found = events(Game(("B/1; é", "0203")).drag("B/1; é", "0303").say("a\\b 日本").roll(3, 5), encode=encode)
    assert found["moves"] == [("B/1; é", "0203", "0303")]
    assert (found["dice"], found["chat"], found["undone"]) == ([[3, 5]], ["a\\b 日本"], 0)


FIELDS = st.lists(
    st.text("a\\';\t", max_size=4).filter(lambda text: text[-1:] != "\\"), min_size=1, max_size=5
)


@given(FIELDS)
def test_fields_and_traits_come_back(fields):
    assert split(joined(";", *fields), ";") == fields
    traits = [*fields, "last"]
    assert chain(nested(*traits)) == traits


def test_nested_and_quoted_commands():
    inner = joined("\x1b", "'x'", joined("\x1b", "b", "c"))
    assert list(command_groups(joined("\x1b", "a", inner, "d"))) == [["a"], ["x", "b", "c"], ["d"]]


def test_stacks_carry_their_members(events):
    game = Game(("B1", "0203"), ("B2", "0203"), ("B3", "0505"))
    (x, y), (x2, y2), (x3, y3) = pixels("0203"), pixels("0303"), pixels("0403")
    game.start[2] += f"\x1b+/7/stack/{MAP};{x};{y};1002;1001;@@1"
    game.step(f"M/7/{MAP}/{x2}/{y2}/null/{MAP}/{x}/{y}/null").drag("B3", "0303")
    game.step(f"M/7/{MAP}/{x3}/{y3}/null/{MAP}/{x2}/{y2}/null").step("-/7")
    assert events(game)["moves"] == [
        ("B2", "0203", "0303"),
        ("B1", "0203", "0303"),
        ("B3", "0505", "0303"),
        *((name, "0303", "0403") for name in ("B3", "B2", "B1")),
    ]


def test_what_is_and_is_not_a_move(events):
    game = (
        Game(("B1", "0203"), ("B2", "0204")).put("R1", "0505").change("B1", level=2, label="x").delete("B2")
    )
    game.drag("B1", (152, 262)).change("B1", at=pixels("0303")).drag("R1", (5, 5)).step("NOVEL\tcommand")
    found = events(game)
    assert found["moves"] == [("B1", "0203", "0303"), ("R1", "0505", "offboard")]
    assert "skipped 1 command" in found["said"]


@pytest.mark.parametrize(("prefix", "marked"), [("UNDO", True), ("DESHACER", False), ("取り消し", False)])
def test_undo_in_any_style(events, prefix, marked):
    game = Game(("B1", "0203")).drag("B1", "0303", "0403").roll(1).undo(1, prefix, marked)
    found = events(game.undo(3, prefix, marked).roll(5))
    assert (found["moves"], found["dice"], found["undone"]) == ([("B1", "0203", "0303")], [[5]], 2)


def test_an_undo_of_an_undo_restores(events):
    game = Game(("B1", "0203"), ("B2", "0204")).drag("B1", "0303")
    again = game.history[0][0]
    game.undo().drag("B2", "0305").undo()
    game.step("UNDO\ttrue", again[0], f"CHAT* UNDO: * UNDO: {again[1][4:]}", "UNDO\tfalse")
    found = events(game)
    assert (found["moves"], found["undone"]) == ([("B1", "0203", "0303")], 3)


def test_an_undo_that_moves_nothing_back_leaves_the_move(events):
    game = Game(("B1", "0203")).drag("B1", "0303")
    found = events(game.step("CHAT* UNDO: * a piece moves to 0303 *"))
    assert found["moves"] == [("B1", "0203", "0303")]
    assert "not the reverse" in found["said"]


def test_faulty_commands_are_named(events):
    game = Game(("B1", "0203")).step(f"M/99/{MAP}/1/1/null/{MAP}/2/2/null").step(f"+/8/stack/{MAP};1;1;77")
    said = events(game.step(f"M/1001/{MAP}/210/225/null/{MAP}/9/9/null"))["said"]
    for text in ("step 1: a command names", "step 2: a stack lists", "step 3: a piece is moved from"):
        assert text in said


@pytest.mark.parametrize(
    ("commands", "dice"),
    [
        (["CHAT*** 1d6 = 4 *** <A>"], [[4]]),
        (["CHAT<A> - *** 1d6 = 6 *** <A>"], []),
        (["CHAT* A throws a 2", "MutableProperty\t1d6_result\t1\t2\tModule"], [[2]]),
        (["CHAT* a score of 2", "MutableProperty\tscore_result\t1\t2\tModule"], []),
        (["CHAT*** (TH DR) 5,5 ***   <A>   Axis SAN   [2 / 8]    (01.16)<Hull>"], [[5, 5]]),
        (["CHAT*** (IFT DR) 3,1,4 *** - total with Light Dust: 6     &lt;A&gt; ROF die: 5"], [[3, 1, 4]]),
        (["CHAT*** Fate = [skull] *** <A>"], []),
    ],
)
def test_dice_reports(events, commands, dice):
    assert events(Game().step(*commands))["dice"] == dice


def name_of(events, tmp_path, grid, point, boards="Field\t0\t0", **options):
    game = Game(("B1", (0, 0)), boards=boards).drag("B1", (point[0] + 50, point[1] + 50))
    return events(game, module(tmp_path / "g.vmod", grid, **options))["moves"][0][2]


# Raw column 3 and row 2 of a 740 by 735 board, whose last numbers are 11 across and 12 down.
@pytest.mark.parametrize(("sideways", "across", "down", "stagger"), list(product([False, True], repeat=4)))
def test_descents_and_stagger(events, tmp_path, sideways, across, down, stagger):
    column, row = {
        (False, False, False): (3, 2 + stagger),
        (False, True, False): (8, 2 + stagger),
        (False, False, True): (3, 10 - stagger),
        (False, True, True): (8, 10 - stagger),
        (True, False, False): (3, 2 + stagger),
        (True, True, False): (3, 9 - stagger),
        (True, False, True): (9, 2 + stagger),
        (True, True, True): (9, 9 - stagger),
    }[sideways, across, down]
    grid = hex_grid(sideways, hDescend=across, vDescend=down, stagger=stagger, hOff=0, vOff=0)
    assert name_of(events, tmp_path, grid, (210, 220) if sideways else (220, 210)) == f"{column:02}{row:02}"


@pytest.mark.parametrize(
    ("numbering", "name"),
    [
        ({"hType": "A", "hOff": 24, "vLeading": 0}, "BB3"),
        ({"first": "V", "sep": ".", "hLeading": 2}, "03.004"),
        ({"hOff": -5, "vType": "A", "vOff": -3}, "-02-B"),
        ({"locationFormat": "$row$ of $column$ ($gridLocation$)"}, "03 of 04 (0403)"),
    ],
)
def test_numbering(events, tmp_path, numbering, name):
    assert name_of(events, tmp_path, hex_grid(**numbering), (220, 210)) == name


def test_a_half_rounds_up(events, tmp_path):
    assert name_of(events, tmp_path, hex_grid(), (70, 70)) == "0201"


def test_a_grid_is_staggered_unless_it_says_not(events, tmp_path):
    assert name_of(events, tmp_path, hex_grid().replace(' stagger="false"', ""), (220, 210)) == "0404"


@pytest.mark.parametrize(
    ("form", "name"),
    [
        ("{gridLocation}", "0403"),
        ('{name + " + " + gridLocation}', "W + 0403"),
        ('{"$name$/$gridLocation$"}', "W/0403"),
        ("{gridLocation.trim()}", "0403"),
    ],
)
def test_a_location_format_may_be_an_expression(events, tmp_path, form, name):
    zone = tag("Zone", name="W", path="0,0;700,0;700,700;0,700", locationFormat=form, useParentGrid=True)
    assert name_of(events, tmp_path, tag("ZonedGrid", zone, hex_grid()), (220, 210)) == name


def test_zones_and_boards(events, tmp_path):
    own = hex_grid(vDescend=True)
    zones = tag(
        "ZonedGrid",
        tag("Zone", name="Box", path="0,0;100,0;0,100", locationFormat="$name$"),
        tag(
            "Zone",
            name="W",
            path="0,0;200,0;200,700;0,700",
            locationFormat="$name$ $gridLocation$",
            useParentGrid=True,
        ),
        tag("Zone", own, name="E", path="400,0;700,0;700,300;400,300", locationFormat="$gridLocation$"),
        hex_grid(),
    )
    points = (40, 35), (100, 70), (220, 210), (400, 35)
    assert [name_of(events, tmp_path, zones, each) for each in points] == ["Box", "W 0201", "0403", "0706"]
    two = {"boards": "Field\t0\t0\tField/rev\t1\t0"}
    assert name_of(events, tmp_path, hex_grid(), (740 + 740 - 220, 735 - 210), **two) == "0403"


@pytest.mark.parametrize(
    ("boards", "point", "name"),
    [
        ("bd\t0\t0\tp\tVER\t6\t", (681, 593), "F3"),
        ("bd\t0\t0\tp\tVER\t6\t", (625, 722), "E5/E6"),
        ("bd\t0\t0\tr\tVER\t6\t\tZOOM\t2.0", (962, 786), "F3"),
        ("bd\t0\t0\trr\tVER\t6\t", (400 + 1800 - 281, 400 + 645 - 193), "F3"),
        ("bd\t0\t0\trp\t450\t0\t900\t-1\tVER\t6\tbd\t0\t1\t01\tVER\t6\t", (1132, 917), "pL2"),
        ("bd\t0\t0\trp\t450\t0\t900\t-1\tVER\t6\tbd\t0\t1\t01\tVER\t6\t", (681, 593 + 645), "01F3"),
    ],
)
def test_vasl_boards(events, boards, point, name):
    game = Game(("4-6-7", (0, 0)), vasl=boards).change("4-6-7", level=2).drag("4-6-7", point)
    assert events(game)["moves"] == [("broken 4-6-7", "offboard", name)]


def test_an_unusual_vasl_board_needs_its_figures(run, tmp_path):
    log = (
        Game(("9-1", (0, 0)), vasl="bd\t0\t0\tBig\tVER\t1\t")
        .drag("9-1", (500, 500))
        .save(tmp_path / "a.vlog")
    )
    assert '"Big" may not have the standard hexes' in run("import", "--events", log).stderr
    figures = '<b width="9" height="5" hexWidth="100" hexHeight="100" A1CenterY="50" altHexGrain="true"/>'
    zipped(tmp_path / "boards/bdBig", {"BoardMetadata.xml": figures})
    assert '"to": "B2"' in run("import", "--events", log, "--boards", tmp_path / "boards").stdout


def test_no_password_is_shown(events):
    game = Game(("B1", "0203")).say(f"mine is {PASSWORDS['Blue']}, yours {PASSWORDS['Red']}!")
    assert events(game)["chat"] == ["mine is [password], yours [password]!"]


ENTITIES = '<!DOCTYPE d [<!ENTITY a "aaaa">]><d>&a;</d>'
GOOD = obfuscated(Game(("B1", "0203")).drag("B1", "0303").text())


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"other": "x"}, "no savedGame"),
        ({"buildFile.xml": "<a/>"}, "it is a module"),
        ({"savedGame": GOOD[:-1]}, "truncated"),
        ({"savedGame": GOOD[:201]}, "truncated"),
        ({"savedGame": Game(("B1", "0203")).step(f"M/1001/{MAP}/21").text()}, "cut short"),
        ({"savedGame": "PLAYER\thunter2"}, 'begins with "PLAYER"'),
        ({"savedGame": GOOD, "savedata": ENTITIES}, "entities"),
        ({"savedGame": b"0" * 2_000_000}, "past the limit"),
        ({"savedGame": b"!VCSZ00" + zlib.compress(bytes(2_000_000)).hex().encode()}, "past the limit"),
        ({"savedGame": GOOD, "moduledata": "<data><name>Other</name></data>"}, 'the module "Other"'),
        ({"savedGame": Game(("B1", "0203"), boards="Lake\t0\t0").text()}, 'board "Lake"'),
    ],
)
def test_bad_logs_are_refused(run, tmp_path, monkeypatch, members, cause):
    monkeypatch.setattr(container, "MOST_GAME_BYTES", 1_000_000)
    result = run(
        "import", "--events", zipped(tmp_path / "a.vlog", members), "--module", module(tmp_path / "m")
    )
    assert (result.exit_code, result.stdout) == (2, "")
    assert "a.vlog: " in result.stderr
    assert cause in result.stderr
    assert "hunter" not in result.stderr


def test_bad_modules_are_refused(run, tmp_path, write):
    log = zipped(tmp_path / "a.vlog", {"savedGame": GOOD})
    for vmod, cause in [
        (None, "--module"),
        (tmp_path / "none", "no such file"),
        (write(b"", "empty"), "empty"),
        (write(module(tmp_path / "m").read_bytes()[:-30], "cut"), "truncated"),
        (log, "not a module"),
        (zipped(tmp_path / "e", {"buildFile": ENTITIES}), "entities"),
        (module(tmp_path / "s", tag("SquareGrid")), "a square grid"),
        (module(tmp_path / "r", tag("RegionGrid")), "a region grid"),
        (module(tmp_path / "n", hex_grid(x0="nan")), "must be a number"),
    ]:
        result = run("import", "--events", log, *(["--module", vmod] if vmod else []))
        assert result.exit_code == 2
        assert cause in result.stderr


def test_a_damaged_log_is_judged_or_refused_by_name(run, tmp_path):
    folder = ROOT / "samples/vassal"
    whole = Game(("B1", "0303")).drag("B1", "0403").undo().change("B1", level=2).next_phase().roll(2).text()
    given_module = ["--module", folder / "ford.vmod"]

    def verdict_on(text):
        log = zipped(tmp_path / "a.vlog", {"savedGame": text})
        result = run(
            "check", log, *given_module, "--scenario", folder / "ford.scenario.json", "--format=json"
        )
        (report,) = json.loads(result.stdout)["files"]
        errors = [each for each in report["findings"] if each["severity"] == "error"]
        assert result.exit_code == STATUSES[report["verdict"]]
        assert bool(errors) == (result.exit_code in (1, 2))
        assert all(each["file"].endswith("a.vlog") for each in errors)
        audit = run("audit", tmp_path, *given_module)
        assert audit.exit_code in (0, 2, 3)
        assert audit.exit_code != 2 or report["verdict"] == "unchecked"
        return report["verdict"]

    assert verdict_on(whole) != "unchecked"
    dice, verdicts = random.Random(1), []
    for _ in range(60):
        at, junk = dice.randint(0, len(whole)), dice.choices("\x1b\t/;\\'-9", k=dice.randint(0, 2))
        verdicts.append(verdict_on(whole[:at] + "".join(junk) + whole[at + dice.randint(0, 12) :]))
    assert 5 <= verdicts.count("unchecked") <= 55  # the damage reaches the reader, and gets past it


@needs_shared
def test_answer_keys(run):
    keys = sorted(SHARED.glob("generated/*.json"))
    assert len(keys) >= 12
    for key in keys:
        given = [] if key.name.startswith("vasl") else ["--module", key.with_name("hexdemo.vmod")]
        result = run("import", "--events", key.with_suffix(".vlog"), *given)
        assert json.loads(result.stdout) == json.loads(key.read_text("utf-8")), key.name


@needs_shared
def test_dice_counts_of_real_logs(run, write):
    three = ("Alice", "Bob", "Chuck")
    for name, expected in {
        "full": {"Alice": (12, 1), "Bob": (5, 5)},
        "4players": {"Alice": (0, 11), "Bob": (0, 8), "Chuck": (0, 6), "Dave": (0, 10)},
        "multiple-1": {"Alice": (5, 3), "Bob": (5, 2)},
        "multiple-1a": {"Alice": (3, 2), "Bob": (3, 2)},
        "multiple-1b": {"Alice": (2, 1), "Bob": (2, 0)},
        "multiple-2": {"Bob": (2, 1), "Chuck": (2, 1)},
        "hotness-report-1": dict.fromkeys(three, (24, 9)),
        "hotness-report-2": dict.fromkeys(three, (16, 6)),
        "banner-updates": {"test": (3, 0)},
        "empty": {},
    }.items():
        log = write((SHARED / f"vasl-templates/{name}.vlog").read_bytes(), f"{name}/log")
        dice = json.loads(run("audit", log.parent, "--format", "json").stdout)["dice"]
        assert {d["player"]: (d["rolls"].get("2", 0), d["rolls"].get("1", 0)) for d in dice} == expected
    for name, rolls in {
        "3d6": "66 2 341 65 62 242",
        "download-test": "41 25 2 46 26 3 26 23 3",
        "custom-labels": "53 3 66 6 44 6 21 1",
    }.items():
        found = json.loads(run("import", "--events", SHARED / f"vasl-templates/{name}.vlog").stdout)
        assert found["dice"] == [list(map(int, roll)) for roll in rolls.split()]
    assert run("audit", SHARED / "vasl-templates").exit_code == 0


@needs_shared
@pytest.mark.parametrize(("last", "status"), [("exchange-3", 0), ("exchange-3-tampered", 1)])
def test_the_real_exchange(run, write, tmp_path, last, status):
    for name in ("exchange-1", "exchange-2-nested", last):
        write((SHARED / f"generated/{name}.vlog").read_bytes(), f"{name}.vlog")
    result = run("audit", tmp_path, "--module", SHARED / "generated/hexdemo.vmod")
    assert (result.exit_code, result.output.count("F2 is in 0504, but was in 0305")) == (status, status)
