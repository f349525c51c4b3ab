"""SARIF, GitHub annotations and JUnit: one list of findings, whatever the names hold."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from games import formation, river_log, river_map, river_scenario
from jsonschema import Draft4Validator, FormatChecker
from post import Player, command, skirmish

ROOT = Path(__file__).parent.parent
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
    found = [each for file in json.loads(plain)["files"] for each in file["findings"]]
    codes = [each["code"] for each in found]
    assert len(codes) > 2
    assert re.findall(r"(?:error|warning|note)\[(.*?)\]", text) == codes
    assert [each["ruleId"] for each in json.loads(sarif)["runs"][0]["results"]] == codes
    assert [(each["title"], each["file"], each.get("line")) for _, each, _ in annotations(github)] == [
        (each["code"], Path(each["file"]).as_posix(), None if "origin" in each else str(each["line"]))
        for each in found
    ]
    cases = [case.get("name") for case in ElementTree.fromstring(junit).iter("testcase")]
    assert [re.split("[, ]", name)[0] for name in cases if name not in ("verdict", "summary")] == codes


@pytest.mark.skipif(not SARIF_SCHEMA.exists(), reason="the SARIF schema is not beside this checkout")
def test_sarif_is_valid(run, write, waived, monkeypatch, tmp_path):
    validator = Draft4Validator(json.loads(SARIF_SCHEMA.read_text("utf-8")), format_checker=FormatChecker())
    write("{", "cut short.json")
    write({"name": "x"}, "package.json")
    write(river_log(expect=[{"entry": 3, "code": "river-odds"}, {"code": NASTY}]))
    monkeypatch.chdir(ROOT)
    for args in (
        [tmp_path, "docs/flawed", "--ignore", "river-gap"],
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
        "region": {"startLine": 4, "startColumn": 3},
    }
    assert found["properties"]["files"][0]["not_checked"] == ["supply"]
    assert (
        "not checked: supply" in found["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    )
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
    assert fingerprints(sarif("./a.json", "--since", 2)) == before[1:2]


def test_a_waived_finding_is_shown_and_fails_nothing(run, sarif, waived):
    (result,) = [each for each in sarif(waived)["results"] if each["ruleId"] == "move-allowance"]
    assert result["suppressions"] == [{"kind": "inSource", "justification": "waived by a ruling"}]
    assert {level for level, _, _ in annotations(run("check", waived, "--format", "github").stdout)} == {
        "notice"
    }
    suite = ElementTree.fromstring(run("check", waived, "--format", "junit").stdout)[0]
    assert (suite.get("failures"), suite.get("skipped")) == ("0", "1")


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
        (river_log(EDIT), [], ["2", "0", "0"]),
        (river_log(EDIT), ["--strict"], ["2", "2", "0"]),
        (river_log(), ["--since", "4"], ["1", "1", "0"]),
        ("{", [], ["2", "0", "2"]),
    ],
)
def test_junit_fails_when_the_check_does(run, write, content, flags, counts):
    root = ElementTree.fromstring(run("check", write(content), "--format", "junit", *flags).stdout)
    assert [root.get(key) for key in ("tests", "failures", "errors")] == counts
