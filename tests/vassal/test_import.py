"""From VASSAL logs to entries and verdicts. The import itself must never cause a finding."""

import json
import re
import shlex
import shutil
import zipfile

import pytest
from jsonschema import Draft202012Validator

from tests.support.drawn_boards import METADATA, Sketch, zipped
from tests.support.paths import ROOT
from tests.support.vassal_games import FIREFIGHT, at_grips, checker, firefight, scenario, start, unit
from tests.support.vassal_samples import write_samples
from tests.support.vlogs import PASSWORDS, Game, hex_grid, module, pixels
from verifier.files.schemas import inlined, published


@pytest.fixture
def verdict(run, write, tmp_path):
    return checker(run, write, tmp_path)


def test_a_zone_violation_and_a_river_attack(run, tmp_path):
    folder = ROOT / "samples/vassal"
    log = folder / "logs/blue-1.vlog"
    given = [log, "--module", folder / "ford.vmod", "--scenario", folder / "ford.scenario.json"]
    result = run("check", *given, "--format", "json")
    report = json.loads(result.stdout)
    assert Draft202012Validator(inlined(published("report.schema.json"), "report.schema.json")).is_valid(
        report
    )
    assert [(each["code"], each["origin"]) for each in report["files"][0]["findings"]] == [
        ("zoc-stop", {"file": str(log), "step": 4}),
        ("river-odds", {"file": str(log), "step": 8}),
    ]
    assert result.exit_code == 1
    run("import", *given, "-o", tmp_path / "game.json")
    assert "from blue-1.vlog, step 8" in run("check", tmp_path / "game.json").output


HONEST = {
    "a nudge": (lambda g: g.drag("B1", (212, 228)), "", {"B1": "0303"}),
    "dragged back": (lambda g: g.drag("B1", "1210", "0303"), "", {"B1": "0303"}),
    "undone": (lambda g: g.drag("B1", "1210").undo().drag("B1", "0304"), "move", {"B1": "0304"}),
    "a leap": (lambda g: g.drag("B1", "0701"), "move", {"B1": "0701"}),
    "too far, then corrected": (lambda g: g.drag("B1", "0901", "0501"), "move", {"B1": "0501"}),
    "dithering": (lambda g: g.drag("B1", "0302", "0202", "0203", "0304", "0403"), "move", {"B1": "0403"}),
    "by turns": (lambda g: g.drag("B1", "0302").drag("B2", "0307").drag("B1", "0301"), "move move", {}),
    "parked aside": (lambda g: g.drag("B1", (5, 5), "0302"), "move", {"B1": "0302"}),
    "a marker": (lambda g: g.put("marker", "0303").drag("marker", "1210"), "", {}),
    "no tracker": (
        lambda g: g.drag("B1", "0302").drag("R2", "0907").drag("B1", "0301"),
        "move phase move phase move",
        {},
    ),
    "retreat and advance": (
        lambda g: (
            at_grips(g).next_phase().say("B1 attacks 0604").roll(4).drag("R1", "0704").drag("B1", "0604")
        ),
        "move phase attack retreat advance",
        {"R1": "0704", "B1": "0604"},
    ),
    "a loss": (
        lambda g: at_grips(g).say("B1 attacks R1").roll(5).delete("R1"),
        "move phase attack",
        {"R1": None},
    ),
    "an exchange": (
        lambda g: at_grips(g).say("B1 attacks R1").roll(6).delete("R1").drag("B1", (5, 5)),
        "move phase attack lose",
        {"B1": None},
    ),
    "talk before the roll": (
        lambda g: at_grips(g).say("B1 attacks R1").say("wish me luck").roll(2),
        "move phase attack roll",
        {},
    ),
    "combat not typed": (
        lambda g: at_grips(g).roll(4).drag("R1", "0704").drag("B1", "0604").next_phase(2),
        "move phase attack retreat advance phase",
        {"R1": "0704", "B1": "0604"},
    ),
    "deleted for no reason": (lambda g: g.delete("R2"), "edit", {"R2": None}),
    "typed, then dragged": (
        lambda g: g.say("B1 0302 0301").drag("B1", "0302", "0301"),
        "move",
        {"B1": "0301"},
    ),
    "dragged, then typed": (lambda g: g.drag("B1", "0301").say("B1 0302 0301"), "move", {"B1": "0301"}),
    "talk like orders": (
        lambda g: g.say("draw").say("undo").say("roll 4").say("B1 to 0302 next time").drag("B1", "0304"),
        "move",
        {},
    ),
    "a retreat still to come": (
        lambda g: at_grips(g).say("B1 attacks R1").roll(4).next_phase(2),
        "move phase attack",
        {},
    ),
}


