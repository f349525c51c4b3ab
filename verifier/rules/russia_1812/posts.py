"""Where each side stands, kept as counts, so that a tall stack is as quick to ask about as a lone unit."""

from collections.abc import Iterable

from verifier.engine.position import Position
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.units import Formation

_NOBODY = [0, 0, 0]


class Posts(Position[Formation]):
    def __init__(self, sides: Iterable[str]) -> None:
        super().__init__()
        self.held: dict[str, set[Hex]] = {side: set() for side in sides}
        self.counts: dict[str, dict[Hex, list[int]]] = {side: {} for side in sides}  # of units, by control

    def put(self, unit: Formation, place: Hex | None) -> None:
        counts, held = self.counts[unit.side], self.held[unit.side]
        if unit.hex is not None:
            left = counts[unit.hex]
            left[unit.control] -= 1
            if left == _NOBODY:
                held.remove(unit.hex)
        if place is not None:
            if place not in counts:
                counts[place] = [0, 0, 0]
            counts[place][unit.control] += 1
            held.add(place)
        Position.put(self, unit, place)

    def enemies_at(self, place: Hex, side: str) -> list[Formation]:
        for other, held in self.held.items():
            if other != side and place in held:
                return super().enemies_at(place, side)
        return []
