"""What the straight line between two hex centres meets, in whole numbers.

With x in thirds of a column and y in half hexes, every centre and every vertex is a lattice point.
"""

from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from verifier.hexes.coordinates import DIRECTIONS, Hex, Hexside, coordinates, hex_at, hexside

Point = tuple[int, int]

# Corner i lies between directions i and i + 1.
_CORNERS = ((1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1))
_TRACED_FROM = hex_at(0, 0)


class Spine(NamedTuple):
    """A hexside that the line follows, and the other two hexsides at each of its ends."""

    side: Hexside
    near_fork: tuple[Hexside, Hexside]  # at the end nearer the start of the line
    far_fork: tuple[Hexside, Hexside]


class Line(NamedTuple):
    """Everything between two hexes, in order from the first."""

    inside: tuple[Hex, ...]  # hexes whose inside it crosses
    along: tuple[Spine, ...]  # hexsides that it follows
    grazed: tuple[Hex, ...]  # hexes that it meets at one vertex only
    met: tuple[Hexside, ...]  # hexsides that it crosses, touches or follows, bar those of its end hexes
    entry: tuple[Hexside, ...]  # the hexside by which it enters the last hex, or the three at that vertex


def line_between(start: Hex, end: Hex) -> Line:
    """Lines of one length and direction have one shape, which is traced once and then moved into place."""
    shift = start - _TRACED_FROM
    inside, along, grazed, met, entry = _traced(_TRACED_FROM, end - shift)

    def moved(side: Hexside) -> Hexside:
        return side[0] + shift, side[1] + shift

    return Line(
        tuple(map(shift.__add__, inside)),
        along
        and tuple(
            [
                Spine(moved(side), (moved(near[0]), moved(near[1])), (moved(far[0]), moved(far[1])))
                for side, near, far in along
            ]
        ),
        tuple(map(shift.__add__, grazed)),
        tuple([(one + shift, other + shift) for one, other in met]),
        tuple(map(moved, entry)),
    )


def runs_into(start: Hex, end: Hex, hexes: Set[Hex], hexsides: Set[Hexside]) -> bool:
    """Whether the line crosses the inside of one of these hexes, or meets one of these hexsides.

    Hexsides that it follows, or that branch from those, are left out. It is much quicker than `line_between`.
    """
    if end < start:  # it is the same either way, so half as many shapes are traced
        start, end = end, start
    for offset in _hexes_crossed(end - start):
        if start + offset in hexes:
            return True
    if hexsides:
        for one, other in _hexsides_crossed(end - start):
            if (start + one, start + other) in hexsides:
                return True
    return False


@lru_cache(maxsize=1 << 14)
def hexes_met(start: Hex, end: Hex) -> frozenset[Hex]:
    """The `footprint` of a line, moved into place."""
    return frozenset(map(start.__add__, footprint(end - start)[0]))


@lru_cache(maxsize=4096)
def footprint(offset: int) -> tuple[frozenset[int], bool]:
    """Every hex that a line meets, its ends included, less its start; and whether it follows a hexside."""
    start, end = _TRACED_FROM, _TRACED_FROM + offset
    if not offset:
        return frozenset([0]), False
    corners = _corner_offsets(start, end)
    width = max(corners)
    met = _candidates(start, end, width)
    follows = corners.count(width) > 1 and any(abs(aside) == width for _, aside in met)
    return frozenset([0, offset, *(place - start for place, _ in met)]), follows


@lru_cache(maxsize=4096)
def _hexes_crossed(offset: int) -> list[int]:
    start, end = _TRACED_FROM, _TRACED_FROM + offset
    width = max(_corner_offsets(start, end))
    return [place - start for place, aside in _candidates(start, end, width) if abs(aside) < width]


@lru_cache(maxsize=4096)
def _hexsides_crossed(offset: int) -> list[tuple[int, int]]:
    line = _traced(_TRACED_FROM, _TRACED_FROM + offset)
    followed = {side for spine in line.along for side in (spine.side, *spine.near_fork, *spine.far_fork)}
    crossed = [side for side in line.met if side not in followed]
    return [(one - _TRACED_FROM, other - _TRACED_FROM) for one, other in crossed]


