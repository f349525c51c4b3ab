"""SARIF, GitHub annotations and JUnit: one list of findings, whatever the names hold."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from jsonschema import Draft4Validator, FormatChecker

from tests.support.games import formation, river_log, river_map, river_scenario
from tests.support.mail_players import Player, command, skirmish
from tests.support.paths import ROOT
from verifier.output.reports import as_sarif

SARIF_SCHEMA = ROOT.parent / "shared/data/sarif-schema-2.1.0.json"
VASSAL = "samples/vassal/logs --module samples/vassal/ford.vmod --scenario samples/vassal/ford.scenario.json"
NASTY = "\r\n::error::%0A ##[error]]]><&\x00\x1b[31m\uffff\u2028{0}[a](b)"
EDIT = {"type": "edit", "units": "F1", "set": {"hex": "0102"}, "reason": "agreed"}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def sarif(run):
    return lambda *args: json.loads(run("check", "--format", "sarif", *args).stdout)["runs"][0]


@pytest.fixture
def waived(seeded_mail, tmp_path):

    (tmp_path / "s.json").write_text(json.dumps(skirmish()))
    command("new", "s.json", "-o", "new.json")
    players = french, _, referee = [Player(tmp_path / n, n) for n in ("french", "russian", "referee")]
    source = tmp_path / "new.json"
    for player in players:
        player.join(source)
        source = player.log
    french.write(referee.entries)
    french.add({"type": "move", "units": "F3", "path": ["0701", "0601", "0501", "0401"]})
    french.send("--force")
    referee.write(french.entries)
    referee.add({"type": "ruling", "action": "waive", "entry": 4, "code": "move-allowance"})
    referee.send()
    return referee.log


def annotations(output):
    """As GitHub's runner reads them."""
    for level, written, message in re.findall(r"(?m)^\s*::(\S+) (.*?)::(.*)$", output):
        properties = dict(pair.split("=", 1) for pair in written.split(","))
        yield level, {key: unquote(value) for key, value in properties.items()}, unquote(message)


def fingerprints(run):
    return [result["partialFingerprints"]["verifier/v1"] for result in run["results"]]


@pytest.mark.parametrize("args", ["samples/berezina.disputed.json", "docs/flawed", VASSAL])
def test_all_formats_give_one_list(run, monkeypatch, args):
    monkeypatch.chdir(ROOT)
    forms = ("json", "text", "sarif", "github", "junit")
    results = [run("check", *args.split(), "--format", form) for form in forms]
    assert len({result.exit_code for result in results}) == 1
    plain, text, sarif, github, junit = (result.stdout for result in results)
    files = json.loads(plain)["files"]
    found = [each for file in files for each in file["findings"]]
    codes = [each["code"] for each in found]
    trusted = sum(len(file["on_trust"]) for file in files)
    assert len(codes) > 2
    assert re.findall(r"(?:error|warning|note)\[(.*?)\]", text) == codes
    assert text.count(" on trust: ") == trusted
    cases = [re.split("[, ]", case.get("name"))[0] for case in ElementTree.fromstring(junit).iter("testcase")]
    for names in (cases, [each["ruleId"] for each in json.loads(sarif)["runs"][0]["results"]]):
        assert [name for name in names if name not in ("verdict", "summary", "on-trust")] == codes
        assert names.count("on-trust") == trusted
    shown = {(each["title"], each.get("file"), each.get("line")) for _, each, _ in annotations(github)}
    for each in found:
        place = each["code"], Path(each["file"]).as_posix(), None if "origin" in each else str(each["line"])
        assert place in shown or f"[{each['code']}] " in github


@pytest.mark.skipif(not SARIF_SCHEMA.exists(), reason="the SARIF schema is not beside this checkout")
def test_sarif_is_valid(run, write, waived, monkeypatch, tmp_path):
    validator = Draft4Validator(json.loads(SARIF_SCHEMA.read_text("utf-8")), format_checker=FormatChecker())
    write("{", "cut short.json")
    write({"name": "x"}, "package.json")
    write(river_log(EDIT), "edited.json")
    write(river_log(expect=[{"entry": 3, "code": "river-odds"}, {"code": NASTY}]))
    monkeypatch.chdir(ROOT)
    for args in (
        [tmp_path, "docs/flawed", "--ignore", "river-gap", "--expect"],
        VASSAL.split(),
        ["samples/berezina.map.json"],
    ):
        assert list(validator.iter_errors(json.loads(run("check", "--format", "sarif", *args).stdout))) == []


