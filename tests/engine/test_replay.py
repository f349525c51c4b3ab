"""What holds for every replay."""

import json
import os
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.paths import ROOT
from tests.support.positions import start_game
from verifier.engine.replay import Replay


@pytest.mark.slow
def test_a_report_does_not_depend_on_the_hash_seed():
    command = [
        sys.executable,
        "-m",
        "verifier",
        "check",
        "--format=json",
        ROOT / "samples",
    ]
    outputs = {
        subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed}).stdout
        for seed in ("1", "2", "3")
    }
    (output,) = outputs
    assert any(file["findings"] for file in json.loads(output)["files"])


@settings(max_examples=40)
@given(name=st.sampled_from(["berezina", "hedgerows"]), dice=st.integers().map(random.Random))
@pytest.mark.slow
def test_entries_in_any_order_get_each_code_at_most_once(name, dice):
    samples = ROOT / "samples"
    scenario, hexmap, log = (
        json.loads((samples / f"{name}.{kind}.json").read_text("utf-8"))
        for kind in ("scenario", "map", "clean")
    )
    rules, game = start_game(scenario | {"map": hexmap})
    entries = [
        dice.choice(log["entries"]) if dice.random() < 0.2 else entry
        for entry in log["entries"]
        if dice.random() < 0.9
    ]
    replay = Replay(rules, game)
    for number, entry in enumerate(entries, 1):
        if verdict := replay.play(number, entry):
            codes = [fault.rule.code for fault in verdict.faults]
            assert len(set(codes)) == len(codes)
