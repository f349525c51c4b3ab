"""A map, and how one is built from a map document."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from verifier.errors import FaultError
from verifier.findings import Fault, Pointer
from verifier.hexes.coordinates import Hex, Hexside, adjacent, distance, hexside, neighbours
from verifier.hexes.grid import Grid, lettered_hexes, numbered_hexes, split_hexside
from verifier.hexes.regions import joined_to
from verifier.maps.areas import AreaReader
from verifier.maps.codes import NOT_ADJACENT, UNKNOWN_HEX, unknown_hex
from verifier.maps.drawing import Drawing
from verifier.text.prose import quote
from verifier.text.spelling import is_remark

T = TypeVar("T")


class HexMap(NamedTuple):
    grid: Grid
    terrain: Mapping[str, frozenset[Hex]]
    hexsides: Mapping[str, frozenset[Hexside]]
    levels: Mapping[Hex, int]  # hexes above level 0
    buildings: tuple[frozenset[Hex], ...] | None = None  # of several hexes; None if the map does not say
    drawing: Drawing | None = None

    def crossings(self, kind: str) -> dict[Hex, set[Hex]]:
        """For each hex with a hexside of this kind, the neighbours across such hexsides."""
        across: dict[Hex, set[Hex]] = {}
        for one, other in self.hexsides.get(kind, ()):
            across.setdefault(one, set()).add(other)
            across.setdefault(other, set()).add(one)
        return across

    def terrain_by_hex(self, kinds: Sequence[str]) -> dict[Hex, str]:
        """One terrain for each hex that has any. Where a hex is listed twice, the later kind wins."""
        return {place: kind for kind in kinds for place in self.terrain.get(kind, ())}

    def whole_buildings(self) -> dict[Hex, frozenset[Hex]]:
        """The building in each hex that has one. Unless the map says, like hexes that touch are one."""
        found: dict[Hex, frozenset[Hex]] = {}
        for kind, hexes in self.terrain.items():
            if not is_building(kind):
                continue
            for place in hexes:
                if place not in found:
                    whole = joined_to(place, hexes if self.buildings is None else ())
                    found.update(dict.fromkeys(whole, whole))
        for listed in self.buildings or ():
            whole = frozenset(place for place in listed if place in found)
            found.update(dict.fromkeys(whole, whole))
        return found


def is_building(kind: str) -> bool:
    """In any game, the map format knows a building by the name of its terrain."""
    return kind.endswith("building")


def hex_named(grid: Grid, name: str, at: Pointer) -> Hex:
    place = grid.find(name)
    if place is None:
        raise FaultError(unknown_hex(grid, name, at))
    return place


def hexside_named(grid: Grid, name: str, at: Pointer) -> Hexside:
    names = split_hexside(name)
    if len(names) != 2:
        message = f"{quote(name)} is not a hexside, which is two hexes joined by a hyphen"
        raise FaultError(
            UNKNOWN_HEX.fault(message, at, hex=name).with_fix("write both hexes, with one hyphen")
        )
    one, other = (hex_named(grid, part, at) for part in names)
    if not adjacent(one, other):
        why = "it names one hex twice" if one == other else f"its hexes are {distance(one, other)} apart"
        message = f"{quote(name)} is not a hexside: {why}"
        nearest_first = sorted(neighbours(one), key=lambda place: (distance(place, other), place))
        meant = [quote(grid.hexside_name(hexside(one, place))) for place in nearest_first if place in grid]
        fix = "name two hexes that touch" + (f", such as {meant[0]}" if meant else "")
        raise FaultError(NOT_ADJACENT.fault(message, at).with_fix(fix, in_json=True))
    return hexside(one, other)


def each_named(
    find: Callable[[Grid, str, Pointer], T],
    grid: Grid,
    names: Sequence[str],
    at: Pointer,
    faults: list[Fault],
) -> frozenset[T]:
    """Look up a list of names, adding a fault for each one that fails."""
    found = []
    for index, name in enumerate(names):
        try:
            found.append(find(grid, name, (*at, index)))
        except FaultError as error:
            faults += error.faults
    return frozenset(found)


def build_map(document: Mapping[str, Any], faults: list[Fault]) -> HexMap:
    """Build the map of a document that fits the schema, leaving out whatever is added to `faults`."""
    layout = document["grid"]
    if layout["numbering"] == "asl":
        grid = Grid(lettered_hexes(layout["columns"], layout["rows"]), layout.get("board", ""))
    else:
        grid = Grid(numbered_hexes(layout["columns"], layout["rows"], layout.get("low_columns", "even")))

    # Read against the whole grid, so that a line may run along an omitted hex.
    areas = AreaReader(HexMap(grid, {}, {}, {}), faults)

    def lists(key: str) -> dict[str, frozenset[Hex]]:
        written = without_remarks(document.get(key, {}))
        return {kind: areas.hexes(names, (key, kind)) for kind, names in written.items()}

    terrain = lists("terrain")
    hexsides = {
        kind: each_named(hexside_named, grid, names, ("hexsides", kind), faults)
        for kind, names in without_remarks(document.get("hexsides", {})).items()
    }
    levels = {place: int(level) for level, places in lists("levels").items() for place in places}
    buildings = tuple(
        areas.hexes(names, ("buildings", index)) for index, names in enumerate(document.get("buildings", ()))
    )
    hexmap = HexMap(grid, terrain, hexsides, levels, buildings if "buildings" in document else None)
    return without_omitted(hexmap, document, faults)


def without_omitted(hexmap: HexMap, document: Mapping[str, Any], faults: list[Fault]) -> HexMap:
    omitted = AreaReader(hexmap, faults).hexes(document.get("omit", ()), ("omit",))
    if not omitted:
        return hexmap
    return hexmap._replace(
        grid=hexmap.grid.without(set(omitted)),
        terrain={kind: places - omitted for kind, places in hexmap.terrain.items()},
        hexsides={
            kind: frozenset(filter(omitted.isdisjoint, sides)) for kind, sides in hexmap.hexsides.items()
        },
        levels={place: level for place, level in hexmap.levels.items() if place not in omitted},
    )


def without_remarks(mapping: Mapping[str, T]) -> dict[str, T]:
    """Drop the keys that any object may carry for its author's own use."""
    return {key: value for key, value in mapping.items() if not is_remark(key)}
