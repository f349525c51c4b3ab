import json
import os
import re
import subprocess
import sys

import pytest

from tests.support.games import formation, hedge_log, hedge_map, river_log, river_map, river_scenario
from verifier.checking.catalogue import catalogue
from verifier.rules import BUILT_IN

EDIT = {"type": "edit", "units": "F1", "set": {"hex": "0102"}, "reason": "agreed"}


def run_apart(*args, **options):
    return subprocess.run([sys.executable, "-m", "verifier", *args], stderr=subprocess.PIPE, **options)


def test_a_finding_reads_alone(run, write):
    log = river_log()
    path = write(json.dumps(log).replace('{"type"', '\n  {"type"'))
    result = run("check", path)
    assert result.exit_code == 1
    assert result.output.splitlines() == [
        f"{path}:4:3: error[river-odds] entry 3: F1 attacks 0503 across a river at 150% "
        "(6 against 2 doubled to 4); 160% needs 7",
        "    in turn 1, french combat; rule: 1812 terrain chart, river hexsides; "
        "fresh: the opponent has not played on",
        f"{path}: illegal, 1 error in 3 of 3 actions (rules 1812)",
        "  play is in turn 1, french combat",
        "  waiting for french: 1 die for the attack of F1 on 0503 (entry 3)",
    ]


def test_the_report_gives_the_standing_and_the_winner(run, write):
    terms = {"conditions": [{"side": "french", "control": {"places": ["0303"]}}]}
    scenario = river_scenario(victory=terms)
    move, end = {"type": "move", "units": "F1", "path": ["0303"]}, {"type": "end", "reason": "completed"}
    path = write(river_log(move, end, scenario=scenario))
    assert "victory: undecided; as things stand, french wins" in run("show", path, "--entry", 1).output
    assert "played to its end in turn 1, french movement; french wins" in run("check", path).output
    assert "0303: control none -> french" in run("explain", path, "--entry", 1).output


def test_a_completed_game_with_no_conditions_takes_its_winner_on_trust(run, write):
    result = run("check", write(river_log({"type": "end", "reason": "completed", "winner": "russian"})))
    assert result.exit_code == 3
    assert re.search("on trust: entry 1: .*russian is named as the winner", result.output)


def test_no_heading_is_suggested_for_a_move_after_its_phase(run, write):
    log = river_log({"type": "phase", "phase": "combat"}, {"type": "move", "units": "F1", "path": ["0303"]})
    output = run("check", write(log)).output
    assert "wrong-phase" in output
    assert "forgotten" not in output


def test_a_warning_fails_only_when_strict(run, write):
    path = write(river_log(EDIT))
    statuses = [run("check", *flags, path).exit_code for flags in ([], ["--trust"], ["--trust", "--strict"])]
    assert statuses == [3, 0, 1]


def test_a_folder_is_searched_in_order_and_foreign_files_are_listed(run, write, tmp_path):
    paths = [write(river_map(), "a.JSON"), write(river_scenario(), "b.json"), write(river_log(), "c/d.json")]
    foreign = write([1], "list.json")
    write("{", ".hidden/cut.json")
    report = json.loads(run("check", "--format", "json", tmp_path, paths[0]).output)
    assert [file["file"] for file in report["files"]] == list(map(str, paths))
    assert [file["kind"] for file in report["files"]] == ["map", "scenario", "log"]
    assert report["skipped"] == [str(foreign)]


@pytest.mark.parametrize(
    "command", [["check"], ["show"], ["explain", "--entry", "1"], ["moves", "--entry", "0"]], ids=str
)
def test_names_cannot_steer_a_terminal(run, write, command):
    name = "F\x1b[2J\n\u202e\x9b1"
    scenario = river_scenario(units=[formation(name, "0101")])
    path = write(river_log({"type": "move", "units": name, "to": "0806"}, scenario=scenario))
    output = run(*command, path, *[name] * (command[0] == "moves")).output
    assert r"F\x1b[2J \u202e\x9b1" in output  # a line break in an id counts as a space
    assert output.replace("\n", "").isprintable()


def test_the_report_prints_on_a_windows_console(write):
    path = write(river_log({"type": "lose", "units": "\u041d\u0435\u0439 \u00bd"}))
    result = run_apart("check", path, stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, result.stderr) == (1, b"")
    assert b"\\u041d\\u0435\\u0439 \xbd" in result.stdout


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(write, no_color, coloured):
    reader, terminal = os.openpty()
    run_apart("check", write(river_log()), stdout=terminal, env=os.environ | {"NO_COLOR": no_color})
    assert (b"\x1b[" in os.read(reader, 4096)) == coloured
    os.close(reader)
    os.close(terminal)