@pytest.mark.parametrize(("play", "types", "hexes"), HONEST.values(), ids=HONEST)
def test_honest_play_raises_nothing(verdict, play, types, hexes):
    result = verdict(play(start()))
    assert (result["found"], result["types"]) == ([], types)
    assert hexes.items() <= result["hexes"].items()


@pytest.mark.parametrize(
    ("play", "found"),
    [
        (lambda g: g.drag("B1", "0901"), ("no-route", 1)),
        (lambda g: g.drag("B2", "0307", "0308", "0309", "0310", "0410", "0510"), ("move-allowance", 5)),
        (lambda g: g.drag("B1", "0302").drag("R2", "0907").next_phase(), ("wrong-side", 2)),
        (lambda g: g.next_phase().drag("B1", "0302"), ("wrong-phase", 2)),
        (lambda g: at_grips(g).say("B1 attacks R1").roll(4).drag("R1", "0603"), ("zoc-retreat", 5)),
    ],
)
def test_breaches_point_at_their_step(verdict, play, found):
    assert [each for each in verdict(play(start()))["found"] if each[0] != "open-rule"] == [found]


def test_a_tracker_that_is_put_back_is_forgiven(verdict):
    game = start().next_phase(2)
    game.phase = 0
    assert verdict(game.step(game.tracker()).drag("B1", "0302"))["types"] == "move"


def test_a_retreat_in_the_next_log_runs_into_a_move(verdict, tmp_path):
    game = at_grips(start()).next_phase().say("B1 attacks R1").roll(4).next_phase()
    game.save(tmp_path / "logs/first.vlog")
    result = verdict(game.begin("Red").drag("R1", "0704").drag("R2", "0907"))
    assert (result["found"], result["types"]) == ([], "move phase attack retreat phase move")


def test_a_gap_is_a_finding_and_play_goes_on_from_it(verdict, run, tmp_path):
    game = start().drag("B1", "0302").next_phase(2)
    game.save(tmp_path / "logs/first.vlog")
    result = verdict(game.drag("R2", "1210").begin("Red").drag("R2", "1209"))
    assert (result["found"], result["hexes"]["R2"]) == ([("log-gap", 0)], "1209")
    assert "error[log-gap]" in run("explain", tmp_path / "out.json", "--entry", 2).output
    assert "were not checked" in run("check", tmp_path).stderr


def test_what_is_not_interpreted_is_listed(verdict):
    game = start(("marker", "0101")).say("hello").roll(3).undo().roll(2).change("B1", level=2).delete("R2")
    result = verdict(game.say("B1 attaks 0604").step("SNOTE\tsecret plan"))
    for text in (
        "1 piece taken for markers: marker",
        "not orders: 1 (last.vlog step 1)",
        "looks like an order",
        "1 command of kinds that are not read",
    ):
        assert text in result["left"]
    for text in (
        "2: North's roll of 3 (1d6) was undone",
        "4: no order, and no legal reading of the board, calls for this roll",
        "5: B1 is flipped",
        "6: a unit is deleted or taken off the map",
    ):
        assert text in result["trusted"]
    assert result["coverage"] == (0, 4)


def test_set_up_and_reinforcements(verdict):
    late = unit("B4", enters={"turn": 2, "hexes": ["0101"]})
    setting = scenario(unit("B3", setup={"hexes": ["0110"]}), late)
    game = start(("B3", (5, 5))).drag("B3", "0110", "0109").put("B4", "0101").drag("B4", "0102")
    result = verdict(game, setting)
    assert (result["found"], result["types"]) == ([("too-early", 3)], "setup move move")


