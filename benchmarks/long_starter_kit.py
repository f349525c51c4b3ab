"""Plays a long, legal, seeded Starter Kit game, to have something to time."""

import random

from trials.starter_kit_play import play
from trials.starter_kit_play.scenarios import Board, platoon, vehicle

SIDES = ("american", "german")
ENTRIES_A_TURN = 50  # well under the real figure, so that the waves do not run out
TURNS_A_WAVE, TURNS_A_VEHICLE = 2, 20


def make_scenario(dice, turns, columns, rows, platoons, has_vehicles):
    """Each side sends wave after wave to the far edge, and the exits keep the board from filling up."""
    board = Board(dice, columns, rows)
    edges = board.strip(0, 0), board.strip(columns - 1, columns - 1)
    units = []
    for turn in range(1, turns + 1, TURNS_A_WAVE):
        for side, edge in zip(SIDES, edges, strict=True):
            for number in range(platoons):
                first = dice.randrange(rows - 2)
                where = {"enters": {"turn": turn, "hexes": edge[first : first + 3]}}
                name = f"{side[0].upper()}{turn}"
                units += platoon(dice, side, f"{name}x{number}" if number else name, 3, where)
            if has_vehicles and turn % TURNS_A_VEHICLE == 1:
                units.append(vehicle(dice, side, f"{side[0].upper()}{turn}V", where))
    exits = [
        {"side": side, "exit": {"hexes": edge, "at_least": turns}}
        for side, edge in zip(SIDES, reversed(edges), strict=True)
    ]
    return {
        "version": 1,
        "rules": "aslsk",
        "sides": list(SIDES),
        "turns": turns,
        "options": {"elr": dict.fromkeys(SIDES, 3), "broken_behind_hedge": False},
        "victory": {"conditions": exits},
        "map": board.random_map(),
        "units": units,
    }


def make_log(length, seed=1944, *, columns=33, rows=10, platoons=1, has_vehicles=True):
    turns = length // (ENTRIES_A_TURN * platoons) + (11 if platoons > 1 else 1)
    scenario = make_scenario(random.Random(seed), turns, columns, rows, platoons, has_vehicles)
    entries = play(scenario, seed, length=length)["entries"][:length]
    # Waves that never came would be timed too.
    last = max(entry.get("turn", 0) for entry in entries)
    late = {unit["id"] for unit in scenario["units"] if "enters" in unit and unit["enters"]["turn"] > last}
    units = [unit for unit in scenario["units"] if unit.get("carried_by", unit["id"]) not in late]
    return {"version": 1, "scenario": scenario | {"units": units}, "entries": entries}
