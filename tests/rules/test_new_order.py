"""A new Starter Kit order needs one source file and its schema. This adds one to a copy of the program."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.mail_players import firefight
from tests.support.paths import ROOT

DASH = '''
"""An order of our own: a unit dashes to any hex on a roll of 3 or less."""

from verifier.engine.dice_roll import DiceRoll, RollReading
from verifier.engine.entries import NOTHING, as_written, names
from verifier.engine.entry_types import DESTINATION, EntryType, Role, Wording
from verifier.engine.judgement import Judgement, out_of_turn


class DashRoll(DiceRoll):
    dice = 1
    purposes = ("dash",)

    def __init__(self, game, units, place):
        super().__init__(game, units, "the dash")
        self.place = place

    def read(self, dice):
        result = "made" if dice[0] <= 3 else "failed"
        return RollReading((result,), f"the dash is {result}")

    def play(self, dice, results):
        if "made" in results:
            self.game.place(self.units, self.place)


class DashJudgement(Judgement):
    timed = True

    def __init__(self, game, entry):
        self.actors = game.units_on_map(names(entry["units"]))
        self.stray = out_of_turn(game, self.actors, "dash", ("advance",), game.now.side)
        roll = DashRoll(game, self.actors, game.hex_named(entry["to"], ("to",)))
        self.apply = roll.attempt(tuple(entry.get("dice", ())), NOTHING).apply


DASH = EntryType(
    "dash",
    as_written,
    DashJudgement,
    wording=Wording("dashes, dash", (DESTINATION,), "A dashes C4", flags={"crouched": "crouched, low"}),
    dice=1,
    roles=(Role.RELOCATES,),
)
'''


def add_schema(path):
    schema = json.loads(path.read_text("utf-8"))
    keys = {
        "units": {"$ref": "#/$defs/units"},
        "to": {"$ref": "#/$defs/hex"},
        "crouched": {"type": "boolean"},
    }
    keys["dice"] = {"type": "array", "maxItems": 1, "items": {"$ref": "#/$defs/die"}}
    of_type = {"required": ["type"], "properties": {"type": {"const": "dash"}}}
    game = schema["$defs"]["aslsk"]
    game["properties"]["type"]["enum"].append("dash")
    game["allOf"].append({"if": of_type, "then": {"required": ["units", "to"], "properties": keys}})
    path.write_text(json.dumps(schema), "utf-8")


@pytest.mark.slow
def test_an_order_is_added_from_one_file(tmp_path, write):
    program = tmp_path / "program"
    for folder in ("verifier", "schemas"):
        shutil.copytree(ROOT / folder, program / folder)
    (program / "verifier/rules/starter_kit/movement/dash.py").write_text(DASH, "utf-8")
    add_schema(program / "schemas/log.schema.json")
    log = write({"version": 1, "scenario": firefight(), "entries": []})

    def run(*args, text=""):
        command, environment = (
            [sys.executable, "-m", "verifier", *args],
            os.environ | {"PYTHONPATH": str(program)},
        )
        done = subprocess.run(
            command, input=text, cwd=program, env=environment, capture_output=True, text=True
        )
        return done.stdout + done.stderr

    assert 'it needs a hex, as in "A dashes C4"' in run("play", log, text="A dashes")
    assert "this heading was forgotten" in run("play", log, text="A dashes to C4 low; roll 3\ndash B D4 4")
    assert json.loads(log.read_text("utf-8"))["entries"][1:] == [
        {"type": "dash", "units": "A", "to": "C4", "crouched": True},
        {"type": "roll", "dice": [3]},
        {"type": "dash", "units": "B", "to": "D4", "dice": [4]},
    ]
    assert run("show", log, "--orders").splitlines()[1:] == [
        "2. A dashes C4 crouched",
        "3. roll 3",
        "4. B dashes D4 roll 4",
    ]
    report = json.loads(run("check", log, "--format", "json"))["files"][0]
    assert report["verdict"] == "legal"
    assert [report["position"]["units"][unit]["hex"] for unit in "AB"] == ["C4", "D6"]
