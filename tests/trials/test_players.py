"""The players of the trials and benchmarks read the engine's objects. This shows soon if they still can."""

import pytest

import verifier
from benchmarks import long_1812, long_starter_kit, sealing

LOGS = {
    "1812": lambda: long_1812.make_log(400),
    "1812 by destination": lambda: long_1812.make_log(400, share_by_destination=1),
    "1812 sealed": lambda: sealing.sealed(long_1812.make_log(400)),
    "Starter Kit": lambda: long_starter_kit.make_log(400),
}


@pytest.mark.parametrize("name", LOGS)
def test_a_log_for_timing_has_no_error(write, name):
    report = verifier.check(write(LOGS[name]()))
    assert report.entries >= 400
    assert [finding.message for finding in report.findings if finding.severity == "error"] == []
