"""Plays a long, legal, seeded game of 1812, to have something to time."""

import random

from verifier.engine.replay import Replay
from verifier.engine.scenario import build_scenario
from verifier.hexes.coordinates import distance, neighbours
from verifier.maps.hexmap import build_map
from verifier.rules.russia_1812 import RULES

COLUMNS, ROWS, UNITS_A_SIDE = 40, 30, 60
SHARE_BY_DESTINATION = 0.1
SIDES = ("french", "russian")


def make_scenario(dice):
    hexes = [f"{column:02}{row:02}" for column in range(1, COLUMNS + 1) for row in range(1, ROWS + 1)]
    rivers = [
        f"{column:02}{row:02}-{column + 1:02}{beside:02}"
        for column in (10, 20, 30)
        for row in range(1, ROWS)
        for beside in (row, row + 1)
    ]
    towns = dice.sample(hexes, 60)
    units = [
        {
            "id": f"{SIDES[number % 2][0].upper()}{number // 2 + 1}",
            "side": SIDES[number % 2],
            "type": (kind := dice.choice(["infantry", "infantry", "cavalry", "artillery"])),
            "strength": dice.randint(2, 9),
            "movement": 6 if kind == "cavalry" else 4,
            "zoc": "partial" if kind == "cavalry" else "total",
            "hex": place,
        }
        for number, place in enumerate(dice.sample(hexes, 2 * UNITS_A_SIDE))
    ]
    # No result eliminates, so that the armies last.
    rows = {str(face): ["Ar", "Dr", "Dr"] if face < 4 else ["-", "-", "Dr"] for face in range(1, 7)}
    return {
        "version": 1,
        "rules": "1812",
        "sides": list(SIDES),
        "options": {"doubling": "once", "river_mixed": "all", "river_minimum": "after-doubling"},
        "tables": {"combat": {"columns": [50, 100, 160], "rows": rows}},
        "map": {
            "version": 1,
            "grid": {"numbering": "ccrr", "columns": COLUMNS, "rows": ROWS},
            "terrain": {"city": towns[:45], "fortress": towns[45:]},
            "hexsides": {"river": rivers, "bridge": rivers[::7]},
        },
        "units": units,
    }


class Players:
    def __init__(self, scenario, dice):
        self.dice = dice
        self.game = RULES.start(
            build_scenario(scenario, build_map(scenario["map"], []), RULES.phases, []), []
        )
        self.replay = Replay(RULES, self.game)
        self.entries = []

    def play(self, **entry):
        self.entries.append(entry)
        verdict = self.replay.play(len(self.entries), entry)
        assert verdict is None, verdict

    def judge(self, **entry):
        read, judge = RULES.entry_types[entry["type"]]
        return judge(self.game, read(entry))

    def move(self, unit):
        """Wander for as long as the rules allow, never back towards the start."""
        names = self.game.names
        column = RULES.marcher(self.game, RULES.entry_types["move"].read({"units": unit.id, "to": ""}))
        steps, here, state = [], unit.hex, column.start
        for _ in range(self.dice.randint(1, unit.movement + 2)):
            onward = [
                place
                for place in neighbours(here)
                if place in names and distance(unit.hex, place) > len(steps)
            ]
            step = onward and column.step(here, state, self.dice.choice(onward))
            if not step or step.faults or column.shortfall([*steps, step]):
                break
            steps.append(step)
            here, state = step.hex, step.state
        if steps and self.dice.random() < SHARE_BY_DESTINATION:
            self.play(type="move", units=unit.id, to=names[here])
        elif steps:
            self.play(type="move", units=unit.id, path=[names[step.hex] for step in steps])

    def way_out(self, unit):
        free = (
            place
            for place in neighbours(unit.hex)
            if place in self.game.names
            and not self.game.control(place, unit.side)
            and not self.game.position.enemies_at(place, unit.side)
        )
        return next(free, None)

    def attack(self, unit):
        game = self.game
        for place in neighbours(unit.hex):
            enemies = game.position.enemies_at(place, unit.side)
            if not enemies or not all(map(self.way_out, (unit, *enemies))):
                continue
            entry = {"units": unit.id, "target": game.names[place], "dice": [self.dice.randint(1, 6)]}
            ruling = self.judge(type="attack", **entry)
            if not ruling.faults:
                self.play(type="attack", **entry, claims={"percent": ruling.odds.percent})
                for beaten in (unit, *enemies):
                    if beaten.retreat:
                        self.play(type="retreat", units=beaten.id, path=[game.names[self.way_out(beaten)]])
                return


def make_log(length, seed=1812):
    dice = random.Random(seed)
    scenario = make_scenario(dice)
    players = Players(scenario, dice)
    while len(players.entries) < length:
        for side in SIDES:
            army = [unit for unit in players.game.position.units.values() if unit.side == side]
            for phase, act in (("movement", players.move), ("combat", players.attack)):
                players.play(type="phase", phase=phase, side=side)
                for unit in army:
                    act(unit)
    return {"version": 1, "scenario": scenario, "entries": players.entries[:length]}