def test_pieces_are_matched_by_label_hex_and_mapping(verdict):
    game = Game(
        ("Foot#1", "0303"), ("Foot#2", "0306"), ("marker", "0306"), ("Rifles", "0604"), ("Rest", "0604")
    )
    game.change("Foot#1", label="b1").begin().drag("Foot#1", "0302").drag("Foot#2", "0307")
    game.next_phase(2).drag("Rifles", "0704")
    assert re.findall(r"(R.) has no piece in view", verdict(game)["trusted"]) == ["R1", "R2"]
    result = verdict(game, mapping={"pieces": {"Rifles@0604": "R1", "Rest": None}})
    assert (result["found"], result["hexes"]) == ([], {"B1": "0302", "B2": "0307", "R1": "0704", "R2": None})


@pytest.mark.parametrize("trait", ["mask", "hide"])
def test_a_verdict_gives_no_hidden_piece_away(verdict, trait):
    game = start().change("B1", **{trait: PASSWORDS["Blue"]}).drag("B1", "1210")
    game.say(f"note: {PASSWORDS['Blue']}")
    result = verdict(game)
    assert (result["found"], result["hexes"]["B1"]) == ([], None)
    assert "1210" not in result["text"]
    assert "--reveal" in result["left"]
    assert verdict(game, None, "--reveal")["found"] == [("no-route", 2)]


def test_a_vasl_turn(verdict):
    game = firefight().step("CHAT* New: Axis Turn 1 - MPh *")
    for piece in ("4-6-7 1sq", "LMG", "9-1"):  # six hexes, which takes the leader
        game.drag(piece, "I3")
    game.step("CHAT* Axis Turn 1 - AFPh *").say("G Lt fire at K4").roll(2, 3).roll(3, button="SA dr")
    game.roll(6, 5, button="MC DR").change("4-4-7 1sq", level=2).put("DM", "K4")
    game.step("CHAT* Axis Turn 1 - RtPh *").drag("4-4-7 1sq", "L4").step("CHAT* Axis Turn 1 - APh *")
    result = verdict(game.drag(["4-6-7 1sq", "9-1", "LMG"], "J3"), FIREFIGHT)
    assert (result["found"], result["types"]) == ([], "phase move phase fire roll phase rout phase advance")
    assert result["entries"][3] == {"type": "fire", "units": ["G", "Lt"], "target": "K4", "dice": [2, 3]}


def test_vasl_with_nothing_typed(verdict):
    game = (
        firefight().put("CX", "C3").drag(["4-6-7 1sq", "LMG"], "I3").roll(2, 2).change("4-4-7 1sq", level=2)
    )
    result = verdict(game.drag("4-4-7 1sq", "L4").drag("9-1", "D3"), FIREFIGHT)
    assert (result["found"], result["types"]) == ([], "phase move phase fire edit phase rout phase advance")
    assert result["entries"][1]["double_time"]
    assert verdict(firefight().drag(["4-6-7 1sq", "LMG"], "I3"), FIREFIGHT)["found"] == [("no-route", 1)]
    assert verdict(firefight().drag("4-6-7 1sq", "I3"), FIREFIGHT)["found"] == [
        ("no-route", 1)
    ]  # even unladen


@pytest.mark.parametrize(
    "numbering",
    [{}, {"stagger": True}, {"hType": "A", "vDescend": True}, {"sideways": True, "first": "V", "sep": "."}],
    ids=str,
)
def test_a_draft_is_enough_for_a_verdict(run, tmp_path, numbering):
    def place(column, row):
        x, y = 40 + 60 * column, 35 + 70 * row + 35 * (column % 2)
        return (y + 50, x + 50) if numbering.get("sideways") else (x + 50, y + 50)

    game = Game(
        ("Foot#1", place(2, 2)), ("Foot#2", place(2, 2)), ("R1", place(5, 3)), ("marker", place(1, 1))
    )
    log = game.drag("Foot#2", place(3, 2), place(4, 3), place(4, 4)).save(tmp_path / "a.vlog")
    given = ["--module", module(tmp_path / "m.vmod", hex_grid(**numbering))]
    assert run("draft", log, *given, "-o", tmp_path / "s.json").exit_code == 0
    assert run("draft", log, *given, "-o", tmp_path / "s.json").exit_code == 2
    result = run(
        "check", log, *given, "--scenario", tmp_path / "s.json", "--mapping", tmp_path / "s.mapping.json"
    )
    assert re.findall(r"step (\d): error\[(.*?)]", result.output) == [("3", "zoc-stop")]
    assert "still to be filled in" in result.output


