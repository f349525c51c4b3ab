"""1812 movement. A hex is (column, row), both from 1. Routes grow a step at a time, every way."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class MovingUnit(NamedTuple):
    """A unit part of the way through its move."""

    mounted: bool
    allowance: int
    spent: int = 0


def is_mounted(unit):
    return unit["type"] in ("cavalry", "leader")


def projects(unit):
    return unit.get("zoc", "none" if unit["type"] in ("leader", "supply") else "total")


@dataclass
class Map1812:
    hexes: list
    low_columns: str
    rivers: set
    bridges: set

    def _depth(self, place):
        """In half hexes, from the top of the map."""
        column, row = place
        parity = "odd" if column % 2 else "even"
        return 2 * row + 1 if parity == self.low_columns else 2 * row

    def _touch(self, one, other):
        return (abs(one[0] - other[0]), abs(self._depth(one) - self._depth(other))) in ((0, 2), (1, 1))

    @cached_property
    def neighbours(self):
        return {one: [other for other in self.hexes if self._touch(one, other)] for one in self.hexes}

    def is_unbridged(self, one, other):
        side = frozenset((one, other))
        return side in self.rivers and side not in self.bridges


class SideView:
    """The country as one side finds it, given the enemy's units and their hexes."""

    def __init__(self, country, enemies):
        self.country = country
        self.held = {place for _, place in enemies}
        self.control = {
            near: kind
            for kind in ("partial", "total")  # Total comes last, and so outranks.
            for unit, place in enemies
            if projects(unit) == kind
            for near in country.neighbours[place]
            if not country.is_unbridged(place, near)
        }

    def step(self, walker, here, there):
        """The walker after one step, and the codes of the rules that it breaks."""
        leaving, entering = self.control.get(here), self.control.get(there)
        cost, faults = 1 + self.country.is_unbridged(here, there), set()
        if leaving and walker.spent == 0:
            if entering == "total" or (entering == "partial" and not walker.mounted):
                faults.add("zoc-to-zoc")
        elif leaving == "partial" and walker.mounted:
            cost += 2
        elif leaving:
            faults.add("zoc-stop")
        if there in self.held:
            faults.add("enemy-hex")
        if walker.spent + cost > walker.allowance:
            faults.add("move-allowance")
        return walker._replace(spent=walker.spent + cost), faults

    def follow(self, stack, here, path):
        faults = set()
        for there in path:
            steps = [self.step(walker, here, there) for walker in stack]
            stack, here = tuple(walker for walker, _ in steps), there
            faults.update(*(broken for _, broken in steps))
        return stack, faults

    def routes(self, stack, start):
        """For each hex in reach: the least cost, and at that cost the route with the lowest hexes."""
        best, ways = {}, {(start, stack): ()}
        while ways:
            longer = {}
            for (here, walkers), path in ways.items():
                for there in self.country.neighbours[here]:
                    after, faults = self.follow(walkers, here, [there])
                    cost, way = after[0].spent - stack[0].spent, (*path, there)
                    if not faults and (there not in best or cost <= best[there][0]):
                        longer[there, after] = min(way, longer.get((there, after), way))
                        best[there] = min((cost, way), best.get(there, (cost, way)))
            ways = longer
        best.pop(start, None)
        return best
