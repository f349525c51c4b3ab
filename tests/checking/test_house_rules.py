import json
import os
import subprocess
import sys

import pytest

import verifier
from tests.support.games import formation, river_log, river_map, river_scenario
from tests.support.mail_players import REPORT, skirmish
from tests.support.paths import ROOT

EDIT = {"type": "edit", "units": "F2", "set": {"hex": "0102"}, "reason": "agreed"}
BOTH = [("manual-edit", "warning"), ("river-odds", "error")]
RAISE, RAISED = 'severity.manual-edit = "error"', [("manual-edit", "error"), ("river-odds", "error")]


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()
    return write(river_log(EDIT, *river_log()["entries"]))


@pytest.fixture
def found(run, game):
    def check(*flags, path=game):
        result = run("check", path, "--format", "json", *flags)
        report = json.loads(result.stdout)
        assert REPORT.is_valid(report)
        return result.exit_code, [(each["code"], each["severity"]) for each in report["files"][0]["findings"]]

    return check


@pytest.mark.parametrize(
    ("config", "flags", "status", "findings"),
    [
        ("", "", 1, BOTH),
        ("", "--ignore river-odds", 3, BOTH[:1]),
        ("", "--ignore river-odds --trust", 0, BOTH[:1]),
        ("", "--ignore River-Odds,manual-edit --strict", 3, []),
        ("", "--select manual-edit", 3, BOTH[:1]),
        ("", "--select manual-edit --select river-odds --ignore manual-edit", 1, BOTH[1:]),
        ("", "--severity river-odds=note", 3, [BOTH[0], ("river-odds", "note")]),
        ('ignore = ["river-odds"]', "", 3, BOTH[:1]),
        ('ignore = ["river-odds"]', "--ignore manual-edit", 3, []),
        ('ignore = ["river-odds"]', "--select river-odds", 1, BOTH[1:]),
        ('select = ["manual-edit"]', "--select river-odds", 1, BOTH[1:]),
        ('select = ["manual-edit"]\nseverity.manual-edit = "error"', "", 1, [("manual-edit", "error")]),
        ('[severity]\nriver-odds = "note"', "--severity river-odds=error", 1, BOTH),
    ],
)
def test_flags_outrank_a_named_file(found, write, config, flags, status, findings):
    assert found("--config", write(config, "house.toml"), *flags.split()) == (status, findings)


@pytest.mark.parametrize(
    ("config", "flags", "status", "findings"),
    [
        ('ignore = ["river-odds", "manual-edit"]', "", 1, BOTH),
        ('select = ["stray-bridge"]', "", 1, BOTH),
        ('severity = {river-odds = "warning", manual-edit = "note"}', "", 1, BOTH),
        (RAISE, "", 1, RAISED),
        (RAISE, "--no-config", 1, BOTH),
        (f'ignore = ["manual-edit"]\n{RAISE}', "", 1, RAISED),
        (RAISE, "--severity manual-edit=note", 1, [("manual-edit", "note"), BOTH[1]]),
        (RAISE, "--ignore manual-edit", 1, BOTH[1:]),
        ('ignore = ["river-odds"]', "--ignore manual-edit", 1, BOTH[1:]),
        ('ignore = ["manual-edit"]', "--ignore river-odds", 3, BOTH[:1]),
    ],
)
def test_a_found_file_can_raise_but_not_excuse_play(found, write, config, flags, status, findings):
    write(config, "verifier.toml")
    assert found(*flags.split()) == (status, findings)


@pytest.mark.parametrize("config", ['ignore = ["duplicate-hex"]', 'select = ["stray-bridge"]'])
def test_a_found_file_can_silence_advice(found, write, config):
    hexmap = river_map(terrain={"city": ["0101", "0101"]})
    log, alone = write(river_log(scenario=river_scenario(map=hexmap))), write(hexmap, "m.json")
    assert found("--strict", path=alone) == (1, [("duplicate-hex", "warning")])
    write(config, "verifier.toml")
    assert found("--strict", path=alone) == (0, [])
    assert found(path=log) == (1, BOTH[1:])


def test_a_found_file_cannot_hide_a_gap_between_vassal_logs(run, write):
    write('ignore = ["log-gap"]', "verifier.toml")
    sample = ROOT / "samples/vassal"
    options = "--module", sample / "ford.vmod", "--scenario", sample / "ford.scenario.json"
    output = run("check", sample / "logs", *options).stdout
    assert "error[log-gap]" in output
    assert "(1 log-gap): only a flag or --config" in output


def test_the_report_says_what_of_a_found_file_was_ignored(run, write, game):
    write('select = ["manual-edit"]', "verifier.toml")
    said = "verifier.toml is ignored where it would silence or lower 1 finding in play (1 river-odds)"
    for form in ("text", "sarif", "github", "junit"):
        assert said in run("check", game, "--format", form).stdout
    rules = json.loads(run("check", game, "--format", "json").stdout)["files"][0]["house_rules"]
    assert (rules["ignored"], rules["silenced"]) == ({"river-odds": 1}, {})


@pytest.mark.parametrize("config", ["trust = true", 'ignore = ["on-trust"]', 'severity.on-trust = "note"'])
def test_no_file_turns_off_trust(run, write, config):
    assert run("check", write(river_log(EDIT)), "--config", write(config, "house.toml")).exit_code == 2


