"""Where hexes lie in a picture. The unit is a pixel of a VASL board, so that a board's drawing fits."""

from collections.abc import Iterable
from itertools import pairwise
from math import atan2, degrees, hypot
from typing import NamedTuple

from verifier.hexes.coordinates import DIRECTIONS, Hex, Hexside, coordinates
from verifier.output.pictures.markup import Point, number, polyline

COLUMN, HALF_HEIGHT = 56.25, 32.25
RADIUS = 2 * COLUMN / 3
# Corner i lies between directions i and i + 1.
CORNERS = tuple(
    (x * RADIUS / 2, y * HALF_HEIGHT) for x, y in ((1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1))
)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def __str__(self) -> str:
        return " ".join(map(number, self))


def centre(place: Hex) -> Point:
    column, height = coordinates(place)
    return COLUMN * column, HALF_HEIGHT * height


def between(one: Point, other: Point, share: float = 0.5) -> Point:
    return one[0] + (other[0] - one[0]) * share, one[1] + (other[1] - one[1]) * share


def towards(one: Point, other: Point, length: float) -> Point:
    return between(one, other, length / (hypot(other[0] - one[0], other[1] - one[1]) or 1))


def bearing(one: Point, other: Point) -> float:
    return degrees(atan2(other[1] - one[1], other[0] - one[0]))


def middle(side: Hexside) -> Point:
    return between(centre(side[0]), centre(side[1]))


def ends(side: Hexside) -> tuple[Point, Point]:
    (x, y), index = centre(side[0]), DIRECTIONS.index(side[1] - side[0])
    (x0, y0), (x1, y1) = CORNERS[index - 1], CORNERS[index]
    return (x + x0, y + y0), (x + x1, y + y1)


def near_end(side: Hexside) -> Point:
    """Off the middle, where a hex's number or a line of fire would be."""
    first, last = sorted(ends(side))
    return between(first, last, 0.2)


def outlines(hexes: Iterable[Hex], scale: float = 1) -> str:
    """As the data of one path."""
    (x0, y0), corners = CORNERS[0], pairwise(CORNERS)
    sides = " ".join(f"{(x - a) * scale:g} {(y - b) * scale:g}" for (a, b), (x, y) in corners)
    return "".join(
        f"M{x + x0 * scale:.2f} {y + y0 * scale:.2f}l{sides}z" for x, y in map(centre, sorted(hexes))
    )


def edges(sides: Iterable[Hexside]) -> str:
    return "".join(polyline(ends(side)) for side in sorted(sides))


def box_round(hexes: Iterable[Hex], margin: float = 0) -> Box:
    xs, ys = zip(*map(centre, hexes), strict=True) if (hexes := list(hexes)) else ((0,), (0,))
    across, down = RADIUS + margin, HALF_HEIGHT + margin
    return Box(min(xs) - across, min(ys) - down, max(xs) - min(xs) + 2 * across, max(ys) - min(ys) + 2 * down)
