"""Self-play of 1812 as the logs of a VASSAL module. Nothing is typed: an attack is a die and what follows."""

import random
from itertools import count

from tests.support.vlogs import PLAYERS, Game, module, pixels
from trials.internals import new_replay, report_of
from trials.self_play.players_1812 import Players1812
from trials.self_play.scenarios_1812 import random_scenario
from trials.vasl.events import listed
from verifier.rules.russia_1812 import RULES

MODULE = "game.vmod"
_PHASES = ("movement", "combat")


class ModulePlayers(Players1812):
    """They do only what a board can show: no forced march, no order in advance and no edit."""

    edit_chance = 0

    def write(self, author, **entry):
        if self._unheaded:
            self.entries.append({"type": "phase", **self.now})
            self._unheaded = []
        self.entries.append(entry)

    def rolls_later(self):
        return False

    def leg(self, stack, path, march=1, *, by_destination=False):
        if march == 1:
            super().leg(stack, path, by_destination=by_destination)

    def _leave_orders(self, battle):
        return []


def legal_game(seed):
    """The first of this seed's games that fits the module's grid, and in which nothing is on trust."""
    for attempt in count():
        dice = random.Random(f"{seed} {attempt}")
        scenario = random_scenario(dice)
        if "start" in scenario or scenario["map"]["grid"]["low_columns"] != "even":
            continue
        for unit in scenario["units"]:  # the name of its piece, as a draft has it
            unit["title"] = f"{unit['side']} {unit['type']} {unit['id'][1:]}".title()
        log = {"version": 1, "scenario": scenario, "entries": ModulePlayers(scenario, dice).play().entries}
        if report_of(log).verdict == "legal":
            return log
    return None


class ModuleWriter:
    def __init__(self, log, folder, seed):
        scenario, self.folder = log["scenario"], folder
        self.units = {unit["id"]: unit for unit in scenario["units"]}
        self.sides, self.files = scenario["sides"], 0
        self.retreats_for_opponent = random.Random(seed).random() < 0.5
        setups = {entry["units"]: entry["to"] for entry in log["entries"] if entry["type"] == "setup"}
        self.replay = new_replay(RULES, scenario, [])
        self.game = game = Game()
        for name, unit in self.units.items():
            game.create(name, setups.get(name) or unit.get("hex") or self._beside_map(name))
            game.pieces[name] |= {"name": unit["title"], "side": unit["side"].title()}
        game.begin()

    def _beside_map(self, name):
        return 20, 60 + 40 * list(self.units).index(name)

    @property
    def file_name(self):
        return f"{self.files + 1:03}.vlog"

    def save(self):
        if self.game.steps:
            self.game.save(self.folder / self.file_name)
            self.files += 1

    def _hand_to(self, side):
        player = list(PLAYERS)[self.sides.index(side)]
        if player != self.game.side:
            self.save()
            self.game.begin(player)

    def _turn_tracker(self, entry):
        game = self.game
        due = 4 * entry["turn"] + 2 * self.sides.index(entry["side"]) + _PHASES.index(entry["phase"])
        game.next_phase(due - 4 * game.turn - game.phase)

    def play(self, number, entry):
        """Gives its steps."""
        game, kind, names = self.game, entry["type"], listed(entry.get("units", ()))
        self.replay.play(number, entry)
        if kind == "setup":
            return []
        if names and not (kind in ("retreat", "lose") and self.retreats_for_opponent):
            self._hand_to(self.units[names[0]]["side"])
        before = len(game.steps)
        if kind == "phase":
            self._turn_tracker(entry)
        elif kind == "attack":
            game.roll(*entry["dice"])
        elif kind == "exit":
            game.drag(names, self._beside_map(names[0]))
        elif kind in ("move", "retreat", "advance"):
            path = entry.get("path") or [entry["to"]]
            game.drag(names, *path[pixels(path[0]) == game.pieces[names[0]]["at"] :])
        for name, unit in self.replay.game.position.units.items():
            if unit.status == "eliminated" and name in game.pieces:
                game.delete(name)
        return [(self.file_name, step + 1) for step in range(before, len(game.steps))]


def write_game(log, folder, seed):
    """Writes the module and the logs, and gives the steps of each entry."""
    sides = log["scenario"]["sides"]
    module(folder / MODULE, phases=[f"{side} {phase}".title() for side in sides for phase in _PHASES])
    writer = ModuleWriter(log, folder / "logs", seed)
    steps = {number: writer.play(number, entry) for number, entry in enumerate(log["entries"], 1)}
    writer.save()
    return steps