@lru_cache(maxsize=4096)
def _traced(start: Hex, end: Hex) -> Line:
    corners = _corner_offsets(start, end)
    width = max(corners)
    candidates = _candidates(start, end, width)
    crossed = [place for place, aside in candidates if -width < aside < width]
    if len(crossed) == len(candidates):  # it touches no vertex, so it goes from each hex into the next
        return Line(tuple(crossed), (), (), tuple(map(hexside, crossed, crossed[1:])), _entry(start, end))
    grazed: list[Hex] = []
    along: dict[Hexside, Spine] = {}
    met: dict[Hexside, None] = {}
    for place, aside in candidates:
        offsets = [aside + corner for corner in corners]
        if abs(aside) == width and offsets.count(0) == 1:
            grazed.append(place)
        before = offsets[-1]
        for index, after in enumerate(offsets):
            if before * after <= 0 and (beside := place + DIRECTIONS[index]) not in (start, end):
                side = hexside(place, beside)
                met[side] = None
                if before == after == 0:
                    along[side] = _spine(start, end, place, index)
            before = after
    return Line(tuple(crossed), tuple(along.values()), tuple(grazed), tuple(met), _entry(start, end))


def _centre(place: Hex, origin: Hex) -> Point:
    (column, height), (origin_column, origin_height) = coordinates(place), coordinates(origin)
    return 3 * (column - origin_column), height - origin_height


def _progress(point: Point, heading: Point) -> int:
    """How far along the heading the point lies. A unit of y is root 3 units of x."""
    return point[0] * heading[0] + 3 * point[1] * heading[1]


@lru_cache(maxsize=4096)
def _corner_offsets(start: Hex, end: Hex) -> list[int]:
    """For each corner of either end hex, a number whose sign says on which side of the line it lies."""
    dx, dy = _centre(end, start)
    return [dx * corner_y - dy * corner_x for corner_x, corner_y in _CORNERS]


@lru_cache(maxsize=4096)
def _candidates(start: Hex, end: Hex, width: int) -> list[tuple[Hex, int]]:
    """The hexes between the ends whose centres lie no farther aside than this, nearest the start first."""
    dx, dy = heading = _centre(end, start)
    found, length = [], _progress(heading, heading)
    for step in range(min(0, dx // 3), max(0, dx // 3) + 1):
        x, level = 3 * step, start + hex_at(step, 0) - _TRACED_FROM
        if dx:
            middle = dy * abs(x)  # where the line crosses this column, times the length of dx
            lowest, highest = -((width - middle) // abs(dx)), (middle + width) // abs(dx)
        else:
            lowest, highest = min(0, dy), max(0, dy)
        for y in range(lowest + (lowest + step) % 2, highest + 1, 2):
            if 0 < (progress := x * dx + 3 * y * dy) < length:  # as in `_progress`
                found.append((progress, level + y, dx * y - dy * x))
    return [(place, aside) for _, place, aside in sorted(found)]


def _spine(start: Hex, end: Hex, place: Hex, direction: int) -> Spine:
    beside = place + DIRECTIONS[direction]
    heading = _centre(end, start)
    near, far = sorted(
        (place + DIRECTIONS[direction - 1], place + DIRECTIONS[(direction + 1) % 6]),
        key=lambda third: _progress(_centre(third, start), heading),
    )
    return Spine(
        hexside(place, beside),
        (hexside(near, place), hexside(near, beside)),
        (hexside(far, place), hexside(far, beside)),
    )


def _entry(start: Hex, end: Hex) -> tuple[Hexside, ...]:
    """The hexsides at the point where the line reaches its last hex."""
    if start == end:
        return ()
    offsets = _corner_offsets(start, end)
    # Going clockwise, the offset falls through zero on the side that faces the start.
    index = next(index for index in range(6) if offsets[index - 1] > 0 >= offsets[index])
    before = end + DIRECTIONS[index]
    if offsets[index] < 0:
        return (hexside(before, end),)
    beside = end + DIRECTIONS[(index + 1) % 6]
    return hexside(before, end), hexside(beside, end), hexside(before, beside)