def test_silencing_an_edit_leaves_it_on_trust(run, write):
    result = run("check", write(river_log(EDIT)), "--ignore", "manual-edit")
    assert result.exit_code == 3
    assert "incomplete, no errors in 0 of 1 action; 1 on trust; 1 silenced" in result.stdout


def test_how_the_file_is_found(found, write, monkeypatch, tmp_path):
    write(f"[tool.verifier]\n{RAISE}", "pyproject.toml")
    assert found()[1] == RAISED
    write('\ufeffignore = [\r\n"river-gap"]'.encode("utf-16-le"), "verifier.toml")
    assert found()[1] == BOTH
    assert found("--config", "pyproject.toml")[1] == RAISED
    write(RAISE, "verifier.toml")
    monkeypatch.chdir(write("[broken", "below/pyproject.toml").parent)
    assert found()[1] == RAISED
    (tmp_path / "below/.git").mkdir()
    assert found()[1] == BOTH


def test_a_file_beside_an_opponents_log_has_no_say(found, write):
    write('ignore = ["river-odds"]', "theirs/verifier.toml")
    assert found(path=write(river_log(), "theirs/game.json").parent) == (1, BOTH[1:])


@pytest.mark.parametrize("form", ["text", "sarif", "github", "junit"])
def test_every_summary_names_the_file_and_counts_the_silenced(run, write, game, form):
    write('ignore = ["river-odds"]', "verifier.toml")
    named = "check", game, "--config", "verifier.toml", "--format"
    output = run(*named, form).stdout
    assert "incomplete by house rules (illegal without them), no errors in 3 of 4 actions" in output
    assert "1 on trust; 1 warning, 1 silenced" in output
    assert "house rules from verifier.toml: 1 finding silenced (1 river-odds)" in output
    rules = json.loads(run(*named, "json").stdout)["files"][0]["house_rules"]
    assert (rules["config"], rules["silenced"]) == ("verifier.toml", {"river-odds": 1})
    assert verifier.check(game).verdict == "illegal"


def test_what_leaves_a_file_unchecked_stays(found, write):
    path = write(skirmish(units=[formation("F1", "9999"), formation("R1", "0101")]), "scenario.json")
    for flags in ("--ignore unknown-hex", "--select river-gap", "--severity unknown-hex=note"):
        assert found(*flags.split(), path=path) == (2, [("unknown-hex", "error")])


def test_a_broken_seal_stays(found, write):

    log = json.loads((ROOT / "tests/frozen/sealed-1812/game.json").read_text("utf-8"))
    log["scenario"]["title"] = "changed"
    status, findings = found("--select", "river-gap", path=write(log))
    assert (status, findings[0]) == (1, ("seal-broken", "error"))


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ('# ignor\nignor = ["river-gap"]', '2:1: unknown key "ignor"; did you mean "ignore"?'),
        (
            'ignore = [\n "river-gap",\n "river-ods"]',
            '3:3: there is no finding code "river-ods"; did you mean',
        ),
        ('\nignore = ["schema"]', "2:12: schema cannot be silenced"),
        (
            '[severity]\nriver-gap = "eror"',
            '2:1: a severity is "error", "warning" or "note", not "eror"; did',
        ),
        ('[severity]\nignore = ["river-gap"]', '2:1: "ignore" must come before'),
        ('ignore = "river-gap"', '1:1: "ignore" must be a list'),
        ("select = []", '1:1: an empty "select"'),
        ("severity = 1", '1:1: "severity" must be a table'),
        ("\nignore = [river-gap]", "2:11: it is not valid TOML"),
        ('\nignore = ["river-gap"', "2:22: it is not valid TOML"),
        ("a = " + "[" * 5000, "1:5005: it is not valid TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_in_the_file_is_located(run, write, game, config, said):
    write(config, "verifier.toml")
    result = run("check", game)
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"verifier.toml:{said}" in result.stderr


def test_the_line_is_in_our_table(run, write, game):
    write(
        '[project]\nname = "verifier"\n[tool.ruff]\nignore = ["E1"]\n[tool.verifier]\nignore = ["E1"]',
        "pyproject.toml",
    )
    assert "pyproject.toml:6:12: there is no finding code" in run("check", game).stderr


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--ignore river-ods", 'did you mean "river-odds"?'),
        ("--ignore unreadable", "cannot be silenced"),
        ("--severity seal-broken=note", "cannot be silenced"),
        ("--severity river-gap", "CODE=SEVERITY"),
        ("--select ,", "at least one"),
        ("--config none.toml", "no such file"),
        ("--config a.toml --no-config", "not both"),
    ],
)
def test_a_mistake_in_a_flag(run, game, flags, said):
    result = run("check", game, *flags.split())
    assert result.exit_code == 2
    assert said in result.stderr


def test_nothing_of_this_is_imported_without_a_configuration(write, game):
    write('[project.scripts]\nverifier = "x"\n[tool.ruff]', "pyproject.toml")
    program = "from verifier.cli import main; main()"
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", program, "check", game],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    ).stderr
    assert "verifier.checking.run" in imports
    assert [name for name in ("tomllib", "house_rules", "expectations", "catalogue") if name in imports] == []
