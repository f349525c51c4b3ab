"""`play` appends an order that it cannot check, and says so."""

import json
from pathlib import Path

import pytest

import verifier
from tests.support.command_lines import run
from tests.support.games import river_log

pytestmark = pytest.mark.usefixtures("in_scratch", "seeded_mail")


def test_an_order_on_trust_is_appended_and_marked(write):
    write(river_log() | {"entries": []})
    assert "on trust" not in run("play game.json", "F1 0303")
    edit = {"type": "edit", "units": "R1", "set": {"hex": "0604"}, "reason": "agreed"}
    told = run("play game.json", f"{json.dumps(edit)}\nnote so be it")
    assert (told.count("        on trust: "), "taken on trust: entry 2\n" in told) == (1, True)
    assert "on trust" not in run("play game.json", "note and on")
    assert verifier.check("game.json").verdict == "incomplete"
    for line in ("report game.json", "show game.json", "explain game.json --entry 2"):
        run(line)
    assert "incomplete" in Path("game.html").read_text("utf-8")
