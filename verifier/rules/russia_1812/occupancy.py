"""Where each side stands, kept as counts, so that a tall stack is as quick to ask about as a lone unit."""

from collections.abc import Sequence

from verifier.engine.position import Position
from verifier.hexes.coordinates import Hex
from verifier.rules.russia_1812.units import PARTIAL, TOTAL, UNCONTROLLED, Control, Formation

# A stack's three counts, one for each kind of control, are held in one number: the sum of its units' weights.
_WEIGHTS = {UNCONTROLLED: 1, PARTIAL: 1 << 24, TOTAL: 1 << 48}  # no file can hold 2 ** 24 units


class Occupancy(Position[Formation]):
    def __init__(self, sides: Sequence[str]) -> None:
        super().__init__()
        self._stacks_of: dict[str, dict[Hex, int]] = {side: {} for side in sides}
        opponents = zip(sides, reversed(sides), strict=True)
        self._enemies_of = {side: self._stacks_of[other] for side, other in opponents}
        self.enemy_posts = {side: stacks.keys() for side, stacks in self._enemies_of.items()}

    def put(self, unit: Formation, place: Hex | None) -> None:
        stacks, weight = self._stacks_of[unit.side], _WEIGHTS[unit.control]
        if unit.hex is not None and (left := stacks.pop(unit.hex) - weight):
            stacks[unit.hex] = left
        if place is not None:
            stacks[place] = stacks.get(place, 0) + weight
        Position.put(self, unit, place)

    def enemies_at(self, place: Hex, side: str) -> list[Formation]:
        return Position.enemies_at(self, place, side) if place in self._enemies_of[side] else []

    def enemy_control_from(self, post: Hex, side: str) -> Control:
        """The strongest that any enemy of this side in the hex projects."""
        weight = self._enemies_of[side][post]
        if weight >= _WEIGHTS[TOTAL]:
            return TOTAL
        return PARTIAL if weight >= _WEIGHTS[PARTIAL] else UNCONTROLLED
