"""A rout looks round only along its best ways to shelter. That must choose as looking everywhere does."""

import random

import verifier
from verifier.rules.starter_kit.rout.routes import RoutMove

HEXES = [f"{column}{row}" for column in "ABCDEFGHI" for row in range(1, 8)]


def scattered(dice):
    places = dice.sample(HEXES, 18)
    return {
        "version": 1,
        "rules": "aslsk",
        "sides": ["american", "german"],
        "start": {"turn": 1, "side": "american", "phase": "rout"},
        "map": {
            "version": 1,
            "grid": {"numbering": "asl", "columns": 9, "rows": 7},
            "terrain": {"woods": places[4:11], "stone-building": places[11:14], "grain": places[14:]},
        },
        "units": [
            {"id": "A", "side": "american", "counter": "6-6-6", "hex": places[0], "status": "broken"},
            *({"id": each, "side": "german", "counter": "4-6-7", "hex": each} for each in places[1:4]),
        ],
    }


def test_the_shelters_are_the_same(write, monkeypatch):
    choose, same, closed = RoutMove._choose_goals, [], []

    def compared(flee):
        flee.goals = {}
        thorough = flee._ways_to_shelter(flee._search())
        closed.append(thorough != flee._ways_to_shelter(flee._search(looking=False)))
        choose(flee)
        same.append(flee.goals == {route[-1]: binds for route, binds in thorough.items()})

    monkeypatch.setattr(RoutMove, "_choose_goals", compared)
    dice = random.Random(1)
    for _ in range(120):
        entries = [{"type": "rout", "units": "A", "to": dice.choice(HEXES)}]
        verifier.check(write({"version": 1, "scenario": scattered(dice), "entries": entries}))
    assert all(same)
    assert sum(closed) >= 10, "too few maps have an enemy that comes into sight on the way"
