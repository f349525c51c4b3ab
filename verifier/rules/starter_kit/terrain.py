"""The terrain chart (Starter Kit 1.1.1), and a map read through it. Costs are in halves."""

from typing import NamedTuple

from verifier.engine.entries import Raw
from verifier.hexes.coordinates import Hex, Hexside, hexside, neighbours
from verifier.maps.hexmap import HexMap


class Terrain(NamedTuple):
    name: str
    infantry: int
    tracked: int | None  # None: half the vehicle's MP
    wheeled: int | None  # None: all its MP in woods, and barred in a building
    tem: int = 0
    hinders: bool = False
    blocks: bool = False  # the same terrain shelters a rout, helps a rally and allows an ambush

    @property
    def is_building(self) -> bool:
        return self.name.endswith("building")


OPEN_GROUND = Terrain("open ground", 2, 2, 6)
TERRAIN = {
    "grain": Terrain("grain", 3, 2, 8, hinders=True),
    "brush": Terrain("brush", 4, 4, 8, hinders=True),
    "orchard": Terrain("orchard", 2, 2, 6, hinders=True),
    "woods": Terrain("woods", 4, None, None, tem=1, blocks=True),
    "wooden-building": Terrain("wooden building", 4, None, None, tem=2, blocks=True),
    "stone-building": Terrain("stone building", 4, None, None, tem=3, blocks=True),
}
ORCHARD, WOODS, STONE_BUILDING = TERRAIN["orchard"], TERRAIN["woods"], TERRAIN["stone-building"]


class Ground:
    def __init__(self, hexmap: HexMap, options: Raw) -> None:
        self.has_grain: bool = options.get("grain_in_season", True)
        kinds = [kind for kind in TERRAIN if kind != "grain" or self.has_grain]
        self.drawing, self._buildings = hexmap.drawing, hexmap.buildings
        self._terrain = {place: TERRAIN[kind] for place, kind in hexmap.terrain_by_hex(kinds).items()}
        self.levels = hexmap.levels
        self.grid = hexmap.grid
        self.orchards_in_leaf: bool = options.get("orchard_in_leaf", True)
        self.hedges = hexmap.hexsides.get("hedge", frozenset())
        self.hedges_of = {
            place: [hexside(place, other) for other in sorted(across)]
            for place, across in hexmap.crossings("hedge").items()
        }
        self._roads = hexmap.crossings("road")
        self.hindering = {place for place, terrain in self._terrain.items() if terrain.hinders}
        self.featured = {*self._terrain, *self.levels}  # every hex but open ground at level 0

    def terrain(self, place: Hex) -> Terrain:
        return self._terrain.get(place, OPEN_GROUND)

    def building(self, place: Hex) -> set[Hex]:
        """The building in a hex. If the map does not say which hexes are joined, all that touch may be."""
        if self._buildings is not None:
            return set(next((hexes for hexes in self._buildings if place in hexes), ()))
        found = [place] if self.terrain(place).is_building else []
        whole = set(found)
        for each in found:  # it grows as the building does
            joined = [near for near in neighbours(each) if self.terrain(near) is self.terrain(place)]
            found += (near for near in joined if near not in whole)
            whole.update(joined)
        return whole

    def level(self, place: Hex) -> int:
        return self.levels.get(place, 0)

    def road_between(self, here: Hex | None, there: Hex) -> bool:
        """Roads run on off the map, so a unit may enter by any that reaches its entry hex."""
        return there in self._roads if here is None else there in self._roads.get(here, ())

    def has_road_at(self, side: Hexside) -> bool:
        return self.road_between(*side)

    def climbs(self, here: Hex | None, there: Hex) -> bool:
        return here is not None and self.level(there) > self.level(here)
