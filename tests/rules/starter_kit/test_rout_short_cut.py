"""A rout has a quick search of its own. It must choose as the thorough ones do."""

import random

import verifier
from tests.support.positions import start_game
from verifier.engine.routes import routes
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

    def compared(rout):
        rout.goals = {}
        thorough = rout._ways_to_shelter(rout._search())
        closed.append(thorough != rout._ways_to_shelter(rout._search(looking=False)))
        choose(rout)
        same.append(rout.goals == {route[-1]: binds for (_, route, _), binds in thorough.items()})

    monkeypatch.setattr(RoutMove, "_choose_goals", compared)
    dice = random.Random(1)
    for _ in range(120):
        entries = [{"type": "rout", "units": "A", "to": dice.choice(HEXES)}]
        verifier.check(write({"version": 1, "scenario": scattered(dice), "entries": entries}))
    assert all(same)
    assert sum(closed) >= 10, "too few maps have an enemy that comes into sight on the way"


def crowded(dice):
    """With hedges, a hill, and a hex that has no room."""
    scenario = scattered(dice)
    taken = {unit["hex"] for unit in scenario["units"]}
    full, *hill = dice.sample([place for place in HEXES if place not in taken], 5)
    scenario["units"] += [{"id": name, "side": "american", "counter": "6-6-6", "hex": full} for name in "XYZ"]
    hedges = [f"{place}-{place[0]}{int(place[1]) + 1}" for place in dice.sample(HEXES, 10) if place[1] != "7"]
    scenario["map"] |= {"hexsides": {"hedge": hedges}, "levels": {"1": hill}}
    return scenario


def by_the_engine(rout):
    """The engine's search judges every step by `step`, and drops no way."""
    for cost, steps in routes(rout):
        if cost > rout.ceiling():
            break
        if steps:
            yield cost, (rout.origin, *(step.hex for step in steps)), steps[-1].state.stage


def best_ways(found, origin):
    ways = {}
    for cost, route, stage in found:
        if route[-1] != origin:
            ways.setdefault((route[-1], stage), (cost, route))
    return ways


def test_it_finds_the_ways_that_the_engine_does():
    dice, compared = random.Random(2), 0
    for number in range(80):
        scenario = crowded(dice) if number % 2 else scattered(dice)
        _, game = start_game(scenario)
        rout = RoutMove(game, [game.position.units["A"]])
        expected = best_ways(by_the_engine(rout), rout.origin)
        assert best_ways(rout._search(), rout.origin) == expected, scenario
        compared += len(expected)
    assert compared >= 400


def first_costs(ways):
    costs = {}
    for cost, route, _ in ways:
        costs.setdefault(route[-1], cost)
    return costs


def test_a_first_step_is_judged_as_by_searches_that_go_to_the_end():
    dice, answers = random.Random(3), []
    for number in range(60):
        _, game = start_game(crowded(dice) if number % 2 else scattered(dice))
        rout = RoutMove(game, [game.position.units["A"]])
        before = first_costs(by_the_engine(rout))
        for there, _ in game.foot_costs.ways_out(rout.origin, closed=0):
            steps = rout.follow([there])
            if steps[0].faults or rout.is_free or there in rout.goals:
                continue
            after = first_costs(by_the_engine(rout._after(steps)))
            shelters = after.keys() & rout.goals.keys()
            answers.append((bool(shelters), any(after[place] < before[place] for place in shelters)))
            assert (rout.is_on_course(steps), rout.gains_ground(steps)) == answers[-1]
    assert set(answers) == {(False, False), (True, False), (True, True)}
