"""Compares the product with the oracles in by_the_sheet/, on random maps.

    python -m trials.oracles [--moves 20000] [--lines 15000] [--seed 1]

Only the public API and the command line are asked. Exit status 1 means a disagreement; each is printed with
the seed of its game.
"""

import argparse
import csv
import json
import random
import sys
import tempfile
from collections import Counter
from itertools import combinations, count
from pathlib import Path

from click.testing import CliRunner

import verifier
from trials.by_the_sheet import marching, sighting
from verifier.cli import main as command


class Comparison:
    def __init__(self, folder):
        self.folder, self.seed, self.counts, self.disagreements = Path(folder), None, Counter(), []

    def save(self, name, text):
        path = self.folder / name
        path.write_text(text, "utf-8")
        return str(path)

    def save_log(self, scenario, entries):
        return self.save("game.json", json.dumps({"version": 1, "scenario": scenario, "entries": entries}))

    def compare(self, what, oracle, product):
        if oracle != product:
            self.disagreements.append(f"seed {self.seed}: {what}: oracle {oracle}, product {product}")

    def judge(self, log, entries, expected):
        report = verifier.check(log)
        self.compare("checked", True, report.verdict != "unchecked")
        for number, (entry, codes) in enumerate(zip(entries, expected, strict=True), 1):
            found = {finding.code for finding in report.findings if finding.entry == number}
            self.compare(f"entry {number} {entry}", sorted(codes), sorted(found))
        return report


def ask(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).stdout


def some(chance, things, shares):
    share = chance.choice(shares)
    return [thing for thing in things if chance.random() < share]


def ccrr(place):
    return f"{place[0]:02}{place[1]:02}"


def lettered(place):
    return f"{chr(ord('A') + place[0])}{place[1]}"


def side_names(sides, name):
    return ["-".join(map(name, side)) for side in sides]


def random_country(chance):
    columns, rows = chance.randint(5, 9), chance.randint(5, 8)
    grid = [(column + 1, row + 1) for column in range(columns) for row in range(rows)]
    omitted = some(chance, grid, [0, 0.1])
    hexes = [place for place in grid if place not in omitted]
    country = marching.Map1812(hexes, chance.choice(["even", "odd"]), set(), set())
    sides = [(one, other) for one in hexes for other in country.neighbours[one] if one < other]
    rivers, bridges = some(chance, sides, [0.1, 0.25, 0.5]), some(chance, sides, [0, 0.1, 0.2])
    country.rivers, country.bridges = set(map(frozenset, rivers)), set(map(frozenset, bridges))
    towns = list(map(ccrr, some(chance, hexes, [0.2])))
    hexsides = {"river": rivers, "bridge": bridges, "border": some(chance, sides, [0.1])}
    return country, {
        "version": 1,
        "grid": {"numbering": "ccrr", "columns": columns, "rows": rows, "low_columns": country.low_columns},
        "omit": list(map(ccrr, omitted)),
        "terrain": {"city": towns[::2], "fortress": towns[1::2]},
        "hexsides": {kind: side_names(listed, ccrr) for kind, listed in hexsides.items()},
    }


def random_armies(chance, country):
    units, places = [], {}
    for number, place in enumerate(chance.sample(country.hexes, chance.randint(4, 10))):
        for _ in range(chance.choice([1, 1, 2, 3])):
            unit = {
                "id": f"U{len(units)}",
                "side": ("french", "russian")[number % 2],
                "type": chance.choice(["infantry", "artillery", "supply", "leader", "cavalry", "cavalry"]),
                "movement": chance.randint(1, 7),
                "hex": ccrr(place),
            }
            units.append(
                unit | chance.choice([{}, {"zoc": chance.choice(["total", "partial", "partial", "none"])}])
            )
            places[unit["id"]] = place
    return units, places


