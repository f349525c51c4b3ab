"""The text report says how much was judged, and lists what was not."""

import json

import pytest

import verifier
from tests.support.games import river_log
from tests.support.mail_players import REPORT, start
from verifier.output.reports.as_text import MOST_ON_TRUST

EDIT = {"type": "edit", "units": "F2", "set": {"hex": "0102"}, "reason": "agreed"}
NOTE = {"type": "note", "text": "hello"}
BREACH = river_log()["entries"]  # three entries, the last an attack across a river at too low odds


@pytest.mark.parametrize(
    ("entries", "flags", "status", "headline"),
    [
        ([NOTE, NOTE], "", 0, "legal, no findings in 2 of 2 actions"),
        (BREACH, "", 1, "illegal, 1 error in 3 of 3 actions"),
        ([NOTE, EDIT], "", 3, "incomplete, no errors in 1 of 2 actions; 1 on trust; 1 warning"),
        ([NOTE, EDIT], "--trust", 0, "incomplete, no errors in 1 of 2 actions; 1 on trust; 1 warning"),
        ([EDIT, *BREACH], "--trust", 1, "illegal, 1 error in 3 of 4 actions; 1 on trust; 1 warning"),
        (
            [*BREACH, NOTE],
            "--since 4",
            1,
            "illegal, no new errors in 4 of 4 actions; 1 earlier finding not shown",
        ),
    ],
)
def test_the_headline(run, write, entries, flags, status, headline):
    path = write(river_log(*entries))
    result = run("check", path, *flags.split())
    assert result.exit_code == status
    assert f"{path}: {headline} (rules 1812)" in result.stdout.splitlines()


def test_what_is_on_trust_has_its_place_side_and_reason(run, write):
    path = write(json.dumps(river_log(NOTE, EDIT)).replace('{"type"', '\n{"type"'))
    report = verifier.check(path)
    (item,) = report.on_trust
    assert (report.verdict, report.coverage) == ("incomplete", {"judged": 1, "total": 2})
    assert (item["entry"], item["side"], item["line"], "F2" in item["why"]) == (2, "french", 3, True)
    line = f"{path}:3:1: on trust: entry 2, french: {item['why']}"
    assert line in run("check", path).stdout.splitlines()
    assert line in run("explain", path, "--entry", 2).stdout.splitlines()
    assert "on trust" not in run("explain", path, "--entry", 1).stdout


def test_a_long_list_is_cut_in_text_and_whole_in_json(run, write):
    path = write(river_log(*[EDIT] * (MOST_ON_TRUST + 3)))
    text = run("check", path).stdout
    assert (text.count(": on trust: "), "3 more on trust" in text) == (MOST_ON_TRUST, True)
    (file,) = json.loads(run("check", path, "--format", "json").stdout)["files"]
    assert len(file["on_trust"]) == MOST_ON_TRUST + 3


def test_since_lists_only_what_is_new_and_counts_it_all(run, write):
    path = write(river_log(EDIT, NOTE, EDIT, NOTE))
    result = run("check", path, "--since", 2, "--format", "json")
    report = json.loads(result.stdout)
    REPORT.validate(report)
    (file,) = report["files"]
    assert ([each["entry"] for each in file["on_trust"]], file["earlier_on_trust"]) == ([3], 1)
    result = run("check", path, "--since", 4)
    assert (result.exit_code, ": on trust: " in result.stdout) == (3, False)
    assert "incomplete, no errors in 2 of 4 actions; 2 on trust" in result.stdout


def test_entries_after_the_last_seal_are_called_a_draft(run, seeded_mail, tmp_path):
    french, russian = start(tmp_path)
    french.post(russian, "F3 -> 0701")
    assert "draft" not in run("check", french.log).stdout.splitlines()[0].removeprefix(str(french.log))
    french.add(NOTE, NOTE)
    assert "; the last 2 entries are an unsealed draft" in run("check", french.log).stdout.splitlines()[0]


def test_a_picture_of_an_entry_says_that_it_is_on_trust(run, write, tmp_path):
    path, picture = write(river_log(NOTE, EDIT)), tmp_path / "entry.svg"
    for entry, is_on_trust in ((1, False), (2, True)):
        assert run("show", path, "--entry", entry, "-o", picture).exit_code == 0
        assert ("on trust: F2" in picture.read_text("utf-8")) == is_on_trust


def test_an_explanation_says_that_a_protest_voided_its_entry(run, seeded_mail, tmp_path):
    french, russian = start(tmp_path)
    french.add(EDIT)
    french.seal_by_hand()
    assert "on trust: entry 3" in run("explain", french.log, "--entry", 3).stdout
    russian.write([*french.entries, {"type": "protest", "entry": 3, "code": "manual-edit"}])
    russian.seal_by_hand()
    output = run("explain", russian.log, "--entry", 3).stdout
    assert ("on trust:" in output, "it no longer counts: entry 5 took it back" in output) == (False, True)
