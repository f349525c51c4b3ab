"""Where each side stands, kept as counts, so that a tall stack is as quick to ask about as a lone unit."""

from collections import defaultdict
from collections.abc import Sequence

from verifier.engine.position import Position
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.units import Formation

_NOBODY = [0, 0, 0]


class Occupancy(Position[Formation]):
    def __init__(self, sides: Sequence[str]) -> None:
        super().__init__()
        self._posts: dict[str, set[Hex]] = {side: set() for side in sides}
        # Of units, by control.
        self._counts: dict[str, dict[Hex, list[int]]] = {side: defaultdict(_NOBODY.copy) for side in sides}
        opponents = list(zip(sides, reversed(sides), strict=True))
        self.enemy_posts = {side: self._posts[other] for side, other in opponents}
        self.enemy_counts = {side: self._counts[other] for side, other in opponents}

    def put(self, unit: Formation, place: Hex | None) -> None:
        side, origin = unit.side, unit.hex
        counts = self._counts[side]
        if origin is not None:
            left = counts[origin]
            left[unit.control] -= 1
            if left == _NOBODY:
                self._posts[side].remove(origin)
        if place is not None:
            counts[place][unit.control] += 1
            self._posts[side].add(place)
        Position.put(self, unit, place)

    def enemies_at(self, place: Hex, side: str) -> list[Formation]:
        return Position.enemies_at(self, place, side) if place in self.enemy_posts[side] else []