def random_move(chance, front, stack, start):
    """The keys of a move, its path, and the codes that it should get. About half are legal."""
    routes = front.routes(stack, start)
    if chance.random() < 0.4:
        free = [place for place in front.country.hexes if place != start and place not in front.held]
        goal = chance.choice(list(routes) if routes and chance.random() < 0.4 else free)
        if goal not in routes:
            return {"to": ccrr(goal)}, [goal], {"no-route"}
        return {"to": ccrr(goal), "claims": {"cost": routes[goal][0]}}, routes[goal][1], set()
    path = list(chance.choice(list(routes.values()))[1]) if routes and chance.random() < 0.5 else []
    for _ in range(chance.randint(0 if path else 1, 3)):
        path.append(chance.choice(front.country.neighbours[[start, *path][-1]]))
    after, faults = front.follow(stack, start, path)
    claims = {} if faults else {"claims": {"cost": after[0].spent - stack[0].spent}}
    return {"path": list(map(ccrr, path))} | claims, path, faults


def compare_marches(comparison, chance):
    """Three turns, in which every unit moves: alone or in a stack, at once or in several entries."""
    country, layout = random_country(chance)
    if not all(country.neighbours.values()):
        return
    units, places = random_armies(chance, country)
    scenario = {"version": 1, "rules": "1812", "sides": ["french", "russian"], "map": layout, "units": units}
    entries, expected, questions = [], [], []
    for turn, side in ((turn, side) for turn in (1, 2, 3) for side in scenario["sides"]):
        entries.append({"type": "phase", "phase": "movement", "side": side, "turn": turn})
        expected.append(set())
        front = marching.SideView(
            country, [(unit, places[unit["id"]]) for unit in units if unit["side"] != side]
        )
        waiting = [unit for unit in units if unit["side"] == side]
        while waiting:
            start, march = places[waiting[0]["id"]], chance.choice([1, 1, 1, 1, 1, 1, 2, 3])
            party = [unit for unit in waiting if places[unit["id"]] == start][: chance.randint(1, 3)]
            waiting = [unit for unit in waiting if unit not in party]
            stack = tuple(
                marching.MovingUnit(marching.is_mounted(each), march * each["movement"]) for each in party
            )
            ids, manner = [unit["id"] for unit in party], {"march": march} if march > 1 else {}
            while ids:
                if chance.random() < 0.03:
                    flags = ["--march", march] if manner else []
                    questions.append(([*ids, "--entry", len(entries), *flags], front.routes(stack, start)))
                keys, path, faults = random_move(chance, front, stack, start)
                entries.append({"type": "move", "units": ids} | manner | keys)
                expected.append(faults)
                comparison.counts.update(["moves", "moves by " + next(iter(keys))])
                comparison.counts.update(f"moves: {code}" for code in faults or ["legal"])
                places |= dict.fromkeys(ids, path[-1])
                going_on = 0 if faults or chance.random() < 0.6 else chance.randint(1, len(ids))
                stack = front.follow(stack[:going_on], start, path)[0]
                ids, start = ids[:going_on], path[-1]
    log = comparison.save_log(scenario, entries)
    final = comparison.judge(log, entries, expected).position["units"]
    for name, place in places.items():
        comparison.compare(f"last hex of {name}", ccrr(place), final[name]["hex"])
    for arguments, routes in questions:
        answer = json.loads(ask("moves", log, *arguments, "--format", "json"))["destinations"]
        comparison.counts["lists of destinations"] += 1
        comparison.compare(
            f"moves {arguments}",
            sorted((ccrr(goal), cost, list(map(ccrr, way))) for goal, (cost, way) in routes.items()),
            sorted((each["hex"], each["cost"], each["path"]) for each in answer),
        )


def random_field(chance):
    columns, rows = chance.randint(5, 11), chance.randint(4, 7)
    hexes = [(column, row) for column in range(columns) for row in range(1 - column % 2, rows + 1)]
    sides = [pair for pair in combinations(hexes, 2) if sighting.distance(*pair) == 1]
    hedges = some(chance, sides, [0.03, 0.08, 0.15, 0.3, 0.5])
    kinds = chance.choice([sighting.HINDERS, [*sighting.HINDERS * 3, *sighting.TEM]])
    terrain = {place: chance.choice(kinds) for place in some(chance, hexes, [0, 0.2, 0.5, 0.9])}
    field = sighting.Field(terrain, {sighting.between(*side) for side in hedges}, chance.random() < 0.8)
    layout = {
        "version": 1,
        "grid": {"numbering": "asl", "columns": columns, "rows": rows},
        "terrain": {kind: [lettered(place) for place in terrain if terrain[place] == kind] for kind in kinds},
        "hexsides": {"hedge": side_names(hedges, lettered)},
    }
    return field, layout, hexes, hedges