def test_the_shape_of_sarif(sarif, write):
    text = json.dumps(river_log()).replace('{"type"', '\n  {"type"')
    found = sarif(write(text, "my games/#1 é%.json"))
    (result,), (rule,) = found["results"], found["tool"]["driver"]["rules"]
    assert (result["ruleId"], result["ruleIndex"], result["level"]) == (rule["id"], 0, "error")
    assert "river" in rule["fullDescription"]["text"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20games/%231%20%C3%A9%25.json"},
        "region": {"startLine": 4, "startColumn": 3, "endLine": 4, "endColumn": 4},
    }
    (file,) = found["properties"]["files"]
    assert (file["coverage"], file["on_trust"]) == ({"judged": 3, "total": 3}, [])
    found, subject = sarif(write(river_map())), "whether its terrain suits a rule set"
    (summary,) = found["invocations"][0]["toolExecutionNotifications"]
    assert found["properties"]["files"][0]["not_checked"] == [subject]
    assert f"not checked: {subject}" in summary["message"]["text"]
    assert not sarif("missing.json")["invocations"][0]["executionSuccessful"]


def test_fingerprints_outlast_layout_and_tell_findings_apart(sarif, write):
    hexmap = river_map(terrain={"city": ["0101", "0101", "0101", "0202", "0202"]})
    files = {"a.json": river_log(EDIT, EDIT), "b.json": river_log(EDIT), "m.json": hexmap}
    paths = [write(value, name) for name, value in files.items()]
    before = fingerprints(sarif(*files))
    assert len(set(before)) == len(before) >= 6
    for name, value in files.items():
        write("\n\n" + json.dumps({"note": "new"} | value, indent=7), name)
    assert fingerprints(sarif(*paths)) == before
    assert fingerprints(sarif("./a.json", "--since", 2)) == [
        before[1],
        before[3],
    ]  # its warning, and its trust


def test_a_waived_finding_is_shown_and_fails_nothing(run, sarif, waived):
    found = sarif(waived)
    (result,) = found["properties"]["suppressed"]
    assert "move-allowance" not in [each["ruleId"] for each in found["results"]]
    assert result["ruleId"] == "move-allowance"
    assert result["suppressions"] == [{"kind": "inSource", "justification": "waived by a ruling"}]
    shown = annotations(run("check", waived, "--format", "github").stdout)
    levels = {properties["title"]: level for level, properties, _ in shown}
    assert levels == {"move-allowance": "notice", "ruling": "notice", "on-trust": "warning"}  # it is unsigned
    suite = ElementTree.fromstring(run("check", waived, "--format", "junit", "--trust").stdout)[0]
    assert (suite.get("failures"), suite.get("skipped")) == ("0", "2")  # the finding, and the trust


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such file name")
def test_names_stay_text(run, sarif, write):
    name = "::warning a,b=%::\n##[error]<.json"
    scenario = river_scenario(units=[formation("F" + NASTY, "0101")])
    write(river_log({"type": "move", "units": "F" + NASTY, "path": ["0505"]}, scenario=scenario), name)
    output = run("check", name, "--format", "github").stdout
    ((level, properties, message),) = annotations(output)
    assert (level, properties["file"]) == ("error", name.replace("##[", "##\\["))
    assert "::error::%0A" in message
    assert "##[" not in output
    assert all(line.startswith("verifier: ") for line in output.splitlines()[1:])
    failure = ElementTree.fromstring(run("check", name, "--format", "junit").stdout).findall(".//failure")[1]
    assert "]]><&\\x00" in failure.get("message")
    assert "{{0}}\\[a\\](b)" in sarif(name)["results"][0]["message"]["text"]


@pytest.mark.parametrize(
    ("content", "flags", "counts"),
    [
        (river_log(), [], ["2", "2", "0"]),
        (river_log(EDIT), [], ["3", "2", "0"]),
        (river_log(EDIT), ["--trust"], ["3", "0", "0"]),
        (river_log(EDIT), ["--strict", "--trust"], ["3", "2", "0"]),
        (river_log(), ["--since", "4"], ["1", "1", "0"]),
        ("{", [], ["2", "0", "2"]),
    ],
)
def test_junit_fails_when_the_check_does(run, write, content, flags, counts):
    root = ElementTree.fromstring(run("check", write(content), "--format", "junit", *flags).stdout)
    assert [root.get(key) for key in ("tests", "failures", "errors")] == counts