def test_a_vasl_draft(run, tmp_path):
    run("draft", firefight().save(tmp_path / "a.vsav"), "-o", tmp_path / "s.json")
    units = json.loads((tmp_path / "s.json").read_text())["units"]
    assert [(each["counter"], each.get("hex", each.get("carried_by"))) for each in units] == [
        ("4-6-7", "C3"),
        ("9-1", "C3"),
        ("lmg", units[0]["id"]),
        ("4-4-7", "K4"),
    ]
    assert run("check", tmp_path / "s.json").exit_code == 0


def test_refusals(run, write, tmp_path):
    log, vmod = start().drag("B1", "0302").save(tmp_path / "a.vlog"), module(tmp_path / "m.vmod")
    good, odd = write(scenario(), "s.json"), scenario()
    odd["map"]["grid"]["low_columns"] = "odd"
    strangers = write(scenario(units=[unit("B9", hex="0101")]), "other.json")
    mapping = write({"version": 1, "pieces": {"x": "B11"}}, "m.json")
    for options, cause in [
        (["--module", vmod], "--scenario"),
        (["--scenario", good], "--module"),
        (["--module", vmod, "--scenario", write(odd, "odd.json")], "low_columns"),
        (["--module", vmod, "--scenario", strangers], "none of its pieces"),
        (["--module", vmod, "--scenario", good, "--mapping", mapping], 'did you mean "B1"?'),
    ]:
        result = run("check", log, *options)
        assert (result.exit_code, cause in result.output) == (2, True), result.output
    result = run("import", log, "--module", vmod, "--scenario", good, "-o", good)
    assert (result.exit_code, json.loads(good.read_text())) == (2, scenario())


def test_an_origin_excuses_no_breach(run, write):
    origin = {"file": "a.vlog", "step": 1, "unjudged": "trust me"}
    entries = [{"type": "move", "units": "B1", "to": "1210", "origin": origin}]
    result = run("check", write({"version": 1, "scenario": scenario(), "entries": entries}))
    assert (result.exit_code, "trust me (from a.vlog, step 1)" in result.output) == (1, True)


def test_what_an_origin_excuses_is_counted_in_a_warning(run, write, verdict):
    origin = {"file": "a.vlog", "step": 1, "unjudged": "trust me"}
    edit = {"type": "edit", "units": "B1", "set": {"hex": "1210"}, "reason": "none", "origin": origin}

    def found(*entries):
        path = write({"version": 1, "scenario": scenario(), "entries": list(entries)})
        result = run("check", path, "--strict", "--format", "json")
        assert result.exit_code == 1
        return [(each["code"], each["entry"]) for each in json.loads(result.stdout)["files"][0]["findings"]]

    assert found(edit, edit | {"units": "B2"}) == [("log-doubt", 2)]
    assert found({"type": "move", "units": "B2", "to": "0307"}, edit) == [("manual-edit", 2)]
    result = verdict(start().delete("R2"))
    assert (result["direct"], result["stored"]) == ([], ["log-doubt"])


def test_a_doubt_names_the_rule_that_it_spares(verdict):
    result = verdict(at_grips(start()).drag("B1", "0503"))
    assert re.fullmatch("3: .*second thoughts.*as dragged, it would be zoc-stop", result["trusted"])