def meets_a_hedge_end(field, viewer, target):
    line = sighting.Line(viewer, target)
    return any(line.meets(hedge) & hedge for hedge in field.hedges)


def compare_sights(comparison, chance):
    """Squads fill the map, and each American fires once. Then `los` traces the same lines, both ways."""
    field, layout, hexes, hedges = random_field(chance)
    chance.shuffle(hexes)
    americans, germans = hexes[::2], hexes[1::2]
    holders = {
        side: chance.choice(["american", "german"])
        for side in hedges
        if (side[0] in germans) != (side[1] in germans)
    }
    scenario = {
        "version": 1,
        "rules": "aslsk",
        "map": layout,
        "sides": ["american", "german"],
        "start": {"phase": "prep-fire"},
        "options": {"grain_in_season": field.grain_in_season},
        "advantage": dict(zip(side_names(holders, lettered), holders.values(), strict=True)),
        "units": [
            {"id": lettered(place), "side": side, "counter": counter, "hex": lettered(place)}
            for side, counter, places in (("american", "6-6-6", americans), ("german", "4-6-7", germans))
            for place in places
        ],
    }
    entries, expected, pairs = [], [], []
    for viewer in americans:
        # Hedges are hardest where a line meets their ends, so such a line is preferred.
        target = max(chance.sample(germans, 2), key=lambda place: meets_a_hedge_end(field, viewer, place))
        view = field.view(viewer, target)
        if view.range > 12:
            continue
        claims = {"los": not view.blocked}
        if not view.blocked:
            holder = holders.get(tuple(sorted((viewer, target))))
            tem = field.cover(viewer, target, firer_has_advantage=holder == "american")
            claims |= {"range": view.range, "hindrance": view.hindrance, "tem": tem}
            comparison.counts["lines: covered by a hedge"] += (
                tem == 1 and field.terrain.get(target) != "woods"
            )
        entries.append(
            {"type": "fire", "units": lettered(viewer), "target": lettered(target), "claims": claims}
        )
        expected.append({"no-los"} if view.blocked else set())
        pairs += [(viewer, target), (target, viewer)]
        comparison.counts.update(["lines", "lines: blocked" if view.blocked else "lines: clear"])
        comparison.counts["lines: along a hedge or through its end"] += meets_a_hedge_end(
            field, viewer, target
        )
    log = comparison.save_log(scenario, entries)
    comparison.judge(log, entries, expected)
    asked = "from,to\n" + "".join(f"{lettered(one)},{lettered(other)}\n" for one, other in pairs)
    answers = ask("los", log, "--pairs", comparison.save("pairs.csv", asked)).splitlines()
    for pair, row in zip(pairs, csv.DictReader(answers), strict=True):
        oracle, product = field.view(*pair), tuple(int(row[key]) for key in sighting.View._fields)
        shown = 2 if oracle.blocked else 3  # A blocked line has no hindrance to speak of.
        comparison.compare(f"los {row['from']} {row['to']}", oracle[:shown], product[:shown])


def compare(moves, lines, seed):
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(folder)
        for play, what, wanted in ((compare_marches, "moves", moves), (compare_sights, "lines", lines)):
            seeds = count(seed)
            while comparison.counts[what] < wanted:
                comparison.seed = next(seeds)
                play(comparison, random.Random(comparison.seed))
    return comparison


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--moves", type=int, default=20_000)
    parser.add_argument("--lines", type=int, default=15_000)
    parser.add_argument("--seed", type=int, default=1, help="of the first game of each kind")
    comparison = compare(**vars(parser.parse_args()))
    for line in comparison.disagreements:
        print(line)
    for what, number in sorted(comparison.counts.items()):
        print(f"{number:7} {what}")
    print(f"{len(comparison.disagreements):7} disagreements")
    return bool(comparison.disagreements)


if __name__ == "__main__":
    sys.exit(main())