def test_a_closed_pipe_is_no_verdict_and_no_traceback(write):
    reader, writer = os.pipe()
    os.close(reader)
    result = run_apart("check", write(river_log()), stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (2, b"")


def test_help_does_not_load_the_engine():
    code = "import sys, verifier.cli; print([m for m in sys.modules if 'engine' in m or 'schema' in m])"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert loaded == "[]\n"


def test_every_code_is_explained(run):
    for rule in (rule for rules in catalogue(BUILT_IN).values() for rule in rules):
        output = run("explain", rule.code.upper()).output
        assert rule.source in output
        assert rule.example in output
        assert rule.code in run("explain").output


def test_the_code_that_ci_formats_give_to_actions_on_trust_is_explained(run):
    result = run("explain", "on-trust")
    assert result.exit_code == 0
    assert "--trust" in result.output
    assert "on-trust" in run("explain").output
    assert 'did you mean "on-trust"?' in run("explain", "on-trst").output


def test_an_attack_is_explained_with_its_arithmetic(run, write):
    output = run("explain", write(river_log()), "--entry", 3).output
    for line in ("attack: 6 (F1) = 6", "2 doubled to 4, for a river", "100 x 6 / 4 = 150", "river-odds"):
        assert line in output


def test_a_move_is_explained_with_what_it_changes(run, write):
    output = run("explain", write(hedge_log()), "--entry", 1).output
    for line in ("C3: 1 (open ground), making 1 MF", "A: hex C4 -> C3", "C2-C3: advantage none -> american"):
        assert line in output


def test_show_gives_the_position_after_any_entry(run, write):
    path = write(hedge_log())
    before, after = (json.loads(run("show", path, "--entry", n, "--format", "json").output) for n in (0, 1))
    assert (before["units"]["A"]["hex"], before["advantage"]) == ("C4", {})
    assert (after["units"]["A"]["hex"], after["advantage"]) == ("C3", {"C2-C3": "american"})
    assert "C2-C3  american" in run("show", path).output


def costs(result):
    return {each["hex"]: each["cost"] for each in json.loads(result.output)["destinations"]}


def test_moves_lists_each_hex_with_its_cost(run, write):
    path = write(river_scenario(units=[formation("F1", "0101", movement=1)]))
    assert costs(run("moves", path, "F1", "--format", "json")) == {"0102": 1, "0201": 1}
    assert costs(run("moves", path, "F1", "--march", 2, "--format", "json")) == {
        **{"0102": 1, "0201": 1},
        **{"0103": 2, "0202": 2, "0301": 2, "0302": 2},
    }


def test_moves_looks_ahead_to_a_reinforcement(run, write):
    late = formation("R1", "0101", movement=1, enters={"turn": 3, "hexes": ["0801", "0802"]})
    del late["hex"]
    result = run("moves", write(river_scenario(units=[late])), "R1", "--format", "json")
    assert costs(result) == {"0801": 1, "0802": 1}
    assert "turn 3, russian movement" in result.output


def test_moves_carries_on_a_move(run, write):
    assert costs(run("moves", write(hedge_log()), "A", "--format", "json"))["C2"] == 2


def test_los_says_why(run, write):
    path = write(hedge_map())
    assert "blocked by the hedge C2-C3" in run("los", path, "c1", "C4").output
    view = json.loads(run("los", path, "C6", "C2", "--format", "json").output)
    assert (view["range"], view["blocked"], view["hindrance"], view["cover"]) == (4, False, 1, 1)


def test_los_reads_pairs_as_a_spreadsheet_saves_them(run, write):
    pairs = write("To;note;From\r\nc4;a;C1\r\n\r\nC2;b;C6\r\n".encode("utf-8-sig"), "pairs.csv")
    assert run("los", write(hedge_map()), "--pairs", pairs).output.splitlines() == [
        "from,to,range,blocked,hindrance,close",
        "C1,C4,3,1,0,0",
        "C6,C2,4,0,1,0",
    ]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("explain zoc-stp", 'did you mean "zoc-stop"?'),
        ("explain game.json", "--entry N"),
        ("explain game.json --entry 4", "no entry 4"),
        ("show map.json", "is a map"),
        ("show game.json --orders --format json", "not JSON"),
        ("import game.vlog --events --scenario game.json", "leave out"),
        ("show absent.json", "no such file"),
        ("moves game.json F9", 'no unit "F9"'),
        ("moves game.json F1 F2", "not one stack"),
        ("moves game.json F1 --double-time", 'no "double_time"'),
        ("los game.json 0101 0102", "no line of sight"),
        ("los map.json A1 Z9", '"Z9" is not on the map'),
        ("los map.json --pairs pairs.csv", "pairs.csv:3:"),
        ("los map.json --pairs game.json", '"from" and "to"'),
    ],
)
def test_a_question_with_no_answer_names_the_cause(run, write, tmp_path, monkeypatch, command, cause):
    write(river_log())
    write(hedge_map(), "map.json")
    write("from,to\nA1,A2\nA1,\n", "pairs.csv")
    monkeypatch.chdir(tmp_path)
    result = run(*command.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
