"""No damage to a file crashes its reader."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verifier
from tests.support.games import hedge_log, river_log
from tests.support.strategies import damaged, json_values


@settings(max_examples=400)
@given(value=json_values | damaged(river_log()) | damaged(hedge_log()))
@pytest.mark.slow
def test_no_json_value_crashes_the_reader(write, value):
    report = verifier.check(write(json.dumps(value)))
    assert (report.verdict == "legal") == all(finding.severity != "error" for finding in report.findings)


@given(cut=st.integers(0, 500), junk=st.binary(max_size=4))
def test_no_bytes_crash_the_reader(write, cut, junk):
    clean = json.dumps(river_log()).encode()
    report = verifier.check(write(clean[:cut] + junk + clean[cut + 1 :]))
    assert report.verdict == "illegal" or (report.verdict == "unchecked" and report.findings)
