"""Units that never enter, cannot set up, or cannot get where they must. Rule sets supply the numbers."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import inf
from typing import Any, Literal

from verifier.engine.game import Game
from verifier.engine.position import Deployment, Unit, ids
from verifier.engine.scenario import Scenario
from verifier.engine.victory_measures import ControlledPlaces, Place, UnitsExited, UnitsInArea
from verifier.findings import Fault, Pointer
from verifier.hexes.coordinates import Hex, neighbours
from verifier.hexes.grid import Grid
from verifier.lint.codes import CROWDED_SETUP, LATE_REINFORCEMENT, UNREACHABLE_HEX
from verifier.text.prose import listing

Goal = Literal["hex", "building", "exit", "area"]

# The most hexes that a unit could cover in a turn; None if it would not count at such a goal.
Pace = Callable[[Any, Goal], int | None]


def _last_turn(scenario: Scenario, side: str) -> float:
    if scenario.last_turn is None:
        return inf
    sides = scenario.calendar.sides
    if sides.index(side) > sides.index(scenario.last_side):
        return scenario.last_turn - 1
    return scenario.last_turn


def late_reinforcements(scenario: Scenario) -> Iterator[Fault]:
    for index, unit in enumerate(scenario.deployments):
        last = _last_turn(scenario, unit.side)
        if unit.arrives is not None and unit.arrives > last:
            but = f"the last {unit.side} turn is {last}" if last else f"{unit.side} has no turn"
            earlier = f"let it enter by turn {last}, or " if last else ""
            message = f"{unit.id} enters in turn {unit.arrives}, but {but}"
            fault = LATE_REINFORCEMENT.fault(message, ("units", index, "enters", "turn"), unit=unit.id)
            yield fault.with_fix(f'{earlier}raise "turns"', in_json=True)


def crowded_areas(
    game: Game[Any], size: Callable[[Any], int], limit: int | None, what: str
) -> Iterator[Fault]:
    """`size` is how much of a hex's `limit` a unit takes up, counted in `what`."""
    sharing: dict[tuple[str, frozenset[Hex]], dict[int, Unit]] = {}
    for index, deployment in enumerate(game.scenario.deployments):
        unit = game.position.units.get(deployment.id)
        if unit and deployment.area and deployment.arrives is None and size(unit):
            sharing.setdefault((unit.side, deployment.area), {})[index] = unit
    taken: Counter[tuple[Hex, str]] = Counter()
    holders: dict[Hex, set[str]] = {}
    for place, stack in game.position.stacks.items():
        holders[place] = {unit.side for unit in stack if unit.holds_ground}
        for unit in stack:
            taken[place, unit.side] += size(unit)
    for (side, area), units in sharing.items():
        free = [place for place in area if place not in holders or holders[place] <= {side}]
        needed = sum(map(size, units.values()))
        room = sum(max(0, limit - taken[place, side]) if limit else needed for place in free)
        if needed > room:
            why = f"there is room for {room} {what}, and they make {needed}" if free else "the enemy is there"
            hexes = listing((game.names[place] for place in sorted(area)), "or")
            message = f"{ids(list(units.values()))} cannot set up in {hexes}: {why}"
            fault = CROWDED_SETUP.fault(message, ("units", max(units), "setup", "hexes"))
            yield fault.with_fix("add hexes to the area, or start some units elsewhere")


def _spread(grid: Grid, origins: dict[frozenset[Hex], float]) -> dict[Hex, float]:
    """The most steps that any unit has left on reaching each hex: below 0 if too far, absent if cut off."""
    left: dict[Hex, float] = {}
    for area, steps in sorted(origins.items(), key=lambda origin: origin[1]):
        left.update(dict.fromkeys(area, steps))
    queue = [(-steps, place) for place, steps in left.items()]
    heapq.heapify(queue)
    while queue:
        _, place = heapq.heappop(queue)
        for beside in neighbours(place):
            if beside in grid and left.get(beside, -inf) < left[place] - 1:
                left[beside] = left[place] - 1
                heapq.heappush(queue, (-left[beside], beside))
    return left


def _starting_area(deployment: Deployment) -> frozenset[Hex]:
    return deployment.area if deployment.hex is None else frozenset([deployment.hex])


