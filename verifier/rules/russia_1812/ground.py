"""The map, with what the cited rules say of each step over it. It holds their answers, and states no rule."""

from verifier.engine.routes import CostItem, Step
from verifier.hexes.coordinates import Hex, neighbours
from verifier.maps.hexmap import HexMap
from verifier.rules.russia_1812 import fortresses, movement, rivers

TERRAIN = ("city", "fortress")
HEXSIDES = ("river", "bridge", "border", "supply-boundary")


def with_charge(step: Step, charge: CostItem) -> Step:
    return Step(step.token, step.hex, step.state, step.cost + charge[0], (*step.charges, charge), step.faults)


class TerrainMap:
    """Each hex is looked at when it first matters, so that a large map costs nothing."""

    def __init__(self, hexmap: HexMap) -> None:
        self.names = hexmap.grid.names
        self._terrain = hexmap.terrain_by_hex(TERRAIN)
        self.fortresses = {place for place, kind in self._terrain.items() if kind == "fortress"}
        self.clear_cost = movement.clear_cost()
        self._extras = {"clear": 0, "city": movement.city_cost(), "fortress": fortresses.fortress_cost()}
        # From each hex, those that lie across such a hexside.
        river, bridges = hexmap.crossings("river"), hexmap.crossings("bridge")
        self.bridges = bridges
        self._unbridged = river | {
            place: river.get(place, across) - across for place, across in bridges.items()
        }
        self.far_bank = river | {
            place: river.get(place, across) | across for place, across in bridges.items()
        }
        hexsides = (
            (self._unbridged, rivers.unbridged_cost(), "unbridged river"),
            (bridges, rivers.bridged_cost(), "bridge"),
            (hexmap.crossings("border"), movement.boundary_cost(), "border"),
            (hexmap.crossings("supply-boundary"), movement.boundary_cost(), "supply boundary"),
        )
        self._costly_hexsides = [(across, (cost, name)) for across, cost, name in hexsides if cost]
        # A step into any other hex costs `clear_cost`, whichever hexside it crosses.
        self.dearer = {place for place, kind in self._terrain.items() if self._extras[kind]}
        self.dearer.update(*(across for across, _ in self._costly_hexsides))
        self._into: dict[Hex, Step] = {}
        self._in_touch: dict[Hex, frozenset[Hex]] = {}

    def step(self, here: Hex | None, there: Hex) -> Step:
        """To a neighbour, or onto the map, if no enemy is near."""
        step = self._into.get(there)
        if step is None:
            kind = self._terrain.get(there, "clear")
            cost = self.clear_cost + self._extras[kind]
            step = self._into[there] = Step(there, there, True, cost, ((cost, kind),), ())
        if there in self.dearer:
            for across, charge in self._costly_hexsides:
                if here in across.get(there, ()):
                    step = with_charge(step, charge)
        return step

    def in_touch(self, place: Hex) -> frozenset[Hex]:
        """The neighbours from which a hex can be controlled."""
        near = self._in_touch.get(place)
        if near is None:
            near = self._in_touch[place] = rivers.within_zone(
                neighbours(place), self._unbridged.get(place, ())
            )
        return near
