"""A second reading of the 1812 rules, for the players. It imports nothing from `verifier`.

Each `..._breaches` gives the codes that a deed would earn, so an empty set means that it is legal.
"""

import heapq
from collections import defaultdict

NONE, PARTIAL, TOTAL = range(3)
DEFAULTS = {"doubling": "once", "river_mixed": "all", "river_minimum": "after-doubling"}


def neighbours_on(board):
    """Each hex of a map, and those that touch it."""
    grid = board["grid"]
    low = grid.get("low_columns", "even") == "odd"
    hexes = {
        (column, row): name
        for column in range(1, grid["columns"] + 1)
        for row in range(1, grid["rows"] + 1)
        if (name := f"{column:02}{row:02}") not in board.get("omit", ())
    }
    found = {}
    for (column, row), name in hexes.items():
        slant = row + 1 if column % 2 == low else row - 1
        beside = [(column, row - 1), (column, row + 1)]
        beside += [(column + across, down) for across in (-1, 1) for down in (row, slant)]
        found[name] = [hexes[each] for each in beside if each in hexes]
    return found


def _both_ways(hexsides):
    pairs = [tuple(each.split("-")) for each in hexsides]
    return {*pairs, *(pair[::-1] for pair in pairs)}


class Unit:
    def __init__(self, raw):
        self.id, self.side, self.movement = raw["id"], raw["side"], raw["movement"]
        self.is_leader, self.rides = raw["type"] == "leader", raw["type"] in ("cavalry", "leader")
        self.strength = raw.get("strength", 0)
        self.force = self.strength + raw.get("bonus", 0)
        self.points = raw.get("points", self.strength)
        usual = "none" if raw["type"] in ("leader", "supply") else "total"
        self.zone = ("none", "partial", "total").index(raw.get("zoc", usual))
        self.area = raw.get("setup", raw.get("enters", {})).get("hexes")
        self.due = raw.get("enters", {}).get("turn")  # None once it has entered
        self.hex, self.is_lost, self.left_from = raw.get("hex"), False, None

    def is_held_by(self, control):
        return control == TOTAL or (control == PARTIAL and not self.rides)


