"""Plays a long, legal, seeded game of 1812, to have something to time."""

import random

from trials.internals import judge, move_rules_for, new_replay
from verifier.hexes.coordinates import distance, neighbours
from verifier.rules.russia_1812 import RULES

SIDES = ("french", "russian")


def make_scenario(dice, columns, rows, units_a_side):
    hexes = [f"{column:02}{row:02}" for column in range(1, columns + 1) for row in range(1, rows + 1)]
    rivers = [
        f"{column:02}{row:02}-{column + 1:02}{beside:02}"
        for column in range(10, columns, 10)
        for row in range(1, rows)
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
        for number, place in enumerate(dice.sample(hexes, 2 * units_a_side))
    ]
    # No result eliminates, so that the armies last.
    results = {str(face): ["Ar", "Dr", "Dr"] if face < 4 else ["-", "-", "Dr"] for face in range(1, 7)}
    return {
        "version": 1,
        "rules": "1812",
        "sides": list(SIDES),
        "options": {"doubling": "once", "river_mixed": "all", "river_minimum": "after-doubling"},
        "tables": {"combat": {"columns": [50, 100, 160], "rows": results}},
        "map": {
            "version": 1,
            "grid": {"numbering": "ccrr", "columns": columns, "rows": rows},
            "terrain": {"city": towns[:45], "fortress": towns[45:]},
            "hexsides": {"river": rivers, "bridge": rivers[::7]},
        },
        "units": units,
    }


class Players:
    def __init__(self, scenario, dice, share_by_destination):
        self.dice, self.share_by_destination = dice, share_by_destination
        self.replay = new_replay(RULES, scenario, [])
        self.game = self.replay.game
        self.entries = []

    def play(self, **entry):
        self.entries.append(entry)
        found = self.replay.play(len(self.entries), entry)
        assert found is None, found

    def move(self, unit):
        """Wander for as long as the rules allow, never back towards the start."""
        names = self.game.names
        move = move_rules_for(RULES, self.game, unit.id)
        steps, here, state = [], unit.hex, move.start
        for _ in range(self.dice.randint(1, unit.movement + 2)):
            onward = [
                place
                for place in neighbours(here)
                if place in names and distance(unit.hex, place) > len(steps)
            ]
            step = onward and move.step(here, state, self.dice.choice(onward))
            if not step or step.faults or move.shortfall([*steps, step]):
                break
            steps.append(step)
            here, state = step.hex, step.state
        if steps and self.dice.random() < self.share_by_destination:
            self.play(type="move", units=unit.id, to=names[here])
        elif steps:
            self.play(type="move", units=unit.id, path=[names[step.hex] for step in steps])

    def way_out(self, unit):
        free = (
            place
            for place in neighbours(unit.hex)
            if place in self.game.names
            and not self.game.zones.control(place, unit.side)
            and not self.game.position.enemies_at(place, unit.side)
        )
        return next(free, None)

    def attack(self, unit):
        game = self.game
        stack = [each for each in game.position.at(unit.hex) if each not in game.fought]
        if unit not in stack:
            return
        for place in neighbours(unit.hex):
            enemies = game.position.enemies_at(place, unit.side)
            if not enemies or not all(map(self.way_out, (unit, *enemies))):
                continue
            entry = {
                "units": [each.id for each in stack],
                "target": game.names[place],
                "dice": [self.dice.randint(1, 6)],
            }
            judgement = judge(RULES, game, entry | {"type": "attack"})
            if not judgement.faults:
                self.play(type="attack", **entry, claims={"percent": judgement.odds.percent})
                for beaten in (*stack, *enemies):
                    if beaten.retreat:
                        self.play(type="retreat", units=beaten.id, path=[game.names[self.way_out(beaten)]])
                return


def make_log(length, seed=1812, *, columns=40, rows=30, units_a_side=60, share_by_destination=0.1):
    dice = random.Random(seed)
    scenario = make_scenario(dice, columns, rows, units_a_side)
    players = Players(scenario, dice, share_by_destination)
    while len(players.entries) < length:
        for side in SIDES:
            army = [unit for unit in players.game.position.units.values() if unit.side == side]
            for phase, act in (("movement", players.move), ("combat", players.attack)):
                players.play(type="phase", phase=phase, side=side)
                for unit in army:
                    act(unit)
    return {"version": 1, "scenario": scenario, "entries": players.entries[:length]}
