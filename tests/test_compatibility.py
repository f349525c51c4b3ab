"""What a release wrote, accepted or offered must work for ever. Never change a file in frozen/; only add."""

import json
import shutil
from pathlib import Path

import pytest
from surface import surface

import verifier

FROZEN = Path(__file__).parent / "frozen"


def test_nothing_public_has_gone_and_nothing_is_added_unawares():
    frozen, now = set((FROZEN / "surface.txt").read_text("utf-8").splitlines()), set(surface())
    assert frozen - now == set()
    assert now - frozen == set(), "these would be promises too: see surface.py"


@pytest.mark.parametrize(
    ("name", "status", "found", "units"),
    [
        ("river.map.json", 0, [], {}),
        ("river.scenario.json", 0, [], {"F1": "0203", "F2": None}),
        ("river.json", 1, [(5, "river-odds")], {"F1": "0503", "F2": "0302", "R1": "0603"}),
        ("hedge.json", 1, [(4, "hedge-advantage")], {"A": "C3", "M": "C1"}),
        ("sealed.json", 0, [], {"R1": "0503"}),
        ("mailing.eml", 2, [(None, "unreadable")], {}),
    ],
)
def test_a_file_of_format_1(run, name, status, found, units):
    result = run("check", FROZEN / name, "--format", "json", "--no-config")
    (report,) = json.loads(result.stdout)["files"]
    assert (result.exit_code, [(each["entry"], each["code"]) for each in report["findings"]]) == (
        status,
        found,
    )
    assert {name: report["position"]["units"][name]["hex"] for name in units} == units


def test_a_key_of_format_1_answers_a_mailing_and_seals_the_next(run, tmp_path):
    shutil.copytree(FROZEN, tmp_path, dirs_exist_ok=True)
    log, key = tmp_path / "sealed.json", tmp_path / "russian.key"
    key.chmod(0o600)
    assert run("receive", log, tmp_path / "mailing.eml", "--key", key).exit_code == 0
    assert run("send", log, "--key", key, "-o", tmp_path / "answer.eml").exit_code == 0
    report = verifier.check(log)
    assert (report.verdict, report.dice, report.seals["intact"]) == ("legal", {"proved": 1, "typed": 0}, True)
    assert len(report.seals["mailings"]) == 3
    assert report.position["units"]["R1"]["hex"] == "0603"  # every roll gives Dr, and the retreat was ordered
