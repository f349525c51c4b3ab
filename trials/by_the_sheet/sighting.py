"""Starter Kit sight and cover on level ground. A hex is (column, row), with column A as 0.

A line is the points `start + t * (end - start)` for t from 0 to 1. Every hex and hedge of the map is cut
with it, in exact fractions.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

CORNERS = ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1))
TEM = {"woods": 1, "wooden-building": 2, "stone-building": 3}
HINDERS = ("orchard", "grain", "brush")


class View(NamedTuple):
    range: int
    blocked: bool
    hindrance: int


def centre(place):
    column, row = place
    return 3 * column, 2 * row if column % 2 else 2 * row - 1


def vertices(place):
    x, y = centre(place)
    return [(x + dx, y + dy) for dx, dy in CORNERS]


def between(one, other):
    """The vertices that two hexes share: two, if they touch."""
    return frozenset(vertices(one)) & frozenset(vertices(other))


def distance(one, other):
    (x1, y1), (x2, y2) = centre(one), centre(other)
    columns = abs(x1 - x2) // 3
    return columns + max(0, abs(y1 - y2) - columns) // 2


def _turn(a, b, point):
    """Positive on one side of the line from a to b, negative on the other, and 0 on it."""
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])


class Line:
    def __init__(self, viewer, target):
        self.start, self.end = centre(viewer), centre(target)

    def at(self, t):
        return tuple(a + t * (b - a) for a, b in zip(self.start, self.end, strict=True))

    def within(self, place):
        """The first and last t in a hex, its edge included, or None."""
        corners = vertices(place)
        turns = [_turn(self.start, self.end, corner) for corner in corners]
        if min(turns) > 0 or max(turns) < 0:
            return None
        first, last = Fraction(0), Fraction(1)
        for a, b in pairwise([*corners, corners[0]]):
            at_start, at_end = _turn(a, b, self.start), _turn(a, b, self.end)
            if at_start < 0 and at_end < 0:
                return None
            if at_start < 0:
                first = max(first, Fraction(at_start, at_start - at_end))
            elif at_end < 0:
                last = min(last, Fraction(at_start, at_start - at_end))
        return (first, last) if first <= last else None

    def meets(self, hexside):
        """The points shared with a hexside: none, one, or both its ends if the line follows it."""
        a, b = hexside
        if _turn(self.start, self.end, a) * _turn(self.start, self.end, b) > 0:
            return set()
        at_start, at_end = _turn(a, b, self.start), _turn(a, b, self.end)
        if at_start == at_end == 0:
            return {end for end in hexside if min(self.start, self.end) < end < max(self.start, self.end)}
        return set() if at_start * at_end > 0 else {self.at(Fraction(at_start, at_start - at_end))}


@dataclass
class Field:
    terrain: dict
    hedges: set
    grain_in_season: bool = True

    def _hedges_block(self, viewer, target):
        line, ends = Line(viewer, target), [set(vertices(viewer)), set(vertices(target))]
        met = {
            hedge: points
            for hedge in self.hedges
            if (points := line.meets(hedge)) and not any(hedge <= corners for corners in ends)
        }
        excused = []
        for hedge, points in met.items():
            touched = [corners for corners in ends if hedge & corners]
            if len(points) == 2 and touched:
                (far,) = hedge - touched[0]
                if len(touched) == 1 and sum(far in other for other in self.hedges) == 3:
                    return True
                excused += [points, {far}]
        return any(points not in excused for points in met.values())

    def _effect(self, place):
        kind = self.terrain.get(place)
        if kind in TEM:
            return "blocks"
        return "hinders" if kind in HINDERS and (kind != "grain" or self.grain_in_season) else None

    def _counting(self, viewer, target):
        """The hexes whose terrain is in the way."""
        line = Line(viewer, target)
        spans = {
            place: span
            for place in self.terrain
            if place not in (viewer, target) and (span := line.within(place))
        }
        for place, span in spans.items():
            turns = [_turn(line.start, line.end, corner) for corner in vertices(place)]
            beside = [other for other in spans if other != place and spans[other] == span]
            if (
                min(turns) < 0 < max(turns)
                or self.terrain[place] == "orchard"
                or (span[0] < span[1] and any(self._effect(other) == self._effect(place) for other in beside))
            ):
                yield place

    def view(self, viewer, target):
        effects = [(self._effect(place), distance(viewer, place)) for place in self._counting(viewer, target)]
        hindrance = len({far for effect, far in effects if effect == "hinders"})
        blocked = hindrance >= 6 or "blocks" in dict(effects) or self._hedges_block(viewer, target)
        return View(distance(viewer, target), blocked, hindrance)

    def cover(self, viewer, target, *, firer_has_advantage):
        line = Line(viewer, target)
        way_in = line.at(line.within(target)[0])
        hedges = {hedge for hedge in self.hedges if way_in in line.meets(hedge)}
        if firer_has_advantage:
            hedges.discard(between(viewer, target))
        return max(TEM.get(self.terrain.get(target), 0), 1 if hedges else 0)
