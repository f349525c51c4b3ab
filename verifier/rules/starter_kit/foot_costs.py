"""What a step costs on foot, in halves. The ground never changes, so each is worked out once."""

from collections.abc import Mapping

from verifier.engine.routes import CostItem
from verifier.hexes.coordinates import Hex, neighbours
from verifier.rules.starter_kit.terrain import ORCHARD, WOODS, Ground

SMOKE: CostItem = (2, "smoke")
_HEDGE: CostItem = (2, "hedge")
_ROAD: CostItem = (2, "road")


class FootCosts:
    def __init__(self, ground: Ground, smoke: Mapping[Hex, int]) -> None:
        self._ground, self._smoke = ground, smoke
        self._steps: dict[tuple[Hex | None, Hex, bool], tuple[CostItem, ...]] = {}
        self._ways_out: dict[Hex, list[tuple[int, Hex, int]]] = {}

    def by_road(self, here: Hex | None, there: Hex, *, cover: bool = False) -> bool:
        """With `cover`, it keeps to the trees where a road runs through them."""
        ground = self._ground
        return ground.road_between(here, there) and not (cover and ground.terrain(there) in (WOODS, ORCHARD))

    def of_step(self, here: Hex | None, there: Hex, *, cover: bool = False) -> tuple[CostItem, ...]:
        costs = self._steps.get((here, there, cover))
        if costs is None:
            costs = self._steps[here, there, cover] = self._of_ground(here, there, cover)
        return (*costs, SMOKE) if there in self._smoke else costs

    def _of_ground(self, here: Hex | None, there: Hex, cover: bool) -> tuple[CostItem, ...]:
        ground = self._ground
        terrain = ground.terrain(there)
        cost, reason = _ROAD if self.by_road(here, there, cover=cover) else (terrain.infantry, terrain.name)
        if ground.climbs(here, there):
            cost, reason = 2 * cost, f"uphill {reason}"
        return ((cost, reason), _HEDGE) if ground.hedge_between(here, there) else ((cost, reason),)

    def ways_out(self, here: Hex) -> list[tuple[int, Hex, int]]:
        """For each neighbour on the map, the bit of its direction, the hex and its cost."""
        known = {} if self._smoke else self._ways_out
        if here not in known:
            known[here] = [
                (1 << index, there, sum([cost for cost, _ in self.of_step(here, there)]))
                for index, there in enumerate(neighbours(here))
                if there in self._ground.grid.names
            ]
        return known[here]
