"""Where each side stands, kept as counts, so that a tall stack is as quick to ask about as a lone unit."""

from collections import defaultdict
from collections.abc import Iterable

from verifier.engine.position import Position
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.units import Formation

_NOBODY = [0, 0, 0]


class Occupancy(Position[Formation]):
    def __init__(self, sides: Iterable[str]) -> None:
        super().__init__()
        self.held: dict[str, set[Hex]] = {side: set() for side in sides}
        # Of units, by control.
        self.counts: dict[str, dict[Hex, list[int]]] = {side: defaultdict(_NOBODY.copy) for side in sides}

    def put(self, unit: Formation, place: Hex | None) -> None:
        side, origin = unit.side, unit.hex
        counts = self.counts[side]
        if origin is not None:
            counts[origin][unit.control] -= 1
            if counts[origin] == _NOBODY:
                self.held[side].remove(origin)
        if place is not None:
            counts[place][unit.control] += 1
            self.held[side].add(place)
        Position.put(self, unit, place)

    def enemies_at(self, place: Hex, side: str) -> list[Formation]:
        for other, held in self.held.items():
            if other != side and place in held:
                return super().enemies_at(place, side)
        return []
