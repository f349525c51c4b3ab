"""The sample scenario of the lane, played in VASL step by step.

US1 (6-6-6) and USL (8-1) are in B3, US2 (6-6-7) in B1, and US3 (5-4-6) with an MMG in B4. GE1 (4-6-7) with an
LMG holds the hedge in E3, and GE2 (4-4-7) and GEL (7-0) are in the stone building in G3.
"""

import json
import random

from click.testing import CliRunner

from trials.vasl.board import Board
from trials.vasl.counters import PHASES, unit_face
from trials.vasl.events import events_of
from trials.vasl.samples import SCENARIO
from trials.vasl.table import Table
from verifier.cli import main


class Lane:
    def __init__(self, folder):
        self.folder, self.table = folder, Table("Ann")
        scenario = json.loads(SCENARIO.read_bytes())
        start, _ = events_of({"version": 1, "scenario": scenario, "entries": []})
        self.board = Board(self.table, start, scenario["sides"], scenario["turns"], random.Random(0))
        self.table.begin_log("Ann")

    @property
    def step(self):
        """The latest."""
        log, step = self.table.position
        return self.table.file_name(log), step

    def wheel(self, phase, player_turn=0):
        self.board.turn_wheel(8 * player_turn + list(PHASES).index(phase))
        return self

    def say(self, text):
        self.table.say(text)
        return self

    def roll(self, button, *dice):
        self.table.roll(button, dice)
        return self

    def thread(self, source, target):
        self.table.thread(source, target, 3)
        return self

    def mark(self, name, place, owner=None):
        self.board.put_marker(name, place, owner)
        return self

    def drag(self, units, *hexes):
        for place in hexes:
            self.board.drag(units.split(), place)
        return self

    def flip(self, unit, status):
        face = unit_face(self.board.shown[unit]._replace(status=status))
        self.table.step(*self.table.flipped(self.board.pieces[unit], face))
        return self

    def send(self):
        self.table.end_log()
        self.table.begin_log("Bob" if self.table.player == "Ann" else "Ann")
        return self

    def run(self, command, *options):
        self.table.save(self.folder / "logs")
        arguments = [command, self.folder / "logs", "--scenario", SCENARIO, *options]
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    def report(self, *options):
        return json.loads(self.run("check", "--format", "json", *options).stdout)["files"][0]

    def entries(self, *types, options=()):
        """Those of these types, as they are imported."""
        self.run("import", "-o", self.folder / "game.json", *options)
        entries = json.loads((self.folder / "game.json").read_bytes())["entries"]
        return [entry for entry in entries if entry["type"] in types]


def errors_of(report):
    """Each as its code, its log and its step."""
    errors = (each for each in report["findings"] if each["severity"] == "error")
    return [
        (each["code"], each["file"].replace("\\", "/").rpartition("/")[2], each["line"]) for each in errors
    ]


def verdict_of(report):
    """With whatever keeps it from being legal, so that a failing test shows why."""
    reasons = [each["message"] for each in report["findings"]] + [each["why"] for each in report["on_trust"]]
    return report["verdict"], reasons
