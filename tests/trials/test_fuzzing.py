"""A seeded slice of trials/fuzz.py, proof that it sees failures, and what longer runs have found."""

import sys
from pathlib import Path

import pytest

import verifier
from tests.support.mail_players import start
from tests.support.paths import ROOT
from trials.fuzz import case_of
from trials.fuzzing.targets import TARGETS
from trials.fuzzing.trial import Case, tried
from verifier.cli import main

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("target", TARGETS)
def test_a_slice(target):
    outcomes = [tried(case_of(target, 0, number), seconds=None) for number in range(20)]
    assert {number: each.failure for number, each in enumerate(outcomes) if each.failure} == {}
    assert len({each.status for each in outcomes}) > 1  # some get past the reader, and some do not


@pytest.mark.parametrize(
    ("behaviour", "failure"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: print("\x9b"), "control character"),
        (lambda: print("{"), "malformed json"),
        (lambda: Path("game.json").write_text("[]"), "changes a file"),
        (lambda: sys.exit(3), "status 3"),
    ],
)
def test_a_planted_failure_is_seen(monkeypatch, behaviour, failure):
    monkeypatch.setattr(main.commands["check"], "callback", lambda **options: behaviour())
    case = Case({"game.json": b"{}"}, ["check", "game.json", "--format", "json"])
    assert failure in tried(case, seconds=None).failure


def test_a_respelt_signature_breaks_its_seal(write):
    text = (ROOT / "tests/frozen/sealed-1812/game.json").read_text("utf-8")
    report = verifier.check(write(text.replace('"signature"', '"Signature"')))
    assert "seal-broken" in [finding.code for finding in report.findings]


@pytest.mark.usefixtures("seeded_mail")
def test_a_damaged_record_of_a_key(tmp_path):
    french, russian = start(tmp_path)
    french.play("combat; F1 attacks 0203")
    french.send()
    record, before = russian.folder / "my.key.record", russian.log.read_bytes()
    record.write_bytes(b"\x81\xff")
    assert "my.key.record" in russian.receive(french.mail, status=2)
    assert russian.log.read_bytes() == before
    record.write_text(f"{french.value['game']} answered {'9' * 5000} 00\n")
    russian.receive(french.mail)
    assert russian.entries[-1]["type"] == "roll"