class Sheet:
    def __init__(self, scenario):
        board, self.options = scenario["map"], DEFAULTS | scenario["options"]
        self.beside = neighbours_on(board)
        self.fortresses = set(board["terrain"]["fortress"])
        bridges = _both_ways(board["hexsides"]["bridge"])
        self.rivers = _both_ways(board["hexsides"]["river"]) | bridges
        self.fords = self.rivers - bridges
        self.table = scenario.get("tables", {}).get("combat")
        self.march_table = scenario.get("tables", {}).get("march")
        self.units = [Unit(raw) for raw in scenario["units"]]
        self.stacks = defaultdict(list)
        for unit in self.units:
            if unit.hex:
                self.stacks[unit.hex].append(unit)
        self.score = Score(self, scenario.get("victory"))
        self.turn = 1
        self.begin_phase()

    def begin_phase(self):
        self.spent, self.pace, self.may_carry_on, self.fought = {}, {}, (), set()
        self.attacked_in = {}

    def army(self, side):
        return [unit for unit in self.units if unit.side == side and unit.hex]

    def enemies(self, place, side):
        return [unit for unit in self.stacks[place] if unit.side != side]

    def control(self, place, side):
        strongest = NONE
        for unit_hex in self.beside[place]:
            for unit in self.stacks[unit_hex]:
                if unit.side != side and (unit_hex, place) not in self.fords:
                    strongest = max(strongest, unit.zone)
        return strongest

    def is_crowded(self, place, side, joining=()):
        limit = self.options.get("stacking_limit")
        stack = {*self.stacks[place], *joining}
        return bool(limit) and sum(unit.side == side and not unit.is_leader for unit in stack) > limit

    def put(self, units, place):
        for unit in units:
            if unit.hex:
                self.stacks[unit.hex].remove(unit)
            unit.hex, unit.due = place, None
            if place:
                self.stacks[place].append(unit)
        self.score.review()

    def eliminate(self, units):
        for unit in units:
            unit.is_lost = True
        self.put(units, None)

    def step(self, unit, here, there, *, under_way):
        """Its cost and breaches. None is off the map."""
        cost = 2 if (here, there) in self.fords else 1
        breaches = set()
        if there and self.enemies(there, unit.side):
            breaches.add("enemy-hex")
        control = self.control(here, unit.side) if here else NONE
        if control and under_way:
            if unit.is_held_by(control):
                breaches.add("zoc-stop")
            else:
                cost += 2
        elif control and there and unit.is_held_by(self.control(there, unit.side)):
            breaches.add("zoc-to-zoc")
        return cost, breaches

    def _carries_on(self, units):
        return all(unit in self.may_carry_on for unit in units)

    def _walk(self, unit, path, *, under_way):
        here, total, breaches = unit.hex, 0, set()
        for there in path:
            cost, broken = self.step(unit, here, there, under_way=under_way)
            here, total, breaches, under_way = there, total + cost, breaches | broken, True
        return total, breaches

    def cost(self, units, path):
        return self._walk(units[0], path, under_way=self._carries_on(units))[0]

    def move_breaches(self, units, path, march=1):
        """A path that ends in None leaves the map."""
        side, carries_on, breaches = units[0].side, self._carries_on(units), set()
        for unit in units:
            cost, broken = self._walk(unit, path, under_way=carries_on)
            spent, pace = (self.spent[unit], self.pace[unit]) if carries_on else (0, march)
            breaches |= broken
            if spent + cost > unit.movement * pace:
                breaches.add("move-allowance")
            if unit in self.spent and not carries_on:
                breaches.add("moved-twice")
            if unit.due and self.turn < unit.due:
                breaches.add("too-early")
            if unit.due and path[0] not in unit.area:
                breaches.add("wrong-entry")
        if path[-1] is None and units[0].hex not in self.score.exits(side):
            breaches.add("cannot-exit")
        # The limit binds as the phase ends, in each hex entered. These players keep to it all along.
        passed = any(self.is_crowded(place, side) for place in path[:-1])
        if passed or (path[-1] and self.is_crowded(path[-1], side, units)):
            breaches.add("stacking")
        return breaches

    def routes(self, units, march=1):
        """From a fresh start, to each hex in reach: the cheapest legal path, and of those the lowest."""
        origin, found = units[0].hex, {}
        waiting = [(0, (), (0,) * len(units))]
        while waiting:
            _, path, spent = heapq.heappop(waiting)
            here = path[-1] if path else origin
            if here in found:
                continue
            found[here] = list(path)
            onward = self.beside[here] if here else set.intersection(*(set(each.area) for each in units))
            for there in onward:
                if there in found:
                    continue
                steps = [self.step(unit, here, there, under_way=bool(path)) for unit in units]
                costs = tuple(before + cost for before, (cost, _) in zip(spent, steps, strict=True))
                affords = all(cost <= unit.movement * march for cost, unit in zip(costs, units, strict=True))
                if affords and not any(breaches for _, breaches in steps):
                    heapq.heappush(waiting, (costs[0], (*path, there), costs))
        del found[origin]
        return found

    def move(self, units, path, march=1):
        carries_on = self._carries_on(units)
        for unit in units:
            spent, pace = (self.spent[unit], self.pace[unit]) if carries_on else (0, march)
            self.spent[unit] = spent + self._walk(unit, path, under_way=carries_on)[0]
            self.pace[unit] = pace
            unit.left_from = unit.hex if None in path else None
        self.may_carry_on = self.may_carry_on if carries_on else units
        self.follow(units, path)

    def cut_short(self, units, path):
        """What is left of the path of a forced march that fails."""
        for length in range(len(path), 0, -1):
            part = path[:length]
            affords = all(self._walk(unit, part, under_way=False)[0] <= unit.movement for unit in units)
            if affords and not self.is_crowded(part[-1], units[0].side, units):
                return part
        return []

    def follow(self, units, path):
        for place in path:
            self.put(units, place)

    def retreat_breaches(self, units, path):
        side, length, breaches = units[0].side, self.options.get("retreat_length"), set()
        for place in path:
            if self.enemies(place, side):
                breaches.add("enemy-hex")
            elif self.control(place, side) and not self.options.get("retreat_into_zoc"):
                breaches.add("zoc-retreat")
        if len(path) != (length or len(path)):
            breaches.add("retreat-length")
        if self.is_crowded(path[-1], side, units):
            breaches.add("stacking")
        return breaches

    def rest_of_stacks(self, units):
        """Those with them that have not fought."""
        return [
            unit
            for place in dict.fromkeys(each.hex for each in units)
            for unit in self.stacks[place]
            if unit.side == units[0].side and unit not in units and unit not in self.fought
        ]

    def bound_to_join(self, listed):
        others = self.rest_of_stacks(attackers_among(listed))
        return [unit for unit in others if unit.force and unit.hex not in self.fortresses]

    def fugitives_in(self, place, side):
        """Enemies that have retreated into a fresh stack."""
        stack = self.enemies(place, side)
        if self.fought.issuperset(stack):
            return []
        return [unit for unit in stack if unit in self.fought and self.attacked_in.get(unit) != place]


def attackers_among(listed):
    return [unit for unit in listed if unit.force] or listed


class March:
    def __init__(self, sheet, units, multiple):
        self.rollers, self._results = units, sheet.march_table[str(multiple)]

    def result_of(self, die):
        return self._results[die - 1]


