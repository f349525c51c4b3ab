import json

import pytest

import verifier
from tests.support.games import river_log, river_map, river_scenario
from tests.support.mail_players import REPORT, Player

ODDS = {"entry": 3, "code": "river-odds"}
EDIT = {"type": "edit", "units": "F1", "set": {"hex": "0102"}, "reason": "agreed"}
MISSING, UNEXPECTED = "missing-finding", "unexpected-finding"


@pytest.fixture
def checked(run, write):
    def check(log, *flags):
        result = run("check", write(log), "--expect", "--format", "json", *flags)
        report = json.loads(result.stdout)
        assert REPORT.is_valid(report)
        (file,) = report["files"]
        return result.exit_code, file["verdict"], [each["code"] for each in file["findings"]]

    return check


@pytest.mark.parametrize(
    ("expect", "status", "more"),
    [
        ([ODDS], 0, []),
        ([{"entry": "3", "code": " River-Odds", "note": "as typed"}], 0, []),
        ([], 1, [UNEXPECTED]),
        ([ODDS, ODDS], 1, [MISSING]),
        ([ODDS | {"entry": 2}], 1, [MISSING, UNEXPECTED]),
        ([{"code": "river-odds"}], 1, [MISSING, UNEXPECTED]),
        ([{"code": UNEXPECTED}], 1, [MISSING, UNEXPECTED]),
    ],
)
def test_exactly_those_must_be_found_and_the_verdict_stands(checked, expect, status, more):
    assert checked(river_log(expect=expect)) == (status, "illegal", ["river-odds", *more])


def test_a_game_with_no_error_can_fail_as_a_test(checked):
    assert checked(river_log(EDIT, expect=[])) == (1, "incomplete", ["manual-edit", UNEXPECTED])
    assert checked(river_log(EDIT, expect=[]), "--since", 2) == (1, "incomplete", [UNEXPECTED])


def test_expecting_an_edit_does_not_take_it_off_trust(checked):
    log = river_log(EDIT, expect=[{"entry": 1, "code": "manual-edit"}])
    assert checked(log, "--strict")[0] == 3
    assert checked(log, "--strict", "--trust")[0] == 0


@pytest.mark.parametrize("expect", [[ODDS], []])
def test_it_counts_only_with_the_flag(run, write, expect):
    result = run("check", write(river_log(expect=expect)), "--format", "json")
    (file,) = json.loads(result.stdout)["files"]
    assert (result.exit_code, file["expectations"]) == (1, "ignored")
    assert [(each["code"], "expected" in each) for each in file["findings"]] == [("river-odds", False)]
    assert "it counts only with --expect" in run("check", write(river_log(expect=expect))).stdout


def test_a_found_configuration_excuses_no_missing_finding(checked, write, monkeypatch):
    monkeypatch.chdir(write('ignore = ["zoc-stop"]', "verifier.toml").parent)
    log = river_log(expect=[ODDS, {"entry": 1, "code": "zoc-stop"}])
    assert checked(log) == (1, "illegal", ["river-odds", MISSING])


def test_a_finding_in_the_map_has_no_entry(checked):
    scenario = river_scenario(
        map=river_map(terrain={"city": ["0505"], "fortress": ["0505"], "woods": ["0101"]})
    )
    codes = checked(river_log(scenario=scenario))[2]
    assert "ignored-terrain" in codes
    assert (
        checked(river_log(scenario=scenario, expect=[ODDS, *({"code": code} for code in codes[:-1])]))[0] == 0
    )


def test_a_silenced_code_counts_on_neither_side(checked):
    for expect in ([], [ODDS]):
        assert checked(river_log(expect=expect), "--ignore", "river-odds") == (0, "legal", [])
    assert checked(river_log(expect=[{"code": "typo"}]), "--select", "zoc-stop")[::2] == (1, [MISSING])


def test_an_unchecked_file_cannot_be_expected(checked):
    assert checked(river_log({"type": "mvoe"}, expect=[{"entry": 1, "code": "schema"}]))[:2] == (
        2,
        "unchecked",
    )
    assert checked(river_log(expect=["river-odds"])) == (2, "unchecked", ["schema"])


def test_the_text_says_what_to_do(run, write):
    output = run(
        "check", "--expect", write(river_log(expect=[ODDS | {"entry": 2}, {"code": "river-ods"}]))
    ).output
    assert "river-odds is expected on entry 2, but was not found; it is on entry 3" in output
    assert 'did you mean "river-odds"?' in output
    assert 'add {"entry": 3, "code": "river-odds"} to "expect"' in output
    assert "fails as a test" in output


def test_only_the_command_honours_it(run, write):
    path = write(river_log(expect=[ODDS]))
    assert (verifier.check(path).expectations, verifier.check(path).findings[0].expected) == (None, False)
    assert "::error" not in run("check", path, "--expect", "--format", "github").stdout
    assert "<failure" not in run("check", path, "--expect", "--format", "junit").stdout
    (sarif,) = json.loads(run("check", path, "--expect", "--format", "sarif").stdout)["runs"]
    (suppressed,) = sarif["properties"]["suppressed"]
    assert (sarif["results"], suppressed["suppressions"][0]["justification"]) == ([], "expected by the log")


def test_it_is_ignored_in_a_game_by_mail(run, write, seeded_mail, tmp_path):
    run("new", write(river_scenario(), "scenario.json"), "-o", tmp_path / "new.json")
    start = json.loads((tmp_path / "new.json").read_text("utf-8"))
    french, russian = (Player(tmp_path / side, side) for side in ("french", "russian"))
    french.join(write(start | {"expect": [{"entry": 3, "code": "move-allowance"}]}))
    russian.join(french.log)
    french.write(russian.entries)
    french.add({"type": "move", "units": "F2", "path": ["0201", "0301", "0401", "0501"]})
    assert french.found == [(3, "move-allowance")]
    joined = run("check", french.log, "--expect")
    assert (joined.exit_code, '"expect" is ignored' in joined.output) == (1, True)
    french.send("--force")
    assert run("check", french.log, "--expect").exit_code == 1
    assert "move-allowance" in russian.receive(french.mail, status=1)
