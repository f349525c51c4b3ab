"""Files that cannot be checked get a cause and a line; files as people save them get the clean result."""

import json
import os

import pytest

import verifier
from tests.support.games import hedge_log, river_log, river_map, river_scenario

CLEAN = json.dumps(river_log(), indent=1)


def only_finding(path):
    report = verifier.check(path)
    assert report.verdict == "unchecked"
    (finding,) = report.findings
    return finding


def outcome(path):
    report = verifier.check(path)
    return report.verdict, report.digest, [(each.entry, each.code, each.message) for each in report.findings]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        (" \n\n", 1, "empty"),
        ('{"version": 1,\n "entries": [],\n}', 2, "comma"),
        ('{"entries": [1,\n 2,]}', 2, "comma"),
        ('{"version": 1,\n // turn one\n "entries": []}', 2, "comments"),
        ('{"version": 1,\n \u201centries\u201d: []}', 2, "smart"),
        ("{\n'version': 1}", 2, "single quotes"),
        ('{"version":\n\u200b1}', 2, "U+200B"),
        ('{"entries": [\n{"hexside": 0304-0305}]}', 2, "cannot start with 0"),
        ('{"entries": [\n{"to": C3}]}', 2, "needs double quotes"),
        ('{"entries": [\n{"type": "move"', 2, "cut short"),
        ('{"title": "a\n"}', 1, "closing quote"),
        ('{\n"scenario": "C:\\games\\a.json"}', 2, "backslash"),
        ('```json\n{"entries": []}\n```', 1, "code fence"),
        ('Here is my turn:\n\n~~~\n{"entries": []}\n~~~', 3, "code fence"),
        ('{"entries": []}\n```', 2, "code fence"),
        ('{"title": "```",\n "entries": [],}', 2, "comma"),
        ('{"entries": []}\n{}', 2, "after the end"),
        ('{"version": 1\n "entries": []}', 2, 'expected ","'),
        ('{"entries": [\n{"to": "1",\n "to": "2"}]}', 3, '"to" appears twice'),
        ('{"entries": [],\n "\\u0065ntries": []}', 2, '"entries" appears twice'),
        ('{"entries": [],\n "x-a": NaN}', 2, "NaN"),
        ('{"entries": [],\n "x-a": -Infinity}', 2, "Infinity"),
        ('{"entries": [],\n "x-a": 1e999}', 2, "2^53"),
        (f'{{"entries": [],\n "x-a": {2**53}}}', 2, "2^53"),
        (f'{{"entries": [],\n "x-a": -{"9" * 5000}}}', 2, "2^53"),
        ('{"entries": [],\n "title": "\\ud800"}', 2, "surrogate"),
        ('{"entries": [],\n "title": "\\udc00\\ud800"}', 2, "surrogate"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_broken_json_is_named_at_its_line(write, text, line, cause):
    finding = only_finding(write(text))
    assert (finding.code, finding.line) == ("unreadable", line)
    assert cause in finding.message


def test_values_just_inside_what_json_readers_agree_on_are_accepted(write):
    text = json.dumps(river_log(**{"x-a": 2**53 - 1, "title": "\U0001f3b2 \\ud800"}))
    assert verifier.check(write(text)).verdict == "illegal"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-32"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace('"version"', '"title": "B\u00e9r\u00e9zina", "version"').encode("cp1252"),
    ],
    ids=["bom", "utf-16", "utf-16-be", "utf-16-bare", "utf-32", "crlf", "cr", "cp1252"],
)
def test_encodings_and_line_ends_change_nothing(write, saved):
    clean, other = write(CLEAN, "clean.json"), write(saved)
    assert outcome(other) == outcome(clean)
    assert verifier.check(other).findings[0].line == verifier.check(clean).findings[0].line


def test_letter_case_spaces_and_quoted_numbers_change_nothing(write):
    sloppy = river_log(
        {"type": "MOVE", "units": "f1", "path": [303, " 0403 "]},
        {"type": " Phase", "phase": "Combat", "side": "FRENCH", "turn": "1"},
        {"type": "Attack", "units": ["F1 "], "target": 503},
        version="1",
        scenario=river_scenario(rules=1812, sides=["French", "Russian"]),
    )
    assert outcome(write(sloppy)) == outcome(write(CLEAN, "clean.json"))