def _most_steps(scenario: Scenario, deployment: Deployment, speed: float) -> float:
    """A reinforcement that is too late has its own finding, so here it is given a turn."""
    first_turn = max(scenario.start.turn, deployment.arrives or 1)
    turns = max(1, _last_turn(scenario, deployment.side) + 1 - first_turn)
    return speed * turns if speed else 0


def _reach(game: Game[Any], pace: Pace, side: str, goal: Goal) -> dict[Hex, float] | None:
    """None if a unit's faults leave it unknown."""
    scenario = game.scenario
    origins: dict[frozenset[Hex], float] = {}
    for deployment in scenario.deployments:
        if deployment.side != side:
            continue
        unit = game.position.units.get(deployment.id)
        speed = pace(unit, goal) if unit else inf
        if speed is None:
            continue
        area = _starting_area(deployment)
        if not area:
            return None
        origins[area] = max(origins.get(area, 0), _most_steps(scenario, deployment, speed))
    return _spread(game.grid, origins)


def units_able_to_exit(game: Game[Any], pace: Pace, side: str, exits: frozenset[Hex]) -> list[Unit]:
    """A unit with no place of its own, such as a carried weapon, is counted if any other is."""
    steps_short = _spread(game.grid, {exits: 0})
    able, unplaced = [], []
    for unit in game.position.units.values():
        deployment = unit.deployment
        if deployment.side != side:
            continue
        area, speed = _starting_area(deployment), pace(unit, "exit")
        if not area or speed is None:
            unplaced.append(unit)
            continue
        nearest = min(-steps_short.get(place, -inf) for place in area)
        if nearest < inf and nearest <= _most_steps(game.scenario, deployment, speed):
            able.append(unit)
    return able + unplaced if able else []


def _goals(game: Game[Any]) -> Iterator[tuple[str, Goal, list[Hex], Pointer]]:
    """Each listed place that a side has yet to take, and each set of hexes of which any one will do."""
    terms = game.scenario.terms
    if not terms:
        return
    for measure, side, is_wanted, threshold in terms.uses():
        if not is_wanted:
            continue
        if isinstance(measure, ControlledPlaces):
            for place, at in measure.listed.items():
                if game.victory.controller(place) != side:
                    yield side, _goal_of(game, place), sorted(place), at
        elif isinstance(measure, UnitsExited) and measure.hexes:
            yield side, "exit", sorted(measure.hexes), measure.at
        elif isinstance(measure, UnitsInArea) and measure.hexes and threshold and not measure.of_enemy:
            yield side, "area", sorted(measure.hexes), (*threshold.at[:-1], "hexes")


def _goal_of(game: Game[Any], place: Place) -> Goal:
    terms = game.scenario.terms
    return "building" if len(place) > 1 or (terms and place in terms.buildings) else "hex"


def places_in_reach(game: Game[Any], pace: Pace, side: str, places: Sequence[Place]) -> int:
    """How many of them the side holds, or could get to."""
    reach = cache(lambda goal: _reach(game, pace, side, goal))
    count = 0
    for place in places:
        left = reach(_goal_of(game, place))
        is_near = left is None or any(left.get(each, -inf) >= 0 for each in place)
        if is_near or game.victory.controller(place) == side:
            count += 1
    return count


def unreachable_goals(game: Game[Any], pace: Pace) -> Iterator[Fault]:
    reach = cache(lambda side, goal: _reach(game, pace, side, goal))
    for side, goal, hexes, at in _goals(game):
        left = reach(side, goal)
        if left is None or (best := max(left.get(place, -inf) for place in hexes)) >= 0:
            continue
        if not left:
            deed = {"exit": "leave the map", "area": "move"}.get(goal, "take control")
            why = f": it has no unit that can {deed}"
            fix = f"give {side} such a unit"
        elif best == -inf:
            why, fix = ", which omitted hexes cut off from its units", 'open a way through "omit"'
            if game.grid.impassable:
                why, fix = ", which hexes that are out of play cut off from its units", "leave a way through"
        else:
            why = f" by the end of turn {game.scenario.last_turn}, even at full speed over open ground"
            fix = 'start a unit nearer, raise "turns"'
        shown = [game.names[place] for place in hexes]
        fault = UNREACHABLE_HEX.fault(f"{side} cannot reach {listing(shown, 'or')}{why}", at, hex=shown[0])
        yield fault.with_fix(f"{fix}, or choose another hex")