class Battle:
    def __init__(self, sheet, listed, targets):
        self.sheet, self.listed, self.targets = sheet, listed, targets
        self.attackers = self.rollers = attackers = attackers_among(listed)
        self.followers = [unit for unit in sheet.rest_of_stacks(attackers) if not unit.force]
        self.side = side = attackers[0].side
        options = sheet.options
        self.defenders = [unit for place in targets for unit in sheet.enemies(place, side)]
        fugitives = [unit for place in targets for unit in sheet.fugitives_in(place, side)]
        self.attack = sum(unit.force for unit in attackers)
        self.defence, dry, crosses = 0, 0, False
        for place in targets:
            printed = sum(unit.force for unit in sheet.enemies(place, side) if unit not in fugitives)
            fortress = 2 if place in sheet.fortresses else 1
            counts = all if options["river_mixed"] == "all" else any
            river = 2 if counts((unit.hex, place) in sheet.rivers for unit in attackers) else 1
            factor = fortress * river if options["doubling"] == "each" else max(fortress, river)
            self.defence, dry = self.defence + printed * factor, dry + printed * fortress
            crosses |= river == 2
        self.percent = 100 * self.attack // self.defence if self.defence else None
        base = self.defence if options["river_minimum"] == "after-doubling" else dry
        self.breaches = {"river-odds"} if crosses and 100 * self.attack < 160 * base else set()
        if not sheet.fought.isdisjoint({*attackers, *self.defenders}.difference(fugitives)):
            self.breaches.add("attacked-twice")
        if sheet.bound_to_join(listed):
            self.breaches.add("split-stack")
        if any(place not in sheet.beside[unit.hex] for unit in attackers for place in targets):
            self.breaches.add("not-adjacent")
        self.sheltered = [unit for unit in self.defenders if unit.hex in sheet.fortresses]
        self.result, self.retreating, self.price = None, [], 0

    def result_of(self, die):
        table = self.sheet.table
        reached = sum(self.percent is None or start <= self.percent for start in table["columns"])
        return table["rows"][str(die)][max(reached - 1, 0)]

    def conclude(self, result):
        """Take off those who die at once, and note what is owed. `price` is in halves."""
        self.result = result = result.replace("1/2", "½")
        spares = result in ("Dr", "Drs", "½ex")
        struck = [unit for unit in self.defenders if not (spares and unit in self.sheltered)]
        if result in ("Ar", "Ars", "Dr", "Drs"):
            self.retreating = list(self.attackers) if result[0] == "A" else struck
        elif result != "-":
            self.sheet.eliminate(self.attackers if result == "Ae" else struck)
        self.price = {"Ex": 2, "½ex": 1}.get(result, 0) * sum(unit.strength for unit in self.defenders)

    def debtors(self):
        paid = 2 * sum(unit.strength for unit in self.attackers if unit.is_lost)
        return [unit for unit in self.attackers if unit.strength and not unit.is_lost and paid < self.price]

    def emptied(self):
        if self.result in ("-", "Ae", "Ar", "Ars"):
            return []
        return [place for place in self.targets if not self.sheet.enemies(place, self.side)]


class Score:
    """Who is winning, by docs/victory.md."""

    def __init__(self, sheet, terms):
        self._sheet, self._terms = sheet, terms or {"conditions": []}
        self._conditions = self._terms["conditions"]
        first = {place: side for side, hexes in self._terms.get("control", {}).items() for place in hexes}
        self._owners = {place: first.get(place[0]) for each in self._conditions for place in _places(each)}
        self.outright = None
        self.review()

    def review(self):
        for place in self._owners:
            sides = {unit.side for each in place for unit in self._sheet.stacks[each]}
            if len(sides) == 1:
                self._owners[place] = sides.pop()

    def exits(self, side):
        own = (each for each in self._conditions if each["side"] == side)
        return [place for each in own for place in each.get("exit", {}).get("hexes", ())]

    def _holds(self, condition):
        side, units, places = condition["side"], self._sheet.units, _places(condition)
        leaving, losses = condition.get("exit", {}), condition.get("losses", {})
        held = sum(self._owners[place] == side for place in places)
        gone = [unit for unit in units if unit.side == side and unit.left_from in leaving.get("hexes", ())]
        own = sum(unit.points for unit in units if unit.is_lost and unit.side == side)
        enemy = sum(unit.points for unit in units if unit.is_lost and unit.side != side)
        return (
            held >= condition.get("control", {}).get("at_least", len(places))
            and sum(unit.points for unit in gone) >= leaving.get("at_least", 0)
            and enemy >= losses.get("enemy_at_least", 0)
            and own <= losses.get("own_at_most", own)
        )

    def end_phase(self):
        sudden = (each["side"] for each in self._conditions if "when" in each and self._holds(each))
        self.outright = self.outright or next(sudden, None)

    def winner(self):
        met = (each["side"] for each in self._conditions if self._holds(each))
        return self.outright or next(met, self._terms.get("otherwise"))


def _places(condition):
    places = condition.get("control", {}).get("places", ())
    return [(place,) if isinstance(place, str) else tuple(place) for place in places]
