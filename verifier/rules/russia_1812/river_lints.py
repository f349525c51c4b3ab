"""Rivers that break off, and bridges over nothing."""

from collections.abc import Iterator
from itertools import combinations

from verifier.engine.entries import NOTHING, Raw
from verifier.findings import Fault, Rule
from verifier.hexes.coordinates import DIRECTIONS, Hex, Hexside, hexside, neighbours
from verifier.hexes.grid import Grid, split_hexside
from verifier.lint.lists import readable
from verifier.maps.hexmap import hexside_named
from verifier.text.prose import quote

STRAY_BRIDGE = Rule(
    "stray-bridge",
    "warning",
    "the map's rivers",
    "A bridge is not listed as a river, and no river meets either of its ends. It is played as a bridged "
    "river one hexside long.",
    'no river reaches the bridge "0202-0203"',
)
RIVER_GAP = Rule(
    "river-gap",
    "warning",
    "the map's rivers",
    "Two ends of river stop one hexside short of each other, so units cross there as on dry land. An end at "
    "the map's edge or at an omitted hex does not count, nor do two rivers that rise side by side.",
    "the river stops at 0402-0502 and goes on at 0403-0503, but 0402-0503 between them is dry",
)

Corner = frozenset[Hex]  # the three hexes that meet there

_STEPS_COMPARED = 4


def _corners(side: Hexside) -> tuple[Corner, Corner]:
    one, other = side
    turn = DIRECTIONS.index(other - one)
    left, right = one + DIRECTIONS[turn - 1], one + DIRECTIONS[(turn + 1) % 6]
    return frozenset((one, other, left)), frozenset((one, other, right))


def _far_corner(side: Hexside, near: Corner) -> Corner:
    one, other = _corners(side)
    return other if one == near else one


def river_lints(document: Raw, grid: Grid) -> list[Iterator[Fault]]:
    rivers = _Rivers(document, grid)
    return [rivers.gaps(), rivers.stray_bridges()]


class _Rivers:
    """The rivers as they are written, so with those that run along an omitted hex."""

    def __init__(self, document: Raw, grid: Grid) -> None:
        self._grid = grid
        self._written: dict[Hexside, tuple[str, int]] = {}  # the list, and the place in it
        self._misread: set[Hex | None] = set()  # named by a faulty hexside, which may be the missing one
        for kind in ("river", "bridge"):
            listed = document.get("hexsides", NOTHING).get(kind, ())
            sides = readable(hexside_named, grid.whole, listed)
            for index, name in enumerate(listed):
                if index in sides:
                    self._written.setdefault(sides[index], (kind, index))
                else:
                    self._misread.update(map(grid.find, split_hexside(name)))
        self._meeting: dict[Corner, list[Hexside]] = {}
        for side in self._written:
            for corner in _corners(side):
                self._meeting.setdefault(corner, []).append(side)

    def _is_inland(self, corner: Corner) -> bool:
        return all(place in self._grid for place in corner)

    def _is_river(self, side: Hexside) -> bool:
        return side in self._written and self._written[side][0] == "river"

    def _name(self, side: Hexside) -> str:
        return self._grid.whole.hexside_name(side)

    def gaps(self) -> Iterator[Fault]:
        stray = set(self._stray())
        ends = {
            corner: sides[0]
            for corner, sides in self._meeting.items()
            if len(sides) == 1 and sides[0] not in stray and self._is_inland(corner)
        }
        for corner, last in list(ends.items()):
            for gap in combinations(sorted(corner), 2):
                across = _far_corner(gap, corner)
                if gap == last or across not in ends or not self._misread.isdisjoint(gap):
                    continue
                if not self._side_by_side(corner, across):
                    name = self._name(gap)
                    message = (
                        f"the river stops at {self._name(last)} and goes on at {self._name(ends[across])}, "
                        f"but {name} between them is dry"
                    )
                    fault = RIVER_GAP.fault(message, ("hexsides", *self._written[last]), hexside=name)
                    yield fault.with_fix(f'add {quote(name)} to "river"', in_json=True)
            del ends[corner]  # or its gap would be found again from the other end

    def _course(self, corner: Corner) -> list[Corner]:
        """The first few corners along a river from its end, as far as it does not fork."""
        course: list[Corner] = []
        side = None
        while len(course) < _STEPS_COMPARED:
            onward = [each for each in self._meeting[corner] if each != side]
            if len(onward) != 1:
                break
            side = onward[0]
            corner = _far_corner(side, corner)
            course.append(corner)
        return course

    def _side_by_side(self, one: Corner, other: Corner) -> bool:
        """The halves of a broken river lead apart. Two that keep within a hex of each other are two."""
        pairs = list(zip(self._course(one), self._course(other), strict=False))
        return len(pairs) > 1 and all(left & right for left, right in pairs)

    def _stray(self) -> Iterator[Hexside]:
        """Each run of bridges that meets no river, and does not itself go from edge to edge."""
        seen: set[Hexside] = set()
        for first in self._written:
            if first in seen or self._is_river(first):
                continue
            seen.add(first)
            run, watered, edges = [first], False, 0
            for bridge in run:  # it grows as the run is followed
                for corner in _corners(bridge):
                    if not self._is_inland(corner):
                        edges += 1
                    for side in self._meeting[corner]:
                        if self._is_river(side):
                            watered = True
                        elif side not in seen:
                            seen.add(side)
                            run.append(side)
            if not watered and edges < 2:
                yield from run

    def stray_bridges(self) -> Iterator[Fault]:
        for bridge in self._stray():
            if not all(place in self._grid for place in bridge) or not self._misread.isdisjoint(bridge):
                continue
            around = (*bridge, *neighbours(bridge[0]), *neighbours(bridge[1]))
            sides = (hexside(place, other) for place in around for other in neighbours(place))
            near = next(filter(self._is_river, sides), None)
            such_as = f", such as {quote(self._name(near))}" if near else ""
            name = self._name(bridge)
            message = f"no river reaches the bridge {quote(name)}"
            fault = STRAY_BRIDGE.fault(message, ("hexsides", *self._written[bridge]), hexside=name)
            yield fault.with_fix(
                f'move it to a river hexside{such_as}, or list its river under "river"', in_json=True
            )
