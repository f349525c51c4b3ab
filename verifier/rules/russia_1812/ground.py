"""The map, with what the cited rules say of each step over it. It holds their answers, and states no rule."""

from collections.abc import Mapping
from typing import NamedTuple

from verifier.engine.routes import CostItem, Step
from verifier.hexes.coordinates import Hex, neighbours
from verifier.maps.hexmap import HexMap
from verifier.rules.russia_1812 import fortresses, movement, rivers

TERRAIN = ("city", "fortress")
HEXSIDES = ("river", "bridge", "border", "supply-boundary")


class Ways(NamedTuple):
    in_touch: frozenset[Hex]  # the neighbours from which it can be controlled
    steps: Mapping[Hex, Step]  # to each neighbour, if no enemy is near


def with_charge(step: Step, charge: CostItem) -> Step:
    return step._replace(cost=step.cost + charge[0], charges=(*step.charges, charge))


class _StepsInto(dict[Hex, Step]):
    """Into each hex, over a hexside that costs nothing."""

    def __init__(self, terrain: Mapping[Hex, str]) -> None:
        self._terrain = terrain
        extras = {"clear": 0, "city": movement.city_cost(), "fortress": fortresses.fortress_cost()}
        self._charges = {kind: ((movement.clear_cost() + extra, kind),) for kind, extra in extras.items()}

    def __missing__(self, place: Hex) -> Step:
        charges = self._charges[self._terrain.get(place, "clear")]
        step = self[place] = Step(place, place, True, charges[0][0], charges, ())
        return step


class Ground(dict[Hex, Ways]):
    """Each hex is looked at when it first matters, so that a large map costs nothing."""

    def __init__(self, hexmap: HexMap) -> None:
        self.names = hexmap.grid.names
        terrain, river = hexmap.terrain_by_hex(TERRAIN), hexmap.crossings("river")
        self.fortresses = {place for place, kind in terrain.items() if kind == "fortress"}
        self.into = _StepsInto(terrain)
        # From each hex, those that lie across such a hexside.
        self.bridges = bridges = hexmap.crossings("bridge")
        self._unbridged = {
            place: across.difference(bridges.get(place, ())) for place, across in river.items()
        }
        self.far_bank = river | {
            place: across.union(river.get(place, ())) for place, across in bridges.items()
        }
        hexsides = (
            (self._unbridged, rivers.unbridged_cost(), "unbridged river"),
            (bridges, rivers.bridged_cost(), "bridge"),
            (hexmap.crossings("border"), movement.boundary_cost(), "border"),
            (hexmap.crossings("supply-boundary"), movement.boundary_cost(), "supply boundary"),
        )
        self._costly_hexsides = [(across, (cost, name)) for across, cost, name in hexsides if cost]

    def __missing__(self, place: Hex) -> Ways:
        into, on_map = self.into, self.names
        steps = {beside: into[beside] for beside in neighbours(place) if beside in on_map}
        for across, charge in self._costly_hexsides:
            for beside in across.get(place, ()):
                steps[beside] = with_charge(steps[beside], charge)
        ways = self[place] = Ways(rivers.within_zone(steps, self._unbridged.get(place, ())), steps)
        return ways