@pytest.mark.parametrize(
    ("flags", "status", "level", "outcome"),
    [([], 3, "warning", "failure"), (["--trust"], 0, "note", "skipped")],
)
def test_what_is_on_trust_is_in_every_format(run, sarif, write, flags, status, level, outcome):
    text = json.dumps(river_log({"type": "note", "text": "hello"}, EDIT)).replace('{"type"', '\n{"type"')
    args = write(text), "--ignore", "manual-edit", *flags
    (result,) = sarif(*args)["results"]
    assert (result["ruleId"], result["level"], result["properties"]["entry"]) == ("on-trust", level, 2)
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 3
    github = run("check", *args, "--format", "github")
    ((shown, place, message),) = annotations(github.stdout)
    assert (github.exit_code, shown, place["line"]) == (status, level.replace("note", "notice"), "3")
    assert message.startswith("entry 2: taken on trust")
    assert "incomplete, no errors in 1 of 2 actions; 1 on trust" in github.stdout
    suite = ElementTree.fromstring(run("check", *args, "--format", "junit").stdout)[0]
    stated = {each.get("name"): each.get("value") for each in suite.iter("property")}
    assert stated == {"verdict": "incomplete", "judged": "1", "total": "2"}
    assert suite.find("testcase[@name='on-trust, entry 2']")[0].tag == outcome


def test_a_result_in_a_vassal_log_has_a_region_and_its_own_identity(sarif, monkeypatch):
    monkeypatch.chdir(ROOT)
    results = [each for each in sarif(*VASSAL.split())["results"] if each["ruleId"] != "on-trust"]
    regions = [each["locations"][0]["physicalLocation"]["region"] for each in results]
    assert regions == [{"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 2}] * len(results)
    assert (
        len({each["partialFingerprints"]["primaryLocationLineHash"] for each in results}) == len(results) > 2
    )


def test_past_the_limit_of_sarif_the_errors_are_kept(sarif, write, monkeypatch):
    monkeypatch.setattr(as_sarif, "_MOST_RESULTS", 2)
    found = sarif(write(river_log(EDIT, EDIT), "a.json"), write(river_log(), "b.json"))
    assert [each["level"] for each in found["results"]] == ["error", "warning"]
    assert "3 results" in found["invocations"][0]["toolExecutionNotifications"][-1]["message"]["text"]


def strays(count):
    """A log with so many errors."""
    return river_log(*({"type": "move", "units": f"X{number}", "path": ["0101"]} for number in range(count)))


def test_ten_annotations_of_a_level_are_all_shown(run, write):
    output = run("check", write(strays(10)), "--format", "github").stdout
    assert [each["title"] for _, each, _ in annotations(output)] == ["unknown-unit"] * 10


def test_past_ten_annotations_the_gravest_and_each_file_are_shown(run, write):
    write(strays(30), "a.json")
    write(river_log(), "b.json")
    write(river_log({"type": "mvoe"}), "c.json")
    output = run("check", ".", "--format", "github").stdout
    (_, count, where), *shown = (each for each in annotations(output) if each[0] == "error")
    assert [each["file"] for _, each, _ in shown] == [*["a.json"] * 7, "b.json", "c.json"]
    assert (count["title"], where.endswith("23 in a.json")) == ("23 more errors", True)
    assert len(re.findall(r"(?m)^verifier: .*error\[unknown-unit\]", output)) == 23


def test_advice_does_not_crowd_out_what_is_on_trust(run, write):
    twice = [f"0{column}0{row}" for column in (1, 2) for row in range(1, 7)] * 2
    write(river_map(terrain={"city": twice}), "a.json")
    write(river_log(EDIT), "b.json")
    titles = [each["title"] for _, each, _ in annotations(run("check", ".", "--format", "github").stdout)]
    assert (len(titles), titles.count("on-trust")) == (10, 1)


def test_a_maps_finding_is_annotated_once(run, write):
    write(river_map(terrain={"city": ["0101", "0101"]}), "m.json")
    write(river_scenario(map="m.json"), "s.json")
    titles = [each["title"] for _, each, _ in annotations(run("check", ".", "--format", "github").stdout)]
    assert titles.count("duplicate-hex") == 1
