"""What the ground alone says of each hex's neighbours."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from verifier.engine.routes import CostItem, Step
from verifier.hexes.coordinates import Hex, neighbours

HEX_COST = FORD_COST = 2
_FORD: CostItem = (FORD_COST, "unbridged river")


class Ways(NamedTuple):
    in_touch: frozenset[Hex]  # the neighbours from which it can be controlled
    steps: Mapping[Hex, Step]  # to each neighbour, if no enemy is near


class WaysFrom(dict[Hex, Ways]):
    """Each hex is looked at when it first matters, so that a large map costs nothing."""

    def __init__(
        self, on_map: Collection[Hex], terrain: Mapping[Hex, str], fords: Mapping[Hex, Collection[Hex]]
    ) -> None:
        self._on_map, self._terrain, self._fords = on_map, terrain, fords
        self._dry: dict[Hex, Step] = {}

    def into(self, place: Hex) -> Step:
        if place not in self._dry:
            charges = ((HEX_COST, self._terrain.get(place, "clear")),)
            self._dry[place] = Step(place, place, True, HEX_COST, charges, ())
        return self._dry[place]

    def __missing__(self, place: Hex) -> Ways:
        steps = {beside: self.into(beside) for beside in neighbours(place) if beside in self._on_map}
        fords = self._fords.get(place, ())
        for beside in fords:
            steps[beside] = steps[beside]._replace(
                cost=HEX_COST + FORD_COST, charges=(*steps[beside].charges, _FORD)
            )
        ways = self[place] = Ways(frozenset(steps).difference(fords), steps)
        return ways
