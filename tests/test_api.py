import json
from pathlib import Path

import pytest
from games import river_log, river_scenario

import verifier


def test_the_public_names():
    assert dir(verifier) == ["Finding", "InputError", "Log", "Report", "check", "load", "replay"]
    assert Path(verifier.__file__).with_name("py.typed").exists()


def test_a_log_can_be_replayed_to_any_entry_and_again(write):
    path = write(river_log())
    log = verifier.load(path)
    assert [verifier.replay(log, entry=n).verdict for n in range(4)] == [*["legal"] * 3, "illegal"]
    assert verifier.replay(log) == verifier.check(path)
    with pytest.raises(ValueError, match="no entry 4"):
        verifier.replay(log, entry=4)


def test_load_raises_what_check_reports(write):
    path = write("{\n,}")
    with pytest.raises(verifier.InputError, match=r"game\.json:2:1: ") as caught:
        verifier.load(path)
    assert caught.value.report == verifier.check(path)


def test_the_digest_names_the_position_not_the_file(write):
    def digest(**route):
        return verifier.check(write(river_log({"type": "move", "units": "F1", **route}))).digest

    assert digest(path=["0303", "0403"]) == digest(to="0403") != digest(to="0303")


PLUG_IN = """
from verifier.engine.codes import NOT_DUE
from verifier.engine.entries import Units
from verifier.engine.game import Game
from verifier.engine.position import Unit
from verifier.engine.ruleset import COMMON_ENTRY_TYPES, EntryType, RuleSet
from verifier.engine.ruling import Ruling


class Nap(Ruling):
    def __init__(self, game, entry):
        self.actors = game.units_named(entry.units)
        self.faults = [NOT_DUE.fault("it is still day")] if game.now.phase == "day" else []


class Siesta(RuleSet):
    name, revision, phases = "siesta", 7, ("day", "night")
    terrain, hexsides, has_levels = ("hammock",), (), False
    entry_types = COMMON_ENTRY_TYPES | {"nap": EntryType(Units.read, Nap)}
    entry_schema, scenario_schema = {"properties": {"type": {"enum": ["phase", "nap"]}}}, {}
    rules, citations, not_checked = (), {}, ("snoring",)

    def start(self, scenario, faults):
        game = Game(scenario)
        game.position.units |= {each.id: Unit(each) for each in scenario.deployments}
        return game


RULES = Siesta()
"""


def test_a_third_game_needs_only_an_entry_point(write, run, tmp_path, monkeypatch):
    write(PLUG_IN, "siesta.py")
    write("Name: siesta\nVersion: 1\n", "siesta-1.dist-info/METADATA")
    write("[verifier.rules]\nsiesta = siesta:RULES\n", "siesta-1.dist-info/entry_points.txt")
    monkeypatch.syspath_prepend(tmp_path)
    scenario = river_scenario(rules="siesta")
    scenario["map"] |= {"terrain": {"hammock": ["0101"]}, "hexsides": {}}
    nap = {"type": "nap", "units": "F1"}
    path = write(river_log(nap, {"type": "phase", "phase": "night"}, nap, scenario=scenario))
    (report,) = json.loads(run("check", "--format", "json", path).output)["files"]
    assert [(each["entry"], each["code"]) for each in report["findings"]] == [(1, "not-due")]
    assert (report["rules_revision"], report["not_checked"]) == (7, ["snoring"])