def test_lettered_hexes_are_read_in_any_case(write):
    sloppy = hedge_log(
        {"type": "move", "units": "A", "path": ["c3"]},
        {"type": "advantage", "side": "German", "hexside": "c3 \u2013 c2"},
    )
    assert outcome(write(sloppy)) == outcome(write(hedge_log(), "clean.json"))


@pytest.mark.parametrize(
    ("log", "unit", "written", "meant"),
    [
        *((river_log, "F1", written, "0403") for written in ("403", "4.3", "04-03", "O4O3")),
        *((hedge_log, "A", written, "C3") for written in ("C03", "c 3")),
        (river_log, "F1", "903", None),
    ],
)
def test_a_misspelt_hex_gets_a_hint(write, log, unit, written, meant):
    (finding,) = verifier.check(write(log({"type": "move", "units": unit, "to": written}))).findings
    assert finding.code == "unknown-hex"
    assert f'did you mean "{meant}"?' in finding.message if meant else "did you mean" not in finding.message


def test_bytes_that_are_no_text(write):
    assert "save it as UTF-8" in only_finding(write(b'{"title": "\x81\xff"}')).message


def test_missing_file(tmp_path):
    assert "no such file" in only_finding(tmp_path / "absent.json").message


def test_missing_scenario_is_reported_where_it_is_named(write):
    finding = only_finding(write(river_log(scenario="absent.json")))
    assert (finding.code, finding.line) == ("unreadable", 3)
    assert '"absent.json": there is no such file' in finding.message


def test_paths_are_relative_to_the_file_that_holds_them(write):
    write(river_map(), "the maps/map.json")
    write(river_scenario(map="..\\the maps\\map.json"), "scenarios/one.json")
    log = write(river_log(scenario="../scenarios/one.json"), "games/game.json")
    assert outcome(log) == outcome(write(CLEAN))


def test_a_fault_in_a_scenario_points_into_that_file(write):
    scenario = write('{"sides": [],\n "units": [,]}', "scenario.json")
    finding = only_finding(write(river_log(scenario="scenario.json")))
    assert (finding.file, finding.line) == (str(scenario), 2)


@pytest.mark.parametrize("scenario", ["game.json", river_scenario(map="./game.json")], ids=["log", "map"])
def test_a_path_that_loops(write, scenario):
    assert "loops" in only_finding(write(river_log(scenario=scenario))).message


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and named pipes")
def test_links_that_loop_and_pipes_do_not_hang(write, tmp_path):
    (tmp_path / "link.json").symlink_to("link.json")
    os.mkfifo(tmp_path / "pipe.json")
    assert "links loop" in only_finding(write(river_log(scenario="link.json"))).message
    assert "a pipe" in only_finding(write(river_log(scenario="pipe.json"))).message


@pytest.mark.parametrize("secret", ["password=hunter2", '{"hunter2": 1, "hunter2": 2}'])
def test_a_log_cannot_show_an_unrelated_file(write, secret):
    write(secret, "secret.txt")
    message = only_finding(write(river_log(scenario="secret.txt"))).message
    assert "not a scenario" in message
    assert "hunter2" not in message


def test_a_later_version_is_told_only_that(write):
    finding = only_finding(write(river_log(version=2, novelty=True)))
    assert "needs a newer verifier" in finding.message


def test_other_files_are_still_checked(write, run, tmp_path):
    result = run("check", "--format", "json", tmp_path / "absent.json", write("{", "cut.json"), write(CLEAN))
    assert result.exit_code == 2
    assert [file["verdict"] for file in json.loads(result.output)["files"]] == [*["unchecked"] * 2, "illegal"]


def test_a_folder_with_nothing_to_check(write, run, tmp_path):
    write({"name": "some package"}, "package.json")
    result = run("check", tmp_path)
    assert result.exit_code == 2
    assert "nothing to check" in result.output