def test_a_careless_drop_excuses_one_hex_and_no_more(verdict):
    def dropped_low_in(name):
        x, y = pixels(name)
        return verdict(start().drag("B2", (x, y + 32)))

    assert dropped_low_in("0808")["found"] == []  # five hexes off
    assert dropped_low_in("0809")["found"] == [("no-route", 1)]


def test_chat_is_kept_in_its_place(verdict, tmp_path):
    game = start().say("<b>hello</b>").drag("B1", "0403", "0504").say(f"B1 attacks R1 or {PASSWORDS['Red']}")
    result = verdict(game)
    assert result["notes"] == ["North: <b>hello</b>", "North: B1 attacks R1 or [password]"]
    assert [each["type"] for each in json.loads(result["text"])["entries"]] == ["note", "move", "note"]
    assert "an attack or fire, but are not typed orders: 1 (last.vlog step 4)" in result["left"]


def test_a_vassal_log_is_named_where_json_is_wanted(run, tmp_path):
    result = run("report", start().save(tmp_path / "a.vlog"))
    assert (result.exit_code, "verifier import" in result.output) == (2, True)


def test_a_draft_with_no_terrain_allows_for_a_road(run, tmp_path):
    def checked(end):
        log = firefight().drag(["4-6-7 1sq", "LMG"], end).save(tmp_path / "a.vlog")
        run("draft", log, "-o", tmp_path / "s.json")
        return run("check", log, "--scenario", tmp_path / "s.json", "--mapping", tmp_path / "s.mapping.json")

    assert (checked("H3").exit_code, checked("I3").exit_code) == (3, 1)
    assert "the terrain, which is still to be filled in" in checked("D3").output


@pytest.mark.parametrize(
    ("picked", "start_at", "drags", "expected"),
    [
        ("bd\t0\t0\tq\tVER\t6\t", (513, 561), [(513, 626)], "qC4"),
        # From qC6, over the seam at qD6, to the last row of a reversed r
        ("bd\t0\t0\tq\tVER\t6\tbd\t0\t1\trr\tVER\t6\t", (513, 755), [(569, 787), (513, 819)], "rG6"),
    ],
)
def test_a_draft_takes_the_boards_at_hand(run, write, tmp_path, picked, start_at, drags, expected):
    for name in "qr":
        sized = {"BoardMetadata.xml": METADATA.format('width="9" height="6"')}
        write(zipped(Sketch().members() | sized), f"bd{name}")
    game = Game(("4-6-7 1sq", start_at), ("4-4-7 1sq", (794, 529)), vasl=picked)
    log, boards = game.drag("4-6-7 1sq", *drags).save(tmp_path / "a.vlog"), ["--boards", tmp_path]
    run("draft", log, "-o", tmp_path / "s.json", *boards)
    assert "boards" in json.loads((tmp_path / "s.json").read_text())["map"]
    given = ["--scenario", tmp_path / "s.json", "--mapping", tmp_path / "s.mapping.json", *boards]
    (report,) = json.loads(run("check", log, *given, "--format", "json").stdout)["files"]
    assert (report["findings"], report["entries"]) == ([], 2)
    assert report["position"]["units"]["GU1"]["hex"] in (expected, expected[1:])


def test_the_samples_are_current(tmp_path):
    write_samples(tmp_path)
    for path in tmp_path.rglob("*.v*"):
        name = "buildFile.xml" if path.suffix == ".vmod" else "savedGame"
        with (
            zipfile.ZipFile(path) as new,
            zipfile.ZipFile(ROOT / "samples/vassal" / path.relative_to(tmp_path)) as old,
        ):
            assert new.read(name) == old.read(name)


def test_the_walkthrough_is_real(run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples/vasl", tmp_path / "vasl")
    monkeypatch.chdir(shutil.copytree(ROOT / "samples/vassal", tmp_path / "vassal"))
    page = (ROOT / "docs/vassal.md").read_text("utf-8")
    blocks = re.findall(r"^```shell-session\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert len(blocks) >= 4
    for command, *shown in map(str.splitlines, blocks):
        pattern = "".join("(?:.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in shown)
        output = run(*shlex.split(command)[2:]).output.replace("\\", "/")
        assert re.fullmatch(pattern, output), output
